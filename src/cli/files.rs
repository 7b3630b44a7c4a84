//! The files that a command's arguments name.

use std::fs::File;
use std::io::{self, IsTerminal, Seek};
use std::path::Path;

use super::console::is_closed_pipe;
use super::memory;
use crate::error::Error;
use crate::io::compression::{Compression, Effort};
use crate::io::os;
use crate::io::output::{Endpoint, Output};
use crate::read::Input;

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

pub(super) fn open_file(source: Endpoint) -> Result<File, Error> {
    let file = if let Endpoint::Path(path) = source {
        File::open(path)
    } else {
        os::duplicate(io::stdin())
    };
    file.map_err(|cause| Error::io("open", cause).in_file(&*source.name()))
}

/// A file that can be read many times from its start, and its length. Anything else is copied to
/// an unnamed temporary file.
pub(super) fn open_stored(source: Endpoint) -> Result<(File, u64), Error> {
    let mut file = open_file(source)?;
    let mut store = || {
        if let Some(len @ 1..) = os::regular_len(&file)?
            && file.stream_position()? == 0
        {
            return Ok((file.try_clone()?, len));
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut file, &mut copy).map(|len| (copy, len))
    };
    store().map_err(|cause| Error::io("copy it", cause).in_file(&*source.name()))
}

/// Every job on an input starts here, so this is where the memory of the last one is given back.
pub(super) fn open(source: Endpoint) -> Result<Input<'static>, Error> {
    memory::release_if_due();
    Input::file(open_file(source)?, source.name())
}

/// Opens an input that is reported on, unless standard output would write into it.
pub(super) fn open_for_report(source: Endpoint) -> Result<Input<'static>, Error> {
    refuse_overwriting(source, Endpoint::Stdout).and_then(|()| open(source))
}

pub(super) fn is_terminal(place: Endpoint) -> bool {
    match place {
        Endpoint::Stdin => io::stdin().is_terminal(),
        Endpoint::Stdout => io::stdout().is_terminal(),
        Endpoint::Path(_) => false,
    }
}

pub(super) fn refuse_overwriting(source: Endpoint, target: Endpoint) -> Result<(), Error> {
    if source.is_same_file(target) {
        return Err(
            Error::usage("the output is the same file as the input").in_file(&*target.name())
        );
    }
    Ok(())
}

pub(super) fn is_compressed(target: Endpoint) -> bool {
    matches!(target, Endpoint::Path(path) if Compression::of_name(path).is_some())
}

/// The threads for a job that writes to `targets` with `effort`.
pub(super) fn threads_into(targets: &[Endpoint], effort: Effort) -> usize {
    if targets.iter().copied().any(is_compressed) {
        effort.feeding_threads()
    } else {
        effort.threads
    }
}

/// Runs `job` into `target`, which is kept only if it succeeds. `None` means that the reader of a
/// pipe has lost interest.
pub(super) fn write_to<T>(
    target: Endpoint,
    effort: Effort,
    job: impl FnOnce(&mut Output) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let mut output = Output::create(target, effort)?;
    match job(&mut output).and_then(|result| output.finish().map(|()| result)) {
        Err(error) if is_closed_pipe(&error) => Ok(None),
        outcome => outcome.map(Some),
    }
}
