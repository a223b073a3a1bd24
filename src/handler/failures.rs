//! The errors that a handler raises, and whether they leave it.

use smol_str::SmolStr;

use super::claims::argument_of;
use super::outcomes::Outcomes;
use super::returns::{Route, call_of};
use super::run::{Run, Step, functions, local_frames};
use super::text::{is_text, main_span, sure_outline, sure_pieces};
use super::unreachable::is_unreachable;
use crate::base::Span;
use crate::eval::{Context, Event, EventKind, Frame, Kind, Term, Value, last_name};
use crate::model::{Delivery, ErrorKind, Failure};
use crate::syntax::ir::{ArgKind, Call, Catch, Expr, ExprKind, StmtKind};

const CATCH_ALLS: [&str; 2] = ["Exception", "BaseException"];
const OS_ERRORS: [&str; 6] =
    ["FileNotFoundError", "FileExistsError", "PermissionError", "IsADirectoryError", "TimeoutError", "ConnectionError"];
const TOOL_ERRORS: [&str; 4] = ["ToolError", "UserError", "CallToolError", "HTTPException"];
const PROTOCOL_ERRORS: [&str; 4] = ["McpError", "MCPError", "ProtocolError", "ErrorData"];

/// What a catch does with an error.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handling {
    Escapes,
    /// Its text is passed on.
    Retold,
    Absorbed,
}

/// A catch in one of the project's context managers, which sees what the body of the `with` raises.
struct Manager<'a> {
    /// The call of the function that holds the `with`.
    user: &'a Context<'a>,
    own: &'a Context<'a>,
    catch: Span,
    types: &'a [Value<'a>],
}

impl<'a> Manager<'a> {
    fn at(event: &Event<'a>) -> Option<Self> {
        let (node, types) = local_frames(event.context).find_map(|frame| match frame {
            Frame::Catch { node, types } => Some((node, *types)),
            _ => None,
        })?;
        functions(event.context).next().filter(|function| function.is_context_manager())?;
        let own = call_of(event.context)?;
        Some(Self { user: call_of(own.parent?)?, own, catch: node.span, types })
    }

    /// The trace does not show where a `with` ends, so it is taken to last as long as its function.
    fn covers(&self, event: &Event<'a>) -> bool {
        let is_in = |call| {
            std::iter::successors(Some(event.context), |inner| inner.parent).any(|open| std::ptr::eq(open, call))
        };
        is_in(self.user) && !is_in(self.own)
    }
}

/// The types of a catch, with any tuple of them opened.
fn each_type<'a>(types: &[Value<'a>]) -> impl Iterator<Item = Value<'a>> {
    types.iter().flat_map(|ty| ty.list().and_then(|list| list.exact()).unwrap_or(vec![*ty]))
}

fn is_kind_of(class: &str, ancestor: &str) -> bool {
    class == ancestor
        || match ancestor {
            "LookupError" => matches!(class, "KeyError" | "IndexError"),
            "OSError" | "IOError" => OS_ERRORS.contains(&class),
            _ => false,
        }
}

/// Whether the error and a caught type come from one library, whose family tree is not known.
fn may_be_related<'a>(error: Value<'a>, types: &[Value<'a>]) -> bool {
    let class = error.object().and_then(|object| object.class).or(error.class());
    let made_by = error.call().map_or(error, |call| call.callee).external();
    let mut roots =
        class.iter().flat_map(|class| class.libraries).chain(&made_by).filter(|root| !root.package.is_empty());
    roots.any(|root| each_type(types).filter_map(Value::external).any(|ty| ty.package == root.package))
}

fn type_names<'a>(types: &[Value<'a>]) -> Vec<&'a str> {
    each_type(types)
        .map(|ty| ty.class().map(|class| class.name()).or(ty.external().map(|class| class.last())).unwrap_or(""))
        .collect()
}

pub(super) fn takes_all(types: &[Value<'_>]) -> bool {
    types.is_empty() || type_names(types).iter().any(|name| CATCH_ALLS.contains(name))
}

/// The names of an error's class and of those that it inherits from; empty when it is unknown.
fn lineage(error: Value<'_>) -> Vec<&str> {
    match error.object().and_then(|object| object.class).or(error.class()) {
        Some(class) if class.has_unknown_base => Vec::new(),
        Some(class) => class
            .lineage()
            .map(|ancestor| ancestor.name())
            .chain(class.libraries.iter().map(|base| base.last()))
            .collect(),
        None => {
            let made_by = error.call().map_or(error, |call| call.callee).external();
            made_by
                .into_iter()
                .flat_map(|maker| maker.path.rsplit('.'))
                .filter(|part| part.starts_with(char::is_uppercase))
                .collect()
        }
    }
}

impl<'r, 'a> Run<'r, 'a> {
    pub(super) fn add_thrown(&self, outcomes: &mut Outcomes<'a>) {
        if !self.events.iter().any(|event| matches!(event.kind, EventKind::Throw(_))) {
            return;
        }
        let (rethrown, retold) = self.catches_that_pass_on();
        let catch = |frame: &Frame<'a>| if let Frame::Catch { node, .. } = frame { Some(node.span) } else { None };
        let answering: Vec<_> = self.frames_of_answers(&outcomes.refusals).filter_map(catch).collect();
        let mut managers = Vec::new();
        let mut bodies = Vec::new();
        for event in self.events {
            if let EventKind::Enter(function) = event.kind
                && function.is_context_manager()
                && !bodies.contains(&function.def.span)
            {
                bodies.push(function.def.span);
            }
            if bodies.iter().any(|body| body.contains(event.span)) {
                managers.extend(Manager::at(event).filter(|manager| !rethrown.contains(&manager.catch)));
            }
            let EventKind::Throw(error) = event.kind else { continue };
            if matches!(error.term(), Some(Term::Caught)) {
                continue;
            }
            let names = lineage(error);
            let fits = |types: &[Value<'a>]| {
                let is_named = |name: &&str| names.is_empty() || names.iter().any(|own| is_kind_of(own, name));
                takes_all(types) || type_names(types).iter().any(is_named) || may_be_related(error, types)
            };
            let is_managed = managers.iter().any(|manager| manager.covers(event) && fits(manager.types));
            let mut handling = if is_managed { Handling::Retold } else { Handling::Escapes };
            let mut may_be_answered = self.is_in_a_promise(event.context);
            for frame in event.context.frames() {
                let Frame::Try { node, types } = frame else { continue };
                match types.iter().position(|types| fits(types)).and_then(|at| node.catches.get(at)) {
                    Some(catch) if retold.contains(&catch.span) => handling = Handling::Retold,
                    Some(catch) if !rethrown.contains(&catch.span) => handling = Handling::Absorbed,
                    catch => {
                        may_be_answered |= catch.is_some_and(|catch| answering.contains(&catch.span));
                        continue;
                    }
                }
                break;
            }
            let delivery = match handling {
                Handling::Absorbed => continue,
                Handling::Retold => Delivery::Flagged,
                Handling::Escapes if self.is_awaited_elsewhere(event.context) => Delivery::Flagged,
                Handling::Escapes => raised(&names),
            };
            if !may_be_answered {
                outcomes.refusals.push(event.context);
            }
            self.add_failure(event.span, event.context, delivery, self.error_message(error), outcomes);
        }
    }

    /// Whether an error goes into a promise or a task that is handed on, as to `catch` or `gather`.
    fn is_in_a_promise(&self, context: &'a Context<'a>) -> bool {
        self.takers_of_promises(context).next().is_some()
    }

    /// Whether that promise goes to code that may catch its error, and is not just waited for.
    fn is_awaited_elsewhere(&self, context: &'a Context<'a>) -> bool {
        let only_waits = |call: &Call| {
            matches!(last_name(&call.callee), "wait_for" | "gather" | "shield" | "run" | "run_until_complete")
                && !call
                    .args
                    .iter()
                    .any(|arg| matches!(&arg.kind, ArgKind::Named(key) if key.name == "return_exceptions"))
        };
        self.takers_of_promises(context).any(|taker| matches!(&taker.kind, ExprKind::Call(call) if !only_waits(call)))
    }

    /// The expressions that take the result of an async function on the way to `context`, which nothing has waited for.
    fn takers_of_promises(&self, context: &'a Context<'a>) -> impl Iterator<Item = &'a Expr> {
        let takes_it = |call: Span, outer: &Expr| match &outer.kind {
            ExprKind::Call(outer) => outer.args.iter().any(|arg| arg.value.span == call),
            kind => matches!(kind, ExprKind::Member(..) | ExprKind::List(..)),
        };
        let is_pending =
            |call| matches!(self.written_at(call), Some(Expr { kind: ExprKind::Call(it), .. }) if !it.is_awaited);
        context.frames().filter_map(move |frame| match *frame {
            Frame::Call { closure, span, .. } if closure.def.is_async && is_pending(span) => {
                self.written_outside(span).next().filter(|outer| takes_it(span, outer))
            }
            _ => None,
        })
    }

    /// The catches that throw their error again, and those that return or throw its text.
    fn catches_that_pass_on(&self) -> (Vec<Span>, Vec<Span>) {
        let mut rethrown = Vec::new();
        let mut retold = Vec::new();
        for event in self.events {
            let (EventKind::Throw(value) | EventKind::Return(value)) = event.kind else { continue };
            let Some(Frame::Catch { node, .. }) =
                local_frames(event.context).find(|frame| matches!(frame, Frame::Catch { .. }))
            else {
                continue;
            };
            if matches!(value.term(), Some(Term::Caught)) && matches!(event.kind, EventKind::Throw(_)) {
                rethrown.push(node.span);
            } else if self.has_cause(value) {
                retold.push(node.span);
            }
        }
        (rethrown, retold)
    }

    pub(super) fn add_rust_error(&self, route: &Route<'r, 'a>, error: Value<'a>, outcomes: &mut Outcomes<'a>) {
        let Some(exit) = route.exits.last() else { return };
        // An error that `?` converts on its way out may change its class.
        let is_direct = route.exits.len() == 1 || self.depth(exit.event.context) == Some(0);
        let names = if is_direct { lineage(error) } else { Vec::new() };
        // A `?` on an unknown result lets some calls of this branch through.
        let is_by_chance = matches!(error.term(), Some(Term::ErrorOf(_))) || self.has_cause(error);
        if !(is_by_chance && std::ptr::eq(exit.context, exit.event.context)) {
            outcomes.refusals.push(exit.context);
        }
        self.add_failure(exit.span, exit.context, raised(&names), self.error_message(error), outcomes);
    }

    fn error_message(&self, error: Value<'a>) -> Option<Value<'a>> {
        if is_text(error) {
            return Some(error);
        }
        if let Some(call) = error.call() {
            return call.args.values().find_map(|argument| match argument.call() {
                _ if is_text(argument) => Some(argument),
                Some(inner) => inner.args.values().find(|value| is_text(*value)),
                None => None,
            });
        }
        // The project's own class hands its message to a library's constructor.
        let Kind::Object(_) = error.kind else { return None };
        let made = self.calls().find(|(call, _)| call.method().is_some_and(|(receiver, _)| receiver.is(error)));
        made.and_then(|(call, _)| call.args.values().find(|value| is_text(*value)))
    }

    /// The argument that a condition depends on, if there is just one.
    fn only_input(&self, condition: Value<'a>) -> Option<&'a str> {
        let mut paths = Vec::new();
        self.walk_inputs(condition, &mut |part| {
            paths.extend(part.input().filter(|path| !paths.contains(path)));
            match part.call() {
                _ if paths.len() > 1 => Step::Stop,
                Some(call) if call.is_awaited => Step::Skip,
                _ => Step::Enter,
            }
        });
        match paths[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub(super) fn add_failure(
        &self,
        span: Span,
        context: &'a Context<'a>,
        delivery: Delivery,
        message: Option<Value<'a>>,
        outcomes: &mut Outcomes<'a>,
    ) {
        if matches!(delivery, Delivery::AsSuccess { .. } | Delivery::Raised { .. }) && is_unreachable(self, context) {
            return;
        }
        let text = message.map(sure_outline).unwrap_or_default();
        if outcomes.failures.iter().any(|known| known.span == span && known.text == text) {
            return;
        }
        let decider = local_frames(context).find_map(|frame| match frame {
            Frame::Branch { condition, is_after, .. } => Some((!is_after).then_some(*condition)),
            _ => None,
        });
        let named = message
            .and_then(|message| sure_pieces(message).into_iter().find_map(|piece| Some(argument_of(piece)?.path)));
        let parameter = named.or_else(|| self.only_input(decider??)).and_then(|path| self.owner(path));

        outcomes.failures.push(Failure {
            span,
            catch_all: answering_catch_all(context),
            delivery,
            text,
            text_span: message
                .filter(|message| span.contains(message.span))
                .map(|message| message.span)
                .or(message.and_then(main_span))
                .unwrap_or(span),
            has_cause: message.is_some_and(|message| self.has_cause(message)),
            parameter: parameter.map(|(parameter, _)| parameter.path.clone()),
            depth: self.depth(context).unwrap_or(usize::MAX),
        });
    }
}

/// The first catch on the way out of `context` that takes a tool error along with all others, and raises nothing.
fn answering_catch_all<'a>(context: &'a Context<'a>) -> Option<Span> {
    let raises = |catch: &Catch| {
        let last = catch.body.stmts.last().map(|stmt| &stmt.kind);
        matches!(last, Some(StmtKind::Expr(Expr { kind: ExprKind::Throw(_), .. })))
    };
    context.frames().find_map(|frame| {
        let Frame::Try { node, types } = frame else { return None };
        let is_for_tool_errors = |types: &[Value<'a>]| type_names(types).iter().any(|name| TOOL_ERRORS.contains(name));
        let at = types.iter().position(|types| takes_all(types) || is_for_tool_errors(types))?;
        node.catches.get(at).filter(|catch| !raises(catch)).map(|catch| catch.span)
    })
}

fn raised(lineage: &[&str]) -> Delivery {
    let kind = match lineage {
        [] => ErrorKind::Unknown,
        _ if lineage.iter().any(|name| TOOL_ERRORS.contains(name)) => ErrorKind::Tool,
        _ if lineage.iter().any(|name| PROTOCOL_ERRORS.contains(name)) => ErrorKind::Protocol,
        _ => ErrorKind::Other,
    };
    Delivery::Raised { class: SmolStr::new(lineage.first().unwrap_or(&"")), kind }
}
