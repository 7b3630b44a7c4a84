//! The messages for faults in a row.

use super::clues::{
    advice, format_of_row, is_hint_row, is_label, looks_like_answer, placeholders, wide_encoding,
};
use crate::model::error::{Advice, Error};
use crate::model::field::Size;
use crate::model::format::{Description, HeaderNumber, Puzzle, Quantity};
use crate::model::text::count;
use crate::read::text::lines::Line;
use crate::read::text::syntax::{self, NotRow};

/// The error for a line that should be a row of a field of `size`. `row` counts from 0.
pub fn bad_row(line: Line, why: NotRow, format: &Description, size: Size, row: u64) -> Error {
    match why {
        NotRow::Foreign { at } => foreign_cell(line, at, format),
        NotRow::Joined { at } => {
            line.fault(at, "found two cells joined, expected separators between all cells or none")
        }
        NotRow::TooLong { at } => wrong_width(line, at, format, size, row),
        NotRow::TooShort => {
            let at = end_of_last_cell(syntax::content(line));
            wrong_width(line, at, format, size, row)
        }
    }
}

fn end_of_last_cell(text: &[u8]) -> usize {
    let Some(last) = syntax::non_separators(text).last() else { return 0 };
    last.at + syntax::first_char(&text[last.at..]).map_or(1, char::len_utf8)
}

fn wrong_width(line: Line, at: usize, format: &Description, size: Size, row: u64) -> Error {
    let text = syntax::content(line);
    let width = if format.has_space_cell() {
        syntax::tokens(text.trim_ascii_end()).count()
    } else {
        syntax::symbols(text).take_while(|symbol| symbol.is_cell(format)).count()
    };

    let spaces_make_up_width = width < size.cols && text.len() == size.cols && text.contains(&b' ');
    let likely_cause = if spaces_make_up_width && !format.rows.spaced {
        let safe = char::from(format.rows.safe);
        Some(advice(format!("a space is not a cell: write each safe cell as `{safe}`")))
    } else if row == 0 && width as u64 == size.rows {
        swapped_sides(format, size)
    } else {
        None
    };

    let found = count(width, "cell");
    let message = format!("found {found} in row {}, expected {}", row + 1, size.cols);
    line.fault(at, message).with_advice(likely_cause)
}

/// The advice to swap the rows and columns of a header, if the format's header gives both.
fn swapped_sides(format: &Description, size: Size) -> Option<Advice> {
    let is_side =
        |number: &HeaderNumber| matches!(number.quantity, Quantity::Rows | Quantity::Cols);
    let sides: Vec<HeaderNumber> = format.header.numbers.iter().copied().filter(is_side).collect();
    let [first_side, _] = sides[..] else { return None };

    let Size { rows, cols } = size;
    let swapped = if first_side.quantity == Quantity::Rows {
        format!("{cols} {rows}")
    } else {
        format!("{rows} {cols}")
    };
    let header = placeholders(&sides);
    let help = format!("rows and columns may be swapped: a header is {header}, so try `{swapped}`");
    Some(advice(help))
}

/// The error for a character that is not a cell.
fn foreign_cell(line: Line, at: usize, format: &Description) -> Error {
    let text = syntax::content(line);
    let is_answer =
        is_label(text, format) || (format.puzzle == Puzzle::Hints && is_hint_row(text, format));
    // Other cells alone would not make such an input valid in one of the detected formats.
    let has_other_layout = format.is_read_whole() || format.has_space_cell();
    let may_be_header = format.header.is_bare() && line.number == 1 && is_only_numbers(text);

    let likely_cause = if !has_other_layout && let Some(other) = format_of_row(text) {
        Some(Advice::CellOfFormat(other.name()))
    } else if may_be_header {
        Some(advice("this format has no header, and this line may be one, or a row of an answer"))
    } else if text.contains(&0) {
        Some(wide_encoding())
    } else if is_answer {
        Some(looks_like_answer())
    } else {
        None
    };

    let quote = |cell: u8| format!("`{}`", char::from(cell));
    let cells: Vec<String> = format.rows.kinds().into_iter().map(quote).collect();
    let message = format!("found {}, expected {}", line.describe(at), cells.join(" or "));
    line.fault(at, message).with_advice(likely_cause)
}

fn is_only_numbers(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte.is_ascii_digit() || byte == b' ')
}
