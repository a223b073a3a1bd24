//! Reads what an SQL statement does.

use std::cmp::Reverse;

use crate::model::{Action, SqlVerb};
use crate::text::{HOLE, Vocabulary, action_of_word, name_words};

const MAX_TEXTS: usize = 16;
static AGGREGATES: Vocabulary = Vocabulary::new("count sum avg min max exists group distinct version");
static CATALOGUES: Vocabulary = Vocabulary::new(
    "sqlite_master sqlite_schema information_schema pg_catalog pg_tables pg_class system system_schema sys",
);
/// A `SELECT` of one of these changes the database or its server.
static ACTING_FUNCTIONS: Vocabulary = Vocabulary::new(
    "nextval setval pg_cancel_backend pg_terminate_backend pg_reload_conf pg_stat_reset pg_stat_statements_reset",
);
/// These are kept in the database's file. The others last as long as the connection, or only tune it.
static STORED_PRAGMAS: Vocabulary = Vocabulary::new("user_version application_id schema_version");

pub(super) struct Statement {
    pub action: Action,
    pub verb: SqlVerb,
    /// Empty when it is not known.
    pub table: String,
    /// Whether it only prepares the database or the connection.
    pub is_set_up: bool,
    /// Whether it makes a table that ends with the connection.
    pub makes_temporary: bool,
    pub has_limit: bool,
    /// Whether it selects any number of rows.
    pub is_unbounded: bool,
}

/// The statement that does most, in texts of which any one may be run. `None` when one does not start as SQL does,
/// and no other writes.
pub(super) fn gravest(texts: impl IntoIterator<Item = String>) -> Option<Statement> {
    let (mut statements, mut has_unknown) = (Vec::new(), false);
    for text in texts.into_iter().take(MAX_TEXTS).map(|text| without_comments(&text)) {
        // The statements in the body of a trigger or a function are not run now.
        let lower = text.to_lowercase();
        let has_body = ["trigger", "function", "procedure"].iter().any(|word| lower.contains(word));
        let mut parts = text.splitn(if has_body { 1 } else { usize::MAX }, ';').map(read);
        match parts.next().flatten() {
            Some(first) => statements.extend([first].into_iter().chain(parts.flatten())),
            None => has_unknown = true,
        }
    }
    let writes = |it: &Statement| it.action > Action::Read && !it.is_set_up;
    let gravest = statements.into_iter().min_by_key(|it| Reverse((writes(it), it.action, it.is_unbounded)))?;
    (writes(&gravest) || !has_unknown).then_some(gravest)
}

/// Whether a text is a statement that writes, or one that reads as far as its verb tells and may do more.
pub(super) fn may_write(text: &str) -> bool {
    static SIDE_EFFECTS: Vocabulary = Vocabulary::new("dumpfile nextval outfile");
    static CONSUMES: Vocabulary = Vocabulary::new("claim consume dequeue next pgmq pop");
    let lower = without_comments(text).to_lowercase();
    let words: Vec<&str> = lower.split_whitespace().collect();
    let is_acting_function = |word: &str| {
        let parts = word.split_once('(').map(|(name, _)| name_words(name)).unwrap_or_default();
        parts.iter().any(|part| CONSUMES.has(part) || action_of_word(part) > Some(Action::Run))
    };
    match words[..] {
        ["copy", _, ..] => words.contains(&"to") || words.contains(&"from"),
        ["select", first, ..] => {
            // A function of the database's own stands alone, or in place of a table.
            let table = words.iter().skip_while(|word| **word != "from").nth(1);
            is_acting_function(table.unwrap_or(&first))
                || words.windows(3).any(|three| three == ["next", "value", "for"])
                || words.iter().filter_map(|word| word.rsplit('.').next()).any(|word| SIDE_EFFECTS.has(word))
        }
        [_, _, _, ..] => gravest([lower.clone()]).is_some_and(|it| it.action > Action::Read && !it.is_set_up),
        _ => false,
    }
}

/// Leaves out the lines that are only a comment.
pub(super) fn without_comments(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("--")).collect()
}

fn read(text: &str) -> Option<Statement> {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower
        .split(|c: char| !(c.is_alphanumeric() || c == '_' || c == HOLE))
        .filter(|word| !word.is_empty())
        .collect();
    // SPARQL starts as SQL does.
    if lower.split_once('{').is_some_and(|(before, _)| before.trim_end().ends_with("where")) && lower.contains(" ?") {
        return None;
    }
    let has = |word: &str| words.contains(&word);
    let after = |word: &str| {
        let mut rest = words.iter().skip_while(|other| **other != word).skip(1);
        rest.find(|name| !matches!(**name, "if" | "not" | "exists" | "table" | "only")).map(|name| (*name).to_owned())
    };
    let verb = match *words.first()? {
        "with" if has("as") => {
            let writes = words
                .windows(3)
                .find(|it| matches!(it, ["delete", "from", _] | ["insert", "into", _] | ["update", _, "set"]));
            writes.map_or("select", |opening| opening[0])
        }
        verb => verb,
    };
    let (action, kind, table) = match verb {
        "select" if has("into") && has("from") && !lower.contains(['@', '\'']) => {
            (Action::Add, SqlVerb::Insert, after("into"))
        }
        "select" if words.get(1).is_some_and(|first| ACTING_FUNCTIONS.has(first)) => {
            (Action::Change, SqlVerb::Update, None)
        }
        "select" => (Action::Read, SqlVerb::Select, after("from")),
        // That runs the statement which it explains.
        "explain" if has("analyze") && !has("select") => return None,
        "pragma" if words.get(1)?.contains(HOLE) && lower.contains('=') => return None,
        "pragma" if STORED_PRAGMAS.has(words[1]) && lower.contains(['=', '(']) => {
            (Action::Change, SqlVerb::Update, None)
        }
        "set" if matches!(*words.get(1)?, "global" | "persist" | "password") => (Action::Change, SqlVerb::Update, None),
        "show" | "describe" | "explain" | "pragma" | "begin" | "commit" | "rollback" | "set" | "use" => {
            (Action::Read, SqlVerb::Session, None)
        }
        "insert" | "replace" | "merge" if has("into") => {
            let changes = verb != "insert" || has("replace") || has("update");
            (if changes { Action::Change } else { Action::Add }, SqlVerb::Insert, after("into"))
        }
        "update" if has("set") => (Action::Change, SqlVerb::Update, after("update")),
        "delete" if has("from") => (Action::Delete, SqlVerb::Delete, after("from")),
        "truncate" => (Action::Delete, SqlVerb::Truncate, after("truncate")),
        "drop" => (Action::Delete, SqlVerb::Drop, after("table")),
        "create" => (Action::Add, SqlVerb::Create, after("table")),
        "alter" => (Action::Change, SqlVerb::Alter, after("table")),
        _ => return None,
    };
    let table = table.filter(|name| !name.contains(HOLE)).unwrap_or_default();
    let has_limit = has("limit") || has("top") || has("fetch");
    let picks_one = words.windows(2).any(|pair| matches!(pair, ["where" | "and", "id" | "rowid" | "uuid"]));
    let is_small = picks_one || AGGREGATES.has_any(&words) || CATALOGUES.has_any(&words) || has("between");
    Some(Statement {
        action,
        verb: kind,
        is_set_up: (verb == "create" && has("exists")) || has("temp") || has("temporary"),
        makes_temporary: verb == "create" && (has("temp") || has("temporary")),
        has_limit,
        is_unbounded: verb == "select"
            && !table.is_empty()
            && !has_limit
            && !is_small
            && !text.trim_end().ends_with(HOLE),
        table,
    })
}
