//! The official Python SDK and fastmcp: their servers and the calls that register with them.

mod agent_sdk;
mod fastapi;
mod function;
mod others;
mod output;
mod signature;
mod transforms;

pub(super) use self::fastapi::Routes;
use self::function::Registration;
use super::habits::{Habits, RecordOptions};
use super::registry::{Callback, Registry, Request, ServerId};
use super::{draft, rewrite, signs};
use crate::catalog::package::Sign;
use crate::catalog::sdk::{SdkEntry, python_fastmcp, python_mcp, unknown};
use crate::eval::{Argument, Arguments, CallTerm, Evaluator, Flavor, Kind, Object, Term, Value};
use crate::schema::{pydantic, python_model_fields};
use crate::sdk::transform::{Choice, Transform};
use crate::text::{has_any, name_words};

/// The protocol's types that are plain records of their keyword arguments.
#[rustfmt::skip]
const RECORDS: [&str; 10] = [
    "Tool", "ToolAnnotations", "ListToolsResult", "Resource", "ListResourcesResult", "ResourceTemplate",
    "ListResourceTemplatesResult", "Prompt", "PromptArgument", "ListPromptsResult",
];
const SERVER_CLASSES: [&str; 3] = ["FastMCP", "MCPServer", "Server"];
/// Methods of a server subclass or a middleware that answer `tools/list`.
const LISTING_METHODS: [&str; 5] =
    ["list_tools", "_list_tools", "_list_tools_mcp", "_mcp_list_tools", "_handle_list_tools"];
/// Likewise for `tools/call`.
const CALLING_METHODS: [&str; 4] = ["call_tool", "_call_tool", "_call_tool_mcp", "_mcp_call_tool"];
/// fastmcp's own middleware that lists tools.
const ADDS_TOOLS: [&str; 3] = ["ToolInjectionMiddleware", "PromptToolMiddleware", "ResourceToolMiddleware"];
/// The attribute under which fastmcp's free-standing decorator leaves its options.
const DECLARED: &str = "__fastmcp__";

pub(super) static HABITS: Habits = Habits {
    call,
    declare: |evaluator, registry, _| {
        if registry.options.routes {
            fastapi::publish_plain_routes(evaluator, registry)
        }
    },
    unknown_sdk: &unknown::PYTHON,
    sdk_words: &["from mcp", "import mcp", "fastmcp", "fastapi_mcp", "mcp_server", "mcp_tool", "mcp_lambda"],
    entry_words: &[".mount("],
    server_modules: &[("fastmcp", &python_fastmcp::SDK), ("mcp.server", &python_mcp::SDK)],
    look_alikes: &["pydantic_ai", "langchain", "langchain_core", "agents", "smolagents", "llama_index", "crewai"],
    has_routes: true,
    listed: unknown::LISTED_IN_PYTHON,
    view_input_keys: &["parameters", "inputSchema", "input_schema"],
    view_output_key: "output_schema",
    mains: &["main", "cli", "serve", "run", "run_server", "start", "start_server", "async_main"],
    modules_run_when_imported: true,
    serialises_structs: false,
    structs_convert_values: true,
    instances_are_open: false,
    handlers_take_one_object: false,
    record_options: RecordOptions::Keywords,
};

fn kind_of(package: &str) -> Option<&'static SdkEntry> {
    match package {
        "mcp" => Some(&python_mcp::SDK),
        "fastmcp" => Some(&python_fastmcp::SDK),
        _ => None,
    }
}

/// A library that is named for MCP and has no reader may take tools as the SDKs do.
fn kind_of_receiver(package: &str) -> Option<&'static SdkEntry> {
    kind_of(package).or_else(|| has_any(&name_words(package), &["mcp"]).then_some(&unknown::PYTHON))
}

/// Registers a function that such a library's own `tool` decorates.
fn register_with_unlisted<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    registration: &Registration<'_, 'a>,
) -> Option<Value<'a>> {
    let Registration { function, call, .. } = *registration;
    let maker = call.callee.external().filter(|maker| maker.last() == "tool" && function.function().is_some())?;
    let kind = kind_of_receiver(maker.package).filter(|kind| kind.package.is_none())?;
    let id = registry.add_server(evaluator, call.scope.module, kind, None, None);
    function::register(evaluator, registry, id, registration);
    Some(function)
}

pub(super) fn call<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    if let Some(result) =
        fastapi::call(evaluator, registry, call).or_else(|| agent_sdk::call(evaluator, registry, call))
    {
        return Some(result);
    }
    if let Some(bound) = bound_to_server(evaluator, registry, call) {
        return Some(self::call(evaluator, registry, &bound).unwrap_or_else(|| evaluator.opaque(&bound)));
    }
    if let Some(result) = others::call(evaluator, registry, call) {
        return Some(result);
    }
    if let Some(factory) = call.callee.call() {
        return apply_decorator(evaluator, registry, factory, call.args.at(0)?);
    }
    match call.method() {
        Some((receiver, name)) => method(evaluator, registry, receiver, name, call),
        None => function(evaluator, registry, call),
    }
}

/// `FastMCP.tool(server, ..)` as `server.tool(..)`. A wrapper that has replaced the method calls it so.
fn bound_to_server<'a>(
    evaluator: &Evaluator<'a>,
    registry: &Registry<'a>,
    call: &CallTerm<'a>,
) -> Option<CallTerm<'a>> {
    let function = call.callee.external().filter(|function| kind_of(function.package).is_some())?;
    let (class, name) = function.path.rsplit_once('.')?;
    let server = call.args.at(0).filter(|first| registry.known_server(*first).is_some())?;
    let is_method = SERVER_CLASSES.iter().any(|known| class.ends_with(known)) && name != "as_proxy";
    is_method.then(|| CallTerm {
        callee: evaluator.term(Term::Member(server, name), call.span),
        args: Arguments(&call.args.0[1..]),
        ..*call
    })
}

/// A record of a call's keyword arguments.
pub(super) fn record<'a>(evaluator: &mut Evaluator<'a>, call: &CallTerm<'a>) -> &'a Object<'a> {
    let record = evaluator.new_object(Flavor::Record, call.callee.origin(), call.span);
    call.args.0.iter().filter_map(Argument::entry).for_each(|entry| evaluator.put(record, entry));
    record.rest.set(call.args.more_names());
    record
}

fn function<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, call: &CallTerm<'a>) -> Option<Value<'a>> {
    let callee = evaluator.without_type_arguments(call.callee).external()?;
    let is_globbed =
        || {
            callee.package.is_empty()
                && call.scope.module.ir.zip(call.scope.module.source).is_some_and(|(file, source)| {
                    !signs::places(file, &source.text, Sign::Import("mcp.types")).is_empty()
                })
        };
    match (kind_of(callee.package), callee.last()) {
        // No release has these at the top of its package, so the code is written for something else.
        (Some(_), "FastMCP" | "MCPServer" | "Server") if callee.path.strip_suffix(callee.last()) == Some("mcp.") => {
            Some(new_server(evaluator, registry, &unknown::PYTHON, call, None))
        }
        (Some(kind), "FastMCP" | "MCPServer" | "Server" | "LocalProvider") => {
            Some(new_server(evaluator, registry, kind, call, None))
        }
        (Some(kind), "from_openapi" | "as_proxy" | "create_proxy") => {
            let (id, server) = registry.construct(evaluator, call, kind, call.args.named("name"), None);
            registry.server(id).generated.push(draft::first_line(evaluator, call.span));
            Some(server)
        }
        (_, "tool" | "mcp_tool") if callee.package == "fastmcp" => declare(evaluator, call, call.args.at(0)?),
        (None, "tool") => {
            register_with_unlisted(evaluator, registry, &Registration { function: call.args.at(0)?, call, skipped: 1 })
        }
        (kind, name)
            if RECORDS.contains(&name) && (kind.is_some() || is_globbed() || callee.package == "mcp_types") =>
        {
            let record = record(evaluator, call);
            Some(evaluator.announce(record))
        }
        (Some(_), "model_validate") if RECORDS.iter().any(|name| callee.path.contains(name)) => call.args.at(0),
        _ => None,
    }
}

fn new_server<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    kind: &'static SdkEntry,
    call: &CallTerm<'a>,
    instance: Option<&'a Object<'a>>,
) -> Value<'a> {
    let (id, server) = registry.construct(evaluator, call, kind, call.args.get(0, "name"), instance);
    let (scope, span) = (call.scope, call.span);
    let callback = |evaluator: &Evaluator<'a>, function: Value<'a>| Callback {
        function,
        args: evaluator.unknown_arguments(span),
        scope,
        span: function.span,
    };
    if let Some(lister) = call.args.named("on_list_tools") {
        registry.add_lister(id, callback(evaluator, lister));
    }
    if let Some(dispatcher) = call.args.named("on_call_tool") {
        registry.server(id).dispatcher = Some((dispatcher, Request::Params(1), scope));
    }
    for name in LISTING_METHODS {
        if let Some(lister) = instance.and_then(|_| evaluator.defined_member(server, name, span)) {
            registry.add_lister(id, callback(evaluator, lister));
        }
    }
    for name in CALLING_METHODS {
        let caller = instance.and_then(|_| evaluator.defined_member(server, name, span));
        registry.server(id).around_calls.extend(caller);
    }
    registry.server(id).masks_errors = call
        .args
        .find("mask_error_details")
        .filter(|option| option.value.as_bool() == Some(true))
        .map(|option| option.written);
    others::read_constructor(evaluator, registry, id, call);
    super::fit::check_call(evaluator, registry, id, "__init__", call);
    for (option, shows) in [("include_tags", true), ("exclude_tags", false)] {
        if let Some(tags) = call.args.named(option).and_then(transforms::strings) {
            let only = shows.then(|| Transform::Show(Choice::default(), false));
            let chosen = Transform::Show(Choice { names: None, tags: Some(tags) }, shows);
            registry.server(id).transforms.extend(only.into_iter().chain([chosen]));
        }
    }
    registry.server(id).lifespan = call.args.named("lifespan");
    let adders = [
        ("tools", "add_tool"),
        ("middleware", "add_middleware"),
        ("providers", "add_provider"),
        ("transforms", "add_transform"),
    ];
    for (name, adder) in adders {
        let Some(list) = call.args.named(name) else { continue };
        evaluator.with_each_item(list, |evaluator, item| {
            let single = CallTerm { args: evaluator.positional(&[item]), ..*call };
            method(evaluator, registry, server, adder, &single);
        });
    }
    server
}

/// `server.request_handlers[CallToolRequest] = function`, which goes round the SDK's decorator.
pub(super) fn note_request_handler<'a>(registry: &Registry<'a>, table: Value<'a>, key: Value<'a>, function: Value<'a>) {
    if let Some(Term::Member(server, "request_handlers")) = table.untyped().term()
        && key.external().is_some_and(|request| request.last() == "CallToolRequest")
        && let Some((id, closure)) = registry.known_server(*server).zip(function.function())
    {
        registry.server(id).dispatcher.get_or_insert((function, Request::Whole, closure.scope));
    }
}

/// Works out what handlers get as `lifespan_context`, unless several lifespans leave that open.
pub(super) fn enter_lifespan<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>) {
    let mut lifespans: Vec<_> = registry.servers.borrow().iter().filter_map(|it| it.lifespan?.function()).collect();
    lifespans.dedup_by_key(|function| function.def.span);
    let [lifespan] = lifespans[..] else { return };
    if lifespan.is_context_manager() && registry.candidates.find(Sign::Name("lifespan_context")).is_some() {
        let span = lifespan.def.span;
        let state = evaluator.run_start_up(span, |evaluator| {
            let callee = Value::new(Kind::Function(lifespan), span);
            evaluator.call(callee, evaluator.unknown_arguments(span), lifespan.scope, span)
        });
        registry.lifespan_state.set(Some(state).filter(|state| state.object().is_some()));
        // Its prints are looked for apart.
        evaluator.take_events();
    }
}

/// Leaves the options of fastmcp's free-standing decorator on the function.
fn declare<'a>(evaluator: &mut Evaluator<'a>, options: &CallTerm<'a>, function: Value<'a>) -> Option<Value<'a>> {
    let (attributes, declared) = (function.function()?.attributes, evaluator.term(Term::Call(*options), options.span));
    evaluator.set(attributes, DECLARED, declared);
    Some(function)
}

/// `factory(..)(function)`.
fn apply_decorator<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    factory: &'a CallTerm<'a>,
    function: Value<'a>,
) -> Option<Value<'a>> {
    let Some((receiver, name)) = factory.method() else {
        let callee = factory.callee.external()?;
        return match (callee.package, callee.last()) {
            ("fastmcp", "tool" | "mcp_tool") => declare(evaluator, factory, function),
            _ => register_with_unlisted(evaluator, registry, &Registration { function, call: factory, skipped: 0 }),
        };
    };
    if !matches!(name, "tool" | "list_tools" | "call_tool") {
        return None;
    }
    let id = registry.receiving_server(evaluator, receiver, factory, kind_of_receiver)?;
    let is_official = registry.sdk_of(id).is(&python_mcp::SDK);
    let adder = evaluator.defined_member(receiver, "add_tool", factory.span).filter(|it| it.function().is_some());
    match name {
        // The official decorator goes through `add_tool`, which a subclass may override.
        "tool" if is_official && let Some(adder) = adder => {
            let args = evaluator.arguments(&[&[Argument::positional(function)], factory.args.0].concat());
            evaluator.call(adder, args, factory.scope, factory.span);
        }
        "tool" => function::register(evaluator, registry, id, &Registration { function, call: factory, skipped: 0 }),
        "list_tools" => {
            let span = function.function().and_then(|it| it.def.name.as_ref()).map_or(factory.span, |name| name.span);
            registry.add_lister(
                id,
                Callback { function, args: evaluator.unknown_arguments(span), scope: factory.scope, span },
            );
        }
        _ => registry.server(id).dispatcher = Some((function, Request::Unpacked, factory.scope)),
    }
    Some(function)
}

fn method<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    receiver: Value<'a>,
    name: &str,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    let (first, span) = (call.args.at(0), call.span);
    let done = Some(Value::null(span));
    match name {
        "__init__" => {
            let base = receiver.object()?.class?.libraries.iter().find(|base| SERVER_CLASSES.contains(&base.last()))?;
            new_server(evaluator, registry, kind_of(base.package)?, call, receiver.object());
            done
        }
        "model_json_schema" | "schema" if receiver.class().is_some() => {
            let uses_aliases = call.args.get(0, "by_alias").map_or(Some(true), Value::as_bool)?;
            let style = pydantic::Style { uses_aliases, ..pydantic::Style::PYDANTIC };
            let schema = pydantic::Reader::new(evaluator, registry, style).root(receiver, call.scope);
            Some(registry.notes.to_value(evaluator, &schema))
        }
        "is_required" => python_model_fields::is_required(receiver),
        "json_schema" if receiver.call()?.name() == Some("TypeAdapter") => {
            let schema = pydantic::Reader::new(evaluator, registry, pydantic::Style::PYDANTIC)
                .root(receiver.call()?.args.at(0)?, call.scope);
            Some(registry.notes.to_value(evaluator, &schema))
        }
        "tool" | "add_tool" => {
            let function =
                first.or(call.args.named("fn")).or(call.args.named("tool")).or(call.args.named("name_or_fn"));
            // A name, known or not, makes this a decorator's factory.
            let function =
                function.filter(|it| name == "add_tool" || it.alternatives().any(|it| it.function().is_some()))?;
            let id = registry.receiving_server(evaluator, receiver, call, kind_of_receiver)?;
            let at = registry.server(id).tools.len();
            add_tool(evaluator, registry, id, function, call);
            let gives_the_tool = call.subject() == "_tool_manager" && registry.server(id).tools.len() > at;
            Some(if gives_the_tool { rewrite::view(evaluator, registry, id, at) } else { function })
        }
        "register_tools" | "register_all" if receiver.object()?.class?.inherits("MCPMixin") => {
            let id = registry.receiving_server(evaluator, call.args.get(0, "mcp_server")?, call, kind_of)?;
            let known = registry.server(id).tools.len();
            for method in receiver
                .object()?
                .class?
                .lineage()
                .flat_map(|class| &class.def.methods)
                .filter_map(|method| method.name.as_ref())
            {
                let function = evaluator.member(receiver, &method.name, span);
                if function.function().is_some_and(|closure| closure.attributes.has(DECLARED)) {
                    add_tool(evaluator, registry, id, function, call);
                }
            }
            if let Some(prefix) = call.args.get(1, "prefix").and_then(Value::as_str) {
                let separator = call.args.named("separator").or(call.args.named("tool_separator"));
                let prefix = format!("{prefix}{}", separator.and_then(Value::as_str).unwrap_or("_"));
                registry.server(id).tools[known..].iter_mut().for_each(|draft| draft.tool.name.insert_str(0, &prefix));
            }
            done
        }
        _ => server_method(evaluator, registry, registry.known_server(receiver)?, name, call).and(done),
    }
}

fn add_tool<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    tool: Value<'a>,
    call: &CallTerm<'a>,
) {
    for tool in tool.alternatives().filter(|tool| !tool.is_nullish()) {
        let declared = tool
            .function()
            .and_then(|closure| evaluator.entry(closure.attributes, DECLARED))
            .and_then(|entry| entry.value.call());
        let registration = match (tool.call().filter(|made| made.name() == Some("from_function")), declared) {
            (Some(made), _) => {
                Registration { function: made.args.get(0, "fn").unwrap_or(tool), call: made, skipped: 1 }
            }
            (_, Some(options)) => Registration {
                function: tool,
                call: options,
                skipped: usize::from(options.args.at(0).is_some_and(|it| it.function().is_some())),
            },
            _ => Registration { function: tool, call, skipped: 1 },
        };
        function::register(evaluator, registry, id, &registration);
    }
}

fn server_method<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    name: &str,
    call: &CallTerm<'a>,
) -> Option<()> {
    let (first, second) = (call.args.at(0), call.args.at(1));
    match name {
        "mount" | "import_server" | "add_provider" => {
            let first = first.or(call.args.named("server")).or(call.args.named("provider"));
            // fastmcp once took the prefix first.
            let (inner, prefix) = if first?.as_str().is_some() { (second?, first) } else { (first?, second) };
            let prefix = prefix
                .or(call.args.named("namespace"))
                .or(call.args.named("prefix"))
                .filter(|prefix| !prefix.is_nullish());
            let prefix = prefix
                .map_or(Some(""), Value::as_str)
                .map(|prefix| if prefix.is_empty() { String::new() } else { format!("{prefix}_") });
            if prefix.as_deref() == Some("")
                && let Some(functions) = transforms::functions_in_folder(evaluator, inner)
            {
                for closure in functions {
                    let function = Value::new(Kind::Function(closure), closure.def.span);
                    if closure.attributes.has(DECLARED) {
                        add_tool(evaluator, registry, id, function, call);
                    }
                    others::add_if_declared(evaluator, registry, id, function);
                }
            } else {
                transforms::add_provider(evaluator, registry, id, inner, prefix);
            }
            if call.args.named("tool_names").is_some() {
                registry.server(id).transforms.push(Transform::Unknown(draft::first_line(evaluator, call.span)));
            }
        }
        "add_transform" => transforms::add(evaluator, registry, id, call.args.get(0, "transform")?),
        "enable" | "disable" => transforms::switch(evaluator, registry, id, call),
        "remove_tool" => {
            let name = call.args.get(0, "name")?.as_str()?;
            registry.server(id).remove_tool(name, transforms::is_optional(evaluator).then_some(call.span));
        }
        "add_middleware" if first?.origin().is_some_and(|class| ADDS_TOOLS.contains(&class.last())) => {
            registry.server(id).transforms.push(Transform::Unknown(crate::schema::first_line(evaluator, call.span)));
        }
        "add_middleware" => {
            let on_call = evaluator.defined_member(first?, "on_call_tool", call.span);
            registry.server(id).around_calls.extend(on_call);
            let function = evaluator.defined_member(first?, "on_list_tools", call.span)?;
            let args = evaluator
                .positional(&[Value::unknown(call.span), evaluator.external("", rewrite::NEXT_LISTER, call.span)]);
            registry.add_lister(id, Callback { function, args, scope: call.scope, span: function.span });
        }
        _ => return None,
    }
    Some(())
}

/// The arguments that a Python handler is called with: each published parameter, by name.
fn handler_arguments<'a>(
    evaluator: &mut Evaluator<'a>,
    parameters: &[(&'a str, Option<&'a str>)],
    span: crate::base::Span,
) -> Arguments<'a> {
    let value = |published: Option<&'a str>| match published {
        Some(path) => evaluator.input(path, span),
        None => Value::new(Kind::Term(evaluator.alloc(Term::Parameter)), span),
    };
    let named: Vec<_> =
        parameters.iter().map(|&(name, published)| evaluator.named_argument(name, value(published))).collect();
    evaluator.arguments(&named)
}
