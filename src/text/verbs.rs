//! English verbs, and what the verb in a name says that it does.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::Action::{Add, Change, Delete, Overwrite, Read, Run, Send};
use self::Sense::{Does, Leans, Neutral};
use self::Usage::{Common, Like, Rare};

/// What is done to a thing, from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Read,
    /// Could be anything, as with a process or a query that the caller writes.
    Run,
    Add,
    Change,
    Send,
    Overwrite,
    Delete,
}

#[derive(Clone, Copy)]
enum Sense {
    Does(Action),
    /// Goes either way, so it counts only when nothing else tells.
    Leans(Action),
    Neutral,
}

/// How a verb is used in the names of tools.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    /// Common, and means the same as this verb to a model that must choose between tools.
    Like(&'static str),
    Common,
    /// Tells what a name does, but is too seldom its verb to judge the name's form by.
    Rare,
}

#[rustfmt::skip]
const VERBS: &[(Sense, Usage, &str)] = &[
    (Does(Read), Like("get"), "fetch get read retrieve show view"),
    (Does(Read), Like("list"), "enumerate list"),
    (Does(Read), Like("search"), "find lookup query search"),
    (Does(Read), Common, "analyse analyze ask browse calculate check compare compute count decode describe detect diff
        discover encode estimate explain inspect parse ping preview recommend scan scrape suggest
        summarise summarize translate validate verify wait"),
    (Does(Read), Rare, "audit classify determine diagnose display exists explore geocode grep has identify is locate
        look measure obtain peek predict provide recall return simulate tell whoami"),
    (Does(Run), Like("run"), "exec execute invoke run"),
    (Does(Run), Common, "call evaluate"),
    (Does(Run), Rare, "eval perform"),
    (Does(Add), Like("create"), "add create insert make"),
    (Does(Add), Common, "append book clone copy draft fork import ingest install post push register schedule submit
        subscribe upload"),
    (Does(Add), Rare, "attach backfill duplicate enqueue follow init initialise initialize invite mkdir new populate record
        remember"),
    (Does(Change), Like("update"), "change edit modify patch update"),
    (Does(Change), Like("write"), "put save store write"),
    (Does(Change), Common, "apply approve archive assign build buy charge click close commit configure connect deploy
        disable enable link manage mark merge move navigate pay purchase refresh refund rename restart restore set
        sort start stop sync toggle transfer trigger upsert watch"),
    (Does(Change), Rare, "accept acknowledge activate adjust allocate alter ban checkin checkout complete compress
        customise customize deactivate decline decrement demote detach disassociate disconnect dismiss dismount drag
        enroll escalate exclude expire fill finalise finalize finish fix freeze grant halt hide increment interact interrupt
        kick launch lock login logout migrate mutate mute pause pin play press promote protect quit reactivate reassign rebase
        reboot rebuild recompile reconnect recover redo reindex reject reload renumber reopen reorder rerun reschedule
        resize resume retry revert rewind rollback rotate scale scroll sell shutdown snooze star suspend swipe switch
        tap tick transition unassign undo unenroll ungroup unhide unlink unlock unmerge unmount unmute unpin unprotect
        unpublish unstar unsubscribe unwatch unzip upgrade vote zip"),
    (Does(Send), Common, "forward notify publish reply send"),
    (Does(Send), Rare, "broadcast respond"),
    (Does(Overwrite), Common, "replace"),
    (Does(Overwrite), Rare, "overwrite"),
    (Does(Delete), Like("delete"), "delete drop erase remove"),
    (Does(Delete), Common, "cancel clean cleanup clear destroy purge reset wipe"),
    (Does(Delete), Rare, "del discard evict flush forget kill prune revoke rm terminate trash truncate uninstall void"),
    (Leans(Read), Like("get"), "load"),
    (Leans(Read), Common, "convert download extract format render resolve select take"),
    (Leans(Read), Rare, "poll review"),
    (Leans(Change), Common, "crawl export generate open pull"),
    (Leans(Change), Rare, "block confirm control end favorite favourite handle hover join leave like place process release share tag type"),
    (Neutral, Common, "capture compile filter test track"),
];

/// Verbs that are nouns when one of [`NEVER_NOUNS`] ends the name, as in `commit_list` and `view_delete`.
#[rustfmt::skip]
const ALSO_NOUNS: &[&str] = &[
    "build", "commit", "book", "post", "schedule", "draft", "link", "archive", "lock", "trigger", "transfer", "charge",
    "refund", "store", "patch", "run", "call", "merge", "record", "list", "view", "search", "query", "check", "audit",
    "scan",
];
const NEVER_NOUNS: &[&str] = &["get", "list", "search", "read", "create", "add", "delete", "remove", "clear", "update"];

/// What one resolves by changing its state.
#[rustfmt::skip]
const RESOLVED_THINGS: &[&str] = &[
    "incident", "incidents", "issue", "issues", "ticket", "tickets", "alert", "alerts", "comment", "comments", "thread",
    "conflict", "conflicts",
];
/// What one returns by giving it back.
const RETURNED_THINGS: &[&str] = &["book", "books", "item", "items", "order", "loan", "rental", "product", "purchase"];

fn entry(word: &str) -> Option<(Sense, Usage)> {
    static INDEX: LazyLock<FxHashMap<&str, (Sense, Usage)>> = LazyLock::new(|| {
        let rows = VERBS.iter().copied();
        rows.flat_map(|(sense, usage, verbs)| verbs.split_whitespace().map(move |verb| (verb, (sense, usage))))
            .collect()
    });
    INDEX.get(word).copied()
}

/// Whether the names of tools commonly have this word for their verb.
pub(crate) fn is_verb(word: &str) -> bool {
    entry(word).is_some_and(|(_, usage)| usage != Rare)
}

/// The place of the first common verb among a name's words, and the verb that stands for all its synonyms.
pub(crate) fn action_of(words: &[SmolStr]) -> Option<(usize, &str)> {
    words.iter().enumerate().find_map(|(at, word)| match entry(word)?.1 {
        Like(synonym) => Some((at, synonym)),
        Common => Some((at, word.as_str())),
        Rare => None,
    })
}

/// What a verb does, unless it goes either way.
pub(crate) fn action_of_word(word: &str) -> Option<Action> {
    let listed = |word: &str| match entry(word)?.0 {
        Does(action) => Some(action),
        Leans(_) | Neutral => None,
    };
    if let Some(action) = listed(word) {
        return Some(action);
    }
    // To undo a write is to write.
    let undone = word.strip_prefix("un")?;
    let was_write =
        matches!(undone, "block" | "favorite" | "load" | "like" | "share" | "tag") || listed(undone) > Some(Run);
    was_write.then_some(Change)
}

/// The first verb of a name that goes either way, and the way that it leans.
pub(crate) fn leaning_verb(words: &[SmolStr]) -> Option<(&str, Action)> {
    words.iter().enumerate().find_map(|(at, word)| match entry(word)? {
        // Between other words it is most often a noun, as in `lsp_type_definition`.
        (Leans(_), Rare) if at > 0 && at + 1 < words.len() => None,
        (Leans(action), _) => Some((word.as_str(), action)),
        (Does(_) | Neutral, _) => None,
    })
}

/// The verb of a name and what it does. A verb joined on by "or" or "and" counts if it is graver.
pub(crate) fn verb_in(words: &[SmolStr]) -> Option<(&str, Action)> {
    let first = (0..words.len()).find(|at| opening_verb(&words[*at..]).is_some())?;
    let last = words.len() - 1 - usize::from(words.len() > 2 && words[words.len() - 1] == "tool");
    let has_clauses = words.iter().any(|word| matches!(word.as_str(), "or" | "and" | "to"));
    let is_noun = ALSO_NOUNS.contains(&words[first].as_str()) && NEVER_NOUNS.contains(&words[last].as_str());
    // Behind a prefix, as in `network_list_activate`, it is the subject of any verb that writes.
    let ends_in_command = action_of_word(&words[last]) >= Some(Add) && !ALSO_NOUNS.contains(&words[last].as_str());
    let is_subject =
        first > 0 && first + 1 == last && matches!(words[first].as_str(), "list" | "query") && ends_in_command;
    let main = if (is_noun || is_subject) && !has_clauses { last } else { first };
    let joined =
        (main + 1..words.len()).filter(|at| matches!(words[at - 1].as_str(), "or" | "and") || words[*at] == "replace");
    let verbs = [main].into_iter().chain(joined).filter_map(|at| opening_verb(&words[at..]));
    verbs.min_by_key(|(_, action)| Reverse(*action))
}

/// The verb that `words` open with, in the sense that the words after it give it.
fn opening_verb(words: &[SmolStr]) -> Option<(&str, Action)> {
    let (verb, rest) = words.split_first()?;
    let object = rest.last().map_or("", SmolStr::as_str);
    let action = match verb.as_str() {
        "check" if rest.first().is_some_and(|next| next == "in" || next == "out") => Change,
        "return" if RETURNED_THINGS.contains(&object) => Change,
        "resolve" if RESOLVED_THINGS.contains(&object) => Change,
        "run" | "execute" => match rest.iter().find(|word| matches!(word.as_str(), "select" | "readonly" | "read")) {
            Some(kind) => return Some((kind, Read)),
            None => Run,
        },
        _ => action_of_word(verb)?,
    };
    Some((verb, action))
}

#[cfg(test)]
mod tests {
    use super::VERBS;

    #[test]
    fn no_verb_stands_twice() {
        let mut verbs: Vec<_> = VERBS.iter().flat_map(|(_, _, verbs)| verbs.split_whitespace()).collect();
        verbs.sort_unstable();
        let repeated: Vec<_> = verbs.windows(2).filter(|pair| pair[0] == pair[1]).collect();
        assert_eq!(repeated, Vec::<&[&str]>::new());
    }
}
