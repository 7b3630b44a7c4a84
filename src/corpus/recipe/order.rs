//! One test of a recipe: what there is of it on disk, and making it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::history::History;
use crate::compress::Effort;
use crate::corpus::checksum::Checksum;
use crate::corpus::manifest::{FileRecord, GenerationRecord, TestRecord};
use crate::jobs::generate::Generator;
use crate::model::error::{Error, ErrorKind};
use crate::model::progress::Observer;
use crate::model::text::escape_path;
use crate::output::{ChosenFile, Output, Overwrite, Staged};

/// One test that a recipe asks for.
pub(super) struct Order {
    /// Such as `tiny/1`.
    pub name: String,
    /// The path of its input, and then that of any answer.
    pub paths: Vec<String>,
    pub level: Option<i32>,
    pub generator: Generator,
    pub origin: GenerationRecord,
}

/// What has to be done about a test.
pub(super) enum State {
    /// All its files are there, with the right bytes.
    Done(Box<TestRecord>),
    ToMake(Vec<TestFile>),
    /// These files may not be replaced.
    Blocked(Vec<PathBuf>),
}

/// Where one file of a test goes.
pub(super) struct TestFile {
    file: ChosenFile,
    /// The regular file that is there now.
    pub found: Option<FileRecord>,
}

/// A test that has been made, and is still to be put in place.
pub(super) struct Made {
    pub record: TestRecord,
    pub files: Vec<Staged>,
}

/// The length and checksum of the file at `path` within `folder`. It is `None` for anything but a
/// regular file, and so for a link.
pub(super) fn record_of_file(folder: &Path, path: &str) -> Result<Option<FileRecord>, Error> {
    let full_path = folder.join(path);
    let Ok(found) = full_path.symlink_metadata() else { return Ok(None) };
    if !found.is_file() {
        return Ok(None);
    }
    let sha256 = fs::File::open(&full_path)
        .and_then(Checksum::of_reader)
        .map_err(|cause| Error::io("read", cause).in_file(&*escape_path(&full_path)))?;
    Ok(Some(FileRecord { path: path.to_owned(), bytes: found.len(), sha256 }))
}

impl Order {
    /// Looks at the test's files in `folder`, and changes nothing.
    pub fn survey(
        &self,
        folder: &Path,
        history: &History,
        overwrite: Overwrite,
        threads: usize,
    ) -> Result<State, Error> {
        let mut targets = Vec::new();
        for path in &self.paths {
            let found = record_of_file(folder, path)?;
            let is_own = || found.as_ref().is_some_and(|found| history.has_made(found));
            let file = ChosenFile::inspect(folder.join(path), overwrite, is_own);
            targets.push(TestFile { file, found });
        }
        let found: Vec<FileRecord> =
            targets.iter().filter_map(|target| target.found.clone()).collect();
        if let Some(record) = history.test_named(&self.name)
            && self.gives(record)
            && record.files().eq(&found)
        {
            return Ok(State::Done(Box::new(record.clone())));
        }

        let mut blocked = Vec::new();
        for (index, target) in targets.iter().enumerate() {
            if !target.file.may_be_written() && !self.has_right_bytes(index, target, threads)? {
                blocked.push(target.file.path.clone());
            }
        }
        if !blocked.is_empty() {
            Ok(State::Blocked(blocked))
        } else if targets.iter().any(|target| target.file.may_be_written()) {
            for target in &targets {
                target.file.require_not_read_only()?;
            }
            Ok(State::ToMake(targets))
        } else {
            Ok(State::Done(Box::new(self.record(found)?)))
        }
    }

    /// Whether this order gives the files of `record`.
    fn gives(&self, record: &TestRecord) -> bool {
        record.generated.as_ref() == Some(&self.origin)
            && record.files().map(|file| &file.path).eq(&self.paths)
    }

    /// Generates the file with this index in `paths`, and compares it with the one that is there.
    fn has_right_bytes(
        &self,
        index: usize,
        target: &TestFile,
        threads: usize,
    ) -> Result<bool, Error> {
        let generator = self.generator.clone().threads(threads);
        let compare = || {
            let mut output = Output::chosen(&target.file, Effort { level: self.level, threads })?;
            if index == 0 {
                generator.write(&mut output)?;
            } else {
                generator.write_with_answer(io::sink(), &mut output)?;
            }
            output.finish()
        };
        match compare() {
            Ok(()) => Ok(true),
            // The recipe has been checked, so this can only be the refusal of a file that differs.
            Err(error) if error.kind() == ErrorKind::Usage => Ok(false),
            Err(error) => Err(error),
        }
    }

    pub fn make(
        &self,
        targets: &[TestFile],
        threads: usize,
        observer: Observer,
    ) -> Result<Made, Error> {
        let effort = Effort { level: self.level, threads };
        let mut outputs = Vec::new();
        for target in targets {
            outputs.push(Output::chosen(&target.file, effort)?);
        }
        let mut generator = self.generator.clone().threads(threads);
        generator.observer = observer;
        match &mut outputs[..] {
            [input, answer] => generator.write_with_answer(input, answer)?,
            [input, ..] => generator.write(input)?,
            [] => return Err(no_input()),
        };

        let mut records = Vec::new();
        let mut files = Vec::new();
        for ((output, target), path) in outputs.into_iter().zip(targets).zip(&self.paths) {
            let Some(staged) = output.complete()? else {
                // The file that is there has the right bytes.
                let not_a_file = || Error::usage("it is not a regular file").in_file(&**path);
                records.push(target.found.clone().ok_or_else(not_a_file)?);
                continue;
            };
            let record = record_of(path, &staged);
            records.push(record.map_err(|cause| Error::io("write", cause).in_file(&**path))?);
            files.push(staged);
        }
        Ok(Made { record: self.record(records)?, files })
    }

    /// `files` are the input, and then any answer.
    fn record(&self, files: Vec<FileRecord>) -> Result<TestRecord, Error> {
        let mut files = files.into_iter();
        Ok(TestRecord {
            name: self.name.clone(),
            purpose: "Generated from a recipe.".to_owned(),
            subtasks: Vec::new(),
            points: None,
            input: files.next().ok_or_else(no_input)?,
            output: files.next(),
            generated: Some(self.origin.clone()),
        })
    }
}

fn no_input() -> Error {
    Error::usage("a test has no input, which is a bug in fieldsweep")
}

/// What the manifest says of a complete file that is not yet in place.
fn record_of(path: &str, staged: &Staged) -> std::io::Result<FileRecord> {
    let file = staged.reopen()?;
    let bytes = file.metadata()?.len();
    Ok(FileRecord { path: path.to_owned(), bytes, sha256: Checksum::of_reader(file)? })
}
