//! Measures what a text says beyond a name, so that placeholders and padding count for nothing.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{sentences, split_words, stem, words};

/// Counts of distinct words; grammar, filler and placeholders are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Substance {
    /// Words that the name does not already have.
    pub new_words: usize,
    /// Words of the name that it repeats.
    pub repeated_words: usize,
    /// Sentences that bring a new word.
    pub sentences: usize,
}

impl Substance {
    /// No rule tells texts with more new words than this apart.
    pub(crate) const PLENTY: usize = 10;

    /// Stops counting once it is past [`PLENTY`](Self::PLENTY).
    pub(crate) fn of<'a>(text: &str, name: impl IntoIterator<Item = &'a SmolStr>) -> Self {
        Self::up_to(Self::PLENTY, text, name)
    }

    /// Stops at the first new word.
    pub(crate) fn glance<'a>(text: &str, name: impl IntoIterator<Item = &'a SmolStr>) -> Self {
        Self::up_to(0, text, name)
    }

    fn up_to<'a>(most: usize, text: &str, name: impl IntoIterator<Item = &'a SmolStr>) -> Self {
        let name: FxHashSet<&str> = name.into_iter().map(|word| root(word)).collect();
        let mut substance = Self::default();
        let mut seen: Vec<SmolStr> = Vec::new();
        let is_kept =
            |(at, sentence): &(usize, &str)| !is_stand_in(sentence, &name) && (*at == 0 || !fits_any_tool(sentence));
        for (_, sentence) in sentences(text).enumerate().filter(is_kept) {
            let before = substance.new_words;
            for word in split_words(sentence).filter(|word| !is_grammar(word)) {
                let root = root(&word);
                let is_repeat = name.contains(root);
                if (!is_repeat && (is_filler(&word) || is_noise(&word))) || seen.iter().any(|other| other == root) {
                    continue;
                }
                seen.push(root.into());
                substance.repeated_words += usize::from(is_repeat);
                substance.new_words += usize::from(!is_repeat);
                if substance.new_words > most {
                    return Self { sentences: substance.sentences + 1, ..substance };
                }
            }
            substance.sentences += usize::from(substance.new_words > before);
        }
        substance
    }

    /// Whether it has nothing at all, not even the name.
    pub(crate) fn is_placeholder(self) -> bool {
        self.new_words + self.repeated_words == 0
    }
}

/// Names abbreviate what prose spells out.
fn root(word: &str) -> &str {
    match word {
        "identifier" | "ids" => "id",
        "information" => "info",
        "directory" => "dir",
        _ => stem(word),
    }
}

/// A note to write the text later, a legal notice, or dummy text.
fn is_stand_in(sentence: &str, name: &FxHashSet<&str>) -> bool {
    let Some(first) = words(sentence).next() else { return true };
    match first.as_str() {
        "todo" | "fixme" | "tbd" | "wip" | "xxx" => {
            // "Todo items that are due" is about a to-do list.
            let is_marked = sentence.contains("TODO") || sentence.contains("FIXME") || sentence.contains(':');
            is_marked && !name.contains(first.as_str())
        }
        "fill" => {
            words(sentence).nth(1).is_some_and(|next| matches!(next.as_str(), "in" | "me" | "this"))
                && words(sentence).skip(2).all(|word| is_grammar(&word) || is_filler(&word))
        }
        "copyright" | "licensed" => {
            words(sentence).nth(1).is_some_and(|next| matches!(next.as_str(), "under" | "c") || next.starts_with("20"))
        }
        // The openings of the sentences of lorem ipsum.
        "lorem" | "duis" | "excepteur" => true,
        "ut" | "sed" => ["Ut enim", "Sed do", "Sed ut"].iter().any(|opening| sentence.starts_with(opening)),
        _ => false,
    }
}

/// These words can name a tool's subject in an opening sentence. A later one that has no others is padding.
fn fits_any_tool(sentence: &str) -> bool {
    const VAGUE: &str = "user users ask asks asked request requests data information details success successful \
                         successfully response output task appropriately otherwise error errors reported wrong fails \
                         failure structured safely whatever situation see further readme dict json";
    split_words(sentence).all(|word| is_grammar(&word) || is_filler(&word) || VAGUE.split(' ').any(|it| it == word))
}

/// Keyboard runs, one letter over and over, and lone characters.
fn is_noise(word: &str) -> bool {
    // The letters of YYYY-MM-DD are no noise.
    let is_repeat = word.chars().all(|c| word.starts_with(c)) && !matches!(word, "yyyy" | "mm" | "dd");
    let is_run = word.len() >= 4
        && ["qwertyuiop", "asdfghjkl", "zxcvbnm", "abcdefgh"]
            .iter()
            .any(|row| row.starts_with(word) || (word.len() < 6 && *row != "abcdefgh" && row.contains(word)));
    word.bytes().all(|byte| byte.is_ascii_alphabetic()) && (is_repeat || is_run)
}

#[rustfmt::skip]
pub(crate) fn is_grammar(word: &str) -> bool {
    matches!(
        word,
        "a" | "an" | "the" | "of" | "and" | "or" | "to" | "for" | "with" | "from" | "in" | "on" | "at" | "by" | "as"
            | "is" | "are" | "be" | "been" | "was" | "it" | "its" | "this" | "that" | "these" | "those" | "which"
            | "you" | "your" | "we" | "our" | "will" | "can" | "may" | "should" | "would" | "has" | "have" | "do"
            | "does" | "into" | "about" | "against" | "so" | "s" | "they" | "them" | "their" | "there" | "what"
            | "when" | "whenever" | "if" | "also" | "then" | "than" | "but" | "such"
    )
}

/// Words that could stand in the description of anything.
#[rustfmt::skip]
fn is_filler(word: &str) -> bool {
    matches!(
        word,
        "todo" | "tbd" | "fixme" | "wip" | "placeholder" | "description" | "describe" | "desc" | "docstring" | "here"
            | "goes" | "foo" | "bar" | "baz" | "qux" | "blah" | "dummy" | "na" | "no" | "none" | "yet" | "later"
            | "coming" | "soon" | "documentation" | "documented" | "provided" | "available" | "tool"
            | "tools" | "function" | "method" | "helper" | "utility" | "mcp" | "parameter" | "parameters" | "param"
            | "argument" | "arguments" | "arg" | "args" | "input" | "inputs" | "value" | "values" | "field" | "string"
            | "str" | "int" | "integer" | "boolean" | "bool" | "optional" | "required" | "thing" | "things" | "stuff"
            | "something" | "anything" | "everything" | "some" | "any" | "many" | "various" | "very" | "really"
            | "quite" | "extremely" | "highly" | "truly" | "simply" | "just" | "basically" | "useful" | "helpful"
            | "powerful" | "great" | "good" | "best" | "nice" | "amazing" | "awesome" | "excellent" | "robust"
            | "important" | "comprehensive" | "efficient" | "efficiently" | "effectively" | "reliable" | "flexible"
            | "versatile" | "seamless" | "seamlessly" | "easy" | "easily" | "properly" | "correctly" | "well"
            | "appropriate" | "relevant" | "necessary" | "need" | "needs" | "needed" | "want" | "use" | "used"
            | "uses" | "using" | "allows" | "lets" | "helps" | "provides" | "performs" | "perform" | "handles"
            | "works" | "functionality" | "operation" | "purpose" | "purposes" | "way" | "ways" | "please" | "given"
            | "specified" | "specific" | "certain" | "call" | "called" | "calling" | "pass" | "passed" | "returns"
            | "return" | "result" | "more" | "much" | "lot" | "lots" | "requested" | "configured" | "backend" | "applying" | "applies" | "standard" | "conventions" | "returning"
            | "outcome" | "workflow" | "supplies" | "consumed" | "during" | "processing" | "following" | "accordingly"
            | "according" | "corresponding" | "respective" | "suitable" | "desired" | "intended" | "underlying" | "usual"
            | "general" | "generic" | "executes" | "carries" | "facilitates" | "enables" | "leverages" | "utilizes"
            | "capability" | "capabilities" | "operations" | "applicable" | "expected" | "manner" | "typical" | "setting"
            | "designed" | "exactly" | "indeed"
    )
}
