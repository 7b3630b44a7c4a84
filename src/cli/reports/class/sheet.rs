//! The grade sheet, a CSV file with a row for each program.

use super::cells;
use crate::cli::reports::{sheet, text_cell};
use crate::corpus::ScoredSet;
use crate::model::error::Error;
use crate::programs::grade::record::Graded;

/// The columns that every sheet has. One for each subtask follows them.
const COLUMNS: [&str; 14] = [
    "student",
    "id",
    "late",
    "program",
    "entry",
    "score",
    "verdict",
    "passed",
    "tests",
    "skipped",
    "cpu_seconds",
    "memory_mib",
    "io",
    "note",
];

pub(in crate::cli) fn grade_sheet(all: &[Graded], dataset: &ScoredSet) -> Result<Vec<u8>, Error> {
    let mut heading = COLUMNS.map(str::to_owned).to_vec();
    for number in 1..=dataset.scheme.subtasks.len() {
        heading.push(format!("subtask_{number}"));
    }

    let mut rows = vec![heading];
    rows.extend(all.iter().map(|graded| row(graded, dataset)));
    sheet(&rows)
}

fn row(graded: &Graded, dataset: &ScoredSet) -> Vec<String> {
    let Graded { student, grade, .. } = graded;
    let late = if student.is_late { "true" } else { "" };

    let fixed: [String; COLUMNS.len()] = [
        text_cell(&student.name),
        id_cell(&student.id),
        late.to_owned(),
        text_cell(&graded.name),
        text_cell(&graded.entry),
        cells::score(grade),
        grade.verdict().to_string(),
        cells::passed(grade),
        dataset.set.tests.len().to_string(),
        cells::skipped(grade),
        cells::cpu_seconds(grade),
        cells::memory_mib(grade),
        text_cell(&cells::io(graded)),
        text_cell(&cells::note(graded)),
    ];
    fixed.into_iter().chain(cells::subtask_points(grade, dataset)).collect()
}

/// An id of only letters and digits is not marked as text, so that it can be looked up as it is.
fn id_cell(id: &str) -> String {
    if id.bytes().all(|byte| byte.is_ascii_alphanumeric()) { id.to_owned() } else { text_cell(id) }
}
