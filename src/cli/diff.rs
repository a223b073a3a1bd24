//! `diff`: two folders, git revisions or saved replies.

use std::path::Path;

use anyhow::{Context, Result};

use super::Outcome;
use super::arguments::{Diff, DiffFormat};
use super::console::Console;
use super::input::Input;
use super::revision::Revision;
use crate::analysis::compare::{ServerDifference, compare};
use crate::report;

pub fn run(arguments: &Diff, console: &Console) -> Result<Outcome> {
    let (old, _old_files) = side(&arguments.old, arguments)?;
    let (new, _new_files) = side(&arguments.new, arguments)?;
    let analyse = |input: &Input, name: &Path| input.analyse(console).with_context(|| format!("in {}", name.display()));
    let (before, after) = (analyse(&old, &arguments.old)?, analyse(&new, &arguments.new)?);
    let servers = compare(&before.servers(), &after.servers());
    match arguments.output_format {
        DiffFormat::Text => console.print(&report::difference(&servers))?,
        DiffFormat::Json => console.write(report::difference_json(&servers).as_bytes())?,
    }
    let breaks = servers.iter().flat_map(ServerDifference::changes).any(|change| change.breaking);
    Ok(if breaks && !arguments.exit_zero { Outcome::Failed } else { Outcome::Passed })
}

/// A path wins over a revision of the same name. The revision's files last as long as it does.
fn side(name: &Path, arguments: &Diff) -> Result<(Input, Option<Revision>)> {
    let revision = (!name.exists()).then(|| Revision::extract(&name.to_string_lossy())).transpose()?;
    let path = revision.as_ref().map_or(name, |revision| &revision.path);
    let mut input = Input::of_paths(&[path.to_owned()], arguments.settings.overrides(), None)?;
    if let Some(revision) = &revision {
        input.folder.clone_from(&revision.root);
    }
    Ok((input, revision))
}
