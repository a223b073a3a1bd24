//! Where a manifest asks for a library, for findings and fixes to point at.

use std::path::Path;

use serde_json::Value;

use crate::base::Span;
use crate::text::mentions;
use crate::workspace::Workspace;
use crate::workspace::disk::folder_of;
use crate::workspace::ecosystem::Ecosystem;

/// What a project asks for, whatever it has locked.
pub(crate) struct Request {
    /// The library's name and its range.
    pub(crate) whole: Span,
    /// Empty when there is none.
    pub(crate) range: Span,
    /// Whether the package has a command, which `uvx` or `npx` would install without the lock file.
    pub(crate) is_published_program: bool,
}

impl Workspace {
    pub(crate) fn request_for(&self, from: &Path, package: &str) -> Option<Request> {
        let ecosystem = Ecosystem::of(self.language(from)?);
        let around = self.surroundings(folder_of(from));
        let (folder, declared) =
            around.iter().find_map(|folder| Some((folder, (ecosystem.declared)(self, folder, package)?)))?;
        let manifest = self.manifest(&folder.join(ecosystem.package_manifest));
        let is_published_program = manifest.is_some_and(|manifest| {
            manifest["private"] != true
                && ecosystem.program_tables.iter().any(|table| manifest.pointer(table).is_some())
        });
        let mut sources = ecosystem.manifests.iter().filter_map(|name| self.read(&folder.join(name)).ok());
        sources.find_map(|source| {
            let (start, range) = source
                .text
                .match_indices(package)
                .find_map(|(at, _)| Some((at, range_after(&source.text, at, package, &declared.specifier)?)))?;
            let end = range + declared.specifier.len();
            Some(Request {
                whole: Span::new(source.id, start..end),
                range: Span::new(source.id, range..end),
                is_published_program,
            })
        })
    }

    /// Whether the nearest manifest has a command that runs a file of this name, or what it is compiled to.
    pub(crate) fn is_command(&self, file: &Path) -> bool {
        let search = || {
            let (language, stem) = (self.language(file)?, file.file_stem()?.to_str()?);
            let ecosystem = Ecosystem::of(language);
            let manifest =
                self.manifest(&self.manifest_root(folder_of(file), language)?.join(ecosystem.package_manifest))?;
            let mut tables = ecosystem.program_tables.iter().filter_map(|table| manifest.pointer(table));
            Some(tables.any(|commands| match commands.as_object() {
                Some(named) => named.values().filter_map(Value::as_str).any(|target| mentions(target, stem)),
                None => commands.as_str().is_some_and(|target| mentions(target, stem)),
            }))
        };
        search().unwrap_or(false)
    }
}

/// Where `specifier` starts, if the name at `at` is the one that it belongs to.
fn range_after(text: &str, at: usize, package: &str, specifier: &str) -> Option<usize> {
    let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let before = &text[line_start..at];
    let is_entry = (before.trim().is_empty() || before.ends_with(['"', '\'']))
        && !before.contains(['#'])
        && !before.contains("keywords");
    let after_name = &text[at + package.len()..];
    let after_extras =
        after_name.strip_prefix('[').and_then(|extras| extras.split_once(']')).map_or(after_name, |(_, rest)| rest);
    let rest = match specifier {
        "" => Some(after_extras).filter(|rest| rest.is_empty() || rest.starts_with(['"', '\'', '\n', '\r', ';'])),
        _ => [after_extras.trim_start_matches(' '), after_extras.trim_start_matches([' ', '=', ':', '"', '\''])]
            .into_iter()
            .find(|rest| rest.starts_with(specifier)),
    };
    rest.filter(|_| is_entry).map(|rest| text.len() - rest.len())
}
