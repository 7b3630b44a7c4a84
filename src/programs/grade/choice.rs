//! Choosing among the entry points of a submission, such as a generator beside the solver.

use crate::bugs::designs;
use crate::bugs::grid::input_text;
use crate::corpus::{Entry, Shape};
use crate::model::error::Error;
use crate::model::text::count;
use crate::programs::build::built::{Candidates, EntryPoint};
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::{Attempt, Clue, RunOutcome};

/// The number of small tests that decide.
pub(super) const TRIAL_COUNT: usize = 4;
/// The maximum size of a designed test that serves as a trial.
const MAX_DESIGNED_TRIAL_BYTES: u64 = 4096;

// The merits of one attempt. Each outweighs the next lower one on all the trials together.
const MERIT_OF_RIGHT: usize = 100;
const MERIT_OF_NEARLY_RIGHT: usize = 10;
const MERIT_OF_TRYING: usize = 1;

/// A small test on which entry points are tried.
pub(super) struct Trial {
    pub judge: Judge,
    pub input: Entry,
}

pub(crate) struct Choice {
    /// The entry points that do best, the likeliest first. It is empty if the submission has none,
    /// or if several were tried and none came near an answer.
    pub best: Vec<EntryPoint>,
    /// Whether they were tried, and passed every trial.
    pub are_right: bool,
    /// The notes on the submission, and on this choice.
    pub notes: Vec<String>,
}

/// Picks the entry points that do best on some trials, which are made only if there is a choice.
pub(super) fn choose(
    candidates: Candidates,
    make_trials: impl FnOnce() -> Vec<Trial>,
) -> Result<Choice, Error> {
    let Candidates { mut entries, mut notes } = candidates;
    if entries.len() < 2 || entries.iter().all(|entry| entry.compiled.is_err()) {
        entries.truncate(1);
        return Ok(Choice { best: entries, are_right: false, notes });
    }

    let trials = make_trials();
    let mut merits = Vec::new();
    for entry in &entries {
        merits.push(total_merit(entry, &trials)?);
    }
    let top_merit = merits.iter().copied().max().unwrap_or(0);

    let how_many = count(entries.len(), "entry point");
    let names = entries.iter().map(describe).collect::<Vec<_>>().join(", ");
    let mut best = Vec::new();
    if top_merit == 0 {
        notes.push(format!("none of its {how_many} answers the smallest tests: {names}"));
    } else {
        notes.push(format!("the best of {how_many} on the smallest tests: {names}"));
        for (entry, merit) in entries.into_iter().zip(merits) {
            if merit == top_merit {
                best.push(entry);
            }
        }
    }
    Ok(Choice { best, are_right: top_merit == MERIT_OF_RIGHT * trials.len(), notes })
}

/// Picks the entry points that do best on designed tests, for a command that has no dataset.
///
/// The choice is never empty. Having nothing to run is an error, which names the `program`.
pub(crate) fn choose_on_designed_tests(
    candidates: Candidates,
    judge: &Judge,
    program: &str,
) -> Result<Choice, Error> {
    let choice = choose(candidates, || designed_trials(judge))?;
    if choice.best.is_empty() {
        return Err(Error::usage(choice.notes.join("; ")).in_file(program));
    }
    Ok(choice)
}

fn designed_trials(judge: &Judge) -> Vec<Trial> {
    let seed = 0;
    let designs = designs::all(Shape::of(judge.format), seed, Some(MAX_DESIGNED_TRIAL_BYTES));

    let mut trials = Vec::new();
    for design in designs.iter().take(TRIAL_COUNT) {
        let input = Entry::in_memory(&design.name, input_text(judge.format, &design.fields));
        trials.push(Trial { judge: judge.clone(), input });
    }
    trials
}

fn describe(entry: &EntryPoint) -> String {
    match entry.compiled {
        Ok(_) => entry.name.clone(),
        Err(_) => format!("{} (does not compile)", entry.name),
    }
}

/// The sum of the merits of `entry` on `trials`, up to the first on which it is too slow.
fn total_merit(entry: &EntryPoint, trials: &[Trial]) -> Result<usize, Error> {
    let Ok(program) = &entry.compiled else { return Ok(0) };

    let mut total = 0;
    for trial in trials {
        match trial.judge.attempt(program, &trial.input) {
            Ok(attempt) if attempt.outcome.is_too_slow() => break,
            Ok(attempt) => total += merit(&attempt),
            Err(error) if error.io_error().is_some() => return Err(error),
            // A malformed test is reported when the program is graded.
            Err(_) => {}
        }
    }
    Ok(total)
}

/// How near an attempt is to a right one.
fn merit(attempt: &Attempt) -> usize {
    if attempt.outcome.is_accepted() {
        MERIT_OF_RIGHT
    } else if attempt.clues.iter().any(shows_right_answer) {
        MERIT_OF_NEARLY_RIGHT
    } else if seems_to_try(attempt) {
        MERIT_OF_TRYING
    } else {
        0
    }
}

fn shows_right_answer(clue: &Clue) -> bool {
    matches!(clue, Clue::OutputIsRight { .. } | Clue::RightAmongPrompts | Clue::OnlyWhitespace(_))
}

/// Whether a program that failed at least tries to solve the problem. It does if it has a wrong
/// cell in the right place, gets the first field right, or looks for its input in a file.
fn seems_to_try(attempt: &Attempt) -> bool {
    if let RunOutcome::Checked(verdict) = &attempt.outcome
        && (verdict.column().is_some() || verdict.field().is_some_and(|field| field > 1))
    {
        return true;
    }
    attempt.clues.iter().any(|clue| matches!(clue, Clue::UsesFiles(files) if files.input.is_some()))
}
