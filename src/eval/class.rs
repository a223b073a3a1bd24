//! Classes, structs, enums and traits: their bases and their members.

use std::cell::Cell;

use super::operators::agree;
use super::table::{Content, Table};
use super::{Evaluator, External, Flavor, Kind, Scope, Term, Value, Variant};
use crate::base::Span;
use crate::syntax::ir::{self, ArgKind, BinaryOp, ClassKind};

const MAX_ANCESTORS: usize = 64;

pub(crate) struct Class<'a> {
    pub def: &'a ir::Class,
    /// Where its types are looked up: the scope around it, with its nested classes or `Self`.
    pub scope: &'a Scope<'a>,
    /// That scope with the fields' values too.
    pub(super) body: &'a Scope<'a>,
    /// The project's classes that it inherits from, nearest first.
    pub ancestors: &'a [&'a Class<'a>],
    /// The libraries' classes that it inherits from.
    pub libraries: &'a [External<'a>],
    /// Whether some base could not be resolved, and may bring anything.
    pub has_unknown_base: bool,
    /// Members that have been looked up or assigned.
    pub(super) members: Table<'a>,
    /// How many instances start-up made, and the last.
    pub(super) instances: Cell<(usize, Option<Value<'a>>)>,
    /// An instance made from unknown arguments.
    pub(super) specimen: Cell<Option<Value<'a>>>,
}

impl<'a> Class<'a> {
    /// Whether it or an ancestor has a method of this name, with a body or without.
    pub(crate) fn declares(&'a self, name: &str) -> bool {
        let mut methods = self.lineage().flat_map(|class| &class.def.methods);
        methods.any(|method| method.name.as_ref().is_some_and(|own| own.name == name))
    }

    pub(crate) fn name(&self) -> &'a str {
        &self.def.name.name
    }

    /// Itself, then its ancestors.
    pub(crate) fn lineage(&'a self) -> impl DoubleEndedIterator<Item = &'a Class<'a>> + Clone {
        [self].into_iter().chain(self.ancestors.iter().copied())
    }

    /// Whether a library class of this name is among its bases.
    pub(crate) fn inherits(&self, name: &str) -> bool {
        self.libraries.iter().any(|base| base.last() == name)
    }

    pub(crate) fn is_python_enum(&self) -> bool {
        self.libraries.iter().any(|base| base.last().ends_with("Enum"))
    }

    /// The nearest declaration of a field, and the class that has it.
    pub(crate) fn field(&'a self, name: &str) -> Option<(&'a ir::Field, &'a Class<'a>)> {
        self.lineage().find_map(|class| Some((class.def.fields.iter().rfind(|field| field.name.name == name)?, class)))
    }

    /// Every field, those of the bases first; one that is declared again keeps its place.
    pub(crate) fn all_fields(&'a self) -> Vec<(&'a ir::Field, &'a Class<'a>)> {
        let mut fields = indexmap::IndexMap::new();
        for class in self.lineage().rev() {
            fields.extend(class.def.fields.iter().map(|field| (field.name.name.as_str(), (field, class))));
        }
        fields.into_values().collect()
    }

    /// The last instance that start-up made.
    pub(crate) fn last_instance(&self) -> Option<Value<'a>> {
        self.instances.get().1
    }

    pub(crate) fn value(&'a self) -> Value<'a> {
        Value::new(Kind::Class(self), self.def.name.span)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn define_class(&mut self, def: &'a ir::Class, outer: &'a Scope<'a>) -> Value<'a> {
        if def.kind == ClassKind::Enum
            && let Some(define_enum) = self.semantics.define_enum
        {
            return define_enum(self, def, outer);
        }
        let mut ancestors = Vec::<&Class<'a>>::new();
        let mut libraries = Vec::new();
        let mut has_unknown_base = false;
        for base in def.bases.iter().filter(|base| base.kind == ArgKind::Positional) {
            let base = self.evaluate(&base.value, outer);
            let base = self.without_type_arguments(base);
            if let Some(base) = base.class() {
                // A base that two parents share comes after both.
                ancestors.retain(|known| !base.lineage().any(|other| std::ptr::eq(*known, other)));
                ancestors.extend(base.lineage().take(MAX_ANCESTORS));
                libraries.extend(base.libraries.iter().take(MAX_ANCESTORS));
                has_unknown_base |= base.has_unknown_base;
            } else {
                libraries.extend(base.external());
                has_unknown_base |= base.external().is_none();
            }
        }
        let scope = self.child_scope(outer);
        scope.capture();
        let class = self.alloc(Class {
            def,
            scope,
            body: self.child_scope(scope),
            ancestors: self.alloc_slice(&ancestors),
            libraries: self.alloc_slice(&libraries),
            has_unknown_base,
            members: self.table(),
            instances: Cell::new((0, None)),
            specimen: Cell::new(None),
        });
        for generic in &def.generics {
            self.declare(scope, generic, Value::unknown(def.span));
        }
        (self.semantics.open_class)(self, class);
        if self.in_handler {
            return class.value();
        }
        self.classes.push(class);
        if outer.module.is_eager {
            (self.semantics.run_class_body)(self, class);
        }
        self.decorate(class.value(), &def.decorators, outer)
    }

    /// A method, constant or variant of the class or an ancestor, not yet bound to anything.
    pub(crate) fn class_member(&mut self, class: &'a Class<'a>, name: &'a str) -> Option<Value<'a>> {
        class.lineage().find_map(|class| self.own_member(class, name))
    }

    pub(super) fn class_has(&mut self, class: &'a Class<'a>, name: &'a str) -> bool {
        self.class_member(class, name).is_some()
    }

    pub(super) fn own_member(&mut self, class: &'a Class<'a>, name: &'a str) -> Option<Value<'a>> {
        if let Some(slot) = class.members.slot(name) {
            return self.read(slot).map(|(value, _)| self.as_seen_now(slot, value, class.scope));
        }
        // The slot stays unset while the member is worked out, which ends a cycle.
        let slot = self.named_slot(&class.members, name);
        let value = self.as_when_declared(slot, class.def.span, |this| this.declared_member(class, name))?;
        slot.content.set(Content::Set(value));
        slot.is_variable.set(self.semantics.class_members_are_assignable);
        slot.declared_type.set(class.field(name).and_then(|(field, _)| field.ty.as_ref()));
        Some(self.as_seen_now(slot, value, class.scope))
    }

    fn declared_member(&mut self, class: &'a Class<'a>, name: &'a str) -> Option<Value<'a>> {
        let def = class.def;
        let field = def.fields.iter().rfind(|field| field.name.name == name);
        let is_variant = def.kind == ClassKind::Enum || (class.is_python_enum() && !name.starts_with('_'));
        if is_variant && let Some(field) = field {
            let payload = self.field_value(class, field);
            let payload = match payload {
                Some(written) if self.semantics.variants_have_values => Some(self.enum_value(class, field, written)),
                _ => None,
            };
            return Some(Value::new(
                Kind::Variant(self.alloc(Variant { class: Some(class), name, payload })),
                field.name.span,
            ));
        }
        (self.semantics.class_member)(self, class, name)
    }

    /// A method, field or nested class that is written inside the class.
    pub(super) fn member_in_body(&mut self, class: &'a Class<'a>, name: &'a str) -> Option<Value<'a>> {
        let def = class.def;
        let field = def.fields.iter().rfind(|field| field.name.name == name);
        let is_named = |method: &&ir::Function| method.name.as_ref().is_some_and(|own| own.name == name);
        // A property's setter and an overload's signature share the name of the method that counts.
        let is_accessor = |method: &ir::Function| {
            method
                .decorators
                .iter()
                .any(|decorator| matches!(super::last_name(decorator), "setter" | "deleter" | "overload"))
        };
        if let Some(method) =
            def.methods.iter().filter(is_named).find(|method| method.body.is_some() && !is_accessor(method))
        {
            let function = self.closure(method, class.scope, Some(class));
            let scope = self.decorator_scope(class, method);
            return Some(self.decorate(function, &method.decorators, scope));
        }
        match field {
            Some(field) if field.is_static || self.semantics.fields_are_class_members => self.field_value(class, field),
            _ => class.scope.table.find(name).and_then(|slot| self.read(slot)).map(|(value, _)| value),
        }
    }

    /// A decorator sees the class's fields, and the methods above it, as in `@wraps(other)`.
    fn decorator_scope(&mut self, class: &'a Class<'a>, method: &'a ir::Function) -> &'a Scope<'a> {
        let mut named = Vec::new();
        for decorator in &method.decorators {
            let parts = match &decorator.kind {
                ir::ExprKind::Call(call) => call.args.iter().map(|arg| &arg.value).chain([&call.callee]).collect(),
                _ => vec![decorator],
            };
            for name in
                parts.into_iter().filter(|part| matches!(part.kind, ir::ExprKind::Name(_))).map(super::last_name)
            {
                let mut above = class.def.methods.iter().take_while(|other| other.span != method.span);
                if above.any(|other| other.name.as_ref().is_some_and(|own| own.name == name)) {
                    named.extend(self.own_member(class, name).map(|value| (name, value)));
                }
            }
        }
        self.scope_with(class.body, &named)
    }

    /// The value that a field is declared with.
    pub(crate) fn field_value(&mut self, class: &'a Class<'a>, field: &'a ir::Field) -> Option<Value<'a>> {
        match class.body.table.slot(&field.name.name) {
            Some(slot) => self.read(slot).map(|(value, _)| value),
            None => field.value.as_ref().map(|value| self.evaluate(value, class.body)),
        }
    }

    fn enum_value(&mut self, class: &'a Class<'a>, field: &'a ir::Field, written: Value<'a>) -> Value<'a> {
        match written.call().and_then(|call| call.name()) {
            Some("auto") if class.inherits("StrEnum") => self.string(&field.name.name.to_lowercase(), written.span),
            Some("auto") => {
                let number = class.def.fields.iter().take_while(|other| other.span != field.span).count() + 1;
                match class.inherits("str") {
                    true => self.string(&number.to_string(), written.span),
                    false => Value::int(number, written.span),
                }
            }
            _ => written,
        }
    }

    /// The members of an enum, in order.
    pub(crate) fn variants(&mut self, class: &'a Class<'a>) -> Vec<Value<'a>> {
        let members = class.def.fields.iter().filter_map(|field| self.own_member(class, &field.name.name));
        // A second name for a value is no member of its own.
        let mut texts = rustc_hash::FxHashSet::default();
        let variants = members.filter(|member| matches!(member.kind, Kind::Variant(_)));
        variants.filter(|member| member.as_str().is_none_or(|text| texts.insert(text))).collect()
    }

    pub(super) fn variant_with(&self, variant: &'a Variant<'a>, fields: Value<'a>, span: Span) -> Value<'a> {
        Value::new(Kind::Variant(self.alloc(Variant { payload: Some(fields), ..*variant })), span)
    }

    /// The project's class that a value belongs to, or is declared to.
    pub(crate) fn class_of(&self, value: Value<'a>) -> Option<&'a Class<'a>> {
        match value.kind {
            Kind::Object(object) => object.class,
            Kind::Variant(variant) => variant.class,
            // A Rust unit struct is its own value.
            Kind::Class(class) if self.semantics.fieldless_class_is_instance && class.def.fields.is_empty() => {
                Some(class)
            }
            Kind::Term(Term::Typed { ty, .. }) => self.without_type_arguments(*ty).class(),
            _ => None,
        }
    }

    pub(super) fn is_instance(&mut self, value: Value<'a>, ty: Value<'a>) -> Option<bool> {
        let types = match (ty.list(), ty.term()) {
            (Some(list), _) => list.exact()?,
            (_, Some(Term::Binary(BinaryOp::Union, left, right))) => vec![*left, *right],
            _ => return agree(value.alternatives().map(|value| self.is_instance_of_one(value, ty))),
        };
        let answers: Vec<_> =
            types.into_iter().take(MAX_ANCESTORS).map(|ty| self.is_instance_of_one(value, ty)).collect();
        if answers.contains(&Some(true)) { Some(true) } else { agree(answers.into_iter()) }
    }

    fn is_instance_of_one(&self, value: Value<'a>, ty: Value<'a>) -> Option<bool> {
        if value.is_unknown() {
            // A library's own thing, or one of its schemas, is no instance of the project's class.
            let is_foreign =
                value.external().is_some_and(|item| !item.package.is_empty()) || self.host.is_schema(value);
            return if ty.class().is_some() {
                is_foreign.then_some(false)
            } else {
                self.host.is_instance(value, ty.external()?)
            };
        }
        if let Some(expected) = ty.class() {
            return Some(
                self.class_of(value)
                    .is_some_and(|class| class.lineage().any(|ancestor| std::ptr::eq(ancestor, expected))),
            );
        }
        let name = ty.external()?.last();
        Some(match value.kind {
            Kind::Str(_) => name == "str",
            Kind::Bool(_) => matches!(name, "bool" | "int"),
            Kind::Int(_) => name == "int",
            Kind::Float(_) => name == "float",
            Kind::List(list) if list.kind == ir::ListKind::List => {
                matches!(name, "list" | "Array" | "Sequence" | "Iterable")
            }
            Kind::List(_) => matches!(name, "tuple" | "set" | "frozenset" | "Set" | "Sequence" | "Iterable"),
            Kind::Class(_) => matches!(name, "type" | "Function"),
            Kind::Function(_) => matches!(name, "Callable" | "Function" | "FunctionType"),
            _ if value.is_nullish() => false,
            Kind::Object(object) if object.library.is_none() && object.class.is_none() => match object.flavor {
                Flavor::Map => matches!(name, "dict" | "Mapping" | "Map"),
                _ => name == "Object",
            },
            _ => {
                let is_named = self.class_of(value).is_some_and(|class| class.inherits(name))
                    || value.origin().is_some_and(|origin| origin.last() == name);
                // A class that builds only on the language's own is no library's.
                let is_home_made = self.class_of(value).is_some_and(|class| {
                    !class.has_unknown_base && class.libraries.iter().all(|base| base.package.is_empty())
                });
                let is_of_library =
                    ty.external().is_some_and(|it| !matches!(it.package, "" | "typing" | "collections"));
                return (is_named || super::expr::is_type_name(name) || (is_home_made && is_of_library))
                    .then_some(is_named);
            }
        })
    }
}
