//! Running the boundary tests on a program, until it fails or the time is spent.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::failure::{FirstFailure, Origin};
use super::pace::{Cost, Pace};
use super::subject::Subject;
use crate::bugs::boundaries::{Boundaries, BoundaryTest};
use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};
use crate::pipeline::find_map_in_order;
use crate::programs::judge::attempt::{Attempt, RunOutcome};
use crate::programs::run::protocol::RunLimits;

/// A program gets the further variants if its runs on the suite took one of this many parts of
/// the budget, or less.
const PARTS_OF_BUDGET_FOR_FAST: u32 = 10;
/// A run that hangs may take one of this many parts of the budget, even if its limit is longer.
/// Otherwise the budget could end first, and the hang would go unreported.
const PARTS_OF_BUDGET_FOR_HANG: u32 = 4;
/// A hang is never assumed sooner than this, unless the user's own limit is shorter.
const MIN_HANG_TIME: Duration = Duration::from_secs(2);
/// The time that is kept back for stopping the last run, and for the report.
const TIME_TO_FINISH: Duration = Duration::from_millis(250);

pub(crate) struct BoundarySearch<'a> {
    pub boundaries: &'a Boundaries,
    /// The wall time for all the tests together.
    pub budget: Duration,
    pub order: TestOrder,
    pub observer: &'a Observer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TestOrder {
    SmallestFirst,
    /// The tests with many aims come first, up to about 1 MiB. In a short budget, a program that is
    /// slow to start would otherwise never reach them.
    MostAimsFirst,
}

/// How far a program has come without failing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    pub passed_tests: u64,
    /// The length of the longest input among them.
    pub longest_input: u64,
    /// The number of tests that were too large for the memory limit.
    pub oversized_tests: u64,
    /// The number of further variants that the program was too slow to be given.
    pub skipped_variants: u64,
    /// Whether the budget ended before the tests did.
    pub is_out_of_time: bool,
}

impl Reach {
    /// Whether no test was left out.
    pub fn is_complete(self) -> bool {
        !self.is_out_of_time && self.oversized_tests == 0 && self.skipped_variants == 0
    }
}

pub(crate) enum BoundaryResult {
    Passed(Reach),
    Failed(Box<FirstFailure>),
}

/// What came of one test.
enum TestOutcome {
    /// The format cannot give this test within the limits.
    Impossible,
    Passed {
        input_len: u64,
    },
    Oversized,
    OutOfTime,
    Failed(Box<FirstFailure>),
}

impl BoundarySearch<'_> {
    /// Runs only `tests`, and adds them to `reach`.
    pub fn run_only(
        &self,
        tests: &[BoundaryTest],
        subject: &Subject,
        reach: Reach,
    ) -> Result<BoundaryResult, Error> {
        Tester::new(self, subject).try_all(tests, reach)
    }

    /// Runs the suite, and then its further variants if the program is fast enough.
    pub fn run(&self, subject: &Subject) -> Result<BoundaryResult, Error> {
        let tester = Tester::new(self, subject);
        let mut suite = self.boundaries.suite();
        if self.order == TestOrder::MostAimsFirst {
            suite = most_aims_first(suite);
        }
        let mut reach = match tester.try_all(&suite, Reach::default())? {
            BoundaryResult::Passed(reach) if !reach.is_out_of_time => reach,
            early_end => return Ok(early_end),
        };

        let variants = self.boundaries.further_variants();
        let is_fast = tester.pace().working_time() <= self.budget / PARTS_OF_BUDGET_FOR_FAST;
        if is_fast {
            return tester.try_all(&variants, reach);
        }
        reach.skipped_variants = variants.len() as u64;
        Ok(BoundaryResult::Passed(reach))
    }
}

/// Reorders `tests`, which are sorted by size. A few small ones stay in front, each a few times the
/// size of the one before, since the time of a run is predicted from smaller ones.
fn most_aims_first(tests: Vec<BoundaryTest>) -> Vec<BoundaryTest> {
    const STEP: u64 = 4;

    let mut early = Vec::new();
    let mut late = Vec::new();
    let mut next_step = 0;
    for test in tests {
        if test.is_cheap() && (test.has_many_aims() || test.weight >= next_step) {
            next_step = test.weight * STEP;
            early.push(test);
        } else {
            late.push(test);
        }
    }
    early.extend(late);
    early
}

/// What the runs of one search share.
struct Tester<'a> {
    search: &'a BoundarySearch<'a>,
    subject: &'a Subject<'a>,
    start: Instant,
    pace: Mutex<Pace>,
}

impl<'a> Tester<'a> {
    fn new(search: &'a BoundarySearch<'a>, subject: &'a Subject<'a>) -> Self {
        Self { search, subject, start: Instant::now(), pace: Mutex::default() }
    }

    fn pace(&self) -> MutexGuard<'_, Pace> {
        self.pace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn time_left(&self) -> Duration {
        self.search.budget.saturating_sub(self.start.elapsed() + TIME_TO_FINISH)
    }

    /// Runs `tests` in order, and adds those that pass to `reach`.
    fn try_all(&self, tests: &[BoundaryTest], mut reach: Reach) -> Result<BoundaryResult, Error> {
        let total = Some(tests.len() as u64);
        let mut done = 0;
        let run = |test| self.try_test(test);
        let early_end = find_map_in_order(tests, self.subject.runs_at_once, run, |outcome| {
            done += 1;
            self.search.observer.report_or_cancel(Progress { done, total })?;
            match outcome? {
                TestOutcome::Impossible => {}
                TestOutcome::Passed { input_len } => {
                    reach.passed_tests += 1;
                    reach.longest_input = reach.longest_input.max(input_len);
                }
                TestOutcome::Oversized => reach.oversized_tests += 1,
                TestOutcome::OutOfTime => {
                    reach.is_out_of_time = true;
                    return Ok(Some(BoundaryResult::Passed(reach)));
                }
                TestOutcome::Failed(failure) => return Ok(Some(BoundaryResult::Failed(failure))),
            }
            Ok(None)
        })?;
        Ok(early_end.unwrap_or(BoundaryResult::Passed(reach)))
    }

    fn try_test(&self, test: &BoundaryTest) -> Result<TestOutcome, Error> {
        let Some(fields) = self.search.boundaries.build(test) else {
            return Ok(TestOutcome::Impossible);
        };
        let input_len = fields.len(TestFile::Input);
        let bytes = input_len + fields.len(TestFile::Answer);
        let predicted = self.pace().predict(bytes);
        let limits = self.limits_for(predicted);

        let Some(mut attempt) = self.run_within_budget(&fields, limits, predicted)? else {
            return Ok(TestOutcome::OutOfTime);
        };
        // Under a shorter limit than the user's, one stall of the machine must not count as a hang.
        if attempt.outcome.is_too_slow() && limits.wall_time < self.subject.limits.wall_time {
            attempt = (self.subject.run)(&fields, limits)?;
        }

        if attempt.outcome.is_accepted() {
            self.pace().record(bytes, &attempt);
            return Ok(TestOutcome::Passed { input_len });
        }
        if is_oversized(&attempt, predicted) {
            return Ok(TestOutcome::Oversized);
        }
        Ok(TestOutcome::Failed(Box::new(FirstFailure {
            origin: Origin::BoundaryTest,
            name: test.name.clone(),
            fields,
            attempt,
            build: self.subject.build,
            limits,
            slowest_pass: self.pace().slowest_pass(),
        })))
    }

    /// The limits past which a run has hung, and is not merely slow.
    fn limits_for(&self, predicted: Option<Cost>) -> RunLimits {
        // The user's limit on CPU time is meant for a judge's inputs.
        let mut limits = RunLimits { cpu_time: None, ..self.subject.limits };
        if let Some(predicted) = predicted {
            let share_of_budget =
                (self.search.budget / PARTS_OF_BUDGET_FOR_HANG).max(MIN_HANG_TIME);
            limits.wall_time =
                limits.wall_time.min(share_of_budget).max(predicted.tolerated_time());
        }
        limits
    }

    /// Runs the program once. It is `None` if the budget ends first.
    fn run_within_budget(
        &self,
        fields: &FieldSequence,
        limits: RunLimits,
        predicted: Option<Cost>,
    ) -> Result<Option<Attempt>, Error> {
        let time_left = self.time_left();
        if time_left <= predicted.unwrap_or_default().wall_time {
            return Ok(None);
        }
        // A run that should end well within the budget is given its whole limit. Only a hang then
        // passes the budget, and it is reported.
        let should_end_in_time = predicted.is_some_and(|cost| cost.tolerated_time() <= time_left);
        let wall_time =
            if should_end_in_time { limits.wall_time } else { limits.wall_time.min(time_left) };
        let attempt = (self.subject.run)(fields, RunLimits { wall_time, ..limits })?;

        let is_cut_short =
            matches!(attempt.outcome, RunOutcome::TimedOut(_)) && wall_time < limits.wall_time;
        Ok(if is_cut_short { None } else { Some(attempt) })
    }
}

/// Whether a run passed the memory limit only because its test is large.
fn is_oversized(attempt: &Attempt, predicted: Option<Cost>) -> bool {
    match (&attempt.outcome, predicted) {
        (RunOutcome::OutOfMemory(limit), Some(predicted)) => predicted.tolerated_memory() > *limit,
        _ => false,
    }
}
