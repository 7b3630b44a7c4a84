//! Choosing the tests of a dataset or of one subtask, from all that are known for its shape.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::bugs::designs::{self, Design, SAMPLE, default_max_bytes, input_bytes};
use crate::bugs::grid::{Cell, Grid};
use crate::bugs::known_tests;
use crate::bugs::wrong::WrongSolution;
use crate::corpus::Shape;
use crate::jobs::check::Compare;
use crate::model::error::{Error, Setting};
use crate::model::text::count;

/// The random tests that are tried, beyond those needed, in search of ones that are no duplicates.
const SPARE_TRIES: usize = 3000;

pub(super) struct Selection<'a> {
    pub shape: Shape,
    pub seed: u64,
    pub max_bytes: Option<u64>,
    pub compare: Compare,
    /// Tests that are in the group already.
    pub kept: &'a [&'a Design],
    /// Tests that are elsewhere in the dataset. They are chosen again only if nothing else will do.
    pub taken: &'a HashSet<Vec<Grid>>,
    pub must_reach_bounds: bool,
}

/// Tests, from the one that catches the most to the one that adds the least.
pub(super) struct Ranking {
    pub tests: Vec<Design>,
    /// The first `needed` tests together catch everything that the whole list does.
    pub needed: usize,
}

/// One test of all the fields in `group`, named after its last.
fn join(mut group: Vec<Design>) -> Option<Design> {
    let [_, .., last] = &group[..] else { return group.pop() };
    let names: Vec<&str> = group.iter().map(|test| &*test.name).collect();
    Some(Design {
        name: format!("{}-and-more", last.name),
        purpose: format!("Joins {}.", names.join(", ")),
        fields: group.into_iter().flat_map(|test| test.fields).collect(),
        stream: None,
    })
}

impl Selection<'_> {
    /// Ranks the known tests, after joining the smallest until only `wanted` are left, if they fit.
    pub fn rank(&self, wanted: usize) -> Result<Ranking, Error> {
        let (mut tests, _) = known_tests::tests(self.shape, self.seed, self.max_bytes);
        if tests.is_empty() {
            return Err(Error::bad_setting(Setting::MaxBytes, "not even the smallest field fits"));
        }
        self.merge(&mut tests, wanted);
        // Joining two tests may have made a duplicate of a third.
        let mut seen: HashSet<Vec<Grid>> =
            self.kept.iter().map(|test| test.fields.clone()).collect();
        tests.retain(|test| seen.insert(test.fields.clone()));

        let solutions = known_tests::applicable(self.shape, self.compare);
        let mut rated: Vec<_> = tests
            .into_iter()
            .map(|test| (self.catches(&solutions, &test), self.taken.contains(&test.fields), test))
            .collect();
        let mut times_caught = vec![0; rated.first().map_or(0, |test| test.0.len())];
        let add = |times_caught: &mut [usize], catches: &[bool]| {
            times_caught
                .iter_mut()
                .zip(catches)
                .for_each(|(times, &caught)| *times += usize::from(caught));
        };
        self.kept.iter().for_each(|test| add(&mut times_caught, &self.catches(&solutions, test)));

        // Take in turn the test that catches the most that is still uncaught.
        let gain =
            |catches: &[bool], times_caught: &[usize], weight: fn(usize) -> usize| -> usize {
                catches
                    .iter()
                    .zip(times_caught)
                    .filter(|(caught, _)| **caught)
                    .map(|(_, &times)| weight(times))
                    .sum()
            };
        let uncaught = |times| usize::from(times == 0);
        let rarity = |times| (1 << 16) / (times + 1);
        let mut chosen = Vec::new();
        while let Some(best) = (0..rated.len())
            .filter(|&index| gain(&rated[index].0, &times_caught, uncaught) > 0)
            .max_by_key(|&index| {
                let (catches, is_taken, test) = &rated[index];
                (
                    !is_taken,
                    gain(catches, &times_caught, uncaught),
                    gain(catches, &times_caught, rarity),
                    test.cells(),
                )
            })
        {
            add(&mut times_caught, &rated[best].0);
            chosen.push(rated.remove(best));
        }
        // A test is dropped if the later ones together catch all that it does.
        for index in (0..chosen.len()).rev() {
            if gain(&chosen[index].0, &times_caught, |times| usize::from(times == 1)) == 0 {
                times_caught
                    .iter_mut()
                    .zip(&chosen[index].0)
                    .for_each(|(times, &caught)| *times -= usize::from(caught));
                rated.push(chosen.remove(index));
            }
        }
        // The rest are ranked by their catches, with more weight on those that few tests make. That
        // keeps the score of every wrong solution low.
        let needed = chosen.len();
        // Where the rule is unusual, a spare test would only give points to a solution of the usual one.
        let usual_rule = solutions.iter().position(WrongSolution::follows_usual_rule);
        rated.retain(|(catches, is_taken, _)| !is_taken && usual_rule.is_none_or(|at| catches[at]));
        while let Some(best) = (0..rated.len()).max_by_key(|&index| {
            (gain(&rated[index].0, &times_caught, rarity), rated[index].2.cells())
        }) {
            add(&mut times_caught, &rated[best].0);
            chosen.push(rated.remove(best));
        }
        Ok(Ranking { tests: chosen.into_iter().map(|(.., test)| test).collect(), needed })
    }

    /// Whether `test` catches each of `solutions`, and then whether it reaches each bound.
    fn catches(&self, solutions: &[WrongSolution], test: &Design) -> Vec<bool> {
        let (Shape { limit, max_fields, max_mines, .. }, any) =
            (self.shape, |is: &dyn Fn(&Grid) -> bool| test.fields.iter().any(is));
        let bounds = [
            test.has_field_of(limit),
            Some(test.field_count()) == max_fields,
            max_mines.is_some()
                && any(&|grid| grid.count(Cell::Mine) as u64 == self.shape.most_mines()),
        ];
        let mut catches = known_tests::catches(solutions, self.shape, test);
        catches.extend(bounds.into_iter().filter(|_| self.must_reach_bounds));
        catches
    }

    /// Joins the smallest tests for as long as they fit one file, so that no design is lost.
    fn merge(&self, tests: &mut Vec<Design>, wanted: usize) {
        let max_bytes = self.max_bytes.unwrap_or_else(|| default_max_bytes(self.shape));
        let is_shown = |test: &Design| test.name == SAMPLE && self.taken.contains(&test.fields);
        let mut groups: Vec<Vec<Design>> = tests
            .drain(..)
            .filter(|test| !is_shown(test) || self.shape.is_single_case())
            .map(|test| vec![test])
            .collect();
        fn fields(group: &[Design]) -> impl Iterator<Item = &Grid> {
            group.iter().flat_map(|test| &test.fields)
        }
        let bytes = |group: &[Design]| match group {
            [only] => only.bytes(self.shape),
            _ => input_bytes(self.shape, fields(group)),
        };
        while groups.len() > wanted {
            groups.sort_by_cached_key(|group| bytes(group));
            let can_join = |&(first, second): &(usize, usize)| {
                let both = || fields(&groups[first]).chain(fields(&groups[second]));
                [first, second].iter().all(|&index| groups[index][0].stream.is_none())
                    && self.shape.allows_fields(both().count())
                    && input_bytes(self.shape, both()) <= max_bytes
            };
            let Some((first, second)) = (1..groups.len())
                .flat_map(|second| (0..second).map(move |first| (first, second)))
                .find(can_join)
            else {
                break;
            };
            let later = groups.remove(second);
            groups[first].extend(later);
        }
        groups.sort_by_cached_key(|group| Reverse(bytes(group)));
        tests.extend(groups.into_iter().filter_map(join));
    }

    /// Adds random tests that are nowhere else, until there are `wanted`.
    pub fn pad(&self, tests: &mut Vec<Design>, wanted: usize) -> Result<(), Error> {
        let missing = wanted.saturating_sub(tests.len());
        let mut seen: HashSet<_> = tests
            .iter()
            .chain(self.kept.iter().copied())
            .filter(|_| missing > 0)
            .map(|test| test.fields.clone())
            .collect();
        let fresh = designs::random(self.shape, self.seed, self.max_bytes, |_| 100)
            .take(wanted + SPARE_TRIES);
        let is_new = |test: &Design| {
            !test.fields.is_empty()
                && !self.taken.contains(&test.fields)
                && seen.insert(test.fields.clone())
        };
        tests.extend(fresh.filter(is_new).take(missing));
        if tests.len() < wanted {
            let found = count(tests.len() + self.kept.len() + self.taken.len(), "different test");
            return Err(Error::bad_setting(
                Setting::Tests,
                format_args!("found only {found} within these limits"),
            ));
        }
        Ok(())
    }
}
