//! The message for each fault: what was found, what was expected, and the likely cause.

use super::lines::{Line, LineEnd};
use super::syntax::{self, NotNumbers, NotRow, Numbers, Symbol, symbols};
use crate::compress::{Compression, foreign_file, packed_kind};
use crate::model::error::{Advice, Error};
use crate::model::field::{MAX_LINE, Size};
use crate::model::format::{
    Description, Format, Header, HeaderNumber, PositionFormat, Puzzle, Quantity,
};
use crate::model::text::count;

const WIDE_TEXT: &str = "this may be UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8";

fn advice(text: &str) -> Option<Advice> {
    Some(Advice::Text(text.to_owned()))
}

pub(super) fn looks_like_answer() -> Advice {
    Advice::Text("this looks like an answer; give the problem's input".into())
}

pub(super) fn pasted_below() -> Advice {
    Advice::Text("if an answer or a note is pasted below the input, remove it".into())
}

/// The header of zeros, quoted.
pub(super) fn terminator(format: &Description) -> String {
    format!("`{}`", vec!["0"; format.header.numbers.len()].join(" "))
}

/// As in `ROWS COLS`.
fn placeholders(numbers: &[HeaderNumber]) -> String {
    numbers.iter().map(|number| number.quantity.name().to_uppercase()).collect::<Vec<_>>().join(" ")
}

/// Refuses a kind of file that is not read, known by its first line.
pub(super) fn refuse_archive(line: Line) -> Result<(), Error> {
    let Some(error) = foreign_file(line.text) else { return Ok(()) };
    Err(line.fault(0, error.message()).with_help(error.help().unwrap_or_default()))
}

/// Whether a line belongs to a file that was joined to the input, and that is packed or has another
/// encoding. Its fields cannot be seen as such.
pub(crate) fn is_from_other_file(text: &[u8]) -> bool {
    let is_packed = Compression::of_content(text).is_some() || packed_kind(text).is_some();
    let is_utf16_in_utf8 = text.contains(&0) && text.iter().any(u8::is_ascii_digit);
    is_packed || is_utf16_in_utf8 || is_header_decoded_as_utf16(text)
}

/// Whether `text` is what a header in ASCII, with the rows below it, becomes in a UTF-16 file.
fn is_header_decoded_as_utf16(text: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&text[..text.len().min(64)]);
    [u16::to_le_bytes, u16::to_be_bytes].iter().any(|to_bytes| {
        let bytes: Vec<u8> = start.encode_utf16().flat_map(to_bytes).collect();
        let Some(end) = memchr::memchr2(b'\n', b'\r', &bytes) else { return false };
        (2..=3).any(|wanted| syntax::numbers(&bytes[..end], wanted, false).is_ok())
    })
}

pub(super) fn long_line(number: u64) -> Error {
    let most = MAX_LINE >> 20;
    Error::input(format_args!("found a line of more than {most} MiB, expected at most {most} MiB"))
        .on_line(number)
}

/// Whether a line starts as the label of an answer does, in this format or in `uva`.
pub(super) fn is_label(text: &[u8], format: &Description) -> bool {
    let labels = [format, Format::Uva.description()].map(|format| format.answer.label.first());
    labels.into_iter().flatten().any(|start| {
        let len = symbols(start.as_bytes()).count();
        len > 0 && symbols(text).take(len).eq(symbols(start.as_bytes()))
    })
}

fn is_hint_row(text: &[u8], format: &Description) -> bool {
    let is_hint = |byte| {
        matches!(byte, b'*' | b'0'..=b'8')
            || [format.answer.mine, Some(format.answer.zero)].contains(&Some(byte))
    };
    symbols(text).all(|symbol| matches!(symbol, Symbol::Ascii(byte) if is_hint(byte)))
}

/// The width of a line as a row of `format`, if it is one.
fn row_width(text: &[u8], format: &Description) -> Option<usize> {
    let mut cells = Vec::new();
    syntax::row(text, format.rows, Size::MAX.cols, &mut cells).ok().map(|()| cells.len())
}

/// What came before a line that should be a header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    Nothing,
    /// A title that reads like the label of an answer.
    Label,
    Field(Size),
}

fn not_numbers(line: Line, why: NotNumbers, wanted: usize, expected: &str) -> Error {
    let (at, found) = match why {
        NotNumbers::Foreign { at } => (at, line.describe(at)),
        NotNumbers::TooFew { found } => {
            let first = syntax::marks(line.text).next().map_or(0, |token| token.at);
            (first, ["no number", "one number", "two numbers"][found].to_owned())
        }
        NotNumbers::TooMany { at } => {
            (at, format!("a {} number", ["second", "third", "fourth"][wanted - 1]))
        }
    };
    let error = line.fault(at, format!("found {found}, expected {expected}"));
    error.with_advice(advice(WIDE_TEXT).filter(|_| line.text.contains(&0)))
}

pub(super) fn bad_count(line: Line, why: NotNumbers) -> Error {
    not_numbers(line, why, 1, "the number of fields")
}

pub(super) fn bad_header(
    line: Line,
    why: NotNumbers,
    format: &Description,
    wanted: &[HeaderNumber],
    before: Before,
) -> Error {
    let (text, header) = (syntax::content(line), placeholders(wanted));
    let first = symbols(text).next();
    let is_row = |format: &Description| row_width(text, format).is_some();
    let likely = match (before, why) {
        _ if text.contains(&0) => None,
        (Before::Field(_), _)
            if format.positions.is_some() && syntax::numbers(text, 2, true).is_ok() =>
        {
            advice("the field above may have more positions than its header says")
        }
        (Before::Field(size), _) if row_width(text, format) == Some(size.cols) => {
            advice("the field above may have more rows than its header says")
        }
        (Before::Field(_), NotNumbers::Foreign { .. }) if syntax::is_worded(text) => {
            Some(pasted_below())
        }
        (Before::Field(_), NotNumbers::Foreign { .. } | NotNumbers::TooFew { .. })
            if is_hint_row(text, format) =>
        {
            Some(pasted_below())
        }
        (Before::Label, _) => Some(looks_like_answer()),
        _ if syntax::is_header_and_rows(text, wanted.len(), format) => advice(
            "the line ends may have been lost: put the header and each row on a line of its own",
        ),
        (Before::Field(_), _) => None,
        (_, NotNumbers::TooFew { .. }) if first == Some(Symbol::Ascii(b'0')) => {
            Some(looks_like_answer())
        }
        (_, NotNumbers::TooFew { found: 1 }) => advice(
            "if this is the number of cases, remove it: the input starts with its first header",
        ),
        _ if is_row(format) || Format::DETECTED.iter().any(|other| is_row(other.description())) => {
            advice(&format!("a header, {header}, must stand above the rows"))
        }
        (_, NotNumbers::Foreign { .. }) if is_hint_row(text, format) => Some(looks_like_answer()),
        _ if syntax::is_title(text, format) => advice(&format!(
            "at most {} title lines may stand above the first header",
            syntax::MAX_TITLES
        )),
        (_, NotNumbers::Foreign { .. })
            if syntax::is_worded(text) && syntax::ends_in_two_numbers(text) =>
        {
            advice("put a header on a line of its own")
        }
        _ => None,
    };
    not_numbers(line, why, wanted.len(), &format!("a header, {header}")).with_advice(likely)
}

/// The fault of the first number of a header line that is not within its range.
pub(super) fn out_of_range(
    line: Line,
    wanted: &[HeaderNumber],
    numbers: &Numbers,
    limit: Size,
) -> Option<Error> {
    let is_outside =
        |&index: &usize| !wanted[index].quantity.range(limit).contains(&numbers.values[index]);
    let index = (0..wanted.len()).find(is_outside)?;
    let (quantity, value) = (wanted[index].quantity, numbers.values[index]);
    let noun = match quantity {
        Quantity::Rows | Quantity::Size => "row",
        Quantity::Cols => "column",
        Quantity::Mines => "mine",
    };
    let (range, over) = (quantity.range(limit), if value == u64::MAX { "at least " } else { "" });
    let (found, least, most) = (count(value, noun), range.start(), range.end());
    let message = format!("found {over}{found}, expected {least} to {most}");
    let advice = quantity.range(Size::MAX).contains(&value).then_some(Advice::RaiseLimits);
    Some(line.fault(numbers.offsets[index], message).with_advice(advice))
}

/// Checks what no single number of a header shows.
pub(super) fn check_header(
    line: Line,
    Header { size, mines }: Header,
    limit: Size,
) -> Result<(), Error> {
    let message = if mines > size.cells() {
        let (mines, cells) = (count(mines, "mine"), count(size.cells(), "cell"));
        format!("found {mines}, expected at most the field's {cells}")
    } else if !size.fits(limit) {
        format!("found a field of {size}, expected at most {limit}")
    } else {
        return Ok(());
    };
    Err(line.fault(0, message))
}

/// `row` counts from 0.
pub(super) fn bad_row(
    line: Line,
    why: NotRow,
    format: &Description,
    size: Size,
    row: u64,
) -> Error {
    let text = syntax::content(line);
    let at = match why {
        NotRow::Foreign { at } => return foreign_cell(line, at, format),
        NotRow::Joined { at } => {
            let message = "found two cells joined, expected separators between all cells or none";
            return line.fault(at, message);
        }
        NotRow::TooLong { at } => at,
        NotRow::TooShort => syntax::marks(text).last().map_or(0, |last| {
            last.at + syntax::first_char(&text[last.at..]).map_or(1, char::len_utf8)
        }),
    };
    let found = match format.has_space_cell() {
        true => syntax::tokens(text.trim_ascii_end()).count(),
        false => symbols(text).take_while(|symbol| symbol.is_cell(format)).count(),
    };
    let is_side = |number: &HeaderNumber| number.quantity <= Quantity::Cols;
    let sides: Vec<HeaderNumber> = format.header.numbers.iter().copied().filter(is_side).collect();
    let has_gaps = found < size.cols && text.len() == size.cols && text.contains(&b' ');
    let likely = if has_gaps && !format.rows.spaced {
        let safe = char::from(format.rows.safe);
        advice(&format!("a space is not a cell: write each safe cell as `{safe}`"))
    } else if row == 0 && found as u64 == size.rows && sides.len() == 2 {
        let (header, Size { rows, cols }) = (placeholders(&sides), size);
        let swapped = if sides[0].quantity == Quantity::Rows {
            format!("{cols} {rows}")
        } else {
            format!("{rows} {cols}")
        };
        advice(&format!(
            "rows and columns may be swapped: a header is {header}, so try `{swapped}`"
        ))
    } else {
        None
    };
    let message =
        format!("found {} in row {}, expected {}", count(found, "cell"), row + 1, size.cols);
    line.fault(at, message).with_advice(likely)
}

fn foreign_cell(line: Line, at: usize, format: &Description) -> Error {
    let text = syntax::content(line);
    let is_row = |other: &Format| row_width(text, other.description()).is_some();
    let is_answer =
        is_label(text, format) || (format.puzzle == Puzzle::Hints && is_hint_row(text, format));
    let likely = match Format::DETECTED.into_iter().find(is_row) {
        Some(other) => Some(Advice::CellOfFormat(other.name())),
        None if text.contains(&0) => advice(WIDE_TEXT),
        None => is_answer.then(looks_like_answer),
    };
    let cells: Vec<String> =
        format.rows.kinds().into_iter().map(|cell| format!("`{}`", char::from(cell))).collect();
    let (found, expected) = (line.describe(at), cells.join(" or "));
    line.fault(at, format!("found {found}, expected {expected}")).with_advice(likely)
}

pub(super) fn bad_position(line: Line, why: NotNumbers, format: &PositionFormat) -> Error {
    not_numbers(line, why, 2, &format!("a position, {}", format.reorder(["ROW", "COL"]).join(" ")))
}

/// A position that is outside its field, or else has been given before.
pub(super) fn refused_position(
    line: Line,
    numbers: &Numbers,
    format: &PositionFormat,
    size: Size,
) -> Error {
    let (origin, [first, second, _]) = (format.origin, numbers.values);
    let sides = format.reorder([("row", size.rows), ("column", size.cols as u64)]);
    for (index, (noun, side)) in sides.into_iter().enumerate() {
        let (value, last) = (numbers.values[index], origin + side - 1);
        if !(origin..=last).contains(&value) {
            let is_one_off = value == if origin == 0 { side } else { 0 };
            let likely = advice(&format!("in this format, rows and columns count from {origin}"));
            let message = format!("found {noun} {value}, expected {origin} to {last}");
            let error = line.fault(numbers.offsets[index], message);
            return error.with_advice(likely.filter(|_| is_one_off));
        }
    }
    let [row, col] = format.reorder([first, second]);
    let message = format!("found row {row}, column {col} again, expected each mine once");
    line.fault(numbers.offsets[0], message)
}

/// Refuses a line that means the same as `canonical`, but is not written so.
pub(super) fn untidy(line: Line, canonical: &[u8]) -> Error {
    let at = line.text.iter().zip(canonical).take_while(|(found, due)| found == due).count();
    let expected = Line { text: canonical, end: LineEnd::Lf, ..line }.describe(at);
    let message = format!("found {}, expected {expected}", line.describe(at));
    line.fault(at, message).with_advice(Advice::Tidy)
}
