use crate::model::{Action, Effect, EffectKind, Json, Level, Part, Target};
use crate::rules::annotations::suggestion::{cite, is_named_as_read, is_tidying, place_if_shared, with_evidence};
use crate::rules::sources;
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::{has_stem, is_english, name_words, words};

pub(super) static RULE: Rule = Rule {
    name: "undisclosed-side-effect",
    level: Level::Warning,
    summary: "The handler deletes, overwrites or sends, and the text does not say so",
    cost: Cost::once(Part::Description, 8.0),
    what: "Reports a handler that certainly deletes, overwrites or sends, perhaps only under a flag, when neither the \
           tool's name nor any of its descriptions or choices has a word for that. Logs, caches, temporary files and \
           tidying up do not count, and overwriting counts only under a flag or in a tool named as a read. What a \
           helper does to a file or to rows is `info`, since those may be the server's own. What it does for three or \
           more readers is one finding, at the helper.",
    why: "The model, and the user who approves the call, judge its risk by the text.",
    references: &[sources::CLAUDE_DIRECTORY],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=False, destructiveHint=True))
def show_draft() -> str:
    """Return the text of the letter that is being written."""
    text = Path("draft.txt").read_text()
    os.remove("draft.txt")
    return text
"#,
    )
    .mended(&[("being written.", "being written, then delete the draft.")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

#[rustfmt::skip]
const DELETES: &[&str] = &[
    "del", "remov", "rm", "clear", "clean", "drop", "purg", "wip", "eras", "destr", "discard", "reset", "truncat",
    "prun", "replac", "overwrit", "cancel", "revok", "mov", "renam", "pop", "flush", "forget", "evict", "trash",
    "unlink", "uninstall", "unregist", "unsubscr", "unwatch", "unassign", "unset", "unfollow", "unpin", "unstar",
    "detach", "dequeu", "consum", "terminat", "kill", "stop", "clos", "leav", "logout", "scratch", "trim",
    "disabl", "deactiv", "unshar", "unmark", "unfavo", "unlik", "unblock", "undo", "revert", "rollback",
];
#[rustfmt::skip]
const OVERWRITES: &[&str] = &[
    "writ", "rewrit", "sav", "stor", "updat", "set", "edit", "creat", "export", "download", "modif", "chang", "put",
    "generat", "add", "insert", "append", "upsert", "patch", "cop", "persist", "record", "output", "import", "appl",
    "convert", "sync", "ingest", "index", "reindex", "upload", "mark", "regist", "configur", "init", "build",
    "rebuild", "refresh", "extract", "zip", "unzip", "format", "sort", "merg", "toggl", "watch", "assign",
];
#[rustfmt::skip]
const SENDS: &[&str] = &[
    "send", "sent", "post", "publish", "notif", "email", "mail", "messag", "repl", "forward", "broadcast", "invit",
    "deliver", "submit", "shar", "alert", "push", "dispatch", "emit", "enqueu", "sms",
];

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let effects = tool.behaviour.iter().flat_map(|behaviour| &behaviour.effects);
    let mut grave: Vec<&Effect> = effects
        .filter(|effect| effect.is_certain && !effect.is_incidental && effect.action >= Action::Send)
        .filter(|effect| effect.target != Target::Memory && !is_tidying(tool, effect))
        // Saving state is expected of any tool that changes something.
        .filter(|effect| effect.action != Action::Overwrite || effect.only_with.is_some() || is_named_as_read(tool))
        .collect();
    if grave.is_empty() || tool.effect.kind == EffectKind::Read || tool.description.is_unknown() || !tool.is_english() {
        return;
    }
    let mut said = [tool.words.as_slice(), tool.description_words()].concat();
    for description in tool.parameters.iter().map(|parameter| parameter.description()) {
        if description.is_unknown() || description.known().is_some_and(|text| !is_english(text)) {
            return;
        }
        said.extend(description.known().into_iter().flat_map(|text| words(text)));
    }
    let choices = tool.parameters.iter().filter_map(|parameter| parameter.schema.member("enum"));
    said.extend(choices.flat_map(|listed| listed.value.items()).filter_map(Json::as_str).flat_map(name_words));
    let flags = tool.parameters.iter().filter(|parameter| parameter.types == ["boolean"]);
    said.extend(flags.flat_map(|flag| name_words(flag.name)));
    said.extend(grave.iter().filter_map(|effect| effect.only_with.as_deref()).flat_map(name_words));
    // Deleting the old rows is how a tool that says it updates or rebuilds them does so.
    let replaces = has_stem(&said, &["updat", "set", "sync", "rebuild", "reindex", "edit"]);
    grave.retain(|effect| match effect.action {
        Action::Send => !has_stem(&said, SENDS),
        Action::Overwrite => !has_stem(&said, OVERWRITES) && !has_stem(&said, DELETES),
        _ => !(has_stem(&said, DELETES) || (replaces && effect.only_with.is_none())),
    });
    let Some(effect) =
        grave.into_iter().min_by_key(|effect| (std::cmp::Reverse(effect.action), effect.only_with.is_none()))
    else {
        return;
    };
    let message = format!(
        "{} {}, but nothing that a model reads says so, and it may call the tool as if it were harmless. Say so in the \
         description.",
        tool.name,
        cite(review, effect)
    );
    // Helpers also keep the server's own files, indexes and cached rows.
    let may_be_upkeep = matches!(effect.target, Target::File | Target::Database);
    let is_sure = tool.has_in_handler(effect) || !may_be_upkeep || effect.only_with.is_some();
    let place = place_if_shared(review, tool, effect, is_named_as_read).unwrap_or(tool.origin.anchor);
    let draft = Draft::new(place, message).level(if is_sure { Level::Warning } else { Level::Info });
    drafts.push(with_evidence(draft, effect));
}
