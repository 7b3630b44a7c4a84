//! The one way in which every command opens a set of tests.

use std::path::{Path, PathBuf};

use super::config;
use super::describe::{FoundFiles, describe, files_that_describe};
use super::discovery::{ManifestFinder, Storage};
use super::documents;
use super::entry::Entry;
use super::files::{ClassifiedFiles, TestFiles};
use super::index::{IndexedManifest, PlacedManifest};
use super::listing::{self, Links};
use super::manifest::{Manifest, NAME_AT_TOP};
use super::pairing;
use super::part::{TestPositions, empty_part_error};
use super::scored::ScoredSet;
use super::set::{Overrides, TestSet};
use super::unstored::{self, is_recipe};
use crate::compress::uncompressed_name;
use crate::model::error::{Advice, Error, Warning};
use crate::model::format::Format;
use crate::model::part::Part;
use crate::model::progress::Observer;
use crate::model::text::escape_path;
use crate::output::{Endpoint, Ledger, folder_of};

/// The extensions of the files that are opened as archives, even by a command that takes inputs of
/// any name. Such a file may also be compressed.
const ARCHIVE_EXTENSIONS: [&str; 7] = ["zip", "kpp", "tar", "tgz", "tzst", "zjson", "xml"];
/// How many files an error gives as examples, when it finds no test among them.
const MAX_EXAMPLE_FILES: usize = 3;

/// What a command does with a set. The purpose never changes the formats or limits of its tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The command reads only the inputs, so it may replace the answers. A single file may have any
    /// name, or be a pipe.
    ReadInputs,
    /// The command uses the answers too. A single file must be named like an input, with its answer
    /// beside it.
    UseTests,
    /// Like `UseTests`, but no answer has to be stored, so the set may also be a recipe.
    RunPrograms,
    /// Like `UseTests`, but a missing input is not an error, since the audit lists it with the
    /// other faults.
    Audit,
}

/// Opens sets of tests, and enters their files in a ledger so that no output replaces one.
pub(crate) struct Opener<'a> {
    overrides: Overrides,
    purpose: Purpose,
    ledger: &'a Ledger,
    observer: &'a Observer,
    manifests: ManifestFinder,
}

/// The format that all the tests of the manifest at `path` have, if they have one.
pub(crate) fn only_format_of(path: &Path) -> Result<Option<Format>, Error> {
    Ok(IndexedManifest::open(path)?.only_format())
}

/// Whether `path` is a folder, or a file whose name says that it is an archive of tests.
pub(crate) fn holds_tests(path: &Path) -> bool {
    if path.as_os_str() == "-" {
        return false;
    }
    let name = uncompressed_name(path);
    let extension = name.extension().unwrap_or_default();
    let is_archive = ARCHIVE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    path.is_dir() || (is_archive && path.is_file())
}

impl<'a> Opener<'a> {
    pub fn new(
        overrides: Overrides,
        purpose: Purpose,
        ledger: &'a Ledger,
        observer: &'a Observer,
    ) -> Result<Self, Error> {
        ledger.record_reads(&overrides.manifest)?;
        let manifests = ManifestFinder::new(overrides.manifest.as_deref())?;
        Ok(Self { overrides, purpose, ledger, observer, manifests })
    }

    /// Opens a folder, an archive or a single input, where `-` is standard input. With `outputs`,
    /// the answers are taken from that folder or archive, and not from the set.
    ///
    /// The files are listed before any is worked on, so that new files cannot join them.
    pub fn open(&mut self, path: &Path, outputs: Option<&Path>) -> Result<TestSet, Error> {
        let set = self.find_set(path, outputs)?;
        self.require_usable(&set)?;
        set.try_doubtful_generators()?;
        Ok(set)
    }

    /// Opens one `part` of a set, with all that is needed to judge a program on it. The files of
    /// the other parts may be missing.
    pub fn open_scored(&mut self, path: &Path, part: Part) -> Result<ScoredSet, Error> {
        if part == Part::WHOLE {
            return ScoredSet::new(self.open(path, None)?, self.observer);
        }

        let mut set = self.find_set(path, None)?;
        let positions = TestPositions::of(&set);
        let indices = positions.indices_in(part, &set);
        set.narrow_manifests(part, &positions)?;
        self.require_usable(&set)?;
        if indices.is_empty() {
            set.require_listed_inputs()?;
            return Err(empty_part_error(part, positions.total()));
        }

        let mut scored = ScoredSet::new(set, self.observer)?;
        scored.keep_part(part, &indices);
        scored.set.try_doubtful_generators()?;
        Ok(scored)
    }

    /// Finds and describes the tests at `path`, and enters their files in the ledger.
    fn find_set(&mut self, path: &Path, outputs: Option<&Path>) -> Result<TestSet, Error> {
        let set = if self.purpose == Purpose::RunPrograms && is_recipe(path) {
            unstored::open(path, &self.overrides, self.ledger)?
        } else {
            let found = self.find_files(path, outputs)?;
            let manifests = self.find_manifests(&found)?;
            describe(found, manifests, self.overrides.clone())?
        };
        self.enter_in_ledger(&set)?;
        self.ledger.record_reads(outputs)?;
        Ok(set)
    }

    /// Fails if the set has no test, or does not fit its manifest well enough for the purpose.
    fn require_usable(&self, set: &TestSet) -> Result<(), Error> {
        if set.tests.is_empty() {
            // A manifest that lists the missing inputs gives the more helpful error.
            set.require_listed_inputs()?;
            return Err(self.no_tests_error(set));
        }
        if self.purpose != Purpose::Audit {
            set.require_listed_inputs()?;
            set.require_own_manifest()?;
        }
        Ok(())
    }

    fn find_files(&self, path: &Path, outputs: Option<&Path>) -> Result<FoundFiles, Error> {
        let may_hold_tests = self.purpose != Purpose::ReadInputs || holds_tests(path);
        let entries = if may_hold_tests { entries_in(path)? } else { None };
        let Some(entries) = entries else {
            let files = self.single_test(path)?;
            return Ok(FoundFiles { path: path.to_owned(), storage: Storage::SingleFile, files });
        };

        let files = match outputs {
            Some(outputs) => {
                let output_entries = entries_in(outputs)?.unwrap_or_default();
                ClassifiedFiles::with_outputs(entries, output_entries)?
            }
            None => ClassifiedFiles::of(entries, self.overrides.patterns.as_ref())?,
        };
        // The folder of a DMOJ problem may keep all its tests in a zip.
        if files.tests.is_empty()
            && let Some(archive) = config::dmoj_archive_in(path)?
        {
            return self.find_files(&archive, outputs);
        }
        let storage = if path.is_dir() { Storage::Folder } else { Storage::Archive };
        Ok(FoundFiles { path: path.to_owned(), storage, files })
    }

    /// The test whose input is the file at `path`. There is none if the purpose needs answers, and
    /// the file is not named like an input.
    fn single_test(&self, path: &Path) -> Result<ClassifiedFiles, Error> {
        let input = Entry::named_by_user(path);
        if self.purpose == Purpose::ReadInputs {
            let name = input.name();
            let test = TestFiles { name, input, answers: Vec::new(), passed_over: Vec::new() };
            return Ok(ClassifiedFiles { tests: vec![test], ..ClassifiedFiles::default() });
        }

        let siblings = listing::list_folder(folder_of(path), Links::Follow, 1)
            .map_err(|cause| Error::io("read", cause).in_file(&*escape_path(path)))?;
        let mut tests = ClassifiedFiles::pair(siblings, self.overrides.patterns.as_ref()).tests;
        tests.retain(|test| test.input.path == input.path);
        Ok(ClassifiedFiles { tests, ..ClassifiedFiles::default() })
    }

    /// A damaged manifest is an error, unless the user has named the format that it would give.
    fn find_manifests(&mut self, found: &FoundFiles) -> Result<Vec<PlacedManifest>, Error> {
        match self.manifests.find(&found.path, found.storage, &found.files) {
            Ok(manifests) => Ok(manifests),
            Err(error) if self.overrides.format.is_some() => {
                self.observer.warn(&Warning(error.with_help("it is ignored")));
                Ok(Vec::new())
            }
            Err(error) => Err(error.with_advice(Advice::RestoreManifest)),
        }
    }

    fn no_tests_error(&self, set: &TestSet) -> Error {
        let examples: Vec<&str> =
            set.unused_files.iter().take(MAX_EXAMPLE_FILES).map(String::as_str).collect();
        let mut message = "found no test".to_owned();
        if !examples.is_empty() {
            message += &format!(" among files such as {}", examples.join(", "));
        }
        message += ", expected a folder or archive with files named X.in";
        let error = Error::usage(message).in_file(&*escape_path(&set.path));
        if is_recipe(&set.path) {
            return error.with_help("`fieldsweep gen --recipe` makes the files of a recipe");
        }
        if self.purpose == Purpose::ReadInputs {
            return error;
        }
        error.with_advice(Advice::NamePatterns)
    }

    /// Records the files of `set` that no output of the command may replace.
    fn enter_in_ledger(&self, set: &TestSet) -> Result<(), Error> {
        if set.path.as_os_str() == "-" {
            return self.ledger.record_read(Endpoint::Stdin);
        }
        self.ledger.record_reads([&set.path])?;
        self.ledger.record_reads(set.manifests.iter().map(|placed| &placed.index.path))?;
        self.ledger.record_reads(set.tests.iter().filter_map(|test| test.input.on_disk_path()))?;
        if self.purpose != Purpose::ReadInputs {
            self.ledger.record_reads(files_other_than_inputs(set))?;
        }
        Ok(())
    }
}

impl Format {
    /// The format that the manifest of its dataset or corpus gives the input at `path`. It is
    /// `None` for a file that belongs to no such set.
    ///
    /// ```
    /// use fieldsweep::Format;
    ///
    /// assert_eq!(Format::of_test("data/dataset/1.in")?, Some(Format::Uva));
    /// assert_eq!(Format::of_test("data/samples/uva.in")?, None);
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if that manifest is damaged, or says that a recipe was stopped before this input.
    pub fn of_test(path: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        if holds_tests(path.as_ref()) {
            return Ok(None);
        }
        let ledger = Ledger::default();
        let observer = Observer::default();
        let mut opener =
            Opener::new(Overrides::default(), Purpose::ReadInputs, &ledger, &observer)?;
        let set = opener.open(path.as_ref(), None)?;
        Ok(set.tests.first().and_then(|test| test.input.format))
    }
}

impl TestSet {
    /// Opens a dataset that has been made, and is not stored yet.
    pub fn in_memory(
        files: Vec<Entry>,
        manifest: Manifest,
        overrides: Overrides,
    ) -> Result<Self, Error> {
        let files = ClassifiedFiles::of(files, None)?;
        let found = FoundFiles { path: PathBuf::new(), storage: Storage::Archive, files };
        let manifest = IndexedManifest::new(manifest, Path::new(NAME_AT_TOP))?;
        describe(found, vec![PlacedManifest::at_top(manifest)], overrides)
    }
}

/// The files of a folder or an archive, or a document as the only file. The result is `None` for
/// any other file.
fn entries_in(path: &Path) -> Result<Option<Vec<Entry>>, Error> {
    if let Some(entries) = listing::list(path, Links::Follow)? {
        return Ok(Some(entries));
    }
    Ok(documents::name_in_manifest(path).map(|name| vec![Entry::on_disk(name, path)]))
}

/// The files on disk, other than its inputs, that make up a set: its answers, its config and all
/// else that a manifest lists.
fn files_other_than_inputs(set: &TestSet) -> Vec<PathBuf> {
    let describing_files = files_that_describe(&set.manifests, set.config.as_ref());
    let is_part_of_set = |entry: &&Entry| {
        describing_files.contains(&entry.path)
            || pairing::has_answer_extension(&entry.path)
            || documents::name_in_manifest(Path::new(&entry.name())).is_some()
    };

    let answers = set.tests.iter().flat_map(|test| &test.answers);
    let others = set.other_entries.iter().filter(is_part_of_set).chain(&set.config);
    let mut paths: Vec<PathBuf> =
        answers.chain(others).filter_map(Entry::on_disk_path).map(Path::to_owned).collect();

    for placed in &set.manifests {
        if let Some(beside) = &placed.manifest().file_beside {
            paths.push(set.path.with_file_name(&beside.path));
        }
    }
    paths
}
