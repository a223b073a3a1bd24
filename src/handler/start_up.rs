//! What a server does before and around its tools: transports, prints and protocol features.

use rustc_hash::FxHashSet;

use super::hazards::feature_of;
use super::prints::{is_quiet_by_default, logs_to_stdout, stdout_write};
use super::run::arms;
use crate::base::{FileId, Span};
use crate::catalog::library::Libraries;
use crate::eval::{CallTerm, Context, Evaluator, Event, EventKind, Frame, Kind, Term, Value, last_name};
use crate::model::{FeatureUse, Hazard, HazardKind, Server, Transport};
use crate::syntax::ir::{Expr, ExprKind, StmtKind};

const PRINTS: [&str; 2] = ["print", "log"];

/// Gives the blocks that never run in a process that serves on stdio.
pub(super) fn read<'a>(evaluator: &mut Evaluator<'a>, server: &mut Server, events: &[Event<'a>]) -> Vec<Span> {
    let libraries = Libraries::of(evaluator.language);
    let runtime = &mut server.runtime;
    // An example that uses the server's transport, as a client may, is a program of its own.
    let is_aside =
        |evaluator: &Evaluator<'a>, place: Span| evaluator.module_of(place.file).is_some_and(|module| module.is_aside);
    let is_example = is_aside(evaluator, server.anchor);

    // Beside a transport of the SDK's, standard input is read for something else, such as a prompt.
    let calls = events.iter().filter_map(|it| if let EventKind::Call(call) = it.kind { Some(call) } else { None });
    let mut others = calls.clone().filter(|call| !opens_stdin(call));
    let has_prompt =
        calls.clone().any(opens_stdin) && others.any(|call| transports(evaluator, call).contains(&Transport::Stdio));

    let mut on_stdio = Vec::new();
    let mut elsewhere = Vec::new();
    let mut prints = Vec::new();
    for (at, event) in events.iter().enumerate() {
        let EventKind::Call(call) = event.kind else { continue };
        if has_prompt && opens_stdin(call) {
            continue;
        }
        for transport in transports(evaluator, call) {
            on_stdio.extend((transport == Transport::Stdio).then_some((at, event)));
            if !runtime.transports.contains(&(transport, call.span)) {
                runtime.transports.push((transport, call.span));
            }
        }
        let used =
            feature_of(call).map(|feature| FeatureUse { feature, span: call.span, tool: None, is_caught: false });
        if let Some(used) = used.filter(|used| !runtime.features.contains(used)) {
            runtime.features.push(used);
        }
        let write =
            stdout_write(libraries, call).or_else(|| logs_to_stdout(libraries, call, &events[at..]).then_some(true));
        prints.extend(
            write
                .filter(|_| is_example || !is_aside(evaluator, event.entry()))
                .map(|is_flushed| (at, call, is_flushed)),
        );
        elsewhere.extend(
            runtime.transports.last().filter(|last| last.1 == call.span && last.0 != Transport::Stdio).map(|_| event),
        );
    }
    for (at, call, is_flushed) in prints {
        let print = &events[at];
        let serves_after = |serving: usize| serving > at || !libraries.conventions.serving_blocks;
        let sureness = on_stdio
            .iter()
            .filter(|serving| serves_after(serving.0))
            .filter_map(|(_, serving)| is_on_the_way(print, serving));
        let is_in_other_mode = || elsewhere.iter().any(|other| shares_arm(print, other));
        if let Some(is_sure) =
            sureness.max().filter(|is_sure| (*is_sure || !is_in_other_mode()) && !ends_in_exit(&events[at..]))
            && !runtime.hazards.iter().any(|known| known.span == call.span)
        {
            let is_quiet = logs_to_stdout(libraries, call, &events[at..]) && is_quiet_by_default(&events[at..]);
            let kind = HazardKind::WritesStdout { is_flushed, is_sure: is_sure && !is_quiet };
            runtime.hazards.push(Hazard::at(call, kind));
        }
        if !on_stdio.is_empty() && on_stdio.iter().all(|(_, serving)| is_on_the_way(print, serving).is_none()) {
            runtime.command_line_prints.push(call.span);
        }
    }
    let passed_over = on_stdio.iter().map(|(_, serving)| blocks_passed_over(evaluator, serving));
    passed_over.reduce(|all, more| all.into_iter().filter(|block| more.contains(block)).collect()).unwrap_or_default()
}

/// The other block of each `if` on the way to `event`.
fn blocks_passed_over<'a>(evaluator: &Evaluator<'a>, event: &Event<'a>) -> Vec<Span> {
    let other_block = |(choice, arm)| match &evaluator.written_at(choice)?.kind {
        ExprKind::If { otherwise, .. } if arm == 0 => otherwise.as_ref().map(|block| block.span),
        ExprKind::If { then, .. } => Some(then.span),
        _ => None,
    };
    arms(event.context).filter_map(other_block).collect()
}

/// Prints that start-up evaluation does not tie to a server: those at the top of the `files` that
/// its handlers are in, and those in its lifespan.
pub(super) fn early_prints<'a>(
    evaluator: &mut Evaluator<'a>,
    server: &Server,
    lifespan: Option<Value<'a>>,
    files: &FxHashSet<FileId>,
) -> Vec<Hazard> {
    let modules: Vec<_> = evaluator.files_read.iter().filter_map(|path| evaluator.loaded(path)).collect();
    let mut statements = Vec::new();
    for (module, ir) in
        modules.iter().filter_map(|module| Some((module, module.ir?))).filter(|(_, ir)| files.contains(&ir.file))
    {
        statements.extend(ir.body.iter().filter_map(|stmt| match &stmt.kind {
            StmtKind::Expr(expr @ Expr { kind: ExprKind::Call(call), .. })
                if PRINTS.contains(&last_name(&call.callee)) =>
            {
                Some((expr, module.scope()))
            }
            _ => None,
        }));
    }
    let lifespan = lifespan.and_then(Value::function);
    let ((), events) = evaluator.run_handler(None, Vec::new(), |evaluator| {
        for (expr, scope) in statements {
            evaluator.evaluate(expr, scope);
        }
        if let Some(closure) = lifespan {
            let callee = Value::new(Kind::Function(closure), closure.def.span);
            let span = closure.def.span;
            evaluator.try_call(callee, evaluator.unknown_arguments(span), closure.scope, span);
        }
    });
    let prints = events.iter().filter_map(|event| {
        let EventKind::Call(call) = event.kind else { return None };
        // The SDKs that divert stdout have done so when the lifespan starts.
        let is_flushed = stdout_write(Libraries::of(evaluator.language), call)?
            && !lifespan.is_some_and(|lifespan| lifespan.def.span.contains(call.span));
        let kind = HazardKind::WritesStdout { is_flushed, is_sure: arms(event.context).next().is_none() };
        Some(Hazard::at(call, kind))
    });
    prints.filter(|print| !server.runtime.hazards.iter().any(|known| known.span == print.span)).collect()
}

fn transports<'a>(evaluator: &mut Evaluator<'a>, call: &CallTerm<'a>) -> Vec<Transport> {
    let (Some(origin), Some(name)) = (call.callee.origin(), call.name()) else { return Vec::new() };
    let is_of_sdk = origin.package.contains("mcp") || origin.package.contains("modelcontextprotocol");
    let is_named = |part: &str| origin.path.split('.').any(|segment| segment.starts_with(part));
    let serving_blocks = Libraries::of(evaluator.language).conventions.serving_blocks;
    let chosen = match name {
        _ if opens_stdin(call) => return vec![Transport::Stdio],
        _ if !is_of_sdk => return Vec::new(),
        // It is given a stream of its own to write to, such as a socket.
        "StdioServerTransport"
            if call.args.at(1).is_some_and(|out| out.origin().is_none_or(|it| it.path != "process.stdout")) =>
        {
            return Vec::new();
        }
        "stdio_server" | "run_stdio_async" | "stdio" | "serveStdio" | "StdioServerTransport" => {
            return vec![Transport::Stdio];
        }
        "new" if is_named("StdioTransport") => return vec![Transport::Stdio],
        "sse_app" | "run_sse_async" | "SseServerTransport" | "SSEServerTransport" | "mount_sse" => {
            return vec![Transport::Sse];
        }
        "new" | "serve" | "serve_with_config" if call.method().is_none() && is_named("SseServer") => {
            return vec![Transport::Sse];
        }
        "streamable_http_app"
        | "run_streamable_http_async"
        | "http_app"
        | "run_http_async"
        | "mount_http"
        | "createMcpHandler" => call.args.named("transport").unwrap_or(Value::str("http", call.span)),
        _ if call.method().is_none()
            && origin.path.to_lowercase().replace('_', "").contains("streamablehttp")
            && !origin.path.contains("lient") =>
        {
            return vec![Transport::StreamableHttp];
        }
        // The manager of HTTP sessions has a `run` too, and stdio has no address.
        "run" if is_session_manager(call) => return Vec::new(),
        "run" | "run_async" if call.args.named("port").is_some() && call.args.get(0, "transport").is_none() => {
            return Vec::new();
        }
        "run" | "run_async" if serving_blocks && call.args.positional().count() < 2 => {
            let default = call.args.more_names().unwrap_or(Value::str("stdio", call.span));
            call.args.get(0, "transport").filter(|given| !given.is_nullish()).unwrap_or(default)
        }
        "start" if origin.package == "fastmcp" => {
            let options = call.args.at(0);
            let stated = options.and_then(Value::object).and_then(|options| evaluator.entry(options, "transportType"));
            stated
                .map(|entry| entry.value)
                .or(options.filter(|options| options.is_unknown()))
                .unwrap_or(Value::str("stdio", call.span))
        }
        _ => return Vec::new(),
    };
    named_transports(chosen, 6)
}

fn opens_stdin(call: &CallTerm<'_>) -> bool {
    call.callee.external().is_some_and(|function| function.package == "tokio" && function.last() == "stdin")
}

fn is_session_manager(call: &CallTerm<'_>) -> bool {
    call.subject().ends_with("session_manager")
        || call.callee.origin().is_some_and(|origin| origin.last().ends_with("SessionManager"))
}

/// The transports that a setting names, or falls back to.
fn named_transports(setting: Value<'_>, depth: usize) -> Vec<Transport> {
    let Some(depth) = depth.checked_sub(1) else { return Vec::new() };
    let of_one = |value: Value<'_>| match (value.as_str(), value.untyped().term()) {
        (Some("stdio"), _) => vec![Transport::Stdio],
        (Some("sse"), _) => vec![Transport::Sse],
        (Some(_), _) => vec![Transport::StreamableHttp],
        (_, Some(Term::Binary(_, _, default))) => named_transports(*default, depth),
        (_, Some(Term::Call(call))) => {
            let inner = call.args.get(1, "default").or(call.method().map(|(receiver, _)| receiver));
            inner.map(|inner| named_transports(inner, depth)).unwrap_or_default()
        }
        _ => Vec::new(),
    };
    setting.alternatives().flat_map(of_one).collect()
}

/// Whether a print happens in a process that serves: surely, perhaps, or (`None`) not.
fn is_on_the_way<'a>(print: &Event<'a>, serving: &Event<'a>) -> Option<bool> {
    let calls = |context: &'a Context<'a>| {
        let all = std::iter::successors(Some(context), |inner| inner.parent);
        all.filter(|open| matches!(open.frame, Frame::Call { .. } | Frame::Callback { .. }))
    };
    let entry = |context: &'a Context<'a>| calls(context).last();
    let file_of = |event: &Event<'a>| match entry(event.context).map(|outermost| outermost.frame) {
        Some(Frame::Call { span, .. }) => span.file,
        _ => event.span.file,
    };
    let is_same_entry = entry(print.context).zip(entry(serving.context)).is_some_and(|(a, b)| std::ptr::eq(a, b));
    let is_called_by_module = match entry(print.context).map(|outermost| outermost.frame) {
        // An entry point that nothing calls is run from its own definition.
        Some(Frame::Call { closure, span, .. }) => !closure.def.span.contains(*span),
        Some(_) => false,
        None => true,
    };
    let is_same_program =
        is_same_entry || (is_called_by_module && [file_of(serving), serving.span.file].contains(&file_of(print)));
    let theirs = arms(serving.context);
    let is_excluded =
        arms(print.context).any(|(choice, arm)| theirs.clone().any(|other| other.0 == choice && other.1 != arm));
    let is_sure = arms(print.context).all(|arm| theirs.clone().any(|other| other == arm));
    // A branch of its own that compares a setting, or stands in a helper, may be for another mode.
    let mut own = print.context.frames().take_while(
        |frame| !matches!(frame, Frame::Branch { choice, arm, .. } if theirs.clone().any(|open| open == (*choice, *arm))),
    );
    let is_passing = !is_sure
        && calls(print.context).next().is_none_or(|inner| calls(serving.context).any(|open| std::ptr::eq(open, inner)))
        && own.all(|frame| !matches!(frame, Frame::Branch { condition, .. } if picks_a_mode(*condition)));
    (is_same_program && !is_excluded && (is_sure || is_passing)).then_some(is_sure)
}

fn picks_a_mode(condition: Value<'_>) -> bool {
    match condition.untyped().term() {
        Some(Term::Unary(_, inner)) => matches!(inner.term(), Some(Term::Binary(..))),
        Some(Term::Binary(_, _, other)) => !other.is_nullish(),
        Some(Term::Member(_, name)) => !names_verbosity(name),
        Some(Term::External(external)) => !names_verbosity(external.last()),
        Some(Term::Call(call)) => !call.args.at(0).and_then(Value::as_str).is_some_and(names_verbosity),
        _ => true,
    }
}

pub(super) fn names_verbosity(name: &str) -> bool {
    ["debug", "verbose"].iter().any(|word| name.to_lowercase().contains(word))
}

/// Whether `other` is in the innermost arm that `event` is in.
fn shares_arm<'a>(event: &Event<'a>, other: &Event<'a>) -> bool {
    arms(event.context).next().is_some_and(|own| arms(other.context).any(|arm| arm == own))
}

/// Whether the program ends right after the first of `events`.
fn ends_in_exit<'a>(events: &[Event<'a>]) -> bool {
    let follows_surely = |event: &&Event<'a>| {
        let outwards = std::iter::successors(Some(event.context), |inner| inner.parent);
        let mut beyond_calls = outwards
            .skip_while(|open| !std::ptr::eq(*open, events[0].context) && matches!(open.frame, Frame::Call { .. }));
        beyond_calls.next().is_some_and(|open| std::ptr::eq(open, events[0].context))
    };
    events.iter().take(40).take_while(follows_surely).any(|event| match event.kind {
        EventKind::Call(call) => call.name() == Some("exit"),
        kind => matches!(kind, EventKind::Throw(_)),
    })
}
