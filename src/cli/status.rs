//! The command's exit codes.

use std::process::ExitCode;

use crate::model::error::{Error, ErrorKind};

/// How a command ends. A greater status is worse, so the status of several jobs is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Success = 0,
    /// The data is at fault, as with a malformed input or a wrong answer.
    DataFault = 1,
    /// The command was used wrongly, or I/O failed.
    Failure = 2,
}

impl Status {
    /// The status of a job that `error` stopped.
    pub fn of_error(error: &Error) -> Self {
        if error.kind() == ErrorKind::Input { Self::DataFault } else { Self::Failure }
    }

    /// The status of a job that ran to its end and gave a verdict on the data.
    pub fn of_data(is_sound: bool) -> Self {
        if is_sound { Self::Success } else { Self::DataFault }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
