//! Making one grade of the grades of a submission's entry points.

use super::record::{Grade, Graded};
use crate::programs::build::program::Program;
use crate::programs::judge::verdict::RunVerdict;

/// The index of the entry point whose grade stands for `all`, unless their results differ.
pub(super) fn representative(all: &[Graded]) -> Option<usize> {
    // If nothing else works, the one that cannot be run is most likely the program.
    if all.iter().all(|graded| graded.grade.passed() == 0)
        && let Some(index) = all.iter().position(|graded| !graded.grade.is_judged())
    {
        return Some(index);
    }

    let first = &all.first()?.grade;
    if !all.iter().all(|graded| have_same_result(&graded.grade, first)) {
        return None;
    }
    Some(all.iter().position(fails_like_a_solver).unwrap_or(0))
}

fn have_same_result(first: &Grade, second: &Grade) -> bool {
    match (&first.score, &second.score) {
        (Some(first), Some(second)) => first.out_of_100 == second.out_of_100,
        (None, None) => {
            first.is_judged() == second.is_judged() && first.passed() == second.passed()
        }
        _ => false,
    }
}

/// Whether an entry point fails in a way that a generator or a mere module would not.
fn fails_like_a_solver(graded: &Graded) -> bool {
    !matches!(graded.grade.verdict(), RunVerdict::Accepted | RunVerdict::WrongAnswer)
}

/// The record of a `program` whose entry points have the differing grades `all`.
pub(super) fn review(program: &Program, all: &[Graded]) -> Graded {
    let results: Vec<String> = all.iter().map(result_in_words).collect();
    let note = format!("its entry points differ: {}", results.join(", "));
    Graded::for_review(program, vec![note])
}

fn result_in_words(graded: &Graded) -> String {
    let Graded { entry, grade, notes, .. } = graded;
    match &grade.score {
        Some(score) => format!("{entry} gets {}", score.out_of_100),
        None if grade.is_judged() => format!("{entry} passes {} of the tests", grade.passed()),
        None => format!("{entry} is not run, since {}", notes.join("; ")),
    }
}
