//! The checks that a set with a manifest must pass before it is used: no input is missing, and the
//! manifest is really that of this set.

use std::collections::HashSet;

use super::checksum::Checksum;
use super::index::{PlacedManifest, lookup_key};
use super::set::{Test, TestSet};
use crate::jobs::tidy::tidy;
use crate::model::error::{Advice, Error};
use crate::model::text::{count, escape, escape_path, first_few};
use crate::read::ReadOptions;

impl TestSet {
    /// Fails if a recipe was stopped before its end, or if an input that a manifest lists is
    /// missing. Otherwise a result for some of the tests could be mistaken for a result for all.
    pub(super) fn require_listed_inputs(&self) -> Result<(), Error> {
        if !self.has_manifest() || self.has_borrowed_manifest() {
            return Ok(());
        }
        let present = self.present_keys();
        for placed in &self.manifests {
            if let Some(message) = self.describe_absent_inputs(placed, &present) {
                let error = Error::input(message).in_file(&*escape_path(&self.path));
                return Err(error.with_help(help_for_absent_inputs(placed)));
            }
        }
        Ok(())
    }

    /// A message that names the manifest's unfinished inputs, or else its missing ones, if it has
    /// any.
    fn describe_absent_inputs(
        &self,
        placed: &PlacedManifest,
        present: &HashSet<&[u8]>,
    ) -> Option<String> {
        let unfinished: Vec<String> =
            self.unfinished_inputs(placed).iter().map(|path| escape(path)).collect();
        if !unfinished.is_empty() {
            let inputs = count(unfinished.len(), "input");
            let names = first_few(&unfinished);
            if let Some(part) = &placed.manifest().part {
                let part = escape(part.as_bytes());
                return Some(format!(
                    "its manifest is that of part {part} of a recipe, and has no record of \
                     {inputs}: {names}"
                ));
            }
            return Some(format!(
                "its recipe was stopped, and has still to make or record {inputs}: {names}"
            ));
        }

        let missing = self.missing_inputs(placed, present);
        if !missing.is_empty() {
            let inputs = count(missing.len(), "input");
            let names = first_few(&missing);
            return Some(format!("it lacks {inputs} that its manifest lists: {names}"));
        }
        None
    }

    /// The paths in the set of the inputs that a recipe has still to make or to record.
    pub(super) fn unfinished_inputs(&self, placed: &PlacedManifest) -> Vec<Vec<u8>> {
        if !self.is_single_file() {
            let unfinished = placed.manifest().unfinished.iter();
            return unfinished.filter_map(|path| placed.path_in_set(path)).collect();
        }
        // For a single input, the other tests of the recipe do not matter.
        let is_unfinished = |path: &Vec<u8>| {
            placed.path_in_manifest(path).is_some_and(|path| placed.index.is_unfinished(&path))
        };
        self.tests.iter().map(|test| test.input.path.clone()).filter(is_unfinished).collect()
    }

    /// Whether the user has named the manifest of other tests, only to give these their format.
    pub(super) fn has_borrowed_manifest(&self) -> bool {
        let is_named_by_user = self.overrides.manifest.is_some();
        if !is_named_by_user || self.tests.iter().any(|test| self.is_as_recorded(test)) {
            return false;
        }
        let present = self.present_keys();
        self.manifests.iter().any(|placed| !self.missing_inputs(placed, &present).is_empty())
    }

    /// Fails if the manifest was left behind by an earlier dataset, and would give its format to
    /// other tests that now have the same names.
    pub(super) fn require_own_manifest(&self) -> Result<(), Error> {
        let Some(placed) = self.only_manifest() else { return Ok(()) };
        if !self.could_be_misled_by(placed) || !self.has_only_changed_inputs(placed) {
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

    /// Whether a manifest could be a stale one that gives this set a wrong format.
    fn could_be_misled_by(&self, placed: &PlacedManifest) -> bool {
        let is_chosen_by_user =
            self.overrides.format.is_some() || self.overrides.manifest.is_some();
        // One changed input proves nothing, since it may just have been edited. A recipe's manifest
        // lies within its folder, so it is not left behind when that is deleted.
        !is_chosen_by_user
            && self.tests.len() > 1
            && !placed.manifest().is_of_recipe()
            && placed.index.has_undetectable_format()
    }

    /// Whether the manifest lists some of the inputs, and not one of them matches its record.
    fn has_only_changed_inputs(&self, placed: &PlacedManifest) -> bool {
        let listed: Vec<&Test> =
            self.tests.iter().filter(|test| placed.record_of(&test.input.path).is_some()).collect();
        // All the sizes are compared first, since tidying reads a whole input.
        !listed.is_empty()
            && !listed.iter().any(|test| self.is_as_recorded(test))
            && !listed.iter().any(|test| self.tidies_to_its_record(test))
    }

    /// Whether an input differs from its record only in how it was saved, such as in its line ends.
    fn tidies_to_its_record(&self, test: &Test) -> bool {
        let mut checksum = Checksum::default();
        let options = ReadOptions::default();
        let tidied = test.input.with_input(|input| tidy(input, &options, None, &mut checksum));
        tidied.is_ok()
            && self.record_of(test).is_some_and(|record| record.input.sha256 == checksum.hex())
    }

    /// The lookup keys of all the files of the set.
    fn present_keys(&self) -> HashSet<&[u8]> {
        self.entries().map(|entry| lookup_key(&entry.path)).collect()
    }

    /// The names of the inputs that a manifest lists, and whose keys are not among those `present`.
    fn missing_inputs(&self, placed: &PlacedManifest, present: &HashSet<&[u8]>) -> Vec<String> {
        if self.is_single_file() || placed.is_for_one_link() {
            return Vec::new();
        }
        let listed = placed.manifest().tests.iter();
        let paths = listed.filter_map(|test| placed.path_in_set(&test.input.path));
        paths.filter(|path| !present.contains(lookup_key(path))).map(|path| escape(&path)).collect()
    }
}

fn help_for_absent_inputs(placed: &PlacedManifest) -> String {
    if let Some(part) = &placed.manifest().part {
        let part = escape(part.as_bytes());
        return format!(
            "run `fieldsweep gen --recipe` without `--part`, which records the files that are \
             there and makes the rest; or audit or judge only `--part {part}`"
        );
    }
    if placed.manifest().is_of_recipe() {
        return "run `fieldsweep gen --recipe` again, which makes what is missing".to_owned();
    }
    let manifest = escape_path(&placed.index.path);
    format!(
        "restore what is missing, or make the dataset again; \
         to use only the tests that are there, remove {manifest} and name the format"
    )
}
