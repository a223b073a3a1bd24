//! Receives the evaluator's library calls, and answers its questions about libraries.

use std::path::Path;

use super::fit;
use super::registry::Registry;
use super::{python, records, rewrite, unread};
use crate::base::Span;
use crate::catalog::schema::SchemaEntry;
use crate::eval::{CallTerm, Closure, Evaluator, External, Flavor, Host, Kind, Module, Value};
use crate::model::LibraryVersion;
use crate::schema::{self, Notes};

impl<'a> Host<'a> for Registry<'a> {
    fn call(&self, evaluator: &mut Evaluator<'a>, call: &CallTerm<'a>) -> Option<Value<'a>> {
        if evaluator.in_handler() {
            return None;
        }
        let is_factory = call.name().is_some_and(|name| self.options.factories.iter().any(|factory| factory == name));
        if is_factory {
            let record = records::given_to(evaluator, call).unwrap_or_else(|| python::record(evaluator, call));
            self.records.declare(record);
        } else if call
            .callee
            .external()
            .is_some_and(|maker| unread::is_unlisted_maker(self, maker.package, maker.last()))
            && let Some(record) = records::given_to(evaluator, call)
        {
            self.records.declare(record);
        }
        self.records.note_use(call);
        if let Some((method, function)) =
            call.args.at(0).and_then(Value::as_str).zip(call.args.at(1).filter(|last| last.function().is_some()))
        {
            self.stored_function(method, function);
        }
        if let Some((receiver, method)) = call.method()
            && let Some(id) = self.known_server(receiver)
        {
            fit::check_call(evaluator, self, id, method, call);
        }
        let result = schema::converted(evaluator, self, call)
            .or_else(|| rewrite::call(evaluator, self, call))
            .or_else(|| (self.habits.call)(evaluator, self, call));
        if result.is_none() {
            unread::note_if_handed_on(self, call);
        }
        result
    }

    fn member(&self, evaluator: &mut Evaluator<'a>, object: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        match name {
            "fn" | "name" | "description"
                if let Some(made) = object.call().filter(|it| it.name() == Some("from_function")) =>
            {
                made.args.named(name).or(made.args.at(0).filter(|_| name == "fn"))
            }
            // It has none of the methods that a subclass of the server overrides.
            "_tool_manager" if !evaluator.in_handler() && object.object().is_some_and(|it| it.class.is_some()) => {
                let id = self.known_server(object)?;
                let manager = evaluator.new_object(Flavor::Handle, object.origin(), object.span);
                self.handles.borrow_mut().insert(std::ptr::from_ref(manager), id);
                Some(Value::new(Kind::Object(manager), object.span))
            }
            // A high-level server and the low-level one inside it are one.
            "server" | "_mcp_server" | "_lowlevel_server" | "_tool_manager" | "local_provider"
                if self.known_server(object).is_some() && !evaluator.in_handler() =>
            {
                Some(object)
            }
            // A framework hands on the zod that it works with.
            "z" if object.external().is_some_and(|library| unread::is_unlisted(self, library.package)) => {
                Some(evaluator.external("zod", "zod.z", object.span))
            }
            "_tools" | "_registeredTools" if !evaluator.in_handler() => {
                Some(rewrite::table(evaluator, self, self.known_server(object)?, object.span))
            }
            "lifespan_context" if evaluator.in_handler() && object.is_unknown() => self.lifespan_state.get(),
            _ => schema::member(evaluator, object, name),
        }
    }

    fn is_eager(&self, evaluator: &Evaluator<'a>, path: &Path) -> bool {
        // Another package of a monorepo may hold the server, or the wrapper around it.
        let is_sibling = || self.habits.modules_run_when_imported && !path.starts_with(&evaluator.project.root);
        let mentions_sdk = |text: &str| {
            ["modelcontextprotocol", "fastmcp", "mcp.server", "tools/list"].iter().any(|sdk| text.contains(sdk))
        };
        // A package's own file may do no more than import the modules that define tools.
        let gathers = |package: &Path| self.eager_files.iter().any(|file| file.starts_with(package));
        self.eager_files.contains(path)
            || (path.ends_with("__init__.py") && path.parent().is_some_and(gathers))
            || (is_sibling() && evaluator.workspace.read(path).is_ok_and(|source| mentions_sdk(&source.text)))
    }

    fn is_schema(&self, value: Value<'a>) -> bool {
        value.call().is_some() && schema::zod::is_schema(value)
    }

    fn is_instance(&self, value: Value<'a>, class: External<'a>) -> Option<bool> {
        schema::zod::internals::is_instance(value, class.last())
    }

    fn leads_to_site(&self, span: Span) -> bool {
        self.sites.leads_to_site(span)
    }

    fn is_listing(&self) -> bool {
        self.listing.get().is_some()
    }

    fn count_definitions(&self) -> usize {
        self.servers
            .borrow()
            .iter()
            .map(|it| 1 + it.tools.len() + it.others.resources.len() + it.others.prompts.len())
            .sum()
    }

    fn may_act(&self, call: &'a CallTerm<'a>) -> bool {
        crate::handler::may_act(self.language, call)
    }

    fn is_set_up(&self, function: &Closure<'a>) -> bool {
        crate::handler::is_set_up(function)
    }

    fn is_on_server(&self, call: &CallTerm<'a>) -> bool {
        call.callee.sources().any(|source| self.known_server(source).is_some())
    }

    fn stored_function(&self, key: &'a str, function: Value<'a>) {
        if matches!(key, "tools/list" | "tools/call") {
            self.protocol_methods.borrow_mut().push((key, function));
        }
    }

    fn stored_in_unknown(&self, target: Value<'a>, key: Value<'a>, value: Value<'a>) {
        if let Some(field) = key.as_str() {
            rewrite::blur_field(self, target, field);
        }
        python::note_request_handler(self, target, key, value);
    }

    fn created(&self, evaluator: &mut Evaluator<'a>, object: Value<'a>) {
        self.records.note(evaluator, self.options, object);
        // A row of a hand-written table of the protocol's methods.
        if let Some(row) = object.object().filter(|row| row.has("method") && row.has("handler"))
            && let Some((method, handler)) = evaluator.entry(row, "method").zip(evaluator.entry(row, "handler"))
            && let Some(method) = method.value.as_str().filter(|_| handler.value.function().is_some())
        {
            self.stored_function(method, handler.value);
        }
    }
}

impl<'a> schema::Context<'a> for Registry<'a> {
    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn library_version(
        &self,
        evaluator: &Evaluator<'a>,
        module: &Module<'a>,
        library: &'static SchemaEntry,
    ) -> LibraryVersion {
        self.schema_library.set(Some(library));
        let version = self.version(evaluator, module.path, &library.package);
        let brought = self
            .servers
            .borrow()
            .iter()
            .find_map(|server| server.sdk.listing.brings.filter(|(brought, _)| std::ptr::eq(*brought, library)));
        brought.map_or(version.clone(), |(_, release)| version.at_most_if_assumed(release))
    }
}
