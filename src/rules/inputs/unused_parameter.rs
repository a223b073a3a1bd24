use crate::model::{Behaviour, Declaration, Level, Part};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView};
use crate::text::{has_any, mentions, sentences, words};

pub(super) static RULE: Rule = Rule {
    name: "unused-parameter",
    level: Level::Warning,
    summary: "A parameter that is advertised and never read",
    cost: Cost::each(Part::Inputs, 5.0, 15.0).discounting_the_parameter(),
    what: "Reports a top-level parameter that the handler never reads. It is silent when the arguments are passed \
           whole to code that could not be read, when the text says that it is ignored, and for parameters that only \
           make the model reason or confirm. It is `info` in a handler that calls nothing and ignores several, as a \
           mock does.",
    why: "The model sets the option, the call succeeds, and it tells the user about a filter that was never applied.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def count_words(
    text: Annotated[str, Field(description="Plain prose, without markup")],
    distinct: Annotated[bool, Field(description="Count each word only once")] = False,
) -> int:
    """Count the words of a passage, taking any white space as a separator."""
    return len(text.split())
"#,
    )
    .mended(&[("len(text.split())", "len(set(text.split()) if distinct else text.split())")]),
    check: Check::Parameter(check),
    ..Rule::BASE
};

#[rustfmt::skip]
const FOR_THE_MODEL: &[&str] =
    &["dummy", "unused", "random", "thought", "thinking", "reasoning", "rationale", "explanation", "justification", "intent"];
const MAX_UNREAD: usize = 3;
const EXCUSES: &[&str] = &["ignored", "unused", "deprecated", "reserved", "compatibility", "dummy"];

/// A function's own parameter is plainly used or not. A field of an arguments object may be read by
/// code that was missed, which shows as many unread fields at once.
fn is_surely_unread(tool: &ToolView, parameter: &ParameterView, behaviour: &Behaviour) -> bool {
    if parameter.declaration.is_some_and(Declaration::is_function_parameter) {
        return true;
    }
    // A struct's own methods may read its fields.
    if parameter.declaration.is_some_and(Declaration::is_struct_field) && behaviour.uses.is_empty() {
        return false;
    }
    let top_level = || tool.parameters.iter().filter(|other| other.depth == 0);
    let unread = top_level().filter(|other| other.uses.is_empty()).count();
    unread == 1 || (unread <= MAX_UNREAD && unread < top_level().count() && behaviour.is_complete)
}

/// A dispatcher that takes this tool where it takes others, or around their branches, is no handler of this tool.
fn falls_through(review: &Review, tool: &ToolView, behaviour: &Behaviour) -> bool {
    let holds_other_handler = |other: &ToolView| {
        other.index != tool.index && other.behaviour.as_ref().is_some_and(|it| behaviour.handler.contains(it.handler))
    };
    tool.origin.convention.is_listed_by_hand && review.tools.iter().any(holds_other_handler)
}

fn check(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    let behaviour = tool.behaviour.as_ref().filter(|behaviour| !behaviour.arguments_escape)?;
    if parameter.depth > 0 || !parameter.uses.is_empty() || parameter.member.value.is_unknown() {
        return None;
    }
    if !is_surely_unread(tool, parameter, behaviour) || falls_through(review, tool, behaviour) {
        return None;
    }
    let name = parameter.name;
    let is_read_in_part =
        behaviour.uses.iter().any(|used| used.parameter.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')));
    // The schema alone does the work of a constant.
    let has_one_value = parameter.schema.member("const").is_some()
        || parameter.schema.member("enum").is_some_and(|choices| choices.value.items().len() == 1)
        || parameter.schema.member("properties").is_some_and(|fields| fields.value.members().is_empty());
    let is_retired =
        behaviour.uses.is_empty() && has_any(tool.description_words(), &["deprecated", "unavailable", "discontinued"]);
    let remarks = sentences(tool.text()).filter(|sentence| mentions(sentence, name));
    let texts = tool.texts_about(parameter).map(|(text, _)| text).chain(remarks);
    let is_excused = texts.flat_map(words).any(|word| EXCUSES.contains(&word.as_str()));
    if is_read_in_part
        || has_one_value
        || is_retired
        || tool.is_stub()
        || is_excused
        || name.starts_with('_')
        || parameter.is_named(FOR_THE_MODEL)
    {
        return None;
    }
    let step = "so a model that sets it is silently ignored. Use it, or remove it from the schema.";
    let draft =
        Draft::new(parameter.anchor, format!("{} advertises {name} but its handler never reads it, {step}", tool.name));
    let unread = tool.parameters.iter().filter(|other| other.depth == 0 && other.uses.is_empty());
    let is_mock = behaviour.only_computes && unread.count() > 1;
    let draft = if is_mock { draft.level(Level::Info) } else { draft };
    Some(draft.related(behaviour.handler, format!("The handler of {}", tool.name)))
}
