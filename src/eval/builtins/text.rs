//! Strings.

use heck::ToTitleCase;

use super::order::collate;
use super::patterns::Anchor;
use crate::base::Span;
use crate::eval::{CallTerm, Evaluator, External, Kind, MAX_TEXT_BYTES, Term, Value, python_title};
use crate::text::docstring;

impl<'a> Evaluator<'a> {
    pub(super) fn text_function(&mut self, function: External<'a>, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let first = call.args.at(0)?;
        let span = call.span;
        match function.path {
            "str" | "String" => {
                let text = self.concatenate(&[first], first.span);
                Some(text).filter(|text| text.as_str().is_some() || !self.in_handler)
            }
            "json.dumps" if !self.in_handler => self.dumps(call),
            "JSON.stringify" if !self.in_handler => self.stringify(call),
            "textwrap.dedent" => Some(self.string(&docstring::dedent(first.as_str()?), first.span)),
            "inspect.cleandoc" => Some(self.string(&docstring::clean(first.as_str()?), first.span)),

            "json.loads" | "JSON.parse" | "serde_json.from_str" if !self.in_handler => self.parse_json(first),
            "json.load" if !self.in_handler => self.read_opened(first).and_then(|text| self.parse_json(text)),
            "cfg!" if first.external()?.path == "test" => Some(Value::bool(false, span)),
            "env!" => {
                let (name, version) = self.workspace.package(call.scope.module.path);
                let text = match first.as_str()? {
                    "CARGO_PKG_NAME" => name,
                    "CARGO_PKG_VERSION" => version,
                    _ => None,
                };
                text.map(|text| self.string(&text, span))
            }
            _ if matches!(function.package, "dedent" | "ts-dedent" | "outdent")
                || function.ends_with("stripIndent") =>
            {
                let text = first.as_str()?;
                Some(self.string(docstring::dedent(text).trim(), first.span))
            }
            _ => None,
        }
    }

    pub(super) fn text_method(
        &mut self,
        receiver: Value<'a>,
        text: &'a str,
        name: &str,
        call: &CallTerm<'a>,
    ) -> Option<Value<'a>> {
        let span = receiver.span;
        let first = call.args.at(0);
        let argument = first.and_then(Value::as_str);
        let is_trimmed = |character: char| argument.map_or(character.is_whitespace(), |set| set.contains(character));
        let borrowed = |text| (first.is_none() || argument.is_some()).then(|| Value::str(text, span));
        self.steps += text.len() as u64 / 256;
        match name {
            "strip" | "trim" | "trim_matches" => borrowed(text.trim_matches(is_trimmed)),
            "lstrip" | "trimStart" | "trim_start" => borrowed(text.trim_start_matches(is_trimmed)),
            "rstrip" | "trimEnd" | "trim_end" => borrowed(text.trim_end_matches(is_trimmed)),
            "removeprefix" | "trim_start_matches" => borrowed(text.strip_prefix(argument?).unwrap_or(text)),
            "removesuffix" | "trim_end_matches" => borrowed(text.strip_suffix(argument?).unwrap_or(text)),
            "strip_prefix" => {
                Some(text.strip_prefix(argument?).map_or(Value::null(span), |rest| Value::str(rest, span)))
            }
            "lower" | "toLowerCase" | "to_lowercase" | "to_ascii_lowercase" | "casefold" => {
                Some(self.string(&text.to_lowercase(), span))
            }
            "upper" | "toUpperCase" | "to_uppercase" | "to_ascii_uppercase" => {
                Some(self.string(&text.to_uppercase(), span))
            }
            "title" => Some(self.string(&python_title(text), span)),
            "to_title_case" => Some(self.string(&text.to_title_case(), span)),
            "capitalize" => {
                let end = text.chars().next().map_or(0, char::len_utf8);
                Some(self.string(&(text[..end].to_uppercase() + &text[end..].to_lowercase()), span))
            }
            "isupper" => {
                Some(Value::bool(text.chars().any(char::is_uppercase) && !text.chars().any(char::is_lowercase), span))
            }
            "startswith" | "startsWith" | "starts_with" => self.affix_test(first?, |affix| text.starts_with(affix)),
            "endswith" | "endsWith" | "ends_with" => self.affix_test(first?, |affix| text.ends_with(affix)),
            "includes" | "contains" => Some(Value::bool(text.contains(argument?), call.span)),
            "is_empty" => Some(Value::bool(text.is_empty(), call.span)),
            "len" => Some(Value::int(text.len(), call.span)),
            "charAt" => Some(self.index(receiver, &[first?], call.span)),
            "slice" | "substring" => Some(self.slice(receiver, first, call.args.at(1), span)),
            "replace" | "replaceAll" => self.replace(receiver, name == "replaceAll", call),
            "split" | "rsplit" | "splitlines" | "lines" | "split_whitespace" => self.split(text, name, call),
            "match" => self.first_match(first?, text, Anchor::None, call.span),
            "count" if call.args.0.len() == 1 => Some(Value::int(text.matches(argument?).count(), call.span)),
            "indexOf" | "find" | "lastIndexOf" | "rfind"
                if self.semantics.has_length_member || self.semantics.separator_joins =>
            {
                let found =
                    if matches!(name, "indexOf" | "find") { text.find(argument?) } else { text.rfind(argument?) };
                let found = found.map_or(-1, |at| text[..at].chars().count() as i64);
                call.args.at(1).is_none().then(|| Value::new(Kind::Int(found), call.span))
            }
            "partition" | "rpartition" => {
                let (found, whole) = match name {
                    "partition" => (text.split_once(argument?), [text, "", ""]),
                    _ => (text.rsplit_once(argument?), ["", "", text]),
                };
                let parts = found.zip(argument).map_or(whole, |((before, after), mark)| [before, mark, after]);
                Some(self.list_of(parts.map(|part| Value::str(part, span)), call.span))
            }
            "localeCompare" if call.args.0.len() == 1 => {
                Some(Value::new(Kind::Int(collate(text, argument?)? as i64), call.span))
            }
            "repeat" => Some(self.binary(crate::syntax::ir::BinaryOp::Multiply, receiver, first?, call.span)),
            "toString" | "valueOf" => Some(receiver),
            "concat" => {
                Some(self.concatenate(&[receiver].into_iter().chain(call.args.values()).collect::<Vec<_>>(), call.span))
            }
            "join" if self.semantics.separator_joins => self.join(first?, receiver, call.span),
            "format" => self.brace_format(text, call),
            _ => None,
        }
    }

    fn affix_test(&mut self, affixes: Value<'a>, test: impl Fn(&str) -> bool) -> Option<Value<'a>> {
        let all = affixes.list().map_or(Some(vec![affixes]), |list| list.exact())?;
        let texts: Vec<_> = all.into_iter().map(Value::as_str).collect::<Option<_>>()?;
        Some(Value::bool(texts.into_iter().any(test), affixes.span))
    }

    fn split(&mut self, text: &'a str, name: &str, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let parts: Vec<_> = match (call.args.at(0), call.args.get(1, "maxsplit")) {
            (separator, most) if name == "rsplit" => {
                let parts = text.rsplitn(usize::try_from(most?.as_int()?).ok()? + 1, separator?.as_str()?);
                Vec::from_iter(parts).into_iter().rev().collect()
            }
            (None, None) if name.ends_with("lines") => text.lines().collect(),
            (None, None) => text.split_whitespace().collect(),
            (Some(separator), None) => text.split(separator.as_str().filter(|text| !text.is_empty())?).collect(),
            (Some(separator), Some(most)) if self.semantics.split_limit_counts_cuts => {
                text.splitn(usize::try_from(most.as_int()?).ok()? + 1, separator.as_str()?).collect()
            }
            _ => return None,
        };
        Some(
            self.iterator(
                parts.into_iter().map(|part| crate::eval::Item::certain(Value::str(part, call.span))),
                call.span,
            ),
        )
    }

    fn replace(&mut self, receiver: Value<'a>, replaces_all: bool, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let text = receiver.as_str()?;
        let old = call.args.at(0)?;
        if call.args.at(1)?.function().is_some() {
            return self.replace_by_function(text, old, call);
        }
        let new = call.args.at(1)?.as_str()?;
        if let Kind::Regex((pattern, flags)) = old.kind {
            let braced = (1..=9).fold(new.replace("$&", "${0}"), |text, group| {
                text.replace(&format!("${group}"), &format!("${{{group}}}"))
            });
            return self.replace_matches(text, pattern, flags, &braced, receiver.span);
        }
        let old = old.as_str()?;
        let most = match call.args.at(2) {
            Some(count) => usize::try_from(count.as_int()?).ok()?,
            None if self.semantics.replace_stops_at_first && !replaces_all => 1,
            None => usize::MAX,
        };
        let growth = text.matches(old).take(most).count().saturating_mul(new.len());
        (growth <= MAX_TEXT_BYTES).then(|| self.string(&text.replacen(old, new, most), receiver.span))
    }

    pub(super) fn join(&mut self, list: Value<'a>, separator: Value<'a>, span: Span) -> Option<Value<'a>> {
        let is_unordered = !self.semantics.sets_keep_order
            && list.list().is_some_and(|list| list.kind == crate::syntax::ir::ListKind::Set);
        let items = self.iterate(list);
        if is_unordered || self.is_volatile(list) || items.iter().any(|item| item.when.is_some()) {
            return None;
        }
        let parts: Vec<_> = items.iter().flat_map(|item| [separator, item.value.plain()]).skip(1).collect();
        Some(self.concatenate(&parts, span))
    }

    /// Python's `str.format`.
    fn brace_format(&mut self, template: &'a str, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let mut parts = Vec::new();
        let mut rest = template;
        let mut next = 0..;
        while let Some(at) = rest.find(['{', '}']) {
            let is_doubled = rest[at + 1..].starts_with(&rest[at..=at]);
            parts.push(Value::str(&rest[..at + usize::from(is_doubled)], call.span));
            let end = if is_doubled { at + 1 } else { at + 1 + rest[at + 1..].find('}')? };
            if !is_doubled {
                let field = &rest[at + 1..end];
                let position = if field.is_empty() { next.next() } else { field.parse().ok() };
                parts.push(position.map_or(call.args.named(field), |position| call.args.at(position))?);
            }
            rest = &rest[end + 1..];
        }
        parts.push(Value::str(rest, call.span));
        Some(self.concatenate(&parts, call.span))
    }

    /// Python's `template % values`.
    pub(in crate::eval) fn percent_format(&mut self, template: &'a str, values: Value<'a>, span: Span) -> Value<'a> {
        let mut remaining = values.list().and_then(|list| list.exact()).unwrap_or_else(|| vec![values]).into_iter();
        let mut parts = Vec::new();
        let mut rest = template;
        while let Some((before, after)) = rest.split_once('%') {
            let value = match after.as_bytes().first() {
                Some(b'%') => Some(Value::str("%", span)),
                Some(b's' | b'd') => remaining.next(),
                _ => None,
            };
            let Some(value) = value else {
                return self.term(
                    Term::Text(self.alloc_slice(&[Value::str(template, span), self.derived(&[values], span)])),
                    span,
                );
            };
            parts.extend([Value::str(before, span), value]);
            rest = &after[1..];
        }
        parts.push(Value::str(rest, span));
        self.concatenate(&parts, span)
    }
}
