//! A set of tests that has been opened, with what its user and its manifests say of each test.

use std::collections::HashSet;
use std::path::PathBuf;

use super::discovery::Storage;
use super::entry::Entry;
use super::index::{PlacedManifest, lookup_key};
use super::manifest::{ProblemRecord, TestRecord};
use super::pairing::Globs;
use super::shape::Shape;
use crate::jobs::check::Compare;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::format::Format;
use crate::model::text::count;

/// What the user says of a set. It wins over any manifest or config.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub format: Option<Format>,
    /// The value of `--format` that gave that format, for a command that is shown to the user.
    pub format_argument: Option<String>,
    pub bounds: Bounds,
    pub compare: Option<Compare>,
    pub subtasks: Vec<Subtask>,
    pub patterns: Option<Globs>,
    /// A manifest to use in place of the set's own.
    pub manifest: Option<PathBuf>,
}

/// One input of a set, with its answers.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    /// The path of its input without the extension, escaped. No two tests of a set share it.
    pub name: String,
    /// The entry carries the format that the user or a manifest gives the test.
    pub input: Entry,
    /// A test may have no answer, or several, such as `X.ans` and `X.ans.gz`.
    pub answers: Vec<Entry>,
    /// The names of files such as `X.out` beside `X.ans`, which are not taken for its answer.
    pub passed_over: Vec<String>,
    /// What its manifest allows, with the user's bounds in place of the manifest's own.
    pub shape: Option<Shape>,
    /// The index of the manifest that describes it, among those of its set.
    pub(super) manifest: Option<usize>,
}

impl Test {
    /// The test's folder within its set. It is empty for a test at the top.
    pub fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn is_kattis_sample(&self) -> bool {
        format!("/{}", self.name).contains("/data/sample/")
    }

    /// The test's answers, and then its input.
    pub(super) fn files(&self) -> impl Iterator<Item = &Entry> {
        self.answers.iter().chain([&self.input])
    }
}

/// The tests of one folder, archive or single input.
#[derive(Debug)]
pub(crate) struct TestSet {
    /// In natural order: 2 before 10. Those of a recipe are in its own order.
    pub tests: Vec<Test>,
    /// The escaped paths of the files that are named like answers, and have no input.
    pub answers_without_input: Vec<String>,
    /// The escaped paths of the other files that are in no test and do not describe the set.
    pub unused_files: Vec<String>,
    /// The folder, archive or file that was opened.
    pub(super) path: PathBuf,
    pub(super) storage: Storage,
    pub(super) overrides: Overrides,
    pub(super) manifests: Vec<PlacedManifest>,
    /// A judge's config, in a set without a manifest of its own. It is parsed only by the commands
    /// that need it.
    pub(super) config: Option<Entry>,
    /// Every file that is no test's input or answer.
    pub(super) other_entries: Vec<Entry>,
}

impl TestSet {
    /// Whether the set is one input, and not a folder or an archive of them.
    pub fn is_single_file(&self) -> bool {
        self.storage == Storage::SingleFile
    }

    pub fn is_recipe(&self) -> bool {
        self.storage == Storage::Recipe
    }

    pub(super) fn manifest_of(&self, test: &Test) -> Option<&PlacedManifest> {
        self.manifests.get(test.manifest?)
    }

    pub fn has_manifest(&self) -> bool {
        !self.manifests.is_empty()
    }

    /// Whether it has a manifest other than those of the sets that it links to.
    pub fn has_own_manifest(&self) -> bool {
        self.manifests.iter().any(|placed| !placed.is_for_one_link())
    }

    /// The set's own manifest, if it has just one. Those of the sets that it links to do not count.
    pub(super) fn only_manifest(&self) -> Option<&PlacedManifest> {
        let mut own = self.manifests.iter().filter(|placed| !placed.is_for_one_link());
        match (own.next(), own.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    /// What a manifest says of a test, if one lists it.
    pub fn record_of(&self, test: &Test) -> Option<&TestRecord> {
        self.manifest_of(test)?.record_of(&test.input.path)
    }

    /// Whether a manifest lists the test's input at its present size. An input that has since been
    /// compressed or decompressed cannot be compared by size, and is taken to match.
    pub fn is_as_recorded(&self, test: &Test) -> bool {
        let Some(record) = self.record_of(test) else { return false };
        let is_stored_differently = compression_suffix(record.input.path.as_bytes())
            != compression_suffix(&test.input.path);
        is_stored_differently || test.input.stored_len() == Some(record.input.bytes)
    }

    /// The problem of the dataset that a test belongs to.
    pub(super) fn problem_of(&self, test: &Test) -> Option<&ProblemRecord> {
        self.manifest_of(test)?.manifest().problem.as_ref()
    }

    /// The problem of the dataset that the first test belongs to.
    pub fn problem(&self) -> Option<&ProblemRecord> {
        self.problem_of(self.tests.first()?)
    }

    /// Every file of the set.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.tests.iter().flat_map(Test::files).chain(&self.other_entries)
    }

    /// The names of the files that belong to no test. A passed-over answer belongs to its test.
    pub fn left_out(&self) -> Vec<String> {
        let passed_over: HashSet<&String> =
            self.tests.iter().flat_map(|test| &test.passed_over).collect();
        let unused = self.answers_without_input.iter().chain(&self.unused_files);
        unused.filter(|name| !passed_over.contains(name)).cloned().collect()
    }
}

/// The `.gz` or `.zst` at the end of `path`. It is empty if there is neither.
fn compression_suffix(path: &[u8]) -> &[u8] {
    &path[lookup_key(path).len()..]
}

/// A sentence that counts and names the files that belong to no test, if there are any.
pub(crate) fn left_out_note(names: &[String]) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    let verb = if names.len() == 1 { "is" } else { "are" };
    Some(format!("{} {verb} in no test: {}", count(names.len(), "file"), names.join(", ")))
}
