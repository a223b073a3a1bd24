use serde_json::{Map, Value, json};

use super::{Annotations, Behaviour, Effect, Fact, InferredEffect, Json, Origin, Parameter, Schema};
use crate::base::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tool {
    /// As published, a mount's prefix included.
    pub name: String,
    /// Where the name's own text is written: a string literal or an identifier.
    pub name_span: Span,
    pub title: Fact<String>,
    /// An empty description is known, since it is on the wire.
    pub description: Fact<String>,
    /// Of an unknown description, the text that is surely in it, with a hole for each other part.
    pub partial_description: Option<(String, Span)>,
    pub annotations: Annotations,
    pub input: Json,
    pub output: Fact<Json>,
    /// Whether the SDK checks arguments against `input` before the handler runs.
    pub validates_input: bool,
    /// The undecided branches that its registration sits in, outermost first.
    pub conditions: Vec<Branch>,
    pub origin: Origin,
    /// `None` when no handler was found.
    pub behaviour: Option<Behaviour>,
    pub effect: InferredEffect,
}

/// One arm of an `if`, `match` or `try`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Branch {
    pub choice: Span,
    pub arm: u32,
}

impl Tool {
    pub(crate) fn parameters(&self) -> Vec<Parameter<'_>> {
        Schema::root(&self.input).parameters()
    }

    /// Whether the effect stands in the handler itself, and not in a helper.
    pub(crate) fn has_in_handler(&self, effect: &Effect) -> bool {
        self.behaviour.as_ref().is_some_and(|behaviour| behaviour.handler.contains(effect.span))
    }

    /// Whether the two are registered in different arms of one choice.
    pub(crate) fn excludes(&self, other: &Tool) -> bool {
        self.conditions
            .iter()
            .any(|ours| other.conditions.iter().any(|theirs| ours.choice == theirs.choice && ours.arm != theirs.arm))
    }

    /// Whether a run that registers one of the two surely registers the other.
    pub(crate) fn surely_meets(&self, other: &Tool) -> bool {
        let implies = |a: &Tool, b: &Tool| b.conditions.iter().all(|branch| a.conditions.contains(branch));
        self.origin.occasion == other.origin.occasion && (implies(self, other) || implies(other, self))
    }

    /// The entry of `tools/list`, and a JSON pointer to each part that could not be worked out.
    pub(crate) fn to_wire(&self) -> (Map<String, Value>, Vec<String>) {
        let mut unknown = Vec::new();
        let mut wire = Map::from_iter([("name".to_owned(), json!(self.name))]);
        for (key, text) in [("title", &self.title), ("description", &self.description)] {
            match text {
                Fact::Known(text, _) => drop(wire.insert(key.to_owned(), json!(text))),
                Fact::Absent => {}
                Fact::Unknown => unknown.push(format!("/{key}")),
            }
        }
        let input = self.input.to_wire("/inputSchema", &mut unknown);
        wire.insert("inputSchema".to_owned(), input.unwrap_or_else(|| json!({"type": "object"})));
        for (key, object) in [("outputSchema", &self.output), ("annotations", &self.annotations.published)] {
            match object {
                Fact::Known(object, _) => {
                    wire.extend(object.to_wire(&format!("/{key}"), &mut unknown).map(|value| (key.to_owned(), value)))
                }
                Fact::Absent => {}
                Fact::Unknown => unknown.push(format!("/{key}")),
            }
        }
        (wire, unknown)
    }
}
