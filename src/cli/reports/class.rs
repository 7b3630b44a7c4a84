//! The grades of many programs: a table, a sheet and JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::failure::{self, Audience};
use super::{mebibytes, sheet, text_cell};
use crate::cli::console::{BAD, GOOD, plain};
use crate::cli::wording;
use crate::dataset::open::OpenDataset;
use crate::model::bounds::Subtask;

use crate::model::text::count;
use crate::programs::attempt::TestResult;
use crate::programs::grade::{Grade, Graded};

/// The heading, and a row for each program. The last column is there only if a test was skipped.
fn rows(all: &[Graded], dataset: &OpenDataset, name: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let has_skips = all.iter().any(|graded| graded.grade.skipped() > 0);
    let heading = ["program", "score", "verdict", "passed", "tests", "cpu_seconds", "memory_mib"]
        .map(str::to_owned)
        .into_iter();
    let heading = heading
        .chain((1..=dataset.scheme.subtasks.len()).map(|number| format!("subtask_{number}")))
        .chain(has_skips.then(|| "skipped".to_owned()));
    let row = |Graded { name: program, grade, .. }: &Graded| {
        let (passed, tests, cpu) = (
            grade.passed().to_string(),
            dataset.set.tests.len().to_string(),
            format!("{:.3}", grade.cpu_time().as_secs_f64()),
        );
        let cells = [
            name(program),
            grade.score.score.to_string(),
            grade.verdict().to_owned(),
            passed,
            tests,
            cpu,
            mebibytes(grade.memory()),
        ];
        cells
            .into_iter()
            .chain(grade.score.subtasks.iter().map(u32::to_string))
            .chain(has_skips.then(|| grade.skipped().to_string()))
            .collect()
    };
    [heading.collect()].into_iter().chain(all.iter().map(row)).collect()
}

pub(in crate::cli) fn csv(all: &[Graded], dataset: &OpenDataset) -> Vec<u8> {
    sheet(&rows(all, dataset, text_cell))
}

pub(in crate::cli) fn table(all: &[Graded], dataset: &OpenDataset) -> String {
    let mut rows = rows(all, dataset, str::to_owned);
    rows[0].iter_mut().for_each(|name| {
        *name = name
            .replace("cpu_seconds", "CPU s")
            .replace("memory_mib", "MiB")
            .replace("subtask_", "#")
    });
    for (row, graded) in rows[1..].iter_mut().zip(all) {
        let style = if graded.grade.is_accepted() { GOOD } else { BAD };
        row[2] = format!("{style}{}{style:#}", row[2]);
    }
    super::table(&rows, &[0, 2])
}

/// The first failure with the name of its test, or why nothing ran.
pub(in crate::cli) fn first_failure(
    grade: &Grade,
    dataset: &OpenDataset,
    audience: Audience,
) -> Option<String> {
    match (grade.first_failure(), &grade.obstacle) {
        (Some((Some(test), attempt)), _) => Some(format!(
            "First failure: {}\n{}",
            dataset.set.tests[test].input.name(),
            failure::attempt(attempt, audience)
        )),
        (Some((None, attempt)), _) => Some(failure::attempt(attempt, audience)),
        (None, obstacle) => obstacle.as_ref()?.as_ref().err().map(wording::error),
    }
}

pub(in crate::cli) fn json(all: &[Graded], dataset: &OpenDataset) -> Value {
    let program = |Graded { name, grade, .. }: &Graded| {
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
            "program": name, "score": grade.score.score, "verdict": grade.verdict(), "passed": grade.passed(),
            "tests": dataset.set.tests.len(), "skipped": grade.skipped(), "cpu_seconds": grade.cpu_time().as_secs_f64(),
            "memory_mib": grade.memory() as f64 / f64::from(1 << 20), "subtasks": grade.score.subtasks,
            "first_failure": first_failure(grade, dataset, Audience::User).map(|text| plain(&text)),
            "results": dataset.set.tests.iter().zip(&grade.results).map(result).collect::<Vec<_>>(),
        })
    };
    json!({ "format": dataset.shape.format.name(), "compare": dataset.compare, "programs": all.iter().map(program).collect::<Vec<_>>() })
}

pub(in crate::cli) fn subtask_lines(grade: &Grade, dataset: &OpenDataset) -> Vec<String> {
    let line = |((subtask, earned), number): ((&Subtask, &u32), usize)| {
        format!("Subtask {number}: {earned} of {} points", subtask.points)
    };
    dataset.scheme.subtasks.iter().zip(&grade.score.subtasks).zip(1..).map(line).collect()
}

/// What is printed after the lines for the tests of a single program.
pub(in crate::cli) fn summary(grade: &Grade, dataset: &OpenDataset) -> String {
    let failure = first_failure(grade, dataset, Audience::User);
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
    lines.extend((!lines.is_empty()).then(|| format!("Score: {} of 100", grade.score.score)));
    let (passed, tests, slowest) =
        (grade.passed(), count(grade.results.len(), "test"), grade.wall_time().as_secs_f64());
    lines.push(format!("{passed} of {tests} accepted{others}; the slowest took {slowest:.3} s"));
    format!("{}\n{}", failure.map_or(String::new(), |text| format!("\n{text}\n")), lines.join("\n"))
}
