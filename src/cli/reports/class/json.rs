//! What `judge --json` prints. The keys of each object are in alphabetical order.

use serde::Serialize;

use super::{cells, summary};
use crate::cli::console::without_colours;
use crate::cli::reports::failure::Audience;
use crate::cli::reports::to_mebibytes;
use crate::corpus::score::Points;
use crate::corpus::{ScoredSet, Test};
use crate::jobs::check::Compare;
use crate::programs::class::Class;
use crate::programs::grade::record::Graded;
use crate::programs::judge::attempt::TestResult;
use crate::programs::judge::verdict::RunVerdict;

#[derive(Serialize)]
pub(in crate::cli) struct ClassJson<'a> {
    classes: Vec<ReadingJson<'a>>,
    compare: Compare,
    format: &'a str,
    programs: Vec<ProgramJson<'a>>,
}

/// How one class was read.
#[derive(Serialize)]
struct ReadingJson<'a> {
    path: &'a str,
    read_as: &'static str,
    students: usize,
}

#[derive(Serialize)]
struct ProgramJson<'a> {
    /// The maximum of any one test.
    cpu_seconds: f64,
    entry: &'a str,
    first_failure: Option<String>,
    id: &'a str,
    io: String,
    late: bool,
    /// The maximum of any one test.
    memory_mib: f64,
    note: String,
    passed: usize,
    program: &'a str,
    results: Vec<TestJson<'a>>,
    score: Option<f64>,
    skipped: usize,
    student: &'a str,
    /// The points earned in each subtask.
    subtasks: &'a [Points],
    tests: usize,
    verdict: RunVerdict,
}

/// The measurements are null for a test that was not run.
#[derive(Serialize)]
struct TestJson<'a> {
    cpu_seconds: Option<f64>,
    memory_mib: Option<f64>,
    name: &'a str,
    verdict: RunVerdict,
    wall_seconds: Option<f64>,
}

impl<'a> ClassJson<'a> {
    pub fn new(classes: &'a [Class], all: &'a [Graded], dataset: &'a ScoredSet) -> Self {
        let reading = |class: &'a Class| ReadingJson {
            path: &class.path,
            read_as: class.reading.into(),
            students: class.programs.len(),
        };
        Self {
            classes: classes.iter().map(reading).collect(),
            compare: dataset.overall.compare,
            format: dataset.overall.shape.format.name(),
            programs: all.iter().map(|graded| ProgramJson::new(graded, dataset)).collect(),
        }
    }
}

impl<'a> ProgramJson<'a> {
    fn new(graded: &'a Graded, dataset: &'a ScoredSet) -> Self {
        let Graded { student, grade, .. } = graded;
        let first_failure = summary::first_failure(graded, dataset, Audience::User);
        let tests_and_results = dataset.set.tests.iter().zip(&grade.results);

        Self {
            cpu_seconds: grade.max_cpu_time().as_secs_f64(),
            entry: &graded.entry,
            first_failure: first_failure.map(|text| without_colours(&text)),
            id: &student.id,
            io: cells::io(graded),
            late: student.is_late,
            memory_mib: to_mebibytes(grade.max_memory()),
            note: cells::note(graded),
            passed: grade.passed(),
            program: &graded.name,
            results: tests_and_results.map(|(test, result)| TestJson::new(test, result)).collect(),
            score: grade.score.as_ref().map(|score| score.out_of_100),
            skipped: grade.skipped(),
            student: &student.name,
            subtasks: grade.score.as_ref().map_or(&[], |score| &score.subtasks),
            tests: dataset.set.tests.len(),
            verdict: grade.verdict(),
        }
    }
}

impl<'a> TestJson<'a> {
    fn new(test: &'a Test, result: &TestResult) -> Self {
        let attempt = result.attempt();
        Self {
            cpu_seconds: attempt.map(|attempt| attempt.cpu_time.as_secs_f64()),
            memory_mib: attempt.map(|attempt| to_mebibytes(attempt.memory)),
            name: &test.name,
            verdict: result.verdict(),
            wall_seconds: attempt.map(|attempt| attempt.wall_time.as_secs_f64()),
        }
    }
}
