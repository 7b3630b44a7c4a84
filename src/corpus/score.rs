//! How the tests that a program passes add up to its score.

use serde::Serialize;

use crate::model::bounds::Subtask;

/// A full score, in hundredths of a point.
const FULL_HUNDREDTHS: f64 = 10_000.0;

/// The subtasks of a problem, and what each test is worth in them.
///
/// A test is identified by its index in the set, and a subtask by its number, counted from 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scheme {
    pub subtasks: Vec<Subtask>,
    /// One for each test, in order.
    pub tests: Vec<TestWorth>,
    pub dependencies: Vec<Dependency>,
}

/// The rule that `subtask` earns nothing unless every test of the subtask `requires` is passed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dependency {
    pub subtask: usize,
    pub requires: usize,
}

/// What one test contributes to a score.
#[derive(Clone, Debug, Default)]
pub(crate) struct TestWorth {
    /// The numbers of the subtasks that the test belongs to.
    pub subtasks: Vec<usize>,
    /// The test's share of its subtask, on a judge that scores each test by itself.
    pub points: Option<u32>,
    /// A package's sample earns nothing, even where there are no subtasks.
    pub is_sample: bool,
}

/// What a program has earned on a set.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Score {
    /// Out of 100, to two decimals.
    pub score: f64,
    /// The points earned in each subtask.
    pub subtasks: Vec<u32>,
}

impl Scheme {
    /// A scheme in which each of `test_count` tests counts alike.
    pub fn without_subtasks(test_count: usize) -> Self {
        Self { tests: vec![TestWorth::default(); test_count], ..Self::default() }
    }

    /// The indices of the tests of subtask `number`.
    pub fn tests_of_subtask(&self, number: usize) -> impl Iterator<Item = usize> {
        (0..self.tests.len()).filter(move |&test| self.tests[test].subtasks.contains(&number))
    }

    /// Whether the result of `test` could still change the score, given the tests that have
    /// `failed`.
    pub fn can_change_score(&self, test: usize, failed: &[usize]) -> bool {
        // If no subtask has points, the score is the fraction of the tests that are passed.
        if self.subtasks.iter().all(|subtask| subtask.points == 0) {
            return true;
        }
        self.tests[test].subtasks.iter().any(|&number| self.can_still_earn(number, failed))
    }

    fn can_still_earn(&self, number: usize, failed: &[usize]) -> bool {
        self.is_scored_per_test(number)
            || !failed.iter().any(|&test| self.tests[test].subtasks.contains(&number))
    }

    /// Whether each test of a subtask has points of its own. Otherwise the subtask is all or
    /// nothing. A subtask without tests counts as scored per test, and so earns nothing.
    fn is_scored_per_test(&self, number: usize) -> bool {
        self.tests_of_subtask(number).all(|test| self.tests[test].points.is_some())
    }

    /// Scores a program. `passed` says whether it passed the test with an index.
    pub fn score(&self, passed: impl Fn(usize) -> bool) -> Score {
        let subtasks: Vec<u32> =
            (1..=self.subtasks.len()).map(|number| self.points_earned(number, &passed)).collect();
        let possible: f64 = self.subtasks.iter().map(|subtask| f64::from(subtask.points)).sum();

        let score = if possible == 0.0 {
            self.percentage_of_tests(&passed)
        } else {
            let earned = subtasks.iter().copied().map(f64::from).sum();
            percentage(earned, possible)
        };
        Score { score, subtasks }
    }

    fn points_earned(&self, number: usize, passed: &dyn Fn(usize) -> bool) -> u32 {
        for dependency in &self.dependencies {
            if dependency.subtask == number
                && !self.tests_of_subtask(dependency.requires).all(passed)
            {
                return 0;
            }
        }
        if self.is_scored_per_test(number) {
            let passed_tests = self.tests_of_subtask(number).filter(|&test| passed(test));
            passed_tests.filter_map(|test| self.tests[test].points).sum()
        } else if self.tests_of_subtask(number).all(passed) {
            self.subtasks[number - 1].points
        } else {
            0
        }
    }

    /// The score where every test but the samples counts alike.
    fn percentage_of_tests(&self, passed: &dyn Fn(usize) -> bool) -> f64 {
        let counted = (0..self.tests.len()).filter(|&test| !self.tests[test].is_sample);
        let passed_count = counted.clone().filter(|&test| passed(test)).count();
        percentage(passed_count as f64, counted.count().max(1) as f64)
    }
}

/// `earned` as a percentage of `possible`, to two decimals.
fn percentage(earned: f64, possible: f64) -> f64 {
    let mut hundredths = (earned * FULL_HUNDREDTHS / possible).round();
    if earned < possible {
        // Rounding must not give full marks to a program that failed a test.
        hundredths = hundredths.min(FULL_HUNDREDTHS - 1.0);
    }
    hundredths / 100.0
}

/// Divides `points` into `count` whole shares. The later shares get the remainder.
pub(crate) fn shares(points: u32, count: usize) -> impl Iterator<Item = u32> {
    let count = count as u32;
    (0..count).map(move |index| (points + index) / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worth(subtask: usize, points: Option<u32>) -> TestWorth {
        TestWorth { subtasks: vec![subtask], points, is_sample: false }
    }

    #[test]
    fn a_subtask_is_all_or_nothing_unless_its_tests_have_shares() {
        let fails_last = |test| test < 2;
        let mut scheme = Scheme {
            subtasks: vec!["10".parse().unwrap(), "30".parse().unwrap()],
            tests: vec![worth(1, None), worth(2, None), worth(2, None)],
            ..Scheme::default()
        };
        assert_eq!(scheme.score(fails_last), Score { score: 25.0, subtasks: vec![10, 0] });

        scheme.tests = vec![worth(1, Some(10)), worth(2, Some(14)), worth(2, Some(16))];
        assert_eq!(scheme.score(fails_last), Score { score: 60.0, subtasks: vec![10, 14] });

        scheme.subtasks.clear();
        assert_eq!(scheme.score(fails_last).score, 66.67);
    }

    #[test]
    fn later_shares_get_the_remainder() {
        assert_eq!(shares(100, 3).collect::<Vec<_>>(), [33, 33, 34]);
    }
}
