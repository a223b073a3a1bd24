//! Builds HTML in which text cannot be taken for markup: only string literals go in unescaped.

#[derive(Clone, Default)]
pub(super) struct Markup(String);

impl Markup {
    /// The program's own markup, style or script.
    pub fn literal(markup: &'static str) -> Self {
        Self(markup.to_owned())
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

impl<T: AsRef<str>> From<T> for Markup {
    fn from(text: T) -> Self {
        let mut escaped = String::with_capacity(text.as_ref().len());
        for c in text.as_ref().chars() {
            match c {
                '&' => escaped += "&amp;",
                '<' => escaped += "&lt;",
                '>' => escaped += "&gt;",
                '"' => escaped += "&quot;",
                '\n' | '\t' | ' '..='~' => escaped.push(c),
                '\r' => {}
                _ => escaped += &crate::report::text::printable(c.encode_utf8(&mut [0; 4])),
            }
        }
        Self(escaped)
    }
}

impl FromIterator<Markup> for Markup {
    fn from_iter<I: IntoIterator<Item = Markup>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

/// Joins text and markup.
macro_rules! join {
    ($($part:expr),* $(,)?) => { Markup::from_iter([$(Markup::from($part)),*]) };
}
pub(super) use join;

/// An element. As in a selector, `name` may go on with classes: `span.score.good`.
pub(super) fn tag(name: &'static str, content: impl Into<Markup>) -> Markup {
    tag_with(name, &[], content)
}

pub(super) fn tag_with(name: &'static str, attributes: &[(&'static str, &str)], content: impl Into<Markup>) -> Markup {
    let (name, classes) = name.split_once('.').unwrap_or((name, ""));
    let class = (!classes.is_empty()).then(|| format!(" class=\"{}\"", classes.replace('.', " ")));
    let attributes = attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", Markup::from(value).0));
    let attributes: String = class.into_iter().chain(attributes).collect();
    Markup(format!("<{name}{attributes}>{}</{name}>", content.into().0))
}
