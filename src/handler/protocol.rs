//! Uses of the SDK from a handler that send nothing, fail, or ignore the user.

use super::effects::CallSite;
use super::hazards::{feature_of, is_typed_context};
use super::operation::Operation;
use super::run::{Run, Step, conditions, functions, operands};
use super::text::is_text;
use super::{EventKind, sure_outline};
use crate::base::Span;
use crate::eval::{CallTerm, Class, Context, Entry, Event, Value, last_name};
use crate::model::{Effect, Feature, Hazard, HazardKind, Malformation, Subject};
use crate::syntax::ir;
use crate::syntax::ir::{Expr, ExprKind, StmtKind};
use crate::syntax::outline::Node;
use crate::text::{Action, Vocabulary};

/// The methods of a context that do nothing until they are awaited.
static AWAITABLE: Vocabulary = Vocabulary::new(
    "debug info warning error log report_progress elicit sample read_resource list_roots send_log_message \
     send_progress_notification send_resource_updated send_tool_list_changed",
);

impl<'r, 'a> Run<'r, 'a> {
    pub(super) fn protocol_hazards(&self, sites: &[CallSite<'r, 'a>], effects: &[Effect]) -> Vec<Hazard> {
        let mut hazards = Vec::new();
        for (at, site) in sites.iter().enumerate() {
            if self.is_never_awaited(site) {
                hazards.push(Hazard::at(site.call, HazardKind::NeverAwaited));
            }
            if feature_of(site.call) != Some(Feature::Elicitation) {
                continue;
            }
            let acts = |later: &CallSite<'r, 'a>| {
                effects.iter().any(|effect| {
                    effect.span == later.event.span && !effect.is_incidental && effect.action >= Action::Add
                })
            };
            if sites[at + 1..].iter().any(acts) && !self.looks_at_answer(site, sites) {
                hazards.push(Hazard::at(site.call, HazardKind::IgnoresAnswer));
            }
            let nested = self.nested_field(site.call);
            hazards.extend(nested.map(|callee| Hazard { kind: HazardKind::NestedForm, callee, span: site.call.span }));
        }
        if self.sdk.capabilities.decorates_into_objects {
            hazards.extend(self.events.iter().filter_map(|event| self.call_of_tool(event)));
        }
        hazards.extend(self.malformed_reply());
        hazards
    }

    fn is_never_awaited(&self, site: &CallSite<'r, 'a>) -> bool {
        let call = site.call;
        let is_dropped = |node: Node<'a>| matches!(node, Node::Stmt(ir::Stmt { kind: StmtKind::Expr(expr), .. }) if expr.span == call.span);
        self.libraries.conventions.calls_wait_for_await
            && !call.is_awaited
            && call.method().is_some_and(|(receiver, name)| AWAITABLE.has(name) && is_typed_context(receiver))
            && is_written(site.event.context, call.span, is_dropped)
    }

    fn looks_at_answer(&self, asking: &CallSite<'r, 'a>, sites: &[CallSite<'r, 'a>]) -> bool {
        let has_answer = |value: Value<'a>| {
            self.contains(value, |part| part.call().is_some_and(|call| call.span == asking.call.span))
        };
        let later = sites.iter().skip_while(|site| !std::ptr::eq(*site, asking)).skip(1);
        let mut events = self.events.iter().skip_while(|event| !std::ptr::eq(*event, asking.event));
        // A summary keeps the question, and not the tests of its answer.
        let is_summarised = |event: &Event<'a>| {
            matches!(event.kind, EventKind::Skipped { closure, .. }
                if functions(asking.event.context).any(|function| function.def.span == closure.def.span))
        };
        self.events.iter().any(is_summarised)
            || later
                .filter(|site| !matches!(site.operation, Operation::Log))
                .flat_map(|site| operands(site.call))
                .any(has_answer)
            || events.any(|event| match event.kind {
                EventKind::Skipped { args, .. } => args.values().any(has_answer),
                _ => conditions(event.context).take(2).any(|(condition, _)| has_answer(condition)),
            })
    }

    /// The first field of an elicitation's form that is itself a record.
    fn nested_field(&self, call: &CallTerm<'a>) -> Option<String> {
        if let Some(form) = call.args.values().find_map(Value::class) {
            let is_record = |(field, owner): &(&'a ir::Field, &'a Class<'a>)| {
                let ty = field.ty.as_ref().map(|ty| self.evaluator.borrow_mut().evaluate(ty, owner.scope));
                ty.and_then(Value::class).is_some_and(|class| !class.is_python_enum() && !class.def.fields.is_empty())
            };
            return form.all_fields().into_iter().find(is_record).map(|(field, _)| field.name.name.to_string());
        }
        let properties = self.field(self.option(call, "requestedSchema")?, "properties")?;
        let is_record = |entry: &Entry<'a>| self.field(entry.value, "type").and_then(Value::as_str) == Some("object");
        self.entries(properties.object()?).into_iter().find(is_record).map(|entry| entry.key.to_owned())
    }

    /// A call, by its plain name, of a function whose outermost decorator is `tool`.
    fn call_of_tool(&self, event: &Event<'a>) -> Option<Hazard> {
        let EventKind::Enter(closure) = event.kind else { return None };
        let decorator = match &closure.def.decorators.first()?.kind {
            ExprKind::Call(call) => &call.callee,
            _ => closure.def.decorators.first()?,
        };
        let name = closure.name()?;
        let calls_it = |node: Node<'a>| matches!(node, Node::Expr(Expr { kind: ExprKind::Call(call), span }) if *span == event.span && last_name(&call.callee) == name);
        (last_name(decorator) == "tool" && is_written(event.context.parent?, event.span, calls_it)).then(|| Hazard {
            kind: HazardKind::CallsTool,
            callee: name.to_owned(),
            span: event.span,
        })
    }

    /// What a prompt or resource returns that no client accepts.
    fn malformed_reply(&self) -> Option<Hazard> {
        let capabilities = &self.sdk.capabilities;

        let fault = |part: Value<'a>| {
            let record =
                part.object().filter(|record| record.class.is_none() && record.library.is_none() && !record.is_open());
            let role = self.field(part, "role").or_else(|| part.call()?.args.named("role")).and_then(Value::as_str);
            let fault = match self.subject {
                Subject::Prompt(_) if role == Some("system") => Malformation::SystemRole,
                Subject::Prompt(_) if role.is_some() && record.is_some() && capabilities.needs_message_objects => {
                    Malformation::PlainMessage
                }
                Subject::Resource(_)
                    if capabilities.sends_results_as_written
                        && record?.has("content")
                        && !record?.has("contents")
                        && !record?.has("isError") =>
                {
                    Malformation::ContentForContents
                }
                _ => return None,
            };
            Some(Hazard { kind: HazardKind::Malformed(fault), callee: self.tool.name.clone(), span: part.span })
        };
        let parts = |value: Value<'a>| {
            let messages = self.field(value, "messages").unwrap_or(value);
            messages.list().map_or(vec![value], |list| list.items().iter().map(|item| item.value).collect())
        };
        self.own_results().flat_map(parts).find_map(fault)
    }

    pub(super) fn prompt_texts(&self) -> Vec<(String, Span)> {
        let mut texts = Vec::new();
        for result in self.own_results().filter(|_| matches!(self.subject, Subject::Prompt(_))) {
            self.walk(result, &mut |part| {
                texts.extend(is_text(part).then(|| (sure_outline(part), part.span)));
                if is_text(part) { Step::Skip } else { Step::Enter }
            });
        }
        texts
    }

    /// What the handler of a resource or prompt returns; nothing for a tool.
    fn own_results(&self) -> impl Iterator<Item = Value<'a>> {
        let events = if self.subject.tool().is_some() { &[] } else { self.events };
        let is_in_own_helper = |context: &'a Context<'a>| {
            functions(context)
                .next()
                .is_some_and(|it| it.def.span != self.handler && self.handler.contains(it.def.span))
        };
        events.iter().filter_map(move |event| match event.kind {
            EventKind::Return(value) if self.depth(event.context) == Some(0) && !is_in_own_helper(event.context) => {
                Some(value)
            }
            _ => None,
        })
    }
}

/// Whether the function that `context` is in has a node around `span` that passes `test`.
fn is_written<'a>(context: &'a Context<'a>, span: Span, test: impl Fn(Node<'a>) -> bool) -> bool {
    let Some(function) = functions(context).next() else { return false };
    let mut is_found = false;
    Node::Function(function.def).walk(&mut |node| {
        is_found |= test(node);
        node.span().contains(span)
    });
    is_found
}
