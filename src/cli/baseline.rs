//! The findings that a team has accepted for now. They are known by what they are about, and
//! never by line, so that they survive edits around them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::report::text::relative;
use crate::report::{Identity, Report};
use crate::workspace::{normalize, read_text};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Baseline {
    version: u64,
    findings: Vec<Identity>,
}

/// Records the report's findings, keeps the file's entries for other paths, and returns how many it holds.
pub fn write(file: &Path, report: &Report, named: &[PathBuf]) -> Result<usize> {
    let folder = file.parent().unwrap_or(file);
    let identities = report.servers.iter().flat_map(|it| it.findings().map(|found| report.identity(it, found, folder)));
    let mut findings: Vec<_> = identities.collect();
    if file.metadata().is_ok_and(|metadata| metadata.len() > 0) {
        let fresh: FxHashSet<_> = findings.iter().cloned().collect();
        let is_elsewhere = |old: &Identity| {
            let path = normalize(&folder.join(&old.file));
            !fresh.contains(old) && path.exists() && !named.iter().any(|named| path.starts_with(named))
        };
        findings.extend(read(file, report.folder)?.into_iter().filter(is_elsewhere));
    }
    findings.sort();
    let baseline = Baseline { version: VERSION, findings };
    let text = serde_json::to_string_pretty(&baseline)? + "\n";
    std::fs::write(file, text).with_context(|| format!("could not write {}", relative(file, report.folder)))?;
    Ok(baseline.findings.len())
}

fn read(file: &Path, folder: &Path) -> Result<Vec<Identity>> {
    let name = relative(file, folder);
    let text = match read_text(file) {
        Ok((text, _)) => text,
        Err(problem) => bail!("{name}: {}; `check --write-baseline {name}` records a baseline", problem.reason),
    };
    let not_one = || format!("{name}: it is not a baseline");
    let value: serde_json::Value = serde_json::from_str(&text).with_context(not_one)?;
    if let Some(version) = value["version"].as_u64().filter(|version| *version != VERSION) {
        bail!("{name}: it is a baseline of version {version}, and this mcp-analyzer reads version {VERSION}");
    }
    Ok(serde_json::from_value::<Baseline>(value).with_context(not_one)?.findings)
}

/// Takes out of the report what each server's baseline holds. An entry excuses one finding.
pub fn apply(report: &mut Report) -> Result<()> {
    let mut baselines = BTreeMap::new();
    for index in 0..report.servers.len() {
        let server = &report.servers[index];
        let Some(file) = server.settings.baseline.clone() else { continue };
        let known = match baselines.entry(file.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => vacant.insert(Known::new(read(&file, report.folder)?)),
        };
        let identities = server.findings().map(|found| report.identity(server, found, file.parent().unwrap_or(&file)));
        let mut new: Vec<_> = server.finding_indices.iter().copied().zip(identities).collect();
        // Unchanged code is matched first, so that the finding left over is the one that is new.
        new.retain(|(_, identity)| !known.take(identity, true));
        new.retain(|(_, identity)| identity.tools.is_empty() || !known.take(identity, false));
        report.baselined += server.finding_indices.len() - new.len();
        report.servers[index].finding_indices = new.into_iter().map(|(index, _)| index).collect();
    }
    Ok(())
}

struct Known {
    /// The code of each entry that has not excused a finding yet.
    unused: Vec<Option<String>>,
    by_subject: FxHashMap<[String; 4], Vec<usize>>,
}

impl Known {
    fn new(entries: Vec<Identity>) -> Self {
        let mut by_subject: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, entry) in entries.iter().enumerate() {
            subjects(entry).for_each(|subject| by_subject.entry(subject).or_default().push(index));
        }
        Self { unused: entries.into_iter().map(|entry| Some(entry.code)).collect(), by_subject }
    }

    fn take(&mut self, identity: &Identity, needs_same_code: bool) -> bool {
        let fits = |code: &String| !needs_same_code || *code == identity.code;
        let mut candidates = subjects(identity).filter_map(|subject| self.by_subject.get(&subject)).flatten().copied();
        let found = candidates.find(|&index| self.unused[index].as_ref().is_some_and(fits));
        found.and_then(|index| self.unused[index].take()).is_some()
    }
}

/// One for each tool, since a shared flaw stays the same while tools come and go.
fn subjects(identity: &Identity) -> impl Iterator<Item = [String; 4]> {
    let tools = identity.tools.iter().cloned().chain(identity.tools.is_empty().then(String::new));
    tools.map(|tool| {
        [identity.rule.clone(), identity.file.clone(), identity.parameter.clone().unwrap_or_default(), tool]
    })
}
