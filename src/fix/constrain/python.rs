//! Parameters of a signature, and fields of a pydantic model, dataclass or `TypedDict`.

use super::{Addition, extension_pattern, format_keyword};
use crate::fix::fixer::Fixer;
use crate::fix::source::{Node, number};
use crate::model::{Constraint, JsonType, Parameter, ToolForm};

/// FastAPI's markers, which take pydantic's constraints as `Field` does.
const MARKERS: &[&str] = &["Query", "Path", "Body", "Form"];
/// Forms whose first argument is the type itself.
const QUALIFIERS: &[&str] = &["Required", "NotRequired", "ReadOnly"];

struct Declared<'a> {
    whole: Node<'a>,
    name: Node<'a>,
    hint: Option<Node<'a>>,
    default: Option<Node<'a>>,
}

pub(super) fn write(fixer: &Fixer, parameter: &Parameter, addition: Addition) -> Option<()> {
    let declared = Declared::at(fixer.node(parameter.declaration?.span)?)?;
    let (place, document) = (declared.whole, declared.whole.document);
    let constraints = match addition {
        Addition::Description(text) => {
            return declared.add_keywords(fixer, vec![("description", document.string(text))]);
        }
        Addition::Constraints(constraints) => constraints,
    };
    if declared.is_set_by_code(fixer) {
        return None;
    }
    let mut keywords = Vec::new();
    for constraint in constraints {
        match constraint {
            Constraint::Minimum(bound) => keywords.push(("ge", number(*bound)?)),
            Constraint::Maximum(bound) => keywords.push(("le", number(*bound)?)),
            Constraint::Type(json_type) => return declared.set_type(*json_type),
            Constraint::Choices(choices) => {
                // pydantic cannot apply a string's constraints to a `Literal`.
                ["pattern", "minLength", "maxLength"]
                    .iter()
                    .all(|it| parameter.schema.member(it).is_none())
                    .then_some(())?;
                let literal = format!("{}[{}]", place.import("typing", "Literal"), document.strings(choices));
                return match declared.hint {
                    Some(hint) => find_name(hint, "str").map(|name| name.replace(literal)),
                    None => declared.annotate(&literal),
                };
            }
            // A type such as `date` would change what the handler receives.
            Constraint::Format(format) => {
                let (keyword, value) = format_keyword(*format);
                keywords.push(("json_schema_extra", document.object(&[(keyword, document.string(value))])));
            }
            Constraint::MinLength(length) => keywords.push(("min_length", length.to_string())),
            Constraint::Extensions(endings) => {
                keywords.push(("pattern", document.pattern(&extension_pattern(endings)?)))
            }
        }
        // These fail on a `Path` or an enum, though it is published as a string.
        if matches!(constraint, Constraint::MinLength(_) | Constraint::Extensions(_)) {
            find_name(declared.hint?, "str")?;
        }
    }
    declared.add_keywords(fixer, keywords)
}

/// The name and arguments of `Name[..]`, which the grammar reads in two ways.
fn generic<'a>(hint: Node<'a>) -> Option<(&'a str, Vec<Node<'a>>)> {
    let hint = Some(hint.bare()).filter(|it| it.is(&["generic_type", "subscript"]))?;
    let arguments = hint.list()?.items.iter().map(|item| item.node().map(Node::bare)).collect::<Option<_>>()?;
    Some((hint.first_part()?.unaliased(), arguments))
}

/// `name` as the type itself or as a branch of it, and not as the type of an element.
fn find_name<'a>(hint: Node<'a>, name: &str) -> Option<Node<'a>> {
    let hint = hint.bare();
    let branches = match generic(hint) {
        Some(("Optional" | "Union", arguments)) => arguments,
        Some((form, arguments)) if form == "Annotated" || QUALIFIERS.contains(&form) => vec![*arguments.first()?],
        None if hint.is(&["binary_operator", "union_type"]) => hint.parts(),
        _ => return Some(hint).filter(|it| it.last_name().text() == name),
    };
    branches.into_iter().find_map(|branch| find_name(branch, name))
}

impl<'a> Declared<'a> {
    fn at(node: Node<'a>) -> Option<Self> {
        let kinds = ["typed_parameter", "typed_default_parameter", "default_parameter", "assignment"];
        let node = if node.kind() == "expression_statement" { node.first_part()? } else { node };
        if node.kind() == "identifier" && node.parent()?.kind() == "parameters" {
            return Some(Self { whole: node, name: node, hint: None, default: None });
        }
        let whole = Some(node).filter(|it| it.is(&kinds))?;
        let default = whole.field("value").or(whole.field("right"));
        Some(Self { whole, name: whole.first_part()?, hint: whole.field("type").map(Node::bare), default })
    }

    /// Whether this is a field that the server fills with values of its own, which a constraint might refuse.
    fn is_set_by_code(&self, fixer: &Fixer) -> bool {
        let class = self.whole.enclosing(&["class_definition"]).filter(|_| self.whole.kind() == "assignment");
        let (Some(class), field) = (class.and_then(|it| it.field("name")), self.name.text()) else { return false };
        let mut given = fixer.mentions(class).into_iter().filter_map(|it| it.call_of()?.list()?.value(field));
        given.any(|value| !value.text().contains(field))
    }

    /// Gives a parameter that has no type hint this one.
    fn annotate(&self, hint: &str) -> Option<()> {
        let document = self.whole.document;
        match self.default {
            Some(default) => {
                let or_none = if default.kind() == "none" { " | None" } else { "" };
                document.replace(self.name.end()..default.start(), format!(": {hint}{or_none} = "));
            }
            None => self.name.append(format!(": {hint}")),
        }
        (self.name.kind() == "identifier").then_some(())
    }

    fn set_type(&self, json_type: JsonType) -> Option<()> {
        let name = json_type.python_name();
        let Some(hint) = self.hint else { return self.annotate(name) };
        let any = find_name(hint, "Any")?;
        let needs_none = any == hint && self.default.is_some_and(|it| it.kind() == "none");
        any.replace(if needs_none { format!("{name} | None") } else { name.to_owned() });
        Some(())
    }

    fn add_keywords(&self, fixer: &Fixer, mut keywords: Vec<(&str, String)>) -> Option<()> {
        let mut hint = self.hint.filter(|hint| !hint.is_string())?;
        while let Some((_, arguments)) = generic(hint).filter(|(form, _)| QUALIFIERS.contains(form)) {
            hint = *arguments.first()?;
        }
        let metadata = generic(hint).filter(|(form, _)| *form == "Annotated").map(|(_, arguments)| arguments);
        let is_field = |node: &Node| {
            let is_marker = || node.imported("fastapi", node.called()).is_some_and(|it| node.text().starts_with(&it));
            node.callee().is_some_and(|it| it.unaliased() == "Field")
                || (MARKERS.contains(&node.called()) && is_marker())
        };
        let in_metadata = metadata.iter().flatten().skip(1).copied().filter(is_field).last();
        if let Some(field) = self.default.filter(is_field).or(in_metadata) {
            let list = field.list().filter(|list| !list.has_spread())?;
            let replaces_extra = list.get("json_schema_extra").is_some() && keywords[0].0 == "json_schema_extra";
            return (!replaces_extra).then(|| list.set(&keywords))?;
        }
        // A bare text beside the type is the description, and a `Field` after it would hide it.
        let text = metadata.iter().flatten().skip(1).copied().find(|it| it.is_string());
        if let Some(text) = text {
            keywords.retain(|(key, _)| *key != "description");
            keywords.push(("description", text.text().to_owned()));
        }
        let arguments = Vec::from_iter(keywords.iter().map(|(key, value)| format!("{key}={value}"))).join(", ");
        let field = self.field_function(fixer)?;
        match (text, metadata, self.default) {
            (Some(text), ..) => text.replace(format!("{field}({arguments})")),
            (_, Some(_), _) => hint.list()?.push(&[format!("{field}({arguments})")]),
            (.., Some(default)) if self.follows_fields() => {
                default.surround(format!("{field}(default="), format!(", {arguments})"));
            }
            (.., None) if self.follows_fields() => hint.append(format!(" = {field}({arguments})")),
            _ => {
                let annotated = hint.import("typing", "Annotated");
                hint.surround(format!("{annotated}["), format!(", {field}({arguments})]"));
            }
        }
        Some(())
    }

    /// Whether this is a field of a pydantic model whose other fields are written `= Field(..)`.
    fn follows_fields(&self) -> bool {
        let class = self.whole.enclosing(&["class_definition"]).filter(|_| self.whole.kind() == "assignment");
        class.is_some_and(|class| {
            class.field("superclasses").is_some_and(|bases| bases.text().contains("BaseModel"))
                && class.text().contains("= Field(")
        })
    }

    fn field_function(&self, fixer: &Fixer) -> Option<String> {
        if fixer.tool()?.origin.form != ToolForm::Route || self.whole.kind() == "assignment" {
            return Some(self.whole.import("pydantic", "Field"));
        }
        // FastAPI reads a parameter from the place that its marker names, so only scalars get one.
        ["int", "float", "str", "bool"].iter().find_map(|name| find_name(self.hint?, name))?;
        self.default.is_none_or(|default| default.callee().is_none()).then_some(())?;
        let route = self.whole.function()?.parent().filter(|it| it.kind() == "decorated_definition")?;
        let is_in_path = route.first_part()?.text().contains(&format!("{{{}", self.name.text()));
        // A router's prefix may hold it too, unless it has a default.
        (is_in_path || self.default.is_some())
            .then(|| self.whole.import("fastapi", if is_in_path { "Path" } else { "Query" }))
    }
}
