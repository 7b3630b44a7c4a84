//! Finds the tests that could be added to one group, among all that are known for its shape.

use std::collections::HashSet;

use super::defaults::no_field_fits;
use super::merge::merge_smallest;
use super::rank::{Candidate, Ranker, Ranking};
use crate::bugs::designs::{self, Design, SAMPLE, default_max_bytes};
use crate::bugs::grid::{Cell, Grid};
use crate::bugs::known_tests;
use crate::bugs::wrong::WrongSolution;
use crate::corpus::Shape;
use crate::jobs::check::Compare;
use crate::model::error::{Error, Setting};
use crate::model::text::count;

/// How many more random tests are tried than are wanted, because some are duplicates.
const SPARE_RANDOM_TRIES: usize = 3000;
/// Maximum number of rows and of columns in the fields of a random test.
const MAX_RANDOM_SIDE: usize = 100;

/// The inputs of some tests. An input is the list of its fields.
pub(super) type UsedInputs = HashSet<Vec<Grid>>;

/// The conditions under which the tests of one group are chosen.
pub(super) struct Selection<'a> {
    pub shape: Shape,
    pub seed: u64,
    pub max_bytes: Option<u64>,
    pub compare: Compare,
    /// The tests that are in the group already.
    pub present: &'a [&'a Design],
    /// The tests elsewhere in the dataset. One is chosen again only if no other will do.
    pub used: &'a UsedInputs,
    /// The group needs tests that reach its bounds, besides those that catch wrong solutions.
    pub must_reach_bounds: bool,
}

impl Selection<'_> {
    /// Ranks the known tests. The smallest are first joined until only `wanted` tests are left, as
    /// far as they fit in one input.
    pub fn rank(&self, wanted: usize) -> Result<Ranking, Error> {
        let designs = self.distinct_designs(wanted)?;
        let solutions = known_tests::applicable(self.shape, self.compare);

        let mut candidates = Vec::new();
        for design in designs {
            let goals = self.goals_met(&solutions, &design);
            let is_used = self.used.contains(&design.fields);
            candidates.push(Candidate { design, goals, is_used });
        }
        let mut ranker = Ranker::new(candidates);
        for test in self.present {
            ranker.count_present_test(&self.goals_met(&solutions, test));
        }

        // Where the format has unusual neighbours, a spare test that a solution for the ordinary
        // ones passes would only give that solution points.
        let required_goal = solutions.iter().position(WrongSolution::counts_all_eight_neighbours);
        Ok(ranker.rank(required_goal))
    }

    /// Returns the known tests, joined into about `wanted`, without those that the group has.
    fn distinct_designs(&self, wanted: usize) -> Result<Vec<Design>, Error> {
        let mut designs = known_tests::all(self.shape, self.seed, self.max_bytes).tests;
        if designs.is_empty() {
            return Err(no_field_fits());
        }
        // A sample that is a test of its own must not be joined into another test too.
        if !self.shape.is_single_case() {
            designs.retain(|design| design.name != SAMPLE || !self.used.contains(&design.fields));
        }

        let max_bytes = self.max_bytes.unwrap_or_else(|| default_max_bytes(self.shape));
        let mut designs = merge_smallest(designs, wanted, self.shape, max_bytes);

        // Joining two tests may have made a duplicate of a third.
        let mut seen = self.present_inputs();
        designs.retain(|design| seen.insert(design.fields.clone()));
        Ok(designs)
    }

    fn present_inputs(&self) -> UsedInputs {
        self.present.iter().map(|test| test.fields.clone()).collect()
    }

    /// Whether `test` catches each of `solutions`, and then whether it reaches each bound.
    fn goals_met(&self, solutions: &[WrongSolution], test: &Design) -> Vec<bool> {
        let mut goals = known_tests::catches(solutions, self.shape, test);
        if self.must_reach_bounds {
            goals.push(test.has_field_of(self.shape.max_size));
            goals.push(Some(test.field_count()) == self.shape.max_fields);
            goals.push(self.reaches_max_mines(test));
        }
        goals
    }

    fn reaches_max_mines(&self, test: &Design) -> bool {
        let has_max_mines =
            |grid: &Grid| grid.count(Cell::Mine) as u64 == self.shape.max_possible_mines();
        self.shape.max_mines.is_some() && test.fields.iter().any(has_max_mines)
    }

    /// Adds random tests that are nowhere else in the dataset, until `tests` has `wanted`.
    pub fn pad_with_random(&self, tests: &mut Vec<Design>, wanted: usize) -> Result<(), Error> {
        if tests.len() >= wanted {
            return Ok(());
        }
        let mut seen = self.present_inputs();
        seen.extend(tests.iter().map(|test| test.fields.clone()));

        let random = designs::random(self.shape, self.seed, self.max_bytes, |_| MAX_RANDOM_SIDE);
        for test in random.take(wanted + SPARE_RANDOM_TRIES) {
            if test.fields.is_empty() || self.used.contains(&test.fields) {
                continue;
            }
            if seen.insert(test.fields.clone()) {
                tests.push(test);
            }
            if tests.len() == wanted {
                return Ok(());
            }
        }

        let found = count(tests.len() + self.present.len() + self.used.len(), "different test");
        Err(Error::bad_setting(Setting::Tests, format!("found only {found} within these limits")))
    }
}
