//! How the tests that a program passes add up to its score.
//!
//! This one model holds fieldsweep's own subtasks and those of Hydro, DMOJ and Luogu. A score is
//! the share of what a right program earns, so a right program always gets exactly 100.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::model::bounds::{Bounds, Dependencies, Subtask};
use crate::model::part::Part;

/// A full score, in hundredths of a point.
const FULL_HUNDREDTHS: f64 = 10_000.0;

/// The subtasks of a problem, and what each test is worth in them.
///
/// A test is identified by its index in the set, and a subtask by its number, counted from 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scheme {
    pub subtasks: Vec<ScoredSubtask>,
    /// The tests that count alike if no subtask has points. A package's samples are not among them.
    pub counted_tests: Vec<usize>,
    /// Why no program can be given a score, if none can.
    pub no_score: Option<NoScore>,
}

/// One subtask. Any test may be in several subtasks, and may be listed twice in one.
#[derive(Clone, Debug)]
pub(crate) struct ScoredSubtask {
    /// What a right program earns in it.
    pub points: f64,
    pub bounds: Bounds,
    pub rule: Rule,
    pub cases: Vec<Case>,
    /// The numbers of the subtasks that it depends on. If one of them fails, this one earns
    /// nothing, and fails too.
    pub requires: Vec<usize>,
}

/// How the points of a subtask's passed tests are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// All or nothing.
    Min,
    Sum,
    /// The best test counts.
    Max,
}

/// A test within one subtask, and what it earns there if it is passed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub test: usize,
    pub points: f64,
}

/// Why there is no score. Each variant displays as a clause that can follow "since".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoScore {
    /// The package's own way of adding up is not known, for this reason.
    #[error("{0}")]
    UnknownScoring(String),
    #[error("the package has the checker `{0}`, which fieldsweep does not have")]
    UnknownChecker(String),
    #[error("no test is in subtask {0}")]
    EmptySubtask(usize),
    #[error("the test {0} is malformed")]
    MalformedTest(String),
    #[error("it fails some tests only because they are not in canonical form")]
    UntidyTests,
    #[error("only part {0} of the tests was run")]
    OnlyPart(Part),
    /// Hydro stops a `max` subtask once it has full points, while other tests may be running.
    #[error("on its own judge the score would depend on which test of a `max` subtask ends first")]
    Race,
}

/// What a program has earned on a set.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Score {
    /// To two decimals.
    pub out_of_100: f64,
    /// The points earned in each subtask.
    pub subtasks: Vec<Points>,
}

/// A number of points. It is shown to two decimals, and as an integer if it is one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Points(pub f64);

impl Points {
    fn rounded(self) -> f64 {
        (self.0 * 100.0).round() / 100.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rounded().fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rounded = self.rounded();
        if rounded.fract() == 0.0 {
            serializer.serialize_u64(rounded as u64)
        } else {
            serializer.serialize_f64(rounded)
        }
    }
}

/// Says whether the test with an index was passed.
type Passed<'a> = &'a dyn Fn(usize) -> bool;

/// Whether a judge runs the tests of a `max` subtask that come after one with full points.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LaterTests {
    Run,
    Cancelled,
}

impl ScoredSubtask {
    pub fn all_or_nothing(points: f64, tests: impl IntoIterator<Item = usize>) -> Self {
        let cases = tests.into_iter().map(|test| Case { test, points }).collect();
        Self { points, bounds: Bounds::default(), rule: Rule::Min, cases, requires: Vec::new() }
    }

    pub fn sum_of(cases: Vec<Case>) -> Self {
        Self::of_cases(Rule::Sum, cases)
    }

    pub fn max_of(cases: Vec<Case>) -> Self {
        Self::of_cases(Rule::Max, cases)
    }

    fn of_cases(rule: Rule, cases: Vec<Case>) -> Self {
        let mut subtask = Self { rule, cases, ..Self::all_or_nothing(0.0, []) };
        subtask.points = subtask.earned(&|_test| true);
        subtask
    }

    /// The subtask as a dataset states it, in whole points and without its dependencies.
    pub fn stated(&self) -> Subtask {
        let points = self.points.round() as u32;
        Subtask { points, bounds: self.bounds, needs: Dependencies::default() }
    }

    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.cases.iter().map(|case| case.test)
    }

    /// Its points, if no subtask that it depends on has failed.
    fn earned(&self, passed: Passed) -> f64 {
        let passed_cases = self.cases.iter().filter(|case| passed(case.test));
        let points = passed_cases.map(|case| case.points);
        match self.rule {
            Rule::Min if self.tests().all(passed) => self.points,
            Rule::Min => 0.0,
            Rule::Sum => points.fold(0.0, |sum, points| sum + points),
            Rule::Max => points.fold(0.0, f64::max),
        }
    }

    fn has_failed_test(&self, passed: Passed, later_tests: LaterTests) -> bool {
        let stops_when_full = self.rule == Rule::Max && later_tests == LaterTests::Cancelled;
        for case in &self.cases {
            if !passed(case.test) {
                return true;
            }
            if stops_when_full && case.points == self.points {
                return false;
            }
        }
        false
    }
}

impl Scheme {
    /// A scheme in which each of `test_count` tests counts alike.
    #[cfg(test)]
    pub fn without_subtasks(test_count: usize) -> Self {
        Self { counted_tests: (0..test_count).collect(), ..Self::default() }
    }

    /// The numbers of the subtasks that `test` is in.
    pub fn subtasks_of_test(&self, test: usize) -> Vec<usize> {
        let mut numbers = Vec::new();
        for (subtask, number) in self.subtasks.iter().zip(1..) {
            if subtask.tests().any(|member| member == test) {
                numbers.push(number);
            }
        }
        numbers
    }

    /// Whether any subtask is worth points. Otherwise the score is the share of tests passed.
    pub fn has_points(&self) -> bool {
        self.subtasks.iter().any(|subtask| subtask.points > 0.0)
    }

    /// Whether the result of `test` could still change the score, given the tests that have
    /// `failed`.
    pub fn can_change_score(&self, test: usize, failed: &[usize]) -> bool {
        if !self.has_points() {
            return true;
        }
        let is_lost = |subtask: &ScoredSubtask| {
            subtask.rule == Rule::Min && subtask.tests().any(|member| failed.contains(&member))
        };
        self.subtasks_of_test(test).into_iter().any(|number| !is_lost(&self.subtasks[number - 1]))
    }

    /// Scores a program. `passed` says whether it passed the test with an index.
    pub fn score(&self, passed: impl Fn(usize) -> bool) -> Result<Score, NoScore> {
        self.require_scores()?;
        let subtasks = self.earned(&passed, LaterTests::Run);
        if subtasks != self.earned(&passed, LaterTests::Cancelled) {
            return Err(NoScore::Race);
        }

        let out_of_100 = if self.has_points() {
            let earned = subtasks.iter().map(|points| points.0).sum();
            let possible = self.subtasks.iter().map(|subtask| subtask.points).sum();
            percentage(earned, possible)
        } else {
            let passed_count = self.counted_tests.iter().filter(|&&test| passed(test)).count();
            percentage(passed_count as f64, self.counted_tests.len().max(1) as f64)
        };
        Ok(Score { out_of_100, subtasks })
    }

    /// The score of a program that does not compile.
    pub fn zero(&self) -> Result<Score, NoScore> {
        self.require_scores()?;
        Ok(Score { out_of_100: 0.0, subtasks: vec![Points(0.0); self.subtasks.len()] })
    }

    fn require_scores(&self) -> Result<(), NoScore> {
        match &self.no_score {
            Some(why) => Err(why.clone()),
            None => Ok(()),
        }
    }

    /// The points earned in each subtask. A failure passes down to the subtasks in their order.
    fn earned(&self, passed: Passed, later_tests: LaterTests) -> Vec<Points> {
        let mut has_failed = Vec::new();
        for subtask in &self.subtasks {
            has_failed.push(subtask.has_failed_test(passed, later_tests));
        }

        let mut earned = Vec::new();
        for (index, subtask) in self.subtasks.iter().enumerate() {
            if subtask.requires.iter().any(|&number| has_failed[number - 1]) {
                has_failed[index] = true;
                earned.push(Points(0.0));
            } else {
                earned.push(Points(subtask.earned(passed)));
            }
        }
        earned
    }
}

/// `earned` as a percentage of `possible`, to two decimals.
fn percentage(earned: f64, possible: f64) -> f64 {
    let mut hundredths = (earned / possible * FULL_HUNDREDTHS).round();
    if earned < possible {
        // Rounding must not give full marks to a program that lost points.
        hundredths = hundredths.min(FULL_HUNDREDTHS - 1.0);
    }
    hundredths / 100.0
}

/// Divides `points` into `count` whole shares. The later shares get the remainder.
pub(crate) fn shares(points: u32, count: usize) -> impl Iterator<Item = u32> {
    let count = count as u64;
    (0..count).map(move |index| ((u64::from(points) + index) / count) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(tests_and_points: &[(usize, f64)]) -> Vec<Case> {
        tests_and_points.iter().map(|&(test, points)| Case { test, points }).collect()
    }

    fn scheme(subtasks: Vec<ScoredSubtask>) -> Scheme {
        Scheme { subtasks, ..Scheme::without_subtasks(3) }
    }

    fn score_failing(scheme: &Scheme, failed_test: usize) -> Result<f64, NoScore> {
        Ok(scheme.score(|test| test != failed_test)?.out_of_100)
    }

    #[test]
    fn a_subtask_earns_the_least_the_sum_or_the_greatest_of_its_tests() {
        let first = ScoredSubtask::all_or_nothing(10.0, [0]);
        for (second, expected) in [
            (ScoredSubtask::all_or_nothing(30.0, [1, 2]), 25.0),
            (ScoredSubtask::sum_of(cases(&[(1, 14.0), (2, 16.0)])), 60.0),
            (ScoredSubtask::max_of(cases(&[(1, 10.0), (2, 30.0)])), 50.0),
        ] {
            assert_eq!(score_failing(&scheme(vec![first.clone(), second]), 2), Ok(expected));
        }
        assert_eq!(score_failing(&scheme(Vec::new()), 2), Ok(66.67));
    }

    #[test]
    fn a_dependency_on_a_max_subtask_has_no_score_only_where_timing_would_decide() {
        let best = ScoredSubtask::max_of(cases(&[(0, 50.0), (1, 50.0)]));
        let dependent =
            ScoredSubtask { requires: vec![1], ..ScoredSubtask::all_or_nothing(50.0, [2]) };
        let scheme = scheme(vec![best, dependent]);

        assert_eq!(score_failing(&scheme, 0), Ok(50.0));
        assert_eq!(score_failing(&scheme, 1), Err(NoScore::Race));
        assert_eq!(score_failing(&scheme, 2), Ok(50.0));
    }

    #[test]
    fn later_shares_get_the_remainder() {
        assert_eq!(shares(100, 3).collect::<Vec<_>>(), [33, 33, 34]);
    }
}
