use rustc_hash::FxHashMap;

use crate::model::{Level, Part, Tool};
use crate::rules::sources;
use crate::rules::{Check, Cost, Draft, Example, Review, Rule};

/// Tools of one name are compared with this many of the first, which bounds the work.
const MAX_RIVALS: usize = 16;

pub(super) static RULE: Rule = Rule {
    name: "duplicate-tool-name",
    level: Level::Error,
    summary: "Two tools of one server have the same name",
    is_fatal: true,
    cost: Cost::once(Part::Name, 5.0),
    what: "Reports two definitions with one name on one server, when registering one means that the other is \
           registered too. Definitions in exclusive or unrelated branches are left alone. It is a `warning` when \
           each stands behind a test of its own.",
    why: "The TypeScript SDK throws at start-up. The other SDKs keep one of the two, and the other can never be called.",
    references: &[sources::TOOLS],
    example: Example::typescript(
        r#"
server.registerTool(
  "get_hours",
  { description: "Return the hours at which the shop is open today.", annotations: { readOnlyHint: true } },
  async () => ({ content: [{ type: "text", text: "09:00 to 17:00" }] }),
);

server.registerTool(
  "get_hours", // of the workshop
  { description: "Return the hours at which repairs can be dropped off.", annotations: { readOnlyHint: true } },
  async () => ({ content: [{ type: "text", text: "10:00 to 12:00" }] }),
);
"#,
    )
    .mended(&[("\"get_hours\", // of the workshop", "\"get_repair_times\",")]),
    check: Check::Server(check),
    ..Rule::BASE
};

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    let server = review.server;
    let mut listed: FxHashMap<&str, Vec<(usize, &Tool)>> = FxHashMap::default();
    for (position, tool) in server.tools.iter().chain(&server.shadowed).enumerate() {
        let rivals = listed.entry(&tool.name).or_default();
        if let Some((index, rival)) = rivals.iter().find(|(_, rival)| collide(tool, rival)) {
            drafts.push(draft(review, tool, rival).for_tool(*index));
        } else if rivals.len() < MAX_RIVALS && position < server.tools.len() {
            rivals.push((position, tool));
        }
    }
}

fn collide(one: &Tool, other: &Tool) -> bool {
    // One registration that is reached twice loses nothing.
    one.origin.anchor != other.origin.anchor
        && one.name_span != other.name_span
        && one.origin.wiring == other.origin.wiring
        && one.surely_meets(other)
}

fn draft(review: &Review, one: &Tool, other: &Tool) -> Draft {
    let is_earlier = one.name_span.file == other.name_span.file && one.name_span.start < other.name_span.start;
    let (first, second) = if is_earlier { (one, other) } else { (other, one) };
    let consequence = if one.origin.convention.is_listed_by_hand {
        "clients refuse the list or lose one"
    } else if review.capabilities().refuses_duplicate_names {
        "the server throws at start-up"
    } else {
        "only one of the two can be called"
    };
    let place = review.place(first.name_span);
    let message = format!("{} is also defined at {place}, so {consequence}. Rename or remove one.", second.name);
    let crashes = !one.origin.convention.is_listed_by_hand && review.capabilities().refuses_duplicate_names;
    let draft = Draft::new(second.name_span, message).grave(crashes).related(first.name_span, "The other definition");
    // The test that one of them is under may never hold.
    if one.conditions.is_empty() && other.conditions.is_empty() { draft } else { draft.level(Level::Warning) }
}
