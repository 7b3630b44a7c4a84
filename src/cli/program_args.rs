//! The programs that the PROGRAM arguments of `judge`, `stress` and `bench` name.

use std::ffi::OsString;
use std::path::Path;

use super::files::LEDGER;
use crate::model::error::Error;
use crate::model::progress::Observer;
use crate::output::Endpoint;
use crate::programs::build::program::{Program, holds_sources};
use crate::programs::class::{Class, ClassReader};

/// What a folder or a zip stands for among the PROGRAM arguments.
#[derive(Clone, Copy)]
pub(super) enum FolderMeaning<'a> {
    OneSubmission,
    /// The observer is warned of the files that are nobody's work.
    Class(ClassReader<'a>, &'a Observer),
}

/// The programs of a command.
#[derive(Default)]
pub(super) struct ProgramList {
    /// All of them, in the order of the arguments.
    pub programs: Vec<Program>,
    /// The classes that some of them come from.
    pub classes: Vec<Class>,
}

/// The programs that `arguments` name, followed by any `command` after `--`. Their files are
/// entered in the ledger, so that no output replaces one.
pub(super) fn list_programs(
    arguments: &[OsString],
    command: &[OsString],
    folder_meaning: FolderMeaning,
) -> Result<ProgramList, Error> {
    let mut list = ProgramList::default();
    for argument in arguments {
        let path = Path::new(argument);
        let is_folder_or_zip = holds_sources(path);
        match folder_meaning {
            FolderMeaning::Class(reader, observer) if is_folder_or_zip => {
                let class = reader.read(path, observer)?;
                list.programs.extend_from_slice(&class.programs);
                list.classes.push(class);
            }
            _ => list.programs.push(Program::of_argument(argument)?),
        }
        if is_folder_or_zip {
            LEDGER.record_read(Endpoint::Path(path))?;
        }
    }
    if !command.is_empty() {
        list.programs.push(Program::of_command(command.to_vec()));
    }

    LEDGER.record_reads(list.programs.iter().flat_map(Program::files))?;
    Ok(list)
}
