//! The arguments of Rust attributes.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToUpperCamelCase};

use crate::base::Span;
use crate::eval::{Evaluator, Scope, Value, last_name};
use crate::syntax::ir::{Arg, ArgKind, Doc, Expr, ExprKind};

/// The arguments of every attribute with one of some names, on one item.
#[derive(Clone, Default)]
pub(crate) struct Attributes<'a> {
    pub args: Vec<&'a Arg>,
    /// The first such attribute.
    pub span: Option<Span>,
    /// The macro of each `#[doc = include_str!(..)]` beside them.
    pub computed_docs: Vec<&'a Expr>,
}

impl<'a> Attributes<'a> {
    pub(crate) fn named(decorators: &'a [Expr], names: &[&str]) -> Self {
        Self::among(decorators.iter(), names)
    }

    fn among(candidates: impl Iterator<Item = &'a Expr>, names: &[&str]) -> Self {
        let mut found = Self::default();
        for attribute in candidates {
            let (name, args) = match &attribute.kind {
                ExprKind::Call(call) => (last_name(&call.callee), &call.args[..]),
                ExprKind::Name(_) | ExprKind::Path(_) => (last_name(attribute), &[][..]),
                ExprKind::Assign { target, value, .. } if last_name(target) == "doc" => {
                    found.computed_docs.push(value);
                    continue;
                }
                _ => continue,
            };
            if names.contains(&name) {
                found.args.extend(args);
                found.span = found.span.or(Some(attribute.span));
            }
        }
        found
    }

    /// The item's documentation, where a macro gives it. `None` if `lines` are all of it.
    pub(crate) fn computed_doc(
        &self,
        lines: Option<&Doc>,
        evaluator: &mut Evaluator<'a>,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        let first = self.computed_docs.first()?;
        let is_alone = lines.is_none() && self.computed_docs.len() == 1;
        Some(if is_alone { evaluator.evaluate(first, scope).at(first.span) } else { Value::unknown(first.span) })
    }

    /// The arguments of `name(..)` among these.
    pub(crate) fn nested(&self, name: &str) -> Self {
        Self::among(self.args.iter().filter(|arg| arg.kind == ArgKind::Positional).map(|arg| &arg.value), &[name])
    }

    /// The value of `name = value`; the last one wins.
    pub(crate) fn value(&self, name: &str) -> Option<&'a Expr> {
        self.pairs().filter(|(key, _)| key.name == name).last().map(|(_, value)| value)
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&'a crate::syntax::ir::Ident, &'a Expr)> + use<'a, '_> {
        self.args.iter().filter_map(|arg| match &arg.kind {
            ArgKind::Named(key) => Some((key, &arg.value)),
            _ => None,
        })
    }

    pub(crate) fn text(&self, name: &str) -> Option<&'a str> {
        match &self.value(name).or_else(|| self.nested(name).value("deserialize"))?.kind {
            ExprKind::Str(text) => Some(text),
            _ => None,
        }
    }

    /// Whether `name` is there, in any form.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.value(name).is_some() || self.nested(name).span.is_some()
    }
}

/// Applies a `rename_all` rule to a field's or a variant's name.
pub(super) fn rename(name: &str, rule: Option<&str>) -> String {
    // serde starts a word at every capital, even inside an abbreviation.
    let words = || {
        name.char_indices()
            .flat_map(|(at, it)| [(at > 0 && it.is_uppercase()).then_some('_'), Some(it.to_ascii_lowercase())])
            .flatten()
            .collect::<String>()
    };
    match rule {
        Some("lowercase") => name.to_lowercase(),
        Some("UPPERCASE") => name.to_uppercase(),
        Some("camelCase") => words().to_lower_camel_case(),
        Some("PascalCase") => words().to_upper_camel_case(),
        Some("snake_case") => words(),
        Some("kebab-case") => words().to_kebab_case(),
        Some("SCREAMING_SNAKE_CASE") => words().to_shouty_snake_case(),
        Some("SCREAMING-KEBAB-CASE") => words().to_shouty_kebab_case(),
        _ => name.to_owned(),
    }
}
