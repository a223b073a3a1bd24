use super::{Fact, Intent, Prompt, Resource, Runtime, Sdk, Subject, Tool};
use crate::base::{Language, Span};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Server {
    /// The name that it gives itself, else that of its package or folder.
    pub name: String,
    /// Where the server object is made, else its first tool.
    pub anchor: Span,
    /// `None` for a saved reply.
    pub language: Option<Language>,
    pub sdk: Sdk,
    /// In the order of `tools/list`.
    pub(crate) tools: Vec<Tool>,
    /// With the templates.
    pub(crate) resources: Vec<Resource>,
    pub(crate) prompts: Vec<Prompt>,
    /// The author's handler of `resources/read`, as called with any URI. It is in no list.
    pub(crate) reader: Option<Tool>,
    pub(crate) instructions: Fact<String>,
    /// Registrations whose tools exist only at run time. They are not scored.
    pub generated: Vec<Span>,
    /// Whether some registration was not traced to its definition, even if that was then found by its shape.
    pub may_have_more_tools: bool,
    /// Other places where definitions may be missing.
    pub unread: Vec<Unread>,
    /// The certain syntax errors in its files, each with a clause that says what is wrong.
    pub mistakes: Vec<(Span, String)>,
    /// Tools that lost to another of the same name, outside exclusive branches.
    pub shadowed: Vec<Tool>,
    /// Tools that provably never reach a server, each with a clause that says why.
    pub unregistered: Vec<(Tool, String)>,
    pub defects: Vec<Defect>,
    pub runtime: Runtime,
}

impl Server {
    /// The tools, then the resources, then the prompts.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (Subject, &Tool)> {
        let tools = self.tools.iter().enumerate().map(|(index, tool)| (Subject::Tool(index), tool));
        let resources =
            self.resources.iter().enumerate().map(|(index, resource)| (Subject::Resource(index), &resource.definition));
        let prompts =
            self.prompts.iter().enumerate().map(|(index, prompt)| (Subject::Prompt(index), &prompt.definition));
        tools.chain(resources).chain(prompts)
    }

    /// All that has a handler: the definitions, then the reader.
    pub(crate) fn handled(&self) -> impl Iterator<Item = (Subject, &Tool)> {
        self.definitions().chain(self.reader.iter().map(|reader| (Subject::Server, reader)))
    }

    /// In the order of [`Self::handled`].
    pub(crate) fn handled_mut(&mut self) -> impl Iterator<Item = &mut Tool> {
        let resources = self.resources.iter_mut().map(|resource| &mut resource.definition);
        let prompts = self.prompts.iter_mut().map(|prompt| &mut prompt.definition);
        self.tools.iter_mut().chain(resources).chain(prompts).chain(&mut self.reader)
    }

    pub(crate) fn definition(&self, subject: Subject) -> Option<&Tool> {
        match subject {
            Subject::Server => None,
            Subject::Tool(index) => self.tools.get(index),
            Subject::Resource(index) => Some(&self.resources.get(index)?.definition),
            Subject::Prompt(index) => Some(&self.prompts.get(index)?.definition),
        }
    }

    /// What clients ask for it by: a name, or a resource's URI.
    pub(crate) fn label(&self, subject: Subject) -> &str {
        match subject {
            Subject::Server => &self.name,
            Subject::Tool(index) => &self.tools[index].name,
            Subject::Resource(index) => &self.resources[index].address.uri,
            Subject::Prompt(index) => &self.prompts[index].definition.name,
        }
    }
}

/// A registration that goes wrong on this version of the SDK or schema library.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Defect {
    pub kind: DefectKind,
    pub span: Span,
    pub tool: Option<String>,
    pub parameter: Option<String>,
    /// A whole sentence: what is written, what happens, what to write.
    pub message: String,
    /// False when it would be harmless on another version that the project allows, or code that was not read may mend it.
    pub is_certain: bool,
    /// Each a title and the change, the preferred one first.
    pub(crate) remedies: Vec<(String, Intent)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DefectKind {
    /// Start-up or the listing fails.
    Crash,
    /// A part of the definition is lost, or its calls fail.
    Misuse,
    /// The code needs another version of the SDK than the one that is installed.
    VersionMismatch,
    /// A type that makes `tools/list` fail.
    UnrepresentableType,
}

impl Defect {
    /// One that is certain, and about no tool.
    pub(crate) fn new(kind: DefectKind, span: Span, message: String) -> Self {
        Self { kind, span, tool: None, parameter: None, message, is_certain: true, remedies: Vec::new() }
    }
}

/// A place where the analysis is blind.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Unread {
    pub span: Span,
    pub cause: UnreadCause,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum UnreadCause {
    /// The file was given up, or read only in part, for this reason.
    File(String),
    /// A registration whose name the source fixes, in a way that was not followed.
    UnknownName,
    /// The server changes its list in a way that was not followed.
    Transform,
    /// The server is an argument of code that was not read, and that may register tools.
    HandedOn,
    /// A handler registers a tool.
    Late,
    /// The source spells out a tool of this name, and start-up was not seen to list it.
    PassedOver(String),
    /// A server is made, or its SDK imported, and no definition was found.
    NothingFound,
    /// This framework serves MCP, and has no reader.
    Framework(String),
}
