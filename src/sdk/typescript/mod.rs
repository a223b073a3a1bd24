//! The official TypeScript SDK, versions 1 and 2, and npm's fastmcp.

mod capabilities;
mod frameworks;
mod others;
mod tool;
mod updates;

use super::draft;
use super::habits::{Habits, RecordOptions};
use super::registry::{Callback, Registry, Request};
use crate::catalog::sdk::{SdkEntry, typescript_fastmcp, typescript_sdk, typescript_server, unknown};
use crate::eval::{Arguments, CallTerm, Evaluator, Object, Value};
use crate::model::Json;
use crate::schema::JsonExt;
use crate::schema::zod::{self, Direction};

const SERVER_CLASSES: [&str; 3] = ["McpServer", "Server", "FastMCP"];

pub(super) static HABITS: Habits = Habits {
    call,
    declare: frameworks::declare,
    unknown_sdk: &unknown::TYPESCRIPT,
    sdk_words: &["modelcontextprotocol", "fastmcp", "mcp-", "/mcp", "McpServer", "mcpTool", "xmcp"],
    entry_words: &[],
    server_modules: &[
        ("@modelcontextprotocol/sdk/server", &typescript_sdk::SDK),
        ("@modelcontextprotocol/server", &typescript_server::SDK),
        ("fastmcp", &typescript_fastmcp::SDK),
        ("mcp-handler", &typescript_sdk::SDK),
        ("xmcp", &crate::catalog::sdk::xmcp::SDK),
        ("@vercel/mcp-adapter", &typescript_sdk::SDK),
    ],
    look_alikes: &["ai", "vscode", "langchain", "@langchain/core"],
    has_routes: false,
    listed: unknown::LISTED,
    view_input_keys: &super::listed::INPUT_KEYS,
    view_output_key: "outputSchema",
    mains: &["main", "cli", "serve", "run", "run_server", "start", "start_server", "async_main"],
    modules_run_when_imported: true,
    serialises_structs: false,
    structs_convert_values: false,
    instances_are_open: true,
    handlers_take_one_object: true,
    record_options: RecordOptions::Properties,
};

fn kind_of(package: &str) -> Option<&'static SdkEntry> {
    match package {
        "@modelcontextprotocol/sdk" | "mcp-handler" | "@vercel/mcp-adapter" | "agents" => Some(&typescript_sdk::SDK),
        "@modelcontextprotocol/server" => Some(&typescript_server::SDK),
        "fastmcp" => Some(&typescript_fastmcp::SDK),
        // Forks and frameworks keep the SDK's methods.
        _ => frameworks::sdk_of_package(package)
            .or(package.contains("fastmcp").then_some(&typescript_fastmcp::SDK))
            .or((package.contains("mcp") || package == "skybridge").then_some(&unknown::TYPESCRIPT)),
    }
}

pub(super) fn call<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    let (name, first) = (call.name()?, call.args.at(0));
    let receiver = call.method().map(|(receiver, _)| receiver);
    if let Some(answer) = crate::schema::zod::internals::call(call) {
        return Some(answer);
    }
    if name == "setRequestHandler" {
        capabilities::check(evaluator, registry, call);
    }
    if let Some(result) =
        frameworks::call(evaluator, registry, call).or_else(|| others::call(evaluator, registry, call))
    {
        return Some(result);
    }
    match (name, receiver) {
        ("constructor", Some(instance)) => {
            let base = instance.object()?.library.filter(|base| SERVER_CLASSES.contains(&base.last()))?;
            Some(new_server(evaluator, registry, kind_of(base.package)?, call, instance.object()))
        }
        (_, None) if SERVER_CLASSES.contains(&name) || name == "MCPServer" => {
            Some(new_server(evaluator, registry, kind_of(call.callee.origin()?.package)?, call, None))
        }
        ("zodToJsonSchema" | "zod-to-json-schema" | "toJSONSchema" | "toJsonSchemaCompat", _) => {
            converted(evaluator, registry, receiver.or(first)?, call)
        }
        ("parse", None) if call.callee.external()?.ends_with("ToolSchema.parse") => first,
        ("registerAppTool", None) => {
            let id = registry.receiving_server(evaluator, first?, call, kind_of)?;
            Some(tool::register(evaluator, registry, id, &CallTerm { args: Arguments(&call.args.0[1..]), ..*call }))
        }
        (
            "registerTool" | "registerToolTask" | "tool" | "addTool" | "addTools" | "setRequestHandler",
            Some(receiver),
        ) if !call.args.0.is_empty() => {
            let owner = std::iter::successors(Some(receiver), |value| match value.term()? {
                crate::eval::Term::Member(inner, "experimental" | "tasks") => Some(*inner),
                _ => None,
            });
            let id = registry.receiving_server(evaluator, owner.last()?, call, kind_of)?;
            let result = match name {
                "tool" if first?.object().is_none() => tool::positional(evaluator, registry, id, call),
                // No release takes a record there, so the code is written for something else.
                "tool" if registry.sdk_of(id).is(&typescript_sdk::SDK) => {
                    registry.add_gap(id, Value::unknown(call.span), draft::first_line(evaluator, call.span));
                    receiver
                }
                "addTool" | "addTools" => {
                    let records = if name == "addTools" {
                        evaluator.iterate(first?).iter().map(|item| item.value).collect()
                    } else {
                        vec![first?]
                    };
                    records
                        .into_iter()
                        .flat_map(Value::alternatives)
                        .for_each(|record| tool::add(evaluator, registry, id, record, call));
                    receiver
                }
                "setRequestHandler" => {
                    let (request, function) = (request_of(evaluator, first?)?, call.args.at(1)?);
                    let span = draft::first_line(evaluator, call.span);
                    match request {
                        "ListToolsRequestSchema" | "tools/list" => {
                            let branches = evaluator.context().frames().filter_map(draft::branch).collect();
                            registry.server(id).replace_listers_within(branches);
                            let args = evaluator.unknown_arguments(span);
                            registry.add_lister(id, Callback { function, args, scope: call.scope, span });
                        }
                        "CallToolRequestSchema" | "tools/call" => {
                            registry.server(id).dispatcher = Some((function, Request::Whole, call.scope))
                        }
                        _ => return None,
                    }
                    receiver
                }
                _ => tool::register(evaluator, registry, id, call),
            };
            Some(result)
        }
        (_, Some(receiver)) if name.ends_with("Tool") && tool::is_forwarded(receiver, call) => {
            let id = registry.receiving_server(evaluator, receiver, call, kind_of)?;
            Some(tool::register(evaluator, registry, id, call))
        }
        ("update" | "disable" | "remove", Some(handle)) => updates::call(evaluator, registry, handle, call),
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
    let name = call.args.at(0).map(|info| evaluator.member(info, "name", call.span));
    let (id, server) = registry.construct(evaluator, call, kind, name, instance);
    let options =
        call.args.values().map(|options| draft::text_fact(evaluator.member(options, "instructions", call.span)));
    registry.server(id).instructions = options.filter(|text| !text.is_absent()).last().unwrap_or_default();
    let offered = call.args.at(1).map(|options| evaluator.member(options, "capabilities", call.span));
    registry.server(id).offered = offered;
    server
}

/// What a call that turns a zod schema into JSON Schema gives.
fn converted<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    schema: Value<'a>,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    let options = call.args.values().last().filter(|last| !last.is(schema));
    let mut option = |name| {
        options.and_then(Value::object).and_then(|options| evaluator.entry(options, name)).map(|entry| entry.value)
    };
    let is_for_openapi = matches!(option("target").and_then(Value::as_str), Some("openApi3" | "openapi-3.0"));
    // These rewrite the whole schema.
    if option("override").is_some() || option("target").and_then(Value::as_str) == Some("openAi") {
        return None;
    }
    let side = option("io").and_then(Value::as_str);
    let name = option("name").or(options.filter(|options| options.as_str().is_some()));
    let is_native = call.name() == Some("toJSONSchema");
    let direction = if is_native && side != Some("input") { Direction::Output } else { Direction::Input };
    let mut reader = zod::Reader::new(evaluator, registry, call.scope.module, direction);
    if !is_native {
        reader.prefer_version_3();
    }
    if is_for_openapi {
        reader.mark_nullable_by_keyword();
    }
    let mut json = zod::is_schema(schema).then(|| reader.root(schema))?;
    if is_for_openapi {
        json.take("$schema");
    }
    if let Some(name) = name {
        let (name, span) = (name.as_str()?, json.span);
        let dialect = json.take("$schema")?.value;
        json = Json::object(span)
            .with("$ref", Json::string(&format!("#/definitions/{name}"), span))
            .with("definitions", Json::object(span).with(name, json))
            .with_implied("$schema", dialect);
    }
    // `zod-to-json-schema` cannot read zod 4.
    let is_readable = is_native || !reader.is_v4 || call.name() == Some("toJsonSchemaCompat");
    is_readable.then(|| registry.notes.to_value(evaluator, &json))
}

/// What `setRequestHandler` is told to answer: a method, the name of an SDK's schema, or the method in one's own.
fn request_of<'a>(evaluator: &mut Evaluator<'a>, request: Value<'a>) -> Option<&'a str> {
    let mut calls = std::iter::successors(request.call(), |call| call.method()?.0.call());
    let own = calls.find_map(|call| evaluator.entry(call.args.at(0)?.object()?, "method")?.value.call()?.args.at(0));
    own.unwrap_or(request).as_str().or(request.external().map(|schema| schema.last()))
}
