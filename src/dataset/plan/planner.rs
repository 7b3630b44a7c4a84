//! Decides how many tests each subtask gets, and which.
//!
//! A *needed* test is one that catches a wrong solution, or reaches a bound, that the rest of its
//! subtask would miss. *Spare* tests are added after those, up to the number of tests wanted.

use std::collections::HashSet;

use bytesize::ByteSize;

use super::budget::{Budget, FixedTests};
use super::groups::{TestGroup, make_groups};
use super::planned::{Origin, PlannedTest, push_or_merge};
use super::rank::Ranking;
use super::select::{Selection, UsedInputs};
use super::settings::{DatasetBuilder, SampleSetting};
use crate::bugs::designs::{self, Design};
use crate::corpus::Shape;
use crate::corpus::score::shares;
use crate::dataset::layouts::OnlineJudge;
use crate::model::error::{Error, Setting, Warning};
use crate::model::progress::Progress;
use crate::model::text::count;
use crate::statement::problem::Problem;

/// Chooses the tests of `problem`, which include the `given` ones.
///
/// Any samples that are in no subtask come first, and then each subtask in turn. Within a subtask
/// the setter's own tests come first, then the kept ones, and then the designed ones from the
/// smallest to the largest.
pub(super) fn plan(
    settings: &DatasetBuilder,
    problem: &Problem,
    given: &[PlannedTest],
) -> Result<Vec<PlannedTest>, Error> {
    let planner = Planner::new(settings, problem, given);
    let mut groups = make_groups(problem, planner.judge, given)?;
    planner.take_sample_out_of_kept(&mut groups);
    let fixed =
        FixedTests::of(planner.leading_samples().len(), &groups, planner.judge.shares_tests);
    let budget = planner.budget(fixed);
    budget.require_room_for(0)?;

    planner.rank_candidates(&mut groups, &budget)?;
    let needed = designed_count(&groups);
    budget.require_room_for(needed)?;
    if !planner.adds_only_needed_tests() {
        planner.add_spare_tests(&mut groups, budget.target.saturating_sub(needed))?;
        planner.warn_if_longest_input_is_left_out(&groups);
        planner.warn_if_own_tests_displace_others(&groups, fixed);
    }

    let tests = planner.list_tests(groups)?;
    // The judge runs a test once for each of its subtasks, even if it has only one file for it.
    planner.judge.check_problem(problem, Some(tests.len()))?;
    if !planner.judge.shares_tests {
        return Ok(tests);
    }
    let mut merged = Vec::new();
    for test in tests {
        push_or_merge(&mut merged, test);
    }
    Ok(merged)
}

/// What a plan starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PlanKind {
    /// All the tests are new.
    Fresh,
    /// Some tests are kept from another dataset, and the new ones catch what those miss.
    Mending,
}

struct Planner<'a> {
    settings: &'a DatasetBuilder,
    problem: &'a Problem,
    judge: &'static OnlineJudge,
    kind: PlanKind,
    /// The designed sample, if it is to be the first test. It is part of no subtask.
    sample: Option<Design>,
    own_samples: Vec<&'a PlannedTest>,
}

impl<'a> Planner<'a> {
    fn new(settings: &'a DatasetBuilder, problem: &'a Problem, given: &'a [PlannedTest]) -> Self {
        let keeps_any_test = given.iter().any(|test| test.origin == Origin::Kept);
        let kind = if keeps_any_test { PlanKind::Mending } else { PlanKind::Fresh };
        let judge = settings.layout.judge();
        let own_samples = given.iter().filter(|test| test.origin == Origin::Sample).collect();

        let mut planner = Self { settings, problem, judge, kind, sample: None, own_samples };
        if planner.starts_with_sample() && planner.own_samples.is_empty() {
            planner.sample = designs::sample(problem.shape, settings.max_bytes);
        }
        planner
    }

    /// A kept test that was the designed sample, and in no subtask, is that sample here too.
    fn take_sample_out_of_kept(&self, groups: &mut [TestGroup]) {
        let Some(sample) = &self.sample else { return };
        let was_sample =
            |test: &PlannedTest| test.subtasks.is_empty() && test.design.fields == sample.fields;
        for group in groups {
            group.kept.retain(|test| !was_sample(test));
        }
    }

    /// The samples that come before the groups.
    fn leading_samples(&self) -> Vec<PlannedTest> {
        let mut samples = Vec::from_iter(self.sample.clone().map(PlannedTest::designed));
        if self.judge.shows_sample {
            samples.extend(self.own_samples.iter().copied().cloned());
            for sample in &mut samples {
                sample.is_sample = true;
            }
        }
        samples
    }

    /// Whether the designed sample is the first test, unless the setter has samples.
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

    /// The number of tests that the designed sample takes up, unless the setter has samples.
    fn designed_samples(&self) -> usize {
        if self.starts_with_sample() { 1 } else { 0 }
    }

    fn budget(&self, fixed: FixedTests) -> Budget<'a> {
        Budget::new(self.settings, self.problem, fixed, self.designed_samples())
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
                even_share.min(group.max_without_own()).max(1)
            };

            let ranking = self.rank_group(group, share, &used, budget)?;
            let needed_in_group = group.kept.len() + ranking.needed;
            if needed_in_group > group.max_without_own() {
                return Err(self.too_few_points(index + 1, needed_in_group + group.own.len()));
            }

            // Later subtasks avoid the tests that this one is likely to get.
            if self.problem.has_subtasks() {
                let likely = ranking.tests.iter().take(share.max(ranking.needed));
                used.extend(likely.map(|test| test.fields.clone()));
            }
            // A fresh dataset without subtasks may have too few tests to catch every wrong
            // solution. It then reports its survivors.
            if !self.is_fresh_without_subtasks() {
                group.designed = ranking.needed;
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
            let next =
                with_room.min_by_key(|group| (self.is_exhausted(group), group.count_without_own()));
            match next {
                Some(group) => group.designed += 1,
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
        group.count_without_own() < group.max_without_own()
            && (allows_random_tests || group.has_spare_candidate())
    }

    /// Whether `group` has no candidate left, and has tighter bounds than the problem.
    fn is_exhausted(&self, group: &TestGroup) -> bool {
        !group.has_spare_candidate() && group.shape != self.problem.shape
    }

    /// The user's `max_bytes` asks for a long input, which may lose its place to the needed tests.
    fn warn_if_longest_input_is_left_out(&self, groups: &[TestGroup]) {
        let mut longest_known = 0;
        let mut longest_taken = 0;
        for group in groups {
            for (index, test) in group.candidates.iter().enumerate() {
                let len = test.max_bytes(group.shape);
                longest_known = longest_known.max(len);
                if index < group.designed {
                    longest_taken = longest_taken.max(len);
                }
            }
        }
        if self.settings.max_bytes.is_some() && longest_taken < longest_known / 2 {
            let remedy = match self.settings.tests {
                Some(_) => "ask for more tests",
                None => "lower the time limit, so that the judge takes more",
            };
            let len = ByteSize(longest_known);
            let note = format!("so few tests leave no room for the input of {len}; {remedy}");
            self.settings.observer.warn(&Warning(Error::usage(note)));
        }
    }

    fn warn_if_own_tests_displace_others(&self, groups: &[TestGroup], fixed: FixedTests) {
        // The samples of a source were among its tests already.
        let is_new = |sample: &SampleSetting| matches!(sample, SampleSetting::File(_));
        if self.settings.added_paths.is_empty() && !self.settings.samples.iter().any(is_new) {
            return;
        }
        if let Some(limit) = self.limit_that_displaces(groups, fixed) {
            let note =
                format!("your own tests take the place of some designed ones, since {limit}");
            self.settings.observer.warn(&Warning(Error::usage(note)));
        }
    }

    /// Describes the limit that has left fewer designed tests than there would be without the
    /// setter's own, if one has.
    fn limit_that_displaces(&self, groups: &[TestGroup], fixed: FixedTests) -> Option<String> {
        let judge = self.judge.name;
        let budget = self.budget(fixed);
        let without_own = self.budget(fixed.without_own(self.designed_samples()));
        let is_full = designed_count(groups) >= budget.target;
        if is_full && budget.target < without_own.target {
            let tests = count(budget.max_total, "test");
            if self.settings.tests.is_some() {
                return Some(format!("you asked for {tests}"));
            }
            return Some(format!("{judge} has room for only {tests}"));
        }

        let is_out_of_points = |group: &TestGroup| {
            !group.own.is_empty() && group.count_without_own() == group.max_without_own()
        };
        if groups.iter().any(is_out_of_points) {
            return Some(format!("{judge} gives each test at least one point"));
        }
        None
    }

    /// Lists the tests of all the groups in their final order.
    fn list_tests(&self, groups: Vec<TestGroup>) -> Result<Vec<PlannedTest>, Error> {
        let mut tests = self.leading_samples();
        let mut used = self.sample_input();
        for mut group in groups {
            let designed = self.take_designed_tests(&mut group, &used)?;
            if self.problem.has_subtasks() {
                used.extend(designed.iter().map(|test| test.fields.clone()));
            }
            tests.extend(members(group, designed));
        }
        Ok(tests)
    }

    /// Takes the best candidates of `group`, makes up any shortfall with random tests, and sorts
    /// them all by size.
    fn take_designed_tests(
        &self,
        group: &mut TestGroup,
        used: &UsedInputs,
    ) -> Result<Vec<Design>, Error> {
        let mut designed = std::mem::take(&mut group.candidates);
        designed.truncate(group.designed);

        let kept = group.kept_designs();
        self.selection(group.shape, &kept, used).pad_with_random(&mut designed, group.designed)?;
        designed.sort_by_cached_key(|test| test.max_bytes(group.shape));
        Ok(designed)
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
            has_own_samples: !self.own_samples.is_empty(),
            boundary_room: self.settings.boundary_room,
            must_reach_bounds: self.kind == PlanKind::Fresh || self.problem.has_subtasks(),
        }
    }

    fn too_few_points(&self, subtask: usize, needed: usize) -> Error {
        let message = format!(
            "subtask {subtask} needs {} to catch every wrong solution, \
             and {} gives each test at least one point",
            count(needed, "test"),
            self.judge.name
        );
        Error::bad_setting(Setting::OneSubtask { number: subtask }, message)
    }
}

fn designed_count(groups: &[TestGroup]) -> usize {
    groups.iter().map(|group| group.designed).sum()
}

/// Returns the given tests of `group` and then the `designed` ones, each with its subtask and
/// points.
fn members(group: TestGroup, designed: Vec<Design>) -> Vec<PlannedTest> {
    let mut tests = group.own;
    tests.extend(group.kept);
    tests.extend(designed.into_iter().map(PlannedTest::designed));
    for test in &mut tests {
        test.subtasks = Vec::from_iter(group.subtask);
    }

    if let Some(points) = group.points_to_share {
        let shares = shares(points, tests.len());
        for (test, share) in tests.iter_mut().zip(shares) {
            test.points = Some(share);
        }
    }
    tests
}
