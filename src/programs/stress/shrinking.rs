//! From a first failure to a small input that shows it, and to what it depends on.
//!
//! A short input is shrunk cell by cell. That does not work on a long one whose failure depends on
//! an offset, since dropping any field moves all the later ones. So a long input first loses its
//! tail, which moves nothing, and `cause` then replaces the fields before the failure.

use super::cause::{Cause, find_cause, is_long};
use super::failure::FirstFailure;
use super::reruns::{OnSmaller, Reruns, ShrinkBudget, Stop};
use super::subject::Subject;
use crate::bugs::grid::Grid;
use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;
use crate::bugs::shrink::shrink;
use crate::model::error::Error;
use crate::model::progress::Observer;
use crate::programs::judge::attempt::{Attempt, Clue};
use crate::programs::judge::likeness::{Observation, similar_wrong_solution};

/// Shrinking cell by cell copies every field for each run, so it is not tried on more than these.
const MAX_COPIED_FIELDS: u64 = 100_000;
/// The wrong solutions are compared with the program only on inputs of up to this many cells.
const MAX_COMPARED_CELLS: u64 = 1 << 20;

/// What came of shrinking a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shrinking {
    /// No step that was tried leaves a smaller input with the same verdict.
    Minimal,
    /// It stopped early, so a smaller input may fail too.
    Unfinished,
    /// The same input did not always fail, so it was left as it was.
    Flaky,
}

/// The smallest input on which a program is known to fail.
#[derive(Debug)]
pub(crate) struct Counterexample {
    pub fields: FieldSequence,
    /// The program's run on that input.
    pub attempt: Attempt,
    pub shrinking: Shrinking,
    /// Whether it has as many fields, cells and bytes as the input that failed first.
    pub has_first_size: bool,
    /// The number of runs after the first failure.
    pub shrink_runs: u64,
    /// The offset or the count that the failure depends on, if one was found.
    pub cause: Option<Cause>,
}

/// Shrinks the `first` failure of `subject`, and looks for what explains it.
pub(super) fn counterexample(
    subject: &Subject,
    first: FirstFailure,
    mut budget: ShrinkBudget,
    observer: &Observer,
    on_smaller: &mut OnSmaller,
) -> Result<Counterexample, Error> {
    let is_time_out = first.attempt.outcome.is_too_slow();
    if is_time_out {
        // That leaves time to confirm the result under the full limit.
        budget.wall_time -= first.limits.wall_time.min(budget.wall_time / 2);
    }

    let mut reruns = Reruns::new(subject, &first, budget, observer, on_smaller);
    let mut cause = None;
    let mut shrinking = match take_steps(&mut reruns, &mut cause) {
        Ok(shrinking) => shrinking,
        Err(Stop::BudgetIsSpent) => Shrinking::Unfinished,
        Err(Stop::Error(error)) => return Err(error),
    };
    if is_time_out && reruns.smallest_attempt.is_some() && !reruns.confirm_time_out()? {
        shrinking = Shrinking::Unfinished;
        cause = None;
    }

    let Reruns { smallest: fields, smallest_attempt, count: shrink_runs, .. } = reruns;
    // No wrong solution's mistake depends on an offset, so a likeness to one would be chance.
    let clue = match cause {
        Some(
            Cause::Offset(_)
            | Cause::OffsetOrLater(_)
            | Cause::Remainder { .. }
            | Cause::Length { .. },
        ) => None,
        Some(Cause::Count(_)) | None => {
            similar_solution(&first, &fields, smallest_attempt.as_ref())
        }
    };
    let has_first_size = have_same_size(&fields, &first.fields);
    let mut attempt = smallest_attempt.unwrap_or(first.attempt);
    attempt.clues.extend(clue);
    Ok(Counterexample { fields, attempt, shrinking, has_first_size, shrink_runs, cause })
}

fn have_same_size(one: &FieldSequence, other: &FieldSequence) -> bool {
    one.field_count() == other.field_count()
        && one.cells() == other.cells()
        && one.len(TestFile::Input) == other.len(TestFile::Input)
}

fn take_steps(reruns: &mut Reruns, cause: &mut Option<Cause>) -> Result<Shrinking, Stop> {
    if !reruns.check_that_failure_repeats()? {
        return Ok(Shrinking::Flaky);
    }

    if is_long(&reruns.smallest) {
        cut_tail(reruns)?;
        try_last_fields_alone(reruns)?;
    }
    if is_long(&reruns.smallest) {
        *cause = find_cause(reruns)?;
        if cause.is_some() {
            return Ok(Shrinking::Minimal);
        }
    }
    if reruns.smallest.field_count() > MAX_COPIED_FIELDS {
        return Ok(Shrinking::Unfinished);
    }

    let shrinking = shrink_cell_by_cell(reruns)?;
    match find_cause(reruns) {
        Ok(found) => *cause = found,
        // The input is as small as before, whether or not there is time to explain it.
        Err(Stop::BudgetIsSpent) => {}
        Err(error) => return Err(error),
    }
    Ok(shrinking)
}

/// Finds a number of first fields that fail, while one field fewer does not.
fn cut_tail(reruns: &mut Reruns) -> Result<(), Stop> {
    // The wrong field is the likeliest place for the cut, and a binary search does the rest.
    let mut guesses = match reruns.wrong_field() {
        Some(field) => vec![field + 1, field.saturating_sub(1), field],
        None => Vec::new(),
    };
    let mut passing = 0;
    let mut failing = reruns.smallest.field_count();
    while passing + 1 < failing {
        let count = guesses.pop().unwrap_or(passing.midpoint(failing));
        if count <= passing || count >= failing {
            continue;
        }
        if reruns.try_smaller(reruns.smallest.slice(0..count))? {
            failing = count;
        } else {
            passing = count;
        }
    }
    Ok(())
}

/// Most bugs need only the field that goes wrong, or that and the one before it.
fn try_last_fields_alone(reruns: &mut Reruns) -> Result<(), Stop> {
    let count = reruns.smallest.field_count();
    for kept in [1, 2] {
        if kept < count && reruns.try_smaller(reruns.smallest.slice(count - kept..count))? {
            break;
        }
    }
    Ok(())
}

fn shrink_cell_by_cell(reruns: &mut Reruns) -> Result<Shrinking, Stop> {
    let shape = reruns.smallest.shape;
    let grids = reruns.smallest.grids();
    let mut fails = |grids: &[Grid]| reruns.try_smaller(FieldSequence::of_grids(shape, grids));
    // The budget of the reruns ends it, and not a number of candidates.
    shrink(grids, shape, usize::MAX, &mut fails)?;
    Ok(Shrinking::Minimal)
}

/// Names a wrong solution that has the program's wrong outputs, on both inputs.
fn similar_solution(
    first: &FirstFailure,
    smallest: &FieldSequence,
    smallest_attempt: Option<&Attempt>,
) -> Option<Clue> {
    let mut observations = Vec::new();
    if let Some(attempt) = smallest_attempt {
        observations.extend(observe_wrong_output(smallest, attempt));
    }
    observations.extend(observe_wrong_output(&first.fields, &first.attempt));
    similar_wrong_solution(smallest.shape, observations)
}

/// Pairs `fields` with the wrong output of `attempt`, if that was kept.
fn observe_wrong_output<'a>(
    fields: &FieldSequence,
    attempt: &'a Attempt,
) -> Option<Observation<'a>> {
    let output = attempt.wrong_output.as_deref()?;
    if fields.cells() > MAX_COMPARED_CELLS || fields.field_count() > MAX_COPIED_FIELDS {
        return None;
    }
    Some(Observation { fields: fields.grids(), wrong_output: Some(output) })
}
