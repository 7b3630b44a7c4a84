//! Decides how many tests each subtask gets, and which.
//!
//! A *needed* test is one that catches a wrong solution, or reaches a bound, that the rest of its
//! subtask would miss. *Spare* tests are added after those, up to the number of tests wanted.

use std::collections::HashSet;

use bytesize::ByteSize;

use super::groups::{PlannedTest, TestGroup, make_groups};
use super::rank::Ranking;
use super::select::{Selection, UsedInputs};
use super::settings::DatasetBuilder;
use crate::bugs::designs::{self, Design};
use crate::corpus::Shape;
use crate::corpus::score::shares;
use crate::dataset::layouts::OnlineJudge;
use crate::model::error::{Error, Setting, Warning};
use crate::model::progress::Progress;
use crate::model::text::count;
use crate::statement::problem::Problem;

/// The number of tests for each subtask, unless the user or the judge's limits give another.
const DEFAULT_TESTS_PER_SUBTASK: usize = 10;

/// Chooses the tests of `problem`, which include those `kept` from another dataset.
///
/// Any sample comes first, and then each subtask in turn. Within a subtask the kept tests come
/// first, and then the added ones from the smallest to the largest.
pub(super) fn plan(
    settings: &DatasetBuilder,
    problem: &Problem,
    kept: Vec<PlannedTest>,
) -> Result<Vec<PlannedTest>, Error> {
    let planner = Planner::new(settings, problem, &kept);
    let mut groups = make_groups(problem, planner.judge.scoring, kept)?;
    let budget = planner.budget(&groups)?;

    planner.rank_candidates(&mut groups, &budget)?;
    let needed: usize = groups.iter().map(|group| group.added).sum();
    if needed > budget.max_added() {
        return Err(planner.too_few_tests(budget.reserved + needed, budget.max_total));
    }
    if !planner.adds_only_needed_tests() {
        planner.add_spare_tests(&mut groups, budget.target.saturating_sub(needed))?;
        planner.warn_if_longest_input_is_left_out(&groups);
    }

    planner.list_tests(groups)
}

/// What a plan starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PlanKind {
    /// All the tests are new.
    Fresh,
    /// Some tests are kept from another dataset, and the new ones catch what those miss.
    Mending,
}

/// How many tests there is room for.
struct Budget {
    /// Maximum number of tests that the judge takes.
    judge_limit: usize,
    /// Maximum number of tests in the dataset: the user's number, or else the judge's limit.
    max_total: usize,
    /// The number of tests that are there in any case: the kept ones and the sample.
    reserved: usize,
    /// The number of tests to add. More are added only if the wrong solutions require it.
    target: usize,
}

impl Budget {
    fn max_added(&self) -> usize {
        self.max_total - self.reserved
    }
}

struct Planner<'a> {
    settings: &'a DatasetBuilder,
    problem: &'a Problem,
    judge: &'static OnlineJudge,
    kind: PlanKind,
    /// The statement's sample, if it is to be the first test. It is part of no subtask.
    sample: Option<Design>,
}

impl<'a> Planner<'a> {
    fn new(settings: &'a DatasetBuilder, problem: &'a Problem, kept: &[PlannedTest]) -> Self {
        let kind = if kept.is_empty() { PlanKind::Fresh } else { PlanKind::Mending };
        let judge = settings.layout.judge();
        let mut planner = Self { settings, problem, judge, kind, sample: None };
        if planner.starts_with_sample() {
            planner.sample = designs::sample(problem.shape, settings.max_bytes);
        }
        planner
    }

    fn starts_with_sample(&self) -> bool {
        if self.judge.shows_sample {
            // A dataset of a single test needs that test to score.
            return self.settings.tests != Some(1);
        }
        // On any other judge the sample would be an ordinary test, and a weak one.
        self.is_fresh_without_subtasks() && self.settings.tests.is_none()
    }

    fn is_fresh_without_subtasks(&self) -> bool {
        self.kind == PlanKind::Fresh && !self.problem.has_subtasks()
    }

    /// Whether a test is added only if a wrong solution or a bound needs it.
    fn adds_only_needed_tests(&self) -> bool {
        self.kind == PlanKind::Mending && self.settings.tests.is_none()
    }

    fn budget(&self, groups: &[TestGroup]) -> Result<Budget, Error> {
        let limits = &self.judge.limits;
        let judge_limit = match self.settings.tests {
            Some(_) => limits.raised_test_limit(self.problem.time_limit),
            None => limits.default_test_limit(self.problem.time_limit),
        };
        let max_total = self.settings.tests.unwrap_or(judge_limit);

        let samples = if self.sample.is_some() { 1 } else { 0 };
        let kept: usize = groups.iter().map(|group| group.kept.len()).sum();
        let reserved = samples + kept;
        if reserved > max_total {
            return Err(self.too_few_tests(reserved, max_total));
        }

        let mut target = max_total - reserved;
        if self.settings.tests.is_none() {
            target = target.min(self.default_test_count().saturating_sub(samples));
        }
        Ok(Budget { judge_limit, max_total, reserved, target })
    }

    fn default_test_count(&self) -> usize {
        if self.problem.has_subtasks() {
            return DEFAULT_TESTS_PER_SUBTASK * self.problem.subtasks.len();
        }
        self.judge.default_tests.unwrap_or(usize::MAX)
    }

    /// Gives each group its candidates, and adds the needed ones.
    fn rank_candidates(&self, groups: &mut [TestGroup], budget: &Budget) -> Result<(), Error> {
        let total = Some(groups.len() as u64);
        let even_share = budget.target / groups.len();
        let mut used = self.sample_input();
        for (index, group) in groups.iter_mut().enumerate() {
            self.settings.observer.report_or_cancel(Progress { done: index as u64, total })?;
            // Candidates are joined until only `share` are left, so `usize::MAX` joins none.
            let share = if self.adds_only_needed_tests() {
                usize::MAX
            } else {
                even_share.min(group.max_tests()).max(1)
            };

            let ranking = self.rank_group(group, share, &used, budget)?;
            let needed_in_group = group.kept.len() + ranking.needed;
            if needed_in_group > group.max_tests() {
                return Err(self.too_few_points(index + 1, needed_in_group));
            }

            // Later subtasks avoid the tests that this one is likely to get.
            if self.problem.has_subtasks() {
                let likely = ranking.tests.iter().take(share.max(ranking.needed));
                used.extend(likely.map(|test| test.fields.clone()));
            }
            // A fresh dataset without subtasks may have too few tests to catch every wrong
            // solution. It then reports its survivors.
            if !self.is_fresh_without_subtasks() {
                group.added = ranking.needed;
            }
            group.candidates = ranking.tests;
        }
        Ok(())
    }

    /// Ranks the tests that could be added to `group`, which is expected to get `share` of them.
    fn rank_group(
        &self,
        group: &TestGroup,
        share: usize,
        used: &UsedInputs,
        budget: &Budget,
    ) -> Result<Ranking, Error> {
        let mut present = group.kept_designs();
        if !self.problem.has_subtasks() {
            present.extend(&self.sample);
        }
        let selection = self.selection(group.shape, &present, used);

        let ranking = selection.rank(share)?;
        if self.kind == PlanKind::Mending && budget.reserved + ranking.needed > budget.judge_limit {
            // Joining the new tests into as few as possible may bring them within the limit.
            return selection.rank(1);
        }
        Ok(ranking)
    }

    /// Adds up to `spare` more tests, one at a time, each to the group that has the fewest.
    fn add_spare_tests(&self, groups: &mut [TestGroup], spare: usize) -> Result<(), Error> {
        for _ in 0..spare {
            let with_room = groups.iter_mut().filter(|group| self.has_room(group));
            // A group that would get a random test of narrow bounds is the last choice.
            let next = with_room.min_by_key(|group| (self.is_exhausted(group), group.test_count()));
            match next {
                Some(group) => group.added += 1,
                None if self.settings.tests.is_none() => break,
                None => {
                    let message = format!("{} gives each test at least one point", self.judge.name);
                    return Err(Error::bad_setting(Setting::Tests, message));
                }
            }
        }
        Ok(())
    }

    /// Whether `group` can take another test. Random tests are added only to reach a number that
    /// the user asked for.
    fn has_room(&self, group: &TestGroup) -> bool {
        let allows_random_tests = self.settings.tests.is_some();
        group.test_count() < group.max_tests()
            && (allows_random_tests || group.has_spare_candidate())
    }

    /// Whether `group` has no candidate left, and has tighter bounds than the problem.
    fn is_exhausted(&self, group: &TestGroup) -> bool {
        !group.has_spare_candidate() && group.shape != self.problem.shape
    }

    /// The user's `max_bytes` asks for a long input, which may lose its place to the needed tests.
    fn warn_if_longest_input_is_left_out(&self, groups: &[TestGroup]) {
        let mut longest_known = 0;
        let mut longest_added = 0;
        for group in groups {
            for (index, test) in group.candidates.iter().enumerate() {
                let len = test.max_bytes(group.shape);
                longest_known = longest_known.max(len);
                if index < group.added {
                    longest_added = longest_added.max(len);
                }
            }
        }
        if self.settings.max_bytes.is_some() && longest_added < longest_known / 2 {
            let remedy = match self.settings.tests {
                Some(_) => "ask for more tests",
                None => "lower the time limit, so that the judge takes more",
            };
            let len = ByteSize(longest_known);
            let note = format!("so few tests leave no room for the input of {len}; {remedy}");
            self.settings.observer.warn(&Warning(Error::usage(note)));
        }
    }

    /// Lists the tests of all the groups in their final order.
    fn list_tests(&self, groups: Vec<TestGroup>) -> Result<Vec<PlannedTest>, Error> {
        let mut tests = Vec::new();
        if let Some(sample) = &self.sample {
            let is_sample = self.judge.shows_sample;
            tests.push(PlannedTest { is_sample, ..PlannedTest::new(sample.clone()) });
        }

        let mut used = self.sample_input();
        for mut group in groups {
            let added = self.take_added_tests(&mut group, &used)?;
            if self.problem.has_subtasks() {
                used.extend(added.iter().map(|test| test.fields.clone()));
            }
            tests.extend(members(group, added));
        }
        Ok(tests)
    }

    /// Takes the best candidates of `group`, makes up any shortfall with random tests, and sorts
    /// them all by size.
    fn take_added_tests(
        &self,
        group: &mut TestGroup,
        used: &UsedInputs,
    ) -> Result<Vec<Design>, Error> {
        let mut added = std::mem::take(&mut group.candidates);
        added.truncate(group.added);

        let kept = group.kept_designs();
        self.selection(group.shape, &kept, used).pad_with_random(&mut added, group.added)?;
        added.sort_by_cached_key(|test| test.max_bytes(group.shape));
        Ok(added)
    }

    /// A set that holds only the input of the sample, if there is one.
    fn sample_input(&self) -> UsedInputs {
        let mut used = HashSet::new();
        if let Some(sample) = &self.sample {
            used.insert(sample.fields.clone());
        }
        used
    }

    fn selection<'b>(
        &self,
        shape: Shape,
        present: &'b [&'b Design],
        used: &'b UsedInputs,
    ) -> Selection<'b> {
        Selection {
            shape,
            seed: self.settings.seed,
            max_bytes: self.settings.max_bytes,
            compare: self.judge.compare,
            present,
            used,
            boundary_room: self.settings.boundary_room,
            must_reach_bounds: self.kind == PlanKind::Fresh || self.problem.has_subtasks(),
        }
    }

    fn too_few_tests(&self, needed: usize, allowed: usize) -> Error {
        let needs = format!("this dataset needs at least {}", count(needed, "test"));
        if self.settings.tests.is_some() {
            return Error::bad_setting(Setting::Tests, format!("{needs}, not {allowed}"));
        }
        Error::usage(format!("{needs}, and {} takes {allowed} at this time limit", self.judge.name))
    }

    fn too_few_points(&self, subtask: usize, needed: usize) -> Error {
        let message = format!(
            "subtask {subtask} needs {} to catch every wrong solution, \
             and {} gives each test at least one point",
            count(needed, "test"),
            self.judge.name
        );
        Error::bad_setting(Setting::Subtask, message)
    }
}

/// Returns the kept tests of `group` and then the `added` ones, each with its subtask and points.
fn members(group: TestGroup, added: Vec<Design>) -> Vec<PlannedTest> {
    let mut tests = group.kept;
    tests.extend(added.into_iter().map(PlannedTest::new));
    for test in &mut tests {
        test.subtask = group.subtask;
    }

    if let Some(points) = group.points_to_share {
        let shares = shares(points, tests.len());
        for (test, share) in tests.iter_mut().zip(shares) {
            test.points = Some(share);
        }
    }
    tests
}
