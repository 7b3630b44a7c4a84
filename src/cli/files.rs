//! The files that a command's arguments name.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use super::console::{Status, is_closed_pipe};
use crate::error::Error;
use crate::io::compression::Effort;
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

/// Each of `paths`, or standard input if there is none.
pub(super) fn sources(paths: &[impl AsRef<Path>]) -> Vec<Endpoint<'_>> {
    if paths.is_empty() {
        vec![Endpoint::Stdin]
    } else {
        paths.iter().map(|path| source(Some(path.as_ref()))).collect()
    }
}

pub(super) fn open_file(source: Endpoint) -> Result<File, Error> {
    let file = if let Endpoint::Path(path) = source {
        File::open(path)
    } else {
        os::duplicate(io::stdin())
    };
    file.map_err(|cause| Error::io("open", cause).in_file(&*source.name()))
}

pub(super) fn open(source: Endpoint) -> Result<Input<'static>, Error> {
    Input::file(open_file(source)?, source.name())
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

/// Runs `job` from `source` into `target`, which is kept only if it succeeds.
/// `None` means that the reader of a pipe has lost interest.
pub(super) fn convert<T>(
    source: Endpoint,
    target: Endpoint,
    effort: Effort,
    job: impl FnOnce(Input, &mut Output) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let input = open(source)?;
    refuse_overwriting(source, target)?;
    let mut output = Output::create(target, effort)?;
    match job(input, &mut output).and_then(|result| output.finish().map(|()| result)) {
        Err(error) if is_closed_pipe(&error) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Goes on past a bad file, and returns the worst status.
pub(super) fn for_each<'a>(
    sources: &[Endpoint<'a>],
    each: impl FnMut(Endpoint<'a>) -> Status,
) -> Status {
    sources.iter().copied().map(each).max().unwrap_or(Status::Success)
}
