//! Which of `uva`, `noip` and `detector` an input is in, if it does not say.

use super::lines::Line;
use crate::model::format::Format;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detected {
    Sure(Format),
    /// There are only mines, and no terminator. This is read as `noip`, with a warning.
    OnlyMines,
    /// The cells are digits, and none is a detector. The user must choose the format.
    DigitsWithoutDetector,
}

impl Detected {
    pub fn format(self) -> Format {
        match self {
            Self::Sure(format) => format,
            Self::OnlyMines => Format::Noip,
            Self::DigitsWithoutDetector => Format::Detector,
        }
    }
}

/// The first cell that is not `*` decides. An input that is malformed before that is `uva`.
/// `lines` start after the titles.
pub(super) fn detect(lines: &[Line]) -> Detected {
    const UVA: Detected = Detected::Sure(Format::Uva);
    let [first_header, first_row, rest @ ..] = lines else { return UVA };
    if matches!(header_of(first_header), None | Some((0, 0))) {
        return UVA;
    }

    if matches!(first_row.letters()[0].character, '0' | '1' | '5') {
        if has_detector(lines) {
            return Detected::Sure(Format::Detector);
        }
        return Detected::DigitsWithoutDetector;
    }

    if let Some(format) = format_of_row(first_row) {
        return Detected::Sure(format);
    }
    for line in rest {
        let shown_format = match header_of(line) {
            Some((0, 0)) => Some(Format::Uva),
            Some(_) => None,
            None => format_of_row(line),
        };
        if let Some(format) = shown_format {
            return Detected::Sure(format);
        }
    }
    Detected::OnlyMines
}

/// The rows and columns that a line gives, if it is two numbers.
fn header_of(line: &Line) -> Option<(u64, u64)> {
    let numbers = line.numbers(2).ok()?;
    Some((numbers[0].value, numbers[1].value))
}

/// The format that a row shows, unless it has only mines.
fn format_of_row(row: &Line) -> Option<Format> {
    let first_other = row.letters().into_iter().find(|letter| letter.character != '*')?;
    Some(if first_other.character == '?' { Format::Noip } else { Format::Uva })
}

/// Whether a `5` stands in a line that the headers make a row. The line after the first header is
/// always a row. A later header that gives no rows ends the search.
fn has_detector(lines: &[Line]) -> bool {
    let mut rest = lines;
    let mut is_first_header = true;
    while let [header, after_header @ ..] = rest
        && let Some((rows, _)) = header_of(header)
    {
        if rows == 0 && !is_first_header {
            break;
        }
        let row_count = rows.max(1).min(after_header.len() as u64) as usize;
        let (rows, after_rows) = after_header.split_at(row_count);
        if rows.iter().flat_map(Line::letters).any(|letter| letter.character == '5') {
            return true;
        }
        rest = after_rows;
        is_first_header = false;
    }
    false
}
