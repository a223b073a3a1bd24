//! Python types, as pydantic describes them.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use super::emit::{Dialect, Draft, Emitter, Nullable};
use super::python_fields::FieldOptions;
pub(crate) use super::python_fields::is_field_call;
use super::{Context, Conversion, JsonExt, Request, SchemaLibrary, emit};
use crate::base::Span;
use crate::eval::{Class, Evaluator, Kind, Scope, Term, Value, last_name, python_title};
use crate::model::{Declaration, DeclarationForm, Json, JsonKind, Member, MemberSource};
use crate::syntax::ir::{self, BinaryOp};
use crate::text::docstring;

/// A library type that is one plain schema: the name, the type, and a keyword with its value.
type Scalar = (&'static str, &'static str, Option<(&'static str, &'static str)>);

const SCALARS: [Scalar; 33] = [
    ("str", "string", None),
    ("StrictStr", "string", None),
    ("int", "integer", None),
    ("StrictInt", "integer", None),
    ("float", "number", None),
    ("StrictFloat", "number", None),
    ("FiniteFloat", "number", None),
    ("bool", "boolean", None),
    ("StrictBool", "boolean", None),
    ("NoneType", "null", None),
    ("bytes", "string", Some(("format", "binary"))),
    ("datetime", "string", Some(("format", "date-time"))),
    ("AwareDatetime", "string", Some(("format", "date-time"))),
    ("date", "string", Some(("format", "date"))),
    ("time", "string", Some(("format", "time"))),
    ("timedelta", "string", Some(("format", "duration"))),
    ("UUID", "string", Some(("format", "uuid"))),
    ("UUID4", "string", Some(("format", "uuid4"))),
    ("Path", "string", Some(("format", "path"))),
    ("FilePath", "string", Some(("format", "file-path"))),
    ("DirectoryPath", "string", Some(("format", "directory-path"))),
    ("EmailStr", "string", Some(("format", "email"))),
    ("AnyUrl", "string", Some(("format", "uri"))),
    ("AnyHttpUrl", "string", Some(("format", "uri"))),
    ("HttpUrl", "string", Some(("format", "uri"))),
    ("Base64Str", "string", Some(("format", "base64"))),
    ("Base64Bytes", "string", Some(("format", "base64"))),
    ("SecretStr", "string", Some(("format", "password"))),
    ("IPv4Address", "string", Some(("format", "ipv4"))),
    ("PositiveInt", "integer", Some(("exclusiveMinimum", "0"))),
    ("NonNegativeInt", "integer", Some(("minimum", "0"))),
    ("PositiveFloat", "number", Some(("exclusiveMinimum", "0"))),
    ("NonNegativeFloat", "number", Some(("minimum", "0"))),
];

const LISTS: [&str; 6] = ["list", "List", "Sequence", "Iterable", "deque", "Collection"];
const SETS: [&str; 4] = ["set", "Set", "frozenset", "FrozenSet"];
const MAPS: [&str; 6] = ["dict", "Dict", "Mapping", "MutableMapping", "OrderedDict", "DefaultDict"];

pub(crate) struct Pydantic;

impl SchemaLibrary for Pydantic {
    fn recognises<'a>(&self, _: &mut Evaluator<'a>, value: Value<'a>) -> bool {
        value.class().is_some()
    }

    fn convert<'a>(&self, evaluator: &mut Evaluator<'a>, request: Request<'_, 'a>, value: Value<'a>) -> Conversion {
        Reader::new(evaluator, request.context, Style::PYDANTIC).root(value, request.scope).into()
    }

    fn member<'a>(&self, evaluator: &mut Evaluator<'a>, schema: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        super::python_model_fields::member(evaluator, schema, name)
    }
}

/// How an SDK's schemas differ from pydantic's own.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub inlines_references: bool,
    pub has_field_titles: bool,
    pub has_class_titles: bool,
    /// Whether a title that the author wrote is left out, of a class's field and of a function's parameter.
    pub drops_field_titles: bool,
    pub drops_parameter_titles: bool,
    /// Whether `Annotated[T, "text"]` describes a parameter.
    pub takes_bare_text: bool,
    /// Whether models are described as they are sent, computed fields included.
    pub is_serialising: bool,
    pub uses_aliases: bool,
}

impl Style {
    pub(crate) const PYDANTIC: Self = Self {
        inlines_references: false,
        has_field_titles: true,
        has_class_titles: true,
        drops_field_titles: false,
        drops_parameter_titles: false,
        takes_bare_text: false,
        is_serialising: false,
        uses_aliases: true,
    };
}

fn field_title(key: &str, span: Span) -> Json {
    Json::string(python_title(key).replace('_', " ").trim(), span)
}

/// A parameter, or a field of a class.
pub(crate) struct Declared<'a> {
    pub name: &'a str,
    pub name_span: Span,
    pub span: Span,
    pub ty: Option<Value<'a>>,
    pub default: Option<Value<'a>>,
    pub scope: &'a Scope<'a>,
    pub form: DeclarationForm,
}

pub(crate) struct Reader<'r, 'a> {
    pub evaluator: &'r mut Evaluator<'a>,
    context: &'r dyn Context<'a>,
    style: Style,
    pub(super) emitter: Emitter,
}

/// The name of a library type, with or without arguments, and those arguments.
pub(crate) fn generic<'a>(ty: Value<'a>) -> Option<(&'a str, &'a [Value<'a>])> {
    match ty.term()? {
        Term::Index(base, arguments) => Some((base.external()?.last(), arguments)),
        Term::External(external) => Some((external.last(), &[])),
        _ => None,
    }
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(crate) fn new(evaluator: &'r mut Evaluator<'a>, context: &'r dyn Context<'a>, style: Style) -> Self {
        Self {
            evaluator,
            context,
            style,
            emitter: Emitter::new(Dialect { draft: Draft::Of2020, nullable: Nullable::TypeListIfBare }),
        }
    }

    /// The whole schema of a type, with a class at the root written out.
    pub(crate) fn root(&mut self, ty: Value<'a>, scope: &'a Scope<'a>) -> Json {
        let schema = match self.evaluator.without_type_arguments(ty).class() {
            Some(class) => self.class_body(class),
            None => self.schema(ty, scope),
        };
        self.finish(schema)
    }

    pub(crate) fn finish(&mut self, root: Json) -> Json {
        self.emitter.finish(root)
    }

    /// The type behind a forward reference.
    pub(crate) fn resolve(&mut self, ty: Value<'a>, scope: &'a Scope<'a>) -> Value<'a> {
        match ty.kind {
            Kind::Str(text) => self.evaluator.evaluate_quoted_type(text, ty.span, scope),
            _ => ty,
        }
    }

    /// The type inside any `Annotated`, and the metadata around it.
    pub(crate) fn unwrap(&mut self, ty: Value<'a>, scope: &'a Scope<'a>) -> (Value<'a>, Vec<Value<'a>>) {
        let (mut ty, mut metadata) = (self.resolve(ty, scope), Vec::new());
        for _ in 0..super::MAX_DEPTH {
            let Some((
                "Annotated" | "Required" | "NotRequired" | "Final" | "ReadOnly" | "SkipValidation",
                [inner, more @ ..],
            )) = generic(ty)
            else {
                break;
            };
            metadata.splice(0..0, more.iter().copied());
            ty = self.resolve(*inner, scope);
        }
        (ty, metadata)
    }

    /// A property, and whether it is required.
    pub(crate) fn property(&mut self, declared: &Declared<'a>) -> (Member, Option<bool>) {
        let (ty, metadata) = declared.ty.map(|ty| self.unwrap(ty, declared.scope)).unzip();
        let mut options = <FieldOptions as Default>::default();
        match metadata.unwrap_or_default()[..] {
            [text]
                if text.as_str().is_some()
                    && self.style.takes_bare_text
                    && declared.form == DeclarationForm::PythonParameter =>
            {
                options.options.push(("description", text))
            }
            ref metadata => metadata.iter().for_each(|item| options.add(*item)),
        }
        let mut is_required = Some(true);
        match declared.default {
            Some(default) if is_field_call(default) => options.add(default),
            // An unknown default may itself be a `Field(..)`.
            Some(default)
                if default.term().is_some()
                    && default.origin().is_none()
                    && !matches!(default.term(), Some(Term::Text(_))) =>
            {
                (options.is_open, is_required) = (true, None);
            }
            Some(default) => options.options.push(("default", default)),
            None => {}
        }
        let mut schema = ty.map_or(Json::object(declared.span), |ty| self.schema(ty, declared.scope));
        let alias = if self.style.is_serialising { "serialization_alias" } else { "validation_alias" };
        let alias = options
            .get(alias)
            .or(options.get("alias"))
            .filter(|_| self.style.uses_aliases)
            .map(|alias| alias.call().and_then(|choices| choices.args.at(0)).unwrap_or(alias));
        let (key, key_span) =
            alias.and_then(|alias| Some((alias.as_str()?, alias.span))).unwrap_or((declared.name, declared.name_span));
        if self.style.has_field_titles && !refers(&schema) {
            schema.put("title", field_title(key, key_span), MemberSource::Library);
        }
        options.apply(self.evaluator, self.context, &mut schema);
        let is_field = declared.form == DeclarationForm::PythonField;
        if (is_field && self.style.drops_field_titles) || (!is_field && self.style.drops_parameter_titles) {
            schema.take("title");
        }
        if let Some(default) = options.default() {
            is_required = Some(false);
            if let Some(default) = default {
                schema.put("default", self.context.notes().to_json(self.evaluator, default), MemberSource::Author);
            }
        }
        let declaration = Declaration {
            form: declared.form,
            name: declared.name.into(),
            anchor: declared.name_span,
            span: declared.span,
            base: None,
            is_shared: false,
        };
        (emit::property(key, key_span, schema, declaration), is_required)
    }

    pub(crate) fn schema(&mut self, ty: Value<'a>, scope: &'a Scope<'a>) -> Json {
        if !self.emitter.budget.enter() {
            return Json::unknown(ty.span);
        }
        let (inner, metadata) = self.unwrap(ty, scope);
        let mut schema = self.bare_schema(inner, scope).unwrap_or(Json::unknown(ty.span));
        let mut options = <FieldOptions as Default>::default();
        metadata.into_iter().for_each(|item| options.add(item));
        options.apply(self.evaluator, self.context, &mut schema);
        self.emitter.budget.leave();
        schema
    }

    fn bare_schema(&mut self, ty: Value<'a>, scope: &'a Scope<'a>) -> Option<Json> {
        let span = ty.span;
        if ty.is_nullish() {
            return Some(Json::of_type("null", span));
        }
        if let Some(class) = self.evaluator.without_type_arguments(ty).class() {
            return Some(self.class(class, span));
        }
        if let Some(call) = ty.call() {
            let (name, base) = (call.name()?, call.args.at(0));
            let mut schema = match name {
                "NewType" => return Some(self.schema(call.args.at(1)?, scope)),
                "conint" => Json::of_type("integer", span),
                "confloat" => Json::of_type("number", span),
                "constr" => Json::of_type("string", span),
                "conlist" => Json::of_type("array", span).with("items", self.schema(base?, scope)),
                _ => return None,
            };
            let options = call.args.0.iter().filter_map(|argument| Some((argument.name()?, argument.value))).collect();
            FieldOptions { options, is_open: false, is_replaced: false }.apply(
                self.evaluator,
                self.context,
                &mut schema,
            );
            return Some(schema);
        }
        let members = self.union_members(ty, scope);
        if members.len() > 1 {
            let mut branches: Vec<_> = members.into_iter().map(|member| self.schema(member, scope)).collect();
            branches.sort_by_key(|branch| branch.type_name() == Some("null"));
            branches.dedup_by(|a, b| {
                a.members().len() == 1
                    && b.members().len() == 1
                    && a.type_name().is_some()
                    && a.type_name() == b.type_name()
            });
            return Some(emit::any_of(branches, span));
        }
        let (name, arguments) = generic(ty)?;
        self.library_type(name, arguments, span, scope)
    }

    /// The members of a union; just the type when it is none.
    pub(crate) fn union_members(&mut self, ty: Value<'a>, scope: &'a Scope<'a>) -> Vec<Value<'a>> {
        let (mut members, mut pending) = (Vec::new(), vec![ty]);
        while let Some(ty) = pending.pop().filter(|_| members.len() + pending.len() < 256) {
            let ty = self.resolve(ty, scope);
            match (ty.term(), generic(ty)) {
                (Some(Term::Binary(BinaryOp::Union, left, right)), _) => pending.extend([*right, *left]),
                (_, Some(("Optional", [inner]))) => pending.extend([Value::null(ty.span), *inner]),
                (_, Some(("Union", inner @ [_, ..]))) => pending.extend(inner.iter().rev()),
                _ => members.push(ty),
            }
            self.emitter.budget.nodes += 1;
            if self.emitter.budget.nodes > super::MAX_NODES {
                return vec![Value::unknown(ty.span)];
            }
        }
        members
    }

    fn library_type(&mut self, name: &str, arguments: &[Value<'a>], span: Span, scope: &'a Scope<'a>) -> Option<Json> {
        let holds_types = matches!(name, "Union" | "tuple" | "Tuple")
            || [&LISTS[..], &SETS, &MAPS].iter().any(|names| names.contains(&name));
        let inner: Vec<_> = arguments.iter().filter(|_| holds_types).map(|ty| self.schema(*ty, scope)).collect();
        let is_open_tuple = arguments.last().is_none_or(|last| matches!(last.kind, Kind::Ellipsis));
        let argument = |at: usize| inner.get(at).cloned().unwrap_or(Json::object(span));
        Some(match name {
            "Any" | "object" => Json::object(span),
            "Union" => argument(0),
            _ if LISTS.contains(&name) => self.emitter.array(argument(0), span),
            _ if SETS.contains(&name) => {
                self.emitter.array(argument(0), span).with("uniqueItems", Json::bool(true, span))
            }
            "tuple" | "Tuple" if is_open_tuple => self.emitter.array(argument(0), span),
            "tuple" | "Tuple" => self.emitter.tuple(inner, span),
            _ if MAPS.contains(&name) => {
                let values = Some(argument(1)).filter(|values| values.is_open() || !values.members().is_empty());
                self.emitter.map(values.unwrap_or(Json::bool(true, span)), span)
            }
            "Literal" => self.literal(arguments, span),
            _ => {
                let (_, of_type, keyword) = SCALARS.iter().find(|(known, ..)| *known == name)?;
                let value =
                    |text: &str| text.parse().map_or(Json::string(text, span), |number| Json::integer(number, span));
                let schema = keyword
                    .iter()
                    .fold(Json::of_type(of_type, span), |schema, (key, text)| schema.with(key, value(text)));
                match name {
                    "HttpUrl" => schema.with_implied("minLength", value("1")).with_implied("maxLength", value("2083")),
                    "SecretStr" => schema.with_implied("writeOnly", Json::bool(true, span)),
                    "AnyUrl" | "AnyHttpUrl" => schema.with_implied("minLength", value("1")),
                    _ => schema,
                }
            }
        })
    }

    fn literal(&mut self, arguments: &[Value<'a>], span: Span) -> Json {
        let mut items = Vec::new();
        for &argument in arguments {
            match generic(argument) {
                Some(("Literal", inner)) => items.extend(inner.iter().copied().map(crate::eval::Item::certain)),
                _ if argument.list().is_some() => items.extend(self.evaluator.iterate(argument)),
                _ => items.push(crate::eval::Item::certain(argument)),
            }
        }
        let list = self.evaluator.new_list(ir::ListKind::List, items, span);
        let mut schema = emit::choices(self.context.notes().to_json(self.evaluator, list));
        if let Some([only]) = schema.member("enum").map(|choices| choices.value.items().to_vec()).as_deref() {
            schema.take("enum");
            schema = schema.with("const", only.clone());
        }
        schema
    }

    fn class(&mut self, class: &'a Class<'a>, span: Span) -> Json {
        let id = class.def.span;
        if self.style.inlines_references && !self.emitter.definitions.open.contains(&id) {
            return self.class_body(class);
        }
        let (reference, is_new) = self.emitter.reference(id, class.name(), span);
        if is_new {
            let body = self.class_body(class);
            self.emitter.definitions.define(id, if body.is_unknown() { Json::anything(id) } else { body });
        }
        reference
    }

    fn class_body(&mut self, class: &'a Class<'a>) -> Json {
        let span = class.def.name.span;
        let customises = |name: &ir::Ident| {
            matches!(
                name.name.as_str(),
                "__get_pydantic_json_schema__" | "__get_pydantic_core_schema__" | "model_serializer"
            )
        };
        if class.lineage().flat_map(|it| &it.def.methods).filter_map(|method| method.name.as_ref()).any(customises)
            || class.inherits("RootModel")
            || class.inherits("NamedTuple")
        {
            return Json::unknown(span);
        }
        self.emitter.definitions.open.push(class.def.span);
        let mut schema = if class.is_python_enum() {
            let members = self.evaluator.variants(class);
            let members = self.evaluator.list_of(members, span);
            emit::choices(self.context.notes().to_json(self.evaluator, members))
        } else {
            self.fields(class)
        };
        self.emitter.definitions.open.pop();
        if self.style.has_class_titles {
            schema.put("title", Json::string(class.name(), span), MemberSource::Library);
        }
        // Only later releases of pydantic publish a standard dataclass's docstring.
        let is_dataclass = class.def.decorators.iter().any(|it| decorator_name(it) == "dataclass");
        if let Some(doc) = &class.def.doc {
            let text = if is_dataclass {
                Json::unknown(doc.span)
            } else {
                Json::string(&docstring::clean(&doc.text), doc.span)
            };
            schema.put("description", text, MemberSource::Author);
        }
        match self.setting(class, "json_schema_extra").filter(|extra| extra.function().is_some()) {
            Some(edit) => self.edited(&schema, edit, class),
            None => schema,
        }
    }

    /// What a function that changes a model's schema in place leaves of it.
    fn edited(&mut self, schema: &Json, edit: Value<'a>, class: &'a Class<'a>) -> Json {
        let value = self.context.notes().to_value(self.evaluator, schema);
        let args = self.evaluator.positional(&[value, class.value()]);
        self.evaluator.call(edit, args, class.scope, edit.span);
        self.context.notes().to_json(self.evaluator, value)
    }

    fn fields(&mut self, class: &'a Class<'a>) -> Json {
        let span = class.def.name.span;
        let generator = self.setting(class, "alias_generator").filter(|_| self.style.uses_aliases);
        let reads_docs = self.setting(class, "use_attribute_docstrings").and_then(Value::as_bool) == Some(true);
        let mut properties = Vec::new();
        for (field, owner) in class.all_fields() {
            let name = field.name.name.as_str();
            let Some(written) = field.ty.as_ref().filter(|_| is_model_field(field)) else { continue };
            let (ty, default) =
                (self.evaluator.evaluate(written, owner.scope), self.evaluator.field_value(owner, field));
            if matches!(generic(ty), Some(("SkipJsonSchema", _))) {
                continue;
            }
            let declared = Declared {
                name,
                name_span: field.name.span,
                span: field.span,
                ty: Some(ty),
                default,
                scope: owner.scope,
                form: DeclarationForm::PythonField,
            };
            let (mut member, mut is_required) = self.property(&declared);
            if class.inherits("TypedDict") {
                let is_total = !owner.def.bases.iter().any(|base| base.value.kind == ir::ExprKind::Bool(false));
                is_required =
                    Some(if is_total { last_name(written) != "NotRequired" } else { last_name(written) == "Required" });
            }
            if let Some(doc) = field.doc.as_ref().filter(|_| reads_docs && member.value.member("description").is_none())
            {
                member.value.put(
                    "description",
                    Json::string(&docstring::clean(&doc.text), doc.span),
                    MemberSource::Author,
                );
            }
            if let Some(generator) = generator.filter(|_| member.key == name) {
                let Some(alias) = self.generated_alias(generator, name, class) else {
                    return Json::of_properties(Vec::new(), true, span);
                };
                let made_up = member.value.member("title").filter(|title| title.source == MemberSource::Library);
                if let Some(span) = made_up.map(|title| title.value.span) {
                    member.value.put("title", field_title(&alias, span), MemberSource::Library);
                }
                member.key = alias.into();
            }
            properties.push((member, is_required));
        }
        let computed = class
            .lineage()
            .rev()
            .flat_map(|it| &it.def.methods)
            .filter(|it| it.decorators.iter().any(|it| decorator_name(it) == "computed_field"));
        for name in computed.filter(|_| self.style.is_serialising).filter_map(|method| method.name.as_ref()) {
            properties.push((Json::member_of(&name.name, name.span, Json::anything(name.span)), Some(true)));
        }
        let is_foreign =
            |base: &crate::eval::External<'a>| !matches!(base.package, "pydantic" | "typing" | "abc" | "sqlmodel" | "");
        let mut schema =
            Json::of_properties(properties, class.has_unknown_base || class.libraries.iter().any(is_foreign), span);
        if let Some(extra @ ("forbid" | "allow")) = self.setting(class, "extra").and_then(Value::as_str) {
            schema.put("additionalProperties", Json::bool(extra == "allow", span), MemberSource::Author);
        }
        match self.setting(class, "json_schema_extra") {
            Some(extra) if extra.object().is_some() => {
                schema.absorb(self.context.notes().to_json(self.evaluator, extra))
            }
            Some(extra) if extra.function().is_none() => schema.open(),
            _ => {}
        }
        schema
    }

    fn generated_alias(&mut self, generator: Value<'a>, name: &'a str, class: &'a Class<'a>) -> Option<String> {
        match generator.external().map(|it| it.last()) {
            Some("to_camel") => Some(name.to_lower_camel_case()),
            Some("to_pascal") => Some(name.to_upper_camel_case()),
            _ => {
                let args = self.evaluator.positional(&[Value::str(name, generator.span)]);
                self.evaluator.call(generator, args, class.scope, generator.span).as_str().map(str::to_owned)
            }
        }
    }

    /// A model's setting, from `model_config` or a nested `Config`.
    fn setting(&mut self, class: &'a Class<'a>, name: &'a str) -> Option<Value<'a>> {
        class.lineage().find_map(|class| {
            let declares = class.def.fields.iter().any(|it| it.name.name == "model_config")
                || class.def.nested.iter().any(|it| it.name.name == "Config");
            let config = ["model_config", "Config"]
                .into_iter()
                .filter(|_| declares)
                .find_map(|key| self.evaluator.class_member(class, key))?;
            match config.kind {
                Kind::Class(config) => self.evaluator.class_member(config, name),
                Kind::Object(config) => self.evaluator.entry(config, name).map(|entry| entry.value),
                _ => config.call()?.args.named(name),
            }
        })
    }
}

/// Whether a schema, or the value of an optional one, is a reference, which gets no title.
fn refers(schema: &Json) -> bool {
    let optional = schema
        .member("anyOf")
        .map(|union| union.value.items())
        .filter(|branches| branches.len() == 2 && branches[1].type_name() == Some("null"));
    matches!(
        optional.map_or(schema, |branches| &branches[0]).member("$ref"),
        Some(Member { value: Json { kind: JsonKind::String(_), .. }, .. })
    )
}

pub(super) fn is_model_field(field: &ir::Field) -> bool {
    let name = &field.name.name;
    !name.starts_with('_') && name != "model_config" && field.ty.as_ref().is_some_and(|ty| last_name(ty) != "ClassVar")
}

pub(crate) fn decorator_name(decorator: &ir::Expr) -> &str {
    match &decorator.kind {
        ir::ExprKind::Call(call) => last_name(&call.callee),
        _ => last_name(decorator),
    }
}
