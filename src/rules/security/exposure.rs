//! What the security rules share.

use crate::model::{ArgumentUse, Guard, Level, Sink, UseKind};
use crate::rules::{Draft, ParameterView, ToolView};

pub(super) const DOUBT: &str = "A test or schema on the way could not be read, and may prevent this.";

/// Free text from a caller, at a place where its characters have a meaning.
pub(super) struct Exposure<'a> {
    pub used: &'a ArgumentUse,
    pub sink: Sink,
    /// False when a test or the schema could not be read, and may stop the attack.
    pub is_certain: bool,
}

pub(super) fn exposures<'a>(tool: &ToolView<'a>) -> Vec<Exposure<'a>> {
    let exposure = |used: &'a ArgumentUse| match (&used.kind, tool.parameter(&used.parameter)) {
        (UseKind::Reaches(_, Guard::Sound), _) => None,
        (UseKind::Reaches(..), Some(parameter)) if !may_be_free_text(parameter) => None,
        (UseKind::Reaches(sink, guard), parameter) => {
            let is_read = parameter.is_some_and(|parameter| parameter.lacks(&["enum"]) && !parameter.types.is_empty());
            Some(Exposure { used, sink: *sink, is_certain: *guard == Guard::Open && is_read })
        }
        _ => None,
    };
    tool.tool.behaviour.iter().flat_map(|behaviour| &behaviour.uses).filter_map(exposure).collect()
}

impl Exposure<'_> {
    /// `rest` follows the parameter's name. What is not certain is reported at `lower`.
    pub(super) fn draft(&self, tool: &ToolView, rest: &str, lower: Level) -> Draft {
        let message = format!("{} {rest}", self.used.parameter);
        match self.is_certain {
            true => draft_for(tool, self.used, message),
            false => draft_for(tool, self.used, format!("{message} {DOUBT}")).level(lower),
        }
    }
}

pub(super) fn draft_for(tool: &ToolView, used: &ArgumentUse, message: String) -> Draft {
    let declared = tool.parameter(&used.parameter).map_or(tool.origin.anchor, |parameter| parameter.anchor);
    let draft = Draft::new(used.span, message)
        .for_parameter(&used.parameter)
        .related(declared, format!("{} takes any text here", tool.name));
    // A helper that runs every tool's command is not the place to mend.
    let mut uses = tool.behaviour.iter().flat_map(|behaviour| &behaviour.uses);
    match uses.find(|other| other.kind == UseKind::Spliced && other.parameter == used.parameter) {
        Some(splice) if !used.span.contains(splice.span) => {
            draft.related(splice.span, format!("{} is put into the text here", used.parameter))
        }
        _ => draft,
    }
}

/// Whether its type and choices leave room for any characters. The handler's reader has tried its pattern.
pub(super) fn may_be_free_text(parameter: &ParameterView) -> bool {
    let element = ["items", "additionalProperties"].iter().find_map(|key| parameter.schema.child(key));
    let value = element.unwrap_or_else(|| parameter.schema.clone());
    let is_confined = ["enum", "const"].iter().any(|keyword| value.member(keyword).is_some())
        || value.member("pattern").is_some_and(|pattern| pattern.value.is_unknown())
        || value
            .get("format")
            .known()
            .is_some_and(|format| matches!(format.as_str(), Some("uuid" | "date" | "date-time")));
    let is_text = value.types().contains(&"string") || (value.types().is_empty() && value.get("type").is_unknown());
    is_text && !is_confined && value.branches().iter().all(|branch| branch.member("const").is_none())
}
