//! Resources, prompts and instructions on Python's servers.

use super::function::{self, Offer, Registration};
use super::kind_of;
use crate::catalog::sdk::{python_fastmcp, python_mcp};
use crate::eval::{CallTerm, Evaluator, FOREIGN_WRAPPER, Value};
use crate::model::{Address, Defect, DefectKind, Fact, Json, MemberSource, Schema, template_variables};
use crate::schema::JsonExt;
use crate::sdk::draft::{self, Draft};
use crate::sdk::others::{self, List};
use crate::sdk::registry::{Callback, Registry, Request, ServerId};
use crate::sdk::used::UsedSdk;
use crate::syntax::ir::ParamKind;
use crate::text::and_list;

const LISTERS: [(&str, List); 3] = [
    ("list_resources", List::Resources),
    ("list_resource_templates", List::Templates),
    ("list_prompts", List::Prompts),
];

pub(super) fn call<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    let first = call.args.values().next()?;
    // `server.prompt(..)(function)`, or `server.prompt(function, ..)`.
    let (options, skipped) = call.callee.call().map_or((call, 1), |factory| (factory, 0));
    let (receiver, method) = options.method()?;
    let is_function = first.alternatives().any(|choice| choice.function().is_some());
    let lister = LISTERS.iter().find(|(name, _)| *name == method);
    let is_ours = match method {
        "resource" | "prompt" | "read_resource" | "get_prompt" => is_function,
        "add_resource" | "add_template" | "add_prompt" => true,
        _ => lister.is_some() && is_function,
    };
    let id = is_ours.then(|| registry.receiving_server(evaluator, receiver, options, kind_of))??;
    let made = first.call().filter(|made| made.name() == Some("from_function"));
    let registration = match made {
        Some(made) => Registration { function: made.args.get(0, "fn")?, call: made, skipped: 1 },
        None => Registration { function: first, call: options, skipped },
    };
    match method {
        "resource" if skipped == 1 => {
            let message = format!(
                "{} rejects resource with no URI, with a TypeError at import. Write resource(\"scheme://name\").",
                registry.sdk_of(id)
            );
            registry.server(id).defects.push(Defect::new(DefectKind::Crash, call.span, message));
        }
        "add_resource" | "add_template" if made.is_none() => {
            let record = first.object().or(first.call().map(|made| super::record(evaluator, made)))?;
            others::add_record(
                evaluator,
                registry,
                id,
                if method == "add_template" { List::Templates } else { List::Resources },
                record,
            );
        }
        "resource" | "add_resource" | "add_template" => drop(add_resource(evaluator, registry, id, &registration)),
        "prompt" | "add_prompt" => drop(add_prompt(evaluator, registry, id, &registration)),
        "read_resource" => registry.server(id).others.reader = Some((first, Request::Unpacked, call.scope)),
        "get_prompt" => registry.server(id).others.getter = Some((first, Request::Unpacked, call.scope)),
        _ => add_lister(evaluator, registry, id, lister?.1, first, call),
    }
    Some(first)
}

/// Adds a function that has fastmcp's free-standing `@resource` or `@prompt`.
pub(super) fn add_if_declared<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    function: Value<'a>,
) -> Option<()> {
    let applied = evaluator.entry(function.function()?.attributes, FOREIGN_WRAPPER)?.value.call()?;
    let (call, skipped) = applied.callee.call().map_or((applied, 1), |factory| (factory, 0));
    let registration = Registration { function, call, skipped };
    match call.callee.external().filter(|decorator| decorator.package == "fastmcp")?.last() {
        "resource" => add_resource(evaluator, registry, id, &registration),
        "prompt" => add_prompt(evaluator, registry, id, &registration),
        _ => None,
    }
}

fn add_lister<'a>(
    evaluator: &Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    list: List,
    function: Value<'a>,
    call: &CallTerm<'a>,
) {
    let lister =
        Callback { function, args: evaluator.unknown_arguments(call.span), scope: call.scope, span: call.span };
    registry.server(id).others.listers.push((list, lister));
}

pub(super) fn read_constructor<'a>(
    evaluator: &Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    call: &CallTerm<'a>,
) {
    let instructions = call.args.named("instructions").or(call.args.more_names());
    registry.server(id).instructions = instructions.map_or(Fact::Absent, draft::text_fact);
    for (name, list) in LISTERS {
        call.args
            .named(&format!("on_{name}"))
            .into_iter()
            .for_each(|function| add_lister(evaluator, registry, id, list, function, call));
    }
    let answerer = |keyword| call.args.named(keyword).map(|function| (function, Request::Params(1), call.scope));
    let others = &mut registry.server(id).others;
    (others.reader, others.getter) = (answerer("on_read_resource"), answerer("on_get_prompt"));
}

fn add_resource<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    registration: &Registration<'_, 'a>,
) -> Option<()> {
    let (sdk, args) = (registry.sdk_of(id), registration.call.args);
    let uri = args.get(registration.skipped, "uri").or(args.named("uri_template"))?;
    let registration = Registration { skipped: registration.skipped + 1, ..*registration };
    let mut address = others::address(evaluator, uri, registration.option(evaluator, &sdk, "mime_type"))?;
    let draft = function::read(evaluator, registry, id, &registration, Offer::Resource)?;
    others::default_to_plain_text(&mut address);
    let takes_any = registration.function.function().is_none_or(|function| {
        evaluator.unwrapped(function).def.params.iter().any(|param| param.kind == ParamKind::Keywords)
    });
    let may_be_wrapped = takes_any
        || draft.tool.origin.has_foreign_wrapper
        || draft.tool.input.member("properties").is_none_or(|all| all.value.is_open());
    if let Some(clause) = refusal(&sdk, &address, (!may_be_wrapped).then_some(&draft)) {
        let message =
            format!("{sdk} refuses the resource {} at import, which takes the tools down too: {clause}.", address.uri);
        registry.server(id).defects.push(Defect::new(DefectKind::Crash, address.span, message));
    }
    if !address.is_template && !sdk.has(python_mcp::OWN_URI_TEMPLATES) {
        address.uri = others::normalised(&address.uri);
    }
    registry.server(id).others.add_resource(address, draft);
    Some(())
}

/// Why the SDK refuses a resource, and what to do. `draft` is there when its signature is sure.
fn refusal(sdk: &UsedSdk, address: &Address, draft: Option<&Draft<'_>>) -> Option<String> {
    let is_official = sdk.is(&python_mcp::SDK);
    let has_own_templates = sdk.has(python_mcp::OWN_URI_TEMPLATES);
    if !address.is_template && !has_own_templates && others::scheme(&address.uri).is_none() {
        return Some("it is no URL. Start it with a scheme of letters, digits, + and -, as in notes://".to_owned());
    }
    let variables = template_variables(&address.uri);
    let is_refused = |operator: Option<char>, is_exploded: bool| match operator {
        _ if is_official && !has_own_templates => operator.is_some() || is_exploded,
        Some('+') => !is_official,
        _ => is_official && is_exploded && operator.is_none(),
    };
    if let Some(variable) = variables.iter().find(|variable| is_refused(variable.operator, variable.is_exploded)) {
        return Some(format!("it has no such form of variable. Write {{{}}}", variable.name));
    }
    let input = Schema::root(&draft?.tool.input);
    let parameters: Vec<_> = input.properties().iter().map(|member| member.key.as_str()).collect();
    let is_variable = |name: &str| variables.iter().any(|variable| variable.name.replace('-', "_") == name);
    let needs_variable = |name: &&str| (is_official || input.requires(name) == Some(true)) && !is_variable(name);
    let spare: Vec<_> = parameters.iter().copied().filter(needs_variable).collect();
    let unbound: Vec<_> = variables
        .iter()
        .map(|variable| variable.name)
        .filter(|name| !parameters.contains(&name.replace('-', "_").as_str()))
        .collect();
    let query =
        variables.iter().find(|variable| variable.operator == Some('?') && input.requires(variable.name) == Some(true));
    match (&spare[..], &unbound[..]) {
        ([], []) => {
            query.map(|variable| format!("a query may leave out {}. Give that parameter a default", variable.name))
        }
        ([], _) => Some(format!("its function takes no {}. Add the parameter", and_list(unbound))),
        (_, []) => Some(format!("the URI has no variable for {}. Add it, or remove the parameter", and_list(spare))),
        _ => Some(format!("the URI names {} and the function {}. Make them agree", and_list(unbound), and_list(spare))),
    }
}

fn add_prompt<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    registration: &Registration<'_, 'a>,
) -> Option<()> {
    let sdk = registry.sdk_of(id);
    let mut draft = function::read(evaluator, registry, id, registration, Offer::Prompt)?;
    let (is_fastmcp, span) = (sdk.is(&python_fastmcp::SDK), draft.tool.name_span);
    let parameters = draft.tool.parameters();
    let is_collection =
        |types: &[&str]| !types.is_empty() && types.iter().all(|name| matches!(*name, "array" | "object"));
    let is_doomed = |parameter: &&crate::model::Parameter| {
        !is_fastmcp && parameter.required == Some(true) && is_collection(&parameter.schema.types())
    };
    if let Some(parameter) = parameters.iter().filter(|parameter| parameter.depth == 0).find(is_doomed) {
        let message = format!(
            "A prompt's arguments arrive as text, which {sdk} does not parse into {}, so every get of {} fails. Take a str, and split it.",
            parameter.name, draft.tool.name
        );
        registry.server(id).defects.push(Defect::new(DefectKind::Misuse, parameter.anchor, message));
    }
    // fastmcp adds a sentence of its own to each argument that is not text.
    let amended: Vec<_> = parameters
        .iter()
        .filter(|parameter| is_fastmcp && parameter.depth == 0 && parameter.schema.types() != ["string"])
        .map(|parameter| parameter.name.to_owned())
        .collect();
    if let Some(mut properties) = draft.tool.input.take("properties") {
        for name in amended {
            if let crate::model::JsonKind::Object { members, .. } = &mut properties.value.kind {
                members
                    .iter_mut()
                    .filter(|member| member.key == name)
                    .for_each(|member| member.value.put("description", Json::unknown(span), MemberSource::Library));
            }
        }
        draft.tool.input.put("properties", properties.value, properties.source);
    }
    registry.server(id).others.add_prompt(draft);
    Some(())
}
