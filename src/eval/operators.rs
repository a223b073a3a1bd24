//! Operators, truth and text.

use super::language::{Division, ListStyle};
use super::{Evaluator, EventKind, Flavor, Flow, Item, Kind, MAX_ITEMS, MAX_TEXT_BYTES, Scope, Term, Value};
use crate::base::Span;
use crate::syntax::ir::{BinaryOp, Expr, ListKind, UnaryOp};

/// How far into nested values and terms a comparison or a truth test looks.
const MAX_DEPTH: usize = 6;
const MAX_PRINTED_ITEMS: usize = 1_000;

impl<'a> Evaluator<'a> {
    pub(crate) fn truth(&self, value: Value<'a>) -> Option<bool> {
        self.truth_at(value, MAX_DEPTH)
    }

    fn truth_at(&self, value: Value<'a>, depth: usize) -> Option<bool> {
        let empty_is_false = self.semantics.empty_collection_is_false;
        match value.kind {
            Kind::Null | Kind::Undefined | Kind::Missing(_) => Some(false),
            Kind::Bool(value) => Some(value),
            Kind::Int(number) => Some(number != 0),
            Kind::Float(number) => Some(number != 0.0 && !number.is_nan()),
            Kind::Str(text) => Some(!text.is_empty()),
            Kind::List(_) if empty_is_false => self.is_empty(value).map(|empty| !empty),
            Kind::Object(object) if empty_is_false && object.flavor == Flavor::Map => {
                self.is_empty(value).map(|empty| !empty)
            }
            Kind::Either(_) => agree(value.alternatives().map(|value| self.truth_at(value, depth))),
            Kind::Term(Term::Binary(BinaryOp::Or, _, right)) => {
                self.truth_at(*right, depth.checked_sub(1)?).filter(|holds| *holds)
            }
            Kind::Term(Term::Binary(BinaryOp::And, _, right)) => {
                self.truth_at(*right, depth.checked_sub(1)?).filter(|holds| !holds)
            }
            Kind::Term(Term::External(built_in)) if built_in.path.starts_with("Object.") => Some(true),
            Kind::Term(_) => self.is_surely_truthy(value).then_some(true),
            _ => Some(true),
        }
    }

    /// Whether a term cannot be null or false: text with a known part, or a schema or object that a
    /// library built at start-up.
    fn is_surely_truthy(&self, value: Value<'a>) -> bool {
        match value.untyped().term() {
            Some(Term::Text(parts)) => parts.iter().any(|part| part.as_str().is_some_and(|text| !text.is_empty())),
            Some(Term::Call(call))
                if let Some((text, "strip" | "trim")) = call.method()
                    && let Some(Term::Text(parts)) = text.untyped().term() =>
            {
                call.args.0.is_empty() && parts.iter().filter_map(|part| part.as_str()).any(|it| !it.trim().is_empty())
            }
            Some(Term::Call(call)) if !self.in_handler => {
                let is_constructor = call
                    .callee
                    .external()
                    .is_some_and(|callee| callee.last().starts_with(char::is_uppercase) && !callee.package.is_empty());
                is_constructor || self.host.is_schema(value)
            }
            _ => false,
        }
    }

    pub(super) fn is_empty(&self, collection: Value<'a>) -> Option<bool> {
        match collection.kind {
            Kind::Str(text) => Some(text.is_empty()),
            _ if self.is_volatile(collection) => None,
            Kind::List(list) if list.items.get().borrow().iter().any(|item| item.when.is_none()) => Some(false),
            Kind::List(list) => (list.count() == 0).then_some(true),
            Kind::Object(object) if object.table.is_empty() => (!object.is_open()).then_some(true),
            Kind::Object(object) => object
                .table
                .slots()
                .iter()
                .any(|slot| !matches!(slot.content.get(), super::table::Content::Maybe(_)))
                .then_some(false),
            _ => None,
        }
    }

    /// Whether earlier tool calls may have changed a collection's size.
    pub(super) fn is_volatile(&self, collection: Value<'a>) -> bool {
        self.in_handler
            && match collection.kind {
                Kind::List(list) => {
                    (self.outlives_run(list.birth) || self.is_kept(collection)) && list.kind != ListKind::Tuple
                }
                Kind::Object(object) => object.is_shared() || (object.class.is_none() && self.is_kept(collection)),
                _ => false,
            }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Value<'a>, span: Span) -> Value<'a> {
        let kind = match (op, operand.kind) {
            (UnaryOp::Not, _) => self.truth(operand).map(|holds| Kind::Bool(!holds)),
            (UnaryOp::Negate, Kind::Int(number)) => number.checked_neg().map(Kind::Int),
            (UnaryOp::Negate, Kind::Float(number)) => Some(Kind::Float(-number)),
            (UnaryOp::Negate, _) => None,
            (UnaryOp::TypeOf, _) => agree(operand.alternatives().map(|value| self.type_name(value))).map(Kind::Str),
        };
        kind.map_or_else(|| self.term(Term::Unary(op, operand), span), |kind| Value::new(kind, span))
    }

    fn type_name(&self, value: Value<'a>) -> Option<&'static str> {
        Some(match value.kind {
            Kind::Undefined | Kind::Missing(_) => "undefined",
            Kind::Bool(_) => "boolean",
            Kind::Int(_) | Kind::Float(_) => "number",
            Kind::Str(_) | Kind::Term(Term::Text(_)) => "string",
            Kind::Function(_) | Kind::Class(_) => "function",
            Kind::Term(Term::Member(schema, "parse" | "safeParse")) if self.host.is_schema(*schema) => "function",
            Kind::Term(_) if !self.is_surely_truthy(value) => return None,
            _ => "object",
        })
    }

    pub(super) fn binary_expr(
        &mut self,
        op: BinaryOp,
        left: &'a Expr,
        right: &'a Expr,
        scope: &'a Scope<'a>,
        span: Span,
    ) -> Flow<'a> {
        let first = self.expr(left, scope)?;
        let needs_right = match op {
            BinaryOp::And => self.truth(first),
            BinaryOp::Or => self.truth(first).map(|holds| !holds),
            BinaryOp::Coalesce => self.is_null(first),
            _ => return self.expr(right, scope).map(|second| self.binary(op, first, second, span)),
        };
        match needs_right {
            Some(false) => Ok(first),
            // An option that falls back to nothing still shows where it could be given.
            Some(true) => self
                .expr(right, scope)
                .map(|second| if second.is_nullish() && first.is_nullish() { first } else { second }),
            // A `let` chain binds names for the block that follows.
            None if self.semantics.conditions_bind_names => {
                self.expr(right, scope).map(|second| self.fall_back(op, first, second, span))
            }
            None => {
                let mut second = Value::unknown(right.span);
                self.only_if(span, first, op == BinaryOp::And, &mut |this| {
                    this.expr(right, scope).inspect(|value| second = *value)
                })?;
                Ok(self.fall_back(op, first, second, span))
            }
        }
    }

    /// The value of `and`, `or` or `??`, both sides evaluated.
    pub(super) fn fall_back(&mut self, op: BinaryOp, first: Value<'a>, second: Value<'a>, span: Span) -> Value<'a> {
        if !first.is_unknown() && self.truth(first).is_some() {
            return if op != BinaryOp::And && !first.is_nullish() { first } else { second };
        }
        let is_reference = |value: Value<'a>| {
            matches!(value.kind, Kind::Object(_) | Kind::List(_) | Kind::Function(_) | Kind::Class(_))
        };
        match op {
            BinaryOp::And if is_reference(second) => self.any_of(&[second, Value::undefined(span)], span),
            BinaryOp::And => self.term(Term::Binary(op, first, second), span),
            _ if second.is_nullish() || (first.input().is_some() && is_reference(second)) => first,
            _ if is_reference(second) || first.alternatives().any(is_reference) => {
                let values: Vec<_> = first.alternatives().filter(|value| !value.is_nullish()).chain([second]).collect();
                self.any_of(&values, span)
            }
            _ => self.term(Term::Binary(op, first, second), span),
        }
    }

    pub(super) fn is_null(&self, value: Value<'a>) -> Option<bool> {
        agree(
            value
                .alternatives()
                .map(|value| (!value.is_unknown() || self.is_surely_truthy(value)).then(|| value.is_nullish())),
        )
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value<'a>, right: Value<'a>, span: Span) -> Value<'a> {
        let decided = match op {
            BinaryOp::Equal => self.equals(left, right),
            BinaryOp::NotEqual => self.equals(left, right).map(|equal| !equal),
            BinaryOp::In => self.contains(right, left),
            BinaryOp::NotIn => {
                let within = self.binary(BinaryOp::In, left, right, span);
                return self.unary(UnaryOp::Not, within, span);
            }
            BinaryOp::InstanceOf => self.is_instance(left, right),
            BinaryOp::Less | BinaryOp::LessOrEqual | BinaryOp::Greater | BinaryOp::GreaterOrEqual => {
                left.as_f64().zip(right.as_f64()).map(|(a, b)| match op {
                    BinaryOp::Less => a < b,
                    BinaryOp::LessOrEqual => a <= b,
                    BinaryOp::Greater => a > b,
                    _ => a >= b,
                })
            }
            _ => {
                return self
                    .combine(op, left, right, span)
                    .unwrap_or_else(|| self.term(Term::Binary(op, left, right), span));
            }
        };
        decided.map_or_else(|| self.undecided(op, left, right, span), |holds| Value::bool(holds, span))
    }

    pub(super) fn undecided(&mut self, op: BinaryOp, left: Value<'a>, right: Value<'a>, span: Span) -> Value<'a> {
        let term = self.term(Term::Binary(op, left, right), span);
        self.record_in_handler(EventKind::Operation(term), span);
        term
    }

    pub(super) fn equals(&mut self, left: Value<'a>, right: Value<'a>) -> Option<bool> {
        self.equals_at(left, right, MAX_DEPTH)
    }

    fn equals_at(&mut self, left: Value<'a>, right: Value<'a>, depth: usize) -> Option<bool> {
        if let Some(assumed) = self.assumed_equal(left, right) {
            return Some(assumed);
        }
        let depth = depth.checked_sub(1)?;
        let left = left.plain();
        let right = right.plain();
        match (left.kind, right.kind) {
            // Any module may be the one that is run.
            (_, Kind::Str("__main__")) => None,
            (Kind::Either(_), Kind::Either(_)) => None,
            (Kind::Either(_), _) => agree(left.alternatives().map(|left| self.equals_at(left, right, depth))),
            (_, Kind::Either(_)) => self.equals_at(right, left, depth),
            _ if right.is_nullish() => self.is_null(left).or(is_type(left).then_some(false)),
            _ if left.is_nullish() => self.is_null(right),
            // One term of a summary stands for the results of many calls.
            _ if left.untyped().is(right.untyped()) => {
                (!self.in_handler || left.term().is_none() || left.external().is_some()).then_some(true)
            }
            _ if is_empty_mark(left) || is_empty_mark(right) => {
                let is_known = |value: Value<'a>| !value.is_unknown() || is_type(value) || value.call().is_some();
                (is_known(left) && is_known(right)).then(|| is_empty_mark(left) && is_empty_mark(right))
            }
            (Kind::Term(_), _) | (_, Kind::Term(_)) => {
                let are_both = |test: &dyn Fn(Value<'a>) -> bool| test(left) && test(right);
                (are_both(&is_type) || (!self.in_handler && are_both(&|it| self.host.is_schema(it)))).then_some(false)
            }
            (Kind::Variant(a), Kind::Variant(b)) => Some(a.name == b.name),
            (Kind::List(a), Kind::List(b)) if self.semantics.lists_compare_by_items => {
                if self.is_volatile(left) {
                    return None;
                }
                let a = a.exact()?;
                let b = b.exact()?;
                let mut pairs = a.iter().zip(&b);
                if a.len() != b.len() {
                    Some(false)
                } else {
                    pairs.try_fold(true, |all, (a, b)| Some(all && self.equals_at(*a, *b, depth)?))
                }
            }
            (Kind::Object(a), Kind::Object(b)) if a.flavor == Flavor::Map && !a.is_open() && !b.is_open() => {
                let ours = self.entries(a);
                let theirs = self.entries(b);
                if ours.iter().chain(&theirs).any(|entry| !entry.is_certain) || self.is_volatile(left) {
                    return None;
                }
                ours.iter().try_fold(ours.len() == theirs.len(), |all, entry| match self.entry(b, entry.key) {
                    Some(other) if all => self.equals_at(entry.value, other.value, depth),
                    _ => Some(false),
                })
            }
            _ => Some(left.as_f64().is_some() && left.as_f64() == right.as_f64()),
        }
    }

    pub(super) fn contains(&mut self, collection: Value<'a>, wanted: Value<'a>) -> Option<bool> {
        // A table that starts empty is there to be filled; any other is taken to be constant.
        let may_grow = self.is_volatile(collection);
        match collection.kind {
            Kind::Str(text) => Some(text.contains(wanted.as_str()?)),
            _ if collection.input() == Some("") => {
                let key = wanted.as_str()?;
                self.required_inputs.iter().any(|required| required == key).then_some(true)
            }
            Kind::List(list) => {
                let items = list.items();
                self.steps += items.len() as u64 / 8;
                let mut is_ruled_out = !(may_grow && items.is_empty());
                for item in items {
                    match self.equals(wanted, item.value) {
                        Some(true)
                            if item.when.is_none() || wanted.as_str().is_some_and(|name| self.is_called_tool(name)) =>
                        {
                            return Some(true);
                        }
                        found => is_ruled_out &= found == Some(false),
                    }
                }
                is_ruled_out.then_some(false)
            }
            Kind::Object(object) => {
                let key = self.key_text(wanted).or_else(|| self.assumed_key(object, wanted))?;
                match self.entry(object, key) {
                    // A tool that is called was listed, whatever setting that took.
                    Some(entry) => (entry.is_certain || self.is_called_tool(key)).then_some(true),
                    None if object.class.is_some_and(|class| self.class_has(class, key)) => Some(true),
                    None => {
                        (!object.is_open() && object.flavor != Flavor::Handle && !(may_grow && object.table.is_empty()))
                            .then_some(false)
                    }
                }
            }
            _ => None,
        }
    }

    fn combine(&mut self, op: BinaryOp, left: Value<'a>, right: Value<'a>, span: Span) -> Option<Value<'a>> {
        let is_text = |value: Value<'a>| value.as_str().is_some() || matches!(value.term(), Some(Term::Text(_)));
        let is_list = |value: Value<'a>| value.alternatives().any(|value| value.list().is_some());
        match (op, left.kind, right.kind) {
            (BinaryOp::Add, ..) if is_text(left) || is_text(right) => Some(self.concatenate(&[left, right], span)),
            (BinaryOp::Add | BinaryOp::Union, ..) if is_list(left) || is_list(right) => {
                let items = [self.iterate(left), self.iterate(right)].concat();
                Some(self.new_list(left.list().map_or(ListKind::List, |list| list.kind), items, span))
            }
            (BinaryOp::Union, Kind::Object(_), _) | (BinaryOp::Union, _, Kind::Object(_))
                if self.semantics.union_merges_maps =>
            {
                let merged = self.literal_object(span);
                self.spread_into(merged, left);
                self.spread_into(merged, right);
                Some(self.announce(merged))
            }
            (BinaryOp::Subtract, Kind::List(set), Kind::List(_)) if set.kind == ListKind::Set && !self.in_handler => {
                let kept = set.items().into_iter().filter_map(|item| match self.contains(right, item.value) {
                    Some(is_taken_out) => (!is_taken_out).then_some(item),
                    None => Some(Item { when: item.when.or(Some(self.context)), ..item }),
                });
                let kept: Vec<_> = kept.collect();
                Some(self.new_list(ListKind::Set, kept, span))
            }
            (BinaryOp::Multiply, Kind::Str(text), Kind::Int(times)) => {
                let times =
                    usize::try_from(times).ok().filter(|times| times.saturating_mul(text.len()) <= MAX_TEXT_BYTES)?;
                Some(self.string(&text.repeat(times), span))
            }
            (BinaryOp::Remainder, Kind::Str(template), _) => Some(self.percent_format(template, right, span)),
            (BinaryOp::Range | BinaryOp::RangeInclusive, Kind::Int(start), Kind::Int(end)) if !self.in_handler => {
                self.range(start, end.checked_add(i64::from(op == BinaryOp::RangeInclusive))?, span)
            }
            _ => self.arithmetic(op, left, right).map(|kind| Value::new(kind, span)),
        }
    }

    pub(super) fn range(&mut self, start: i64, end: i64, span: Span) -> Option<Value<'a>> {
        let count = end.checked_sub(start).filter(|count| *count <= MAX_ITEMS as i64)?;
        self.steps += count.max(0) as u64;
        Some(self.iterator((start..end).map(|number| Item::certain(Value::new(Kind::Int(number), span))), span))
    }

    fn arithmetic(&self, op: BinaryOp, left: Value<'a>, right: Value<'a>) -> Option<Kind<'a>> {
        if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
            let exact = match op {
                BinaryOp::Add => a.checked_add(b),
                BinaryOp::Subtract => a.checked_sub(b),
                BinaryOp::Multiply => a.checked_mul(b),
                BinaryOp::Divide => match self.semantics.division {
                    Division::Truncating => a.checked_div(b),
                    Division::IntegerIfExact if a.checked_rem(b) == Some(0) => a.checked_div(b),
                    Division::IntegerIfExact | Division::Float => None,
                },
                BinaryOp::FloorDivide => a.checked_div_euclid(b),
                // Languages disagree on the sign of a negative number's remainder.
                BinaryOp::Remainder if a >= 0 => a.checked_rem(b),
                BinaryOp::Power => a.checked_pow(b.try_into().ok()?),
                BinaryOp::ShiftLeft => a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?),
                BinaryOp::Union => Some(a | b),
                _ => None,
            };
            if let Some(number) = exact {
                return Some(Kind::Int(number));
            }
        }
        let a = left.as_f64()?;
        let b = right.as_f64()?;
        let number = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Subtract => a - b,
            BinaryOp::Multiply => a * b,
            BinaryOp::Divide => a / b,
            BinaryOp::Power => a.powf(b),
            _ => return None,
        };
        number.is_finite().then_some(Kind::Float(number))
    }

    /// Joins the texts of `parts`; a term when one of them is unknown.
    pub(crate) fn concatenate(&mut self, parts: &[Value<'a>], span: Span) -> Value<'a> {
        if !self.in_handler {
            self.joined_sentences.extend(parts.iter().filter(|part| part.is_sentence()).map(|part| part.span));
        }
        let mut joined = String::new();
        for &part in parts {
            match self.text_of(part, MAX_DEPTH) {
                Some(text) if joined.len() <= MAX_TEXT_BYTES => joined.push_str(&text),
                Some(_) => return self.oversized(span),
                None => return self.term(Term::Text(self.alloc_slice(parts)), span),
            }
        }
        self.steps += joined.len() as u64 / 64;
        self.string(&joined, span)
    }

    /// The value as the language would print it.
    fn text_of(&self, value: Value<'a>, depth: usize) -> Option<std::borrow::Cow<'a, str>> {
        Some(match value.kind {
            Kind::Str(text) => text.into(),
            Kind::Int(number) => number.to_string().into(),
            Kind::Variant(variant) if variant.class?.inherits("StrEnum") => self.text_of(variant.payload?, depth)?,
            Kind::List(list) if list.kind == ListKind::List && !self.is_volatile(value) => {
                self.text_of_list(&list.exact()?, depth)?.into()
            }
            Kind::Term(Term::External(ty)) if super::expr::is_type_name(ty.path) => {
                format!("<class '{}'>", ty.path).into()
            }
            _ => (self.semantics.print_scalar)(value)?.into(),
        })
    }

    fn text_of_list(&self, items: &[Value<'a>], depth: usize) -> Option<String> {
        let style = self.semantics.list_style?;
        if items.len() > MAX_PRINTED_ITEMS {
            return None;
        }
        let print = |item: &Value<'a>| match item.kind {
            // A text that needs escapes is left unknown.
            Kind::Str(text) if style == ListStyle::Literal => {
                (!text.contains(['\'', '\\', '\n'])).then(|| format!("'{text}'").into())
            }
            Kind::List(_) | Kind::Variant(_) => None,
            _ => self.text_of(*item, depth.checked_sub(1)?),
        };
        let texts: Vec<_> = items.iter().map(print).collect::<Option<_>>()?;
        if texts.iter().map(|text| text.len()).sum::<usize>() > MAX_TEXT_BYTES {
            return None;
        }
        Some(match style {
            ListStyle::Literal => format!("[{}]", texts.join(", ")),
            ListStyle::CommaSeparated => texts.join(","),
        })
    }
}

fn is_type(value: Value<'_>) -> bool {
    match value.term() {
        Some(Term::External(external)) => {
            super::expr::is_type_name(external.path) || matches!(external.package, "typing" | "types" | "inspect")
        }
        Some(Term::Index(generic, _)) => {
            generic.external().is_some_and(|external| external.package == "typing" || is_type(*generic))
        }
        Some(Term::Binary(BinaryOp::Union, left, _)) => left.class().is_some() || left.external().is_some(),
        _ => value.class().is_some(),
    }
}

/// The answer that all alternatives give, if they give the same one.
pub(super) fn agree<T: PartialEq>(mut answers: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = answers.next()??;
    answers.all(|answer| answer.as_ref() == Some(&first)).then_some(first)
}

/// What `inspect` gives for a default or an annotation that is not there.
fn is_empty_mark(value: Value<'_>) -> bool {
    value.external().is_some_and(|mark| mark.package == "inspect" && mark.last().ends_with("empty"))
}
