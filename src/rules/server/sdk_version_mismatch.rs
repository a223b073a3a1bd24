use crate::model::{DefectKind, Intent, Level, Part, Safety};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule};

pub(super) static RULE: Rule = Rule {
    name: "sdk-version-mismatch",
    level: Level::Error,
    summary: "The code needs another version of its SDK than the one that gets installed",
    has_fix: true,
    is_fatal: true,
    cost: Cost::once(Part::Errors, 15.0),
    what: "Reports an import, method or keyword that is missing from the pinned version of the SDK, or from the newest \
           one that the manifest allows. `uvx` and `npx` ignore lock files, so the range counts even beside a lock on a \
           version that works. It is then a `warning`, since the package may not be published. With no \
           manifest it is silent.",
    why: "Every fresh install crashes at start, while the author's own environment still works.",
    fix: "Caps the range below the first release that fails, which is `safe`. Where the release only renamed a module, \
          a `manual` fix moves the import.",
    known_problems: "Releases newer than the built-in tables are not judged. Rust is left to its compiler.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def get_opening_hours() -> str:
    """Return the hours at which the shop is open today."""
    return "09:00 to 17:00"
"#,
    )
    .with_manifests("mcp>=1.10", "mcp>=1.10,<2"),
    check: Check::Server(check),
    ..Rule::BASE
};

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    for defect in review.server.defects.iter().filter(|defect| defect.kind == DefectKind::VersionMismatch) {
        let only_caps = defect.remedies.first().is_some_and(|(_, intent)| matches!(intent, Intent::CapRange(..)));
        let draft = Draft::of_defect(review, defect, if only_caps { Safety::Safe } else { Safety::Manual });
        drafts.push(draft.level(if defect.is_certain { Level::Error } else { Level::Warning }).grave(true));
    }
}
