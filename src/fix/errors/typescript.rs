use super::{error_name, opening};
use crate::fix::exit::{Exit, guards, is_handler, may_raise};
use crate::fix::fixer::Fixer;
use crate::fix::source::Node;
use crate::model::{Envelope, Return, SdkKind, Shape, ToolForm};

/// `is_whole` is false when other code puts the value into a result.
pub(super) fn flag(fixer: &Fixer, node: Node, result: &Return, is_whole: bool) -> Option<()> {
    // A result that is one branch of what is returned can take the flag where it stands.
    let choices = node.dressed().ancestors().skip(1).take_while(|it| it.kind() == "ternary_expression");
    let whole = Exit::of(choices.last().unwrap_or(node))?;
    let exit = Exit { value: node.dressed(), ..whole };
    let members = exit.value.bare().list().filter(|_| exit.value.bare().is_object());
    let is_result = members.map_or(is_whole, |members| members.get("content").is_some());
    if matches!(result.envelope, Envelope::Result { .. }) && is_result {
        return exit.add_member(fixer, "isError", "true");
    }
    let (statement, value) = (exit.statement.filter(|_| exit.value == whole.value)?, exit.value);
    let (before, after) = match &result.shape {
        _ if value.bare().is_object() => ("JSON.stringify(", ")"),
        _ if value.bare().is_string() || value.bare().called() == "stringify" => ("", ""),
        Shape::Text if result.envelope == Envelope::Bare => ("", ""),
        _ => return None,
    };
    let error = throwable(fixer, statement)?;
    statement.replace_around(
        value,
        format!("throw new {error}({before}"),
        format!("{after}){}", node.document.semicolon()),
    );
    Some(())
}

pub(super) fn report(fixer: &Fixer, node: Node) -> Option<()> {
    let statement = node.enclosing(&["return_statement"])?;
    let clause = statement.enclosing(&["catch_clause"])?;
    let name = match clause.field("parameter") {
        Some(name) => Some(name.text()).filter(|_| name.kind() == "identifier")?,
        None => {
            let name = error_name(clause)?;
            clause.field("body")?.prepend(format!("({name}) "));
            name
        }
    };
    let message = format!("`{}: ${{String({name})}}`", opening(fixer));
    let semicolon = node.document.semicolon();
    statement.replace(match throwable(fixer, statement) {
        Some(error) => format!("throw new {error}({message}){semicolon}"),
        None => format!("return {}{semicolon}", error_result(fixer, statement, &message)?),
    });
    Some(())
}

pub(super) fn reveal(fixer: &Fixer, node: Node) -> Option<()> {
    let statement = node.enclosing(&["throw_statement"]).filter(|it| guards(*it).is_empty())?;
    let message =
        statement.first_part()?.list()?.items.iter().filter_map(|item| item.node()).find(|it| it.is_string())?;
    statement.replace(format!(
        "return {}{}",
        error_result(fixer, statement, message.text())?,
        node.document.semicolon()
    ));
    Some(())
}

fn error_result(fixer: &Fixer, place: Node, message: &str) -> Option<String> {
    let (document, function) = (place.document, place.function()?);
    let mut others = function.own(&["return_statement"]).into_iter().filter_map(|it| it.first_part()?.bare().list());
    let sibling = others.find(|members| members.get("content").is_some()).filter(|_| is_handler(fixer, function))?;
    // The new result has the type of that one.
    sibling.node.gains("isError");
    let block = document.object(&[("type", document.string("text")), ("text", message.to_owned())]);
    Some(document.object(&[("content", format!("[{block}]")), ("isError", "true".to_owned())]))
}

/// The class to throw in place of `statement`. A low-level handler has none, since its throw is a protocol error.
fn throwable(fixer: &Fixer, statement: Node) -> Option<String> {
    let is_clear = guards(statement).is_empty() && may_raise(fixer, statement.function()?);
    match (fixer.tool()?.origin.form, fixer.server.sdk.kind) {
        _ if !is_clear => None,
        (ToolForm::AddTool, SdkKind::TypeScriptFastMcp) => Some(statement.import("fastmcp", "UserError")),
        (ToolForm::RegisterTool | ToolForm::PositionalTool, _) => Some("Error".to_owned()),
        _ => None,
    }
}
