//! The tests of a plan, and the groups that they are chosen in. A group is one subtask, or the
//! whole dataset if it has no subtasks.

use crate::bugs::designs::Design;
use crate::bugs::grid::{Cell, Grid};
use crate::corpus::Shape;
use crate::dataset::layouts::Scoring;
use crate::model::bounds::Bounds;
use crate::model::error::{Advice, Error};
use crate::statement::problem::Problem;

/// A test that has been chosen, and has no answer yet.
pub(super) struct PlannedTest {
    pub design: Design,
    /// The input of a test that is kept from another dataset.
    pub kept_text: Option<Vec<u8>>,
    /// The number of its subtask, from 1.
    pub subtask: Option<usize>,
    /// Its share of its subtask's points, on a judge that gives points to tests.
    pub points: Option<u32>,
    /// The judge shows it as the sample, apart from the other tests.
    pub is_sample: bool,
}

impl PlannedTest {
    pub fn new(design: Design) -> Self {
        Self { design, kept_text: None, subtask: None, points: None, is_sample: false }
    }

    /// The tightest bounds that allow this test.
    fn bounds(&self) -> Bounds {
        Bounds {
            rows: self.max_over_fields(|grid| grid.rows),
            cols: self.max_over_fields(|grid| grid.cols),
            fields: Some(self.design.fields.len() as u64),
            mines: self.max_over_fields(|grid| grid.count(Cell::Mine)),
        }
    }

    fn max_over_fields(&self, measure: fn(&Grid) -> usize) -> Option<u64> {
        self.design.fields.iter().map(|grid| measure(grid) as u64).max()
    }
}

/// The tests of one subtask, or of a whole dataset that has none.
pub(super) struct TestGroup {
    /// The number of the subtask, from 1.
    pub subtask: Option<usize>,
    pub shape: Shape,
    /// The points that must be divided among the tests, on a judge that gives points to tests.
    pub points_to_share: Option<u32>,
    /// The tests that come from another dataset.
    pub kept: Vec<PlannedTest>,
    /// The tests that could be added, with the most useful first.
    pub candidates: Vec<Design>,
    /// How many tests are added to the kept ones. Random tests make up for missing candidates.
    pub added: usize,
}

impl TestGroup {
    fn new(subtask: Option<usize>, shape: Shape, points_to_share: Option<u32>) -> Self {
        Self { subtask, shape, points_to_share, kept: Vec::new(), candidates: Vec::new(), added: 0 }
    }

    pub fn test_count(&self) -> usize {
        self.kept.len() + self.added
    }

    /// Maximum number of tests. Where points are shared, each test must get at least one.
    pub fn max_tests(&self) -> usize {
        self.points_to_share.map_or(usize::MAX, |points| points as usize)
    }

    /// Whether a candidate is left that has not been added.
    pub fn has_spare_candidate(&self) -> bool {
        self.added < self.candidates.len()
    }

    pub fn kept_designs(&self) -> Vec<&Design> {
        self.kept.iter().map(|test| &test.design).collect()
    }
}

/// Makes the groups of `problem`, and puts each of the `kept` tests into one of them.
pub(super) fn make_groups(
    problem: &Problem,
    scoring: Scoring,
    kept: Vec<PlannedTest>,
) -> Result<Vec<TestGroup>, Error> {
    let mut groups = Vec::new();
    if !problem.has_subtasks() {
        groups.push(TestGroup::new(None, problem.shape, None));
    }
    for (subtask, number) in problem.subtasks.iter().zip(1..) {
        let shape = subtask.shape(problem.shape)?;
        let points = if scoring.gives_points_to_tests() { Some(subtask.points) } else { None };
        groups.push(TestGroup::new(Some(number), shape, points));
    }

    for test in kept {
        let Some(index) = group_for(&test, &groups) else {
            return Err(fits_no_group(&test, problem));
        };
        groups[index].kept.push(test);
    }
    Ok(groups)
}

/// The index of the group that `test` was in before, if that allows it, or else of the first group
/// that does.
fn group_for(test: &PlannedTest, groups: &[TestGroup]) -> Option<usize> {
    let bounds = test.bounds();
    let allows_test = |group: &TestGroup| group.shape.bounds().contains(bounds);
    let own = groups.iter().position(|group| group.subtask == test.subtask && allows_test(group));
    own.or_else(|| groups.iter().position(allows_test))
}

fn fits_no_group(test: &PlannedTest, problem: &Problem) -> Error {
    let found: Vec<String> =
        test.bounds().given().map(|(key, value)| format!("{key}={value}")).collect();
    let bounds =
        if problem.has_subtasks() { "the bounds of every subtask" } else { "the problem's bounds" };
    let error = Error::usage(format!("it has {}, which is past {bounds}", found.join(", ")));
    error.in_file(&*test.design.name).with_advice(Advice::RaiseLimits)
}
