//! How servers are written in each language. Shared code in `sdk` reads a [`Habits`], and never asks which
//! language it has.

use super::registry::Registry;
use super::{python, rust, typescript};
use crate::base::Language;
use crate::catalog::sdk::SdkEntry;
use crate::eval::{CallTerm, Evaluator, Module, Value};
use crate::model::Convention;
use crate::workspace::{Project, Workspace};

pub(super) struct Habits {
    /// Reads a call of a library.
    pub call: for<'a> fn(&mut Evaluator<'a>, &Registry<'a>, &CallTerm<'a>) -> Option<Value<'a>>,
    /// Finds what no call registers, once start-up has run.
    pub declare: for<'a> fn(&mut Evaluator<'a>, &Registry<'a>, &[&'a Module<'a>]),
    /// The entry for code that uses no known SDK.
    pub unknown_sdk: &'static SdkEntry,
    /// Text without which a project has nothing to do with MCP.
    pub sdk_words: &'static [&'static str],
    /// Text that makes a file worth reading, since a program starts there.
    pub entry_words: &'static [&'static str],
    /// The modules that servers import, each with its SDK.
    pub server_modules: &'static [(&'static str, &'static SdkEntry)],
    /// Modules whose objects have a `tool` method too, and that do not serve MCP.
    pub look_alikes: &'static [&'static str],
    /// Whether web routes can be published as tools.
    pub has_routes: bool,
    /// Of a tool in a list that is sent as written.
    pub listed: Convention,
    /// The keys under which the SDKs let code read a registered tool's schemas.
    pub view_input_keys: &'static [&'static str],
    pub view_output_key: &'static str,
    /// The functions that usually start a program.
    pub mains: &'static [&'static str],
    /// Whether importing a module runs its statements. If not, its items are found by name.
    pub modules_run_when_imported: bool,
    /// Whether a struct's fields get their wire names from a serialiser.
    pub serialises_structs: bool,
    /// Whether the protocol's types take `1` or `"true"` for a boolean.
    pub structs_convert_values: bool,
    /// Whether an instance can have fields that its class does not declare.
    pub instances_are_open: bool,
    /// Whether a handler takes all its arguments as one object.
    pub handlers_take_one_object: bool,
    /// How an option is added to one of a library's records.
    pub record_options: RecordOptions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RecordOptions {
    Properties,
    Keywords,
    /// By a builder's method, or in place of a struct literal's `None`.
    Builders,
}

impl Habits {
    pub(super) fn of(language: Language) -> &'static Self {
        match language {
            Language::Python => &python::HABITS,
            Language::TypeScript => &typescript::HABITS,
            Language::Rust => &rust::HABITS,
        }
    }

    /// The SDK that the project's manifest asks for.
    pub(super) fn declared_sdk(&self, workspace: &Workspace, project: &Project) -> Option<&'static SdkEntry> {
        let is_declared = |entry: &&SdkEntry| {
            let package = entry.package.as_ref().zip(project.files.first());
            package.is_some_and(|(package, file)| {
                workspace.dependency(file, package.name).is_some_and(|dependency| dependency.is_declared)
            })
        };
        self.server_modules.iter().map(|(_, entry)| *entry).find(is_declared)
    }
}
