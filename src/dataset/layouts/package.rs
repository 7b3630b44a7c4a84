//! The input and the result of a layout, which *packs* a [`Package`] into [`JudgeFiles`].

use std::io;

use bytes::Bytes;
use serde::Serialize;

use super::solution::OwnSolution;
use crate::bugs::designs::Design;
use crate::dataset::content::FileContent;
use crate::model::bounds::Subtask;
use crate::model::decimal::decimal_len;
use crate::model::error::Error;
use crate::statement::Statement;
use crate::statement::problem::Problem;

/// The kind of file or folder that a dataset is stored as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    Folder,
    Zip {
        /// The zip's file name, with its extension.
        name: String,
        /// A name that is free for a configuration file next to the zip.
        config_name: String,
    },
    /// The single file that holds a whole problem for ZeroJudge or HUSTOJ.
    Document,
}

impl Container {
    /// The name of a zip without its extension, or `None` for any other container.
    pub(super) fn zip_stem(&self) -> Option<&str> {
        let Self::Zip { name, .. } = self else {
            return None;
        };
        match name.rsplit_once('.') {
            Some((stem, _)) => Some(stem),
            None => Some(name),
        }
    }
}

/// One file of a dataset.
#[derive(Debug)]
pub(crate) struct DataFile {
    /// The path within the dataset. It is made of plain names only, with `/` between them.
    pub path: String,
    pub content: FileContent,
}

impl DataFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        Self { path: path.into(), content: FileContent::InMemory(bytes.into()) }
    }

    pub(super) fn yaml(path: impl Into<String>, value: &impl Serialize) -> Result<Self, Error> {
        match serde_saphyr::to_string(value) {
            Ok(text) => Ok(Self::new(path, text)),
            Err(cause) => Err(Error::write(io::Error::other(cause))),
        }
    }
}

/// A test with its input and its answer, ready to be packed.
pub(crate) struct SolvedTest<'a> {
    pub design: &'a Design,
    pub input: FileContent,
    pub answer: FileContent,
    /// The numbers of its subtasks, from 1.
    pub subtasks: &'a [usize],
    /// Its share of its subtask's points, on a judge that gives points to tests.
    pub points: Option<u32>,
    /// Only the first tests can be samples, and only on a judge that shows them.
    pub is_sample: bool,
}

impl SolvedTest<'_> {
    /// The number of its subtask, on a judge that does not share tests. There, a test has at most
    /// one, and the tests of a subtask come one after another.
    pub(super) fn subtask(&self) -> Option<usize> {
        self.subtasks.first().copied()
    }
}

/// A subtask with its tests.
pub(super) struct SubtaskTests<'a> {
    /// Subtasks count from 1.
    pub number: usize,
    pub subtask: &'a Subtask,
    /// Indices into [`Package::tests`].
    pub tests: Vec<usize>,
}

/// Everything that a layout makes its files from.
pub(crate) struct Package<'a> {
    pub problem: &'a Problem,
    pub statement: &'a Statement,
    pub tests: &'a [SolvedTest<'a>],
    /// The problem's short name, for file names. It has only lower-case letters and digits.
    pub name: &'a str,
    pub author: Option<&'a str>,
    pub license: Option<&'a str>,
    pub solutions: &'a [OwnSolution],
    /// The setter's own statement, for a judge that needs a PDF.
    pub pdf: Option<&'a Bytes>,
    pub container: &'a Container,
}

impl Package<'_> {
    /// Returns the paths `1.in`, `1.out`, `2.in` and so on, each after `prefix`.
    pub(super) fn numbered_paths(&self, prefix: &str) -> Vec<TestPaths> {
        let numbers = 1..=self.tests.len();
        numbers.map(|number| TestPaths::in_and_out(&format!("{prefix}{number}"))).collect()
    }

    pub(super) fn subtasks(&self) -> Vec<SubtaskTests<'_>> {
        let mut subtasks = Vec::new();
        for (subtask, number) in self.problem.subtasks.iter().zip(1..) {
            let is_member = |&index: &usize| self.tests[index].subtasks.contains(&number);
            let tests = (0..self.tests.len()).filter(is_member).collect();
            subtasks.push(SubtaskTests { number, subtask, tests });
        }
        subtasks
    }

    /// The number of tests at the start that are samples.
    pub(super) fn sample_count(&self) -> usize {
        self.tests.iter().filter(|test| test.is_sample).count()
    }

    /// Returns a file for each picture of the statement, with `prefix` before its name.
    pub(super) fn picture_files(&self, prefix: &str) -> Vec<DataFile> {
        let mut files = Vec::new();
        for picture in self.statement.pictures() {
            files.push(DataFile::new(format!("{prefix}{}", picture.name), picture.bytes.clone()));
        }
        files
    }

    /// The advice on the pictures of a statement that is pasted on the site, if it has any.
    pub(super) fn picture_advice(&self) -> &'static str {
        if self.statement.pictures().is_empty() {
            return "";
        }
        " Upload the pictures that lie beside it, and put their URLs in place of their names."
    }

    pub(super) fn is_zip(&self) -> bool {
        matches!(self.container, Container::Zip { .. })
    }

    /// The time and memory limits, for the advice on a judge where they are typed in.
    pub(super) fn limits_in_words(&self) -> String {
        let seconds = self.problem.time_limit.as_secs_f64();
        format!("{seconds} s and {} MiB", self.problem.memory_in_mebibytes())
    }

    /// The first words of the advice on a judge that takes a zip.
    pub(super) fn upload_zip_advice(&self) -> &'static str {
        if self.is_zip() { "Upload the zip" } else { "Zip the folder's contents, and upload that" }
    }

    /// Returns `advice` if the problem has subtasks, and otherwise an empty text.
    pub(super) fn subtask_advice(&self, advice: &'static str) -> &'static str {
        if self.problem.has_subtasks() { advice } else { "" }
    }
}

/// The paths of a test's two files within a dataset.
pub(crate) struct TestPaths {
    pub input: String,
    pub answer: String,
}

impl TestPaths {
    /// Returns the paths `STEM.in` and `STEM.out`.
    pub(super) fn in_and_out(stem: &str) -> Self {
        Self { input: format!("{stem}.in"), answer: format!("{stem}.out") }
    }
}

/// A problem as one judge takes it.
#[derive(Default)]
pub(crate) struct JudgeFiles {
    /// Where each of the package's tests goes.
    pub test_paths: Vec<TestPaths>,
    /// The tests are inside one of `files`, and are not files of their own. Their paths are the
    /// ones that they get when that file is opened as a dataset.
    pub tests_are_embedded: bool,
    /// Every file but the tests.
    pub files: Vec<DataFile>,
    /// A file that the judge needs next to the zip.
    pub file_beside: Option<DataFile>,
    /// How to upload the dataset, and what is left to set on the judge's site.
    pub upload_advice: String,
    pub warnings: Vec<String>,
    /// The files depend on what came of running some solution, and not only on its stated score.
    pub depends_on_runs: bool,
}

/// The number of decimal digits in `number`. Numbers in names are padded to the digits of the
/// greatest, because judges sort names as text.
pub(super) fn digits(number: usize) -> usize {
    decimal_len(number as u64)
}
