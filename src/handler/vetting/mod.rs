//! Judges the guards between an argument and a sink by what they let through: each is tried on sample attacks.

mod attacks;
mod paths;
mod probe;

pub(super) use self::attacks::Danger;

pub(super) use self::probe::{Answer, Trials};

use self::attacks::Attack;
use self::probe::Probe;
use super::EventKind;
use super::effects::CallSite;
use super::free_text::Way;
use super::operation::Operation;
use crate::eval::{Alternative, CallTerm, Event, Frame, Kind, Object, Term, Value, Write};
use crate::handler::run::{Run, address, arms, conditions, name_of, operands};
use crate::model::Guard;
use crate::syntax::ir::{BinaryOp, ExprKind};
use crate::text::{Action, Vocabulary};

/// Words in the name of a function that vets its argument.
static VETS: Vocabulary = Vocabulary::new(
    "validate validated valid validators sanitize sanitise sanitized safe safely secure verify ensure assert allowed \
     allow allowlist whitelist guard confine within inside blocked private",
);
static CLASS_TESTS: Vocabulary = Vocabulary::new("isalnum isalpha isdigit isidentifier all every any some");
static HOST_PARTS: Vocabulary = Vocabulary::new("hostname netloc host origin host_str domain authority");

/// A condition, and how it comes out.
pub(super) type Test<'a> = (Value<'a>, bool);

/// One argument on its way to one call.
pub(super) struct Flow<'f, 'r, 'a> {
    run: &'f Run<'r, 'a>,
    path: &'f str,
    sink: &'f Event<'a>,
    earlier: &'r [Event<'a>],
    /// What holds of the argument at the sink.
    passed: Vec<Test<'a>>,
    /// For each earlier refusal, what holds of the argument there, innermost first.
    refusals: Vec<Vec<Test<'a>>>,
    /// Other tests of its characters. Their outcome may have been kept, as in a list of problems.
    side_tests: Vec<Value<'a>>,
}

impl<'f, 'r, 'a> Flow<'f, 'r, 'a> {
    pub(super) fn new(run: &'f Run<'r, 'a>, path: &'f str, sink: &'f Event<'a>) -> Self {
        let position = run.events.iter().position(|event| std::ptr::eq(event, sink));
        let earlier = &run.events[..position.unwrap_or_default()];
        let passed = conditions(sink.context).filter(|(test, _)| turns_on(run, *test, path)).collect();
        let mut flow = Self { run, path, sink, earlier, passed, refusals: Vec::new(), side_tests: Vec::new() };
        flow.refusals =
            earlier.iter().filter(|event| is_refusal(event)).filter_map(|event| flow.tests_at(event)).collect();
        flow.side_tests = flow.side_tests();
        flow
    }

    fn side_tests(&self) -> Vec<Value<'a>> {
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
    fn is_noticed(&self, attack: &Attack) -> bool {
        let outcome = |text: &str, test: Value<'a>| Probe::new(self.run, self.path, text).value(test)?.truth();
        self.side_tests.iter().any(|test| {
            outcome(&attack.text, *test).zip(outcome(&attack.twin, *test)).is_some_and(|(one, other)| one != other)
        })
    }

    /// Whether the argument was the key into a table of the server's own, which raises on any other.
    fn is_a_known_key(&self) -> bool {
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
    fn is_replaced(&self) -> bool {
        self.earlier.iter().any(|event| {
            let EventKind::Write(Write { value: Some(value), .. }) = event.kind else { return false };
            self.run.stores_argument(event, self.path)
                && self.reaches(*value)
                && self.run.free_text(*value).iter().all(|free| !free.way.altered.is_empty())
        })
    }

    /// `None` for a refusal that does not turn on the argument, or that lies on another way than the sink.
    fn tests_at(&self, refusal: &Event<'a>) -> Option<Vec<Test<'a>>> {
        let mut tests = Vec::new();
        for frame in refusal.context.frames() {
            let Frame::Branch { choice, arm, condition, holds, is_after } = *frame else { continue };
            match arms(self.sink.context).find(|(open, _)| *open == choice) {
                Some((_, taken)) if taken == arm => {}
                // The conditions at the sink tell of this choice.
                Some(_) => return None,
                None if is_after && !tests.is_empty() => {}
                None => tests.extend(turns_on(self.run, condition, self.path).then_some((condition, holds))),
            }
        }
        (!tests.is_empty()).then_some(tests)
    }

    fn reaches(&self, value: Value<'a>) -> bool {
        self.run.depends_on(value, self.path)
    }

    pub(super) fn guard(self, danger: Danger<'a>) -> Guard {
        self.guard_on(&Way::default(), danger)
    }

    /// An attack counts only if it can go this way, and nothing there alters it.
    pub(super) fn guard_on(mut self, Way { altered, tests, .. }: &Way<'a>, danger: Danger<'a>) -> Guard {
        self.passed.extend(tests.iter().filter(|(test, _)| turns_on(self.run, *test, self.path)));
        let probe = Probe::new(self.run, self.path, "");
        let is_kept =
            |text: &str| altered.iter().all(|(pattern, flags)| probe.matches(pattern, flags, text) == Some(false));
        // Code that escapes a quote puts the text inside one, even where that was not seen.
        if matches!(danger, Danger::Shell(None) | Danger::Sql(None)) && !is_kept("'\"`") {
            return Guard::Sound;
        }
        if self.is_a_known_key() || self.is_replaced() {
            return Guard::Sound;
        }
        let unnoticed = self.attacks(danger, &is_kept).into_iter().filter(|attack| !self.is_noticed(attack));
        match Answer::any(unnoticed.map(|attack| self.lets_through(&attack.text))) {
            Answer::No => Guard::Sound,
            // A file with the attack in its name would have to be there already.
            Answer::Yes if matches!(danger, Danger::Shell(_)) && self.names_existing_file() => Guard::Unread,
            Answer::Yes if !self.meets_unread_check() => Guard::Open,
            Answer::Yes | Answer::Unknown => Guard::Unread,
        }
    }

    /// Whether the sink is reached when the argument is `text`.
    pub(super) fn lets_through(&self, text: &str) -> Answer {
        let probe = Probe::new(self.run, self.path, text);
        let by_schema = self.schema_pattern().map(|pattern| probe.matches(pattern, "", text).into());
        let by_branches = self.passed.iter().map(|(test, holds)| probe.can_be(*test, *holds));
        let avoids = |tests: &Vec<Test<'a>>| {
            let answers = || tests.iter().map(|(test, holds)| probe.can_be(*test, !holds)).max();
            Answer::all(probe.for_each_element(|| answers().unwrap_or(Answer::Yes)))
        };
        let by_calls = self.earlier_calls().map(|call| probe.survives(call));
        Answer::all(by_schema.into_iter().chain(by_branches).chain(self.refusals.iter().map(avoids)).chain(by_calls))
    }

    fn earlier_calls(&self) -> impl Iterator<Item = &'a CallTerm<'a>> {
        self.earlier.iter().filter_map(|event| match event.kind {
            EventKind::Call(call) => Some(call),
            _ => None,
        })
    }

    /// Whether the sink stands in a branch that follows a test for a file which the argument names.
    fn names_existing_file(&self) -> bool {
        self.earlier.iter().any(|event| {
            let EventKind::Call(call) = event.kind else { return false };
            probe::is_about_files(call)
                && operands(call).any(|part| self.reaches(part))
                && arms(self.sink.context).any(|arm| arms(event.context).all(|open| open != arm))
        })
    }

    fn schema_pattern(&self) -> Option<&'r str> {
        self.run.owner(self.path)?.0.pattern
    }

    /// Whether the argument is first handed to code that is meant to vet it, and that was not read.
    fn meets_unread_check(&self) -> bool {
        let is_checked = self.earlier.iter().any(|event| match event.kind {
            EventKind::Skipped { closure, args, .. } => {
                VETS.is_in_name(name_of(closure)) && args.values().any(|value| self.reaches(value))
            }
            // A loop over all the arguments refuses some.
            EventKind::Throw(_) => conditions(event.context).next().is_some_and(|(test, _)| {
                let is_any_argument = |part: Value<'a>| {
                    matches!(part.term(), Some(Term::Element(all)) if self.run.contains(*all, |it| it.input() == Some("")))
                };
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
    pub(super) fn is_looked_up(&self, sites: &[CallSite<'r, 'a>]) -> bool {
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

    /// Whether anything looks at the host in the argument. Which hosts are meant is the author's to say.
    pub(super) fn checks_host(&self) -> bool {
        let names_host = |part: Value<'a>| matches!(part.term(), Some(Term::Member(_, name)) if HOST_PARTS.has(name));
        let mut tests = self.passed.iter().chain(self.refusals.iter().flatten());
        tests.any(|(test, _)| self.run.contains(*test, names_host))
            || self.meets_unread_check()
            || ["http://localhost/a", "https://localhost/a"].iter().all(|url| self.lets_through(url) == Answer::No)
    }
}

fn is_refusal(event: &Event<'_>) -> bool {
    match event.kind {
        EventKind::Throw(_) => true,
        EventKind::Return(value) => value.error().is_some(),
        _ => false,
    }
}

/// A helper that returns `True` or `False` gives constants, and the argument decides which. So does a search of a list.
fn turns_on<'a>(run: &Run<'_, 'a>, test: Value<'a>, path: &str) -> bool {
    let is_chosen_by_it = |part: Value<'a>| match part.kind {
        Kind::Either(choices) => {
            let is_searched = |it: &Alternative<'a>| {
                let is_listed = !it.value.may_hold_input && !it.value.is_unknown() && !it.value.is_nullish();
                is_listed
                    && arms(it.when).next().is_some_and(|(choice, _)| choice != part.span && part.span.contains(choice))
            };
            let constants = choices.iter().filter(|it| it.value.as_bool().is_some() || is_searched(it));
            let mut tests = constants.flat_map(|it| conditions(it.when));
            tests.any(|(condition, _)| run.depends_on(condition, path))
        }
        _ => false,
    };
    let search = || run.depends_on(test, path) || run.contains(test, is_chosen_by_it);
    let Some(address) = address(test) else { return search() };
    *run.trials.turns_on.borrow_mut().entry((address, path.into())).or_insert_with(search)
}
