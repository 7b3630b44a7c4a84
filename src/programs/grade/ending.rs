//! How a run that gave no answer ended, in words for a note.

use std::fmt;

use crate::programs::run::excuse::{messages_in, quote};
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::io::Io;
use crate::programs::run::protocol::Exit;

#[derive(Clone)]
pub(super) struct Ending {
    /// The way in which the run was given its input.
    pub io: Io,
    /// The rest of a sentence that starts with "it".
    pub how: String,
}

impl Ending {
    pub fn of(io: &Io, run: &FinishedRun) -> Self {
        let stderr = run.stderr_text();
        let stdout = run.stdout_start_text();
        let how = match (&run.usage.exit, main_message(&stderr, &stdout)) {
            (exit, _) if exit.is_past_limit() => "exceeds a limit".to_owned(),
            (Exit::Killed(status), _) | (Exit::Failure(status), None) => {
                format!("ends with {status}")
            }
            (_, Some(line)) => format!("says `{}`", quote(line)),
            (_, None) => "prints nothing".to_owned(),
        };
        Self { io: io.clone(), how }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "run as `{}`, it {}", self.io, self.how)
    }
}

/// The last message that names an error, or else the last message, or else the first line of output.
fn main_message<'a>(stderr: &'a str, stdout: &'a str) -> Option<&'a str> {
    let names_error = |line: &&str| line.contains("Error") || line.contains("Exception");
    let error = messages_in(stderr).filter(names_error).last();
    error.or_else(|| messages_in(stderr).last()).or_else(|| stdout.trim().lines().next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_message_is_the_error_and_not_its_trace() {
        let trace = "Traceback:\n  File \"a.py\", line 1\nNameError: name\nBye\n";
        assert_eq!(main_message(trace, "Hello\n"), Some("NameError: name"));
        assert_eq!(main_message("", "\nusage: a PATH\nmore\n"), Some("usage: a PATH"));
        assert_eq!(
            main_message("HeadlessException:\nNo display.\n", ""),
            Some("HeadlessException:")
        );
        assert_eq!(main_message("", "\n"), None);
    }
}
