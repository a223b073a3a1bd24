//! What rules read: the model, with whatever several of them need worked out once.

use std::ops::Deref;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::Subject;
use super::nodes::{SchemaNode, schema_nodes};
use crate::base::{Sources, Span};
use crate::model::{
    ArgumentUse, Behaviour, Capabilities, DefectKind, Fact, Hazard, Json, JsonKind, LanguageTraits, Parameter, Profile,
    Release, Return, Server, Shape, Tool, release_text,
};
use crate::text;
use crate::text::docstring::Docstring;

pub(crate) struct Review<'a> {
    pub server: &'a Server,
    pub profiles: &'a [Profile],
    /// In the order of the server's tools.
    pub(crate) tools: Vec<ToolView<'a>>,
    /// The resources and prompts.
    pub(crate) others: Vec<ToolView<'a>>,
    sources: &'a dyn Sources,
    by_name: OnceLock<FxHashMap<&'a str, usize>>,
    users: OnceLock<FxHashMap<(Span, String), usize>>,
    sentences: OnceLock<FxHashMap<&'a str, usize>>,
}

pub(crate) struct ToolView<'a> {
    pub(crate) subject: Subject,
    /// Its place in the server's list of its kind.
    pub(crate) index: usize,
    pub tool: &'a Tool,
    /// At any depth, parents first.
    pub parameters: Vec<ParameterView<'a>>,
    /// The words of its name, in lower case.
    pub words: Vec<SmolStr>,
    sections: OnceLock<Docstring>,
    source_doc: OnceLock<Docstring>,
    description_words: OnceLock<Vec<SmolStr>>,
    is_english: OnceLock<bool>,
    nodes: OnceLock<Vec<SchemaNode<'a>>>,
    output_nodes: OnceLock<Vec<SchemaNode<'a>>>,
}

pub(crate) struct ParameterView<'a> {
    pub parameter: Parameter<'a>,
    /// The words of its name, in lower case.
    pub words: Vec<SmolStr>,
    /// The stated types other than null.
    pub types: Vec<&'a str>,
    /// What the handler does with it.
    pub uses: Vec<&'a ArgumentUse>,
}

impl<'a> Review<'a> {
    pub(super) fn new(server: &'a Server, profiles: &'a [Profile], sources: &'a dyn Sources) -> Self {
        let mut tools: Vec<_> = server.handled().map(|(subject, tool)| ToolView::new(subject, tool)).collect();
        let others = tools.split_off(server.tools.len());
        Self {
            server,
            profiles,
            tools,
            others,
            sources,
            by_name: OnceLock::new(),
            users: OnceLock::new(),
            sentences: OnceLock::new(),
        }
    }

    /// What the server's SDK can do, at the version that the project uses.
    pub(crate) fn capabilities(&self) -> &'a Capabilities {
        &self.server.sdk.capabilities
    }

    /// A saved reply has no language, and so none of the traits.
    pub(crate) fn language(&self) -> LanguageTraits {
        self.server.language.map(LanguageTraits::of).unwrap_or_default()
    }

    /// A sentence, after a space, for advice that needs a later release of the SDK.
    pub(crate) fn upgrade_advice(&self, release: Release) -> String {
        format!(" That needs {} or later: upgrade from {} first.", release_text(release), self.server.sdk)
    }

    /// Whether the code in the file of a place has one of these texts.
    pub(crate) fn file_mentions(&self, span: Span, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.sources.has_in_code(span.file, text))
    }

    /// Names a place as `store.py:58`.
    pub(crate) fn place(&self, span: Span) -> String {
        let Some(source) = self.sources.source(span.file) else { return "the source".to_owned() };
        let name = source.path.file_name().unwrap_or_default().to_string_lossy();
        format!("{name}:{}", source.line_column(span.start).0)
    }

    /// The tools, resources and prompts.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = &ToolView<'a>> {
        self.tools.iter().chain(&self.others)
    }

    /// Whether a misuse of the SDK stands at the parameter, as at the `self` of an unbound method. Its other flaws go with that.
    pub(super) fn is_published_by_mistake(&self, parameter: &ParameterView) -> bool {
        let is_misread =
            |name: Span| self.server.defects.iter().any(|it| it.kind == DefectKind::Misuse && it.span.contains(name));
        parameter.declaration.is_some_and(|declared| declared.is_function_parameter() && is_misread(declared.anchor))
    }

    pub(crate) fn tool_named(&self, name: &str) -> Option<&ToolView<'a>> {
        let by_name =
            self.by_name.get_or_init(|| self.tools.iter().map(|view| (view.tool.name.as_str(), view.index)).collect());
        by_name.get(name).map(|index| &self.tools[*index])
    }

    /// How many tools have this sentence in their description.
    pub(crate) fn tools_saying(&self, sentence: &str) -> usize {
        let counts = self.sentences.get_or_init(|| {
            let mut counts = FxHashMap::default();
            for sentence in self.tools.iter().flat_map(|tool| FxHashSet::from_iter(text::sentences(tool.text()))) {
                *counts.entry(sentence).or_default() += 1;
            }
            counts
        });
        counts.get(sentence).copied().unwrap_or_default()
    }

    /// How many tools have the parameter that is declared at `anchor`, under this path.
    pub(super) fn users_of(&self, anchor: Span, path: &str) -> usize {
        let users = self.users.get_or_init(|| {
            let mut users = FxHashMap::default();
            for parameter in self.tools.iter().flat_map(|tool| &tool.parameters) {
                *users.entry((parameter.anchor, parameter.path.clone())).or_default() += 1;
            }
            users
        });
        users.get(&(anchor, path.to_owned())).copied().unwrap_or_default()
    }
}

impl<'a> ToolView<'a> {
    pub(crate) fn new(subject: Subject, tool: &'a Tool) -> Self {
        let index = match subject {
            Subject::Tool(index) | Subject::Resource(index) | Subject::Prompt(index) => index,
            Subject::Server => 0,
        };
        let mut uses: FxHashMap<&str, Vec<&ArgumentUse>> = FxHashMap::default();
        for argument_use in tool.behaviour.iter().flat_map(|behaviour| &behaviour.uses) {
            uses.entry(&argument_use.parameter).or_default().push(argument_use);
        }
        let view = |parameter: Parameter<'a>| ParameterView {
            words: text::name_words(parameter.name),
            types: parameter.schema.types(),
            uses: uses.remove(parameter.path.as_str()).unwrap_or_default(),
            parameter,
        };
        Self {
            subject,
            index,
            tool,
            parameters: tool.parameters().into_iter().map(view).collect(),
            words: text::name_words(&tool.name),
            sections: OnceLock::new(),
            source_doc: OnceLock::new(),
            description_words: OnceLock::new(),
            is_english: OnceLock::new(),
            nodes: OnceLock::new(),
            output_nodes: OnceLock::new(),
        }
    }

    /// The published description; empty when it is absent or unknown.
    pub(crate) fn text(&self) -> &'a str {
        self.tool.description.known().map_or("", String::as_str)
    }

    /// The text that is surely in the description, with a hole for each part that only run time gives.
    pub(crate) fn known_text(&self) -> &'a str {
        self.tool.partial_description.as_ref().map_or(self.text(), |(text, _)| text)
    }

    pub(crate) fn is_tool(&self) -> bool {
        self.subject.tool().is_some()
    }

    /// The published description, split into prose, `Args:` and `Returns:`.
    pub(crate) fn sections(&self) -> &Docstring {
        self.sections.get_or_init(|| Docstring::parse(self.text()))
    }

    /// The handler's own docstring or comment, whether or not it is published.
    pub(crate) fn source_doc(&self) -> &Docstring {
        match &self.tool.origin.doc {
            Some((text, _)) if text == self.text() => self.sections(),
            doc => {
                self.source_doc.get_or_init(|| doc.as_ref().map(|(text, _)| Docstring::parse(text)).unwrap_or_default())
            }
        }
    }

    /// The words of the whole published description, in lower case.
    pub(crate) fn description_words(&self) -> &[SmolStr] {
        self.description_words.get_or_init(|| text::words(self.text()).collect())
    }

    /// Whether a text has a word of substance that is in none of its names.
    pub(crate) fn is_explained_by(&self, text: &str) -> bool {
        text::Substance::glance(text, self.all_name_words()).new_words > 0
    }

    /// Whether it does nothing, and says so in its description or in every result.
    pub(crate) fn is_stub(&self) -> bool {
        let is_idle = |it: &&Behaviour| it.stopped_at.is_none() && it.effects.is_empty() && it.uses.is_empty();
        let Some(behaviour) = self.behaviour.as_ref().filter(is_idle) else { return false };
        let is_admitted = |phrase| text::has_phrase(self.description_words(), phrase);
        let is_error = |result: &Return| {
            let Shape::Record { fields, .. } = &result.shape else { return false };
            let has = |name: &str, shape: Shape| fields.iter().any(|(key, it)| key == name && *it == shape);
            has("error", Shape::Text) || (has("error", Shape::Bool) && has("message", Shape::Text))
        };
        ["not implemented", "not yet implemented"].into_iter().any(is_admitted)
            || (behaviour.is_complete && !self.parameters.is_empty() && behaviour.returns.iter().all(is_error))
    }

    /// Whether rules that read English may judge its description. True when there is none.
    pub(crate) fn is_english(&self) -> bool {
        *self.is_english.get_or_init(|| text::is_english(self.text()))
    }

    pub(crate) fn parameter(&self, path: &str) -> Option<&ParameterView<'a>> {
        self.parameters.iter().find(|parameter| parameter.path == path)
    }

    /// The published description without its `Args:`, `Returns:` and generated sections.
    pub(crate) fn prose(&self) -> &str {
        without_responses(&self.sections().summary)
    }

    /// The published description without the section that fastapi-mcp generates.
    pub(crate) fn own_text(&self) -> &str {
        without_responses(self.text())
    }

    /// The words of its own name and of its parameters' names.
    pub(crate) fn all_name_words(&self) -> impl Iterator<Item = &SmolStr> {
        self.parameters.iter().flat_map(|parameter| &parameter.words).chain(&self.words)
    }

    /// The entry for a parameter in the `Args:` of the description, else of the handler's own doc.
    pub(crate) fn documented(&self, parameter: &ParameterView) -> Option<(&str, Span)> {
        let published = self.tool.description.span().map(|span| (self.sections(), span));
        let own = || self.tool.origin.doc.as_ref().map(|(_, span)| (self.source_doc(), *span));
        [published, own()].into_iter().flatten().find_map(|(doc, span)| Some((parameter.entry_in(doc)?, span)))
    }

    /// All that the author wrote about one parameter, the schema's description first.
    pub(crate) fn texts_about<'s>(&'s self, parameter: &'s ParameterView) -> impl Iterator<Item = (&'s str, Span)> {
        let described = match parameter.description() {
            Fact::Known(text, span) => Some((text, span)),
            _ => None,
        };
        described.into_iter().chain(self.documented(parameter))
    }

    /// Every node of the input schema, the root first.
    pub(crate) fn nodes(&self) -> &[SchemaNode<'a>] {
        self.nodes.get_or_init(|| schema_nodes(&self.tool.input, self.tool.origin.anchor))
    }

    pub(crate) fn output_nodes(&self) -> &[SchemaNode<'a>] {
        self.output_nodes.get_or_init(|| {
            self.tool.output.known().map(|root| schema_nodes(root, self.tool.origin.anchor)).unwrap_or_default()
        })
    }

    pub(crate) fn hazards(&self) -> &'a [Hazard] {
        self.tool.behaviour.as_ref().map_or(&[], |behaviour| &behaviour.hazards)
    }

    /// Where a finding about its description belongs.
    pub(crate) fn description_span(&self) -> Span {
        let partial = self.tool.partial_description.as_ref().map(|(_, span)| *span);
        self.tool.description.span().or(partial).unwrap_or(self.tool.origin.anchor)
    }
}

impl<'a> ParameterView<'a> {
    /// Its description in the published schema.
    pub(crate) fn description(&self) -> Fact<&'a str> {
        self.parameter.schema.get("description").and_then(Json::as_str)
    }

    /// Its text among a docstring's parameters.
    pub(crate) fn entry_in<'d>(&self, doc: &'d Docstring) -> Option<&'d str> {
        // A docstring uses the handler's own name for a parameter that is published under an alias.
        let declared = match self.declaration {
            Some(declaration) if self.depth == 0 => Some(declaration.name.as_str()),
            _ => None,
        };
        let is_own = |name: &str| name == self.path || Some(name) == declared;
        doc.parameters
            .iter()
            .find(|(name, _)| is_own(name))
            .map(|(_, text)| text.trim())
            .filter(|text| !text.is_empty())
    }

    /// Its default, unless that is null.
    pub(crate) fn default(&self) -> Option<&'a Json> {
        self.parameter.schema.get("default").known().copied().filter(|value| value.kind != JsonKind::Null)
    }

    /// Whether this is its one type, null aside.
    pub(crate) fn is_only(&self, json_type: &str) -> bool {
        self.types == [json_type]
    }

    /// Whether its name has one of these words.
    pub(crate) fn is_named(&self, words: &[&str]) -> bool {
        text::has_any(&self.words, words)
    }

    /// Whether the schema surely has none of these keywords.
    pub(crate) fn lacks(&self, keywords: &[&str]) -> bool {
        keywords.iter().all(|keyword| self.schema.get(keyword).is_absent())
    }
}

fn without_responses(text: &str) -> &str {
    text.split_once("### Responses").map_or(text, |(own, _)| own).trim()
}

impl Deref for ToolView<'_> {
    type Target = Tool;

    fn deref(&self) -> &Tool {
        self.tool
    }
}

impl<'a> Deref for ParameterView<'a> {
    type Target = Parameter<'a>;

    fn deref(&self) -> &Parameter<'a> {
        &self.parameter
    }
}
