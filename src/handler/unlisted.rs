//! Holds a dispatcher's branches against the tools that are listed.

use rustc_hash::FxHashSet;

use super::{Reading, dispatch};
use crate::base::Span;
use crate::eval::Evaluator;
use crate::model::Server;
use crate::syntax::{ir, outline};
use crate::text::ends_in_words;

/// So many branches may be left over in a dispatcher of any size.
const MAX_SPARE: usize = 3;

/// Keeps a missing branch only where the dispatcher was seen to work, and finds spare branches.
pub(super) fn settle_dispatch(evaluator: &Evaluator<'_>, server: &mut Server, readings: &[Option<Reading>]) {
    let served = server.tools.iter().zip(readings).filter_map(|(tool, reading)| {
        let (behaviour, reading) = tool.behaviour.as_ref().zip(reading.as_ref())?;
        let is_answered = !behaviour.is_undispatched && !behaviour.returns.is_empty();
        (is_answered && reading.is_dispatched).then_some(reading.candidates.first()?.span)
    });
    let working: FxHashSet<Span> = served.collect();
    let is_alone = server.tools.len() == 1;
    for (tool, reading) in server.tools.iter_mut().zip(readings) {
        let entry = reading.as_ref().and_then(|reading| reading.candidates.first());
        let is_understood = is_alone || entry.is_some_and(|entry| working.contains(&entry.span));
        // A function that no other tool reaches was chosen for this one, though no branch was seen to be taken.
        let is_its_own = |handler: Span| {
            let visitors =
                readings.iter().flatten().filter(|other| other.candidates.iter().any(|it| it.span == handler));
            entry.is_some_and(|entry| entry.span != handler) && !is_alone && visitors.count() == 1
        };
        tool.behaviour.take_if(|it| it.is_undispatched && (!is_understood || is_its_own(it.handler)));
    }
    let cases: Vec<_> = readings
        .iter()
        .flatten()
        .flat_map(|reading| &reading.candidates)
        .filter_map(|case| Some((case.span, case.dispatcher?)))
        .collect();
    let taken = cases.iter().map(|(span, _)| *span).collect();
    let mut searched = FxHashSet::default();
    let names: FxHashSet<&str> = server.tools.iter().map(|tool| tool.name.as_str()).collect();
    let is_listed = |label: &str| {
        names.contains(label)
            || names.contains(&*label.replace('_', "-"))
            || names.iter().any(|name| ends_in_words(name, label))
    };
    for (_, dispatcher) in
        cases.iter().filter(|(_, function)| server.generated.is_empty() && searched.insert(*function))
    {
        let Some(dispatcher) = function_at(evaluator, *dispatcher) else { continue };
        let branches = dispatch::sibling_labels(dispatcher, &taken);
        // Labels of which most name no tool are keys of another kind.
        let unknown = branches.iter().filter(|labels| labels.iter().all(|(label, _)| !is_listed(label))).count();
        if unknown > MAX_SPARE && unknown * 2 > branches.len() {
            continue;
        }
        for labels in branches {
            let is_spare = labels.iter().all(|(label, _)| !is_listed(label) && !is_written_twice(evaluator, label));
            let spare = labels.first().filter(|_| is_spare);
            server.runtime.unlisted.extend(spare.map(|(label, span)| ((*label).to_owned(), *span)));
        }
    }
}

/// Whether a label also stands elsewhere, perhaps in a definition that was not found.
fn is_written_twice(evaluator: &Evaluator<'_>, label: &str) -> bool {
    let quoted = [format!("\"{label}\""), format!("'{label}'")];
    let sources = evaluator.files_read.iter().filter_map(|path| evaluator.workspace.read(path).ok());
    let places = sources.flat_map(|source| quoted.clone().map(|text| evaluator.workspace.find_in_code(&source, &text)));
    places.flatten().nth(1).is_some()
}

fn function_at<'a>(evaluator: &Evaluator<'a>, span: Span) -> Option<&'a ir::Function> {
    outline::functions_around(evaluator.lowered(span.file)?, span).pop()
}
