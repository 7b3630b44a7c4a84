//! Printing, and the exit code that goes with each error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

use anstyle::{AnsiColor, Style};

use super::meter::{self, ProgressMeter};
use super::wording;
use crate::compress::Effort;
use crate::model::error::{Error, ErrorKind};
use crate::model::progress::Observer;
use crate::model::text::escape;

/// The columns that reports keep within.
pub(super) const WIDTH: usize = 80;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const ODD: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const HEADING: Style = Style::new().bold();

/// The exit code. A greater one is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Success = 0,
    DataFault = 1,
    Failure = 2,
}

impl Status {
    pub fn of_error(error: &Error) -> Self {
        if error.kind() == ErrorKind::Input { Self::DataFault } else { Self::Failure }
    }

    pub fn of_data(sound: bool) -> Self {
        if sound { Self::Success } else { Self::DataFault }
    }
}

/// The options that every command takes.
#[derive(Clone, Default)]
pub(super) struct Console {
    pub quiet: bool,
    pub threads: usize,
}

pub(super) fn is_closed_pipe(error: &Error) -> bool {
    error.io_error().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Breaks `text` into lines of 80 columns. The first is indented by `indent`, the rest by two more.
pub(super) fn wrap(text: &str, indent: usize) -> String {
    let (first, rest) = (" ".repeat(indent), " ".repeat(indent + 2));
    let options = textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&rest);
    textwrap::fill(
        text,
        options.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false),
    )
}

pub(super) fn error_with_prefix(error: &Error) -> String {
    format!("{BAD}error:{BAD:#} {}", wording::error(error))
}

/// `text` without its colours.
pub(super) fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Writes a line on standard error. If that fails, there is nowhere left to say so.
fn remark(text: impl Display) {
    let text = format!("{text}\n");
    let _ = meter::suspended(|| anstream::stderr().write_all(text.as_bytes()));
}

impl Console {
    /// Prints a line of the result. A closed pipe is no error, so a verdict keeps its exit code.
    pub fn say(&self, text: impl Display) -> Result<(), Error> {
        self.print(format!("{text}\n"))
    }

    /// Prints text that has its own line feeds.
    pub fn print(&self, text: impl AsRef<str>) -> Result<(), Error> {
        let text = text.as_ref();
        match meter::suspended(|| anstream::stdout().write_all(text.as_bytes())) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write", cause).in_file("<stdout>"))
            }
            _ => Ok(()),
        }
    }

    pub fn say_json(&self, value: &impl serde::Serialize) -> Result<(), Error> {
        self.say(serde_json::to_string_pretty(value).map_err(|cause| Error::write(cause.into()))?)
    }

    /// Prints on standard error, even with `--quiet`.
    pub fn inform(&self, text: impl Display) {
        remark(text);
    }

    pub fn effort(&self) -> Effort {
        Effort { level: None, threads: self.threads }
    }

    pub fn warn(&self, warning: impl Display) {
        if !self.quiet {
            remark(format_args!("{ODD}warning:{ODD:#} {warning}"));
        }
    }

    pub fn report(&self, error: &Error) -> Status {
        remark(error_with_prefix(error));
        Status::of_error(error)
    }

    /// A progress bar. It stays hidden if `crowded`, which means that the terminal is used for the
    /// job's input or output.
    pub fn meter(&self, unit: meter::Unit, crowded: bool) -> ProgressMeter {
        ProgressMeter::start(unit, !self.quiet && !crowded)
    }

    /// An observer that prints warnings, and shows no progress.
    pub fn warnings(&self) -> Observer {
        let console = self.clone();
        Observer {
            on_warning: Some(Arc::new(move |warning| console.warn(wording::warning(warning)))),
            on_progress: None,
        }
    }

    pub fn observer(&self, meter: &ProgressMeter) -> Observer {
        Observer { on_progress: meter.observer().on_progress, ..self.warnings() }
    }
}

/// Prints help, the version or a complaint about the arguments.
pub(super) fn report_usage(error: &clap::Error) -> Status {
    let has_controls =
        std::env::args_os().any(|arg| arg.to_string_lossy().contains(char::is_control));
    if has_controls && error.use_stderr() {
        // The complaint may quote a file name.
        error.render().to_string().lines().for_each(|line| remark(escape(line.as_bytes())));
    } else if let Err(cause) = error.print().and_then(|()| io::stdout().flush())
        && cause.kind() != io::ErrorKind::BrokenPipe
    {
        return Console::default().report(&Error::io("write", cause).in_file("<stdout>"));
    }
    if error.use_stderr() { Status::Failure } else { Status::Success }
}
