//! What a judge takes at most, with its default settings.

use std::time::Duration;

use bytesize::ByteSize;

use super::{OnlineJudge, PackedTest};
use crate::model::error::{Advice, Error, Setting};
use crate::model::text::count;
use crate::statement::problem::Problem;

pub(super) const MB: u64 = 1_000_000;
pub(super) const MIB: u64 = 1 << 20;
/// No judge takes a time limit in finer steps, or a shorter one.
const TIME_STEP: Duration = Duration::from_millis(100);

/// Sizes are in bytes.
pub(crate) struct Caps {
    pub tests: Option<usize>,
    /// What an administrator can raise `tests` to.
    pub raised_tests: Option<usize>,
    /// The most tests of a problem that has subtasks.
    pub tests_with_subtasks: Option<usize>,
    pub zipped: Option<u64>,
    pub unzipped: Option<u64>,
    /// Of one test.
    pub output: Option<u64>,
    pub time: Option<Duration>,
    /// The time limits of all tests together.
    pub total_time: Option<Duration>,
    /// The judge adds those limits up as floating-point seconds, so that 25 times 1.6 is over 40.
    pub sums_time_as_float: bool,
    pub whole_seconds: bool,
    pub memory: std::ops::RangeInclusive<u64>,
    pub points_total_100: bool,
    pub zero_points: bool,
}

/// The number that a judge reads from a time limit written in decimal.
pub(super) fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

impl Caps {
    pub(super) const NONE: Self = Self {
        tests: None,
        raised_tests: None,
        tests_with_subtasks: None,
        zipped: None,
        unzipped: None,
        output: None,
        time: None,
        total_time: None,
        sums_time_as_float: false,
        whole_seconds: false,
        memory: MIB..=u64::MAX,
        points_total_100: false,
        zero_points: true,
    };

    /// `is_asked_for` says that the user has given a number, and can have the cap raised.
    pub fn most_tests(&self, time_limit: Option<Duration>, is_asked_for: bool) -> usize {
        let by_time = self.total_time.zip(time_limit).map(|(total, each)| {
            let tests = (total.as_millis() / each.as_millis().max(1)) as usize;
            let sum: f64 = std::iter::repeat_n(seconds(each), tests).sum();
            tests - usize::from(self.sums_time_as_float && sum > seconds(total))
        });
        self.raised_tests
            .filter(|_| is_asked_for)
            .or(self.tests)
            .into_iter()
            .chain(by_time)
            .min()
            .unwrap_or(usize::MAX)
    }

    /// The `usual` time limit, or less if the caps need that.
    pub fn fitting_time(&self, usual: Duration, tests: Option<usize>) -> Duration {
        let share = |(total, tests): (Duration, usize)| {
            let steps = (total.as_millis() / TIME_STEP.as_millis() / tests as u128) as u32;
            let fits = self.most_tests(Some(TIME_STEP * steps), true) >= tests;
            TIME_STEP * steps.saturating_sub(u32::from(!fits)).max(1)
        };
        self.time
            .into_iter()
            .chain(self.total_time.zip(tests).map(share))
            .fold(usual, Duration::min)
    }
}

impl OnlineJudge {
    /// Refuses what this judge cannot hold, whatever the tests turn out to be.
    pub fn check(&self, problem: &Problem, tests: Option<usize>) -> Result<(), Error> {
        let (caps, time, points) = (&self.caps, problem.time_limit, problem.total_points());
        let (most_tests, is_scored) =
            (caps.most_tests(Some(time), true), !problem.subtasks.is_empty());
        let (setting, takes) = if tests.is_some_and(|tests| tests > most_tests) {
            let reason =
                if most_tests < caps.most_tests(None, true) { " at this time limit" } else { "" };
            (
                Setting::Tests,
                format!(
                    "at most {}{reason}, not {}",
                    count(most_tests, "test"),
                    tests.unwrap_or_default()
                ),
            )
        } else if let Some(most) =
            caps.tests_with_subtasks.filter(|&most| is_scored && tests > Some(most))
        {
            (
                Setting::Tests,
                format!("at most {most} tests with subtasks, since it sorts their names as text"),
            )
        } else if time < TIME_STEP || !time.subsec_nanos().is_multiple_of(1_000_000) {
            (Setting::TimeLimit, "whole milliseconds, from 0.1 s".to_owned())
        } else if let Some(most) =
            caps.time.into_iter().chain(caps.total_time).find(|&most| time > most)
        {
            (Setting::TimeLimit, format!("at most {} s", most.as_secs()))
        } else if caps.whole_seconds && time.subsec_nanos() > 0 {
            (Setting::TimeLimit, "only whole seconds".to_owned())
        } else if problem.memory < *caps.memory.start() {
            (Setting::Memory, format!("at least {}", ByteSize(*caps.memory.start())))
        } else if problem.memory > *caps.memory.end() {
            (Setting::Memory, format!("at most {}", ByteSize(*caps.memory.end())))
        } else if is_scored && (points == 0 || (caps.points_total_100 && points != 100)) {
            (
                Setting::Subtask,
                format!(
                    "points that total {}, not {points}",
                    if caps.points_total_100 { "100" } else { "more than 0" }
                ),
            )
        } else if !caps.zero_points && problem.subtasks.iter().any(|subtask| subtask.points == 0) {
            (Setting::Subtask, "no subtask of 0 points".to_owned())
        } else {
            return Ok(());
        };
        Err(Error::bad_setting(setting, format_args!("{} takes {takes}", self.name)))
    }

    pub fn check_sizes(
        &self,
        tests: &[PackedTest],
        unzipped: u64,
        zipped: Option<u64>,
    ) -> Result<(), Error> {
        let sizes = [
            (
                "the output of a test",
                tests.iter().map(|test| test.output.len()).max(),
                self.caps.output,
            ),
            ("the dataset", Some(unzipped), self.caps.unzipped),
            ("the zip", zipped, self.caps.zipped),
        ];
        for (what, bytes, cap) in sizes {
            if let Some((bytes, cap)) = bytes.zip(cap).filter(|(bytes, cap)| bytes > cap) {
                let error = Error::usage(format_args!(
                    "{what} would be {}, and the limit of {} is {}",
                    ByteSize(bytes),
                    self.name,
                    ByteSize(cap)
                ));
                return Err(error.with_advice(Advice::ShrinkDataset));
            }
        }
        Ok(())
    }
}
