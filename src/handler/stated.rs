//! What a tool's name, description and parameters say that it does.

use smol_str::SmolStr;

use crate::model::{Action, Behaviour, Effect, EffectDetail, Evidence, Json, Parameter, Target, Tool, UseKind};
use crate::text::{
    Vocabulary, action_of_word, has_any, leaning_verb, name_words, sentences, stated_choices, verb_in, words,
};

/// Nouns that name a report when a name has no verb.
static REPORTS: Vocabulary = Vocabulary::new(
    "status info information details stats statistics health history log logs metadata summary version help docs
     documentation overview tree schema usage metrics report forecast weather options",
);
static COMMANDS_TOO: Vocabulary =
    Vocabulary::new("detect scan classify analyze analyse validate verify diagnose simulate ping");
static SAVES: Vocabulary = Vocabulary::new("save persist");
static SWITCHES: Vocabulary =
    Vocabulary::new("fix autofix save write persist capture overwrite apply clear reset delete remove");
/// The two words of a name such as `output_dir`.
static DESTINATIONS: Vocabulary = Vocabulary::new("output out save dest destination download export");
static PLACES: Vocabulary = Vocabulary::new("dir directory folder path file filename");
/// Those that can write too.
static QUERY_LANGUAGES: Vocabulary = Vocabulary::new("sql cypher opencypher gremlin aql vql");
/// Enough of a description to hold its main verb.
const OPENING_WORDS: usize = 4;

/// Whether a tool takes a statement, and its text sets no limit to what that may do.
pub(super) fn offers_any_sql(tool: &Tool) -> bool {
    let parameters = tool.parameters();
    let Some(statement) = parameters.iter().find(|it| it.name == "query" || QUERY_LANGUAGES.has(it.name)) else {
        return false;
    };
    let own_text = statement.schema.get("description").and_then(Json::as_str);
    let texts = tool.description.known().map(String::as_str).into_iter().chain(own_text.known().copied());
    let text: Vec<_> = texts.flat_map(words).collect();
    let names_a_language = QUERY_LANGUAGES.has(statement.name)
        || text.iter().enumerate().any(|(at, word)| QUERY_LANGUAGES.has(word) && (at == 0 || text[at - 1] != "not"))
        || has_any(&name_words(&tool.name), &["graphql", "cypher"]);
    let first_limit = text.iter().position(|word| matches!(word.as_str(), "read" | "readonly" | "select" | "only"));
    let is_limited = first_limit.is_some_and(|at| text.get(at + 1).is_none_or(|next| next != "write"));
    names_a_language && !is_limited
}

/// Whether a verb of reading may here name a command, as in `timeline_detect_cuts`, or the text or the handler
/// adds one that writes.
pub(super) fn may_act_on_an_application(tool: &Tool, said: &Evidence, suspected: Option<&Effect>) -> bool {
    let (Evidence::Name(verb) | Evidence::Description(verb)) = said else { return false };
    let leads = name_words(&tool.name).first().is_some_and(|first| first == verb);
    let opening = tool.description.known().and_then(|text| sentences(text).next()).unwrap_or_default();
    let opening: Vec<_> = words(opening).collect();
    let adds_a_write = opening.windows(2).any(|pair| {
        matches!(pair[0].as_str(), "and" | "or") && action_of_form(&pair[1]).is_some_and(|(_, it)| it >= Action::Add)
    });
    let saves_itself = suspected.is_some_and(|effect| {
        matches!(&effect.detail, EffectDetail::Command { method, .. } if SAVES.has(method))
            && tool.has_in_handler(effect)
    });
    let shows_on_a_device = verb == "show" && suspected.is_some_and(|effect| effect.action == Action::Send);
    // A report may be one that is filed.
    let files_it = REPORTS.has(verb)
        && suspected.is_some_and(|it| matches!(it.detail, EffectDetail::Command { .. }) && tool.has_in_handler(it));
    // "Set the channel and measure". A tool that gets a chart may well say "Build a chart".
    let sets_up_first = !leads
        && !matches!(verb.as_str(), "get" | "list" | "describe" | "query" | "search")
        && opening_verb(tool).is_some_and(|(_, action)| action == Action::Change);
    saves_itself
        || sets_up_first
        || files_it
        || shows_on_a_device
        || (COMMANDS_TOO.has(verb) && (!leads || suspected.is_some()))
        || (adds_a_write && (matches!(said, Evidence::Description(_)) || opening[1] == "and"))
}

/// What the name says that the tool does, else what the description opens with.
pub(super) fn stated_action(tool: &Tool) -> Option<(Action, Evidence)> {
    let name = name_words(&tool.name);
    let named = verb_in(&name).map(|(verb, action)| (action, Evidence::Name(verb.into())));
    let described = opening_verb(tool).map(|(verb, action)| (action, Evidence::Description(verb.into())));
    // A verb that does not lead the name may be a noun, as in build_status.
    let leads = name.first().is_some_and(|first| action_of_word(first).is_some());
    let report = report_noun(&name);
    match (named, described) {
        (Some((action, _)), Some(described)) if action == Action::Run && described.0 == Action::Read => Some(described),
        (Some((action, _)), Some(described))
            if action > Action::Read && described.0 == Action::Read && (!leads || report.is_some()) =>
        {
            Some(described)
        }
        (Some((Action::Read, _)), Some(described)) if !leads && matches!(described.0, Action::Add | Action::Send) => {
            Some(described)
        }
        // In `search_document_upload` the first word names a product, and in `archive_list` the last a thing.
        (Some((Action::Read, Evidence::Name(named))), Some((action, Evidence::Description(verb))))
            if action >= Action::Add
                && (name.last().is_some_and(|last| *last == verb)
                    || (name.contains(&verb) && !leads && name.last().is_some_and(|last| *last == named))) =>
        {
            Some((action, Evidence::Description(verb)))
        }
        (Some((Action::Read, Evidence::Name(verb))), described)
            if !leads && (name[0] == "generate" || has_noun(tool, &verb)) =>
        {
            described.or(Some((Action::Read, Evidence::Name(verb))).filter(|_| leaning_of(tool).is_none()))
        }
        // "Create or replace".
        (Some((Action::Add, _)), Some(described @ (Action::Overwrite, _))) => Some(described),
        (Some(named), _) => Some(named),
        (_, Some(described)) if described.0 != Action::Run || report.is_none() => Some(described),
        // "Deliver a report".
        _ if matches!(leaning_of(tool), Some((Action::Change, Evidence::Description(_)))) => None,
        _ => report.map(|noun| (Action::Read, Evidence::Name(noun.clone()))),
    }
}

fn report_noun(name: &[SmolStr]) -> Option<&SmolStr> {
    name.last().filter(|last| REPORTS.has(last) && !has_any(name, &["and", "load", "export", "generate"]))
}

pub(super) fn names_a_report(tool: &Tool) -> bool {
    report_noun(&name_words(&tool.name)).is_some()
}

/// Whether the description opens by doing something to the thing that `word` names, as in "Mark a query as favourite".
fn has_noun(tool: &Tool, word: &str) -> bool {
    let opening: Vec<_> = tool.description.known().into_iter().flat_map(|text| words(text)).take(3).collect();
    let runs_it = opening_verb(tool).is_some_and(|(_, action)| action == Action::Run);
    matches!(&opening[..], [_, article, noun] if matches!(article.as_str(), "a" | "an" | "the") && noun == word)
        && !runs_it
}

/// The option with which a reader also mends or stores what it finds, in code that could not be read.
pub(super) fn writing_option(tool: &Tool) -> Option<(Action, Evidence)> {
    let downloads = name_words(&tool.name).first().is_some_and(|verb| verb == "download");
    let is_place = |parameter: &Parameter<'_>| {
        let text = parameter.schema.get("description").and_then(Json::as_str);
        text.known().is_some_and(|text| words(text).any(|word| PLACES.has(&word)))
    };
    let is_about_writing = |parameter: &Parameter<'_>| match name_words(parameter.name).as_slice() {
        [only] if matches!(only.as_str(), "output" | "out" | "dest") => is_place(parameter),
        [only] if downloads && PLACES.has(only) => true,
        [only] => SWITCHES.has(only),
        [first, second] => (first == "auto" && SWITCHES.has(second)) || (DESTINATIONS.has(first) && PLACES.has(second)),
        _ => false,
    };
    let option = tool.parameters().into_iter().find(|parameter| parameter.depth <= 1 && is_about_writing(parameter))?;
    let could_hide_a_write = |behaviour: &Behaviour| {
        // Beside such an option, a file that passes for a temporary one is the caller's, and a GET may make one.
        let may_make_files =
            behaviour.effects.iter().any(|it| matches!(it.target, Target::Process | Target::File | Target::Network));
        !behaviour.returns.is_empty() && (may_make_files || !behaviour.is_complete)
    };
    tool.behaviour.as_ref().is_none_or(could_hide_a_write).then(|| (Action::Change, Evidence::Flag(option.name.into())))
}

/// The operation that writes, among those that one of the tool's parameters picks from.
pub(super) fn writing_choice(tool: &Tool) -> Option<(Action, Evidence)> {
    let parameters = tool.parameters();
    let picker = parameters.iter().find(|parameter| {
        parameter.depth == 0
            && matches!(parameter.name.trim_end_matches("_type"), "action" | "operation" | "op" | "command" | "method")
    })?;
    let listed =
        picker.schema.member("enum").into_iter().flat_map(|all| all.value.items()).filter_map(|it| it.as_str());
    let uses = tool.behaviour.iter().flat_map(|behaviour| &behaviour.uses).filter(|it| it.parameter == picker.path);
    let compared = uses.flat_map(|it| if let UseKind::OneOf { choices, .. } = &it.kind { &choices[..] } else { &[] });
    let may_write = tool
        .behaviour
        .as_ref()
        .is_none_or(|it| !it.is_complete || it.effects.iter().any(|it| it.action > Action::Read));
    let text = picker.schema.get("description").and_then(Json::as_str);
    let told = text.known().filter(|_| may_write).and_then(|text| stated_choices(text)).unwrap_or_default();
    let choices = listed.chain(compared.chain(&told).map(String::as_str));
    let actions = choices.filter_map(|choice| Some((action_of_word(name_words(choice).first()?)?, choice)));
    let (action, choice) = actions.filter(|(action, _)| *action >= Action::Add).max()?;
    Some((action, Evidence::Choice(choice.into())))
}

/// What a verb that goes either way suggests. Verbs of reading are few, so one that is in no table, as
/// in "Banish a user", is taken to write.
pub(super) fn leaning_of(tool: &Tool) -> Option<(Action, Evidence)> {
    let name = name_words(&tool.name);
    let opening: Vec<_> = tool.description.known().into_iter().flat_map(|text| words(text)).take(2).collect();
    let named = leaning_verb(&name).map(|(verb, action)| (action, Evidence::Name(verb.into())));
    named.or_else(|| {
        let [verb, next] = &opening[..] else { return None };
        let is_order = name.contains(verb) && matches!(next.as_str(), "a" | "an" | "the");
        let converts = matches!(verb.as_str(), "convert" | "converts");
        let action = if converts { Action::Read } else { is_order.then_some(Action::Change)? };
        Some((action, Evidence::Description(verb.clone())))
    })
}

fn opening_verb(tool: &Tool) -> Option<(String, Action)> {
    let sentence = sentences(tool.description.known()?).next()?;
    let is_filler = |word: &str| {
        matches!(word, "this" | "tool" | "use" | "to" | "will" | "a" | "that" | "helps" | "you") || word.ends_with("ly")
    };
    let mut opening = words(sentence)
        .take(OPENING_WORDS + 1)
        .skip_while(|word| is_filler(word) && word != "apply" && word != "reply");
    let first = action_of_form(&opening.next()?)?;
    let second = match opening.next().as_deref() {
        Some("in" | "out") if first.0 == "check" => {
            opening.next().filter(|next| matches!(next.as_str(), "a" | "an")).map(|_| (first.0.clone(), Action::Change))
        }
        Some("to") if first.0 == "return" => Some((first.0.clone(), Action::Change)),
        // "Show or hide" does both.
        Some("or") => opening.next().and_then(|word| action_of_form(&word)),
        _ => None,
    };
    Some(second.filter(|second| second.1 > first.1).unwrap_or(first))
}

/// A verb, also in the third person, with its plain form.
fn action_of_form(word: &str) -> Option<(String, Action)> {
    let plural = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let forms = [Some(word), word.strip_suffix('s'), word.strip_suffix("es"), plural.as_deref()];
    forms.into_iter().flatten().find_map(|form| Some((form.to_owned(), action_of_word(form)?)))
}
