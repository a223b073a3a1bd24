//! Attributes on a field: those of schemars, and those of rust-mcp-sdk's own derive.

use super::{Addition, extension_pattern, format_keyword};
use crate::fix::fixer::Fixer;
use crate::fix::source::{List, Node, number};
use crate::fix::support::has_schema_library;
use crate::model::{Constraint, DeclarationForm, Format, Parameter};

pub(super) fn write(fixer: &Fixer, parameter: &Parameter, addition: Addition) -> Option<()> {
    let declaration = parameter.declaration?;
    let field = fixer.last_token(declaration.span)?.enclosing(&["field_declaration", "parameter"])?;
    // Under a feature that is off, the attribute would be unknown.
    let owner = field.enclosing(&["struct_item", "enum_item"]);
    let is_conditional = |it: Node| it.text().contains("cfg_attr") && it.text().contains("JsonSchema");
    match addition {
        Addition::Description(text) => describe(field, text),
        _ if owner.is_some_and(|owner| attributes(owner).any(is_conditional)) => None,
        Addition::Constraints(constraints) if declaration.form == DeclarationForm::McpSchemaField => {
            let options = constraints.iter().map(|it| mcp_schema_option(field, it)).collect::<Option<Vec<_>>>()?;
            add_options(field, "json_schema", &options);
            Some(())
        }
        Addition::Constraints(constraints) => schemars(fixer, field, constraints),
    }
}

/// The attributes before an item or field, nearest first.
fn attributes(node: Node) -> impl Iterator<Item = Node> {
    let before = std::iter::successors(node.previous(), |it| it.previous());
    before.take_while(|it| it.is_comment() || it.kind() == "attribute_item").filter(|it| !it.is_comment())
}

fn options<'a>(field: Node<'a>, names: &'a [&str]) -> impl Iterator<Item = List<'a>> {
    let named = |attribute: &Node| attribute.first_part().is_some_and(|path| names.contains(&path.text()));
    attributes(field).filter_map(Node::first_part).filter(named).filter_map(Node::list)
}

fn add_options(field: Node, attribute: &str, added: &[String]) {
    match options(field, &[attribute]).next() {
        Some(list) => list.push(added),
        None => field.put_before(&format!("#[{attribute}({})]", added.join(", "))),
    }
}

fn describe(field: Node, text: &str) -> Option<()> {
    let first = attributes(field).last().unwrap_or(field);
    let is_plain = !text.contains(|c: char| c.is_control() || !c.is_ascii() && !c.is_alphanumeric());
    if field.kind() == "parameter" {
        add_options(field, "schemars", &[format!("description = {}", field.document.string(text))]);
    } else if !first.starts_line() || !is_plain {
        first.put_before(&format!("#[doc = {}]", field.document.string(text)));
    } else if let Some(comment) =
        first.previous().filter(|it| it.starts_line() && it.text().trim_end() == format!("// {text}"))
    {
        comment.prepend("/");
    } else {
        first.put_before(&format!("/// {text}"));
    }
    Some(())
}

fn mcp_schema_option(field: Node, constraint: &Constraint) -> Option<String> {
    let whole = |bound: f64| number(bound).filter(|_| bound.fract() == 0.0 && bound >= 0.0);
    match constraint {
        Constraint::Minimum(bound) => Some(format!("minimum = {}", whole(*bound)?)),
        Constraint::Maximum(bound) => Some(format!("maximum = {}", whole(*bound)?)),
        Constraint::MinLength(length) => Some(format!("min_length = {length}")),
        Constraint::Format(format) if *format != Format::Base64 => {
            Some(format!("format = {}", field.document.string(format_keyword(*format).1)))
        }
        _ => None,
    }
}

fn schemars(fixer: &Fixer, field: Node, constraints: &[Constraint]) -> Option<()> {
    let document = field.document;
    let can_extend = has_schema_library(&fixer.server.sdk, (1, 0, 0));
    let extend = |keyword: &str, value: String| can_extend.then(|| ("extend", format!("\"{keyword}\" = {value}")));
    // A bare literal is an `i32` to the macro.
    let bound = |value: f64| {
        Some(number(value)? + if value.abs() > f64::from(i32::MAX) && value.fract() == 0.0 { "_i64" } else { "" })
    };
    let null = if field.field("type")?.text().starts_with("Option") { ", null" } else { "" };
    let part = |constraint: &Constraint| match constraint {
        Constraint::Minimum(value) => Some(("range", format!("min = {}", bound(*value)?))),
        Constraint::Maximum(value) => Some(("range", format!("max = {}", bound(*value)?))),
        Constraint::MinLength(length) => Some(("length", format!("min = {length}"))),
        // An enum type would change what the handler receives.
        Constraint::Choices(choices) => extend("enum", format!("[{}{null}]", document.strings(choices))),
        Constraint::Extensions(endings) => {
            Some(("regex", format!("pattern = {}", document.pattern(&extension_pattern(endings)?))))
        }
        Constraint::Format(Format::Url) => Some(("url", String::new())),
        Constraint::Format(Format::Email) => Some(("email", String::new())),
        Constraint::Format(format) => extend(format_keyword(*format).0, document.string(format_keyword(*format).1)),
        Constraint::Type(_) => None,
    };
    let parts = constraints.iter().map(part).collect::<Option<Vec<_>>>()?;
    let mut added = Vec::new();
    for same in parts.chunk_by(|a, b| a.0 == b.0) {
        let (name, arguments) = (same[0].0, Vec::from_iter(same.iter().map(|(_, argument)| argument.clone())));
        // A second `range` does not compile, and schemars also reads those of the validators.
        match options(field, &["schemars", "validate", "garde"]).find_map(|list| list.value(name)?.list()) {
            Some(list) => {
                let entries =
                    arguments.iter().map(|it| it.split_once(" = ").map(|(key, value)| (key.trim_matches('"'), value)));
                let entries = entries.collect::<Option<Vec<_>>>()?;
                if name == "extend" {
                    list.push(&arguments);
                } else {
                    list.set(&Vec::from_iter(entries.into_iter().map(|(key, value)| (key, value.to_owned()))))?;
                }
            }
            None if arguments[0].is_empty() => added.push(name.to_owned()),
            None => added.push(format!("{name}({})", arguments.join(", "))),
        }
    }
    if !added.is_empty() {
        add_options(field, "schemars", &added);
    }
    Some(())
}
