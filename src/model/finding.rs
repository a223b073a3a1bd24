use serde::{Deserialize, Serialize};

use super::Intent;
use crate::source::Span;

/// Ordered from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Hint,
    Info,
    Warning,
    Error,
}

impl Level {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A client whose static requirements can be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    Claude,
    OpenAi,
    Gemini,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    /// Plain text: the evidence, the consequence and the next step.
    pub message: String,
    pub span: Span,
    /// Evidence elsewhere.
    pub related: Vec<(Span, String)>,
    /// Indices into the server's tools. Empty for a finding about the server itself.
    pub tools: Vec<usize>,
    /// A dotted path.
    pub parameter: Option<String>,
    /// Alternatives, the preferred one first.
    pub remedies: Vec<Remedy>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    pub title: String,
    pub safety: Safety,
    pub intent: Intent,
}

/// Ordered from the safest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// Publishes what the source already says or does.
    Safe,
    /// Changes which calls succeed, or rests on inference.
    Unsafe,
    /// Needs the author's words or choice.
    Manual,
}
