//! FastAPI routes, and the tools that a bridge makes of them.

use std::cell::RefCell;

use super::function;
use crate::catalog::sdk::{fastapi, fastapi_mcp, python_fastmcp};
use crate::eval::{Argument, CallTerm, Closure, Evaluator, Flavor, Kind, Object, Value, last_name, python_title};
use crate::handler::Invocation;
use crate::model::{Fact, Json, Member, MemberSource, Schema, Slot, SlotKind, ToolForm};
use crate::schema::JsonExt;
use crate::schema::pydantic::{Reader, Style, generic};
use crate::sdk::draft::{self, Draft, Place};
use crate::sdk::registry::{Registry, ServerId};
use crate::syntax::{ir, outline};
use crate::text::docstring;

const METHODS: [&str; 5] = ["get", "post", "put", "patch", "delete"];
/// Types that FastAPI fills in itself.
const SUPPLIED: [&str; 6] = ["Request", "Response", "BackgroundTasks", "WebSocket", "HTTPConnection", "SecurityScopes"];
const MAX_DEPENDENCY_DEPTH: usize = 4;

#[derive(Clone)]
struct Route<'a> {
    method: &'a str,
    /// `None` when a part of it is unknown.
    path: Option<String>,
    tags: Vec<&'a str>,
    call: &'a CallTerm<'a>,
    function: &'a Closure<'a>,
}

struct Router<'a> {
    handle: &'a Object<'a>,
    call: CallTerm<'a>,
    routes: Vec<Route<'a>>,
    is_included: bool,
}

/// Every application and router, with the routes that it has so far.
#[derive(Default)]
pub(in crate::sdk) struct Routes<'a>(RefCell<Vec<Router<'a>>>);

impl<'a> Routes<'a> {
    fn find(&self, value: Value<'a>) -> Option<usize> {
        let handle = value.object().filter(|object| object.flavor == Flavor::Handle)?;
        self.0.borrow().iter().position(|router| std::ptr::eq(router.handle, handle))
    }

    /// Adds routes to a router, under the prefix and tags that `call` gives.
    fn add(&self, evaluator: &mut Evaluator<'a>, router: usize, mut routes: Vec<Route<'a>>, call: &CallTerm<'a>) {
        let own = self.0.borrow()[router].call;
        for options in [call, &own] {
            let (prefix, tags) = (
                options.args.named("prefix").map_or(Some(""), Value::as_str),
                texts(evaluator, options.args.named("tags")),
            );
            routes.retain(|_| options.args.named("include_in_schema").and_then(Value::as_bool) != Some(false));
            for route in &mut routes {
                route.path = prefix.zip(route.path.as_ref()).map(|(prefix, path)| format!("{prefix}{path}"));
                route.tags.extend(&tags);
            }
        }
        self.0.borrow_mut()[router].routes.extend(routes);
    }
}

fn texts<'a>(evaluator: &mut Evaluator<'a>, list: Option<Value<'a>>) -> Vec<&'a str> {
    list.map(|list| evaluator.iterate(list)).unwrap_or_default().iter().filter_map(|item| item.value.as_str()).collect()
}

pub(super) fn call<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    let (routes, first) = (&registry.routes, call.args.at(0));
    if let Some((factory, (receiver, method))) =
        call.callee.call().and_then(|factory| Some((factory, factory.method()?)))
    {
        let router = routes.find(receiver).filter(|_| METHODS.contains(&method))?;
        let path = factory.args.get(0, "path")?.as_str().map(str::to_owned);
        routes.add(
            evaluator,
            router,
            vec![Route { method, path, tags: Vec::new(), call: factory, function: first?.function()? }],
            factory,
        );
        return first;
    }
    if let Some((receiver, "include_router")) = call.method() {
        let (outer, inner) = (routes.find(receiver)?, routes.find(first?)?);
        let included = routes.0.borrow()[inner].routes.clone();
        routes.0.borrow_mut()[inner].is_included = true;
        routes.add(evaluator, outer, included, call);
        return Some(Value::null(call.span));
    }
    let callee = call.callee.external()?;
    let (kind, app) = match (callee.package, callee.last()) {
        ("fastapi", "FastAPI" | "APIRouter") => {
            let handle = evaluator.new_object(Flavor::Handle, Some(callee), call.span);
            routes.0.borrow_mut().push(Router { handle, call: *call, routes: Vec::new(), is_included: false });
            return Some(Value::new(Kind::Object(handle), call.span));
        }
        ("fastapi_mcp", "FastApiMCP") => (&fastapi_mcp::SDK, call.args.get(0, "fastapi")?),
        ("fastmcp", "from_fastapi") => (&python_fastmcp::SDK, call.args.get(0, "app")?),
        _ => return None,
    };
    let router = routes.find(app);
    let title = router.and_then(|router| routes.0.borrow()[router].call.args.named("title"));
    let (id, server) = registry.construct(evaluator, call, kind, call.args.named("name").or(title), None);
    let Some(router) = router.filter(|_| call.args.named("route_maps").is_none()) else {
        registry.server(id).generated.push(draft::first_line(evaluator, call.span));
        return Some(server);
    };
    publish(evaluator, registry, id, router, Some(call));
    Some(server)
}

pub(in crate::sdk) fn publish_plain_routes<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>) {
    let is_bridged = registry
        .servers
        .borrow()
        .iter()
        .flat_map(|server| &server.tools)
        .any(|draft| draft.tool.origin.form == ToolForm::Route);
    let outermost: Vec<_> = registry
        .routes
        .0
        .borrow()
        .iter()
        .enumerate()
        .filter(|(_, it)| !it.is_included && !is_bridged)
        .map(|(at, it)| (at, it.call))
        .collect();
    for (router, call) in outermost {
        let is_application = call.name() == Some("FastAPI");
        let name = call.args.named("title").and_then(Value::as_str);
        let id = registry.add_server(
            evaluator,
            call.scope.module,
            &fastapi::SDK,
            name,
            Some(call.span).filter(|_| is_application),
        );
        registry.routes.0.borrow_mut()[router].routes.retain(|route| !serves_a_page(route));
        evaluator.run_start_up(call.span, |evaluator| publish(evaluator, registry, id, router, None));
    }
}

/// Whether a route answers a browser with a page.
fn serves_a_page(route: &Route<'_>) -> bool {
    let is_page = |name: &str| matches!(name, "HTMLResponse" | "TemplateResponse" | "RedirectResponse");
    let mut is_found =
        route.call.args.named("response_class").and_then(Value::external).is_some_and(|class| is_page(class.last()));
    outline::Node::Function(route.function.def).walk(&mut |node| {
        if let outline::Node::Expr(ir::Expr { kind: ir::ExprKind::Call(call), .. }) = node {
            let mut names_html = false;
            node.walk(&mut |part| {
                names_html |= matches!(part, outline::Node::Expr(expr) if outline::plain_text(expr).is_some_and(|text| text.ends_with(".html")));
                true
            });
            let is_html = |arg: &ir::Arg| outline::plain_text(&arg.value).is_some_and(|text| text.starts_with("text/html"));
            let class = last_name(&call.callee);
            is_found |= is_page(class)
                || (class.ends_with("Response") && call.args.iter().any(is_html))
                || (class == "FileResponse" && names_html);
        }
        !is_found
    });
    is_found
}

fn publish<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    router: usize,
    bridge: Option<&CallTerm<'a>>,
) {
    let routes = registry.routes.0.borrow()[router].routes.clone();
    let mut filter = |name: &str| {
        bridge
            .and_then(|bridge| bridge.args.named(name))
            .filter(|list| !list.is_nullish())
            .map(|list| texts(evaluator, Some(list)))
    };
    let [included, excluded, included_tags, excluded_tags] =
        ["include_operations", "exclude_operations", "include_tags", "exclude_tags"].map(&mut filter);
    for route in routes {
        let Some(draft) = tool(evaluator, registry, id, &route) else {
            registry.server(id).generated.push(draft::first_line(evaluator, route.call.span));
            continue;
        };
        let is_named = |names: &Vec<&str>| names.contains(&draft.tool.name.as_str());
        let is_tagged = |tags: &Vec<&str>| route.tags.iter().any(|tag| tags.contains(tag));
        let verdicts = [
            included.as_ref().map(is_named),
            excluded.as_ref().map(|it| !is_named(it)),
            included_tags.as_ref().map(is_tagged),
            excluded_tags.as_ref().map(|it| !is_tagged(it)),
        ];
        if verdicts.contains(&Some(true)) || verdicts.iter().all(Option::is_none) {
            registry.add_tool(id, draft);
        }
    }
}

fn tool<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    route: &Route<'a>,
) -> Option<Draft<'a>> {
    let (sdk, options, function) = (registry.sdk_of(id), route.call.args, evaluator.unwrapped(route.function));
    let declared = function.def.name.as_ref()?;
    let (name, name_span) = match options.named("operation_id").filter(|id| !id.is_nullish()) {
        Some(id) => (id.as_str()?.to_owned(), id.span),
        None if sdk.is(&fastapi::SDK) => (declared.name.to_string(), declared.span),
        None => {
            let unique = format!("{}{}", declared.name, route.path.as_ref()?)
                .replace(|it: char| !it.is_alphanumeric() && it != '_', "_");
            (format!("{unique}_{}", route.method), declared.span)
        }
    };
    let name = if sdk.is(&python_fastmcp::SDK) { name.split("__").next().unwrap_or(&name) } else { &name };
    let mut draft = Draft::new(evaluator, name, name_span, ToolForm::Route);
    draft.places.push(Place { definition: function.def.span, anchor: declared.span });
    draft.set_doc(Value::new(Kind::Function(function), declared.span));
    let origin = &mut draft.tool.origin;
    (origin.signature, origin.declared_name) = (Some(function.def.span), Some(declared.name.clone()));
    origin.description_slot = options.named("description").is_none().then(|| Slot {
        container: route.call.span,
        key: "description".into(),
        kind: SlotKind::Keyword,
    });

    let text = |name: &str| options.named(name).map_or(Fact::Absent, draft::text_fact);
    let doc = text("description").or_else(|| {
        function.def.doc.as_ref().map_or(Fact::Absent, |doc| Fact::Known(docstring::clean(&doc.text), doc.span))
    });
    let default_summary = || Fact::Known(python_title(&declared.name.replace('_', " ")), declared.span);
    let model = options
        .named("response_model")
        .or_else(|| function.def.returns.as_ref().map(|ty| evaluator.evaluate(ty, function.scope)))
        .filter(|model| !model.is_nullish());
    let style = Style { inlines_references: true, has_field_titles: false, has_class_titles: false, ..Style::PYDANTIC };
    let output = model
        .filter(|model| !generic(*model).is_some_and(|(name, _)| name.ends_with("Response") || name == "Any"))
        .map(|model| Reader::new(evaluator, registry, style).root(model, function.scope));
    draft.tool.description = match sdk.entry {
        entry if entry == &fastapi_mcp::SDK => bridged_description(
            text("summary").or_else(default_summary),
            doc,
            output.as_ref(),
            options.named("status_code").or(options.named("responses")).is_some(),
        ),
        entry if entry == &fastapi::SDK => doc.or_else(|| text("summary")),
        _ => doc.or_else(|| text("summary")).or_else(default_summary),
    };
    draft.tool.output = match output.filter(|_| !sdk.is(&fastapi_mcp::SDK)) {
        Some(schema) if schema.is_unknown() => Fact::Unknown,
        Some(schema) => {
            let span = schema.span;
            let wrapped = || {
                Json::of_properties(vec![(Json::member_of("result", span, schema.clone()), Some(true))], false, span)
            };
            Fact::Known(if schema.type_name() == Some("object") { schema.clone() } else { wrapped() }, span)
        }
        None => Fact::Absent,
    };

    let mut inputs = Inputs { reader: Reader::new(evaluator, registry, style), properties: Vec::new(), is_open: false };
    let passed = inputs.add(function, MAX_DEPENDENCY_DEPTH);
    let schema = Json::of_properties(inputs.properties, inputs.is_open, function.def.span);
    draft.tool.input = inputs.reader.finish(schema);
    let callee = Value::new(Kind::Function(route.function), declared.span);
    draft.invocation = Some(Invocation {
        callee,
        args: evaluator.arguments(&passed),
        scope: function.scope,
        dispatch: None,
        before: Vec::new(),
    });
    Some(draft)
}

/// fastapi-mcp joins the summary, the description and an account of the responses.
fn bridged_description(
    summary: Fact<String>,
    doc: Fact<String>,
    response: Option<&Json>,
    has_own_responses: bool,
) -> Fact<String> {
    let (Fact::Known(summary, span), false) = (summary, doc.is_unknown() || has_own_responses) else {
        return Fact::Unknown;
    };
    let mut text = doc.known().map_or(summary.clone(), |doc| format!("{summary}\n\n{doc}"));
    text.push_str(
        "\n\n### Responses:\n\n**200**: Successful Response (Success Response)\nContent-Type: application/json",
    );
    if let Some(schema) = response {
        let example = Schema::root(schema).properties().iter().map(|member| {
            let value = match member.value.type_name().filter(|_| member.value.member("format").is_none())? {
                "string" => serde_json::json!(python_title(&member.key).replace('_', " ")),
                "integer" => serde_json::json!(1),
                "number" => serde_json::json!(1.0),
                "boolean" => serde_json::json!(true),
                _ => return None,
            };
            Some((member.key.to_string(), value))
        });
        let Some(example) = example.collect::<Option<serde_json::Map<_, _>>>().filter(|it| !it.is_empty()) else {
            return Fact::Unknown;
        };
        text.push_str(&format!("\n\n**Example Response:**\n```json\n{:#}\n```", serde_json::Value::Object(example)));
    }
    Fact::Known(text, doc.span().unwrap_or(span))
}

/// A route's path, query and body parameters, on one level.
struct Inputs<'r, 'a> {
    reader: Reader<'r, 'a>,
    properties: Vec<(Member, Option<bool>)>,
    is_open: bool,
}

impl<'a> Inputs<'_, 'a> {
    /// Adds the parameters of a route or a dependency, and gives the arguments to call it with.
    fn add(&mut self, function: &'a Closure<'a>, depth: usize) -> Vec<Argument<'a>> {
        let mut passed = Vec::new();
        for param in function.def.params.iter().skip(usize::from(function.receiver.is_some())) {
            let declared = function::parameter(self.reader.evaluator, param, function);
            let (ty, metadata) = declared.ty.map(|ty| self.reader.unwrap(ty, declared.scope)).unzip();
            let marker =
                metadata.iter().flatten().chain(&declared.default).find_map(|it| {
                    it.call().filter(|call| call.callee.origin().is_some_and(|it| it.package == "fastapi"))
                });
            let members = ty.map(|ty| self.reader.union_members(ty, declared.scope)).unwrap_or_default();
            let model = members.iter().find(|member| member.class().is_some_and(|class| !class.is_python_enum()));
            let mut value = Value::unknown(param.span);
            match (marker.and_then(|marker| marker.name()), model) {
                (Some("Depends" | "Security"), _) => {
                    let dependency =
                        marker.and_then(|marker| marker.args.get(0, "dependency")).and_then(Value::function);
                    match dependency.zip(depth.checked_sub(1)) {
                        Some((dependency, depth)) => drop(self.add(dependency, depth)),
                        None => {
                            self.is_open |=
                                marker.is_some_and(|marker| marker.args.at(0).is_none_or(|it| it.origin().is_none()))
                        }
                    }
                }
                (Some("Header" | "Cookie"), _) => {}
                _ if members.iter().any(|ty| generic(*ty).is_some_and(|(name, _)| SUPPLIED.contains(&name))) => {}
                (_, Some(model)) => {
                    let body = self.reader.schema(*model, declared.scope);
                    let view = Schema::root(&body);
                    self.is_open |= view.may_have_more_properties();
                    view.properties().iter().for_each(|member| self.push(member.clone(), view.requires(&member.key)));
                    value = self.reader.evaluator.input("", param.span);
                }
                _ => {
                    let (mut member, is_required) = self.reader.property(&declared);
                    // The OpenAPI document leaves out nulls.
                    if let Some(default) =
                        member.value.take("default").filter(|it| it.value.kind != crate::model::JsonKind::Null)
                    {
                        member.value.put("default", default.value, MemberSource::Author);
                    }
                    value = self.reader.evaluator.input(self.reader.evaluator.alloc_str(&member.key), param.span);
                    self.push(member, is_required);
                }
            }
            passed.push(self.reader.evaluator.named_argument(declared.name, value));
        }
        passed
    }

    fn push(&mut self, member: Member, is_required: Option<bool>) {
        if !self.properties.iter().any(|(known, _)| known.key == member.key) {
            self.properties.push((member, is_required));
        }
    }
}
