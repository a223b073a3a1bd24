use heck::ToUpperCamelCase;

use super::layout::{Field, LIST_KEY, Layout};
use super::{Success, data, plain_encoder};
use crate::fix::exit::{Exit, callers, has_hidden_users, is_dispatcher, only_text};
use crate::fix::fixer::Fixer;
use crate::fix::source::{Node, is_identifier};
use crate::model::{Envelope, SdkKind, Tool, ToolForm};

/// Words that cannot name a field in a class.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except finally \
    for from global if import in is lambda nonlocal not or pass raise return try while with yield";

pub(super) fn add_schema<'a>(fixer: &Fixer<'a>, tool: &Tool, layout: &Layout, successes: &[Success<'a>]) -> Option<()> {
    if tool.origin.form == ToolForm::Listed {
        let slot = tool.origin.output_slot.as_ref()?;
        fixer.fill(slot, &layout.as_object().to_schema(fixer.open(slot.container.file)?))?;
        return successes.iter().try_for_each(|success| add_structured_content(fixer, success, layout.is_list()));
    }
    let signature = fixer.node(tool.origin.signature.filter(|_| tool.origin.form == ToolForm::PythonFunction)?)?;
    let function = signature.field("definition").or(signature.function())?;
    let decorators = function.parent()?.parts().into_iter().filter(|it| it.kind() == "decorator");
    // Another decorator may return what the function does not, and an option may overrule the type.
    let is_registration = |it: Node| it.text().split('(').next().is_some_and(|name| name.ends_with("tool"));
    let definition = fixer.node(tool.origin.definition)?.text();
    let is_overruled = ["structured_output=", "output_schema="].iter().any(|option| definition.contains(option));
    if is_overruled || !decorators.into_iter().all(is_registration) || !function.own(&["yield"]).is_empty() {
        return None;
    }
    for success in successes {
        (success.known.envelope == Envelope::Bare).then_some(())?;
        if success.known.encoded.is_some() {
            let (exit, record) = (Exit::of(success.node)?, data(fixer, success));
            let encoder = plain_encoder(record).filter(|it| *it == exit.value.bare() && exit.function == function)?;
            // Callers expect text, and the official SDK would send each item of a list as a block of its own.
            let splits_the_text = layout.is_list() && fixer.server.sdk.kind == SdkKind::PythonMcp;
            (callers(function).is_empty() && !has_hidden_users(fixer, function) && !splits_the_text).then_some(())?;
            encoder.replace(record.text_at(encoder.indent())?);
        }
    }
    let functions = successes.iter().filter_map(|success| data(fixer, success).function());
    let keys = functions.flat_map(|function| function.descendants(|_| true)).filter(|it| it.kind() == "pair");
    let keys = keys.filter_map(|pair| Some(pair.field("key")?.text().trim_matches(['"', '\'']))).collect();
    let mut types = Types { place: function, keys, names: Vec::new(), classes: Vec::new() };
    let stem = tool.name.to_upper_camel_case();
    let hint = types.hint(layout, &format!("{stem}{}", if layout.is_list() { "Item" } else { "Result" }), true)?;
    function.define_above(&types.classes.concat())?;
    match function.field("return_type") {
        Some(old) => old.replace(hint),
        None => function.field("parameters")?.append(format!(" -> {hint}")),
    }
    Some(())
}

/// The `TypedDict` classes for a layout, inner ones first.
struct Types<'a> {
    place: Node<'a>,
    /// The keys of the dictionary literals in sight. A record with others may be an instance of a class.
    keys: Vec<&'a str>,
    names: Vec<String>,
    classes: Vec<String>,
}

impl Types<'_> {
    fn hint(&mut self, layout: &Layout, name: &str, is_outermost: bool) -> Option<String> {
        let is_plain = |field: &Field| {
            let name = field.name.as_str();
            self.keys.contains(&name)
                && is_identifier(name)
                && !name.starts_with('_')
                && !name.starts_with("model_")
                && !RESERVED.split(' ').any(|it| it == name)
        };
        Some(match layout {
            Layout::Any => self.place.import("typing", "Any"),
            Layout::Scalar(json_type) => json_type.python_name().to_owned(),
            Layout::List(item) => format!("list[{}]", self.hint(item, name, is_outermost)?),
            Layout::Record { fields, is_open: false } if fields.iter().all(is_plain) => self.class(fields, name)?,
            // The SDKs drop the keys that a class does not declare.
            Layout::Record { .. } if is_outermost => return None,
            Layout::Record { .. } => self.place.import("typing", "Any"),
        })
    }

    fn class(&mut self, fields: &[Field], name: &str) -> Option<String> {
        let document = self.place.document;
        let other = format!("{name}Data");
        let name = document.free_name(if self.names.iter().any(|it| it == name) { &other } else { name }, &other);
        (is_identifier(&name) && !self.names.contains(&name)).then_some(())?;
        self.names.push(name.clone());
        // pydantic refuses the one from `typing` before Python 3.12.
        let base = self.place.import("typing_extensions", "TypedDict");
        let total = if fields.iter().any(|field| field.is_optional) { ", total=False" } else { "" };
        let mut class = format!("class {name}({base}{total}):\n");
        for field in fields {
            let stem = name.trim_end_matches("Result");
            let suffix = if field.layout.is_list() { "Item" } else { "" };
            let hint =
                self.hint(&field.layout, &format!("{stem}{}{suffix}", field.name.to_upper_camel_case()), false)?;
            // `mcp` 1 sends a missing key as null.
            let or_none = if field.is_optional && field.layout != Layout::Any { " | None" } else { "" };
            class += &format!("{}{}: {hint}{or_none}\n", document.indent_unit(), field.name);
        }
        self.classes.push(class + "\n\n");
        Some(name)
    }
}

/// For a low-level handler, which builds its own result.
pub(super) fn add_structured_content(fixer: &Fixer, success: &Success, is_list: bool) -> Option<()> {
    let (exit, sdk) = (Exit::of(success.node)?, &fixer.server.sdk);
    let (value, document) = (exit.value.bare(), exit.value.document);
    if matches!(success.known.envelope, Envelope::Result { structured: Some(_) }) {
        return Some(());
    }
    let record = fixer.node(success.known.encoded?)?;
    plain_encoder(record).filter(|encoder| only_text(value) == Some(*encoder))?;
    let wrap = |data: String| if is_list { document.object(&[(LIST_KEY, data)]) } else { data };
    if let Some(members) = value.list().filter(|it| it.get("content").is_some() && value.called() != "ToolResult") {
        return members.set(&[("structuredContent", wrap(exit.variable_for(record)?))]);
    }
    // The dispatcher of `mcp` 1 makes both forms from a dictionary, but only from its own return.
    (sdk.kind == SdkKind::PythonMcp && !sdk.version.since((2, 0, 0)) && is_dispatcher(exit.function) && !is_list)
        .then_some(())?;
    value.replace(record.text_at(value.indent())?);
    if let Some(hint) =
        exit.function.field("return_type").filter(|it| !it.text().contains("dict") && !it.bare().is_string())
    {
        hint.append(format!(" | dict[str, {}]", hint.import("typing", "Any")));
    }
    Some(())
}
