//! A finished dataset.

use std::fs::File;

use crate::corpus::manifest::Manifest;
use crate::corpus::{Entry, Overrides, TestSet};
use crate::dataset::layouts::DataFile;
use crate::model::error::Error;
use crate::model::format::Format;

/// The tests and other files that a [`DatasetBuilder`](super::DatasetBuilder) has made for a judge.
#[derive(Debug)]
pub struct Dataset {
    pub(crate) files: Vec<DataFile>,
    pub(crate) manifest: Manifest,
    /// A temporary file with the zip of `files`, if the dataset is to be stored as one.
    pub(super) zip: Option<File>,
    /// A file that the judge needs next to the zip.
    pub(super) file_beside: Option<DataFile>,
    pub(crate) format: Format,
    /// The number of wrong solutions that some test could catch on this judge.
    pub(crate) wrong_solution_count: usize,
    /// The names of those among them that these tests do not catch.
    pub(super) survivors: Vec<&'static str>,
    /// There are subtasks, and none allows all that the problem does. More tests might therefore
    /// not catch the survivors.
    pub(crate) stops_short_of_bounds: bool,
    /// The files depend on what came of running some solution, and not only on its stated score.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the command runs solutions")
    )]
    pub(crate) depends_on_runs: bool,
    pub(super) upload_advice: String,
    pub(super) changes: Vec<String>,
}

impl Dataset {
    /// Returns the path and the bytes of each file.
    ///
    /// A large test is generated when the iterator reaches it, and then stays in memory.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|file| (file.path.as_str(), &file.content.bytes()[..]))
    }

    /// Returns the number of tests.
    pub fn tests(&self) -> usize {
        self.manifest.tests.len()
    }

    /// Returns the names of the built-in wrong solutions that pass all these tests, although some
    /// test could catch them.
    pub fn survivors(&self) -> &[&'static str] {
        &self.survivors
    }

    /// Returns a paragraph on how to upload the dataset, and what is left to set on the judge's
    /// site.
    pub fn upload_advice(&self) -> &str {
        &self.upload_advice
    }

    /// Returns a sentence for each change to the tests of the
    /// [`source`](super::DatasetBuilder::source), for each test that was added to them or to the
    /// designed ones, and for each thing of the source that is not kept.
    pub fn changes(&self) -> &[String] {
        &self.changes
    }

    /// Opens the dataset as if it were stored. All its tests then stay in memory.
    pub(crate) fn open(&self, overrides: Overrides) -> Result<TestSet, Error> {
        let mut files = Vec::new();
        for file in &self.files {
            files.push(Entry::in_memory(&file.path, file.content.bytes().clone()));
        }
        TestSet::in_memory(files, self.manifest.clone(), overrides)
    }
}
