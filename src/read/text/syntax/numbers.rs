//! Lines of numbers: headers, the count of fields, and positions.

use super::tokens::{Symbol, Token, tokens};
use crate::model::decimal::{decimal_len, push_decimal};
use crate::model::format::Description;

/// The maximum number of numbers on a line.
const MAX_NUMBERS: usize = 3;

/// The numbers on a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Numbers {
    /// A number that is too large is `u64::MAX`. The places after the last number hold zero.
    pub values: [u64; MAX_NUMBERS],
    /// The byte offset of each number in the line.
    pub offsets: [usize; MAX_NUMBERS],
    /// The length of the line, without its line feed.
    pub line_len: usize,
}

impl Numbers {
    pub fn are_all_zero(&self) -> bool {
        self.values == [0; MAX_NUMBERS]
    }

    /// Whether `line`, with its line feed, is just what [`write_numbers`] writes for the first
    /// `count` of these numbers, which were read from it.
    #[inline(always)]
    pub fn are_canonical(&self, line: &[u8], count: usize) -> bool {
        let values = &self.values[..count];
        let canonical_len: usize = values.iter().map(|&value| decimal_len(value) + 1).sum();
        let follows_space = |&at: &usize| line[at - 1] == b' ';
        line.len() == canonical_len && self.offsets[1..count].iter().all(follows_space)
    }
}

/// Why a line is not the numbers that were wanted. `at` is a byte offset in the line.
#[derive(Clone, Copy, Debug)]
pub enum NotNumbers {
    /// A character is neither a digit nor a separator.
    Foreign {
        at: usize,
    },
    TooFew {
        found: usize,
    },
    TooMany {
        at: usize,
    },
}

/// What a round bracket means in a line of numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Brackets {
    Foreign,
    Separators,
}

/// Reads the first line of `text` as exactly `wanted` numbers, which is at most three. Every header
/// and count is read by this, except the plainest, which the scan looks up in a table.
#[inline(always)]
pub fn read_numbers(text: &[u8], wanted: usize) -> Result<Numbers, NotNumbers> {
    parse(text, wanted, Brackets::Foreign)
}

/// Reads a line as the two numbers of a position, which may be in brackets.
#[inline(always)]
pub fn read_position(text: &[u8]) -> Result<Numbers, NotNumbers> {
    parse(text, 2, Brackets::Separators)
}

#[inline(always)]
fn parse(text: &[u8], wanted: usize, brackets: Brackets) -> Result<Numbers, NotNumbers> {
    let mut numbers = Numbers { line_len: text.len(), ..Numbers::default() };
    let mut found = 0;
    let mut in_number = false;
    for Token { at, symbol } in tokens(text) {
        match symbol {
            Symbol::Ascii(digit @ b'0'..=b'9') => {
                if !in_number {
                    if found == wanted {
                        return Err(NotNumbers::TooMany { at });
                    }
                    numbers.offsets[found] = at;
                    found += 1;
                    in_number = true;
                }
                let value = &mut numbers.values[found - 1];
                *value = value.saturating_mul(10).saturating_add((digit - b'0').into());
            }
            Symbol::Separator => in_number = false,
            Symbol::Ascii(b'(' | b')') if brackets == Brackets::Separators => in_number = false,
            Symbol::Ascii(b'\n') => {
                numbers.line_len = at;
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
        let is_last = index + 1 == values.len();
        push_decimal(value, text);
        text.push(if is_last { b'\n' } else { b' ' });
    }
}

/// Whether a line could be the first line of a header.
pub fn starts_header(text: &[u8], format: &Description) -> bool {
    let first_line = format.header.next_line(format.header.start());
    read_numbers(text, first_line.len()).is_ok()
}

/// The offset just after the first `count` runs of digits in a line, or the line's length if it
/// has fewer.
pub fn end_of_numbers(text: &[u8], count: usize) -> usize {
    let mut ended = 0;
    let mut in_number = false;
    for Token { at, symbol } in tokens(text) {
        if in_number && !symbol.is_digit() {
            ended += 1;
        }
        if ended == count {
            return at;
        }
        in_number = symbol.is_digit();
    }
    text.len()
}
