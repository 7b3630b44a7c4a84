//! What a set with a manifest must meet before it is used: no input is missing, and the manifest is
//! its own.

use std::collections::HashSet;

use super::checksum::Checksum;
use super::index::{PlacedManifest, key};
use super::set::{Test, TestSet};
use crate::jobs::tidy::tidy;
use crate::model::error::{Advice, Error};
use crate::model::text::{count, escape, escape_path, first_few};
use crate::read::ReadOptions;

impl TestSet {
    /// Fails if a recipe was stopped before its end, or if an input that a manifest lists is missing.
    /// A result for the rest would pass for a result for all.
    pub(super) fn require_listed_inputs(&self) -> Result<(), Error> {
        if !self.has_manifest() || self.has_borrowed_manifest() {
            return Ok(());
        }
        let present = self.present_keys();
        for placed in &self.manifests {
            let unfinished = self.unfinished_inputs(placed);
            let missing = self.missing_inputs(placed, &present);
            let message = if !unfinished.is_empty() {
                let inputs = count(unfinished.len(), "input");
                let names: Vec<String> = unfinished.iter().map(|path| escape(path)).collect();
                format!(
                    "its recipe was stopped, and has still to make or record {inputs}: {}",
                    first_few(&names)
                )
            } else if !missing.is_empty() {
                let inputs = count(missing.len(), "input");
                format!("it lacks {inputs} that its manifest lists: {}", first_few(&missing))
            } else {
                continue;
            };
            let manifest = escape_path(&placed.index.path);
            let help = if placed.manifest().is_of_recipe() {
                "run `fieldsweep gen --recipe` again, which makes what is missing".to_owned()
            } else {
                format!(
                    "restore what is missing, or make the dataset again; \
                     to use only the tests that are there, remove {manifest} and name the format"
                )
            };
            return Err(Error::input(message).in_file(&*escape_path(&self.path)).with_help(help));
        }
        Ok(())
    }

    /// The paths in the set of the inputs that a recipe has still to make or to record.
    pub(super) fn unfinished_inputs(&self, placed: &PlacedManifest) -> Vec<Vec<u8>> {
        if !self.is_single_file() {
            let unfinished = placed.manifest().unfinished.iter();
            return unfinished.filter_map(|path| placed.path_in_set(path)).collect();
        }
        let is_unfinished = |path: &Vec<u8>| {
            placed.path_in_manifest(path).is_some_and(|path| placed.index.is_unfinished(&path))
        };
        self.tests.iter().map(|test| test.input.path.clone()).filter(is_unfinished).collect()
    }

    /// Whether the user has named the manifest of other tests, only to give these their format.
    pub(super) fn has_borrowed_manifest(&self) -> bool {
        let is_named = self.overrides.manifest.is_some();
        if !is_named || self.tests.iter().any(|test| self.is_as_recorded(test)) {
            return false;
        }
        let present = self.present_keys();
        self.manifests.iter().any(|placed| !self.missing_inputs(placed, &present).is_empty())
    }

    /// Fails if a dataset's manifest has outlived it, and would give its format to other tests that now
    /// have the same names.
    pub(super) fn require_own_manifest(&self) -> Result<(), Error> {
        let Some(placed) = self.only_manifest() else { return Ok(()) };
        let is_chosen_by_user =
            self.overrides.format.is_some() || self.overrides.manifest.is_some();
        // A recipe's manifest goes when its folder does, and a single input may just have been edited.
        if is_chosen_by_user
            || self.tests.len() < 2
            || placed.manifest().is_of_recipe()
            || !placed.index.has_undetectable_format()
        {
            return Ok(());
        }
        let listed: Vec<&Test> =
            self.tests.iter().filter(|test| placed.record_of(&test.input.path).is_some()).collect();
        if listed.is_empty()
            || listed.iter().any(|test| self.is_as_recorded(test))
            || listed.iter().any(|test| self.tidies_to_its_record(test))
        {
            return Ok(());
        }
        let manifest = escape_path(&placed.index.path);
        let message = format!(
            "none of its inputs is one that {manifest} describes, so it may be another problem"
        );
        Err(Error::usage(message)
            .in_file(&*escape_path(&self.path))
            .with_advice(Advice::NameFormatOrManifest))
    }

    /// Whether an input differs from its record only in how it was saved, such as in its line ends.
    fn tidies_to_its_record(&self, test: &Test) -> bool {
        let mut checksum = Checksum::default();
        let options = ReadOptions::default();
        let tidied = test.input.with_input(|input| tidy(input, &options, None, &mut checksum));
        tidied.is_ok()
            && self.record_of(test).is_some_and(|record| record.input.sha256 == checksum.hex())
    }

    fn present_keys(&self) -> HashSet<&[u8]> {
        self.entries().map(|entry| key(&entry.path)).collect()
    }

    /// The names of the inputs that a manifest lists, and whose keys are not among those `present`.
    fn missing_inputs(&self, placed: &PlacedManifest, present: &HashSet<&[u8]>) -> Vec<String> {
        if self.is_single_file() || placed.is_for_one_link() {
            return Vec::new();
        }
        let listed = placed.manifest().tests.iter();
        let paths = listed.filter_map(|test| placed.path_in_set(&test.input.path));
        paths.filter(|path| !present.contains(key(path))).map(|path| escape(&path)).collect()
    }
}
