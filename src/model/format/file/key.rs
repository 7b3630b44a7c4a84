//! One key of a format file: its value, and errors that give its name and its line.

use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::model::error::Error;
use crate::model::names::Named;
use crate::model::text::{alternatives, escape, line_at};

/// Maximum length of any text value, in bytes. Some keys have a tighter limit.
const MAX_TEXT_BYTES: usize = 4096;
/// An error quotes at most this many characters of a value.
const MAX_QUOTED_CHARS: usize = 40;

/// A value that should be a `T`.
///
/// A value of another type does not stop serde. It is reported when its [`Key`] is read, so that
/// the error can name the key and the values that are allowed.
pub(super) enum Typed<T> {
    Value(T),
    WrongType,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Typed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // `toml` parses the whole text before serde starts, so it can go on after an error.
        Ok(T::deserialize(deserializer).map_or(Self::WrongType, Self::Value))
    }
}

/// The value of a key with its place in the text, or `None` if the file leaves the key out.
pub(super) type Entry<T> = Option<Spanned<Typed<T>>>;

/// A key that a format file may give, with all that an error needs to say about it.
pub(super) struct Key<'a, T> {
    /// The name includes the table, as in `input.mine`.
    name: &'a str,
    entry: Option<&'a Spanned<Typed<T>>>,
    file_text: &'a str,
}

impl<'a, T> Key<'a, T> {
    pub fn new(name: &'a str, entry: Option<&'a Spanned<Typed<T>>>, file_text: &'a str) -> Self {
        Self { name, entry, file_text }
    }

    pub fn is_given(&self) -> bool {
        self.entry.is_some()
    }

    /// The value, if the key is given and its value has the right type.
    fn value(&self) -> Option<&'a T> {
        match self.entry?.get_ref() {
            Typed::Value(value) => Some(value),
            Typed::WrongType => None,
        }
    }

    /// The value as the file spells it.
    fn spelling(&self) -> &'a str {
        let span = self.entry.map_or(0..0, Spanned::span);
        self.file_text.get(span).unwrap_or_default()
    }

    /// The error for a key that is given, and whose value is not what was `expected`.
    pub fn error(&self, expected: &str) -> Error {
        let quoted: String = self.spelling().chars().take(MAX_QUOTED_CHARS).collect();
        let found = escape(quoted.as_bytes());
        let offset = self.entry.map_or(0, |entry| entry.span().start);
        Error::usage(format_args!("{}: found {found}, expected {expected}", self.name))
            .on_line(line_at(self.file_text, offset))
    }

    /// Fails if the key is given. `reason` says why it must not be.
    pub fn forbid(&self, reason: &str) -> Result<(), Error> {
        if self.is_given() {
            return Err(self.error(&format!("no such key, since {reason}")));
        }
        Ok(())
    }

    /// Converts the value, or returns `Ok(None)` if the key is not given.
    ///
    /// `convert` refuses a value by returning `None`, and the error then says what was `expected`.
    pub fn read<U>(
        &self,
        expected: &str,
        convert: impl FnOnce(&'a T) -> Option<U>,
    ) -> Result<Option<U>, Error> {
        if !self.is_given() {
            return Ok(None);
        }
        match self.value().and_then(convert) {
            Some(converted) => Ok(Some(converted)),
            None => Err(self.error(expected)),
        }
    }
}

impl Key<'_, bool> {
    pub fn read_bool(&self) -> Result<Option<bool>, Error> {
        self.read("true or false", |&value| Some(value))
    }
}

impl Key<'_, u64> {
    /// Reads a whole number from `min` to `max`.
    pub fn read_number(&self, expected: &str, min: u64, max: u64) -> Result<Option<u64>, Error> {
        // serde reads `-0` as 0, but none of these numbers may have a minus sign.
        let has_minus_sign = self.spelling().starts_with('-');
        self.read(expected, |&number| {
            let is_allowed = (min..=max).contains(&number) && !has_minus_sign;
            is_allowed.then_some(number)
        })
    }
}

impl<'a> Key<'a, String> {
    /// Fails if the text is longer than `max_bytes`.
    pub fn require_at_most(&self, max_bytes: usize) -> Result<(), Error> {
        if self.value().is_some_and(|text| text.len() > max_bytes) {
            return Err(self.error(&format!("at most {max_bytes} bytes")));
        }
        Ok(())
    }

    /// Like [`Self::read`], and also refuses a text of over [`MAX_TEXT_BYTES`].
    pub fn read_text<U>(
        &self,
        expected: &str,
        parse: impl FnOnce(&'a str) -> Option<U>,
    ) -> Result<Option<U>, Error> {
        self.require_at_most(MAX_TEXT_BYTES)?;
        self.read(expected, |text| parse(text))
    }

    /// Reads the name of one of an enum's variants.
    pub fn read_variant<U: Named>(&self) -> Result<Option<U>, Error> {
        let name_of = |variant: U| -> &'static str { variant.into() };
        let quoted_names: Vec<String> =
            U::VARIANTS.iter().map(|&variant| format!("{:?}", name_of(variant))).collect();
        self.read_text(&alternatives(&quoted_names), |name| {
            U::VARIANTS.iter().copied().find(|&variant| name_of(variant) == name)
        })
    }

    /// Reads a `separator`, and returns whether it is a space.
    pub fn read_is_spaced(&self) -> Result<Option<bool>, Error> {
        self.read_text(r#""" or " ""#, |separator| match separator {
            "" => Some(false),
            " " => Some(true),
            _ => None,
        })
    }
}

/// Whether `text` is free of line ends and other control characters.
pub(super) fn is_one_line(text: &str) -> bool {
    !text.contains(char::is_control)
}

/// The byte of a text that is exactly one printable ASCII character.
pub(super) fn single_printable_byte(text: &str) -> Option<u8> {
    match *text.as_bytes() {
        [byte @ b' '..=b'~'] => Some(byte),
        _ => None,
    }
}
