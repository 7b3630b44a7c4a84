//! The tests of anyone's dataset: a folder searched in depth, or an archive.

mod entry;
mod listing;
pub(crate) mod manifest;
mod pairing;
pub(crate) mod recipe;
mod verify;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::manifest::Manifest;

use crate::model::error::{Advice, Error};
use crate::model::format::FormatSpec;
use crate::model::text::{count, escape, escape_path};
use crate::output::folder_of;
use crate::read::shown_format;

pub(crate) use entry::Entry;
pub(crate) use listing::{Links, list};
pub(crate) use pairing::Globs;
pub(crate) use verify::Verification;

/// The folders of a Kattis package whose `X.in` test its validators, and are no tests.
const NOT_TESTS: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_answer", "valid_output"];

#[derive(Clone, Debug)]
pub(crate) struct Test {
    /// The path of its input without the extension, escaped. No two tests share it.
    pub name: String,
    pub input: Entry,
    pub answers: Vec<Entry>,
    /// The names of files such as `X.out` beside `X.ans`, which are not taken for its answer.
    pub passed_over: Vec<String>,
    /// Its place among the tests of the manifest.
    record: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct TestSet {
    /// In natural order: 2 before 10.
    pub tests: Vec<Test>,
    /// The paths of the files that belong to no test, escaped.
    pub answers_without_input: Vec<String>,
    pub unused_files: Vec<String>,
    /// The files on disk that hold tests or are named as answers.
    pub files: Vec<PathBuf>,
    pub manifest: Option<Arc<Manifest>>,
    /// What stands before each path of the manifest in the paths of the entries.
    prefix: Vec<u8>,
    /// Every file that is no test's input or answer.
    pub other_entries: Vec<Entry>,
}

/// Finds the tests in a file that holds a whole problem.
pub(crate) type Unpack = fn(&Entry) -> Result<Option<Vec<Entry>>, Error>;

fn names(entry: &Entry) -> Vec<&[u8]> {
    entry.path.split(|&byte| byte == b'/').collect()
}

fn unpacked(files: Vec<Entry>, unpack: Unpack) -> Result<Vec<Entry>, Error> {
    let each = files.into_iter().map(|file| Ok(unpack(&file)?.unwrap_or_else(|| vec![file])));
    each.collect::<Result<Vec<_>, Error>>().map(|lists| lists.concat())
}

pub(crate) fn left_out_note(names: &[String]) -> Option<String> {
    let verb = if names.len() == 1 { "is" } else { "are" };
    (!names.is_empty())
        .then(|| format!("{} {verb} in no test: {}", count(names.len(), "file"), names.join(", ")))
}

impl TestSet {
    /// `top` may also be one input, whose answer is then looked for beside it.
    pub fn open(top: &Path, patterns: Option<&Globs>, unpack: Unpack) -> Result<Self, Error> {
        let set = if let Some(entries) = list(top, Links::Follow)? {
            Self::of(entries, patterns, unpack)?
        } else if let Some(extension) = top.extension().and_then(|last| last.to_str())
            && let document = Entry::on_disk(&format!("problem.{}", extension.to_lowercase()), top)
            && let Some(entries) = unpack(&document)?
        {
            let mut set = Self::of(entries, patterns, |_| Ok(None))?;
            set.other_entries.push(document);
            set
        } else {
            let siblings = listing::list_folder(folder_of(top), Links::Follow, 1);
            let siblings =
                siblings.map_err(|cause| Error::io("read", cause).in_file(&*escape_path(top)))?;
            let mut tests = Self::of(siblings, patterns, |_| Ok(None))?.tests;
            tests.retain(|test| {
                test.input.path == top.file_name().unwrap_or_default().as_encoded_bytes()
            });
            let entries = tests.iter().flat_map(|test| test.answers.iter().chain([&test.input]));
            let files = entries.filter_map(Entry::on_disk_path).map(Path::to_owned).collect();
            Self { tests, files, ..Self::default() }
        };
        if set.tests.is_empty() {
            let examples: Vec<&str> = set.unused_files.iter().take(3).map(String::as_str).collect();
            let among = if examples.is_empty() {
                String::new()
            } else {
                format!(" among files such as {}", examples.join(", "))
            };
            let error = Error::usage(format_args!(
                "found no test{among}, expected a folder or archive with files named X.in"
            ));
            return Err(error.in_file(&*escape_path(top)).with_advice(Advice::NamePatterns));
        }
        Ok(set)
    }

    pub fn of(files: Vec<Entry>, patterns: Option<&Globs>, unpack: Unpack) -> Result<Self, Error> {
        let (mut entries, mut on_disk, mut other_entries) = (Vec::new(), Vec::new(), Vec::new());
        for file in files {
            let unpacked = unpack(&file)?;
            if unpacked.is_some() || pairing::has_answer_extension(&file.path) {
                on_disk.extend(file.on_disk_path().map(Path::to_owned));
            }
            match unpacked {
                Some(tests) => {
                    entries.extend(tests);
                    other_entries.push(file);
                }
                None => entries.push(file),
            }
        }
        // macOS adds these to zips and foreign disks.
        entries.retain(|entry| {
            !names(entry).iter().any(|name| *name == b"__MACOSX" || name.starts_with(b"._"))
        });
        let mut named: Vec<(String, Entry)> =
            entries.into_iter().map(|entry| (entry.name(), entry)).collect();
        named.sort_unstable_by(|a, b| alphanumeric_sort::compare_str(&a.0, &b.0));
        let tests_validators = |entry: &Entry| {
            names(entry).windows(2).any(|pair| {
                pair[0] == b"data" && NOT_TESTS.iter().any(|name| name.as_bytes() == pair[1])
            })
        };
        let (others, entries): (Vec<Entry>, Vec<Entry>) =
            named.into_iter().map(|(_, entry)| entry).partition(tests_validators);

        let paths: Vec<&[u8]> = entries.iter().map(|entry| &entry.path[..]).collect();
        let (mut tests, mut used, mut stems) = (Vec::new(), HashSet::new(), HashSet::new());
        for pair in pairing::pair(&paths, patterns) {
            let (input, stem) = (entries[pair.input].clone(), pairing::stem(paths[pair.input]));
            let name = if stems.insert(stem.clone()) { escape(&stem) } else { input.name() };
            tests.push(Test {
                name,
                input,
                record: None,
                answers: pair.answers.iter().map(|&index| entries[index].clone()).collect(),
                passed_over: pair.passed_over.iter().map(|&index| entries[index].name()).collect(),
            });
            used.extend(pair.answers.into_iter().chain([pair.input]));
        }
        let left = entries
            .iter()
            .enumerate()
            .filter(|(index, _)| !used.contains(index))
            .map(|(_, entry)| entry);
        let (answers, unused): (Vec<&Entry>, Vec<&Entry>) = left.partition(|entry| {
            pairing::has_answer_extension(&entry.path)
                && !stems.contains(&pairing::stem(&entry.path))
        });
        let in_tests = used
            .iter()
            .map(|&index| &entries[index])
            .filter(|entry| !pairing::has_answer_extension(&entry.path));
        on_disk.extend(in_tests.filter_map(Entry::on_disk_path).map(Path::to_owned));
        other_entries.extend(answers.iter().chain(&unused).copied().chain(&others).cloned());
        Ok(Self {
            manifest: None,
            prefix: Vec::new(),
            other_entries,
            files: on_disk,
            tests,
            answers_without_input: answers.into_iter().map(Entry::name).collect(),
            unused_files: unused.into_iter().chain(&others).map(Entry::name).collect(),
        })
    }

    /// The inputs among `inputs`, each with its answer from among `outputs`, as if both lay in one folder.
    pub fn across(inputs: Vec<Entry>, outputs: Vec<Entry>, unpack: Unpack) -> Result<Self, Error> {
        let paths = |entries: &mut dyn Iterator<Item = &Entry>| -> HashSet<Vec<u8>> {
            entries.map(|entry| entry.path.clone()).collect()
        };
        let (own, theirs) =
            (Self::of(inputs.clone(), None, unpack)?, Self::of(outputs.clone(), None, unpack)?);
        let not_inputs = paths(&mut own.tests.iter().flat_map(|test| &test.answers));
        let mut files = unpacked(inputs, unpack)?;
        files.retain(|file| {
            !not_inputs.contains(&file.path) && !pairing::has_answer_extension(&file.path)
        });
        let not_outputs =
            paths(&mut files.iter().chain(theirs.tests.iter().map(|test| &test.input)));
        files.extend(
            unpacked(outputs, unpack)?.into_iter().filter(|file| !not_outputs.contains(&file.path)),
        );
        let mut set = Self::of(files, None, |_| Ok(None))?;
        set.files.extend(own.files);
        Ok(set)
    }

    /// A sentence that counts and names the files that belong to no test, if there are any.
    pub fn left_out(&self) -> Option<String> {
        left_out_note(&[&self.answers_without_input[..], &self.unused_files].concat())
    }

    /// The format that most inputs show. One that has only mines shows none.
    pub fn detect_format(&self) -> FormatSpec {
        let shown = |test: &Test| test.input.with_input(shown_format).ok()?;
        let shown: Vec<FormatSpec> = self.tests.iter().filter_map(shown).collect();
        let votes = |format: &FormatSpec| shown.iter().filter(|shown| *shown == format).count();
        let candidates = FormatSpec::DETECTED.into_iter().rev().filter(|format| votes(format) > 0);
        candidates.max_by_key(votes).unwrap_or(FormatSpec::NOIP)
    }
}
