//! Rust servers: the types that implement a handler, and the constructors that lists are built from.

mod functions;
mod mcp_tool;
mod others;
mod rmcp;
mod tool_traits;

use super::demand::rust_method;
use super::habits::{Habits, RecordOptions};
use super::registry::{Callback, Registry, Request, ServerId};
use crate::catalog::package::Sign;
use crate::catalog::sdk::{self as catalog};
use crate::eval::{CallTerm, Class, Entry, Evaluator, Flavor, Kind, Module, Object, Scope, Value, last_name};
use crate::schema::{Attributes, schemars};
use crate::sdk::used::UsedSdk;
use crate::syntax::ir::{self, ExprKind, StmtKind};
use crate::syntax::outline::{self, Node};

pub(super) static HABITS: Habits = Habits {
    call,
    declare: declare_servers,
    unknown_sdk: &catalog::unknown::RUST,
    sdk_words: &["rmcp", "_mcp", "mcp_"],
    entry_words: &["fn main("],
    server_modules: &[],
    look_alikes: &[],
    has_routes: false,
    listed: catalog::unknown::LISTED,
    view_input_keys: &super::listed::INPUT_KEYS,
    view_output_key: "output_schema",
    mains: &["main"],
    modules_run_when_imported: false,
    serialises_structs: true,
    structs_convert_values: false,
    instances_are_open: false,
    handlers_take_one_object: false,
    record_options: RecordOptions::Builders,
};

/// An item that carries an SDK's attribute, with the module that it is in.
struct Items<'a> {
    blocks: Vec<(&'a ir::Impl, &'a Scope<'a>)>,
    structs: Vec<(&'a ir::Class, &'a Scope<'a>)>,
    functions: Vec<(&'a ir::Function, &'a Scope<'a>)>,
}

pub(super) fn declare_servers<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, modules: &[&'a Module<'a>]) {
    let mut items = Items { blocks: Vec::new(), structs: Vec::new(), functions: Vec::new() };
    for module in modules {
        module.ir.into_iter().for_each(|lowered| collect(evaluator, &lowered.body, module.scope(), &mut items));
    }
    let mut servers = Vec::new();
    for &(block, scope) in &items.blocks {
        if let Some(class) = target(evaluator, block, scope) {
            servers.extend(
                evaluator
                    .run_start_up(block.span, |evaluator| declare_server(evaluator, registry, block, class, scope))
                    .map(|id| (class, id)),
            );
        }
    }
    rmcp::declare_tools(evaluator, registry, &items.blocks, &servers);
    tool_traits::declare_tools(evaluator, registry, &items.blocks, servers.first().map(|(_, id)| *id));
    functions::declare_tools(evaluator, registry, &items);
    others::declare_prompts(evaluator, registry, &items.blocks, &servers);
    mcp_tool::declare_tools(evaluator, registry, &items.structs, servers.first().map(|(_, id)| *id));
}

fn collect<'a>(evaluator: &mut Evaluator<'a>, stmts: &'a [ir::Stmt], scope: &'a Scope<'a>, items: &mut Items<'a>) {
    for stmt in stmts {
        match &stmt.kind {
            StmtKind::Impl(block) => items.blocks.push((block, scope)),
            StmtKind::Class(class) => items.structs.push((class, scope)),
            StmtKind::Function(function) if Attributes::named(&function.decorators, &["tool"]).span.is_some() => {
                items.functions.push((function, scope))
            }
            StmtKind::Module(inner) => {
                if let (Some(body), Some(Kind::Module(module))) = (
                    &inner.body,
                    evaluator
                        .rust_submodule(scope.module, &inner.name.name)
                        .filter(|_| inner.body.is_some())
                        .map(|it| it.kind),
                ) {
                    collect(evaluator, body, module.scope(), items);
                }
            }
            _ => {}
        }
    }
}

/// The type of an `impl` that has to do with a server.
fn target<'a>(evaluator: &mut Evaluator<'a>, block: &'a ir::Impl, scope: &'a Scope<'a>) -> Option<&'a Class<'a>> {
    let is_handler = block
        .of_trait
        .as_ref()
        .is_some_and(|name| matches!(last_name(name), "ServerHandler" | "ServerHandlerCore" | "Router"));
    let has_tools =
        block.methods.iter().any(|method| Attributes::named(&method.decorators, &["tool", "prompt"]).span.is_some());
    let ty = (is_handler || has_tools).then(|| evaluator.evaluate(&block.target, scope))?;
    evaluator.without_type_arguments(ty).class()
}

fn declare_server<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    block: &'a ir::Impl,
    class: &'a Class<'a>,
    scope: &'a Scope<'a>,
) -> Option<ServerId> {
    let generates_handler = Attributes::named(&block.decorators, &["tool_router"]).has("server_handler");
    let of_trait = block.of_trait.as_ref().map(|name| evaluator.evaluate(name, scope));
    let kind = match of_trait.map(|it| it.origin().map(|origin| origin.package)) {
        None if generates_handler => &catalog::rmcp::SDK,
        Some(Some("rust_mcp_sdk")) => &catalog::rust_mcp_sdk::SDK,
        Some(Some("rmcp" | "")) if uses_rmcp(evaluator, registry) => &catalog::rmcp::SDK,
        Some(Some(package)) if package.contains("mcp") && package != "mcp_attr" => &catalog::unknown::RUST,
        _ => return None,
    };
    let name = Attributes::named(&block.decorators, &["tool_handler"]).text("name").or_else(|| stated_name(block));
    let id = registry.add_server(evaluator, scope.module, kind, name, Some(block.target.span));
    let written = |names: &[&str]| {
        block.methods.iter().filter_map(|method| method.name.as_ref()).find(|name| names.contains(&name.name.as_str()))
    };
    if let Some(name) = written(&["list_tools", "handle_list_tools_request"]) {
        let lister = rust_method(evaluator, class, &name.name).map(|function| Callback {
            function,
            args: evaluator.unknown_arguments(name.span),
            scope,
            span: name.span,
        });
        registry.server(id).listers.extend(lister);
    }
    if let Some(dispatcher) =
        written(&["call_tool", "handle_call_tool_request"]).and_then(|name| rust_method(evaluator, class, &name.name))
    {
        let request = if kind == &catalog::rmcp::SDK { Request::Params(0) } else { Request::Unseen };
        registry.server(id).dispatcher = Some((dispatcher, request, scope));
    }
    others::read_handler(evaluator, registry, id, block, class, scope);
    Some(id)
}

/// The name in the `Implementation` that `get_info` writes out.
fn stated_name(block: &ir::Impl) -> Option<&str> {
    let mut name = None;
    for method in block.methods.iter().filter(|method| method.name.as_ref().is_some_and(|name| name.name == "get_info"))
    {
        Node::Function(method).walk(&mut |node| {
            let Node::Expr(expr) = node else { return true };
            let first = match &expr.kind {
                ExprKind::Struct(ty, entries) if last_name(ty) == "Implementation" => {
                    entries.iter().find_map(|entry| match entry {
                        ir::Entry::Pair(key, value) if key.kind == ExprKind::Str("name".into()) => Some(value),
                        _ => None,
                    })
                }
                ExprKind::Call(call) if let ExprKind::Path(path) = &call.callee.kind => {
                    let is_its_own = path.iter().any(|it| it.name == "Implementation");
                    call.args.first().filter(|_| is_its_own).map(|it| &it.value)
                }
                _ => None,
            };
            name = name.or_else(|| first.and_then(outline::plain_text));
            true
        });
    }
    name
}

/// How rmcp sets up schemars.
fn rmcp_style(sdk: &UsedSdk) -> schemars::Style {
    schemars::Style {
        is_draft_7: !sdk.has(catalog::rmcp::DIALECT_2020),
        marks_nullable: sdk.has(catalog::rmcp::NULLABLE_KEYWORD) && !sdk.has(catalog::rmcp::NULL_TYPES),
        drops_root_text: sdk.has(catalog::rmcp::NO_ROOT_TEXT),
        ..schemars::Style::default()
    }
}

pub(super) fn call<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    let (name, first, span) = (call.name()?, call.args.at(0), call.span);
    let is_on = |ty: &str| call.callee.external().is_some_and(|function| function.ends_with(&format!("{ty}.{name}")));
    let schema = |evaluator: &mut Evaluator<'a>, ty: Value<'a>, style| {
        let json = schemars::Reader::new(evaluator, registry, call.scope, style).root(ty);
        Some(registry.notes.to_value(evaluator, &json))
    };
    let sdk_style =
        |evaluator: &Evaluator<'a>| rmcp_style(&registry.sdk(evaluator, call.scope.module.path, &catalog::rmcp::SDK));
    match (name, call.method()) {
        ("json_schema", None) => {
            let (owner, _) = call.callee.external()?.path.rsplit_once('.')?;
            let ty = evaluator.external("", owner, span);
            let json = schemars::Reader::new(evaluator, registry, call.scope, schemars::Style::default()).schema(ty);
            Some(registry.notes.to_value(evaluator, &json))
        }
        ("schema_for!", _) => schema(evaluator, first?, schemars::Style::default()),
        ("into_root_schema_for" | "root_schema_for", _) => {
            schema(evaluator, *call.type_args.first()?, schemars::Style::default())
        }
        ("schema_for_type" | "cached_schema_for_type" | "schema_for_input" | "schema_for_output", None) => {
            let ty = *call.type_args.first()?;
            schema(evaluator, rmcp::unwrap(ty, &["Parameters"]).unwrap_or(ty), sdk_style(evaluator))
        }
        ("object" | "object!" | "json_schema!", None) => first,
        ("from" | "try_from", None) if is_on("Schema") => first,
        ("new", None) if is_on("McpRouter") => {
            Some(registry.construct(evaluator, call, &catalog::unknown::RUST, None, None).1)
        }
        ("tool" | "tools", Some((owner, _))) if first.is_none() && registry.listing.get().is_some() => {
            mcp_tool::listed(evaluator, registry, owner, span)
        }
        (_, Some((receiver, _))) => {
            let record = receiver
                .object()
                .filter(|it| it.flavor == Flavor::Record && it.library.is_some_and(|it| is_protocol_type(it.path)))?;
            let (key, value) = match (name.trim_start_matches("with_").trim_start_matches("raw_"), first) {
                ("build", _) => return Some(evaluator.announce(record)),
                ("no_annotation" | "optional_annotate" | "priority" | "audience", _) => return Some(receiver),
                (key, _) if key.contains("handler") => ("input_schema", {
                    let ty = handler_input(evaluator, call);
                    schema(evaluator, ty, schemars::Style::default())?
                }),
                (key @ ("input_schema" | "output_schema"), None) => {
                    (key, schema(evaluator, *call.type_args.first()?, sdk_style(evaluator))?)
                }
                ("annotate", Some(value)) => ("annotations", value),
                ("read_only", value) => ("read_only_hint", value.unwrap_or(Value::bool(true, span))),
                ("destructive", Some(value)) => ("destructive_hint", value),
                ("idempotent", Some(value)) => ("idempotent_hint", value),
                ("open_world", Some(value)) => ("open_world_hint", value),
                (key, Some(value)) => (key, value),
                (_, None) if record.is_open() => return Some(receiver),
                (_, None) => return None,
            };
            let built = evaluator.new_object(
                Flavor::Record,
                record.library,
                if span.contains(record.span) { span } else { record.span },
            );
            evaluator.spread_into(built, receiver);
            evaluator.put(built, Entry::new(key, span, value));
            Some(evaluator.announce(built))
        }
        (_, None) => {
            let record = constructed(evaluator, call)?;
            Some(evaluator.announce(record))
        }
    }
}

fn is_protocol_type(path: &str) -> bool {
    let is_of_others = |part: &str| {
        matches!(part.trim_start_matches("Raw"), "Resource" | "ResourceTemplate" | "Prompt" | "PromptArgument")
    };
    path.split('.').any(|part| {
        matches!(part, "Tool" | "ToolBuilder" | "ToolAnnotations" | "ListToolsResult") || is_of_others(part)
    })
}

/// The record that one of the protocol's constructors makes.
fn constructed<'a>(evaluator: &mut Evaluator<'a>, call: &CallTerm<'a>) -> Option<&'a Object<'a>> {
    let callee = call.callee.external().filter(|callee| callee.package.is_empty() || callee.package.contains("mcp"))?;
    let (owner, function) = callee.path.rsplit_once('.')?;
    let keys: &[&'a str] = match (owner.rsplit('.').next()?, function) {
        ("Tool", "new" | "new_with_raw") => &["name", "description", "input_schema"],
        ("ToolBuilder", "new") => &["name"],
        ("ToolAnnotations", "with_title") => &["title"],
        ("ToolAnnotations", "from_raw") => {
            &["title", "read_only_hint", "destructive_hint", "idempotent_hint", "open_world_hint"]
        }
        ("ListToolsResult", "with_all_items") => &["tools"],
        ("ListResourcesResult", "with_all_items") => &["resources"],
        ("ListResourceTemplatesResult", "with_all_items") => &["resource_templates"],
        ("ListPromptsResult", "with_all_items") => &["prompts"],
        ("Resource", "new") if call.args.at(0)?.object().is_some() => &["raw"],
        ("Resource" | "RawResource", "new") => &["uri", "name"],
        ("ResourceTemplate" | "RawResourceTemplate", "new") => &["uri_template", "name"],
        ("Prompt", "new" | "from_raw") => &["name", "description", "arguments"],
        ("PromptArgument", "new") => &["name"],
        ("Tool" | "ToolAnnotations" | "ListToolsResult", "new" | "default") => &[],
        _ => return None,
    };
    let record = evaluator.new_object(Flavor::Record, Some(crate::eval::External { path: owner, ..callee }), call.span);
    for (key, argument) in keys.iter().zip(call.args.0) {
        evaluator.put(
            record,
            Entry { home: call.span, written: argument.written, ..Entry::new(key, argument.written, argument.value) },
        );
    }
    if owner.ends_with("ToolBuilder") {
        // Another library's builder: what it adds by itself is unknown.
        record.rest.set(Some(Value::unknown(call.span)));
        evaluator.set(record, "input_schema", Value::unknown(call.span));
    }
    Some(record)
}

/// The type of the arguments that a builder's handler takes: inside `Json<..>`, or its one parameter.
fn handler_input<'a>(evaluator: &mut Evaluator<'a>, call: &CallTerm<'a>) -> Value<'a> {
    let handler = call.args.values().filter_map(Value::function).last();
    let types =
        handler.iter().flat_map(|it| it.def.params.iter().filter_map(|param| Some((param.ty.as_ref()?, it.scope))));
    let types: Vec<_> = types.map(|(ty, scope)| evaluator.evaluate(ty, scope)).collect();
    let only = types.first().copied().filter(|ty| types.len() == 1 && ty.class().is_some());
    types.iter().find_map(|ty| rmcp::unwrap(*ty, &["Json"])).or(only).unwrap_or(Value::unknown(call.span))
}

fn uses_rmcp(evaluator: &Evaluator<'_>, registry: &Registry<'_>) -> bool {
    let is_declared = evaluator.project.files.first().is_some_and(|file| {
        evaluator.workspace.dependency(file, "rmcp").is_some_and(|dependency| dependency.is_declared)
    });
    is_declared || registry.candidates.find(Sign::Import("rmcp")).is_some()
}
