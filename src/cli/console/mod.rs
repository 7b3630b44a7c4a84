//! Printing. Results go to standard output, and errors, warnings and progress to standard error.

mod style;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

pub(super) use self::style::{BAD, GOOD, HEADING, WARNING, WIDTH, without_colours, wrap};
use super::meter::{self, ProgressMeter, Unit};
use super::status::Status;
use super::wording;
use crate::model::error::Error;
use crate::model::progress::Observer;

/// Prints for a command. Any progress bar is taken off the screen while it does.
#[derive(Clone, Default)]
pub(super) struct Console {
    /// Whether `--quiet` hides warnings, summaries and progress.
    pub quiet: bool,
}

impl Console {
    /// Prints a line of the result on standard output.
    pub fn say(&self, text: impl Display) -> Result<(), Error> {
        self.print(format!("{text}\n"))
    }

    /// Prints `text` on standard output as it is, without adding a line feed.
    pub fn print(&self, text: impl AsRef<str>) -> Result<(), Error> {
        let bytes = text.as_ref().as_bytes();
        stdout_result(meter::suspended(|| anstream::stdout().write_all(bytes)))
    }

    /// Prints `value` on standard output, as indented JSON.
    pub fn say_json(&self, value: &impl serde::Serialize) -> Result<(), Error> {
        let json =
            serde_json::to_string_pretty(value).map_err(|cause| Error::write(cause.into()))?;
        self.say(json)
    }

    /// Prints a line on standard error, even with `--quiet`.
    pub fn inform(&self, text: impl Display) {
        let line = format!("{text}\n");
        // If standard error fails, there is nowhere left to report that.
        let _ = meter::suspended(|| anstream::stderr().write_all(line.as_bytes()));
    }

    /// Prints a line on standard error, unless `--quiet` is given.
    pub fn inform_unless_quiet(&self, text: impl Display) {
        if !self.quiet {
            self.inform(text);
        }
    }

    /// Prints a warning on standard error, unless `--quiet` is given.
    pub fn warn(&self, warning: impl Display) {
        self.inform_unless_quiet(format_args!("{WARNING}warning:{WARNING:#} {warning}"));
    }

    /// Prints `error` on standard error, and returns the status that it calls for.
    pub fn report_error(&self, error: &Error) -> Status {
        self.inform(error_with_prefix(error));
        Status::of_error(error)
    }

    /// Starts a progress bar, unless `--quiet` is given.
    pub fn meter(&self, unit: Unit) -> ProgressMeter {
        if self.quiet { ProgressMeter::hidden() } else { ProgressMeter::start(unit) }
    }

    /// As [`Self::meter`], but the bar stays hidden if the job uses the terminal for its own input
    /// or output, since the bar would be mixed up with that text.
    pub fn meter_unless(&self, job_uses_terminal: bool, unit: Unit) -> ProgressMeter {
        if job_uses_terminal { ProgressMeter::hidden() } else { self.meter(unit) }
    }

    /// An observer that prints warnings, and shows no progress.
    pub fn warning_observer(&self) -> Observer {
        let console = self.clone();
        Observer {
            on_warning: Some(Arc::new(move |warning| console.warn(wording::warning(warning)))),
            on_progress: None,
        }
    }

    /// An observer that prints warnings, and shows progress on `meter`.
    pub fn observer(&self, meter: &ProgressMeter) -> Observer {
        Observer { on_progress: meter.observer().on_progress, ..self.warning_observer() }
    }
}

/// The text of `error`, after a coloured `error:`.
pub(super) fn error_with_prefix(error: &Error) -> String {
    format!("{BAD}error:{BAD:#} {}", wording::error(error))
}

/// Converts the result of a write to standard output. A closed pipe is not an error, so that a
/// verdict keeps its exit code when nobody reads it.
pub(super) fn stdout_result(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Ok(()) => Ok(()),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(cause) => Err(Error::io("write", cause).in_file("<stdout>")),
    }
}
