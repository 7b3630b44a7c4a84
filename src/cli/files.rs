//! The files that a command's arguments name.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use super::console::{Status, is_closed_pipe};
use crate::error::Error;
use crate::os;
use crate::output::{Output, Place};
use crate::read::Input;

fn place<'a>(path: Option<&'a Path>, standard: Place<'a>) -> Place<'a> {
    path.filter(|path| path.as_os_str() != "-").map_or(standard, Place::Path)
}

/// A missing path or `-` is standard input.
pub(super) fn source(path: Option<&Path>) -> Place<'_> {
    place(path, Place::Stdin)
}

/// A missing path or `-` is standard output.
pub(super) fn target(path: Option<&Path>) -> Place<'_> {
    place(path, Place::Stdout)
}

/// Each of `paths`, or standard input if there is none.
pub(super) fn sources(paths: &[impl AsRef<Path>]) -> Vec<Place<'_>> {
    if paths.is_empty() {
        vec![Place::Stdin]
    } else {
        paths.iter().map(|path| source(Some(path.as_ref()))).collect()
    }
}

pub(super) fn open_file(source: Place) -> Result<File, Error> {
    let file =
        if let Place::Path(path) = source { File::open(path) } else { os::duplicate(io::stdin()) };
    file.map_err(|cause| Error::io("open", cause).in_file(&*source.name()))
}

pub(super) fn open(source: Place) -> Result<Input<'static>, Error> {
    Input::file(open_file(source)?, source.name())
}

pub(super) fn is_terminal(place: Place) -> bool {
    match place {
        Place::Stdin => io::stdin().is_terminal(),
        Place::Stdout => io::stdout().is_terminal(),
        Place::Path(_) => false,
    }
}

pub(super) fn refuse_overwriting(source: Place, target: Place) -> Result<(), Error> {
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
    source: Place,
    target: Place,
    job: impl FnOnce(Input, &mut Output) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let input = open(source)?;
    refuse_overwriting(source, target)?;
    let mut output = Output::create(target)?;
    match job(input, &mut output).and_then(|result| output.finish().map(|()| result)) {
        Err(error) if is_closed_pipe(&error) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Goes on past a bad file, and returns the worst status.
pub(super) fn for_each<'a>(sources: &[Place<'a>], each: impl FnMut(Place<'a>) -> Status) -> Status {
    sources.iter().copied().map(each).max().unwrap_or(Status::Success)
}
