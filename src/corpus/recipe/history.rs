//! What earlier runs of a recipe have made in its folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::corpus::manifest::{FileRecord, Manifest, NAME_AT_TOP, TestRecord};
use crate::model::error::{Advice, Error};
use crate::model::text::escape_path;
use crate::output::Overwrite;

#[derive(Default)]
pub(super) struct History {
    /// The latest record of each test, by its name.
    tests: BTreeMap<String, TestRecord>,
    /// Each version of each file that may still be there, by its path, the latest last.
    files: BTreeMap<String, Vec<FileRecord>>,
    /// The manifest that this was read from, if it lies beside the folder and can be removed once
    /// one is written in the folder.
    pub manifest_beside: Option<PathBuf>,
}

impl History {
    /// Reads the manifest of `folder`, and adds the tests of its `journal`.
    pub fn read(
        folder: &Path,
        journal: Vec<TestRecord>,
        overwrite: Overwrite,
    ) -> Result<Self, Error> {
        let mut history = match Self::of_manifest(folder) {
            Ok(history) => history,
            Err(_) if overwrite == Overwrite::Any => Self::default(),
            Err(error) => return Err(error.with_advice(Advice::Force)),
        };
        for test in journal {
            history.add_test(test);
        }
        Ok(history)
    }

    fn of_manifest(folder: &Path) -> Result<Self, Error> {
        let mut history = Self::default();
        let mut path = folder.join(NAME_AT_TOP);
        if path.symlink_metadata().is_err() {
            // Version 0.1.0 wrote a recipe's manifest beside its folder.
            history.manifest_beside = Manifest::path_for(folder).filter(|beside| beside.exists());
            match &history.manifest_beside {
                Some(beside) => path.clone_from(beside),
                None => return Ok(history),
            }
        }
        let manifest = Manifest::open(&path)?;
        if !manifest.is_of_recipe() {
            let error = Error::usage("it is the manifest of a dataset, and not of a recipe");
            return Err(error.in_file(&*escape_path(&path)));
        }
        if history.manifest_beside.is_some() {
            // It has no checksum. Whatever a user has added to it would be lost in the move.
            let json = manifest.to_json()?;
            if !std::fs::read_to_string(&path).is_ok_and(|text| text == json) {
                history.manifest_beside = None;
            }
        }
        for test in manifest.former_tests {
            history.tests.insert(test.name.clone(), test);
        }
        for file in manifest.other_files {
            history.add_file(file);
        }
        for test in manifest.tests {
            history.add_test(test);
        }
        Ok(history)
    }

    fn add_test(&mut self, test: TestRecord) {
        for file in test.files() {
            self.add_file(file.clone());
        }
        self.tests.insert(test.name.clone(), test);
    }

    fn add_file(&mut self, file: FileRecord) {
        self.files.entry(file.path.clone()).or_default().push(file);
    }

    /// Whether a run has made a file with just this path and these bytes.
    pub fn has_made(&self, file: &FileRecord) -> bool {
        self.files.get(&file.path).is_some_and(|versions| versions.contains(file))
    }

    pub fn test_named(&self, name: &str) -> Option<&TestRecord> {
        self.tests.get(name)
    }

    pub fn tests(&self) -> impl Iterator<Item = &TestRecord> {
        self.tests.values()
    }

    /// The latest version of each file, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = &FileRecord> {
        self.files.values().filter_map(|versions| versions.last())
    }
}
