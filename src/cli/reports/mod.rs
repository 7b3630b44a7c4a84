//! The longer reports, as text, sheets and pictures.

pub(super) mod audit;
pub(super) mod class;
pub(super) mod failure;
pub(super) mod feedback;
pub(super) mod plot;
pub(super) mod timings;

use crate::model::error::Error;

/// A spreadsheet needs this mark at the start of a file to read anything but ASCII.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Writes `rows` as a CSV file.
///
/// Spreadsheets are often told to split at `;`, tab or `|` as well as at commas. A cell that holds
/// one of those is quoted too, or the part after it could be taken for a formula.
pub(super) fn sheet(rows: &[Vec<String>]) -> Result<Vec<u8>, Error> {
    let mut builder = csv::WriterBuilder::new();
    // The writer quotes each cell that holds its comment character, but it has only one of those.
    builder.comment(Some(b';'));
    if rows.iter().flatten().any(|cell| cell.contains(['\t', '|'])) {
        builder.quote_style(csv::QuoteStyle::NonNumeric);
    }

    let mut writer = builder.from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|cause| Error::write(cause.into()))?;
    }
    let bytes = writer.into_inner().map_err(|cause| Error::write(cause.into_error()))?;
    if bytes.is_ascii() { Ok(bytes) } else { Ok([BYTE_ORDER_MARK, &bytes].concat()) }
}

/// A name that a spreadsheet will take for neither a formula nor a number.
pub(super) fn text_cell(name: &str) -> String {
    let is_numeric = name.bytes().all(|byte| byte.is_ascii_digit() || b".-/eE".contains(&byte));
    if is_numeric || name.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}

/// Lines up `rows` in columns. The columns in `left` are flush left, and the rest flush right.
pub(super) fn table(rows: &[Vec<String>], left: &[usize]) -> String {
    let width = |cell: &String| textwrap::core::display_width(cell);
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &most))| {
            let padding = " ".repeat(most - width(cell));
            if left.contains(&column) {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A bar whose length is this share of 20 columns.
pub(super) fn bar(share: f64) -> String {
    let eighths = ((share * 160.0).round() as usize).max(usize::from(share > 0.0));
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

pub(super) fn mebibytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / f64::from(1 << 20))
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
    }
}
