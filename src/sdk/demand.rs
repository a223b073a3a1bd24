//! Evaluates the sites that start-up did not reach: those behind console scripts, plug-in hooks, callbacks handed
//! to a framework, and code that could not be followed.
//!
//! A site is reached from the outermost of its unread callers, so a wrapper is worked out once for each use. Each run
//! has steps of its own. Where that does not get there, the function that holds the site runs alone.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Registry;
use super::draft::Draft;
use super::habits::Habits;
use super::sites::{Function, MAX_CALLERS, SiteMap};
use crate::base::Span;
use crate::catalog::package::Sign;
use crate::eval::{Class, Evaluator, Kind, Module, PATIENCE, Value, last_name};
use crate::model::Wiring;
use crate::syntax::ir::{self, ExprKind, SiteKind};
use crate::syntax::outline::Node;

/// Each round reaches one more level of functions made inside functions.
const MAX_ROUNDS: usize = 12;
/// Each run that is given up halves the patience, down to this.
const LEAST_PATIENCE: u64 = 5_000;

pub(super) struct Demand<'m, 'a> {
    map: &'m SiteMap<'a>,
    registry: &'m Registry<'a>,
    tried: FxHashSet<Span>,
    patience: u64,
}

impl<'m, 'a> Demand<'m, 'a> {
    pub(super) fn new(map: &'m SiteMap<'a>, registry: &'m Registry<'a>) -> Self {
        Self { map, registry, tried: FxHashSet::default(), patience: PATIENCE }
    }

    fn is_unread(&self, evaluator: &Evaluator<'a>, index: usize) -> bool {
        let def = self.map.functions[index].def;
        !evaluator.was_entered(def) && !self.tried.contains(&def.span)
    }

    /// What a handler registers is not listed at start. The function that defines a tool may also hold the `goal`.
    fn is_handler(&self, index: usize, goal: usize) -> bool {
        let def = self.map.functions[index].def;
        let answers = |draft: &Draft<'a>| {
            let callee = draft.invocation.as_ref().and_then(|invocation| invocation.callee.function());
            callee.is_some_and(|callee| callee.def.span == def.span)
                || (index != goal && draft.places.iter().any(|place| place.definition == def.span))
        };
        self.registry.servers.borrow().iter().any(|server| {
            let resources = server.others.resources.iter().map(|(_, resource)| resource);
            server.tools.iter().chain(resources).any(answers)
        })
    }

    /// Runs whatever leads to a site of these kinds that has not been reached, callers first.
    pub(super) fn reach(&mut self, evaluator: &mut Evaluator<'a>, kinds: &[SiteKind]) {
        self.reach_where(evaluator, |function| function.holds(kinds));
    }

    /// Likewise for the functions that answer a method of the protocol with a list of their own, in a file with no SDK.
    pub(super) fn reach_own_lists(&mut self, evaluator: &mut Evaluator<'a>) {
        let candidates = self.registry.candidates;
        let modules = self.registry.habits.server_modules.iter();
        let with_sdk = LazyCell::new(|| {
            FxHashSet::from_iter(modules.flat_map(|(name, _)| candidates.places(Sign::Import(name))).map(|it| it.file))
        });
        self.reach_where(evaluator, |function| {
            function.holds(&[SiteKind::Method])
                && writes_tools(function.def)
                && !with_sdk.contains(&function.def.span.file)
        });
    }

    fn reach_where(&mut self, evaluator: &mut Evaluator<'a>, is_goal: impl Fn(&Function<'a>) -> bool) {
        let functions = &self.map.functions;
        for _ in 0..MAX_ROUNDS {
            let goals =
                (0..functions.len()).filter(|&index| is_goal(&functions[index]) && self.is_unread(evaluator, index));
            let runs: Vec<_> = goals
                .flat_map(|goal| self.outermost_callers(evaluator, goal).into_iter().map(move |caller| (caller, goal)))
                .collect();
            if runs.is_empty() {
                return;
            }
            let closures = closures_by_span(evaluator);
            for (caller, goal) in runs {
                // A wrapper has more callers than the first, and each may register tools of its own.
                if self.is_handler(caller, goal) {
                    self.tried.insert(functions[caller].def.span);
                } else if functions[goal].holds(&[SiteKind::Registration])
                    || !evaluator.was_entered(functions[goal].def)
                {
                    self.run(evaluator, caller, &closures);
                }
            }
        }
    }

    /// Runs the remaining callers of the functions at `wrappers`. Start-up skips those that a setting switches off.
    pub(super) fn reach_callers(&mut self, evaluator: &mut Evaluator<'a>, wrappers: &FxHashSet<Span>) {
        let map = self.map;
        let wrapping = (0..map.functions.len()).filter(|index| wrappers.contains(&map.functions[*index].def.span));
        let mut callers: Vec<_> =
            wrapping.map(|index| map.callers(index)).filter(|callers| callers.len() <= MAX_CALLERS).flatten().collect();
        callers.retain(|caller| module_of(evaluator, &map.functions[*caller]).is_some_and(|module| !module.is_aside));
        callers.sort_unstable();
        let closures = closures_by_span(evaluator);
        for caller in callers {
            self.run(evaluator, caller, &closures);
        }
    }

    /// Runs the usual entry points, which show how the server starts.
    pub(super) fn run_mains(&mut self, evaluator: &mut Evaluator<'a>) {
        let closures = closures_by_span(evaluator);
        let habits = Habits::of(evaluator.language);
        for name in habits.mains {
            for (index, function) in self.map.functions.iter().enumerate() {
                let is_free = function.outer.is_none() && function.owner.is_none();
                let is_defined = || !habits.modules_run_when_imported || closures.contains_key(&function.def.span);
                if function.name == *name
                    && is_free
                    && is_defined()
                    && module_of(evaluator, function).is_some_and(|module| evaluator.may_serve(module))
                {
                    self.run(evaluator, index, &closures);
                }
            }
        }
    }

    /// For each file, the function that tests for this method of the protocol, ready to call; the largest first.
    pub(super) fn handling(&self, evaluator: &mut Evaluator<'a>, method: &str) -> Vec<Value<'a>> {
        let names_method = |site: &ir::Site| {
            site.kind == SiteKind::Method
                && evaluator.workspace.source(site.span.file).is_some_and(|source| source.slice(site.span) == method)
        };
        let handlers = self.map.functions.iter().filter(|function| function.sites.iter().any(names_method));
        let is_predicate =
            |def: &ir::Function| def.returns.as_ref().is_some_and(|ty| last_name(ty).starts_with("bool"));
        let mut handlers =
            Vec::from_iter(handlers.filter(|function| !sends(function.def, method) && !is_predicate(function.def)));
        handlers.sort_by_key(|function| function.def.span.range().len());
        let (mut files, closures) = (FxHashSet::default(), closures_by_span(evaluator));
        let largest = handlers.into_iter().rev().filter(|function| files.insert(function.def.span.file));
        largest.filter_map(|function| callable(evaluator, function, &closures)).collect()
    }

    /// The functions that lead to `goal`, and that no other unread one calls or contains; nearest first.
    fn outermost_callers(&self, evaluator: &Evaluator<'a>, goal: usize) -> Vec<usize> {
        let (mut seen, mut outermost) = (vec![goal], Vec::new());
        for next in 0..MAX_CALLERS {
            let Some(&index) = seen.get(next) else { break };
            let mut callers = self.map.callers(index);
            callers.retain(|caller| self.is_unread(evaluator, *caller));
            if callers.is_empty() {
                outermost.push(index);
            }
            callers.retain(|caller| !seen.contains(caller));
            seen.extend(callers.into_iter().take(MAX_CALLERS));
        }
        // In a cycle of callers none is outermost. The farthest that needs no arguments is most like an entry point.
        if outermost.is_empty() {
            outermost.extend(seen.iter().rfind(|index| self.map.functions[**index].def.params.is_empty()));
            let outer =
                |index: &usize| self.map.functions[*index].outer.filter(|outer| self.is_unread(evaluator, *outer));
            outermost.extend(std::iter::successors(Some(goal), outer).last());
        }
        outermost
    }

    /// How many tools, resources and prompts each server has.
    fn definitions_so_far(&self) -> Vec<[usize; 3]> {
        let servers = self.registry.servers.borrow();
        servers.iter().map(|it| [it.tools.len(), it.others.resources.len(), it.others.prompts.len()]).collect()
    }

    /// A function that is no entry point, and that nothing was seen to call, may be left over. Unless it made the server.
    fn doubt_additions(&self, before: &[[usize; 3]]) {
        for (id, server) in self.registry.servers.borrow_mut().iter_mut().enumerate() {
            let Some([tools, resources, prompts]) =
                before.get(id).copied().or(server.anchor.is_none().then_some([0; 3]))
            else {
                continue;
            };
            let resources = server.others.resources.iter_mut().skip(resources).map(|(_, resource)| resource);
            let added = server
                .tools
                .iter_mut()
                .skip(tools)
                .chain(resources)
                .chain(server.others.prompts.iter_mut().skip(prompts));
            added.for_each(|draft| draft.tool.origin.wiring = Wiring::Untraced);
        }
    }

    fn run(&mut self, evaluator: &mut Evaluator<'a>, index: usize, closures: &FxHashMap<Span, Value<'a>>) {
        if !self.is_unread(evaluator, index) {
            return;
        }
        let function = &self.map.functions[index];
        let span = function.def.span;
        self.tried.insert(span);
        tracing::debug!(at = %evaluator.location(span), function = function.name, "run on demand, since start-up did not call it");
        let before = self.definitions_so_far();
        let is_main = self.registry.habits.mains.contains(&function.name);
        self.registry.entry.set(Some(span).filter(|_| !is_main));
        let has_given_up = evaluator.search_start_up(span, self.patience, |evaluator| {
            let Some(scope) = module_of(evaluator, function).map(Module::scope) else { return };
            if let Some(callee) =
                callable(evaluator, function, closures).filter(|_| !evaluator.was_entered(function.def))
            {
                let arguments = evaluator.entry_arguments(function.def, scope);
                evaluator.call(callee, arguments, scope, span);
            }
        });
        self.registry.entry.set(None);
        let is_method = function.owner.is_some() || evaluator.classes.iter().any(|class| class.def.span.contains(span));
        // A decorator hands it to a framework, such as that of a command line.
        let is_entry_point = is_main || !function.def.decorators.is_empty();
        if !is_entry_point && (is_method || !function.def.params.is_empty()) {
            self.doubt_additions(&before);
        }
        if has_given_up {
            tracing::debug!(at = %evaluator.location(span), "given up, since it finds no definition");
            self.patience = LEAST_PATIENCE.max(self.patience / 2);
        }
    }
}

fn module_of<'a>(evaluator: &Evaluator<'a>, function: &Function<'a>) -> Option<&'a Module<'a>> {
    evaluator.module_of(function.def.span.file)
}

fn closures_by_span<'a>(evaluator: &Evaluator<'a>) -> FxHashMap<Span, Value<'a>> {
    evaluator
        .closures
        .iter()
        .map(|closure| (closure.def.span, Value::new(Kind::Function(closure), closure.def.span)))
        .collect()
}

fn callable<'a>(
    evaluator: &mut Evaluator<'a>,
    function: &Function<'a>,
    closures: &FxHashMap<Span, Value<'a>>,
) -> Option<Value<'a>> {
    let span = function.def.span;
    let scope = module_of(evaluator, function)?.scope();
    if let Some(closure) = closures.get(&span) {
        return Some(*closure);
    }
    let name = function.def.name.as_ref()?.name.as_str();
    if !Habits::of(evaluator.language).modules_run_when_imported {
        let Some(owner) = function.owner else {
            return evaluator.find_name(scope, name).filter(|it| it.function().is_some());
        };
        let class = evaluator.evaluate(owner, scope);
        return rust_method(evaluator, evaluator.without_type_arguments(class).class()?, name);
    }
    let class = *evaluator
        .classes
        .iter()
        .rfind(|class| class.def.span.contains(span) && class.def.methods.iter().any(|it| it.span == span))?;
    if matches!(name, "__init__" | "constructor") {
        return Some(class.value());
    }
    let receiver = match function.def.kind {
        ir::FunctionKind::Static | ir::FunctionKind::StaticGetter => class.value(),
        _ => class.last_instance().unwrap_or_else(|| evaluator.specimen(class)),
    };
    Some(evaluator.member(receiver, name, span))
}

/// A Rust method, bound to the best instance at hand if it takes `self`.
pub(super) fn rust_method<'a>(evaluator: &mut Evaluator<'a>, class: &'a Class<'a>, name: &'a str) -> Option<Value<'a>> {
    let method = evaluator.class_member(class, name)?;
    let closure = method.function()?;
    if closure.def.params.first().is_none_or(|first| crate::eval::param_name(first) != "self") {
        return Some(method);
    }
    if class.last_instance().is_none() {
        let span = class.def.span;
        if let Some(constructor) = ["new", "default"].into_iter().find_map(|name| evaluator.class_member(class, name)) {
            evaluator.run_start_up(span, |evaluator| {
                evaluator.call(constructor, evaluator.unknown_arguments(span), class.scope, span)
            });
        }
    }
    let receiver =
        class.last_instance().unwrap_or_else(|| evaluator.typed(Value::unknown(class.def.span), class.value()));
    Some(evaluator.with_receiver(closure, receiver))
}

/// Whether a function passes a method's name on with its parameters, or writes a request, as a client does.
fn sends(function: &ir::Function, method: &str) -> bool {
    let mut is_sent = false;
    Node::Function(function).walk(&mut |node| {
        if let Node::Expr(ir::Expr { kind: ExprKind::Call(call), .. }) = node {
            is_sent |= call.args.windows(2).any(|pair| match (&pair[0].value.kind, &pair[1].value.kind) {
                (ExprKind::Str(name), ExprKind::Object(_)) => name == method,
                _ => false,
            });
        }
        is_sent |=
            written_under(node, "method").is_some_and(|it| matches!(&it.kind, ExprKind::Str(name) if name == method));
        !is_sent
    });
    is_sent
}

fn writes_tools(function: &ir::Function) -> bool {
    let mut is_written = false;
    Node::Function(function).walk(&mut |node| {
        is_written |= written_under(node, "tools").is_some();
        !is_written
    });
    is_written
}

/// What an object literal has under `key`.
fn written_under<'a>(node: Node<'a>, key: &str) -> Option<&'a ir::Expr> {
    let Node::Expr(ir::Expr { kind: ExprKind::Object(entries), .. }) = node else { return None };
    entries.iter().find_map(|entry| match entry {
        ir::Entry::Pair(ir::Expr { kind: ExprKind::Str(own), .. }, value) if own == key => Some(value),
        _ => None,
    })
}
