//! The tables of `judge`. Their rows are printed one at a time, so the widths are set beforehand.

use anstyle::Style;
use textwrap::core::display_width;

use super::cells;
use crate::cli::console::{BAD, GOOD, wrap};
use crate::cli::reports::{mebibytes, table_row};
use crate::corpus::{ScoredSet, Test};
use crate::model::text::count;
use crate::programs::build::program::Program;
use crate::programs::grade::record::Graded;
use crate::programs::judge::attempt::Attempt;
use crate::programs::judge::verdict::RunVerdict;

const VERDICT_WIDTH: usize = RunVerdict::MAX_WIDTH;
/// The columns of the program and of the verdict in a [`ClassTable`].
const LEFT_ALIGNED_COLUMNS: [usize; 2] = [0, 2];

fn style_of(verdict: RunVerdict) -> Style {
    if verdict == RunVerdict::Accepted { GOOD } else { BAD }
}

/// A table with a row for each test of one program.
pub(in crate::cli) struct TestTable {
    name_width: usize,
}

impl TestTable {
    pub fn new(tests: &[Test]) -> Self {
        let widths = tests.iter().map(|test| test.name.chars().count());
        Self { name_width: widths.max().unwrap_or(0) }
    }

    pub fn row(&self, test: &Test, attempt: &Attempt) -> String {
        let verdict = attempt.outcome.verdict();
        let style = style_of(verdict);
        format!(
            "{name:name_width$}  {style}{verdict:VERDICT_WIDTH$}{style:#} \
             {wall:6.3} s {cpu:7.3} s CPU {memory:>7} MiB",
            name = test.name,
            name_width = self.name_width,
            wall = attempt.wall_time.as_secs_f64(),
            cpu = attempt.cpu_time.as_secs_f64(),
            memory = mebibytes(attempt.memory),
        )
    }
}

/// A table with a row for each program of a class.
pub(in crate::cli) struct ClassTable<'a> {
    dataset: &'a ScoredSet,
    /// The heading, with each cell padded to the width of its column.
    heading: Vec<String>,
}

impl<'a> ClassTable<'a> {
    pub fn new(programs: &[Program], dataset: &'a ScoredSet) -> Self {
        let name_widths = programs.iter().map(|program| display_width(&program.name));
        let name_width = name_widths.max().unwrap_or(0);

        let mut heading = vec![
            format!("{:name_width$}", "program"),
            "score".into(),
            format!("{:VERDICT_WIDTH$}", "verdict"),
            "passed".into(),
            "tests".into(),
            "CPU s".into(),
            "  MiB".into(),
        ];
        for number in 1..=dataset.scheme.subtasks.len() {
            heading.push(format!(" #{number}"));
        }
        Self { dataset, heading }
    }

    pub fn heading(&self) -> String {
        self.heading.join("  ")
    }

    /// The row of one program, with any remarks on indented lines below it.
    pub fn row(&self, graded: &Graded) -> String {
        let widths: Vec<usize> = self.heading.iter().map(|cell| display_width(cell)).collect();
        let mut lines = vec![table_row(&self.cells(graded), &widths, &LEFT_ALIGNED_COLUMNS)];

        let skipped = graded.grade.skipped();
        if skipped > 0 {
            lines.push(wrap(&format!("{} skipped", count(skipped, "test")), 2));
        }
        // A failure of the system has been printed already, once for the whole class.
        let note = cells::note(graded);
        if !note.is_empty() && !graded.grade.has_system_failure() {
            lines.push(wrap(&note, 2));
        }
        lines.join("\n")
    }

    fn cells(&self, graded: &Graded) -> Vec<String> {
        let grade = &graded.grade;
        let verdict = grade.verdict();
        let style = style_of(verdict);

        let mut row = vec![
            graded.name.clone(),
            cells::score(grade),
            format!("{style}{verdict}{style:#}"),
            cells::passed(grade),
            self.dataset.set.tests.len().to_string(),
            cells::cpu_seconds(grade),
            cells::memory_mib(grade),
        ];
        row.extend(cells::subtask_points(grade, self.dataset));
        row
    }
}
