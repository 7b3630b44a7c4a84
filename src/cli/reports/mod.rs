//! The longer reports, as text, sheets and pictures.

pub(super) mod audit;
pub(super) mod class;
pub(super) mod failure;
pub(super) mod feedback;
pub(super) mod plot;
pub(super) mod timings;

/// A CSV file, with the byte-order mark that a spreadsheet needs to read anything but ASCII. A cell
/// is quoted if it holds any character at which spreadsheets are usually told to split.
pub(super) fn sheet(rows: &[Vec<String>]) -> Vec<u8> {
    let quote = |cell: &String| match cell.contains([',', ';', '\t', '|', '"', '\n', '\r']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    let text: String =
        rows.iter().map(|row| Vec::from_iter(row.iter().map(quote)).join(",") + "\n").collect();
    (if text.is_ascii() { text } else { format!("\u{feff}{text}") }).into_bytes()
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
