//! The sample attacks that a guard is tried on.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::probe::{Known, Probe};
use super::{Flow, paths};
use crate::eval::Value;
use crate::handler::run::{Parts, Seen, Step};

/// A longer list of fixed beginnings and endings is cut, since each is tried with each attack.
const MAX_AFFIXES: usize = 4;

#[derive(Clone, Copy)]
pub(in crate::handler) enum Danger<'a> {
    /// The argument stands in a command line, inside this quote if any.
    Shell(Option<char>),
    /// It stands in a string of a script that is no shell's, between these quotes.
    Literal(char),
    Sql(Option<char>),
    Option,
    /// It is part of this path.
    Path(Value<'a>),
    UrlPath,
}

pub(super) struct Attack {
    pub text: String,
    /// The same with a letter for its dangerous part.
    pub twin: String,
}

impl Attack {
    fn new(beginning: &str, mark: &str, ending: &str) -> Self {
        Self { text: [beginning, mark, ending].concat(), twin: [beginning, "b", ending].concat() }
    }
}

impl<'a> Flow<'_, '_, 'a> {
    /// Those whose dangerous part `is_kept` on the way.
    pub(super) fn attacks(&self, danger: Danger<'a>, is_kept: &dyn Fn(&str) -> bool) -> Vec<Attack> {
        let (beginnings, endings) = self.affixes();
        let marks: &[&str] = match danger {
            Danger::Shell(Some('\'')) => &["';b'", "'|b'", "'$(b)'"],
            Danger::Shell(Some(_)) => &["$(b)", "`b`", "\";b\""],
            Danger::Shell(None) => &[";b", "|b", "&b", "$(b)", "`b`", "\nb"],
            Danger::Literal('\'') => &["';b;'"],
            Danger::Literal('"') => &["\";b;\""],
            Danger::Literal(_) => &["${b}"],
            Danger::Sql(Some('\'')) => &["' OR 'b'='b"],
            Danger::Sql(Some('"')) => &["\" OR \"b"],
            Danger::Sql(Some(_)) => &["` OR `b"],
            Danger::Sql(None) => &[" OR 1=1", ",(SELECT 1)"],
            Danger::Option => {
                return endings
                    .iter()
                    .map(|ending| Attack::new("", "--a=", ending))
                    .chain([Attack::new("", "-a", "")])
                    .collect();
            }
            Danger::Path(file) => {
                return self.escapes_from(file, &endings).into_iter().filter(|name| is_kept(&name.text)).collect();
            }
            Danger::UrlPath => return vec![Attack::new("", "../b", "")],
        };
        let mut attacks = Vec::new();
        for mark in marks.iter().filter(|mark| is_kept(mark)) {
            for beginning in &beginnings {
                attacks.extend(endings.iter().map(|ending| Attack::new(beginning, mark, ending)));
            }
        }
        attacks
    }

    /// The names that lead out of the folder in which `file` is meant to be.
    fn escapes_from(&self, file: Value<'a>, endings: &[String]) -> Vec<Attack> {
        let resolved = |name: &str| match Probe::new(self.run, self.path, name).value(file)? {
            Known::Text(text) | Known::Path(text) => Some(paths::resolved(&text)),
            _ => None,
        };
        let folder = resolved("b").and_then(|file| Some(file[..file.rfind("/b")?].to_owned()));
        let sibling =
            folder.as_deref().and_then(|folder| folder.rsplit('/').next()).map(|name| format!("../{name}-b/b"));
        let leaves = |name: &String| match folder.as_ref().zip(resolved(name)) {
            Some((folder, file)) => !paths::is_inside(&file, folder),
            None => name.contains(".."),
        };
        let names = ["../../b", "a/../../../b", "/b"].map(str::to_owned).into_iter().chain(sibling).filter(leaves);
        names.flat_map(|name| endings.iter().map(move |ending| Attack::new("", &name, ending))).collect()
    }

    /// What an attack may have to begin and end with to get past the tests of the argument.
    fn affixes(&self) -> (Vec<String>, Vec<String>) {
        let mut beginnings = vec!["a".to_owned()];
        let mut endings = vec![String::new()];
        let mut patterns = Vec::from_iter(self.schema_pattern());
        let mut seen = Seen::default();
        for test in
            self.passed.iter().chain(self.refusals.iter().flatten()).map(|(test, _)| test).chain(&self.side_tests)
        {
            self.run.walk_unseen(*test, Parts::All, &mut seen, &mut |part| {
                patterns.extend(super::probe::pattern_of(part).map(|(pattern, _)| pattern));
                let Some((call, given)) = part.call().and_then(|call| Some((call, call.args.at(0)?))) else {
                    return Step::Enter;
                };
                let first = given.list().and_then(|list| Some(list.items().first()?.value)).unwrap_or(given);
                match call.name().map(|name| name.replace('_', "").to_lowercase()).as_deref() {
                    Some("startswith") => beginnings.extend(first.as_str().map(str::to_owned)),
                    Some("endswith") => endings.extend(first.as_str().map(str::to_owned)),
                    _ => {}
                }
                Step::Enter
            });
        }
        let parsed = patterns.into_iter().filter_map(|pattern| regex_syntax::parse(pattern).ok());
        for sample in parsed.take(MAX_AFFIXES - 1).map(|it| sample(&it)) {
            beginnings.push(sample.clone());
            endings.push(sample);
        }
        beginnings.truncate(MAX_AFFIXES);
        endings.truncate(MAX_AFFIXES);
        (beginnings, endings)
    }
}

/// A short text that a pattern matches.
fn sample(pattern: &Hir) -> String {
    match pattern.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            "aA1".chars().find(has).or(class.iter().next().map(|range| range.start())).into_iter().collect()
        }
        HirKind::Repetition(repetition) => sample(&repetition.sub).repeat(repetition.min.min(64) as usize),
        HirKind::Capture(group) => sample(&group.sub),
        HirKind::Concat(parts) => parts.iter().map(sample).collect(),
        HirKind::Alternation(choices) => choices.first().map(sample).unwrap_or_default(),
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(_) => String::new(),
    }
}
