//! Chooses what to report: what belongs to the named paths, and each thing once.

use std::cmp::Reverse;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ProjectAnalysis, Reviewed, Visibility};
use crate::base::{FileId, Span};
use crate::model::{Finding, Prompt, Resource, Subject, Tool};
use crate::score::ToolScore;
use crate::workspace::Workspace;

/// The part of a reviewed server that is reported. Its score is that of the whole server.
#[derive(Clone, Debug)]
pub(crate) struct ServerView<'a> {
    pub reviewed: &'a Reviewed,
    /// Indices into the server's tools.
    pub(crate) tool_indices: Vec<usize>,
    /// Its resources and prompts.
    pub(crate) others: Vec<Subject>,
    /// Indices into the findings: the grave ones, then the others, in order of place.
    pub finding_indices: Vec<usize>,
    /// Registrations whose tools exist only at run time.
    pub generated: Vec<Span>,
    /// How many findings a setting or comment hides.
    pub hidden: usize,
}

impl Deref for ServerView<'_> {
    type Target = Reviewed;

    fn deref(&self) -> &Reviewed {
        self.reviewed
    }
}

impl<'a> ServerView<'a> {
    pub(crate) fn tools(&self) -> impl Iterator<Item = (&'a Tool, &'a ToolScore)> {
        let reviewed = self.reviewed;
        self.tool_indices.iter().map(move |&index| (&reviewed.server.tools[index], &reviewed.score.tools[index]))
    }

    pub(crate) fn resources(&self) -> impl Iterator<Item = &'a Resource> {
        let all = &self.reviewed.server.resources;
        self.others
            .iter()
            .filter_map(move |subject| if let Subject::Resource(index) = subject { all.get(*index) } else { None })
    }

    pub(crate) fn prompts(&self) -> impl Iterator<Item = &'a Prompt> {
        let all = &self.reviewed.server.prompts;
        self.others
            .iter()
            .filter_map(move |subject| if let Subject::Prompt(index) = subject { all.get(*index) } else { None })
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = &'a Finding> {
        let reviewed = self.reviewed;
        self.finding_indices.iter().map(move |&index| &reviewed.findings[index])
    }
}

/// A [`ServerView`] that borrows nothing.
#[derive(Debug)]
pub(super) struct Selected {
    pub project: usize,
    server: usize,
    tools: Vec<usize>,
    others: Vec<Subject>,
    findings: Vec<usize>,
    generated: Vec<Span>,
    hidden: usize,
}

impl Selected {
    pub(super) fn view<'a>(&self, project: &'a ProjectAnalysis) -> ServerView<'a> {
        ServerView {
            reviewed: &project.servers[self.server],
            tool_indices: self.tools.clone(),
            others: self.others.clone(),
            finding_indices: self.findings.clone(),
            generated: self.generated.clone(),
            hidden: self.hidden,
        }
    }
}

/// The servers of `projects`, in order of place, cut down to the files that `is_named` accepts. What
/// two projects both reach goes to the server with more tools.
pub(crate) fn select<'a>(
    workspace: &Workspace,
    projects: &[&'a ProjectAnalysis],
    is_named: &dyn Fn(&Path) -> bool,
) -> Vec<ServerView<'a>> {
    choose(workspace, projects, is_named).iter().map(|selected| selected.view(projects[selected.project])).collect()
}

pub(super) fn choose(
    workspace: &Workspace,
    projects: &[&ProjectAnalysis],
    is_named: &dyn Fn(&Path) -> bool,
) -> Vec<Selected> {
    let mut servers = Vec::new();
    for (project, analysis) in projects.iter().enumerate() {
        servers.extend(analysis.servers.iter().enumerate().map(|(index, reviewed)| (project, index, reviewed)));
    }
    servers.sort_by_key(|(.., reviewed)| Reverse(reviewed.server.tools.len()));
    let mut chooser = Chooser {
        places: Places { workspace, is_named, known: FxHashMap::default() },
        used_ignores: projects.iter().flat_map(|project| project.used_ignores.iter().copied()).collect(),
        owners: FxHashMap::default(),
        reported: FxHashSet::default(),
    };
    let tools = servers.iter().flat_map(|(.., reviewed)| &reviewed.server.tools);
    // Naming only the file that makes a server can mean nothing but that server.
    let is_whole = !tools.into_iter().any(|tool| chooser.places.is_named(tool.origin.anchor));
    let mut chosen: Vec<_> = servers.into_iter().filter_map(|server| chooser.server(server, is_whole)).collect();
    chosen.sort_by_cached_key(|it| {
        (chooser.places.order(projects[it.project].servers[it.server].server.anchor), it.server)
    });
    chosen
}

/// A finding's rule, place, parameter and tools.
type Flaw<'a> = (&'a str, Span, Option<&'a str>, Vec<&'a str>);

struct Chooser<'a> {
    places: Places<'a>,
    used_ignores: FxHashSet<Span>,
    /// The project that reports each tool, by anchor and by where its name is written.
    owners: FxHashMap<(Span, Span), usize>,
    /// Two servers may word one flaw differently.
    reported: FxHashSet<Flaw<'a>>,
}

impl<'a> Chooser<'a> {
    fn server(&mut self, (project, index, reviewed): (usize, usize, &'a Reviewed), is_whole: bool) -> Option<Selected> {
        let server = &reviewed.server;
        let is_whole = is_whole && self.places.is_named(server.anchor);
        let mut owns = |key| *self.owners.entry(key).or_insert(project) == project;
        let is_own: Vec<_> = server.tools.iter().map(|tool| owns((tool.origin.anchor, tool.name_span))).collect();
        let mut is_named = |span| is_whole || self.places.is_named(span);
        let is_chosen: Vec<_> =
            server.tools.iter().zip(&is_own).map(|(it, own)| *own && is_named(it.origin.anchor)).collect();
        let others = server.definitions().skip(server.tools.len());
        let others =
            others.filter(|(_, other)| is_named(other.origin.anchor) && owns((other.origin.anchor, other.name_span)));
        let others: Vec<_> = others.map(|(subject, _)| subject).collect();
        let generated = server.generated.iter().copied().filter(|&span| is_named(span) && owns((span, span)));
        let generated: Vec<_> = generated.collect();
        let (mut findings, mut hidden) = (Vec::new(), 0);
        for (at, finding) in reviewed.findings.iter().enumerate() {
            let concerns = |tools: &[bool]| finding.tools().any(|tool| tools[tool]);
            let belongs =
                concerns(&is_chosen) || (is_named(finding.span) && (finding.is_servers_own() || concerns(&is_own)));
            let names = finding.tools().map(|tool| server.tools[tool].name.as_str()).collect();
            if belongs
                && !self.used_ignores.contains(&finding.span)
                && self.reported.insert((finding.rule, finding.span, finding.parameter.as_deref(), names))
            {
                match reviewed.visibility[at] {
                    Visibility::Shown => findings.push(at),
                    Visibility::Disabled | Visibility::Ignored => hidden += 1,
                    Visibility::Repeats(_) => {}
                }
            }
        }
        findings
            .sort_by_cached_key(|&at| (!reviewed.findings[at].is_grave, self.places.order(reviewed.findings[at].span)));
        let tools: Vec<_> = (0..server.tools.len()).filter(|&tool| is_chosen[tool]).collect();
        let is_empty = tools.is_empty() && others.is_empty() && findings.is_empty() && generated.is_empty();
        (!is_empty).then_some(Selected { project, server: index, tools, others, findings, generated, hidden })
    }
}

struct Places<'a> {
    workspace: &'a Workspace,
    is_named: &'a dyn Fn(&Path) -> bool,
    known: FxHashMap<FileId, (PathBuf, bool)>,
}

impl Places<'_> {
    fn file(&mut self, file: FileId) -> &(PathBuf, bool) {
        self.known.entry(file).or_insert_with(|| {
            let path = self.workspace.source(file).map(|source| source.path.clone()).unwrap_or_default();
            let is_named = (self.is_named)(&path);
            (path, is_named)
        })
    }

    fn is_named(&mut self, span: Span) -> bool {
        self.file(span.file).1
    }

    fn order(&mut self, span: Span) -> (std::ffi::OsString, u32) {
        (self.file(span.file).0.clone().into(), span.start)
    }
}
