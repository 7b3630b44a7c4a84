//! Running one program on every test of a dataset.

pub(crate) mod choice;
pub(crate) mod skipping;

use std::time::Duration;

use self::choice::{Choice, TRIAL_TESTS, Trial};
use self::skipping::{Skipping, TestPlan};
use super::build::builder::Builder;
use super::build::built::Built;
use super::build::program::{Program, Student};
use super::judge::Judge;
use super::judge::attempt::{Attempt, Clue, Outcome, TestResult};
use super::judge::likely_cause;
use super::stress::{Counterexample, Stress};
use crate::bugs::designs::Design;
use crate::bugs::grid::{Grid, read_fields};
use crate::corpus::score::Score;
use crate::corpus::{ScoredSet, Test};
use crate::model::error::Error;
use crate::read::ReadOptions;

/// The wrong solutions are run on this many tests at most, of up to this many cells each.
const TESTS_COMPARED: usize = 24;
const CELLS_COMPARED: u64 = 20_000;
/// A failed test of up to this many cells is shrunk, in up to this many runs.
const CELLS_SHRUNK: u64 = 1 << 20;
const SHRINK_RUNS: usize = 200;

#[derive(Clone, Copy)]
pub(crate) struct Grader<'a> {
    /// The judge for the test with an index, which has that test's format, comparison and limits.
    pub judge_of_test: &'a (dyn Fn(usize) -> Judge + Sync),
    pub dataset: &'a ScoredSet,
    pub compiler: Builder<'a>,
    /// Make a small input of the first test that fails.
    pub shrinks: bool,
    pub skipping: Skipping,
    /// How many times each test is run.
    pub repeat: u32,
    /// How many tests run at once.
    pub width: usize,
}

#[derive(Debug)]
pub(crate) struct Grade {
    /// One for each test. There are none if the program could not be built or started.
    pub results: Vec<TestResult>,
    /// Why that is.
    pub obstacle: Option<Obstacle>,
    /// It is `None` for a program that was not run. That is no fault of its author's, so it is never zero.
    pub score: Option<Score>,
}

#[derive(Debug)]
pub(crate) enum Obstacle {
    CompileError(Attempt),
    /// It cannot be told what to run. The notes say why.
    Unclear,
    /// The system failed, or lacks a compiler.
    Failure(Error),
}

pub(crate) struct Graded {
    pub name: String,
    pub student: Student,
    /// The source that the program starts at, within its submission.
    pub entry: String,
    pub notes: Vec<String>,
    pub compiler_warnings: Vec<u8>,
    pub grade: Grade,
    /// Its first failure, made small, if that was asked for.
    pub shrunk: Option<Counterexample>,
}

impl Grade {
    pub fn is_accepted(&self) -> bool {
        self.obstacle.is_none() && self.results.iter().all(TestResult::is_accepted)
    }

    /// The first attempt that failed, with the index of its test if it got that far.
    pub fn first_failure(&self) -> Option<(Option<usize>, &Attempt)> {
        let failed = self.results.iter().enumerate().find_map(|(index, result)| {
            Some((Some(index), result.attempt().filter(|_| !result.is_accepted())?))
        });
        if let Some(Obstacle::CompileError(attempt)) = &self.obstacle {
            Some((None, attempt))
        } else {
            failed
        }
    }

    pub fn verdict(&self) -> &'static str {
        let other = self.results.iter().find(|result| !result.is_accepted()).map(TestResult::name);
        let failure = self.first_failure().map(|(_, attempt)| attempt.outcome.name());
        failure.or(other).unwrap_or(if self.obstacle.is_some() { "not run" } else { "accepted" })
    }

    pub fn passed(&self) -> usize {
        self.results.iter().filter(|result| result.is_accepted()).count()
    }

    pub fn skipped(&self) -> usize {
        self.results.iter().filter(|result| matches!(result, TestResult::Skipped)).count()
    }

    fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.results.iter().filter_map(TestResult::attempt)
    }

    /// The most that any one test took.
    pub fn cpu_time(&self) -> Duration {
        self.attempts().map(|attempt| attempt.cpu_time).max().unwrap_or_default()
    }

    pub fn wall_time(&self) -> Duration {
        self.attempts().map(|attempt| attempt.wall_time).max().unwrap_or_default()
    }

    pub fn memory(&self) -> u64 {
        self.attempts().map(|attempt| attempt.memory).max().unwrap_or_default()
    }
}

impl Grader<'_> {
    /// Builds `program` and runs it. `each` is told of every result, in the order of the tests.
    pub fn grade(
        self,
        program: &Program,
        each: impl FnMut(&Test, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Graded, Error> {
        let Choice { best, notes, .. } = self.compiler.build(program)?.choose(|| self.trials())?;
        let unclear = Graded { notes, ..self.without_runs(program, Obstacle::Unclear) };
        Ok(match best.into_iter().next() {
            None => unclear,
            Some((entry, Err(report))) => Graded {
                entry,
                notes: unclear.notes,
                ..self.without_runs(program, Obstacle::CompileError(Attempt::compile_error(report)))
            },
            Some((entry, Ok(built))) => {
                let grade = self.run_tests(&built, each)?;
                let shrunk = if self.shrinks { self.shrink(&built, &grade)? } else { None };
                Graded { entry, grade, shrunk, compiler_warnings: built.warnings, ..unclear }
            }
        })
    }

    /// The smallest tests.
    fn trials(self) -> Vec<Trial> {
        let tests = &self.dataset.set.tests;
        let mut indices: Vec<usize> = (0..tests.len()).collect();
        indices.sort_by_cached_key(|&index| tests[index].input.stored_len());
        let trial = |index: usize| Trial {
            judge: (self.judge_of_test)(index),
            input: tests[index].input.clone(),
        };
        indices.into_iter().take(TRIAL_TESTS).map(trial).collect()
    }

    pub fn without_runs(self, program: &Program, obstacle: Obstacle) -> Graded {
        let score = matches!(obstacle, Obstacle::CompileError(_))
            .then(|| self.dataset.scheme.score(|_| false));
        let notes = if let Obstacle::Failure(error) = &obstacle {
            vec![error.message().to_owned()]
        } else {
            Vec::new()
        };
        let (name, student) = (program.name.clone(), program.student.clone().unwrap_or_default());
        let grade = Grade { results: Vec::new(), obstacle: Some(obstacle), score };
        Graded {
            name,
            student,
            entry: String::new(),
            notes,
            compiler_warnings: Vec::new(),
            grade,
            shrunk: None,
        }
    }

    fn shrink(self, program: &Built, grade: &Grade) -> Result<Option<Counterexample>, Error> {
        // Shrinking a run that passes a limit would cost that limit again and again.
        let Some((Some(index), Attempt { outcome: Outcome::Checked(_) | Outcome::Crashed(_), .. })) =
            grade.first_failure()
        else {
            return Ok(None);
        };
        let test = &self.dataset.set.tests[index];
        let Some(fields) = self.fields(test, CELLS_SHRUNK) else { return Ok(None) };
        let from =
            Some(Design { stream: None, name: test.name.clone(), purpose: String::new(), fields });
        Stress {
            from,
            most_shrink_runs: SHRINK_RUNS,
            ..Stress::new(self.dataset.rules[index].shape)
        }
        .run(&(self.judge_of_test)(index), program)
    }

    fn run_tests(
        self,
        program: &Built,
        mut each: impl FnMut(&Test, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Grade, Error> {
        let tests = &self.dataset.set.tests;
        let size =
            |test: usize| (self.judge_of_test)(test).most_output(&tests[test].input).unwrap_or(0);
        let plan = TestPlan {
            scheme: &self.dataset.scheme,
            skipping: self.skipping,
            width: self.width,
            size: &size,
        };
        let mut results =
            plan.run(|test| self.test(program, test), |test, result| each(&tests[test], result))?;
        self.add_likeness(&mut results);
        Ok(Grade {
            score: Some(self.dataset.scheme.score(|test| results[test].is_accepted())),
            results,
            obstacle: None,
        })
    }

    /// The first run that fails, or else the slowest.
    fn test(self, program: &Built, index: usize) -> Result<TestResult, Error> {
        let judge = (self.judge_of_test)(index);
        let input = &self.dataset.set.tests[index].input;
        let mut slowest: Option<Attempt> = None;
        for _ in 0..self.repeat.max(1) {
            let mut attempt = match judge.attempt(program, input) {
                Err(error) if error.io_error().is_none() => {
                    return Ok(TestResult::Malformed(error));
                }
                attempt => attempt?,
            };
            if !attempt.outcome.is_accepted() {
                attempt.clues.extend(slowest.map(|_| Clue::Flaky));
                return Ok(TestResult::Ran(attempt));
            }
            slowest =
                slowest.filter(|slowest| slowest.cpu_time > attempt.cpu_time).or(Some(attempt));
        }
        Ok(slowest.map_or(TestResult::Skipped, TestResult::Ran))
    }

    /// The fields of a test, if it is small enough to simulate or shrink.
    fn fields(self, test: &Test, most_cells: u64) -> Option<Vec<Grid>> {
        let options = ReadOptions { threads: 1, ..ReadOptions::default() };
        test.input
            .with_input(|input| read_fields(input, &options, most_cells))
            .ok()
            .map(|(_, fields)| fields)
    }

    fn add_likeness(self, results: &mut [TestResult]) {
        let Some(first) = results.iter().position(|result| !result.is_accepted()) else { return };
        let mut pairs: Vec<_> = self
            .dataset
            .set
            .tests
            .iter()
            .zip(&*results)
            .filter_map(|(test, result)| Some((test, result.attempt()?)))
            .collect();
        let shape = self.dataset.rules[first].shape;
        pairs.retain(|(test, _)| test.input.format == Some(shape.format));
        pairs.retain(|(_, attempt)| attempt.output.is_some() || attempt.outcome.is_accepted());
        // Failures rule out most wrong solutions at once, so they come first.
        pairs.sort_by_key(|(_, attempt)| attempt.output.is_none());
        let small = pairs.into_iter().filter_map(|(test, attempt)| {
            Some((self.fields(test, CELLS_COMPARED)?, attempt.output.as_deref()))
        });
        let clue = likely_cause::likeness(shape, small.take(TESTS_COMPARED));
        if let TestResult::Ran(attempt @ Attempt { outcome: Outcome::Checked(_), .. }) =
            &mut results[first]
        {
            attempt.clues.extend(clue);
        }
    }
}
