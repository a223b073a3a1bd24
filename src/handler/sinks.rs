//! Arguments that reach a shell, a query, a path or a host.

use super::claims::argument_of;
use super::effects::CallSite;
use super::free_text::{FreeText, KEEPS_PATH};
use super::operation::Operation;
use super::process::Process;
use super::run::{Run, chain, conditions, operands};
use super::text::{kept_text, outline, pieces, sure_pieces};
use super::vetting::{Answer, Danger, Flow};
use crate::base::Span;
use crate::catalog::library::programs;
use crate::eval::{Alternative, CallTerm, Kind, Term, Value};
use crate::model::{ArgumentUse, FileAccess, Guard, Sink, UseKind};
use crate::syntax::ir::BinaryOp;
use crate::text::{HOLE, Vocabulary};

/// Relative paths start from these by convention, not for confinement.
static OPEN_FOLDERS: Vocabulary = Vocabulary::new("cwd getcwd current_dir home homedir");
static RUNS_SEVERAL_STATEMENTS: Vocabulary = Vocabulary::new("pg psycopg psycopg2 mssql pyodbc duckdb");
const MAX_DEPTH: usize = 10;

impl<'r, 'a> Run<'r, 'a> {
    pub(super) fn add_sinks(&self, sites: &[CallSite<'r, 'a>], uses: &mut Vec<ArgumentUse>) {
        let pushes = Vec::from_iter(sites.iter().map(|site| site.call).filter(|call| call.name() == Some("push")));
        for site in sites {
            let mut add = |path: &str, kind: UseKind, span: Span| {
                let Some(parameter) = self.name_of_input(path) else { return };
                let found = ArgumentUse { parameter, kind, span };
                if !uses.contains(&found) {
                    uses.push(found);
                }
            };
            let flow = |path| Flow::new(self, path, site.event);
            let guard_of = |free: &FreeText<'a>, danger| flow(free.path).guard_on(&free.way, danger);
            let span = site.call.span;
            match &site.operation {
                Operation::Process(process) => {
                    let free_in = if process.is_for_a_shell() { Self::free_text_for_shell } else { Self::free_text };
                    let with_script =
                        |&script: &Value<'a>| free_in(self, script).into_iter().map(move |it| (script, it));
                    for (script, free) in process.script.iter().flat_map(with_script) {
                        // JSON has no line break with which to end a document that the shell does not expand.
                        if free.way.is_in_json && self.is_in_quoted_document(script, free.path) {
                            continue;
                        }
                        let quote = self.quote_around(script, free.path).or(free.way.is_in_json.then_some('"'));
                        let literal = quote.filter(|_| !process.is_for_a_shell()).map(Danger::Literal);
                        let guard = guard_of(&free, literal.unwrap_or(Danger::Shell(quote)));
                        let kind = match process.is_remote {
                            false => UseKind::Reaches(Sink::Shell, guard),
                            // Whoever escapes for that machine knows it better than we do.
                            true if !free.way.altered.is_empty() || !free.way.tests.is_empty() => continue,
                            true => UseKind::Reaches(Sink::RemoteShell, guard),
                        };
                        add(free.path, kind, span);
                        if let Some(at) = self.splice(script, free.path) {
                            add(free.path, UseKind::Spliced, at);
                        }
                    }
                    for (path, end) in self.loose_words(process) {
                        add(path, UseKind::Reaches(Sink::Options { end }, flow(path).guard(Danger::Option)), span);
                    }
                }
                Operation::Sql { text, statement } => {
                    for free in self.free_text(*text) {
                        let (path, flow) = (free.path, flow(free.path));
                        let kind = match statement.is_none() || pieces(*text).len() == 1 {
                            true if !free.way.altered.is_empty() => continue,
                            true if self.trusts_first_word(&flow, site, sites) => {
                                UseKind::Reaches(Sink::StatementByFirstWord, Guard::Open)
                            }
                            true => UseKind::Reaches(Sink::Statement, Guard::Open),
                            false if flow.is_looked_up(sites) => UseKind::Reaches(Sink::Sql, Guard::Sound),
                            false => UseKind::Reaches(
                                Sink::Sql,
                                guard_of(&free, Danger::Sql(self.quote_around(*text, path))),
                            ),
                        };
                        add(path, kind, span);
                        if let Some(at) = self.splice(*text, path) {
                            add(path, UseKind::Spliced, at);
                        }
                    }
                }
                Operation::File { path: Some(file), access }
                    if *access != FileAccess::Inspect || lists_folder(site.call) =>
                {
                    let joined = self.joined_names(*file, MAX_DEPTH);
                    for free in joined.into_iter().chain(self.pushed_names(*file, &pushes)) {
                        add(free.path, UseKind::Reaches(Sink::Path, guard_of(&free, Danger::Path(*file))), span);
                    }
                }
                Operation::Http { url: Some(url), .. } => {
                    if let Some(path) = host_argument(*url, MAX_DEPTH).filter(|_| !has_base_url(self, site.call)) {
                        add(path, UseKind::Host { checked: flow(path).checks_host() }, span);
                    }
                    for (path, span) in self.path_segments(*url) {
                        add(path, UseKind::Reaches(Sink::UrlPath, flow(path).guard(Danger::UrlPath)), span);
                    }
                }
                _ => {}
            }
        }
    }

    /// The template that puts the argument, as it was given, into `text`.
    fn splice(&self, text: Value<'a>, path: &str) -> Option<Span> {
        self.find(text, |part| match part.term() {
            Some(Term::Text(parts)) => parts.iter().any(|own| own.input() == Some(path)).then_some(part.span),
            _ => None,
        })
    }

    /// The quote that is open in `text` where the argument stands.
    fn quote_around(&self, text: Value<'a>, path: &str) -> Option<char> {
        // A clause that is one of several brings its own quotes.
        let has_it = |part: &Value<'a>| self.depends_on(*part, path);
        let clauses = sure_pieces(text).into_iter().find(has_it).filter(|part| matches!(part.kind, Kind::Either(_)));
        if let Some(own) = clauses.and_then(|all| self.quote_around(all.alternatives().find(has_it)?, path)) {
            return Some(own);
        }
        let before = pieces(text).into_iter().take_while(|piece| !has_it(piece));
        let quotes =
            before.filter_map(Value::as_str).flat_map(str::chars).filter(|mark| matches!(mark, '\'' | '"' | '`'));
        quotes.fold(None, |open, mark| if open == Some(mark) { None } else { open.or(Some(mark)) })
    }

    /// Whether the argument stands in the lines after `<<'EOF'`, before their end.
    fn is_in_quoted_document(&self, text: Value<'a>, path: &str) -> bool {
        let before = pieces(text).into_iter().take_while(|piece| !self.depends_on(*piece, path));
        let before: String = before.filter_map(Value::as_str).collect();
        let Some((opening, lines)) = before.rsplit_once("<<").and_then(|(_, rest)| rest.split_once('\n')) else {
            return false;
        };
        let quoted = opening.trim_start_matches(['-', ' ']).strip_prefix(['\'', '"']);
        quoted.and_then(|it| it.split(['\'', '"']).next()).is_some_and(|end| lines.lines().all(|line| line != end))
    }

    /// The arguments that start a positional word of a program with dangerous options, each with the mark that ends those.
    fn loose_words(&self, process: &Process<'a>) -> Vec<(&'a str, &'static str)> {
        let words: Vec<_> = process.command.iter().map(|word| outline(*word)).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let Some(end) = programs::end_of_options(&words).filter(|_| process.script.is_empty()) else {
            return Vec::new();
        };
        let takes_value = |word: &str| {
            word.strip_prefix('-').is_some_and(|rest| !rest.contains(['=', HOLE]) && rest.parse::<u32>().is_err())
                && !programs::SWITCHES.contains(&word)
        };
        let open = (1..words.len()).take_while(|at| !matches!(words[at - 1], "--" | "--end-of-options"));
        let starts =
            open.filter(|at| !takes_value(words[at - 1])).filter_map(|at| pieces(process.command[at]).first().copied());
        starts.filter_map(|start| Some((argument_of(start)?.path, end))).collect()
    }

    /// Whether a statement that may write passes for a read by its first word, on a connection that can write.
    fn trusts_first_word(&self, flow: &Flow<'_, 'r, 'a>, site: &CallSite<'r, 'a>, sites: &[CallSite<'r, 'a>]) -> bool {
        let forbids_writes = |text: &str| {
            ["mode=ro", "read only", "read_only", "readonly", "query_only"]
                .iter()
                .any(|mark| text.to_lowercase().contains(mark))
        };
        let is_read_only = |call: &CallTerm<'a>| {
            ["read_only", "readonly", "readOnly"].iter().any(|key| self.option(call, key).is_some())
                || call.args.values().any(|given| {
                    forbids_writes(&outline(given)) || given.external().is_some_and(|flag| forbids_writes(flag.path))
                })
        };
        let runs_several = site.call.callee.origin().is_some_and(|origin| RUNS_SEVERAL_STATEMENTS.has(origin.package));
        let passes = |statement| flow.lets_through(statement) == Answer::Yes;
        flow.lets_through("DELETE FROM a") == Answer::No
            && (passes("WITH b AS (SELECT 1) DELETE FROM a") || (runs_several && passes("SELECT 1; DELETE FROM a")))
            && !chain(site.call).chain(sites.iter().map(|other| other.call)).any(is_read_only)
    }

    /// The arguments in the path of a URL, each with the text that it is put into.
    fn path_segments(&self, url: Value<'a>) -> Vec<(&'a str, Span)> {
        let all = pieces(url);
        let in_path = all.windows(2).take_while(|pair| pair[0].as_str().is_none_or(|text| !text.contains(['?', '#'])));
        let segments =
            in_path.filter(|pair| pair[0].as_str().is_some_and(|text| text.ends_with('/') && !text.ends_with("//")));
        let template = |segment: Value<'a>| {
            self.find(url, |part| match part.term() {
                Some(Term::Text(parts)) => parts.iter().any(|own| own.is(segment)).then_some(part.span),
                _ => None,
            })
        };
        segments.filter_map(|pair| Some((pair[1].input()?, template(pair[1]).unwrap_or(url.span)))).collect()
    }

    /// The published path of an argument; where the schema is unknown, the path by which it is read.
    fn name_of_input(&self, path: &str) -> Option<String> {
        self.owner(path)
            .map(|(parameter, _)| parameter.path.clone())
            .or_else(|| self.is_unpublished(path).then(|| path.to_owned()))
    }

    /// The arguments that `PathBuf::push` has added to a folder.
    fn pushed_names(&self, folder: Value<'a>, pushes: &[&CallTerm<'a>]) -> Vec<FreeText<'a>> {
        if self.first_input(folder).is_some() {
            return Vec::new();
        }
        let own = pushes.iter().filter(|call| call.method().is_some_and(|(receiver, _)| receiver.is(folder)));
        own.flat_map(|call| call.args.values()).flat_map(|name| self.free_text(name)).collect()
    }

    /// Whether the argument is the whole path when it is absolute. Its folder is then only a default.
    fn is_taken_whole(&self, choice: &Alternative<'a>, path: &str) -> bool {
        let asks_if_absolute = |part: Value<'a>| {
            part.call().is_some_and(|call| match call.name() {
                Some("startswith" | "startsWith" | "starts_with") => {
                    call.args.at(0).and_then(Value::as_str) == Some("/")
                }
                name => matches!(name, Some("isabs" | "isAbsolute" | "is_absolute")),
            })
        };
        argument_of(choice.value).is_some_and(|argument| argument.path == path)
            && conditions(choice.when).next().is_some_and(|(test, _)| self.contains(test, asks_if_absolute))
    }

    fn is_tested_anywhere(&self, value: Value<'a>) -> bool {
        let mut tests = self.events.iter().filter_map(|event| conditions(event.context).next());
        tests.any(|(test, _)| self.contains(test, |part| part.untyped().is(value.untyped())))
    }

    /// The arguments that are put after a folder of the server's own choosing.
    fn joined_names(&self, path: Value<'a>, depth: usize) -> Vec<FreeText<'a>> {
        let Some(depth) = depth.checked_sub(1).filter(|_| path.may_hold_input) else { return Vec::new() };
        let parts: Vec<Value<'a>> = match path.untyped().kind {
            Kind::Either(choices) => {
                let joined = path.alternatives().take(4).flat_map(|choice| self.joined_names(choice, depth / 2));
                let is_meant = |free: &FreeText<'a>| choices.iter().any(|it| self.is_taken_whole(it, free.path));
                return joined.filter(|free| !is_meant(free) || self.is_tested_anywhere(path)).collect();
            }
            Kind::Term(Term::Binary(BinaryOp::Divide, base, name)) => vec![*base, *name],
            Kind::Term(Term::Text(_) | Term::Binary(BinaryOp::Add, ..)) => {
                let all = pieces(path);
                let slash = all.iter().position(|piece| piece.as_str().is_some_and(|text| text.contains('/')));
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
        let is_working_folder =
            names.len() == 1 && base.call().and_then(CallTerm::name).is_some_and(|name| OPEN_FOLDERS.has(name));
        if !found.is_empty() || (self.first_input(*base).is_none() && !is_working_folder) {
            found.extend(names.iter().flat_map(|name| self.free_text(*name)));
        }
        found
    }
}

fn lists_folder(call: &CallTerm<'_>) -> bool {
    matches!(call.name(), Some("listdir" | "scandir" | "iterdir" | "readdir" | "readdirSync" | "read_dir"))
}

/// Whether the client that makes a request was given the host already, or may have been.
fn has_base_url<'a>(run: &Run<'_, 'a>, call: &'a CallTerm<'a>) -> bool {
    let made = super::run::chain(call).last().filter(|root| root.callee.external().is_some());
    let is_based =
        |root: &CallTerm<'a>| ["base_url", "baseURL", "prefixUrl"].iter().any(|key| run.option(root, key).is_some());
    made.map_or(run.libraries.conventions.clients_may_have_base_url, is_based)
}

/// The argument that a URL starts with, or that stands where its host does.
fn host_argument(url: Value<'_>, depth: usize) -> Option<&str> {
    let depth = depth.checked_sub(1)?;
    let all = pieces(url);
    let first =
        all.iter().find(|piece| piece.as_str().is_none_or(|text| !matches!(text, "" | "http://" | "https://")))?;
    match first.untyped().kind {
        Kind::Term(Term::Input(path)) => Some(path),
        Kind::Term(Term::Binary(BinaryOp::Or | BinaryOp::Coalesce, given, _)) => host_argument(*given, depth),
        Kind::Term(Term::Member(parsed, "href")) => host_argument(*parsed, depth),
        Kind::Term(Term::Call(call)) if matches!(call.name()?, "URL" | "parse") && call.args.0.len() == 1 => {
            host_argument(call.args.at(0)?, depth)
        }
        Kind::Either(_) => first.alternatives().take(4).find_map(|choice| host_argument(choice, depth / 2)),
        _ => None,
    }
}
