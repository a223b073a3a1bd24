//! A saved reply, as a server that the same rules can review.

mod messages;
mod others;

use std::path::Path;

use crate::base::{SourceFile, Span};
use crate::handler::infer_effect;
use crate::model::{
    Annotations, Fact, Json, JsonKind, Member, MemberSource, Origin, Sdk, Server, Tool, ToolForm, Wiring,
};
use crate::workspace::{FileProblem, Workspace};

/// Whether a path that the user named stands for a saved reply.
pub(crate) fn is_saved_reply(workspace: &Workspace, path: &Path) -> bool {
    const ENDINGS: [&str; 6] = ["json", "jsonl", "ndjson", "txt", "log", "sse"];
    let has_ending =
        path.extension().is_some_and(|extension| ENDINGS.iter().any(|ending| extension.eq_ignore_ascii_case(ending)));
    has_ending && !crate::workspace::shapes_project(path) && !workspace.is_folder(path)
}

/// Takes a result of a list method, that inside a JSON-RPC response, or the bare list of tools, wherever they stand
/// in the text. With the server come warnings, such as that the reply is not the whole list.
pub(super) fn server(source: &SourceFile) -> Result<(Server, Vec<FileProblem>), FileProblem> {
    let problem = |reason: String| FileProblem::new(&source.path, reason);
    let messages = messages::find(source).map_err(problem)?;
    let results: Vec<_> =
        messages.iter().map(|message| message.member("result").map_or(message, |result| &result.value)).collect();
    let lists = |key: &'static str| {
        let found = results.iter().filter_map(move |result| result.member(key));
        found.filter(|list| matches!(list.value.kind, JsonKind::Array { .. }))
    };
    let entries = |key| lists(key).flat_map(|list| list.value.items());
    let bare = Some(results[0]).filter(|only| results.len() == 1 && matches!(only.kind, JsonKind::Array { .. }));
    let first_list = ["tools", "resources", "resourceTemplates", "prompts"].into_iter().flat_map(lists).next();
    let anchor =
        first_list.map(|list| list.key_span).or(bare.map(|list| Span { end: list.span.start + 1, ..list.span }));
    let Some(anchor) = anchor else {
        let error =
            messages.iter().find_map(|message| message.member("error")?.value.member("message")?.value.as_str());
        return Err(problem(match error {
            Some(message) => format!("it holds an error and no tools: {message}"),
            None => "it is not a reply to tools/list: it has no `tools` array".to_owned(),
        }));
    };
    let nameless = |entry: &Json, kind: &str| {
        let (line, _) = source.line_column(entry.span.start);
        problem(format!("the entry at line {line} is not a {kind}"))
    };
    let tools = entries("tools").chain(bare.map_or(&[][..], Json::items));
    let resources = entries("resources").chain(entries("resourceTemplates"));
    let text = |path: &[&str]| {
        results.iter().find_map(|result| path.iter().try_fold(*result, |at, key| Some(&at.member(key)?.value)))
    };
    let name = text(&["serverInfo", "name"]).and_then(Json::as_str).map(str::to_owned);
    let instructions = text(&["instructions"]).and_then(|text| Some(Fact::Known(text.as_str()?.to_owned(), text.span)));
    let server = Server {
        name: name.unwrap_or_else(|| source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()),
        anchor,
        language: None,
        sdk: Sdk::other(),
        tools: tools
            .map(|entry| tool(entry).ok_or_else(|| nameless(entry, "tool: it has no `name`")))
            .collect::<Result<_, _>>()?,
        resources: resources
            .map(|entry| {
                others::resource(entry).ok_or_else(|| nameless(entry, "resource: it needs a `name` and a URI"))
            })
            .collect::<Result<_, _>>()?,
        prompts: entries("prompts")
            .map(|entry| others::prompt(entry).ok_or_else(|| nameless(entry, "prompt: it has no `name`")))
            .collect::<Result<_, _>>()?,
        reader: None,
        instructions: instructions.unwrap_or(Fact::Unknown),
        generated: Vec::new(),
        may_have_more_tools: false,
        unread: Vec::new(),
        mistakes: Vec::new(),
        shadowed: Vec::new(),
        unregistered: Vec::new(),
        defects: Vec::new(),
        runtime: Default::default(),
    };
    let last_page = results.iter().rfind(|result| result.member("tools").is_some());
    let has_next_page = last_page.is_some_and(|page| page.get("nextCursor").and_then(Json::as_str).known().is_some());
    let cautions = [
        (has_next_page, "it has a `nextCursor`, so the server has more tools than these"),
        (
            source.text.contains(char::REPLACEMENT_CHARACTER),
            "some of its bytes are not UTF-8, so text may be garbled; save it as UTF-8",
        ),
    ];
    Ok((
        server,
        cautions.into_iter().filter(|(holds, _)| *holds).map(|(_, reason)| problem(reason.to_owned())).collect(),
    ))
}

fn tool(entry: &Json) -> Option<Tool> {
    let mut entry = entry.clone();
    for pointer in predicted_unknowns(&entry) {
        mark_unknown(&mut entry, &pointer);
    }
    // Python clients save a field that is not set as null, and may spell keys their own way.
    let field = |keys: &[&str]| {
        let mut found = keys.iter().map(|key| entry.get(key)).filter(|fact| !fact.is_absent());
        found.find(|fact| fact.known().is_none_or(|value| value.kind != JsonKind::Null)).unwrap_or_default()
    };
    let owned = |keys: &[&str]| field(keys).and_then(|value| Some(value.clone()));
    let text = |key| field(&[key]).and_then(|value| value.as_str().map(str::to_owned));
    let Fact::Known(name, name_span) = text("name") else { return None };
    let mut published = owned(&["annotations"]);
    if let Fact::Known(Json { kind: JsonKind::Object { members, .. }, .. }, _) = &mut published {
        members.retain(|member| member.value.kind != JsonKind::Null);
    }
    let mut tool = Tool {
        name,
        name_span,
        title: text("title"),
        description: text("description"),
        partial_description: None,
        annotations: Annotations { published, ..Annotations::default() },
        input: match owned(&["inputSchema", "input_schema"]) {
            Fact::Known(schema, _) => schema,
            Fact::Absent => Json::object(name_span),
            Fact::Unknown => Json::unknown(name_span),
        },
        output: owned(&["outputSchema", "output_schema"]),
        validates_input: true,
        conditions: Vec::new(),
        origin: Origin {
            form: ToolForm::Saved,
            convention: crate::catalog::sdk::unknown::SAVED,
            anchor: name_span,
            definition: entry.span,
            signature: None,
            declared_name: None,
            doc: None,
            has_foreign_wrapper: false,
            wiring: Wiring::Trusted,
            occasion: Default::default(),
            registration: entry.span,
            loses_description: false,
            parameters_of_settings: Vec::new(),
            annotations_slot: None,
            title_slot: None,
            description_slot: None,
            output_slot: None,
        },
        behaviour: None,
        effect: Default::default(),
    };
    tool.effect = infer_effect(&tool);
    Some(tool)
}

/// A list saved from `mcp-analyzer tools` says what was unknown, and that stays so.
fn predicted_unknowns(entry: &Json) -> Vec<String> {
    let list = ["_meta", "mcp-analyzer", "unknown"].iter().try_fold(entry, |at, key| Some(&at.member(key)?.value));
    list.map_or(&[][..], Json::items).iter().filter_map(Json::as_str).map(str::to_owned).collect()
}

fn mark_unknown(node: &mut Json, pointer: &str) {
    let span = node.span;
    let Some(pointer) = pointer.strip_prefix('/') else {
        match &mut node.kind {
            JsonKind::Object { open, .. } | JsonKind::Array { open, .. } => *open = true,
            kind => *kind = JsonKind::Unknown,
        }
        return;
    };
    let (step, rest) = pointer.split_at(pointer.find('/').unwrap_or(pointer.len()));
    let key = step.replace("~1", "/").replace("~0", "~");
    match &mut node.kind {
        JsonKind::Array { items, .. } => {
            key.parse().ok().and_then(|at: usize| items.get_mut(at)).into_iter().for_each(|it| mark_unknown(it, rest));
        }
        JsonKind::Object { members, .. } => match members.iter_mut().find(|member| member.key == key) {
            Some(member) => mark_unknown(&mut member.value, rest),
            None => members.push(member(&key, span, Json::unknown(span))),
        },
        _ => {}
    }
}

fn member(key: &str, key_span: Span, value: Json) -> Member {
    // Every SDK adds `$schema` by itself.
    let source = if key == "$schema" { MemberSource::Library } else { MemberSource::Author };
    Member { key: key.into(), key_span, value, source, declaration: None, has_lost_description: false }
}
