//! Which arguments a handler reads, decodes and cuts its result with.

use std::cell::LazyCell;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::claims::argument_of;
use super::effects::CallSite;
use super::hazards::is_from_environment;
use super::operation::{Operation, callee_of};
use super::run::{Parts, PublishedParameter, Run, Seen, Step, functions, is_within, operands};
use crate::base::Span;
use crate::catalog::library::Libraries;
use crate::eval::{CallTerm, Context, Event, EventKind, Frame, Term, Value, Write};
use crate::model::{ArgumentUse, Encoding, UseKind};
use crate::syntax::ir::{Expr, ExprKind, Stmt, StmtKind};
use crate::syntax::outline::{self, Node};
use crate::text::{Vocabulary, word_places};

/// Methods with which Rust code goes on after a failure.
static PROBES: Vocabulary = Vocabulary::new("ok is_ok is_ok_and unwrap_or unwrap_or_else unwrap_or_default or or_else");
static COUNTS: Vocabulary = Vocabulary::new("limit count max top size n k num first take results");

/// How far the arguments could be followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Followed,
    /// They went whole to code that was not read.
    Escaped,
    Lost,
}

impl<'r, 'a> Run<'r, 'a> {
    /// Adds the reads and lookups.
    pub(super) fn add_reads(&self, sites: &[CallSite<'r, 'a>], uses: &mut Vec<ArgumentUse>) -> Reach {
        let mentioned = self.events.iter().filter_map(|event| match event.kind {
            EventKind::InputRead(path) => Some((path, event.span)),
            _ => None,
        });
        let named: FxHashSet<_> = mentioned.clone().map(|(path, _)| path).collect();
        let may_be_clamped = |parameter: &PublishedParameter| {
            parameter.types.iter().any(|name| matches!(*name, "integer" | "number")) && self.holds_to_a_bound(parameter)
        };
        let is_settled =
            |parameter: &PublishedParameter| named.contains(parameter.declared.as_str()) && !may_be_clamped(parameter);
        // The search is costly, and adds nothing when each argument is named and none can be clamped.
        let is_needed = named.contains("") || !self.parameters.iter().all(is_settled);
        let (reads, escapes) = if is_needed { self.search_values(sites, uses) } else { (Vec::new(), false) };
        let mut done = FxHashSet::default();
        let mut paths = FxHashSet::default();
        for (path, span) in mentioned.chain(reads).filter(|(path, _)| paths.insert(*path)) {
            if let Some((parameter, _)) = self.owner(path).filter(|(owner, _)| done.insert(owner.path.as_str())) {
                uses.push(ArgumentUse { parameter: parameter.path.clone(), kind: UseKind::Read, span });
            }
        }
        // When none of several parameters is read, it is likelier that the arguments were lost track of.
        let is_lost = done.is_empty() && (self.parameters.len() > 2 || !self.is_caller_known);
        if !is_lost || self.is_caller_known {
            self.add_lookups(uses);
        }
        self.add_unreached_reads(uses);
        let reflects = |site: &CallSite<'r, 'a>| {
            site.call.callee.external().is_some_and(|function| matches!(function.path, "locals" | "vars"))
        };
        match (escapes || sites.iter().any(reflects), is_lost) {
            (true, _) => Reach::Escaped,
            (_, true) => Reach::Lost,
            _ => Reach::Followed,
        }
    }

    /// Adds the clamps. Gives the arguments that any value is made from, and whether all of them are passed on.
    fn search_values(&self, sites: &[CallSite<'r, 'a>], uses: &mut Vec<ArgumentUse>) -> (Vec<(&'a str, Span)>, bool) {
        let mut reads = Vec::new();
        let mut escapes = false;
        let mut seen = Seen::with_capacity(self.events.len());
        let mut seen_contexts =
            FxHashSet::<*const Context<'a>>::with_capacity_and_hasher(self.events.len(), FxBuildHasher);
        let mut visit = |value: Value<'a>, may_escape: bool, uses: &mut Vec<ArgumentUse>| {
            if !value.may_hold_input {
                return;
            }
            self.walk_unseen(value, Parts::WithInputs, &mut seen, &mut |part| {
                match part.input() {
                    Some("") => escapes |= may_escape,
                    Some(path) => reads.push((path, part.span)),
                    None => self.add_assigned_clamp(part, uses),
                }
                // A test of the whole object does not pass it on.
                if !may_escape && part.input() == Some("") { Step::Skip } else { Step::Enter }
            });
        };
        for site in sites.iter().filter(|site| !matches!(site.operation, Operation::Log)) {
            operands(site.call).for_each(|operand| visit(operand, true, uses));
        }
        for event in self.events {
            match event.kind {
                EventKind::Skipped { args, .. } => args.values().for_each(|value| visit(value, true, uses)),
                EventKind::Write(&Write { value: Some(value), .. }) => visit(value, true, uses),
                EventKind::Return(value) if value.input().is_none() => visit(value, true, uses),
                _ => {}
            }
        }
        let mut previous = std::ptr::null();
        for event in self.events {
            if let EventKind::Operation(value) | EventKind::Throw(value) = event.kind {
                visit(value, false, uses);
            }
            if std::ptr::eq(std::mem::replace(&mut previous, event.context), event.context) {
                continue;
            }
            let contexts = std::iter::successors(Some(event.context), |context| context.parent);
            for context in contexts.take_while(|context| seen_contexts.insert(*context)) {
                match *context.frame {
                    Frame::Branch { condition, .. } => visit(condition, false, uses),
                    Frame::Loop { iterable, .. } => visit(iterable, true, uses),
                    _ => {}
                }
            }
        }
        (reads, escapes)
    }

    fn add_lookups(&self, uses: &mut Vec<ArgumentUse>) {
        let mut done = FxHashSet::default();
        for (position, event) in self.events.iter().enumerate() {
            let EventKind::InputLookup(path) = event.kind else { continue };
            let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
            let parent = match self.parameter(parent) {
                Some(parent) if parent.types.iter().all(|name| *name == "object") && key != "length" => {
                    format!("{}.", parent.path)
                }
                None if parent.is_empty() => String::new(),
                _ => continue,
            };
            // A field of a struct or a model is declared by its type, and may be no parameter.
            let is_by_key = || {
                self.written_at(event.span).is_some_and(|it| matches!(it.kind, ExprKind::Index(..) | ExprKind::Call(_)))
            };
            if done.insert((path, event.span)) && (self.libraries.conventions.members_are_keys || is_by_key()) {
                let parameter =
                    self.parameter(path).map_or_else(|| format!("{parent}{key}"), |known| known.path.clone());
                // A lookup alone, as in a destructuring, does not use the value.
                // A wrapper looks for keys on behalf of other tools too.
                let is_undeclared = self.parameter(path).is_none()
                    && self.is_put_to_use(event, path, key)
                    && !self.is_in_set_up(event.context)
                    && !is_other_spelling(event)
                    && !self.is_only_dropped(event.span)
                    && !self.is_switched_on_by_environment(event.context)
                    && !self.events[..position].iter().any(|earlier| self.stores_argument(earlier, key));
                if is_undeclared || uses.iter().any(|known| is_within(&known.parameter, &parameter)) {
                    uses.push(ArgumentUse { parameter, kind: UseKind::LookedUp, span: event.span });
                }
            }
        }
    }

    /// False for a key that a pattern only names, as one does to strip it.
    fn is_put_to_use(&self, lookup: &Event<'a>, path: &str, key: &str) -> bool {
        self.events.iter().any(|it| matches!(it.kind, EventKind::InputRead(read) if read == path))
            || functions(lookup.context).next().is_some_and(|inner| self.mentions_in(inner.def.span, key) > 1)
    }

    /// Whether the lookup at `place` is a whole statement, as `options.pop("id", None)` is.
    fn is_only_dropped(&self, place: Span) -> bool {
        let around = self.evaluator.borrow().lowered(place.file).map(|file| outline::around(file, place));
        let is_whole =
            |node: &Node<'_>| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Expr(it), .. }) if it.span == place);
        around.iter().flatten().any(is_whole)
    }

    /// The schema is read at its defaults, and the same setting may add to it.
    fn is_switched_on_by_environment(&self, context: &'a Context<'a>) -> bool {
        let is_on_variable = |frame: &Frame<'a>| {
            matches!(*frame, Frame::Branch { condition, is_after: false, choice, .. }
                if self.handler.contains(choice) && self.contains(condition, is_from_environment))
        };
        context.frames().any(is_on_variable)
    }

    /// Whether the server itself puts `key` among the arguments here.
    pub(super) fn stores_argument(&self, event: &Event<'a>, key: &str) -> bool {
        let is_to_key = |target: &Expr| match &target.kind {
            ExprKind::Member(_, member) => member.name == key,
            ExprKind::Index(_, keys) => matches!(&keys[..], [Expr { kind: ExprKind::Str(text), .. }] if text == key),
            _ => false,
        };
        if let EventKind::Call(call) = event.kind {
            let is_on_arguments = call.method().is_some_and(|(on, name)| name == "setdefault" && on.input().is_some());
            return is_on_arguments && call.args.at(0).and_then(Value::as_str) == Some(key);
        }
        matches!(event.kind, EventKind::Write(write) if write.target.input().is_some())
            && matches!(self.written_at(event.span), Some(Expr { kind: ExprKind::Assign { target, .. }, .. }) if is_to_key(target))
    }

    /// Counts a mention in the handler as a read, since evaluation skips branches that it has ruled out.
    fn add_unreached_reads(&self, uses: &mut Vec<ArgumentUse>) {
        let is_read = |uses: &[ArgumentUse], path: &str| uses.iter().any(|known| is_within(&known.parameter, path));
        let is_lookup = |event: &&Event<'a>| matches!(event.kind, EventKind::InputLookup(path) if !path.contains('.'));
        // A function that looks up one argument has them all.
        let holders = LazyCell::new(|| Vec::from_iter(self.events.iter().filter(is_lookup).map(|event| event.span)));
        for parameter in self.parameters.iter().filter(|parameter| !parameter.path.contains('.')) {
            if is_read(uses, &parameter.path) {
                continue;
            }
            let bound: Vec<Span> = (self.events.iter())
                .filter(|event| matches!(event.kind, EventKind::InputLookup(path) if path == parameter.declared))
                .map(|event| event.span)
                .collect();
            let bodies = self.events.iter().filter_map(|event| match event.kind {
                EventKind::Enter(closure)
                    if closure.def.span == self.handler
                        || holders.iter().any(|lookup| closure.def.span.contains(*lookup)) =>
                {
                    let body = closure.def.body.as_ref()?;
                    let body = body.stmts.first().map_or(body.span, |first| first.span.through(body.span));
                    Some(if body.contains(self.handler) && body != self.handler && closure.def.span != self.handler {
                        self.handler
                    } else {
                        body
                    })
                }
                _ => None,
            });
            let is_mentioned = |body: &Span| {
                let lookups = bound.iter().filter(|lookup| body.contains(**lookup)).count();
                self.mentions_in(*body, &parameter.declared) > lookups
            };
            if let Some(span) = bodies.into_iter().find(is_mentioned) {
                uses.push(ArgumentUse { parameter: parameter.path.clone(), kind: UseKind::Read, span });
            }
        }
    }

    /// How often the code at `span` has this word.
    fn mentions_in(&self, span: Span, word: &str) -> usize {
        let workspace = self.evaluator.borrow().workspace;
        let Some(source) = workspace.source(span.file) else { return 0 };
        let starts = word_places(source.slice(span), word).map(|offset| span.start as usize + offset);
        starts.filter(|&start| !workspace.is_remark(&source, Span::new(span.file, start..start + word.len()))).count()
    }

    pub(super) fn add_decodings(
        &self,
        refusals: &[&'a Context<'a>],
        sites: &[CallSite<'r, 'a>],
        uses: &mut Vec<ArgumentUse>,
    ) {
        for CallSite { call, event, .. } in sites {
            let Some(parameter) =
                call.args.at(0).and_then(argument_of).and_then(|argument| self.parameter(argument.path))
            else {
                continue;
            };
            if parameter.types != ["string"] {
                continue;
            }
            let Some(encoding) = encoding_of(self.libraries, call) else {
                continue;
            };
            let Some(guarded) = self.guard_of(call, event, refusals) else { continue };
            uses.push(ArgumentUse {
                parameter: parameter.path.clone(),
                kind: UseKind::Decoded {
                    encoding,
                    guarded,
                    is_always: self.is_on_every_success(event.context, &parameter.declared, refusals),
                },
                span: call.span,
            });
        }
    }

    /// Whether a failed parse is turned into an error of the author's; `None` when it is only a
    /// probe, after which the handler goes on.
    fn guard_of(&self, call: &CallTerm<'a>, event: &Event<'a>, refusals: &[&'a Context<'a>]) -> Option<bool> {
        if self.libraries.conventions.errors_are_values {
            return match self.written_outside(call.span).next().map(|outer| &outer.kind) {
                Some(ExprKind::Test(..)) => None,
                Some(ExprKind::Member(_, method)) if PROBES.has(&method.name) => None,
                Some(ExprKind::Member(_, method)) => Some(method.name != "unwrap"),
                _ => Some(true),
            };
        }
        let attempt = event.context.frames().find_map(|frame| match frame {
            Frame::Try { node, types } if !types.is_empty() => Some(*node),
            _ => None,
        });
        // `Buffer.from` never fails.
        let Some(attempt) = attempt else { return Some(call.name() == Some("from")) };
        let is_its_catch = |frame: &Frame<'a>| matches!(frame, Frame::Catch { node, .. } if attempt.catches.iter().any(|catch| catch.span == node.span));
        refusals.iter().any(|context| context.frames().any(is_its_catch)).then_some(true)
    }

    pub(super) fn add_cuts(&self, sites: &[CallSite<'r, 'a>], uses: &mut Vec<ArgumentUse>) {
        let mut add = |value: Value<'a>, span: Span, needs_name: bool| {
            self.walk_inputs(value, &mut |part| match part.untyped().term() {
                Some(Term::Input(path)) => {
                    let is_count = |types: &[&str]| types.iter().all(|name| matches!(*name, "integer" | "number"));
                    let parameter = self.parameter(path).filter(|parameter| {
                        is_count(&parameter.types) && (!needs_name || COUNTS.is_in_name(&parameter.path))
                    });
                    if let Some(parameter) = parameter.filter(|parameter| {
                        !uses.iter().any(|old| old.kind == UseKind::Limits && old.parameter == parameter.path)
                    }) {
                        uses.push(ArgumentUse { parameter: parameter.path.clone(), kind: UseKind::Limits, span });
                    }
                    Step::Skip
                }
                Some(Term::Call(call)) if !matches!(call.name(), Some("min" | "max" | "clamp" | "int" | "Number")) => {
                    Step::Skip
                }
                _ => Step::Enter,
            });
        };
        for event in self.events {
            if let EventKind::Operation(slice) = event.kind
                && let Some(Term::Slice { start, end: Some(end), .. }) = slice.term()
            {
                add(**end, event.span, start.is_some_and(|start| start.is_unknown()));
            }
        }
        for CallSite { call, operation, .. } in sites {
            match (operation, call.name()) {
                (Operation::Sql { statement: Some(statement), .. }, _) if statement.has_limit => {
                    call.args.values().for_each(|value| add(value, call.span, true));
                }
                (_, Some("take" | "limit" | "truncate" | "head" | "fetchmany" | "islice")) => {
                    call.args.values().last().into_iter().for_each(|value| add(value, call.span, false));
                }
                (_, Some("slice")) => call.args.at(1).into_iter().for_each(|value| add(value, call.span, true)),
                _ => {}
            }
        }
    }
}

/// Whether this is the right side of `args.force ?? args.refresh`.
fn is_other_spelling(event: &Event<'_>) -> bool {
    matches!(*event.context.frame, Frame::Branch { choice, condition, holds: false, .. }
        if condition.input().is_some() && choice.end == event.span.end)
}

fn encoding_of(libraries: &Libraries, call: &CallTerm<'_>) -> Option<Encoding> {
    let format = call.args.at(1).and_then(Value::as_str);
    match call.name()? {
        "from" if format == Some("base64") => Some(Encoding::Base64),
        "strptime" | "parse_from_str" if format == Some("%Y-%m-%d") => Some(Encoding::Date),
        // With a base, any text is a URL.
        "URL" if call.args.0.len() > 1 => None,
        _ => libraries.decoders.find(callee_of(call.callee)).next(),
    }
}
