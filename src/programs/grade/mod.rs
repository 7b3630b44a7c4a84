//! Building one program, and running it on every test of a dataset.

mod behaviour;
pub(crate) mod choice;
mod doubt;
mod ending;
mod evidence;
mod io_search;
mod probe;
pub(crate) mod record;
mod role;
mod same_score;
pub(crate) mod skipping;

use std::collections::HashSet;
use std::time::Duration;

use self::choice::{Choice, Chosen, IoRule};
use self::record::{Failure, Grade, Graded, Obstacle};
use self::skipping::{Skipping, TestPlan};
use super::build::builder::Builder;
use super::build::built::{BuildFailure, Built, EntryPoint};
use super::build::program::Program;
use super::judge::Judge;
use super::judge::attempt::{Attempt, Clue, RunOutcome, TestResult};
use super::judge::likeness::{Observation, similar_wrong_solution};
use super::judge::verdict::RunVerdict;
use super::run::excuse::{self, Excuse};
use super::stress::shrinking::Counterexample;
use super::stress::subject::{BuildKind, Subject};
use super::stress::{GivenInput, SearchResult, ShrinkBudget, Stress};
use crate::bugs::grid::{Grid, read_fields};
use crate::bugs::sequence::FieldSequence;
use crate::corpus::score::{NoScore, Score};
use crate::corpus::{ScoredSet, Shape, Test, TestText};
use crate::model::error::Error;
use crate::read::ReadOptions;

/// The maximum number of tests on which a program is compared with the wrong solutions.
const MAX_COMPARED_TESTS: usize = 24;
/// The maximum number of cells in each of those tests.
const MAX_COMPARED_CELLS: u64 = 20_000;
/// The maximum number of cells in a failed test that is shrunk.
const MAX_SHRUNK_CELLS: u64 = 1 << 20;
/// Shrinking it is limited by runs alone, so that a page is the same on a slow machine.
const SHRINK_BUDGET: ShrinkBudget = ShrinkBudget { runs: 200, wall_time: Duration::MAX };

/// Grades programs on one dataset.
#[derive(Clone, Copy)]
pub(crate) struct Grader<'a> {
    pub dataset: &'a ScoredSet,
    /// The judge for the problem as a whole.
    pub overall_judge: &'a Judge,
    /// Gives the judge for a test's index, which has that test's format, comparison and limits.
    pub judge_of_test: &'a (dyn Fn(usize) -> Judge + Sync),
    /// The tests that are not in canonical form, if nothing says whether programs must take them
    /// as they are. A program that fails one is also run on its tidied text.
    pub untidy_tests: &'a HashSet<usize>,
    pub builder: Builder<'a>,
    pub io_rule: &'a IoRule,
    pub skipping: Skipping,
    pub runs_per_test: u32,
    pub tests_at_once: usize,
    /// Whether the first test that fails is shrunk to a small input.
    pub shrinks_first_failure: bool,
}

impl Grader<'_> {
    /// Builds `program` and runs it. `on_result` is told of each result, in the order of the tests.
    pub fn grade(
        self,
        program: &Program,
        on_result: impl FnMut(&Test, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Graded, Error> {
        let candidates = self.builder.build(program)?;
        let entry_points = candidates.entries.iter().map(|entry| entry.name.clone()).collect();

        let shape = self.dataset.overall.shape;
        let graded = match choice::choose(candidates, self.overall_judge, shape, self.io_rule)? {
            Choice::Judge(chosen) => self.grade_chosen(program, chosen, on_result)?,
            Choice::NotRun { notes, remedy } => Graded::not_run(program, notes, remedy),
            Choice::Review { notes } => Graded::for_review(program, notes),
        };
        Ok(Graded { entry_points, ..graded })
    }

    fn grade_chosen(
        self,
        program: &Program,
        chosen: Chosen,
        mut on_result: impl FnMut(&Test, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Graded, Error> {
        let Chosen { entries, notes } = chosen;
        let mut all = Vec::new();
        for entry in &entries {
            all.push(self.grade_entry(program, entry, &mut on_result)?);
        }
        let Some(index) = same_score::representative(&all) else {
            let mut review = same_score::review(program, &all);
            review.notes.extend(notes);
            return Ok(review);
        };

        let lenient = all[index].grade.score_if_lenient;
        let agree_if_lenient = all.iter().all(|other| other.grade.score_if_lenient == lenient);
        let mut graded = all.swap_remove(index);
        if !agree_if_lenient {
            graded.grade.score_if_lenient = None;
        }
        graded.notes.extend(notes);
        if self.shrinks_first_failure
            && let Ok(built) = &entries[index].compiled
        {
            graded.shrunk = self.shrink_first_failure(built, &graded.grade)?;
        }
        Ok(graded)
    }

    /// The record that `program` would have if `entry` were its only entry point.
    fn grade_entry(
        self,
        program: &Program,
        entry: &EntryPoint,
        on_result: impl FnMut(&Test, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Graded, Error> {
        let mut graded = match &entry.compiled {
            Err(BuildFailure { excuse: Some(excuse), .. }) => {
                Graded::excused(program, excuse.clone())
            }
            Err(failure) => Graded::new(program, self.compile_error(failure), Vec::new()),
            Ok(built) => {
                let grade = self.run_tests(built, on_result)?;
                match excuse_for_failures(built, &grade, self.io_rule) {
                    Some(excuse) => Graded::excused(program, excuse),
                    None => Graded {
                        io: Some(built.executable.io.clone()),
                        compiler_warnings: built.warnings.clone(),
                        ..Graded::new(program, grade, Vec::new())
                    },
                }
            }
        };
        graded.entry.clone_from(&entry.name);
        Ok(graded)
    }

    /// A program that does not compile has a score, as if it had failed every test.
    fn compile_error(self, failure: &BuildFailure) -> Grade {
        let obstacle = Some(Obstacle::CompileError(Attempt::compile_error(failure.report.clone())));
        Grade { obstacle, ..Grade::new(Vec::new(), self.dataset.scheme.zero()) }
    }

    fn run_tests(
        self,
        program: &Built,
        mut on_result: impl FnMut(&Test, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Grade, Error> {
        let tests = &self.dataset.set.tests;
        // The limit on output grows with the cells of a test, however the test is stored.
        let size_of_test = |index: usize| {
            (self.judge_of_test)(index).max_output_bytes(&tests[index].input).unwrap_or(0)
        };
        let plan = TestPlan {
            scheme: &self.dataset.scheme,
            test_count: tests.len(),
            skipping: self.skipping,
            tests_at_once: self.tests_at_once,
            size_of_test: &size_of_test,
        };

        let mut results = plan.run(
            |index| self.run_test(program, index),
            |index, result| on_result(&tests[index], result),
        )?;
        self.name_similar_wrong_solution(&mut results);

        let score = self.score(&results);
        let score_if_lenient = match &score {
            Ok(actual) => self.score_if_lenient(&results, actual),
            Err(_) => None,
        };
        Ok(Grade { score_if_lenient, ..Grade::new(results, score) })
    }

    /// The score if presentation errors were forgiven, where that is known and is above `actual`.
    fn score_if_lenient(self, results: &[TestResult], actual: &Score) -> Option<f64> {
        if results.iter().any(|result| result.verdict() == RunVerdict::Skipped) {
            return None;
        }
        let is_forgiven = |index: usize| {
            matches!(results[index].verdict(), RunVerdict::Accepted | RunVerdict::PresentationError)
        };
        let lenient = self.dataset.scheme.score(is_forgiven).ok()?.out_of_100;
        if lenient > actual.out_of_100 { Some(lenient) } else { None }
    }

    fn score(self, results: &[TestResult]) -> Result<Score, NoScore> {
        let scheme = &self.dataset.scheme;
        let as_stored = scheme.score(|index| results[index].is_accepted())?;
        let if_tidied = scheme.score(|index| results[index].is_accepted_if_tidied())?;
        if as_stored != if_tidied {
            return Err(NoScore::UntidyTests);
        }
        Ok(as_stored)
    }

    /// Runs one test as often as is asked. The result is the first run that fails, or else the
    /// slowest.
    fn run_test(self, program: &Built, index: usize) -> Result<TestResult, Error> {
        let judge = (self.judge_of_test)(index);
        let input = &self.dataset.set.tests[index].input;

        let mut slowest: Option<Attempt> = None;
        for _ in 0..self.runs_per_test.max(1) {
            let mut attempt = match judge.attempt(program, input) {
                Ok(attempt) => attempt,
                Err(error) if error.io_error().is_some() => return Err(error),
                Err(error) => return Ok(TestResult::Malformed(error)),
            };

            if !attempt.outcome.is_accepted() {
                let has_passed_before = slowest.is_some();
                if has_passed_before {
                    attempt.clues.push(Clue::Flaky);
                } else if self.untidy_tests.contains(&index) {
                    let tidying = Judge { test_text: TestText::Tidied, ..judge };
                    if tidying.attempt(program, input)?.outcome.is_accepted() {
                        attempt.clues.push(Clue::PassesIfTidied);
                    }
                }
                return Ok(TestResult::Ran(attempt));
            }
            if slowest.as_ref().is_none_or(|slowest| attempt.cpu_time >= slowest.cpu_time) {
                slowest = Some(attempt);
            }
        }
        Ok(slowest.map_or(TestResult::Skipped, TestResult::Ran))
    }

    /// If the first test that is not accepted has a wrong output, adds a clue to it that names a
    /// built-in wrong solution with the same outputs.
    fn name_similar_wrong_solution(self, results: &mut [TestResult]) {
        let Some(first) = results.iter().position(|result| !result.is_accepted()) else { return };
        let clue = self.similar_wrong_solution(self.dataset.rules[first].shape, results);

        if let Some(clue) = clue
            && let TestResult::Ran(attempt) = &mut results[first]
            && matches!(attempt.outcome, RunOutcome::Checked(_))
        {
            attempt.clues.push(clue);
        }
    }

    /// Compares the program with the wrong solutions, on the small tests in the format of `shape`.
    fn similar_wrong_solution(self, shape: Shape, results: &[TestResult]) -> Option<Clue> {
        let mut comparable = Vec::new();
        for (test, result) in self.dataset.set.tests.iter().zip(results) {
            let Some(attempt) = result.attempt() else { continue };
            let is_output_known = attempt.wrong_output.is_some() || attempt.outcome.is_accepted();
            if is_output_known && test.input.format == Some(shape.format) {
                comparable.push((test, attempt));
            }
        }
        // Failures rule out most wrong solutions at once, so they come first.
        comparable.sort_by_key(|(_, attempt)| attempt.wrong_output.is_none());

        // A test is read only when it is needed.
        let observations = comparable.into_iter().filter_map(|(test, attempt)| {
            let fields = fields_of_small_test(test, MAX_COMPARED_CELLS)?;
            Some(Observation { fields, wrong_output: attempt.wrong_output.as_deref() })
        });
        similar_wrong_solution(shape, observations.take(MAX_COMPARED_TESTS))
    }

    fn shrink_first_failure(
        self,
        program: &Built,
        grade: &Grade,
    ) -> Result<Option<Counterexample>, Error> {
        let Some(Failure { test: Some(index), attempt }) = grade.first_failure() else {
            return Ok(None);
        };
        // Shrinking a run that passes a limit would cost that limit again and again.
        if !matches!(attempt.outcome, RunOutcome::Checked(_) | RunOutcome::Crashed(_)) {
            return Ok(None);
        }
        let test = &self.dataset.set.tests[index];
        let Some(fields) = fields_of_small_test(test, MAX_SHRUNK_CELLS) else { return Ok(None) };

        let shape = self.dataset.rules[index].shape;
        let fields = FieldSequence::of_grids(shape, &fields);
        let stress = Stress {
            given: Some(GivenInput { name: test.name.clone(), fields }),
            shrink_budget: SHRINK_BUDGET,
            ..Stress::new(shape)
        };
        let judge = (self.judge_of_test)(index);
        let subject = Subject::new(&judge, program, BuildKind::Usual);
        match stress.search(&subject, None)? {
            SearchResult::Failed(first) => {
                Ok(Some(stress.shrink(&subject, *first, &mut |_, _| Ok(()))?))
            }
            SearchResult::Accepted(_) => Ok(None),
        }
    }
}

/// Why this machine is at fault for a failure of `program`, if it is. The user's own command is
/// taken as it is.
fn excuse_for_failures(program: &Built, grade: &Grade, io_rule: &IoRule) -> Option<Excuse> {
    if program.language.is_none() && !program.executable.invocation.is_confined {
        return None;
    }
    for attempt in grade.attempts().filter(|attempt| !attempt.outcome.is_accepted()) {
        let mut excuse = program.excuse_for_failure(&attempt.stderr);
        // A program that is held to one way of input must do without any other file.
        if excuse.is_none() && matches!(io_rule, IoRule::Detected) {
            excuse = excuse::for_missing_data(&attempt.stderr);
        }
        if excuse.is_some() {
            return excuse;
        }
    }
    None
}

/// The fields of `test`, unless it has more than `max_cells` or cannot be read.
fn fields_of_small_test(test: &Test, max_cells: u64) -> Option<Vec<Grid>> {
    let options = ReadOptions { threads: 1, ..ReadOptions::default() };
    let (_format, fields) =
        test.input.with_input(|input| read_fields(input, &options, max_cells)).ok()?;
    Some(fields)
}
