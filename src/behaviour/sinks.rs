//! Arguments that reach a shell, a query, a path or a host.

use super::effects::Deed;
use super::library::Operation;
use super::run::{Run, Step, operands};
use super::text::{kept_text, pieces};
use super::vocabulary::Vocabulary;
use crate::eval::{CallTerm, Event, EventKind, Kind, Term, Value};
use crate::model::{ArgumentUse, UseKind};
use crate::source::Language;
use crate::syntax::ir::BinaryOp;

/// Words in the name of a function that vets its argument.
static VETS: Vocabulary = Vocabulary::new(
    "validate validated valid sanitize sanitise sanitized safe safely secure escape quote check verify ensure assert
     allowed allow allowlist whitelist guard confine within inside blocked private",
);
/// Tests that can confine any text.
static PATTERN_TESTS: Vocabulary = Vocabulary::new(
    "match fullmatch search test is_match isalnum isalpha isdigit isnumeric isidentifier is_alphanumeric
     is_ascii_alphanumeric is_ascii_digit UUID parse_str",
);
static PATH_TESTS: Vocabulary = Vocabulary::new(
    "startswith startsWith starts_with is_relative_to relative_to relative commonpath commonprefix strip_prefix
     components includes contains",
);
static HOST_PARTS: Vocabulary = Vocabulary::new("hostname netloc host origin host_str domain authority");
/// Calls that give back the path that they were given.
static KEEPS_PATH: Vocabulary =
    Vocabulary::new("Path PurePath resolve absolute abspath realpath canonicalize new from with_suffix with_extension");
const MAX_DEPTH: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Danger {
    Syntax,
    Path,
    Host,
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn add_sinks(&self, deeds: &[Deed<'r, 'a>], uses: &mut Vec<ArgumentUse>) {
        for Deed { call, event, operation } in deeds {
            let mut add = |path: &str, kind: UseKind| {
                let Some((parameter, _)) = self.owner(path) else { return };
                let found = ArgumentUse { parameter: parameter.path.clone(), kind, span: call.span };
                if !uses.contains(&found) {
                    uses.push(found);
                }
            };
            let is_free = |path: &&str| !self.is_vetted(path, event, Danger::Syntax);
            match operation {
                Operation::Process(process) => {
                    let paths = process.script.map(|script| self.free_text(script)).unwrap_or_default();
                    paths.into_iter().filter(is_free).for_each(|path| add(path, UseKind::Shell));
                }
                Operation::Sql { text, statement } => {
                    let is_whole = statement.is_none() || pieces(*text).len() == 1;
                    self.free_text(*text)
                        .into_iter()
                        .filter(is_free)
                        .for_each(|path| add(path, UseKind::Sql { is_whole }));
                }
                Operation::File { path: Some(file), verb, .. } if *verb != "looks at" || lists_folder(call) => {
                    for path in self.joined_names(*file, MAX_DEPTH) {
                        add(path, UseKind::JoinedPath { contained: self.is_vetted(path, event, Danger::Path) });
                    }
                }
                Operation::Http { url: Some(url), .. } if !has_base_url(self, call) => {
                    if let Some(path) = host_argument(*url, MAX_DEPTH) {
                        add(path, UseKind::Host { checked: self.is_vetted(path, event, Danger::Host) });
                    }
                }
                _ => {}
            }
        }
    }

    /// The arguments whose own characters are in `text`.
    fn free_text(&self, text: Value<'a>) -> Vec<&'a str> {
        let (mut paths, mut pending) = (Vec::new(), vec![text]);
        for _ in 0..MAX_DEPTH * MAX_DEPTH {
            let Some(next) = pending.pop() else { break };
            self.walk(next, &mut |part| match part.kind {
                Kind::Term(Term::Input(path)) => {
                    paths.extend(self.parameter(path).map(|_| *path));
                    Step::Skip
                }
                Kind::Term(Term::Call(call)) => {
                    match call.name() {
                        Some("join" | "format" | "concat")
                            if call.callee.origin().is_none_or(|it| it.package != "shlex") =>
                        {
                            pending.extend(operands(call));
                        }
                        _ => pending.extend(kept_text(call)),
                    }
                    Step::Skip
                }
                Kind::Term(Term::Slice { object, .. }) => {
                    pending.push(*object);
                    Step::Skip
                }
                Kind::Term(Term::Text(_) | Term::Typed { .. } | Term::Element(_))
                | Kind::Term(Term::Binary(BinaryOp::Add | BinaryOp::Or | BinaryOp::Coalesce, ..))
                | Kind::Either(_)
                | Kind::List(_) => Step::Enter,
                _ => Step::Skip,
            });
        }
        paths
    }

    /// The arguments that are put after a folder of the server's own choosing.
    fn joined_names(&self, path: Value<'a>, depth: usize) -> Vec<&'a str> {
        let Some(depth) = depth.checked_sub(1) else { return Vec::new() };
        let parts: Vec<Value<'a>> = match path.untyped().kind {
            Kind::Either(_) => {
                return path.alternatives().take(4).flat_map(|it| self.joined_names(it, depth / 2)).collect();
            }
            Kind::Term(Term::Binary(BinaryOp::Divide, base, name)) => vec![*base, *name],
            Kind::Term(Term::Text(_) | Term::Binary(BinaryOp::Add, ..)) => {
                let all = pieces(path);
                let slash = all.iter().position(|it| it.as_str().is_some_and(|text| text.contains('/')));
                slash.map_or(all.first().into_iter().copied().collect(), |at| [&all[..1], &all[at + 1..]].concat())
            }
            Kind::Term(Term::Call(call)) => match call.name() {
                Some(name) if matches!(name, "join" | "joinpath") || KEEPS_PATH.has(name) => operands(call).collect(),
                _ => kept_text(call).into_iter().collect(),
            },
            _ => Vec::new(),
        };
        let Some((base, names)) = parts.split_first() else { return Vec::new() };
        let mut found = self.joined_names(*base, depth);
        // Where the caller chooses the folder too, there is nothing to stay inside.
        let is_working_folder = self.contains(*base, |it| {
            it.call()
                .and_then(CallTerm::name)
                .is_some_and(|it| it.ends_with("cwd") || it == "current_dir" || it == "homedir" || it == "home")
        });
        if !found.is_empty() || (self.first_input(*base).is_none() && !is_working_folder) {
            found.extend(names.iter().flat_map(|name| self.free_text(*name)));
        }
        found
    }

    /// Whether something before `sink` tests the argument in a way that can avert the danger.
    fn is_vetted(&self, path: &str, sink: &Event<'a>, danger: Danger) -> bool {
        let reaches = |value: Value<'a>| self.depends_on(value, path);
        let is_host = |value: Value<'a>| {
            self.contains(value, |part| matches!(part.term(), Some(Term::Member(_, name)) if HOST_PARTS.has(name)))
        };
        self.events.iter().take_while(|event| !std::ptr::eq(*event, sink)).any(|event| match event.kind {
            EventKind::Enter(function) | EventKind::Skipped { closure: function, .. } => {
                let args = match (event.kind, &event.context.frame) {
                    (EventKind::Skipped { args, .. }, _) | (_, &crate::eval::Frame::Call { args, .. }) => args,
                    _ => return false,
                };
                let is_open = super::run::functions(sink.context).any(|open| std::ptr::eq(open.def, function.def));
                !is_open
                    && function.name().is_some_and(|name| VETS.is_in_name(name))
                    && args.values().any(|it| it.input() != Some("") && reaches(it))
            }
            EventKind::Operation(test) => match test.term() {
                Some(Term::Binary(BinaryOp::In, left, right)) if danger == Danger::Host => {
                    reaches(*left) && (is_host(*left) || left.input().is_some()) || (reaches(*right) && is_host(*right))
                }
                Some(Term::Binary(BinaryOp::In, left, right)) => reaches(*left) || reaches(*right),
                Some(Term::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, right))
                    if !right.is_nullish() && right.as_str() != Some("") =>
                {
                    (reaches(*left) || reaches(*right))
                        && (danger != Danger::Host || is_host(test))
                        && (danger == Danger::Host || right.as_f64().is_none())
                }
                _ => false,
            },
            EventKind::Call(call) => {
                let name = call.name().unwrap_or("");
                let is_test = match danger {
                    _ if PATTERN_TESTS.has(name)
                        || (VETS.is_in_name(name)
                            && !call.callee.origin().is_some_and(|it| it.package == "subprocess")) =>
                    {
                        true
                    }
                    Danger::Syntax => {
                        matches!(name, "includes" | "has" | "contains" | "any" | "all" | "some" | "every")
                    }
                    Danger::Path => PATH_TESTS.has(name),
                    Danger::Host if name.starts_with("starts") => call.args.at(0).is_some_and(|it| !is_scheme(it)),
                    Danger::Host => LOOKS_UP.contains(&name) && operands(call).any(is_host),
                };
                is_test && operands(call).any(reaches)
            }
            _ => false,
        })
    }
}

const LOOKS_UP: [&str; 9] =
    ["endswith", "endsWith", "ends_with", "includes", "has", "contains", "ip_address", "getaddrinfo", "gethostbyname"];

fn is_scheme(prefix: Value<'_>) -> bool {
    let all = prefix.list().and_then(|list| list.exact()).unwrap_or(vec![prefix]);
    all.iter().all(|it| it.as_str().is_some_and(|text| text.ends_with("://") || !text.contains('.')))
}

fn lists_folder(call: &CallTerm<'_>) -> bool {
    matches!(call.name(), Some("listdir" | "scandir" | "iterdir" | "readdir" | "readdirSync" | "read_dir"))
}

/// Whether the client that makes a request was given the host already, or may have been.
fn has_base_url<'a>(run: &Run<'_, 'a>, call: &'a CallTerm<'a>) -> bool {
    let made = super::run::chain(call).last().filter(|root| root.callee.external().is_some());
    let is_based =
        |root: &CallTerm<'a>| ["base_url", "baseURL", "prefixUrl"].iter().any(|key| run.option(root, key).is_some());
    made.map_or(run.language != Language::Rust, is_based)
}

/// The argument that a URL starts with, or that stands where its host does.
fn host_argument(url: Value<'_>, depth: usize) -> Option<&str> {
    let depth = depth.checked_sub(1)?;
    let all = pieces(url);
    let first = all.iter().find(|it| it.as_str().is_none_or(|text| !matches!(text, "" | "http://" | "https://")))?;
    match first.untyped().kind {
        Kind::Term(Term::Input(path)) => Some(path),
        Kind::Term(Term::Binary(BinaryOp::Or | BinaryOp::Coalesce, given, _)) => host_argument(*given, depth),
        Kind::Term(Term::Member(parsed, "href")) => host_argument(*parsed, depth),
        Kind::Term(Term::Call(call)) if matches!(call.name()?, "URL" | "parse") && call.args.0.len() == 1 => {
            host_argument(call.args.at(0)?, depth)
        }
        Kind::Either(_) => first.alternatives().take(4).find_map(|it| host_argument(it, depth / 2)),
        _ => None,
    }
}
