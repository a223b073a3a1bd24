//! Tells a tool's own work from the logs, caches, temporary files and set-up around it.

use super::claims::argument_of;
use super::effects::CallSite;
use super::operation::Operation;
use super::run::{Run, Step, arms, chain, functions, local_frames, name_of};
use super::text::{is_text, outline, pieces};
use super::wording::is_message;
use crate::eval::{CallTerm, Closure, Context, Event, EventKind, Frame, Kind, Mutation, Term, Value, Write, last_name};
use crate::model::{Action, FileAccess, HttpMethod};
use crate::syntax::ir::{BinaryOp, Expr, ExprKind, PatternKind, Stmt, StmtKind, UnaryOp};
use crate::syntax::outline::Node;
use crate::text::{Vocabulary, verb_in};

/// What is written to these is not the tool's work.
static SCRATCH: Vocabulary = Vocabulary::new(
    "cache caches cached caching memo log logs logger logging audit tmp temp tempfile tmpdir tempdir temporary mkdtemp
     mkstemp gettempdir devnull telemetry metrics analytics stats usage lock locks limiter throttle",
);
/// Calls that wait their turn, in memory. A file of this name holds the user's work.
static WAITING: Vocabulary = Vocabulary::new("pending queue inflight");
static TEMPORARY: Vocabulary = Vocabulary::new("tempfile tmpdir tempdir temp mkdtemp");
static MAKES_TEMPORARY: Vocabulary =
    Vocabulary::new("mkstemp mkdtemp mkdtempSync NamedTemporaryFile TemporaryDirectory");
/// Tables in memory that only spare the server from doing something twice, or too often.
pub(super) static MEMOS: Vocabulary = Vocabulary::new("verified warned initialized initialised visited rate ratelimit");
static CONNECTIONS: Vocabulary = Vocabulary::new("client conn connection");
static SWITCHES: Vocabulary = Vocabulary::new("configure disconnect close switch use select set");
/// Functions that get a connection or a session ready.
static SET_UP: Vocabulary = Vocabulary::new(
    "ensure init initialize initialise setup conn connect connection migrate auth authenticate login signin oauth token tokens credentials
     client instance cleanup evict constructor",
);

impl<'r, 'a> Run<'r, 'a> {
    /// Whether a name is that of a log or cache which the tool is not itself about.
    pub(super) fn is_scratch(&self, name: &str) -> bool {
        self.is_scratch_file(name) || (WAITING.is_in_name(name) && !self.manages(&WAITING))
    }

    /// Whether a variable is named for what the tool talks through, and the tool is not about that.
    pub(super) fn is_connection(&self, variable: &str) -> bool {
        CONNECTIONS.has(variable.trim_start_matches('_')) && !self.manages(&SET_UP) && !self.manages(&SWITCHES)
    }

    fn is_scratch_file(&self, name: &str) -> bool {
        SCRATCH.is_in_name(name) && !self.manages(&SCRATCH)
    }

    /// Whether the tool is named for a log, a cache or a queue, so that a change to one may be its work.
    pub(super) fn is_about_scratch(&self) -> bool {
        SCRATCH.has_any(&self.words) || WAITING.has_any(&self.words)
    }

    pub(super) fn is_reader(&self) -> bool {
        verb_in(&self.words).is_some_and(|(_, action)| action == Action::Read)
    }

    fn manages(&self, things: &Vocabulary) -> bool {
        things.has_any(&self.words) && verb_in(&self.words).is_none_or(|(_, action)| action != Action::Read)
    }

    pub(super) fn is_scratch_path(&self, path: Value<'a>) -> bool {
        self.contains(path, |part| match part.kind {
            Kind::Str(text) => text.starts_with("/dev/") || (text.len() < 200 && self.is_scratch_file(text)),
            Kind::Term(Term::External(external)) => self.is_scratch_file(external.path),
            Kind::Term(Term::Member(_, name) | Term::Shared(name)) => self.is_scratch_file(name),
            _ => false,
        })
    }

    pub(super) fn is_temporary_path(&self, path: Value<'a>) -> bool {
        self.contains(path, |part| part.external().is_some_and(|item| TEMPORARY.is_in_name(item.path)))
    }

    /// Whether a statement runs on a database that this call makes for it, in a file or in memory.
    pub(super) fn is_on_temporary_database(&self, site: &CallSite<'r, 'a>) -> bool {
        let is_here = |call: &CallTerm<'a>| functions(site.event.context).any(|it| it.def.span.contains(call.span));
        let is_made_here = |call: &CallTerm<'a>| call.name().is_some_and(|it| MAKES_TEMPORARY.has(it)) && is_here(call);
        let Some(opening) = chain(site.call).skip(1).last() else { return false };
        let is_opened_now = || self.calls().any(|(call, _)| call.span == opening.span);
        let is_kept = || self.writes().filter_map(|write| write.value?.call()).any(|it| it.span == opening.span);
        let is_passing = || is_opened_now() && !is_kept();
        let is_temporary = |path: Value<'a>| {
            (path.as_str() == Some(":memory:") && is_passing())
                || self.contains(path, |part| part.call().is_some_and(is_made_here))
        };
        match opening.args.at(0) {
            Some(path) => path.alternatives().all(is_temporary),
            None => opening.name() == Some("open_in_memory") && is_passing(),
        }
    }

    /// Whether a write is rolled back in any case, or asks its service for a dry run.
    pub(super) fn is_rehearsed(&self, site: &CallSite<'r, 'a>, all: &[CallSite<'r, 'a>]) -> bool {
        let says = |other: &CallSite<'r, 'a>, word: &str| {
            let statement = other.call.args.at(0).and_then(Value::as_str);
            other.call.name().into_iter().chain(statement).any(|it| it.eq_ignore_ascii_case(word))
        };
        let is_sure = |other: &CallSite<'r, 'a>| {
            arms(other.event.context).all(|arm| arms(site.event.context).any(|open| open == arm))
                && !other.event.context.frames().any(|frame| matches!(frame, Frame::Catch { .. }))
        };
        match site.operation {
            Operation::Sql { .. } => {
                all.iter().skip(before(site, all).count()).any(|later| says(later, "rollback") && is_sure(later))
                    && !all.iter().any(|other| says(other, "commit"))
            }
            Operation::Http { url, .. } => {
                let fixed = self.option(site.call, "params").and_then(|params| self.field(params, "dryRun"));
                fixed.and_then(Value::as_str).is_some() || url.is_some_and(|url| outline(url).contains("dryRun=All"))
            }
            _ => false,
        }
    }

    /// Whether a method is called on a variable that holds a clone. Evaluation takes a clone for its original.
    pub(super) fn is_on_own_copy(&self, site: &CallSite<'r, 'a>) -> bool {
        let Some(Expr { kind: ExprKind::Name(name), .. }) = site.call.target else { return false };
        let mut is_copy = false;
        for function in functions(site.event.context).take(1) {
            Node::Function(function.def).walk(&mut |node| {
                if let Node::Stmt(Stmt { kind: StmtKind::Let(binding), span }) = node
                    && span.start < site.call.span.start
                    && matches!(&binding.pattern.kind, PatternKind::Bind(bound) if bound == name)
                {
                    is_copy = matches!(binding.value.as_ref().map(|it| &it.kind), Some(ExprKind::Call(maker))
                        if matches!(last_name(&maker.callee), "clone" | "to_owned" | "to_vec" | "to_path_buf"));
                }
                true
            });
        }
        is_copy
    }

    /// Whether this call puts something into a table in memory, and a `finally` takes it out again.
    pub(super) fn is_kept_for_the_call(&self, table: &str) -> bool {
        let adds = |write: &Write<'a>| write.name == table && matches!(write.mutation, Mutation::Add | Mutation::Set);
        let undoes = |event: &Event<'a>| {
            let EventKind::Write(write) = event.kind else { return false };
            // A list that loses an item only at times is being trimmed.
            let is_test = |frame: &Frame<'a>| write.target.list().is_some() && matches!(frame, Frame::Branch { .. });
            let mut around = event.context.frames().take_while(|frame| !is_test(frame));
            write.name == table && !adds(write) && around.any(|frame| matches!(frame, Frame::Finally))
        };
        self.writes().any(adds) && self.events.iter().any(undoes)
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = &'a Write<'a>> {
        self.events.iter().filter_map(|event| if let EventKind::Write(write) = event.kind { Some(write) } else { None })
    }

    /// Whether a reader asks for a token, or saves the one that it got.
    pub(super) fn is_signing_in(&self, site: &CallSite<'r, 'a>) -> bool {
        self.is_reader()
            && match site.operation {
                Operation::Http { method: Some(HttpMethod::Put | HttpMethod::Post), url: Some(url) } => {
                    outline(url).ends_with("/token")
                }
                Operation::File { access: FileAccess::Overwrite, path: Some(path) } => {
                    outline(path).rsplit('/').next().is_some_and(|name| name.starts_with("token."))
                }
                _ => false,
            }
    }

    /// Whether this is in a wrapper, or in a helper that caches, logs or connects.
    pub(super) fn is_in_set_up(&self, context: &'a Context<'a>) -> bool {
        let Some(depth) = self.depth(context) else { return true };
        functions(context).take(depth).any(|helper| self.is_set_up(helper))
    }

    fn is_set_up(&self, helper: &Closure<'a>) -> bool {
        *self.set_up.borrow_mut().entry(helper.def.span).or_insert_with(|| {
            let name = name_of(helper);
            let class = helper.owner.map_or("", |class| class.name());
            self.is_scratch(name) || self.is_scratch(class) || (SET_UP.is_in_name(name) && !self.manages(&SET_UP))
        })
    }

    /// Whether a reader's helper writes only on some calls, as when it refreshes a stale index or
    /// keeps what it has fetched.
    pub(super) fn is_upkeep(&self, context: &'a Context<'a>, action: Action) -> bool {
        let is_by_state = |frame: &Frame<'a>| match frame {
            // A guard against what is not there comes before real work too.
            Frame::Branch { condition, holds, is_after: true, .. } if shows_file(*condition, *holds) => false,
            Frame::Branch { condition, holds, .. } => {
                let is_chosen = matches!(condition.term(), Some(Term::Unknown)) || argument_of(*condition).is_some();
                let is_remembered = |part: Value<'a>| {
                    matches!(part.term(), Some(Term::Shared(_)))
                        || part.call().and_then(CallTerm::name).is_some_and(|name| name.starts_with("exists"))
                };
                !is_chosen
                    && ((action != Action::Delete && is_absence(*condition, *holds))
                        || self.contains(*condition, is_remembered))
            }
            Frame::Catch { .. } => true,
            _ => false,
        };
        self.is_reader() && self.depth(context).is_some_and(|depth| depth > 0) && context.frames().any(is_by_state)
    }

    /// Whether a helper has just found that something shared is not there yet.
    pub(super) fn is_first_use(&self, context: &'a Context<'a>) -> bool {
        let is_shared = |part: Value<'a>| match part.term() {
            Some(Term::Index(table, _)) => table.object().is_some_and(|table| table.outlives_call()),
            term => matches!(term, Some(Term::Shared(_))),
        };
        let found_nothing = |frame: &Frame<'a>| {
            matches!(frame, Frame::Branch { condition, holds, .. }
                if is_absence(*condition, *holds) && self.contains(*condition, is_shared))
        };
        self.depth(context).is_some_and(|depth| depth > 0) && local_frames(context).next().is_some_and(found_nothing)
    }

    /// Whether a tool that makes or changes something only clears away what may be left of that work.
    pub(super) fn is_tidying(&self, site: &CallSite<'r, 'a>) -> bool {
        let builds = verb_in(&self.words).is_some_and(|(_, action)| matches!(action, Action::Add | Action::Change));
        let is_undoing = site.event.context.frames().any(|frame| matches!(frame, Frame::Catch { .. } | Frame::Finally));
        let is_remote = self.depth(site.event.context).is_some_and(|depth| depth >= 3);
        is_undoing || (builds && (is_remote || site.call.args.named("missing_ok").is_some()))
    }

    /// Whether a tool that is not meant to delete removes what an earlier POST of the same call made.
    pub(super) fn ends_own_session(&self, site: &CallSite<'r, 'a>, all: &[CallSite<'r, 'a>]) -> bool {
        let Operation::Http { url: Some(url), .. } = site.operation else { return false };
        let is_post = |other: &&CallSite<'r, 'a>| {
            matches!(&other.operation, Operation::Http { method: Some(HttpMethod::Post), .. })
        };
        verb_in(&self.words).is_none_or(|(_, action)| action != Action::Delete)
            && before(site, all).filter(is_post).any(|post| {
                let is_reply = |part: Value<'a>| part.call().is_some_and(|call| call.span == post.call.span);
                let is_named_by_caller = self.walk_inputs(url, &mut |part| match part.input() {
                    Some(_) => Step::Stop,
                    None if is_reply(part) => Step::Skip,
                    None => Step::Enter,
                });
                !is_named_by_caller && self.contains(url, is_reply)
            })
    }

    /// Whether a file of the server's own is read and then written back, which changes it and loses nothing.
    pub(super) fn saves_own_store(&self, site: &CallSite<'r, 'a>, all: &[CallSite<'r, 'a>]) -> bool {
        let Some(path) = file_of(site, Action::Overwrite).filter(|path| self.first_input(*path).is_none()) else {
            return false;
        };
        let is_read =
            |other: &&CallSite<'r, 'a>| matches!(other.operation, Operation::File { access: FileAccess::Read, .. });
        before(site, all)
            .filter(is_read)
            .filter_map(|other| file_of(other, Action::Read))
            .any(|read| is_same_path(read, path))
    }
}

pub(super) fn is_named_as_memo(table: &str) -> bool {
    SCRATCH.is_in_name(table) || MEMOS.is_in_name(table)
}

/// Whether a function caches, logs or connects, for a tool that is not itself about that.
pub(crate) fn is_set_up(function: &Closure<'_>) -> bool {
    let name = name_of(function);
    let is_scratch = |name: &str| SCRATCH.is_in_name(name) || WAITING.is_in_name(name);
    is_scratch(name) || SET_UP.is_in_name(name) || function.owner.is_some_and(|class| is_scratch(class.name()))
}

/// Whether the statement `text` is about a `table` that this run makes as a temporary one. That is empty when it is unknown.
pub(super) fn is_temporary_table<'a>(text: Value<'a>, table: &str, all: &[CallSite<'_, 'a>]) -> bool {
    let first_unknown = |text| pieces(text).into_iter().find(|piece| piece.as_str().is_none());
    all.iter().any(|site| match &site.operation {
        Operation::Sql { statement: Some(making), text: other } if making.makes_temporary && making.table == table => {
            !table.is_empty() || first_unknown(text).zip(first_unknown(*other)).is_some_and(|(a, b)| a.is(b))
        }
        _ => false,
    })
}

/// Whether a call writes or deletes a file that this run makes and then removes.
pub(super) fn is_passing_file<'r, 'a>(site: &CallSite<'r, 'a>, all: &[CallSite<'r, 'a>]) -> bool {
    let makes = |other: &CallSite<'r, 'a>, path: Value<'a>| match &other.operation {
        // A command that is handed the caller's file reads it; one that is handed our own name fills it.
        Operation::Process(process) => path.as_str().is_some() && process.command.iter().any(|word| word.is(path)),
        _ => file_of(other, Action::Overwrite).is_some_and(|written| is_same_path(written, path)),
    };
    // One arm of a choice may write what another deletes.
    let follows = |later: &CallSite<'r, 'a>, earlier: &CallSite<'r, 'a>| {
        let open: Vec<_> = arms(later.event.context).collect();
        arms(earlier.event.context).all(|ours| open.iter().all(|theirs| ours.0 != theirs.0 || ours.1 == theirs.1))
    };
    match (file_of(site, Action::Delete), file_of(site, Action::Overwrite)) {
        (Some(path), _) => before(site, all).any(|earlier| makes(earlier, path) && follows(site, earlier)),
        (_, Some(path)) => all.iter().skip(before(site, all).count()).any(|later| {
            let is_sure = || arms(later.event.context).all(|arm| arms(site.event.context).any(|open| open == arm));
            file_of(later, Action::Delete).is_some_and(|deleted| is_same_path(deleted, path)) && is_sure()
        }),
        _ => false,
    }
}

fn before<'d, 'r, 'a>(
    site: &'d CallSite<'r, 'a>,
    all: &'d [CallSite<'r, 'a>],
) -> impl Iterator<Item = &'d CallSite<'r, 'a>> {
    all.iter().take_while(move |other| !std::ptr::eq(*other, site))
}

/// The file that a call does this to.
fn file_of<'a>(site: &CallSite<'_, 'a>, wanted: Action) -> Option<Value<'a>> {
    match site.operation {
        Operation::File { access, path } if access.action() == wanted => path,
        _ => None,
    }
}

fn is_same_path<'a>(one: Value<'a>, other: Value<'a>) -> bool {
    match (one.untyped().term(), other.untyped().term()) {
        (Some(Term::Shared(ours)), Some(Term::Shared(theirs))) => ours == theirs,
        _ => one.untyped().is(other.untyped()),
    }
}

/// Whether a condition says that something was not found.
pub(super) fn is_absence(condition: Value<'_>, holds: bool) -> bool {
    match condition.term() {
        // An argument that was left out is the caller's choice.
        _ if argument_of(condition).is_some() => false,
        Some(Term::Binary(BinaryOp::Equal | BinaryOp::NotEqual, tested, _)) if argument_of(*tested).is_some() => false,
        Some(Term::Unary(UnaryOp::Not, inner)) => is_absence(*inner, !holds),
        Some(Term::Binary(BinaryOp::Equal, _, other)) => holds && other.is_nullish(),
        Some(Term::Binary(BinaryOp::NotEqual, _, other)) => !holds && other.is_nullish(),
        // `row && row.value` fails, and `!row || row.isStale` holds, when there is no row.
        Some(Term::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, _)) => {
            holds == (*op == BinaryOp::Or) && is_absence(*left, holds)
        }
        Some(Term::Binary(op, ..)) => *op == BinaryOp::In && !holds,
        _ => !holds && !is_failure(condition),
    }
}

/// Whether a tested value is set when something went wrong, so that its absence is no miss.
fn is_failure(value: Value<'_>) -> bool {
    value.alternatives().any(|choice| match choice.untyped().term() {
        Some(Term::Member(_, name)) => matches!(*name, "error" | "errors" | "err"),
        _ => is_text(choice) && is_message(&outline(choice)),
    })
}

/// Whether a condition says that a file exists.
fn shows_file(condition: Value<'_>, holds: bool) -> bool {
    match condition.untyped().term() {
        Some(Term::Unary(UnaryOp::Not, inner)) => shows_file(*inner, !holds),
        Some(Term::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right)) => {
            holds == (*op == BinaryOp::And) && (shows_file(*left, holds) || shows_file(*right, holds))
        }
        Some(Term::Call(call)) => holds && call.name().is_some_and(|name| name.starts_with("exists")),
        _ => false,
    }
}
