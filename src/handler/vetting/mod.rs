//! Judges the guards between an argument and a sink by what they let through: each is tried on sample attacks.

mod attacks;
mod indirect;
mod paths;
mod probe;

pub(super) use self::attacks::Danger;

pub(super) use self::probe::{Answer, Trials};

use self::probe::Probe;
use super::EventKind;
use super::free_text::Way;
use crate::eval::{Alternative, CallTerm, Event, Frame, Kind, Term, Value};
use crate::handler::run::{Run, address, arms, conditions};
use crate::model::Guard;
use crate::text::Vocabulary;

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

    fn schema_pattern(&self) -> Option<&'r str> {
        self.run.owner(self.path)?.0.pattern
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
