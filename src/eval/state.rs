//! Which values a handler cannot count on, since an earlier call, or an earlier round of a loop, may have changed them.

use rustc_hash::FxHashSet;

use super::{CallTerm, Evaluator, Kind, Module, Scope, Settings, Value, last_name};
use crate::base::Span;
use crate::syntax::ir::{self, ArgKind, ExprKind, PatternKind, StmtKind};
use crate::syntax::outline::{self, Node};

impl<'a> Evaluator<'a> {
    /// `home` is the module of the variable, or of the field's class.
    pub(super) fn may_have_changed(&mut self, name: &str, value: Value<'a>, home: Option<&'a Module<'a>>) -> bool {
        let looks_constant = !name.chars().any(char::is_lowercase);
        match value.kind {
            Kind::Null | Kind::Undefined | Kind::Missing(_) => true,
            Kind::Bool(_) | Kind::Int(0) | Kind::Str("") => true,
            Kind::Int(_) | Kind::Float(_) => !looks_constant,
            Kind::Either(_) => value.alternatives().all(|choice| choice.as_bool().is_some()),
            // A word such as "idle" may be a state. An address or a path is a setting, and tells more as it is.
            Kind::Str(text) if text.chars().all(|it| it.is_alphabetic() || it == '_') => self.is_reassigned(name, home),
            Kind::Variant(_) => self.is_reassigned(name, home),
            _ => false,
        }
    }

    /// Whether a condition reads a variable that its loop changes further down. A loop of unknown length is run once,
    /// so such a condition is decided only for the first round.
    pub(super) fn may_differ_next_round(&mut self, condition: &'a ir::Expr, scope: &'a Scope<'a>) -> bool {
        let Some(body) = self.open_loop.filter(|body| body.span.contains(condition.span)) else { return false };
        let mut names = Vec::new();
        Node::Expr(condition).walk(&mut |node| {
            if let Node::Expr(ir::Expr { kind: ExprKind::Name(name), .. }) = node {
                names.push(name.as_str());
            }
            true
        });
        if self.counters(body).iter().any(|counter| names.contains(counter)) {
            return true;
        }
        names.retain(|name| self.find_name(scope, name).is_some_and(|value| !body.span.contains(value.span)));
        let mut is_changed = false;
        let later = body.stmts.iter().map(Node::Stmt).chain(body.tail.as_deref().map(Node::Expr));
        for part in later.filter(|part| !names.is_empty() && part.span().end > condition.span.end) {
            part.walk(&mut |node| {
                is_changed |= changed_variable(node).is_some_and(|name| names.contains(&name));
                !is_changed
            });
        }
        is_changed
    }

    /// Whether the `if` at `whole` decides about definitions by a flag that some function sets. That function may be a
    /// handler, or a callback that start-up hands to a library.
    pub(super) fn may_switch_definitions(
        &mut self,
        condition: &'a ir::Expr,
        scope: &'a Scope<'a>,
        whole: Span,
    ) -> bool {
        let may_define = || self.calls.is_empty() || self.host.is_listing() || self.host.leads_to_site(whole);
        if self.in_handler || self.settings != Settings::Open || !may_define() {
            return false;
        }
        let mut flags = Vec::new();
        Node::Expr(condition).walk(&mut |node| {
            let Node::Expr(expr) = node else { return true };
            let is_flag = match &expr.kind {
                ExprKind::Member(owner, _) => matches!(owner.kind, ExprKind::Name(_)),
                kind => matches!(kind, ExprKind::Name(_)),
            };
            flags.extend(is_flag.then_some(expr));
            true
        });
        let function = self.calls.last().map(|active| active.def.span);
        flags.into_iter().any(|flag| {
            self.is_reassigned(last_name(flag), Some(scope.module)) && {
                let value = self.evaluate(flag, scope);
                let is_own = function.is_some_and(|function| function.contains(value.span));
                (value.as_bool().is_some() || matches!(value.kind, Kind::Null | Kind::Undefined)) && !is_own
            }
        })
    }

    /// The variables that a loop's body counts up or down.
    fn counters(&mut self, body: &'a ir::Block) -> &[&'a str] {
        self.counters.entry(body.span).or_insert_with(|| {
            let mut names = Vec::new();
            for part in body.stmts.iter().map(Node::Stmt).chain(body.tail.as_deref().map(Node::Expr)) {
                part.walk(&mut |node| {
                    let is_step =
                        matches!(node, Node::Expr(ir::Expr { kind: ExprKind::Assign { op: Some(_), .. }, .. }));
                    names.extend(changed_variable(node).filter(|_| is_step));
                    true
                });
            }
            names
        })
    }

    /// A callee may fill the variables that it is lent, as `read_to_string(&mut text)` does.
    pub(super) fn forget_lent(&mut self, node: &'a ir::Call, call: &CallTerm<'a>, result: Value<'a>) {
        let is_unread = result.call().is_some_and(|made| made.span == call.span);
        for (written, given) in node.args.iter().zip(call.args.values()) {
            let (ArgKind::Lent, ExprKind::Name(name)) = (&written.kind, &written.value.kind) else { continue };
            match given.kind {
                Kind::List(list) if is_unread => {
                    let item = self.some_item(result);
                    self.push(list, item);
                }
                Kind::Object(object) if is_unread => self.mark_open(object, Some(result)),
                // The project's own functions change their copy of a plain value.
                Kind::Str(_) | Kind::Int(_) | Kind::Bool(_) | Kind::Null => {
                    let changed = self.derived(&[given, result], call.span);
                    self.assign_name(call.scope, name, changed, call.span);
                }
                _ => {}
            }
        }
    }

    /// Runs the one round that stands for all of a loop's.
    pub(super) fn in_open_loop<T>(&mut self, body: &'a ir::Block, round: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.open_loop, Some(body).filter(|_| self.in_handler));
        let result = round(self);
        self.open_loop = outer;
        result
    }

    fn is_reassigned(&mut self, name: &str, home: Option<&'a Module<'a>>) -> bool {
        let Some(file) = home.and_then(|module| module.ir) else { return false };
        let assignment_declares = self.semantics.assignment_declares;
        self.reassigned.entry(file.file).or_insert_with(|| reassigned(file, assignment_declares)).contains(name)
    }
}

/// The variables and fields that a file's functions assign, apart from its constructors.
fn reassigned(file: &ir::Module, assignment_declares: bool) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    let mut note = |node| {
        match node {
            Node::Stmt(ir::Stmt { kind: StmtKind::Global(all), .. }) => names.extend(all.iter().map(|it| it.as_str())),
            Node::Expr(ir::Expr { kind: ExprKind::Assign { target, .. }, .. }) => match &target.kind {
                ExprKind::Member(_, field) => names.extend([field.name.as_str()]),
                ExprKind::Name(name) if !assignment_declares => names.extend([name.as_str()]),
                _ => {}
            },
            _ => {}
        }
        true
    };
    outline::walk_module(file, &mut |node| {
        let Node::Function(function) = node else { return true };
        if !function.name.as_ref().is_some_and(|it| matches!(it.name.as_str(), "__init__" | "constructor")) {
            node.walk(&mut note);
        }
        false
    });
    names
}

/// The variable that an assignment sets, or whose collection it or a call adds to.
fn changed_variable(node: Node<'_>) -> Option<&str> {
    let expr = match node {
        Node::Stmt(ir::Stmt { kind: StmtKind::Let(binding), .. }) => {
            return if let PatternKind::Bind(name) = &binding.pattern.kind { Some(name) } else { None };
        }
        Node::Expr(expr) => expr,
        _ => return None,
    };
    let changed = match &expr.kind {
        ExprKind::Assign { target, .. } => match &target.kind {
            ExprKind::Index(collection, _) => collection,
            _ => target,
        },
        ExprKind::Call(call) => match &call.callee.kind {
            ExprKind::Member(list, method) if matches!(&*method.name, "append" | "push" | "add" | "insert" | "set") => {
                list
            }
            _ => return None,
        },
        _ => return None,
    };
    if let ExprKind::Name(name) = &changed.kind { Some(name) } else { None }
}
