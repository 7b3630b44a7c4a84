//! What one line says, however it was typed or saved. This is the only place that knows every
//! accepted form.

use super::lines::{Ending, Line};
use crate::format::{Format, Puzzle};

/// The separators that are one byte long.
pub(super) const SEPARATORS: [u8; 5] = *b" \t,;\"";
/// The characters that stand for ASCII text, which is never longer than they are. A space is any
/// separator.
pub(super) const STAND_INS: [StandIn; 19] = [
    StandIn::new("\u{a0}", " "),
    StandIn::new("\u{3000}", " "),
    StandIn::new("，", " "),
    StandIn::new("∗", "*"),
    StandIn::new("＊", "*"),
    StandIn::new("？", "?"),
    StandIn::new("．", "."),
    StandIn::new("。", "."),
    StandIn::new("…", "..."),
    StandIn::new("０", "0"),
    StandIn::new("１", "1"),
    StandIn::new("２", "2"),
    StandIn::new("３", "3"),
    StandIn::new("４", "4"),
    StandIn::new("５", "5"),
    StandIn::new("６", "6"),
    StandIn::new("７", "7"),
    StandIn::new("８", "8"),
    StandIn::new("９", "9"),
];
const CTRL_Z: u8 = 0x1a;
/// How many title lines may stand above the first header.
pub(super) const MAX_TITLES: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct StandIn {
    pub utf8: &'static [u8],
    pub ascii: &'static [u8],
}

impl StandIn {
    const fn new(character: &'static str, ascii: &'static str) -> Self {
        Self { utf8: character.as_bytes(), ascii: ascii.as_bytes() }
    }

    /// The one that `text` starts with.
    #[inline(always)]
    pub fn at(text: &[u8]) -> Option<Self> {
        // Byte by byte, since a call to `memcmp` for each would take longer.
        let starts = |utf8: &[u8]| utf8.iter().zip(text).all(|(a, b)| a == b);
        STAND_INS.iter().find(|known| starts(known.utf8) && known.utf8.len() <= text.len()).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Separator,
    /// An ASCII character, or a look-alike of one.
    Ascii(u8),
    /// Any other character, or a byte that is not UTF-8.
    Other,
}

impl Symbol {
    #[inline(always)]
    fn of_ascii(byte: u8) -> Self {
        let is_separator =
            SEPARATORS.iter().fold(false, |found, &separator| found | (separator == byte));
        if is_separator { Self::Separator } else { Self::Ascii(byte) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    /// The offset in the line.
    pub at: usize,
    pub symbol: Symbol,
}

pub(super) struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
    /// How much has been yielded of the text that the character at `at` stands for.
    yielded: usize,
}

pub(super) fn tokens(text: &[u8]) -> Tokens<'_> {
    Tokens { text, at: 0, yielded: 0 }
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
            if let Some(stand_in) = StandIn::at(rest) {
                let symbol = Symbol::of_ascii(stand_in.ascii[self.yielded]);
                self.yielded = (self.yielded + 1) % stand_in.ascii.len();
                self.at += if self.yielded == 0 { stand_in.utf8.len() } else { 0 };
                return Some(Token { at, symbol });
            }
            let character = first_char(rest);
            self.at += character.map_or(1, char::len_utf8);
            if !matches!(character, Some('\u{feff}' | '\u{200b}')) {
                return Some(Token { at, symbol: Symbol::Other });
            }
        }
    }
}

/// `None` where `text` does not start with UTF-8.
pub(super) fn first_char(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The tokens that are not separators.
pub(super) fn marks(text: &[u8]) -> impl Iterator<Item = Token> {
    tokens(text).filter(|token| token.symbol != Symbol::Separator)
}

/// The text of a line, without a Ctrl-Z that ends the input.
pub(super) fn content(line: Line<'_>) -> &[u8] {
    match (line.text, line.ending) {
        ([text @ .., CTRL_Z], Ending::None) => text,
        (text, _) => text,
    }
}

/// Whether a line is empty, only separators or a Markdown fence.
pub(super) fn is_blank(text: &[u8]) -> bool {
    marks(text).next().is_none_or(|first| text[first.at..].starts_with(b"```"))
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Number {
    /// Saturates.
    pub value: u64,
    pub at: usize,
}

/// Why a line is not two numbers.
#[derive(Clone, Copy, Debug)]
pub(super) enum NotHeader {
    Foreign { at: usize },
    TooFew,
    TooMany { at: usize },
}

pub(super) fn header(text: &[u8]) -> Result<[Number; 2], NotHeader> {
    let mut numbers = [Number::default(); 2];
    let (mut count, mut in_number) = (0, false);
    for Token { at, symbol } in tokens(text) {
        match symbol {
            Symbol::Separator => in_number = false,
            Symbol::Ascii(digit @ b'0'..=b'9') => {
                if !std::mem::replace(&mut in_number, true) {
                    numbers.get_mut(count).ok_or(NotHeader::TooMany { at })?.at = at;
                    count += 1;
                }
                let value = &mut numbers[count - 1].value;
                *value = value.saturating_mul(10).saturating_add((digit - b'0').into());
            }
            _ => return Err(NotHeader::Foreign { at }),
        }
    }
    if count == 2 { Ok(numbers) } else { Err(NotHeader::TooFew) }
}

pub(super) fn is_terminator([rows, cols]: [Number; 2]) -> bool {
    rows.value == 0 && cols.value == 0
}

/// Whether a line has a letter or a foreign character.
pub(super) fn is_worded(text: &[u8]) -> bool {
    marks(text).any(
        |token| matches!(token.symbol, Symbol::Other | Symbol::Ascii(b'a'..=b'z' | b'A'..=b'Z')),
    )
}

pub(super) fn ends_in_two_numbers(text: &[u8]) -> bool {
    let (mut numbers, mut in_number) = (0, false);
    for Token { symbol, .. } in tokens(text) {
        let is_digit = matches!(symbol, Symbol::Ascii(b'0'..=b'9'));
        if is_digit {
            numbers += usize::from(!in_number);
        } else if symbol != Symbol::Separator {
            numbers = 0;
        }
        in_number = is_digit;
    }
    numbers >= 2
}

pub(super) fn is_title(text: &[u8]) -> bool {
    let numbered =
        marks(text).next().is_some_and(|first| matches!(first.symbol, Symbol::Ascii(b'0'..=b'9')));
    is_worded(text) && !numbered && !ends_in_two_numbers(text)
}

/// Why a line is not a row.
#[derive(Clone, Copy, Debug)]
pub(super) enum NotRow {
    Foreign {
        at: usize,
    },
    /// A `detector` cell touches the one before, in a row that also has separators between cells.
    Joined {
        at: usize,
    },
    TooLong {
        at: usize,
    },
    TooShort,
}

/// Reads up to `most` cells into `cells`, one byte each.
pub(super) fn row(
    text: &[u8],
    format: Format,
    most: usize,
    cells: &mut Vec<u8>,
) -> Result<(), NotRow> {
    let kinds = CellKinds::of(format);
    // Most untidy rows are plain cells up to near their end.
    let plain = kinds.run(&text[..text.len().min(most)]);
    cells.clear();
    cells.extend_from_slice(&text[..plain]);
    let all_or_no_separators = format.puzzle() == Puzzle::Detection;
    let (mut first_joined, mut separated, mut after_cell) =
        ((plain > 1).then_some(1), false, plain > 0);
    for Token { at, symbol } in (Tokens { at: plain, ..tokens(text) }) {
        match symbol {
            Symbol::Separator => after_cell = false,
            Symbol::Ascii(cell) if kinds.has(cell) => {
                if std::mem::replace(&mut after_cell, true) {
                    first_joined.get_or_insert(at);
                } else {
                    separated |= !cells.is_empty();
                }
                if let Some(at) = first_joined.filter(|_| all_or_no_separators && separated) {
                    return Err(NotRow::Joined { at });
                }
                if cells.len() == most {
                    return Err(NotRow::TooLong { at });
                }
                cells.push(cell);
            }
            _ => return Err(NotRow::Foreign { at }),
        }
    }
    Ok(())
}

/// A format's cells, in a form that the compiler can test many bytes against at once.
#[derive(Clone, Copy)]
struct CellKinds([u8; 3]);

impl CellKinds {
    fn of(format: Format) -> Self {
        let cells = format.traits().cells;
        Self([cells[0], cells[1], cells[cells.len() - 1]])
    }

    #[inline(always)]
    fn has(self, byte: u8) -> bool {
        (byte == self.0[0]) | (byte == self.0[1]) | (byte == self.0[2])
    }

    /// How many cells `text` starts with.
    fn run(self, text: &[u8]) -> usize {
        let all = |block: &&[u8; 16]| block.iter().fold(true, |all, &byte| all & self.has(byte));
        let blocks = text.as_chunks().0.iter().take_while(all).count() * 16;
        if text.len() - blocks < 16 && text.last_chunk().as_ref().is_some_and(all) {
            return text.len();
        }
        blocks + text[blocks..].iter().take_while(|&&byte| self.has(byte)).count()
    }
}

pub(super) fn are_cells(text: &[u8], format: Format) -> bool {
    CellKinds::of(format).run(text) == text.len()
}

pub(super) fn is_canonical_row(text: &[u8], format: Format, cols: usize) -> bool {
    if text.len() + 1 != format.stride(cols) {
        return false;
    }
    match format.puzzle() {
        Puzzle::Hints { .. } => are_cells(text, format),
        Puzzle::Detection => {
            let (kinds, (pairs, last)) = (CellKinds::of(format), text.as_chunks());
            // As words, the pairs are tested a vector at a time.
            let spaced = kinds.0.map(|cell| u16::from_ne_bytes([cell, b' ']));
            let is_spaced = |pair: &[u8; 2]| {
                let pair = u16::from_ne_bytes(*pair);
                (pair == spaced[0]) | (pair == spaced[1]) | (pair == spaced[2])
            };
            pairs.iter().fold(true, |all, pair| all & is_spaced(pair)) && are_cells(last, format)
        }
    }
}
