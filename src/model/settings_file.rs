//! The text of a TOML file of settings, such as a recipe. Each of its errors has a line.

use std::fmt::Display;
use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::error::Error;
use super::text::{escape, line_at};

/// An option of a command, as a number or as the text that its flag takes. Both are parsed as text,
/// so `rows = 5` and `rows = "5"` are the same. The span gives an error its line.
pub(crate) type FlagValue = Option<Spanned<Value>>;

/// The one key that every version of a file has. It is read before the others.
#[derive(Deserialize)]
struct Versioned {
    version: Spanned<i64>,
}

#[derive(Clone, Copy)]
pub(crate) struct SettingsText<'a>(pub &'a str);

impl SettingsText<'_> {
    /// Fails unless the file has the `expected` version. `kind` is a noun such as "recipe".
    pub fn require_version(self, kind: &str, expected: i64) -> Result<(), Error> {
        let Versioned { version } = self.deserialize()?;
        let found = *version.get_ref();
        if found == expected {
            return Ok(());
        }
        let message = format!(
            "found {kind} version {found}, expected {expected}; a newer fieldsweep may read it"
        );
        Err(self.error(version.span(), message))
    }

    pub fn deserialize<T: DeserializeOwned>(self) -> Result<T, Error> {
        toml::from_str(self.0)
            .map_err(|cause| self.error(cause.span().unwrap_or(0..0), cause.message()))
    }

    /// Parses the option called `key`, if it is given. If `parse` refuses it, the error says what
    /// was `expected`.
    pub fn option<T>(
        self,
        key: &str,
        option: &FlagValue,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let Some(value) = option else { return Ok(None) };
        let Some(parsed) = parse(&text_of(value)) else {
            let message = format!("{key}: found {}, expected {expected}", value.get_ref());
            return Err(self.error(value.span(), message));
        };
        Ok(Some(parsed))
    }

    pub fn whole_number(self, key: &str, option: &FlagValue) -> Result<Option<u64>, Error> {
        self.option(key, option, "a whole number", |text| text.parse().ok())
    }

    /// The line where `span` starts.
    pub fn line_of(self, span: Range<usize>) -> u64 {
        line_at(self.0, span.start)
    }

    /// An error on the line where `span` starts.
    pub fn error(self, span: Range<usize>, message: impl Display) -> Error {
        Error::usage(escape(message.to_string().as_bytes())).on_line(self.line_of(span))
    }
}

/// A value as it would be typed after a flag. A string loses its quotes.
pub(crate) fn text_of(value: &Spanned<Value>) -> String {
    match value.get_ref() {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
