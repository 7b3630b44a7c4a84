//! How the tests that a program passes add up to its score.

use serde::Serialize;

use crate::model::bounds::Subtask;

#[derive(Clone, Debug, Default)]
pub(crate) struct Scheme {
    pub subtasks: Vec<Subtask>,
    /// One for each test, in order.
    pub tests: Vec<TestWorth>,
    /// In each pair, the first subtask earns nothing unless all the tests of the second are passed.
    pub dependencies: Vec<[usize; 2]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TestWorth {
    /// The subtasks that it belongs to, from 1.
    pub subtasks: Vec<usize>,
    /// Its share of its subtask, on a judge that scores each test by itself.
    pub points: Option<u32>,
    /// A package's sample earns nothing, even where there are no subtasks.
    pub is_sample: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Score {
    /// Out of 100, to two decimals.
    pub score: f64,
    /// The points earned in each subtask.
    pub subtasks: Vec<u32>,
}

impl Scheme {
    /// The indices of the tests of subtask `number`.
    pub fn members(&self, number: usize) -> impl Iterator<Item = usize> {
        (0..self.tests.len()).filter(move |&test| self.tests[test].subtasks.contains(&number))
    }

    /// Whether the result of `test` could still change the score, given the tests that have `failed`.
    pub fn can_count(&self, test: usize, failed: &[usize]) -> bool {
        let is_open = |&number: &usize| {
            let is_shared = self.members(number).all(|member| self.tests[member].points.is_some());
            is_shared || !failed.iter().any(|&other| self.tests[other].subtasks.contains(&number))
        };
        self.subtasks.iter().all(|subtask| subtask.points == 0)
            || self.tests[test].subtasks.iter().any(is_open)
    }

    /// `passed` says whether the test with an index was passed.
    pub fn score(&self, passed: impl Fn(usize) -> bool) -> Score {
        let earned = |(subtask, number): (&Subtask, usize)| {
            if self
                .dependencies
                .iter()
                .any(|&[later, earlier]| later == number && !self.members(earlier).all(&passed))
            {
                return 0;
            }
            let shares: Option<Vec<u32>> = self
                .members(number)
                .map(|test| Some(self.tests[test].points? * u32::from(passed(test))))
                .collect();
            // A subtask without tests earns nothing.
            shares.map_or_else(
                || subtask.points * u32::from(self.members(number).all(&passed)),
                |shares| shares.iter().sum(),
            )
        };
        let subtasks: Vec<u32> = self.subtasks.iter().zip(1..).map(earned).collect();
        let counted = || (0..self.tests.len()).filter(|&test| !self.tests[test].is_sample);
        let (got, possible) =
            match self.subtasks.iter().map(|subtask| f64::from(subtask.points)).sum() {
                0.0 => (
                    counted().filter(|&test| passed(test)).count() as f64,
                    counted().count().max(1) as f64,
                ),
                possible => (subtasks.iter().copied().map(f64::from).sum(), possible),
            };
        // Rounding must not give a program that failed a test full marks.
        let hundredths =
            (got * 10_000.0 / possible).round().min(if got < possible { 9999.0 } else { f64::MAX });
        Score { score: hundredths / 100.0, subtasks }
    }
}

/// `points` in `count` whole shares, of which the later ones are larger.
pub(crate) fn shares(points: u32, count: usize) -> impl Iterator<Item = u32> {
    (0..count as u32).map(move |index| (points + index) / count as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subtask_is_all_or_nothing_unless_its_tests_have_shares() {
        let worth =
            |subtask, points| TestWorth { subtasks: vec![subtask], points, is_sample: false };
        let subtasks = vec!["10".parse().unwrap(), "30".parse().unwrap()];
        let mut scheme = Scheme {
            subtasks,
            tests: vec![worth(1, None), worth(2, None), worth(2, None)],
            ..Scheme::default()
        };
        assert_eq!(scheme.score(|test| test < 2), Score { score: 25.0, subtasks: vec![10, 0] });
        scheme.tests = vec![worth(1, Some(10)), worth(2, Some(14)), worth(2, Some(16))];
        assert_eq!(scheme.score(|test| test < 2), Score { score: 60.0, subtasks: vec![10, 14] });
        scheme.subtasks.clear();
        assert_eq!(scheme.score(|test| test < 2).score, 66.67);
        assert_eq!(shares(100, 3).collect::<Vec<_>>(), [33, 33, 34]);
    }
}
