//! The made-up programs that the tests of `stress` share. They need no process.

mod causes;
mod searching;
mod shrinking;

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cause::Cause;
use super::cause::landmark::{OffsetKind, Part};
use super::shrinking::Shrinking;
use super::subject::BuildKind;
use super::*;
use crate::bugs::designs;
use crate::bugs::grid::{Cell, Grid, input_text};
use crate::bugs::known_tests::applicable;
use crate::bugs::offsets::{FieldByte, TestFile};
use crate::bugs::shrink::shrink;
use crate::bugs::wrong::{Solution, WrongSolution};
use crate::jobs::check::{Compare, Verdict, check};
use crate::model::field::Size;
use crate::model::format::Format;
use crate::programs::judge::attempt::{Attempt, RunOutcome};
use crate::programs::judge::verdict::RunVerdict;
use crate::programs::run::protocol::RunLimits;
use crate::read::Input;

const LIMITS: RunLimits =
    RunLimits { wall_time: Duration::from_secs(10), cpu_time: None, memory: Some(256 << 20) };
/// No test here may depend on how fast the machine is.
const ENDLESS: Duration = Duration::from_secs(100_000);
const ACCEPTED: RunOutcome = RunOutcome::Checked(Verdict::ACCEPTED);

fn subject<'a>(run: impl Fn(&FieldSequence, RunLimits) -> Attempt + Sync + 'a) -> Subject<'a> {
    let run = Box::new(move |fields: &FieldSequence, limits| Ok(run(fields, limits)));
    Subject { run, limits: LIMITS, runs_at_once: 1, build: BuildKind::Usual }
}

fn small_inputs(format: Format) -> Stress {
    let shrink_budget = ShrinkBudget { wall_time: ENDLESS, ..SHRINK_BUDGET };
    Stress { shrink_budget, budget: ENDLESS, ..Stress::new(Shape::of(format)) }
}

fn boundary_tests() -> Stress {
    Stress { runs: 1, max_bytes: 300_000, ..small_inputs(Format::Uva) }
}

fn find_and_shrink(stress: &Stress, subject: &Subject) -> Option<Counterexample> {
    let SearchResult::Failed(first) = stress.search(subject, None).unwrap() else { return None };
    Some(stress.shrink(subject, *first, &mut |_, _| Ok(())).unwrap())
}

/// Tries the small inputs on a made-up program, whose runs end as `outcome_of` says.
fn search(
    format: Format,
    outcome_of: impl Fn(&[Grid]) -> RunOutcome + Sync,
) -> Option<Counterexample> {
    find_and_shrink(
        &small_inputs(format),
        &subject(|fields, _| Attempt::of(outcome_of(&fields.grids()))),
    )
}

fn check_solution(wrong: WrongSolution, shape: Shape, fields: &[Grid]) -> Verdict {
    let input = input_text(shape.format, fields);
    let output = wrong.solution(shape).output(fields);
    let options = shape.read_options(1);
    check(Input::slice(&input), Input::slice(&output), &options, Compare::Exact).unwrap()
}

fn counterexample(format: Format, wrong: WrongSolution) -> Counterexample {
    let shape = Shape::of(format);
    search(format, |fields| RunOutcome::Checked(check_solution(wrong, shape, fields)))
        .unwrap_or_else(|| panic!("{format}: {} was not found", wrong.name))
}

fn named(name: &str) -> WrongSolution {
    WrongSolution::all(Format::Uva).into_iter().find(|wrong| wrong.name == name).unwrap()
}

fn crash() -> RunOutcome {
    RunOutcome::Crashed(String::new())
}

#[track_caller]
fn assert_landmark(found: &Counterexample, file: TestFile, offset: u64) -> Part {
    let Some(Cause::Offset(landmark)) = &found.cause else { panic!("{:?}", found.cause) };
    assert_eq!((landmark.file, landmark.offset), (file, offset));
    landmark.part
}
