use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Span;
use crate::model::{ArgumentUse, JsonKind, Level, Part, Schema, UseKind};
use crate::rules::nodes::COMBINATORS;
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::{has_any, has_phrase, name_words};

pub(super) static RULE: Rule = Rule {
    name: "undeclared-parameter",
    level: Level::Warning,
    summary: "An argument that is read and never advertised",
    cost: Cost::each(Part::Inputs, 5.0, 15.0),
    what: "Reports a constant key that the handler reads from the arguments and the schema does not list. It is \
           silent when the schema allows other properties, when several tools share the code, for a credential, and \
           for a second spelling of a parameter that is read too. A key that another file reads, or that four or more \
           handlers read, is `info`, unless it is nearly one that the schema has.",
    why: "A model passes only what the schema lists, and zod strips the rest, so the value is always missing.",
    example: Example::listed(
        r#"
server.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: [
    {
      name: "count_words",
      description: "Count the words of a passage, taking any white space as a separator.",
      inputSchema: {
        type: "object",
        properties: { text: { type: "string", description: "Plain prose, without markup" } },
      },
      annotations: { readOnlyHint: true },
    },
  ],
}));

server.setRequestHandler(CallToolRequestSchema, async (request) => {
  const args = request.params.arguments ?? {};
  if (request.params.name === "count_words") {
    return { content: [{ type: "text", text: String(String(args.passage).split(/\s+/).length) }] };
  }
  throw new Error(`No tool is called ${request.params.name}`);
});
"#,
    )
    .mended(&[("args.passage", "args.text")]),
    check: Check::Server(check),
    ..Rule::BASE
};

fn lookups<'a>(tool: &'a ToolView) -> impl Iterator<Item = &'a ArgumentUse> {
    tool.behaviour.iter().flat_map(|behaviour| &behaviour.uses).filter(|used| used.kind == UseKind::LookedUp)
}

/// Whether the object that the handler reads is a project's own context, with the arguments inside it.
fn reads_a_wrapper(tool: &ToolView) -> bool {
    let strays: FxHashSet<&str> =
        lookups(tool).map(|lookup| lookup.parameter.as_str()).filter(|path| tool.parameter(path).is_none()).collect();
    let reads_nothing_declared = tool.parameters.iter().all(|parameter| parameter.uses.is_empty());
    ["args", "arguments", "params", "input"].iter().any(|key| strays.contains(key))
        || (reads_nothing_declared && strays.len() > tool.parameters.len().max(1))
}

const COPIES: usize = 4;

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    let mut readers: FxHashMap<Span, FxHashSet<usize>> = FxHashMap::default();
    let mut wanted_by: FxHashMap<&str, FxHashSet<usize>> = FxHashMap::default();
    for (tool, lookup) in review.tools.iter().flat_map(|tool| lookups(tool).map(move |lookup| (tool, lookup))) {
        readers.entry(lookup.span).or_default().insert(tool.index);
        if is_undeclared(tool, &lookup.parameter) {
            wanted_by.entry(&lookup.parameter).or_default().insert(tool.index);
        }
    }
    for tool in review.tools.iter().filter(|tool| !reads_a_wrapper(tool)) {
        let mut reported = FxHashSet::default();
        for lookup in lookups(tool) {
            let path = lookup.parameter.as_str();
            if readers[&lookup.span].len() > 1 || !is_undeclared(tool, path) || !reported.insert(path) {
                continue;
            }
            // A branch of a `switch` may seem to fall into the next tool's.
            let holds_it = |it: &ToolView| it.behaviour.as_ref().is_some_and(|it| it.handler.contains(lookup.span));
            if !holds_it(tool) && review.tools.iter().any(holds_it) {
                continue;
            }
            let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
            let near =
                tool.parameters.iter().find(|other| strsim::osa_distance(&plain(&other.path), &plain(path)) <= 1);
            let step = match near {
                Some(alias) if !alias.uses.is_empty() => continue,
                Some(meant) => format!("Declare it, or read {} if that was meant", meant.path),
                None if is_not_for_a_model(path) => continue,
                None => "Declare it in the schema".to_owned(),
            };
            let message = format!(
                "{} reads {path}, which its schema does not list, so a model never passes it. {step}.",
                tool.name
            );
            // A general client in another file knows more options than a tool needs to offer.
            let homes = [Some(tool.origin.anchor), tool.behaviour.as_ref().map(|behaviour| behaviour.handler)];
            let is_own = near.is_some() || homes.iter().flatten().any(|home| home.file == lookup.span.file);
            // A line that is copied into many handlers was not written for this tool.
            let is_copied = near.is_none() && wanted_by[path].len() >= COPIES;
            let level = if is_own && !is_copied && !takes_extra_arguments(tool) { Level::Warning } else { Level::Info };
            drafts.push(Draft::new(lookup.span, message).level(level).for_tool(tool.index).for_parameter(path));
        }
    }
}

/// Declaring a credential or a session would have the model supply it.
fn is_not_for_a_model(key: &str) -> bool {
    let words = name_words(key);
    has_any(&words, &["secret", "password", "apikey", "credentials"])
        || ["api key", "access token", "auth token", "client id", "session id"]
            .iter()
            .any(|phrase| has_phrase(&words, phrase))
}

/// Some handlers merge a free-form object of this name into the other arguments.
fn takes_extra_arguments(tool: &ToolView) -> bool {
    let mut bags = ["params", "extra_params", "extra", "kwargs"].into_iter().filter_map(|name| tool.parameter(name));
    bags.any(|bag| bag.types.contains(&"object") && bag.schema.properties().is_empty())
}

fn is_undeclared(tool: &ToolView, path: &str) -> bool {
    let (owner, key) = match path.rsplit_once('.') {
        None => (Schema::root(&tool.input), path),
        // An object with no properties at all is a matter for untyped-parameter.
        Some((parent, key)) => match tool.parameter(parent).filter(|parent| !parent.schema.properties().is_empty()) {
            Some(parent) => (parent.schema.clone(), key),
            None => return false,
        },
    };
    let allows_others =
        owner.member("additionalProperties").is_some_and(|others| others.value.kind != JsonKind::Bool(false));
    let is_composed =
        owner.layers.last().is_some_and(|last| COMBINATORS.iter().any(|keyword| last.member(keyword).is_some()));
    !key.starts_with('_')
        && key != "length"
        && !allows_others
        && !tool.origin.parameters_of_settings.iter().any(|added| added == path)
        && !is_composed
        && !owner.may_have_more_properties()
        && tool.parameter(path).is_none()
        && !owner.properties().iter().any(|property| property.key == key)
}
