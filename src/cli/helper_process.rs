//! The hidden arguments with which the command starts a second copy of itself.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use crate::model::error::Error;
use crate::os;
use crate::programs::run::protocol::{PIPES_ARGUMENT, Streams};
use crate::programs::run::supervisor;

/// The hidden argument that makes this process the supervisor of one run of a program.
pub(super) const SUPERVISE: &str = "--supervise-one-run";
/// The hidden argument that makes this process the `copy` row of `bench`.
pub(super) const COPY: &str = "--copy-standard-input";

/// Does the work of a helper process, if the first argument says that this process is one.
pub(super) fn run_if_asked() -> Option<ExitCode> {
    let first_argument = std::env::args_os().nth(1)?;
    let has_succeeded = match first_argument.to_str()? {
        SUPERVISE => supervisor::serve(streams_to_supervise()).is_ok(),
        COPY => copy_standard_input().is_ok(),
        _ => return None,
    };
    Some(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn streams_to_supervise() -> Streams {
    let has_pipes = std::env::args_os().any(|argument| argument == PIPES_ARGUMENT);
    if has_pipes { Streams::Pipes } else { Streams::Files }
}

/// Copies standard input to standard output in blocks, as `dd` does.
///
/// `io::copy` would let the kernel share or move the data, which no solver can do.
fn copy_standard_input() -> io::Result<()> {
    const BLOCK_LEN: usize = 256 << 10;
    let mut input = os::duplicate(io::stdin())?;
    let mut output = os::duplicate(io::stdout())?;
    let mut block = vec![0; BLOCK_LEN];
    loop {
        let len = input.read(&mut block)?;
        if len == 0 {
            return Ok(());
        }
        output.write_all(&block[..len])?;
    }
}

/// The path of this command's own executable, for starting a helper process.
pub(super) fn own_path() -> Result<OsString, Error> {
    match std::env::current_exe() {
        Ok(path) => Ok(path.into()),
        Err(cause) => Err(Error::io("find the fieldsweep command", cause)),
    }
}
