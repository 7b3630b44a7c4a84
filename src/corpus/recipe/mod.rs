//! Making a corpus from a recipe. A later run makes only what is missing, or changed in the recipe.
//!
//! A run first looks at every file, and stops if one is in its way. It then writes a manifest that
//! lists the tests to make as unfinished, makes them, and writes the manifest again. So a folder is
//! never taken for whole while it is not.

mod file;
mod history;
mod journal;
mod order;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use self::history::History;
use self::journal::Journal;
use self::order::{Made, Order, State, TestFile, record_of_file};
use super::manifest::{
    FORMAT_VERSION, FileRecord, Manifest, NAME_AT_TOP, RECIPE_LAYOUT, TestRecord,
};
use crate::compress::Effort;
use crate::model::command_line::CommandLine;
use crate::model::error::{Error, Warning};
use crate::model::progress::{Observer, SharedProgress};
use crate::model::text::{count, escape, escape_path};
use crate::output::{
    ChosenFile, Endpoint, Ledger, Output, Overwrite, Staged, cleanup, folder_of, in_the_way,
    make_folder, require_inside,
};
use crate::pipeline::{for_each_in_order, thread_count};

pub(crate) struct RecipeJob<'a> {
    pub recipe: &'a Path,
    pub folder: &'a Path,
    pub overwrite: Overwrite,
    pub threads: usize,
    pub observer: Observer,
    pub ledger: &'a Ledger,
}

/// How many tests were made and how many were already there, and the bytes of all their files.
pub(crate) struct RecipeSummary {
    pub made: usize,
    pub kept: usize,
    pub bytes: u64,
}

/// What the folder holds, as the manifest is to say it.
struct Contents {
    /// One for each order. It is `None` until that test is done.
    tests: Vec<Option<TestRecord>>,
    /// The files of earlier runs that are still there, and belong to none of `tests`.
    old_files: Vec<FileRecord>,
    former_tests: Vec<TestRecord>,
}

/// A test that has to be made: the index of its order, and where its files go.
struct Task {
    index: usize,
    targets: Vec<TestFile>,
}

impl RecipeJob<'_> {
    pub fn run(&self) -> Result<RecipeSummary, Error> {
        self.ledger.read_all([self.recipe])?;
        let orders = file::read(self.recipe)?;
        self.make_top_folder()?;
        let mut journal = Journal::lock(self.folder)?;
        let history = History::read(self.folder, journal.read()?, self.overwrite)?;
        self.require_replaceable_manifest()?;
        let subfolders = self.subfolders(&orders)?;
        self.enter_in_ledger(&orders)?;
        let total = orders.iter().map(|order| order.generator.estimated_bytes());
        let progress =
            SharedProgress::new(Some(total.fold(0, u64::saturating_add)), &self.observer);
        let (mut contents, tasks) = self.survey(&orders, &history, &progress)?;

        self.remove_leftovers(&subfolders, &contents);
        if !tasks.is_empty() {
            self.write_manifest(&orders, &contents, &history, &mut journal)?;
            for folder in &subfolders {
                make_folder(folder)?;
            }
        }
        let mut outcome = self.make(&orders, &tasks, &mut contents, &mut journal, &progress);
        if outcome.is_ok() {
            outcome = self.remove_renamed(&orders, &mut contents, &history);
        }
        // What was finished before a failure is kept for the next run.
        let saved = self.write_manifest(&orders, &contents, &history, &mut journal);
        outcome.and(saved)?;

        let files = contents.tests.iter().flatten().flat_map(TestRecord::files);
        Ok(RecipeSummary {
            made: tasks.len(),
            kept: orders.len() - tasks.len(),
            bytes: files.map(|file| file.bytes).sum(),
        })
    }

    fn make_top_folder(&self) -> Result<(), Error> {
        if self.folder.as_os_str() == "-" || (self.folder.exists() && !self.folder.is_dir()) {
            let error = Error::usage("expected the name of a folder");
            return Err(error.in_file(&*escape_path(self.folder)));
        }
        make_folder(self.folder)
    }

    fn require_replaceable_manifest(&self) -> Result<(), Error> {
        let path = self.folder.join(NAME_AT_TOP);
        let is_own = || Manifest::is_unchanged(&path);
        if ChosenFile::inspect(path.clone(), self.overwrite, is_own).may_be_written() {
            return Ok(());
        }
        Err(in_the_way(&[path]))
    }

    /// The folders that the tests go into. None may lie behind a link that leads out of the top one.
    fn subfolders(&self, orders: &[Order]) -> Result<BTreeSet<PathBuf>, Error> {
        let folders: BTreeSet<PathBuf> =
            orders.iter().map(|order| self.folder.join(folder_of(order.name.as_ref()))).collect();
        for folder in &folders {
            require_inside(self.folder, folder)?;
        }
        Ok(folders)
    }

    fn enter_in_ledger(&self, orders: &[Order]) -> Result<(), Error> {
        let names = orders.iter().flat_map(|order| &order.paths).map(String::as_str);
        for name in names.chain([NAME_AT_TOP]) {
            let path = self.folder.join(name);
            match path.symlink_metadata() {
                Ok(found) if found.is_file() => {
                    self.ledger.write_beside_report(Endpoint::Path(&path))?
                }
                Ok(found) if !found.is_symlink() => {
                    let error = Error::usage("it exists, and is not a regular file");
                    return Err(error.in_file(&*escape_path(&path)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The threads for each of `tests` tests, which are worked on side by side.
    fn threads_for_each(&self, tests: usize) -> usize {
        (thread_count(self.threads) / tests.max(1)).max(1)
    }

    /// Finds what the folder holds and what has to be made. It fails if any file is in the way.
    fn survey(
        &self,
        orders: &[Order],
        history: &History,
        progress: &SharedProgress,
    ) -> Result<(Contents, Vec<Task>), Error> {
        let mut contents = self.contents_not_ordered(orders, history);
        let mut tasks = Vec::new();
        let mut blocked = Vec::new();
        let threads = self.threads_for_each(orders.len());
        let survey = |order: &Order| order.survey(self.folder, history, self.overwrite, threads);
        for_each_in_order(orders, self.threads, survey, |state| {
            let index = contents.tests.len();
            let mut record = None;
            match state? {
                State::Done(done) => {
                    record = Some(*done);
                    progress.add(orders[index].generator.estimated_bytes())?;
                }
                State::ToMake(targets) => {
                    let found = targets.iter().filter_map(|target| target.found.as_ref());
                    contents.old_files.extend(found.filter(|file| history.has_made(file)).cloned());
                    tasks.push(Task { index, targets });
                }
                State::Blocked(paths) => blocked.extend(paths),
            }
            contents.tests.push(record);
            Ok(())
        })?;
        if blocked.is_empty() { Ok((contents, tasks)) } else { Err(in_the_way(&blocked)) }
    }

    /// What earlier runs have left in the folder, and the recipe no longer asks for.
    fn contents_not_ordered(&self, orders: &[Order], history: &History) -> Contents {
        let wanted: HashSet<&String> = orders.iter().flat_map(|order| &order.paths).collect();
        let names: HashSet<&String> = orders.iter().map(|order| &order.name).collect();
        let is_left = |file: &FileRecord| {
            !wanted.contains(&file.path) && self.folder.join(&file.path).is_file()
        };
        let is_former = |test: &&TestRecord| !names.contains(&test.name) && is_left(&test.input);
        Contents {
            tests: Vec::new(),
            old_files: history.files().filter(|file| is_left(file)).cloned().collect(),
            former_tests: history.tests().filter(is_former).cloned().collect(),
        }
    }

    /// Removes the temporary files of a run that was killed.
    fn remove_leftovers(&self, subfolders: &BTreeSet<PathBuf>, contents: &Contents) {
        let mut folders = subfolders.clone();
        folders.insert(self.folder.to_owned());
        for test in &contents.former_tests {
            folders.insert(self.folder.join(folder_of(test.name.as_ref())));
        }
        for folder in &folders {
            cleanup::remove_leftovers_in(folder);
        }
    }

    fn make(
        &self,
        orders: &[Order],
        tasks: &[Task],
        contents: &mut Contents,
        journal: &mut Journal,
        progress: &SharedProgress,
    ) -> Result<(), Error> {
        let threads = self.threads_for_each(tasks.len());
        let make = |task: &Task| {
            (task.index, orders[task.index].make(&task.targets, threads, progress.part()))
        };
        for_each_in_order(tasks, self.threads, make, |(index, made)| {
            let Made { record, files } = made?;
            journal.record(&record)?;
            for file in files {
                Staged::commit(&[file])?;
            }
            contents.tests[index] = Some(record);
            Ok(())
        })
    }

    /// Removes the old files of tests that are now stored under other names, unless they have been
    /// changed. All other old files are only warned of.
    fn remove_renamed(
        &self,
        orders: &[Order],
        contents: &mut Contents,
        history: &History,
    ) -> Result<(), Error> {
        let wanted: HashSet<&String> = orders.iter().flat_map(|order| &order.paths).collect();
        let names: HashSet<&str> = orders.iter().map(|order| &*order.name).collect();
        let mut left = Vec::new();
        for file in contents.old_files.iter().filter(|file| !wanted.contains(&file.path)) {
            let is_renamed = names.contains(test_name(&file.path))
                && record_of_file(self.folder, &file.path)?
                    .is_some_and(|found| history.has_made(&found));
            if is_renamed {
                let path = self.folder.join(&file.path);
                fs::remove_file(&path)
                    .map_err(|cause| Error::io("remove", cause).in_file(&*escape_path(&path)))?;
            } else {
                left.push(file.clone());
            }
        }
        if let Some(first) = left.first() {
            let files = count(left.len(), "file");
            let example = escape(first.path.as_bytes());
            let message = format!(
                "the recipe no longer asks for {files}, such as {example}; nothing is deleted"
            );
            self.observer.warn(&Warning(Error::usage(message)));
        }
        contents.old_files = left;
        Ok(())
    }

    /// Writes the manifest, which then holds all that the journal and any manifest beside the folder did.
    fn write_manifest(
        &self,
        orders: &[Order],
        contents: &Contents,
        history: &History,
        journal: &mut Journal,
    ) -> Result<(), Error> {
        let json = self.manifest(orders, contents).into_json_with_checksum()?;
        // The manifest was looked at before the work, and the folder has been locked since.
        let file = ChosenFile::inspect(self.folder.join(NAME_AT_TOP), self.overwrite, || true);
        Output::chosen(&file, Effort::default())?.with_bytes(json.as_bytes())?.finish()?;
        if let Some(beside) = &history.manifest_beside {
            // If it stays, the one in the folder wins over it.
            let _ = fs::remove_file(beside);
        }
        journal.clear()
    }

    fn manifest(&self, orders: &[Order], contents: &Contents) -> Manifest {
        let tests: Vec<TestRecord> = contents.tests.iter().flatten().cloned().collect();
        let listed: HashSet<&String> =
            tests.iter().flat_map(TestRecord::files).map(|file| &file.path).collect();
        let other_files = contents.old_files.iter().filter(|file| !listed.contains(&file.path));
        let unfinished = orders.iter().zip(&contents.tests).filter(|(_, test)| test.is_none());
        let mut command = CommandLine::fieldsweep("gen");
        command.flag("--recipe", self.recipe.file_name().unwrap_or_default().display());
        command.flag("-o", self.folder.file_name().unwrap_or_default().display());
        Manifest {
            format_version: FORMAT_VERSION,
            fieldsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
            command: command.to_string(),
            format: orders[0].origin.format.clone(),
            layout: RECIPE_LAYOUT.to_owned(),
            problem: None,
            other_files: other_files.cloned().collect(),
            file_beside: None,
            manifest_sha256: None,
            unfinished: unfinished.map(|(order, _)| order.paths[0].clone()).collect(),
            former_tests: contents.former_tests.clone(),
            tests,
        }
    }
}

/// `tiny/1` for `tiny/1.ans.zst`.
fn test_name(path: &str) -> &str {
    let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
    let name_len = path[name_start..].find('.').unwrap_or(0);
    &path[..name_start + name_len]
}
