//! The shapes tell no Rust types, so the schema is a literal and the data stays a `json!` value.

use heck::ToSnakeCase;

use super::Success;
use super::layout::Layout;
use crate::fix::errors::rust::{Signature, inside_ok};
use crate::fix::fixer::Fixer;
use crate::fix::source::{Node, is_identifier};
use crate::model::{Delivery, Envelope, SdkKind, Tool, ToolForm};

pub(super) fn add_schema(fixer: &Fixer, tool: &Tool, layout: &Layout, successes: &[Success]) -> Option<()> {
    let slot = tool
        .origin
        .output_slot
        .as_ref()
        .filter(|_| tool.origin.form == ToolForm::ToolAttribute && !layout.is_list())?;
    let place = fixer.node(slot.container)?;
    let signature = Signature::around(fixer.last_token(tool.origin.definition)?)?;
    if signature.gives("String") {
        // The fix of such a failure changes the return type too, so it goes first, on its own.
        let is_pending =
            |it: &crate::model::Failure| matches!(it.delivery, Delivery::AsSuccess { .. } | Delivery::Swallowed { .. });
        let is_settled = !tool.behaviour.as_ref()?.failures.iter().any(is_pending);
        let is_covered =
            |exit: &Node| exit.called() == "Err" || successes.iter().any(|it| inside_ok(it.node) == inside_ok(*exit));
        let can_change = signature.is_free(fixer) && fixer.server.sdk.version.surely_since((3, 0, 0));
        (is_settled && can_change && signature.exits().iter().all(is_covered)).then_some(())?;
        signature.success.replace(place.import("rmcp::model", "CallToolResult"));
        for success in successes {
            structure(success, &place.import("rmcp::model", "CallToolResult"))?;
        }
    } else {
        successes.iter().try_for_each(|success| add_structured_content(fixer, success))?;
    }
    let document = place.document;
    let name = Some(format!("{}_output_schema", tool.name.to_snake_case())).filter(|it| is_identifier(it))?;
    let name = document.free_name(&name, &name);
    let (arc, object) = (place.import("std::sync", "Arc"), place.import("rmcp::model", "JsonObject"));
    let body = format!("{}{arc}::new(rmcp::object!({}))", document.indent_unit(), layout.to_schema(document));
    // A function at the top of the file cannot be named so from an inner module.
    place.ancestors().all(|it| it.kind() != "mod_item").then_some(())?;
    place.define_above(&format!("fn {name}() -> {arc}<{object}> {{\n{body}\n}}\n\n"))?;
    fixer.fill(slot, &format!("{name}()"))
}

pub(super) fn add_structured_content(fixer: &Fixer, success: &Success) -> Option<()> {
    let result = inside_ok(success.node);
    if matches!(success.known.envelope, Envelope::Result { structured: Some(_) }) {
        return Some(());
    }
    // Any further block would be lost.
    let blocks = result.argument(0).filter(|it| result.called() == "success" && it.called() == "vec")?;
    (blocks.list()?.items.len() == 1 && fixer.server.sdk.kind == SdkKind::Rmcp).then_some(())?;
    structure(success, result.receiver()?.text())
}

/// Returns the `json!` value that `success` encodes, as structured content.
fn structure(success: &Success, result_type: &str) -> Option<()> {
    let (result, encoded) = (inside_ok(success.node), success.known.encoded?);
    let document = result.document;
    let written = document.text(encoded.range()).trim_start_matches('&');
    let holds_it = |binding: &Node| {
        let is_json = binding.field("value").is_some_and(|value| value.called() == "json");
        let name = binding.field("pattern").map_or("", Node::text);
        let is_used = document.mentions(name).any(|it| result.span().contains(it.span()));
        is_json && is_used && (binding.span().contains(encoded) || name == written)
    };
    let value = match result.function()?.own(&["let_declaration"]).into_iter().rfind(holds_it) {
        Some(binding) => binding.field("pattern")?.text().to_owned(),
        None => {
            // Inside `vec![..]` there are only tokens, so the macro is found in the text.
            let name = result.start() + result.text().find("json!")?;
            let body = document.node(name + "json!".len()..name + "json!(".len())?;
            let path = if document.text(0..name).ends_with("serde_json::") { "serde_json::" } else { "" };
            (body.kind() == "token_tree" && body.start() <= encoded.range().end && encoded.range().start <= body.end())
                .then_some(())?;
            format!("{path}json!{}", body.text_at(result.indent())?)
        }
    };
    result.replace(format!("{result_type}::structured({value})"));
    Some(())
}
