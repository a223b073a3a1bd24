//! Chooses, by their text, the files that are worth parsing. Every fact then comes from their syntax.

use std::path::PathBuf;
use std::sync::Arc;

use memchr::memmem::{self, find_iter};

use super::habits::Habits;
use super::{DiscoveryOptions, signs};
use crate::base::{SourceFile, Span, map_in_parallel};
use crate::catalog::package::Sign;
use crate::syntax::{self, ir};
use crate::workspace::{FileProblem, Project, Workspace};

const MAIN_SCRIPTS: [&str; 3] = ["index", "main", "cli"];
const ROUTE_DECORATORS: [&str; 5] = [".get(", ".post(", ".put(", ".patch(", ".delete("];

/// What a file's text mentions.
#[derive(Clone, Copy, Debug, Default)]
struct Mentions {
    tools: bool,
    /// An SDK, or the protocol's own method.
    protocol: bool,
    /// A word of the queries, beside a mention of MCP.
    site: bool,
    bridge: bool,
    routes: usize,
    fastapi: bool,
}

pub(super) struct Candidates {
    /// Those that make a server come first. Empty when the project has nothing to do with MCP.
    pub files: Vec<(Arc<SourceFile>, Arc<ir::Module>)>,
    pub plain_routes: usize,
    pub problems: Vec<FileProblem>,
    /// The files that may have defined something, and were given up.
    pub given_up: Vec<FileProblem>,
}

impl Candidates {
    pub(super) fn of(workspace: &Workspace, project: &Project, options: &DiscoveryOptions) -> Self {
        let habits = Habits::of(project.language);
        let read = |path: &PathBuf| workspace.read(path).map(|source| (Mentions::of(&source, habits, options), source));
        let read = map_in_parallel(&project.files, read);
        let mut problems: Vec<_> = read.iter().filter_map(|file| file.as_ref().err()).cloned().collect();
        let mut files: Vec<_> = read.into_iter().flatten().collect();
        let any = |test: fn(&Mentions) -> bool| files.iter().any(|(mentions, _)| test(mentions));
        let publishes_routes = any(|file| file.bridge) || (options.routes && any(|file| file.fastapi));
        let is_relevant =
            any(|file| file.protocol) || publishes_routes || habits.declared_sdk(workspace, project).is_some();
        let has_plain_routes = !publishes_routes && any(|file| file.fastapi);
        let plain_routes = files.iter().filter(|_| has_plain_routes).map(|(file, _)| file.routes).sum();

        let has_routes = |file: &Mentions| publishes_routes && (file.fastapi || file.routes > 0);
        files.retain(|(file, _)| is_relevant && (file.tools || file.site || file.bridge || has_routes(file)));
        let sources: Vec<_> = files
            .iter()
            .map(|(_, source)| source.clone())
            .filter(|source| !options.is_left_out(&source.path))
            .collect();
        workspace.preload(&sources);
        let mut files = Vec::new();
        for source in sources {
            match workspace.module(&source) {
                Ok(module) => files.push((source, module)),
                Err(problem) => problems.push(problem),
            }
        }
        let makes_server = |module: &ir::Module| module.sites.iter().any(|site| site.kind == ir::SiteKind::Server);
        // `index.ts` comes before its copy `index-new.ts`.
        files.sort_by_cached_key(|(source, module)| {
            let stem = makes_server(module).then(|| source.path.with_extension(""));
            (stem.is_none(), source.path.components().count(), stem)
        });
        let mut given_up = if is_relevant { problems.clone() } else { Vec::new() };
        given_up.extend(options.left_out.iter().cloned());
        Self { files, plain_routes, problems, given_up }
    }

    /// Each place in the files that holds the sign.
    pub(super) fn places<'s>(&'s self, sign: Sign<'s>) -> impl Iterator<Item = Span> + 's {
        self.files.iter().flat_map(move |(source, module)| signs::places(module, &source.text, sign))
    }

    pub(super) fn find(&self, sign: Sign<'_>) -> Option<Span> {
        self.places(sign).next()
    }
}

impl Mentions {
    fn of(source: &SourceFile, habits: &Habits, options: &DiscoveryOptions) -> Self {
        let text = source.text.as_str();
        let has_word = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        let has = |words: &[&str]| words.iter().any(|word| has_word(word));
        let fastapi = habits.has_routes && has_word("fastapi");
        let protocol = has(habits.sdk_words)
            || has(&["tools/list", "defineMcpTool", "new McpServer("])
            || (has_word("defineTool") && has_word("mcp"));
        let is_near_a_server = protocol || has(&["mcp", "Mcp", "MCP"]);
        Self {
            tools: mentions_tool(text)
                || has(&[".prompt(", ".resource(", "registerPrompt", "registerResource", "addPrompt", "addResource"])
                || options.factories.iter().any(|name| text.contains(name)),
            protocol,
            site: (is_near_a_server && syntax::site_words(source).any(has_word))
                || has(habits.entry_words)
                || is_main_script(source)
                || (protocol && has(&["server", "Server"])),
            bridge: habits.has_routes && has(&["FastApiMCP", "from_fastapi"]),
            routes: if habits.has_routes { count_routes(text) } else { 0 },
            fastapi,
        }
    }
}

/// It may hand the server its settings, or print, though it names no SDK. Other scripts may start it in a test mode.
fn is_main_script(source: &SourceFile) -> bool {
    source.text.starts_with("#!")
        && source.path.file_stem().is_some_and(|stem| MAIN_SCRIPTS.iter().any(|it| stem == *it))
}

fn mentions_tool(text: &str) -> bool {
    let is_other_word = |before: &str, after: &str| {
        ["func", "iter", "setup", "dev", "Dev"].iter().any(|start| before.ends_with(start))
            || ["tip", "bar", "chain", "kit"].iter().any(|end| after.starts_with(end))
    };
    let mut places =
        find_iter(text.as_bytes(), "ool").filter(|at| *at > 0 && text.as_bytes()[at - 1].eq_ignore_ascii_case(&b't'));
    places.any(|at| !is_other_word(&text[..at - 1], &text[at + 3..]))
        || text.contains("TOOL")
        || text.contains("inputSchema")
}

fn count_routes(text: &str) -> usize {
    let is_route = |at: &usize| {
        let rest = &text[at + 1..];
        let name = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        ROUTE_DECORATORS.iter().any(|method| rest[name..].starts_with(method))
    };
    memchr::memchr_iter(b'@', text.as_bytes()).filter(is_route).count()
}
