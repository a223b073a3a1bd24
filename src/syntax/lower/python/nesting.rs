//! Refuses a text before the parser builds a tree of it that would exhaust the stack.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

use crate::syntax::{MAX_DEPTH, ParseError};

/// Tokens only bound the depth from above; lowering applies the exact limit.
const MAX_TOKENS: usize = 10 * MAX_DEPTH;

/// Those that can nest without any punctuation, if only in the parser's recovery from an error.
const NESTING_KEYWORDS: [&str; 8] = ["not", "await", "yield", "lambda", "if", "for", "async", "from"];

/// A pair of brackets, or an indented block.
#[derive(Default)]
struct Level {
    /// The tokens of the item that is being read, and the depth of the deepest level among them.
    tokens: usize,
    inner: usize,
    /// The depth of the deepest item so far.
    deepest: usize,
    /// Lambdas whose parameters are being read: a comma there ends no item.
    lambdas: usize,
}

/// Never fewer than the tokens that can open a level, and far quicker to count than to lex.
fn most_openers(text: &str) -> usize {
    let is_opener = |byte: &u8| byte.is_ascii_punctuation() && !matches!(byte, b',' | b')' | b']' | b'}' | b'"' | b'_');
    let count = |keyword| memchr::memmem::find_iter(text.as_bytes(), keyword).count();
    text.bytes().filter(is_opener).count() + NESTING_KEYWORDS.into_iter().map(count).sum::<usize>()
}

pub(super) fn check(text: &str) -> Result<(), ParseError> {
    if text.len() <= MAX_TOKENS || most_openers(text) <= MAX_TOKENS {
        return Ok(());
    }
    let mut lexer = lexer::lex(text, Mode::Module);
    let (mut level, mut outer) = (Level::default(), Vec::<Level>::new());
    // The tokens of the unfinished items of the outer levels.
    let mut above = 0;
    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                above += level.tokens;
                outer.push(std::mem::take(&mut level));
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent => {
                if let Some(around) = outer.pop() {
                    above -= around.tokens;
                    level = Level { inner: around.inner.max(level.deepest), ..around };
                }
            }
            TokenKind::Comma if level.lambdas > 0 => continue,
            TokenKind::Comma | TokenKind::Newline => level = Level { deepest: level.deepest, ..Level::default() },
            TokenKind::Lambda => level.lambdas += 1,
            TokenKind::Colon => level.lambdas = level.lambdas.saturating_sub(1),
            TokenKind::Comment | TokenKind::NonLogicalNewline | TokenKind::String => continue,
            _ => {}
        }
        level.tokens += 1;
        level.deepest = level.deepest.max(level.tokens + level.inner);
        if outer.len() > MAX_DEPTH || above + level.deepest > MAX_TOKENS {
            return Err(ParseError::TooDeep);
        }
    }
}
