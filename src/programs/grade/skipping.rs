//! Running a program's tests side by side, and skipping those whose results cannot count.
//!
//! Whether a test is skipped depends only on the results of the tests before it. A test that ran
//! because those were not known yet is dropped afterwards, so the grade is the same however many
//! tests run at once.

use std::sync::{Mutex, PoisonError};

use crate::corpus::score::Scheme;
use crate::model::error::Error;
use crate::pipeline::for_each_in_order;
use crate::programs::judge::attempt::TestResult;
use crate::programs::judge::verdict::RunVerdict;

/// After this many time-outs, a program is taken to loop.
const TIME_OUTS_OF_A_LOOP: usize = 3;

/// When the remaining tests of a program are skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skipping {
    /// Once a program seems to loop, skip the tests that cannot change its score and are no smaller
    /// than one that it looped on.
    Loops,
    /// Skip all tests after the first failure, and with them any points that they would earn.
    AfterFailure,
}

/// The tests that have failed so far. It only grows, so a test that may be skipped stays so.
#[derive(Default)]
struct FailedTests {
    indices: Vec<usize>,
    /// The sizes of those that timed out.
    timed_out_sizes: Vec<u64>,
}

/// How the tests of one program are run.
pub(super) struct TestPlan<'a> {
    pub scheme: &'a Scheme,
    pub test_count: usize,
    pub skipping: Skipping,
    pub tests_at_once: usize,
    /// Gives the size of a test by its index, in any unit.
    pub size_of_test: &'a (dyn Fn(usize) -> u64 + Sync),
}

impl TestPlan<'_> {
    /// Calls `run_test` with the index of each test that is not skipped, and returns the results of
    /// all. `on_result` is told of each result, in the order of the tests.
    pub fn run(
        &self,
        run_test: impl Fn(usize) -> Result<TestResult, Error> + Sync,
        mut on_result: impl FnMut(usize, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Vec<TestResult>, Error> {
        let failed = Mutex::new(FailedTests::default());
        let lock_failed = || failed.lock().unwrap_or_else(PoisonError::into_inner);
        let mut results = Vec::new();

        let work = |test| {
            let is_skipped = self.skips(test, &lock_failed());
            let result = if is_skipped { Ok(TestResult::Skipped) } else { run_test(test) };
            (test, result)
        };
        let tests = 0..self.test_count;
        for_each_in_order(tests, self.tests_at_once, work, |(test, result)| {
            // Only now are the results of all the earlier tests known.
            let mut failed = lock_failed();
            let result = if self.skips(test, &failed) { TestResult::Skipped } else { result? };
            self.record(test, &result, &mut failed);
            on_result(test, &result)?;
            results.push(result);
            Ok(())
        })?;
        Ok(results)
    }

    fn record(&self, test: usize, result: &TestResult, failed: &mut FailedTests) {
        match result.verdict() {
            // A failure that tidying the test would mend must cause no skips.
            _ if result.is_accepted_if_tidied() && self.skipping == Skipping::Loops => {}
            RunVerdict::Accepted | RunVerdict::Skipped => {}
            RunVerdict::TimeLimitExceeded => {
                failed.indices.push(test);
                failed.timed_out_sizes.push((self.size_of_test)(test));
            }
            _ => failed.indices.push(test),
        }
    }

    fn skips(&self, test: usize, failed: &FailedTests) -> bool {
        if self.skipping == Skipping::AfterFailure {
            return !failed.indices.is_empty();
        }

        let seems_to_loop = failed.timed_out_sizes.len() >= TIME_OUTS_OF_A_LOOP;
        if !seems_to_loop || self.scheme.can_change_score(test, &failed.indices) {
            return false;
        }
        let size = (self.size_of_test)(test);
        failed.timed_out_sizes.iter().any(|&timed_out_size| timed_out_size <= size)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::corpus::score::{Case, ScoredSubtask};
    use crate::jobs::check::Verdict;
    use crate::jobs::generate::Random;
    use crate::programs::judge::attempt::{Attempt, RunOutcome};

    /// A test, with what a made-up program does on it.
    struct FakeTest {
        /// The indices of its subtasks.
        subtasks: Vec<usize>,
        size: u64,
        loops: bool,
    }

    impl FakeTest {
        fn result(&self) -> TestResult {
            let outcome = if self.loops {
                RunOutcome::TimedOut(Duration::ZERO)
            } else {
                RunOutcome::Checked(Verdict::ACCEPTED)
            };
            TestResult::Ran(Attempt::of(outcome))
        }
    }

    /// A subtask's points, and whether each of its tests earns them by itself.
    struct FakeSubtask {
        points: f64,
        is_summed: bool,
    }

    fn random_subtasks(random: &mut Random) -> Vec<FakeSubtask> {
        let mut subtasks = Vec::new();
        for _ in 0..random.between(0, 3) {
            let points = random.between(0, 50) as f64;
            subtasks.push(FakeSubtask { points, is_summed: random.between(0, 3) == 0 });
        }
        subtasks
    }

    fn random_tests(random: &mut Random, subtask_count: usize) -> Vec<FakeTest> {
        let mut tests = Vec::new();
        for _ in 0..random.between(1, 20) {
            let mut subtasks = Vec::new();
            for subtask in 0..subtask_count {
                if random.between(0, 2) == 0 {
                    subtasks.push(subtask);
                }
            }
            tests.push(FakeTest {
                subtasks,
                size: random.between(1, 5) as u64,
                loops: random.between(0, 2) == 0,
            });
        }
        tests
    }

    fn scheme_of(subtasks: &[FakeSubtask], tests: &[FakeTest]) -> Scheme {
        let mut scheme = Scheme::without_subtasks(tests.len());
        for (index, &FakeSubtask { points, is_summed }) in subtasks.iter().enumerate() {
            let members = (0..tests.len()).filter(|&test| tests[test].subtasks.contains(&index));
            scheme.subtasks.push(if is_summed {
                ScoredSubtask::sum_of(members.map(|test| Case { test, points }).collect())
            } else {
                ScoredSubtask::all_or_nothing(points, members)
            });
        }
        scheme
    }

    fn verdicts(scheme: &Scheme, tests: &[FakeTest], tests_at_once: usize) -> Vec<RunVerdict> {
        let plan = TestPlan {
            scheme,
            test_count: tests.len(),
            skipping: Skipping::Loops,
            tests_at_once,
            size_of_test: &|test| tests[test].size,
        };
        let results = plan.run(|test| Ok(tests[test].result()), |_, _| Ok(())).unwrap();
        results.iter().map(TestResult::verdict).collect()
    }

    #[test]
    fn a_score_depends_on_neither_the_order_of_tests_nor_how_many_run_at_once() {
        let mut random = Random::new(1);
        let mut skipped = 0;
        for _ in 0..300 {
            let subtasks = random_subtasks(&mut random);
            let mut tests = random_tests(&mut random, subtasks.len());

            let mut scores = Vec::new();
            for _ in 0..3 {
                tests.sort_by_cached_key(|_| random.between(0, 99));
                let scheme = scheme_of(&subtasks, &tests);

                let found = verdicts(&scheme, &tests, 1);
                assert_eq!(found, verdicts(&scheme, &tests, 4));
                skipped += found.iter().filter(|&&verdict| verdict == RunVerdict::Skipped).count();

                let with_skipping = scheme.score(|test| found[test] == RunVerdict::Accepted);
                let without_skipping = scheme.score(|test| !tests[test].loops);
                scores.extend([with_skipping, without_skipping]);
            }
            assert!(scores.iter().all(|score| *score == scores[0]), "{scores:?}");
        }
        assert!(skipped > 100);
    }
}
