//! Which arguments' own characters end up in a text.

use super::claims::argument_of;
use super::run::{Run, Step, arms, operands};
use super::text::kept_text;
use super::vetting::Test;
use crate::eval::{Alternative, CallTerm, Frame, Kind, Term, Value};
use crate::model::Schema;
use crate::syntax::ir::{BinaryOp, UnaryOp};
use crate::text::Vocabulary;

/// Calls that give back the path that they were given.
pub(super) static KEEPS_PATH: Vocabulary =
    Vocabulary::new("Path PurePath resolve absolute abspath realpath canonicalize new from with_suffix with_extension");
const ESCAPED_IN_JSON: &str = r#"["\\\n]"#;
const MAX_PARTS: usize = 100;

/// A regular expression and its flags.
pub(super) type Pattern<'a> = (String, &'a str);

pub(super) struct FreeText<'a> {
    pub path: &'a str,
    pub way: Way<'a>,
}

/// How an argument's characters get into a text.
#[derive(Clone, Default)]
pub(super) struct Way<'a> {
    /// What is replaced in them, or split off them.
    pub altered: Vec<Pattern<'a>>,
    /// What must hold for them to go this way, as in `name if name.isalnum() else quote(name)`.
    pub tests: Vec<Test<'a>>,
    /// Whether they were encoded as JSON, and so stand in double quotes.
    pub is_in_json: bool,
}

impl<'a> Run<'_, 'a> {
    pub(super) fn free_text(&self, text: Value<'a>) -> Vec<FreeText<'a>> {
        self.free_text_for_shell(text).into_iter().filter(|free| !free.way.is_in_json).collect()
    }

    /// With what was encoded as JSON, since a shell expands `$(..)` between double quotes too.
    pub(super) fn free_text_for_shell(&self, text: Value<'a>) -> Vec<FreeText<'a>> {
        let mut found = Vec::new();
        let mut pending = vec![(text, Way::default())];
        for _ in 0..MAX_PARTS {
            let Some((next, way)) = pending.pop() else { break };
            self.walk_inputs(next, &mut |part| {
                let (sources, pattern) = match part.kind {
                    Kind::Term(Term::Input(path)) => {
                        found.extend(self.argument_with_text(path).map(|path| FreeText { path, way: way.clone() }));
                        return Step::Skip;
                    }
                    Kind::Term(Term::Call(call)) if matches!(call.name(), Some("stringify" | "dumps")) => {
                        let altered = [&way.altered[..], &[(ESCAPED_IN_JSON.to_owned(), "")]].concat();
                        let encoded = call.args.at(0).filter(|_| is_of_json(call));
                        pending.extend(encoded.map(|data| (data, Way { altered, is_in_json: true, ..way.clone() })));
                        return Step::Skip;
                    }
                    Kind::Object(_) if way.is_in_json => return Step::Enter,
                    Kind::Term(Term::Call(call)) => passed_on(call).unwrap_or_default(),
                    Kind::Term(Term::Index(parts, _)) => parts.call().and_then(split_text).unwrap_or_default(),
                    Kind::Term(Term::Slice { object, .. }) => (vec![*object], None),
                    // Code that goes through a text by its characters picks among them.
                    Kind::Term(Term::Element(whole)) if self.is_text_argument(*whole) => return Step::Skip,
                    Kind::Either(choices) if let Some(tested) = tested_choices(choices) => {
                        for (value, tests) in tested {
                            pending.push((value, Way { tests: [&way.tests[..], &tests].concat(), ..way.clone() }));
                        }
                        return Step::Skip;
                    }
                    Kind::Term(Term::Text(_) | Term::Typed { .. } | Term::Element(_))
                    | Kind::Term(Term::Binary(
                        BinaryOp::Add | BinaryOp::Divide | BinaryOp::Or | BinaryOp::Coalesce,
                        ..,
                    ))
                    | Kind::Either(_)
                    | Kind::List(_) => return Step::Enter,
                    _ => return Step::Skip,
                };
                let mut way = way.clone();
                way.altered.extend(pattern);
                pending.extend(sources.into_iter().map(|source| (source, way.clone())));
                Step::Skip
            });
        }
        found
    }

    fn is_text_argument(&self, value: Value<'a>) -> bool {
        let parameter = |choice: Value<'a>| self.parameter(argument_of(choice)?.path);
        let changed = |text: &Value<'a>| {
            let call = text.call()?;
            if call.name() == Some("replace") { Some(call.method()?.0) } else { kept_text(call) }
        };
        let forms = value.alternatives().flat_map(|choice| std::iter::successors(Some(choice), changed));
        forms.filter_map(parameter).any(|it| it.types == ["string"])
    }

    /// The argument that `path` is, or the map of texts that it is an entry of.
    fn argument_with_text(&self, path: &'a str) -> Option<&'a str> {
        match self.owner(path) {
            Some((owner, rest)) => (rest.is_empty() || owner.is_map_of_texts).then(|| &path[..path.len() - rest.len()]),
            None => self.is_unpublished(path).then_some(path),
        }
    }

    pub(super) fn is_unpublished(&self, path: &str) -> bool {
        !path.is_empty()
            && !path.contains('.')
            && self.owner(path).is_none()
            && Schema::root(&self.tool.input).may_have_more_properties()
    }
}

/// The alternatives that may hold an argument, each with the tests that choose it. `None` when no test asks more of an
/// argument than whether it was given.
fn tested_choices<'a>(choices: &[Alternative<'a>]) -> Option<Vec<(Value<'a>, Vec<Test<'a>>)>> {
    let (first, last) = (choices.first()?.when, choices.last()?.when);
    let shared: Vec<_> = arms(first).filter(|arm| arms(last).any(|other| other == *arm)).collect();
    let tests_of = |choice: &Alternative<'a>| -> Vec<_> {
        let own = choice.when.frames().filter_map(|frame| match *frame {
            Frame::Branch { choice, arm, condition, holds, .. } if !shared.contains(&(choice, arm)) => {
                Some((condition, holds))
            }
            _ => None,
        });
        own.filter(|(test, _)| looks_into_argument(*test)).collect()
    };
    let with_input = choices.iter().filter(|choice| choice.value.may_hold_input);
    let tested: Vec<_> = with_input.map(|choice| (choice.value, tests_of(choice))).collect();
    tested.iter().any(|(_, tests)| !tests.is_empty()).then_some(tested)
}

fn looks_into_argument(test: Value<'_>) -> bool {
    match test.untyped().term() {
        _ if !test.may_hold_input || argument_of(test).is_some() => false,
        Some(Term::Unary(UnaryOp::Not, inner)) => looks_into_argument(*inner),
        Some(Term::Binary(BinaryOp::Equal | BinaryOp::NotEqual, _, other)) => !other.is_nullish(),
        _ => true,
    }
}

/// The values whose text is in a call's result, and what the call changes in them.
fn passed_on<'a>(call: &'a CallTerm<'a>) -> Option<(Vec<Value<'a>>, Option<Pattern<'a>>)> {
    let origin = call.callee.origin();
    let is_about_paths = origin.is_some_and(|it| it.path.split('.').any(|part| matches!(part, "path" | "pathlib")));
    match call.name()? {
        "join" | "format" | "concat" if origin.is_none_or(|origin| origin.package != "shlex") => {
            Some((operands(call).collect(), None))
        }
        "replace" | "replaceAll" => {
            let sought = call.args.at(0)?;
            let pattern = if sought.as_str().is_some_and(is_harmless) { None } else { Some(pattern(sought)?) };
            Some((vec![call.method()?.0], pattern))
        }
        name if KEEPS_PATH.has(name) && is_about_paths => Some((operands(call).collect(), None)),
        _ => Some((vec![kept_text(call)?], None)),
    }
}

fn is_of_json(call: &CallTerm<'_>) -> bool {
    call.callee.external().is_some_and(|function| matches!(function.path, "JSON.stringify" | "json.dumps"))
}

fn split_text<'a>(call: &'a CallTerm<'a>) -> Option<(Vec<Value<'a>>, Option<Pattern<'a>>)> {
    let (text, _) = call.method().filter(|(_, name)| *name == "split")?;
    Some((vec![text], Some(pattern(call.args.at(0)?)?)))
}

fn pattern(sought: Value<'_>) -> Option<Pattern<'_>> {
    match sought.untyped().kind {
        Kind::Regex(&(pattern, flags)) => Some((pattern.to_owned(), flags)),
        _ => Some((regex::escape(sought.as_str()?), "")),
    }
}

/// Whether a text means nothing special to a shell, a query or a path.
fn is_harmless(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || c == ' ' || c == '_')
}
