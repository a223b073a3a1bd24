use std::path::{Path, PathBuf};

use super::Resolution;
use crate::base::Language;
use crate::workspace::Workspace;
use crate::workspace::disk::{Kind, folder_of, name_of};

/// Never the project's own: a server that hid one of these would not start.
const ESSENTIAL: &str = "__future__ abc asyncio collections contextlib dataclasses datetime enum fastapi fastapi_mcp \
    fastmcp functools http importlib inspect io json logging os pathlib pydantic re starlette subprocess sys \
    textwrap time types typing typing_extensions";
/// Other parts of the standard library that projects name their modules after.
const STANDARD: &str = "argparse array ast base64 calendar cmd code codecs concurrent configparser copy csv decimal \
    email errno glob gzip hashlib html ipaddress keyword locale math mimetypes numbers operator pickle platform \
    profile queue random resource secrets select shlex shutil signal site socket sqlite3 ssl stat statistics string \
    struct tarfile tempfile threading token tomllib trace traceback urllib uuid warnings xml zipfile";
const SDK_MODULES: &str = "cli client os shared types";
/// Those in `mcp.server`, which a project may have a folder of its own for.
const SDK_SERVER_MODULES: &str = "auth context elicitation experimental fastmcp lowlevel mcpserver models session sse \
    stdio streamable_http streamable_http_manager transport_security websocket";
/// Without a manifest, how many folders above a file may be where Python was started.
const LOOSE_ANCESTORS: usize = 3;

fn lists(words: &str, word: &str) -> bool {
    words.as_bytes().split(|byte| *byte == b' ').any(|listed| listed == word.as_bytes())
}

impl Workspace {
    pub(in crate::workspace) fn resolve_python(&self, from: &Path, module: &str) -> Resolution {
        let name = module.trim_start_matches('.');
        if name.len() < module.len() {
            let base = from.ancestors().nth(module.len() - name.len());
            return base.and_then(|base| self.python_module(base, name)).unwrap_or(Resolution::Missing);
        }
        let mut steps = name.split('.');
        let top = steps.next().unwrap_or_default();
        let is_of_sdk = match (top, steps.next()) {
            ("mcp", Some("server")) => steps.next().is_none_or(|inner| lists(SDK_SERVER_MODULES, inner)),
            ("mcp", inner) => inner.is_none_or(|inner| lists(SDK_MODULES, inner)),
            _ => false,
        };
        if is_of_sdk || lists(ESSENTIAL, top) {
            return Resolution::External;
        }
        let is_library = || lists(STANDARD, top) || self.dependency(from, top).is_some();
        // `github.py` that imports `github` means the library, but a package imports from itself by name.
        let is_itself = |file: &Path| file == from && !from.ends_with("__init__.py");
        let mut namespace = None;
        let folder = folder_of(from);
        for (root, is_sure) in &*self.layout.python_roots.get(folder, || self.python_roots(folder).into()) {
            match self.python_module(root, name) {
                Some(Resolution::File(file)) if !is_itself(&file) && (*is_sure || !is_library()) => {
                    return Resolution::File(file);
                }
                Some(folder @ Resolution::Folder(_)) if name != top || !is_library() => {
                    namespace.get_or_insert(folder);
                }
                _ => {}
            }
        }
        let sibling = || (!lists(STANDARD, top)).then(|| self.sibling_module(from, top, name))?;
        // A name that starts with a folder around the file is meant from above that, wherever the manifest is.
        let from_above = || {
            let named = self.surroundings(folder).iter().find(|around| name_of(around) == top && name != top)?.clone();
            self.python_module(named.parent()?, name)
                .filter(|found| matches!(found, Resolution::File(_)) && !is_library())
        };
        namespace.or_else(sibling).or_else(from_above).unwrap_or(Resolution::External)
    }

    /// The folders that may be on `sys.path`, the likeliest first. One that is not sure to be there
    /// cannot hide a library.
    fn python_roots(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let around = self.surroundings(folder);
        let project = around.iter().position(|folder| self.has_manifest(folder, Language::Python));
        let inside = &around[..around.len().min(project.unwrap_or(LOOSE_ANCESTORS) + 1)];
        let (packages, plain): (Vec<_>, Vec<_>) = inside.iter().partition(|folder| self.is_python_package(folder));
        let project = project.map(|index| &around[index]);
        let is_sure = |folder: &PathBuf| project.is_none_or(|root| root == folder || name_of(folder) == "src");
        let mut roots: Vec<_> = plain.into_iter().map(|folder| (folder.clone(), is_sure(folder))).collect();
        roots.extend(project.iter().flat_map(|root| [(root.join("src"), true), (root.join("lib"), false)]));
        let outermost = around[0].ancestors().find(|folder| !self.is_python_package(folder));
        let unlikely = outermost.into_iter().chain(packages.into_iter().map(PathBuf::as_path));
        roots.extend(unlikely.map(|folder| (folder.to_owned(), false)));
        roots
    }

    /// A module of another package in the repository, when only one has it.
    fn sibling_module(&self, from: &Path, top: &str, name: &str) -> Option<Resolution> {
        let members = self.members(from, Language::Python, |member| {
            let offered = |root: PathBuf| self.package_modules(&root).into_iter().map(move |name| (name, root.clone()));
            let packages = offered(member.to_owned()).filter(|(name, root)| self.is_folder(&root.join(name)));
            packages.chain(offered(member.join("src"))).collect()
        });
        let found = members.get(top)?.iter().filter_map(|root| self.python_module(root, name));
        let mut files = found.filter(|found| matches!(found, Resolution::File(file) if file != from));
        let only = files.next()?;
        files.next().is_none().then_some(only)
    }

    fn python_module(&self, root: &Path, dotted: &str) -> Option<Resolution> {
        let path =
            dotted.split('.').filter(|step| !step.is_empty()).fold(root.to_owned(), |path, step| path.join(step));
        let plain = (!dotted.is_empty()).then(|| path.with_extension("py"));
        let is_folder = self.is_folder(&path);
        let file = self.first_file(is_folder.then(|| path.join("__init__.py")).into_iter().chain(plain));
        file.map(Resolution::File).or(is_folder.then_some(Resolution::Folder(path)))
    }

    pub(in crate::workspace) fn is_python_package(&self, folder: &Path) -> bool {
        self.is_file(&folder.join("__init__.py"))
    }

    /// Resolves the module `name` directly inside the Python package at `folder`.
    pub(crate) fn resolve_in_package(&self, folder: &Path, name: &str) -> Resolution {
        // The listing has the exact case, which a file system may not mind: `Tool` is not `tool.py`.
        let is_listed = self.entries(folder).iter().any(|entry| entry.name.trim_end_matches(".py") == name);
        let is_there = is_listed || self.files.is_open(&folder.join(name).with_extension("py"));
        is_there.then(|| self.python_module(folder, name)).flatten().unwrap_or(Resolution::Missing)
    }

    /// The modules directly inside the Python package at `folder`, sorted.
    pub(crate) fn package_modules(&self, folder: &Path) -> Vec<String> {
        let entries = self.entries(folder);
        let names = entries.iter().filter_map(|entry| match entry.kind {
            Kind::File => entry.name.strip_suffix(".py").filter(|name| *name != "__init__"),
            Kind::Folder => self.is_python_package(&entry.path).then_some(entry.name.as_str()),
            Kind::Special => None,
        });
        let mut names: Vec<_> = names.map(str::to_owned).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}
