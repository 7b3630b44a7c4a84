//! Dividing the files of a folder or archive into the inputs and answers of tests, and the rest.

use std::collections::HashSet;

use super::documents;
use super::entry::Entry;
use super::pairing::{self, Globs, Pair};
use crate::model::error::Error;
use crate::model::text::escape;

/// The folders of a Kattis package whose `X.in` files test its validators, and not solutions.
const VALIDATOR_FOLDERS: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_answer", "valid_output"];

/// The files of one test.
#[derive(Debug)]
pub(super) struct TestFiles {
    /// The path of its input without the extension, escaped. No two tests share it.
    pub name: String,
    pub input: Entry,
    pub answers: Vec<Entry>,
    /// The names of files such as `X.out` beside `X.ans`, which are not taken for its answer.
    pub passed_over: Vec<String>,
}

impl TestFiles {
    /// Looks up the files of `pair` in the `entries` that were paired.
    fn of_pair(name: String, pair: &Pair, entries: &[Entry]) -> Self {
        Self {
            name,
            input: entries[pair.input].clone(),
            answers: pair.answers.iter().map(|&index| entries[index].clone()).collect(),
            passed_over: pair.passed_over.iter().map(|&index| entries[index].name()).collect(),
        }
    }
}

/// The files of a set, sorted by what they are.
#[derive(Debug, Default)]
pub(super) struct ClassifiedFiles {
    /// In natural order: 2 before 10.
    pub tests: Vec<TestFiles>,
    pub answers_without_input: Vec<Entry>,
    /// The other files that belong to no test.
    pub unused: Vec<Entry>,
    /// The files that hold a whole problem, and whose tests are among `tests`.
    pub documents: Vec<Entry>,
}

impl ClassifiedFiles {
    /// Classifies `files`, with each document replaced by the files within it.
    pub fn of(files: Vec<Entry>, patterns: Option<&Globs>) -> Result<Self, Error> {
        let mut entries = Vec::new();
        let mut documents = Vec::new();
        for file in files.into_iter().filter(|file| !is_from_macos(&file.path)) {
            match documents::unpack(&file)? {
                Some(embedded) => {
                    entries.extend(embedded);
                    documents.push(file);
                }
                None => entries.push(file),
            }
        }
        Ok(Self { documents, ..Self::pair(entries, patterns) })
    }

    /// Pairs the inputs among `inputs` with the answers among `outputs`, as if both lay in one
    /// folder. The answers among `inputs` are dropped, and so are the inputs among `outputs`.
    pub fn with_outputs(inputs: Vec<Entry>, outputs: Vec<Entry>) -> Result<Self, Error> {
        let inputs = Self::of(inputs, None)?;
        let outputs = Self::of(outputs, None)?;

        let mut files: Vec<Entry> = inputs.tests.into_iter().map(|test| test.input).collect();
        for file in inputs.unused {
            if !pairing::has_answer_extension(&file.path) {
                files.push(file);
            }
        }
        let input_paths: HashSet<Vec<u8>> = files.iter().map(|file| file.path.clone()).collect();

        // Two tests may share an answer, which must be added only once.
        let mut output_paths = HashSet::new();
        let answers = outputs.tests.into_iter().flat_map(|test| test.answers);
        for file in answers.chain(outputs.answers_without_input).chain(outputs.unused) {
            if !input_paths.contains(&file.path) && output_paths.insert(file.path.clone()) {
                files.push(file);
            }
        }

        // A config or a manifest among the outputs must not say how they are to be judged. Those
        // are looked for in `unused`, so no output may stay there.
        let mut paired = Self::pair(files, None);
        let unused_outputs = paired.unused.extract_if(.., |file| !input_paths.contains(&file.path));
        paired.answers_without_input.extend(unused_outputs);
        paired.documents = [inputs.documents, outputs.documents].concat();
        Ok(paired)
    }

    /// Like [`Self::of`], without looking into documents.
    pub fn pair(entries: Vec<Entry>, patterns: Option<&Globs>) -> Self {
        let (validator_files, entries): (Vec<Entry>, Vec<Entry>) =
            in_natural_order(entries).into_iter().partition(tests_a_validator);
        let paths: Vec<&[u8]> = entries.iter().map(|entry| &entry.path[..]).collect();

        let mut classified = Self::default();
        let mut is_in_test = vec![false; entries.len()];
        let mut input_stems = HashSet::new();
        for pair in pairing::pair(&paths, patterns) {
            is_in_test[pair.input] = true;
            for &answer in &pair.answers {
                is_in_test[answer] = true;
            }
            let name = unique_test_name(&entries[pair.input], &mut input_stems);
            classified.tests.push(TestFiles::of_pair(name, &pair, &entries));
        }

        for (entry, is_in_test) in entries.into_iter().zip(is_in_test) {
            if is_in_test {
                continue;
            }
            let has_input = input_stems.contains(&pairing::stem(&entry.path));
            if pairing::has_answer_extension(&entry.path) && !has_input {
                classified.answers_without_input.push(entry);
            } else {
                classified.unused.push(entry);
            }
        }
        classified.unused.extend(validator_files);
        classified
    }

    /// Every file, whatever it is.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let in_tests = self.tests.iter().flat_map(|test| test.answers.iter().chain([&test.input]));
        in_tests.chain(&self.answers_without_input).chain(&self.unused).chain(&self.documents)
    }

    /// The top folder that holds every file, with its `/`. Many archives have one. The result is
    /// empty if there is none.
    pub fn common_folder(&self) -> &[u8] {
        let Some(first) = self.entries().next() else { return &[] };
        let Some(slash) = memchr::memchr(b'/', &first.path) else { return &[] };
        let folder = &first.path[..=slash];
        if self.entries().all(|entry| entry.path.starts_with(folder)) { folder } else { &[] }
    }
}

/// Names a test by the stem of its input, and adds that to `taken_stems`. If an earlier test has
/// the same stem, as with `1.in` and `1.in.gz`, the name is the whole path.
fn unique_test_name(input: &Entry, taken_stems: &mut HashSet<Vec<u8>>) -> String {
    let stem = pairing::stem(&input.path);
    if taken_stems.contains(&stem) {
        return input.name();
    }
    let name = escape(&stem);
    taken_stems.insert(stem);
    name
}

/// Sorts by path, with numbers in the order of their values. Each name is made only once.
fn in_natural_order(entries: Vec<Entry>) -> Vec<Entry> {
    let mut named: Vec<(String, Entry)> =
        entries.into_iter().map(|entry| (entry.name(), entry)).collect();
    named.sort_unstable_by(|(a, _), (b, _)| alphanumeric_sort::compare_str(a, b));
    named.into_iter().map(|(_, entry)| entry).collect()
}

/// Whether `path` is, or lies in, one of the files and folders that macOS adds to zips and disks.
pub(crate) fn is_from_macos(path: &[u8]) -> bool {
    let is_added =
        |name: &[u8]| name == b"__MACOSX" || name == b".DS_Store" || name.starts_with(b"._");
    path_names(path).any(is_added)
}

/// Whether a file lies in one of the [`VALIDATOR_FOLDERS`] of a `data` folder.
fn tests_a_validator(entry: &Entry) -> bool {
    let is_validator_folder =
        |name: &[u8]| VALIDATOR_FOLDERS.iter().any(|folder| folder.as_bytes() == name);
    let parents = path_names(&entry.path);
    let children = path_names(&entry.path).skip(1);
    parents.zip(children).any(|(parent, child)| parent == b"data" && is_validator_folder(child))
}

fn path_names(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/')
}
