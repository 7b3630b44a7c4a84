//! Making a corpus from a recipe. A later run makes only what is missing, damaged or changed.
//!
//! Finished files are put in place together with the manifest that lists them. So whenever the work
//! stops, the manifest names every file that was made.

mod file;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use self::file::Order;
use super::Entry;
use super::manifest::{FORMAT_VERSION, FileRecord, Manifest, TestRecord};
use crate::compress::Effort;
use crate::model::error::{Advice, Error, Warning};
use crate::model::progress::{Observer, SharedProgress};
use crate::model::text::{count, escape_path};
use crate::output::{Endpoint, Ledger, Output, Staged, folder_of};
use crate::pipeline::{for_each_in_order, thread_count};

/// What a recipe's manifest has in place of a judge's name.
const LAYOUT: &str = "recipe";
/// Finished files wait to be put in place until there are this many, or this time has passed.
const MOST_WAITING: usize = 256;
const LONGEST_WAIT: Duration = Duration::from_millis(200);

pub(crate) struct RecipeJob<'a> {
    pub recipe: &'a Path,
    pub folder: &'a Path,
    /// Replace files that no run of a recipe has made.
    pub force: bool,
    pub threads: usize,
    pub observer: Observer,
    pub ledger: &'a Ledger,
}

/// How many tests were made and how many were already there, and the bytes of all their files.
#[derive(Default)]
pub(crate) struct RecipeSummary {
    pub made: usize,
    pub kept: usize,
    pub bytes: u64,
}

impl RecipeJob<'_> {
    pub fn run(&self) -> Result<RecipeSummary, Error> {
        self.ledger.read_all([self.recipe])?;
        let orders = file::read(self.recipe)?;
        let is_folder =
            self.folder.as_os_str() != "-" && (self.folder.is_dir() || !self.folder.exists());
        let manifest_path =
            Manifest::path_for(self.folder).filter(|_| is_folder).ok_or_else(|| {
                Error::usage("expected the name of a folder").in_file(&*escape_path(self.folder))
            })?;
        let old = self.old_manifest(&manifest_path)?;
        let old_tests: HashMap<&str, &TestRecord> =
            old.iter().flat_map(|old| &old.tests).map(|test| (&*test.name, test)).collect();
        let ours: Vec<&FileRecord> = old
            .iter()
            .flat_map(Manifest::files)
            .filter(|file| self.folder.join(&file.path).is_file())
            .collect();
        self.check_targets(&orders, &ours, &manifest_path)?;

        let mut records: Vec<Option<TestRecord>> = orders
            .iter()
            .map(|order| {
                old_tests.get(&*order.name).filter(|old| order.gives(old)).map(|&old| old.clone())
            })
            .collect();
        let (mut waiting, mut last_save, mut patience) = (Vec::new(), Instant::now(), LONGEST_WAIT);
        let save = |records: &[Option<TestRecord>],
                    ours: &[&FileRecord],
                    waiting: &mut Vec<Staged>| {
            let json = self.manifest(&orders, records, ours).to_json()?;
            let manifest = Output::path(&manifest_path)?.with_bytes(json.as_bytes())?.complete()?;
            Staged::commit(&manifest.into_iter().chain(waiting.drain(..)).collect::<Vec<_>>())
        };
        let total = orders
            .iter()
            .fold(0, |sum: u64, order| sum.saturating_add(order.generator.estimated_bytes()));
        let (progress, each) = (
            SharedProgress::new(Some(total), &self.observer),
            (thread_count(self.threads) / orders.len()).max(1),
        );
        let (mut summary, mut index) = (RecipeSummary::default(), 0);
        let jobs = orders.iter().zip(records.clone());
        let work = |(order, old)| self.fulfil(order, old, each, &progress);
        let outcome = for_each_in_order(jobs, self.threads, work, |done| {
            let (record, files) = done?;
            *(if files.is_empty() { &mut summary.kept } else { &mut summary.made }) += 1;
            summary.bytes += record.files().map(|file| file.bytes).sum::<u64>();
            (records[index], index) = (Some(record), index + 1);
            waiting.extend(files);
            if !waiting.is_empty()
                && (last_save.elapsed() > patience || waiting.len() >= MOST_WAITING)
            {
                let start = Instant::now();
                save(&records, &ours, &mut waiting)?;
                // A long manifest must not take most of the time.
                (last_save, patience) = (Instant::now(), LONGEST_WAIT.max(10 * start.elapsed()));
            }
            Ok(())
        });
        let ours = if outcome.is_ok() { self.without_replaced(&orders, ours)? } else { ours };
        // What was finished before a failure is kept for the next run.
        let saved = if outcome.is_ok() || !waiting.is_empty() {
            save(&records, &ours, &mut waiting)
        } else {
            Ok(())
        };
        outcome.and(saved).map(|()| summary)
    }

    fn old_manifest(&self, path: &Path) -> Result<Option<Manifest>, Error> {
        let foreign = || {
            Error::usage("it is the manifest of a dataset, and not of a recipe")
                .in_file(&*escape_path(path))
        };
        match Manifest::beside(self.folder).and_then(|old| {
            old.map(|old| if old.layout == LAYOUT { Ok(old) } else { Err(foreign()) }).transpose()
        }) {
            Err(_) if self.force => Ok(None),
            old => old.map_err(|error| error.with_advice(Advice::Force)),
        }
    }

    /// Refuses to replace what an earlier run did not make.
    fn check_targets(
        &self,
        orders: &[Order],
        ours: &[&FileRecord],
        manifest: &Path,
    ) -> Result<(), Error> {
        let ours: HashSet<&String> = ours.iter().map(|file| &file.path).collect();
        self.ledger.write_beside_report(Endpoint::Path(manifest))?;
        for name in orders.iter().flat_map(|order| &order.paths) {
            let path = self.folder.join(name);
            let refusal = |why| Error::usage(why).in_file(&*escape_path(&path));
            if path.exists() && !path.is_file() {
                return Err(refusal("it exists, and is not a regular file"));
            } else if path.symlink_metadata().is_ok() && !self.force && !ours.contains(name) {
                return Err(refusal("it exists, and this recipe did not make it")
                    .with_advice(Advice::Force));
            } else if path.exists() {
                self.ledger.write_beside_report(Endpoint::Path(&path))?;
            }
        }
        Ok(())
    }

    fn is_intact(&self, file: &FileRecord) -> bool {
        let entry = Entry::on_disk(&file.path, &self.folder.join(&file.path));
        entry.stored_len() == Some(file.bytes)
            && entry.checksum().is_ok_and(|sum| sum.as_ref() == Some(&file.sha256))
    }

    /// The record of a test, and its new files unless the `old` ones are intact.
    fn fulfil(
        &self,
        order: &Order,
        old: Option<TestRecord>,
        threads: usize,
        progress: &SharedProgress,
    ) -> Result<(TestRecord, Vec<Staged>), Error> {
        if let Some(old) = old.filter(|old| old.files().all(|file| self.is_intact(file))) {
            return progress.add(order.generator.estimated_bytes()).map(|()| (old, Vec::new()));
        }
        let create = |name: &String| {
            let path = self.folder.join(name);
            fs::create_dir_all(folder_of(&path)).map_err(|cause| {
                Error::io("make the folder of", cause).in_file(&*escape_path(&path))
            })?;
            Output::create(Endpoint::Path(&path), Effort { level: order.level, threads })
        };
        let (mut input, mut answer) =
            (create(&order.paths[0])?, order.paths.get(1).map(create).transpose()?);
        let mut generator = order.generator.clone().threads(threads);
        generator.observer = progress.part();
        match &mut answer {
            Some(answer) => generator.write_with_answer(&mut input, answer)?,
            None => generator.write(&mut input)?,
        };
        let mut files = Vec::new();
        let mut complete = |output: Output, path: &String| {
            let failed = |cause| Error::io("write", cause).in_file(&**path);
            let staged = output
                .complete()?
                .ok_or_else(|| failed(std::io::Error::other("it is not a regular file")))?;
            let (bytes, sha256) = staged.measure().map_err(failed)?;
            files.push(staged);
            Ok::<_, Error>(FileRecord { path: path.clone(), bytes, sha256 })
        };
        let record = TestRecord {
            name: order.name.clone(),
            purpose: "Generated from a recipe.".to_owned(),
            subtasks: Vec::new(),
            points: None,
            input: complete(input, &order.paths[0])?,
            output: answer.map(|answer| complete(answer, &order.paths[1])).transpose()?,
            generated: Some(order.origin.clone()),
        };
        Ok((record, files))
    }

    /// Removes the old files of tests that are now stored under other names, and returns the rest of `ours`.
    /// The files of tests that the recipe has lost are only warned of.
    fn without_replaced<'f>(
        &self,
        orders: &[Order],
        mut ours: Vec<&'f FileRecord>,
    ) -> Result<Vec<&'f FileRecord>, Error> {
        let wanted: HashSet<&String> = orders.iter().flat_map(|order| &order.paths).collect();
        let names: HashSet<&str> = orders.iter().map(|order| &*order.name).collect();
        ours.retain(|file| !wanted.contains(&file.path));
        let is_replaced = |file: &&FileRecord| {
            let stem =
                file.path.rfind(".in").max(file.path.rfind(".ans")).map(|end| &file.path[..end]);
            stem.is_some_and(|stem| names.contains(stem) && !file.path[stem.len()..].contains('/'))
                && self.is_intact(file)
        };
        let (replaced, left): (Vec<_>, Vec<_>) = ours.into_iter().partition(is_replaced);
        for path in replaced.iter().map(|file| self.folder.join(&file.path)) {
            fs::remove_file(&path)
                .map_err(|cause| Error::io("remove", cause).in_file(&*escape_path(&path)))?;
        }
        if let Some(first) = left.first() {
            let message = format!(
                "the recipe no longer asks for {}, such as {}; nothing is deleted",
                count(left.len(), "file"),
                escape_path(first.path.as_ref())
            );
            self.observer.warn(&Warning(Error::usage(message)));
        }
        Ok(left)
    }

    /// Files that were made earlier, and that belong to none of `records`, stay listed as other files.
    fn manifest(
        &self,
        orders: &[Order],
        records: &[Option<TestRecord>],
        ours: &[&FileRecord],
    ) -> Manifest {
        let tests: Vec<TestRecord> = records.iter().flatten().cloned().collect();
        let listed: HashSet<&String> =
            tests.iter().flat_map(TestRecord::files).map(|file| &file.path).collect();
        let word = |path: &Path| {
            shlex::try_quote(&path.file_name().unwrap_or_default().to_string_lossy())
                .unwrap_or_default()
                .into_owned()
        };
        Manifest {
            format_version: FORMAT_VERSION,
            fieldsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
            command: format!(
                "fieldsweep gen --recipe {} -o {}",
                word(self.recipe),
                word(self.folder)
            ),
            format: orders[0].origin.format.clone(),
            layout: LAYOUT.to_owned(),
            problem: None,
            other_files: ours
                .iter()
                .filter(|file| !listed.contains(&file.path))
                .map(|&file| file.clone())
                .collect(),
            file_beside: None,
            former_tests: Vec::new(),
            unfinished: orders
                .iter()
                .zip(records)
                .filter(|(_, record)| record.is_none())
                .map(|(order, _)| order.paths[0].clone())
                .collect(),
            tests,
        }
    }
}

impl Order {
    /// Whether this order gives the files of `record`.
    fn gives(&self, record: &TestRecord) -> bool {
        record.generated.as_ref() == Some(&self.origin)
            && record.files().map(|file| &file.path).eq(&self.paths)
    }
}
