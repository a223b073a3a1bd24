//! Tells which of a project's programs concern one of its servers.

use rustc_hash::FxHashSet;

use super::registry::Registry;
use crate::base::{FileId, Span};
use crate::eval::{Event, EventKind};
use crate::model::Server;

pub(super) struct Programs {
    /// Where each server is made.
    pub anchors: Vec<Span>,
    /// The outermost call by which a program starts a server, with that server's anchor.
    starts: Vec<(Span, Span)>,
}

impl Programs {
    pub(super) fn of<'a>(registry: &Registry<'a>, events: &[Event<'a>]) -> Self {
        let start = |event: &Event<'a>| {
            let EventKind::Call(call) = event.kind else { return None };
            let (receiver, _) = call.method().filter(|(_, name)| matches!(*name, "connect" | "run" | "start"))?;
            let id = registry.known_server(receiver)?;
            Some((event.entry(), registry.server(id).anchor?))
        };
        let anchors = registry.servers.borrow().iter().filter_map(|server| server.anchor).collect();
        Self { anchors, starts: events.iter().filter_map(start).collect() }
    }

    /// What start-up does, less the programs that are for other servers, in files that hold nothing of this one.
    pub(super) fn events_of<'a>(&self, server: &Server, events: &[Event<'a>]) -> Vec<Event<'a>> {
        let own: FxHashSet<_> =
            server.tools.iter().map(|tool| tool.origin.anchor.file).chain([server.anchor.file]).collect();
        let is_foreign = |file| !own.contains(&file) && self.is_for_others(file, server);
        let is_own_program = |event: &&Event<'a>| own.contains(&event.span.file) || !is_foreign(event.entry().file);
        events.iter().filter(is_own_program).copied().collect()
    }

    /// Whether `program` starts a server that no other does.
    pub(super) fn is_sole_start(&self, program: FileId) -> bool {
        let is_alone =
            |anchor: &Span| self.starts.iter().all(|(start, other)| start.file == program || other != anchor);
        self.starts.iter().any(|(start, anchor)| start.file == program && is_alone(anchor))
    }

    pub(super) fn has_start_in(&self, file: FileId) -> bool {
        self.starts.iter().any(|(call, _)| call.file == file)
    }

    /// The call that starts the server at `anchor`, if no other does.
    pub(super) fn only_start(&self, anchor: Span) -> Option<Span> {
        let mut calls = self.starts.iter().filter(|(_, started)| *started == anchor).map(|(call, _)| *call);
        calls.next().filter(|first| calls.all(|other| other == *first))
    }

    fn is_for_others(&self, program: FileId, server: &Server) -> bool {
        let mut started = self.starts.iter().filter(|(start, _)| start.file == program).peekable();
        self.anchors.iter().any(|anchor| anchor.file == program)
            || (started.peek().is_some() && started.all(|(_, anchor)| !anchor.touches(server.anchor)))
    }
}
