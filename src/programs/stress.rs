//! Feeding a program generated input until it fails, and shrinking that input.

use std::time::Duration;

use super::build::built::Built;
use super::judge::Judge;
use super::judge::attempt::Attempt;
use super::judge::likely_cause;
use crate::bugs::designs::{self, Design};
use crate::bugs::grid::{Grid, input_text};
use crate::bugs::shrink::{MAX_RUNS, Shrunk, shrink};
use crate::corpus::{Entry, Shape};
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};

pub(crate) const DEFAULT_RUNS: u64 = 500;
/// How often a failure is run again to see whether it repeats.
const REPEATS: usize = 2;
/// While a time-out is shrunk, a run is given this many times the slowest that passed, but at
/// least [`SHORTEST_TIMEOUT`]. The result is then confirmed at the full limit.
const TIMEOUT_FACTOR: u32 = 10;
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) struct Stress {
    pub shape: Shape,
    pub seed: u64,
    pub runs: u64,
    /// The only input to try, in place of generated ones.
    pub from: Option<Design>,
    pub most_shrink_runs: usize,
    pub observer: Observer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repeatability {
    Repeats,
    /// The same input did not always fail, so it may pass when it is tried again.
    Flaky,
}

#[derive(Debug)]
pub(crate) struct Counterexample {
    /// The run that first failed, from 1, and the name and size of its input.
    pub run: u64,
    pub design: String,
    pub cells_before: usize,
    pub shrink_runs: u64,
    pub is_minimal: bool,
    pub repeatability: Repeatability,
    pub fields: usize,
    pub cells: usize,
    pub input: Vec<u8>,
    pub attempt: Attempt,
}

/// Runs an input, within a shorter time limit if one is given.
type Subject<'a> = dyn FnMut(&[Grid], Option<Duration>) -> Result<Attempt, Error> + 'a;

impl Stress {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            seed: 0,
            runs: DEFAULT_RUNS,
            from: None,
            most_shrink_runs: MAX_RUNS,
            observer: Observer::default(),
        }
    }

    pub fn run(&self, judge: &Judge, program: &Built) -> Result<Option<Counterexample>, Error> {
        self.run_subject(&mut |fields, shorter| {
            let mut judge = judge.clone();
            let timeout = &mut judge.runner.limits.wall_time;
            *timeout = shorter.map_or(*timeout, |shorter| shorter.min(*timeout));
            judge.attempt(
                program,
                &Entry::in_memory("<generated>", input_text(self.shape.format, fields)),
            )
        })
    }

    /// The designs, then each height and width, then random input that grows. Most inputs are
    /// small, since small inputs show most bugs.
    fn inputs(&self) -> impl Iterator<Item = Design> {
        let side = |index: u64| {
            if index % 10 == 9 { 2 + index as usize / 5 } else { 2 + (index as usize / 40).min(18) }
        };
        let (shape, seed, is_generated) = (self.shape, self.seed, self.from.is_none());
        // With large limits there are more heights and widths than runs, so they may use only half
        // of the runs.
        let sides = designs::every_side(shape, seed).take(self.runs.max(DEFAULT_RUNS) as usize / 2);
        let generated = is_generated.then(|| {
            designs::all(shape, seed, None)
                .into_iter()
                .chain(sides)
                .chain(designs::random(shape, seed, None, side))
        });
        self.from.clone().into_iter().chain(generated.into_iter().flatten())
    }

    fn run_subject(&self, subject: &mut Subject) -> Result<Option<Counterexample>, Error> {
        let mut slowest = Duration::ZERO;
        for (run, design) in (1..=self.runs).zip(self.inputs()) {
            self.observer.advance(Progress { done: run - 1, total: Some(self.runs) })?;
            let attempt = subject(&design.fields, None)?;
            if !attempt.outcome.is_accepted() {
                return self.explain(run, design, attempt, slowest, subject).map(Some);
            }
            slowest = slowest.max(attempt.wall_time);
        }
        Ok(None)
    }

    fn explain(
        &self,
        run: u64,
        design: Design,
        first: Attempt,
        slowest: Duration,
        subject: &mut Subject,
    ) -> Result<Counterexample, Error> {
        let (kind, cells_before) = (first.outcome.name(), design.cells());
        let shorter =
            first.outcome.is_too_slow().then(|| SHORTEST_TIMEOUT.max(slowest * TIMEOUT_FACTOR));
        let (mut shrink_runs, original) = (0, (design.fields.clone(), first.output.clone()));
        let mut failure = |fields: &[Grid], shorter| {
            shrink_runs += 1;
            self.observer.advance(Progress { done: shrink_runs, total: None })?;
            subject(fields, shorter)
                .map(|attempt| Some(attempt).filter(|attempt| attempt.outcome.name() == kind))
        };
        let (mut best, mut attempt) = (Shrunk { fields: design.fields, is_minimal: false }, first);
        let mut repeatability = Repeatability::Repeats;
        for _ in 0..REPEATS {
            if failure(&best.fields, shorter)?.is_none() {
                repeatability = Repeatability::Flaky;
            }
        }
        if repeatability == Repeatability::Repeats {
            let shrunk =
                shrink(best.fields.clone(), self.shape, self.most_shrink_runs, &mut |fields| {
                    Ok(failure(fields, shorter)?.is_some())
                })?;
            if shrunk.fields == best.fields {
                best = shrunk;
            } else if let Some(confirmed) = failure(&shrunk.fields, None)? {
                (best, attempt) = (shrunk, confirmed);
            } else if shorter.is_none() {
                repeatability = Repeatability::Flaky;
            }
        }
        let clue = likely_cause::likeness(
            self.shape,
            [(best.fields.clone(), attempt.output.as_deref()), (original.0, original.1.as_deref())]
                .into_iter()
                .filter(|pair| pair.1.is_some()),
        );
        attempt.clues.extend(clue);
        Ok(Counterexample {
            run,
            design: design.name,
            cells_before,
            shrink_runs,
            is_minimal: best.is_minimal,
            repeatability,
            fields: best.fields.len(),
            cells: best.fields.iter().map(|grid| grid.cells.len()).sum(),
            input: input_text(self.shape.format, &best.fields),
            attempt,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bugs::grid::Cell;
    use crate::bugs::wrong::WrongSolution;
    use crate::jobs::check::{Compare, Verdict, check};
    use crate::model::field::Size;
    use crate::model::format::Format;
    use crate::programs::judge::attempt::Outcome;
    use crate::read::Input;

    fn attempt(outcome: Outcome) -> Result<Attempt, Error> {
        Ok(Attempt::of(outcome))
    }

    fn stress(format: Format) -> Stress {
        Stress::new(Shape::of(format))
    }

    fn judged(wrong: WrongSolution, shape: Shape, fields: &[Grid]) -> Verdict {
        let (input, output) =
            (input_text(shape.format, fields), wrong.solution(shape).output(fields));
        check(Input::slice(&input), Input::slice(&output), &shape.read_options(1), Compare::Exact)
            .unwrap()
    }

    fn counterexample(format: Format, wrong: WrongSolution) -> Counterexample {
        let stress = stress(format);
        let found = stress.run_subject(&mut |fields, _| {
            attempt(Outcome::Checked(judged(wrong, stress.shape, fields)))
        });
        found.unwrap().unwrap_or_else(|| panic!("{format}: {} was not found", wrong.name))
    }

    fn named(name: &str) -> WrongSolution {
        WrongSolution::all(Format::Uva).into_iter().find(|wrong| wrong.name == name).unwrap()
    }

    #[test]
    fn every_model_is_found_and_shrunk_in_hundreds_of_runs() {
        for format in Format::DETECTED {
            for wrong in crate::bugs::known_tests::applicable(Shape::of(format), Compare::Exact)
                .into_iter()
                .filter(|wrong| wrong.needs_fields <= 1000)
            {
                let found = counterexample(format, wrong);
                let summary = format!(
                    "{format} {}: {} cells in {} runs",
                    wrong.name, found.cells, found.shrink_runs
                );
                assert!(
                    found.is_minimal
                        && found.repeatability == Repeatability::Repeats
                        && found.shrink_runs < 1000,
                    "{summary}"
                );
                let needs_much = [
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
                assert!(
                    found.cells <= 10
                        || needs_much.iter().any(|start| wrong.name.starts_with(start)),
                    "{summary}"
                );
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
            let fails = |fields: &[Grid]| judged(named(name), shape, fields).finding().is_some();
            for design in designs::random(shape, 1, None, |_| 100)
                .filter(|design| fails(&design.fields))
                .take(5)
            {
                let mut runs = 0;
                let mut counted = |fields: &[Grid]| {
                    runs += 1;
                    Ok(fails(fields))
                };
                let shrunk = shrink(design.fields, shape, MAX_RUNS, &mut counted).unwrap().fields;
                assert_eq!(
                    shrunk.iter().map(|grid| grid.cells.len()).sum::<usize>(),
                    cells,
                    "{name}: {shrunk:?}"
                );
                assert!(runs < 500, "{name}: {runs} runs");
            }
        }
    }

    #[test]
    fn shrinking_keeps_to_the_first_kind_of_failure() {
        // Of the inputs with a 2x2 field, only the designed ones have a mine.
        let mut subject =
            |fields: &[Grid], _| match fields.iter().find(|grid| Size::new(2, 2).fits(grid.size()))
            {
                Some(grid) if grid.count(Cell::Mine) > 0 => attempt(Outcome::TooMuchOutput(0)),
                Some(_) => attempt(Outcome::TimedOut(Duration::ZERO)),
                None => attempt(Outcome::Checked(Verdict::ACCEPTED)),
            };
        let found = stress(Format::Noip).run_subject(&mut subject).unwrap().unwrap();
        assert_eq!((found.attempt.outcome.name(), found.cells), ("output limit exceeded", 4));
        assert_eq!(found.input.iter().filter(|&&byte| byte == b'*').count(), 1);
    }

    #[test]
    fn a_failure_that_does_not_repeat_is_kept_as_it_was() {
        let mut runs = 0;
        let mut subject = |_: &[Grid], _| {
            runs += 1;
            attempt(if runs == 5 {
                Outcome::TooMuchOutput(0)
            } else {
                Outcome::Checked(Verdict::ACCEPTED)
            })
        };
        let found = stress(Format::Uva).run_subject(&mut subject).unwrap().unwrap();
        assert_eq!(
            (found.run, found.repeatability, found.cells),
            (5, Repeatability::Flaky, found.cells_before)
        );
    }
}
