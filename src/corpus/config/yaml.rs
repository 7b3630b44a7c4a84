//! Reading a judge's YAML into structs, leniently.
//!
//! People write these files by hand, so only text that is not YAML is an error. Unknown keys are
//! ignored, a number may be written as a string, and a null or a value of the wrong type counts as
//! missing. The functions here give a field that behaviour through `#[serde(deserialize_with)]`.
//!
//! A document is parsed into a tree first, and the structs are filled from that tree. A value of
//! the wrong type can then be skipped, whereas a streaming parser would be left in the middle of
//! it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::corpus::entry::Entry;
use crate::model::error::Error;
use crate::model::text::escape;

const MAX_CONFIG_BYTES: usize = 1 << 20;
/// A number that is negative, or at least this large, counts as missing.
const NUMBER_LIMIT: f64 = 1e12;
/// Larger scores are lowered to this, which keeps their sum within a `u32`.
const MAX_POINTS: f64 = 10_000.0;

/// A YAML mapping whose struct is not chosen yet. Any other kind of value is read as an empty one.
pub(super) struct Mapping(Map<String, Value>);

impl Mapping {
    /// Parses a whole config. The YAML crate's own limits refuse deep nesting, and aliases that
    /// expand a small text into a huge tree.
    pub fn read(entry: &Entry) -> Result<Self, Error> {
        let bytes = entry.text(MAX_CONFIG_BYTES).map_err(Error::into_usage)?;
        let (text, _encoding, _has_errors) = encoding_rs::UTF_8.decode(&bytes);
        let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
        match serde_saphyr::from_str_with_options(&text, options) {
            Ok(Value::Object(map)) => Ok(Self(map)),
            Ok(_) => Ok(Self(Map::new())),
            Err(cause) => {
                let reason = escape(cause.to_string().as_bytes());
                let error = Error::usage(format_args!("this YAML cannot be read: {reason}"));
                Err(error.in_file(&*entry.full_name()))
            }
        }
    }

    /// Whether any of `keys` is present, even with a null value.
    pub fn has_any_key(&self, keys: &[&str]) -> bool {
        keys.iter().any(|&key| self.0.contains_key(key))
    }

    /// Fills a struct. Every field of `T` must be lenient, or one bad value would empty them all.
    pub fn into_struct<T: DeserializeOwned + Default>(self) -> T {
        T::deserialize(Value::Object(self.0)).unwrap_or_default()
    }
}

impl<'de> Deserialize<'de> for Mapping {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        or_default(value).map(Self)
    }
}

/// A value that is meant as a number or an amount, such as `30`, `"30"` or `256m`.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum NumberOrText {
    Number(f64),
    Text(String),
}

impl NumberOrText {
    /// The value as a number without a unit, if it is one and is in range.
    pub fn to_number(&self) -> Option<f64> {
        let number = match self {
            Self::Number(number) => *number,
            Self::Text(text) => text.parse().ok()?,
        };
        if (0.0..NUMBER_LIMIT).contains(&number) { Some(number) } else { None }
    }
}

/// Reads any type, and gives its default for a value of another type.
pub(super) fn or_default<'de, D, T>(value: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(T::deserialize(value).unwrap_or_default())
}

/// Reads a number, which may be written as a string.
pub(super) fn number<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f64>, D::Error> {
    let stated: Option<NumberOrText> = or_default(value)?;
    Ok(stated.and_then(|stated| stated.to_number()))
}

/// Reads a score, and rounds it to whole points.
pub(super) fn points<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u32>, D::Error> {
    Ok(number(value)?.map(|points| points.round().min(MAX_POINTS) as u32))
}

/// Reads a list, and keeps only its integers.
pub(super) fn integers<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<i64>, D::Error> {
    let items: Vec<Value> = or_default(value)?;
    Ok(items.iter().filter_map(Value::as_i64).collect())
}

/// Reads a list of structs. An item that is not a mapping keeps its place, with every key missing.
pub(super) fn structs<'de, D, T>(value: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let items: Vec<Mapping> = or_default(value)?;
    Ok(items.into_iter().map(Mapping::into_struct).collect())
}
