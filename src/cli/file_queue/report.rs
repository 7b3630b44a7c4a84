//! The result of the job on one file, and the totals over all files.

use crate::cli::console::{Console, error_with_prefix};
use crate::cli::status::Status;
use crate::model::error::Error;
use crate::model::text::count;

/// The result of the job on one file. Jobs return their text and do not print it, so that it comes
/// out in the order of the files.
pub(in crate::cli) struct FileReport {
    status: Status,
    stdout: Option<String>,
    stderr: Option<String>,
    is_skipped: bool,
}

impl FileReport {
    /// A report that prints nothing.
    pub fn new(status: Status) -> Self {
        Self { status, stdout: None, stderr: None, is_skipped: false }
    }

    /// A report that prints `error` on standard error.
    pub fn failed(error: &Error) -> Self {
        Self::new(Status::of_error(error)).with_stderr(error_with_prefix(error))
    }

    /// A report on a file that needed no work.
    pub fn skipped() -> Self {
        Self { is_skipped: true, ..Self::new(Status::Success) }
    }

    /// Sets the text to print on standard output, without its last line feed.
    pub fn with_stdout(self, text: String) -> Self {
        Self { stdout: Some(text), ..self }
    }

    /// Sets the text to print on standard error, without its last line feed.
    pub fn with_stderr(self, text: String) -> Self {
        Self { stderr: Some(text), ..self }
    }

    pub(super) fn print(&self, console: &Console) -> Result<(), Error> {
        if let Some(text) = &self.stderr {
            console.inform(text);
        }
        if let Some(text) = &self.stdout {
            console.say(text)?;
        }
        Ok(())
    }
}

/// How many files ended in each way.
pub(in crate::cli) struct FileCounts {
    passed: usize,
    failed: usize,
    skipped: usize,
    /// The number of files that belong to no test, and so got no job.
    left_out: usize,
    /// The worst status of any file.
    pub status: Status,
}

/// What a summary calls the files that passed and those that failed, such as "valid" and
/// "not valid".
pub(in crate::cli) struct SummaryLabels {
    pub passed: &'static str,
    pub failed: &'static str,
}

impl FileCounts {
    pub(super) fn new(left_out: usize) -> Self {
        Self { passed: 0, failed: 0, skipped: 0, left_out, status: Status::Success }
    }

    pub(super) fn add(&mut self, report: &FileReport) {
        self.status = self.status.max(report.status);
        if report.is_skipped {
            self.skipped += 1;
        } else if report.status == Status::Success {
            self.passed += 1;
        } else {
            self.failed += 1;
        }
    }

    /// Prints a line such as "3 files: 2 valid, 1 not valid", unless `--quiet` is given.
    pub fn print_summary(&self, console: &Console, labels: SummaryLabels) {
        let Self { passed, failed, skipped, left_out, .. } = *self;
        let files = count(passed + failed + skipped, "file");

        let mut line = format!("{files}: {passed} {}, {failed} {}", labels.passed, labels.failed);
        if skipped > 0 {
            line += &format!(", {skipped} skipped");
        }
        if left_out > 0 {
            line += &format!("; {left_out} more left out");
        }
        console.inform_unless_quiet(line);
    }
}
