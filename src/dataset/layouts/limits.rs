//! The limits that a judge sets on a problem, with the judge's default settings.

use std::ops::RangeInclusive;
use std::time::Duration;

pub(super) const MB: u64 = 1_000_000;
pub(super) const MIB: u64 = 1 << 20;

/// The shortest time limit that a judge takes. A default limit is lowered in steps of this size.
pub(super) const TIME_STEP: Duration = Duration::from_millis(100);

/// The limits of one judge. `None` sets no limit.
pub(crate) struct JudgeLimits {
    pub max_tests: Option<usize>,
    /// The value that an administrator can raise `max_tests` to.
    pub raised_max_tests: Option<usize>,
    /// Maximum number of tests in a problem that has subtasks.
    pub max_tests_with_subtasks: Option<usize>,
    pub max_zipped_bytes: Option<u64>,
    pub max_unzipped_bytes: Option<u64>,
    /// Maximum size of the answer to one test.
    pub max_answer_bytes: Option<u64>,
    /// Maximum time limit of one test.
    pub max_time: Option<Duration>,
    /// Maximum sum of the time limits of all tests.
    pub max_total_time: Option<Duration>,
    /// The judge adds those limits as floating-point seconds, so that 25 times 1.6 is over 40.
    pub sums_time_as_float: bool,
    pub needs_whole_seconds: bool,
    /// The memory limits that the judge takes, in bytes.
    pub memory: RangeInclusive<u64>,
    /// The points of all subtasks must add up to 100.
    pub needs_100_points: bool,
    /// A subtask may be worth no points.
    pub allows_zero_points: bool,
}

impl JudgeLimits {
    /// The limits of a judge that takes anything.
    pub(super) const NONE: Self = Self {
        max_tests: None,
        raised_max_tests: None,
        max_tests_with_subtasks: None,
        max_zipped_bytes: None,
        max_unzipped_bytes: None,
        max_answer_bytes: None,
        max_time: None,
        max_total_time: None,
        sums_time_as_float: false,
        needs_whole_seconds: false,
        memory: MIB..=u64::MAX,
        needs_100_points: false,
        allows_zero_points: true,
    };

    /// Maximum number of tests with this time limit, on a judge with its default settings.
    pub fn default_test_limit(&self, time_limit: Duration) -> usize {
        self.max_tests.unwrap_or(usize::MAX).min(self.tests_within_total_time(time_limit))
    }

    /// Maximum number of tests with this time limit, if an administrator raises what can be raised.
    /// It applies where the user asks for a number of tests.
    pub fn raised_test_limit(&self, time_limit: Duration) -> usize {
        self.raised_test_limit_at_any_time().min(self.tests_within_total_time(time_limit))
    }

    pub(super) fn raised_test_limit_at_any_time(&self) -> usize {
        self.raised_max_tests.or(self.max_tests).unwrap_or(usize::MAX)
    }

    fn tests_within_total_time(&self, time_limit: Duration) -> usize {
        let Some(max_total) = self.max_total_time else {
            return usize::MAX;
        };
        let tests = (max_total.as_millis() / time_limit.as_millis().max(1)) as usize;

        let float_total: f64 = std::iter::repeat_n(decimal_seconds(time_limit), tests).sum();
        if self.sums_time_as_float && float_total > decimal_seconds(max_total) {
            return tests - 1;
        }
        tests
    }

    /// Returns the `default` time limit, lowered as far as these limits require for this number of
    /// tests.
    pub fn fit_time_limit(&self, default: Duration, tests: usize) -> Duration {
        let mut time_limit = default;
        if let Some(max_time) = self.max_time {
            time_limit = time_limit.min(max_time);
        }
        if let Some(max_total) = self.max_total_time {
            time_limit = time_limit.min(self.time_for_each_test(max_total, tests));
        }
        time_limit
    }

    /// Divides `max_total` among `tests`, in whole steps. The result is at least one step.
    fn time_for_each_test(&self, max_total: Duration, tests: usize) -> Duration {
        let mut steps = (max_total.as_millis() / TIME_STEP.as_millis() / tests as u128) as u32;
        // An exact share can still be too long, if the judge's sum is rounded up.
        if self.raised_test_limit(TIME_STEP * steps) < tests {
            steps = steps.saturating_sub(1);
        }
        TIME_STEP * steps.max(1)
    }
}

/// The number that a judge gets when it parses a time limit that is written in decimal.
pub(super) fn decimal_seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}
