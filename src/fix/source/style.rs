//! Literals as a file writes them, and the habits that its text shows.

use std::fmt::Write;

use super::Document;
use crate::source::Language;

/// Habits show within this many lines, and reading no more keeps a fix cheap in a long file.
const SAMPLE_LINES: usize = 300;
/// For a file of very long lines.
const SAMPLE_BYTES: usize = 60_000;
const COMMON_WIDTHS: [usize; 4] = [80, 88, 100, 120];
/// For a file that keeps to none of them.
const LOOSE_WIDTH: usize = 160;

impl Document<'_> {
    fn sample(&self) -> impl Iterator<Item = &str> {
        let text = &self.source.text;
        let line_end = if self.source.line_end() == "\r" { '\r' } else { '\n' };
        let lines = text[..text.floor_char_boundary(SAMPLE_BYTES)].split_terminator(line_end);
        lines.map(|line| line.trim_end_matches('\r')).take(SAMPLE_LINES)
    }

    fn quote(&self) -> char {
        let first_quote = |line: &str| {
            let at = line.find(['"', '\'', '#', '/', '*', '`'])?;
            let opens_a_value = line[..at].ends_with(['(', '[', '=', ' ', '{']) && !line[at..].starts_with("\"\"\"");
            line[at..].chars().next().filter(|_| opens_a_value)
        };
        let vote = |line| match first_quote(line) {
            Some('\'') => 1,
            Some('"') => -1,
            _ => 0,
        };
        if self.language != Language::Rust && self.sample().map(vote).sum::<i32>() > 0 { '\'' } else { '"' }
    }

    /// One level of indentation.
    pub fn indent_unit(&self) -> &str {
        let (mut previous, mut indents) = ("", Vec::new());
        for line in self.sample().filter(|line| !line.trim().is_empty()) {
            let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
            let opens_a_block =
                previous.trim_end().ends_with([':', '{']) && !previous.starts_with([' ', '\t', '/', '#']);
            if opens_a_block && !indent.is_empty() {
                indents.push(indent);
            }
            previous = line;
        }
        let usual = indents.iter().rev().max_by_key(|indent| indents.iter().filter(|it| it == indent).count());
        usual.copied().unwrap_or(if self.language == Language::TypeScript { "  " } else { "    " })
    }

    /// The width of the language's usual formatter.
    pub(super) fn least_width(&self) -> usize {
        match self.language {
            Language::TypeScript => 80,
            Language::Python => 88,
            Language::Rust => 100,
        }
    }

    /// The width that the file's lines keep to. Formatters leave long strings and comments alone.
    pub(super) fn width(&self) -> usize {
        let is_breakable = |line: &&str| !line.trim_start().starts_with(['"', '\'', '`', '#', '/', '*']);
        let lengths: Vec<_> = self.sample().filter(is_breakable).map(|line| line.chars().count()).collect();
        let holds = |width: &usize| lengths.iter().filter(|&length| length > width).count() * 40 <= lengths.len();
        COMMON_WIDTHS.into_iter().filter(|&width| width >= self.least_width()).find(holds).unwrap_or(LOOSE_WIDTH)
    }

    /// Whether a list with one item a line has a comma after the last.
    pub(super) fn has_trailing_commas(&self) -> bool {
        let (mut previous, mut votes) = ("", 0);
        for line in self.sample().map(str::trim).filter(|line| !line.is_empty()) {
            if line.starts_with([')', ']']) || line.starts_with("},") || line.starts_with("})") {
                votes += i32::from(previous.ends_with(',')) - i32::from(!previous.ends_with([',', ';', '}', '"']));
            }
            previous = line;
        }
        votes >= 0 || self.language != Language::TypeScript
    }

    /// What ends a statement.
    pub fn semicolon(&self) -> &'static str {
        let is_bare = self.language == Language::Python || !self.sample().any(|line| line.ends_with(';'));
        if is_bare && self.language != Language::Rust { "" } else { ";" }
    }

    /// A string literal that holds exactly `text`, on one line.
    pub fn string(&self, text: &str) -> String {
        let usual = self.quote();
        let other = if usual == '"' { '\'' } else { '"' };
        let saves_escapes = self.language != Language::Rust && text.contains(usual) && !text.contains(other);
        let quote = if saves_escapes { other } else { usual };
        let mut literal = String::from(quote);
        for character in text.chars() {
            match character {
                '\\' => literal += "\\\\",
                '\n' => literal += "\\n",
                '\r' => literal += "\\r",
                '\t' => literal += "\\t",
                _ if character == quote => literal.extend(['\\', quote]),
                _ if !is_invisible(character) => literal.push(character),
                _ if self.language == Language::Rust => literal.extend(character.escape_unicode()),
                _ => drop(write!(literal, "\\u{:04x}", character as u32)),
            }
        }
        literal.push(quote);
        literal
    }

    /// A string literal for a regular expression, raw where the language has that.
    pub fn pattern(&self, pattern: &str) -> String {
        let quote = self.quote();
        match self.language == Language::TypeScript || pattern.contains(quote) {
            true => self.string(pattern),
            false => format!("r{quote}{pattern}{quote}"),
        }
    }

    pub fn strings(&self, texts: &[String]) -> String {
        Vec::from_iter(texts.iter().map(|text| self.string(text))).join(", ")
    }

    pub fn boolean(&self, value: bool) -> String {
        match (self.language, value) {
            (Language::Python, true) => "True".to_owned(),
            (Language::Python, false) => "False".to_owned(),
            _ => value.to_string(),
        }
    }

    pub fn braces(&self, items: &[String]) -> String {
        let is_tight = self.language == Language::Python || items.is_empty();
        if is_tight { format!("{{{}}}", items.join(", ")) } else { format!("{{ {} }}", items.join(", ")) }
    }

    /// An object, dictionary or `json!` object.
    pub fn object<K: AsRef<str>>(&self, entries: &[(K, String)]) -> String {
        let entry = |(key, value): &(K, String)| match key.as_ref() {
            key if self.language == Language::TypeScript && is_identifier(key) => format!("{key}: {value}"),
            key => format!("{}: {value}", self.string(key)),
        };
        self.braces(&Vec::from_iter(entries.iter().map(entry)))
    }
}

/// Characters that end a line or turn the text around, which no literal should hold as they are.
fn is_invisible(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `None` for a value that no literal of all three languages holds exactly.
pub fn number(value: f64) -> Option<String> {
    (value.abs() < 2f64.powi(53)).then(|| (value + 0.0).to_string())
}
