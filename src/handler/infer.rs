//! Judges what a tool does to the world, without its declared hints: else a hint could be set to dodge a rule.

use rustc_hash::FxHashSet;

use super::stated::{
    leaning_of, may_act_on_an_application, names_a_report, offers_any_sql, stated_action, writing_choice,
    writing_option,
};
use crate::base::Span;
use crate::model::{
    Action, Effect, EffectDetail, EffectKind, Evidence, Guard, InferredEffect, Sink, Target, Tool, UseKind,
};
use crate::text::{has_any, name_words, verb_in};

/// Verbs that may mean no more than building the tool's own result.
const MAKES_A_RESULT: &[&str] = &["generate", "export", "crawl", "process", "handle"];
/// Verbs that read in a function, and write in an application that a tool drives.
const OFTEN_WRITE: &[&str] = &["format", "select", "load", "render"];

/// Judges a tool by its behaviour, if that is known, and by its name and description.
pub(crate) fn infer_effect(tool: &Tool) -> InferredEffect {
    let all = tool.behaviour.iter().flat_map(|behaviour| &behaviour.effects);
    let lasting: Vec<&Effect> = all.filter(|effect| !effect.is_incidental).collect();
    let is_complete = tool.behaviour.as_ref().is_some_and(|behaviour| behaviour.is_complete);
    let gravest = |wanted: fn(&Effect) -> bool| {
        let rank = |effect: &&Effect| {
            // A file that is read beside a request or a query most often holds settings.
            let is_side_read = effect.action == Action::Read && effect.target == Target::File;
            (
                effect.target == Target::Memory,
                effect.only_with.is_some(),
                std::cmp::Reverse(effect.action),
                // A folder is mostly made for the write that follows.
                is_side_read || effect.detail == EffectDetail::Folder,
            )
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
    let suspected = gravest(|effect| effect.action > Action::Read);
    let runs_any_statement =
        is_open(Sink::Statement) || ((!is_complete || suspected.is_some()) && offers_any_sql(tool));
    let is_named_to_run =
        verb_in(&name_words(&tool.name)).is_some_and(|(_, action)| action == Action::Run) && !names_a_report(tool);
    let runs_any_code = (is_named_to_run || gravest(|effect| effect.detail == EffectDetail::Eval).is_some())
        && (is_open(Sink::Shell) || is_open(Sink::RemoteShell));
    let said = stated_action(tool).map(qualified).map(|said| match &said.1 {
        Evidence::Name(verb) if verb == "query" && runs_any_statement => (Action::Run, said.1),
        _ if runs_any_code && said.0 == Action::Read => (Action::Run, said.1),
        _ => said,
    });
    let read = gravest(|effect| effect.action == Action::Read);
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
    let only_adds_up = tool.behaviour.as_ref().is_some_and(|behaviour| behaviour.only_computes && behaviour.adds_up);
    let reaches_out = lasting.iter().any(|effect| effect.reaches_out());
    let is_injectable = [Sink::Shell, Sink::RemoteShell, Sink::Sql].into_iter().any(is_open);
    let is_harmless = is_complete && suspected.is_none() && aside.is_none() && !is_injectable;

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
                let by_name = leaning_of(tool).map(qualified).or_else(|| writing_choice(tool));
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
