//! Making a corpus from a recipe. A later run makes only what is missing, or changed in the recipe.
//!
//! The *plan* is the list of all the tests that the recipe asks for.
//!
//! A run first looks at every file, and stops if one is in its way. It then writes a manifest that
//! lists the tests to make as unfinished, makes them, and writes the manifest again. So an
//! incomplete folder is never mistaken for a complete one.
//!
//! A run may make only one part of the plan. It does not read the files of the other parts, and
//! lists their tests as unfinished unless an earlier run has recorded them.

mod contents;
mod earlier_runs;
mod file;
mod journal;
mod recipe_test;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use self::contents::FolderContents;
use self::earlier_runs::EarlierRuns;
use self::journal::Journal;
use self::recipe_test::{StagedTest, Targets, TestStatus, record_of_file};
use super::manifest::{FileRecord, Manifest, NAME_AT_TOP, TestRecord};
use super::part::empty_part_error;
use crate::compress::Effort;
use crate::model::command_line::CommandLine;
use crate::model::error::{Error, Warning};
use crate::model::part::Part;
use crate::model::progress::{Observer, SharedProgress};
use crate::model::text::{count, escape, escape_path};
use crate::output::{
    ChosenFile, Endpoint, Ledger, Output, Overwrite, Staged, cleanup, folder_of, in_the_way_error,
    make_folder, require_inside,
};
use crate::pipeline::{for_each_in_order, thread_count};

pub(super) use file::read;
pub(super) use recipe_test::RecipeTest;

/// One run of `gen --recipe`.
pub(crate) struct RecipeJob<'a> {
    /// The recipe's TOML file.
    pub recipe: &'a Path,
    /// The folder that the corpus is made in.
    pub folder: &'a Path,
    pub part: Part,
    pub overwrite: Overwrite,
    pub threads: usize,
    pub observer: Observer,
    pub ledger: &'a Ledger,
}

/// What a run has done, for the tests of its own part.
pub(crate) struct RecipeSummary {
    /// The number of tests that were made.
    pub made: usize,
    /// The number of tests that were already there.
    pub kept: usize,
    /// The size of the files of both.
    pub bytes: u64,
}

/// A test that has to be made.
struct PendingTest<'a> {
    /// Its index in the plan.
    index: usize,
    targets: Box<Targets<'a>>,
}

impl RecipeJob<'_> {
    /// Brings the folder up to date with the recipe.
    pub fn run(&self) -> Result<RecipeSummary, Error> {
        self.ledger.record_reads([self.recipe])?;
        let plan = file::read(self.recipe)?;
        let wanted: Vec<usize> =
            (0..plan.len()).filter(|&index| self.part.has_test(index)).collect();
        if wanted.is_empty() {
            return Err(empty_part_error(self.part, plan.len()));
        }
        let wanted_tests: Vec<&RecipeTest> = wanted.iter().map(|&index| &plan[index]).collect();

        self.make_top_folder()?;
        let mut journal = Journal::lock(self.folder)?;
        let earlier_runs = EarlierRuns::read(self.folder, journal.read()?, self.overwrite)?;

        self.require_replaceable_manifest()?;
        let subfolders = self.subfolders(&wanted_tests)?;
        self.enter_in_ledger(&wanted_tests)?;
        let progress = SharedProgress::new(Some(estimated_bytes(&wanted_tests)), &self.observer);
        let mut contents = FolderContents::outside_plan(self.folder, &plan, &earlier_runs);
        for (index, test) in plan.iter().enumerate() {
            if !self.part.has_test(index) {
                contents.carry_over(index, test, self.folder, &earlier_runs);
            }
        }
        let pending = self.survey(&plan, &wanted, &earlier_runs, &mut contents, &progress)?;

        self.remove_temporary_files(&subfolders, &contents);
        if !pending.is_empty() {
            self.write_manifest(&plan, &contents, &earlier_runs, &mut journal)?;
            for folder in &subfolders {
                make_folder(folder)?;
            }
        }

        let mut made = self.make(&plan, &pending, &mut contents, &mut journal, &progress);
        if made.is_ok() {
            made = self.remove_renamed_files(&plan, &mut contents, &earlier_runs);
        }
        // The manifest is written even after a failure, so that the next run keeps what was
        // finished.
        let saved = self.write_manifest(&plan, &contents, &earlier_runs, &mut journal);
        made?;
        saved?;

        let records = wanted.iter().filter_map(|&index| contents.tests[index].as_ref());
        Ok(RecipeSummary {
            made: pending.len(),
            kept: wanted.len() - pending.len(),
            bytes: records.flat_map(TestRecord::files).map(|file| file.bytes).sum(),
        })
    }

    fn make_top_folder(&self) -> Result<(), Error> {
        if self.folder.as_os_str() == "-" || (self.folder.exists() && !self.folder.is_dir()) {
            let error = Error::usage("expected the name of a folder");
            return Err(error.in_file(&*escape_path(self.folder)));
        }
        make_folder(self.folder)
    }

    /// Fails if writing the manifest would lose somebody's edits.
    fn require_replaceable_manifest(&self) -> Result<(), Error> {
        let path = self.folder.join(NAME_AT_TOP);
        let is_own = || Manifest::is_unchanged(&path);
        if ChosenFile::inspect(path.clone(), self.overwrite, is_own).may_be_written() {
            return Ok(());
        }
        Err(in_the_way_error(&[path]))
    }

    /// The folders that the tests go into. It fails if a link would lead one out of the top folder.
    fn subfolders(&self, tests: &[&RecipeTest]) -> Result<BTreeSet<PathBuf>, Error> {
        let folders: BTreeSet<PathBuf> =
            tests.iter().map(|test| self.folder_of_test(&test.name)).collect();
        for folder in &folders {
            require_inside(self.folder, folder)?;
        }
        Ok(folders)
    }

    fn folder_of_test(&self, test_name: &str) -> PathBuf {
        self.folder.join(folder_of(Path::new(test_name)))
    }

    /// Enters the existing files that the run may replace in the ledger, which refuses any that is
    /// also an input. It fails if anything but a regular file or a link has one of their names.
    fn enter_in_ledger(&self, tests: &[&RecipeTest]) -> Result<(), Error> {
        let test_files = tests.iter().flat_map(|test| test.paths()).map(String::as_str);
        for name in test_files.chain([NAME_AT_TOP]) {
            let path = self.folder.join(name);
            let Ok(metadata) = path.symlink_metadata() else { continue };
            if metadata.is_file() {
                self.ledger.record_write_beside_report(Endpoint::Path(&path))?;
            } else if !metadata.is_symlink() {
                let error = Error::usage("it exists, and is not a regular file");
                return Err(error.in_file(&*escape_path(&path)));
            }
        }
        Ok(())
    }

    /// Divides the threads among `test_count` tests that are worked on in parallel.
    fn threads_per_test(&self, test_count: usize) -> usize {
        (thread_count(self.threads) / test_count.max(1)).max(1)
    }

    /// Compares the planned tests that have the `wanted` indices with what is on disk, and changes
    /// no file. Adds those that are up to date to `contents`, and returns the others. It fails if
    /// any file is in the way.
    fn survey<'p>(
        &self,
        plan: &'p [RecipeTest],
        wanted: &[usize],
        earlier_runs: &EarlierRuns,
        contents: &mut FolderContents,
        progress: &SharedProgress,
    ) -> Result<Vec<PendingTest<'p>>, Error> {
        let mut pending = Vec::new();
        let mut blocking_files = Vec::new();
        let threads = self.threads_per_test(wanted.len());
        let survey = |index: usize| {
            (index, plan[index].survey(self.folder, earlier_runs, self.overwrite, threads))
        };

        for_each_in_order(wanted.iter().copied(), self.threads, survey, |(index, status)| {
            match status? {
                TestStatus::UpToDate(record) => {
                    contents.tests[index] = Some(*record);
                    progress.add(plan[index].generator.estimated_bytes())?;
                }
                TestStatus::ToMake(targets) => {
                    // These stay in the manifest until they are replaced, in case the run is
                    // stopped.
                    let own_files =
                        targets.existing_files().filter(|file| earlier_runs.have_made(file));
                    contents.old_files.extend(own_files.cloned());
                    pending.push(PendingTest { index, targets });
                }
                TestStatus::Blocked(paths) => blocking_files.extend(paths),
            }
            Ok(())
        })?;

        if blocking_files.is_empty() { Ok(pending) } else { Err(in_the_way_error(&blocking_files)) }
    }

    /// Removes the temporary files of a run that was killed.
    fn remove_temporary_files(&self, subfolders: &BTreeSet<PathBuf>, contents: &FolderContents) {
        let mut folders = subfolders.clone();
        folders.insert(self.folder.to_owned());
        for test in &contents.former_tests {
            folders.insert(self.folder_of_test(&test.name));
        }
        for folder in &folders {
            cleanup::remove_leftovers_in(folder);
        }
    }

    /// Makes the `pending` tests in parallel, and puts each in place once the journal has its
    /// record.
    fn make(
        &self,
        plan: &[RecipeTest],
        pending: &[PendingTest],
        contents: &mut FolderContents,
        journal: &mut Journal,
        progress: &SharedProgress,
    ) -> Result<(), Error> {
        let threads = self.threads_per_test(pending.len());
        let make = |test: &PendingTest| {
            (test.index, plan[test.index].make(&test.targets, threads, progress.part()))
        };
        for_each_in_order(pending, self.threads, make, |(index, staged)| {
            let StagedTest { record, files } = staged?;
            journal.record(&record)?;
            for file in files {
                Staged::commit(&[file])?;
            }
            contents.tests[index] = Some(record);
            Ok(())
        })
    }

    /// Removes the old files of tests that are now stored under other names, such as `1.in` after a
    /// change to `1.in.zst`. A file that has been edited is kept, as is every other old file.
    fn remove_renamed_files(
        &self,
        plan: &[RecipeTest],
        contents: &mut FolderContents,
        earlier_runs: &EarlierRuns,
    ) -> Result<(), Error> {
        let indices: HashMap<&str, usize> =
            plan.iter().map(|test| test.name.as_str()).zip(0..).collect();

        let mut of_other_parts = Vec::new();
        let mut unplanned = Vec::new();
        for file in contents.old_files.iter().cloned() {
            match indices.get(test_name(&file.path)) {
                Some(&index) if !self.part.has_test(index) => of_other_parts.push(file),
                // A new file has taken its place.
                Some(&index) if plan[index].paths().any(|path| *path == file.path) => {}
                Some(_) => {
                    let is_removed = self.remove_if_unchanged(&file, earlier_runs)?;
                    if !is_removed {
                        unplanned.push(file);
                    }
                }
                None => unplanned.push(file),
            }
        }
        self.warn_of_unplanned_files(&unplanned);
        contents.old_files = [unplanned, of_other_parts].concat();
        Ok(())
    }

    /// Removes an old file if it is just as a run has made it, and returns whether it was.
    fn remove_if_unchanged(
        &self,
        file: &FileRecord,
        earlier_runs: &EarlierRuns,
    ) -> Result<bool, Error> {
        let on_disk = record_of_file(self.folder, &file.path)?;
        if !on_disk.is_some_and(|on_disk| earlier_runs.have_made(&on_disk)) {
            return Ok(false);
        }
        let path = self.folder.join(&file.path);
        fs::remove_file(&path)
            .map_err(|cause| Error::io("remove", cause).in_file(&*escape_path(&path)))?;
        Ok(true)
    }

    fn warn_of_unplanned_files(&self, files: &[FileRecord]) {
        let Some(first) = files.first() else { return };
        let amount = count(files.len(), "file");
        let example = escape(first.path.as_bytes());
        let message = format!(
            "the recipe no longer asks for {amount}, such as {example}; nothing is deleted"
        );
        self.observer.warn(&Warning(Error::usage(message)));
    }

    /// Writes the manifest. It takes over from the journal and from any manifest beside the folder,
    /// so the first is emptied and the second removed.
    fn write_manifest(
        &self,
        plan: &[RecipeTest],
        contents: &FolderContents,
        earlier_runs: &EarlierRuns,
        journal: &mut Journal,
    ) -> Result<(), Error> {
        // Once every part is there, the manifest is the same as if one run had made them all.
        let is_only_part = self.part != Part::WHOLE && !contents.is_complete();
        let part = if is_only_part { Some(self.part.to_string()) } else { None };
        let command = self.command(part.as_deref());
        let manifest = Manifest { part, ..contents.to_manifest(plan, command) };
        let json = manifest.into_json_with_checksum()?;

        // The old manifest was found to be replaceable, and the folder has been locked since.
        let file = ChosenFile::inspect(self.folder.join(NAME_AT_TOP), self.overwrite, || true);
        Output::chosen(&file, Effort::default())?.with_bytes(json.as_bytes())?.finish()?;

        if let Some(beside) = &earlier_runs.manifest_beside {
            // A failure is harmless, since the manifest in the folder takes precedence.
            let _ = fs::remove_file(beside);
        }
        journal.clear()
    }

    /// The command that repeats this run. It has only file names, and so is the same on any
    /// machine.
    fn command(&self, part: Option<&str>) -> String {
        let mut command = CommandLine::fieldsweep("gen");
        command.flag("--recipe", self.recipe.file_name().unwrap_or_default().display());
        command.flag("-o", self.folder.file_name().unwrap_or_default().display());
        command.optional_flag("--part", part);
        command.to_string()
    }
}

fn estimated_bytes(tests: &[&RecipeTest]) -> u64 {
    tests.iter().map(|test| test.generator.estimated_bytes()).fold(0, u64::saturating_add)
}

/// The name of the test that a file belongs to: `tiny/1` for `tiny/1.ans.zst`.
fn test_name(path: &str) -> &str {
    let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
    let name_len = path[name_start..].find('.').unwrap_or(0);
    &path[..name_start + name_len]
}
