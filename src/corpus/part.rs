//! Narrowing a set to one part of its tests.
//!
//! The tests are dealt out in the order of the set's manifest, which is that of its recipe. A test
//! that is missing keeps its turn, so a folder that holds only one part agrees with the whole. Any
//! tests that no manifest lists come last, in the set's own order.

use std::collections::{HashMap, HashSet};

use super::index::{IndexedManifest, PlacedManifest, lookup_key};
use super::score::{Case, NoScore};
use super::scored::ScoredSet;
use super::set::TestSet;
use crate::model::error::{Error, Setting};
use crate::model::part::Part;
use crate::model::text::count;

/// The error for a `part` of `total` tests that holds none of them.
pub(super) fn empty_part_error(part: Part, total: usize) -> Error {
    let tests = count(total, "test");
    let message = format!("part {part} has no test, since the whole set has {tests}");
    Error::bad_setting(Setting::Part, message)
}

/// The tests of a set that have been dealt out to the parts.
pub(super) struct Deal {
    /// The indices of the set's tests that are in the wanted part.
    pub kept: Vec<usize>,
    /// The number of tests in all the parts, including any that are missing.
    pub total: usize,
}

impl TestSet {
    /// Finds the tests of `part`, and takes all others out of the manifests. They stay in the set,
    /// since a judge's config can be understood only with all of its tests.
    pub(super) fn deal(&mut self, part: Part) -> Result<Deal, Error> {
        // A manifest that lists more than the set is meant to hold cannot give it an order.
        let follows_manifests = !self.is_single_file() && !self.has_borrowed_manifest();
        let mut turns: HashMap<Vec<u8>, usize> = HashMap::new();
        for placed in &mut self.manifests {
            if follows_manifests && !placed.is_for_one_link() {
                deal_listed_tests(placed, part, &mut turns)?;
            }
        }

        let mut deal = Deal { kept: Vec::new(), total: turns.len() };
        for (index, test) in self.tests.iter().enumerate() {
            let turn = turns.get(lookup_key(&test.input.path)).copied().unwrap_or_else(|| {
                deal.total += 1;
                deal.total - 1
            });
            if part.has_test(turn) {
                deal.kept.push(index);
            }
        }
        Ok(deal)
    }
}

/// Gives each input of a manifest the next of `turns`, by its lookup key in the set, and takes
/// those of other parts out of the manifest. The files that are in no test go to the first part.
fn deal_listed_tests(
    placed: &mut PlacedManifest,
    part: Part,
    turns: &mut HashMap<Vec<u8>, usize>,
) -> Result<(), Error> {
    let mut of_other_parts = HashSet::new();
    for path in placed.manifest().inputs_in_order() {
        let Some(path_in_set) = placed.path_in_set(path) else { continue };
        let next_turn = turns.len();
        let turn = *turns.entry(lookup_key(&path_in_set).to_vec()).or_insert(next_turn);
        if !part.has_test(turn) {
            of_other_parts.insert(path);
        }
    }

    let mut manifest = placed.manifest().clone();
    manifest.tests.retain(|test| !of_other_parts.contains(test.input.path.as_str()));
    manifest.unfinished.retain(|path| !of_other_parts.contains(path.as_str()));
    manifest.unfinished_numbers.clear();
    if !part.is_first() {
        manifest.other_files.clear();
    }
    placed.index = IndexedManifest::new(manifest, &placed.index.path)?;
    Ok(())
}

impl ScoredSet {
    /// Keeps only the tests of `part`, which have these `indices`. They give no score.
    pub(super) fn keep_part(&mut self, part: Part, indices: &[usize]) {
        self.set.tests = indices.iter().map(|&index| self.set.tests[index].clone()).collect();
        self.rules = indices.iter().map(|&index| self.rules[index]).collect();

        let new_index = |old_index: usize| indices.binary_search(&old_index).ok();
        let scheme = &mut self.scheme;
        scheme.no_score = Some(NoScore::OnlyPart(part));
        scheme.counted_tests = scheme.counted_tests.iter().copied().filter_map(new_index).collect();
        for subtask in &mut scheme.subtasks {
            let mut cases = Vec::new();
            for &case in &subtask.cases {
                cases.extend(new_index(case.test).map(|test| Case { test, ..case }));
            }
            subtask.cases = cases;
        }
    }
}
