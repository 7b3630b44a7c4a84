//! The longer reports, and the tables, sheets and bars that they are made of.

pub(super) mod audit;
pub(super) mod class;
pub(super) mod counterexample;
pub(super) mod failure;
pub(super) mod feedback;
pub(super) mod plot;
pub(super) mod search;
pub(super) mod timings;

use textwrap::core::display_width;

use crate::model::error::Error;
use crate::model::text::BYTE_ORDER_MARK;

/// Writes `rows` as a CSV file.
///
/// Spreadsheets are often told to split at `;`, tab or `|` as well as at commas. A cell that holds
/// one of those is quoted too, or the part after it could be taken for a formula.
pub(super) fn sheet(rows: &[Vec<String>]) -> Result<Vec<u8>, Error> {
    let mut builder = csv::WriterBuilder::new();
    // The writer has no list of extra characters to quote. It does quote a cell that holds its
    // comment character, which covers `;`. For a tab or `|`, every cell of text is quoted.
    builder.comment(Some(b';'));
    if rows.iter().flatten().any(|cell| cell.contains(['\t', '|'])) {
        builder.quote_style(csv::QuoteStyle::NonNumeric);
    }

    let mut writer = builder.from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|cause| Error::write(cause.into()))?;
    }
    let bytes = writer.into_inner().map_err(|cause| Error::write(cause.into_error()))?;
    // A spreadsheet needs the mark at the start of a file to read anything but ASCII.
    if bytes.is_ascii() { Ok(bytes) } else { Ok([BYTE_ORDER_MARK, &bytes].concat()) }
}

/// A cell for a user's text. It starts with `'` if a spreadsheet would otherwise take the text for
/// a formula, a number or a date.
pub(super) fn text_cell(text: &str) -> String {
    let is_in_number = |byte: u8| byte.is_ascii_digit() || b".-/eE".contains(&byte);
    let is_like_number = !text.is_empty() && text.bytes().all(is_in_number);
    let is_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_like_number || is_like_formula { format!("'{text}") } else { text.to_owned() }
}

/// Lines up `rows` in as many columns as the first row has. The columns whose indices are in
/// `left_aligned` are aligned to the left, and the rest to the right.
pub(super) fn table(rows: &[Vec<String>], left_aligned: &[usize]) -> String {
    let mut widths = vec![0; rows.first().map_or(0, Vec::len)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = display_width(cell).max(*width);
        }
    }

    let lines: Vec<String> = rows.iter().map(|row| table_row(row, &widths, left_aligned)).collect();
    lines.join("\n")
}

/// One line of a table. A cell that is wider than its column pushes the later ones to the right.
fn table_row(row: &[String], widths: &[usize], left_aligned: &[usize]) -> String {
    let mut cells = Vec::new();
    for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
        let padding = " ".repeat(width.saturating_sub(display_width(cell)));
        if left_aligned.contains(&column) {
            cells.push(format!("{cell}{padding}"));
        } else {
            cells.push(format!("{padding}{cell}"));
        }
    }
    cells.join("  ").trim_end().to_owned()
}

/// A horizontal bar, which is 20 columns long for a `share` of 1. Any share above 0 is visible.
pub(super) fn bar(share: f64) -> String {
    const EIGHTHS_IN_FULL_BAR: f64 = 20.0 * 8.0;
    const PARTIAL_BLOCKS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

    let mut eighths = (share * EIGHTHS_IN_FULL_BAR).round() as usize;
    if share > 0.0 {
        eighths = eighths.max(1);
    }
    "█".repeat(eighths / 8) + PARTIAL_BLOCKS[eighths % 8]
}

fn to_mebibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// `bytes` in MiB, with one decimal and no unit.
pub(super) fn mebibytes(bytes: u64) -> String {
    format!("{:.1}", to_mebibytes(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_quotes_separators_and_marks_text_that_is_not_ascii() {
        for (cell, expected) in [
            ("plain", "plain,1\n"),
            ("a,b", "\"a,b\",1\n"),
            ("a;=1", "\"a;=1\",1\n"),
            ("a|=1", "\"a|=1\",1\n"),
            ("a\t=1", "\"a\t=1\",1\n"),
            ("a\"b", "\"a\"\"b\",1\n"),
            ("王", "\u{feff}王,1\n"),
        ] {
            let bytes = sheet(&[vec![cell.to_owned(), "1".to_owned()]]).unwrap();
            assert_eq!(String::from_utf8(bytes).unwrap(), expected);
        }
    }

    #[test]
    fn text_that_looks_like_a_formula_or_a_number_is_marked_as_text() {
        for text in ["=1+1", " +1", "-a", "@a", "1e5", "1/2"] {
            assert_eq!(text_cell(text), format!("'{text}"));
        }
        assert_eq!(text_cell("a=1"), "a=1");
        assert_eq!(text_cell(""), "");
    }
}
