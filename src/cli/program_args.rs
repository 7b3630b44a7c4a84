//! The programs that the PROGRAM arguments of `judge`, `stress` and `bench` name.

use std::ffi::OsString;
use std::path::Path;

use super::files::LEDGER;
use crate::model::error::Error;
use crate::model::progress::Observer;
use crate::model::text::escape_path;
use crate::output::Endpoint;
use crate::programs::build::program::{Program, holds_sources};
use crate::programs::class;

/// What a folder or a zip stands for among the PROGRAM arguments.
#[derive(Clone, Copy)]
pub(super) enum FolderMeaning<'a> {
    OneSubmission,
    /// The observer is warned of the files that are nobody's work.
    Class(&'a Observer),
}

/// The programs that `arguments` name, followed by any `command` after `--`. Their files are
/// entered in the ledger, so that no output replaces one.
pub(super) fn list_programs(
    arguments: &[OsString],
    command: &[OsString],
    folder_meaning: FolderMeaning,
) -> Result<Vec<Program>, Error> {
    let mut programs = Vec::new();
    for argument in arguments {
        let path = Path::new(argument);
        let is_folder_or_zip = holds_sources(path);
        match folder_meaning {
            FolderMeaning::Class(observer) if is_folder_or_zip => {
                let class = class::read(path, observer)
                    .map_err(|error| error.in_file(&*escape_path(path)))?;
                programs.extend(class);
            }
            _ => programs.push(Program::of_argument(argument)?),
        }
        if is_folder_or_zip {
            LEDGER.record_read(Endpoint::Path(path))?;
        }
    }
    if !command.is_empty() {
        programs.push(Program::of_command(command.to_vec()));
    }

    LEDGER.record_reads(programs.iter().flat_map(Program::files))?;
    Ok(programs)
}
