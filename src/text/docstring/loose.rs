//! Finds sections the way a reader does, whatever the style and however untidy.

use super::{Docstring, indent, is_blank, is_fence, is_underline};

#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Parameters,
    /// `:param a:` or `@param a`, which documents just one.
    Parameter,
    Returns,
    Other,
}

struct Heading<'a> {
    topic: Topic,
    /// What follows on the same line.
    inline: &'a str,
}

pub(super) fn parse(text: &str) -> Docstring {
    let lines: Vec<&str> = text.lines().collect();
    let mut in_code = false;
    let mut headings = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        in_code ^= is_fence(line);
        // A parameter may be called `note` or `args`.
        let is_item = headings.last().is_some_and(|(above, heading): &(usize, Heading)| {
            heading.topic == Topic::Parameters
                && (indent(line) > indent(lines[*above]) || line.starts_with(char::is_lowercase))
        });
        let is_underlined = lines.get(at + 1).is_some_and(|next| is_underline(next));
        // Any title in capitals, or a bold one on another topic, ends a list of parameters.
        let is_in_capitals = line.trim_end().strip_suffix(':').is_some_and(|it| !it.contains(char::is_lowercase));
        let is_bold = line
            .trim_start()
            .strip_prefix("**")
            .is_some_and(|it| it.starts_with(char::is_uppercase) && !it.contains("arameter"));
        let ends_list = headings.last().is_some_and(|(_, heading)| heading.topic == Topic::Parameters)
            && !is_item
            && (is_in_capitals || is_bold);
        let other = ends_list.then_some(Heading { topic: Topic::Other, inline: "" });
        if !in_code && let Some(heading) = heading(line.trim(), is_underlined, is_item).or(other) {
            headings.push((at, heading));
        }
    }
    let end_of = |position: usize| headings.get(position).map_or(lines.len(), |(at, _)| *at);
    let mut doc = Docstring { summary: lines[..end_of(0)].join("\n").trim().to_owned(), ..Docstring::default() };
    for (position, (at, Heading { topic, inline })) in headings.iter().enumerate() {
        let below = &lines[at + 1..end_of(position + 1)];
        let is_underlined = below.first().is_some_and(|line| is_underline(line));
        let below = &below[usize::from(is_underlined)..];
        match topic {
            Topic::Parameters => {
                doc.parameters.extend(item(inline, &[], false));
                doc.parameters.extend(items(below, is_underlined));
            }
            Topic::Parameter => doc.parameters.extend(tagged(inline, below)),
            Topic::Returns if doc.returns.is_none() => {
                doc.returns = Some(joined(inline, below)).filter(|it| !it.is_empty())
            }
            _ => {}
        }
    }
    doc
}

fn heading(line: &str, is_underlined: bool, is_item: bool) -> Option<Heading<'_>> {
    if let Some(tag) = line.strip_prefix([':', '@']) {
        let (word, inline) = tag.split_at(tag.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(tag.len()));
        return Some(match word {
            "param" | "parameter" | "arg" | "argument" | "key" | "keyword" => {
                Heading { topic: Topic::Parameter, inline }
            }
            "return" | "returns" => {
                Heading { topic: Topic::Returns, inline: after_type(inline).trim_start_matches(':') }
            }
            "type" | "rtype" | "raise" | "raises" | "throws" | "example" | "see" | "since" | "deprecated"
            | "remarks" | "template" | "internal" | "public" | "private" | "async" => {
                Heading { topic: Topic::Other, inline }
            }
            _ => return None,
        });
    }
    let is_marked = is_underlined || line.starts_with('#') || line.starts_with("**") && line.ends_with("**");
    let (title, inline) = line.split_once(':').or(is_marked.then_some((line, ""))).filter(|_| !is_item)?;
    let inline = inline.trim_start_matches('*').trim();
    let topic = match title.trim_matches(['#', '*', ' ']).to_ascii_lowercase().as_str() {
        "args"
        | "arguments"
        | "params"
        | "parameters"
        | "keyword args"
        | "keyword arguments"
        | "kwargs"
        | "inputs"
        | "other parameters"
        | "optional parameters"
        | "required parameters" => Topic::Parameters,
        "returns" | "return" | "return value" | "yields" => Topic::Returns,
        // With text after it, `Note: ..` is one more sentence.
        "raises" | "throws" | "errors" | "panics" | "example" | "examples" | "note" | "notes" | "warning"
        | "warnings" | "see also" | "attributes" | "references" | "usage"
            if inline.is_empty() =>
        {
            Topic::Other
        }
        _ => return None,
    };
    Some(Heading { topic, inline })
}

fn joined(first: &str, rest: &[&str]) -> String {
    std::iter::once(&first).chain(rest).map(|line| line.trim()).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '.')
}

/// What follows a leading `{type}` or `(type)`.
fn after_type(text: &str) -> &str {
    let text = text.trim_start();
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from(matches!(c, '{' | '(')) - i32::from(matches!(c, '}' | ')'));
        depth == 0
    };
    if text.starts_with(['{', '(']) {
        text.split_once(closes).map_or(text, |(_, rest)| rest.trim_start())
    } else {
        text
    }
}

fn items(block: &[&str], is_numpy: bool) -> Vec<(String, String)> {
    let block = &block[block.iter().take_while(|line| is_blank(line)).count()..];
    let margin = block.first().map_or(0, |line| indent(line));
    let block = &block[..block.iter().take_while(|line| is_blank(line) || indent(line) >= margin).count()];
    let chunks = block.chunk_by(|above, line| {
        is_blank(line) || indent(line) > margin || !is_blank(above) && item(line, &[], is_numpy).is_none()
    });
    chunks.filter_map(|lines| item(lines[0], &lines[1..], is_numpy)).collect()
}

/// `name (type): text`, ``- `name` - text``, or NumPy's `name : type` with its text below.
fn item(line: &str, below: &[&str], is_numpy: bool) -> Option<(String, String)> {
    let line = line.trim().trim_start_matches(['-', '*', '•', '`', ' ']);
    let (name, rest) = line.split_at(line.find(|c| !is_name_part(c)).unwrap_or(line.len()));
    let rest = after_type(rest.trim_start_matches(['`', '*', '?']));
    let text = match rest.strip_prefix([':', '–', '—']).or(rest.strip_prefix("- ")).or(rest.strip_prefix("-- ")) {
        Some(_) if is_numpy && below.iter().any(|line| !is_blank(line)) => "",
        Some(text) => text.trim_start_matches('*'),
        None if is_numpy && rest.is_empty() => "",
        None => return None,
    };
    (!name.is_empty()).then(|| (name.to_owned(), joined(text, below)))
}

/// What follows `:param` or `@param`: `int a: text` or `{number} [a=1] - text`.
fn tagged(inline: &str, below: &[&str]) -> Option<(String, String)> {
    let inline = after_type(inline);
    let sphinx = inline.split_once(':').filter(|(head, _)| head.split(' ').count() <= 2 || head.contains('['));
    let (name, text) = match (inline.strip_prefix('['), sphinx) {
        (Some(optional), _) => {
            optional.split_once(']').map(|(name, text)| (name.split('=').next().unwrap_or(name), text))?
        }
        (None, Some((head, text))) => (head.rsplit(' ').next()?, text),
        (None, None) => inline.split_once(' ').unwrap_or((inline, "")),
    };
    let text = text.trim_start();
    (!name.is_empty()).then(|| (name.to_owned(), joined(text.strip_prefix("- ").unwrap_or(text), below)))
}
