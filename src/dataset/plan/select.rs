//! Finds the tests that could be added to one group, among all that are known for its shape.

use std::collections::HashSet;

use super::defaults::no_field_fits;
use super::merge::merge_smallest;
use super::rank::{Candidate, Ranker, Ranking};
use super::settings::BoundaryRoom;
use crate::bugs::boundaries::Boundaries;
use crate::bugs::designs::{self, Design, SAMPLE, default_max_bytes};
use crate::bugs::grid::{Cell, Grid};
use crate::bugs::known_tests;
use crate::bugs::wrong::WrongSolution;
use crate::corpus::Shape;
use crate::jobs::check::Compare;
use crate::model::error::{Error, Setting};
use crate::model::text::count;

/// Of this many tests, at most one is a boundary test.
const TESTS_PER_BOUNDARY_TEST: usize = 5;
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
    pub boundary_room: BoundaryRoom,
    /// The setter's own samples take the place of the designed one, so that is no candidate.
    pub has_own_samples: bool,
}

impl Selection<'_> {
    /// Ranks the known tests. The smallest are first joined until only `wanted` tests are left, as
    /// far as they fit in one input. A few of those are boundary tests, which never take the place
    /// of a needed one.
    pub fn rank(&self, wanted: usize) -> Result<Ranking, Error> {
        let mut seen = self.present_inputs();
        let mut boundary_tests = self.boundary_tests(wanted / TESTS_PER_BOUNDARY_TEST);
        boundary_tests.retain(|design| seen.insert(design.fields.clone()));
        let mut designs = self.merged_designs(wanted - boundary_tests.len())?;
        // Joining two tests may have made a duplicate of a third.
        designs.retain(|design| seen.insert(design.fields.clone()));

        let solutions = known_tests::applicable(self.shape, self.compare);
        let to_candidate = |design: Design| Candidate {
            goals: self.goals_met(&solutions, &design),
            is_used: self.used.contains(&design.fields),
            design,
        };
        let mut ranker = Ranker::new(designs.into_iter().map(to_candidate).collect());
        for test in self.present {
            ranker.count_present_test(&self.goals_met(&solutions, test));
        }

        // Where the format has unusual neighbours, a spare test that a solution for the ordinary
        // ones passes would only give that solution points.
        let required_goal = solutions.iter().position(WrongSolution::counts_all_eight_neighbours);
        let preferred = boundary_tests.into_iter().map(to_candidate).collect();
        let mut ranking = ranker.rank(preferred, required_goal);
        if self.max_bytes.is_some() {
            ranking.prefer_longest(self.shape);
        }
        Ok(ranking)
    }

    fn boundary_tests(&self, max_count: usize) -> Vec<Design> {
        let max_bytes = self.max_input_bytes().min(self.boundary_room.max_bytes());
        match Boundaries::new(self.shape, self.seed, max_bytes) {
            Some(boundaries) => boundaries.joined().take(max_count).collect(),
            None => Vec::new(),
        }
    }

    /// Returns the known tests, joined into about `wanted`.
    fn merged_designs(&self, wanted: usize) -> Result<Vec<Design>, Error> {
        let mut designs = known_tests::all(self.shape, self.seed, self.max_bytes).tests;
        if designs.is_empty() {
            return Err(no_field_fits());
        }
        if self.has_own_samples {
            designs.retain(|design| !design.name.starts_with(SAMPLE));
        }
        // A sample that is a test of its own must not be joined into another test too.
        if !self.shape.is_single_case() {
            designs.retain(|design| design.name != SAMPLE || !self.used.contains(&design.fields));
        }

        Ok(merge_smallest(designs, wanted, self.shape, self.max_input_bytes()))
    }

    fn max_input_bytes(&self) -> u64 {
        self.max_bytes.unwrap_or_else(|| default_max_bytes(self.shape))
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
