//! The form of a returned value.

use indexmap::IndexSet;

use super::envelope::encoded_by;
use super::run::{Run, Step};
use super::text::pieces;
use crate::base::Span;
use crate::eval::{CallTerm, Kind, List, Object, Term, Value};
use crate::model::Shape;
use crate::syntax::ir::{BinaryOp, UnaryOp};
use crate::text::{Vocabulary, words};

const MAX_DEPTH: usize = 5;
const MAX_DEEP_ITEMS: usize = 8;
const MAX_ITEMS: usize = 100;
/// One record reads as prose until it has this many fields.
const MIN_LABELLED_FIELDS: usize = 4;

const MAX_WORDS: usize = 30;

static MORE: Vocabulary = Vocabulary::new("total more truncated showing remaining");
static GIVES_TEXT: Vocabulary = Vocabulary::new(
    "str repr String toString toFixed toISOString isoformat strftime hexdigest strip lstrip rstrip lower upper trim
     toLowerCase toUpperCase to_lowercase to_uppercase read_text",
);

impl<'a> Run<'_, 'a> {
    pub(super) fn shape(&self, value: Value<'a>) -> Shape {
        self.shape_at(value, MAX_DEPTH)
    }

    /// Evaluation follows the way on which a value is there. A schema that is wrong on any way makes the call fail.
    fn shape_at(&self, value: Value<'a>, depth: usize) -> Shape {
        let is_part = depth < MAX_DEPTH;
        if is_part && self.may_be_missing(value) { Shape::Unknown } else { self.shape_if_present(value, depth) }
    }

    fn may_be_missing(&self, value: Value<'a>) -> bool {
        let evaluator = self.evaluator.borrow();
        let inner = |link: &Value<'a>| match link.untyped().term()? {
            Term::Call(call) => Some(call.callee),
            Term::Member(owner, _) => Some(*owner),
            _ => None,
        };
        let mut links = std::iter::successors(Some(value), inner).take(MAX_ITEMS);
        evaluator.optional_results.contains(&value.span) || links.any(|link| evaluator.is_optional_link(link))
    }

    fn shape_if_present(&self, value: Value<'a>, depth: usize) -> Shape {
        let Some(depth) = depth.checked_sub(1) else { return Shape::Unknown };
        let of_all = |values: &mut dyn Iterator<Item = Value<'a>>| self.common_shape(values, depth);
        match value.plain().untyped().kind {
            Kind::Null => Shape::Null,
            Kind::Bool(_) | Kind::Term(Term::Unary(UnaryOp::Not, _)) => Shape::Bool,
            Kind::Int(_) if self.libraries.conventions.has_integers => Shape::Integer,
            Kind::Int(_) | Kind::Float(_) => Shape::Number,
            Kind::Str(_) | Kind::Term(Term::Text(_)) => Shape::Text,
            Kind::List(list) if list.outlives_call() => Shape::List(Box::new(Shape::Unknown)),
            Kind::List(list) => Shape::List(Box::new(of_all(&mut list.items().into_iter().map(|item| item.value)))),
            Kind::Object(object) => self.record(object, depth),
            Kind::Either(_) => self.common_shape(&mut value.alternatives(), depth + 1),
            Kind::Term(Term::Input(path)) => self.argument_shape(path),
            Kind::Term(Term::Slice { object, .. }) => self.shape_at(*object, depth + 1),
            Kind::Term(Term::Member(_, "length")) if self.libraries.conventions.has_length_member => Shape::Number,
            Kind::Term(Term::Binary(op, left, right)) => match op {
                BinaryOp::Or | BinaryOp::Coalesce => {
                    joined(self.shape_if_present(*left, depth), self.shape_at(*right, depth))
                }
                // It may be NaN, which JSON writes as null.
                BinaryOp::Divide if !self.libraries.conventions.has_integers => Shape::Unknown,
                BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide => {
                    match of_all(&mut [*left, *right].into_iter()) {
                        Shape::Integer if *op != BinaryOp::Divide => Shape::Integer,
                        Shape::Integer | Shape::Number => Shape::Number,
                        _ => Shape::Unknown,
                    }
                }
                BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::In
                    if self.libraries.conventions.comparisons_give_booleans =>
                {
                    Shape::Bool
                }
                _ => Shape::Unknown,
            },
            Kind::Term(Term::Call(call)) => self.call_shape(call, depth),
            _ => Shape::Unknown,
        }
    }

    /// A shape that covers all of `values`. Past the first few, only their outer level is read.
    fn common_shape(&self, values: &mut dyn Iterator<Item = Value<'a>>, depth: usize) -> Shape {
        let shape = |(index, value)| match index {
            ..MAX_DEEP_ITEMS => self.shape_at(value, depth),
            MAX_DEEP_ITEMS..MAX_ITEMS => self.shape_at(value, depth.min(1)),
            _ => Shape::Unknown,
        };
        values.take(MAX_ITEMS + 1).enumerate().map(shape).reduce(joined).unwrap_or(Shape::Unknown)
    }

    fn record(&self, object: &'a Object<'a>, depth: usize) -> Shape {
        // A class can say itself what JSON it becomes.
        let converts_itself = object.class.is_some_and(|class| {
            class
                .lineage()
                .flat_map(|it| &it.def.methods)
                .any(|method| method.name.as_ref().is_some_and(|name| name.name == "toJSON"))
        });
        if object.library.is_some() || converts_itself || object.has("toJSON") {
            return Shape::Unknown;
        }
        // A class may rename its fields or add to them, and a shared table may have changed.
        let mut open = object.is_open() || object.class.is_some() || object.outlives_call();
        let mut fields = Vec::new();
        let entries = if object.outlives_call() { Vec::new() } else { self.entries(object) };
        for entry in entries {
            let may_be_dropped =
                entry.value.alternatives().any(|choice| matches!(choice.kind, Kind::Undefined | Kind::Missing(_)));
            if entry.is_certain && !(may_be_dropped && self.libraries.conventions.drops_undefined) {
                fields.push((entry.key.into(), self.shape_at(entry.value, depth)));
            } else {
                open = true;
            }
        }
        Shape::Record { fields, open }
    }

    fn argument_shape(&self, path: &str) -> Shape {
        match self.parameter(path).filter(|parameter| parameter.is_always_set).map(|parameter| &parameter.types[..]) {
            // The handler may get a path or a date for it.
            Some(["string"]) if self.parameter(path).is_some_and(|parameter| parameter.is_converted) => Shape::Unknown,
            Some(["string"]) => Shape::Text,
            Some(["integer"]) => Shape::Integer,
            Some(["number"]) => Shape::Number,
            Some(["boolean"]) => Shape::Bool,
            _ => Shape::Unknown,
        }
    }

    fn call_shape(&self, call: &CallTerm<'a>, depth: usize) -> Shape {
        let is_built_in =
            call.callee.origin().is_none_or(|origin| call.method().is_some() || origin.package.is_empty());
        match call.name().unwrap_or("") {
            _ if encoded_by(call).is_some() => Shape::Text,
            _ if !is_built_in => Shape::Unknown,
            "list" | "sorted" | "int" | "float" | "bool" | "str" if call.method().is_some() => Shape::Unknown,
            "read_bytes" => Shape::Media,
            "len" | "int" => Shape::Integer,
            "float" => Shape::Number,
            "bool" | "Boolean" => Shape::Bool,
            "join" if call.method().is_some_and(|(on, _)| on.as_str().is_some() || on.list().is_some()) => Shape::Text,
            "sorted" | "list" | "split" | "splitlines" | "fetchall" if !self.libraries.conventions.splits_lazily => {
                let inner = call.args.at(0).map(|items| self.shape_at(items, depth + 1));
                inner.filter(|shape| matches!(shape, Shape::List(_))).unwrap_or(Shape::List(Box::new(Shape::Unknown)))
            }
            name if GIVES_TEXT.has(name) => Shape::Text,
            _ => Shape::Unknown,
        }
    }

    /// Whether a result's text speaks of more to come, and whether it may hold a new identifier.
    pub(super) fn contents(&self, result: Value<'a>) -> (bool, bool) {
        let mut tells_of_more = false;
        let mut may_identify = false;
        self.walk(result, &mut |part| {
            match part.untyped().kind {
                Kind::Str(text) => tells_of_more |= words(text).take(MAX_WORDS).any(|word| MORE.has(&word)),
                Kind::Term(Term::Call(call)) if call.name() == Some("len") => return Step::Skip,
                Kind::Term(Term::Member(_, "length" | "stem")) => return Step::Skip,
                Kind::Term(
                    Term::Call(_)
                    | Term::Member(..)
                    | Term::Index(..)
                    | Term::Shared(_)
                    | Term::Derived(_)
                    | Term::Unknown,
                ) => {
                    may_identify = true;
                    let is_join = part.call().is_some_and(|call| call.name() == Some("join"));
                    return if is_join || matches!(part.term(), Some(Term::Member(_, "join"))) {
                        Step::Enter
                    } else {
                        Step::Skip
                    };
                }
                // A new entry is often numbered by the count of the old ones.
                Kind::Term(Term::Binary(BinaryOp::Add, count, _)) => {
                    may_identify |= count.call().is_some() || matches!(count.term(), Some(Term::Member(..)));
                }
                _ => {}
            }
            Step::Enter
        });
        (tells_of_more, may_identify)
    }

    pub(super) fn is_sum(&self, result: Value<'a>) -> bool {
        let is_number = |value: Value<'a>| {
            let parameter = super::claims::argument_of(value).and_then(|argument| self.parameter(argument.path));
            parameter.is_some_and(|it| matches!(it.types[..], ["integer" | "number"]))
        };
        self.walk_inputs(result, &mut |part| match part.untyped().term() {
            Some(Term::Binary(BinaryOp::Add, left, right)) if is_number(*left) && is_number(*right) => Step::Stop,
            _ => Step::Enter,
        })
    }

    /// The template that prints the fields of records, if `text` is made with one, and the fields that have a name.
    pub(super) fn flattening(&self, text: Value<'a>) -> Option<(Span, Vec<String>)> {
        let mut found = None;
        let lines = |list: &List<'a>| Vec::from_iter(list.items().iter().take(MAX_ITEMS).map(|item| item.value));
        self.walk(text, &mut |part| match part.untyped().kind {
            Kind::Term(Term::Text(parts)) if let Some(fields) = printed_fields(parts) => {
                found = Some((part.span, fields));
                Step::Stop
            }
            // One line is added for each field.
            Kind::List(list)
                if !part.is(text)
                    && let lines = lines(list)
                    && lines.iter().all(|line| printed_fields(&pieces(*line)).is_none())
                    && let Some(fields) = printed_fields(&lines) =>
            {
                found = lines.iter().find(|line| line.is_unknown()).map(|line| (line.span, fields));
                Step::Stop
            }
            Kind::Term(Term::Call(call)) if matches!(call.name(), Some("join" | "strip" | "rstrip" | "trim")) => {
                Step::Enter
            }
            Kind::Term(Term::Member(_, "join" | "strip" | "rstrip" | "trim") | Term::Text(_) | Term::Slice { .. })
            | Kind::Term(Term::Binary(BinaryOp::Or | BinaryOp::Add, ..))
            | Kind::List(_)
            | Kind::Either(_) => Step::Enter,
            _ => Step::Skip,
        });
        found
    }
}

/// The named fields that these parts of a text print, if they print records.
fn printed_fields(parts: &[Value<'_>]) -> Option<Vec<String>> {
    if parts.len() < 2 {
        return None;
    }
    let all: Vec<_> = parts.iter().flat_map(|part| pieces(*part)).collect();
    let fields: Vec<_> = all.iter().filter_map(|piece| field_of(*piece, MAX_DEPTH)).collect();
    let is_repeated = |(record, _): &&(Value<'_>, _)| {
        let copied = record.call().filter(|call| call.name() == Some("dict")).and_then(|call| call.args.at(0));
        matches!(copied.unwrap_or(*record).untyped().term(), Some(Term::Element(_) | Term::Index(..)))
    };
    let labels = all
        .iter()
        .filter(|piece| piece.as_str().is_some_and(|text| text.contains('\n') && text.trim_end().ends_with(':')));
    // The text and the target of a Markdown link are one thing to a reader.
    let links = all.iter().filter(|piece| piece.as_str().is_some_and(|text| text.contains("]("))).count();
    let prints_records = fields.iter().filter(is_repeated).count() >= 2 + links
        || (fields.len() >= MIN_LABELLED_FIELDS && labels.count() + 1 >= MIN_LABELLED_FIELDS);
    let names = || IndexSet::<_>::from_iter(fields.iter().filter_map(|(_, name)| *name));
    prints_records.then(|| names().into_iter().map(str::to_owned).collect())
}

/// The record that a printed value is a field of, and that field's name.
fn field_of(value: Value<'_>, depth: usize) -> Option<(Value<'_>, Option<&str>)> {
    let depth = depth.checked_sub(1)?;
    let part_of = |record, name| Some((field_of(record, depth).map_or(record, |(whole, _)| whole), name));
    match value.untyped().term()? {
        Term::Index(pair, _) if is_numbered(*pair) => None,
        Term::Member(record, name) => part_of(*record, Some(*name)),
        Term::Index(record, keys) => part_of(*record, keys.first().and_then(|key| key.as_str())),
        Term::Derived([inner, ..])
        | Term::Slice { object: inner, .. }
        | Term::Binary(BinaryOp::Or | BinaryOp::Coalesce, inner, _) => field_of(*inner, depth),
        Term::Call(call) => match call.method() {
            Some((record, "get")) => Some((record, call.args.at(0).and_then(Value::as_str))),
            Some((inner, _)) => field_of(inner, depth),
            None => field_of(call.args.at(0)?, depth),
        },
        _ => None,
    }
}

/// Whether a value is an item of `enumerate`.
fn is_numbered(value: Value<'_>) -> bool {
    matches!(value.term(), Some(Term::Element(all)) if all.call().and_then(CallTerm::name) == Some("enumerate"))
}

/// A shape that covers both.
fn joined(left: Shape, right: Shape) -> Shape {
    match (left, right) {
        (left, right) if left == right => left,
        (Shape::Integer | Shape::Number, Shape::Integer | Shape::Number) => Shape::Number,
        (Shape::List(left), Shape::List(right)) => Shape::List(Box::new(joined(*left, *right))),
        (Shape::Record { fields: ours, open }, Shape::Record { fields: theirs, open: also_open }) => {
            let most = ours.len().max(theirs.len());
            let shared = ours.into_iter().filter_map(|(key, shape)| {
                let other = theirs.iter().find(|(other, _)| *other == key)?;
                Some((key, joined(shape, other.1.clone())))
            });
            let fields: Vec<_> = shared.collect();
            Shape::Record { open: open || also_open || fields.len() < most, fields }
        }
        _ => Shape::Unknown,
    }
}
