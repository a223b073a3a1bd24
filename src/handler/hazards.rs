//! Calls that write to stdout, block the event loop, share stdin or use a dated part of the protocol.

use super::effects::CallSite;
use super::incidental::is_absence;
use super::operation::{Operation, callee_of};
use super::prints::stdout_write;
use super::run::{Run, arms, conditions, functions, local_frames, name_of};
use super::start_up::names_verbosity;
use super::text::outline;
use crate::catalog::library::Blocking;
use crate::catalog::library::programs;
use crate::eval::{CallTerm, Event, EventKind, External, Frame, Kind, Term, Value};
use crate::model::{Feature, FeatureUse, Hazard, HazardKind};
use crate::schema::pydantic::decorator_name;
use crate::syntax::ir::{BinaryOp, Expr, ExprKind};
use crate::text::Vocabulary;

static RUNS_IN_BROWSER: Vocabulary =
    Vocabulary::new("evaluate evaluateHandle evaluateOnNewDocument addInitScript waitForFunction $eval $$eval");
static RUNS_AT_EXIT: Vocabulary = Vocabulary::new("atexit.register signal.signal process.on process.once");
const SHORT_SECONDS: f64 = 5.0;
static ENVIRONMENT: Vocabulary = Vocabulary::new("env environ getenv dotenv argv");
static MODES: Vocabulary = Vocabulary::new("transport stdio jest vitest pytest");

impl<'r, 'a> Run<'r, 'a> {
    pub(super) fn hazards(&self, sites: &[CallSite<'r, 'a>]) -> Vec<Hazard> {
        let mut hazards: Vec<Hazard> = Vec::new();
        for (position, site) in sites.iter().enumerate() {
            let context = site.event.context;
            let is_handed_over = || {
                context.frames().any(|frame| matches!(frame, Frame::Callback { .. }))
                    || functions(context)
                        .flat_map(|it| &it.def.decorators)
                        .any(|it| decorator_name(it).ends_with("sync_to_async"))
            };
            let in_async = || functions(context).any(|function| function.def.is_async);
            let is_on_event_loop = || self.libraries.conventions.callbacks_run_on_event_loop || !is_handed_over();
            let blocks = self.blocking_remedy(site).filter(|_| is_on_event_loop());
            let needs_a_request = || self.may_stop_without_a_request(site.event, &sites[..position]);
            let kinds = [
                stdout_write(self.libraries, site.call).filter(|_| !self.chooses_its_stream(site, sites)).and_then(
                    |is_flushed| {
                        let is_sure = self.prints_on_stdio(site.event)?
                            && !self.is_through_a_logger(site.call)
                            && !self.has_other_stream_beside(site, sites)
                            && !needs_a_request();
                        Some(HazardKind::WritesStdout { is_flushed, is_sure })
                    },
                ),
                blocks.map(|instead| HazardKind::Blocks { in_async: in_async(), instead }),
                matches!(&site.operation, Operation::Process(child) if child.shares_stdin)
                    .then_some(HazardKind::SharesStdin),
            ];
            for kind in kinds.into_iter().flatten() {
                if !hazards.iter().any(|known| known.span == site.call.span && known.kind == kind) {
                    hazards.push(Hazard::at(site.call, kind));
                }
            }
        }
        hazards
    }

    /// Whether the handler leaves by a test of state that middleware for HTTP mostly sets, and that stdio then lacks.
    fn may_stop_without_a_request(&self, print: &Event<'a>, calls: &[CallSite<'r, 'a>]) -> bool {
        let tests_it = |(condition, _): (Value<'a>, bool)| self.asks_for_request_state(condition);
        let mut exits = self.events.iter().filter(|it| matches!(it.kind, EventKind::Throw(_) | EventKind::Return(_)));
        let is_of_request = |part: Value<'a>| matches!(part.term(), Some(Term::Member(_, "requestInfo" | "authInfo")));
        let refuses_without_request = |event: &Event<'a>| {
            matches!(event.kind, EventKind::Throw(_))
                && conditions(event.context).next().is_some_and(|(test, _)| self.contains(test, is_of_request))
        };
        (calls.iter().any(|site| reads_request_state(site.call))
            && exits.any(|exit| conditions(exit.context).any(tests_it)))
            || self.events.iter().take_while(|event| !std::ptr::eq(*event, print)).any(refuses_without_request)
    }

    /// Whether `event` is reached only with such state: by a test of its own, or after a helper has insisted on it.
    fn needs_request_state(&self, event: &Event<'a>) -> bool {
        let finds_none = |test: Value<'a>, holds: bool| is_absence(test, holds) && self.asks_for_request_state(test);
        let insists = |earlier: &Event<'a>| match (earlier.kind, *earlier.context.frame) {
            (EventKind::Throw(_), Frame::Branch { condition, holds, .. }) => finds_none(condition, holds),
            _ => false,
        };
        conditions(event.context).any(|(test, holds)| finds_none(test, !holds))
            || self.events.iter().take_while(|earlier| !std::ptr::eq(*earlier, event)).any(insists)
    }

    fn asks_for_request_state(&self, test: Value<'a>) -> bool {
        self.contains(test, |part| part.call().is_some_and(reads_request_state))
    }

    /// A variable or field such as `logger` may hold the console under some settings only.
    fn is_through_a_logger(&self, print: &CallTerm<'a>) -> bool {
        let is_method =
            |call: &Expr| matches!(&call.kind, ExprKind::Call(it) if matches!(it.callee.kind, ExprKind::Member(..)));
        print.callee.external().is_some_and(|function| function.path.starts_with("console."))
            && print.subject() != "console"
            && self.written_at(print.span).is_some_and(is_method)
    }

    /// Whether one call goes to stdout or elsewhere, by a switch. Its author knows about stdio.
    fn chooses_its_stream(&self, print: &CallSite<'r, 'a>, sites: &[CallSite<'r, 'a>]) -> bool {
        let is_twin =
            |other: &&CallSite<'r, 'a>| other.call.span == print.call.span && other.call.name() != print.call.name();
        sites.iter().filter(is_twin).any(|other| stdout_write(self.libraries, other.call).is_none())
    }

    /// Whether another arm of a choice that no argument decides writes to stderr instead.
    fn has_other_stream_beside(&self, print: &CallSite<'r, 'a>, sites: &[CallSite<'r, 'a>]) -> bool {
        let Frame::Branch { choice, arm, condition, is_after: false, .. } = *print.event.context.frame else {
            return false;
        };
        let is_beside = |other: &&CallSite<'r, 'a>| arms(other.event.context).any(|it| it.0 == choice && it.1 != arm);
        let is_same_but_for_stream = |other: &CallSite<'r, 'a>| {
            matches!(other.call.name(), Some("eprintln!" | "error" | "print"))
                && stdout_write(self.libraries, other.call).is_none()
                && other.call.args.at(0).zip(print.call.args.at(0)).is_some_and(|(a, b)| outline(a) == outline(b))
        };
        self.first_input(condition).is_none() && sites.iter().filter(is_beside).any(is_same_but_for_stream)
    }

    /// Whether a print here reaches a stdio client: surely, perhaps, or (`None`) not.
    fn prints_on_stdio(&self, print: &Event<'a>) -> Option<bool> {
        let context = print.context;
        let is_outside_session = |frame: &Frame<'a>| match frame {
            Frame::Callback { call } => {
                call.name().is_some_and(|name| RUNS_IN_BROWSER.has(name))
                    || call.callee.external().is_some_and(|hook| RUNS_AT_EXIT.has(hook.path))
            }
            _ => false,
        };
        let asks_about = |is_meant: fn(&str) -> bool| {
            conditions(context).any(|(condition, _)| {
                self.first_input(condition).is_none()
                    && self.contains(condition, |part| match part.untyped().kind {
                        Kind::Str(name) => is_meant(name),
                        Kind::Term(Term::Member(_, name) | Term::Shared(name)) => is_meant(name),
                        Kind::Term(Term::External(setting)) => is_meant(setting.last()),
                        _ => false,
                    })
            })
        };
        let is_elsewhere = context.frames().any(is_outside_session)
            || self.needs_request_state(print)
            || asks_about(|name| MODES.is_in_name(name))
            || conditions(context).any(|(test, holds)| holds && picks_stdout(test));
        // A call can choose the way here by its arguments, but not by the server's state, settings or platform.
        let is_settled_by_caller = |(condition, _): (Value<'a>, bool)| {
            self.first_input(condition).is_some()
                || !(self.contains(condition, is_setting) || self.is_about_the_platform(condition))
        };
        // A logger's `debug` tests its level in a way of its own.
        let is_by_level = functions(context).next().is_some_and(|inner| names_verbosity(name_of(inner)))
            && local_frames(context).any(|frame| matches!(frame, Frame::Branch { .. }));
        (!is_elsewhere)
            .then(|| !is_by_level && !asks_about(names_verbosity) && conditions(context).all(is_settled_by_caller))
    }

    /// Whether a test only looks at what the runtime provides, as `sys.platform == "win32"` does.
    fn is_about_the_platform(&self, condition: Value<'a>) -> bool {
        self.contains(condition, |part| part.external().is_some())
            && !self.contains(condition, |part| matches!(part.term(), Some(Term::Call(_) | Term::Caught)))
    }

    /// What to use in place of a call that blocks for an unbounded time.
    fn blocking_remedy(&self, site: &CallSite<'r, 'a>) -> Option<&'static str> {
        let blocking = self.libraries.blocking.find(callee_of(site.call.callee)).next()?;
        if site.call.is_awaited || is_brief(site) || self.has_short_deadline(site) {
            return None;
        }
        // A plain helper cannot await, and its other calls would go on blocking.
        let is_in_plain_helper = functions(site.event.context).next().is_some_and(|inner| !inner.def.is_async)
            && self.depth(site.event.context) != Some(0);
        let in_thread = self.libraries.conventions.moves_function_to_thread.filter(|_| is_in_plain_helper);
        let waits = match &site.operation {
            Operation::Process(process) => process.blocks,
            other => matches!(other, Operation::Http { .. }),
        };
        match blocking {
            Blocking::Never => None,
            Blocking::Always(instead) => in_thread.or(Some(instead)),
            Blocking::WhenWaiting(instead) => in_thread.or(Some(instead)).filter(|_| waits),
        }
    }

    /// An author who gives a program only a few seconds expects it to answer at once.
    fn has_short_deadline(&self, site: &CallSite<'r, 'a>) -> bool {
        let limit = self.option(site.call, "timeout").and_then(Value::as_f64).filter(|limit| *limit > 0.0);
        matches!(site.operation, Operation::Process(_))
            && limit.is_some_and(|limit| limit <= SHORT_SECONDS * self.libraries.conventions.timeout_units_per_second)
    }

    pub(super) fn features(&self, sites: &[CallSite<'r, 'a>]) -> Vec<FeatureUse> {
        let used = |site: &CallSite<'r, 'a>| {
            Some(FeatureUse {
                feature: feature_of(site.call).or_else(|| self.feature_sent(site.call))?,
                span: site.call.span,
                tool: self.subject.tool().map(|_| self.tool.name.clone()),
                is_caught: site
                    .event
                    .context
                    .frames()
                    .any(|frame| matches!(frame, Frame::Try { types, .. } if !types.is_empty())),
            })
        };
        let mut features: Vec<_> = sites.iter().filter_map(used).collect();
        features.dedup();
        features
    }

    /// The feature of a message that is written out and handed to the SDK.
    fn feature_sent(&self, call: &CallTerm<'a>) -> Option<Feature> {
        call.name().filter(|name| matches!(*name, "sendNotification" | "sendRequest" | "notification" | "request"))?;
        match self.field(call.args.at(0)?, "method")?.as_str()? {
            "notifications/message" => Some(Feature::Logging),
            "sampling/createMessage" => Some(Feature::Sampling),
            "roots/list" => Some(Feature::Roots),
            "elicitation/create" => Some(Feature::Elicitation),
            _ => None,
        }
    }
}

impl Hazard {
    pub(super) fn at(call: &CallTerm<'_>, kind: HazardKind) -> Self {
        Self { kind, callee: callee_name(call), span: call.span }
    }
}

fn reads_request_state(call: &CallTerm<'_>) -> bool {
    matches!(call.name(), Some("get" | "getStore"))
        && call.callee.origin().is_some_and(|maker| matches!(maker.last(), "ContextVar" | "AsyncLocalStorage"))
}

fn callee_name(call: &CallTerm<'_>) -> String {
    match (call.callee.external().or(call.callee.origin()), call.method()) {
        (Some(function), None) if matches!(function.package, "std" | "tokio" | "reqwest" | "tracing_subscriber") => {
            function.path.replace('.', "::")
        }
        (Some(function), None) => function.path.to_owned(),
        (Some(origin), Some((_, name))) if origin.path.contains("Command") => format!("Command::{name}"),
        _ => format!("{}.{}", call.subject(), call.name().unwrap_or("call")),
    }
}

pub(super) fn feature_of(call: &CallTerm<'_>) -> Option<Feature> {
    let is_of_sdk = || call.callee.origin().is_some_and(is_of_an_sdk);
    // The SDK's context is often untyped, and then known only by its name.
    let is_context = || match call.method() {
        Some((receiver, _)) if receiver.origin().is_none() => {
            let is_handed_in = !matches!(receiver.untyped().term(), Some(Term::Shared(_) | Term::Call(_)) | None);
            // A parameter that is itself called `log` is far more often the author's own logger.
            let is_its_log =
                call.subject() == "log" && matches!(receiver.untyped().term(), Some(Term::Member(_, "log")));
            is_its_log || (is_handed_in && matches!(call.subject(), "ctx" | "context" | "mcpReq" | "session" | "peer"))
        }
        Some((receiver, _)) => is_typed_context(receiver),
        None => false,
    };
    let is_protocol = || is_of_sdk() || is_context() || call.subject().to_lowercase().ends_with("server");
    match call.name()? {
        "sendLoggingMessage" | "send_log_message" | "notify_logging_message" | "notify_log_message" => {
            Some(Feature::Logging)
        }
        "debug" | "info" | "warning" | "warn" | "error" | "log" if is_context() => Some(Feature::Logging),
        "createMessage" | "create_message" | "requestSampling" if is_protocol() => Some(Feature::Sampling),
        "sample" if is_context() => Some(Feature::Sampling),
        "listRoots" | "list_roots" | "request_root_list" if is_protocol() => Some(Feature::Roots),
        "elicit" | "elicitInput" | "elicit_form" | "elicit_url" | "create_elicitation" => Some(Feature::Elicitation),
        "AudioContent" | "audioContent" | "Audio" if is_of_sdk() => Some(Feature::AudioContent),
        "ResourceLink" | "resource_link" if is_of_sdk() => Some(Feature::ResourceLink),
        _ => None,
    }
}

fn is_of_an_sdk(item: External<'_>) -> bool {
    item.package.contains("mcp") || item.package.contains("modelcontextprotocol")
}

/// Its members other than `session` and `peer`, such as the lifespan's state, are the author's own.
pub(super) fn is_typed_context(value: Value<'_>) -> bool {
    let is_context = |class: External<'_>| {
        is_of_an_sdk(class) && (class.last().ends_with("Context") || class.last() == "get_context")
    };
    value.origin().is_some_and(is_context)
        && !matches!(value.untyped().term(), Some(Term::Member(_, name)) if !matches!(*name, "session" | "peer"))
}

fn is_setting(value: Value<'_>) -> bool {
    // What is made from nothing is a choice of the build, as with `#[cfg]`.
    matches!(value.term(), Some(Term::Shared(_) | Term::Parameter | Term::Guess | Term::Derived([])))
        || is_from_environment(value)
        || value.external().is_some_and(|item| item.path.contains("AtomicBool"))
}

pub(super) fn is_from_environment(value: Value<'_>) -> bool {
    value.external().is_some_and(|item| ENVIRONMENT.is_in_name(item.path))
}

/// Whether a call is over before any client would notice.
fn is_brief(site: &CallSite<'_, '_>) -> bool {
    match &site.operation {
        Operation::Process(process) => {
            let words =
                Vec::from_iter(process.command.iter().filter_map(|word| word.as_str()).flat_map(str::split_whitespace));
            let is_chain = words.iter().any(|word| word.contains(['|', ';', '&']));
            !is_chain && programs::is_brief(&words)
        }
        _ => {
            site.call.name() == Some("sleep")
                && site.call.args.at(0).and_then(|time| time.as_f64()).is_some_and(|seconds| seconds <= 0.1)
        }
    }
}

/// Whether a test asks for stdout by name, as `LOG_TARGET == "stdout"` does.
fn picks_stdout(test: Value<'_>) -> bool {
    matches!(test.term(), Some(Term::Binary(BinaryOp::Equal, _, name)) if name.as_str() == Some("stdout"))
}
