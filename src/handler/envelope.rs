//! Takes the protocol's wrapping off a handler's result.

use super::run::{Run, chain};
use crate::base::Span;
use crate::eval::{CallTerm, Context, EventKind, Kind, Term, Value, Write};
use crate::model::{FieldSpelling, Shape};
use crate::syntax::ir::{BinaryOp, ListKind};
use crate::syntax::outline::{self, Node};
use crate::text::Vocabulary;

static MEDIA: Vocabulary = Vocabulary::new(
    "image audio resource resource_link embedded_text embedded_resource image_content audio_content imageContent
     audioContent Image Audio File ImageContent AudioContent EmbeddedResource ResourceLink",
);
static ENCODERS: Vocabulary = Vocabulary::new(
    "json.dumps orjson.dumps ujson.dumps yaml.dump yaml.safe_dump JSON.stringify serde_json.to_string
     serde_json.to_string_pretty",
);
const MAX_PAYLOADS: usize = 200;

#[derive(Default)]
pub(super) struct Unwrapped<'a> {
    pub wrapping: Wrapping,
    /// The plain value, or the text of the first block.
    pub content: Option<Value<'a>>,
    pub structured: Option<Value<'a>>,
    pub has_media: bool,
    /// Whether `isError` is set, or may be.
    pub is_flagged: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Wrapping {
    #[default]
    Bare,
    Blocks,
    Result,
}

/// One thing that the content may be.
#[derive(Clone, Copy)]
pub(super) struct Payload<'a> {
    pub value: Value<'a>,
    /// Where it was handed to a JSON encoder.
    pub encoded: Option<Span>,
    /// Where evaluation stood when the content took the form that holds it.
    pub when: Option<&'a Context<'a>>,
}

enum Block<'a> {
    Text(Option<Value<'a>>),
    Media,
}

impl<'a> Run<'_, 'a> {
    pub(super) fn open(&self, value: Value<'a>) -> Unwrapped<'a> {
        let unwrapped = match (value.call(), value.list()) {
            (Some(call), _) => self.open_call(value, call),
            (_, Some(list)) if list.kind == ListKind::Tuple && self.tool.origin.convention.is_listed_by_hand => {
                let pair = list.exact().filter(|pair| pair.len() == 2);
                pair.map(|pair| Unwrapped { structured: Some(pair[1]), ..self.result_of(Some(pair[0])) })
            }
            _ => self.open_object(value),
        };
        let may_be_blocks = !self.libraries.conventions.results_are_plain_objects || value.call().is_some();
        let blocks = || if may_be_blocks { self.open_blocks(value) } else { None };
        unwrapped.or_else(blocks).unwrap_or(Unwrapped { content: Some(value), ..Unwrapped::default() })
    }

    /// What the handler's return type says of results that were not reached.
    pub(super) fn declared_shape(&self) -> Shape {
        let declared = self.events.iter().find_map(|event| match event.kind {
            EventKind::Enter(closure) if closure.def.span == self.handler => closure.def.returns.as_ref(),
            _ => None,
        });
        let mut names = declared.into_iter().flat_map(|ty| outline::words(Node::Expr(ty)));
        if names.any(|name| MEDIA.has(name)) { Shape::Media } else { Shape::Unknown }
    }

    fn result_of(&self, content: Option<Value<'a>>) -> Unwrapped<'a> {
        let blocks = content.and_then(|content| self.open_blocks(content));
        Unwrapped { wrapping: Wrapping::Result, ..blocks.unwrap_or(Unwrapped { content, ..Unwrapped::default() }) }
    }

    fn open_object(&self, value: Value<'a>) -> Option<Unwrapped<'a>> {
        let object = value.object()?;
        let field =
            |keys: &[&str]| keys.iter().find_map(|key| self.field(value, key)).filter(|found| !found.is_nullish());
        if object.has("jsonrpc") {
            // Of several results, any may be the flagged one.
            let result = field(&["result"]).filter(|result| result.alternatives().nth(1).is_none());
            let result = result.map(|result| self.open(result));
            return Some(result.unwrap_or(Unwrapped { is_flagged: true, ..Unwrapped::default() }));
        }
        let is_sent_as_written = self.sdk.capabilities.sends_results_as_written;
        let is_result = object.library.is_some_and(|class| class.last() == "CallToolResult");
        let has_keys = object.has("structuredContent") || object.has("isError") || object.has("content");
        let content = self.field(value, "content");
        // Some SDKs take plain objects too, which may have a `content` of their own.
        let is_data = self.tool.origin.convention.takes_objects_as_data
            && !object.has("structuredContent")
            && content.is_some_and(|content| content.alternatives().all(|choice| choice.list().is_none()));
        if !(is_result || (is_sent_as_written && has_keys && !is_data)) {
            return None;
        }
        let rest = object.rest.get();
        Some(Unwrapped {
            structured: field(&["structuredContent", "structured_content"]).or(rest),
            is_flagged: rest.is_some() || may_hold(field(&["isError", "is_error"])),
            ..self.result_of(content)
        })
    }

    fn open_call(&self, value: Value<'a>, call: &'a CallTerm<'a>) -> Option<Unwrapped<'a>> {
        let root = chain(call).last()?;
        let function = root.callee.external()?;
        let named =
            |keys: &[&str]| keys.iter().find_map(|key| root.args.named(key)).filter(|given| !given.is_nullish());
        let first = root.args.at(0);
        let mut unwrapped = match function.last() {
            "ServerResult" => return first.map(|inner| self.open(inner)),
            "Json" => Unwrapped { structured: first, ..self.result_of(first) },
            name @ ("CallToolResult" | "ToolResult") => {
                let is_camel_only =
                    name == "CallToolResult" && self.sdk.capabilities.field_spelling == FieldSpelling::CamelCaseOnly;
                let flag = named(&["isError", "is_error"][..2 - usize::from(is_camel_only)]);
                let more = root.args.more_names();
                Unwrapped {
                    structured: named(&["structuredContent", "structured_content"]).or(root.args.at(1)).or(more),
                    is_flagged: more.is_some() || may_hold(flag),
                    ..self.result_of(root.args.get(0, "content"))
                }
            }
            name if function.path.contains("CallToolResult.") => Unwrapped {
                structured: if name.starts_with("structured") { first } else { None },
                is_flagged: name.ends_with("error"),
                has_media: MEDIA.has(name) || self.result_of(first).has_media,
                ..self.result_of(first)
            },
            _ => return None,
        };
        if let Some(builder) = chain(call).find(|link| link.name() == Some("with_structured_content")) {
            unwrapped.structured = builder.args.at(0);
        } else if chain(call).any(|link| link.method().is_some_and(|(_, name)| name != "with_meta")) {
            // A method that the project adds to the SDK's type may set anything.
            (unwrapped.structured, unwrapped.is_flagged) = (Some(Value::unknown(call.span)), true);
        }
        for event in self.events {
            match event.kind {
                EventKind::Write(&Write { target, name, value: set, .. }) if target.untyped().is(value.untyped()) => {
                    match name {
                        "isError" | "is_error" => unwrapped.is_flagged |= may_hold(set),
                        "structuredContent" | "structured_content" => unwrapped.structured = set,
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        Some(unwrapped)
    }

    fn open_blocks(&self, value: Value<'a>) -> Option<Unwrapped<'a>> {
        let items_of = |value: Value<'a>| {
            value.list().map_or(vec![value], |list| list.items().iter().map(|item| item.value).collect())
        };
        let items: Vec<_> = value.alternatives().flat_map(items_of).collect();
        let blocks: Vec<_> =
            items.iter().flat_map(|item| item.alternatives()).filter_map(|choice| self.block(choice)).collect();
        let text = |block: &Block<'a>| if let Block::Text(text) = block { *text } else { None };
        (!blocks.is_empty()).then(|| Unwrapped {
            wrapping: Wrapping::Blocks,
            content: blocks.iter().find_map(text),
            has_media: blocks.iter().any(|block| matches!(block, Block::Media)),
            ..Unwrapped::default()
        })
    }

    fn block(&self, value: Value<'a>) -> Option<Block<'a>> {
        if let Some(call) = value.call() {
            let root = chain(call).last()?;
            let function =
                root.callee.external().filter(|maker| maker.package.contains("mcp") || maker.package.is_empty())?;
            let is_media =
                function.path.contains('.') && function.path.split('.').rev().take(2).any(|part| MEDIA.has(part));
            return match function.last() {
                _ if is_media => Some(Block::Media),
                "TextContent" => Some(Block::Text(root.args.named("text"))),
                _ => function.path.contains("Content").then(|| Block::Text(root.args.at(0))),
            };
        }
        match self.field(value, "type")?.as_str()? {
            "text" => self.field(value, "text").map(|text| Block::Text(Some(text))),
            kind => (MEDIA.has(kind)
                && ["data", "resource", "uri"].iter().any(|key| value.object().is_some_and(|object| object.has(key))))
            .then_some(Block::Media),
        }
    }

    /// Each value that `content` may be, with any JSON encoding taken off.
    pub(super) fn payloads(&self, content: Value<'a>) -> Vec<Payload<'a>> {
        let mut found = Vec::new();
        let mut pending = vec![Payload { value: content, encoded: None, when: None }];
        while let Some(payload) = pending.pop()
            && found.len() < MAX_PAYLOADS
        {
            let Payload { value, encoded, when } = payload;
            match value.untyped().term() {
                _ if let Kind::Either(alternatives) = value.kind => {
                    let ways = alternatives.iter().rev();
                    pending.extend(ways.map(|way| Payload {
                        value: way.value,
                        encoded,
                        when: when.or(Some(way.when)),
                    }));
                }
                Some(Term::Binary(BinaryOp::Coalesce, left, right)) if self.libraries.conventions.errors_are_values => {
                    // A fallback for an encoder that cannot fail is no result of its own.
                    let is_formality = left.call().is_some_and(|call| encoded_by(call).is_some());
                    pending.extend(
                        [*right, *left]
                            .into_iter()
                            .skip(usize::from(is_formality))
                            .map(|value| Payload { value, ..payload }),
                    );
                }
                Some(Term::Text([only]))
                    if self.libraries.conventions.formats_records_as_json && only.object().is_some() =>
                {
                    pending.push(Payload { value: *only, encoded: Some(only.span), when });
                }
                Some(Term::Call(call)) if encoded.is_none() => match encoded_by(call) {
                    Some((value, written)) => pending.push(Payload { value, encoded: Some(written), when }),
                    None => found.push(payload),
                },
                _ => found.push(payload),
            }
        }
        found
    }
}

fn may_hold(flag: Option<Value<'_>>) -> bool {
    flag.is_some_and(|flag| flag.alternatives().any(|choice| !choice.is_nullish() && choice.as_bool() != Some(false)))
}

/// The value that a call turns into JSON text, and where it is written.
pub(super) fn encoded_by<'a>(call: &CallTerm<'a>) -> Option<(Value<'a>, Span)> {
    match call.method() {
        Some((model, "model_dump_json")) => Some((model, model.span)),
        _ => call
            .callee
            .external()
            .filter(|function| ENCODERS.has(function.path))
            .and(call.args.0.first())
            .map(|argument| (argument.value, argument.written)),
    }
}
