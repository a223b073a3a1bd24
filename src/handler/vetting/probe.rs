//! Works out a handler's tests for one given text of an argument.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::paths;
use crate::eval::{Alternative, CallTerm, External, Kind, List, Term, Value};
use crate::handler::claims::argument_of;
use crate::handler::http;
use crate::handler::run::{Run, address, chain, conditions, operands};
use crate::syntax::ir::{BinaryOp, UnaryOp};
use crate::text::Vocabulary;

const MAX_STEPS: usize = 4_000;
const MAX_REGEX_BYTES: usize = 1 << 21;
/// Parsers that fail on any text with a special character in it.
static STRICT_PARSERS: Vocabulary =
    Vocabulary::new("int float BigInt strptime fromisoformat ip_address ip_network IPv4Address UUID parse_str");
/// Tests of the world, which an attacker makes come out as needed.
static ABOUT_FILES: Vocabulary = Vocabulary::new(
    "exists existsSync pathExists try_exists isfile is_file isFile isdir is_dir isDirectory is_symlink islink access",
);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::handler) enum Answer {
    No,
    Unknown,
    Yes,
}

impl Answer {
    pub(super) fn all(answers: impl IntoIterator<Item = Self>) -> Self {
        let lowest = answers.into_iter().try_fold(Self::Yes, |all, one| (one != Self::No).then(|| all.min(one)));
        lowest.unwrap_or(Self::No)
    }

    pub(super) fn any(answers: impl IntoIterator<Item = Self>) -> Self {
        let highest = answers.into_iter().try_fold(Self::No, |any, one| (one != Self::Yes).then(|| any.max(one)));
        highest.unwrap_or(Self::Yes)
    }
}

impl From<Option<bool>> for Answer {
    fn from(known: Option<bool>) -> Self {
        known.map_or(Self::Unknown, |holds| if holds { Self::Yes } else { Self::No })
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Known {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Path(String),
    List(Vec<Known>),
    /// Something of the server's own, which does not turn on the argument.
    Other,
}

impl Known {
    fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) | Self::Path(text) => Some(text.clone()),
            Self::Number(number) => Some(number.to_string()),
            Self::Other => Some(paths::SOME_FOLDER.to_owned()),
            Self::Null | Self::Bool(_) | Self::List(_) => None,
        }
    }

    pub(super) fn truth(&self) -> Option<bool> {
        match self {
            Self::Null => Some(false),
            Self::Bool(holds) => Some(*holds),
            Self::Number(number) => Some(*number != 0.0),
            Self::Text(text) | Self::Path(text) => Some(!text.is_empty()),
            Self::List(items) => Some(!items.is_empty()),
            Self::Other => None,
        }
    }

    fn equals(&self, other: &Self) -> bool {
        self.text().zip(other.text()).map_or(self == other, |(ours, theirs)| ours == theirs)
    }

    fn items(&self) -> Option<Vec<Self>> {
        match self {
            Self::List(items) => Some(items.clone()),
            Self::Text(text) => Some(text.chars().map(|character| Self::Text(character.into())).collect()),
            _ => None,
        }
    }

    fn holds(&self, item: &Self) -> Option<bool> {
        match self {
            Self::List(items) => Some(items.iter().any(|other| other.equals(item))),
            // Rust looks for any of several characters so.
            Self::Text(_) if let Self::List(any) = item => {
                any.iter().try_fold(false, |is_in, it| Some(is_in | self.holds(it)?))
            }
            Self::Text(text) | Self::Path(text) => Some(text.contains(&item.text().filter(|_| *item != Self::Other)?)),
            // No table of the server's own has an attack in it. One of characters may be either way round.
            Self::Other => item.text().filter(|text| text.chars().count() > 1).map(|_| false),
            _ => None,
        }
    }
}

/// What has been worked out for one handler. Its sinks mostly stand behind the same guards.
#[derive(Default)]
pub(in crate::handler) struct Trials {
    /// Each pattern with its flags.
    patterns: RefCell<FxHashMap<String, Option<Regex>>>,
    /// By an argument's path and its text.
    worked_out: RefCell<FxHashMap<(String, String), Rc<WorkedOut>>>,
    /// Whether the test at this address turns on the argument with this path.
    pub(super) turns_on: RefCell<FxHashMap<(usize, SmolStr), bool>>,
}

/// The terms and choices that have been worked out outside any loop over the text, by their address.
type WorkedOut = RefCell<FxHashMap<usize, Option<Known>>>;

pub(super) struct Probe<'p, 'r, 'a> {
    run: &'p Run<'r, 'a>,
    path: &'p str,
    text: &'p str,
    /// Which character or part of the text a loop over it stands at, and how many there are.
    element: Cell<(usize, usize)>,
    steps: Cell<usize>,
    worked_out: Rc<WorkedOut>,
}

impl<'p, 'r, 'a> Probe<'p, 'r, 'a> {
    pub(super) fn new(run: &'p Run<'r, 'a>, path: &'p str, text: &'p str) -> Self {
        let worked_out = run.trials.worked_out.borrow_mut().entry((path.into(), text.into())).or_default().clone();
        Self { run, path, text, element: Cell::new((0, 1)), steps: Cell::new(0), worked_out }
    }

    /// Whether `test` can come out as `wanted`.
    pub(super) fn can_be(&self, test: Value<'a>, wanted: bool) -> Answer {
        match test.untyped().term() {
            _ if !self.step() => Answer::Unknown,
            Some(Term::Unary(UnaryOp::Not, inner)) => self.can_be(*inner, !wanted),
            Some(Term::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right)) => {
                let (left, right) = (self.can_be(*left, wanted), self.can_be(*right, wanted));
                if wanted == (*op == BinaryOp::Or) { left.max(right) } else { left.min(right) }
            }
            Some(Term::Call(call)) if is_about_files(call) => Answer::Yes,
            _ => self.value(test).and_then(|known| known.truth()).map(|truth| truth == wanted).into(),
        }
    }

    /// Whether a call that raises on some texts gets past this one.
    pub(super) fn survives(&self, call: &'a CallTerm<'a>) -> Answer {
        let name = call.name().unwrap_or("");
        let parses = STRICT_PARSERS.has(name)
            || (name == "parse" && self.run.libraries.conventions.parse_method_is_strict && call.method().is_some());
        match name {
            _ if parses && operands(call).filter_map(argument_of).any(|argument| argument.path == self.path) => {
                Answer::No
            }
            "parse" if call.args.at(0).is_some_and(|given| self.run.depends_on(given, self.path)) => {
                Answer::all(chain(call).map(|step| self.passes_schema_step(step, call)))
            }
            "relative_to" | "strip_prefix" if operands(call).any(|part| self.run.depends_on(part, self.path)) => {
                let parts: Option<Vec<_>> = operands(call).map(|part| self.value(part)?.text()).collect();
                parts.and_then(|parts| paths::call("is_relative_to", &parts, true)?.truth()).into()
            }
            _ => Answer::Yes,
        }
    }

    /// Whether what `parse` is given gets past one step of a schema such as `z.string().regex(..)`.
    fn passes_schema_step(&self, step: &CallTerm<'a>, parse: &CallTerm<'a>) -> Answer {
        let given = || self.value(parse.args.at(0)?)?.text();
        match step.name().unwrap_or("") {
            "regex" => {
                let pattern = step.args.at(0).and_then(pattern_of);
                pattern.and_then(|(pattern, flags)| self.matches(pattern, flags, &given()?)).into()
            }
            "parse" | "string" | "min" | "max" | "trim" | "optional" | "describe" => Answer::Yes,
            _ => Answer::Unknown,
        }
    }

    /// The result of `work` for each character or part of the text that it loops over; just one if it has no loop.
    pub(super) fn for_each_element<T>(&self, work: impl Fn() -> T) -> Vec<T> {
        let outer = self.element.replace((0, 1));
        let mut results = vec![work()];
        while let (at, count) = self.element.get()
            && at + 1 < count
        {
            self.element.set((at + 1, count));
            results.push(work());
        }
        self.element.set(outer);
        results
    }

    fn step(&self) -> bool {
        self.steps.replace(self.steps.get() + 1) < MAX_STEPS
    }

    /// `None` when it turns on the argument in a way that is not known.
    pub(super) fn value(&self, value: Value<'a>) -> Option<Known> {
        let is_outside_loops = || self.element.get() == (0, 1);
        let key = address(value).filter(|_| is_outside_loops());
        if let Some(known) = key.and_then(|key| self.worked_out.borrow().get(&key).cloned()) {
            return known;
        }
        let known = self.work_out(value);
        let is_final = is_outside_loops() && self.steps.get() < MAX_STEPS;
        self.worked_out.borrow_mut().extend(key.filter(|_| is_final).map(|key| (key, known.clone())));
        known
    }

    fn work_out(&self, value: Value<'a>) -> Option<Known> {
        if !self.step() {
            return None;
        }
        let known = match value.plain().untyped().kind {
            _ if value.is_nullish() => Some(Known::Null),
            Kind::Bool(holds) => Some(Known::Bool(holds)),
            Kind::Int(_) | Kind::Float(_) => value.as_f64().map(Known::Number),
            Kind::Str(text) => Some(Known::Text(text.to_owned())),
            Kind::List(list) => self.list(list),
            Kind::Either(alternatives) => self.chosen(alternatives),
            Kind::Term(term) => self.term(term),
            _ => None,
        };
        known.or_else(|| (!self.run.depends_on(value, self.path)).then_some(Known::Other))
    }

    fn list(&self, list: &'a List<'a>) -> Option<Known> {
        let mut items = Vec::new();
        for item in list.items() {
            if item.when.is_none() {
                items.push(self.value(item.value));
            } else if self.run.depends_on(item.value, self.path) {
                items.extend(self.for_each_element(|| self.value(item.value)));
            } else {
                return None;
            }
        }
        items.into_iter().collect::<Option<_>>().map(Known::List)
    }

    /// The one value that the alternatives which this text can lead to agree on.
    fn chosen(&self, alternatives: &[Alternative<'a>]) -> Option<Known> {
        let is_possible = |alternative: &&Alternative<'a>| {
            let mut tests = conditions(alternative.when).filter(|(test, _)| self.run.depends_on(*test, self.path));
            tests.all(|(test, holds)| self.can_be(test, holds) != Answer::No)
        };
        let mut values = alternatives.iter().filter(is_possible).map(|alternative| self.value(alternative.value));
        let first = values.next()??;
        values.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }

    fn term(&self, term: &'a Term<'a>) -> Option<Known> {
        match *term {
            Term::Input(path) if path == self.path => Some(Known::Text(self.text.to_owned())),
            Term::Input(path) if path.strip_suffix(".length") == Some(self.path) => Some(Known::Number(1.0)),
            Term::External(item) if matches!(item.last(), "sep" | "MAIN_SEPARATOR") => {
                Some(Known::Text("/".to_owned()))
            }
            // Of a list of texts, the attack is one item.
            Term::Element(list) if self.is_list() => self.value(list),
            Term::Element(whole) => {
                let items = self.value(whole)?.items()?;
                let (at, count) = self.element.get();
                self.element.set((at, count.max(items.len())));
                items.get(at).cloned()
            }
            Term::Text(parts) => {
                parts.iter().map(|part| self.value(*part)?.text()).collect::<Option<_>>().map(Known::Text)
            }
            Term::Unary(UnaryOp::Not, inner) => Some(Known::Bool(!self.value(inner)?.truth()?)),
            Term::Unary(UnaryOp::TypeOf, inner) if self.is_the_text(inner) => Some(Known::Text("string".to_owned())),
            Term::Binary(op, left, right) => self.binary(op, left, right),
            Term::Member(owner, name) => self.apply(name, &[self.value(owner)?]),
            Term::Index(table, [key]) => match (self.value(table)?, self.value(*key)?) {
                (Known::Other, Known::Text(key)) if key == self.text => Some(Known::Null),
                (whole, Known::Number(at)) if at >= 0.0 => whole.items()?.get(at as usize).cloned(),
                _ => None,
            },
            Term::Call(ref call) => self.call(call),
            _ => None,
        }
    }

    fn is_list(&self) -> bool {
        self.run.parameter(self.path).is_some_and(|it| it.types == ["array"])
    }

    /// Whether this is the argument, or the item of it, that holds the attack.
    fn is_the_text(&self, value: Value<'a>) -> bool {
        match value.untyped().term() {
            Some(Term::Element(list)) if self.is_list() => list.input() == Some(self.path),
            _ => value.input() == Some(self.path),
        }
    }

    fn binary(&self, op: BinaryOp, left: Value<'a>, right: Value<'a>) -> Option<Known> {
        let left = self.value(left)?;
        match op {
            BinaryOp::Or | BinaryOp::And if left.truth()? == (op == BinaryOp::Or) => return Some(left),
            BinaryOp::Coalesce if left != Known::Null => return Some(left),
            BinaryOp::Or | BinaryOp::And | BinaryOp::Coalesce => return self.value(right),
            BinaryOp::InstanceOf if right.external().is_some_and(|class| class.path == "str") => {
                return Some(Known::Bool(true));
            }
            _ => {}
        }
        let right = self.value(right)?;
        if left == Known::Other && right == Known::Other {
            return None;
        }
        Some(match (op, &left, &right) {
            (BinaryOp::Equal | BinaryOp::NotEqual, ..) => Known::Bool(left.equals(&right) == (op == BinaryOp::Equal)),
            (BinaryOp::In, ..) => Known::Bool(right.holds(&left)?),
            (BinaryOp::Add, ..) => Known::Text(left.text()? + &right.text()?),
            (BinaryOp::Divide, ..) => paths::call("joinpath", &[left.text()?, right.text()?], true)?,
            (BinaryOp::Less, Known::Number(a), Known::Number(b)) => Known::Bool(a < b),
            (BinaryOp::LessOrEqual, Known::Number(a), Known::Number(b)) => Known::Bool(a <= b),
            (BinaryOp::Greater, Known::Number(a), Known::Number(b)) => Known::Bool(a > b),
            (BinaryOp::GreaterOrEqual, Known::Number(a), Known::Number(b)) => Known::Bool(a >= b),
            // A limit on the length that the source does not fix is above any attack's.
            (BinaryOp::Greater | BinaryOp::GreaterOrEqual, Known::Number(_), Known::Other) => Known::Bool(false),
            (BinaryOp::LessOrEqual, Known::List(_), _) => self.apply("issubset", &[left, right])?,
            (BinaryOp::Subtract, Known::List(items), Known::List(_)) => {
                Known::List(items.iter().filter(|item| right.holds(item) != Some(true)).cloned().collect())
            }
            _ => return None,
        })
    }

    fn call(&self, call: &'a CallTerm<'a>) -> Option<Known> {
        let name = call.name()?;
        if matches!(name, "any" | "some" | "all" | "every") {
            return self.quantified(call, matches!(name, "any" | "some"));
        }
        if let Some(found) = self.pattern_test(name, call) {
            let miss = if matches!(name, "test" | "is_match") { Known::Bool(false) } else { Known::Null };
            return found.map(|is_match| if is_match { Known::Bool(true) } else { miss });
        }
        let given = operands(call).map(|operand| self.value(operand)).collect::<Option<Vec<_>>>()?;
        let is_lookup = name == "get" && !http::is_client(call.subject()) && call.callee.external().is_none();
        match &given[..] {
            [Known::Other, Known::Text(key)] if is_lookup && key == self.text => Some(Known::Null),
            [Known::Text(_), Known::List(_)] if name == "join" => None,
            // Only Node's `path.join` goes on after an absolute part.
            _ if name == "join" => {
                let parts = given.iter().map(Known::text).collect::<Option<Vec<_>>>()?;
                paths::call(name, &parts, call.callee.origin().is_none_or(|origin| origin.package != "path"))
            }
            _ => self.apply(name, &given),
        }
    }

    /// `any` or `all`, of a list of tests or with a function that gives each.
    fn quantified(&self, call: &'a CallTerm<'a>, is_any: bool) -> Option<Known> {
        let mut tests = Vec::new();
        for given in call.args.values() {
            // As in `text.chars().all(char::is_alphanumeric)`.
            if let Some((function, (items, _))) = given.external().zip(call.method()) {
                let test = |item: Known| self.apply(function.last(), &[item]);
                tests.extend(self.value(items)?.items()?.into_iter().map(test).collect::<Option<Vec<_>>>()?);
                continue;
            }
            let test = if given.function().is_some() { self.run.callback_result(call)? } else { given };
            for known in self.for_each_element(|| self.value(test)) {
                match known? {
                    Known::List(items) => tests.extend(items),
                    only => tests.push(only),
                }
            }
        }
        let truths = tests.iter().map(Known::truth).collect::<Option<Vec<_>>>()?;
        Some(Known::Bool(truths.contains(&is_any) == is_any))
    }

    /// `None` when the call is no test against a pattern.
    fn pattern_test(&self, name: &str, call: &'a CallTerm<'a>) -> Option<Option<bool>> {
        let is_of_python = !self.run.libraries.conventions.members_are_keys;
        let (before, after) = match name {
            "match" if is_of_python => (r"\A", ""),
            "fullmatch" => (r"\A", r"\z"),
            "search" if is_of_python => ("", ""),
            "test" | "is_match" | "match" | "exec" => ("", ""),
            _ => return None,
        };

        let (pattern, flags) = operands(call).find_map(pattern_of).or_else(|| written_pattern(call))?;
        let subject = operands(call).find(|operand| self.run.depends_on(*operand, self.path));
        let text = subject.and_then(|subject| self.value(subject)?.text());
        Some(text.and_then(|text| self.matches(&format!("{before}(?:{pattern}){after}"), flags, &text)))
    }

    /// `None` for a pattern that the regex crate lacks.
    pub(super) fn matches(&self, pattern: &str, flags: &str, text: &str) -> Option<bool> {
        let compile = || {
            let mut builder = RegexBuilder::new(&pattern.replace(r"\Z", r"\z"));
            builder.case_insensitive(flags.contains('i')).multi_line(flags.contains('m'));
            builder.size_limit(MAX_REGEX_BYTES).build().ok().filter(|_| !flags.contains('?'))
        };
        let mut patterns = self.run.trials.patterns.borrow_mut();
        Some(patterns.entry(format!("{pattern}/{flags}")).or_insert_with(compile).as_ref()?.is_match(text))
    }

    /// A function of texts or paths, given its receiver and arguments.
    fn apply(&self, name: &str, given: &[Known]) -> Option<Known> {
        let (first, second) = (given.first()?, given.get(1));
        match (name, first) {
            ("includes" | "contains" | "has" | "contains_key", _) => return first.holds(second?).map(Known::Bool),
            ("set" | "list" | "chars", _) => return first.items().map(Known::List),
            ("len" | "length", _) => return Some(Known::Number(first.items()?.len() as f64)),
            ("issubset" | "issuperset", _) => {
                let (part, whole) = if name == "issubset" { (first, second?) } else { (second?, first) };
                let found = part.items()?.iter().map(|item| whole.holds(item)).collect::<Option<Vec<_>>>()?;
                return Some(Known::Bool(!found.contains(&false)));
            }
            ("commonpath" | "commonprefix", Known::List(items)) => return self.apply(name, items),
            ("bool" | "Boolean" | "is_some", _) => return first.truth().map(Known::Bool),
            ("is_none", _) => return first.truth().map(|truth| Known::Bool(!truth)),
            _ => {}
        }
        let text = first.text()?;
        let choices = || Some(if let Known::List(items) = second? { items.clone() } else { vec![second?.clone()] });
        let for_any = |test: fn(&str, &str) -> bool| {
            Some(Known::Bool(choices()?.iter().filter_map(Known::text).any(|other| test(&text, &other))))
        };
        let for_all = |test: fn(char) -> bool| Some(Known::Bool(!text.is_empty() && text.chars().all(test)));
        match name {
            "startswith" | "startsWith" => for_any(|text, start| text.starts_with(start)),
            "starts_with" if matches!(first, Known::Text(_)) => for_any(|text, start| text.starts_with(start)),
            "endswith" | "endsWith" | "ends_with" => for_any(|text, end| text.ends_with(end)),
            "isalnum" | "is_alphanumeric" | "is_ascii_alphanumeric" => for_all(char::is_alphanumeric),
            "isalpha" | "is_alphabetic" | "is_ascii_alphabetic" => for_all(char::is_alphabetic),
            "isdigit" | "isnumeric" | "isdecimal" | "is_ascii_digit" => for_all(char::is_numeric),
            "isidentifier" => for_all(|character| character.is_alphanumeric() || character == '_'),
            "is_empty" => Some(Known::Bool(text.is_empty())),
            "indexOf" | "find" => Some(Known::Number(text.find(&second?.text()?).map_or(-1.0, |at| at as f64))),
            "split" if second != Some(&Known::Other) => {
                let separator = second.map_or(Some(" ".to_owned()), Known::text)?;
                Some(Known::List(text.split(&separator).map(|part| Known::Text(part.to_owned())).collect()))
            }
            "replace" | "replaceAll" if matches!(second?, Known::Text(_)) => {
                Some(Known::Text(text.replace(&second?.text()?, &given.get(2)?.text()?)))
            }
            _ if name.to_lowercase().contains("lower") => Some(Known::Text(text.to_lowercase())),
            _ if name.to_lowercase().contains("upper") => Some(Known::Text(text.to_uppercase())),
            "strip" | "lstrip" | "trim" | "trimStart" | "trim_start" if second.is_none() => {
                Some(Known::Text(text.trim().to_owned()))
            }
            "expanduser" => Some(first.clone()),
            "str" | "String" | "toString" | "to_string" | "to_str" | "to_string_lossy" | "display" | "fspath"
            | "as_posix" => Some(Known::Text(text)),
            _ => paths::call(name, &given.iter().map(Known::text).collect::<Option<Vec<_>>>()?, true),
        }
    }
}

pub(super) fn is_about_files(call: &CallTerm<'_>) -> bool {
    call.name().is_some_and(|name| ABOUT_FILES.has(name))
}

/// The source and the flags of a regular expression, or of the one that a call of `re` tests against.
pub(super) fn pattern_of(value: Value<'_>) -> Option<(&str, &str)> {
    match value.untyped().kind {
        Kind::Regex(&(pattern, flags)) => Some((pattern, flags)),
        _ => written_pattern(value.call()?),
    }
}

fn written_pattern<'a>(call: &CallTerm<'a>) -> Option<(&'a str, &'a str)> {
    call.callee.external().filter(|function| matches!(function.package, "re" | "regex"))?;
    let flags = match call.args.get(2, "flags").map(|flags| flags.external().map(External::last)) {
        None => "",
        Some(Some("I" | "IGNORECASE")) => "i",
        Some(_) => "?",
    };
    Some((call.args.at(0)?.as_str()?, flags))
}
