//! The grades of many programs: a table, a sheet and JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::failure::{self, Audience};
use super::{mebibytes, sheet, text_cell};
use crate::cli::console::{BAD, GOOD, plain, wrap};
use crate::cli::wording;
use crate::corpus::ScoredSet;
use crate::model::bounds::Subtask;

use crate::model::error::Error;
use crate::model::text::count;
use crate::programs::build::program::{Program, Student};
use crate::programs::grade::{Grade, Graded, Obstacle};
use crate::programs::judge::attempt::{Clue, TestResult};

/// The columns of the sheet. One for each subtask follows them.
const COLUMNS: [&str; 13] = [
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
    "note",
];
/// The width of the longest verdict.
const VERDICT_WIDTH: usize = 21;

/// The cells of a row of the table.
fn cells(Graded { name, grade, .. }: &Graded, dataset: &ScoredSet) -> Vec<String> {
    let score = grade.score.as_ref();
    let cells = [
        name.clone(),
        score.map(|score| score.score.to_string()).unwrap_or_default(),
        grade.verdict().to_owned(),
        grade.passed().to_string(),
        dataset.set.tests.len().to_string(),
        format!("{:.3}", grade.cpu_time().as_secs_f64()),
        mebibytes(grade.memory()),
    ];
    let points = (0..dataset.scheme.subtasks.len())
        .map(|index| score.map(|score| score.subtasks[index].to_string()).unwrap_or_default());
    cells.into_iter().chain(points).collect()
}

/// What was left out or chosen, and the likely cause of a failure that a flag would mend.
fn note(graded: &Graded) -> String {
    let names_flag = |clue: &&Clue| {
        matches!(
            clue,
            Clue::UsesFiles(_)
                | Clue::WantsArgument
                | Clue::SlowLanguage(_)
                | Clue::RightAmongPrompts
                | Clue::OutputIsRight { has_exit_code: true }
        )
    };
    let clues = graded
        .grade
        .first_failure()
        .into_iter()
        .flat_map(|(_, attempt)| &attempt.clues)
        .filter(names_flag);
    let clues = clues.map(|clue| {
        failure::clue(clue, Audience::User).split_whitespace().collect::<Vec<_>>().join(" ")
    });
    graded.notes.iter().cloned().chain(clues).collect::<Vec<_>>().join("; ")
}

pub(in crate::cli) fn csv(all: &[Graded], dataset: &ScoredSet) -> Result<Vec<u8>, Error> {
    let mut heading = COLUMNS.map(str::to_owned).to_vec();
    heading.extend((1..=dataset.scheme.subtasks.len()).map(|number| format!("subtask_{number}")));
    let mut rows = vec![heading];
    rows.extend(all.iter().map(|graded| sheet_row(graded, dataset)));
    sheet(&rows)
}

fn sheet_row(graded: &Graded, dataset: &ScoredSet) -> Vec<String> {
    let text = |text: &str| if text.is_empty() { String::new() } else { text_cell(text) };
    let Student { name, id, is_late } = &graded.student;
    // An id is only letters and digits, and a gradebook looks it up as it is.
    let is_plain_id = id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let cells = cells(graded, dataset);
    let mut row = vec![
        text(name),
        if is_plain_id { id.clone() } else { text(id) },
        if *is_late { "true" } else { "" }.to_owned(),
        text(&graded.name),
        text(&graded.entry),
    ];
    row.extend_from_slice(&cells[1..5]);
    row.push(graded.grade.skipped().to_string());
    row.extend_from_slice(&cells[5..7]);
    row.push(text(&note(graded)));
    row.extend_from_slice(&cells[7..]);
    row
}

/// A table whose rows are printed one at a time, so that its widths are set beforehand.
pub(in crate::cli) struct Table<'a> {
    dataset: &'a ScoredSet,
    /// The heading, with each cell as wide as its column.
    heading: Vec<String>,
}

impl<'a> Table<'a> {
    pub fn new(programs: &[Program], dataset: &'a ScoredSet) -> Self {
        let widest = programs
            .iter()
            .map(|program| textwrap::core::display_width(&program.name))
            .max()
            .unwrap_or(0);
        let named = [
            format!("{:widest$}", "program"),
            "score".into(),
            format!("{:VERDICT_WIDTH$}", "verdict"),
            "passed".into(),
            "tests".into(),
            "CPU s".into(),
            "  MiB".into(),
        ];
        let subtasks = (1..=dataset.scheme.subtasks.len()).map(|number| format!(" #{number}"));
        Self { dataset, heading: named.into_iter().chain(subtasks).collect() }
    }

    pub fn heading(&self) -> String {
        self.heading.join("  ")
    }

    pub fn row(&self, graded: &Graded) -> String {
        let (mut row, style) =
            (cells(graded, self.dataset), if graded.grade.is_accepted() { GOOD } else { BAD });
        row[2] = format!("{style}{}{style:#}", row[2]);
        let table = super::table(&[self.heading.clone(), row], &[0, 2]);
        let skipped = Some(graded.grade.skipped())
            .filter(|&tests| tests > 0)
            .map(|tests| format!("{} skipped", count(tests, "test")));
        let is_said_once = matches!(graded.grade.obstacle, Some(Obstacle::Failure(_)));
        let remarks = skipped
            .into_iter()
            .chain(Some(note(graded)).filter(|note| !note.is_empty() && !is_said_once));
        table
            .lines()
            .skip(1)
            .map(str::to_owned)
            .chain(remarks.map(|remark| wrap(&remark, 2)))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// Twice the CPU time of the slowest accepted program, in tenths of a second.
pub(in crate::cli) fn suggested_time_limit<'a>(
    all: impl IntoIterator<Item = &'a Graded>,
) -> Option<String> {
    let slowest = all
        .into_iter()
        .filter(|graded| graded.grade.is_accepted())
        .max_by_key(|graded| graded.grade.cpu_time())?;
    let seconds = slowest.grade.cpu_time().as_secs_f64();
    let limit = (seconds * 20.0).ceil().max(1.0) / 10.0;
    Some(wrap(
        &format!(
            "Suggested time limit: {limit} s of CPU time, at least twice the {seconds:.3} s that {} took.",
            slowest.name
        ),
        0,
    ))
}

/// The first failure with the name of its test, or why nothing ran.
pub(in crate::cli) fn first_failure(
    Graded { grade, notes, .. }: &Graded,
    dataset: &ScoredSet,
    audience: Audience,
) -> Option<String> {
    match (grade.first_failure(), &grade.obstacle) {
        (Some((Some(test), attempt)), _) => Some(format!(
            "First failure: {}\n{}",
            dataset.set.tests[test].input.name(),
            failure::attempt(attempt, audience)
        )),
        (Some((None, attempt)), _) => Some(failure::attempt(attempt, audience)),
        (None, Some(Obstacle::Failure(error))) => Some(wording::error(error)),
        (None, Some(_)) => Some(format!("not run: {}", notes.join("; "))),
        (None, None) => None,
    }
}

pub(in crate::cli) fn json(all: &[Graded], dataset: &ScoredSet) -> Value {
    let program = |graded @ Graded { name, grade, student, entry, .. }: &Graded| {
        let result = |(test, result): (&crate::corpus::Test, &TestResult)| {
            let attempt = result.attempt();
            json!({
                "name": test.name, "verdict": result.name(),
                "wall_seconds": attempt.map(|attempt| attempt.wall_time.as_secs_f64()),
                "cpu_seconds": attempt.map(|attempt| attempt.cpu_time.as_secs_f64()),
                "memory_mib": attempt.map(|attempt| attempt.memory as f64 / f64::from(1 << 20)),
            })
        };
        json!({
            "program": name, "score": grade.score.as_ref().map(|score| score.score), "verdict": grade.verdict(), "passed": grade.passed(),
            "tests": dataset.set.tests.len(), "skipped": grade.skipped(), "cpu_seconds": grade.cpu_time().as_secs_f64(),
            "memory_mib": grade.memory() as f64 / f64::from(1 << 20), "subtasks": grade.score.clone().unwrap_or_default().subtasks,
            "student": student.name, "id": student.id, "late": student.is_late, "entry": entry, "note": note(graded),
            "first_failure": first_failure(graded, dataset, Audience::User).map(|text| plain(&text)),
            "results": dataset.set.tests.iter().zip(&grade.results).map(result).collect::<Vec<_>>(),
        })
    };
    json!({ "format": dataset.overall.shape.format.name(), "compare": dataset.overall.compare, "programs": all.iter().map(program).collect::<Vec<_>>() })
}

pub(in crate::cli) fn subtask_lines(grade: &Grade, dataset: &ScoredSet) -> Vec<String> {
    let line = |((subtask, earned), number): ((&Subtask, &u32), usize)| {
        format!("Subtask {number}: {earned} of {} points", subtask.points)
    };
    dataset
        .scheme
        .subtasks
        .iter()
        .zip(grade.score.iter().flat_map(|score| &score.subtasks))
        .zip(1..)
        .map(line)
        .collect()
}

/// What is printed after the lines for the tests of a single program.
pub(in crate::cli) fn summary(
    graded @ Graded { grade, .. }: &Graded,
    dataset: &ScoredSet,
) -> String {
    let failure = first_failure(graded, dataset, Audience::User);
    if grade.results.is_empty() {
        return failure.unwrap_or_default();
    }
    let mut others = BTreeMap::<&str, usize>::new();
    grade
        .results
        .iter()
        .filter(|result| !result.is_accepted())
        .for_each(|result| *others.entry(result.name()).or_default() += 1);
    let others: String =
        others.iter().map(|(verdict, times)| format!(", {times} {verdict}")).collect();
    let mut lines = subtask_lines(grade, dataset);
    lines.extend(
        grade
            .score
            .as_ref()
            .filter(|_| !lines.is_empty())
            .map(|score| format!("Score: {} of 100", score.score)),
    );
    lines.extend(suggested_time_limit([graded]));
    let (passed, tests, slowest) =
        (grade.passed(), count(grade.results.len(), "test"), grade.wall_time().as_secs_f64());
    lines.push(format!(
        "{passed} of {tests} accepted{others}; the slowest took {slowest:.3} s of wall time"
    ));
    format!("{}\n{}", failure.map_or(String::new(), |text| format!("\n{text}\n")), lines.join("\n"))
}
