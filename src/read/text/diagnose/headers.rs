//! The messages for faults in a header, or in the count of fields.

use super::clues::{
    advice, format_of_row, is_hint_row, looks_like_answer, pasted_below, placeholders, row_width,
};
use super::lines::not_numbers;
use crate::model::error::{Advice, Error};
use crate::model::field::Size;
use crate::model::format::{Description, Header, HeaderNumber, Quantity};
use crate::model::text::count;
use crate::read::text::lines::Line;
use crate::read::text::syntax::{self, MAX_TITLES, NotNumbers, Numbers, Symbol, symbols};

/// What came before a line that should be a header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Preceding {
    /// The start of the input, and perhaps titles.
    Nothing,
    /// A title that reads like the label of an answer.
    Label,
    /// A field of this size.
    Field(Size),
}

/// The header of zeros, in backticks.
pub fn quoted_terminator(format: &Description) -> String {
    let zeros = vec!["0"; format.header.numbers.len()];
    format!("`{}`", zeros.join(" "))
}

/// The error for a line that should give the number of fields.
pub fn bad_count(line: Line, why: NotNumbers) -> Error {
    not_numbers(line, why, 1, "the number of fields")
}

/// The error for a line that should hold the `wanted` numbers of a header.
pub fn bad_header(
    line: Line,
    why: NotNumbers,
    format: &Description,
    wanted: &[HeaderNumber],
    preceding: Preceding,
) -> Error {
    let header = BadHeader { text: syntax::content(line), why, format, wanted };
    let likely_cause = match preceding {
        // A zero byte has its own advice, which `not_numbers` gives.
        _ if header.text.contains(&0) => None,
        Preceding::Nothing => header.cause_at_start(),
        Preceding::Label => Some(looks_like_answer()),
        Preceding::Field(size) => header.cause_after_field(size),
    };
    let expected = format!("a header, {}", placeholders(wanted));
    not_numbers(line, why, wanted.len(), &expected).with_advice(likely_cause)
}

/// A line that should be a header and is not, for which a cause is sought.
struct BadHeader<'a> {
    text: &'a [u8],
    why: NotNumbers,
    format: &'a Description,
    wanted: &'a [HeaderNumber],
}

impl BadHeader<'_> {
    /// The likely cause, where the line follows a field of `size`.
    fn cause_after_field(&self, size: Size) -> Option<Advice> {
        let Self { text, why, format, .. } = *self;
        if format.positions.is_some() && syntax::read_position(text).is_ok() {
            return Some(advice("the field above may have more positions than its header says"));
        }
        if row_width(text, format) == Some(size.cols) {
            return Some(advice("the field above may have more rows than its header says"));
        }
        let is_pasted = match why {
            NotNumbers::Foreign { .. } => syntax::has_words(text) || is_hint_row(text, format),
            NotNumbers::TooFew { .. } => is_hint_row(text, format),
            NotNumbers::TooMany { .. } => false,
        };
        if is_pasted {
            return Some(pasted_below());
        }
        if self.has_rows_after_header() {
            return Some(lost_line_ends());
        }
        None
    }

    /// The likely cause, where the line should be the first header.
    fn cause_at_start(&self) -> Option<Advice> {
        let Self { text, why, format, wanted } = *self;
        if self.has_rows_after_header() {
            return Some(lost_line_ends());
        }
        if let NotNumbers::TooFew { found } = why {
            if symbols(text).next() == Some(Symbol::Ascii(b'0')) {
                return Some(looks_like_answer());
            }
            if found == 1 {
                return Some(advice(
                    "if this is the number of cases, remove it: the input starts with its first header",
                ));
            }
        }
        if row_width(text, format).is_some() || format_of_row(text).is_some() {
            let header = placeholders(wanted);
            return Some(advice(format!("a header, {header}, must stand above the rows")));
        }
        let has_foreign_character = matches!(why, NotNumbers::Foreign { .. });
        if has_foreign_character && is_hint_row(text, format) {
            return Some(looks_like_answer());
        }
        if syntax::is_title(text, format) {
            let help = format!("at most {MAX_TITLES} title lines may stand above the first header");
            return Some(advice(help));
        }
        if has_foreign_character && syntax::has_words(text) && syntax::ends_in_two_numbers(text) {
            return Some(advice("put a header on a line of its own"));
        }
        None
    }

    /// Whether the line is a header, followed by cells and perhaps more numbers.
    fn has_rows_after_header(&self) -> bool {
        let Self { text, format, wanted, .. } = *self;
        if format.positions.is_some() {
            return false;
        }
        let header_len = match syntax::read_numbers(text, wanted.len()) {
            Err(NotNumbers::Foreign { at } | NotNumbers::TooMany { at }) => at,
            _ => return false,
        };
        let (header, rest) = text.split_at(header_len);
        // The cells of `noip` count too, since a line like this is guessed to be `uva`.
        let is_cell = |symbol: &Symbol| symbol.is_cell(format) || *symbol == Symbol::Ascii(b'?');
        let starts_with_two_cells = symbols(rest).take(2).filter(is_cell).count() == 2;
        syntax::read_numbers(header, wanted.len()).is_ok()
            && starts_with_two_cells
            && symbols(rest).all(|symbol| is_cell(&symbol) || symbol.is_digit())
    }
}

fn lost_line_ends() -> Advice {
    advice("the line ends may have been lost: put the header and each row on a line of its own")
}

/// The error for the first number of a header line that is not within its range, if there is one.
pub fn out_of_range(
    line: Line,
    wanted: &[HeaderNumber],
    numbers: &Numbers,
    limit: Size,
) -> Option<Error> {
    for (index, &HeaderNumber { quantity, .. }) in wanted.iter().enumerate() {
        let value = numbers.values[index];
        let range = quantity.range(limit);
        if range.contains(&value) {
            continue;
        }

        let noun = match quantity {
            Quantity::Rows | Quantity::Size => "row",
            Quantity::Cols => "column",
            Quantity::Mines => "mine",
        };
        let at_least = if value == u64::MAX { "at least " } else { "" };
        let found = count(value, noun);
        let (min, max) = range.into_inner();
        let message = format!("found {at_least}{found}, expected {min} to {max}");
        let error = line.fault(numbers.offsets[index], message);
        let fits_higher_limit = quantity.range(Size::MAX).contains(&value);
        return Some(if fits_higher_limit {
            error.with_advice(Advice::RaiseLimits)
        } else {
            error
        });
    }
    None
}

/// Checks what no single number of a header shows.
pub fn check_header(line: Line, header: Header, limit: Size) -> Result<(), Error> {
    let size = header.size;
    if header.mines > size.cells() {
        let mines = count(header.mines, "mine");
        let cells = count(size.cells(), "cell");
        return Err(line.fault(0, format!("found {mines}, expected at most the field's {cells}")));
    }
    if !size.fits(limit) {
        return Err(line.fault(0, format!("found a field of {size}, expected at most {limit}")));
    }
    Ok(())
}
