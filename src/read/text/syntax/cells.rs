//! Lines of cells: a row, or all the rows of a field that stands on one line.

use super::numbers::end_of_numbers;
use super::tokens::{Symbol, Token, first_char, tokens_from};
use crate::model::format::{Description, RowFormat};

/// Plain cells are tested this many at a time, which is one vector on any CPU.
const BLOCK_LEN: usize = 16;

/// Why a line is not a row. `at` is a byte offset in the line.
#[derive(Clone, Copy, Debug)]
pub enum NotRow {
    /// A character is neither a cell nor a separator.
    Foreign { at: usize },
    /// A digit cell touches the one before, in a row that also has separators between cells.
    Joined { at: usize },
    /// A cell stands past the row's end.
    TooLong { at: usize },
    /// The row ends early.
    TooShort,
}

impl NotRow {
    /// The same fault, in a line that has `len` more bytes in front.
    pub fn moved_by(mut self, len: usize) -> Self {
        if let Self::Foreign { at } | Self::Joined { at } | Self::TooLong { at } = &mut self {
            *at += len;
        }
        self
    }
}

/// The offset at which a line's cells start. In a one-line format that is after the header's
/// numbers, and after the gap that follows them, as far as the line has that gap.
pub fn start_of_cells(text: &[u8], format: &Description) -> usize {
    if !format.header.is_on_field_line {
        return 0;
    }
    let header_end = end_of_numbers(text, format.header.numbers.len());
    let Some(gap) = format.header.gaps.as_ref().and_then(|gaps| gaps.last()) else {
        return header_end;
    };
    let pairs = text[header_end..].iter().zip(gap.as_bytes());
    header_end + pairs.take_while(|(found, expected)| found == expected).count()
}

/// Replaces `cells` by the cells in `text`, one byte each. It refuses more than `max_cells`, and
/// leaves it to the caller to refuse fewer.
pub fn read_cells(
    text: &[u8],
    format: &Description,
    max_cells: usize,
    cells: &mut Vec<u8>,
) -> Result<(), NotRow> {
    if format.has_space_cell() {
        read_row_with_space_cells(text, format.rows, max_cells, cells)
    } else {
        read_row(text, format.rows, max_cells, cells)
    }
}

/// As [`read_cells`], where a space is a separator.
pub fn read_row(
    text: &[u8],
    format: RowFormat,
    max_cells: usize,
    cells: &mut Vec<u8>,
) -> Result<(), NotRow> {
    let plain_len = copy_plain_cells(text, format, max_cells, cells);

    // Where cells are digits, `10 1` is more likely to be two numbers than three cells.
    let needs_all_or_no_separators = format.safe.is_ascii_digit() && format.mine.is_ascii_digit();
    let mut first_joined_cell = if plain_len > 1 { Some(1) } else { None };
    let mut has_separated_cells = false;
    let mut follows_cell = plain_len > 0;

    for Token { at, symbol } in tokens_from(text, plain_len) {
        match symbol {
            Symbol::Separator => follows_cell = false,
            Symbol::Ascii(cell) if format.is_cell(cell) => {
                if follows_cell {
                    first_joined_cell.get_or_insert(at);
                } else {
                    has_separated_cells |= !cells.is_empty();
                }
                if needs_all_or_no_separators
                    && has_separated_cells
                    && let Some(at) = first_joined_cell
                {
                    return Err(NotRow::Joined { at });
                }
                if cells.len() == max_cells {
                    return Err(NotRow::TooLong { at });
                }
                cells.push(cell);
                follows_cell = true;
            }
            _ => return Err(NotRow::Foreign { at }),
        }
    }
    Ok(())
}

/// Replaces `cells` by those that `text` starts with, up to `max_cells`, and returns their number.
/// Most untidy rows are plain cells up to near their end, so those are copied at once.
#[inline]
fn copy_plain_cells(
    text: &[u8],
    format: RowFormat,
    max_cells: usize,
    cells: &mut Vec<u8>,
) -> usize {
    let len = plain_cells_len(&text[..text.len().min(max_cells)], format);
    cells.clear();
    cells.extend_from_slice(&text[..len]);
    len
}

/// How many bytes at the start of `text` are cells.
#[inline]
fn plain_cells_len(text: &[u8], format: RowFormat) -> usize {
    let plain_blocks = text.chunks(BLOCK_LEN).take_while(|block| format.are_cells(block)).count();
    let mut after_blocks = plain_blocks * BLOCK_LEN..text.len();
    after_blocks.find(|&at| !format.is_cell(text[at])).unwrap_or(text.len())
}

/// As [`read_cells`], where a space is a safe cell. Separators past the row's end are ignored.
fn read_row_with_space_cells(
    text: &[u8],
    format: RowFormat,
    max_cells: usize,
    cells: &mut Vec<u8>,
) -> Result<(), NotRow> {
    let plain_len = copy_plain_cells(text, format, max_cells, cells);
    for Token { at, symbol } in tokens_from(text, plain_len) {
        let is_full = cells.len() == max_cells;
        match symbol {
            Symbol::Separator if is_full => {}
            Symbol::Separator if starts_with_space(&text[at..]) => cells.push(b' '),
            Symbol::Ascii(cell) if cell == format.mine => {
                if is_full {
                    return Err(NotRow::TooLong { at });
                }
                cells.push(cell);
            }
            _ => return Err(NotRow::Foreign { at }),
        }
    }
    Ok(())
}

/// Whether `text` starts with a plain, a no-break or an ideographic space.
fn starts_with_space(text: &[u8]) -> bool {
    matches!(first_char(text), Some(' ' | '\u{a0}' | '\u{3000}'))
}
