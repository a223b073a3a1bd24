//! What a project sees when it looks inside a pydantic model: its `model_fields`.
//!
//! Each is kept as the `Field(..)` call that says the same, with the type as one more option, so it reads as one
//! wherever the project puts it.

use super::pydantic::{generic, is_field_call, is_model_field};
use crate::eval::{Argument, CallTerm, Class, Entry, Evaluator, Flavor, Kind, Passing, Term, Value};
use crate::syntax::ir;

/// The members that are `None` unless they were given.
const OPTIONAL: [&str; 5] = ["alias", "default_factory", "description", "examples", "title"];

pub(super) fn member<'a>(evaluator: &mut Evaluator<'a>, owner: Value<'a>, name: &str) -> Option<Value<'a>> {
    if let Some(class) = owner.class().filter(|class| name == "model_fields" && class.inherits("BaseModel")) {
        return all(evaluator, class);
    }
    let field = as_model_field(owner)?;
    field.args.named(name).or_else(|| match name {
        _ if field.args.more_names().is_some() => None,
        "default" => Some(evaluator.external("pydantic_core", "pydantic_core.PydanticUndefined", owner.span)),
        _ => OPTIONAL.contains(&name).then(|| Value::null(owner.span)),
    })
}

/// Answers `field.is_required()`.
pub(crate) fn is_required<'a>(field: Value<'a>) -> Option<Value<'a>> {
    let options = as_model_field(field)?.args;
    let has_default = options.named("default").or(options.named("default_factory")).is_some();
    (has_default || options.more_names().is_none()).then(|| Value::bool(!has_default, field.span))
}

fn as_model_field<'a>(value: Value<'a>) -> Option<&'a CallTerm<'a>> {
    value.call().filter(|call| is_field_call(value) && call.args.named("annotation").is_some())
}

fn all<'a>(evaluator: &mut Evaluator<'a>, class: &'a Class<'a>) -> Option<Value<'a>> {
    let settings = evaluator.class_member(class, "model_config").and_then(Value::call);
    let adds_to_fields = |key| settings.is_some_and(|settings| settings.args.named(key).is_some());
    if class.has_unknown_base || adds_to_fields("alias_generator") || adds_to_fields("use_attribute_docstrings") {
        return None;
    }
    let fields = evaluator.new_object(Flavor::Map, None, class.def.span);
    for (field, owner) in class.all_fields().into_iter().filter(|(field, _)| is_model_field(field)) {
        let described = describe(evaluator, field, owner)?;
        evaluator.put(fields, Entry::new(&field.name.name, field.name.span, described));
    }
    Some(Value::new(Kind::Object(fields), fields.span))
}

fn describe<'a>(evaluator: &mut Evaluator<'a>, field: &'a ir::Field, owner: &'a Class<'a>) -> Option<Value<'a>> {
    let written = evaluator.evaluate(field.ty.as_ref()?, owner.scope);
    let (ty, metadata) = match generic(written) {
        Some(("Annotated", [inner, metadata @ ..])) => (*inner, metadata),
        _ => (written, &[][..]),
    };
    let assigned = evaluator.field_value(owner, field);
    let mut options = vec![evaluator.named_argument("annotation", ty)];
    let mut default = assigned.filter(|value| !is_field_call(*value));
    // Anything else that is not known may be a `Field(..)` too.
    let unread = metadata.iter().copied().chain(assigned).find(|value| value.is_unknown() && !is_field_call(*value));
    for call in metadata.iter().copied().chain(assigned).filter(|it| is_field_call(*it)).filter_map(Value::call) {
        default = call.args.get(0, "default").or(default);
        let is_option =
            |given: &&Argument<'a>| !matches!(given.passing, Passing::Position) && given.name() != Some("default");
        options.extend(call.args.0.iter().filter(is_option));
    }
    let default =
        default.filter(|value| !matches!(value.kind, Kind::Ellipsis) && unread.is_none_or(|it| !it.is(*value)));
    options.extend(default.map(|value| evaluator.named_argument("default", value)));
    options.extend(unread.map(|value| Argument { passing: Passing::UnknownNames, ..Argument::positional(value) }));
    let maker = evaluator.external("pydantic", "pydantic.Field", field.span);
    let call = evaluator.call_term(maker, evaluator.arguments(&options), owner.scope, field.span);
    Some(evaluator.term(Term::Call(call), field.span))
}
