//! Expressions, apart from calls, operators and control flow.

use super::{Entry, Evaluator, EventKind, Exit, Flavor, Flow, Item, Kind, Mutation, Object, Scope, Term, Value};
use crate::base::Span;
use crate::syntax::ir::{self, BinaryOp, Expr, ExprKind};

impl<'a> Evaluator<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Flow<'a> {
        self.spend(1)?;
        self.nesting += 1;
        let flow = self.expr_kind(expr, scope);
        self.nesting -= 1;
        if self.in_handler
            && matches!(expr.kind, ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Index(..))
            && let Some(path) = flow.ok().and_then(Value::input)
        {
            self.record(EventKind::InputRead(path), expr.span);
        }
        if self.is_in_doubt()
            && let Some(shared) = flow.ok().and_then(Value::object).filter(|object| object.is_shared())
        {
            self.hooks_may_be_called(shared);
        }
        flow
    }

    fn expr_kind(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Flow<'a> {
        let span = expr.span;
        let constant = |kind| Ok(Value::new(kind, span));
        match &expr.kind {
            ExprKind::Null => constant(Kind::Null),
            ExprKind::Undefined => constant(Kind::Undefined),
            ExprKind::Ellipsis => constant(Kind::Ellipsis),
            ExprKind::Bool(value) => constant(Kind::Bool(*value)),
            ExprKind::Int(value) => constant(Kind::Int(*value)),
            ExprKind::Float(value) => constant(Kind::Float(*value)),
            ExprKind::Str(text) => constant(Kind::Str(text)),
            ExprKind::Regex { pattern, flags } => constant(Kind::Regex(self.alloc((pattern.as_str(), flags.as_str())))),
            ExprKind::Template(parts) => self.exprs(parts, scope).map(|parts| self.concatenate(&parts, span)),
            ExprKind::Name(name) => Ok(self.name(scope, name, span)),
            ExprKind::Path(segments) => Ok(self.path(scope, segments, span)),
            ExprKind::Member(object, name) => {
                self.expr(object, scope).map(|object| self.member(object, &name.name, span))
            }
            ExprKind::Index(object, keys) => {
                let object = self.expr(object, scope)?;
                let keys = self.exprs(keys, scope)?;
                self.fill_if_missing(object, &keys, scope, span);
                Ok(self.index(object, &keys, span))
            }
            ExprKind::Slice { object, start, end } => {
                let object = self.expr(object, scope)?;
                let start = self.optional(start, scope)?;
                let end = self.optional(end, scope)?;
                Ok(self.slice(object, start, end, span))
            }
            ExprKind::Call(call) => self.call_expr(call, scope, span),
            ExprKind::List(kind, items) => self.list_items(items, scope).map(|items| self.new_list(*kind, items, span)),
            ExprKind::Object(entries) => self.fill(self.literal_object(span), entries, scope),
            ExprKind::Struct(ty, entries) => self.struct_literal(ty, entries, scope, span),
            ExprKind::Spread(inner) => self.expr(inner, scope),
            ExprKind::Function(function) => Ok(self.closure(function, scope, None)),
            ExprKind::Class(class) => Ok(self.define_class(class, scope)),
            ExprKind::Unary(op, operand) => self.expr(operand, scope).map(|operand| self.unary(*op, operand, span)),
            ExprKind::Binary(op, left, right) => self.binary_expr(*op, left, right, scope, span),
            ExprKind::Assign { target, op, value, is_through: true } if self.in_handler => {
                self.assignment_through(target, *op, value, scope, span)
            }
            ExprKind::Assign { target, op, value, .. } => self.assignment(target, *op, value, scope, span),
            ExprKind::Delete(target) => self.delete(target, scope, span),
            ExprKind::Test(subject, pattern) => {
                self.expr(subject, scope).map(|subject| self.test(subject, pattern, scope))
            }
            ExprKind::Other(parts) => self.exprs(parts, scope).map(|parts| self.derived(&parts, span)),
            _ => self.control(expr, scope),
        }
    }

    pub(super) fn exprs(&mut self, exprs: &'a [Expr], scope: &'a Scope<'a>) -> Result<Vec<Value<'a>>, Exit> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.expr(expr, scope)?);
        }
        Ok(values)
    }

    pub(super) fn optional(
        &mut self,
        expr: &'a Option<Box<Expr>>,
        scope: &'a Scope<'a>,
    ) -> Result<Option<Value<'a>>, Exit> {
        expr.as_deref().map(|expr| self.expr(expr, scope)).transpose()
    }

    fn list_items(&mut self, exprs: &'a [Expr], scope: &'a Scope<'a>) -> Result<Vec<Item<'a>>, Exit> {
        let mut items = Vec::with_capacity(exprs.len());
        for expr in exprs {
            let value = self.expr(expr, scope)?;
            match expr.kind {
                ExprKind::Spread(_) => items.extend(self.iterate(value)),
                _ => items.push(Item::certain(value)),
            }
        }
        Ok(items)
    }

    fn fill(&mut self, object: &'a Object<'a>, entries: &'a [ir::Entry], scope: &'a Scope<'a>) -> Flow<'a> {
        for entry in entries {
            match entry {
                ir::Entry::Pair(key_expr, value_expr) => {
                    let key_value = self.expr(key_expr, scope)?;
                    let value = self.expr(value_expr, scope)?;
                    let key_value = if key_value.as_str().is_some() { key_value } else { key_value.at(key_expr.span) };
                    match self.key_text(key_value) {
                        Some(key) => {
                            let home = object.span;
                            let written = value_expr.span;
                            self.put(object, Entry { key_value, home, written, ..Entry::new(key, home, value) });
                        }
                        None => self.mark_open(object, Some(self.derived(&[key_value, value], value.span))),
                    }
                }
                ir::Entry::Spread(source) => {
                    let source = self.expr(source, scope)?;
                    let is_default = source.call().and_then(|call| call.name()) == Some("default");
                    if !(is_default && self.semantics.spread_of_default_adds_nothing) {
                        self.spread_into(object, source);
                    }
                }
            }
        }
        Ok(self.announce(object))
    }

    /// Tells the host of a new object.
    pub(crate) fn announce(&mut self, object: &'a Object<'a>) -> Value<'a> {
        let value = Value::new(Kind::Object(object), object.span);
        if !self.in_handler {
            self.host.clone().created(self, value);
        }
        self.hooks_may_be_called(object);
        value
    }

    fn struct_literal(&mut self, ty: &'a Expr, entries: &'a [ir::Entry], scope: &'a Scope<'a>, span: Span) -> Flow<'a> {
        let ty = self.expr(ty, scope)?;
        match self.without_type_arguments(ty).kind {
            Kind::Class(class) => self.fill(self.new_instance(class, span), entries, scope),
            Kind::Variant(variant) => {
                let fields = self.fill(self.new_object(Flavor::Record, None, span), entries, scope)?;
                Ok(self.variant_with(variant, fields, span))
            }
            _ => self.fill(self.new_object(Flavor::Record, ty.origin(), span), entries, scope),
        }
    }

    /// The text that stands for a key in a table.
    pub(super) fn key_text(&self, key: Value<'a>) -> Option<&'a str> {
        match key.plain().kind {
            Kind::Str(text) => Some(text),
            Kind::Int(number) => Some(self.alloc_str(&number.to_string())),
            Kind::Bool(value) => Some(if value { "true" } else { "false" }),
            Kind::Variant(variant) if variant.payload.is_none() => Some(variant.name),
            Kind::Class(class) => Some(self.alloc_str(&format!("<{:?}>", class.def.span))),
            Kind::Term(Term::External(external)) if is_type_name(external.last()) => {
                Some(self.alloc_str(&format!("<{}>", external.path)))
            }
            _ => None,
        }
    }

    fn assignment(
        &mut self,
        target: &'a Expr,
        op: Option<BinaryOp>,
        value: &'a Expr,
        scope: &'a Scope<'a>,
        span: Span,
    ) -> Flow<'a> {
        let assigned = match op {
            None => self.expr(value, scope)?,
            Some(op) => self.binary_expr(op, target, value, scope, span)?,
        };
        // `tools += more` changes a list in place.
        if op == Some(BinaryOp::Add)
            && let before = self.expr(target, scope)?
            && let (Some(new), Some(old)) = (assigned.list(), before.list())
        {
            self.note_write(before, last_name(target), Mutation::Add, Some(assigned), span);
            for item in new.items().into_iter().skip(old.count()) {
                self.push(old, item);
            }
            return Ok(assigned);
        }
        self.assign(target, assigned, value.span, scope, span)?;
        Ok(assigned)
    }

    /// Rust's `*target = value` in a handler, which may change what a lock guards.
    fn assignment_through(
        &mut self,
        target: &'a Expr,
        op: Option<BinaryOp>,
        value: &'a Expr,
        scope: &'a Scope<'a>,
        span: Span,
    ) -> Flow<'a> {
        let old = self.expr(target, scope)?;
        let assigned = self.assignment(target, op, value, scope, span)?;
        // A known number or text is a local's, since what is shared is not known in a handler.
        if old.term().is_some() || old.list().is_some() || old.object().is_some() {
            self.note_write(old, last_name(target), Mutation::Set, Some(assigned), span);
        }
        Ok(assigned)
    }

    pub(super) fn assign(
        &mut self,
        target: &'a Expr,
        value: Value<'a>,
        written: Span,
        scope: &'a Scope<'a>,
        span: Span,
    ) -> Result<(), Exit> {
        match &target.kind {
            ExprKind::Name(name) => self.assign_name(scope, name, value, span),
            ExprKind::List(_, targets) => {
                for (position, target) in targets.iter().enumerate() {
                    let item = self.index(value, &[Value::int(position, span)], span);
                    self.assign(target, item, written, scope, span)?;
                }
            }
            ExprKind::Slice { object, .. } => {
                if let Some(list) = self.expr(object, scope)?.list() {
                    let items = self.iterate(value);
                    self.replace_items(list, items);
                }
            }
            _ => {
                if let Some((object, key, name)) = self.place(target, scope)? {
                    self.note_write(object, name, Mutation::Set, Some(value), span);
                    self.store(object, key, value, written);
                }
            }
        }
        Ok(())
    }

    fn delete(&mut self, target: &'a Expr, scope: &'a Scope<'a>, span: Span) -> Flow<'a> {
        if let Some((object, key, name)) = self.place(target, scope)? {
            self.note_write(object, name, Mutation::Remove, None, span);
            self.discard(object, key);
        }
        Ok(Value::unknown(span))
    }

    /// The container, the key, and what the code calls the thing that changes.
    fn place(
        &mut self,
        target: &'a Expr,
        scope: &'a Scope<'a>,
    ) -> Result<Option<(Value<'a>, Value<'a>, &'a str)>, Exit> {
        Ok(match &target.kind {
            ExprKind::Member(object, name) => {
                Some((self.expr(object, scope)?, Value::str(&name.name, name.span), &name.name))
            }
            ExprKind::Index(object, keys) if keys.len() == 1 => {
                Some((self.expr(object, scope)?, self.expr(&keys[0], scope)?, last_name(object)))
            }
            _ => None,
        })
    }
}

/// What the code calls the value of `expr`: the last name that is not a method.
pub(crate) fn last_name(expr: &Expr) -> &str {
    match &expr.kind {
        ExprKind::Name(name) => name,
        ExprKind::Member(_, name) => &name.name,
        ExprKind::Path(segments) => segments.last().map_or("", |last| &last.name),
        ExprKind::Index(inner, _) | ExprKind::Propagate(inner) => last_name(inner),
        ExprKind::Call(call) => match &call.callee.kind {
            ExprKind::Member(receiver, _) => last_name(receiver),
            _ => last_name(&call.callee),
        },
        _ => "",
    }
}

pub(super) fn is_type_name(name: &str) -> bool {
    matches!(name, "str" | "int" | "float" | "bool" | "list" | "dict" | "tuple" | "set" | "bytes")
}
