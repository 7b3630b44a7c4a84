//! The rules for input and answers, written to be read as a specification, with no thought for
//! speed. It shares no code with the real reader or engines, which are tested against it.
//!
//! An input is read in these steps:
//!
//! 1. It is cut into [`lines`]. Blank ones count only as the end of a bare field, or as a row in
//!    which spaces are cells.
//! 2. Up to ten titles are set aside.
//! 3. Unless the format is given, it is [detected](detect).
//! 4. The other lines are [parsed](parse) as fields, up to the first fault.

mod answer;
mod detect;
mod lines;
mod other_files;
mod parse;
mod write;

use self::detect::{Detected, detect};
use self::lines::{Line, all_lines};
use self::parse::Parser;
use crate::model::format::Format;

pub(super) use answer::answer;
pub(super) use write::canonical;

const MAX_TITLES: usize = 10;

/// The rows of a field, with one byte for each cell.
pub(super) type Grid = Vec<Vec<u8>>;

/// The row and column of a cell, from 0.
type Position = (usize, usize);

/// Where a fault is. Each number counts from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub line: Option<u64>,
    pub column: Option<u64>,
    pub field: Option<u64>,
}

impl Place {
    pub const WHOLE_INPUT: Self = Self { line: None, column: None, field: None };

    fn in_field(self, number: u64) -> Self {
        Self { field: Some(number), ..self }
    }
}

/// What an input means.
pub(super) struct Reading {
    pub format: Format,
    /// The fields before any fault.
    pub fields: Vec<Grid>,
    /// For each field that is given by positions, its mines in the order given.
    mine_lists: Vec<Vec<Position>>,
    pub fault: Option<Place>,
    /// The number of warnings.
    pub warnings: usize,
    /// Whether reading was given up at a field that would take too long to answer.
    pub is_too_large: bool,
    /// Whether the input does not show its format, so that nothing may be answered.
    pub needs_choice: bool,
}

/// Reads `input` in the `given` format, or else in the one that it shows.
pub(super) fn read(input: &[u8], given: Option<Format>) -> Reading {
    let lines = all_lines(input);
    let non_blank: Vec<Line> = lines.iter().filter(|line| !line.is_blank()).cloned().collect();
    let title_count = count_titles(&non_blank, given.unwrap_or(Format::Uva));
    let (titles, after_titles) = non_blank.split_at(title_count);

    let detected = match given {
        Some(format) => Detected::Sure(format),
        None => detect(after_titles),
    };
    let format = detected.format();

    let lines_of_titles = titles.last().map_or(0, |title| title.number as usize);
    let mut parser = Parser::new(format.description(), &lines[lines_of_titles..], titles.first());
    let fault = match non_blank.first() {
        Some(line) if line.number == 1 && other_files::is_not_text(&line.bytes) => {
            Some(line.start())
        }
        _ => parser.parse_input().err(),
    };
    if detected == Detected::OnlyMines {
        parser.warnings += 1;
    }

    Reading {
        format,
        fields: parser.fields,
        mine_lists: parser.mine_lists,
        fault,
        warnings: parser.warnings,
        is_too_large: parser.is_too_large,
        needs_choice: detected == Detected::DigitsWithoutDetector,
    }
}

/// How many of the first lines are titles. Only a format with lines of headers has any.
fn count_titles(lines: &[Line], format: Format) -> usize {
    let format = format.description();
    if format.header.is_empty() || format.header.is_on_field_line {
        return 0;
    }
    let cells = format.rows.kinds();
    lines.iter().take(MAX_TITLES).take_while(|line| line.is_title(&cells)).count()
}

impl Reading {
    /// Whether a judge could give these fields, if they were written canonically.
    pub fn is_valid(&self) -> bool {
        if self.fault.is_some() || self.fields.is_empty() {
            return false;
        }
        let format = self.format.description();
        if !format.limits_are_confirmed {
            return true;
        }
        let fits = |grid: &Grid| {
            grid.len() as u64 <= format.limit.rows && grid[0].len() <= format.limit.cols
        };
        let has_too_many_fields = format.single_case && self.fields.len() > 1;
        !has_too_many_fields && self.fields.iter().all(fits)
    }

    /// The canonical text of these fields. Any positions keep their order.
    pub fn canonical(&self) -> String {
        write::canonical_with_mine_lists(self.format, &self.fields, &self.mine_lists)
    }

    pub fn answer(&self) -> String {
        answer(self.format, &self.fields)
    }
}

/// The positions of all the cells of one kind, in reading order.
fn positions_of(kind: u8, grid: &Grid) -> Vec<Position> {
    let mut positions = Vec::new();
    for (row, cells) in grid.iter().enumerate() {
        for (col, &cell) in cells.iter().enumerate() {
            if cell == kind {
                positions.push((row, col));
            }
        }
    }
    positions
}
