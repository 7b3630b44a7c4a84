//! One test of a recipe: finding what there is of it on disk, and making it.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::earlier_runs::EarlierRuns;
use crate::compress::Effort;
use crate::corpus::checksum::Checksum;
use crate::corpus::manifest::{FileRecord, GenerationRecord, TestRecord, TextRecord};
use crate::jobs::generate::Generator;
use crate::model::error::{Error, ErrorKind};
use crate::model::progress::Observer;
use crate::model::text::escape_path;
use crate::output::{ChosenFile, Output, Overwrite, Staged};

/// One test that a recipe asks for. Its paths start at the top of the recipe's folder.
pub(in crate::corpus) struct RecipeTest {
    /// Such as `tiny/1`.
    pub name: String,
    pub input_path: String,
    /// This is `None` if the recipe asks for no answers.
    pub answer_path: Option<String>,
    pub compression_level: Option<i32>,
    /// The path of its format file from the current folder, unless the format is built in.
    pub format_path: Option<PathBuf>,
    pub generator: Generator,
    pub generation: GenerationRecord,
}

/// How the files in the folder compare with a [`RecipeTest`].
pub(super) enum TestStatus<'a> {
    /// All the test's files are there, with the right bytes.
    UpToDate(Box<TestRecord>),
    ToMake(Box<Targets<'a>>),
    /// These files are in the test's way, and may not be replaced.
    Blocked(Vec<PathBuf>),
}

/// Where the files of a test go.
pub(super) struct Targets<'a> {
    input: Target<'a>,
    answer: Option<Target<'a>>,
}

/// Where one file of a test goes.
struct Target<'a> {
    /// The path within the recipe's folder.
    path: &'a str,
    file: ChosenFile,
    /// The regular file that is there now.
    existing: Option<FileRecord>,
}

/// A test that has been written to temporary files, which are still to be put in place.
pub(super) struct StagedTest {
    pub record: TestRecord,
    pub files: Vec<Staged>,
}

impl RecipeTest {
    /// The path of the input, and then that of any answer.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        [&self.input_path].into_iter().chain(&self.answer_path)
    }

    /// Looks at the test's files in `folder`, and changes nothing.
    pub(super) fn survey(
        &self,
        folder: &Path,
        earlier_runs: &EarlierRuns,
        overwrite: Overwrite,
        threads: usize,
    ) -> Result<TestStatus<'_>, Error> {
        let inspect = |path| Target::inspect(folder, path, earlier_runs, overwrite);
        let targets = Targets {
            input: inspect(&self.input_path)?,
            answer: self.answer_path.as_deref().map(inspect).transpose()?,
        };
        if let Some(record) = earlier_runs.test_named(&self.name)
            && self.is_described_by(record)
            && record.files().eq(targets.existing_files())
        {
            return self.up_to_date(record.clone(), threads);
        }

        let blocking_files = self.blocking_files(&targets, threads)?;
        if !blocking_files.is_empty() {
            return Ok(TestStatus::Blocked(blocking_files));
        }
        if targets.iter().any(|target| target.file.may_be_written()) {
            for target in targets.iter() {
                target.file.require_not_read_only()?;
            }
            return Ok(TestStatus::ToMake(Box::new(targets)));
        }

        // No run has recorded these files, but they all have the right bytes.
        let input = targets.input.existing_record()?;
        let answer = targets.answer.as_ref().map(Target::existing_record).transpose()?;
        self.up_to_date(self.record(input, answer), threads)
    }

    /// The status of a test whose files are as `record` says. If its answer is not stored, and has
    /// no checksum yet, that is worked out now.
    fn up_to_date(&self, mut record: TestRecord, threads: usize) -> Result<TestStatus<'_>, Error> {
        if record.output.is_none() && record.unstored_output.is_none() {
            let generator = self.generator.clone().threads(threads);
            record.unstored_output = Some(write_and_hash_answer(&generator, io::sink())?);
        }
        Ok(TestStatus::UpToDate(Box::new(record)))
    }

    /// The record that an earlier run has left of this test, if its files are still there at their
    /// sizes. This is for a test of another part, whose files are not read.
    pub(super) fn earlier_record<'a>(
        &self,
        folder: &Path,
        earlier_runs: &'a EarlierRuns,
    ) -> Option<&'a TestRecord> {
        let record = earlier_runs.test_named(&self.name)?;
        let is_there = |file: &FileRecord| {
            folder.join(&file.path).metadata().is_ok_and(|found| found.len() == file.bytes)
        };
        if self.is_described_by(record) && record.files().all(is_there) {
            Some(record)
        } else {
            None
        }
    }

    /// Whether `record` is of a test with the same settings and the same paths.
    fn is_described_by(&self, record: &TestRecord) -> bool {
        record.generated.as_ref() == Some(&self.generation)
            && record.files().map(|file| &file.path).eq(self.paths())
    }

    /// The files that may not be replaced, and that differ from what this test would write.
    fn blocking_files(&self, targets: &Targets, threads: usize) -> Result<Vec<PathBuf>, Error> {
        let mut paths = Vec::new();
        for target in targets.iter() {
            if target.file.may_be_written() {
                continue;
            }
            match self.compare_with_existing(target, threads) {
                Ok(()) => {}
                // The recipe has been checked, so this can only be the refusal of a file that
                // differs.
                Err(error) if error.kind() == ErrorKind::Usage => {
                    paths.push(target.file.path.clone());
                }
                Err(error) => return Err(error),
            }
        }
        Ok(paths)
    }

    /// Generates a file that may not be written. Its [`Output`] compares the bytes with those that
    /// are there, and fails with a usage error if they differ.
    fn compare_with_existing(&self, target: &Target, threads: usize) -> Result<(), Error> {
        let generator = self.generator.clone().threads(threads);
        let mut output = self.open_output(target, threads)?;
        if target.path == self.input_path {
            generator.write(&mut output)?;
        } else {
            generator.write_with_answer(io::sink(), &mut output)?;
        }
        output.finish()
    }

    /// Generates the test into temporary files.
    pub(super) fn make(
        &self,
        targets: &Targets,
        threads: usize,
        observer: Observer,
    ) -> Result<StagedTest, Error> {
        let mut generator = self.generator.clone().threads(threads);
        generator.observer = observer;
        let mut files = Vec::new();
        let mut input_output = self.open_output(&targets.input, threads)?;

        let Some(answer_target) = &targets.answer else {
            let answer = write_and_hash_answer(&generator, &mut input_output)?;
            let input = targets.input.complete(input_output, &mut files)?;
            let record = TestRecord { unstored_output: Some(answer), ..self.record(input, None) };
            return Ok(StagedTest { record, files });
        };

        let mut answer_output = self.open_output(answer_target, threads)?;
        generator.write_with_answer(&mut input_output, &mut answer_output)?;
        let input = targets.input.complete(input_output, &mut files)?;
        let answer = answer_target.complete(answer_output, &mut files)?;
        Ok(StagedTest { record: self.record(input, Some(answer)), files })
    }

    fn open_output(&self, target: &Target, threads: usize) -> Result<Output, Error> {
        Output::chosen(&target.file, Effort { level: self.compression_level, threads })
    }

    fn record(&self, input: FileRecord, answer: Option<FileRecord>) -> TestRecord {
        TestRecord {
            name: self.name.clone(),
            purpose: "Generated from a recipe.".to_owned(),
            subtasks: Vec::new(),
            points: None,
            input,
            output: answer,
            unstored_output: None,
            generated: Some(self.generation.clone()),
        }
    }
}

impl<'a> Targets<'a> {
    fn iter(&self) -> impl Iterator<Item = &Target<'a>> {
        [&self.input].into_iter().chain(&self.answer)
    }

    /// The regular files that are there now.
    pub fn existing_files(&self) -> impl Iterator<Item = &FileRecord> {
        self.iter().filter_map(|target| target.existing.as_ref())
    }
}

impl<'a> Target<'a> {
    /// Looks at what is at `path`. A file that an earlier run made, and that is unchanged, may be
    /// replaced.
    fn inspect(
        folder: &Path,
        path: &'a str,
        earlier_runs: &EarlierRuns,
        overwrite: Overwrite,
    ) -> Result<Self, Error> {
        let existing = record_of_file(folder, path)?;
        let is_own = || existing.as_ref().is_some_and(|file| earlier_runs.have_made(file));
        let file = ChosenFile::inspect(folder.join(path), overwrite, is_own);
        Ok(Self { path, file, existing })
    }

    /// The record of a file that is kept, since it has the right bytes.
    fn existing_record(&self) -> Result<FileRecord, Error> {
        let not_a_file = || Error::usage("it is not a regular file").in_file(self.path);
        self.existing.clone().ok_or_else(not_a_file)
    }

    /// Completes this target's `output`, and returns its record. If a new file was written, that is
    /// added to `staged_files`.
    fn complete(
        &self,
        output: Output,
        staged_files: &mut Vec<Staged>,
    ) -> Result<FileRecord, Error> {
        let Some(staged) = output.complete()? else { return self.existing_record() };
        let record = record_of_staged(self.path, &staged)
            .map_err(|cause| Error::io("write", cause).in_file(self.path))?;
        staged_files.push(staged);
        Ok(record)
    }
}

/// Writes the input of `generator`, and returns the length and checksum of its answer.
fn write_and_hash_answer(
    generator: &Generator,
    input: impl Write + Send,
) -> Result<TextRecord, Error> {
    let mut answer = Checksum::default();
    generator.write_with_answer(input, &mut answer)?;
    Ok(answer.into())
}

/// The length and checksum of the file at `path` within `folder`. It is `None` for anything but a
/// regular file, and so for a link.
pub(super) fn record_of_file(folder: &Path, path: &str) -> Result<Option<FileRecord>, Error> {
    let full_path = folder.join(path);
    let Ok(metadata) = full_path.symlink_metadata() else { return Ok(None) };
    if !metadata.is_file() {
        return Ok(None);
    }
    let sha256 = File::open(&full_path)
        .and_then(Checksum::of_reader)
        .map_err(|cause| Error::io("read", cause).in_file(&*escape_path(&full_path)))?;
    Ok(Some(FileRecord { path: path.to_owned(), bytes: metadata.len(), sha256 }))
}

/// The length and checksum of a complete file that is not yet in place at `path`.
fn record_of_staged(path: &str, staged: &Staged) -> io::Result<FileRecord> {
    let file = staged.reopen()?;
    let bytes = file.metadata()?.len();
    Ok(FileRecord { path: path.to_owned(), bytes, sha256: Checksum::of_reader(file)? })
}
