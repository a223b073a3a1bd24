//! Calls that write to stdout.

use std::cell::LazyCell;
use std::sync::Arc;

use indexmap::IndexSet;

use super::envelope::encoded_by;
use super::operation::callee_of;
use super::run::chain;
use crate::base::{SourceFile, Span};
use crate::catalog::library::{Libraries, Print};
use crate::eval::{CallTerm, Evaluator, Event, EventKind, Value, last_name};
use crate::model::{HazardKind, Server};
use crate::syntax::ir::{Expr, ExprKind};
use crate::syntax::outline::{self, Node};

/// What a file has that is run from a command line.
const PROGRAM_SIGNS: [&str; 4] = ["argv", "argparse", "commander", "parseArgs"];

/// Whether a call writes to stdout, and then whether it flushes.
pub(super) fn stdout_write<'a>(libraries: &Libraries, call: &'a CallTerm<'a>) -> Option<bool> {
    let goes_there = |key: &str| call.args.named(key).map_or(call.args.more_names().is_none(), is_stdout);
    match libraries.prints.find(callee_of(call.callee)).next().filter(|_| !prints_a_message(call))? {
        Print::Flushed => Some(true),
        Print::Buffered => Some(false),
        // With a logger's keyword it raises, and prints nothing.
        Print::UnlessSentTo(_) if call.args.named("exc_info").is_some() => None,
        Print::UnlessSentTo(key) => {
            goes_there(key).then(|| call.args.named("flush").and_then(Value::as_bool) == Some(true))
        }
        Print::Echo => {
            let goes_to_stderr = call.args.named("err").is_some() || call.args.at(1).is_some();
            (goes_there("file") && !goes_to_stderr).then_some(true)
        }
        Print::IfGivenStdout => is_stdout(call.args.get(0, "stream")?).then_some(true),
        Print::ByDefault => {
            let maker = call.method()?.0.call()?;
            (maker.callee.external().is_some() && maker.args.0.is_empty()).then_some(true)
        }
        Print::Formatter => None,
    }
}

/// Whether all that a call prints is a message of the protocol.
fn prints_a_message(print: &CallTerm<'_>) -> bool {
    let encoded = print.args.at(0).and_then(Value::call).and_then(encoded_by).and_then(|(record, _)| record.object());
    print.args.at(1).is_none() && encoded.is_some_and(|record| record.has("jsonrpc"))
}

fn is_stdout(stream: Value<'_>) -> bool {
    stream.origin().is_some_and(|origin| matches!(origin.path, "sys.stdout" | "std.io.stdout"))
}

/// Whether a call starts a log formatter that none of the `later` calls gives a writer.
pub(super) fn logs_to_stdout<'a>(libraries: &Libraries, call: &'a CallTerm<'a>, later: &[Event<'a>]) -> bool {
    let redirects = |event: &Event<'a>| match event.kind {
        EventKind::Call(other) if matches!(other.name(), Some("with_writer" | "map_writer")) => {
            other.args.at(0).and_then(Value::external).is_none_or(|writer| writer.last() != "stdout")
                && chain(other).last().is_none_or(|root| root.span == call.span || root.callee.external().is_none())
        }
        _ => false,
    };
    let is_formatter = matches!(libraries.prints.find(callee_of(call.callee)).next(), Some(Print::Formatter));
    is_formatter && !later.iter().any(redirects)
}

/// Whether one of the `later` calls filters the log by the environment alone, which lets only errors through when unset.
pub(super) fn is_quiet_by_default(later: &[Event<'_>]) -> bool {
    later.iter().any(|event| {
        let EventKind::Call(call) = event.kind else { return false };
        let filter =
            call.args.at(0).and_then(Value::call).filter(|_| matches!(call.name(), Some("with_env_filter" | "with")));
        filter.is_some_and(|filter| filter.name() == Some("from_default_env"))
    })
}

/// Drops the prints that are written in the blocks `off_stdio`, and all of them where stdout is redirected.
pub(super) fn drop_harmless(evaluator: &Evaluator<'_>, server: &mut Server, off_stdio: &[Span]) {
    let mut at_start_up = std::mem::take(&mut server.runtime.hazards);
    let handlers =
        server.handled_mut().filter_map(|tool| tool.behaviour.as_mut()).map(|behaviour| &mut behaviour.hazards);
    let mut lists: Vec<_> = handlers.chain([&mut at_start_up]).collect();
    let prints = |kind: HazardKind| matches!(kind, HazardKind::WritesStdout { .. });
    let is_redirected = LazyCell::new(|| redirects_stdout(evaluator));
    let is_harmless = |print: Span| off_stdio.iter().any(|block| block.contains(print)) || *is_redirected;
    lists.iter_mut().for_each(|list| list.retain(|hazard| !(prints(hazard.kind) && is_harmless(hazard.span))));
    server.runtime.hazards = at_start_up;
}

/// Whether any file of the project points stdout elsewhere.
fn redirects_stdout(evaluator: &Evaluator<'_>) -> bool {
    let mut redirects = false;
    for file in evaluator.files_read.iter().filter_map(|path| evaluator.loaded(path)?.ir) {
        outline::walk_module(file, &mut |node| {
            redirects |= matches!(node, Node::Expr(expr) if is_redirection(expr));
            !redirects
        });
    }
    redirects
}

fn is_redirection(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Assign { target, .. } => match &target.kind {
            ExprKind::Member(owner, name) => matches!(
                (last_name(owner), name.name.as_str()),
                ("stdout", "write")
                    | ("sys", "stdout")
                    | ("builtins", "print")
                    | (_, "console")
                    | ("console", "log" | "info" | "debug")
            ),
            ExprKind::Index(owner, _) => last_name(owner) == "console",
            _ => false,
        },
        ExprKind::Call(call) if last_name(&call.callee) == "assign" => {
            call.args.first().is_some_and(|target| last_name(&target.value) == "console")
        }
        ExprKind::Name(_) | ExprKind::Member(..) => last_name(expr) == "redirect_stdout",
        _ => false,
    }
}

/// Notes the prints of functions that a command line apart from the server seems to call too.
pub(super) fn note_those_of_other_programs(evaluator: &Evaluator<'_>, server: &mut Server) {
    let workspace = evaluator.workspace;
    let mentions = |file: &Arc<SourceFile>, word: &str| !workspace.find_in_code(file, word).is_empty();
    let programs = LazyCell::new(|| {
        let unloaded = evaluator.project.files.iter().filter(|path| evaluator.loaded(path).is_none());
        let files = unloaded.filter_map(|path| workspace.read(path).ok());
        Vec::from_iter(files.filter(|file| PROGRAM_SIGNS.iter().any(|sign| mentions(file, sign))))
    });
    let is_shared = |print: &Span| {
        let (source, file) = (workspace.source(print.file)?, evaluator.lowered(print.file)?);
        let name = outline::functions_around(file, *print).into_iter().rev().find_map(|function| {
            function.name.as_ref().map(|it| it.name.as_str()).or_else(|| outline::assigned_name(file, function.span))
        })?;
        let module = source.path.file_stem()?.to_str()?;
        Some(programs.iter().any(|program| mentions(program, module) && mentions(program, name)))
    };
    let hazards = server.handled().flat_map(|(_, tool)| &tool.behaviour).flat_map(|behaviour| &behaviour.hazards);
    let prints = hazards.chain(&server.runtime.hazards).filter(|it| matches!(it.kind, HazardKind::WritesStdout { .. }));
    let prints: IndexSet<_> = prints.map(|print| print.span).collect();
    server.runtime.command_line_prints.extend(prints.into_iter().filter(|print| is_shared(print) == Some(true)));
}
