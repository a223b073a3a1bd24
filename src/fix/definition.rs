//! The name and description of a tool.

use super::fixer::Fixer;
use super::source::Node;
use crate::model::{Fact, SlotKind, Tool, ToolForm};

pub fn describe(fixer: &Fixer, text: &str) -> Option<()> {
    let tool = fixer.tool()?;
    // An empty description that is written out gets its words in place.
    if let Fact::Known(_, span) = &tool.description
        && let Some(literal) = fixer.node(*span).filter(|it| it.is_string() && tool.origin.definition.contains(*span))
    {
        literal.replace(literal.document.string(text));
        return Some(());
    }
    if tool.origin.form == ToolForm::PythonFunction && text.is_empty() && tool.origin.doc.is_none() {
        return start_docstring(fixer, tool);
    }
    let slot = tool.origin.description_slot.as_ref()?;
    let literal = fixer.open(slot.container.file)?.string(text);
    fixer.fill(slot, &if slot.kind == SlotKind::Replace { format!("{literal}.into()") } else { literal })
}

fn start_docstring(fixer: &Fixer, tool: &Tool) -> Option<()> {
    let function = fixer.node(tool.origin.signature?)?;
    let first = function.field("definition").or(function.function())?.field("body")?.first_part()?;
    first.starts_line().then(|| first.put_before("\"\"\"\"\"\""))
}

/// Renames the tool, and its branch in a dispatcher along with it.
pub fn rename(fixer: &Fixer, name: &str) -> Option<()> {
    let tool = fixer.tool()?;
    let written = fixer.node(tool.name_span)?;
    let spells_the_name = |node: &Node| node.is_string() && node.text().trim_matches(['"', '\'', '`']) == tool.name;
    let literal = written.ancestors().take(2).find(spells_the_name)?;
    let mut documents = vec![literal.document];
    let is_dispatched = matches!(tool.origin.form, ToolForm::Listed | ToolForm::McpToolAttribute);
    if is_dispatched {
        // Renaming the entry alone would leave it without its handler.
        let handler = fixer.open(tool.behaviour.as_ref()?.handler.file)?;
        documents.extend([handler, fixer.open(fixer.server.anchor.file)?]);
    }
    for document in documents {
        for (at, _) in document.source.text.match_indices(&tool.name) {
            let mention = document.node(at..at + tool.name.len())?.ancestors().take(2).find(spells_the_name);
            if let Some(mention) = mention.filter(|it| *it == literal || (is_dispatched && is_branch_label(*it))) {
                document.replace(mention.start() + 1..mention.end() - 1, name);
            }
        }
    }
    Some(())
}

/// Whether a string is compared with, matched or used as a key. The same text elsewhere may be a
/// method or path of the service behind the tool.
fn is_branch_label(text: Node) -> bool {
    let tests = ["switch_case", "case_pattern", "match_pattern", "or_pattern", "comparison_operator"];
    text.parent().is_some_and(|parent| {
        let is_equality = parent.field("operator").is_some_and(|it| it.is(&["==", "===", "!=", "!=="]));
        parent.is(&tests) || is_equality || parent.field("key") == Some(text)
    })
}
