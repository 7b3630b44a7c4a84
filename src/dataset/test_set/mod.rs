//! The tests of anyone's dataset: a folder searched in depth, or an archive.

mod entry;
mod listing;
mod pairing;

use std::collections::HashSet;
use std::path::Path;

use crate::error::{Advice, Error};
use crate::format::FormatSpec;
use crate::io::output::folder_of;
use crate::read::{ReadOptions, Reader};
use crate::text::{escape, escape_path};

pub(crate) use entry::Entry;
pub(crate) use listing::{Links, list};
pub(crate) use pairing::Patterns;

/// The folders of a Kattis package whose `X.in` test its validators, and are no tests.
const NOT_TESTS: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_answer", "valid_output"];

#[derive(Clone, Debug)]
pub(crate) struct Test {
    /// The path of its input without the extension, escaped. No two tests share it.
    pub name: String,
    pub input: Entry,
    pub answers: Vec<Entry>,
}

#[derive(Debug)]
pub(crate) struct TestSet {
    /// In natural order: 2 before 10.
    pub tests: Vec<Test>,
    /// The paths of the files that belong to no test, escaped.
    pub answers_without_input: Vec<String>,
    pub unused_files: Vec<String>,
}

type Unpack = fn(&Entry) -> Result<Option<Vec<Entry>>, Error>;

fn names(entry: &Entry) -> Vec<&[u8]> {
    entry.path.split(|&byte| byte == b'/').collect()
}

impl TestSet {
    /// `top` may also be one input, whose answer is then looked for beside it. `unpack` finds the
    /// tests in a file that holds a whole problem.
    pub fn open(top: &Path, patterns: Option<&Patterns>, unpack: Unpack) -> Result<Self, Error> {
        let set = if let Some(entries) = list(top, Links::Follow)? {
            Self::of(entries, patterns, unpack)?
        } else if let Some(extension) = top.extension().and_then(|last| last.to_str())
            && let Some(entries) = unpack(&Entry::on_disk(&format!("problem.{extension}"), top))?
        {
            Self::of(entries, patterns, |_| Ok(None))?
        } else {
            let siblings = listing::list_folder(folder_of(top), Links::Follow, 1);
            let siblings =
                siblings.map_err(|cause| Error::io("read", cause).in_file(&*escape_path(top)))?;
            let mut tests = Self::of(siblings, patterns, |_| Ok(None))?.tests;
            tests.retain(|test| {
                test.input.path == top.file_name().unwrap_or_default().as_encoded_bytes()
            });
            Self { tests, answers_without_input: Vec::new(), unused_files: Vec::new() }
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

    pub fn of(
        files: Vec<Entry>,
        patterns: Option<&Patterns>,
        unpack: Unpack,
    ) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for file in files {
            entries.extend(unpack(&file)?.unwrap_or_else(|| vec![file]));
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
                answers: pair.answers.iter().map(|&index| entries[index].clone()).collect(),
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
        Ok(Self {
            tests,
            answers_without_input: answers.into_iter().map(Entry::name).collect(),
            unused_files: unused.into_iter().chain(&others).map(Entry::name).collect(),
        })
    }

    /// The format that most inputs show. One that has only mines shows none.
    pub fn detect_format(&self) -> FormatSpec {
        let options = ReadOptions::default();
        let shown = |test: &Test| {
            test.input.with_input(|input| Ok(Reader::open(input, &options)?.shown_format())).ok()?
        };
        let shown: Vec<FormatSpec> = self.tests.iter().filter_map(shown).collect();
        let votes = |format: &FormatSpec| shown.iter().filter(|shown| *shown == format).count();
        let candidates = FormatSpec::DETECTED.into_iter().rev().filter(|format| votes(format) > 0);
        candidates.max_by_key(votes).unwrap_or(FormatSpec::NOIP)
    }
}
