//! What a high-level Python server publishes for a function.

use super::output;
use super::signature::{self, Signature};
use crate::catalog::package::Sign;
use crate::catalog::sdk::{python_fastmcp, python_mcp};
use crate::eval::{Argument, CallTerm, Closure, Evaluator, FOREIGN_WRAPPER, GapKind, Value, param_name};
use crate::handler::Invocation;
use crate::model::{DeclarationForm, Defect, DefectKind, Fact, Intent, Json, MemberSource, ToolForm};
use crate::schema::JsonExt;
use crate::schema::pydantic::{Declared, Reader, Style, generic, is_field_call};
use crate::sdk::annotations::is_hint_key;
use crate::sdk::draft::{self, Draft, Place};
use crate::sdk::registry::{Registry, ServerId};
use crate::sdk::used::UsedSdk;
use crate::syntax::ir::{self, Param, ParamKind};
use crate::syntax::outline::{self, Node};
use crate::text::docstring::{self, Docstring};

/// The options that can be passed by position, after the function.
const OFFICIAL_POSITIONS: [&str; 4] = ["name", "title", "description", "annotations"];
const EARLY_POSITIONS: [&str; 4] = ["name", "description", "annotations", ""];
/// Calls that mark a parameter as filled in by the framework.
const INJECTORS: [&str; 9] = [
    "Depends",
    "Resolve",
    "CurrentContext",
    "CurrentFastMCP",
    "CurrentHeaders",
    "CurrentRequest",
    "CurrentAccessToken",
    "Progress",
    "TokenClaim",
];

pub(super) struct Registration<'r, 'a> {
    pub function: Value<'a>,
    /// The call that has the options.
    pub call: &'r CallTerm<'a>,
    /// How many of its positional arguments come before them.
    pub skipped: usize,
}

impl<'a> Registration<'_, 'a> {
    pub(super) fn option(&self, evaluator: &Evaluator<'a>, sdk: &UsedSdk, name: &'a str) -> Value<'a> {
        let positions =
            if sdk.is(&python_mcp::SDK) && !sdk.capabilities.has_title { EARLY_POSITIONS } else { OFFICIAL_POSITIONS };
        let by_position =
            positions.iter().position(|it| *it == name).and_then(|at| self.call.args.at(self.skipped + at));
        let given = by_position.or(self.call.args.named(name)).or(self
            .call
            .args
            .more_names()
            .map(|more| Value::unknown(more.span)));
        given.unwrap_or_else(|| evaluator.gap(self.call.span, name, GapKind::Keyword))
    }
}

pub(super) fn style(sdk: &UsedSdk) -> Style {
    let has_titles = !sdk.has(python_fastmcp::NO_TITLES);
    Style {
        uses_aliases: true,
        serialises_by_name: false,
        inlines_references: sdk.has(python_fastmcp::INLINED_REFERENCES),
        has_field_titles: has_titles && !sdk.has(python_mcp::NO_FIELD_TITLES),
        has_class_titles: has_titles,
        drops_field_titles: !has_titles,
        drops_parameter_titles: !has_titles && !sdk.has(python_fastmcp::PARAMETER_TITLES),
        takes_bare_text: sdk.has(python_fastmcp::BARE_TEXT_DESCRIPTIONS),
        is_serialising: false,
    }
}

pub(super) fn register<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    registration: &Registration<'_, 'a>,
) {
    if let Some(draft) = read(evaluator, registry, id, registration, Offer::Tool) {
        registry.add_tool(id, draft);
    }
}

/// What a function is registered as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Offer {
    Tool,
    Resource,
    Prompt,
}

pub(super) fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    registration: &Registration<'_, 'a>,
    offer: Offer,
) -> Option<Draft<'a>> {
    let (sdk, call) = (registry.sdk_of(id), registration.call);
    let option = |evaluator: &Evaluator<'a>, name| registration.option(evaluator, &sdk, name);
    let function =
        registration.function.alternatives().find(|it| it.function().is_some()).unwrap_or(registration.function);
    let name = Some(option(evaluator, "name"))
        .filter(|name| !name.is_nullish())
        .unwrap_or_else(|| evaluator.member(function, "__name__", call.span));
    let Some(text) = draft::likely_text(evaluator, name) else {
        if offer == Offer::Tool {
            registry.add_gap(id, name, draft::first_line(evaluator, call.span));
        }
        return None;
    };
    let is_switched_off = option(evaluator, "enabled").as_bool() == Some(false);
    let is_switched_on = |declared: &str| registry.candidates.find(Sign::Path(declared, "enable")).is_some();
    if (is_switched_off && !evaluator.member(function, "__name__", call.span).as_str().is_some_and(is_switched_on))
        || registry.is_repeat(evaluator, id, text, call, function.span)
    {
        return None;
    }
    let mut draft = Draft::new(evaluator, text, name.plain().span, ToolForm::PythonFunction);
    let (title, description, annotations) =
        (option(evaluator, "title"), option(evaluator, "description"), option(evaluator, "annotations"));
    draft.version = Some(option(evaluator, "version"))
        .filter(|version| !version.is_nullish())
        .map(|version| evaluator.concatenate(&[version], version.span).as_str().unwrap_or_default().to_owned());
    let tags = option(evaluator, "tags");
    let tags = if tags.is_nullish() { Some(Vec::new()) } else { super::transforms::strings(tags) };
    draft.tags = tags.map(|tags| tags.into_iter().map(str::to_owned).collect());
    draft.set_title(title);
    draft.set_description(description);
    draft.set_annotations(evaluator, registry, &sdk, annotations);
    draft.note_misplaced(
        evaluator,
        registry,
        call.args.0.iter().filter_map(Argument::entry).filter(|entry| is_hint_key(entry.key)),
    );
    if sdk.is(&python_fastmcp::SDK) {
        draft.tool.title =
            draft.tool.title.or_else(|| draft.tool.annotations.title().and_then(|title| Some(title.to_owned())));
    }
    if let Some(closure) = function.function() {
        read_function(evaluator, registry, id, registration, closure, offer, &mut draft);
    } else {
        draft.tool.description = draft.tool.description.or_else(|| Fact::Unknown);
        draft.tool.output = Fact::Unknown;
    }
    // The function and its options are in sight, but not what the library makes of them.
    if sdk.is_unknown() && registry.server(id).anchor.is_none() {
        draft.doubt_what_is_absent();
        draft.tool.annotations.lost.clear();
        draft.tool.origin.convention.is_called_unseen = true;
        (draft.tool.input, draft.tool.output) = (Json::unknown(function.span), Fact::Unknown);
        registry.server(id).defects.clear();
    }
    draft.locate(
        evaluator,
        registry,
        Place { definition: call.span, anchor: call.args.0.first().map_or(call.span, |first| first.written) },
    );
    if call.is_decorator
        && sdk.is(&python_mcp::SDK)
        && call.callee.term().is_some()
        && registration.skipped == 1
        && let Some(decorator @ ("tool" | "prompt")) = call.name()
    {
        let message = format!(
            "{text} is registered with a bare decorator, which {sdk} rejects with a TypeError at import. Write {decorator}() with parentheses."
        );

        let defect =
            draft.crash(call.span, message, Some(("Add the parentheses".to_owned(), Intent::CallDecorator(call.span))));
        registry.server(id).defects.push(defect);
    }
    Some(draft)
}

fn read_function<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    registration: &Registration<'_, 'a>,
    closure: &'a Closure<'a>,
    offer: Offer,
    draft: &mut Draft<'a>,
) {
    let (sdk, span) = (registry.sdk_of(id), closure.def.span);
    let function = Value::new(crate::eval::Kind::Function(closure), span);
    let declared = evaluator.unwrapped(closure);
    let origin = &mut draft.tool.origin;
    (origin.signature, origin.declared_name) = (Some(declared.def.span), declared.name().map(Into::into));
    draft
        .places
        .extend(declared.def.name.as_ref().map(|name| Place { definition: declared.def.span, anchor: name.span }));
    draft.set_doc(Value::new(crate::eval::Kind::Function(declared), span));

    let doc = evaluator.member(function, "__doc__", span);
    let doc = inherited_doc(declared).filter(|_| doc.is_nullish() && sdk.is(&python_fastmcp::SDK)).unwrap_or(doc);
    let parsed =
        doc.as_str().filter(|_| sdk.has(python_fastmcp::PARSED_DOCSTRINGS) && offer != Offer::Resource).map(|text| {
            match sdk.has(python_fastmcp::SUMMARY_TO_FIRST_SECTION) {
                true => Docstring::parse_strictly_to_first_section(text),
                false => Docstring::parse_strictly(text),
            }
        });
    let from_doc = match draft::text_fact(doc) {
        Fact::Known(text, span) if sdk.is(&python_fastmcp::SDK) => {
            let text = parsed.as_ref().map_or_else(|| docstring::clean(&text), |parsed| parsed.summary.clone());
            if text.is_empty() { Fact::Absent } else { Fact::Known(text, span) }
        }
        Fact::Absent if sdk.is(&python_mcp::SDK) => Fact::Known(String::new(), draft.tool.name_span),
        fact => fact,
    };
    let is_blank = draft.tool.description.known().is_some_and(String::is_empty);
    draft.tool.description =
        if is_blank { from_doc } else { std::mem::take(&mut draft.tool.description).or_else(|| from_doc) };

    let layers = std::iter::successors(Some(closure), |layer| {
        evaluator.entry(layer.attributes, "__wrapped__")?.value.function()
    });
    let layers: Vec<_> = layers.take(16).collect();
    draft.tool.origin.has_foreign_wrapper = layers.iter().any(|layer| layer.attributes.has(FOREIGN_WRAPPER));
    let signature = signature::of(evaluator, &layers);
    let is_written = matches!(signature, Signature::Written);
    let is_open = matches!(signature, Signature::Built { has_catch_all: true, .. });
    draft.tool.output = Fact::Unknown;
    let params: Vec<_> = match signature {
        Signature::Written => {
            let given =
                usize::from(closure.receiver.or(declared.receiver).is_some()) + closure.bound.positional().count();
            declared.def.params.iter().skip(given).map(|it| (Some(it), parameter(evaluator, it, declared))).collect()
        }
        Signature::Built { parameters, .. } => parameters.into_iter().map(|built| (None, built)).collect(),
        Signature::Unknown => return,
    };
    let excluded = registration.option(evaluator, &sdk, "exclude_args");
    let excluded: Vec<_> = evaluator.iterate(excluded).iter().filter_map(|item| item.value.as_str()).collect();
    let is_undecorated = is_written && declared.def.decorators.len() <= 1 && std::ptr::eq(closure.def, declared.def);
    let (mut properties, mut passed, mut resolvers) = (Vec::new(), Vec::new(), Vec::new());
    let (mut reader, function_def) = (Reader::new(evaluator, registry, style(&sdk)), declared.def);
    for (written, mut declared) in params {
        let (name, place, is_untyped) = (declared.name, declared.span, declared.ty.is_none());
        if excluded.contains(&name) || is_injected(&mut reader, &declared) {
            resolvers.extend(resolver(&mut reader, &declared));
            passed.push((name, None));
            continue;
        }
        let is_receiver = closure.owner.is_some() && passed.is_empty() && matches!(name, "self" | "cls");
        if let Some(param) =
            written.filter(|param| offer != Offer::Resource && !is_unpacked_by_hand(param, function_def, &sdk))
            && let Some((kind, message)) = misuse(param, &sdk, is_receiver, &draft.tool.name)
        {
            registry.server(id).defects.push(Defect { kind, ..draft.misuse(place, message, None) });
        }
        // Another decorator may supply the argument.
        if let Some(ty) = unpublishable(&mut reader, &declared).filter(|_| is_undecorated && offer == Offer::Tool) {
            let message = format!(
                "pydantic cannot make a JSON Schema of {ty}, the type of {name}, so {sdk} fails at import and no tool is listed. Take plain values or a BaseModel."
            );
            let defect = draft.misuse(place, message, None);
            let defect = Defect { kind: DefectKind::UnrepresentableType, parameter: Some(name.to_owned()), ..defect };
            registry.server(id).defects.push(defect);
        }
        if is_untyped && sdk.is(&python_mcp::SDK) {
            declared.ty = Some(reader.evaluator.external("", "str", place));
        }
        let (mut member, is_required) = reader.property(&declared);
        if let Some(stated) = is_untyped.then(|| member.value.take("type")).flatten() {
            member.value.put("type", stated.value, MemberSource::Library);
        }
        let documented = parsed.iter().flat_map(|parsed| &parsed.parameters).find(|(documented, _)| documented == name);
        // A class is written out only afterwards, so its own docstring gives way.
        let class_doc = declared.ty.and_then(Value::class).and_then(|class| class.def.doc.as_ref());
        let is_undescribed = match member.value.get("description") {
            Fact::Known(text, _) => class_doc.is_some_and(|doc| doc.span == text.span),
            other => other.is_absent(),
        };
        if let Some((_, text)) = documented.filter(|_| is_undescribed) {
            member.value.put("description", Json::string(text, doc.span), MemberSource::Author);
        }
        if doc.is_unknown() && sdk.has(python_fastmcp::PARSED_DOCSTRINGS) && member.value.get("description").is_absent()
        {
            member.value.put("description", Json::unknown(doc.span), MemberSource::Author);
        }
        // A fix has no place to edit in a signature that code builds.
        member.declaration.take_if(|_| written.is_none());
        passed.push((name, Some(reader.evaluator.alloc_str(&member.key))));
        properties.push((member, is_required));
    }
    let mut input = Json::of_properties(properties, is_open, declared.def.span);
    if sdk.has(python_fastmcp::CLOSED_INPUT) {
        input.put("additionalProperties", Json::bool(false, span), MemberSource::Library);
    } else if sdk.is(&python_mcp::SDK) && style(&sdk).has_field_titles {
        input.put(
            "title",
            Json::string(&format!("{}Arguments", declared.name().unwrap_or_default()), span),
            MemberSource::Library,
        );
    }
    draft.tool.input = reader.finish(input);
    if is_written {
        draft.tool.output = output::schema(evaluator, registry, &sdk, registration, declared);
    }
    draft.tool.origin.output_slot =
        draft::slot(registration.option(evaluator, &sdk, "output_schema")).filter(|_| sdk.is(&python_fastmcp::SDK));
    draft.invocation = Some(Invocation {
        callee: function,
        args: super::handler_arguments(evaluator, &passed, span),
        scope: closure.scope,
        dispatch: None,
        before: resolvers,
    });
}

/// The docstring of the method that this one overrides, which `inspect.getdoc` falls back on.
fn inherited_doc<'a>(method: &Closure<'a>) -> Option<Value<'a>> {
    let (name, owner) = (method.name()?, method.owner?);
    let mut overridden = owner.ancestors.iter().flat_map(|class| &class.def.methods);
    let doc =
        overridden.find_map(|it| it.doc.as_ref().filter(|_| it.name.as_ref().is_some_and(|own| own.name == name)))?;
    Some(Value::str(&doc.text, doc.span))
}

pub(super) fn parameter<'a>(
    evaluator: &mut Evaluator<'a>,
    param: &'a Param,
    function: &'a Closure<'a>,
) -> Declared<'a> {
    let ty = param.ty.as_ref().map(|ty| evaluator.evaluate(ty, function.scope));
    let default = evaluator.default_of(function, param);
    Declared {
        name: param_name(param),
        name_span: param.pattern.span,
        span: param.span,
        ty,
        default,
        scope: function.scope,
        form: DeclarationForm::PythonParameter,
    }
}

/// Whether the framework supplies the parameter, and so hides it.
fn is_injected<'a>(reader: &mut Reader<'_, 'a>, declared: &Declared<'a>) -> bool {
    let (ty, metadata) = declared.ty.map(|ty| reader.unwrap(ty, declared.scope)).unzip();
    let is_injector =
        |value: &Value<'a>| value.call().and_then(|call| call.name()).is_some_and(|name| INJECTORS.contains(&name));
    let members = ty.map(|ty| reader.union_members(ty, declared.scope)).unwrap_or_default();
    let is_context = |ty: &Value<'a>| match reader.evaluator.without_type_arguments(*ty).class() {
        Some(class) => class.inherits("Context"),
        None => generic(*ty)
            .map_or(matches!(declared.name, "ctx" | "context") && ty.is_unknown(), |(name, _)| name == "Context"),
    };
    members.iter().any(is_context) || metadata.iter().flatten().chain(&declared.default).any(is_injector)
}

/// The function that supplies a parameter, which is given the tool's arguments by name.
fn resolver<'a>(reader: &mut Reader<'_, 'a>, declared: &Declared<'a>) -> Option<Value<'a>> {
    let (_, metadata) = reader.unwrap(declared.ty?, declared.scope);
    metadata
        .iter()
        .chain(&declared.default)
        .filter_map(|marker| marker.call())
        .find(|marker| marker.name() == Some("Resolve"))?
        .args
        .at(0)
}

/// The name of a type in a parameter's annotation that has no JSON form.
fn unpublishable<'a>(reader: &mut Reader<'_, 'a>, declared: &Declared<'a>) -> Option<&'a str> {
    let (ty, metadata) = reader.unwrap(declared.ty?, declared.scope);
    // Other metadata may give the type a schema, and another default may inject it.
    let is_plain = |value: Value<'a>| is_field_call(value) || value.is_nullish();
    metadata.into_iter().chain(declared.default).all(is_plain).then_some(())?;
    reader.union_members(ty, declared.scope).into_iter().find_map(|member| {
        let member = match generic(member) {
            Some(("list" | "List", [item])) => *item,
            _ => member,
        };
        match member.class() {
            Some(class) => {
                let def = class.def;
                let describes_itself =
                    def.methods.iter().filter_map(|it| it.name.as_ref()).any(|it| it.name.starts_with("__get_"));
                (def.bases.is_empty() && def.decorators.is_empty() && !describes_itself).then(|| class.name())
            }
            None => {
                generic(member).map(|(name, _)| name).filter(|it| matches!(*it, "Callable" | "DataFrame" | "ndarray"))
            }
        }
    })
}

/// The official SDK passes `**filters` as `filters={"filters": ..}`, and an author who names that key knows it.
fn is_unpacked_by_hand(param: &Param, function: &ir::Function, sdk: &UsedSdk) -> bool {
    let mut names_key = false;
    if param.kind == ParamKind::Keywords && sdk.is(&python_mcp::SDK) {
        Node::Function(function).walk(&mut |node| {
            names_key |= matches!(node, Node::Expr(expr) if outline::plain_text(expr) == Some(param_name(param)));
            true
        });
    }
    names_key
}

fn misuse(param: &Param, sdk: &UsedSdk, is_unbound_receiver: bool, tool: &str) -> Option<(DefectKind, String)> {
    let (name, is_official) = (param_name(param), sdk.is(&python_mcp::SDK));
    let step = "Name each parameter, or keep the signature with functools.wraps.";
    Some(match param.kind {
        ParamKind::Rest | ParamKind::Keywords if is_official => (
            DefectKind::Misuse,
            format!(
                "{sdk} publishes the catch-all parameter {name} of {tool} as one required argument, which arrives under that name. {step}"
            ),
        ),
        ParamKind::Rest | ParamKind::Keywords => (
            DefectKind::Crash,
            format!("{sdk} refuses the catch-all parameter {name} of {tool} with a ValueError at import. {step}"),
        ),
        _ if is_unbound_receiver => (
            DefectKind::Misuse,
            format!(
                "{tool} is registered as an unbound method, so {name} is taken for one of the model's arguments. Register \
                 the method of an instance instead."
            ),
        ),
        _ if is_official && name.starts_with('_') => (
            DefectKind::Crash,
            format!(
                "{sdk} refuses the parameter {name} of {tool} at import, because it starts with an underscore. Rename it."
            ),
        ),
        _ => return None,
    })
}
