//! The plain solver, with a switch for each bug. With no bug switched on, it is right.
//!
//! For each field, `reading` makes the solution's own copy, `hints` or `detector` works out the
//! lines of the answer, and this file adds the label and the blank lines.
//!
//! An audit runs dozens of these solvers over gigabytes. So the bug is tested outside the loops
//! over cells wherever it can be, and a field is copied only if the bug changes it.

mod detector;
mod hints;
mod reading;
mod table;

use self::table::{Leftovers, Table};
use super::bug::Bug;
use super::lookup::Lookup;
use crate::bugs::grid::{Cell, Grid};
use crate::corpus::Shape;
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, Blank, Offset, Puzzle};

/// One run of a program, which sees the fields of one input in order.
pub(crate) struct Solution {
    bug: Option<Bug>,
    shape: Shape,
    /// The format in which this solution prints, which a bug may have changed.
    answer_format: AnswerFormat,
    /// The steps from a cell to its true neighbours.
    correct_steps: Vec<Offset>,
    /// The steps that the bug's lookup takes. They are the correct ones if the bug has no lookup.
    buggy_steps: Vec<Offset>,
    /// The number of the latest field, counted from 1.
    field_number: u64,
    /// Whether the program has exited before the end of its input.
    has_stopped: bool,
    leftovers: Leftovers,
    previous_size: Option<Size>,
    /// The hints of the previous field. Only the two bugs that print them again keep them.
    previous_hints: Table,
}

impl Solution {
    pub(super) fn new(bug: Option<Bug>, shape: Shape) -> Self {
        let format = shape.description();
        let answer_format = match bug {
            Some(Bug::Prints(change)) => change.apply(format),
            _ => format.answer.clone(),
        };
        let lookup = match bug {
            Some(Bug::Neighbours(lookup) | Bug::Jammers(lookup)) => lookup,
            _ => Lookup::Correct,
        };
        Self {
            bug,
            shape,
            answer_format,
            correct_steps: Lookup::Correct.steps(format.neighbours),
            buggy_steps: lookup.steps(format.neighbours),
            field_number: 0,
            has_stopped: false,
            leftovers: Leftovers::default(),
            previous_size: None,
            previous_hints: Table::default(),
        }
    }

    /// The solution that has no bug.
    pub fn right(shape: Shape) -> Self {
        Self::new(None, shape)
    }

    /// Everything that this solution prints for the input that holds `fields`.
    pub fn output(&mut self, fields: &[Grid]) -> Vec<u8> {
        let mut output = Vec::new();
        for grid in fields {
            output.extend(self.answer_next(grid));
        }
        output.extend(self.ending());
        output
    }

    /// What this solution prints for field `number`.
    ///
    /// If that skips any fields, the solution forgets what earlier fields left behind. It then
    /// makes only mistakes that it would also have made without skipping.
    pub(super) fn answer_field(&mut self, number: u64, grid: &Grid) -> Vec<u8> {
        if number != self.field_number + 1 {
            self.field_number = number - 1;
            self.leftovers.clear();
            self.previous_size = None;
            self.previous_hints = Table::default();
        }
        self.answer_next(grid)
    }

    /// What this solution prints after the last field.
    pub(super) fn ending(&self) -> Vec<u8> {
        let mut text = Vec::new();
        match self.bug {
            Some(Bug::BlankAfterLast) => text.push(b'\n'),
            Some(Bug::AnswersTerminator) => {
                self.answer_format.write_heading(self.field_number + 1, &mut text);
            }
            _ => {}
        }
        text
    }

    fn answer_next(&mut self, grid: &Grid) -> Vec<u8> {
        if self.has_stopped || self.stops_before(grid) {
            self.has_stopped = true;
            return Vec::new();
        }
        self.field_number += 1;

        let as_read = self.read(grid);
        let lines = if self.is_silent_on(grid) {
            Vec::new()
        } else {
            match self.shape.description().puzzle {
                Puzzle::Hints => self.hint_lines(&as_read),
                Puzzle::Detector => self.detector_lines(&as_read),
            }
        };
        self.previous_size = Some(grid.size());
        self.print(&lines)
    }

    fn has(&self, bug: Bug) -> bool {
        self.bug == Some(bug)
    }

    /// How this solution finds the mines around a cell, or the detectors around a bomb.
    fn neighbour_lookup(&self) -> (Lookup, &[Offset]) {
        match self.bug {
            Some(Bug::Neighbours(lookup)) => (lookup, &self.buggy_steps),
            _ => (Lookup::Correct, &self.correct_steps),
        }
    }

    /// Whether the program exits, or loses its place in the input, when it comes to `grid`.
    fn stops_before(&self, grid: &Grid) -> bool {
        match self.bug {
            Some(Bug::FieldsAtMost(max_fields)) => self.field_number >= max_fields,
            Some(Bug::StopsAtThinField) => grid.rows == 1 || grid.cols == 1,
            Some(Bug::SizeDigits(digits)) => grid.rows.max(grid.cols) >= 10usize.pow(digits),
            Some(Bug::IgnoresCount) => true,
            _ => false,
        }
    }

    /// Whether the program leaves out the lines of the answer to `grid`. It still prints the label.
    fn is_silent_on(&self, grid: &Grid) -> bool {
        match self.bug {
            Some(Bug::SkipsEmpty) => !grid.cells.contains(&Cell::Mine),
            Some(Bug::SkipsFull) => grid.cells.iter().all(|&cell| cell == Cell::Mine),
            _ => false,
        }
    }

    /// Puts the label and the blank lines around the `lines` of the latest field's answer.
    fn print(&self, lines: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        let is_separated = self.answer_format.blank == Blank::Between && self.field_number > 1;
        if is_separated || self.has(Bug::BlankBeforeFirst) {
            text.push(b'\n');
        }
        self.answer_format.write_label(self.number_in_label(), &mut text);

        if self.has(Bug::TrailingSpace) {
            for line in lines.split_inclusive(|&byte| byte == b'\n') {
                text.extend_from_slice(&line[..line.len() - 1]);
                text.extend_from_slice(b" \n");
            }
        } else {
            text.extend_from_slice(lines);
        }
        text.extend_from_slice(self.answer_format.footer());

        if self.has(Bug::NoFinalLineFeed) {
            self.delay_line_feeds(&mut text);
        }
        text
    }

    fn number_in_label(&self) -> u64 {
        match self.bug {
            Some(Bug::LabelModulo(modulus)) => self.field_number % modulus,
            Some(Bug::LabelFromZero) => self.field_number - 1,
            Some(Bug::LabelStuck) => 1,
            _ => self.field_number,
        }
    }

    /// Moves the line feeds that end each field's answer to the start of the next field's answer,
    /// so that those of the last field are never printed.
    fn delay_line_feeds(&self, text: &mut Vec<u8>) {
        let line_feeds = [b"\n", self.answer_format.footer()].concat();
        text.truncate(text.len().saturating_sub(line_feeds.len()));
        if self.field_number > 1 {
            text.splice(..0, line_feeds);
        }
    }
}
