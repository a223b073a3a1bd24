//! Summarises what each handler does, and infers its effect.
//!
//! The evaluator runs each handler on unknown arguments. Everything here reads the trace of that run.

mod bulk;
mod claims;
mod deadlines;
mod dispatch;
mod effects;
mod envelope;
mod failures;
mod free_text;
mod guards;
mod hazards;
mod http;
mod incidental;
mod infer;
mod memory;
mod operation;
mod outcomes;
mod prints;
mod process;
mod proof;
mod protocol;
mod returns;
mod run;
mod secrets;
mod shape;
mod signs;
mod sinks;
mod slices;
mod sql;
mod start_up;
mod stated;
mod text;
mod unlisted;
mod unreachable;
mod uses;
mod validators;
mod vetting;
mod wording;

use rustc_hash::{FxHashMap, FxHashSet};

use self::dispatch::Candidate;
use self::memory::Kept;
pub(crate) use self::memory::{Memory, Recall};
use self::run::Run;
use self::unlisted::settle_dispatch;
use self::uses::Reach;
use crate::base::{Span, WorkingOn, checkpoint};
use crate::eval::{Arguments, Dispatch, Evaluator, Event, EventKind, Scope, Value, Write};
use crate::model::{Action, Behaviour, FeatureUse, Sdk, Server, Subject, Tool};

pub(crate) use self::incidental::is_set_up;
pub(crate) use self::infer::infer_effect;
pub(crate) use self::operation::may_act;
pub(crate) use self::text::sure_outline;

/// The call that an SDK makes when a tool is called.
#[derive(Clone)]
pub(crate) struct Invocation<'a> {
    /// The handler inside the project's own wrappers, or the dispatcher of all tools.
    pub callee: Value<'a>,
    /// Built from [`Evaluator::input`], the tool's name, and unknowns for the SDK's own objects.
    pub args: Arguments<'a>,
    pub scope: &'a Scope<'a>,
    /// Set when `callee` serves every tool.
    pub dispatch: Option<Dispatch<'a>>,
    /// Functions that the SDK calls first, with the same arguments.
    pub before: Vec<Value<'a>>,
}

/// What happened when one tool was called.
struct Trace<'i, 'a> {
    invocation: &'i Invocation<'a>,
    events: Vec<Event<'a>>,
    is_cut_short: bool,
    reading: Reading,
}

/// What is kept of a trace.
#[derive(Clone, Debug)]
struct Reading {
    candidates: Vec<Candidate>,
    is_dispatched: bool,
    /// Where each list or table that it changes was made.
    changed_tables: Vec<Span>,
    /// The functions that it went through, and the sentences of start-up that it read.
    sources: Vec<Span>,
    summary: Option<Summary>,
}

#[derive(Clone, Debug)]
struct Summary {
    behaviour: Behaviour,
    features: Vec<FeatureUse>,
    /// The tables that were taken for constant. It is wrong if a later tool changes one.
    trusted_tables: Vec<Span>,
}

/// What happens around the handlers.
#[derive(Clone, Copy)]
pub(crate) struct StartUp<'s, 'a> {
    /// What the whole project does outside handlers.
    pub events: &'s [Event<'a>],
    pub lifespan: Option<Value<'a>>,
    /// Each variable that is given a request's credential and outlives the request, with that assignment.
    pub credential_stores: &'s [(String, Span)],
}

/// What the reading of one definition's handler goes by.
#[derive(Clone, Copy)]
struct Setting<'s> {
    sdk: &'s Sdk,
    subject: Subject,
    tool: &'s Tool,
    credential_stores: &'s [(String, Span)],
}

/// Fills in the server's runtime, and each definition's behaviour. `invocations` has an entry for each of
/// [`Server::handled`]. A handler that `recall` has, and that no edit has reached, is not read again.
pub(crate) fn summarise<'a>(
    evaluator: &mut Evaluator<'a>,
    server: &mut Server,
    invocations: &[Option<Invocation<'a>>],
    start_up: StartUp<'_, 'a>,
    recall: Recall<'_>,
) -> Memory {
    let off_stdio = start_up::read(evaluator, server, start_up.events);
    let setting =
        |(subject, tool)| Setting { sdk: &server.sdk, subject, tool, credential_stores: start_up.credential_stores };
    let settings: Vec<_> = server.handled().map(setting).collect();
    let kept = recall.still_true(evaluator, server).unwrap_or_default();
    let (mut readings, is_unfinished) = read_all(evaluator, &settings, invocations, kept, recall.is_last_round());
    let memory = Memory::of(evaluator, server, readings.clone(), is_unfinished);

    let files = readings.iter().flatten().flat_map(|reading| &reading.candidates).map(|it| it.span.file).collect();
    let prints = start_up::early_prints(evaluator, server, start_up.lifespan, &files);
    server.runtime.hazards.extend(prints);
    let summaries: Vec<_> = readings.iter_mut().map(|reading| reading.as_mut()?.summary.take()).collect();
    server.runtime.features.extend(summaries.iter().flatten().flat_map(|summary| summary.features.clone()));
    for (definition, summary) in server.handled_mut().zip(summaries) {
        definition.behaviour = summary.map(|summary| summary.behaviour);
    }
    readings.truncate(server.tools.len());
    settle_dispatch(evaluator, server, &readings);
    prints::drop_harmless(evaluator, server, &off_stdio);
    prints::note_those_of_other_programs(evaluator, server);
    for tool in &mut server.tools {
        tool.effect = infer_effect(tool);
    }
    let functions = readings.iter().map(|reading| reading.as_ref().map_or(&[][..], |it| &it.sources));
    infer::doubt_callers_of_writers(&mut server.tools, functions);
    memory
}

/// What the handlers show together. Each one's summary goes by it.
#[derive(Default)]
struct Together {
    changed_tables: FxHashSet<Span>,
    /// How many definitions go through each candidate.
    visitors: FxHashMap<Span, usize>,
}

impl Together {
    fn add(&mut self, reading: &Reading) {
        self.changed_tables.extend(&reading.changed_tables);
        reading.candidates.iter().for_each(|candidate| *self.visitors.entry(candidate.span).or_default() += 1);
    }

    fn handler(&self, tool: &Tool, reading: &Reading) -> Option<Span> {
        dispatch::handler(tool, &reading.candidates, &self.visitors)
    }

    /// Whether a summary that was made earlier would come out the same now.
    fn upholds(&self, tool: &Tool, reading: &Reading) -> bool {
        let summary = reading.summary.as_ref();
        summary.map(|summary| summary.behaviour.handler) == self.handler(tool, reading)
            && !summary.iter().flat_map(|it| &it.trusted_tables).any(|table| self.changed_tables.contains(table))
    }
}

/// Reads the handlers that are not `kept`, and tells whether the evaluator was worn before it got to all.
///
/// Each trace is read at once, by what the handlers before it have shown. The few that later ones belie are traced again.
fn read_all<'a>(
    evaluator: &mut Evaluator<'a>,
    settings: &[Setting<'_>],
    invocations: &[Option<Invocation<'a>>],
    Kept { mut readings, changed_tables: changed_before }: Kept,
    is_last_round: bool,
) -> (Vec<Option<Reading>>, bool) {
    readings.resize(settings.len(), None);
    let mut together = Together::default();
    readings.iter().flatten().for_each(|reading| together.add(reading));
    let kept: Vec<_> = readings.iter().map(Option::is_some).collect();
    let (mut is_unfinished, mut has_read) = (false, false);
    for is_second_look in [false, true] {
        for ((setting, invocation), reading) in settings.iter().zip(invocations).zip(&mut readings) {
            let is_due = reading.as_ref().is_none_or(|it| is_second_look && !together.upholds(setting.tool, it));
            let Some(invocation) = invocation.as_ref().filter(|_| is_due) else { continue };
            is_unfinished |= has_read && !is_last_round && evaluator.is_worn();
            if is_unfinished {
                break;
            }
            has_read = true;
            let mut trace = trace(evaluator, setting.tool, invocation);
            if reading.is_none() {
                together.add(&trace.reading);
            }
            let handler = together.handler(setting.tool, &trace.reading);
            let summary = handler.map(|it| read(evaluator, *setting, &mut trace, it, &together.changed_tables));
            *reading = Some(Reading { summary, ..trace.reading });
        }
        // A kept handler took a table for unknown that no other changes any more.
        if !is_second_look && !changed_before.iter().all(|table| together.changed_tables.contains(table)) {
            let kept = readings.iter_mut().zip(&kept).filter(|(_, is_kept)| **is_kept);
            kept.flat_map(|(reading, _)| reading).for_each(|reading| reading.summary = None);
        }
    }
    (readings, is_unfinished)
}

impl<'a> Invocation<'a> {
    /// Gives whether it ran out of steps.
    fn make(&self, evaluator: &mut Evaluator<'a>) -> bool {
        for function in [&self.callee].into_iter().chain(&self.before) {
            evaluator.try_call(*function, self.args, self.scope, function.span);
        }
        evaluator.is_out_of_steps()
    }
}

fn required_inputs(tool: &Tool) -> Vec<String> {
    let required = tool.parameters().into_iter().filter(|it| it.depth == 0 && it.required == Some(true));
    required.map(|parameter| parameter.path).collect()
}

fn trace<'i, 'a>(evaluator: &mut Evaluator<'a>, tool: &Tool, invocation: &'i Invocation<'a>) -> Trace<'i, 'a> {
    checkpoint();
    tracing::debug!(name = tool.name, "handler read");
    evaluator.handler_sources.clear();
    let dispatch = &invocation.dispatch;
    let (is_cut_short, events) =
        evaluator.run_handler(dispatch.clone(), required_inputs(tool), |evaluator| invocation.make(evaluator));
    let is_dispatched = dispatch.is_some();
    let is_astray = is_dispatched && dispatch::is_astray(tool, &events);
    let reading = Reading {
        candidates: if is_astray { Vec::new() } else { dispatch::candidates(&events, is_dispatched) },
        is_dispatched,
        changed_tables: changed_tables(&events).collect(),
        sources: evaluator.handler_sources.drain().collect(),
        summary: None,
    };
    Trace { invocation, events, is_cut_short, reading }
}

/// Where each list or table that these events change was made.
fn changed_tables(events: &[Event<'_>]) -> impl Iterator<Item = Span> {
    events.iter().filter_map(|event| match event.kind {
        EventKind::Write(Write { target, .. }) => Some(target.object().map_or(target.span, |object| object.span)),
        _ => None,
    })
}

fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    setting: Setting<'_>,
    trace: &mut Trace<'_, 'a>,
    handler: Span,
    changed_tables: &FxHashSet<Span>,
) -> Summary {
    checkpoint();
    let Setting { tool, subject, .. } = setting;
    let _blame = WorkingOn(tool.origin.anchor.file);
    let convention = &tool.origin.convention;
    let is_caller_known =
        !convention.is_called_unseen && (!convention.is_listed_by_hand || trace.reading.is_dispatched);
    let run = Run::new(evaluator, setting, &trace.events, handler, is_caller_known, changed_tables);
    let mut summary = summary(&run, trace, setting.credential_stores);
    drop(run);
    if subject.tool().is_some() && proof::seems_harmless(&summary.behaviour) {
        let invocation = trace.invocation;
        evaluator.handler_sources.clear();
        let (is_cut_short, events) =
            evaluator
                .run_handler_in_doubt(invocation.dispatch.clone(), required_inputs(tool), |it| invocation.make(it));
        trace.reading.sources.extend(evaluator.handler_sources.drain());
        let run = Run::new(evaluator, setting, &events, handler, is_caller_known, changed_tables);
        run.confirm(is_cut_short, &mut summary.behaviour);
    }
    summary
}

fn summary<'a>(run: &Run<'_, 'a>, trace: &Trace<'_, 'a>, credential_stores: &[(String, Span)]) -> Summary {
    let sites = run.call_sites();
    let mut outcomes = run.outcomes();
    if run.checks_size() {
        outcomes.returns.iter_mut().for_each(|result| result.tells_of_more = true);
    }
    if !run.is_caller_known {
        outcomes.allow_for_unseen_caller();
    }
    if trace.is_cut_short {
        outcomes.allow_for_more(run.handler, run.declared_shape());
    }
    let mut uses = run.limits(&outcomes.refusals, &sites);
    run.add_decodings(&outcomes.refusals, &sites, &mut uses);
    run.add_cuts(&sites, &mut uses);
    run.add_sinks(&sites, &mut uses);
    let reach = run.add_reads(&sites, &mut uses);
    run.allow_for_validators(&mut uses);
    let stopped_at = run.first_unread_call().or(trace.is_cut_short.then_some(run.handler));
    let is_read_whole = stopped_at.is_none();
    let effects = run.effects(&sites);
    let is_complete = is_read_whole && sites.iter().all(|site| site.operation.is_known());
    let answers = outcomes.returns.iter().any(|result| result.span.start != result.span.end);
    let has_own_branch = trace.reading.candidates.iter().any(|candidate| candidate.dispatcher.is_some());
    let acts = effects.iter().any(|effect| !effect.is_incidental && effect.action > Action::Read);
    let is_undispatched = trace.reading.is_dispatched
        && is_read_whole
        && !(has_own_branch || answers || acts || reach == Reach::Escaped)
        && uses.is_empty();
    let only_fails = outcomes.returns.is_empty();
    let mut hazards = run.hazards(&sites);
    hazards.extend(run.missing_deadlines(&sites));
    hazards.extend(run.protocol_hazards(&sites, &effects));
    hazards.extend(run.byte_cuts(&sites));
    hazards.extend(run.leaked_secrets(&outcomes.values, &outcomes.failures, &sites));
    hazards.extend(run.shared_credentials(credential_stores, &sites));

    let behaviour = Behaviour {
        handler: run.handler,
        stopped_at,
        only_computes: is_read_whole
            && effects.is_empty()
            && sites.iter().all(|site| site.operation.is_known() || site.is_plain_function())
            && !only_fails
            && !is_undispatched,
        adds_up: effects.is_empty() && outcomes.values.iter().any(|result| run.is_sum(*result)),
        is_complete: is_complete && !is_undispatched && !only_fails,
        may_write: false,
        awaits_unknown_work: sites.iter().any(|site| run.is_unknown_work(site)),
        effects,
        bulk: run.bulk(&outcomes.values, &sites),
        synchronous_calls: run.synchronous_calls(&outcomes),
        returns: outcomes.returns,
        failures: outcomes.failures,
        uses,
        // A handler that only ever fails has no use for its arguments.
        arguments_escape: reach != Reach::Followed || trace.is_cut_short || is_undispatched || only_fails,
        parses_arguments: run.events.iter().any(|event| matches!(event.kind, EventKind::InputsChecked)),
        hazards,
        error_data: outcomes.error_data,
        prompt_texts: run.prompt_texts(),
        is_undispatched,
    };
    Summary { behaviour, features: run.features(&sites), trusted_tables: run.trusted_tables.take() }
}
