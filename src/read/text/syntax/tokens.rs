//! Cutting a line into tokens, each a separator or one character, and telling blank lines.

use crate::model::format::{Description, SEPARATORS};
use crate::read::text::lines::{Line, LineEnd};

/// The characters that stand for ASCII text. A space here means any separator.
const LOOK_ALIKES: [LookAlike; 19] = [
    LookAlike::new("\u{a0}", " "),
    LookAlike::new("\u{3000}", " "),
    LookAlike::new("，", " "),
    LookAlike::new("∗", "*"),
    LookAlike::new("＊", "*"),
    LookAlike::new("？", "?"),
    LookAlike::new("．", "."),
    LookAlike::new("。", "."),
    LookAlike::new("…", "..."),
    LookAlike::new("０", "0"),
    LookAlike::new("１", "1"),
    LookAlike::new("２", "2"),
    LookAlike::new("３", "3"),
    LookAlike::new("４", "4"),
    LookAlike::new("５", "5"),
    LookAlike::new("６", "6"),
    LookAlike::new("７", "7"),
    LookAlike::new("８", "8"),
    LookAlike::new("９", "9"),
];

/// These two characters are invisible, and are ignored wherever they stand.
const BYTE_ORDER_MARK: char = '\u{feff}';
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// DOS programs end a file with this byte.
const CTRL_Z: u8 = 0x1a;
const MARKDOWN_FENCE: &[u8] = b"```";
const MAX_UTF8_LEN: usize = 4;

/// A character that is read as if it were some ASCII text.
#[derive(Clone, Copy)]
struct LookAlike {
    utf8: &'static [u8],
    ascii: &'static [u8],
}

impl LookAlike {
    const fn new(character: &'static str, ascii: &'static str) -> Self {
        Self { utf8: character.as_bytes(), ascii: ascii.as_bytes() }
    }

    #[inline(always)]
    fn at_start_of(text: &[u8]) -> Option<Self> {
        // This compares byte by byte, since a call to `memcmp` for each would take longer.
        let starts_text = |known: &&Self| {
            known.utf8.iter().zip(text).all(|(a, b)| a == b) && known.utf8.len() <= text.len()
        };
        LOOK_ALIKES.iter().find(starts_text).copied()
    }
}

/// What a character stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Separator,
    /// An ASCII character, or a look-alike of one.
    Ascii(u8),
    /// Any other character, or a byte that is not UTF-8.
    Other,
}

impl Symbol {
    pub fn is_digit(self) -> bool {
        matches!(self, Self::Ascii(b'0'..=b'9'))
    }

    pub fn is_cell(self, format: &Description) -> bool {
        matches!(self, Self::Ascii(byte) if format.rows.is_cell(byte))
    }

    #[inline(always)]
    fn of_ascii(byte: u8) -> Self {
        // A fold has no early exit, so the comparisons need no branches.
        let is_separator =
            SEPARATORS.iter().fold(false, |found, &separator| found | (separator == byte));
        if is_separator { Self::Separator } else { Self::Ascii(byte) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// The byte offset of the character in its line.
    pub at: usize,
    pub symbol: Symbol,
}

/// An iterator over the tokens of a line.
pub struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
    /// How many tokens the look-alike at `at` has yielded. An ellipsis yields three.
    yielded: usize,
}

impl Tokens<'_> {
    /// The next symbol of the look-alike at `self.at`, which is passed after its last.
    #[inline(always)]
    fn next_of_look_alike(&mut self, look_alike: LookAlike) -> Symbol {
        let symbol = Symbol::of_ascii(look_alike.ascii[self.yielded]);
        self.yielded += 1;
        if self.yielded == look_alike.ascii.len() {
            self.yielded = 0;
            self.at += look_alike.utf8.len();
        }
        symbol
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        loop {
            let at = self.at;
            let byte = *self.text.get(at)?;
            if byte.is_ascii() {
                self.at += 1;
                return Some(Token { at, symbol: Symbol::of_ascii(byte) });
            }

            let rest = &self.text[at..];
            if let Some(look_alike) = LookAlike::at_start_of(rest) {
                return Some(Token { at, symbol: self.next_of_look_alike(look_alike) });
            }

            let character = first_char(rest);
            self.at += character.map_or(1, char::len_utf8);
            if !matches!(character, Some(BYTE_ORDER_MARK | ZERO_WIDTH_SPACE)) {
                return Some(Token { at, symbol: Symbol::Other });
            }
        }
    }
}

pub fn tokens(text: &[u8]) -> Tokens<'_> {
    tokens_from(text, 0)
}

/// The tokens from the byte offset `start` on.
pub(super) fn tokens_from(text: &[u8], start: usize) -> Tokens<'_> {
    Tokens { text, at: start, yielded: 0 }
}

/// The tokens that are not separators.
pub fn non_separators(text: &[u8]) -> impl Iterator<Item = Token> {
    tokens(text).filter(|token| token.symbol != Symbol::Separator)
}

/// The symbols of the tokens that are not separators.
pub fn symbols(text: &[u8]) -> impl Iterator<Item = Symbol> {
    non_separators(text).map(|token| token.symbol)
}

/// The first character of `text`, or `None` if it does not start with valid UTF-8.
pub fn first_char(text: &[u8]) -> Option<char> {
    let start = &text[..text.len().min(MAX_UTF8_LEN)];
    start.utf8_chunks().next()?.valid().chars().next()
}

/// The text of a line, without a Ctrl-Z that ends the input.
pub fn content(line: Line<'_>) -> &[u8] {
    match (line.text, line.end) {
        ([text @ .., CTRL_Z], LineEnd::None) => text,
        (text, _) => text,
    }
}

/// Whether a line is empty or has only separators.
pub fn has_only_separators(text: &[u8]) -> bool {
    non_separators(text).next().is_none()
}

/// Whether a line is empty, has only separators, or is a Markdown fence.
pub fn is_blank(text: &[u8]) -> bool {
    match non_separators(text).next() {
        Some(first) => text[first.at..].starts_with(MARKDOWN_FENCE),
        None => true,
    }
}

/// Whether a line that begins with `start` could turn out to be blank. That is so if only
/// separators come before the start of a fence, or before a character that is cut short.
pub fn may_become_blank(start: &[u8]) -> bool {
    let Some(first) = non_separators(start).next() else { return true };
    let rest = &start[first.at..];
    let is_cut_character = match std::str::from_utf8(rest) {
        Ok(_) => false,
        Err(error) => error.valid_up_to() == 0 && error.error_len().is_none(),
    };
    MARKDOWN_FENCE.starts_with(rest) || is_cut_character
}
