use super::layout::{Field, LIST_KEY, Layout};
use super::{Success, plain_encoder};
use crate::fix::exit::{Exit, is_handler, is_synchronous};
use crate::fix::fixer::Fixer;
use crate::fix::source::{Document, Node};
use crate::model::{Envelope, JsonType, SdkKind, Tool, ToolForm};
use crate::syntax::ir::Imported;

pub(super) fn add_schema(fixer: &Fixer, tool: &Tool, layout: &Layout, successes: &[Success]) -> Option<()> {
    let object = layout.as_object();
    if tool.origin.form == ToolForm::PositionalTool {
        let call = fixer.node(tool.origin.definition)?;
        register(tool, call, &zod_root(fixer, call, &object)?)?;
    } else {
        let slot = tool.origin.output_slot.as_ref()?;
        let place = fixer.node(slot.container)?;
        let schema = match tool.origin.form {
            ToolForm::Listed => literal_root(place.document, &object),
            _ => zod_root(fixer, place, &object)?,
        };
        fixer.fill(slot, &schema)?;
    }
    successes.iter().try_for_each(|success| add_structured_content(fixer, success, layout.is_list()))
}

fn literal_root(document: &Document, layout: &Layout) -> String {
    let (schema, object) = (layout.to_schema(document), document.string("object"));
    // Where no type is expected of the list, the root's `type` would widen to `string`.
    if document.is_typed() { schema.replacen(&object, &format!("{object} as const"), 1) } else { schema }
}

fn zod_root(fixer: &Fixer, place: Node, layout: &Layout) -> Option<String> {
    let is_zod = |item: &Imported| {
        matches!(item, Imported::Module) || matches!(item, Imported::Name(it) if it == "z" || it == "default")
    };
    let mut imports =
        place.imports().filter(|it| ["zod", "zod/v3", "zod/v4"].contains(&it.module.as_str()) && is_zod(&it.item));
    let zod = imports.next()?.local.as_ref()?.name.as_str();
    let (sdk, document) = (&fixer.server.sdk, place.document);
    match layout {
        Layout::Record { fields, is_open: false } if sdk.kind == SdkKind::TypeScriptSdk => {
            Some(shape(document, zod, fields))
        }
        _ if sdk.kind == SdkKind::TypeScriptSdk && !sdk.version.since((1, 22, 0)) => None,
        _ => Some(zod_type(document, zod, layout)),
    }
}

fn shape(document: &Document, zod: &str, fields: &[Field]) -> String {
    let member =
        |field: &Field| zod_type(document, zod, &field.layout) + if field.is_certain() { "" } else { ".optional()" };
    document.object(&Vec::from_iter(fields.iter().map(|field| (&field.name, member(field)))))
}

fn zod_type(document: &Document, zod: &str, layout: &Layout) -> String {
    match layout {
        Layout::Any => format!("{zod}.unknown()"),
        // JavaScript has one kind of number, and nothing keeps it whole.
        Layout::Scalar(JsonType::Integer) => format!("{zod}.number()"),
        Layout::Scalar(json_type) => format!("{zod}.{}()", json_type.name()),
        Layout::List(item) => format!("{zod}.array({})", zod_type(document, zod, item)),
        Layout::Record { fields, is_open } => {
            format!("{zod}.object({}){}", shape(document, zod, fields), if *is_open { ".passthrough()" } else { "" })
        }
    }
}

/// `tool()` has no place for an output schema, so the call becomes `registerTool()`.
fn register(tool: &Tool, call: Node, schema: &str) -> Option<()> {
    let (list, document) = (call.list().filter(|it| call.called() == "tool" && !it.has_spread())?, call.document);
    let [name, options @ .., handler] = list.items.as_slice() else { return None };
    let mut values = options.iter().map(|item| item.node()).collect::<Option<Vec<_>>>()?;
    let description = (!tool.description.is_absent() && !values.is_empty()).then(|| values.remove(0));
    let annotations = if tool.annotations.published.is_absent() { None } else { Some(values.pop()?) };
    let input = values.pop();
    let replaced = name.range.end..handler.range.start;
    let has_comment = list.node.has_comment();
    // A project's own `tool` may have no `registerTool` beside it.
    let is_on_server = document.mentions("McpServer").next().is_some();
    if has_comment
        || !is_on_server
        || !values.is_empty()
        || tool.description.is_unknown()
        || tool.annotations.published.is_unknown()
    {
        return None;
    }
    let is_vertical = handler.value[0].starts_line();
    let outer = if is_vertical { handler.value[0].indent() } else { call.indent() };
    let inner = format!("{outer}{}", document.indent_unit());
    let mut members = Vec::new();
    for (key, value) in [("description", description), ("inputSchema", input)] {
        members.extend(value.map(|value| Some(format!("{key}: {}", value.text_at(&inner)?))));
    }
    members.push(Some(format!("outputSchema: {schema}")));
    members.extend(annotations.map(|value| Some(format!("annotations: {}", value.text_at(&inner)?))));
    let members: String = members.into_iter().map(|it| Some(format!("{inner}{},\n", it?))).collect::<Option<_>>()?;
    let gap = if is_vertical { format!(",\n{outer}") } else { ", ".to_owned() };
    document.replace(replaced, format!("{gap}{{\n{members}{outer}}}{gap}"));
    call.callee()?.last_name().replace("registerTool");
    Some(())
}

pub(super) fn add_structured_content(fixer: &Fixer, success: &Success, is_list: bool) -> Option<()> {
    let exit = Exit::of(success.node)?;
    let (value, document) = (exit.value.bare(), exit.value.document);
    if matches!(success.known.envelope, Envelope::Result { structured: Some(_) }) {
        return Some(());
    }
    let encoded = fixer.node(success.known.encoded?)?;
    let encoder = plain_encoder(encoded)?;
    // npm fastmcp makes both forms from a plain object, so wrapping a list would change the text too.
    if fixer.server.sdk.kind == SdkKind::TypeScriptFastMcp {
        let is_free = exit.statement.is_some() && exit.function.field("return_type").is_none();
        (encoder == value && is_free && !is_list).then_some(())?;
        value.replace(encoded.dressed().text_at(value.indent())?);
        return Some(());
    }
    let is_result = value.list().filter(|_| value.is_object()).is_none_or(|members| members.get("content").is_some());
    (is_result && matches!(success.known.envelope, Envelope::Result { .. })).then_some(())?;
    let data = if value.span().contains(encoded.span()) { encoded } else { formatted(value, encoded)? };
    // A formatter serves other results too, whose data may be no record.
    let is_formatter = parameter_index(exit.function, data).is_some() && !is_handler(fixer, exit.function);
    (!is_formatter).then_some(())?;
    let name = if exit.statement.is_some() { exit.variable_for(data)? } else { exit.free_name()?.to_owned() };
    // The type of a copy has the index signature that the SDK asks for; an interface has not.
    let is_literal = data.is_object()
        || declaration(data)
            .is_some_and(|it| it.field("type").is_none() && it.field("value").is_some_and(Node::is_object));
    let structured = match is_list {
        true if name == LIST_KEY => document.braces(&[name]),
        true => document.object(&[(LIST_KEY, name)]),
        false if is_literal => name,
        false => format!("{{ ...{name} }}"),
    };
    match exit.statement {
        Some(_) => exit.add_member(fixer, "structuredContent", &structured),
        None => open_arrow(fixer, &exit, data, &format!("structuredContent: {structured}")),
    }
}

/// Gives an arrow function a block, where `data` gets a name before the result gains `member`.
fn open_arrow(fixer: &Fixer, exit: &Exit, data: Node, member: &str) -> Option<()> {
    let (result, document, name) = (exit.value.bare(), data.document, exit.free_name()?);
    let has_comment = result.descendants(|_| true).into_iter().any(Node::has_comment);
    (exit.always_evaluates(data) && !has_comment && !exit.value.text().starts_with("await")).then_some(())?;
    exit.value.gains("structuredContent");
    let outer = exit.function.indent();
    let [inner, innermost] = [1, 2].map(|depth| format!("{outer}{}", document.indent_unit().repeat(depth)));
    let moved = |part: Node| {
        let is_holder = part.span().contains(data.span());
        let (before, after) = (document.text(part.start()..data.start()), document.text(data.end()..part.end()));
        let text = if is_holder { format!("{before}{name}{after}") } else { part.text().to_owned() };
        part.text_at(&innermost).map(|_| text.replace(&format!("\n{}", part.indent()), &format!("\n{innermost}")))
    };
    let mut members = match result.is_object() {
        true => result.parts().into_iter().map(moved).collect::<Option<Vec<_>>>()?,
        false if is_synchronous(fixer, result)? => vec![format!("...{}", moved(result)?)],
        false => return None,
    };
    members.push(member.to_owned());
    let members: String = members.iter().map(|member| format!("{innermost}{member},\n")).collect();
    let (end, definition) = (document.semicolon(), data.text_at(&inner)?);
    let arrow = exit.function.tokens().into_iter().find(|token| token.kind() == "=>")?;
    let block =
        format!(" {{\n{inner}const {name} = {definition}{end}\n{inner}return {{\n{members}{inner}}}{end}\n{outer}}}");
    document.replace(arrow.end()..exit.value.end(), block);
    Some(())
}

/// The argument of `call` that a formatter encodes as it is, where `encoded` is its parameter.
fn formatted<'a>(call: Node<'a>, encoded: Node) -> Option<Node<'a>> {
    let formatter = encoded.function().filter(|it| Some(*it) != call.function())?;
    let declarator = formatter.parent().filter(|it| it.kind() == "variable_declarator");
    (declarator.unwrap_or(formatter).field("name")?.text() == call.called()).then_some(())?;
    call.argument(parameter_index(formatter, encoded)?)
}

fn parameter_index(function: Node, variable: Node) -> Option<usize> {
    let parameters =
        function.field("parameters").map(Node::parts).or_else(|| Some(vec![function.field("parameter")?]))?;
    parameters.iter().position(|it| it.field("pattern").unwrap_or(*it).text() == variable.text())
}

fn declaration(variable: Node) -> Option<Node> {
    let declarators = variable.function()?.own(&["variable_declarator"]);
    declarators.into_iter().find(|it| it.field("name").is_some_and(|name| name.text() == variable.text()))
}
