//! Drawing the cells around a fault, within 80 columns.

use std::fmt;
use std::ops::Range;

use super::line::ActualLine;
use crate::engine::{self, CellRole};
use crate::model::field::Size;
use crate::model::format::Description;
use crate::read::LineEnd;

/// The number of bytes that are shown of each row of hints.
const WINDOW_LEN: usize = 17;

/// Maximum length of a line that is shown whole. A longer one loses its middle.
const MAX_SHOWN_LINE_LEN: usize = 60;

/// Maximum size of a `detector` field that is drawn.
pub(super) const MAX_DRAWN_FIELD: Size = Size::new(20, 17);

/// The drawing that goes with a fault.
#[derive(Debug)]
pub(crate) enum Picture {
    Hints(HintsPicture),
    /// One line as it was expected, if any was, and as it was written.
    Line {
        expected: Option<String>,
        actual: String,
    },
    /// A `detector` field, beside the role of each of its cells.
    Detector(Vec<Vec<CellRole>>),
}

impl Picture {
    pub(super) fn line(expected: Option<&[u8]>, actual: &ActualLine) -> Self {
        Self::Line {
            expected: expected.map(|text| visible_line(text, LineEnd::Lf)),
            actual: visible_line(&actual.text, actual.end),
        }
    }

    /// The picture of a whole `detector` field, whose canonical rows are `text`.
    pub(super) fn detector(text: &[u8], cols: usize, format: &Description) -> Self {
        Self::Detector(engine::cell_roles(text, cols, format))
    }

    fn lines(&self) -> Vec<String> {
        match self {
            Self::Hints(hints) => hints.lines(),
            Self::Line { expected, actual } => {
                let expected = expected.as_deref().unwrap_or("(nothing)");
                vec![format!("expected  {expected}"), format!("actual    {actual}")]
            }
            Self::Detector(roles) => detector_lines(roles),
        }
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = |line: &String| format!("  {line}").trim_end().to_owned();
        let lines: Vec<String> = self.lines().iter().map(indent).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// A character that is one terminal column wide, whatever the byte is.
fn visible_byte(byte: u8) -> char {
    match byte {
        b' ' => '·',
        b'\t' => '→',
        b'!'..=b'~' => char::from(byte),
        _ => '¿',
    }
}

fn visible(text: &[u8]) -> String {
    text.iter().copied().map(visible_byte).collect()
}

/// A whole line with its line end, shortened in the middle if it is long.
fn visible_line(text: &[u8], end: LineEnd) -> String {
    const ELLIPSIS: &str = "[...]";
    const HEAD_LEN: usize = MAX_SHOWN_LINE_LEN / 2;
    const TAIL_LEN: usize = MAX_SHOWN_LINE_LEN / 2 - ELLIPSIS.len();

    let end = match end {
        LineEnd::Lf => r"\n",
        LineEnd::Cr => r"\r",
        LineEnd::None => "",
    };
    if text.len() <= MAX_SHOWN_LINE_LEN {
        return visible(text) + end;
    }
    let head = visible(&text[..HEAD_LEN]);
    let tail = visible(&text[text.len() - TAIL_LEN..]);
    format!("{head}{ELLIPSIS}{tail}{end}")
}

/// The rows around a wrong hint, in three panels: the input, the expected rows and the actual ones.
#[derive(Debug)]
pub(crate) struct HintsPicture {
    format: &'static Description,
    /// The offsets of the bytes that are shown of each row.
    window: Range<usize>,
    /// The index of the wrong row, and the offset of its first wrong byte. A caret points there.
    marked_row: u64,
    marked_offset: usize,
    rows: Vec<ShownRow>,
}

/// The part of one row that lies within the window.
#[derive(Debug)]
struct ShownRow {
    /// It counts from 0.
    index: u64,
    expected: Vec<u8>,
    actual: Vec<u8>,
}

impl HintsPicture {
    /// A picture without rows so far, whose window is around `marked_offset` in rows of `row_len`
    /// bytes.
    pub(super) fn around(
        marked_row: u64,
        marked_offset: usize,
        row_len: usize,
        format: &'static Description,
    ) -> Self {
        let centred_start = marked_offset.saturating_sub(WINDOW_LEN / 2);
        // The window may reach one byte past the row, to show where a row goes on too far.
        let max_start = (row_len + 1).saturating_sub(WINDOW_LEN);
        // It starts on a cell, and not on the space between two, unless that would hide the mark.
        let cell_start = centred_start.min(max_start).next_multiple_of(format.answer.pitch());
        let start = cell_start.min(marked_offset);

        let window = start..start + WINDOW_LEN;
        Self { format, window, marked_row, marked_offset, rows: Vec::new() }
    }

    /// Adds the next row. `index` counts from 0.
    pub(super) fn push(&mut self, index: u64, expected: &[u8], actual: &[u8]) {
        let expected = self.within_window(expected);
        let actual = self.within_window(actual);
        self.rows.push(ShownRow { index, expected, actual });
    }

    fn within_window(&self, row: &[u8]) -> Vec<u8> {
        let start = self.window.start.min(row.len());
        let end = self.window.end.min(row.len());
        row[start..end].to_vec()
    }

    fn lines(&self) -> Vec<String> {
        let columns = PanelColumns::fitting(&self.rows);
        let mut lines = vec![columns.line("row", "input", "expected", "actual")];
        for row in &self.rows {
            let number = (row.index + 1).to_string();
            let input = self.visible_row(&self.input_row(&row.expected));
            let expected = self.visible_row(&row.expected);
            let actual = self.visible_row(&row.actual);
            lines.push(columns.line(&number, &input, &expected, &actual));

            if row.index == self.marked_row {
                let caret = " ".repeat(self.marked_offset - self.window.start) + "^";
                lines.push(columns.line("", &caret, &caret, &caret));
            }
        }
        if self.window.start > 0 {
            let first_column = self.window.start / self.format.answer.pitch() + 1;
            lines.push(format!("(from column {first_column})"));
        }
        lines
    }

    /// Whether a space between two hints belongs at this `index` of the window.
    fn is_gap(&self, index: usize) -> bool {
        !(self.window.start + index).is_multiple_of(self.format.answer.pitch())
    }

    /// Makes every byte visible, except for the spaces that belong between hints.
    fn visible_row(&self, row: &[u8]) -> String {
        let mut shown = String::new();
        for (index, &byte) in row.iter().enumerate() {
            let is_right_space = byte == b' ' && self.is_gap(index);
            shown.push(if is_right_space { ' ' } else { visible_byte(byte) });
        }
        shown
    }

    /// Works out the cells of the input from their expected hints.
    fn input_row(&self, hints: &[u8]) -> Vec<u8> {
        let mut cells = Vec::new();
        for (index, &hint) in hints.iter().enumerate() {
            cells.push(if self.is_gap(index) { b' ' } else { self.input_cell(hint) });
        }
        cells
    }

    /// The cell of the input that has this `hint`. It is `?` if a mine and a safe cell can both
    /// have it.
    fn input_cell(&self, hint: u8) -> u8 {
        let Description { rows, answer, .. } = self.format;
        let Some(mine) = answer.mine else { return b'?' };
        if hint != mine {
            return rows.safe;
        }
        let max_count = self.format.max_safe_hint().max(8) as u8;
        let is_also_a_count = (0..=max_count).any(|count| answer.hint(count) == mine);
        if is_also_a_count { b'?' } else { rows.mine }
    }
}

/// The widths of the columns of a [`HintsPicture`].
struct PanelColumns {
    number_width: usize,
    /// It includes the gap before the next panel.
    panel_width: usize,
}

impl PanelColumns {
    const GAP: usize = 3;

    fn fitting(rows: &[ShownRow]) -> Self {
        let widest_number = rows.last().map_or(0, |row| (row.index + 1).to_string().len());
        let widest_row = rows.iter().map(|row| row.expected.len()).max().unwrap_or(0);
        Self {
            number_width: widest_number.max("row".len()),
            panel_width: widest_row.max("expected".len()) + Self::GAP,
        }
    }

    fn line(&self, number: &str, input: &str, expected: &str, actual: &str) -> String {
        let Self { number_width, panel_width } = *self;
        format!("{number:>number_width$}  {input:panel_width$}{expected:panel_width$}{actual}")
    }
}

/// Draws a `detector` field in two panels: its input, and the role of each cell.
fn detector_lines(roles: &[Vec<CellRole>]) -> Vec<String> {
    let cols = roles.first().map_or(0, Vec::len);
    // A cell takes two columns with its space, and two more stand between the panels.
    let width = (cols * 2).max("input ".len()) + 2;

    let mut lines = vec![format!("{:width$}meaning", "input")];
    for row in roles {
        let input = draw_roles(row, input_glyph);
        let meaning = draw_roles(row, meaning_glyph);
        lines.push(format!("{input:width$}{meaning}"));
    }
    lines.push("(detectors: W working, f failed; bombs: D detected, u undetected)".to_owned());
    lines
}

fn draw_roles(row: &[CellRole], glyph: fn(CellRole) -> &'static str) -> String {
    let glyphs: Vec<&str> = row.iter().copied().map(glyph).collect();
    glyphs.join(" ")
}

fn input_glyph(role: CellRole) -> &'static str {
    match role {
        CellRole::Empty => "0",
        CellRole::Working | CellRole::Failed => "5",
        CellRole::Detected | CellRole::Undetected => "1",
    }
}

fn meaning_glyph(role: CellRole) -> &'static str {
    match role {
        CellRole::Empty => ".",
        CellRole::Working => "W",
        CellRole::Failed => "f",
        CellRole::Detected => "D",
        CellRole::Undetected => "u",
    }
}
