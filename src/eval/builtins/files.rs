//! Paths, and text that start-up code loads from the project's own files.

use std::path::{Path, PathBuf};

use crate::base::Span;
use crate::eval::{CallTerm, Evaluator, External, Kind, Term, Value};
use crate::syntax::ir::BinaryOp;
use crate::workspace::normalize;

const MAX_PATH_DEPTH: usize = 16;

impl<'a> Evaluator<'a> {
    pub(super) fn file_function(&mut self, function: External<'a>, call: &CallTerm<'a>) -> Option<Value<'a>> {
        match function.last() {
            "include_str!" => {
                self.file_text(&normalize(&call.scope.module.folder().join(call.args.at(0)?.as_str()?)), call.span)
            }
            "readdir" | "readdirSync" | "listdir" if call.args.0.len() == 1 => {
                let folder = normalize(&self.known_path(call.args.at(0)?)?);
                let names = self.project_entries(&folder, false)?.into_iter().map(|name| self.string(&name, call.span));
                Some(self.list_of(names, call.span))
            }
            "readdir" | "readdirSync" if self.entry(call.args.at(1)?.object()?, "withFileTypes").is_some() => {
                let folder = normalize(&self.known_path(call.args.at(0)?)?);
                let names = self.project_entries(&folder, false)?;
                let entries: Vec<_> = names.iter().map(|name| self.folder_entry(name, call.span)).collect();
                Some(self.list_of(entries, call.span))
            }
            "relative" if !self.in_handler => {
                let [from, to] = [0, 1].map(|at| Some(normalize(&self.known_path(call.args.at(at)?)?)));
                Some(self.string(to?.strip_prefix(from?).ok()?.to_str()?, call.span))
            }
            "readFileSync" | "readFile" => self.read_path(call.args.at(0)?, call.span),
            _ => None,
        }
    }

    /// Node's `Dirent`, of which only the name is known.
    fn folder_entry(&mut self, name: &str, span: Span) -> Value<'a> {
        let entry = self.literal_object(span);
        self.set(entry, "name", self.string(name, span));
        self.mark_open(entry, Some(Value::unknown(span)));
        Value::new(Kind::Object(entry), span)
    }

    /// The text behind Python's `open(path)` or `path.open()`.
    pub(in crate::eval) fn read_opened(&mut self, file: Value<'a>) -> Option<Value<'a>> {
        let call = file.call().filter(|call| call.name() == Some("open"))?;
        self.read_path(call.method().map_or(call.args.at(0), |(path, _)| Some(path))?, call.span)
    }

    /// The project's source files and folders in `folder`, or at any depth below it. `None` when it has none.
    fn project_entries(&self, folder: &Path, is_deep: bool) -> Option<Vec<String>> {
        let below = self.project.files.iter().filter_map(|file| file.strip_prefix(folder).ok());
        let shown = below.filter_map(|file| if is_deep { file.to_str() } else { file.iter().next()?.to_str() });
        let mut names: Vec<_> = shown.map(str::to_owned).collect();
        names.dedup();
        (!names.is_empty() && !self.in_handler).then_some(names)
    }

    /// `folder.iterdir()`, `folder.glob("*.py")` and `folder.rglob("*.py")`.
    pub(in crate::eval) fn list_paths(
        &mut self,
        folder: Value<'a>,
        method: &str,
        call: &CallTerm<'a>,
    ) -> Option<Value<'a>> {
        let pattern = call.args.at(0).map_or(Some("*"), Value::as_str)?;
        let is_deep = method == "rglob" || pattern.starts_with("**/");
        let (prefix, suffix) = pattern.trim_start_matches("**/").split_once('*')?;
        let names = self.project_entries(&normalize(&self.known_path(folder)?), is_deep)?;
        let fits = |name: &&String| {
            name.rsplit('/').next().is_some_and(|name| name.starts_with(prefix) && name.ends_with(suffix))
        };
        let joined =
            |name: &String| self.term(Term::Binary(BinaryOp::Divide, folder, self.string(name, call.span)), call.span);
        let paths: Vec<_> = names.iter().filter(fits).map(joined).collect();
        (!paths.is_empty()).then(|| self.list_of(paths, call.span))
    }

    /// The `name`, `stem` or `suffix` of a path in the project.
    pub(in crate::eval) fn path_part(&self, path: Value<'a>, part: &str, span: Span) -> Option<Value<'a>> {
        let path =
            (!self.in_handler && matches!(part, "name" | "stem" | "suffix")).then(|| self.known_path(path))??;
        let text = match part {
            "name" => path.file_name()?.to_str()?.to_owned(),
            "stem" => path.file_stem()?.to_str()?.to_owned(),
            _ => path.extension().map_or(String::new(), |ending| format!(".{}", ending.display())),
        };
        Some(self.string(&text, span))
    }

    /// Only a path that starts from a source file's own place, and stays in the project, is read.
    pub(in crate::eval) fn read_path(&mut self, path: Value<'a>, span: Span) -> Option<Value<'a>> {
        if self.in_handler {
            return None;
        }
        let path = normalize(&self.known_path(path)?);
        path.starts_with(&self.project.root).then(|| self.file_text(&path, span)).flatten()
    }

    pub(crate) fn known_path(&self, value: Value<'a>) -> Option<PathBuf> {
        self.path_within(value, MAX_PATH_DEPTH).filter(|path| path.is_absolute())
    }

    fn path_within(&self, value: Value<'a>, depth: usize) -> Option<PathBuf> {
        let depth = depth.checked_sub(1)?;
        let inner = |value: Value<'a>| self.path_within(value, depth);
        let parent = |path: PathBuf| path.parent().map(Path::to_owned);
        let own_file = || self.workspace.source(value.span.file).map(|source| source.path.clone());
        match value.untyped().kind {
            Kind::Str(text) => Some(text.into()),
            Kind::Term(Term::Binary(BinaryOp::Divide, base, name)) => Some(inner(*base)?.join(name.as_str()?)),
            Kind::Term(Term::Member(base, "parent")) => parent(inner(*base)?),
            Kind::Term(Term::Text([only])) => inner(*only),
            Kind::Term(Term::Member(url, "href" | "pathname")) => inner(*url),
            Kind::Term(Term::Member(_, "url" | "filename")) => own_file(),
            Kind::Term(Term::Member(_, "dirname")) => parent(own_file()?),
            Kind::Term(Term::External(meta)) if meta.path.starts_with("import.meta.") => {
                own_file().and_then(|file| if meta.last() == "dirname" { parent(file) } else { Some(file) })
            }
            Kind::Term(Term::Call(call)) => {
                let mut parts = call
                    .method()
                    .map(|(base, _)| base)
                    .into_iter()
                    .chain(call.args.positional().map(|argument| argument.value));
                match call.name()? {
                    "Path" | "join" | "joinpath" | "resolve" | "absolute" | "abspath" | "realpath"
                    | "fileURLToPath" | "pathToFileURL" | "toString" => {
                        parts.try_fold(PathBuf::new(), |path, part| Some(path.join(inner(part)?)))
                    }
                    "dirname" => parent(inner(parts.next()?)?),
                    "with_name" => Some(inner(parts.next()?)?.with_file_name(parts.next()?.as_str()?)),
                    "URL" => Some(parent(inner(call.args.at(1)?)?)?.join(call.args.at(0)?.as_str()?)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
