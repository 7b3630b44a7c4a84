//! Narrowing a set to one part of its tests.
//!
//! The tests are counted in the order of the set's manifest, which is that of its recipe. A test
//! that is missing is still counted, so a folder that holds only one part agrees with the whole.
//! Any tests that no manifest lists come last, in the set's own order.

use std::collections::HashMap;

use super::index::{IndexedManifest, lookup_key};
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

/// The position of each test of a set, from 0, by the lookup key of its input.
pub(super) struct TestPositions(HashMap<Vec<u8>, usize>);

impl TestPositions {
    pub fn of(set: &TestSet) -> Self {
        let mut paths = Vec::new();
        // A manifest that lists more than the set is meant to hold cannot give it an order.
        if !set.is_single_file() && !set.has_borrowed_manifest() {
            for placed in set.manifests.iter().filter(|placed| !placed.is_for_one_link()) {
                let listed = placed.manifest().inputs_in_order().into_iter();
                paths.extend(listed.filter_map(|path| placed.path_in_set(path)));
            }
        }
        paths.extend(set.tests.iter().map(|test| test.input.path.clone()));

        let mut positions = HashMap::new();
        for path in paths {
            let next_position = positions.len();
            positions.entry(lookup_key(&path).to_vec()).or_insert(next_position);
        }
        Self(positions)
    }

    /// The number of tests in all the parts, including any that are missing.
    pub fn total(&self) -> usize {
        self.0.len()
    }

    /// The indices of those tests of `set` that are in `part`.
    pub fn indices_in(&self, part: Part, set: &TestSet) -> Vec<usize> {
        let is_in_part = |&index: &usize| !self.is_outside(part, &set.tests[index].input.path);
        (0..set.tests.len()).filter(is_in_part).collect()
    }

    /// Whether the input at `path` is known to be in another part than `part`.
    fn is_outside(&self, part: Part, path: &[u8]) -> bool {
        self.0.get(lookup_key(path)).is_some_and(|&position| !part.has_test(position))
    }
}

impl TestSet {
    /// Takes the tests of other parts out of the manifests, so that their files may be missing. The
    /// files that are in no test are left to the first part.
    ///
    /// The tests stay in the set, since a judge's config can be understood only with all of them.
    pub(super) fn narrow_manifests(
        &mut self,
        part: Part,
        positions: &TestPositions,
    ) -> Result<(), Error> {
        for placed in self.manifests.iter_mut().filter(|placed| !placed.is_for_one_link()) {
            let is_kept = |path: &str| {
                placed.path_in_set(path).is_none_or(|path| !positions.is_outside(part, &path))
            };
            let mut manifest = placed.manifest().clone();
            manifest.tests.retain(|test| is_kept(&test.input.path));
            manifest.unfinished.retain(|path| is_kept(path));
            manifest.unfinished_numbers.clear();
            if !part.is_first() {
                manifest.other_files.clear();
            }
            placed.index = IndexedManifest::new(manifest, &placed.index.path)?;
        }
        Ok(())
    }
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
