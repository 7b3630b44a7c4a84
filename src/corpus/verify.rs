//! A set of tests and its manifest: finding it, and holding the files to it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::manifest::{FileRecord, Manifest, NAME_AT_TOP, TestRecord};
use super::{Entry, Test, TestSet};
use crate::model::error::{Error, Warning, fault_of};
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
    pub unlisted_tests: Vec<String>,
}

impl Verification {
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.unlisted_tests.iter().map(|name| format!("{name} is not listed in the manifest"))
    }
}

impl TestSet {
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.tests
            .iter()
            .flat_map(|test| test.answers.iter().chain([&test.input]))
            .chain(&self.other_entries)
    }

    /// The folder that holds every file, with its `/`. Many archives have one.
    fn common_folder(&self) -> &[u8] {
        let first = self.entries().next().map_or(&[][..], |entry| &entry.path);
        let folder = &first[..memchr::memchr(b'/', first).map_or(0, |slash| slash + 1)];
        if self.entries().all(|entry| entry.path.starts_with(folder)) { folder } else { &[] }
    }

    /// The manifest of the set at `top`: the one beside it, or else the one at its top.
    pub fn find_manifest(&self, top: &Path) -> Result<Option<Manifest>, Error> {
        let within_folder = [self.common_folder(), NAME_AT_TOP.as_bytes()].concat();
        let at_top = self
            .other_entries
            .iter()
            .find(|entry| entry.path == NAME_AT_TOP.as_bytes() || entry.path == within_folder);
        let parse = |entry: &Entry| {
            Manifest::parse(&entry.text()?).map_err(|error| error.in_file(&*entry.name()))
        };
        Manifest::beside(top)?.map(Ok).or_else(|| at_top.map(parse)).transpose()
    }

    /// The set at `top` with the manifest that is `named`, or else its own. One of its own that cannot be read
    /// draws a warning.
    pub fn with_manifest_of(
        self,
        top: &Path,
        named: Option<Arc<Manifest>>,
        observer: &Observer,
    ) -> Result<Self, Error> {
        let own = || {
            let found = self
                .find_manifest(top)
                .map_err(|error| observer.warn(&Warning(error.with_help("it is ignored"))));
            found.ok().flatten().map(Arc::new)
        };
        let manifest = named.or_else(own);
        self.with_manifest(manifest)
    }

    /// Gives each test its record and its format.
    pub fn with_manifest(mut self, manifest: Option<Arc<Manifest>>) -> Result<Self, Error> {
        let Some(manifest) = manifest else { return Ok(self) };
        let indices: HashMap<&[u8], usize> =
            manifest.tests.iter().map(|test| test.input.path.as_bytes()).zip(0..).collect();
        if !self.tests.iter().any(|test| indices.contains_key(&test.input.path[..])) {
            let folder = self.common_folder();
            let is_listed_within =
                |test: &Test| indices.contains_key(&test.input.path[folder.len()..]);
            self.prefix =
                if self.tests.iter().any(is_listed_within) { folder.to_vec() } else { Vec::new() };
        }
        let (formats, usual) =
            (manifest.formats()?, manifest.stated_format()?.filter(|_| manifest.problem.is_some()));
        for test in &mut self.tests {
            test.record = indices.get(&test.input.path[self.prefix.len()..]).copied();
            test.input.format = test.record.map_or(usual, |index| formats[index]);
        }
        let (prefix, others) =
            (escape(&self.prefix), manifest.other_files.iter().map(|file| &*file.path));
        let known: Vec<&str> = others.chain([NAME_AT_TOP]).collect();
        self.unused_files
            .retain(|path| !known.contains(&path.strip_prefix(&*prefix).unwrap_or(path)));
        self.manifest = Some(manifest);
        Ok(self)
    }

    pub fn record_of(&self, test: &Test) -> Option<&TestRecord> {
        self.manifest.as_ref()?.tests.get(test.record?)
    }

    /// Compares every file that the manifest lists with its checksum. It is `None` without a manifest.
    pub fn verify(
        &self,
        threads: usize,
        observer: &Observer,
    ) -> Result<Option<Verification>, Error> {
        let Some(manifest) = &self.manifest else { return Ok(None) };
        let entries: HashMap<&[u8], &Entry> =
            self.entries().map(|entry| (&entry.path[self.prefix.len()..], entry)).collect();
        let records: Vec<&FileRecord> = manifest.files().collect();
        let compare = |record: &FileRecord| {
            let fault = match entries.get(record.path.as_bytes()) {
                None => Some("the manifest lists it, but it is missing".to_owned()),
                Some(entry) => match entry.stored_len().filter(|&len| len != record.bytes) {
                    Some(len) => Some(format!(
                        "it has {len} bytes, but the manifest says {}, so its checksum differs",
                        record.bytes
                    )),
                    None => (fault_of(entry.checksum())?.ok().flatten().as_ref()
                        != Some(&record.sha256))
                    .then(|| "its checksum is not the one in the manifest".to_owned()),
                },
            };
            Ok((
                record.bytes,
                fault.map(|fault| format!("{}: {fault}", escape(record.path.as_bytes()))),
            ))
        };
        let mut found = Verification { files: records.len(), ..Verification::default() };
        let mut progress = Progress {
            done: 0,
            total: Some(records.iter().fold(0, |sum, record| record.bytes.saturating_add(sum))),
        };
        for_each_in_order(records, threads, compare, |compared: Result<_, Error>| {
            let (bytes, fault) = compared?;
            progress.done = progress.done.saturating_add(bytes);
            found.faults.extend(fault);
            observer.advance(progress)
        })?;
        let unfinished = manifest.unfinished.iter().map(|path| {
            format!(
                "{}: it is missing, since the recipe was not run to its end",
                escape(path.as_bytes())
            )
        });
        found.faults.extend(unfinished);
        found.unlisted_tests = self
            .tests
            .iter()
            .filter(|test| test.record.is_none())
            .map(|test| test.input.name())
            .collect();
        Ok(Some(found))
    }
}
