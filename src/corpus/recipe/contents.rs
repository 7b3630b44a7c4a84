//! What a recipe's folder holds during a run, and the manifest that says so.

use std::collections::HashSet;
use std::path::Path;

use super::earlier_runs::EarlierRuns;
use super::recipe_test::RecipeTest;
use crate::corpus::manifest::{FORMAT_VERSION, FileRecord, Manifest, RECIPE_LAYOUT, TestRecord};

/// The files in a recipe's folder that this run or an earlier one has made.
pub(super) struct FolderContents {
    /// One for each planned test, in order. It is `None` until that test is done.
    pub tests: Vec<Option<TestRecord>>,
    /// The files of earlier runs that are still there. Some may be about to be replaced.
    pub old_files: Vec<FileRecord>,
    /// The tests that the recipe no longer asks for, and whose inputs are still there.
    pub former_tests: Vec<TestRecord>,
}

impl FolderContents {
    /// Finds what earlier runs have left in `folder` that is not in the `plan`. The planned tests
    /// are left for the caller to add.
    pub fn outside_plan(folder: &Path, plan: &[RecipeTest], earlier_runs: &EarlierRuns) -> Self {
        let planned_paths: HashSet<&String> = plan.iter().flat_map(RecipeTest::paths).collect();
        let planned_names: HashSet<&String> = plan.iter().map(|test| &test.name).collect();
        let is_left_over = |file: &FileRecord| {
            !planned_paths.contains(&file.path) && folder.join(&file.path).is_file()
        };
        let is_former =
            |test: &TestRecord| !planned_names.contains(&test.name) && is_left_over(&test.input);
        Self {
            tests: vec![None; plan.len()],
            old_files: earlier_runs.files().filter(|file| is_left_over(file)).cloned().collect(),
            former_tests: earlier_runs.tests().filter(|test| is_former(test)).cloned().collect(),
        }
    }

    /// Keeps what earlier runs have recorded of the planned test with this `index`, which belongs
    /// to another part.
    pub fn carry_over(
        &mut self,
        index: usize,
        test: &RecipeTest,
        folder: &Path,
        earlier_runs: &EarlierRuns,
    ) {
        self.tests[index] = test.earlier_record(folder, earlier_runs).cloned();
        if self.tests[index].is_none() {
            // With these records, a later run knows that it may replace the files.
            let present = test.paths().filter(|path| folder.join(path).is_file());
            self.old_files.extend(present.filter_map(|path| earlier_runs.file_at(path)).cloned());
        }
    }

    pub fn is_complete(&self) -> bool {
        self.tests.iter().all(Option::is_some)
    }

    /// The files of the planned tests that are done.
    pub fn finished_files(&self) -> impl Iterator<Item = &FileRecord> {
        self.tests.iter().flatten().flat_map(TestRecord::files)
    }

    /// The manifest of the folder as it is now. `plan` is not empty, and `command` runs the recipe.
    pub fn to_manifest(&self, plan: &[RecipeTest], command: String) -> Manifest {
        let finished_paths: HashSet<&String> =
            self.finished_files().map(|file| &file.path).collect();
        let other_files = self.old_files.iter().filter(|file| !finished_paths.contains(&file.path));

        let mut unfinished = Vec::new();
        let mut unfinished_numbers = Vec::new();
        for (index, planned) in plan.iter().enumerate() {
            if self.tests[index].is_none() {
                unfinished.push(planned.input_path.clone());
                unfinished_numbers.push(index + 1);
            }
        }

        Manifest {
            format_version: FORMAT_VERSION,
            fieldsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
            command,
            format: plan[0].generation.format.clone(),
            layout: RECIPE_LAYOUT.to_owned(),
            problem: None,
            tests: self.tests.iter().flatten().cloned().collect(),
            other_files: other_files.cloned().collect(),
            file_beside: None,
            unfinished,
            unfinished_numbers,
            part: None,
            former_tests: self.former_tests.clone(),
            manifest_sha256: None,
        }
    }
}
