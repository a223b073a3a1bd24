//! Turns a finding's intent into edits in the syntax of its SDK.

use crate::model::{Finding, Intent, Server};
use crate::source::Span;
use crate::workspace::Workspace;

/// Replaces the text under `span`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// The sorted, disjoint edits that carry out `intent`; `None` when this source or SDK version
/// cannot take it.
pub fn edits(_workspace: &Workspace, _server: &Server, _finding: &Finding, _intent: &Intent) -> Option<Vec<Edit>> {
    None
}
