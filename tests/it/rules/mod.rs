//! Tests of the rules about definitions, and of the score.

mod annotations;
mod catalogue;
mod description;
mod inputs;
mod names;
mod prose;
mod schemas;
mod score;
mod servers;

use mcp_analyzer::config::{Overrides, PROFILES};
use mcp_analyzer::model::Finding;

use crate::support::{Analysed, Fixture};

/// Analyses under every profile. A fixture with no tools would prove nothing.
fn analyse(fixture: &str) -> Analysed {
    let analysed =
        Fixture::new(fixture).analyse_with(Overrides { profiles: PROFILES.to_vec(), ..Overrides::default() });
    assert!(!analysed.tools().is_empty(), "no tools in\n{fixture}");
    analysed
}

/// Compares one line for each finding of `rule`: its level, parameter and preferred remedy, as in
/// `warning limit; safe: Limit limit to 1..50`.
#[track_caller]
fn check(rule: &str, fixtures: impl IntoIterator<Item = String>, expected: &[&str]) {
    for fixture in fixtures {
        let analysed = analyse(&fixture);
        let findings = analysed.findings_of(rule);
        let messages: Vec<_> = findings.iter().map(|finding| &finding.message).collect();
        assert_eq!(findings.iter().map(|it| outline(it)).collect::<Vec<_>>(), expected, "{messages:#?}\n{fixture}");
    }
}

fn outline(finding: &Finding) -> String {
    let parameter = finding.parameter.as_ref().map(|path| format!(" {path}")).unwrap_or_default();
    let remedy =
        finding.remedies.first().map(|it| format!("; {}: {}", format!("{:?}", it.safety).to_lowercase(), it.title));
    format!("{}{parameter}{}", finding.level.as_str(), remedy.unwrap_or_default())
}

/// The message of the one finding of `rule`.
#[track_caller]
fn message(rule: &str, fixture: &str) -> String {
    let analysed = analyse(fixture);
    let findings = analysed.findings_of(rule);
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings[0].message.clone()
}
