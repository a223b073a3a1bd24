//! Files, unsaved text, manifests and import resolution: the only module that reads the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use semver::Version;

use crate::source::{FileId, Language, SourceFile};
use crate::syntax::ir::Module;

/// Shared between threads; every cache is inside.
#[derive(Default)]
pub struct Workspace {}

/// The files of one language under one manifest: the unit of analysis.
#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
    pub language: Language,
    /// Every source file, sorted. Tests, dependencies and build output are left out.
    pub files: Vec<PathBuf>,
}

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// Source, or a JSON or text file. For a Python package, its `__init__.py`.
    File(PathBuf),
    /// A Python package with no `__init__.py`.
    Folder(PathBuf),
    /// A library or the standard library.
    External,
    /// A relative import of something that is not there.
    Missing,
}

/// What the project says about one library.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependency {
    /// From a lock file, an installed copy or an exact pin.
    pub exact: Option<Version>,
    /// The lowest version that the manifest allows.
    pub at_least: Option<Version>,
    /// The lowest version that the manifest rules out.
    pub below: Option<Version>,
    /// Cargo features.
    pub features: Vec<String>,
}

/// A file that could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {reason}", path.display())]
pub struct FileProblem {
    pub path: PathBuf,
    pub reason: String,
}

impl Workspace {
    /// The current text of any file: unsaved text if there is some, else the disk's.
    pub fn read(&self, _path: &Path) -> Result<Arc<SourceFile>, FileProblem> {
        todo!()
    }

    /// The text that `file` was last read with.
    pub fn source(&self, _file: FileId) -> Option<Arc<SourceFile>> {
        todo!()
    }

    /// The lowered form of `source`, made once for each version of the text.
    pub fn module(&self, _source: &Arc<SourceFile>) -> Result<Arc<Module>, FileProblem> {
        todo!()
    }

    /// Resolves a Python module name (`a.b`, `..a`, `.`) or a TypeScript specifier, as written in
    /// the file `from`.
    pub fn resolve_import(&self, _from: &Path, _module: &str) -> Resolution {
        todo!()
    }

    /// Resolves the module `name` directly inside the Python package at `folder`.
    pub fn resolve_in_package(&self, _folder: &Path, _name: &str) -> Resolution {
        todo!()
    }

    /// The modules directly inside the Python package at `folder`, sorted.
    pub fn package_modules(&self, _folder: &Path) -> Vec<String> {
        todo!()
    }

    /// The file of `mod name;`, declared in `from` inside the inline modules `within`.
    pub fn rust_module(
        &self,
        _from: &Path,
        _within: &[&str],
        _name: &str,
        _path_attribute: Option<&str>,
    ) -> Option<PathBuf> {
        todo!()
    }

    /// The root file of the crate that code in `from` calls `name`: a path or workspace
    /// dependency, or the package's own library.
    pub fn rust_crate(&self, _from: &Path, _name: &str) -> Option<PathBuf> {
        todo!()
    }

    /// The file that declares `file` as a module, judged by the layout; `None` for a crate root.
    pub fn rust_parent(&self, _file: &Path) -> Option<PathBuf> {
        todo!()
    }

    /// What the manifests and lock files around `from` say of a library, by its registry name.
    /// `None` when none of them mentions it.
    pub fn dependency(&self, _from: &Path, _package: &str) -> Option<Dependency> {
        todo!()
    }

    /// The name and version in the nearest manifest.
    pub fn package(&self, _from: &Path) -> (Option<String>, Option<String>) {
        todo!()
    }
}
