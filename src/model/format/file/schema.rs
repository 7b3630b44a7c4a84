//! The tables and keys of a format file, as serde reads them.
//!
//! Only the version and the names of the keys are checked here. Each value is checked when it is
//! read through a [`Key`].

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::Spanned;

use super::key::{Entry, Key, Typed};
use crate::model::error::Error;
use crate::model::format::neighbourhood::Offset;
use crate::model::text::{alternatives, escape, line_at};

const VERSION: u64 = 1;

// The keys of each table, in the order in which an error lists them. They are checked before the
// structs are read, since serde's error would call a key a "field", and would not name its table.
pub(super) const TOP_KEYS: &[&str] =
    &["version", "title", "puzzle", "neighbours", "input", "output", "limits"];
pub(super) const INPUT_KEYS: &[&str] =
    &["header", "fields", "mine", "safe", "separator", "size", "position", "origin", "one_line"];
pub(super) const OUTPUT_KEYS: &[&str] =
    &["label", "blank", "mine", "zero", "separator", "one_line"];
pub(super) const LIMITS_KEYS: &[&str] = &["rows", "cols", "single_case", "confirmed"];

/// A whole format file. docs/formats.md says what each key means.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct FormatFile {
    /// The text that the file was read from, for errors to quote.
    #[serde(skip)]
    pub text: String,
    pub title: Entry<String>,
    pub puzzle: Entry<String>,
    pub neighbours: Entry<Neighbours>,
    pub input: InputTable,
    pub output: OutputTable,
    pub limits: LimitsTable,
}

/// The three ways to give `neighbours`.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Neighbours {
    Count(u64),
    Name(String),
    Offsets(Vec<Offset>),
}

#[derive(Default, Deserialize)]
pub(super) struct InputTable {
    pub header: Entry<String>,
    pub fields: Entry<String>,
    pub mine: Entry<String>,
    pub safe: Entry<String>,
    pub separator: Entry<String>,
    /// This is not a `[u64; 2]`, for which `toml` would ignore a third number.
    pub size: Entry<Vec<u64>>,
    pub position: Entry<String>,
    pub origin: Entry<u64>,
    pub one_line: Entry<bool>,
}

#[derive(Default, Deserialize)]
pub(super) struct OutputTable {
    pub label: Entry<String>,
    pub blank: Entry<String>,
    pub mine: Entry<String>,
    pub zero: Entry<String>,
    pub separator: Entry<String>,
    pub one_line: Entry<bool>,
}

#[derive(Default, Deserialize)]
pub(super) struct LimitsTable {
    pub rows: Entry<u64>,
    pub cols: Entry<u64>,
    pub single_case: Entry<bool>,
    pub confirmed: Entry<bool>,
}

impl FormatFile {
    /// Fails unless `text` is TOML of the known version, with only known keys.
    pub fn parse(text: &str) -> Result<Self, Error> {
        // The version is checked first, since a later version may have keys that are unknown here.
        check_version(text)?;
        check_key_names(text)?;
        Ok(Self { text: text.to_owned(), ..deserialize(text)? })
    }

    /// Pairs one of this file's entries with the `name` that errors call it by.
    pub fn key<'a, T>(&'a self, name: &'a str, entry: &'a Entry<T>) -> Key<'a, T> {
        Key::new(name, entry.as_ref(), &self.text)
    }
}

/// Any table, with each of its values read as a `T` where it is one.
type AnyTable<T> = BTreeMap<Spanned<String>, Spanned<Typed<T>>>;

fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|cause| {
        let reason = escape(cause.message().as_bytes());
        let offset = cause.span().map_or(0, |span| span.start);
        Error::usage(format_args!("this is not TOML: {reason}")).on_line(line_at(text, offset))
    })
}

fn check_version(text: &str) -> Result<(), Error> {
    let top: AnyTable<u64> = deserialize(text)?;
    let expected = format!("{VERSION}; a newer fieldsweep may read other versions");
    Key::new("version", top.get("version"), text).read_number(&expected, VERSION, VERSION)?;
    Ok(())
}

/// Fails on a key that is unknown, and on a value that stands where a table should.
fn check_key_names(text: &str) -> Result<(), Error> {
    let top: AnyTable<AnyTable<IgnoredAny>> = deserialize(text)?;
    if let Some(key) = find_unknown_key(&top, TOP_KEYS) {
        return Err(unknown_key_error(text, key, "", TOP_KEYS));
    }

    for (name, known) in [("input", INPUT_KEYS), ("output", OUTPUT_KEYS), ("limits", LIMITS_KEYS)] {
        let table =
            Key::new(name, top.get(name), text).read(&format!("a table, [{name}]"), Some)?;
        if let Some(table) = table
            && let Some(key) = find_unknown_key(table, known)
        {
            return Err(unknown_key_error(text, key, &format!(" in [{name}]"), known));
        }
    }
    Ok(())
}

fn find_unknown_key<'a, T>(table: &'a AnyTable<T>, known: &[&str]) -> Option<&'a Spanned<String>> {
    table.keys().find(|key| !known.contains(&key.get_ref().as_str()))
}

/// `place` follows the key in the message, and names its table.
fn unknown_key_error(text: &str, key: &Spanned<String>, place: &str, known: &[&str]) -> Error {
    let found = escape(key.get_ref().as_bytes());
    let expected = alternatives(known);
    Error::usage(format_args!("found the key `{found}`{place}, expected {expected}"))
        .on_line(line_at(text, key.span().start))
}
