//! Reads fastmcp's transforms and providers.

use crate::eval::{CallTerm, Closure, Evaluator, Frame, Term, Value};
use crate::model::{Fact, Json, ToolForm};
use crate::schema::first_line;
use crate::sdk::draft::Draft;
use crate::sdk::registry::{Registry, ServerId};
use crate::sdk::transform::{Choice, Transform};

/// The strings of a list or set, if all are known.
pub(super) fn strings(value: Value<'_>) -> Option<Vec<&str>> {
    value.list()?.exact()?.into_iter().map(Value::as_str).collect()
}

pub(super) fn add<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId, transform: Value<'a>) {
    let read = transform.call().filter(|_| is_fastmcp(transform)).and_then(|call| read(evaluator, call));
    let mut transforms = read.unwrap_or_else(|| vec![Transform::Unknown(first_line(evaluator, transform.span))]);
    transforms.retain(|transform| !matches!(transform, Transform::Replace(..)) || !is_optional(evaluator));
    registry.server(id).transforms.extend(transforms);
}

/// Whether only some setting leads here. A tool that is hidden only so is still reviewed.
pub(super) fn is_optional(evaluator: &Evaluator<'_>) -> bool {
    let is_main_guard =
        |test: Value<'_>| matches!(test.term(), Some(Term::Binary(_, _, it)) if it.as_str() == Some("__main__"));
    evaluator
        .context()
        .frames()
        .any(|frame| matches!(frame, Frame::Branch { condition, .. } if !is_main_guard(*condition)))
}

fn is_fastmcp(value: Value<'_>) -> bool {
    value.origin().is_some_and(|origin| origin.package == "fastmcp")
}

fn read<'a>(evaluator: &mut Evaluator<'a>, call: &CallTerm<'a>) -> Option<Vec<Transform<'a>>> {
    let text = |name| call.args.named(name).map_or(Some(None), |value| value.as_str().map(Some));
    Some(vec![match call.name()? {
        "Namespace" => Transform::Prefix(format!("{}_", call.args.get(0, "prefix")?.as_str()?)),
        "VersionFilter" if call.args.named("include_unversioned").is_none() => {
            Transform::Versions(text("version_gte")?, text("version_lt")?)
        }
        "RegexSearchTransform" | "BM25SearchTransform" => {
            let names =
                [text("search_tool_name")?.unwrap_or("search_tools"), text("call_tool_name")?.unwrap_or("call_tool")];
            let kept = call.args.named("always_visible").map_or(Some(Vec::new()), strings)?;
            Transform::Replace(library_tools(evaluator, &names, call), kept)
        }
        "CodeMode" if call.args.0.is_empty() => {
            Transform::Replace(library_tools(evaluator, &["search", "get_schema", "execute"], call), Vec::new())
        }
        "ResourcesAsTools" => Transform::Add(library_tools(evaluator, &["list_resources", "read_resource"], call)),
        "PromptsAsTools" => Transform::Add(library_tools(evaluator, &["list_prompts", "get_prompt"], call)),
        "ToolTransform" => {
            let table = call.args.get(0, "transforms")?.object().filter(|table| !table.is_open())?;
            return evaluator.entries(table).into_iter().map(|entry| edit(entry.key, entry.value.call()?)).collect();
        }
        _ => return None,
    }])
}

/// Tools that the library defines, of which only the names are known.
fn library_tools<'a>(evaluator: &Evaluator<'a>, names: &[&str], call: &CallTerm<'a>) -> Vec<Draft<'a>> {
    let tool = |name: &&str| {
        let mut draft = Draft::new(evaluator, name, first_line(evaluator, call.span), ToolForm::Framework);
        draft.doubt_what_is_absent();
        draft
    };
    names.iter().map(tool).collect()
}

/// `ToolTransformConfig(..)`.
fn edit<'a>(tool: &'a str, config: &'a CallTerm<'a>) -> Option<Transform<'a>> {
    let option = move |name| config.args.named(name);
    let is_known = |name: &str| matches!(name, "name" | "title" | "description" | "arguments" | "meta");
    config.args.0.iter().all(|argument| argument.name().is_some_and(is_known)).then_some(())?;
    let name = option("name").map_or(Some(tool), Value::as_str)?;
    let change = move |draft: &mut Draft<'a>| {
        draft.tool.name = name.to_owned();
        option("title").into_iter().for_each(|title| draft.set_title(title));
        option("description").into_iter().for_each(|description| draft.set_description(description));
        if let Some(arguments) = option("arguments") {
            (draft.tool.input, draft.invocation) = (Json::unknown(arguments.span), None);
        }
        // The title that fastmcp makes up is that of the old name.
        if name != tool && draft.tool.title.is_absent() {
            draft.tool.title = Fact::Unknown;
        }
    };
    Some(Transform::Edit(tool, Box::new(change)))
}

/// `enable(..)` or `disable(..)`.
pub(super) fn switch<'a>(evaluator: &Evaluator<'a>, registry: &Registry<'a>, id: ServerId, call: &CallTerm<'a>) {
    let shows = call.name() == Some("enable");
    let transforms = &mut registry.server(id).transforms;
    if is_optional(evaluator) {
        // A tool is reviewed if some setting shows it.
        return transforms.extend(choice(call).filter(|_| shows).map(|choice| Transform::Show(choice, true)));
    }
    let Some(choice) = choice(call) else {
        return transforms.push(Transform::Unknown(first_line(evaluator, call.span)));
    };
    if call.args.named("only").and_then(Value::as_bool) == Some(true) {
        transforms.push(Transform::Show(Choice::default(), false));
    }
    transforms.push(Transform::Show(choice, shows));
}

fn choice<'a>(call: &CallTerm<'a>) -> Option<Choice<'a>> {
    let mut choice = Choice::default();
    for argument in call.args.0 {
        match argument.name()? {
            "only" => drop(argument.value.as_bool()?),
            "names" => choice.names = Some(strings(argument.value)?),
            "tags" => choice.tags = Some(strings(argument.value)?),
            "keys" => {
                let keys = strings(argument.value)?.into_iter().filter_map(|key| key.strip_prefix("tool:"));
                choice.names = Some(keys.map(|key| key.trim_end_matches('@')).collect());
            }
            "components" if strings(argument.value)?.contains(&"tool") => {}
            "components" => return Some(Choice { names: Some(Vec::new()), tags: None }),
            _ => return None,
        }
    }
    Some(choice)
}

/// The public functions in the files of a `FileSystemProvider`'s folder. `None` for any other provider, and for a
/// folder that is not known.
pub(super) fn functions_in_folder<'a>(
    evaluator: &mut Evaluator<'a>,
    provider: Value<'a>,
) -> Option<Vec<&'a Closure<'a>>> {
    let call = provider.call().filter(|call| call.name() == Some("FileSystemProvider") && is_fastmcp(provider))?;
    let folder = evaluator.known_path(call.args.get(0, "root")?)?;
    let files =
        evaluator.project.files.iter().filter(|path| path.starts_with(&folder) && !path.ends_with("__init__.py"));
    let mut functions = Vec::new();
    for path in files {
        let scope = evaluator.load(path)?.scope();
        let is_public = |function: &&Closure<'a>| {
            std::ptr::eq(function.scope, scope) && function.name().is_some_and(|name| !name.starts_with('_'))
        };
        functions.extend(evaluator.closures.iter().copied().filter(is_public));
    }
    (!functions.is_empty()).then_some(functions)
}

/// A provider that is no server of the project's lists what only it knows.
pub(super) fn add_provider<'a>(
    evaluator: &Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    provider: Value<'a>,
    prefix: Option<String>,
) {
    match registry.known_server(provider) {
        Some(inner) => registry.server(id).mounts.push((inner, prefix)),
        None => registry.server(id).generated.push(first_line(evaluator, provider.span)),
    }
}
