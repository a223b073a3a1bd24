//! Receives the evaluator's library calls, and keeps the servers that they build up.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::path::Path;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::Candidates;
use super::draft::Draft;
use super::fit::{Install, Role};
use super::habits::Habits;
use super::others::Others;
use super::sites::SiteMap;
use super::transform::Transform;
use super::used::UsedSdk;
use super::{DiscoveryOptions, Inputs, python, records, signs, versions};
use crate::base::{Language, SourceFile, Span};
use crate::catalog::package::{Package, Sign};
use crate::catalog::schema::SchemaEntry;
use crate::catalog::sdk::SdkEntry;
use crate::eval::{Arguments, CallTerm, Evaluator, Flavor, Frame, Kind, Module, Object, Scope, Term, Value};
use crate::model::{Branch, Defect, Fact, LibraryVersion, Occasion, Sdk, Unread, UnreadCause};
use crate::schema::Notes;
use crate::syntax::ir;

/// How many functions above a registration count as its wrappers.
const WRAPPER_DEPTH: usize = 3;
/// For one server.
pub(super) const MAX_TOOLS: usize = 10_000;
/// How many of the parts of a name are searched for its source.
const MAX_DATA_PARTS: usize = 200;

pub(super) type ServerId = usize;

/// A function that the SDK calls, with the arguments that it passes.
#[derive(Clone, Copy)]
pub(super) struct Callback<'a> {
    pub function: Value<'a>,
    pub args: Arguments<'a>,
    pub scope: &'a Scope<'a>,
    pub span: Span,
}

/// How a dispatcher is given the tool's name and arguments.
#[derive(Clone, Copy)]
pub(super) enum Request {
    /// `(name, arguments)`.
    Unpacked,
    /// A record with `name` and `arguments`, at this position.
    Params(usize),
    /// That record under `params`, first.
    Whole,
    /// In a way that was not seen.
    Unseen,
}

pub(super) struct ServerDraft<'a> {
    pub sdk: UsedSdk,
    pub name: Option<String>,
    /// `None` for the stand-in that takes registrations on a receiver that could not be traced.
    pub anchor: Option<Span>,
    pub handle: Option<&'a Object<'a>>,
    earlier_builds: u32,
    /// `None` where the project's own subclass may have any method.
    pub(super) role: Option<Role>,
    pub(super) instructions: Fact<String>,
    pub(super) tools: Vec<Draft<'a>>,
    pub(super) others: Others<'a>,
    pub unregistered: Vec<(Draft<'a>, String)>,
    pub generated: Vec<Span>,
    pub unread: Vec<Unread>,
    /// Whether a registration was met whose tool has no known name.
    pub has_gaps: bool,
    /// Whether its list handler may give other tools after a call.
    pub lists_more_later: bool,
    /// With the prefix and its separator.
    pub mounts: Vec<(ServerId, Option<String>)>,
    pub hidden: Vec<&'a str>,
    /// What answers `tools/list`, in place of the SDK or on top of it.
    pub listers: Vec<Callback<'a>>,
    /// The undecided branches that all of those were set in.
    lister_branches: Option<Vec<Branch>>,
    pub dispatcher: Option<(Value<'a>, Request, &'a Scope<'a>)>,
    pub defects: Vec<Defect>,
    /// The option that makes the SDK withhold the text of ordinary exceptions.
    pub masks_errors: Option<Span>,
    /// The project's functions that every call passes through.
    pub around_calls: Vec<Value<'a>>,
    /// The capabilities that its constructor was given.
    pub offered: Option<Value<'a>>,
    /// What the SDK runs around its serving.
    pub lifespan: Option<Value<'a>>,
    /// The author's function that turns a schema into JSON Schema.
    pub converter: Option<Value<'a>>,
    /// What is done to its lists, in order.
    pub transforms: Vec<Transform<'a>>,
}

impl<'a> ServerDraft<'a> {
    /// Makes room for a list handler that is set in these branches. One that some runs keep stays.
    pub(super) fn replace_listers_within(&mut self, mut branches: Vec<Branch>) {
        match &self.lister_branches {
            Some(earlier) if branches.iter().any(|it| !earlier.contains(it)) => {
                branches.retain(|it| earlier.contains(it))
            }
            _ => self.listers.clear(),
        }
        self.lister_branches = Some(branches);
    }

    /// Its tools, resources and prompts.
    pub(super) fn drafts(&mut self) -> impl Iterator<Item = &mut Draft<'a>> {
        let resources = self.others.resources.iter_mut().map(|(_, resource)| resource);
        self.tools.iter_mut().chain(resources).chain(&mut self.others.prompts)
    }

    /// Takes a tool off the list, after which another may get its name. `None` stands for a removal that is certain.
    pub(super) fn remove_tool(&mut self, name: &'a str, only_maybe_at: Option<Span>) {
        let is_named = |draft: &mut Draft<'a>| draft.tool.name == name;
        match only_maybe_at {
            Some(place) => {
                let named = self.tools.iter_mut().filter(|draft| draft.tool.name == name);
                named.for_each(|draft| draft.tool.origin.occasion.entry = Some(place));
            }
            // One that is not there yet is registered out of order.
            None if self.tools.extract_if(.., is_named).count() == 0 => self.hidden.push(name),
            None => {}
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tools.is_empty()
            && self.others.is_empty()
            && self.generated.is_empty()
            && self.unregistered.is_empty()
            && self.defects.is_empty()
    }
}

pub(super) struct Registry<'a> {
    pub options: &'a DiscoveryOptions,
    pub candidates: &'a Candidates,
    pub sites: &'a SiteMap<'a>,
    imported_sdk: OnceCell<Option<(&'static SdkEntry, Span)>>,
    /// The functions that a table holds under the protocol's methods.
    pub protocol_methods: RefCell<Vec<(&'a str, Value<'a>)>>,
    pub servers: RefCell<Vec<ServerDraft<'a>>>,
    pub handles: RefCell<FxHashMap<*const Object<'a>, ServerId>>,
    versions: RefCell<FxHashMap<&'static str, LibraryVersion>>,
    registrations: RefCell<FxHashSet<(ServerId, &'a str, Vec<Span>)>>,
    pub installs: RefCell<FxHashMap<&'static str, Option<Rc<Install>>>>,
    /// The calls that have been held against the SDK's releases.
    pub(super) checked_calls: RefCell<FxHashSet<Span>>,
    pub(super) eager_files: FxHashSet<&'a Path>,
    /// The functions through which tools were registered.
    pub wrappers: RefCell<FxHashSet<Span>>,
    pub language: Language,
    pub habits: &'static Habits,
    pub schema_library: Cell<Option<&'static SchemaEntry>>,
    pub notes: Notes,
    pub records: records::Seen<'a>,
    pub routes: python::Routes<'a>,
    /// The servers whose tools have moved into another.
    pub mounted: RefCell<Vec<ServerId>>,
    /// The server whose lister is running.
    pub listing: Cell<Option<ServerId>>,
    /// What the project's one lifespan gives its handlers.
    pub lifespan_state: Cell<Option<Value<'a>>>,
    /// The calls that hand a server to unread code which may register tools.
    pub handed_on: RefCell<Vec<(ServerId, Span)>>,
    /// The function that runs on demand now, unless it is a main one.
    pub entry: Cell<Option<Span>>,
    /// A tool that was left out because its server has too many.
    pub surplus: Cell<Option<Span>>,
}

impl<'a> Registry<'a> {
    pub(super) fn new(Inputs { project, options, candidates, sites, .. }: Inputs<'a>) -> Self {
        let language = project.language;
        Self {
            options,
            candidates,
            sites,
            imported_sdk: OnceCell::new(),
            protocol_methods: RefCell::default(),
            servers: RefCell::default(),
            handles: RefCell::default(),
            versions: RefCell::default(),
            registrations: RefCell::default(),
            checked_calls: RefCell::default(),
            installs: RefCell::default(),
            eager_files: candidates.files.iter().map(|(source, _)| source.path.as_path()).collect(),
            wrappers: RefCell::default(),
            language,
            habits: Habits::of(language),
            schema_library: Cell::new(None),
            notes: Notes::default(),
            records: records::Seen::default(),
            routes: python::Routes::default(),
            mounted: RefCell::default(),
            listing: Cell::new(None),
            lifespan_state: Cell::new(None),
            handed_on: RefCell::default(),
            entry: Cell::new(None),
            surplus: Cell::new(None),
        }
    }

    /// Must not be held while the evaluator runs.
    pub(super) fn server(&self, id: ServerId) -> RefMut<'_, ServerDraft<'a>> {
        RefMut::map(self.servers.borrow_mut(), |servers| &mut servers[id])
    }

    pub(super) fn server_ids(&self) -> std::ops::Range<ServerId> {
        0..self.servers.borrow().len()
    }

    pub(super) fn sdk_of(&self, id: ServerId) -> UsedSdk {
        self.server(id).sdk.clone()
    }

    pub(super) fn has_tools(&self) -> bool {
        self.servers.borrow().iter().any(|server| !server.tools.is_empty())
    }

    /// Whether tools may be defined that no registration was traced to.
    pub(super) fn has_gaps(&self) -> bool {
        let servers = self.servers.borrow();
        servers.iter().any(|server| server.has_gaps) || (!servers.is_empty() && !self.has_tools())
    }

    pub(super) fn version(&self, evaluator: &Evaluator<'a>, file: &Path, package: &'static Package) -> LibraryVersion {
        let resolve = || versions::resolve(evaluator.workspace, file, package, self.candidates);
        self.versions.borrow_mut().entry(package.name).or_insert_with(resolve).clone()
    }

    pub(super) fn sdk(&self, evaluator: &Evaluator<'a>, file: &Path, entry: &'static SdkEntry) -> UsedSdk {
        let version = entry.package.as_ref().map(|package| self.version(evaluator, file, package));
        UsedSdk::new(entry, version.unwrap_or(Sdk::other().version))
    }

    /// The schema library with releases that was last found in use.
    pub(super) fn schema_library(&self) -> Option<(&'static SchemaEntry, LibraryVersion)> {
        let library = self.schema_library.get()?;
        Some((library, self.versions.borrow().get(library.package.name)?.clone()))
    }

    /// The server made at `anchor`. One place that runs twice makes one server.
    pub(super) fn add_server(
        &self,
        evaluator: &Evaluator<'a>,
        module: &Module<'a>,
        kind: &'static SdkEntry,
        name: Option<&str>,
        anchor: Option<Span>,
    ) -> ServerId {
        self.add_server_in(evaluator, module.path, kind, name, anchor)
    }

    pub(super) fn add_server_in(
        &self,
        evaluator: &Evaluator<'a>,
        file: &Path,
        kind: &'static SdkEntry,
        name: Option<&str>,
        anchor: Option<Span>,
    ) -> ServerId {
        let is_same = |server: &ServerDraft<'a>| {
            server.anchor == anchor && server.name.as_deref() == name && server.sdk.entry == kind
        };
        if let Some(id) = self.servers.borrow().iter().position(is_same) {
            return id;
        }
        let sdk = self.sdk(evaluator, file, kind);
        self.servers.borrow_mut().push(ServerDraft {
            sdk,
            name: name.map(str::to_owned),
            anchor,
            handle: None,
            earlier_builds: 0,
            role: None,
            instructions: Fact::Absent,
            tools: Vec::new(),
            others: Others::default(),
            unregistered: Vec::new(),
            generated: Vec::new(),
            unread: Vec::new(),
            has_gaps: false,
            lists_more_later: false,
            mounts: Vec::new(),
            hidden: Vec::new(),
            listers: Vec::new(),
            lister_branches: None,
            dispatcher: None,
            defects: Vec::new(),
            masks_errors: None,
            around_calls: Vec::new(),
            offered: None,
            lifespan: None,
            converter: None,
            transforms: Vec::new(),
        });
        self.server_ids().end - 1
    }

    /// Makes a server for a constructor's call, and gives the object that stands for it: `instance`
    /// when the project subclasses the SDK's class.
    pub(super) fn construct(
        &self,
        evaluator: &mut Evaluator<'a>,
        call: &CallTerm<'a>,
        kind: &'static SdkEntry,
        name: Option<Value<'a>>,
        instance: Option<&'a Object<'a>>,
    ) -> (ServerId, Value<'a>) {
        let handle = instance.unwrap_or_else(|| evaluator.new_object(Flavor::Handle, call.callee.origin(), call.span));
        let name = name.and_then(|name| super::draft::likely_text(evaluator, name));
        let id = self.add_server(evaluator, call.scope.module, kind, name, Some(handle.span));
        self.handles.borrow_mut().insert(handle, id);
        let was_built = self.server(id).handle.replace(handle).is_some();
        self.server(id).earlier_builds += u32::from(was_built);
        self.server(id).role = match call.name().filter(|_| instance.is_none()) {
            Some("Server") => Some(Role::LowLevel),
            Some("FastMCP" | "MCPServer" | "McpServer") => Some(Role::Server),
            _ => None,
        };
        evaluator.opaque(call);
        (id, Value::new(Kind::Object(handle), handle.span))
    }

    /// The server that a value surely is.
    pub(super) fn known_server(&self, value: Value<'a>) -> Option<ServerId> {
        value.alternatives().find_map(|value| self.handles.borrow().get(&std::ptr::from_ref(value.object()?)).copied())
    }

    /// The server behind the receiver of a registration. One that could not be traced counts if
    /// its declared type is an SDK's, or if nothing speaks against the project's own SDK.
    pub(super) fn receiving_server(
        &self,
        evaluator: &Evaluator<'a>,
        receiver: Value<'a>,
        call: &CallTerm<'a>,
        kind_of: fn(&str) -> Option<&'static SdkEntry>,
    ) -> Option<ServerId> {
        // What a library makes of a server, to trace or to guard it, is that server still.
        let wrapped = || self.known_server(receiver.call()?.args.at(0)?);
        if let Some(id) = self.known_server(receiver).or_else(wrapped) {
            return Some(id);
        }
        let module = call.scope.module;
        let refuse = |reason: &str| tracing::debug!(at = %evaluator.location(call.span), "not a tool: {reason}");
        // A library's object may only hold the server, as `app.state.mcp` does.
        let is_held = matches!(receiver.term(), Some(Term::Member(_, "mcp" | "mcp_server" | "mcpServer")));
        let origin = receiver.alternatives().find_map(Value::origin).filter(|it| !it.package.is_empty() && !is_held);
        let kind = match origin {
            Some(origin) if kind_of(origin.package).is_none() => {
                refuse("its receiver is of no MCP library");
                return None;
            }
            Some(origin) => kind_of(origin.package)?,
            None if !receiver.is_unknown() && !receiver.is_nullish() => return None,
            None if module.ir.zip(module.source).is_some_and(|(file, text)| is_look_alike(self.habits, file, text)) => {
                refuse("its receiver is unknown, and the file imports an agent framework");
                return None;
            }
            None => {
                let is_of_family =
                    |entry: &&SdkEntry| entry.package.as_ref().is_some_and(|it| kind_of(it.name).is_some());
                let made = self.servers.borrow().iter().map(|server| server.sdk.entry).find(is_of_family);
                made.or_else(|| self.imported_sdk().map(|(entry, _)| entry))
                    .or_else(|| self.habits.declared_sdk(evaluator.workspace, evaluator.project))?
            }
        };
        Some(self.add_server(evaluator, module, kind, None, None))
    }

    /// The SDK whose server modules the project imports, and where.
    pub(super) fn imported_sdk(&self) -> Option<(&'static SdkEntry, Span)> {
        *self.imported_sdk.get_or_init(|| {
            self.habits
                .server_modules
                .iter()
                .find_map(|(module, entry)| Some((*entry, self.candidates.find(Sign::Import(module))?)))
        })
    }

    /// Notes a registration, and tells whether it has run before, as when a server is built twice.
    pub(super) fn is_repeat(
        &self,
        evaluator: &Evaluator<'a>,
        id: ServerId,
        name: &'a str,
        call: &CallTerm<'a>,
        subject: Span,
    ) -> bool {
        let functions = evaluator.context().frames().filter_map(|frame| match frame {
            Frame::Call { closure, .. } => Some(closure.def),
            _ => None,
        });
        self.wrappers
            .borrow_mut()
            .extend(functions.take(WRAPPER_DEPTH).filter(|def| !def.params.is_empty()).map(|def| def.span));
        let places = call.args.values().map(|value| value.span).chain([call.span, subject]).collect();
        !self.registrations.borrow_mut().insert((id, name, places))
    }

    /// Adds a lister, unless it is there already.
    pub(super) fn add_lister(&self, id: ServerId, lister: Callback<'a>) {
        let listers = &mut self.server(id).listers;
        listers.retain(|known| known.function.span != lister.function.span);
        listers.push(lister);
    }

    pub(super) fn add_tool(&self, id: ServerId, mut draft: Draft<'a>) {
        tracing::debug!(name = draft.tool.name, form = ?draft.tool.origin.form, "taken for a tool");
        let mut server = self.server(id);
        draft.tool.origin.occasion = Occasion { earlier_builds: server.earlier_builds, entry: self.entry.get() };
        if server.tools.len() < MAX_TOOLS {
            server.tools.push(draft);
        } else {
            self.surplus.set(Some(draft.tool.name_span));
        }
    }

    /// Notes a registration whose tool has no known name.
    pub(super) fn add_gap(&self, id: ServerId, name: Value<'a>, span: Span) {
        let mut server = self.server(id);
        server.has_gaps = true;
        if !is_from_unseen_caller(name) && !server.generated.contains(&span) {
            server.generated.push(span);
            if !is_run_time_data(name) {
                server.unread.push(Unread { span, cause: UnreadCause::UnknownName });
            }
        }
    }
}

pub(super) fn is_look_alike(habits: &Habits, file: &ir::Module, source: &SourceFile) -> bool {
    habits.look_alikes.iter().any(|module| !signs::places(file, &source.text, Sign::Import(module)).is_empty())
}

/// Whether a file's sites are those of an agent framework, with no server near.
pub(super) fn is_foreign(habits: &Habits, file: &ir::Module, source: &SourceFile) -> bool {
    let imports = |(module, _): &(&str, _)| !signs::places(file, &source.text, Sign::Import(module)).is_empty();
    !file.sites.is_empty()
        && is_look_alike(habits, file, source)
        && !habits.server_modules.iter().any(imports)
        && signs::places(file, &source.text, Sign::Name("mcp")).is_empty()
}

/// Whether a value is a parameter of a function that nothing was seen to call, or a part of one.
pub(super) fn is_from_unseen_caller(mut value: Value<'_>) -> bool {
    loop {
        value = match value.term() {
            Some(Term::Parameter) => return true,
            Some(Term::Typed { value: inner, .. } | Term::Member(inner, _) | Term::Binary(_, inner, _)) => *inner,
            _ => return false,
        };
    }
}

/// Whether a value comes from what a library fetches or parses, and so is in no source file.
fn is_run_time_data(value: Value<'_>) -> bool {
    let mut pending = vec![value];
    for _ in 0..MAX_DATA_PARTS {
        let Some(value) = pending.pop() else { break };
        if value.call().is_some_and(|call| {
            call.is_awaited
                || matches!(
                    call.name(),
                    Some("load" | "loads" | "safe_load" | "parse" | "json" | "from_str" | "get" | "fetchall")
                )
        }) {
            return true;
        }
        match value.term() {
            Some(term) => term.each_part(|part| pending.push(part)),
            None => pending.extend(value.alternatives().filter(|choice| choice.term().is_some())),
        }
    }
    false
}
