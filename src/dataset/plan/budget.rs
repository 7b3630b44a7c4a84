//! Works out how many designed tests a dataset has room for.

use super::groups::TestGroup;
use super::planned::PlannedTest;
use super::settings::DatasetBuilder;
use crate::model::error::{Error, Setting};
use crate::model::text::count;
use crate::statement::problem::Problem;

/// The number of tests for each subtask, unless the user or the judge's limits give another.
const DEFAULT_TESTS_PER_SUBTASK: usize = 10;

/// The numbers of the tests that are in a dataset before any is chosen for it.
#[derive(Clone, Copy)]
pub(super) struct FixedTests {
    /// The samples that come before the groups.
    leading_samples: usize,
    kept: Tally,
    own: Tally,
}

/// The number of some given tests.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// The tests that have files of their own.
    files: usize,
    /// The further times that one of those files is listed in a subtask.
    repeats: usize,
}

impl Tally {
    fn of<'a>(tests: impl Iterator<Item = &'a PlannedTest>, shares_tests: bool) -> Self {
        let mut with_files: Vec<&PlannedTest> = Vec::new();
        let mut repeats = 0;
        for test in tests {
            if shares_tests && with_files.iter().any(|earlier| earlier.is_copy_of(test)) {
                repeats += 1;
            } else {
                with_files.push(test);
            }
        }
        Self { files: with_files.len(), repeats }
    }
}

impl FixedTests {
    /// `shares_tests` says whether the judge can list one file in several subtasks.
    pub fn of(leading_samples: usize, groups: &[TestGroup], shares_tests: bool) -> Self {
        let kept = Tally::of(groups.iter().flat_map(|group| &group.kept), shares_tests);
        let own = Tally::of(groups.iter().flat_map(|group| &group.own), shares_tests);
        Self { leading_samples, kept, own }
    }

    /// What they would be if the setter had given no test or sample.
    pub fn without_own(self, designed_samples: usize) -> Self {
        Self { leading_samples: designed_samples, own: Tally::default(), ..self }
    }
}

/// How many tests there is room for.
pub(super) struct Budget<'a> {
    settings: &'a DatasetBuilder,
    /// Maximum number of tests that the judge takes.
    pub judge_limit: usize,
    /// Maximum number of tests in the dataset: the user's number, or else the judge's limit.
    pub max_total: usize,
    /// The number of tests that are there in any case.
    pub reserved: usize,
    /// The number of tests to design. There are more only if the wrong solutions require it.
    pub target: usize,
    has_only_samples: bool,
}

impl<'a> Budget<'a> {
    /// `designed_samples` is 1 if the designed sample is a test, or would be without the setter's
    /// own samples. The default number of tests includes it.
    pub fn new(
        settings: &'a DatasetBuilder,
        problem: &Problem,
        fixed: FixedTests,
        designed_samples: usize,
    ) -> Self {
        // The judge's limit is on the tests that it runs, so a repeat uses up some of it.
        let repeats = fixed.kept.repeats + fixed.own.repeats;
        let judge_limit = max_runs(settings, problem).saturating_sub(repeats);
        let max_total = settings.tests.unwrap_or(judge_limit);
        let in_groups = fixed.kept.files + fixed.own.files;
        let reserved = fixed.leading_samples + in_groups;

        let mut target = max_total.saturating_sub(reserved);
        if settings.tests.is_none() {
            let default_count = default_test_count(settings, problem);
            target = target.min(default_count.saturating_sub(designed_samples));
        }
        let has_only_samples = settings.layout.judge().shows_sample && in_groups == 0;
        Self { settings, judge_limit, max_total, reserved, target, has_only_samples }
    }

    /// Fails unless there is room for this many `designed` tests, and for some test that scores.
    pub fn require_room_for(&self, designed: usize) -> Result<(), Error> {
        let designed = if self.has_only_samples { designed.max(1) } else { designed };
        let needed = self.reserved + designed;
        let allowed = self.max_total;
        if needed <= allowed {
            return Ok(());
        }

        let needs = format!("this dataset needs at least {}", count(needed, "test"));
        if self.settings.tests.is_some() {
            return Err(Error::bad_setting(Setting::Tests, format!("{needs}, not {allowed}")));
        }
        let judge = self.settings.layout.judge().name;
        let error =
            Error::usage(format!("{needs}, and {judge} takes {allowed} at this time limit"));
        Err(error.with_help(
            "a lower time limit may make room, and so may asking for that many tests, if the \
             judge's administrator can allow them",
        ))
    }
}

fn max_runs(settings: &DatasetBuilder, problem: &Problem) -> usize {
    let limits = &settings.layout.judge().limits;
    match settings.tests {
        Some(_) => limits.raised_test_limit(problem.time_limit),
        None => limits.default_test_limit(problem.time_limit),
    }
}

fn default_test_count(settings: &DatasetBuilder, problem: &Problem) -> usize {
    if problem.has_subtasks() {
        return DEFAULT_TESTS_PER_SUBTASK * problem.subtasks.len();
    }
    settings.layout.judge().default_tests.unwrap_or(usize::MAX)
}
