//! Opening the files that a command's arguments name.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::console::Console;
use crate::compress::{Compression, Effort};
use crate::corpus::{Opener, Overrides, Purpose, TestSet, holds_tests};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::escape_path;
use crate::output::{Endpoint, Ledger, Output};
use crate::read::Input;

/// The record of every file that this command reads or writes, which refuses an output that would
/// replace an input or another output. A file must be entered here before it is opened.
pub(super) static LEDGER: LazyLock<Ledger> = LazyLock::new(Ledger::with_stdout);

/// The argument that stands for standard input or standard output.
const STANDARD_STREAM: &str = "-";

/// Where an input argument points. A missing path or `-` is standard input.
pub(super) fn source(path: Option<&Path>) -> Endpoint<'_> {
    match path {
        Some(path) if path.as_os_str() != STANDARD_STREAM => Endpoint::Path(path),
        _ => Endpoint::Stdin,
    }
}

/// Where an output argument points. A missing path or `-` is standard output.
pub(super) fn target(path: Option<&Path>) -> Endpoint<'_> {
    match path {
        Some(path) if path.as_os_str() != STANDARD_STREAM => Endpoint::Path(path),
        _ => Endpoint::Stdout,
    }
}

/// The path of an input argument, or `-` if it is missing.
pub(super) fn path_or_stdin(path: Option<&Path>) -> &Path {
    path.unwrap_or(Path::new(STANDARD_STREAM))
}

/// Whether `endpoint` is a standard stream that is connected to a terminal.
pub(super) fn is_terminal(endpoint: Endpoint) -> bool {
    match endpoint {
        Endpoint::Stdin => io::stdin().is_terminal(),
        Endpoint::Stdout => io::stdout().is_terminal(),
        Endpoint::Path(_) => false,
    }
}

/// Whether the name of `target` asks for compression.
pub(super) fn is_compressed(target: Endpoint) -> bool {
    matches!(target, Endpoint::Path(path) if Compression::of_name(path).is_some())
}

/// Enters `source` in the ledger, and opens it.
pub(super) fn open(source: Endpoint) -> Result<Input<'static>, Error> {
    LEDGER.record_read(source)?;
    Input::file(source.open_to_read()?, source.name())
}

/// Opens `source` so that it can be read more than once. A stream is first copied to an unnamed
/// temporary file.
pub(super) fn open_rereadable(source: Endpoint) -> Result<Input<'static>, Error> {
    let input = open(source)?;
    let is_stored = input.stored_len().is_some();
    if is_stored {
        return Ok(input);
    }
    match copy_to_temporary_file(input) {
        Ok(copy) => Ok(copy.named(source.name())),
        Err(cause) => Err(Error::io("copy it", cause).in_file(&*source.name())),
    }
}

fn copy_to_temporary_file(input: Input) -> io::Result<Input<'static>> {
    let mut file = tempfile::tempfile()?;
    let len = io::copy(&mut input.into_reader(), &mut file)?;
    Ok(Input::file_range(file.into(), 0..len))
}

/// Opens each of `paths` as a set of tests of which only the inputs will be read. If there are no
/// paths, the only set is standard input.
pub(super) fn open_inputs(
    paths: &[PathBuf],
    overrides: Overrides,
    console: &Console,
) -> Result<Vec<TestSet>, Error> {
    let observer = console.warning_observer();
    let mut opener = Opener::new(overrides, Purpose::ReadInputs, &LEDGER, &observer)?;
    if paths.is_empty() {
        let stdin = opener.open(Path::new(STANDARD_STREAM), None)?;
        return Ok(vec![stdin]);
    }
    paths.iter().map(|path| opener.open(path, None)).collect()
}

/// Opens one input, or standard input, as a set of one test.
pub(super) fn open_one_input(
    path: Option<&Path>,
    overrides: Overrides,
    console: &Console,
) -> Result<TestSet, Error> {
    let path = path_or_stdin(path);
    if holds_tests(path) {
        let error = Error::usage("found a folder or an archive, expected one input");
        return Err(error.in_file(&*escape_path(path)));
    }
    let observer = console.warning_observer();
    let mut opener = Opener::new(overrides, Purpose::ReadInputs, &LEDGER, &observer)?;
    opener.open(path, None)
}

/// Looks up the format that the user or a manifest gives one input. This reads any manifest near
/// the input, and may warn. `None` means that the format must be detected.
pub(super) fn look_up_stated_format(
    path: Option<&Path>,
    overrides: Overrides,
    console: &Console,
) -> Result<Option<Format>, Error> {
    let set = open_one_input(path, overrides, console)?;
    Ok(set.tests.first().and_then(|test| test.input.format))
}

/// Enters `target` in the ledger and starts writing it, for a command that also prints a report.
/// It fails if standard output is redirected to the same file, since the report would be lost.
pub(super) fn create_beside_report(target: Endpoint, threads: usize) -> Result<Output, Error> {
    LEDGER.record_write_beside_report(target)?;
    Output::create(target, Effort { level: None, threads })
}

/// Runs `job` on `output`, and keeps the output only if the job succeeds. The output must already
/// be in the ledger. `None` means that it was a pipe whose reader has closed it.
pub(super) fn write_to<T>(
    output: Output,
    job: impl FnOnce(&mut Output) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    match write_and_finish(output, job) {
        Ok(result) => Ok(Some(result)),
        Err(error) if error.is_closed_pipe() => Ok(None),
        Err(error) => Err(error),
    }
}

fn write_and_finish<T>(
    mut output: Output,
    job: impl FnOnce(&mut Output) -> Result<T, Error>,
) -> Result<T, Error> {
    let result = job(&mut output)?;
    output.finish()?;
    Ok(result)
}

/// Adds to the error from printing a report that the files which it describes are safely written.
pub(super) fn note_that_only_report_is_lost(error: Error) -> Error {
    error.with_help("the new files are complete and in place; only the report on them is lost")
}
