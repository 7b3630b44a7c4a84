//! What earlier runs of a recipe have made in its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::corpus::manifest::{FileRecord, Manifest, NAME_AT_TOP, TestRecord};
use crate::model::error::{Advice, Error};
use crate::model::text::escape_path;
use crate::output::Overwrite;

/// The tests and files that the folder's manifest and journal record.
#[derive(Default)]
pub(super) struct EarlierRuns {
    /// The latest record of each test, by its name.
    tests: BTreeMap<String, TestRecord>,
    /// Each version of each file that may still be there, by its path, with the latest last.
    files: BTreeMap<String, Vec<FileRecord>>,
    /// The manifest that this was read from, if it lies beside the folder and can be removed once
    /// one is written in the folder.
    pub manifest_beside: Option<PathBuf>,
}

impl EarlierRuns {
    /// Reads the manifest of `folder`, and adds the tests of its `journal`. A manifest that cannot
    /// be used is an error, unless any file may be overwritten.
    pub fn read(
        folder: &Path,
        journal: Vec<TestRecord>,
        overwrite: Overwrite,
    ) -> Result<Self, Error> {
        let mut runs = match Self::read_manifest(folder) {
            Ok(runs) => runs,
            Err(_) if overwrite == Overwrite::Any => Self::default(),
            Err(error) => return Err(error.with_advice(Advice::Force)),
        };
        for test in journal {
            runs.add_test(test);
        }
        Ok(runs)
    }

    fn read_manifest(folder: &Path) -> Result<Self, Error> {
        let at_top = folder.join(NAME_AT_TOP);
        if at_top.symlink_metadata().is_ok() {
            return Ok(Self::from_manifest(open_recipe_manifest(&at_top)?));
        }

        // A stored corpus may have its manifest beside its folder.
        let Some(beside) = Manifest::path_beside(folder).filter(|path| path.exists()) else {
            return Ok(Self::default());
        };
        let manifest = open_recipe_manifest(&beside)?;
        // Such a manifest has no checksum. It is removed later only if it is just as it would be
        // written, since anything that a user has added to it would be lost.
        let json = manifest.to_json()?;
        let is_unedited = fs::read_to_string(&beside).is_ok_and(|text| text == json);
        let mut runs = Self::from_manifest(manifest);
        if is_unedited {
            runs.manifest_beside = Some(beside);
        }
        Ok(runs)
    }

    fn from_manifest(manifest: Manifest) -> Self {
        let mut runs = Self::default();
        // The files of a former test that are still there are among `other_files`.
        for test in manifest.former_tests {
            runs.tests.insert(test.name.clone(), test);
        }
        for file in manifest.other_files {
            runs.add_file(file);
        }
        for test in manifest.tests {
            runs.add_test(test);
        }
        runs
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
    pub fn have_made(&self, file: &FileRecord) -> bool {
        self.files.get(&file.path).is_some_and(|versions| versions.contains(file))
    }

    /// The latest version of the file at `path`.
    pub fn file_at(&self, path: &str) -> Option<&FileRecord> {
        self.files.get(path)?.last()
    }

    pub fn test_named(&self, name: &str) -> Option<&TestRecord> {
        self.tests.get(name)
    }

    /// The latest record of each test, in the order of their names.
    pub fn tests(&self) -> impl Iterator<Item = &TestRecord> {
        self.tests.values()
    }

    /// The latest version of each file, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = &FileRecord> {
        self.files.values().filter_map(|versions| versions.last())
    }
}

fn open_recipe_manifest(path: &Path) -> Result<Manifest, Error> {
    let manifest = Manifest::open(path)?;
    if !manifest.is_of_recipe() {
        let error = Error::usage("it is the manifest of a dataset, and not of a recipe");
        return Err(error.in_file(&*escape_path(path)));
    }
    Ok(manifest)
}
