//! One bounded partial evaluator for all languages.
//!
//! It walks the lowered form as an interpreter would, with three differences. What it cannot work
//! out becomes a [`Term`] that remembers how it was made. A branch that it cannot decide is taken
//! both ways. And a library is never entered: calls into one go to the [`Host`], or else become
//! terms and [`Event`]s.

mod arguments;
mod branch;
mod budget;
mod builtins;
mod call;
mod class;
mod control;
mod conventions;
mod doubt;
mod expr;
mod function;
mod heap;
mod import;
mod input;
mod instance;
mod kept;
mod language;
mod loops;
mod member;
mod module;
mod operators;
mod pattern;
mod scope;
mod state;
mod summary;
mod table;
mod trace;
mod typed;
mod value;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use bumpalo::Bump;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use self::arguments::{Argument, Arguments, Passing, param_name};
pub(crate) use self::budget::PATIENCE;
pub(crate) use self::class::Class;
pub(crate) use self::conventions::{Conventions, ModelBase, ModelMethod};
pub(crate) use self::expr::last_name;
pub(crate) use self::function::{Closure, FOREIGN_WRAPPER};
pub(crate) use self::heap::{Entry, Flavor, Item, List, Object};
pub(crate) use self::input::Dispatch;
pub(crate) use self::language::python_title;
pub(crate) use self::module::Module;
pub(crate) use self::scope::Scope;
pub(crate) use self::trace::{Context, Event, EventKind, Frame, Mutation, Write};
pub(crate) use self::value::{Alternative, CallTerm, External, GapKind, Kind, Term, Value, Variant};
use crate::base::{FileId, Language, SourceFile, Span, WorkingOn};
use crate::syntax::ir;
use crate::workspace::{FileProblem, Project, Workspace};

/// Steps for one module's top level, or one entry point.
pub(crate) const START_UP_STEPS: u64 = 2_000_000;
/// Steps for each top-level statement after the one that used those up.
const LEFT_OVER_STEPS: u64 = 20_000;
const START_UP_CALL_DEPTH: usize = 40;
const HANDLER_CALL_DEPTH: usize = 12;
/// Expressions, calls and imports inside each other.
const MAX_NESTING: usize = 3_000;
const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_ITEMS: usize = 50_000;
/// For all the values of start-up, and again for those of the handlers that one evaluator reads.
const MAX_HEAP_BYTES: usize = 600 << 20;
const WORN_HEAP_BYTES: usize = 400 << 20;

/// Owns everything that values borrow, so that they are `Copy` and are freed at once.
#[derive(Default)]
pub(crate) struct Arena {
    values: Bump,
    modules: typed_arena::Arena<Arc<ir::Module>>,
    sources: typed_arena::Arena<Arc<SourceFile>>,
    expressions: typed_arena::Arena<ir::Expr>,
    paths: typed_arena::Arena<PathBuf>,
}

/// Gives library calls their meaning. `None` leaves a call to the evaluator.
pub(crate) trait Host<'a>: Conventions {
    /// A call of something outside the project. A method's callee is a [`Term::Member`].
    fn call(&self, evaluator: &mut Evaluator<'a>, call: &CallTerm<'a>) -> Option<Value<'a>>;

    /// Whether a file may define tools. Such a file runs whole as soon as it is imported; the
    /// declarations of any other wait until they are used.
    fn is_eager(&self, evaluator: &Evaluator<'a>, path: &Path) -> bool;

    /// A member of a term or a library's object.
    fn member(&self, evaluator: &mut Evaluator<'a>, object: Value<'a>, name: &'a str) -> Option<Value<'a>>;

    /// Whether a value is a schema that a library made, and so surely an object.
    fn is_schema(&self, value: Value<'a>) -> bool;

    /// Whether a library's value is an instance of a library's class.
    fn is_instance(&self, value: Value<'a>, class: External<'a>) -> Option<bool>;

    /// Whether the code at `span` holds a site, or names a function that may lead to one.
    fn leads_to_site(&self, span: Span) -> bool;

    /// Whether the code that runs now answers a request for a list.
    fn is_listing(&self) -> bool;

    /// How many servers, tools, resources and prompts have been found so far.
    fn count_definitions(&self) -> usize;

    /// False only for a call that does nothing that a caller of its function needs to know of.
    fn may_act(&self, call: &'a CallTerm<'a>) -> bool;

    /// Whether a function's name says that it serves only logs, caches or set-up.
    fn is_set_up(&self, function: &Closure<'a>) -> bool;

    /// Whether a call is made on a server, which keeps the functions that it is given for later requests.
    fn is_on_server(&self, call: &CallTerm<'a>) -> bool;

    /// Start-up put a function into a table.
    fn stored_function(&self, key: &'a str, function: Value<'a>);

    /// Start-up assigned to a member or an item of something unknown.
    fn stored_in_unknown(&self, target: Value<'a>, key: Value<'a>, value: Value<'a>);

    /// An object literal, struct literal or instance was made outside a handler.
    fn created(&self, evaluator: &mut Evaluator<'a>, object: Value<'a>);
}

/// How start-up reads the environment and the command line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Settings {
    /// They may hold anything.
    Open,
    /// Nothing is set, apart from what a server cannot do without, such as its credentials.
    Defaults,
}

/// Why evaluation left a block early, from the nearest destination to the farthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Continue,
    Break,
    Return,
    Throw,
    OutOfSteps,
}

type Flow<'a> = Result<Value<'a>, Exit>;

pub(crate) struct Evaluator<'a> {
    pub workspace: &'a Workspace,
    pub project: &'a Project,
    pub language: Language,
    semantics: &'static language::Semantics,
    arena: &'a Arena,
    host: Rc<dyn Host<'a> + 'a>,
    /// The modules that ran whole, in order.
    pub eager_modules: Vec<&'a Module<'a>>,
    modules: FxHashMap<&'a Path, Option<&'a Module<'a>>>,
    /// The files that evaluation has seen another import.
    pub imported: FxHashSet<FileId>,
    /// The files that are imported for what they do, and so run whole.
    run_for_effects: FxHashSet<PathBuf>,
    /// Top-level declarations that were needed before their turn.
    forced_early: FxHashSet<*const ir::Stmt>,
    glob_hits: FxHashMap<(*const Module<'a>, &'a str), Option<Value<'a>>>,
    externals: RefCell<FxHashMap<[Option<&'a str>; 3], &'a Term<'a>>>,
    /// What [`Self::written_at`] has found. Each handler of a long dispatcher asks for the same places.
    written: RefCell<FxHashMap<Span, &'a ir::Expr>>,
    items: language::ItemIndex<'a>,
    /// By pattern and flags.
    regexes: FxHashMap<String, Option<Rc<regex::Regex>>>,
    /// For each file, the variables and fields that its functions assign.
    reassigned: FxHashMap<FileId, FxHashSet<&'a str>>,
    /// For each file, the names that its code uses.
    mentioned: FxHashMap<FileId, FxHashSet<&'a str>>,
    /// The body of the innermost loop of unknown length in a handler.
    open_loop: Option<&'a ir::Block>,
    /// For each such body, the variables that it counts with.
    counters: FxHashMap<Span, Vec<&'a str>>,
    /// Which of `continue` and `break` some path through the innermost loop's round has taken.
    jumps: SmallVec<[Exit; 2]>,
    /// The latest expression that stands as a statement.
    statement: Option<Span>,
    journal: branch::Journal<'a>,
    /// A list of those that scopes have given back.
    spare_slots: Cell<Option<&'a table::Slot<'a>>>,
    calls: Vec<function::ActiveCall<'a>>,
    context: &'a Context<'a>,
    events: Vec<Event<'a>>,
    in_handler: bool,
    /// Set while a handler is run in doubt.
    pending: Option<doubt::Pending<'a>>,
    dispatch: Option<Dispatch<'a>>,
    steps: u64,
    step_limit: u64,
    nesting: usize,
    /// Set when the first handler is run.
    start_up_bytes: Option<usize>,
    /// Where start-up code made a string or a list past the limit, until that is reported.
    oversized: Cell<Option<Span>>,
    /// Functions and classes made at start-up, from which entry points are chosen.
    pub closures: Vec<&'a Closure<'a>>,
    pub classes: Vec<&'a Class<'a>>,
    entered: FxHashSet<Span>,
    /// Where the values were made that exist only if an unknown option is not empty.
    pub optional_results: FxHashSet<Span>,
    /// Where the tables were made that start-up fills through a function. A file that was not run may add to them.
    pub registries: FxHashSet<Span>,
    /// Every function that has run outside a handler, to its end or not.
    pub start_up_functions: FxHashSet<Span>,
    /// The sentences that start-up has made part of longer texts.
    pub joined_sentences: FxHashSet<Span>,
    /// The functions, and start-up's sentences, that handlers have read since this was last emptied.
    pub handler_sources: FxHashSet<Span>,
    /// The entries that start-up has borrowed to change them in place, each with the value that it then had.
    lent_entries: Vec<(&'a Object<'a>, Entry<'a>)>,
    summaries: summary::Summaries<'a>,
    /// The step after which a handler's calls go by their summaries.
    close_reading_limit: u64,
    /// The step at which the branch that is being skimmed began, and what such branches have taken before.
    side_path_start: Option<u64>,
    side_path_steps: u64,
    search: Option<budget::Search>,
    /// The arguments that the tool being called surely has.
    required_inputs: Vec<String>,
    pub settings: Settings,
    pub has_met_settings: bool,
    /// Whether start-up loads a module whose name could not be worked out.
    pub loads_unknown_modules: bool,
    /// The loops of start-up that lead to a site, each with whether it has ever had an item.
    pub loops_to_sites: IndexMap<Span, bool>,
    /// Where start-up code was not read to its end, and why.
    pub limits_met: Vec<(Span, String)>,
    pub files_read: Vec<PathBuf>,
    pub problems: Vec<FileProblem>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(
        arena: &'a Arena,
        workspace: &'a Workspace,
        project: &'a Project,
        host: Rc<dyn Host<'a> + 'a>,
    ) -> Self {
        Self {
            workspace,
            project,
            language: project.language,
            semantics: language::Semantics::of(project.language),
            arena,
            host,
            eager_modules: Vec::new(),
            modules: FxHashMap::default(),
            imported: FxHashSet::default(),
            run_for_effects: FxHashSet::default(),
            forced_early: FxHashSet::default(),
            glob_hits: FxHashMap::default(),
            externals: RefCell::default(),
            written: RefCell::default(),
            items: language::ItemIndex::default(),
            regexes: FxHashMap::default(),
            reassigned: FxHashMap::default(),
            mentioned: FxHashMap::default(),
            open_loop: None,
            lent_entries: Vec::new(),
            counters: FxHashMap::default(),
            jumps: SmallVec::new(),
            statement: None,
            journal: branch::Journal::default(),
            spare_slots: Cell::new(None),
            calls: Vec::new(),
            context: Context::root(&arena.values),
            events: Vec::new(),
            in_handler: false,
            pending: None,
            dispatch: None,
            steps: 0,
            step_limit: u64::MAX,
            nesting: 0,
            start_up_bytes: None,
            oversized: Cell::new(None),
            closures: Vec::new(),
            classes: Vec::new(),
            entered: FxHashSet::default(),
            start_up_functions: FxHashSet::default(),
            optional_results: FxHashSet::default(),
            registries: FxHashSet::default(),
            joined_sentences: FxHashSet::default(),
            handler_sources: FxHashSet::default(),
            summaries: summary::Summaries::default(),
            close_reading_limit: 0,
            side_path_start: None,
            side_path_steps: 0,
            search: None,
            required_inputs: Vec::new(),
            settings: Settings::Open,
            has_met_settings: false,
            loads_unknown_modules: false,
            loops_to_sites: IndexMap::new(),
            limits_met: Vec::new(),
            files_read: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub(crate) fn alloc<T>(&self, value: T) -> &'a T {
        self.arena.values.alloc(value)
    }

    pub(crate) fn alloc_str(&self, text: &str) -> &'a str {
        self.arena.values.alloc_str(text)
    }

    pub(crate) fn alloc_slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.values.alloc_slice_copy(items)
    }

    pub(crate) fn context(&self) -> &'a Context<'a> {
        self.context
    }

    pub(crate) fn in_handler(&self) -> bool {
        self.in_handler
    }

    /// Whether a member was read with `?.`.
    pub(crate) fn is_optional_link(&self, value: Value<'a>) -> bool {
        matches!(value.untyped().term(), Some(Term::Member(..)))
            && self.lowered(value.span.file).is_some_and(|it| it.optional_links.binary_search(&value.span.end).is_ok())
    }

    pub(crate) fn was_entered(&self, function: &ir::Function) -> bool {
        self.entered.contains(&function.span)
    }

    /// What has happened outside handlers so far.
    pub(crate) fn take_events(&mut self) -> Vec<Event<'a>> {
        std::mem::take(&mut self.events)
    }

    /// Runs `work` as start-up code, with steps of its own.
    pub(crate) fn run_start_up<T>(&mut self, place: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let _blame = WorkingOn(place.file);
        let outer = (self.steps, self.step_limit, self.side_path_start.take(), self.search.take());
        (self.steps, self.step_limit) = (0, START_UP_STEPS);
        let result = work(self);
        self.report_limits(place);
        (self.steps, self.step_limit, self.side_path_start, self.search) = outer;
        result
    }

    fn report_limits(&mut self, place: Span) {
        if let Some(value) = self.oversized.take() {
            let cause =
                format!("it builds a string of over {} MB or a list of over {MAX_ITEMS} items", MAX_TEXT_BYTES >> 20);
            self.report_limit(value, &cause);
        }
        if self.is_out_of_steps() {
            self.report_limit(place, &format!("its start-up code takes over {START_UP_STEPS} evaluation steps"));
        } else if self.heap_is_full() {
            self.report_limit(place, &format!("the project's values take over {} MB", MAX_HEAP_BYTES >> 20));
        }
    }

    /// What stands for a string or a list that is past the limit.
    fn oversized(&self, span: Span) -> Value<'a> {
        tracing::debug!(at = %self.location(span), "string or list too large; left unknown");
        if !self.in_handler {
            self.oversized.set(Some(span));
        }
        Value::unknown(span)
    }

    /// Runs `work` as a tool call would run: shared state may hold anything, and writes to it are
    /// reported and then undone. Gives the result and what happened on the way.
    pub(crate) fn run_handler<T>(
        &mut self,
        dispatch: Option<Dispatch<'a>>,
        required_inputs: Vec<String>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<Event<'a>>) {
        self.start_up_bytes = self.start_up_bytes.or(Some(self.heap_bytes()));
        let earlier = self.take_events();
        let outer = (earlier, self.steps, self.step_limit, self.context);
        (self.in_handler, self.dispatch, self.steps, self.step_limit) = (true, dispatch, 0, budget::HANDLER_STEPS);
        (self.close_reading_limit, self.required_inputs) = (budget::CLOSE_READING_STEPS, required_inputs);
        self.forget_taken_summaries();
        let (result, _) = self.in_isolation(work);
        (self.in_handler, self.dispatch) = (false, None);
        let events = self.take_events();
        tracing::trace!(steps = self.steps, events = events.len(), "handler run");
        (self.events, self.steps, self.step_limit, self.context) = outer;
        (result, events)
    }

    /// Runs `work` as if it had happened at start-up, whatever needs its result now.
    fn detached<T>(&mut self, place: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let handler_events = self.in_handler.then(|| self.take_events());
        let outer = (self.in_handler, self.dispatch.take(), std::mem::take(&mut self.calls), self.context);
        self.in_handler = false;
        let journal = self.journal.suspend();
        let result = self.run_start_up(place, work);
        self.journal.resume(journal);
        (self.in_handler, self.dispatch, self.calls, self.context) = outer;
        if let Some(events) = handler_events {
            self.events = events;
        }
        result
    }

    /// Tells the user that the file of `place` was not read to its end.
    pub(crate) fn report_limit(&mut self, place: Span, cause: &str) {
        tracing::debug!(at = %self.location(place), cause, "file read only in part");
        let Some(source) = self.workspace.source(place.file) else { return };
        let problem = FileProblem { path: source.path.clone(), reason: format!("read only in part: {cause}") };
        if !self.problems.iter().any(|earlier| earlier.reason == problem.reason) {
            self.problems.push(problem);
            self.limits_met.push((place, cause.to_owned()));
        }
    }

    /// `path:line`, for the log.
    pub(crate) fn location(&self, span: Span) -> String {
        let Some(source) = self.workspace.source(span.file) else { return String::new() };
        let before = source.text.get(..span.start as usize).unwrap_or_default();
        format!("{}:{}", source.path.display(), before.matches('\n').count() + 1)
    }

    /// Whether so many values have been made that further handlers should be read by a new evaluator.
    pub(crate) fn is_worn(&self) -> bool {
        self.start_up_bytes.is_some() && self.heap_bytes() > WORN_HEAP_BYTES
    }

    /// Those of start-up, or once that is over, those of the handlers.
    fn heap_bytes(&self) -> usize {
        self.arena.values.allocated_bytes() - self.arena.values.chunk_capacity() - self.start_up_bytes.unwrap_or(0)
    }

    fn heap_is_full(&self) -> bool {
        self.heap_bytes() > MAX_HEAP_BYTES
    }

    fn spend(&mut self, steps: usize) -> Result<(), Exit> {
        self.steps += steps as u64;
        if self.steps >= self.step_limit || self.nesting > MAX_NESTING || self.heap_is_full() || self.has_given_up() {
            return Err(Exit::OutOfSteps);
        }
        Ok(())
    }

    fn record(&mut self, kind: EventKind<'a>, span: Span) {
        let event = Event { kind, span, context: self.context };
        if self.in_handler && self.summaries.level() > 0 { self.keep_if_act(event) } else { self.events.push(event) }
    }

    /// Evaluates an expression that was not reached in order, such as a type or an attribute.
    pub(crate) fn evaluate(&mut self, expr: &'a ir::Expr, scope: &'a Scope<'a>) -> Value<'a> {
        let context = self.context;
        let value = self.expr(expr, scope).unwrap_or(Value::unknown(expr.span));
        self.context = context;
        value
    }

    /// Evaluates a type that was written as a string.
    pub(crate) fn evaluate_quoted_type(&mut self, text: &str, span: Span, scope: &'a Scope<'a>) -> Value<'a> {
        match self.semantics.parse_quoted_type.and_then(|parse| parse(text, span)) {
            Some(expr) => self.evaluate(self.arena.expressions.alloc(expr), scope),
            None => Value::unknown(span),
        }
    }
}
