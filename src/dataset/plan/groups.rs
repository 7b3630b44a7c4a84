//! The groups that the tests of a plan are chosen in. A group is one subtask, or the whole dataset
//! if it has no subtasks.

use super::planned::{Origin, PlannedTest};
use crate::bugs::designs::Design;
use crate::corpus::Shape;
use crate::dataset::layouts::OnlineJudge;
use crate::model::error::{Advice, Error};
use crate::statement::problem::Problem;

/// The tests of one subtask, or of a whole dataset that has none.
pub(super) struct TestGroup {
    /// The number of the subtask, from 1.
    pub subtask: Option<usize>,
    pub shape: Shape,
    /// The points that must be divided among the tests, on a judge that gives points to tests.
    pub points_to_share: Option<u32>,
    /// The setter's own tests. They change no choice of the others, as long as there is room.
    pub own: Vec<PlannedTest>,
    /// The tests that come from another dataset.
    pub kept: Vec<PlannedTest>,
    /// The tests that could be added, with the most useful first.
    pub candidates: Vec<Design>,
    /// How many designed tests it gets. Random tests make up for missing candidates.
    pub designed: usize,
}

impl TestGroup {
    fn new(subtask: Option<usize>, shape: Shape, points_to_share: Option<u32>) -> Self {
        Self {
            subtask,
            shape,
            points_to_share,
            own: Vec::new(),
            kept: Vec::new(),
            candidates: Vec::new(),
            designed: 0,
        }
    }

    /// The number of tests, without the setter's own.
    pub fn count_without_own(&self) -> usize {
        self.kept.len() + self.designed
    }

    /// Maximum of [`Self::count_without_own`]. Where points are shared, each test must get at least
    /// one.
    pub fn max_without_own(&self) -> usize {
        match self.points_to_share {
            Some(points) => (points as usize).saturating_sub(self.own.len()),
            None => usize::MAX,
        }
    }

    /// Whether a candidate is left that has not been taken.
    pub fn has_spare_candidate(&self) -> bool {
        self.designed < self.candidates.len()
    }

    pub fn kept_designs(&self) -> Vec<&Design> {
        self.kept.iter().map(|test| &test.design).collect()
    }
}

/// Makes the groups of `problem`, and puts each of the `given` tests into those that it belongs to.
pub(super) fn make_groups(
    problem: &Problem,
    judge: &OnlineJudge,
    given: &[PlannedTest],
) -> Result<Vec<TestGroup>, Error> {
    let mut groups = Vec::new();
    if !problem.has_subtasks() {
        groups.push(TestGroup::new(None, problem.shape, None));
    }
    for (subtask, number) in problem.subtasks.iter().zip(1..) {
        let shape = subtask.shape(problem.shape)?;
        let shares_points = judge.scoring.gives_points_to_tests();
        let points = if shares_points { Some(subtask.points) } else { None };
        groups.push(TestGroup::new(Some(number), shape, points));
    }

    for test in given {
        // The judge runs a sample that it shows, so only a subtask needs it a second time.
        if test.origin == Origin::Sample && judge.shows_sample && !problem.has_subtasks() {
            continue;
        }
        let indices = groups_for(test, &groups);
        if indices.is_empty() {
            return Err(fits_no_group(test, problem));
        }
        for index in indices {
            let group = &mut groups[index];
            let tests = if test.origin == Origin::Kept { &mut group.kept } else { &mut group.own };
            tests.push(test.clone());
        }
    }
    Ok(groups)
}

/// The indices of the groups that `test` goes into.
///
/// A test of the setter's goes into each group that allows it. A kept test stays in those that it
/// was in before, or else goes into the first that allows it.
fn groups_for(test: &PlannedTest, groups: &[TestGroup]) -> Vec<usize> {
    let bounds = test.bounds();
    let mut allowing: Vec<usize> =
        (0..groups.len()).filter(|&index| groups[index].shape.bounds().contains(bounds)).collect();
    if test.origin != Origin::Kept {
        return allowing;
    }

    let had_test = |&index: &usize| {
        groups[index].subtask.is_some_and(|number| test.subtasks.contains(&number))
    };
    if allowing.iter().any(had_test) {
        allowing.retain(had_test);
    } else {
        allowing.truncate(1);
    }
    allowing
}

fn fits_no_group(test: &PlannedTest, problem: &Problem) -> Error {
    let found: Vec<String> =
        test.bounds().given().map(|(key, value)| format!("{key}={value}")).collect();
    let bounds =
        if problem.has_subtasks() { "the bounds of every subtask" } else { "the problem's bounds" };
    let error = Error::usage(format!("it has {}, which is past {bounds}", found.join(", ")));
    error.in_file(test.file_name()).with_advice(Advice::RaiseLimits)
}
