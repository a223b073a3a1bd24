//! Judges what a tool does to the world, without its declared hints.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::base::Span;
use crate::model::{
    Action, Behaviour, Effect, EffectDetail, EffectKind, Evidence, Guard, InferredEffect, Json, Parameter, Sink,
    Target, Tool, UseKind,
};
use crate::text::{Vocabulary, action_of_word, has_any, leaning_verb, name_words, sentences, verb_in, words};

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
static PLACES: Vocabulary = Vocabulary::new("dir directory folder path file");
/// Verbs that may mean no more than building the tool's own result.
const MAKES_A_RESULT: &[&str] = &["generate", "export", "crawl", "process", "handle"];
/// Verbs that read in a function, and write in an application that a tool drives.
const OFTEN_WRITE: &[&str] = &["format", "select", "load", "render"];
/// Enough of a description to hold its main verb.
const OPENING_WORDS: usize = 4;

/// Judges a tool by its behaviour, if that is known, and by its name and description.
pub(crate) fn infer_effect(tool: &Tool) -> InferredEffect {
    let all = tool.behaviour.iter().flat_map(|behaviour| &behaviour.effects);
    let lasting: Vec<&Effect> = all.filter(|effect| !effect.is_incidental).collect();
    let is_complete = tool.behaviour.as_ref().is_some_and(|behaviour| behaviour.is_complete);
    let gravest = |wanted: fn(&Effect) -> bool| {
        let rank = |effect: &&Effect| {
            (effect.target == Target::Memory, effect.only_with.is_some(), std::cmp::Reverse(effect.action))
        };
        lasting.iter().copied().filter(|effect| wanted(effect)).min_by_key(rank)
    };
    let seen = |effect: &Effect| Evidence::Effect(effect.clone());
    let qualified = |said: (Action, Evidence)| match said.0 {
        Action::Read => writing_option(tool).or_else(|| writing_choice(tool)).unwrap_or(said),
        _ => said,
    };
    // "Query" promises nothing about a statement that the caller writes.
    let is_open = |sink| {
        let mut uses = tool.behaviour.iter().flat_map(|behaviour| &behaviour.uses);
        uses.any(|it| it.kind == UseKind::Reaches(sink, Guard::Open))
    };
    let runs_any_statement = is_open(Sink::Statement) || (!is_complete && offers_any_sql(tool));
    let is_named_to_run =
        verb_in(&name_words(&tool.name)).is_some_and(|(_, action)| action == Action::Run) && !names_a_report(tool);
    let runs_any_code =
        (is_named_to_run || gravest(|effect| effect.detail == EffectDetail::Eval).is_some()) && is_open(Sink::Shell);
    let said = stated_action(tool).map(qualified).map(|said| match &said.1 {
        Evidence::Name(verb) if verb == "query" && runs_any_statement => (Action::Run, said.1),
        _ if runs_any_code && said.0 == Action::Read => (Action::Run, said.1),
        _ => said,
    });
    let read = gravest(|effect| effect.action == Action::Read);
    let suspected = gravest(|effect| effect.action > Action::Read);
    // What passes for a cache or a temporary file may be the work itself.
    let aside = tool
        .behaviour
        .iter()
        .flat_map(|behaviour| &behaviour.effects)
        .find(|effect| effect.is_incidental && effect.action > Action::Read && effect.target != Target::Memory);
    let only_computes = tool
        .behaviour
        .as_ref()
        .is_some_and(|behaviour| behaviour.only_computes && behaviour.returns.iter().any(|result| result.may_identify));
    let only_adds_up = tool
        .behaviour
        .as_ref()
        .is_some_and(|behaviour| behaviour.only_computes && behaviour.returns.iter().any(|result| result.is_sum));
    let reaches_out = lasting.iter().any(|effect| effect.reaches_out());
    let is_harmless = is_complete && suspected.is_none() && aside.is_none();

    let (action, evidence, is_proven) =
        match (gravest(|effect| effect.is_certain && effect.action >= Action::Add), said) {
            (Some(write), said) => {
                // What leaves the server's memory while other things enter it is bookkeeping.
                let is_churn = write.target == Target::Memory
                    && lasting.iter().any(|effect| effect.target == Target::Memory && effect.action < Action::Delete);
                let done = if is_churn { write.action.min(Action::Change) } else { write.action };
                let action = said.as_ref().map_or(done, |(action, _)| done.max(*action));
                (Some(action), [seen(write)].into_iter().chain(said.map(|said| said.1)).collect(), true)
            }
            (_, Some((Action::Read, said))) if !is_harmless && may_act_on_an_application(tool, &said, suspected) => {
                (None, Vec::new(), false)
            }
            (_, Some((Action::Read, said))) => {
                // A call that is only named like a lookup, such as one for a token, says less than the tool's own name.
                let read = gravest(|effect| effect.action == Action::Read && effect.is_certain);
                // So does a look at a file or for a program, beside code that was not understood.
                let read =
                    read.filter(|effect| is_complete || !matches!(effect.target, Target::File | Target::Process));
                (Some(Action::Read), read.map(seen).into_iter().chain([said]).collect(), is_harmless)
            }
            (_, Some((Action::Add, _))) if only_adds_up && is_harmless => {
                (Some(Action::Read), vec![Evidence::OnlyComputes], true)
            }
            // Its verb may be a noun, as in `archive_stats`, or speak of its result. A GET may still act.
            (_, Some((Action::Add | Action::Change, Evidence::Name(_))))
                if is_harmless && read.is_some() && (names_a_report(tool) || !reaches_out) =>
            {
                (None, Vec::new(), false)
            }
            // Its verb speaks of what it does to the value that it returns.
            (_, Some((Action::Add | Action::Change, _))) if only_computes => (None, Vec::new(), false),
            (_, None) if only_computes && !is_harmless => (None, Vec::new(), false),
            (_, Some((Action::Run, _)) | None) if is_harmless && writing_option(tool).is_none() => {
                // Devices and old services take orders by GET, and nothing here says that this is a question.
                let may_be_an_order = read.is_some_and(|it| it.target == Target::Network)
                    && leaning_of(tool).is_none_or(|(action, _)| action > Action::Read);
                (Some(Action::Read), vec![read.map_or(Evidence::OnlyComputes, seen)], !may_be_an_order)
            }
            (_, Some((action, said))) => (Some(action), suspected.map(seen).into_iter().chain([said]).collect(), false),
            (_, None) => {
                let by_name = leaning_of(tool).map(qualified);
                // Writers look things up too, so beside code that was not understood a lookup says little.
                let is_writer = by_name.as_ref().is_some_and(|(action, _)| *action > Action::Read)
                    && !has_any(&name_words(&tool.name), MAKES_A_RESULT);
                let does_more = is_writer || tool.behaviour.as_ref().is_some_and(|it| it.awaits_unknown_work);
                let says_much = |read: &&Effect| is_complete || (!does_more && read.target != Target::File);
                let read = read.filter(says_much).filter(|_| suspected.is_none() && !runs_any_statement);
                // A verb that goes either way says nothing against a call that may do anything.
                let words = name_words(&tool.name);
                let keeps_result =
                    || tool.behaviour.iter().flat_map(|it| &it.effects).any(|it| it.action > Action::Read);
                let may_write = has_any(&words, OFTEN_WRITE) || (has_any(&words, &["convert"]) && keeps_result());
                let is_read_or_trusted = is_complete || !may_write;
                // A download's file is its work, also in a folder for temporary ones.
                let download = aside.filter(|effect| effect.target == Target::File && has_any(&words, &["download"]));
                // Helpers of writers ask for things too.
                let read =
                    read.filter(|effect| effect.is_certain || (is_read_or_trusted && tool.has_in_handler(effect)));
                let fetches = read.filter(|effect| effect.target != Target::File);
                let by_code = suspected.filter(|effect| effect.action != Action::Run).or(download).or(fetches);
                let by_hint = aside.filter(|effect| effect.action > Action::Add && effect.is_certain).or(read);
                let of_effect = |effect: &Effect| (effect.action, seen(effect));
                let by_name =
                    by_name.filter(|(action, _)| *action > Action::Read || (suspected.is_none() && is_read_or_trusted));
                let guess = by_code.map(of_effect).or(by_name).or(by_hint.map(of_effect)).map(qualified);
                (guess.as_ref().map(|guess| guess.0), guess.into_iter().map(|guess| guess.1).collect(), false)
            }
        };
    let may_hide_a_write = tool.behaviour.as_ref().is_some_and(|it| it.stopped_at.is_some() || it.may_write);
    let kind = match action {
        None => EffectKind::Unknown,
        Some(Action::Read) if may_hide_a_write => return InferredEffect::default(),
        Some(Action::Read) => EffectKind::Read,
        Some(Action::Overwrite | Action::Delete) => EffectKind::Destroy,
        Some(_) => EffectKind::Write,
    };
    let runs_anything = lasting.iter().any(|effect| effect.target == Target::Process);
    let is_open_world = if reaches_out { Some(true) } else { (is_complete && !runs_anything).then_some(false) };
    let may_destroy = matches!(action, Some(Action::Run | Action::Change | Action::Overwrite | Action::Delete));
    InferredEffect { kind, evidence, is_proven, is_open_world, may_destroy }
}

/// Whether a tool takes a statement, and its text sets no limit to what that may do.
fn offers_any_sql(tool: &Tool) -> bool {
    let text: Vec<_> = tool.description.known().into_iter().flat_map(|text| words(text)).collect();
    let takes = |name: &str| tool.parameters().iter().any(|parameter| parameter.name == name);
    (takes("sql") || (takes("query") && has_any(&text, &["sql"])))
        && !has_any(&text, &["read", "readonly", "select", "only"])
}

/// A guess that a tool only reads does not stand when it calls a tool that is named for a write. `functions` has
/// those that each tool goes through.
pub(super) fn doubt_callers_of_writers<'f>(tools: &mut [Tool], functions: impl Iterator<Item = &'f [Span]>) {
    let own_handler = |tool: &Tool| {
        let handler = tool.behaviour.as_ref()?.handler;
        let (_, action) = verb_in(&name_words(&tool.name))?;
        let writes = action >= Action::Add && matches!(tool.effect.kind, EffectKind::Write | EffectKind::Destroy);
        (writes && tool.origin.signature.is_some_and(|own| handler.contains(own))).then_some(handler)
    };
    let writers: FxHashSet<Span> = tools.iter().filter_map(own_handler).collect();
    for (tool, functions) in tools.iter_mut().zip(functions) {
        let Some(behaviour) = tool.behaviour.as_ref().filter(|behaviour| !behaviour.is_complete) else { continue };
        let is_writer = |function: &Span| *function != behaviour.handler && writers.contains(function);
        if tool.effect.kind == EffectKind::Read && functions.iter().any(is_writer) {
            tool.effect = InferredEffect::default();
        }
    }
}

/// Whether a verb of reading may here name a command, as in `timeline_detect_cuts`, or the text or the handler
/// adds one that writes.
fn may_act_on_an_application(tool: &Tool, said: &Evidence, suspected: Option<&Effect>) -> bool {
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
    saves_itself
        || files_it
        || shows_on_a_device
        || (COMMANDS_TOO.has(verb) && (!leads || suspected.is_some()))
        || (adds_a_write && (matches!(said, Evidence::Description(_)) || opening[1] == "and"))
}

/// What the name says that the tool does, else what the description opens with.
fn stated_action(tool: &Tool) -> Option<(Action, Evidence)> {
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
        (Some((Action::Read, Evidence::Name(verb))), described) if !leads && has_noun(tool, &verb) => {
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

fn names_a_report(tool: &Tool) -> bool {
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
fn writing_option(tool: &Tool) -> Option<(Action, Evidence)> {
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
fn writing_choice(tool: &Tool) -> Option<(Action, Evidence)> {
    let parameters = tool.parameters();
    let picker = parameters.iter().find(|parameter| {
        parameter.depth == 0
            && matches!(parameter.name.trim_end_matches("_type"), "action" | "operation" | "op" | "command" | "method")
    })?;
    let listed =
        picker.schema.member("enum").into_iter().flat_map(|all| all.value.items()).filter_map(|it| it.as_str());
    let uses = tool.behaviour.iter().flat_map(|behaviour| &behaviour.uses).filter(|it| it.parameter == picker.path);
    let compared = uses.flat_map(|it| if let UseKind::OneOf { choices, .. } = &it.kind { &choices[..] } else { &[] });
    let choices = listed.chain(compared.map(String::as_str));
    let actions = choices.filter_map(|choice| Some((action_of_word(name_words(choice).first()?)?, choice)));
    let (action, choice) = actions.filter(|(action, _)| *action >= Action::Add).max()?;
    Some((action, Evidence::Choice(choice.into())))
}

/// What a verb that goes either way suggests. Verbs of reading are few, so one that is in no table, as
/// in "Banish a user", is taken to write.
fn leaning_of(tool: &Tool) -> Option<(Action, Evidence)> {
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
