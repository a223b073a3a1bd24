//! One traced call of a tool, and the questions that every part of the summary asks of it.

use std::cell::RefCell;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Setting;
use super::vetting::Trials;
use crate::base::Span;
use crate::catalog::library::Libraries;
use crate::eval::{
    Alternative, CallTerm, Closure, Context, Entry, Evaluator, Event, EventKind, Frame, Kind, Object, Term, Value,
};
use crate::model::{DeclarationForm, Json, JsonKind, Sdk, Subject, Tool};
use crate::syntax::{ir, outline};
use crate::text::name_words;

/// The parts that one walk may look at.
const MAX_VISITS: usize = 4_000;
const TYPICAL_VISITS: usize = 24;

pub(super) struct Run<'r, 'a> {
    pub evaluator: RefCell<&'r mut Evaluator<'a>>,
    pub libraries: &'static Libraries,
    pub sdk: &'r Sdk,
    pub subject: Subject,
    pub tool: &'r Tool,
    /// The words of the tool's name.
    pub words: Vec<smol_str::SmolStr>,
    pub parameters: Vec<PublishedParameter<'r>>,
    pub events: &'r [Event<'a>],
    pub handler: Span,
    /// False when the handler was found in a record, and the code that calls it was not.
    pub is_caller_known: bool,
    /// Where each list or table that some tool is known to change was made.
    pub changed_tables: &'r FxHashSet<Span>,
    /// Likewise for those that the summary took for constant.
    pub trusted_tables: RefCell<Vec<Span>>,
    /// What [`Self::depends_on`] has answered, by address and path. Guards ask it again for each attack.
    pub dependencies: RefCell<FxHashMap<(usize, SmolStr), bool>>,
    /// For the contexts of a `return`, the undecided values in the conditions on the way. Many results share one.
    pub tested_choices: RefCell<FxHashMap<[*const Context<'a>; 2], Vec<&'a [Alternative<'a>]>>>,
    /// What [`Self::has_cause`] has searched in vain. A handler's results share most of their parts.
    pub without_cause: RefCell<Seen>,
    pub trials: Trials,
    /// What [`Self::is_set_up`] has answered, by function.
    pub set_up: RefCell<FxHashMap<Span, bool>>,
}

/// A parameter of the schema.
pub(super) struct PublishedParameter<'r> {
    pub path: String,
    /// The path as the handler spells it.
    pub declared: String,
    pub types: Vec<&'r str>,
    /// Whether the handler never finds it null or absent.
    pub is_always_set: bool,
    /// The pattern that its text, or that of its items, must match.
    pub pattern: Option<&'r str>,
    /// The only texts that the SDK lets through or fills in.
    pub enforced_choices: Option<Vec<&'r str>>,
    pub has_validator: bool,
    /// Whether its schema is written out as JSON.
    pub is_literal: bool,
    /// Whether it is a map whose values are any text.
    pub is_map_of_texts: bool,
    pub is_list_of_texts: bool,
    /// Whether the handler gets another type than the published one.
    pub is_converted: bool,
}

/// What a walk does after it has seen a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Enter,
    Skip,
    Stop,
}

/// Which parts of a value a walk goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parts {
    All,
    WithInputs,
}

/// Addresses of what a walk has been through. Most walks are short, and allocate nothing.
#[derive(Default)]
pub(super) struct Seen {
    first: SmallVec<[usize; TYPICAL_VISITS]>,
    all: FxHashSet<usize>,
}

impl Seen {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { first: SmallVec::new(), all: FxHashSet::with_capacity_and_hasher(capacity, FxBuildHasher) }
    }

    /// Gives whether `address` is new.
    fn insert(&mut self, address: usize) -> bool {
        if self.all.capacity() > 0 {
            return self.all.insert(address);
        }
        if self.first.contains(&address) {
            return false;
        }
        self.first.push(address);
        if self.first.len() == TYPICAL_VISITS {
            self.all.reserve(8 * TYPICAL_VISITS);
            self.all.extend(self.first.drain(..));
        }
        true
    }
}

fn published_parameters<'t>(evaluator: &Evaluator<'_>, tool: &'t Tool) -> Vec<PublishedParameter<'t>> {
    let mut parents: Vec<String> = Vec::new();
    let parameters = tool.parameters().into_iter().map(|parameter| {
        parents.truncate(parameter.depth);
        parents.push(parameter.declaration.map_or(parameter.name, |declared| declared.name.as_str()).to_owned());
        let schema = &parameter.schema;
        let default = schema.member("default").map(|member| &member.value);
        let has_default = default.is_some_and(|default| default.kind != JsonKind::Null);
        let may_be_null =
            schema.nullable || schema.member("type").is_some_and(|member| member.value.as_str().is_none());
        let is_always_set = !may_be_null && (parameter.required == Some(true) || (has_default && tool.validates_input));
        let text = schema.child("items").unwrap_or_else(|| schema.clone());
        PublishedParameter {
            pattern: text.member("pattern").and_then(|member| member.value.as_str()),
            enforced_choices: schema
                .member("enum")
                .filter(|member| tool.validates_input && !member.value.is_open() && !member.value.is_unknown())
                .and_then(|member| member.value.items().iter().chain(default).map(Json::as_str).collect()),
            has_validator: parameter
                .declaration
                .is_some_and(|declared| super::validators::has_validator(evaluator, declared)),
            is_literal: parameter.declaration.is_some_and(|it| it.form == DeclarationForm::Literal),
            is_converted: schema.member("format").is_some()
                && !parameter
                    .declaration
                    .is_some_and(|it| it.form == DeclarationForm::Zod || it.form == DeclarationForm::Literal),
            is_map_of_texts: schema
                .child("additionalProperties")
                .is_some_and(|value| value.types() == ["string"] && value.member("pattern").is_none()),
            is_list_of_texts: schema.child("items").is_some_and(|item| item.types() == ["string"] && !item.nullable),
            declared: parents.join("."),
            types: schema.types(),
            is_always_set,
            path: parameter.path,
        }
    });
    parameters.collect()
}

impl<'r, 'a> Run<'r, 'a> {
    pub(super) fn new(
        evaluator: &'r mut Evaluator<'a>,
        Setting { sdk, subject, tool, .. }: Setting<'r>,
        events: &'r [Event<'a>],
        handler: Span,
        is_caller_known: bool,
        changed_tables: &'r FxHashSet<Span>,
    ) -> Self {
        Self {
            libraries: Libraries::of(evaluator.language),
            parameters: published_parameters(evaluator, tool),
            evaluator: RefCell::new(evaluator),
            sdk,
            subject,
            tool,
            words: name_words(&tool.name),
            events,
            is_caller_known,
            handler,
            changed_tables,
            trusted_tables: RefCell::default(),
            dependencies: RefCell::default(),
            tested_choices: RefCell::default(),
            trials: Trials::default(),
            set_up: RefCell::default(),
            without_cause: RefCell::default(),
        }
    }

    /// Where a function of the project was first left unread.
    pub(super) fn first_unread_call(&self) -> Option<Span> {
        let is_unread = |event: &&Event<'a>| matches!(event.kind, EventKind::Skipped { is_summarised: false, .. });
        self.events.iter().find(is_unread).map(|event| event.span)
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = (&'a CallTerm<'a>, &'r Event<'a>)> + use<'r, 'a> {
        self.events.iter().filter_map(|event| match event.kind {
            EventKind::Call(call) => Some((call, event)),
            _ => None,
        })
    }

    pub(super) fn entries(&self, object: &'a Object<'a>) -> Vec<Entry<'a>> {
        self.evaluator.borrow_mut().entries(object)
    }

    /// The value under `key`, if `value` is an object that has it.
    pub(super) fn field(&self, value: Value<'a>, key: &str) -> Option<Value<'a>> {
        Some(self.evaluator.borrow_mut().entry(value.object()?, key)?.value)
    }

    /// A named argument, or the entry of an object of options among the arguments.
    pub(super) fn option(&self, call: &CallTerm<'a>, key: &str) -> Option<Value<'a>> {
        call.args.named(key).or_else(|| call.args.values().find_map(|value| self.field(value, key)))
    }

    /// What the function that was handed to `call` gave.
    pub(super) fn callback_result(&self, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let is_its_own = |event: &Event<'a>| {
            let mut outer =
                event.context.frames().skip_while(|frame| !matches!(frame, Frame::Call { .. })).skip(1).take(2);
            outer.any(|frame| matches!(frame, Frame::Callback { call: caller } if caller.span == call.span))
        };
        let mut results = self.events.iter().filter_map(|event| match event.kind {
            EventKind::Return(value) if is_its_own(event) => Some(value),
            _ => None,
        });
        results.next().filter(|first| results.all(|other| other.span == first.span))
    }

    pub(super) fn written_at(&self, span: Span) -> Option<&'a ir::Expr> {
        self.evaluator.borrow().written_at(span)
    }

    /// The expressions around the one at `span`, the innermost first.
    pub(super) fn written_outside(&self, span: Span) -> impl Iterator<Item = &'a ir::Expr> + use<'a> {
        self.evaluator.borrow().written_around(span).into_iter().filter(move |expr| expr.span != span)
    }

    /// The parameter that an argument's path names exactly.
    pub(super) fn parameter(&self, path: &str) -> Option<&PublishedParameter<'r>> {
        let find = |pick: fn(&PublishedParameter<'r>, &str) -> bool| {
            self.parameters.iter().find(|parameter| pick(parameter, path))
        };
        find(|parameter, path| parameter.declared == path).or_else(|| find(|parameter, path| parameter.path == path))
    }

    /// The innermost parameter that an argument's path starts with, and what follows it.
    pub(super) fn owner<'p>(&self, path: &'p str) -> Option<(&PublishedParameter<'r>, &'p str)> {
        let ends = [path.len()].into_iter().chain(path.rmatch_indices('.').map(|(at, _)| at));
        ends.into_iter().find_map(|end| Some((self.parameter(&path[..end])?, &path[end..])))
    }

    /// Visits `value` and all that it was made from. Gives whether `visit` stopped it.
    pub(super) fn walk(&self, value: Value<'a>, visit: &mut dyn FnMut(Value<'a>) -> Step) -> bool {
        self.walk_unseen(value, Parts::All, &mut Seen::default(), visit)
    }

    /// As [`Self::walk`], leaving out what cannot hold an argument.
    pub(super) fn walk_inputs(&self, value: Value<'a>, visit: &mut dyn FnMut(Value<'a>) -> Step) -> bool {
        self.walk_unseen(value, Parts::WithInputs, &mut Seen::default(), visit)
    }

    /// As [`Self::walk`], leaving out what earlier walks have been through.
    pub(super) fn walk_unseen(
        &self,
        value: Value<'a>,
        parts: Parts,
        seen: &mut Seen,
        visit: &mut dyn FnMut(Value<'a>) -> Step,
    ) -> bool {
        let is_wanted = |part: &Value<'a>| part.may_hold_input || parts == Parts::All;
        let mut pending = SmallVec::<[Value<'a>; TYPICAL_VISITS]>::new();
        pending.extend(Some(value).filter(is_wanted));
        for _ in 0..MAX_VISITS {
            let Some(value) = pending.pop() else { break };
            if address(value).is_some_and(|address| !seen.insert(address)) {
                continue;
            }
            match visit(value) {
                Step::Enter => self.each_part(value, |part| {
                    if is_wanted(&part) {
                        pending.push(part);
                    }
                }),
                Step::Skip => {}
                Step::Stop => return true,
            }
        }
        false
    }

    fn each_part(&self, value: Value<'a>, visit: impl FnMut(Value<'a>)) {
        match value.kind {
            Kind::List(list) if !list.is_shared() => list.each_value(visit),
            Kind::Object(object) if !object.is_shared() || object.is_request() => {
                object.values().into_iter().chain(object.rest.get()).for_each(visit);
            }
            Kind::Variant(variant) => variant.payload.into_iter().for_each(visit),
            Kind::Either(alternatives) => alternatives.iter().map(|choice| choice.value).for_each(visit),
            Kind::Term(term) => term.each_part(visit),
            _ => {}
        }
    }

    /// The first answer of `pick` among `value` and all that it was made from.
    pub(super) fn find<T>(&self, value: Value<'a>, mut pick: impl FnMut(Value<'a>) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.walk(value, &mut |part| {
            found = pick(part);
            if found.is_some() { Step::Stop } else { Step::Enter }
        });
        found
    }

    pub(super) fn contains(&self, value: Value<'a>, test: impl Fn(Value<'a>) -> bool) -> bool {
        self.find(value, |part| test(part).then_some(())).is_some()
    }

    /// The first argument that `value` depends on.
    pub(super) fn first_input(&self, value: Value<'a>) -> Option<&'a str> {
        self.find_input(value, |_| true)
    }

    fn find_input(&self, value: Value<'a>, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let mut found = None;
        self.walk_inputs(value, &mut |part| {
            found = part.input().filter(|path| is_wanted(path));
            if found.is_some() { Step::Stop } else { Step::Enter }
        });
        found
    }

    /// Whether `value` depends on the argument at `path`, or on a part of it.
    pub(super) fn depends_on(&self, value: Value<'a>, path: &str) -> bool {
        let search = || self.find_input(value, |input| is_within(input, path)).is_some();
        let Some(address) = address(value).filter(|_| value.may_hold_input) else { return search() };
        *self.dependencies.borrow_mut().entry((address, path.into())).or_insert_with(search)
    }

    /// How many of the project's functions lie between the author's handler and `context`; `None`
    /// in a wrapper around the handler.
    pub(super) fn depth(&self, context: &'a Context<'a>) -> Option<usize> {
        let mut depth = 0;
        for frame in context.frames() {
            match frame {
                Frame::Case { span } if *span == self.handler => return Some(depth),
                Frame::Call { closure, .. } if self.handler.contains(closure.def.span) => return Some(depth),
                Frame::Call { .. } => depth += 1,
                _ => {}
            }
        }
        None
    }
}

/// A function's name, or that of the variable or key that an unnamed one is assigned to.
pub(super) fn name_of<'a>(function: &Closure<'a>) -> &'a str {
    function.name().or_else(|| outline::assigned_name(function.scope.module.ir?, function.def.span)).unwrap_or_default()
}

pub(super) fn address(value: Value<'_>) -> Option<usize> {
    match value.kind {
        Kind::List(list) => Some(std::ptr::from_ref(list).addr()),
        Kind::Object(object) => Some(std::ptr::from_ref(object).addr()),
        Kind::Either(alternatives) => Some(alternatives.as_ptr().addr()),
        // These have no parts, and are too common to be worth remembering.
        Kind::Term(Term::External(_) | Term::Unknown) => None,
        Kind::Term(term) => Some(std::ptr::from_ref(term).addr()),
        _ => None,
    }
}

pub(super) fn is_within(path: &str, parent: &str) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The frames inside the innermost function.
pub(super) fn local_frames<'a>(context: &'a Context<'a>) -> impl Iterator<Item = &'a Frame<'a>> + Clone {
    context.frames().take_while(|frame| !matches!(frame, Frame::Call { .. }))
}

/// The project's functions on the stack, innermost first.
pub(super) fn functions<'a>(context: &'a Context<'a>) -> impl Iterator<Item = &'a Closure<'a>> + Clone {
    context.frames().filter_map(|frame| match frame {
        Frame::Call { closure, .. } => Some(*closure),
        _ => None,
    })
}

/// Each undecided condition on the way here, innermost first, and whether it holds.
pub(super) fn conditions<'a>(context: &'a Context<'a>) -> impl Iterator<Item = (Value<'a>, bool)> + Clone {
    context.frames().filter_map(|frame| match frame {
        Frame::Branch { condition, holds, .. } => Some((*condition, *holds)),
        _ => None,
    })
}

/// Each undecided choice on the way here, with the arm that was taken.
pub(super) fn arms<'a>(context: &'a Context<'a>) -> impl Iterator<Item = (Span, u32)> + Clone {
    context.frames().filter_map(arm_of)
}

pub(super) fn arm_of(frame: &Frame<'_>) -> Option<(Span, u32)> {
    match *frame {
        Frame::Branch { choice, arm, .. } => Some((choice, arm)),
        _ => None,
    }
}

/// The receiver, if there is one, and the arguments.
pub(super) fn operands<'a>(call: &CallTerm<'a>) -> impl Iterator<Item = Value<'a>> + Clone + use<'a> {
    call.method().map(|(receiver, _)| receiver).into_iter().chain(call.args.values())
}

/// This call and those before it in a chain of methods, last first.
pub(super) fn chain<'a>(call: &'a CallTerm<'a>) -> impl Iterator<Item = &'a CallTerm<'a>> + Clone {
    std::iter::successors(Some(call), |call| call.method()?.0.alternatives().find_map(Value::call))
}
