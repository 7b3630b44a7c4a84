//! Choosing among the entry points of a submission, such as a generator beside the solver.

use crate::bugs::designs;
use crate::bugs::grid::input_text;
use crate::corpus::{Entry, Shape};
use crate::model::error::Error;
use crate::model::text::count;
use crate::programs::build::built::{Candidates, Compiled};
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::{Attempt, Clue, Outcome};

/// How many of the smallest tests decide.
pub(super) const TRIAL_TESTS: usize = 4;

/// A small test on which entry points are tried.
pub(super) struct Trial {
    pub judge: Judge,
    pub input: Entry,
}

pub(crate) struct Choice {
    /// The entry points that do best, the likeliest first. There is none where it cannot be told what to run.
    pub best: Vec<(String, Compiled)>,
    /// Whether they passed every trial.
    pub are_right: bool,
    pub notes: Vec<String>,
}

/// How near an attempt is to a right one.
fn merit(attempt: &Attempt) -> usize {
    let is_near = |clue: &Clue| {
        matches!(
            clue,
            Clue::OutputIsRight { .. } | Clue::RightAmongPrompts | Clue::OnlyWhitespace(_)
        )
    };
    let is_like_solver =
        |clue: &Clue| matches!(clue, Clue::UsesFiles(files) if files.input.is_some());
    match &attempt.outcome {
        outcome if outcome.is_accepted() => RIGHT,
        _ if attempt.clues.iter().any(is_near) => 10,
        // A wrong cell in the right place shows a program that tries to solve the problem.
        Outcome::Checked(verdict) if verdict.column().is_some() || verdict.field() > Some(1) => 1,
        _ => usize::from(attempt.clues.iter().any(is_like_solver)),
    }
}

const RIGHT: usize = 100;

impl Candidates {
    /// Tries the entry points on `trials`, if there are several.
    pub(super) fn choose(self, trials: impl FnOnce() -> Vec<Trial>) -> Result<Choice, Error> {
        let Self { entries, mut notes } = self;
        let mut entries: Vec<_> =
            entries.into_iter().map(|entry| (entry.name, entry.compiled)).collect();
        if entries.len() < 2 || entries.iter().all(|(_, compiled)| compiled.is_err()) {
            entries.truncate(1);
            return Ok(Choice { best: entries, are_right: false, notes });
        }
        let (trials, mut merits) = (trials(), Vec::new());
        for (_, compiled) in &entries {
            let mut sum = 0;
            for (program, Trial { judge, input }) in
                compiled.iter().flat_map(|program| trials.iter().map(move |trial| (program, trial)))
            {
                match judge.attempt(program, input) {
                    Ok(attempt) if attempt.outcome.is_too_slow() => break,
                    Ok(attempt) => sum += merit(&attempt),
                    Err(error) if error.io_error().is_some() => return Err(error),
                    // A malformed test is reported when the grade is made.
                    Err(_) => {}
                }
            }
            merits.push(sum);
        }
        let most = merits.iter().copied().max().unwrap_or(0);
        let names: Vec<String> = entries
            .iter()
            .map(|(name, compiled)| {
                format!("{name}{}", if compiled.is_err() { " (does not compile)" } else { "" })
            })
            .collect();
        let (all, names) = (count(entries.len(), "entry point"), names.join(", "));
        notes.push(if most == 0 {
            format!("none of its {all} answers the smallest tests: {names}")
        } else {
            format!("the best of {all} on the smallest tests: {names}")
        });
        let best = entries
            .into_iter()
            .zip(merits)
            .filter(|&(_, merit)| merit == most && most > 0)
            .map(|(entry, _)| entry)
            .collect();
        Ok(Choice { best, are_right: most == RIGHT * trials.len(), notes })
    }

    /// As [`Candidates::choose`], on designed tests. Having nothing to run is an error.
    pub fn choose_for_format(self, judge: &Judge, name: &str) -> Result<Choice, Error> {
        let trials = || {
            let tests =
                designs::all(Shape::of(judge.format), 0, Some(4096)).into_iter().take(TRIAL_TESTS);
            tests
                .map(|test| Entry::in_memory(&test.name, input_text(judge.format, &test.fields)))
                .map(|input| Trial { judge: judge.clone(), input })
                .collect()
        };
        let choice = self.choose(trials)?;
        if choice.best.is_empty() {
            Err(Error::usage(choice.notes.join("; ")).in_file(name))
        } else {
            Ok(choice)
        }
    }
}
