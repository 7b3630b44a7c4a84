//! Errors and warnings, with their place in the input.

mod advice;

use std::{fmt, io};

use super::text::escape;

pub(crate) use advice::{Advice, Setting};

/// Why a job stopped.
///
/// It displays as one line, `FILE:LINE:COLUMN: field K: what was found, what was expected`,
/// without the parts that do not apply. The alternate form, `{:#}`, adds an excerpt with a caret
/// and a `help:` line where there are any. Control characters are escaped in both.
///
/// ```
/// use fieldsweep::{ErrorKind, Solver};
///
/// let error = Solver::new().solve_slice(b"1 3\n*x.\n", Vec::new()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Input);
/// assert_eq!((error.line(), error.column(), error.field()), (Some(2), Some(2), Some(1)));
/// assert_eq!(error.to_string(), "2:2: field 1: found `x`, expected `.` or `*`");
/// ```
#[derive(Debug)]
pub struct Error(Box<Details>);

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, or drew a warning in strict mode.
    Input,
    /// Reading or writing failed. [`Error::io_error`] says how.
    Io,
    /// The options are impossible, or not enough to do the job.
    Usage,
    /// The progress callback asked to stop.
    Cancelled,
}

/// Something odd about an input that was read all the same. It displays as an [`Error`] does.
#[derive(Debug)]
pub struct Warning(pub(crate) Error);

/// The content of an [`Error`]. It is boxed, so that a `Result` stays small.
#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    /// The name of the file, escaped.
    file: Option<String>,
    line: Option<u64>,
    field: Option<u64>,
    message: String,
    excerpt: Option<Excerpt>,
    /// The option whose value is at fault.
    setting: Option<Setting>,
    advice: Vec<Advice>,
    io: Option<io::Error>,
}

/// The part of a line around one character, escaped for display.
#[derive(Debug)]
pub(crate) struct Excerpt {
    /// The character's place in its whole line, from 1.
    pub column: u64,
    pub text: String,
    /// The width of `text` before that character, in terminal columns.
    pub caret: usize,
}

impl Error {
    fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            file: None,
            line: None,
            field: None,
            message: message.to_string(),
            excerpt: None,
            setting: None,
            advice: Vec::new(),
            io: None,
        }))
    }

    /// An error for malformed input.
    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// An error for options that are impossible, or not enough to do the job.
    pub(crate) fn usage(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// An error for a setting that has an impossible value.
    pub(crate) fn bad_setting(setting: Setting, message: impl fmt::Display) -> Self {
        let mut error = Self::usage(message);
        error.0.setting = Some(setting);
        error
    }

    pub(crate) fn engines_disagree() -> Self {
        Self::usage("the two engines disagree, which is a bug in fieldsweep")
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    /// An error for a failed system call. `action` is a verb such as "open", which follows
    /// "cannot".
    pub(crate) fn io(action: &str, cause: io::Error) -> Self {
        let reason = escape(cause.to_string().as_bytes());
        let mut error = Self::new(ErrorKind::Io, format_args!("cannot {action}: {reason}"));
        error.0.io = Some(cause);
        error
    }

    /// An error for a failed write. A writer that knows its file's name wraps an `Error` in
    /// `cause`, and that one is then returned.
    pub(crate) fn write(cause: io::Error) -> Self {
        cause.downcast().unwrap_or_else(|cause| Self::io("write", cause))
    }

    /// Converts the error for a `Write` implementation to return. Its place is lost.
    pub(crate) fn into_io(self) -> io::Error {
        let Details { io, message, .. } = *self.0;
        io.unwrap_or_else(|| io::Error::other(message))
    }

    /// Names the file, unless one is named already. `name` must be escaped.
    pub(crate) fn in_file<'a>(mut self, name: impl Into<Option<&'a str>>) -> Self {
        if self.0.file.is_none() {
            self.0.file = name.into().map(str::to_owned);
        }
        self
    }

    /// Replaces the message, and keeps all the rest.
    pub(crate) fn reworded(mut self, message: impl fmt::Display) -> Self {
        self.0.message = message.to_string();
        self
    }

    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Blames the subtask with this `number`.
    #[cfg(feature = "datasets")]
    pub(crate) fn of_subtask(mut self, number: usize) -> Self {
        self.0.setting = Some(Setting::OneSubtask { number });
        self
    }

    /// Blames the key of the setting at fault, on this `line` of a file, and not its flag.
    #[cfg(feature = "datasets")]
    pub(crate) fn in_settings_file(mut self, name: &str, line: u64) -> Self {
        if let Some(setting) = self.0.setting.take() {
            let key = setting.to_string().replace(' ', "_");
            self.0.message = format!("{key}: {}", self.0.message);
        }
        self.in_file(name).on_line(line)
    }

    pub(crate) fn in_field(mut self, field: impl Into<Option<u64>>) -> Self {
        self.0.field = field.into();
        self
    }

    pub(crate) fn with_excerpt(mut self, excerpt: Excerpt) -> Self {
        self.0.excerpt = Some(excerpt);
        self
    }

    /// Adds a `help:` line that is worded the same for every caller.
    pub(crate) fn with_help(self, help: impl fmt::Display) -> Self {
        self.with_advice(Advice::Text(help.to_string()))
    }

    pub(crate) fn with_advice(mut self, advice: impl Into<Option<Advice>>) -> Self {
        if let Some(advice) = advice.into() {
            self.0.advice.push(advice);
        }
        self
    }

    /// Names the built-in formats that would read the input, if there are any. That replaces the
    /// general advice to name a format.
    pub(crate) fn suggest_formats(&mut self, names: Vec<&'static str>) {
        if !names.is_empty() {
            self.0.advice.retain(|advice| *advice != Advice::NameFormat);
            self.0.advice.push(Advice::TryFormats(names));
        }
    }

    /// Whether it is a write to a pipe whose reader has closed it.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.io_error().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(crate) fn setting(&self) -> Option<Setting> {
        self.0.setting
    }

    pub(crate) fn advice(&self) -> &[Advice] {
        &self.0.advice
    }

    /// The place and the message, with `setting` as the name of any setting at fault.
    pub(crate) fn headline(&self, setting: Option<impl fmt::Display>) -> String {
        let mut parts = Vec::new();
        if let Some(place) = self.place() {
            parts.push(place);
        }
        if let Some(field) = self.0.field {
            parts.push(format!("field {field}"));
        }
        if let Some(setting) = setting {
            parts.push(setting.to_string());
        }
        parts.push(self.0.message.clone());
        parts.join(": ")
    }

    /// Those parts of `FILE:LINE:COLUMN` that are known, if any are.
    fn place(&self) -> Option<String> {
        let mut parts = Vec::new();
        if let Some(file) = &self.0.file {
            parts.push(file.clone());
        }
        if let Some(line) = self.0.line {
            parts.push(line.to_string());
        }
        if let Some(column) = self.column() {
            parts.push(column.to_string());
        }
        if parts.is_empty() { None } else { Some(parts.join(":")) }
    }

    /// The line at fault and a caret below it, each after a line feed. It is empty if the error has
    /// no excerpt.
    pub(crate) fn excerpt(&self) -> String {
        let Some(line) = self.0.line else { return String::new() };
        let Some(Excerpt { text, caret, .. }) = &self.0.excerpt else { return String::new() };
        let gutter = " ".repeat(line.to_string().len());
        let indent = " ".repeat(*caret);
        format!("\n {line} | {text}\n {gutter} | {indent}^")
    }

    /// Turns an input error into a usage error.
    ///
    /// Where an output or a program is being judged, a malformed input is the caller's mistake, and
    /// must not pass for a verdict.
    pub(crate) fn into_usage(mut self) -> Self {
        if self.0.kind == ErrorKind::Input {
            self.0.kind = ErrorKind::Usage;
        }
        self
    }

    /// What went wrong, without its place or any help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it, where that is known.
    pub fn help(&self) -> Option<String> {
        let lines: Vec<String> = self.advice().iter().map(Advice::to_string).collect();
        if lines.is_empty() { None } else { Some(lines.join("; ")) }
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line at fault, from 1, as an editor counts them.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The character at fault within its line, from 1.
    pub fn column(&self) -> Option<u64> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    /// The field at fault, from 1.
    pub fn field(&self) -> Option<u64> {
        self.0.field
    }

    /// The failure behind an error of kind [`ErrorKind::Io`].
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io.as_ref()
    }
}

impl Warning {
    /// The line that drew the warning, from 1, if it was one line.
    pub fn line(&self) -> Option<u64> {
        self.0.line()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline(self.setting()))?;
        if f.alternate() {
            f.write_str(&self.excerpt())?;
            for advice in self.advice() {
                write!(f, "\nhelp: {advice}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

/// Propagates I/O errors and cancellation. Returns other errors, which are faults in the data, as
/// `Ok(Err(_))`.
pub(crate) fn catch_data_error<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::Io | ErrorKind::Cancelled) => Err(error),
        result => Ok(result),
    }
}
