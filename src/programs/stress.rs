//! Feeding a program generated input until it fails, and shrinking that input.

use std::time::Duration;

use super::build::built::Built;
use super::judge::Judge;
use super::judge::attempt::{Attempt, Clue};
use super::judge::likeness::{Observation, similar_wrong_solution};
use super::judge::verdict::RunVerdict;
use crate::bugs::designs::{self, Design};
use crate::bugs::grid::{Grid, input_text};
use crate::bugs::shrink::{DEFAULT_MAX_RUNS, shrink};
use crate::corpus::{Entry, Shape};
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};

pub(crate) const DEFAULT_RUNS: u64 = 500;
/// How often a failure is run again to see whether it repeats.
const REPEATS: usize = 2;
/// While a time-out is shrunk, a run is given this many times the wall time of the slowest that
/// passed, but at least [`MIN_TIMEOUT`]. The result is then confirmed at the full limit.
const TIMEOUT_FACTOR: u32 = 10;
const MIN_TIMEOUT: Duration = Duration::from_secs(1);

/// A search for a small input on which a program fails.
pub(crate) struct Stress {
    pub shape: Shape,
    pub seed: u64,
    /// The maximum number of inputs to try.
    pub runs: u64,
    /// The only input to try, in place of generated ones.
    pub given: Option<GivenInput>,
    pub max_shrink_runs: usize,
    pub observer: Observer,
}

/// An input that was not generated here, such as a test that a program is known to fail.
pub(crate) struct GivenInput {
    pub name: String,
    pub fields: Vec<Grid>,
}

/// What came of shrinking a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shrinking {
    /// No single step leaves a smaller input with the same verdict.
    Minimal,
    /// It stopped early, so a smaller input may fail too.
    Unfinished,
    /// The same input did not always fail, so it was left as it was.
    Flaky,
}

/// An input on which a program fails, and how it was found.
#[derive(Debug)]
pub(crate) struct Counterexample {
    /// The number of the run that first failed, from 1.
    pub run: u64,
    /// The name of that run's input.
    pub original_name: String,
    pub original_cells: usize,
    /// The number of runs after that one.
    pub shrink_runs: u64,
    pub shrinking: Shrinking,
    /// The text of the smallest input that is known to fail.
    pub input: Vec<u8>,
    /// The number of fields in that input.
    pub fields: usize,
    /// The number of cells in all of them.
    pub cells: usize,
    /// The program's run on that input.
    pub attempt: Attempt,
}

/// Runs the program under test on some fields, within a shorter wall time if one is given.
type RunProgram<'a> = dyn FnMut(&[Grid], Option<Duration>) -> Result<Attempt, Error> + 'a;

/// The first run of a search that failed.
struct FirstFailure {
    run: u64,
    input: Design,
    attempt: Attempt,
    /// The greatest wall time of the runs before it.
    slowest_pass: Duration,
}

/// A smaller input than that of the first failure, with the same verdict.
struct SmallerFailure {
    fields: Vec<Grid>,
    attempt: Attempt,
}

impl Stress {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            seed: 0,
            runs: DEFAULT_RUNS,
            given: None,
            max_shrink_runs: DEFAULT_MAX_RUNS,
            observer: Observer::default(),
        }
    }

    /// Returns `None` if `program` is accepted on every input.
    pub fn run(&self, judge: &Judge, program: &Built) -> Result<Option<Counterexample>, Error> {
        self.search(&mut |fields, short_timeout| {
            let mut judge = judge.clone();
            if let Some(timeout) = short_timeout {
                let limits = &mut judge.runner.limits;
                limits.wall_time = limits.wall_time.min(timeout);
            }
            let input = Entry::in_memory("<generated>", input_text(self.shape.format, fields));
            judge.attempt(program, &input)
        })
    }

    fn search(&self, run_program: &mut RunProgram) -> Result<Option<Counterexample>, Error> {
        let mut slowest_pass = Duration::ZERO;
        for (run, input) in (1..=self.runs).zip(self.inputs()) {
            self.observer.report_or_cancel(Progress { done: run - 1, total: Some(self.runs) })?;
            let attempt = run_program(&input.fields, None)?;
            if !attempt.outcome.is_accepted() {
                let failure = FirstFailure { run, input, attempt, slowest_pass };
                return self.counterexample(failure, run_program).map(Some);
            }
            slowest_pass = slowest_pass.max(attempt.wall_time);
        }
        Ok(None)
    }

    /// The given input, or else the designed tests, then each height and width, and then random
    /// inputs without end.
    fn inputs(&self) -> Box<dyn Iterator<Item = Design>> {
        if let Some(given) = &self.given {
            return Box::new(std::iter::once(Design {
                name: given.name.clone(),
                purpose: String::new(),
                fields: given.fields.clone(),
                generated: None,
            }));
        }

        let designed = designs::all(self.shape, self.seed, None);
        // With large limits there are more heights and widths than runs, so they may use only half
        // of the runs.
        let max_sides = self.runs.max(DEFAULT_RUNS) as usize / 2;
        let sides = designs::every_side(self.shape, self.seed).take(max_sides);
        let random = designs::random(self.shape, self.seed, None, max_random_side);
        Box::new(designed.into_iter().chain(sides).chain(random))
    }

    /// Shrinks the `first` failure, and looks for a wrong solution that explains it.
    fn counterexample(
        &self,
        first: FirstFailure,
        run_program: &mut RunProgram,
    ) -> Result<Counterexample, Error> {
        let mut reruns = Reruns {
            run_program,
            verdict: first.attempt.outcome.verdict(),
            observer: &self.observer,
            count: 0,
        };
        let (shrinking, smaller) = self.shrink_failure(&first, &mut reruns)?;
        let clue = self.similar_wrong_solution(&first, smaller.as_ref());

        let original_cells = first.input.cells();
        let (fields, mut attempt) = match smaller {
            Some(smaller) => (smaller.fields, smaller.attempt),
            None => (first.input.fields, first.attempt),
        };
        attempt.clues.extend(clue);

        Ok(Counterexample {
            run: first.run,
            original_name: first.input.name,
            original_cells,
            shrink_runs: reruns.count,
            shrinking,
            input: input_text(self.shape.format, &fields),
            fields: fields.len(),
            cells: count_cells(&fields),
            attempt,
        })
    }

    /// Returns how shrinking went, and the smaller input if one is confirmed to fail.
    fn shrink_failure(
        &self,
        first: &FirstFailure,
        reruns: &mut Reruns,
    ) -> Result<(Shrinking, Option<SmallerFailure>), Error> {
        let original = &first.input.fields;
        let short_timeout = first.short_timeout();
        if !reruns.always_fails(original, short_timeout)? {
            return Ok((Shrinking::Flaky, None));
        }

        let mut fails = |fields: &[Grid]| Ok(reruns.same_failure(fields, short_timeout)?.is_some());
        let shrunk = shrink(original.clone(), self.shape, self.max_shrink_runs, &mut fails)?;
        let shrinking = if shrunk.is_minimal { Shrinking::Minimal } else { Shrinking::Unfinished };
        if shrunk.fields == *original {
            return Ok((shrinking, None));
        }

        Ok(match reruns.same_failure(&shrunk.fields, None)? {
            Some(attempt) => (shrinking, Some(SmallerFailure { fields: shrunk.fields, attempt })),
            // The smaller input was too slow only for the short timeout.
            None if short_timeout.is_some() => (Shrinking::Unfinished, None),
            None => (Shrinking::Flaky, None),
        })
    }

    /// Names a wrong solution that has the program's wrong outputs, on both inputs.
    fn similar_wrong_solution(
        &self,
        first: &FirstFailure,
        smaller: Option<&SmallerFailure>,
    ) -> Option<Clue> {
        let mut observations = Vec::new();
        if let Some(smaller) = smaller {
            observations.extend(observe_wrong_output(&smaller.fields, &smaller.attempt));
        }
        observations.extend(observe_wrong_output(&first.input.fields, &first.attempt));
        similar_wrong_solution(self.shape, observations)
    }
}

impl FirstFailure {
    /// The wall time for the runs that shrink a time-out. Other failures keep the full limit.
    fn short_timeout(&self) -> Option<Duration> {
        if !self.attempt.outcome.is_too_slow() {
            return None;
        }
        Some(MIN_TIMEOUT.max(self.slowest_pass * TIMEOUT_FACTOR))
    }
}

/// Runs a program again after its first failure, and counts those runs.
struct Reruns<'a, 'program> {
    run_program: &'a mut RunProgram<'program>,
    /// Only a run with this verdict counts as the same failure.
    verdict: RunVerdict,
    observer: &'a Observer,
    count: u64,
}

impl Reruns<'_, '_> {
    /// Runs the program on `fields`, and returns the attempt if it fails as the first one did.
    fn same_failure(
        &mut self,
        fields: &[Grid],
        timeout: Option<Duration>,
    ) -> Result<Option<Attempt>, Error> {
        self.count += 1;
        self.observer.report_or_cancel(Progress { done: self.count, total: None })?;
        let attempt = (self.run_program)(fields, timeout)?;
        if attempt.outcome.verdict() == self.verdict { Ok(Some(attempt)) } else { Ok(None) }
    }

    /// Whether the failure comes back in each of [`REPEATS`] runs.
    fn always_fails(&mut self, fields: &[Grid], timeout: Option<Duration>) -> Result<bool, Error> {
        let mut failures = 0;
        for _ in 0..REPEATS {
            if self.same_failure(fields, timeout)?.is_some() {
                failures += 1;
            }
        }
        Ok(failures == REPEATS)
    }
}

/// The maximum height and width in the random input with this `index`.
///
/// Small inputs show most bugs, so the sides grow slowly from 2 to 20. Every tenth input grows
/// faster, and without that bound.
fn max_random_side(index: u64) -> usize {
    let index = index as usize;
    let is_large = index % 10 == 9;
    if is_large { 2 + index / 5 } else { (2 + index / 40).min(20) }
}

/// Pairs `fields` with the wrong output of `attempt`, if that was kept.
fn observe_wrong_output<'a>(fields: &[Grid], attempt: &'a Attempt) -> Option<Observation<'a>> {
    let output = attempt.wrong_output.as_deref()?;
    Some(Observation { fields: fields.to_vec(), wrong_output: Some(output) })
}

fn count_cells(fields: &[Grid]) -> usize {
    fields.iter().map(|grid| grid.cells.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bugs::grid::Cell;
    use crate::bugs::known_tests::applicable;
    use crate::bugs::wrong::WrongSolution;
    use crate::jobs::check::{Compare, Verdict, check};
    use crate::model::field::Size;
    use crate::model::format::Format;
    use crate::programs::judge::attempt::RunOutcome;
    use crate::read::Input;

    const ACCEPTED: RunOutcome = RunOutcome::Checked(Verdict::ACCEPTED);
    /// The wrong solutions whose names start like this cannot be caught with ten cells.
    const NEED_LARGE_INPUT: [&str; 11] = [
        "no-room",
        "no-carry",
        "rows-in",
        "two-digit",
        "short-mine",
        "few-",
        "leftover-far",
        "100-",
        "byte-",
        "three-digit",
        "row-count",
    ];

    /// Stresses a made-up program, whose runs end as `outcome_of` says.
    fn search(
        format: Format,
        mut outcome_of: impl FnMut(&[Grid]) -> RunOutcome,
    ) -> Option<Counterexample> {
        let stress = Stress::new(Shape::of(format));
        stress.search(&mut |fields, _timeout| Ok(Attempt::of(outcome_of(fields)))).unwrap()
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

    #[test]
    #[ignore = "slow"]
    fn every_wrong_solution_is_found_and_shrunk_in_hundreds_of_runs() {
        for format in Format::DETECTED {
            for wrong in applicable(Shape::of(format), Compare::Exact) {
                if wrong.min_fields > 1000 {
                    continue;
                }
                let found = counterexample(format, wrong);
                let name = wrong.name;
                let summary =
                    format!("{format} {name}: {} cells in {} runs", found.cells, found.shrink_runs);

                assert_eq!(found.shrinking, Shrinking::Minimal, "{summary}");
                assert!(found.shrink_runs < 1000, "{summary}");
                let may_be_large = NEED_LARGE_INPUT.iter().any(|start| name.starts_with(start));
                assert!(found.cells <= 10 || may_be_large, "{summary}");
            }
        }
    }

    #[test]
    fn the_smallest_inputs_are_reached() {
        let input =
            |name| String::from_utf8(counterexample(Format::Uva, named(name)).input).unwrap();
        assert_eq!(input("never-prints-8"), "3 3\n***\n*.*\n***\n0 0\n");
        assert_eq!(input("leftover-mines"), "2 1\n.\n*\n1 1\n.\n0 0\n");
        assert_eq!(input("one-digit-label"), "1 1\n.\n".repeat(10) + "0 0\n");
    }

    #[test]
    fn large_random_failures_shrink_as_far_as_designed_ones() {
        let shape = Shape::of(Format::Uva);
        for (name, cells) in [("never-prints-8", 9), ("leftover-mines", 3), ("misses-up-left", 4)] {
            let fails = |fields: &[Grid]| !check_solution(named(name), shape, fields).is_accepted();
            let large_inputs = designs::random(shape, 1, None, |_index| 100);

            for design in large_inputs.filter(|design| fails(&design.fields)).take(5) {
                let mut runs = 0;
                let mut count_and_run = |fields: &[Grid]| {
                    runs += 1;
                    Ok(fails(fields))
                };
                let shrunk =
                    shrink(design.fields, shape, DEFAULT_MAX_RUNS, &mut count_and_run).unwrap();
                assert_eq!(count_cells(&shrunk.fields), cells, "{name}: {:?}", shrunk.fields);
                assert!(runs < 500, "{name}: {runs} runs");
            }
        }
    }

    #[test]
    fn shrinking_keeps_to_the_first_kind_of_failure() {
        // Of the inputs with a 2x2 field, only the designed ones have a mine.
        let outcome_of =
            |fields: &[Grid]| match fields.iter().find(|grid| Size::new(2, 2).fits(grid.size())) {
                Some(grid) if grid.count(Cell::Mine) > 0 => RunOutcome::TooMuchOutput(0),
                Some(_) => RunOutcome::TimedOut(Duration::ZERO),
                None => ACCEPTED,
            };
        let found = search(Format::Noip, outcome_of).unwrap();

        assert_eq!(found.attempt.outcome.verdict(), RunVerdict::OutputLimitExceeded);
        assert_eq!(found.cells, 4);
        assert_eq!(found.input.iter().filter(|&&byte| byte == b'*').count(), 1);
    }

    #[test]
    fn a_failure_that_does_not_repeat_is_kept_as_it_was() {
        let mut runs = 0;
        let fails_once = |_: &[Grid]| {
            runs += 1;
            if runs == 5 { RunOutcome::TooMuchOutput(0) } else { ACCEPTED }
        };
        let found = search(Format::Uva, fails_once).unwrap();

        assert_eq!(found.run, 5);
        assert_eq!(found.shrinking, Shrinking::Flaky);
        assert_eq!(found.cells, found.original_cells);
    }
}
