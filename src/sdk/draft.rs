//! A tool on its way from a registration to the model, and where the author wrote it.

use super::registry::Registry;
use crate::base::Span;
use crate::catalog::sdk;
use crate::eval::{Evaluator, Frame, GapKind, Kind, Object, Term, Value};
use crate::handler::Invocation;
use crate::model::{
    Annotations, Branch, Convention, Defect, DefectKind, Fact, InferredEffect, Intent, Json, Origin, Slot, SlotKind,
    Tool, ToolForm, Wiring,
};
pub(super) use crate::schema::first_line;
use crate::syntax::ir::BinaryOp;
use crate::syntax::outline;

#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub tool: Tool,
    /// Where the definition may be, best first. The first that no other tool shares is it.
    pub places: Vec<Place>,
    pub invocation: Option<Invocation<'a>>,
    /// The object through which the project's code can change the tool after registering it.
    pub view: Option<&'a Object<'a>>,
    /// Whether it only looks like a tool, and no registration was traced to it.
    pub is_known_by_shape: bool,
    /// Among several versions of one tool, the highest is listed.
    pub version: Option<String>,
    /// `None` when unknown.
    pub tags: Option<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    pub definition: Span,
    pub anchor: Span,
}

impl<'a> Draft<'a> {
    /// A tool with a name and nothing else, registered where evaluation now stands.
    pub(super) fn new(evaluator: &Evaluator<'a>, name: &str, name_span: Span, form: ToolForm) -> Self {
        let convention = match form {
            ToolForm::PythonFunction => sdk::python_mcp::FUNCTION,
            ToolForm::Route => sdk::fastapi::ROUTE,
            ToolForm::RegisterTool => sdk::typescript_sdk::REGISTER_TOOL,
            ToolForm::PositionalTool => sdk::typescript_sdk::POSITIONAL_TOOL,
            ToolForm::AddTool => sdk::typescript_fastmcp::ADD_TOOL,
            ToolForm::Framework => Convention::PLAIN,
            ToolForm::ToolAttribute => sdk::rmcp::TOOL_ATTRIBUTE,
            ToolForm::McpToolAttribute => sdk::rust_mcp_sdk::TOOL_STRUCT,
            ToolForm::Listed => super::habits::Habits::of(evaluator.language).listed,
            ToolForm::Saved => sdk::unknown::SAVED,
        };
        let mut conditions: Vec<_> = evaluator.context().frames().filter_map(branch).collect();
        conditions.reverse();
        let origin = Origin {
            form,
            convention,
            anchor: name_span,
            definition: name_span,
            signature: None,
            declared_name: None,
            doc: None,
            has_foreign_wrapper: false,
            wiring: Wiring::Trusted,
            occasion: Default::default(),
            registration: name_span,
            loses_description: false,
            parameters_of_settings: Vec::new(),
            annotations_slot: None,
            title_slot: None,
            description_slot: None,
            output_slot: None,
        };
        let tool = Tool {
            name: name.to_owned(),
            name_span,
            title: Fact::Absent,
            description: Fact::Absent,
            partial_description: None,
            annotations: Annotations::default(),
            input: Json::unknown(name_span),
            output: Fact::Absent,
            validates_input: true,
            conditions,
            origin,
            behaviour: None,
            effect: InferredEffect::default(),
        };
        Self {
            tool,
            places: Vec::new(),
            invocation: None,
            view: None,
            is_known_by_shape: false,
            version: None,
            tags: None,
        }
    }

    /// A copy that holds nothing of its evaluator.
    pub(super) fn detached<'b>(&self) -> Draft<'b> {
        Draft {
            tool: self.tool.clone(),
            places: self.places.clone(),
            invocation: None,
            view: None,
            is_known_by_shape: self.is_known_by_shape,
            version: self.version.clone(),
            tags: self.tags.clone(),
        }
    }

    pub(super) fn set_title(&mut self, title: Value<'a>) {
        (self.tool.title, self.tool.origin.title_slot) = (text_fact(title), slot(title));
    }

    pub(super) fn set_description(&mut self, description: Value<'a>) {
        (self.tool.description, self.tool.origin.description_slot) = (text_fact(description), slot(description));
        let known_parts = Some(crate::handler::sure_outline(description))
            .filter(|text| self.tool.description.is_unknown() && text.contains(char::is_alphabetic));
        self.tool.partial_description = known_parts.map(|text| (text, description.span));
    }

    /// For a tool that passes through code that was not read, which may add any option.
    pub(super) fn doubt_what_is_absent(&mut self) {
        let tool = &mut self.tool;
        tool.title = std::mem::take(&mut tool.title).or_else(|| Fact::Unknown);
        tool.description = std::mem::take(&mut tool.description).or_else(|| Fact::Unknown);
        tool.output = std::mem::take(&mut tool.output).or_else(|| Fact::Unknown);
        tool.annotations.published = std::mem::take(&mut tool.annotations.published).or_else(|| Fact::Unknown);
    }

    /// Notes the handler's own documentation.
    pub(super) fn set_doc(&mut self, handler: Value<'a>) {
        let doc = handler.function().and_then(|closure| closure.def.doc.as_ref());
        self.tool.origin.doc = doc.map(|doc| (doc.text.clone(), doc.span));
    }

    /// Finds where a tool that is data was written. `own` is the call or record that the SDK reads.
    pub(super) fn locate(&mut self, evaluator: &Evaluator<'a>, registry: &Registry<'a>, own: Place) {
        let (name, description) = (self.tool.name_span, self.tool.description.span());
        // A wrapper may get the name beside its record of options.
        let beside_name = || {
            let mut given = evaluator.context().frames().filter_map(|frame| match frame {
                Frame::Call { args, span, .. } if span.contains(name) => args.at(1)?.object(),
                _ => None,
            });
            given.find_map(|options| registry.records.hints_of(options.span))
        };
        let hints = registry.records.hints_of(name).or_else(beside_name);
        let hints = hints.filter(|written| !own.definition.contains(*written));
        self.tool.annotations.left_behind = hints;
        self.tool.origin.registration = first_line(evaluator, own.definition);
        let calls = evaluator.context().frames().filter_map(|frame| match frame {
            Frame::Call { args, span, .. } => Some(Place { definition: *span, anchor: args.0.first()?.written }),
            _ => None,
        });
        let around: Vec<_> = [own].into_iter().chain(calls).collect();
        let record = |span: Span| outline::enclosing_record(evaluator.lowered(span.file)?, span);
        if let Some(place) = around.iter().find(|place| place.definition.contains(name)) {
            // A table of tools may itself be an argument.
            let inner = (place.anchor != name).then(|| record(name)).flatten();
            let definition = inner.filter(|inner| place.definition.contains(*inner)).unwrap_or(place.definition);
            // The calls around it are listed too, so that other tools see that they are shared.
            self.places.extend([Place { definition, anchor: name }].into_iter().chain(around));
            return;
        }
        let places = &mut self.places;
        let (named, described) = (record(name), description.and_then(record));
        let parts = [description, Some(self.tool.input.span)];
        if let Some(whole) = named.filter(|whole| parts.iter().flatten().any(|part| whole.contains(*part))) {
            // The name may be the key under which the record stands.
            let inner = described.filter(|inner| whole.contains(*inner)).map(|inner| match name.start < inner.start {
                true => name.through(inner),
                false => inner,
            });
            places.extend(
                [Some(whole), inner].into_iter().flatten().map(|definition| Place { definition, anchor: name }),
            );
        }
        places.extend(registry.records.first_named(name));
        places.extend(around);
        places.extend(
            described
                .zip(description)
                .map(|(definition, text)| Place { definition, anchor: first_line(evaluator, text) }),
        );
        places.extend([named, Some(name)].into_iter().flatten().map(|definition| Place { definition, anchor: name }));
    }

    /// A defect that loses a part of this definition, or fails its calls.
    pub(super) fn misuse(&self, span: Span, message: String, remedy: Option<(String, Intent)>) -> Defect {
        let tool = Some(self.tool.name.clone());
        Defect { tool, remedies: Vec::from_iter(remedy), ..Defect::new(DefectKind::Misuse, span, message) }
    }

    /// A defect with which the server does not start.
    pub(super) fn crash(&self, span: Span, message: String, remedy: Option<(String, Intent)>) -> Defect {
        Defect { kind: DefectKind::Crash, ..self.misuse(span, message, remedy) }
    }
}

pub(super) fn text_fact(value: Value<'_>) -> Fact<String> {
    match value.as_str() {
        Some(text) => Fact::Known(text.to_owned(), value.plain().span),
        None if value.alternatives().all(Value::is_nullish) => Fact::Absent,
        None => Fact::Unknown,
    }
}

/// Where an option that was left out could be written.
pub(super) fn slot(value: Value<'_>) -> Option<Slot> {
    let Kind::Missing(gap) = value.kind else { return None };
    let kind = match gap.kind {
        GapKind::Property => SlotKind::Property,
        GapKind::Keyword => SlotKind::Keyword,
        GapKind::Argument(position) => SlotKind::Argument(position),
    };
    Some(Slot { container: gap.container, key: gap.key.into(), kind })
}

/// A name as it is when nothing is configured: settings and environment variables take their
/// defaults.
pub(super) fn likely_text<'a>(evaluator: &Evaluator<'a>, value: Value<'a>) -> Option<&'a str> {
    fn at_depth<'a>(evaluator: &Evaluator<'a>, value: Value<'a>, depth: usize) -> Option<&'a str> {
        let inner = |value| at_depth(evaluator, value, depth.checked_sub(1)?);
        match value.untyped().plain().kind {
            Kind::Str(text) => Some(text),
            Kind::Either(_) => value.alternatives().filter_map(inner).min_by_key(|text| text.len()),
            Kind::Term(Term::Binary(BinaryOp::Or | BinaryOp::Coalesce, setting, default)) if is_setting(*setting) => {
                inner(*default)
            }
            Kind::Term(Term::Call(call)) if is_setting(value) => inner(call.args.get(1, "default")?),
            Kind::Term(Term::Text(parts)) => {
                // Beside a fixed name, a value with a default is a prefix that can be configured.
                let has_name =
                    parts.iter().any(|part| part.as_str().is_some_and(|it| it.contains(char::is_alphabetic)));
                let texts = parts.iter().map(|part| match part.untyped().term() {
                    Some(Term::Binary(BinaryOp::Or | BinaryOp::Coalesce, _, default)) if has_name => inner(*default),
                    _ => inner(*part),
                });
                texts.collect::<Option<String>>().map(|text| evaluator.alloc_str(&text))
            }
            _ => None,
        }
    }
    at_depth(evaluator, value, 4)
}

fn is_setting(value: Value<'_>) -> bool {
    value.origin().is_some_and(|origin| origin.path.contains("env"))
}

pub(super) fn branch(frame: &Frame<'_>) -> Option<Branch> {
    match frame {
        Frame::Branch { choice, arm, .. } => Some(Branch { choice: *choice, arm: *arm }),
        _ => None,
    }
}
