use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Resolution;
use crate::base::Language;
use crate::workspace::disk::{folder_of, name_of};
use crate::workspace::{Workspace, normalize};

const EXTENSIONS: [&str; 9] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "json"];
/// The conditions of `exports` and `imports`, those nearest to the source first.
const CONDITIONS: [&str; 7] = ["development", "bun", "import", "node", "default", "require", "types"];
const OUTPUT_FOLDERS: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "types", "src"];
/// Ends a cycle of `extends`.
const MAX_EXTENDS: usize = 8;

impl Workspace {
    pub(in crate::workspace) fn resolve_typescript(&self, from: &Path, specifier: &str) -> Resolution {
        let specifier = specifier.split('?').next().unwrap_or_default();
        if matches!(specifier.split('/').next(), Some("." | "..")) {
            let path = normalize(&folder_of(from).join(specifier));
            let found = self.script_at(&path).or_else(|| self.source_of_unbuilt(&path));
            return found.map_or(Resolution::Missing, Resolution::File);
        }
        let (package, _) = split_package(specifier);
        // These are known by what they publish, even inside their own repository.
        let is_modelled = matches!(package, "zod" | "fastmcp") || is_sdk(package);
        if is_modelled || specifier.contains(':') {
            return Resolution::External;
        }
        let found = self
            .through_tsconfig(from, specifier)
            .or_else(|| self.through_imports(from, specifier))
            .or_else(|| self.through_member(from, specifier));
        let is_ours = |file: &PathBuf| file != from && !is_installed_since(from, file);
        found.filter(is_ours).map_or(Resolution::External, Resolution::File)
    }

    /// The file that a path means, with its extension changed or added, or as a folder.
    pub(crate) fn script_at(&self, path: &Path) -> Option<PathBuf> {
        let path = normalize(path);
        let sources: &[&str] = match path.extension().and_then(|extension| extension.to_str()) {
            Some("js" | "jsx") => &["ts", "tsx"],
            Some("mjs") => &["mts"],
            Some("cjs") => &["cts"],
            _ => &[],
        };
        let written = sources.iter().map(|extension| path.with_extension(extension)).chain([path.clone()]);
        let completed = EXTENSIONS.iter().map(|extension| path.with_added_extension(extension));
        let index = EXTENSIONS.iter().map(|extension| path.join("index").with_extension(extension));
        self.first_file(written.chain(completed).chain(index))
    }

    fn through_tsconfig(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        let around = self.surroundings(folder_of(from));
        let names = around.iter().flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| folder.join(name)));
        let nearest = self.first_file(names)?;
        let settings = self.manifest(&nearest)?;
        let references = settings["references"].as_array().into_iter().flatten().filter_map(|reference| {
            let path = normalize(&folder_of(&nearest).join(reference["path"].as_str()?));
            self.first_file([path.join("tsconfig.json"), path]).filter(|config| from.starts_with(folder_of(config)))
        });
        std::iter::once(nearest.clone()).chain(references).find_map(|config| self.through_paths(&config, specifier))
    }

    fn through_paths(&self, config: &Path, specifier: &str) -> Option<PathBuf> {
        // `${configDir}` is the folder of the file that extends the others.
        let located = |base: &Path, path: &str| match path.strip_prefix("${configDir}") {
            Some(inner) => folder_of(config).join(inner.trim_start_matches('/')),
            None => base.join(path),
        };
        let base = self.compiler_option(config, "baseUrl", 0).and_then(|(url, at)| Some(located(&at, url.as_str()?)));
        let mapped = self.compiler_option(config, "paths", 0).and_then(|(paths, at)| {
            let root = base.as_ref().unwrap_or(&at);
            targets(&paths, specifier).iter().find_map(|target| self.script_at(&located(root, target)))
        });
        mapped.or_else(|| self.script_at(&base?.join(specifier)))
    }

    /// An option's value, and the folder of the file that sets it.
    fn compiler_option(&self, config: &Path, option: &str, depth: usize) -> Option<(Value, PathBuf)> {
        let (settings, folder) = (self.manifest(config)?, folder_of(config));
        if let Some(value) = settings["compilerOptions"].get(option) {
            return Some((value.clone(), folder.to_owned()));
        }
        let extends = settings.get("extends").filter(|_| depth < MAX_EXTENDS)?;
        let bases = extends.as_array().map_or(std::slice::from_ref(extends), Vec::as_slice);
        bases.iter().rev().filter_map(Value::as_str).find_map(|base| {
            let installed = self.surroundings(folder).iter().map(|at| at.join("node_modules")).collect::<Vec<_>>();
            let places = std::iter::once(folder.to_owned()).chain(installed).map(|at| normalize(&at.join(base)));
            let spellings = |path: PathBuf| [path.with_added_extension("json"), path.join("tsconfig.json"), path];
            self.compiler_option(&self.first_file(places.flat_map(spellings))?, option, depth + 1)
        })
    }

    /// Node's `#name` imports and Deno's import map.
    fn through_imports(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        let root = self.manifest_root(folder_of(from), Language::TypeScript)?;
        ["package.json", "deno.json", "deno.jsonc"].iter().find_map(|name| {
            let targets = targets(self.manifest(&root.join(name))?.get("imports")?, specifier);
            targets.iter().filter(|target| target.starts_with('.')).find_map(|target| self.source_of(&root, target))
        })
    }

    /// Another package of the repository, by its name.
    fn through_member(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        let members = self.members(from, Language::TypeScript, |folder| {
            let name = || Some(self.manifest(&folder.join("package.json"))?.get("name")?.as_str()?.to_owned());
            name().map(|name| (name, folder.to_owned())).into_iter().collect()
        });
        let (package, inner) = split_package(specifier);
        let root = members.get(package)?.first()?;
        let manifest = self.manifest(&root.join("package.json"))?;
        let mut candidates = targets(&manifest["exports"], &format!(".{inner}"));
        if inner.is_empty() {
            conditional_targets(&manifest["exports"], &mut candidates);
            let entries = ["source", "module", "main"].iter().filter_map(|key| manifest[key].as_str());
            candidates.extend(entries.chain(["index"]).map(str::to_owned));
        } else {
            candidates.push(format!(".{inner}"));
        }
        candidates.iter().find_map(|target| self.source_of(root, target))
    }

    /// The source of a file in a package's output folder, before that is built.
    fn source_of_unbuilt(&self, path: &Path) -> Option<PathBuf> {
        let output =
            path.ancestors().find(|folder| OUTPUT_FOLDERS.contains(&name_of(folder)) && !self.is_folder(folder))?;
        let root = output.parent()?;
        self.source_of(root, &path.strip_prefix(root).ok()?.to_str()?.replace('\\', "/"))
    }

    /// The source that a package's built file comes from; else that file.
    fn source_of(&self, root: &Path, target: &str) -> Option<PathBuf> {
        let target = target.replace(".d.ts", ".js");
        let steps = target.split('/').skip_while(|step| *step == "." || OUTPUT_FOLDERS.contains(step));
        let inner: PathBuf = steps.collect();
        let is_built = !self.is_file(&root.join(&target)) || target.ends_with("js");
        let source = is_built.then(|| {
            let source = root.join("src").join(&inner);
            self.script_at(&source).or_else(|| self.script_at(&source.with_extension("")))
        });
        source.flatten().or_else(|| self.script_at(&root.join(&target))).or_else(|| self.script_at(&root.join(inner)))
    }
}

fn is_sdk(package: &str) -> bool {
    matches!(package.strip_prefix("@modelcontextprotocol/"), Some("sdk" | "server" | "client" | "core" | "node"))
}

/// Whether the way from `from` to `file` leads into `node_modules`.
fn is_installed_since(from: &Path, file: &Path) -> bool {
    let mut own = file.ancestors().take_while(|folder| !from.starts_with(folder));
    own.any(|folder| folder.ends_with("node_modules"))
}

/// The package's name, and the rest with its leading slash.
fn split_package(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}

/// What the most specific pattern of a `paths`, `imports` or `exports` table maps `specifier` to.
fn targets(table: &Value, specifier: &str) -> Vec<String> {
    let matches = table.as_object().into_iter().flatten().filter_map(|(pattern, value)| {
        let (prefix, suffix) = match pattern.split_once('*') {
            Some(parts) => parts,
            None if pattern.ends_with('/') => (pattern.as_str(), ""),
            None => return (pattern == specifier).then_some((usize::MAX, "", value)),
        };
        Some((prefix.len(), specifier.strip_prefix(prefix)?.strip_suffix(suffix)?, value))
    });
    let Some((_, matched, value)) = matches.max_by_key(|(length, ..)| *length) else { return Vec::new() };
    let mut found = Vec::new();
    conditional_targets(value, &mut found);
    let fill = |target: String| if target.ends_with('/') { target + matched } else { target.replace('*', matched) };
    found.into_iter().map(fill).collect()
}

fn conditional_targets(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::String(target) => found.push(target.clone()),
        Value::Array(choices) => choices.iter().for_each(|choice| conditional_targets(choice, found)),
        Value::Object(choices) => {
            // A repository's own condition, such as `@acme/source`, is there to lead to the source.
            let is_own = |key: &str| key.ends_with("source") || key.starts_with('@');
            let own = choices.iter().filter(|(key, _)| is_own(key)).map(|(_, choice)| choice);
            own.chain(CONDITIONS.iter().filter_map(|key| choices.get(*key)))
                .for_each(|choice| conditional_targets(choice, found));
        }
        _ => {}
    }
}
