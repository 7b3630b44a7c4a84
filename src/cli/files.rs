//! The files that a command's arguments name.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::console::{Console, is_closed_pipe};
use crate::compress::{Compression, Effort};
use crate::corpus::{Opener, Overrides, Purpose, TestSet, holds_tests};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::escape_path;
use crate::output::{Endpoint, Ledger, Output};
use crate::read::Input;

/// Every file that this command reads or writes. Files are opened through this module, which enters
/// them here.
pub(super) static LEDGER: LazyLock<Ledger> = LazyLock::new(Ledger::with_stdout);

fn place<'a>(path: Option<&'a Path>, standard: Endpoint<'a>) -> Endpoint<'a> {
    path.filter(|path| path.as_os_str() != "-").map_or(standard, Endpoint::Path)
}

/// A missing path or `-` is standard input.
pub(super) fn source(path: Option<&Path>) -> Endpoint<'_> {
    place(path, Endpoint::Stdin)
}

/// A missing path or `-` is standard output.
pub(super) fn target(path: Option<&Path>) -> Endpoint<'_> {
    place(path, Endpoint::Stdout)
}

/// An input that can be reopened. A stream is copied to an unnamed temporary file.
pub(super) fn open_stored(source: Endpoint) -> Result<Input<'static>, Error> {
    let input = open(source)?;
    if input.stored_len().is_some() {
        return Ok(input);
    }
    let copy = || {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut input.into_reader(), &mut file).map(|len| Input::stretch(file.into(), 0..len))
    };
    Ok(copy()
        .map_err(|cause| Error::io("copy it", cause).in_file(&*source.name()))?
        .named(source.name()))
}

pub(super) fn open(source: Endpoint) -> Result<Input<'static>, Error> {
    LEDGER.read(source)?;
    Input::file(source.open_to_read()?, source.name())
}

/// Opens each of `paths` as a set of which only the inputs are read. Without any, it is standard
/// input.
pub(super) fn open_inputs(
    paths: &[PathBuf],
    overrides: Overrides,
    console: &Console,
) -> Result<Vec<TestSet>, Error> {
    let observer = console.warnings();
    let mut opener = Opener::new(overrides, Purpose::ReadInputs, &LEDGER, &observer)?;
    if paths.is_empty() {
        return Ok(vec![opener.open(Path::new("-"), None)?]);
    }
    paths.iter().map(|path| opener.open(path, None)).collect()
}

/// Opens one input, or standard input, as a set of one test.
pub(super) fn open_one_input(
    path: Option<&Path>,
    overrides: Overrides,
    console: &Console,
) -> Result<TestSet, Error> {
    let path = path.unwrap_or(Path::new("-"));
    if holds_tests(path) {
        let error = Error::usage("found a folder or an archive, expected one input");
        return Err(error.in_file(&*escape_path(path)));
    }
    Opener::new(overrides, Purpose::ReadInputs, &LEDGER, &console.warnings())?.open(path, None)
}

/// The format that the user or a manifest gives one input.
pub(super) fn stated_format(
    path: Option<&Path>,
    overrides: Overrides,
    console: &Console,
) -> Result<Option<Format>, Error> {
    let set = open_one_input(path, overrides, console)?;
    Ok(set.tests.first().and_then(|test| test.input.format))
}

/// Starts an output of a command that also prints a report.
pub(super) fn create(target: Endpoint, effort: Effort) -> Result<Output, Error> {
    LEDGER.write_beside_report(target).and_then(|()| Output::create(target, effort))
}

/// For the failure to print a report once the files that it describes have been written.
pub(super) fn only_report_is_lost(error: Error) -> Error {
    error.with_help("the new files are complete and in place; only the report on them is lost")
}

pub(super) fn is_terminal(place: Endpoint) -> bool {
    match place {
        Endpoint::Stdin => io::stdin().is_terminal(),
        Endpoint::Stdout => io::stdout().is_terminal(),
        Endpoint::Path(_) => false,
    }
}

pub(super) fn is_compressed(target: Endpoint) -> bool {
    matches!(target, Endpoint::Path(path) if Compression::of_name(path).is_some())
}

/// Runs `job` into `output`, which must be in the ledger, and is kept only if the job succeeds.
/// `None` means that the output was a pipe whose reader has closed it.
pub(super) fn write_to<T>(
    mut output: Output,
    job: impl FnOnce(&mut Output) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    match job(&mut output).and_then(|result| output.finish().map(|()| result)) {
        Err(error) if is_closed_pipe(&error) => Ok(None),
        outcome => outcome.map(Some),
    }
}
