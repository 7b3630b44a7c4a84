//! The description of an online judge, and the checks of a problem against the judge's limits.

use std::fmt::Display;
use std::time::Duration;

use bytesize::ByteSize;

use super::limits::{JudgeLimits, TIME_STEP};
use super::package::{JudgeFiles, Package, SolvedTest};
use crate::jobs::check::Compare;
use crate::model::error::{Advice, Error, Setting};
use crate::model::named_files::NamedFiles;
use crate::model::text::count;
use crate::statement::problem::Problem;

const NANOS_PER_MILLISECOND: u32 = 1_000_000;

/// All that differs from one judge to another.
pub(crate) struct OnlineJudge {
    pub name: &'static str,
    /// How the judge compares output, by default or as the dataset's files tell it to.
    pub compare: Compare,
    pub limits: JudgeLimits,
    pub scoring: Scoring,
    /// The number of tests in a problem without subtasks, unless the user gives one. `None` keeps
    /// every designed test. Where each test scores by itself, a few strong tests give a wrong
    /// solution fewer points than many weak ones.
    pub default_tests: Option<usize>,
    /// The judge keeps the samples apart from the other tests.
    pub shows_sample: bool,
    /// The judge works out the time limit from the accepted solutions.
    pub derives_time_limit: bool,
    /// The judge can make one subtask depend on another.
    pub has_dependencies: bool,
    /// One test can be in several subtasks. On other judges each of them gets a copy.
    pub shares_tests: bool,
    pub file_names: FileNames,
    /// The extension of the single file that holds a whole problem, if the judge imports one.
    pub document_extension: Option<&'static str>,
    /// Makes the judge's files.
    pub pack: fn(&Package) -> Result<JudgeFiles, Error>,
}

/// The files that a judge can make a program read and write, in place of the standard streams.
#[derive(Clone, Copy)]
pub(crate) enum FileNames {
    None,
    /// Only `NAME.in` and `NAME.out`.
    OfOneStem,
    Any,
}

/// How a judge awards the points of a subtask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scoring {
    /// A subtask has points, which it earns only if all its tests pass.
    PerSubtask,
    /// Each test has points. A subtask earns their sum, but only if all its tests pass.
    Summed,
    /// The judge has no subtasks. Each test earns a share of its subtask's points by itself.
    Shared,
}

impl Scoring {
    /// Whether a subtask's points must be divided among its tests.
    pub fn gives_points_to_tests(self) -> bool {
        self != Self::PerSubtask
    }
}

impl OnlineJudge {
    /// The values that most judges have. Each judge sets at least its `name` and `pack`.
    pub(super) const DEFAULT: Self = Self {
        name: "",
        compare: Compare::Exact,
        limits: JudgeLimits::NONE,
        scoring: Scoring::PerSubtask,
        default_tests: Some(20),
        shows_sample: false,
        derives_time_limit: false,
        has_dependencies: false,
        shares_tests: false,
        file_names: FileNames::None,
        document_extension: None,
        pack: |_| Ok(JudgeFiles::default()),
    };

    /// Fails if the judge cannot take `problem` with this number of tests, whatever they hold.
    pub fn check_problem(&self, problem: &Problem, tests: Option<usize>) -> Result<(), Error> {
        if let Some(tests) = tests {
            self.check_test_count(problem, tests)?;
        }
        self.check_time_limit(problem.time_limit)?;
        self.check_memory_limit(problem.memory_limit)?;
        self.check_files(&problem.files)?;
        if problem.has_subtasks() {
            self.check_points(problem)?;
        }
        Ok(())
    }

    fn check_test_count(&self, problem: &Problem, tests: usize) -> Result<(), Error> {
        let max_tests = self.limits.raised_test_limit(problem.time_limit);
        if tests > max_tests {
            let is_due_to_time = max_tests < self.limits.raised_test_limit_at_any_time();
            let reason = if is_due_to_time { " at this time limit" } else { "" };
            let allowed = format!("at most {}{reason}, not {tests}", count(max_tests, "test"));
            return Err(self.takes_only(Setting::Tests, allowed));
        }

        if problem.has_subtasks()
            && let Some(max_tests) = self.limits.max_tests_with_subtasks
            && tests > max_tests
        {
            let allowed = format!(
                "at most {max_tests} tests with subtasks, since it sorts their names as text"
            );
            return Err(self.takes_only(Setting::Tests, allowed));
        }
        Ok(())
    }

    fn check_time_limit(&self, time: Duration) -> Result<(), Error> {
        if time < TIME_STEP || !time.subsec_nanos().is_multiple_of(NANOS_PER_MILLISECOND) {
            return Err(self.takes_only(Setting::TimeLimit, "whole milliseconds, from 0.1 s"));
        }
        for max_time in [self.limits.max_time, self.limits.max_total_time].into_iter().flatten() {
            if time > max_time {
                let allowed = format!("at most {} s", max_time.as_secs());
                return Err(self.takes_only(Setting::TimeLimit, allowed));
            }
        }
        if self.limits.needs_whole_seconds && time.subsec_nanos() > 0 {
            return Err(self.takes_only(Setting::TimeLimit, "only whole seconds"));
        }
        Ok(())
    }

    fn check_memory_limit(&self, bytes: u64) -> Result<(), Error> {
        let min = *self.limits.memory.start();
        if bytes < min {
            return Err(self.takes_only(Setting::Memory, format!("at least {}", ByteSize(min))));
        }
        let max = *self.limits.memory.end();
        if bytes > max {
            return Err(self.takes_only(Setting::Memory, format!("at most {}", ByteSize(max))));
        }
        Ok(())
    }

    fn check_files(&self, files: &NamedFiles) -> Result<(), Error> {
        let allowed = match self.file_names {
            _ if files.is_empty() => return Ok(()),
            FileNames::Any => return Ok(()),
            FileNames::OfOneStem if files.stem().is_some() => return Ok(()),
            FileNames::OfOneStem => "only files that are called NAME.in and NAME.out",
            FileNames::None => "only the standard streams",
        };
        let help = "flat and cms take any names, and `--files -,-` means the standard streams";
        Err(self.takes_only(Setting::Files, allowed).with_help(help))
    }

    fn check_points(&self, problem: &Problem) -> Result<(), Error> {
        let total = problem.total_points();
        if self.limits.needs_100_points && total != 100 {
            let allowed = format!("points that total 100, not {total}");
            return Err(self.takes_only(Setting::Subtask, allowed));
        }
        if total == 0 {
            return Err(self.takes_only(Setting::Subtask, "points that total more than 0, not 0"));
        }

        if !self.limits.allows_zero_points
            && let Some(index) = problem.subtasks.iter().position(|subtask| subtask.points == 0)
        {
            let setting = Setting::OneSubtask { number: index + 1 };
            return Err(self.takes_only(setting, "no subtask of 0 points"));
        }
        Ok(())
    }

    /// The error for a `setting` that is not among the values that the judge takes.
    fn takes_only(&self, setting: Setting, allowed: impl Display) -> Error {
        Error::bad_setting(setting, format_args!("{} takes {allowed}", self.name))
    }

    /// Fails if an answer is too large for the judge, or if the tests alone are.
    pub fn check_test_sizes(&self, tests: &[SolvedTest]) -> Result<(), Error> {
        let largest_answer = tests.iter().map(|test| test.answer.len()).max().unwrap_or(0);
        self.check_size("the output of a test", largest_answer, self.limits.max_answer_bytes)?;

        let total = tests.iter().map(|test| test.input.len() + test.answer.len()).sum();
        self.check_unzipped_size(total)
    }

    pub fn check_unzipped_size(&self, bytes: u64) -> Result<(), Error> {
        self.check_size("the dataset", bytes, self.limits.max_unzipped_bytes)
    }

    pub fn check_zipped_size(&self, bytes: u64) -> Result<(), Error> {
        self.check_size("the zip", bytes, self.limits.max_zipped_bytes)
    }

    fn check_size(&self, what: &str, bytes: u64, max_bytes: Option<u64>) -> Result<(), Error> {
        if let Some(max_bytes) = max_bytes
            && bytes > max_bytes
        {
            let size = ByteSize(bytes);
            let limit = ByteSize(max_bytes);
            let message =
                format!("{what} would be {size}, and the limit of {} is {limit}", self.name);
            return Err(Error::usage(message).with_advice(Advice::ShrinkDataset));
        }
        Ok(())
    }
}
