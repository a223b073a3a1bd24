//! Works out what each SDK publishes for the registrations that the evaluator meets.

use std::path::PathBuf;

use crate::model::Server;
use crate::workspace::{FileProblem, Project, Workspace};

#[derive(Clone, Debug, Default)]
pub struct DiscoveryOptions {
    /// Review plain FastAPI routes as the tools that they would become.
    pub routes: bool,
    /// Names of the project's own functions or classes whose record argument defines a tool.
    pub factories: Vec<String>,
}

/// The servers of one project.
#[derive(Debug, Default)]
pub struct Discovery {
    pub servers: Vec<Server>,
    /// FastAPI routes that nothing publishes as tools.
    pub plain_routes: usize,
    /// Every file that was read to get here, inside the project or not.
    pub files_read: Vec<PathBuf>,
    pub problems: Vec<FileProblem>,
}

/// Finds the project's servers, with each tool's behaviour and effect filled in. It needs the
/// stack that [`crate::eval::STACK_SIZE`] gives.
pub fn discover(_workspace: &Workspace, _project: &Project, _options: &DiscoveryOptions) -> Discovery {
    todo!()
}
