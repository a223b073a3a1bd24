//! The arguments of a call, and how they meet a function's parameters.

use smallvec::SmallVec;

use super::{CallTerm, Closure, Entry, Evaluator, Exit, Flavor, Frame, GapKind, Item, Kind, Scope, Term, Value};
use crate::base::Span;
use crate::syntax::ir::{self, ArgKind, ListKind, Param, ParamKind, PatternKind};

#[derive(Clone, Copy)]
pub(crate) struct Argument<'a> {
    pub value: Value<'a>,
    pub passing: Passing<'a>,
    /// The expression that was written for it.
    pub written: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Passing<'a> {
    Position,
    Name(&'a Keyword<'a>),
    /// `*rest`, of unknown length.
    UnknownPositions,
    /// `**rest`, with unknown keys.
    UnknownNames,
}

/// The name of an argument. It is kept apart, since most have none.
pub(crate) struct Keyword<'a> {
    name: &'a str,
    span: Span,
    /// The call or literal that it was written in.
    home: Span,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Arguments<'a>(pub &'a [Argument<'a>]);

impl<'a> Argument<'a> {
    pub(crate) fn positional(value: Value<'a>) -> Self {
        Self { value, passing: Passing::Position, written: value.span }
    }

    pub(crate) fn name(&self) -> Option<&'a str> {
        match self.passing {
            Passing::Name(keyword) => Some(keyword.name),
            _ => None,
        }
    }

    /// A named argument as the entry of an object.
    pub(crate) fn entry(&self) -> Option<Entry<'a>> {
        let Passing::Name(&Keyword { name, span, home }) = self.passing else { return None };
        Some(Entry { home, written: self.written, ..Entry::new(name, span, self.value) })
    }
}

impl<'a> Arguments<'a> {
    /// Those whose position is known.
    pub(crate) fn positional(self) -> impl Iterator<Item = &'a Argument<'a>> + Clone {
        let known = self.0.iter().take_while(|argument| !matches!(argument.passing, Passing::UnknownPositions));
        known.filter(|argument| matches!(argument.passing, Passing::Position))
    }

    /// Whether a run with these arguments takes every way that one with `later` does. A function that calls itself with
    /// another name, as a dispatcher may, goes another way.
    pub(super) fn covers(self, later: Self) -> bool {
        let is_name =
            |text: &&str| !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
        let name = |argument: &Argument<'a>| argument.value.as_str().filter(is_name);
        self.0.iter().zip(later.0).all(|(ours, theirs)| name(ours).zip(name(theirs)).is_none_or(|(a, b)| a == b))
    }

    pub(crate) fn at(self, position: usize) -> Option<Value<'a>> {
        self.positional().nth(position).map(|argument| argument.value)
    }

    pub(crate) fn find(self, name: &str) -> Option<&'a Argument<'a>> {
        self.0.iter().rfind(|argument| argument.name() == Some(name))
    }

    pub(crate) fn named(self, name: &str) -> Option<Value<'a>> {
        self.find(name).map(|argument| argument.value)
    }

    /// An argument, whether it was passed by position or by name.
    pub(crate) fn get(self, position: usize, name: &str) -> Option<Value<'a>> {
        self.at(position).or_else(|| self.named(name))
    }

    pub(crate) fn values(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.0.iter().map(|argument| argument.value)
    }

    /// The unknown value that may supply more named arguments.
    pub(crate) fn more_names(self) -> Option<Value<'a>> {
        self.0.iter().find(|argument| matches!(argument.passing, Passing::UnknownNames)).map(|argument| argument.value)
    }

    pub(crate) fn more_positions(self) -> Option<Value<'a>> {
        self.0
            .iter()
            .find(|argument| matches!(argument.passing, Passing::UnknownPositions))
            .map(|argument| argument.value)
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn arguments(&self, arguments: &[Argument<'a>]) -> Arguments<'a> {
        Arguments(self.alloc_slice(arguments))
    }

    pub(crate) fn positional(&self, values: &[Value<'a>]) -> Arguments<'a> {
        Arguments(self.arena.values.alloc_slice_fill_iter(values.iter().copied().map(Argument::positional)))
    }

    pub(crate) fn named_argument(&self, name: &'a str, value: Value<'a>) -> Argument<'a> {
        Argument { value, passing: self.by_name(name, value.span, value.span), written: value.span }
    }

    pub(super) fn by_name(&self, name: &'a str, span: Span, home: Span) -> Passing<'a> {
        Passing::Name(self.alloc(Keyword { name, span, home }))
    }

    /// Stands for whatever a caller that was never seen passes.
    pub(crate) fn unknown_arguments(&self, span: Span) -> Arguments<'a> {
        self.arguments(&[Argument { value: Value::unknown(span), passing: Passing::UnknownPositions, written: span }])
    }

    pub(super) fn evaluate_arguments(
        &mut self,
        args: &'a [ir::Arg],
        scope: &'a Scope<'a>,
        home: Span,
    ) -> Result<Arguments<'a>, Exit> {
        if args.is_empty() {
            return Ok(Arguments::default());
        }
        let mut passed = SmallVec::<[_; 4]>::new();
        for arg in args {
            let value = self.expr(&arg.value, scope)?;
            let written = arg.value.span;
            let as_written = |passing| Argument { value, passing, written };
            match &arg.kind {
                ArgKind::Positional | ArgKind::Lent => passed.push(as_written(Passing::Position)),
                ArgKind::Named(name) => passed.push(as_written(self.by_name(&name.name, name.span, home))),
                ArgKind::Spread => self.spread_positions(value, &mut passed),
                ArgKind::Keywords => {
                    let names = self.literal_object(written);
                    self.spread_into(names, value);
                    for entry in self.entries(names) {
                        let passing = self.by_name(entry.key, entry.key_value.span, entry.home);
                        passed.push(Argument { value: self.entry_value(entry), passing, written: entry.written });
                    }
                    passed.extend(names.rest.get().map(|value| Argument {
                        value,
                        passing: Passing::UnknownNames,
                        written,
                    }));
                }
            }
        }
        Ok(self.arguments(&passed))
    }

    pub(super) fn spread_positions(&mut self, list: Value<'a>, passed: &mut impl Extend<Argument<'a>>) {
        let items = list.list().map(|list| list.items()).unwrap_or_default();
        let certain = items.iter().take_while(|item| item.when.is_none()).count();
        passed.extend(items[..certain].iter().map(|item| Argument::positional(item.value)));
        if certain < items.len() || list.list().is_none() {
            let value =
                if certain == 0 { list } else { self.new_list(ListKind::List, items[certain..].to_vec(), list.span) };
            passed.extend([Argument { value, passing: Passing::UnknownPositions, written: list.span }]);
        }
    }

    /// Declares each parameter in `scope`.
    pub(super) fn bind(&mut self, closure: &'a Closure<'a>, call: &CallTerm<'a>, scope: &'a Scope<'a>) {
        let args = call.args;
        let mut params = &closure.def.params[..];
        if let Some((first, rest)) = params.split_first().filter(|(first, _)| first.kind == ParamKind::Plain)
            && let Some(receiver) = closure.receiver
            && self.semantics.receiver_is_first_parameter
        {
            self.test(receiver, &first.pattern, scope);
            params = rest;
        }
        // A decorator's `*args` takes the receiver too.
        let has_only_rest = closure.def.params.first().is_some_and(|first| first.kind == ParamKind::Rest);
        let receiver = closure.receiver.filter(|_| has_only_rest && self.semantics.receiver_is_first_parameter);
        let mut positional = receiver.into_iter().chain(args.positional().map(|argument| argument.value));
        for (position, param) in params.iter().enumerate() {
            let name = param_name(param);
            let value = match param.kind {
                ParamKind::Rest => {
                    let mut items: Vec<_> = positional.by_ref().map(Item::certain).collect();
                    items.extend(args.more_positions().into_iter().flat_map(|more| self.iterate(more)));
                    self.new_list(ListKind::Tuple, items, call.span)
                }
                ParamKind::Keywords => self.other_names(args, params, call.span),
                _ => {
                    let by_position = if param.kind == ParamKind::KeywordOnly { None } else { positional.next() };
                    let given = by_position.or_else(|| args.named(name));
                    let value = self.argument_or_default(given, param, position, closure, call, scope);
                    self.with_declared_type(value, param.ty.as_ref(), scope)
                }
            };
            if let Some(generic) = param
                .ty
                .as_ref()
                .map(super::expr::last_name)
                .filter(|ty| closure.def.generics.iter().any(|generic| generic == ty))
                && let Some(class) = self.class_of(value)
            {
                self.declare(scope, generic, Value::new(Kind::Class(class), param.span));
            }
            if let (ParamKind::Property, Some(object)) = (param.kind, closure.receiver.and_then(Value::object)) {
                self.set(object, name, value);
            }
            self.test(value, &param.pattern, scope);
        }
    }

    fn argument_or_default(
        &mut self,
        given: Option<Value<'a>>,
        param: &'a Param,
        position: usize,
        closure: &'a Closure<'a>,
        call: &CallTerm<'a>,
        scope: &'a Scope<'a>,
    ) -> Value<'a> {
        let name = param_name(param);
        let semantics = self.semantics;
        if let Some(value) = given {
            let is_absent = matches!(value.kind, Kind::Undefined | Kind::Missing(_));
            if !(is_absent && semantics.undefined_takes_default && param.default.is_some()) {
                return value;
            }
        }
        match (call.args.more_names(), call.args.more_positions()) {
            (Some(names), _) if given.is_none() => {
                return self.index(names, &[Value::str(name, param.span)], param.span);
            }
            (_, Some(_)) if given.is_none() => return self.term(Term::Parameter, param.span),
            _ => {}
        }
        let default = match semantics.defaults_belong_to_definition {
            // Every call gets the same list or table.
            true => self.default_of(closure, param).inspect(|default| self.keep_finished(*default)),
            false => param.default.as_ref().map(|default| self.evaluate(default, scope)),
        };
        match default {
            // A framework that reads such a default puts the real value in its place.
            Some(default) if semantics.defaults_belong_to_definition && default.call().is_some() => {
                self.derived(&[default], param.span)
            }
            Some(default) if !default.is_nullish() => default,
            _ if semantics.has_keyword_arguments => self.gap(call.span, name, GapKind::Keyword),
            _ => given.unwrap_or_else(|| self.gap(call.span, name, GapKind::Argument(position))),
        }
    }

    /// Works out the defaults of a function that is made in a loop, as `name=name` is meant to keep this round's value.
    /// Others wait until they are used.
    pub(super) fn fix_defaults(&mut self, closure: &'a Closure<'a>) {
        let mut own_frames = self.context.frames().take_while(|frame| !matches!(frame, Frame::Call { .. }));
        if !self.semantics.defaults_belong_to_definition || !own_frames.any(|it| matches!(it, Frame::Loop { .. })) {
            return;
        }
        for param in &closure.def.params {
            if let Some(default) = self.default_of(closure, param) {
                self.set(closure.attributes, self.alloc_str(&default_key(param)), default);
            }
        }
    }

    /// The default that a parameter got when its function was made.
    pub(crate) fn default_of(&mut self, closure: &'a Closure<'a>, param: &'a Param) -> Option<Value<'a>> {
        let written = param.default.as_ref()?;
        let attributes = &closure.attributes.table;
        let fixed = if attributes.is_empty() { None } else { attributes.value(&default_key(param)) };
        Some(fixed.unwrap_or_else(|| self.evaluate(written, closure.scope)))
    }

    fn other_names(&mut self, args: Arguments<'a>, params: &[Param], span: Span) -> Value<'a> {
        let others = self.new_object(Flavor::Map, None, span);
        let is_declared =
            |key: &str| params.iter().any(|param| param.kind != ParamKind::Keywords && param_name(param) == key);
        for entry in args.0.iter().filter_map(Argument::entry).filter(|entry| !is_declared(entry.key)) {
            self.put(others, entry);
        }
        others.rest.set(args.more_names().or(args.more_positions().map(|_| Value::unknown(span))));
        Value::new(Kind::Object(others), span)
    }
}

/// By its place, since a wrapper takes on the attributes of the function inside it.
fn default_key(param: &Param) -> String {
    format!("<default at {}>", param.span.start)
}

/// Empty for a parameter that is destructured.
pub(crate) fn param_name(param: &Param) -> &str {
    match &param.pattern.kind {
        PatternKind::Bind(name) | PatternKind::Rest(Some(name)) => name,
        _ => "",
    }
}
