//! Dividing the files of a folder or archive into the inputs and answers of tests, and the rest.

use std::collections::HashSet;

use super::documents;
use super::entry::Entry;
use super::pairing::{self, Globs};
use crate::model::error::Error;
use crate::model::text::escape;

/// The folders of a Kattis package whose `X.in` test its validators, and are no tests.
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

    /// The inputs among `inputs`, each with its answer from among `outputs`, as if both lay in one
    /// folder.
    pub fn across(inputs: Vec<Entry>, outputs: Vec<Entry>) -> Result<Self, Error> {
        let inputs = Self::of(inputs, None)?;
        let outputs = Self::of(outputs, None)?;

        let mut files: Vec<Entry> = inputs.tests.into_iter().map(|test| test.input).collect();
        files.extend(
            inputs.unused.into_iter().filter(|file| !pairing::has_answer_extension(&file.path)),
        );
        let input_paths: HashSet<Vec<u8>> = files.iter().map(|file| file.path.clone()).collect();
        let answers = outputs.tests.into_iter().flat_map(|test| test.answers);
        let mut output_paths = HashSet::new();
        for file in answers.chain(outputs.answers_without_input).chain(outputs.unused) {
            if !input_paths.contains(&file.path) && output_paths.insert(file.path.clone()) {
                files.push(file);
            }
        }
        let mut paired = Self::pair(files, None);
        // A config or a manifest among the outputs must not say how they are to be judged.
        let (of_inputs, of_outputs): (Vec<Entry>, Vec<Entry>) =
            paired.unused.into_iter().partition(|file| input_paths.contains(&file.path));
        paired.unused = of_inputs;
        paired.answers_without_input.extend(of_outputs);
        paired.documents = [inputs.documents, outputs.documents].concat();
        Ok(paired)
    }

    /// As [`Self::of`], without looking into documents.
    pub fn pair(entries: Vec<Entry>, patterns: Option<&Globs>) -> Self {
        let (validator_files, entries): (Vec<Entry>, Vec<Entry>) =
            in_natural_order(entries).into_iter().partition(tests_a_validator);
        let paths: Vec<&[u8]> = entries.iter().map(|entry| &entry.path[..]).collect();

        let mut classified = Self::default();
        let mut is_used = vec![false; entries.len()];
        let mut stems = HashSet::new();
        for pair in pairing::pair(&paths, patterns) {
            let input = entries[pair.input].clone();
            let stem = pairing::stem(&input.path);
            let name = if stems.insert(stem.clone()) { escape(&stem) } else { input.name() };
            classified.tests.push(TestFiles {
                name,
                input,
                answers: pair.answers.iter().map(|&index| entries[index].clone()).collect(),
                passed_over: pair.passed_over.iter().map(|&index| entries[index].name()).collect(),
            });
            for index in pair.answers.into_iter().chain([pair.input]) {
                is_used[index] = true;
            }
        }
        for (entry, is_used) in entries.into_iter().zip(is_used) {
            if is_used {
                continue;
            }
            let has_input = stems.contains(&pairing::stem(&entry.path));
            if pairing::has_answer_extension(&entry.path) && !has_input {
                classified.answers_without_input.push(entry);
            } else {
                classified.unused.push(entry);
            }
        }
        classified.unused.extend(validator_files);
        classified
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let in_tests = self.tests.iter().flat_map(|test| test.answers.iter().chain([&test.input]));
        in_tests.chain(&self.answers_without_input).chain(&self.unused).chain(&self.documents)
    }

    /// The folder that holds every file, with its `/`, as many archives have. It is empty if there
    /// is none.
    pub fn common_folder(&self) -> &[u8] {
        let Some(first) = self.entries().next() else { return &[] };
        let Some(slash) = memchr::memchr(b'/', &first.path) else { return &[] };
        let folder = &first.path[..=slash];
        if self.entries().all(|entry| entry.path.starts_with(folder)) { folder } else { &[] }
    }
}

fn in_natural_order(entries: Vec<Entry>) -> Vec<Entry> {
    let mut named: Vec<(String, Entry)> =
        entries.into_iter().map(|entry| (entry.name(), entry)).collect();
    named.sort_unstable_by(|a, b| alphanumeric_sort::compare_str(&a.0, &b.0));
    named.into_iter().map(|(_, entry)| entry).collect()
}

fn path_parts(entry: &Entry) -> impl Iterator<Item = &[u8]> {
    entry.path.split(|&byte| byte == b'/')
}

/// Whether `path` is, or lies in, one of the files and folders that macOS adds to zips and disks.
pub(crate) fn is_from_macos(path: &[u8]) -> bool {
    let is_added =
        |name: &[u8]| name == b"__MACOSX" || name == b".DS_Store" || name.starts_with(b"._");
    path.split(|&byte| byte == b'/').any(is_added)
}

fn tests_a_validator(entry: &Entry) -> bool {
    let is_validator_folder =
        |name: &[u8]| VALIDATOR_FOLDERS.iter().any(|folder| folder.as_bytes() == name);
    let mut folder_and_child = path_parts(entry).zip(path_parts(entry).skip(1));
    folder_and_child.any(|(folder, child)| folder == b"data" && is_validator_folder(child))
}
