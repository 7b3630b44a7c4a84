//! Running a program's tests side by side, and skipping those whose results cannot count.
//!
//! Whether a test is skipped depends only on the results of the tests before it. A test that ran
//! because those were not known yet is dropped afterwards, so the grade is the same at any width.

use std::sync::{Mutex, PoisonError};

use crate::corpus::score::Scheme;
use crate::model::error::Error;
use crate::pipeline::for_each_in_order;
use crate::programs::judge::attempt::TestResult;

/// After this many time-outs, a program is taken to loop.
const TIME_OUTS_OF_A_LOOP: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skipping {
    /// Once a program seems to loop, skip the tests that cannot change its score and are no smaller
    /// than one that it looped on.
    Loops,
    /// Skip all tests after the first failure, and with them any points that they would earn.
    AfterFailure,
}

/// The results so far. Once it allows a test to be skipped, it always will.
#[derive(Default)]
struct History {
    failed: Vec<usize>,
    /// The sizes of the tests that timed out.
    time_outs: Vec<u64>,
}

pub(super) struct TestPlan<'a> {
    pub scheme: &'a Scheme,
    pub skipping: Skipping,
    /// How many tests run at once.
    pub width: usize,
    /// Measures the test with an index.
    pub size: &'a (dyn Fn(usize) -> u64 + Sync),
}

impl TestPlan<'_> {
    /// The result of every test, which `each` is told of in order.
    pub fn run(
        &self,
        run: impl Fn(usize) -> Result<TestResult, Error> + Sync,
        mut each: impl FnMut(usize, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Vec<TestResult>, Error> {
        let (history, mut results) = (Mutex::new(History::default()), Vec::new());
        let history = || history.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |test| {
            let is_skipped = self.skips(test, &history());
            (test, if is_skipped { Ok(TestResult::Skipped) } else { run(test) })
        };
        for_each_in_order(0..self.scheme.tests.len(), self.width, work, |(test, result)| {
            let mut history = history();
            let result = if self.skips(test, &history) { TestResult::Skipped } else { result? };
            if !result.is_accepted() && !matches!(result, TestResult::Skipped) {
                history.failed.push(test);
            }
            if result.attempt().is_some_and(|attempt| attempt.outcome.is_too_slow()) {
                history.time_outs.push((self.size)(test));
            }
            each(test, &result).map(|()| results.push(result))
        })?;
        Ok(results)
    }

    fn skips(&self, test: usize, History { failed, time_outs }: &History) -> bool {
        match self.skipping {
            Skipping::AfterFailure => !failed.is_empty(),
            Skipping::Loops => {
                time_outs.len() >= TIME_OUTS_OF_A_LOOP
                    && !self.scheme.can_count(test, failed)
                    && time_outs.iter().min() <= Some(&(self.size)(test))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::corpus::score::TestWorth;
    use crate::jobs::check::Verdict;
    use crate::jobs::generate::Random;
    use crate::programs::judge::attempt::{Attempt, Outcome};

    #[test]
    fn a_score_depends_on_neither_the_order_of_tests_nor_the_width() {
        let (mut random, mut skipped) = (Random::new(1), 0);
        for _ in 0..300 {
            let points = (0..random.between(0, 3))
                .map(|_| random.between(0, 50).to_string().parse().unwrap());
            let mut scheme = Scheme { subtasks: points.collect(), ..Scheme::default() };
            let (has_shares, mut tests) = (random.between(0, 3) == 0, Vec::new());
            for _ in 0..random.between(1, 20) {
                let subtasks =
                    (1..=scheme.subtasks.len()).filter(|_| random.between(0, 2) == 0).collect();
                let (size, loops) = (random.between(1, 5) as u64, random.between(0, 2) == 0);
                tests.push((
                    TestWorth { subtasks, points: has_shares.then_some(1), is_sample: false },
                    size,
                    loops,
                ));
            }
            let mut scores = Vec::new();
            for _ in 0..3 {
                tests.sort_by_cached_key(|_| random.between(0, 99));
                scheme.tests = tests.iter().map(|test| test.0.clone()).collect();
                let run = |test: usize| {
                    let outcome = if tests[test].2 {
                        Outcome::TimedOut(Duration::ZERO)
                    } else {
                        Outcome::Checked(Verdict::ACCEPTED)
                    };
                    Ok(TestResult::Ran(Attempt::of(outcome)))
                };
                let [one, four] = [1, 4].map(|width| {
                    let plan = TestPlan {
                        scheme: &scheme,
                        skipping: Skipping::Loops,
                        width,
                        size: &|test| tests[test].1,
                    };
                    Vec::from_iter(
                        plan.run(run, |_, _| Ok(())).unwrap().iter().map(TestResult::name),
                    )
                });
                assert_eq!(one, four);
                skipped += one.iter().filter(|&&name| name == "skipped").count();
                scores.extend([
                    scheme.score(|test| one[test] == "accepted"),
                    scheme.score(|test| !tests[test].2),
                ]);
            }
            assert!(scores.iter().all(|score| *score == scores[0]), "{scores:?}");
        }
        assert!(skipped > 100);
    }
}
