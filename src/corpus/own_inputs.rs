//! The inputs that a setter has written, in a file or a folder.

use std::path::Path;

use super::entry::Entry;
use super::files::ClassifiedFiles;
use super::listing::{self, Links};
use super::open::holds_tests;
use super::pairing;
use crate::model::error::Error;
use crate::model::text::{escape, escape_path};
use crate::output::Ledger;

/// One input, with any answers that lie beside it in its folder.
pub(crate) struct OwnInput {
    /// Its path within its folder without the extension, escaped.
    pub name: String,
    pub input: Entry,
    pub answers: Vec<Entry>,
}

impl OwnInput {
    fn without_answer(input: Entry) -> Self {
        Self { name: escape(&pairing::stem(&input.path)), input, answers: Vec::new() }
    }
}

/// Lists the inputs at `path` in natural order, and enters their files in `ledger`.
///
/// In a folder or archive, a file of any name is an input, so that no test is passed over. The
/// exceptions are answers, hidden files and READMEs.
pub(crate) fn own_inputs(path: &Path, ledger: &Ledger) -> Result<Vec<OwnInput>, Error> {
    ledger.record_reads([path])?;
    if !holds_tests(path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        return Ok(vec![OwnInput::without_answer(Entry::on_disk(&name, path))]);
    }

    let mut entries = listing::list(path, Links::Follow)?.unwrap_or_default();
    ledger.record_reads(entries.iter().filter_map(Entry::on_disk_path))?;
    entries.retain(|entry| !is_hidden_or_readme(&entry.name()));
    let files = ClassifiedFiles::of(entries, None)?;
    if let Some(answer) = files.answers_without_input.first() {
        let error = Error::usage("it is named like an answer, and has no input");
        return Err(error.in_file(&*answer.full_name()));
    }

    let mut inputs = Vec::new();
    for test in files.tests {
        inputs.push(OwnInput { name: test.name, input: test.input, answers: test.answers });
    }
    let others = files.unused.into_iter().filter(|file| !pairing::has_answer_extension(&file.path));
    inputs.extend(others.map(OwnInput::without_answer));
    if inputs.is_empty() {
        return Err(Error::usage("found no file, expected inputs").in_file(&*escape_path(path)));
    }
    inputs.sort_by(|a, b| alphanumeric_sort::compare_str(a.input.name(), b.input.name()));
    Ok(inputs)
}

fn is_hidden_or_readme(path: &str) -> bool {
    let stem = Path::new(path).file_stem().unwrap_or_default();
    path.split('/').any(|name| name.starts_with('.')) || stem.eq_ignore_ascii_case("readme")
}
