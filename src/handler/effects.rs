//! What a handler does to files, databases, the network, processes and shared state.

use super::claims::argument_of;
use super::incidental::{MEMOS, is_passing_file, is_temporary_table};
use super::operation::Operation;
use super::run::{Run, conditions};
use super::text::outline;
use super::unreachable::is_unreachable;
use crate::eval::{CallTerm, Context, Event, EventKind, Flavor, Frame, Kind, Mutation, Term, Value, Write};
use crate::model::{Action, Effect, EffectDetail, FileAccess, HttpMethod, MemoryChange, Target};
use crate::syntax::ir::UnaryOp;
use crate::text::{HOLE, verb_in};

/// A library call with what it does.
pub(super) struct CallSite<'r, 'a> {
    pub call: &'a CallTerm<'a>,
    pub event: &'r Event<'a>,
    pub operation: Operation<'a>,
}

impl CallSite<'_, '_> {
    /// Whether it calls a library's function, and no client, and does not wait for it.
    pub(super) fn is_plain_function(&self) -> bool {
        self.call.callee.external().is_some() && !self.call.is_awaited && matches!(self.operation, Operation::Unknown)
    }
}

impl<'r, 'a> Run<'r, 'a> {
    pub(super) fn call_sites(&self) -> Vec<CallSite<'r, 'a>> {
        let mut sites = Vec::with_capacity(self.calls().count());
        sites.extend(self.calls().map(|(call, event)| CallSite { call, event, operation: self.operation(call) }));
        sites
    }

    /// Whether a call that the tool waits for, outside its set-up, is wholly unknown.
    pub(super) fn is_unknown_work(&self, site: &CallSite<'r, 'a>) -> bool {
        site.call.is_awaited && matches!(site.operation, Operation::Unknown) && !self.is_in_set_up(site.event.context)
    }

    pub(super) fn effects(&self, sites: &[CallSite<'r, 'a>]) -> Vec<Effect> {
        let mut effects: Vec<Effect> = Vec::new();
        let of_calls = sites.iter().filter_map(|site| self.effect_of_call(site, sites));
        for effect in of_calls.chain(self.events.iter().filter_map(|event| self.effect_of_write(event))) {
            match effects.iter_mut().find(|known| known.span == effect.span && known.action == effect.action) {
                Some(same) => {
                    same.is_incidental &= effect.is_incidental;
                    same.is_certain |= effect.is_certain;
                    same.only_with.take_if(|flag| Some(&*flag) != effect.only_with.as_ref());
                }
                None => effects.push(effect),
            }
        }
        effects
    }

    fn effect_of_call(&self, site: &CallSite<'r, 'a>, all: &[CallSite<'r, 'a>]) -> Option<Effect> {
        let CallSite { call, event, operation } = site;
        let (target, action, detail, is_certain, is_scratch) = match operation {
            Operation::Log => return None,
            Operation::File { access, path } => {
                let action = &access.action();
                let is_scratch = *action > Action::Read && path.is_some_and(|path| self.is_scratch_path(path));
                let is_scratch = is_scratch || (*action == Action::Delete && self.is_tidying(site));
                let is_scratch = is_scratch || (*action > Action::Read && is_passing_file(site, all));
                let is_scratch = is_scratch || self.is_signing_in(site);
                // A helper that keeps the server's own folder private.
                let is_scratch = is_scratch
                    || (call.name() == Some("chmod")
                        && self.depth(event.context) != Some(0)
                        && path.is_some_and(|path| self.first_input(path).is_none()));
                let is_rewrite = *access == FileAccess::Overwrite && self.saves_own_store(site, all);
                let access = if is_rewrite { FileAccess::Rewrite } else { *access };
                (Target::File, access.action(), EffectDetail::File { access, name: file_name(*path) }, true, is_scratch)
            }
            Operation::Folder => {
                let is_named_by_caller = super::run::operands(call).next().and_then(argument_of).is_some();
                let is_asked_for =
                    is_named_by_caller || verb_in(&self.words).is_some_and(|(_, action)| action == Action::Add);
                (Target::File, Action::Add, EffectDetail::Folder, true, !is_asked_for)
            }
            Operation::Sql { statement: Some(statement), text } => {
                let is_scratch = statement.action > Action::Read
                    && (statement.is_set_up
                        || self.is_scratch(&statement.table)
                        || is_temporary_table(*text, &statement.table, all)
                        || self.is_on_temporary_database(site));
                let table = (!statement.table.is_empty()).then(|| statement.table.clone());
                (
                    Target::Database,
                    statement.action,
                    EffectDetail::Statement { verb: statement.verb, table },
                    true,
                    is_scratch,
                )
            }
            Operation::Sql { .. } => (Target::Database, Action::Run, EffectDetail::Query, false, false),
            Operation::Http { method, .. } => {
                let (action, is_certain) = match method {
                    Some(HttpMethod::Get | HttpMethod::Head | HttpMethod::Options) => (Action::Read, true),
                    Some(HttpMethod::Put | HttpMethod::Patch) => (Action::Change, true),
                    Some(HttpMethod::Delete) => (Action::Delete, true),
                    Some(HttpMethod::Post) => {
                        self.graphql_action(call).map_or((Action::Add, false), |action| (action, true))
                    }
                    None => (Action::Run, false),
                };
                let is_tidying =
                    action == Action::Delete && (self.is_tidying(site) || self.ends_own_session(site, all));
                (
                    Target::Network,
                    action,
                    EffectDetail::Request(*method),
                    is_certain,
                    is_tidying || self.is_signing_in(site),
                )
            }
            Operation::Process(process) => {
                let (action, detail) = process.effect();
                let is_scratch = action > Action::Run
                    && process
                        .command
                        .last()
                        .filter(|word| word.as_str().is_none())
                        .into_iter()
                        .copied()
                        .chain(self.option(call, "cwd"))
                        .any(|place| self.is_temporary_path(place));
                (Target::Process, action, detail, action != Action::Run, is_scratch)
            }
            _ if shared_mutation(call).is_some() && self.is_on_own_copy(site) => return None,
            _ if let Some(mutation) = shared_mutation(call) => {
                return self.memory_effect(event, call.callee, call.subject(), mutation, call.args.values().last());
            }
            Operation::Command { target, action, is_certain, hands_over } => {
                let name = call.name().unwrap_or("");
                let subject = if call.method().is_some() && !call.subject().is_empty() { call.subject() } else { "" };
                // What a reader stores for a limited time is its cache.
                let expires = matches!(name, "setex" | "setEx" | "psetex")
                    || (name == "set" && ["ex", "px", "EX", "PX"].iter().any(|key| self.option(call, key).is_some()));
                let receiver = (!subject.is_empty()).then(|| subject.into());
                let detail = EffectDetail::Command { receiver, method: name.into(), hands_over: *hands_over };
                (*target, *action, detail, *is_certain, self.is_scratch(subject) || (expires && self.is_reader()))
            }
            Operation::Pure | Operation::Unknown => return None,
        };
        // Deleting the very file that the caller names is nobody's upkeep.
        let is_asked_for = action == Action::Delete
            && matches!(operation, Operation::File { path: Some(path), .. } if argument_of(*path).is_some());
        let is_incidental = self.is_in_set_up(event.context)
            || (action > Action::Read && (is_scratch || (!is_asked_for && self.is_upkeep(event.context, action))));
        let only_with = if action > Action::Read { self.switch(event.context) } else { None };
        let is_guess = |(condition, _): (Value<'a>, bool)| matches!(condition.term(), Some(Term::Guess));
        let is_certain = is_certain
            && !conditions(event.context).any(is_guess)
            && (action == Action::Read || !(self.is_rehearsed(site, all) || is_unreachable(self, event.context)));
        Some(Effect { target, action, detail, span: event.span, is_certain, is_incidental, only_with })
    }

    /// What the GraphQL document in a request does.
    fn graphql_action(&self, request: &CallTerm<'a>) -> Option<Action> {
        request.args.values().find_map(|body| {
            self.find(body, |part| {
                let text = part.as_str().filter(|text| text.contains('{'))?;
                match text.trim_start().split([' ', '(', '{', '\n']).next()? {
                    "mutation" => Some(Action::Change),
                    "query" => Some(Action::Read),
                    _ => None,
                }
            })
        })
    }

    pub(super) fn effect_of_write(&self, event: &Event<'a>) -> Option<Effect> {
        let EventKind::Write(&Write { target, name, mutation, value }) = event.kind else { return None };
        let outlives = match target.kind {
            Kind::Term(_) | Kind::Either(_) => target.alternatives().any(is_shared_state),
            // The request is made before the call, and ends with it.
            Kind::Object(object) => object.flavor != Flavor::Handle || object.library.is_some(),
            _ => true,
        };
        outlives.then(|| self.memory_effect(event, target, name, mutation, value)).flatten()
    }

    fn memory_effect(
        &self,
        event: &Event<'a>,
        target: Value<'a>,
        name: &str,
        mutation: Mutation,
        value: Option<Value<'a>>,
    ) -> Option<Effect> {
        let (action, change) = match mutation {
            Mutation::Set => (Action::Change, MemoryChange::Set),
            Mutation::Add => (Action::Add, MemoryChange::Add),
            Mutation::Remove => (Action::Delete, MemoryChange::Remove),
            Mutation::Clear => (Action::Delete, MemoryChange::Clear),
        };
        let depth = self.depth(event.context);
        let is_near = depth.is_some_and(|depth| depth <= 1);
        let stores_input = value.is_some_and(|stored| self.first_input(stored).is_some());
        // What a helper keeps without being given an argument is its own bookkeeping, unless the tool is named for it.
        let is_told = depth == Some(0) || stores_input || self.is_given_input(event.context);
        let named = verb_in(&self.words)
            .filter(|(verb, _)| is_told || self.words.last().is_none_or(|last| last != verb) || self.words.len() <= 2);
        let is_meant = match (named.map(|(_, action)| action), mutation) {
            _ if depth == Some(0) && self.switch(event.context).is_some() => true,
            // A reader that stores something is remembering its answer.
            (Some(Action::Read), Mutation::Set) => false,
            (Some(Action::Read), _) => depth == Some(0) && !value.is_some_and(|stored| self.is_fetched(stored)),
            (None | Some(Action::Run), Mutation::Set) => is_near && stores_input,
            (None | Some(Action::Run), _) => is_near && is_told,
            _ => is_near || stores_input,
        };
        Some(Effect {
            target: Target::Memory,
            action,
            detail: EffectDetail::Memory { change, name: (!name.is_empty()).then(|| name.into()) },
            span: event.span,
            is_certain: !is_made_by_a_call(target),
            is_incidental: !is_meant
                || self.is_kept_for_the_call(name)
                || (mutation == Mutation::Remove && depth != Some(0) && self.is_by_the_clock(event.context))
                || MEMOS.is_in_name(name)
                || (mutation == Mutation::Set && self.is_connection(name))
                || (depth != Some(0) && value.is_some_and(is_clock_reading))
                || ((!stores_input || named.is_none()) && self.is_first_use(event.context))
                || self.is_scratch(name)
                || self.is_in_set_up(event.context),
            only_with: self.switch(event.context),
        })
    }

    /// Whether a value is made from an answer that the call has waited for.
    fn is_fetched(&self, value: Value<'a>) -> bool {
        self.contains(value, |part| part.call().is_some_and(|call| call.is_awaited))
    }

    /// Whether the innermost test goes by the time, as that before dropping an expired entry does.
    fn is_by_the_clock(&self, context: &'a Context<'a>) -> bool {
        let tells_the_time = |part: Value<'a>| {
            is_clock_reading(part) || matches!(part.term(), Some(Term::Member(_, name)) if name.ends_with("xpired"))
        };
        matches!(*context.frame, Frame::Branch { condition, is_after: false, .. } if self.contains(condition, tells_the_time))
    }

    /// Whether the innermost function was called with something that depends on an argument.
    fn is_given_input(&self, context: &'a Context<'a>) -> bool {
        let call =
            context.frames().find_map(|frame| if let Frame::Call { args, .. } = frame { Some(*args) } else { None });
        call.is_some_and(|args| args.values().any(|value| self.first_input(value).is_some()))
    }

    /// The flag that must be set for evaluation to get here.
    fn switch(&self, context: &'a Context<'a>) -> Option<String> {
        conditions(context).find_map(|(condition, holds)| {
            let (flag, holds) = match condition.term() {
                Some(Term::Unary(UnaryOp::Not, inner)) => (*inner, !holds),
                _ => (condition, holds),
            };
            let parameter = self.parameter(argument_of(flag).filter(|_| holds)?.path)?;
            (parameter.types == ["boolean"]).then(|| parameter.path.clone())
        })
    }
}

fn file_name(path: Option<Value<'_>>) -> Option<String> {
    let made_from = |path: Value<'_>| {
        path.call().filter(|maker| maker.name() == Some("Path")).and_then(|maker| maker.args.at(0)).map(outline)
    };
    let text = path.map(|path| made_from(path).unwrap_or_else(|| outline(path))).unwrap_or_default();
    match text.rsplit('/').next() {
        Some(name) if !name.is_empty() && !text.contains(HOLE) => Some(name.to_owned()),
        _ => None,
    }
}

/// Whether a value is, or lies in, something that outlives the call.
fn is_shared_state(mut value: Value<'_>) -> bool {
    loop {
        value = match value.untyped().kind {
            Kind::Term(Term::Shared(_)) => return true,
            Kind::Object(object) => return object.outlives_call() && object.library.is_none(),
            Kind::List(list) => return list.outlives_call(),
            Kind::Term(Term::Member(inner, _) | Term::Index(inner, _) | Term::Element(inner)) => *inner,
            Kind::Term(Term::Call(call))
                if matches!(call.name(), Some("write" | "entry" | "get" | "get_mut" | "map_err")) =>
            {
                call.callee
            }
            _ => return false,
        };
    }
}

/// Whether a value lies in something that a handler makes and keeps. That may as well be a cache, or a copy.
fn is_made_by_a_call(value: Value<'_>) -> bool {
    value.alternatives().flat_map(Value::sources).any(|whole| match whole.untyped().kind {
        Kind::Object(object) => object.outlives_call() && !object.is_shared(),
        Kind::List(list) => list.outlives_call() && !list.is_shared(),
        _ => false,
    })
}

fn is_clock_reading(value: Value<'_>) -> bool {
    value
        .call()
        .and_then(CallTerm::name)
        .is_some_and(|name| matches!(name, "now" | "time" | "monotonic" | "perf_counter"))
}

fn is_shared_collection(value: Value<'_>) -> bool {
    is_shared_state(value) && value.origin().is_none_or(|origin| matches!(origin.package, "" | "std" | "tokio"))
}

/// What a call does to a collection that outlives it.
pub(super) fn shared_mutation(call: &CallTerm<'_>) -> Option<Mutation> {
    let (receiver, method) = call.method()?;
    let mutation = match method {
        "append" | "push" | "push_back" | "extend" | "insert" | "fetch_add" => Mutation::Add,
        "remove" | "pop" | "pop_front" | "retain" | "splice" => Mutation::Remove,
        "clear" => Mutation::Clear,
        "sort" | "sort_by" | "sort_by_key" | "sort_unstable" | "reverse" => Mutation::Set,
        _ => return None,
    };
    is_shared_collection(receiver).then_some(mutation)
}
