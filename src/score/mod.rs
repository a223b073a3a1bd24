//! Turns findings into scores, and servers into the facts that reports state.

use crate::model::{Finding, Profile, Server};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Description,
    Inputs,
    Output,
    Errors,
    Annotations,
    Name,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartScore {
    pub part: Part,
    /// `None` when the part is unknown and left out.
    pub earned: Option<f64>,
    pub possible: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolScore {
    pub total: u8,
    pub parts: Vec<PartScore>,
    /// The index of each finding that costs points, with the points that mending it would win.
    pub gains: Vec<(usize, f64)>,
    /// Whether an error or a missing description holds it under 60.
    pub is_capped: bool,
    /// The estimated size of its definition.
    pub tokens: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServerScore {
    /// `None` when there are no tools.
    pub total: Option<u8>,
    /// In the order of the server's tools.
    pub tools: Vec<ToolScore>,
    /// The index of each finding about the server itself, with the points that it costs.
    pub deductions: Vec<(usize, f64)>,
    pub tokens: usize,
    /// The oldest revision that can carry what the server publishes and uses.
    pub effective_spec: &'static str,
}

pub fn score(_server: &Server, _findings: &[Finding]) -> ServerScore {
    todo!()
}

pub fn grade(_score: u8) -> char {
    todo!()
}

/// Why the server does not meet the profile's static requirements; empty when it is ready.
/// `findings` must come from a check with that profile on.
pub fn obstacles(_profile: Profile, _server: &Server, _findings: &[Finding]) -> Vec<String> {
    todo!()
}
