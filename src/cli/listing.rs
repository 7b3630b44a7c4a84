//! The inputs that a command's arguments name. A folder or an archive stands for the inputs of its
//! tests, which are found by the same rule as in `audit`.
//!
//! The list is made before any file is worked on, so that new files cannot join it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::files;
use crate::compress::uncompressed_name;
use crate::corpus::manifest::Manifest;
use crate::corpus::{self, Entry, Links, Test, TestSet, Unpack, left_out_note};
use crate::dataset::layouts;
use crate::model::error::Error;
use crate::model::format::FormatSpec;
use crate::model::text::escape_path;
use crate::output::Endpoint;
use crate::read::Input;

/// A file that was named, or found in a folder or an archive.
pub(super) struct ListedFile {
    /// For a file in an archive, this is the archive's path and then its own.
    path: PathBuf,
    /// It is `None` for a file on disk, and for standard input.
    archived: Option<Entry>,
    /// The format that a manifest gives it.
    format: Option<FormatSpec>,
}

impl ListedFile {
    pub fn named(path: Option<&Path>) -> Self {
        Self { path: path.unwrap_or("-".as_ref()).to_owned(), archived: None, format: None }
    }

    fn within(top: &Path, entry: Entry) -> Self {
        match entry.on_disk_path() {
            Some(path) => Self { format: entry.format, ..Self::named(Some(path)) },
            None => {
                Self { path: top.join(entry.name()), format: entry.format, archived: Some(entry) }
            }
        }
    }

    pub fn endpoint(&self) -> Endpoint<'_> {
        files::source(Some(&self.path))
    }

    pub fn name(&self) -> String {
        self.endpoint().name()
    }

    pub fn is_archived(&self) -> bool {
        self.archived.is_some()
    }

    pub fn with_input<T>(&self, job: impl FnOnce(Input) -> Result<T, Error>) -> Result<T, Error> {
        match &self.archived {
            Some(entry) => entry.with_input_named(&self.name(), job),
            None => job(self.open()?),
        }
    }

    /// Opens a file that is in no archive.
    pub fn open(&self) -> Result<Input<'static>, Error> {
        Ok(files::open_listed(self.endpoint())?.in_format(self.format))
    }
}

/// One input.
pub(super) struct Item {
    /// Its place in the list, from 0.
    pub index: usize,
    pub input: ListedFile,
    /// Its path within the folder that was named, or else its own name.
    pub relative: PathBuf,
    /// It is `None` for anything but a regular file on disk.
    pub len: Option<u64>,
    /// Its answer, and the names of any other files that could be that.
    pub answer: Option<ListedFile>,
    pub other_answers: Vec<String>,
}

/// Whether a command reads the tests within archives and within files that hold a whole problem.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Archives {
    Read,
    /// The command needs its inputs to be files on disk.
    Leave,
}

#[derive(Default)]
pub(super) struct Listing {
    pub items: Vec<Item>,
    /// The names of the files in folders and archives that belong to no test.
    pub left_out: Vec<String>,
    pub has_folder: bool,
}

/// Whether `path` is a folder, or a file whose name says that it is an archive of tests.
pub(super) fn holds_tests(path: &Path, archives: Archives) -> bool {
    let extension = uncompressed_name(path).extension().unwrap_or_default().to_ascii_lowercase();
    let is_archive =
        ["zip", "kpp", "tar", "tgz", "tzst", "zjson"].iter().any(|known| extension == *known);
    path.as_os_str() != "-"
        && (path.is_dir() || (archives == Archives::Read && is_archive && path.is_file()))
}

fn entries_of(top: &Path) -> Result<Vec<Entry>, Error> {
    let name = top.file_name().unwrap_or_default().to_string_lossy();
    Ok(corpus::list(top, Links::Follow)?.unwrap_or_else(|| vec![Entry::on_disk(&name, top)]))
}

impl Listing {
    /// Without `paths` it is standard input.
    pub fn of(paths: &[PathBuf], archives: Archives, console: &Console) -> Result<Self, Error> {
        let mut listing = Self::default();
        let unpack: Unpack =
            if archives == Archives::Read { layouts::unpack } else { |_| Ok(None) };
        for top in
            paths.iter().map(PathBuf::as_path).chain(paths.is_empty().then_some("-".as_ref()))
        {
            if holds_tests(top, archives) {
                listing.add_tests(
                    top,
                    top,
                    TestSet::of(entries_of(top)?, None, unpack)?,
                    console,
                )?;
            } else {
                let format = console
                    .manifest
                    .get()
                    .map(|manifest| manifest.format_of(top))
                    .transpose()?
                    .flatten();
                listing.add(
                    ListedFile { format, ..ListedFile::named(Some(top)) },
                    top.file_name().unwrap_or_default().into(),
                    None,
                    Vec::new(),
                )?;
            }
        }
        Ok(listing.reported(console))
    }

    /// The inputs in one folder or archive, with their answers in another.
    pub fn across(inputs: &Path, outputs: &Path, console: &Console) -> Result<Self, Error> {
        let mut listing = Self::default();
        files::LEDGER.read_all([outputs])?;
        let set = TestSet::across(entries_of(inputs)?, entries_of(outputs)?, layouts::unpack)?;
        files::LEDGER.read_all(&set.files)?;
        listing.add_tests(inputs, outputs, set, console)?;
        Ok(listing.reported(console))
    }

    fn reported(self, console: &Console) -> Self {
        left_out_note(&self.left_out).inspect(|note| console.warn(note));
        self
    }

    fn add(
        &mut self,
        input: ListedFile,
        relative: PathBuf,
        answer: Option<ListedFile>,
        other_answers: Vec<String>,
    ) -> Result<(), Error> {
        let len = match input.endpoint() {
            Endpoint::Path(path) => {
                path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
            }
            _ => None,
        };
        if !input.is_archived() {
            files::LEDGER.read(input.endpoint())?;
        }
        self.items.push(Item {
            index: self.items.len(),
            input,
            relative,
            len,
            answer,
            other_answers,
        });
        Ok(())
    }

    fn add_tests(
        &mut self,
        top: &Path,
        answers_top: &Path,
        set: TestSet,
        console: &Console,
    ) -> Result<(), Error> {
        let set = set.with_manifest_of(
            top,
            console.manifest.get().cloned(),
            &console.options(None).observer,
        )?;
        files::LEDGER.read_all(Manifest::path_for(top).filter(|path| path.is_file()))?;
        let TestSet { mut tests, answers_without_input, unused_files, .. } = set;
        if tests.is_empty() {
            let error = Error::usage("found no input in the folder, expected files named X.in");
            return Err(error.in_file(&*escape_path(top)));
        }
        files::LEDGER.read_all([top])?;
        self.has_folder = true;
        let in_tests: HashSet<&String> = tests.iter().flat_map(|test| &test.passed_over).collect();
        let unused = answers_without_input
            .iter()
            .chain(&unused_files)
            .filter(|name| !in_tests.contains(name));
        let entries = tests.iter().flat_map(|test| test.answers.iter().chain([&test.input]));
        self.left_out.extend(unused.cloned());
        self.left_out.extend(
            entries
                .filter(|entry| !entry.is_file())
                .map(|entry| entry.name() + " (not a regular file)"),
        );
        // The tests are in natural order, which this stable sort keeps within each folder.
        let folder =
            |test: &Test| test.name.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
        let mut by_folder: Vec<_> = tests
            .drain(..)
            .filter(|test| test.input.is_file())
            .map(|test| (folder(&test), test))
            .collect();
        by_folder.sort_by(|a, b| alphanumeric_sort::compare_str(&a.0, &b.0));
        for (_, Test { input, answers, mut passed_over, .. }) in by_folder {
            let relative = input.on_disk_path().and_then(|path| path.strip_prefix(top).ok());
            let relative = relative.map_or_else(|| input.name().into(), Path::to_owned);
            let mut answers = answers.into_iter().filter(Entry::is_file);
            let answer = answers.next().map(|answer| ListedFile::within(answers_top, answer));
            passed_over.extend(answers.map(|answer| answer.name()));
            self.add(ListedFile::within(top, input), relative, answer, passed_over)?;
        }
        Ok(())
    }

    pub fn reads_terminal(&self) -> bool {
        self.items.iter().any(|item| files::is_terminal(item.input.endpoint()))
    }
}
