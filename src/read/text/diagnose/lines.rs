//! The messages for faults that several kinds of line can have.

use super::clues::wide_encoding;
use crate::compress::foreign_file_error;
use crate::model::error::{Advice, Error};
use crate::model::field::MAX_LINE;
use crate::read::text::lines::{Line, LineEnd};
use crate::read::text::syntax::{self, NotNumbers};

const MAX_LINE_MIB: usize = MAX_LINE >> 20;

/// Refuses a kind of file that is not read, which its first line shows.
pub fn refuse_archive(line: Line) -> Result<(), Error> {
    let Some(error) = foreign_file_error(line.text) else { return Ok(()) };
    Err(line.fault(0, error.message()).with_help(error.help().unwrap_or_default()))
}

pub fn long_line(line_number: u64) -> Error {
    let message = format!(
        "found a line of more than {MAX_LINE_MIB} MiB, expected at most {MAX_LINE_MIB} MiB"
    );
    Error::input(message).on_line(line_number)
}

/// The error for a field that has to be held whole, and is too large for that.
pub fn field_too_large(line_number: u64) -> Error {
    let message =
        format!("found a field of more than {MAX_LINE_MIB} MiB, which is the most in this format");
    Error::input(message).on_line(line_number)
}

/// The error for a line that means the same as `canonical`, but is not written so.
pub fn untidy(line: Line, canonical: &[u8]) -> Error {
    let pairs = line.text.iter().zip(canonical);
    let at = pairs.take_while(|(found, expected)| found == expected).count();
    let canonical_line = Line { text: canonical, end: LineEnd::Lf, ..line };
    let message = format!("found {}, expected {}", line.describe(at), canonical_line.describe(at));
    line.fault(at, message).with_advice(Advice::Tidy)
}

/// The error for a line that should be `wanted` numbers, which `expected` describes.
pub(super) fn not_numbers(line: Line, why: NotNumbers, wanted: usize, expected: &str) -> Error {
    let (at, found) = match why {
        NotNumbers::Foreign { at } => (at, line.describe(at)),
        NotNumbers::TooFew { found } => {
            let first = syntax::non_separators(line.text).next().map_or(0, |token| token.at);
            (first, ["no number", "one number", "two numbers"][found].to_owned())
        }
        NotNumbers::TooMany { at } => {
            let ordinal = ["second", "third", "fourth"][wanted - 1];
            (at, format!("a {ordinal} number"))
        }
    };
    let error = line.fault(at, format!("found {found}, expected {expected}"));
    if line.text.contains(&0) { error.with_advice(wide_encoding()) } else { error }
}
