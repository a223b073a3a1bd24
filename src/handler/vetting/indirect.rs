//! Checks that stop an attack without being a branch on its way to the sink.

use super::attacks::Attack;
use super::probe::{self, Probe};
use super::{Flow, is_refusal};
use crate::eval::{CallTerm, Event, EventKind, Object, Term, Value, Write};
use crate::handler::effects::CallSite;
use crate::handler::operation::Operation;
use crate::handler::run::{arms, conditions, name_of, operands};
use crate::syntax::ir::{BinaryOp, ExprKind};
use crate::text::{Action, Vocabulary};

/// Words in the name of a function that vets its argument.
static VETS: Vocabulary = Vocabulary::new(
    "validate validated valid validators sanitize sanitise sanitized safe safely secure verify ensure assert allowed \
     allow allowlist whitelist guard confine within inside blocked private",
);
static CLASS_TESTS: Vocabulary = Vocabulary::new("isalnum isalpha isdigit isidentifier all every any some");

impl<'r, 'a> Flow<'_, 'r, 'a> {
    pub(super) fn side_tests(&self) -> Vec<Value<'a>> {
        let is_known =
            |test: Value<'a>| self.passed.iter().chain(self.refusals.iter().flatten()).any(|it| it.0.is(test));
        let is_about_characters = |part: Value<'a>| {
            probe::pattern_of(part).is_some()
                || part.as_str() == Some("..")
                || part.call().and_then(CallTerm::name).is_some_and(|name| CLASS_TESTS.has(name))
        };
        let tests = self.earlier.iter().filter_map(|event| match event.kind {
            EventKind::Tested(test) if !is_known(test) && self.reaches(test) => Some(test),
            _ => None,
        });
        tests.filter(|test| self.run.contains(*test, is_about_characters)).collect()
    }

    /// Whether one of the side tests tells an attack from its harmless twin.
    pub(super) fn is_noticed(&self, attack: &Attack) -> bool {
        let outcome = |text: &str, test: Value<'a>| Probe::new(self.run, self.path, text).value(test)?.truth();
        self.side_tests.iter().any(|test| {
            outcome(&attack.text, *test).zip(outcome(&attack.twin, *test)).is_some_and(|(one, other)| one != other)
        })
    }

    /// Whether the argument was the key into a table of the server's own, which raises on any other.
    pub(super) fn is_a_known_key(&self) -> bool {
        let is_at_sink = |test: Value<'a>| conditions(self.sink.context).any(|(open, _)| open.is(test));
        // One that starts empty is a cache, which takes any key.
        let is_fixed = |table: &'a Object<'a>| !table.is_open() && !table.values().is_empty();
        let is_strict_lookup = |event: &Event<'a>| {
            let EventKind::Operation(test) = event.kind else { return false };
            matches!(test.term(), Some(Term::Binary(BinaryOp::In, key, table))
                    if key.input() == Some(self.path) && table.object().is_some_and(is_fixed))
                && self.run.written_at(event.span).is_some_and(|it| matches!(it.kind, ExprKind::Index(..)))
                && conditions(event.context).all(|(test, _)| !test.may_hold_input || is_at_sink(test))
        };
        !self.run.libraries.conventions.members_are_keys && self.earlier.iter().any(is_strict_lookup)
    }

    /// Whether the handler has put something else in the argument's place.
    pub(super) fn is_replaced(&self) -> bool {
        self.earlier.iter().any(|event| {
            let EventKind::Write(Write { value: Some(value), .. }) = event.kind else { return false };
            self.run.stores_argument(event, self.path)
                && self.reaches(*value)
                && self.run.free_text(*value).iter().all(|free| !free.way.altered.is_empty())
        })
    }

    /// Whether the sink stands in a branch that follows a test for a file which the argument names.
    pub(super) fn names_existing_file(&self) -> bool {
        self.earlier.iter().any(|event| {
            let EventKind::Call(call) = event.kind else { return false };
            probe::is_about_files(call)
                && operands(call).any(|part| self.reaches(part))
                && arms(self.sink.context).any(|arm| arms(event.context).all(|open| open != arm))
        })
    }

    /// Whether the argument is first handed to code that is meant to vet it, and that was not read.
    pub(super) fn meets_unread_check(&self) -> bool {
        let is_checked = self.earlier.iter().any(|event| match event.kind {
            EventKind::Skipped { closure, args, .. } => {
                VETS.is_in_name(name_of(closure)) && args.values().any(|value| self.reaches(value))
            }
            // A loop over all the arguments refuses some.
            EventKind::Throw(_) => conditions(event.context).next().is_some_and(|(test, _)| {
                let are_all = |part: Value<'a>| part.input() == Some("");
                let is_any_argument =
                    |part: Value<'a>| matches!(part.term(), Some(Term::Element(all)) if self.run.contains(*all, are_all));
                self.run.contains(test, is_any_argument)
            }),
            // A loop looks for it among the server's own values.
            EventKind::Tested(test) => {
                let is_own_item = |value: &Value<'a>| {
                    !value.may_hold_input && value.sources().any(|it| matches!(it.term(), Some(Term::Element(_))))
                };
                matches!(test.term(), Some(Term::Binary(BinaryOp::Equal, one, other))
                    if (is_own_item(one) || is_own_item(other)) && self.reaches(test))
            }
            // The schema that parses them is not the one that was read.
            EventKind::InputsChecked => self.run.owner(self.path).is_none_or(|(parameter, _)| parameter.is_literal),
            EventKind::Call(call) => {
                let name = call.callee.external().map(|function| function.path).or(call.name());
                // It is looked for in a list of the server's own.
                let is_searched = matches!(call.name(), Some("find" | "findIndex" | "some" | "any"))
                    && call.method().is_some_and(|(list, _)| !self.reaches(list))
                    && self.run.callback_result(call).is_some_and(|test| self.reaches(test));
                is_searched
                    || (name.is_some_and(|name| VETS.is_in_name(name))
                        && call.args.values().any(|value| self.reaches(value)))
            }
            _ => false,
        });
        is_checked || self.run.owner(self.path).is_some_and(|(parameter, _)| parameter.has_validator)
    }

    /// Whether a bound query has looked the argument up, and the call may end on what it found.
    pub(in crate::handler) fn is_looked_up(&self, sites: &[CallSite<'r, 'a>]) -> bool {
        let is_lookup = |site: &&CallSite<'r, 'a>| {
            matches!(&site.operation, Operation::Sql { statement: Some(statement), .. } if statement.action == Action::Read)
                && site.call.args.values().skip(1).any(|bound| self.reaches(bound))
        };
        let before = sites.iter().take_while(|site| !std::ptr::eq(site.event, self.sink));
        before.filter(is_lookup).any(|query| {
            let later = self.earlier.iter().skip_while(|event| !std::ptr::eq(*event, query.event));
            let mut ends = later.filter(|event| is_refusal(event)).chain([self.sink]);
            ends.any(|end| arms(end.context).next().is_some_and(|arm| arms(query.event.context).all(|old| old != arm)))
        })
    }
}
