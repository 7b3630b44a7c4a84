//! The words for each fault: what was found, what was expected, and the likely cause.

use thiserror::Error as Wording;

use super::lines::{Ending, Line};
use super::syntax::{self, NotHeader, NotRow, Number, Symbol};
use crate::error::Error;
use crate::field::{MAX_LINE, Size};
use crate::format::{Format, MINE, Puzzle};
use crate::text::count;

#[derive(Debug, Wording)]
pub(super) enum Help {
    #[error("rows and columns may be swapped: a header is ROWS COLS, so try `{} {}`", .0.cols, .0.rows)]
    Swapped(Size),
    #[error("if this is the number of cases, remove it: the input starts with its first header")]
    CaseCount,
    #[error("this looks like an answer; give the problem's input")]
    Answer,
    #[error("if an answer or a note is pasted below the input, remove it")]
    PastedBelow,
    #[error("the field above may have more rows than its header says")]
    ExtraRow,
    #[error("a header, ROWS COLS, must stand above the rows")]
    NoHeader,
    #[error("that is a cell of another format; try `--format {0}`")]
    OtherFormat(Format),
    #[error("this is {0}; unpack it first (only gzip and zstd are read)")]
    Archive(&'static str),
    #[error("this may be UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8")]
    WideText,
    #[error("put a header on a line of its own")]
    HeaderInTitle,
    #[error("at most {} title lines may stand above the first header", syntax::MAX_TITLES)]
    ManyTitles,
    #[error("`--max-rows` and `--max-cols` set the limits")]
    Limits,
    #[error("`fieldsweep tidy` rewrites the input as canonical text")]
    Tidy,
}

fn helped(error: Error, help: Option<Help>) -> Error {
    match help {
        Some(help) => error.with_help(help),
        None => error,
    }
}

/// Refuses a kind of file that is not read, known by its first line.
pub(super) fn refuse_archive(line: Line) -> Result<(), Error> {
    let kind = match line.text {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => "an xz file",
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] | [b'B', b'Z', b'h', _, 0x17, ..] => {
            "a bzip2 file"
        }
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => "a zip archive",
        [b'7', b'z', 0xbc, 0xaf, ..] => "a 7z archive",
        _ => return Ok(()),
    };
    let error = Error::input(format_args!("found {kind}, expected text"));
    Err(line.point(0, error).with_help(Help::Archive(kind)))
}

pub(super) fn long_line(number: u64) -> Error {
    let most = MAX_LINE >> 20;
    Error::input(format_args!("found a line of more than {most} MiB, expected at most {most} MiB"))
        .on_line(number)
}

pub(super) fn is_label(text: &[u8]) -> bool {
    syntax::marks(text).map(|token| token.symbol).take(6).eq(b"Field#".map(Symbol::Ascii))
}

fn is_hint_row(text: &[u8]) -> bool {
    syntax::marks(text).all(|token| matches!(token.symbol, Symbol::Ascii(MINE | b'0'..=b'8')))
}

/// What came before a line that should be a header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    Nothing,
    /// A title that reads `Field #`.
    Label,
    Field(Size),
}

pub(super) fn bad_header(line: Line, why: NotHeader, format: Format, before: Before) -> Error {
    let text = syntax::content(line);
    let (at, found) = match why {
        NotHeader::Foreign { at } => (at, line.describe(at)),
        NotHeader::TooFew => {
            (syntax::marks(text).next().map_or(0, |token| token.at), "one number".to_owned())
        }
        NotHeader::TooMany { at } => (at, "a third number".to_owned()),
    };
    let mut cells = Vec::new();
    let mut is_row =
        |format| syntax::row(text, format, Size::MAX.cols, &mut cells).map(|()| cells.len());
    let help = match (before, why) {
        _ if text.contains(&0) => Some(Help::WideText),
        (Before::Field(size), _) if is_row(format).is_ok_and(|cols| cols == size.cols) => {
            Some(Help::ExtraRow)
        }
        (Before::Field(_), NotHeader::Foreign { .. })
            if is_hint_row(text) || syntax::is_worded(text) =>
        {
            Some(Help::PastedBelow)
        }
        (Before::Field(_), NotHeader::TooFew) if is_hint_row(text) => Some(Help::PastedBelow),
        (Before::Field(_), _) => None,
        (Before::Label, _) => Some(Help::Answer),
        (_, NotHeader::TooFew)
            if matches!(
                syntax::marks(text).next().map(|t| t.symbol),
                Some(Symbol::Ascii(b'0'))
            ) =>
        {
            Some(Help::Answer)
        }
        (_, NotHeader::TooFew) => Some(Help::CaseCount),
        _ if Format::ALL.into_iter().any(|format| is_row(format).is_ok()) => Some(Help::NoHeader),
        (_, NotHeader::Foreign { .. }) if is_hint_row(text) => Some(Help::Answer),
        _ if syntax::is_title(text) => Some(Help::ManyTitles),
        (_, NotHeader::Foreign { .. })
            if syntax::is_worded(text) && syntax::ends_in_two_numbers(text) =>
        {
            Some(Help::HeaderInTitle)
        }
        _ => None,
    };
    let error = Error::input(format_args!("found {found}, expected a header, ROWS COLS"));
    helped(line.point(at, error), help)
}

/// Checks that the numbers of a header, which are not both zero, are a size within `limit`.
pub(super) fn size(line: Line, [rows, cols]: [Number; 2], limit: Size) -> Result<Size, Error> {
    let sides = [
        (rows, "row", limit.rows, Size::MAX.rows),
        (cols, "column", limit.cols as u64, Size::MAX.cols as u64),
    ];
    for (Number { value, at }, noun, most, absolute) in sides {
        if !(1..=most).contains(&value) {
            let over = if value == u64::MAX { "at least " } else { "" };
            let error = Error::input(format_args!(
                "found {over}{}, expected 1 to {most}",
                count(value, noun)
            ));
            return Err(helped(
                line.point(at, error),
                (1..=absolute).contains(&value).then_some(Help::Limits),
            ));
        }
    }
    Ok(Size::new(rows.value, cols.value as usize))
}

/// `row` counts from 0.
pub(super) fn bad_row(line: Line, why: NotRow, format: Format, size: Size, row: u64) -> Error {
    let text = syntax::content(line);
    let length = |at| {
        let is_cell = |token: &syntax::Token| matches!(token.symbol, Symbol::Ascii(byte) if format.has_cell(byte));
        let found = syntax::marks(text).take_while(is_cell).count();
        let message =
            format!("found {} in row {}, expected {}", count(found, "cell"), row + 1, size.cols);
        let swapped = row == 0 && found as u64 == size.rows;
        helped(line.point(at, Error::input(message)), swapped.then_some(Help::Swapped(size)))
    };
    match why {
        NotRow::TooLong { at } => length(at),
        NotRow::TooShort => {
            let end = |token: syntax::Token| {
                token.at + syntax::first_char(&text[token.at..]).map_or(1, char::len_utf8)
            };
            length(syntax::marks(text).last().map_or(0, end))
        }
        NotRow::Joined { at } => line.point(
            at,
            Error::input("found two cells joined, expected separators between all cells or none"),
        ),
        NotRow::Foreign { at } => foreign_cell(line, at, format),
    }
}

fn foreign_cell(line: Line, at: usize, format: Format) -> Error {
    let text = syntax::content(line);
    let owner = match syntax::marks(&text[at..]).next().map(|token| token.symbol) {
        Some(Symbol::Ascii(byte)) => Format::with_cell(byte),
        _ => None,
    };
    let is_row_of =
        |other: &Format| syntax::row(text, *other, Size::MAX.cols, &mut Vec::new()).is_ok();
    let help = match owner.filter(is_row_of).or_else(|| Format::ALL.into_iter().find(is_row_of)) {
        Some(other) => Some(Help::OtherFormat(other)),
        None if text.contains(&0) => Some(Help::WideText),
        None if is_label(text) || (format.puzzle() != Puzzle::Detection && is_hint_row(text)) => {
            Some(Help::Answer)
        }
        None => None,
    };
    let cells = format.traits().cells.iter().map(|&cell| format!("`{}`", char::from(cell)));
    let expected = cells.collect::<Vec<_>>().join(" or ");
    helped(
        line.point(
            at,
            Error::input(format_args!("found {}, expected {expected}", line.describe(at))),
        ),
        help,
    )
}

/// `next_header` is the line of a header that stands where a row should.
pub(super) fn cut_short(header: Line, size: Size, rows: u64, next_header: Option<u64>) -> Error {
    let stop = next_header
        .map_or("the end of the input".to_owned(), |line| format!("the header on line {line}"));
    let message = format!("found {} before {stop}, expected {}", count(rows, "row"), size.rows);
    header.point(0, Error::input(message))
}

/// Refuses a line that reads as `canonical`, which ends in a line feed, but is not written so.
pub(super) fn untidy(line: Line, canonical: &[u8]) -> Error {
    let canonical = Line { text: &canonical[..canonical.len() - 1], ending: Ending::Lf, ..line };
    let at = line
        .text
        .iter()
        .zip(canonical.text)
        .take_while(|(found, expected)| found == expected)
        .count();
    let error = Error::input(format_args!(
        "found {}, expected {}",
        line.describe(at),
        canonical.describe(at)
    ));
    line.point(at, error).with_help(Help::Tidy)
}
