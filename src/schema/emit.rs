//! The one emitter of JSON Schema. Readers say what a type is, and a [`Dialect`] says how that is spelt.

use crate::base::Span;
use crate::model::{Declaration, Fact, Json, JsonKind, Member, MemberSource};

pub(crate) const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";
pub(crate) const DRAFT_2020: &str = "https://json-schema.org/draft/2020-12/schema";
/// The greatest integer that JavaScript holds exactly.
pub(super) const SAFE_INTEGER: i64 = (1 << 53) - 1;

pub(crate) trait JsonExt: Sized {
    fn member_of(key: &str, key_span: Span, value: Json) -> Member;
    /// `{"type": name}`.
    fn of_type(name: &str, span: Span) -> Json;
    /// An object schema with these properties, each with whether it is required, if that is known.
    fn of_properties(properties: Vec<(Member, Option<bool>)>, is_open: bool, span: Span) -> Json;
    /// An object that may hold anything.
    fn anything(span: Span) -> Json;
    /// Sets a member. An unknown schema becomes an object that may hold more.
    fn put(&mut self, key: &str, value: Json, source: MemberSource);
    fn take(&mut self, key: &str) -> Option<Member>;
    fn member_mut(&mut self, key: &str) -> Option<&mut Json>;
    /// Notes that it may hold more.
    fn open(&mut self);
    /// Sets each member of `other`.
    fn absorb(&mut self, other: Json);
    fn type_name(&self) -> Option<&str>;

    /// With a member that the author asked for.
    fn with(mut self, key: &str, value: Json) -> Self {
        self.put(key, value, MemberSource::Author);
        self
    }

    /// With a member that the library adds unasked.
    fn with_implied(mut self, key: &str, value: Json) -> Self {
        self.put(key, value, MemberSource::Library);
        self
    }
}

impl JsonExt for Json {
    fn member_of(key: &str, key_span: Span, value: Json) -> Member {
        Member {
            key: key.into(),
            key_span,
            value,
            source: MemberSource::Author,
            declaration: None,
            has_lost_description: false,
        }
    }

    fn of_type(name: &str, span: Span) -> Json {
        Json::object(span).with("type", Json::string(name, span))
    }

    fn of_properties(properties: Vec<(Member, Option<bool>)>, is_open: bool, span: Span) -> Json {
        let required = properties.iter().filter(|(_, is_required)| *is_required == Some(true));
        let items: Vec<_> = required.map(|(member, _)| Json::string(&member.key, member.key_span)).collect();
        let may_require_more = is_open || properties.iter().any(|(_, is_required)| is_required.is_none());
        let members = properties.into_iter().map(|(member, _)| member).collect();
        let schema = Json::of_type("object", span)
            .with("properties", Json { kind: JsonKind::Object { members, open: is_open }, span });
        match items.is_empty() && !may_require_more {
            true => schema,
            false => schema.with("required", Json { kind: JsonKind::Array { items, open: may_require_more }, span }),
        }
    }

    fn anything(span: Span) -> Json {
        Json { kind: JsonKind::Object { members: Vec::new(), open: true }, span }
    }

    fn put(&mut self, key: &str, value: Json, source: MemberSource) {
        match self.kind {
            JsonKind::Unknown => *self = Json::anything(self.span),
            JsonKind::Bool(true) => *self = Json::object(self.span),
            _ => {}
        }
        if let JsonKind::Object { members, .. } = &mut self.kind {
            let member = Member { source, ..Json::member_of(key, value.span, value) };
            match members.iter_mut().find(|old| old.key == key) {
                Some(old) => *old = member,
                None => members.push(member),
            }
        }
    }

    fn take(&mut self, key: &str) -> Option<Member> {
        let JsonKind::Object { members, .. } = &mut self.kind else { return None };
        members.iter().position(|member| member.key == key).map(|at| members.remove(at))
    }

    fn member_mut(&mut self, key: &str) -> Option<&mut Json> {
        let JsonKind::Object { members, .. } = &mut self.kind else { return None };
        members.iter_mut().find(|member| member.key == key).map(|member| &mut member.value)
    }

    fn open(&mut self) {
        match &mut self.kind {
            JsonKind::Object { open, .. } | JsonKind::Array { open, .. } => *open = true,
            _ => *self = Json::anything(self.span),
        }
    }

    fn absorb(&mut self, other: Json) {
        if other.is_open() {
            self.open();
        }
        if let JsonKind::Object { members, .. } = other.kind {
            members.into_iter().for_each(|member| self.put(&member.key, member.value, member.source));
        }
    }

    fn type_name(&self) -> Option<&str> {
        let stated = &self.member("type")?.value;
        stated.items().first().unwrap_or(stated).as_str()
    }
}

/// A member of `properties`. A schema that could not be read still shows that the property exists.
pub(super) fn property(key: &str, key_span: Span, schema: Json, declaration: Declaration) -> Member {
    let schema = if schema.is_unknown() { Json::anything(schema.span) } else { schema };
    Member { declaration: Some(Box::new(declaration)), ..Json::member_of(key, key_span, schema) }
}

/// `{"anyOf": branches}`.
pub(super) fn any_of(branches: Vec<Json>, span: Span) -> Json {
    let branches =
        branches.into_iter().map(|branch| if branch.is_unknown() { Json::anything(branch.span) } else { branch });
    let branches: Vec<_> = branches.collect();
    let is_open = branches.iter().any(Json::is_open);
    let mut union = Json::object(span).with("anyOf", Json::array(branches, span));
    if is_open {
        union.open();
    }
    union
}

/// `{"enum": choices}`, with their type when they all have the same.
pub(super) fn choices(choices: Json) -> Json {
    let mut types = choices.items().iter().map(type_of);
    let common = types.next().flatten().filter(|first| types.all(|other| other == Some(first)));
    let span = choices.span;
    let schema = match common {
        Some(name) => Json::of_type(name, span),
        None if choices.is_complete() => Json::object(span),
        None => Json::anything(span),
    };
    schema.with("enum", if choices.is_complete() { choices } else { Json::unknown(span) })
}

pub(super) fn type_of(constant: &Json) -> Option<&'static str> {
    Some(match &constant.kind {
        JsonKind::Null => "null",
        JsonKind::Bool(_) => "boolean",
        JsonKind::Number(number) if number.is_f64() => "number",
        JsonKind::Number(_) => "integer",
        JsonKind::String(_) => "string",
        _ => return None,
    })
}

/// Named schemas, each read once, and what refers to them.
#[derive(Default)]
pub(super) struct Definitions {
    entries: Vec<(Span, Member)>,
    /// The types being read, which a recursive one meets again.
    pub open: Vec<Span>,
}

impl Definitions {
    pub(super) fn has(&self, ty: Span) -> bool {
        self.entries.iter().any(|(known, _)| *known == ty)
    }

    /// A reference to the type declared at `ty`, which is given a place if it has none.
    pub(super) fn reference(&mut self, ty: Span, name: &str, table: &str, span: Span) -> Json {
        if !self.has(ty) {
            let taken =
                self.entries.iter().filter(|(_, member)| member.key.trim_end_matches(char::is_numeric) == name).count();
            let key = if taken == 0 { name.to_owned() } else { format!("{name}{}", taken + 1) };
            self.entries.push((ty, Json::member_of(&key, ty, Json::anything(ty))));
        }
        let key = self.entries.iter().find(|(known, _)| *known == ty).map_or(name, |(_, member)| &member.key);
        Json::object(span).with("$ref", Json::string(&format!("#/{table}/{key}"), span))
    }

    pub(super) fn define(&mut self, ty: Span, schema: Json) {
        if let Some((_, member)) = self.entries.iter_mut().find(|(known, _)| *known == ty) {
            member.value = schema;
        }
    }

    /// Puts the definitions into `root`, under `table`.
    pub(super) fn attach(&mut self, root: Json, table: &str) -> Json {
        let mut members: Vec<_> = self.entries.drain(..).map(|(_, member)| member).collect();
        members.sort_by(|a, b| a.key.cmp(&b.key));
        let span = root.span;
        if members.is_empty() {
            root
        } else {
            root.with(table, Json { kind: JsonKind::Object { members, open: false }, span })
        }
    }
}

/// How a generator spells what JSON Schema lets it spell in several ways.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub draft: Draft,
    pub nullable: Nullable,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Draft {
    Seven,
    Of2020,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nullable {
    /// A list of types where the schema is nothing but a type, and else a branch.
    TypeListIfBare,
    TypeList,
    /// `nullable: true`.
    Keyword,
}

/// Writes one schema, within the limits on its size.
pub(super) struct Emitter {
    pub dialect: Dialect,
    pub budget: Budget,
    pub definitions: Definitions,
}

impl Emitter {
    pub(super) fn new(dialect: Dialect) -> Self {
        Self { dialect, budget: Budget::default(), definitions: Definitions::default() }
    }

    pub(super) fn array(&self, items: Json, span: Span) -> Json {
        Json::of_type("array", span).with("items", if items.is_unknown() { Json::anything(span) } else { items })
    }

    pub(super) fn tuple(&self, items: Vec<Json>, span: Span) -> Json {
        let count = Json::integer(items.len() as i64, span);
        let keyword = if self.dialect.draft == Draft::Seven { "items" } else { "prefixItems" };
        Json::of_type("array", span)
            .with(keyword, Json::array(items, span))
            .with("minItems", count.clone())
            .with("maxItems", count)
    }

    pub(super) fn map(&self, values: Json, span: Span) -> Json {
        Json::of_type("object", span).with("additionalProperties", values)
    }

    pub(super) fn nullable(&self, schema: Json, span: Span) -> Json {
        let is_bare = schema.members().len() == 1 && !schema.is_open();
        let name = schema.type_name().map(|name| Json::string(name, span));
        let listed =
            |schema: Json, name| schema.with("type", Json::array(vec![name, Json::string("null", span)], span));
        match (self.dialect.nullable, name) {
            (Nullable::Keyword, Some(_)) => schema.with_implied("nullable", Json::bool(true, span)),
            (Nullable::TypeList, Some(name)) => listed(schema, name),
            (Nullable::TypeListIfBare, Some(name)) if is_bare && schema.member("type").is_some_and(is_scalar) => {
                listed(schema, name)
            }
            _ => any_of(vec![schema, Json::of_type("null", span)], span),
        }
    }

    /// A reference to the type declared at `ty`, and whether its body is still to be [defined](Definitions::define).
    pub(super) fn reference(&mut self, ty: Span, name: &str, span: Span) -> (Json, bool) {
        let is_new = !self.definitions.has(ty);
        (self.definitions.reference(ty, name, self.table(), span), is_new)
    }

    /// Puts the definitions into `root`.
    pub(super) fn finish(&mut self, root: Json) -> Json {
        self.definitions.attach(root, self.table())
    }

    pub(super) fn declaring_dialect(&self, root: Json) -> Json {
        with_dialect(root, if self.dialect.draft == Draft::Seven { DRAFT_7 } else { DRAFT_2020 })
    }

    fn table(&self) -> &'static str {
        if self.dialect.draft == Draft::Seven { "definitions" } else { "$defs" }
    }
}

/// With this `$schema`, unless nothing is known of it.
pub(crate) fn with_dialect(root: Json, address: &str) -> Json {
    let span = root.span;
    if root.is_unknown() { root } else { root.with_implied("$schema", Json::string(address, span)) }
}

fn is_scalar(stated_type: &Member) -> bool {
    stated_type.value.as_str().is_some_and(|name| !matches!(name, "array" | "object"))
}

/// What is left of the limits on one schema.
#[derive(Default)]
pub(super) struct Budget {
    pub depth: usize,
    pub nodes: usize,
}

impl Budget {
    /// Counts a node; when it is within the limits, [`Self::leave`] must follow.
    pub(super) fn enter(&mut self) -> bool {
        self.nodes += 1;
        let is_within = self.depth < super::MAX_DEPTH && self.nodes <= super::MAX_NODES;
        self.depth += usize::from(is_within);
        is_within
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }
}

/// The schema that a prompt's list of `{name, description, required}` amounts to.
pub(crate) fn of_prompt_arguments(arguments: &[Json], is_open: bool, span: Span) -> Json {
    let property = |argument: &Json| {
        let name = &argument.member("name")?.value;
        let mut schema = Json::object(argument.span).with("type", Json::string("string", argument.span));
        match argument.get("description") {
            Fact::Known(text, _) if text.as_str().is_some() => schema = schema.with("description", text.clone()),
            Fact::Unknown => schema = schema.with("description", Json::unknown(argument.span)),
            Fact::Known(..) | Fact::Absent => {}
        }
        let is_required = match argument.get("required") {
            Fact::Unknown => None,
            stated => Some(stated.known().and_then(|flag| flag.as_bool()).unwrap_or(false)),
        };
        Some((Json::member_of(name.as_str()?, name.span, schema), is_required))
    };
    let properties: Vec<_> = arguments.iter().filter_map(property).collect();
    let is_open = is_open || properties.len() < arguments.len();
    Json::of_properties(properties, is_open, span)
}
