//! The sentences around the tables of `judge`. Feedback pages use some of them too.

use std::collections::BTreeMap;
use std::slice;

use super::cells;
use crate::cli::console::wrap;
use crate::cli::reports::failure::{self, Audience, INDENT};
use crate::cli::wording;
use crate::corpus::score::Points;
use crate::corpus::{ScoredSet, Test};
use crate::model::text::count;
use crate::programs::class::{Class, Reading};
use crate::programs::grade::record::{Grade, Graded, Obstacle};
use crate::programs::judge::attempt::{Attempt, RunOutcome};
use crate::programs::judge::verdict::RunVerdict;

/// How a class was read, and how many students it has.
pub(in crate::cli) fn of_class(class: &Class) -> String {
    let how = match class.reading {
        Reading::Files => "files: one file, folder or zip for each",
        Reading::Moodle => "a Moodle download",
        Reading::Canvas => "a Canvas download",
    };
    let students = count(class.programs.len(), "student");
    wrap(&format!("{} has {students}, read as {how}.", class.path), 0)
}

/// What is printed after the rows for the tests of a single program.
pub(in crate::cli) fn of_one_program(graded: &Graded, dataset: &ScoredSet) -> String {
    let grade = &graded.grade;
    let failure = first_failure(graded, dataset, Audience::User);
    if grade.results.is_empty() {
        return failure.unwrap_or_default();
    }

    let mut lines = subtask_lines(grade, dataset);
    if let Some(score) = &grade.score
        && !lines.is_empty()
    {
        lines.push(format!("Score: {} of 100", score.out_of_100));
    }
    if let Some(reason) = &grade.no_score {
        lines.push(wrap(&format!("Note: {}.", cells::why_no_score(reason)), 0));
    }
    lines.extend(suggested_time_limit(slice::from_ref(graded)));
    lines.push(tally(grade));

    let totals = lines.join("\n");
    match failure {
        Some(failure) => format!("\n{failure}\n\n{totals}"),
        None => format!("\n{totals}"),
    }
}

/// A line with the number of tests for each verdict, and the greatest wall time.
fn tally(grade: &Grade) -> String {
    let mut counts = BTreeMap::<RunVerdict, usize>::new();
    for result in grade.results.iter().filter(|result| !result.is_accepted()) {
        *counts.entry(result.verdict()).or_default() += 1;
    }

    let mut line = format!("{} of {} accepted", grade.passed(), count(grade.results.len(), "test"));
    for (verdict, tests) in counts {
        line += &format!(", {tests} {verdict}");
    }
    let slowest = grade.max_wall_time().as_secs_f64();
    format!("{line}; the slowest took {slowest:.3} s of wall time")
}

/// Suggests twice the CPU time of the slowest accepted program, rounded up to a tenth of a second.
pub(in crate::cli) fn suggested_time_limit(all: &[Graded]) -> Option<String> {
    const TENTHS_PER_SECOND: f64 = 10.0;

    let accepted = all.iter().filter(|graded| graded.grade.is_accepted());
    let slowest = accepted.max_by_key(|graded| graded.grade.max_cpu_time())?;
    let seconds = slowest.grade.max_cpu_time().as_secs_f64();
    let tenths = (2.0 * seconds * TENTHS_PER_SECOND).ceil().max(1.0);
    let limit = tenths / TENTHS_PER_SECOND;

    let sentence = format!(
        "Suggested time limit: {limit} s of CPU time, \
         at least twice the {seconds:.3} s that {} took.",
        slowest.name
    );
    Some(wrap(&sentence, 0))
}

/// The first failure with the name of its test, or why nothing ran.
pub(in crate::cli) fn first_failure(
    graded: &Graded,
    dataset: &ScoredSet,
    audience: Audience,
) -> Option<String> {
    if let Some(first) = graded.grade.first_failure() {
        let explanation = failure::attempt(first.attempt, audience);
        let Some(index) = first.test else { return Some(explanation) };
        let test = &dataset.set.tests[index];
        let mut text = format!("First failure: {}\n{explanation}", test.input.name());
        if audience == Audience::User
            && let Some(advice) = how_to_get_input(dataset, test, first.attempt)
        {
            text += &format!("\n\n{advice}");
        }
        return Some(text);
    }

    match graded.grade.obstacle.as_ref()? {
        Obstacle::SystemFailure(error) => Some(wording::error(error)),
        _ => {
            let reasons = match audience {
                Audience::User => cells::note(graded),
                Audience::Student => graded.notes.join("; "),
            };
            Some(format!("{}: {reasons}", graded.grade.verdict()))
        }
    }
}

/// The command that prints the field at fault, or failing that the whole of a generated `test`. It
/// is not broken into lines, so that it can be pasted.
fn how_to_get_input(dataset: &ScoredSet, test: &Test, attempt: &Attempt) -> Option<String> {
    if let Some(field) = attempt.first_wrong_field {
        let command = dataset.set.command_for_field(test, field)?;
        let which = match attempt.outcome {
            RunOutcome::Checked(_) => "",
            _ => ", the first that its output lacks or has wrong",
        };
        return Some(format!("This prints field {field}{which}:\n{INDENT}{command}"));
    }
    let command = test.input.as_generated()?.command();
    Some(format!("This prints the test:\n{INDENT}{command}"))
}

/// A line with the points of each subtask. There are none if there is no score.
pub(in crate::cli) fn subtask_lines(grade: &Grade, dataset: &ScoredSet) -> Vec<String> {
    let Some(score) = &grade.score else { return Vec::new() };

    let mut lines = Vec::new();
    for (subtask, earned) in dataset.scheme.subtasks.iter().zip(&score.subtasks) {
        let number = lines.len() + 1;
        lines.push(format!("Subtask {number}: {earned} of {} points", Points(subtask.points)));
    }
    lines
}
