//! pip, uv, Poetry, PDM and Pipenv.

use std::path::{Path, PathBuf};

use semver::Version;

use super::{Ecosystem, is_snake_case_test, strings, version_in};
use crate::workspace::Workspace;
use crate::workspace::dependency::{Declared, RangeSyntax, version};
use crate::workspace::disk::{folder_of, name_of};
use crate::workspace::normalize;
use serde_json::Value;

/// Ends a cycle of requirements files.
const MAX_INCLUDES: usize = 4;

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    manifests: &["pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements.txt"],
    compiler_settings: &[],
    lock_files: &["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock"],
    is_other_settings_file: is_requirements_file,
    package_manifest: "pyproject.toml",
    package_tables: &["/project", "/tool/poetry"],
    formatter_settings: &[
        ("ruff.toml", "line-length"),
        (".ruff.toml", "line-length"),
        ("pyproject.toml", "line-length"),
    ],
    program_tables: &["/project/scripts", "/tool/poetry/scripts"],
    inherits_version: false,
    is_package_folder: Workspace::is_python_package,
    ranges: RangeSyntax { pads_with_zeros: true, default_operator: "=" },
    declared_in_source: declared_in_script,
    declared,
    installed,
    resolve_import: Workspace::resolve_python,
    is_test_stem: is_snake_case_test,
    test_marks: &["import pytest", "from pytest", "import unittest", "from unittest", "    assert "],
    may_be_minified: false,
};

fn is_requirements_file(path: &Path) -> bool {
    let name = name_of(path);
    (name.ends_with(".txt") || name.ends_with(".in"))
        && (name.contains("requirements")
            || name.starts_with("constraints")
            || folder_of(path).ends_with("requirements"))
}

/// A pin wins, since `requirements.txt` is often the lock of the range in `pyproject.toml`.
fn declared(workspace: &Workspace, folder: &Path, package: &str) -> Option<Declared> {
    let (mut found, mut constraints) = (Vec::new(), Vec::new());
    for manifest in ["pyproject.toml", "Pipfile"].iter().filter_map(|name| workspace.manifest(&folder.join(name))) {
        let groups = ["/project/optional-dependencies", "/dependency-groups"];
        let groups = groups.iter().filter_map(|at| manifest.pointer(at)?.as_object()).flat_map(|all| all.values());
        let lists = manifest.pointer("/project/dependencies").into_iter().chain(groups);
        found.extend(lists.flat_map(strings).filter_map(|line| requirement(line, package)));
        let tables = ["/tool/poetry/dependencies", "/packages"];
        let poetry_groups = manifest.pointer("/tool/poetry/group").and_then(Value::as_object).into_iter().flatten();
        let tables = tables
            .iter()
            .filter_map(|at| manifest.pointer(at))
            .chain(poetry_groups.map(|(_, group)| &group["dependencies"]));
        let entries = tables.filter_map(Value::as_object).flatten();
        let limits = ["/tool/uv/constraint-dependencies", "/tool/uv/override-dependencies"];
        let limits = limits.iter().filter_map(|at| manifest.pointer(at)).flat_map(strings);
        constraints.extend(limits.filter_map(|line| requirement(line, package)));
        constraints.extend(required_by_siblings(workspace, folder, &manifest, package));
        found
            .extend(entries.filter(|(name, _)| is_same_python_name(name, package)).map(|(_, entry)| version_in(entry)));
    }
    let mut files = vec![folder.join("setup.py"), folder.join("setup.cfg")];
    if ECOSYSTEM.manifests.iter().any(|name| workspace.is_file(&folder.join(name)))
        || workspace.is_folder(&folder.join("requirements"))
    {
        for entries in [workspace.entries(folder), workspace.entries(&folder.join("requirements"))] {
            files.extend(entries.iter().map(|entry| entry.path.clone()).filter(|path| is_requirements_file(path)));
        }
        files.sort_by_key(|path| name_of(path) != "requirements.txt");
    }
    for source in files.iter().filter(|path| workspace.is_file(path)).filter_map(|path| workspace.read(path).ok()) {
        let lines = source.text.split(['\n', '\r']);
        match name_of(&source.path) {
            "setup.py" => {
                let start = source.text.to_ascii_lowercase().find("require").unwrap_or(source.text.len());
                found.extend(quoted(&source.text[start..]).filter_map(|line| requirement(line, package)));
            }
            "setup.cfg" => {
                let values =
                    lines.map(|line| line.trim_start_matches("install_requires").trim_start_matches([' ', '=']));
                found.extend(values.filter_map(|line| requirement(line, package)));
            }
            _ => found.extend(listed_in(workspace, &source.path, package, MAX_INCLUDES)),
        }
    }
    let best = found
        .iter()
        .find(|specifier| is_pin(specifier))
        .or(found.iter().find(|specifier| !specifier.is_empty()))
        .or(found.first())?;
    let ranges = std::iter::once(best).chain(&constraints).filter(|range| !range.is_empty());
    Some(Declared::range(&ranges.cloned().collect::<Vec<_>>().join(",")))
}

fn is_pin(specifier: &str) -> bool {
    specifier.starts_with("==") && !specifier.contains('*')
}

/// The ranges of the repository's own packages that `manifest` depends on, which an install must meet too.
fn required_by_siblings(workspace: &Workspace, folder: &Path, manifest: &Value, package: &str) -> Vec<String> {
    let Some(sources) = manifest.pointer("/tool/uv/sources").and_then(Value::as_object) else { return Vec::new() };
    let mut places = Vec::from_iter(sources.values().filter_map(|it| Some(folder.join(it["path"].as_str()?))));
    for root in workspace.surroundings(folder).iter() {
        let Some(shared) = workspace.manifest(&root.join("pyproject.toml")) else { continue };
        for member in shared.pointer("/tool/uv/workspace/members").into_iter().flat_map(strings) {
            match member.strip_suffix('*') {
                Some(parent) => places.extend(workspace.entries(&root.join(parent)).iter().map(|it| it.path.clone())),
                None => places.push(root.join(member)),
            }
        }
    }
    let ranges = |place: &PathBuf| {
        let sibling = workspace.manifest(&normalize(&place.join("pyproject.toml")))?;
        let name = sibling["project"]["name"].as_str()?;
        let lines = strings(&sibling["project"]["dependencies"]);
        let is_needed = sources.keys().any(|source| is_same_python_name(source, name));
        is_needed.then(|| Vec::from_iter(lines.filter_map(|line| requirement(line, package))))
    };
    places.iter().filter_map(ranges).flatten().collect()
}

/// The ranges in a requirements file, and in those that it includes with `-r` or `-c`.
fn listed_in(workspace: &Workspace, file: &Path, package: &str, includes_left: usize) -> Vec<String> {
    let Ok(source) = workspace.read(file) else { return Vec::new() };
    let in_line = |line: &str| {
        let included =
            ["--requirement", "--constraint", "-r", "-c"].iter().find_map(|option| line.strip_prefix(option));
        match included
            .and_then(|rest| rest.trim_start_matches('=').split_whitespace().next())
            .zip(includes_left.checked_sub(1))
        {
            Some((path, left)) => listed_in(workspace, &normalize(&folder_of(file).join(path)), package, left),
            None => Vec::from_iter(requirement(line, package)),
        }
    };
    // Any other line that is continued goes on with options.
    let text = source.text.replace(",\\\r\n", ",").replace(",\\\n", ",");
    let ranges = Vec::from_iter(text.split(['\n', '\r']).flat_map(in_line));
    // An install meets every line, unless markers choose between them.
    let has_markers = text.lines().any(|line| line.contains(';') && requirement(line, package).is_some());
    let stated =
        Vec::from_iter(ranges.iter().map(String::as_str).filter(|range| !range.is_empty() && !range.starts_with('@')));
    if has_markers || stated.is_empty() || stated.iter().any(|range| is_pin(range)) {
        ranges
    } else {
        vec![stated.join(",")]
    }
}

/// The range in a script's PEP 723 header.
fn declared_in_script(workspace: &Workspace, script: &Path, package: &str) -> Option<String> {
    let source = workspace.read(script).ok()?;
    let (_, rest) = source.text.split_once("# /// script")?;
    let (header, _) = rest.split_once("# ///")?;
    quoted(header).find_map(|line| requirement(line, package))
}

fn installed(workspace: &Workspace, folder: &Path, package: &str) -> Option<Version> {
    let in_library = |library: &Path| {
        workspace.entries(&library.join("site-packages")).iter().find_map(|entry| {
            let (name, written) = entry.name.strip_suffix(".dist-info")?.split_once('-')?;
            if is_same_python_name(name, package) { version(written) } else { None }
        })
    };
    let environments = [".venv", "venv", "env", ".env"].map(|name| folder.join(name));
    environments.iter().filter(|environment| workspace.is_folder(environment)).find_map(|environment| {
        // Unix has `lib/python3.x`, and Windows has `Lib`.
        let on_unix = workspace.entries(&environment.join("lib")).iter().find_map(|python| in_library(&python.path));
        on_unix.or_else(|| in_library(&environment.join("Lib")))
    })
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2))
}

fn is_same_python_name(a: &str, b: &str) -> bool {
    let plain = |byte: u8| if matches!(byte, b'_' | b'.') { b'-' } else { byte.to_ascii_lowercase() };
    // `fastmcp-slim` is fastmcp without its optional dependencies, and has the same releases.
    let a = a.strip_suffix("-slim").or(a.strip_suffix("_slim")).unwrap_or(a);
    a.bytes().map(plain).eq(b.bytes().map(plain))
}

/// The range of a PEP 508 requirement, if it is one for `package`.
fn requirement(line: &str, package: &str) -> Option<String> {
    let line = line.trim();
    let end = line.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).unwrap_or(line.len());
    let (name, rest) = line.split_at(end);
    if !is_same_python_name(name, package) {
        return None;
    }
    let rest = rest.split([';', '#', '\\']).next()?.split(" --").next()?;
    let range = rest.split_once(']').map_or(rest, |(_, range)| range).trim();
    // A repository's tag names a release, and a branch such as `v1.x` a series.
    let revision = range.strip_prefix('@').and_then(|url| Some(url.rsplit_once('@')?.1));
    let is_number = |part: &str| part == "x" || part.parse::<u8>().is_ok();
    let release = revision.map(|it| it.trim_start_matches('v'));
    if let Some(release) = release.filter(|it| it.contains('.') && it.split('.').all(is_number)) {
        return Some(format!("=={release}"));
    }
    (range.is_empty() || range.starts_with(['<', '>', '=', '!', '~', '(', '@'])).then(|| range.to_owned())
}
