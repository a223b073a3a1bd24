//! The current text of each file, and what has been made of it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use super::memo::lock;
use super::{FileProblem, Workspace, disk, normalize, shapes_project};
use crate::base::{Encoding, FileId, Language, SourceFile, Sources, Span, contain, map_in_parallel};
use crate::syntax::{self, Parsed, ir::Module};

#[derive(Default)]
pub(super) struct Files(Mutex<Table>);

#[derive(Default)]
struct Table {
    ids: FxHashMap<PathBuf, FileId>,
    files: Vec<Arc<File>>,
    open: FxHashSet<PathBuf>,
}

struct File {
    id: FileId,
    path: PathBuf,
    text: Mutex<Text>,
    /// Locked while parsing; apart from `text`, so that reading and editing never wait for that.
    syntax: Mutex<Option<Syntax>>,
}

enum Text {
    /// Not read yet, or released and alive only while a result holds it.
    Loose(Weak<SourceFile>),
    Disk(Result<Arc<SourceFile>, FileProblem>),
    Unsaved(Result<Arc<SourceFile>, FileProblem>),
}

struct Syntax {
    source: Arc<SourceFile>,
    module: Result<Arc<Module>, FileProblem>,
    tree: Option<tree_sitter::Tree>,
    /// What the next version of an open file is parsed from.
    reusable: Option<Parsed>,
}

impl Files {
    fn at(&self, path: &Path) -> Arc<File> {
        let mut table = lock(&self.0);
        if let Some(id) = table.ids.get(path) {
            return table.files[id.0 as usize].clone();
        }
        let next = FileId(table.files.len() as u32);
        let path = normalize(path);
        let id = *table.ids.entry(path.clone()).or_insert(next);
        if id == next {
            let text = Mutex::new(Text::Loose(Weak::new()));
            table.files.push(Arc::new(File { id, path, text, syntax: Mutex::default() }));
        }
        table.files[id.0 as usize].clone()
    }

    fn with_id(&self, id: FileId) -> Option<Arc<File>> {
        lock(&self.0).files.get(id.0 as usize).cloned()
    }

    pub(super) fn is_open(&self, path: &Path) -> bool {
        lock(&self.0).open.contains(path)
    }

    pub(super) fn open_under(&self, folder: &Path) -> Vec<PathBuf> {
        lock(&self.0).open.iter().filter(|path| path.starts_with(folder)).cloned().collect()
    }
}

impl File {
    fn read(&self) -> Result<Arc<SourceFile>, FileProblem> {
        let mut text = lock(&self.text);
        let source = match &*text {
            Text::Disk(source) | Text::Unsaved(source) => return source.clone(),
            Text::Loose(source) => source.upgrade().map(Ok).unwrap_or_else(|| {
                let (text, encoding) = disk::read_text(&self.path)?;
                self.version(text, encoding, None)
            }),
        };
        *text = Text::Disk(source.clone());
        source
    }

    fn version(
        &self,
        text: String,
        encoding: Encoding,
        language: Option<Language>,
    ) -> Result<Arc<SourceFile>, FileProblem> {
        let mut source = SourceFile::new(self.id, self.path.clone(), text);
        source.encoding = encoding;
        source.language = source.language.or(language);
        disk::check_size(&self.path, source.text.len() as u64, disk::MAX_FILE_SIZE)?;
        Ok(Arc::new(source))
    }

    fn is_unsaved(&self) -> bool {
        matches!(*lock(&self.text), Text::Unsaved(_))
    }

    fn forget(&self) {
        *lock(&self.text) = Text::Loose(Weak::new());
        *lock(&self.syntax) = None;
    }
}

impl Workspace {
    /// The current text of any file: unsaved text if there is some, else the disk's.
    pub(crate) fn read(&self, path: &Path) -> Result<Arc<SourceFile>, FileProblem> {
        self.files.at(path).read()
    }

    /// The current text of a file that was read before. One that was given up has none, and is still a place to point at.
    pub(crate) fn source(&self, file: FileId) -> Option<Arc<SourceFile>> {
        let file = self.files.with_id(file)?;
        file.read().ok().or_else(|| {
            self.is_file(&file.path).then(|| Arc::new(SourceFile::new(file.id, file.path.clone(), String::new())))
        })
    }

    pub(crate) fn id_of(&self, path: &Path) -> FileId {
        self.files.at(path).id
    }

    pub(crate) fn is_unsaved(&self, source: &SourceFile) -> bool {
        self.files.is_open(&source.path)
            && disk::read_text(&source.path).ok().is_none_or(|(saved, _)| saved != source.text)
    }

    /// The lowered form of `source`, made once for each version of the text.
    pub(crate) fn module(&self, source: &Arc<SourceFile>) -> Result<Arc<Module>, FileProblem> {
        let file = self.files.at(&source.path);
        let mut syntax = lock(&file.syntax);
        match &*syntax {
            Some(known) if Arc::ptr_eq(&known.source, source) => known.module.clone(),
            _ => {
                let old = syntax.take();
                let mut parsed = parse(source, old.as_ref());
                if !file.is_unsaved() {
                    parsed.reusable = None;
                    // Most fixes are made in files that register tools; any other is parsed again.
                    let has_sites = parsed.module.as_ref().is_ok_and(|module| !module.sites.is_empty());
                    parsed.tree.take_if(|_| !(self.keeps_trees && has_sites));
                }
                syntax.insert(parsed).module.clone()
            }
        }
    }

    /// Each place where `text` stands in a file, outside its comments and docstrings.
    pub(crate) fn find_in_code(&self, source: &Arc<SourceFile>, text: &str) -> Vec<Span> {
        let places = source.text.match_indices(text).map(|(start, _)| Span::new(source.id, start..start + text.len()));
        places.filter(|place| !self.is_remark(source, *place)).collect()
    }

    pub(crate) fn is_remark(&self, source: &Arc<SourceFile>, place: Span) -> bool {
        self.tree(source).is_some_and(|tree| syntax::is_remark(&tree, place.range()))
    }

    /// The syntax tree of `source`. Once asked for, it stays until the file changes or is released.
    pub(crate) fn tree(&self, source: &Arc<SourceFile>) -> Option<tree_sitter::Tree> {
        let file = self.files.at(&source.path);
        let mut syntax = lock(&file.syntax);
        let known = match syntax.take() {
            Some(known) if Arc::ptr_eq(&known.source, source) => syntax.insert(known),
            old => syntax.insert(parse(source, old.as_ref())),
        };
        if known.tree.is_none() && known.module.is_ok() {
            known.tree = syntax::tree(source);
        }
        known.tree.clone()
    }

    /// Parses `sources` on all cores, ahead of the calls to [`module`](Self::module).
    pub(crate) fn preload(&self, sources: &[Arc<SourceFile>]) {
        let is_parsed = |source: &Arc<SourceFile>| {
            lock(&self.files.at(&source.path).syntax).as_ref().is_some_and(|known| Arc::ptr_eq(&known.source, source))
        };
        let mut waiting: Vec<_> = sources.iter().filter(|source| !is_parsed(source)).collect();
        // The largest first, so that the cores finish together.
        waiting.sort_by_key(|source| std::cmp::Reverse(source.text.len()));
        map_in_parallel(&waiting, |source| drop(self.module(source)));
    }

    /// Makes `text` the file's text, whatever is on disk. The file need not exist; `language` is for
    /// a name that does not tell it, such as that of an untitled buffer.
    pub(crate) fn set_overlay(&self, path: &Path, text: String, language: Option<Language>) {
        let file = self.files.at(path);
        {
            let mut current = lock(&file.text);
            let old = match &*current {
                Text::Disk(source) | Text::Unsaved(source) => source.clone().ok(),
                Text::Loose(source) => source.upgrade(),
            };
            let language = language.or(old.as_ref().and_then(|old| old.language));
            *current = Text::Unsaved(match old {
                Some(old) if old.text == text && old.language == language => Ok(old),
                _ => file.version(text, old.map_or(Encoding::Utf8, |old| old.encoding), language),
            });
        }
        let is_new = lock(&self.files.0).open.insert(file.path.clone());
        if shapes_project(path) || (is_new && self.kind(path).is_none()) {
            self.layout.clear();
        }
    }

    /// Goes back to the text on disk.
    pub(crate) fn remove_overlay(&self, path: &Path) {
        if lock(&self.files.0).open.remove(path) {
            self.files.at(path).forget();
            if shapes_project(path) || disk::kind_of(path).is_none() {
                self.layout.clear();
            }
        }
    }

    /// Takes note that a file or folder was created, changed or deleted on disk. Returns whether
    /// projects, imports or dependencies may have changed, and not just the text of one file.
    pub(crate) fn invalidate(&self, path: &Path) -> bool {
        let now = disk::kind_of(path);
        let table = lock(&self.files.0);
        let stale: Vec<_> = match table.ids.get(path) {
            Some(id) if now == Some(disk::Kind::File) => vec![table.files[id.0 as usize].clone()],
            _ => table.files.iter().filter(|file| file.path.starts_with(path)).cloned().collect(),
        };
        let was_read = table.ids.contains_key(path) && !table.open.contains(path);
        drop(table);
        // A file that was forgotten when it went has no text to show that it is back.
        let was_there = was_read && stale.iter().all(|file| matches!(*lock(&file.text), Text::Disk(Ok(_))));
        stale.iter().filter(|file| !file.is_unsaved()).for_each(|file| file.forget());
        let is_only_text = now == Some(disk::Kind::File) && (was_there || self.files.is_open(path));
        let has_moved = !is_only_text || shapes_project(path);
        if has_moved {
            self.layout.clear();
        }
        has_moved
    }

    /// Frees what is held for these files, unless they are open. They are read again when needed.
    pub(crate) fn release(&self, paths: &[PathBuf]) {
        for file in paths.iter().map(|path| self.files.at(path)).filter(|file| !file.is_unsaved()) {
            *lock(&file.syntax) = None;
            let mut text = lock(&file.text);
            if let Text::Disk(Ok(source)) = &*text {
                *text = Text::Loose(Arc::downgrade(source));
            }
        }
    }

    /// The language of a file, also of an untitled one.
    pub(super) fn language(&self, path: &Path) -> Option<Language> {
        Language::of(path).or_else(|| self.files.is_open(path).then(|| self.read(path).ok()?.language)?)
    }
}

fn parse(source: &Arc<SourceFile>, old: Option<&Syntax>) -> Syntax {
    if let Err(problem) = disk::check_written(source) {
        return Syntax { source: source.clone(), module: Err(problem), tree: None, reusable: None };
    }
    let attempt = contain(|| match old {
        Some(Syntax { source: before, reusable: Some(parsed), .. }) if before.language == source.language => {
            syntax::reparse(source, before, parsed)
        }
        _ => syntax::parse(source),
    });
    let (module, reusable) = match attempt {
        Ok(Ok(parsed)) => (Ok(parsed.module.clone()), Some(parsed)),
        Ok(Err(error)) => (Err(FileProblem::new(&source.path, error)), None),
        Err(panic) => (Err(FileProblem::new(&source.path, panic.reason)), None),
    };
    let tree = reusable.as_ref().map(|parsed| parsed.tree.clone());
    Syntax { source: source.clone(), module, tree, reusable }
}

impl Sources for Workspace {
    fn has_in_code(&self, file: FileId, text: &str) -> bool {
        self.source(file).is_some_and(|source| !self.find_in_code(&source, text).is_empty())
    }

    fn source(&self, file: FileId) -> Option<Arc<SourceFile>> {
        Workspace::source(self, file)
    }
}
