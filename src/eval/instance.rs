//! Makes instances of the project's classes.

use super::{
    Argument, Arguments, CallTerm, Class, Entry, Evaluator, Flavor, Flow, GapKind, Kind, ModelBase, Object, Term, Value,
};
use crate::base::Span;
use crate::syntax::ir::{self, FunctionKind};

/// Bases that add no members worth knowing of.
const PLAIN_BASES: [&str; 6] = ["ABC", "Generic", "Protocol", "object", "NamedTuple", "TypedDict"];

impl<'a> Evaluator<'a> {
    pub(super) fn new_instance(&self, class: &'a Class<'a>, span: Span) -> &'a Object<'a> {
        let is_plain = |name: &str| PLAIN_BASES.contains(&name) || self.host.model_base(name).is_some();
        let library = class.libraries.iter().find(|base| !is_plain(base.last())).copied();
        let flavor = if class.inherits("TypedDict") { Flavor::Map } else { Flavor::Instance };
        let object = self.alloc(Object { class: Some(class), library, ..self.empty_object(flavor, span) });
        if !self.in_handler {
            class.instances.set((class.instances.get().0 + 1, Some(Value::new(Kind::Object(object), span))));
        }
        object
    }

    pub(super) fn construct(&mut self, class: &'a Class<'a>, call: &CallTerm<'a>) -> Flow<'a> {
        if class.is_python_enum() {
            let wanted = call.args.at(0).unwrap_or(Value::unknown(call.span));
            let members = self.variants(class);
            if let Some(member) = members.iter().find(|member| self.equals(wanted, **member) == Some(true)) {
                return Ok(*member);
            }
            self.opaque(call);
            return Ok(self.typed(wanted, class.value()));
        }
        let object = self.new_instance(class, call.span);
        (self.semantics.initialise)(self, class, object, call)?;
        if self.in_handler && self.may_be_a_singleton(class) {
            self.keep_finished(Value::new(Kind::Object(object), call.span));
        }
        Ok(self.announce(object))
    }

    pub(super) fn set_by_position(&mut self, object: &'a Object<'a>, args: Arguments<'a>) {
        for (position, value) in args.values().enumerate() {
            self.set(object, self.alloc_str(&position.to_string()), value);
        }
    }

    /// What a dataclass or a library's model does with its arguments.
    pub(super) fn fill_fields(
        &mut self,
        class: &'a Class<'a>,
        instance: Value<'a>,
        call: &CallTerm<'a>,
    ) -> Result<(), super::Exit> {
        let Some(object) = instance.object() else { return Ok(()) };
        let is_instance_field =
            |field: &ir::Field| field.ty.as_ref().is_some_and(|ty| super::last_name(ty) != "ClassVar");
        let mut positional = call.args.positional();
        for (field, owner) in class.all_fields().into_iter().filter(|(field, _)| is_instance_field(field)) {
            let name = field.name.name.as_str();
            let entry = match positional.next().or_else(|| call.args.find(name)) {
                Some(argument) => argument
                    .entry()
                    .unwrap_or(Entry { home: call.span, ..Entry::new(name, argument.written, argument.value) }),
                None if object.flavor == Flavor::Map => continue,
                None => Entry::new(name, field.name.span, self.omitted_field(class, field, owner, call)),
            };
            self.put(object, entry);
        }
        for entry in
            call.args.0.iter().filter_map(Argument::entry).filter(|entry| !object.has(entry.key)).collect::<Vec<_>>()
        {
            self.put(object, entry);
        }
        match self.class_member(class, "__post_init__").and_then(Value::function) {
            Some(hook) => self.call_back(self.with_receiver(hook, instance), &[], call).map(drop),
            None => Ok(()),
        }
    }

    fn omitted_field(
        &mut self,
        class: &'a Class<'a>,
        field: &'a ir::Field,
        owner: &'a Class<'a>,
        call: &CallTerm<'a>,
    ) -> Value<'a> {
        let name = field.name.name.as_str();
        let declared = self.field_value(owner, field);
        // As in `tags: list[str] = field(default_factory=list)`.
        let is_specifier = |name: &str| name == "field" || self.host.is_field_specifier(name);
        let default = match declared.and_then(Value::call).filter(|call| call.name().is_some_and(is_specifier)) {
            Some(options) => match options.args.named("default_factory") {
                Some(factory) => Some(self.call(factory, Arguments::default(), call.scope, options.span)),
                None => options.args.get(0, "default"),
            },
            None => declared,
        };
        // The environment may change any setting, but seldom rewrites a long text.
        let is_at_default = self.has_model_base(class, ModelBase::Settings)
            && self.reads_default()
            && default.is_some()
            && !super::builtins::names_a_credential(name);
        let is_setting = self.has_model_base(class, ModelBase::Settings)
            && !is_at_default
            && default.and_then(Value::as_str).is_none_or(|text| !text.contains(' '));
        let unknown = match (call.args.more_names(), call.args.more_positions()) {
            (Some(names), _) => self.index(names, &[Value::str(name, field.span)], field.span),
            (None, more) if more.is_some() || is_setting => self.term(Term::Parameter, field.span),
            _ => {
                return default
                    .filter(|default| !default.is_nullish())
                    .unwrap_or_else(|| self.gap(call.span, name, GapKind::Keyword));
            }
        };
        self.with_declared_type(unknown, field.ty.as_ref(), owner.scope)
    }

    /// Runs one class's part of making `instance`: its `constructor` and its fields' initialisers.
    pub(super) fn run_constructor(
        &mut self,
        class: &'a Class<'a>,
        instance: Value<'a>,
        call: &CallTerm<'a>,
    ) -> Flow<'a> {
        let Some(constructor) = self.own_member(class, "constructor").and_then(Value::function) else {
            return self.initialise_base(class, instance, call);
        };
        if class.def.bases.is_empty() {
            // Field initialisers may read the parameters that are properties.
            for (param, value) in constructor.def.params.iter().zip(call.args.values()) {
                if let (ir::ParamKind::Property, Some(object)) = (param.kind, instance.object()) {
                    self.set(object, super::param_name(param), value);
                }
            }
            self.initialise_fields(class, instance);
        }
        self.apply(&CallTerm { callee: self.with_receiver(constructor, instance), ..*call })
    }

    fn initialise_base(&mut self, class: &'a Class<'a>, instance: Value<'a>, call: &CallTerm<'a>) -> Flow<'a> {
        match class.ancestors.first() {
            Some(base) => drop(self.run_constructor(base, instance, call)?),
            None if class.def.bases.is_empty() => {}
            None => drop(self.call_inherited(instance, "constructor", call)?),
        }
        self.initialise_fields(class, instance);
        Ok(instance)
    }

    fn initialise_fields(&mut self, class: &'a Class<'a>, instance: Value<'a>) {
        let Some(object) = instance.object() else { return };
        let scope = self.scope_with(class.scope, &[("this", instance), ("<class>", class.value())]);
        for field in class.def.fields.iter().filter(|field| !field.is_static) {
            if let Some(expr) = &field.value {
                let value = self.evaluate(expr, scope);
                self.put(
                    object,
                    Entry {
                        home: class.def.span,
                        written: expr.span,
                        ..Entry::new(&field.name.name, field.name.span, value)
                    },
                );
            }
        }
    }

    /// `super(..)`, `super.name(..)` and `super().name(..)`.
    pub(super) fn call_super(&mut self, name: Option<&'a str>, call: &CallTerm<'a>) -> Flow<'a> {
        let receiver = self.semantics.receiver_variable.and_then(|variable| self.find_name(call.scope, variable));
        let (Some(receiver), Some(owner)) = (receiver, self.find_name(call.scope, "<class>").and_then(Value::class))
        else {
            return Ok(self.opaque(call));
        };
        let Some(name) = name else { return self.initialise_base(owner, receiver, call) };
        let class = self.class_of(receiver).or(receiver.class()).unwrap_or(owner);
        let mut later = class.lineage().skip_while(|class| !std::ptr::eq(*class, owner)).skip(1);
        match later.find_map(|class| self.own_member(class, name)) {
            Some(method) => {
                let callee = self.bind_member(method, receiver, class, call.span);
                self.apply(&CallTerm { callee, ..*call })
            }
            None if name == "__init__" && receiver.object().is_some_and(|object| object.library.is_none()) => {
                let is_dataclass =
                    |base: &Class<'a>| base.def.decorators.iter().any(|it| super::last_name(it) == "dataclass");
                if self.has_model_base(class, ModelBase::Record) || owner.lineage().skip(1).any(is_dataclass) {
                    self.fill_fields(class, receiver, call)?;
                }
                Ok(Value::undefined(call.span))
            }
            None if name == "__new__" => Ok(Value::new(Kind::Object(self.new_instance(class, call.span)), call.span)),
            None => self.call_inherited(receiver, name, call),
        }
    }

    pub(super) fn call_inherited(&mut self, receiver: Value<'a>, name: &'a str, call: &CallTerm<'a>) -> Flow<'a> {
        self.call_library(&CallTerm { callee: self.term(Term::Member(receiver, name), call.span), ..*call })
    }

    /// A class's member as seen through `receiver`, an instance of `class` or the class itself.
    pub(super) fn bind_member(
        &mut self,
        member: Value<'a>,
        receiver: Value<'a>,
        class: &'a Class<'a>,
        span: Span,
    ) -> Value<'a> {
        let Some(closure) = member.function() else { return member };
        let declared = self.unwrapped(closure);
        let is_getter = matches!(closure.def.kind, FunctionKind::Getter | FunctionKind::StaticGetter)
            || declared.has_decorator(&["property", "cached_property"]);
        let is_decorated = |name| self.semantics.applies_decorators && declared.has_decorator(&[name]);
        // `Class.method(instance)` passes the receiver itself.
        let is_unbound = self.semantics.receiver_is_first_parameter && receiver.class().is_some();
        if is_getter {
            self.call(self.with_receiver(closure, receiver), Arguments::default(), closure.scope, span)
        } else if is_decorated("classmethod") {
            self.with_receiver(closure, class.value())
        } else if is_decorated("staticmethod") || is_unbound {
            member
        } else {
            self.with_receiver(closure, receiver)
        }
    }

    /// The function that `functools.wraps` points to, through every layer.
    pub(crate) fn unwrapped(&mut self, mut closure: &'a super::Closure<'a>) -> &'a super::Closure<'a> {
        for _ in 0..super::START_UP_CALL_DEPTH {
            match self.entry(closure.attributes, "__wrapped__").and_then(|entry| entry.value.function()) {
                Some(inner) => closure = inner,
                None => break,
            }
        }
        closure
    }

    /// An instance to stand for any: the only one that start-up made, else one made from unknown
    /// arguments.
    pub(crate) fn specimen(&mut self, class: &'a Class<'a>) -> Value<'a> {
        let span = class.def.name.span;
        if let (1, Some(only)) = class.instances.get() {
            return only;
        }
        if class.specimen.get().is_none() {
            class.specimen.set(Some(Value::unknown(span)));
            let made = class.instances.get();
            let specimen =
                self.detached(span, |this| this.call(class.value(), this.unknown_arguments(span), class.scope, span));
            class.specimen.set(Some(specimen));
            class.instances.set(made);
        }
        class.specimen.get().unwrap_or(Value::unknown(span))
    }
}
