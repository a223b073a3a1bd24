//! What a handler does to files, databases, the network, processes and shared state.

use super::guards::subject;
use super::library::Operation;
use super::run::{Run, arms, conditions, functions};
use super::text::{HOLE, outline};
use super::verbs::verb_in;
use super::vocabulary::Vocabulary;
use crate::eval::{CallTerm, Context, Event, EventKind, Frame, Kind, Mutation, Term, Value};
use crate::model::{Action, Effect, Resource};
use crate::syntax::ir::{BinaryOp, UnaryOp};

/// A library call with what it does.
pub struct Deed<'r, 'a> {
    pub call: &'a CallTerm<'a>,
    pub event: &'r Event<'a>,
    pub operation: Operation<'a>,
}

/// What is written to these is not the tool's work.
static SCRATCH: Vocabulary = Vocabulary::new(
    "cache caches cached caching memo log logs logger logging audit tmp temp tempfile tmpdir tempdir temporary mkdtemp
     mkstemp gettempdir telemetry metrics analytics stats usage lock locks pending inflight limiter throttle",
);
/// Functions that get a connection or a session ready.
static SET_UP: Vocabulary = Vocabulary::new(
    "ensure init initialize initialise setup connect connection migrate auth authenticate oauth token tokens credentials
     client instance cleanup evict constructor",
);

impl<'r, 'a> Run<'r, 'a> {
    pub fn deeds(&self) -> Vec<Deed<'r, 'a>> {
        self.calls().map(|(call, event)| Deed { call, event, operation: self.operation(call) }).collect()
    }

    pub fn effects(&self, deeds: &[Deed<'r, 'a>]) -> Vec<Effect> {
        let mut effects: Vec<Effect> = Vec::new();
        let of_calls = deeds.iter().filter_map(|deed| self.effect_of_call(deed, deeds));
        for effect in of_calls.chain(self.events.iter().filter_map(|event| self.effect_of_write(event))) {
            match effects.iter_mut().find(|it| it.span == effect.span && it.action == effect.action) {
                Some(same) => {
                    same.is_incidental &= effect.is_incidental;
                    same.only_with.take_if(|flag| Some(&*flag) != effect.only_with.as_ref());
                }
                None => effects.push(effect),
            }
        }
        effects
    }

    fn effect_of_call(&self, deed: &Deed<'r, 'a>, all: &[Deed<'r, 'a>]) -> Option<Effect> {
        let Deed { call, event, operation } = deed;
        let name = call.name().unwrap_or("");
        let (resource, action, summary, is_certain, is_scratch) = match operation {
            Operation::Log => return None,
            Operation::File { action, verb, path, .. } => {
                let is_scratch = *action > Action::Read && path.is_some_and(|path| self.is_scratch_path(path));
                let is_scratch = is_scratch || (*action == Action::Delete && self.is_tidying(deed));
                let is_scratch = is_scratch || (*action > Action::Read && is_passing_file(deed, all));
                let (action, verb) = match *action == Action::Overwrite && self.saves_own_store(deed, all) {
                    true => (Action::Change, "rewrites"),
                    false => (*action, *verb),
                };
                (Resource::File, action, format!("{verb} {}", file_name(*path)), true, is_scratch)
            }
            Operation::Folder => {
                let is_asked_for = verb_in(&self.words).is_some_and(|(_, action)| action == Action::Add);
                (Resource::File, Action::Add, "makes a folder".to_owned(), true, !is_asked_for)
            }
            Operation::Sql { statement: Some(statement), .. } => {
                let is_scratch = statement.is_set_up || self.is_scratch(&statement.table);
                (Resource::Database, statement.action, statement.summary.clone(), true, is_scratch)
            }
            Operation::Sql { .. } => (Resource::Database, Action::Run, "runs a query".to_owned(), false, false),
            Operation::Http { method, .. } => {
                let (action, is_certain) = match method.as_str() {
                    "GET" | "HEAD" | "OPTIONS" => (Action::Read, true),
                    "PUT" | "PATCH" => (Action::Change, true),
                    "DELETE" => (Action::Delete, true),
                    "POST" => self.graphql_action(call).map_or((Action::Add, false), |action| (action, true)),
                    _ => (Action::Run, false),
                };
                let method = if action == Action::Run { "request" } else { method };
                let is_tidying =
                    action == Action::Delete && (self.is_tidying(deed) || self.ends_own_session(deed, all));
                (Resource::Network, action, format!("sends an HTTP {method}"), is_certain, is_tidying)
            }
            Operation::Process(process) => {
                let (action, summary) = process.effect();
                (Resource::Process, action, summary, action != Action::Run, false)
            }
            _ if mutation_by(name).is_some() && call.method().is_some_and(|(it, _)| is_shared_collection(it)) => {
                return self.memory_effect(event, call.subject, mutation_by(name)?, call.args.values().last());
            }
            Operation::Command { resource, action, is_certain } => {
                let subject = if call.method().is_some() && !call.subject.is_empty() { call.subject } else { "" };
                let summary = format!("calls {subject}{}{name}", if subject.is_empty() { "" } else { "." });
                (*resource, *action, summary, *is_certain, self.is_scratch(subject))
            }
            Operation::Pure | Operation::Unknown => return None,
        };
        let is_incidental = self.is_in_set_up(event.context)
            || (action > Action::Read && (is_scratch || self.is_upkeep(event.context, action)));
        let only_with = if action > Action::Read { self.switch(event.context) } else { None };
        Some(Effect { resource, action, summary, span: event.span, is_certain, is_incidental, only_with })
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

    fn effect_of_write(&self, event: &Event<'a>) -> Option<Effect> {
        let EventKind::Write { target, name, mutation, value } = event.kind else { return None };
        let outlives = match target.kind {
            Kind::Term(_) | Kind::Either(_) => target.alternatives().any(is_shared_state),
            _ => true,
        };
        outlives.then(|| self.memory_effect(event, name, mutation, value)).flatten()
    }

    fn memory_effect(
        &self,
        event: &Event<'a>,
        name: &str,
        mutation: Mutation,
        value: Option<Value<'a>>,
    ) -> Option<Effect> {
        let (action, verb) = match mutation {
            Mutation::Set => (Action::Change, "changes"),
            Mutation::Add => (Action::Add, "adds to"),
            Mutation::Remove => (Action::Delete, "removes from"),
            Mutation::Clear => (Action::Delete, "clears"),
        };
        let is_near = self.depth(event.context).is_some_and(|depth| depth <= 1);
        let is_meant = match (verb_in(&self.words).map(|(_, action)| action), mutation) {
            // A reader that stores something is remembering its answer.
            (Some(Action::Read), Mutation::Set) => false,
            (Some(Action::Read), _) => self.depth(event.context) == Some(0),
            (None | Some(Action::Run), Mutation::Set) => {
                is_near && value.is_some_and(|it| self.first_input(it).is_some())
            }
            (None | Some(Action::Run), _) => is_near,
            _ => is_near || value.is_some_and(|it| self.first_input(it).is_some()),
        };
        Some(Effect {
            resource: Resource::Memory,
            action,
            summary: format!("{verb} {}", if name.is_empty() { "shared state" } else { name }),
            span: event.span,
            is_certain: true,
            is_incidental: !is_meant || self.is_scratch(name) || self.is_in_set_up(event.context),
            only_with: self.switch(event.context),
        })
    }

    /// Whether a name is that of a log or cache which the tool is not itself about.
    fn is_scratch(&self, name: &str) -> bool {
        SCRATCH.is_in_name(name) && !self.manages(&SCRATCH)
    }

    fn manages(&self, things: &Vocabulary) -> bool {
        things.has_any(&self.words) && verb_in(&self.words).is_none_or(|(_, action)| action != Action::Read)
    }

    fn is_scratch_path(&self, path: Value<'a>) -> bool {
        self.contains(path, |part| match part.kind {
            Kind::Str(text) => text.len() < 200 && self.is_scratch(text),
            Kind::Term(Term::External(external)) => self.is_scratch(external.path),
            Kind::Term(Term::Member(_, name) | Term::Shared(name)) => self.is_scratch(name),
            _ => false,
        })
    }

    /// Whether this is in a wrapper, or in a helper that caches, logs or connects.
    fn is_in_set_up(&self, context: &'a Context<'a>) -> bool {
        let Some(depth) = self.depth(context) else { return true };
        let mut helpers = functions(context).take(depth);
        helpers.any(|helper| {
            let (name, class) = (&self.name_of(helper), helper.owner.map_or("", |class| class.name()));
            self.is_scratch(name) || self.is_scratch(class) || (SET_UP.is_in_name(name) && !self.manages(&SET_UP))
        })
    }

    /// Whether a reader's helper writes only on some calls, as when it refreshes a stale index or
    /// keeps what it has fetched.
    fn is_upkeep(&self, context: &'a Context<'a>, action: Action) -> bool {
        let is_reader = verb_in(&self.words).is_some_and(|(_, action)| action == Action::Read);
        let is_by_state = |frame: &Frame<'a>| match frame {
            Frame::Branch { condition, holds, .. } => {
                let is_chosen = matches!(condition.term(), Some(Term::Unknown)) || subject(*condition).is_some();
                let is_remembered = |part: Value<'a>| {
                    matches!(part.term(), Some(Term::Shared(_)))
                        || part.call().and_then(CallTerm::name).is_some_and(|it| it.starts_with("exists"))
                };
                !is_chosen
                    && ((action != Action::Delete && is_absence(*condition, *holds))
                        || self.contains(*condition, is_remembered))
            }
            Frame::Catch { .. } => true,
            _ => false,
        };
        is_reader && self.depth(context).is_some_and(|depth| depth > 0) && context.frames().any(is_by_state)
    }

    /// Whether a tool that makes or changes something only clears away what may be left of that work.
    fn is_tidying(&self, deed: &Deed<'r, 'a>) -> bool {
        let builds = verb_in(&self.words).is_some_and(|(_, action)| matches!(action, Action::Add | Action::Change));
        let is_undoing = deed.event.context.frames().any(|frame| matches!(frame, Frame::Catch { .. } | Frame::Finally));
        let is_remote = self.depth(deed.event.context).is_some_and(|depth| depth >= 3);
        is_undoing || (builds && (is_remote || deed.call.args.named("missing_ok").is_some()))
    }

    /// Whether a tool that is not meant to delete removes what an earlier POST of the same call made.
    fn ends_own_session(&self, deed: &Deed<'r, 'a>, all: &[Deed<'r, 'a>]) -> bool {
        let Operation::Http { url: Some(url), .. } = deed.operation else { return false };
        let is_post = |it: &&Deed<'r, 'a>| matches!(&it.operation, Operation::Http { method, .. } if method == "POST");
        verb_in(&self.words).is_none_or(|(_, action)| action != Action::Delete)
            && before(deed, all).filter(is_post).any(|post| {
                self.first_input(url).is_none()
                    && self.contains(url, |part| part.call().is_some_and(|it| it.span == post.call.span))
            })
    }

    /// Whether a file of the server's own is read and then written back, which changes it and loses nothing.
    fn saves_own_store(&self, deed: &Deed<'r, 'a>, all: &[Deed<'r, 'a>]) -> bool {
        let Some(path) = file_of(deed, Action::Overwrite).filter(|it| self.first_input(*it).is_none()) else {
            return false;
        };
        let is_read = |it: &&Deed<'r, 'a>| matches!(it.operation, Operation::File { is_content: true, .. });
        before(deed, all).filter(is_read).filter_map(|it| file_of(it, Action::Read)).any(|it| is_same_path(it, path))
    }

    /// The flag that must be set for evaluation to get here.
    fn switch(&self, context: &'a Context<'a>) -> Option<String> {
        conditions(context).find_map(|(condition, holds)| {
            let (flag, holds) = match condition.term() {
                Some(Term::Unary(UnaryOp::Not, inner)) => (*inner, !holds),
                _ => (condition, holds),
            };
            let parameter = self.parameter(subject(flag).filter(|_| holds)?.path)?;
            (parameter.types == ["boolean"]).then(|| parameter.path.clone())
        })
    }
}

fn before<'d, 'r, 'a>(deed: &'d Deed<'r, 'a>, all: &'d [Deed<'r, 'a>]) -> impl Iterator<Item = &'d Deed<'r, 'a>> {
    all.iter().take_while(move |it| !std::ptr::eq(*it, deed))
}

/// The file that a call does this to.
fn file_of<'a>(deed: &Deed<'_, 'a>, wanted: Action) -> Option<Value<'a>> {
    match deed.operation {
        Operation::File { action, path, .. } if action == wanted => path,
        _ => None,
    }
}

fn is_same_path<'a>(one: Value<'a>, other: Value<'a>) -> bool {
    match (one.untyped().term(), other.untyped().term()) {
        (Some(Term::Shared(ours)), Some(Term::Shared(theirs))) => ours == theirs,
        _ => one.untyped().is(other.untyped()),
    }
}

/// Whether a call writes or deletes a file that this run makes and then removes.
fn is_passing_file<'r, 'a>(deed: &Deed<'r, 'a>, all: &[Deed<'r, 'a>]) -> bool {
    let makes = |it: &Deed<'r, 'a>, path: Value<'a>| match &it.operation {
        // A command that is handed the caller's file reads it; one that is handed our own name fills it.
        Operation::Process(process) => path.as_str().is_some() && process.command.iter().any(|word| word.is(path)),
        _ => file_of(it, Action::Overwrite).is_some_and(|written| is_same_path(written, path)),
    };
    // One arm of a choice may write what another deletes.
    let follows = |later: &Deed<'r, 'a>, earlier: &Deed<'r, 'a>| {
        let open: Vec<_> = arms(later.event.context).collect();
        arms(earlier.event.context).all(|ours| open.iter().all(|theirs| ours.0 != theirs.0 || ours.1 == theirs.1))
    };
    match (file_of(deed, Action::Delete), file_of(deed, Action::Overwrite)) {
        (Some(path), _) => before(deed, all).any(|it| makes(it, path) && follows(deed, it)),
        (_, Some(path)) => all.iter().skip(before(deed, all).count()).any(|later| {
            let is_sure = || arms(later.event.context).all(|arm| arms(deed.event.context).any(|it| it == arm));
            file_of(later, Action::Delete).is_some_and(|it| is_same_path(it, path)) && is_sure()
        }),
        _ => false,
    }
}

/// Whether a condition says that something was not found.
fn is_absence(condition: Value<'_>, holds: bool) -> bool {
    match condition.term() {
        Some(Term::Unary(UnaryOp::Not, inner)) => is_absence(*inner, !holds),
        Some(Term::Binary(BinaryOp::Equal, _, other)) => holds && other.is_nullish(),
        Some(Term::Binary(BinaryOp::NotEqual, _, other)) => !holds && other.is_nullish(),
        Some(Term::Binary(op, ..)) => *op == BinaryOp::In && !holds,
        _ => !holds,
    }
}

fn file_name(path: Option<Value<'_>>) -> String {
    let made_from =
        |path: Value<'_>| path.call().filter(|it| it.name() == Some("Path")).and_then(|it| it.args.at(0)).map(outline);
    let text = path.map(|path| made_from(path).unwrap_or_else(|| outline(path))).unwrap_or_default();
    match text.rsplit('/').next() {
        Some(name) if !name.is_empty() && !text.contains(HOLE) => name.to_owned(),
        _ => "a file".to_owned(),
    }
}

/// Whether a value is, or lies in, something that outlives the call.
fn is_shared_state(mut value: Value<'_>) -> bool {
    loop {
        value = match value.untyped().kind {
            Kind::Term(Term::Shared(_)) => return true,
            Kind::Object(object) => return object.is_shared() && object.library.is_none(),
            Kind::List(list) => return list.is_shared(),
            Kind::Term(Term::Member(inner, _) | Term::Index(inner, _) | Term::Element(inner)) => *inner,
            Kind::Term(Term::Call(call)) if matches!(call.name(), Some("write" | "entry" | "get" | "get_mut")) => {
                call.callee
            }
            _ => return false,
        };
    }
}

fn is_shared_collection(value: Value<'_>) -> bool {
    is_shared_state(value) && value.origin().is_none_or(|origin| matches!(origin.package, "" | "std" | "tokio"))
}

fn mutation_by(method: &str) -> Option<Mutation> {
    match method {
        "append" | "push" | "push_back" | "extend" | "insert" | "fetch_add" => Some(Mutation::Add),
        "remove" | "pop" | "pop_front" | "retain" | "splice" => Some(Mutation::Remove),
        "clear" => Some(Mutation::Clear),
        _ => None,
    }
}
