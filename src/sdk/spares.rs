//! Doubts the servers that lie beside a project's real one, and may never be run as they stand.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::uninstalled::importers;
use crate::base::FileId;
use crate::eval::Evaluator;
use crate::model::{Defect, DefectKind, Server, Wiring};
use crate::text::{Vocabulary, name_words};

static SAMPLE_FOLDERS: Vocabulary =
    Vocabulary::new("docs example examples samples demos templates archive archived legacy benchmarks");
/// The last word of a name such as `server_old.py`.
static OLD_MARKS: Vocabulary = Vocabulary::new("old bak original deprecated");
/// These may also say what a server is about, so they count only after the name of a file beside it.
static COPY_MARKS: Vocabulary = Vocabulary::new("old backup copy legacy");

pub(super) fn doubt(evaluator: &Evaluator<'_>, servers: &mut [Server]) {
    if servers.len() < 2 {
        return;
    }
    let is_spare = |server: &Server| {
        let file = server.anchor.file;
        let may_be_spare = is_named_as_spare(evaluator, file)
            || servers.iter().any(|original| is_left_over_from(evaluator, server, original));
        may_be_spare
            && importers(evaluator, file).is_some_and(|mut files| files.all(|it| is_named_as_spare(evaluator, it)))
    };
    let verdicts: Vec<_> = servers.iter().map(is_spare).collect();
    let (spares, real): (Vec<_>, Vec<_>) = servers.iter_mut().zip(verdicts).partition(|(_, is_spare)| *is_spare);
    if real.iter().all(|(server, _)| server.tools.is_empty()) {
        return;
    }
    let served: FxHashSet<_> = real.iter().flat_map(|(server, _)| &server.tools).map(|tool| tool.name_span).collect();
    let is_mismatch = |defect: &Defect| defect.kind == DefectKind::VersionMismatch;
    let has_mismatch = real.iter().any(|(server, _)| server.defects.iter().any(is_mismatch));
    for (spare, _) in spares {
        // One range in the manifest is the cause of both.
        spare.defects.retain(|defect| !(has_mismatch && is_mismatch(defect)));
        spare.defects.iter_mut().for_each(|defect| defect.is_certain = false);
        let own = spare.handled_mut().filter(|tool| !served.contains(&tool.name_span));
        own.for_each(|tool| tool.origin.wiring = Wiring::Unnamed);
    }
}

pub(super) fn is_sample(evaluator: &Evaluator<'_>, file: FileId) -> bool {
    evaluator.module_of(file).is_some_and(|module| module.is_aside) || is_named_as_spare(evaluator, file)
}

fn is_named_as_spare(evaluator: &Evaluator<'_>, file: FileId) -> bool {
    let workspace = evaluator.workspace;
    let is_spare = |path: &Path| {
        let mut folders = path.parent()?.strip_prefix(&evaluator.project.root).ok()?.iter();
        let is_sample = folders.any(|it| SAMPLE_FOLDERS.has(it.to_string_lossy().trim_start_matches('_')));
        let (stem, extension) = (path.file_stem()?.to_str()?, path.extension()?.to_str()?);
        let is_copy = stem.match_indices(['_', '-', '.', ' ']).any(|(at, _)| {
            COPY_MARKS.is_in_name(&stem[at..])
                && workspace.is_file(&path.with_file_name(format!("{}.{extension}", &stem[..at])))
        });
        Some(is_sample || OLD_MARKS.has(name_words(stem).last()?) || (is_copy && !workspace.is_command(path)))
    };
    workspace.source(file).and_then(|source| is_spare(&source.path)).unwrap_or(false)
}

/// Whether the package's command runs `original`, and `copy` mostly repeats its tools. A twin that may have another
/// transport is in use too.
fn is_left_over_from(evaluator: &Evaluator<'_>, copy: &Server, original: &Server) -> bool {
    let workspace = evaluator.workspace;
    let is_command =
        |server: &Server| workspace.source(server.anchor.file).is_some_and(|it| workspace.is_command(&it.path));
    let (ours, theirs) = (&copy.runtime.transports, &original.runtime.transports);
    let mostly_repeats = || {
        let names: FxHashSet<_> = original.tools.iter().map(|tool| &tool.name).collect();
        2 * copy.tools.iter().filter(|tool| names.contains(&tool.name)).count() > copy.tools.len()
    };
    !ours.is_empty()
        && ours.iter().all(|(kind, _)| theirs.iter().any(|(other, _)| other == kind))
        && is_command(original)
        && !is_command(copy)
        && mostly_repeats()
}
