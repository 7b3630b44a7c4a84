//! Errors and warnings, with their place in the input.

mod advice;

use std::{fmt, io};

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

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    line: Option<u64>,
    field: Option<u64>,
    message: String,
    excerpt: Option<Excerpt>,
    setting: Option<Setting>,
    advice: Vec<Advice>,
    io: Option<io::Error>,
}

/// The part of a line around one character, escaped for display.
#[derive(Debug)]
pub(crate) struct Excerpt {
    pub column: u64,
    pub text: String,
    /// The terminal columns of `text` before that character.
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

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn usage(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// A setting that has an impossible value.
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

    /// `action` completes "cannot ...".
    pub(crate) fn io(action: &str, cause: io::Error) -> Self {
        let reason = crate::model::text::escape(cause.to_string().as_bytes());
        let mut error = Self::new(ErrorKind::Io, format_args!("cannot {action}: {reason}"));
        error.0.io = Some(cause);
        error
    }

    /// A failed write. A writer that knows its own name has wrapped an `Error`, which is kept.
    pub(crate) fn write(cause: io::Error) -> Self {
        cause.downcast().unwrap_or_else(|cause| Self::io("write", cause))
    }

    /// The failure of a writer, for the caller of its `write`.
    pub(crate) fn into_io(self) -> io::Error {
        let Details { io, message, .. } = *self.0;
        io.unwrap_or_else(|| io::Error::other(message))
    }

    /// Names the file, unless one is named already. `name` must be escaped.
    pub(crate) fn in_file<'a>(mut self, name: impl Into<Option<&'a str>>) -> Self {
        self.0.file = self.0.file.take().or_else(|| name.into().map(str::to_owned));
        self
    }

    pub(crate) fn reworded(mut self, message: impl fmt::Display) -> Self {
        self.0.message = message.to_string();
        self
    }

    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(crate) fn in_field(mut self, field: impl Into<Option<u64>>) -> Self {
        self.0.field = field.into();
        self
    }

    pub(crate) fn with_excerpt(mut self, excerpt: Excerpt) -> Self {
        self.0.excerpt = Some(excerpt);
        self
    }

    pub(crate) fn with_help(self, help: impl fmt::Display) -> Self {
        self.with_advice(Advice::Text(help.to_string()))
    }

    pub(crate) fn with_advice(mut self, advice: impl Into<Option<Advice>>) -> Self {
        self.0.advice.extend(advice.into());
        self
    }

    /// Names built-in formats that would read the input, if there are any.
    pub(crate) fn suggest_formats(&mut self, names: Vec<&'static str>) {
        if !names.is_empty() {
            self.0.advice.retain(|advice| *advice != Advice::NameFormat);
            self.0.advice.push(Advice::TryFormats(names));
        }
    }

    pub(crate) fn setting(&self) -> Option<Setting> {
        self.0.setting
    }

    pub(crate) fn advice(&self) -> &[Advice] {
        &self.0.advice
    }

    /// The place and the message, with `setting` as the name of any setting at fault.
    pub(crate) fn headline(&self, setting: Option<impl fmt::Display>) -> String {
        let details = &*self.0;
        let numbers = details.line.into_iter().chain(self.column()).map(|n| n.to_string());
        let place: Vec<String> = details.file.iter().cloned().chain(numbers).collect();
        let parts = [
            (!place.is_empty()).then(|| place.join(":")),
            details.field.map(|field| format!("field {field}")),
            setting.map(|name| name.to_string()),
            Some(details.message.clone()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
    }

    /// The line at fault and a caret below it, each after a line feed. It may be empty.
    pub(crate) fn excerpt(&self) -> String {
        let (Some(line), Some(Excerpt { text, caret, .. })) = (self.0.line, &self.0.excerpt) else {
            return String::new();
        };
        let gutter = " ".repeat(line.to_string().len());
        format!("\n {line} | {text}\n {gutter} | {:caret$}^", "")
    }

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
        (!lines.is_empty()).then(|| lines.join("; "))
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
            self.advice().iter().try_for_each(|advice| write!(f, "\nhelp: {advice}"))?;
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

/// Turns a fault in the data into a value. A failure of the disk stays an error.
pub(crate) fn fault_of<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::Io | ErrorKind::Cancelled) => Err(error),
        result => Ok(result),
    }
}
