//! Checking the files of a set against its manifests.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::entry::Entry;
use super::index::{PlacedManifest, key};
use super::manifest::FileRecord;
use super::set::{Test, TestSet};
use crate::jobs::tidy::tidy;
use crate::model::error::{Advice, Error, Warning, fault_of};
use crate::model::progress::{Observer, Progress};
use crate::model::text::{count, escape, escape_path, first_few};
use crate::output::checksum::Checksum;
use crate::pipeline::for_each_in_order;
use crate::read::ReadOptions;

/// How a set differs from its manifest.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Verification {
    /// How many files the manifest lists.
    pub files: usize,
    /// A sentence for each of them that is missing or has changed.
    pub faults: Vec<String>,
    pub unlisted_tests: Vec<String>,
}

impl Verification {
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.unlisted_tests.iter().map(|name| format!("{name} is not listed in the manifest"))
    }
}

/// A file that a manifest lists, and that the set should have.
struct ListedFile<'a> {
    record: &'a FileRecord,
    path_in_set: Vec<u8>,
    /// It is `None` if the file is missing.
    entry: Option<&'a Entry>,
}

impl ListedFile<'_> {
    fn fault(&self) -> Result<Option<String>, Error> {
        let name = escape(&self.path_in_set);
        let Some(entry) = self.entry else {
            return Ok(Some(format!("{name}: the manifest lists it, but it is missing")));
        };
        if let Some(len) = entry.stored_len()
            && len != self.record.bytes
        {
            let listed = self.record.bytes;
            return Ok(Some(format!(
                "{name}: it has {len} bytes, but the manifest says {listed}, so its checksum differs"
            )));
        }
        let checksum = fault_of(entry.checksum())?.unwrap_or_default();
        if checksum.as_ref() == Some(&self.record.sha256) {
            return Ok(None);
        }
        Ok(Some(format!("{name}: its checksum is not the one in the manifest")))
    }
}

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
    fn unfinished_inputs(&self, placed: &PlacedManifest) -> Vec<Vec<u8>> {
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

    fn listed_files(&self) -> Vec<ListedFile<'_>> {
        let entries: HashMap<&[u8], &Entry> =
            self.entries().map(|entry| (&entry.path[..], entry)).collect();
        let mut files = Vec::new();
        for placed in &self.manifests {
            if placed.is_for_one_link() {
                continue;
            }
            for record in placed.manifest().files() {
                let Some(path_in_set) = placed.path_in_set(&record.path) else { continue };
                let entry = entries.get(&path_in_set[..]).copied();
                if entry.is_some() || !self.is_single_file() {
                    files.push(ListedFile { record, path_in_set, entry });
                }
            }
        }
        files
    }

    /// Compares every file that a manifest lists with its checksum. It is `None` without a manifest.
    pub fn verify(
        &self,
        threads: usize,
        observer: &Observer,
    ) -> Result<Option<Verification>, Error> {
        if !self.has_manifest() {
            return Ok(None);
        }
        let files = self.listed_files();
        let mut found = Verification { files: files.len(), ..Verification::default() };
        let total = files.iter().fold(0, |sum, file| file.record.bytes.saturating_add(sum));
        let mut progress = Progress { done: 0, total: Some(total) };
        let compare = |file: &ListedFile| (file.record.bytes, file.fault());
        for_each_in_order(&files, threads, compare, |(bytes, fault)| {
            found.faults.extend(fault?);
            progress.done = progress.done.saturating_add(bytes);
            observer.advance(progress)
        })?;
        found.faults.extend(self.unfinished_faults());
        let unlisted = self.tests.iter().filter(|test| self.record_of(test).is_none());
        found.unlisted_tests = unlisted.map(|test| test.input.name()).collect();
        Ok(Some(found))
    }

    fn unfinished_faults(&self) -> Vec<String> {
        let present: HashSet<&[u8]> = self.entries().map(|entry| &entry.path[..]).collect();
        let mut faults = Vec::new();
        for path in self.manifests.iter().flat_map(|placed| self.unfinished_inputs(placed)) {
            let state = if present.contains(&path[..]) { "has no checksum" } else { "is missing" };
            let name = escape(&path);
            faults.push(format!("{name}: it {state}, since the recipe was not run to its end"));
        }
        faults
    }

    /// Warns of each way in which the files are not as their manifest lists them.
    pub fn warn_of_changes(&self, threads: usize, observer: &Observer) -> Result<(), Error> {
        if let Some(found) = self.verify(threads, &Observer::default())? {
            for sentence in found.faults.iter().cloned().chain(found.notes()) {
                observer.warn(&Warning(Error::input(sentence)));
            }
        }
        Ok(())
    }
}
