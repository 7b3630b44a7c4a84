//! Choosing the tests of a dataset: the designs, made to fit the number asked for.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::dataset::designs::{self, Design, SAMPLE, default_max_bytes, input_bytes};
use crate::dataset::shape::Shape;
use crate::dataset::wrong::{Simulation, WrongSolution};
use crate::error::Error;
use crate::jobs::check::Compare;
use crate::text::count;

/// The random tests tried, in search of one that catches a survivor or that is no duplicate.
const MAX_TRIES: usize = 3000;

pub(super) struct Selection {
    pub shape: Shape,
    pub seed: u64,
    pub max_bytes: Option<u64>,
    /// Exactly this many.
    pub tests: Option<usize>,
    /// The layout's limit, where no number is asked for.
    pub most_tests: Option<usize>,
    /// The layout shows a sample, so one of any two or more tests must be it.
    pub needs_sample: bool,
}

/// The `solutions` that no test catches.
pub(super) fn survivors<'a>(
    mut solutions: Vec<WrongSolution>,
    shape: Shape,
    tests: impl IntoIterator<Item = &'a Design>,
) -> Vec<WrongSolution> {
    for test in tests {
        let mut caught = Simulation::catches(&solutions, shape, &test.fields).into_iter();
        solutions.retain(|_| caught.next() == Some(false));
    }
    solutions
}

/// One test of all the fields in `group`, named after its last.
fn join(mut group: Vec<Design>) -> Option<Design> {
    let [_, .., last] = &group[..] else { return group.pop() };
    let names: Vec<&str> = group.iter().map(|test| &*test.name).collect();
    Some(Design {
        name: format!("{}-and-more", last.name),
        purpose: format!("Joins {}.", names.join(", ")),
        fields: group.into_iter().flat_map(|test| test.fields).collect(),
    })
}

impl Selection {
    /// Small ones first.
    pub fn select(&self) -> Result<Vec<Design>, Error> {
        let mut tests = designs::all(self.shape, self.seed, self.max_bytes);
        if tests.is_empty() {
            return Err(Error::usage("--max-bytes: not even a field of one cell fits"));
        }
        self.catch_survivors(&mut tests);
        let wanted = self.tests.unwrap_or(tests.len().min(self.most_tests.unwrap_or(usize::MAX)));
        if !self.shape.single_case {
            self.merge(&mut tests, wanted);
        }
        // Joining two tests may have made a third over again.
        let mut seen = HashSet::new();
        tests.retain(|test| seen.insert(test.fields.clone()));
        if tests.len() > wanted {
            tests = self.strongest(tests, wanted);
        }
        self.pad(&mut tests, wanted)?;
        tests.sort_by_cached_key(|test| self.bytes(test));
        Ok(tests)
    }

    fn bytes(&self, test: &Design) -> u64 {
        input_bytes(self.shape.format, &test.fields)
    }

    fn solutions(&self) -> Vec<WrongSolution> {
        WrongSolution::applicable(self.shape, Compare::Exact)
    }

    /// Tight limits leave no room for some designs. Small random tests then stand in for them.
    fn catch_survivors(&self, tests: &mut Vec<Design>) {
        let mut alive = survivors(self.solutions(), self.shape, &*tests);
        for test in
            designs::random(self.shape, self.seed, self.max_bytes, |index| 2 + index as usize % 7)
                .take(MAX_TRIES)
        {
            if alive.is_empty() {
                break;
            }
            let caught = Simulation::catches(&alive, self.shape, &test.fields);
            if let Some(wrong) = caught.iter().position(|&caught| caught).map(|index| alive[index])
            {
                alive = survivors(alive, self.shape, [&test]);
                let purpose =
                    format!("Found at random, to catch a solution that {}.", wrong.mistake);
                tests.push(Design { name: format!("catches-{}", wrong.name), purpose, ..test });
            }
        }
    }

    /// Joins the smallest tests for as long as they fit one file, so that no design is lost.
    fn merge(&self, tests: &mut Vec<Design>, wanted: usize) {
        let max_bytes = self.max_bytes.unwrap_or_else(|| default_max_bytes(self.shape));
        let sample = tests
            .iter()
            .position(|test| test.name == SAMPLE)
            .filter(|_| wanted > 3 || (self.needs_sample && wanted > 1))
            .map(|at| tests.remove(at));
        let mut groups: Vec<Vec<Design>> = tests.drain(..).map(|test| vec![test]).collect();
        let bytes = |group: &Vec<Design>| {
            input_bytes(self.shape.format, group.iter().flat_map(|test| &test.fields))
        };
        while groups.len() + usize::from(sample.is_some()) > wanted {
            groups.sort_by_cached_key(|group| Reverse(bytes(group)));
            let [.., second, first] = &mut groups[..] else { break };
            if bytes(first) + bytes(second) > max_bytes {
                break;
            }
            second.splice(..0, first.drain(..));
            groups.pop();
        }
        tests.extend(groups.into_iter().filter_map(join));
        tests.extend(sample);
    }

    /// Takes in turn the test that catches the most solutions still at large. Once all are caught it
    /// counts those caught the fewest times.
    fn strongest(&self, tests: Vec<Design>, wanted: usize) -> Vec<Design> {
        let solutions = self.solutions();
        let mut rated: Vec<_> = tests
            .into_iter()
            .map(|test| (Simulation::catches(&solutions, self.shape, &test.fields), test))
            .collect();
        let (mut times_caught, mut chosen) = (vec![0usize; solutions.len()], Vec::new());
        while chosen.len() < wanted {
            let worth = |(catches, test): &(Vec<bool>, Design)| {
                let mut by_times = vec![0; chosen.len() + 1];
                catches
                    .iter()
                    .zip(&times_caught)
                    .for_each(|(&caught, &times)| by_times[times] += usize::from(caught));
                (
                    self.needs_sample && wanted > 1 && test.name == SAMPLE,
                    by_times[0],
                    test.name == SAMPLE,
                    by_times,
                    test.cells(),
                )
            };
            let Some(best) = (0..rated.len()).max_by_key(|&index| worth(&rated[index])) else {
                break;
            };
            let (catches, test) = rated.remove(best);
            times_caught
                .iter_mut()
                .zip(catches)
                .for_each(|(times, caught)| *times += usize::from(caught));
            chosen.push(test);
        }
        chosen
    }

    fn pad(&self, tests: &mut Vec<Design>, wanted: usize) -> Result<(), Error> {
        if tests.len() >= wanted {
            return Ok(());
        }
        let mut seen: HashSet<_> = tests.iter().map(|test| test.fields.clone()).collect();
        let fresh = designs::random(self.shape, self.seed, self.max_bytes, |_| 100)
            .take(wanted + MAX_TRIES);
        tests.extend(
            fresh.filter(|test| seen.insert(test.fields.clone())).take(wanted - tests.len()),
        );
        if tests.len() < wanted {
            return Err(Error::usage(format_args!(
                "--tests: found only {} within these limits",
                count(tests.len(), "different test")
            )));
        }
        Ok(())
    }
}
