//! The rules: one file each, with its check and its documentation.

use crate::model::{Finding, Level, Profile, Server};
use crate::workspace::Workspace;

pub struct Rule {
    pub name: &'static str,
    /// The highest level that it reports at.
    pub level: Level,
    /// One line.
    pub summary: &'static str,
    pub has_fix: bool,
}

impl Rule {
    /// The rule's page, in Markdown.
    pub fn documentation(&self) -> String {
        todo!()
    }
}

/// Every rule, in the order of the catalogue.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    std::iter::empty()
}

/// Runs every rule on `server`. The rules of a profile report only when it is in `profiles`. A flaw
/// in a shared definition is one finding. `workspace` only serves to name places in messages.
pub fn check(_server: &Server, _profiles: &[Profile], _workspace: &Workspace) -> Vec<Finding> {
    todo!()
}
