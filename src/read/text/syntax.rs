//! What one line says, however it was typed or saved. This is the only place that knows every
//! accepted form.

use super::lines::{Line, LineEnd};
use crate::model::field::{decimal_len, push_decimal};
use crate::model::format::{Description, RowFormat, SEPARATORS};

/// The characters that stand for ASCII text. A space here is any separator.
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
const CTRL_Z: u8 = 0x1a;
const FENCE: &[u8] = b"```";
/// How many title lines may stand above the first header.
pub const MAX_TITLES: usize = 10;

#[derive(Clone, Copy)]
struct LookAlike {
    pub utf8: &'static [u8],
    pub ascii: &'static [u8],
}

impl LookAlike {
    const fn new(character: &'static str, ascii: &'static str) -> Self {
        Self { utf8: character.as_bytes(), ascii: ascii.as_bytes() }
    }

    /// The one that `text` starts with.
    #[inline(always)]
    pub fn at(text: &[u8]) -> Option<Self> {
        // Byte by byte, since a call to `memcmp` for each would take longer.
        let starts = |utf8: &[u8]| utf8.iter().zip(text).all(|(a, b)| a == b);
        LOOK_ALIKES
            .iter()
            .find(|known| starts(known.utf8) && known.utf8.len() <= text.len())
            .copied()
    }
}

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
        matches!(self, Self::Ascii(byte) if format.rows.has(byte))
    }

    #[inline(always)]
    fn of_ascii(byte: u8) -> Self {
        let is_separator =
            SEPARATORS.iter().fold(false, |found, &separator| found | (separator == byte));
        if is_separator { Self::Separator } else { Self::Ascii(byte) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// The offset in the line.
    pub at: usize,
    pub symbol: Symbol,
}

pub struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
    /// How much has been yielded of the text that the character at `at` stands for.
    yielded: usize,
}

pub fn tokens(text: &[u8]) -> Tokens<'_> {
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
            if let Some(look_alike) = LookAlike::at(rest) {
                let symbol = Symbol::of_ascii(look_alike.ascii[self.yielded]);
                self.yielded = (self.yielded + 1) % look_alike.ascii.len();
                self.at += if self.yielded == 0 { look_alike.utf8.len() } else { 0 };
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
pub fn first_char(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The tokens that are not separators.
pub fn marks(text: &[u8]) -> impl Iterator<Item = Token> {
    tokens(text).filter(|token| token.symbol != Symbol::Separator)
}

/// What those tokens stand for.
pub fn symbols(text: &[u8]) -> impl Iterator<Item = Symbol> {
    marks(text).map(|token| token.symbol)
}

/// The text of a line, without a Ctrl-Z that ends the input.
pub fn content(line: Line<'_>) -> &[u8] {
    match (line.text, line.end) {
        ([text @ .., CTRL_Z], LineEnd::None) => text,
        (text, _) => text,
    }
}

/// Whether a line is empty, only separators or a Markdown fence.
pub fn is_blank(text: &[u8]) -> bool {
    marks(text).next().is_none_or(|first| text[first.at..].starts_with(FENCE))
}

/// Whether the start of a line stops within a fence or a character, before anything that is not blank.
pub fn may_become_blank(start: &[u8]) -> bool {
    let rest = marks(start).next().map_or(&[][..], |first| &start[first.at..]);
    let is_cut = |why: std::str::Utf8Error| why.valid_up_to() == 0 && why.error_len().is_none();
    FENCE.starts_with(rest) || std::str::from_utf8(rest).is_err_and(is_cut)
}

/// The numbers on a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Numbers {
    /// They saturate, and are zero past the last.
    pub values: [u64; 3],
    pub offsets: [usize; 3],
    /// The length of the line.
    pub len: usize,
}

impl Numbers {
    /// Whether `line`, from which `count` numbers were read, is as [`write_numbers`] writes them.
    #[inline(always)]
    pub fn are_canonical(&self, line: &[u8], count: usize) -> bool {
        let shortest: usize =
            self.values[..count].iter().map(|&value| decimal_len(value) + 1).sum();
        line.len() == shortest && self.offsets[1..count].iter().all(|&at| line[at - 1] == b' ')
    }
}

/// Why a line is not the numbers wanted.
#[derive(Clone, Copy, Debug)]
pub enum NotNumbers {
    Foreign { at: usize },
    TooFew { found: usize },
    TooMany { at: usize },
}

/// Reads the first line of `text` as `wanted` numbers, which is at most three. Every header, count
/// and position is read by this, except the plainest, which the fast routes look up.
#[inline(always)]
pub fn numbers(text: &[u8], wanted: usize, allow_brackets: bool) -> Result<Numbers, NotNumbers> {
    let mut numbers = Numbers { len: text.len(), ..Numbers::default() };
    let (mut found, mut in_number) = (0, false);
    for Token { at, symbol } in tokens(text) {
        match symbol {
            Symbol::Ascii(digit @ b'0'..=b'9') => {
                if !std::mem::replace(&mut in_number, true) {
                    *numbers.offsets[..wanted]
                        .get_mut(found)
                        .ok_or(NotNumbers::TooMany { at })? = at;
                    found += 1;
                }
                let value = &mut numbers.values[found - 1];
                *value = value.saturating_mul(10).saturating_add((digit - b'0').into());
            }
            Symbol::Separator => in_number = false,
            Symbol::Ascii(b'(' | b')') if allow_brackets => in_number = false,
            Symbol::Ascii(b'\n') => {
                numbers.len = at;
                break;
            }
            _ => return Err(NotNumbers::Foreign { at }),
        }
    }
    if found == wanted { Ok(numbers) } else { Err(NotNumbers::TooFew { found }) }
}

/// Appends the canonical line that holds `values`.
pub fn write_numbers(values: &[u64], text: &mut Vec<u8>) {
    for (index, &value) in values.iter().enumerate() {
        push_decimal(value, text);
        text.push(if index + 1 == values.len() { b'\n' } else { b' ' });
    }
}

/// Whether a line could be the first of a header.
pub fn starts_header(text: &[u8], format: &Description) -> bool {
    numbers(text, format.header.next_line(format.header.start()).len(), false).is_ok()
}

/// Whether a line is `wanted` numbers, and then cells and perhaps more numbers.
pub fn is_header_and_rows(text: &[u8], wanted: usize, format: &Description) -> bool {
    let (Err(NotNumbers::Foreign { at } | NotNumbers::TooMany { at }), None) =
        (numbers(text, wanted, false), &format.positions)
    else {
        return false;
    };
    let is_cell = |symbol: &Symbol| symbol.is_cell(format) || *symbol == Symbol::Ascii(b'?');
    let rest = || symbols(&text[at..]);
    numbers(&text[..at], wanted, false).is_ok()
        && rest().take(2).filter(is_cell).count() == 2
        && rest().all(|symbol| is_cell(&symbol) || symbol.is_digit())
}

/// Whether a line has a letter or a character that is not ASCII.
pub fn is_worded(text: &[u8]) -> bool {
    symbols(text)
        .any(|mark| matches!(mark, Symbol::Other | Symbol::Ascii(b'a'..=b'z' | b'A'..=b'Z')))
}

pub fn ends_in_two_numbers(text: &[u8]) -> bool {
    let (mut numbers, mut in_number) = (0, false);
    for Token { symbol, .. } in tokens(text) {
        if symbol.is_digit() {
            numbers += usize::from(!in_number);
        } else if symbol != Symbol::Separator {
            numbers = 0;
        }
        in_number = symbol.is_digit();
    }
    numbers >= 2
}

/// Only a header on a line of its own shows where titles end. Without one, a row or a field with a
/// wrong cell would pass for a title, so such formats have none.
pub fn is_title(text: &[u8], format: &Description) -> bool {
    !format.header.is_empty()
        && !format.header.is_on_field_line
        && !symbols(text).next().is_some_and(Symbol::is_digit)
        && is_worded(text)
        && !ends_in_two_numbers(text)
        && !symbols(text).all(|symbol| symbol.is_cell(format))
}

/// Why a line is not a row.
#[derive(Clone, Copy, Debug)]
pub enum NotRow {
    /// A character is no cell.
    Foreign { at: usize },
    /// A digit cell touches the one before, in a row that also has separators between cells.
    Joined { at: usize },
    /// A cell stands past the row's end.
    TooLong { at: usize },
    /// The row ends early.
    TooShort,
}

impl NotRow {
    /// The same fault, in a line that has `start` more bytes in front.
    pub fn moved_by(mut self, start: usize) -> Self {
        if let Self::Foreign { at } | Self::Joined { at } | Self::TooLong { at } = &mut self {
            *at += start;
        }
        self
    }
}

/// As [`row`], where a space is a safe cell. Spaces past the row's end are ignored.
pub fn row_with_spaces(
    text: &[u8],
    format: RowFormat,
    most: usize,
    cells: &mut Vec<u8>,
) -> Result<(), NotRow> {
    cells.clear();
    for Token { at, symbol } in tokens(text) {
        let is_space = || matches!(first_char(&text[at..]), Some(' ' | '\u{a0}' | '\u{3000}'));
        match symbol {
            Symbol::Separator if cells.len() == most => {}
            Symbol::Separator if is_space() => cells.push(b' '),
            Symbol::Ascii(cell) if cell == format.mine && cells.len() == most => {
                return Err(NotRow::TooLong { at });
            }
            Symbol::Ascii(cell) if cell == format.mine => cells.push(cell),
            _ => return Err(NotRow::Foreign { at }),
        }
    }
    Ok(())
}

/// Reads up to `most` cells into `cells`, one byte each.
pub fn row(text: &[u8], format: RowFormat, most: usize, cells: &mut Vec<u8>) -> Result<(), NotRow> {
    // Most untidy rows are plain cells up to near their end.
    let start = &text[..text.len().min(most)];
    let blocks = start.chunks(16).take_while(|block| format.are_cells(block)).count();
    let plain =
        (blocks * 16..start.len()).find(|&at| !format.has(start[at])).unwrap_or(start.len());
    cells.clear();
    cells.extend_from_slice(&text[..plain]);
    // Where cells are digits, `10 1` is more likely to be two numbers than three cells.
    let all_or_no_separators = format.safe.is_ascii_digit() && format.mine.is_ascii_digit();
    let (mut first_joined, mut separated, mut after_cell) =
        ((plain > 1).then_some(1), false, plain > 0);
    for Token { at, symbol } in (Tokens { at: plain, ..tokens(text) }) {
        match symbol {
            Symbol::Separator => after_cell = false,
            Symbol::Ascii(cell) if format.has(cell) => {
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

/// Whether a line is empty or has only separators.
pub fn has_only_separators(text: &[u8]) -> bool {
    marks(text).next().is_none()
}

/// The offset at which a line's cells start, which is after the header in a one-line format.
pub fn start_of_cells(text: &[u8], format: &Description) -> usize {
    if !format.header.is_on_field_line {
        return 0;
    }
    let end = end_of_numbers(text, format.header.numbers.len());
    let gap = format.header.gaps.iter().flatten().last().map_or(&b""[..], |gap| gap.as_bytes());
    end + text[end..].iter().zip(gap).take_while(|(found, due)| found == due).count()
}

/// Reads up to `max` cells into `cells`, one byte each.
pub fn read_cells(
    text: &[u8],
    format: &Description,
    max: usize,
    cells: &mut Vec<u8>,
) -> Result<(), NotRow> {
    let read = if format.has_space_cell() { row_with_spaces } else { row };
    read(text, format.rows, max, cells)
}

/// The offset after the first `count` numbers of a line, or of whatever else stands in their place.
pub fn end_of_numbers(text: &[u8], count: usize) -> usize {
    let (mut ended, mut in_number) = (0, false);
    let mut is_past = |symbol: Symbol| {
        ended +=
            usize::from(std::mem::replace(&mut in_number, symbol.is_digit()) && !symbol.is_digit());
        ended == count
    };

    tokens(text).find(|token| is_past(token.symbol)).map_or(text.len(), |token| token.at)
}
