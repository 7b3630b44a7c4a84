//! Making one grade of the grades of a submission's entry points.

use super::record::Graded;
use crate::programs::judge::attempt::Clue;
use crate::programs::judge::verdict::RunVerdict;

/// The index of the entry point that stands for `all`, of which there is at least one. If they do
/// not agree, the error is a note that lists each with its result.
pub(super) fn agreed_entry(all: &[Graded]) -> Result<usize, String> {
    // If one cannot be run, it is not known whether they agree.
    if let Some(index) = all.iter().position(|graded| graded.grade.verdict() == RunVerdict::NotRun)
    {
        return Ok(index);
    }

    let results: Vec<String> = all.iter().map(result_in_words).collect();
    if results.iter().any(|result| *result != results[0]) {
        let mut listed = Vec::new();
        for (graded, result) in all.iter().zip(results) {
            listed.push(format!("{} {result}", graded.entry));
        }
        return Err(format!("its entry points differ: {}", listed.join(", ")));
    }
    Ok(all.iter().position(has_telling_failure).unwrap_or(0))
}

fn result_in_words(graded: &Graded) -> String {
    match &graded.grade.score {
        Some(score) => format!("gets {}", score.out_of_100),
        None => format!("passes {} of the tests", graded.grade.passed()),
    }
}

/// Whether an entry point fails in a way that a generator or a mere module would not, so that its
/// failure is the one to report.
fn has_telling_failure(graded: &Graded) -> bool {
    let Some(failure) = graded.grade.first_failure() else { return false };
    let wants_other_io = failure.attempt.clues.iter().any(|clue| matches!(clue, Clue::OtherIo(_)));
    wants_other_io || failure.attempt.outcome.verdict() != RunVerdict::WrongAnswer
}
