use std::cell::LazyCell;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde_json::Value;
use smol_str::SmolStr;

use super::siblings::name_like;
use crate::model::{JsonKind, Level, Part, Schema, Shape};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::{action_of, and_list, mentions, name_words, quote, sentences, stated_default, stem};

pub(super) static RULE: Rule = Rule {
    name: "stale-description",
    level: Level::Warning,
    summary: "The text names a parameter, default, returned key or tool that the code does not have",
    cost: Cost::each(Part::Description, 5.0, 10.0),
    what: "Reports an `Args:` entry for a parameter that the schema lacks, a stated default that differs from the real \
           one, a key listed under `Returns:` beside real ones that the handler never returns, and advice to call a \
           tool that the server does not have. That is `info` where no tool here has a like name, since it may be another \
           server's.",
    why: "The model believes the text. It passes the argument, counts on the default, looks for the key or calls the \
          tool.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def list_squares(count: Annotated[int, Field(ge=1, le=50, description="How many (default: 20)")] = 10) -> list[int]:
    """List the first square numbers in rising order, starting from zero."""
    return [n * n for n in range(count)]
"#,
    )
    .mended(&[(" (default: 20)", " to list")]),
    check: Check::Server(check),
    ..Rule::BASE
};

/// Arguments that SDKs hide, and that docstrings list all the same.
const HIDDEN: &[&str] = &["ctx", "context", "self", "cls", "args", "kwargs", "extra", "none", "params", "request"];
/// Remarks that stand among the entries.
const ASIDES: &[&str] = &["example", "examples", "note"];

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    let known = LazyCell::new(|| known_names(review));
    for tool in &review.tools {
        let mut faults = Vec::new();
        let parameters = absent_parameters(tool);
        if !parameters.is_empty() {
            faults.push(format!("documents {}, which the tool does not take", and_list(parameters)));
        }
        if tool.is_english() {
            faults.extend(absent_keys(tool));
        }
        let mut is_sure = !faults.is_empty();
        if tool.is_english() && !takes_any_action(tool) {
            let tools: IndexSet<_> =
                advised_tools(review, tool).filter(|name| is_absent_tool(review, &known, name)).collect();
            is_sure |= tools.iter().any(|name| is_on_this_servers_subject(review, name));
            if !tools.is_empty() {
                faults.push(format!("points to {}, which is no tool of this server", and_list(tools)));
            }
        }
        if !faults.is_empty() {
            let message = format!(
                "The description of {} {}. A model will believe the text, so bring it up to date.",
                tool.name,
                faults.join(", and ")
            );
            let level = if is_sure { Level::Warning } else { Level::Info };
            drafts.push(Draft::new(tool.description_span(), message).level(level).for_tool(tool.index));
        }
        drafts.extend(wrong_defaults(tool));
    }
}

fn absent_parameters<'a>(tool: &'a ToolView) -> Vec<&'a str> {
    let entries = &tool.sections().parameters;
    let is_present = |name: &str| {
        tool.parameters.iter().any(|parameter| {
            parameter.name == name || parameter.declaration.is_some_and(|declared| declared.name == name)
        })
    };
    // Entries may describe the keys of a free-form object or of one that could not be read.
    let may_be_inside = tool.parameters.iter().any(|parameter| {
        parameter.name == "kwargs"
            || parameter.schema.may_have_more_properties() && parameter.types.is_empty()
            || parameter.types.contains(&"object") && parameter.schema.properties().is_empty()
    });
    if entries.is_empty() || may_be_inside || Schema::root(&tool.input).may_have_more_properties() {
        return Vec::new();
    }
    let is_identifier = |name: &&str| {
        // `victim_*` stands for several.
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && !name.ends_with('_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    (entries.iter())
        // An address on a line of its own reads as an entry.
        .filter(|(_, text)| !text.to_ascii_lowercase().contains("inject") && !text.starts_with("//"))
        .map(|(name, _)| name.as_str())
        .filter(|name| is_identifier(name) && !ASIDES.contains(name))
        .filter(|name| {
            !HIDDEN.contains(name) && !name.ends_with("ctx") && !name.ends_with("context") && !is_present(name)
        })
        .collect()
}

fn wrong_defaults(tool: &ToolView) -> Vec<Draft> {
    let drafts = tool.parameters.iter().filter_map(|parameter| {
        let real = parameter.default()?;
        let texts = parameter.description().known().copied().into_iter().chain(parameter.entry_in(tool.sections()));
        let (stated, real) = texts.filter_map(stated_default).find_map(|stated| difference(&stated, &real.kind))?;
        let message = format!(
            "The text gives the default of {} as {stated}, but it is {real}. A model will believe the text, so bring it \
             up to date.",
            parameter.path
        );
        Some(Draft::new(parameter.anchor, message).for_tool(tool.index).for_parameter(&parameter.path))
    });
    drafts.collect()
}

/// The stated and the real default as a message shows them, when they differ.
fn difference(stated: &Value, real: &JsonKind) -> Option<(String, String)> {
    match (stated, real) {
        // An empty text or a number below 1 may stand for a default that the handler supplies.
        (Value::String(stated), JsonKind::String(real)) if !real.is_empty() => {
            (!stated.eq_ignore_ascii_case(real)).then(|| (quote(stated), quote(real)))
        }
        (Value::Number(stated), JsonKind::Number(real)) => {
            let stated = stated.as_f64()?;
            let real = real.as_f64().filter(|real| *real > 0.0)?;
            (stated != real).then(|| (stated.to_string(), real.to_string()))
        }
        (Value::Bool(stated), JsonKind::Bool(real)) => (stated != real).then(|| (stated.to_string(), real.to_string())),
        _ => None,
    }
}

/// Quoted keys under `Returns:` that stand in one list with real keys and are never returned.
fn absent_keys(tool: &ToolView) -> Option<String> {
    let text = tool.sections().returns.as_deref()?;
    let mut real: Vec<&str> = Vec::new();
    for returned in &tool.behaviour.as_ref()?.returns {
        let mut shape = &returned.shape;
        while let Shape::List(element) = shape {
            shape = element;
        }
        match shape {
            Shape::Record { fields, open: false } => real.extend(fields.iter().map(|(key, _)| key.as_str())),
            // An empty list has no elements to tell its shape by.
            Shape::Unknown if matches!(returned.shape, Shape::List(_)) => {}
            Shape::Record { .. } | Shape::Unknown => return None,
            _ => {}
        }
    }
    // What stands in "(e.g. …)" is a value.
    let mut pieces = text.split("(e.g.");
    let outside_examples = pieces.next().into_iter().chain(pieces.filter_map(|it| Some(it.split_once(')')?.1)));
    let absent: Vec<&str> = (outside_examples.flat_map(quoted_lists))
        .filter(|list| list.iter().any(|key| real.contains(key)))
        .flatten()
        .filter(|key| !real.contains(key))
        .collect();
    let real: IndexSet<&str> = real.into_iter().collect();
    (!absent.is_empty())
        .then(|| format!("promises {} in the result, where the handler returns {}", and_list(absent), and_list(real)))
}

/// Runs of quoted words with only commas and "and" between them.
fn quoted_lists(text: &str) -> Vec<Vec<&str>> {
    let parts: Vec<&str> = text.split(['\'', '"', '`']).collect();
    let mut lists: Vec<Vec<&str>> = Vec::new();
    let mut is_value = false;
    for pair in parts.chunks_exact(2) {
        let between = pair[0];
        let key = pair[1];
        if !matches!(between.trim().trim_start_matches(',').trim(), "" | "and") || lists.is_empty() {
            lists.push(Vec::new());
        }
        // In `"status": "done" or "failed"`, only the first is a key.
        is_value = between.trim() == ":" || (is_value && matches!(between.trim(), "or" | "|"));
        if is_value {
            continue;
        }
        let is_word = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_word && let Some(list) = lists.last_mut() {
            list.push(key);
        }
    }
    lists
}

/// Its text then names its own actions as one names tools.
fn takes_any_action(tool: &ToolView) -> bool {
    tool.parameters.iter().any(|parameter| {
        matches!(parameter.name, "action" | "operation" | "op" | "command") && parameter.schema.member("enum").is_none()
    })
}

/// Names of several words, with a verb, that the text says to use or call.
fn advised_tools<'a>(review: &'a Review, tool: &'a ToolView) -> impl Iterator<Item = &'a str> {
    sentences(tool.text()).filter(|sentence| sentence.contains('_')).flat_map(|sentence| {
        let runs: Vec<&str> = name_like(sentence).filter(|run| *run != "the").collect();
        let advised = (1..runs.len()).filter(|at| {
            let lead = runs[at - 1].to_ascii_lowercase();
            let name = runs[*at];
            let is_denied = ["no", "not", "without"].contains(&lead.as_str());
            let is_advised = ["use", "call", "calling", "see", "try"].contains(&lead.as_str())
                || runs.get(at + 1) == Some(&"tool")
                || (["from", "also"].contains(&lead.as_str()) && was_renamed(review, name));
            // `get_*` stands for several, and `__all__` is a value.
            let is_plain = name.trim_matches('_') == name
                && name.contains('_')
                && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
            let is_argument = sentence.contains(&format!("{name}="));
            is_advised
                && is_plain
                && !is_denied
                && !is_argument
                && !is_said_to_be_elsewhere(tool, name)
                && (reads_as_a_tool(name) || name.ends_with("_tool"))
        });
        advised.map(|at| runs[at]).collect::<Vec<_>>()
    })
}

/// Whether a word after the name's verb is in the name of a tool here.
fn is_on_this_servers_subject(review: &Review, name: &str) -> bool {
    let is_used = |word: &SmolStr| review.tools.iter().flat_map(|tool| &tool.words).any(|own| stem(own) == stem(word));
    name_words(name).iter().skip(1).any(is_used)
}

/// Whether a tool has this name but for a synonym of its verb.
fn was_renamed(review: &Review, name: &str) -> bool {
    let words = name_words(name);
    review.tools.iter().any(|tool| tool.words.get(1..) == words.get(1..) && action_of(&tool.words) == action_of(&words))
}

fn is_said_to_be_elsewhere(tool: &ToolView, name: &str) -> bool {
    let mut about_it = sentences(tool.text()).filter(|sentence| sentence.contains(name));
    about_it.any(|sentence| {
        ["server", "Server", "native", "API", "SDK", "method", "function"].iter().any(|word| mentions(sentence, word))
    })
}

/// `get_order` does; `start_date` and `search_type`, which name values, do not.
fn reads_as_a_tool(name: &str) -> bool {
    let values =
        ["date", "time", "at", "by", "id", "type", "mode", "only", "index", "string", "options", "token", "params"];
    let words = name_words(name);
    action_of(&words).is_some_and(|(at, action)| {
        at < 2
            && (matches!(action, "get" | "list") || !words.last().is_some_and(|last| values.contains(&last.as_str())))
            && !name.ends_with("_only")
    })
}

/// Every word that the server gives a meaning: tools under any prefix, parameters and enum values.
fn known_names(review: &Review) -> FxHashSet<SmolStr> {
    let server = review.server;
    let mut known = FxHashSet::default();
    for tool in server.tools.iter().chain(server.unregistered.iter().map(|(tool, _)| tool)) {
        let name = &tool.name;
        known.insert(name.into());
        known.extend(name.match_indices(['_', '-', '.']).map(|(at, _)| name[at + 1..].into()));
    }
    for parameter in review.tools.iter().flat_map(|tool| &tool.parameters) {
        known.insert(parameter.name.into());
        let choices = parameter.schema.member("enum").map_or(&[][..], |member| member.value.items());
        known.extend(choices.iter().filter_map(|choice| choice.as_str()).map(SmolStr::from));
    }
    known
}

fn is_absent_tool(review: &Review, known: &FxHashSet<SmolStr>, name: &str) -> bool {
    // A server that is mounted elsewhere gains a prefix.
    let without_prefix = name.split_once('_').map_or(name, |(_, rest)| rest);
    !review.server.may_have_more_tools && !known.contains(name) && review.tool_named(without_prefix).is_none()
}
