//! Drawing the cells around a fault, within 80 columns.

use std::fmt;
use std::ops::Range;

use super::actual::ActualLine;
use crate::engine::{self, Role};
use crate::model::field::Size;
use crate::model::format::Description;
use crate::read::LineEnd;

/// The columns of hints that are shown.
const WINDOW: usize = 17;
/// The end of a whole line that is shown.
const LINE: usize = 60;
/// The largest `detector` field that is drawn.
pub(super) const LARGEST_DRAWN: Size = Size::new(20, 17);

#[derive(Debug)]
pub(crate) enum Picture {
    Hints(Hints),
    /// One line as expected, if any was, and as written.
    Line {
        expected: Option<String>,
        actual: String,
    },
    Detector(Vec<Vec<Role>>),
}

#[derive(Debug)]
pub(crate) struct Hints {
    format: &'static Description,
    /// From 0, as are rows.
    columns: Range<usize>,
    marked_row: u64,
    marked_column: usize,
    rows: Vec<HintRow>,
}

#[derive(Debug)]
struct HintRow {
    index: u64,
    expected: Vec<u8>,
    actual: Vec<u8>,
}

/// One terminal column for each byte, whatever it is.
fn visible(bytes: &[u8]) -> String {
    let show = |&byte| match byte {
        b' ' => '·',
        b'\t' => '→',
        b'!'..=b'~' => char::from(byte),
        _ => '¿',
    };
    bytes.iter().map(show).collect()
}

fn visible_line(text: &[u8], end: LineEnd) -> String {
    let end = match end {
        LineEnd::Lf => r"\n",
        LineEnd::Cr => r"\r",
        LineEnd::None => "",
    };
    if text.len() <= LINE {
        return visible(text) + end;
    }
    format!(
        "{}[...]{}{end}",
        visible(&text[..LINE / 2]),
        visible(&text[text.len() + 5 - LINE / 2..])
    )
}

impl Picture {
    pub(super) fn line(expected: Option<&[u8]>, actual: &ActualLine) -> Self {
        let expected = expected.map(|text| visible_line(text, LineEnd::Lf));
        Self::Line { expected, actual: visible_line(&actual.text, actual.end) }
    }

    pub(super) fn detector(text: &[u8], cols: usize, format: &Description) -> Self {
        Self::Detector(engine::roles(text, cols, format))
    }
}

impl Hints {
    pub(super) fn around(
        marked_row: u64,
        marked_column: usize,
        cols: usize,
        format: &'static Description,
    ) -> Self {
        // One more column shows where a row goes on too far.
        let first = marked_column.saturating_sub(WINDOW / 2).min((cols + 1).saturating_sub(WINDOW));
        let first = first.next_multiple_of(format.answer.pitch()).min(marked_column);
        Self { format, columns: first..first + WINDOW, marked_row, marked_column, rows: Vec::new() }
    }

    pub(super) fn push(&mut self, index: u64, expected: &[u8], actual: &[u8]) {
        let shown = |row: &[u8]| {
            row[self.columns.start.min(row.len())..self.columns.end.min(row.len())].to_vec()
        };
        self.rows.push(HintRow { index, expected: shown(expected), actual: shown(actual) });
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = match self {
            Self::Hints(hints) => hints.lines(),
            Self::Line { expected, actual } => {
                vec![
                    format!("expected  {}", expected.as_deref().unwrap_or("(nothing)")),
                    format!("actual    {actual}"),
                ]
            }
            Self::Detector(roles) => detector_lines(roles),
        };
        let indented: Vec<_> =
            lines.iter().map(|line| format!("  {line}").trim_end().to_owned()).collect();
        f.write_str(&indented.join("\n"))
    }
}

impl Hints {
    /// The input's cell for the byte `at` of a row of hints. It is `?` where a mine looks like a count.
    fn cell(&self, hint: u8, at: usize) -> u8 {
        let Description { rows, answer, .. } = self.format;
        match hint {
            _ if !at.is_multiple_of(answer.pitch()) => b' ',
            _ if answer.mine.is_none() => b'?',
            _ if Some(hint) != answer.mine => rows.safe,
            _ if (0..=self.format.most_around_safe_cell().max(8) as u8)
                .any(|mines| answer.hint(mines) == hint) =>
            {
                b'?'
            }
            _ => rows.mine,
        }
    }

    /// The spaces that belong between hints are left as they are.
    fn visible(&self, row: &[u8]) -> String {
        let is_gap =
            |at: usize| !(self.columns.start + at).is_multiple_of(self.format.answer.pitch());
        visible(row)
            .chars()
            .enumerate()
            .map(|(at, shown)| if shown == '·' && is_gap(at) { ' ' } else { shown })
            .collect()
    }

    fn lines(&self) -> Vec<String> {
        let gutter = self.rows.last().map_or(0, |row| (row.index + 1).to_string().len()).max(3);
        let width =
            self.rows.iter().map(|row| row.expected.len()).max().unwrap_or(0).max("expected".len())
                + 3;
        let line = |name: &str, panels: [&str; 3]| {
            format!("{name:>gutter$}  {:width$}{:width$}{}", panels[0], panels[1], panels[2])
        };
        let mut lines = vec![line("row", ["input", "expected", "actual"])];
        for row in &self.rows {
            let input: Vec<u8> = row
                .expected
                .iter()
                .zip(self.columns.start..)
                .map(|(&hint, at)| self.cell(hint, at))
                .collect();
            lines.push(line(
                &(row.index + 1).to_string(),
                [&self.visible(&input), &self.visible(&row.expected), &self.visible(&row.actual)],
            ));
            if row.index == self.marked_row {
                let caret = " ".repeat(self.marked_column - self.columns.start) + "^";
                lines.push(line("", [&caret, &caret, &caret]));
            }
        }
        if self.columns.start > 0 {
            lines.push(format!(
                "(from column {})",
                self.columns.start / self.format.answer.pitch() + 1
            ));
        }
        lines
    }
}

fn detector_lines(roles: &[Vec<Role>]) -> Vec<String> {
    let width = (roles.first().map_or(0, Vec::len) * 2).max("input ".len()) + 2;
    let draw = |row: &[Role], panel: usize| {
        let glyphs = |role: &Role| match role {
            Role::Empty => ["0", "."],
            Role::Working => ["5", "W"],
            Role::Failed => ["5", "f"],
            Role::Detected => ["1", "D"],
            Role::Undetected => ["1", "u"],
        };
        row.iter().map(|role| glyphs(role)[panel]).collect::<Vec<_>>().join(" ")
    };
    let mut lines = vec![format!("{:width$}meaning", "input")];
    lines.extend(roles.iter().map(|row| format!("{:width$}{}", draw(row, 0), draw(row, 1))));
    lines.push("(detectors: W working, f failed; bombs: D detected, u undetected)".to_owned());
    lines
}
