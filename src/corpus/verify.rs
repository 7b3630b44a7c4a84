//! Checking the files of a set against the checksums in its manifests.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::entry::Entry;
use super::manifest::FileRecord;
use super::set::TestSet;
use crate::model::error::{Error, Warning, catch_data_error};
use crate::model::progress::{Observer, Progress};
use crate::model::text::escape;
use crate::pipeline::for_each_in_order;

/// How a set differs from its manifest.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Verification {
    /// How many files the manifest lists.
    pub files: usize,
    /// A sentence for each of them that is missing or has changed.
    pub faults: Vec<String>,
    /// The inputs that the set has and the manifest does not list.
    pub unlisted_tests: Vec<String>,
}

impl Verification {
    /// A sentence for each unlisted test. These are not faults.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.unlisted_tests.iter().map(|name| format!("{name} is not listed in the manifest"))
    }
}

/// A file that a manifest lists, and that the set should have.
struct ListedFile<'a> {
    record: &'a FileRecord,
    path_in_set: Vec<u8>,
    /// This is `None` if the file is missing.
    entry: Option<&'a Entry>,
}

impl ListedFile<'_> {
    /// A sentence that says how the file differs from its record, if it does.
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
        match catch_data_error(entry.checksum())? {
            Ok(Some(checksum)) if checksum == self.record.sha256 => Ok(None),
            _ => Ok(Some(format!("{name}: its checksum is not the one in the manifest"))),
        }
    }
}

impl TestSet {
    /// The files that the set's own manifests list. For a single input, those are only its own
    /// files.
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

    /// Compares every file that a manifest lists with its checksum. The result is `None` for a set
    /// without a manifest.
    pub fn verify(
        &self,
        threads: usize,
        observer: &Observer,
    ) -> Result<Option<Verification>, Error> {
        if !self.has_manifest() {
            return Ok(None);
        }
        let files = self.listed_files();
        let mut faults = checksum_faults(&files, threads, observer)?;
        faults.extend(self.unfinished_faults());
        let unlisted = self.tests.iter().filter(|test| self.record_of(test).is_none());
        let unlisted_tests = unlisted.map(|test| test.input.name()).collect();
        Ok(Some(Verification { files: files.len(), faults, unlisted_tests }))
    }

    /// A sentence for each input that an interrupted recipe has not recorded.
    fn unfinished_faults(&self) -> Vec<String> {
        let present: HashSet<&[u8]> = self.entries().map(|entry| &entry.path[..]).collect();
        let mut faults = Vec::new();
        for placed in &self.manifests {
            let cause = match &placed.manifest().part {
                Some(part) => format!("the manifest is that of part {}", escape(part.as_bytes())),
                None => "the recipe was not run to its end".to_owned(),
            };
            for path in self.unfinished_inputs(placed) {
                let is_present = present.contains(&path[..]);
                let state = if is_present { "has no checksum" } else { "is missing" };
                faults.push(format!("{}: it {state}, since {cause}", escape(&path)));
            }
        }
        faults
    }

    /// Warns of each way in which the files are not as their manifest lists them.
    pub fn warn_of_changes(&self, threads: usize, observer: &Observer) -> Result<(), Error> {
        // The caller's observer gets the warnings, but not the progress of this check.
        let Some(verification) = self.verify(threads, &Observer::default())? else { return Ok(()) };
        for fault in &verification.faults {
            observer.warn(&Warning(Error::input(fault)));
        }
        for note in verification.notes() {
            observer.warn(&Warning(Error::input(note)));
        }
        Ok(())
    }
}

/// Checks `files` in parallel, and returns a sentence for each that is missing or has changed.
fn checksum_faults(
    files: &[ListedFile],
    threads: usize,
    observer: &Observer,
) -> Result<Vec<String>, Error> {
    let total_bytes = files.iter().map(|file| file.record.bytes).fold(0, u64::saturating_add);
    let mut progress = Progress { done: 0, total: Some(total_bytes) };
    let mut faults = Vec::new();

    let check = |file: &ListedFile| (file.record.bytes, file.fault());
    for_each_in_order(files, threads, check, |(bytes, fault)| {
        if let Some(fault) = fault? {
            faults.push(fault);
        }
        progress.done = progress.done.saturating_add(bytes);
        observer.report_or_cancel(progress)
    })?;
    Ok(faults)
}
