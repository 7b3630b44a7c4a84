//! The TOML of a format file: typed values by key, and errors that name the key and its line.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::model::error::Error;
use crate::model::names::Named;
use crate::model::text::escape;

const LONGEST_POSITION: usize = 100;
const LONGEST_TEXT: usize = 4096;

/// A parsed file. Its methods take a key with its table, such as `input.mine`.
pub(super) struct File<'a> {
    pub text: &'a str,
    pub top: DeTable<'a>,
}

pub(super) fn line_of(text: &str, offset: usize) -> u64 {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64 + 1
}

pub(super) fn number(value: &DeValue) -> Option<u64> {
    let integer = value.as_integer()?;
    u64::from_str_radix(integer.as_str(), integer.radix()).ok()
}

pub(super) fn one_line(value: &DeValue) -> Option<String> {
    value.as_str().filter(|text| !text.contains(char::is_control)).map(str::to_owned)
}

pub(super) fn printable(value: &DeValue) -> Option<u8> {
    if let [byte @ b' '..=b'~'] = value.as_str()?.as_bytes() { Some(*byte) } else { None }
}

/// `a, b or c`
pub(super) fn alternatives(words: &[impl AsRef<str>]) -> String {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

impl<'a> File<'a> {
    pub fn get(&self, key: &str) -> Option<&Spanned<DeValue<'a>>> {
        match key.split_once('.') {
            Some((table, key)) => self.top.get(table)?.get_ref().get(key),
            None => self.top.get(key),
        }
    }

    /// The error for a key that is in the file.
    pub fn refusal(&self, key: &str, expected: &str) -> Error {
        let span = self.get(key).map_or(0..0, Spanned::span);
        let found: String =
            self.text.get(span.clone()).unwrap_or_default().chars().take(40).collect();
        let error = Error::usage(format_args!(
            "{key}: found {}, expected {expected}",
            escape(found.as_bytes())
        ));
        error.on_line(line_of(self.text, span.start))
    }

    /// `None` if the key is not given. `convert` refuses a value by returning `None`.
    pub fn read<T>(
        &self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&DeValue<'a>) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let longest = if key == "input.position" { LONGEST_POSITION } else { LONGEST_TEXT };
        if self
            .get(key)
            .and_then(|value| value.get_ref().as_str())
            .is_some_and(|text| text.len() > longest)
        {
            return Err(self.refusal(key, &format!("at most {longest} bytes")));
        }
        self.get(key)
            .map(|value| convert(value.get_ref()).ok_or_else(|| self.refusal(key, expected)))
            .transpose()
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, Error> {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        self.read(key, &alternatives(&names), |value| {
            choices.iter().find(|(name, _)| value.as_str() == Some(name)).map(|&(_, choice)| choice)
        })
    }

    pub fn variant<T: Named>(&self, key: &str) -> Result<Option<T>, Error> {
        self.choice(
            key,
            &Vec::from_iter(T::VARIANTS.iter().map(|&variant| (variant.into(), variant))),
        )
    }

    pub fn is_spaced(&self, key: &str) -> Result<Option<bool>, Error> {
        self.choice(key, &[("", false), (" ", true)])
    }

    pub fn forbid(&self, key: &str, because: &str) -> Result<(), Error> {
        self.get(key)
            .map_or(Ok(()), |_| Err(self.refusal(key, &format!("no such key, since {because}"))))
    }

    pub fn refuse_unknown_keys(&self, tables: &[(&str, &[&str])]) -> Result<(), Error> {
        for (name, known) in tables.iter().copied() {
            let table = match self.get(name).map(|value| value.get_ref().as_table()) {
                _ if name.is_empty() => &self.top,
                Some(table) => {
                    table.ok_or_else(|| self.refusal(name, &format!("a table, [{name}]")))?
                }
                None => continue,
            };
            if let Some(key) = table.keys().find(|key| !known.contains(&&**key.get_ref())) {
                let within = if name.is_empty() { String::new() } else { format!(" in [{name}]") };
                let (found, expected) = (escape(key.get_ref().as_bytes()), alternatives(known));
                let error = Error::usage(format_args!(
                    "found the key `{found}`{within}, expected {expected}"
                ));
                return Err(error.on_line(line_of(self.text, key.span().start)));
            }
        }
        Ok(())
    }

    pub fn boolean(&self, key: &str) -> Result<Option<bool>, Error> {
        self.read(key, "true or false", DeValue::as_bool)
    }
}
