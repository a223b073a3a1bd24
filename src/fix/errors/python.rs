use super::{error_name, opening};
use crate::fix::exit::{Exit, callers, guards, is_handler, may_raise, only_text};
use crate::fix::fixer::Fixer;
use crate::fix::source::{Item, Node};
use crate::model::{Envelope, Return, SdkKind, Shape, ToolForm};

/// Errors that have nothing but their message, so that `ToolError` can stand in for them.
const PLAIN_ERRORS: &[&str] = &[
    "Exception",
    "FileExistsError",
    "FileNotFoundError",
    "IndexError",
    "KeyError",
    "LookupError",
    "NotImplementedError",
    "PermissionError",
    "RuntimeError",
    "TypeError",
    "ValueError",
];
/// Keys that only say that a record is a failure.
const FAILURE_MARKS: &[&str] = &["success", "ok", "status", "isError", "is_error"];

/// How a handler tells this SDK of a failure.
#[derive(PartialEq)]
enum Channel {
    ToolError(&'static str),
    /// The low-level server of `mcp` 1 sends the text of any exception.
    AnyException,
    /// The handler builds the reply itself.
    Result,
}

fn channel(fixer: &Fixer) -> Option<Channel> {
    let sdk = &fixer.server.sdk;
    let is_second = sdk.version.since((2, 0, 0));
    Some(match (sdk.kind, fixer.tool()?.origin.form) {
        (SdkKind::PythonFastMcp, ToolForm::PythonFunction) => Channel::ToolError("fastmcp.exceptions"),
        (SdkKind::PythonMcp, ToolForm::PythonFunction) if is_second => {
            Channel::ToolError("mcp.server.mcpserver.exceptions")
        }
        (SdkKind::PythonMcp, ToolForm::PythonFunction) => Channel::ToolError("mcp.server.fastmcp.exceptions"),
        (SdkKind::PythonMcp, ToolForm::Listed) if !is_second => Channel::AnyException,
        (_, ToolForm::Listed) => Channel::Result,
        _ => return None,
    })
}

pub(super) fn flag(fixer: &Fixer, node: Node, result: &Return) -> Option<()> {
    let Some(exit) = Exit::of(node) else { return flag_branch(fixer, node) };
    let (value, document) = (exit.value.bare(), node.document);
    let is_result = value.called() == "CallToolResult";
    if is_result || channel(fixer)? == Channel::Result {
        let list = value.list().filter(|list| list.get("content").is_some() && !list.has_spread())?;
        let is_snake_case = list.get("is_error").is_some() && fixer.server.sdk.version.since((2, 0, 0));
        return list.set(&[(if is_snake_case { "is_error" } else { "isError" }, document.boolean(true))]);
    }
    let statement = exit.statement?;

    let encoded = value.argument(0).filter(|_| value.called() == "dumps");
    let (message, is_record) =
        match (only_text(value).or_else(|| only_message(encoded.unwrap_or(value))), &result.shape) {
            (Some(text), _) => (text, false),
            _ if result.envelope != Envelope::Bare => return None,
            _ if value.is_string() || encoded.is_some() || result.encoded.is_some() => (value, false),
            (_, Shape::Text) => (exit.value, false),
            (_, Shape::Record { .. }) if value.is_object() => (value, true),
            // The text of a dictionary or a model still holds its message.
            (_, Shape::Record { .. }) => (exit.value, false),
            _ => return None,
        };
    let error = raisable(fixer, statement)?;
    let cause = binding(statement).map_or(String::new(), |name| format!(" from {}", name.text()));
    let inner = format!("{}{}", statement.indent(), document.indent_unit());
    match is_record {
        true => {
            let json = statement.import_module("json");
            statement.replace_around(
                message,
                format!("raise {error}({json}.dumps("),
                format!(", default=str)){cause}"),
            );
        }
        // Parentheses around a text of several lines become those of the call.
        false if exit.value.kind() == "parenthesized_expression" && exit.value.first_part() == Some(message) => {
            statement.replace_around(exit.value, format!("raise {error}"), cause);
        }
        false if message.starts_line() && !message.text().contains('\n') => {
            statement.replace(format!("raise {error}({}){cause}", message.text()));
        }
        false if let Some(text) = message.text_at(&inner).filter(|it| encoded.is_some() && it.contains('\n')) => {
            statement.replace(format!("raise {error}(\n{inner}{text}\n{}){cause}", statement.indent()));
        }
        false => statement.replace_around(message, format!("raise {error}("), format!("){cause}")),
    }
    Some(())
}

/// Turns `return a if test else "Error"` into a guard and a plain return.
fn flag_branch(fixer: &Fixer, node: Node) -> Option<()> {
    let choice = node.parent().filter(|it| it.kind() == "conditional_expression" && node.kind() == "string")?;
    let [first, test, second] = choice.parts().try_into().ok()?;
    let statement = Exit::of(choice)?.statement.filter(|it| it.starts_line())?;
    let is_simple = |part: Node| !part.text().contains('\n');
    let has_comment = statement.descendants(|_| true).into_iter().any(Node::has_comment);
    ([first, test, second].into_iter().all(is_simple) && !has_comment && node != test).then_some(())?;
    let (failed, kept) = if node == first { (test.text().to_owned(), second) } else { (negation(test), first) };
    let (error, indent, unit) = (raisable(fixer, statement)?, statement.indent(), node.document.indent_unit());
    statement.replace(format!(
        "if {failed}:\n{indent}{unit}raise {error}({})\n{indent}return {}",
        node.text(),
        kept.text()
    ));
    Some(())
}

fn negation(test: Node) -> String {
    let opposite = |sign| {
        [("==", "!="), ("is", "is not"), ("in", "not in")]
            .into_iter()
            .find_map(|(a, b)| (sign == a).then_some(b).or((sign == b).then_some(a)))
    };
    match (test.kind(), test.tokens().as_slice()) {
        ("not_operator", [_, operand]) => operand.text().to_owned(),
        ("comparison_operator", [left, sign, right]) if let Some(sign) = opposite(sign.text()) => {
            format!("{} {sign} {}", left.text(), right.text())
        }
        ("boolean_operator" | "named_expression", _) => format!("not ({})", test.text()),
        _ => format!("not {}", test.text()),
    }
}

/// The text in a dictionary that holds nothing else but marks of failure.
fn only_message(record: Node) -> Option<Node> {
    let list = record.list().filter(|_| record.is_object())?;
    let is_mark = |item: &&Item| {
        let is_constant =
            item.value[0].is(&["true", "false"]) || (item.value[0].is_string() && item.value[0].text().len() < 10);
        is_constant && (FAILURE_MARKS.contains(&item.name()) || item.value[0].kind() == "true")
    };
    let [item] = Vec::from_iter(list.items.iter().filter(|item| !is_mark(item))).try_into().ok()?;
    item.node().filter(|_| ["error", "message"].contains(&item.name()))
}

pub(super) fn report(fixer: &Fixer, node: Node) -> Option<()> {
    let statement = node.enclosing(&["return_statement"])?;
    let clause = statement.enclosing(&["except_clause"])?;
    let name = match binding(statement) {
        Some(name) => name.text(),
        None => {
            let name = error_name(clause)?;
            let colon = clause.tokens().into_iter().find(|token| token.kind() == ":")?;
            colon.prepend(format!("{} as {name}", if caught(clause).is_none() { " Exception" } else { "" }));
            name
        }
    };
    let message = format!("f{}", node.document.string(&format!("{}: {{{name}}}", opening(fixer))));
    statement.replace(match channel(fixer)? {
        Channel::Result => format!("return {}", error_result(fixer, statement, &message)?),
        _ => format!("raise {}({message}) from {name}", raisable(fixer, statement)?),
    });
    Some(())
}

pub(super) fn reveal(fixer: &Fixer, node: Node) -> Option<()> {
    let statement = node.enclosing(&["raise_statement"])?;
    let call =
        statement.first_part().filter(|call| PLAIN_ERRORS.contains(&call.called()) && call.receiver().is_none())?;
    let message = call.argument(0).filter(|_| call.list().is_some_and(|list| list.items.len() == 1))?;
    let function = statement.function()?;
    // Whoever catches the old class would miss the new one.
    let catches_it = |mention: Node| {
        mention.enclosing(&["except_clause"]).and_then(caught).is_some_and(|it| it.span().contains(mention.span()))
    };
    let catches = || node.document.mentions(call.called()).filter(|mention| catches_it(*mention));
    let is_alone = is_handler(fixer, function) && callers(function).is_empty();
    let is_caught = match is_alone {
        true => guards(statement).iter().any(|guard| catches().any(|it| guard.span().contains(it.span()))),
        false => {
            let handler = fixer.tool()?.behaviour.as_ref()?.handler;
            handler.file != node.span().file || catches().next().is_some()
        }
    };
    match channel(fixer)? {
        Channel::ToolError(module) if !is_caught => call.callee()?.replace(statement.import(module, "ToolError")),
        Channel::Result if is_alone && guards(statement).is_empty() && message.is_string() => {
            statement.replace(format!("return {}", error_result(fixer, statement, message.text())?));
        }
        _ => return None,
    }
    Some(())
}

fn error_result(fixer: &Fixer, place: Node, message: &str) -> Option<String> {
    (fixer.server.sdk.kind == SdkKind::PythonMcp && is_handler(fixer, place.function()?)).then_some(())?;
    let (result, block) = (place.import("mcp.types", "CallToolResult"), place.import("mcp.types", "TextContent"));
    Some(format!("{result}(content=[{block}(type={}, text={message})], is_error=True)", place.document.string("text")))
}

/// The class to raise in place of `statement`, with its way to the SDK cleared.
fn raisable(fixer: &Fixer, statement: Node) -> Option<String> {
    let suppresses = |it: Node| it.kind() == "with_statement" && it.first_part().is_some_and(is_catch_all);
    let is_suppressed = statement.ancestors().take_while(|it| !it.is_function()).any(suppresses);
    (may_raise(fixer, statement.function()?) && !is_suppressed).then_some(())?;
    let channel = channel(fixer)?;
    let error = match channel {
        Channel::ToolError(module) => statement.import(module, "ToolError"),
        Channel::AnyException => "RuntimeError".to_owned(),
        Channel::Result => return None,
    };
    for guard in guards(statement) {
        let clauses = Vec::from_iter(guard.parts().into_iter().filter(|it| it.kind() == "except_clause"));
        let catches_it = |clause: &&Node| {
            let names = caught(**clause).map(|types| types.own(&["identifier"]));
            names.is_none_or(|names| names.iter().any(|it| ["Exception", "BaseException", &error].contains(&it.text())))
        };
        let Some(clause) = clauses.iter().find(catches_it) else { continue };
        let last = clause.parts().pop()?.parts().pop()?;
        if channel == Channel::AnyException {
            (last.kind() == "raise_statement").then_some(())?;
        } else if last.text() != "raise" {
            (clause.starts_line()
                && !clause.text().starts_with("except*")
                && !caught(*clause).is_some_and(|it| it.text().contains(&error)))
            .then_some(())?;
            clause.put_before(&format!("except {error}:\n{}raise", statement.document.indent_unit()));
        }
    }
    Some(error)
}

fn is_catch_all(context: Node) -> bool {
    ["suppress(Exception", "suppress(BaseException"].iter().any(|call| context.text().contains(call))
}

/// The classes of an `except` clause; `None` when it is bare.
fn caught(clause: Node) -> Option<Node> {
    let head = clause.first_part().filter(|it| it.kind() != "block")?;
    if head.kind() == "as_pattern" { head.first_part() } else { Some(head) }
}

/// The name of the exception that is being handled at `node`.
fn binding(node: Node) -> Option<Node> {
    let clause = node.enclosing(&["except_clause"])?;
    clause.field("alias").or_else(|| clause.first_part()?.field("alias"))
}
