//! The analysis of one project: discover, check, score, and decide what to show.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ignores::Ignores;
use super::{damage, saved, typing};
use crate::base::{Changes, Panic, SourceFile, Span, contain};
use crate::config::{Configuration, Settings};
use crate::fix::{self, Edit};
use crate::model::{Finding, Profile, Remedy, Safety, Server};
use crate::score::{self, ServerScore};
use crate::sdk::{self, DiscoveryOptions};
use crate::workspace::{FileProblem, Project, Workspace};
use crate::{handler, rules};

/// After this many files have each caused a panic, their project is given up.
const MAX_PANICS: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct ProjectAnalysis {
    pub servers: Vec<Reviewed>,
    /// FastAPI routes that nothing publishes as tools.
    pub plain_routes: usize,
    /// Every file that was read to get here, inside the project or not.
    pub files_read: Vec<PathBuf>,
    pub problems: Vec<FileProblem>,
    /// Files that were read only in part, so that something may be missing.
    pub cautions: Vec<FileProblem>,
    /// The versions of the files that tools and findings lie in, kept alive for reports. For an editor, of all
    /// that were read.
    sources: Vec<Arc<SourceFile>>,
    /// Whether some of it is carried over from before a file broke.
    pub is_carried_over: bool,
    /// These two are kept only for an editor.
    pub(super) parse_errors: Vec<Span>,
    handlers: Vec<handler::Memory>,
    /// The rule names, in ignore comments, that hide a finding of this project.
    pub(super) used_ignores: FxHashSet<Span>,
}

/// A server with its findings and its score.
#[derive(Debug)]
pub(crate) struct Reviewed {
    pub server: Server,
    /// Hidden ones too, since the score counts them and refers to them by index. Each has the level
    /// that the settings give it.
    pub findings: Vec<Finding>,
    /// For each finding.
    pub visibility: Vec<Visibility>,
    /// For each finding, the first remedy that can be written, with its edits. Empty unless they were asked for.
    pub fixes: Vec<Option<(Remedy, Vec<Edit>)>>,
    /// No setting or comment changes it.
    pub score: ServerScore,
    /// For each profile that is on, why the server is not ready for it.
    pub obstacles: Vec<(Profile, Vec<String>)>,
    /// For each tool, a line of it that does not parse. Such a tool is partly unknown, and gets no fixes.
    pub syntax_errors: Vec<Option<Span>>,
    /// Those of the file that makes the server.
    pub settings: Arc<Settings>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    Shown,
    /// Its rule is off there.
    Disabled,
    /// By a comment.
    Ignored,
    /// It is shown as a further place of the finding with this index.
    Repeats(usize),
}

/// Needs the stack that [`crate::base::STACK_SIZE`] gives. A panic becomes one of the problems.
pub(crate) fn analyse_project(
    workspace: &Workspace,
    configuration: &Configuration,
    project: &Project,
) -> ProjectAnalysis {
    around_panics(workspace, project, |left_out| analyse_without(workspace, configuration, project, left_out, None))
}

/// The analyses of a project that the next one builds on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Earlier<'e> {
    /// The latest, if only texts have changed since.
    pub last: Option<&'e ProjectAnalysis>,
    /// The latest that is not carried over.
    pub good: Option<&'e ProjectAnalysis>,
}

/// As [`analyse_project`], for a project that is being edited.
pub(crate) fn reanalyse_project(
    workspace: &Workspace,
    configuration: &Configuration,
    project: &Project,
    earlier: Earlier<'_>,
) -> ProjectAnalysis {
    around_panics(workspace, project, |left_out| {
        analyse_without(workspace, configuration, project, left_out, Some(earlier))
    })
}

/// Makes `attempt` again without each file that it panics on.
fn around_panics(
    workspace: &Workspace,
    project: &Project,
    attempt: impl Fn(&[FileProblem]) -> ProjectAnalysis,
) -> ProjectAnalysis {
    let mut left_out = Vec::<FileProblem>::new();
    let mut analysis = loop {
        let Panic { file, reason } = match contain(|| attempt(&left_out)) {
            Ok(analysis) => break analysis,
            Err(panic) => panic,
        };
        let culprit = file.and_then(|file| workspace.source(file)).map(|source| source.path.clone());
        let is_new = |path: &PathBuf| left_out.iter().all(|problem| problem.path != *path);
        let Some(path) = culprit.filter(|path| is_new(path) && left_out.len() < MAX_PANICS) else {
            let problems = vec![FileProblem::new(&project.root, reason)];
            break ProjectAnalysis { files_read: project.files.clone(), problems, ..ProjectAnalysis::default() };
        };
        left_out.push(FileProblem::new(&path, reason));
    };
    analysis.files_read.extend(left_out.iter().map(|problem| problem.path.clone()));
    analysis.problems.extend(left_out);
    analysis
}

fn analyse_without(
    workspace: &Workspace,
    configuration: &Configuration,
    project: &Project,
    left_out: &[FileProblem],
    earlier: Option<Earlier<'_>>,
) -> ProjectAnalysis {
    let settings = configuration.for_folder(workspace, &project.root);
    let options = DiscoveryOptions {
        routes: settings.routes,
        factories: settings.factories.clone(),
        left_out: left_out.to_vec(),
    };
    let last = earlier.and_then(|earlier| Some((&earlier.last?.handlers[..], earlier.last?.changes(workspace)?)));
    let (memories, changes) = last.unwrap_or_default();
    let (mut found, mut handlers) = read_in_rounds(workspace, project, &options, memories, &changes);
    if earlier.is_none() {
        handlers.clear();
    }

    damage::note_mistakes(workspace, &found.files_read, &mut found.servers);
    let mut broken = damage::allow_for_errors(workspace, &mut found.servers);
    let good = earlier.and_then(|earlier| earlier.good);
    let carried = good.and_then(|good| typing::with_last_good(workspace, good, &found.servers, &mut broken));
    let is_carried_over = carried.is_some();
    if let Some((servers, good)) = carried.zip(good) {
        found.servers = servers;
        found.files_read.extend(good.files_read.iter().cloned());
        found.files_read.sort();
        found.files_read.dedup();
    }
    let mut reviewed = review(workspace, configuration, found.servers, &broken, &project.files);
    if earlier.is_some() {
        reviewed.sources.extend(found.files_read.iter().filter_map(|path| workspace.read(path).ok()));
        reviewed.sources.sort_by_key(|source| source.id);
        reviewed.sources.dedup_by_key(|source| source.id);
        let modules =
            reviewed.sources.iter().filter(|it| it.language.is_some()).filter_map(|it| workspace.module(it).ok());
        reviewed.parse_errors = modules.flat_map(|module| module.errors.clone()).collect();
    }
    let mut cautions = damage::elsewhere(workspace, &found.files_read, &reviewed.servers);
    if !reviewed.servers.is_empty() {
        cautions.extend(workspace.manifest_problems(project));
    }
    ProjectAnalysis {
        plain_routes: found.plain_routes,
        files_read: found.files_read,
        problems: found.problems,
        cautions,
        is_carried_over,
        handlers,
        ..reviewed
    }
}

/// Finds the servers and reads their handlers, again and again until none is left over.
fn read_in_rounds(
    workspace: &Workspace,
    project: &Project,
    options: &DiscoveryOptions,
    memories: &[handler::Memory],
    changes: &Changes,
) -> (sdk::Discovery, Vec<handler::Memory>) {
    let read = |recall: handler::Recall<'_>| {
        let mut memories = Vec::new();
        let found = sdk::discover(workspace, project, options, |evaluator, mut found, events| {
            let start_up =
                handler::StartUp { events, lifespan: found.lifespan, credential_stores: &found.credential_stores };
            memories.push(handler::summarise(evaluator, &mut found.server, &found.invocations, start_up, recall));
            found.server
        });
        (found, memories)
    };
    let mut latest = read(handler::Recall { memories, changes, round: 0 });
    let mut round = 0;
    while latest.1.iter().any(|memory| memory.is_unfinished) {
        round += 1;
        latest = read(handler::Recall { memories: &latest.1, changes: &Changes::default(), round });
    }
    latest
}

pub(super) fn analyse_reply(
    workspace: &Workspace,
    configuration: &Configuration,
    path: &Path,
) -> Result<ProjectAnalysis, FileProblem> {
    let (server, cautions) = saved::server(&*workspace.read(path)?)?;
    Ok(ProjectAnalysis {
        files_read: vec![path.to_owned()],
        cautions,
        ..review(workspace, configuration, vec![server], &FxHashMap::default(), &[])
    })
}

fn review(
    workspace: &Workspace,
    configuration: &Configuration,
    servers: Vec<Server>,
    broken: &FxHashMap<Span, Span>,
    files: &[PathBuf],
) -> ProjectAnalysis {
    let mut ignores = Ignores::new(workspace);
    let mut reviewed = Vec::new();
    for server in servers {
        let Some(home) = workspace.source(server.anchor.file) else { continue };
        let settings = configuration.for_file(workspace, &home.path);
        let errors: Vec<_> = server.tools.iter().map(|tool| broken.get(&tool.origin.anchor).copied()).collect();
        let mut findings = rules::check(&server, &settings.profiles, workspace);
        for finding in findings.iter_mut().filter(|finding| finding.tools().any(|tool| errors[tool].is_some())) {
            finding.remedies.clear();
        }
        let score = score::score(&server, &findings);
        let obstacles =
            settings.profiles.iter().map(|&profile| (profile, score::obstacles(profile, &server, &findings))).collect();
        let visibility = ignores.apply(&server, &findings);
        reviewed.push(Reviewed {
            server,
            findings,
            visibility,
            fixes: Vec::new(),
            score,
            obstacles,
            syntax_errors: errors,
            settings,
        });
    }
    if let Some(first) = reviewed.first_mut() {
        first.findings.extend(ignores.unused(files));
        first.visibility.resize(first.findings.len(), Visibility::Shown);
    }
    for reviewed in &mut reviewed {
        reviewed.apply_settings(workspace, configuration);
        reviewed.fold_habits();
    }
    let files: FxHashSet<_> = reviewed.iter().flat_map(Reviewed::spans).map(|span| span.file).collect();
    let sources = files.into_iter().filter_map(|file| workspace.source(file)).collect();
    ProjectAnalysis { servers: reviewed, sources, used_ignores: ignores.used, ..ProjectAnalysis::default() }
}

impl Reviewed {
    fn apply_settings(&mut self, workspace: &Workspace, configuration: &Configuration) {
        let mut last: Option<(Arc<SourceFile>, Arc<Settings>)> = None;
        for (finding, visibility) in self.findings.iter_mut().zip(&mut self.visibility) {
            if last.as_ref().is_none_or(|(source, _)| source.id != finding.span.file) {
                let with_settings =
                    |source: Arc<SourceFile>| (source.clone(), configuration.for_file(workspace, &source.path));
                last = workspace.source(finding.span.file).map(with_settings);
            }
            let Some((source, settings)) = &last else { continue };
            match settings.level(finding.rule, finding.level, &source.path) {
                Some(level) => finding.level = level,
                None => *visibility = Visibility::Disabled,
            }
        }
    }

    /// Comes after the ignore comments, so that each still hides its own line and no other.
    fn fold_habits(&mut self) {
        let habits = self.shown().filter(|(_, it)| it.is_habit);
        let mut habits: Vec<_> = habits
            .map(|(index, it)| ((it.rule, it.level, it.span.file, it.subjects.clone()), it.span, index))
            .collect();
        habits.sort_unstable();
        for habit in habits.chunk_by(|a, b| a.0 == b.0) {
            let first = habit[0].2;
            for &(_, span, repeat) in &habit[1..] {
                self.findings[first].related.push((span, "The same again".to_owned()));
                self.visibility[repeat] = Visibility::Repeats(first);
            }
        }
    }

    /// A shown finding, and those that are shown as its further places.
    pub(crate) fn with_repeats(&self, first: usize) -> impl Iterator<Item = &Finding> {
        let searched = if self.findings[first].is_habit { self.findings.len() } else { 0 };
        let repeats = (0..searched).filter(move |index| self.visibility[*index] == Visibility::Repeats(first));
        [first].into_iter().chain(repeats).map(|index| &self.findings[index])
    }

    fn spans(&self) -> impl Iterator<Item = Span> {
        let tools = self.server.definitions().map(|(_, tool)| tool.origin.anchor);
        tools.chain(self.findings.iter().map(|finding| finding.span)).chain([self.server.anchor])
    }

    /// The findings that no setting or comment hides, with their indices.
    pub(crate) fn shown(&self) -> impl Iterator<Item = (usize, &Finding)> {
        self.findings.iter().enumerate().filter(|(index, _)| self.visibility[*index] == Visibility::Shown)
    }
}

impl ProjectAnalysis {
    /// How the files that it rests on have changed. `None` when one is gone.
    pub(super) fn changes(&self, workspace: &Workspace) -> Option<Changes> {
        Changes::since(&self.sources, |old| workspace.read(&old.path).ok())
    }

    pub(super) fn work_out_fixes(&mut self, workspace: &Workspace, detail: fix::Detail) {
        for reviewed in &mut self.servers {
            let mut fixes = vec![None; reviewed.findings.len()];
            for (index, finding) in reviewed.shown() {
                let preferred = || fix::preferred(workspace, &reviewed.server, finding, Safety::Manual, detail);
                match contain(preferred) {
                    Ok(found) => fixes[index] = found.map(|(remedy, edits)| (remedy.clone(), edits)),
                    Err(panic) => {
                        let source = workspace.source(finding.span.file);
                        self.problems.extend(source.map(|file| FileProblem::new(&file.path, panic.reason)));
                    }
                }
            }
            reviewed.fixes = fixes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Cancellation, WorkingOn};

    #[test]
    fn a_cancelled_analysis_gives_nothing_and_harms_no_later_one() {
        let workspace = Workspace::default();
        let path = PathBuf::from("/no/such/folder/main.py");
        let text = "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool()\ndef good(): ...";
        workspace.set_overlay(&path, text.to_owned(), None);
        let project = workspace.survey(&[path], &|_| false).unwrap().projects.remove(0);
        let signal = Cancellation::default();
        let analyse = || signal.watch(|| analyse_project(&workspace, &Configuration::default(), &project));

        signal.raise();
        assert!(analyse().is_none());
        signal.lower();
        let analysis = analyse().unwrap();
        assert_eq!((analysis.servers[0].server.tools.len(), analysis.problems.len()), (1, 0));
    }

    /// No input is known to cause a panic, so one is made here whenever `bad.py` yields a tool.
    #[test]
    fn a_panic_costs_one_file() {
        let workspace = Workspace::default();
        let folder = Path::new("/no/such/folder");
        let main = "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP()\nimport bad\n@mcp.tool()\ndef good(): ...";
        workspace.set_overlay(&folder.join("main.py"), main.to_owned(), None);
        let bad = "from main import mcp\n@mcp.tool()\ndef bad(): ...";
        workspace.set_overlay(&folder.join("bad.py"), bad.to_owned(), None);
        let files = vec![folder.join("bad.py"), folder.join("main.py")];
        let project = Project { root: folder.to_owned(), language: crate::base::Language::Python, files };

        let analysis = around_panics(&workspace, &project, |left_out| {
            let analysis = analyse_without(&workspace, &Configuration::default(), &project, left_out, None);
            for tool in &analysis.servers[0].server.tools {
                let _blame = WorkingOn(tool.origin.anchor.file);
                assert_ne!(tool.name, "bad");
            }
            analysis
        });

        let names: Vec<_> = analysis.servers[0].server.tools.iter().map(|tool| &tool.name).collect();
        assert_eq!(names, ["good"]);
        assert_eq!(Vec::from_iter(analysis.problems.iter().map(|problem| &problem.path)), [&project.files[0]]);
        assert!(analysis.problems[0].reason.starts_with("a bug in mcp-analyzer"));
        let mut findings = analysis.servers[0].findings.iter();
        assert!(findings.any(|it| it.rule == "unread-code" && it.message.contains("a bug in mcp-analyzer")));
    }
}
