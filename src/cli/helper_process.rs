//! The hidden arguments with which the command starts a second copy of itself.

use std::ffi::OsString;
use std::process::ExitCode;

use super::files;
use crate::compress::Effort;
use crate::model::error::Error;
use crate::output::{Endpoint, Output};
use crate::programs::run::supervisor;

/// The hidden argument that makes this process the supervisor of one run of a program.
pub(super) const SUPERVISE: &str = "--supervise-one-run";
/// The hidden argument that makes this process the `copy` row of `bench`.
pub(super) const COPY: &str = "--copy-standard-input";

/// Does the work of a helper process, if the first argument says that this process is one.
pub(super) fn run_if_asked() -> Option<ExitCode> {
    let first_argument = std::env::args_os().nth(1)?;
    let has_succeeded = match first_argument.to_str()? {
        SUPERVISE => supervisor::serve().is_ok(),
        COPY => copy_standard_input().is_ok(),
        _ => return None,
    };
    Some(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Copies standard input to standard output, through the reader and the writer that `solve` uses.
fn copy_standard_input() -> Result<(), Error> {
    let mut output = Output::create(Endpoint::Stdout, Effort::default())?;
    files::open(Endpoint::Stdin)?.into_decoded_text()?.copy_to(&mut output)?;
    output.finish()
}

/// The path of this command's own executable, for starting a helper process.
pub(super) fn own_path() -> Result<OsString, Error> {
    match std::env::current_exe() {
        Ok(path) => Ok(path.into()),
        Err(cause) => Err(Error::io("find the fieldsweep command", cause)),
    }
}
