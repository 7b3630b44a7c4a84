//! Reading a judge's YAML into structs.
//!
//! Text that is not YAML is an error. YAML that does not fit a judge's structs is not, since the
//! tests can still be run: it only leaves them without a score.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::corpus::entry::Entry;
use crate::model::error::Error;
use crate::model::text::escape;

const MAX_CONFIG_BYTES: usize = 1 << 20;
const MAX_NUMBER: f64 = 1e9;

/// A config that is known to be YAML.
pub(super) struct Document {
    text: String,
    tree: Value,
}

impl Document {
    /// The YAML crate's own limits refuse deep nesting, and aliases that expand a small text into a
    /// huge tree.
    pub fn read(entry: &Entry) -> Result<Self, Error> {
        let bytes = entry.text(MAX_CONFIG_BYTES).map_err(Error::into_usage)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        match parse(&text) {
            Ok(tree) => Ok(Self { text, tree }),
            Err(reason) => {
                let error = Error::usage(format_args!("this YAML cannot be read: {reason}"));
                Err(error.in_file(&*entry.full_name()))
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        is_unset(&self.tree)
    }

    /// Whether the top level has any of `keys`.
    pub fn has_any_key(&self, keys: &[&str]) -> bool {
        has_any_key(&self.tree, keys)
    }

    /// Whether a mapping right below the top level has any of `keys`.
    pub fn has_any_inner_key(&self, keys: &[&str]) -> bool {
        let Some(top_level) = self.tree.as_object() else { return false };
        top_level.values().any(|inner| has_any_key(inner, keys))
    }

    /// The value of a key of the top level as text, if it is set.
    pub fn text_of(&self, key: &str) -> Option<String> {
        let value = self.tree.get(key).filter(|value| !is_unset(value))?;
        // DMOJ writes a checker that has arguments as a mapping with its `name`.
        let value = value.get("name").unwrap_or(value);
        Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    /// The value of a key of the top level, if it is a string.
    pub fn string_of(&self, key: &str) -> Option<String> {
        Some(self.tree.get(key)?.as_str()?.to_owned())
    }

    /// Fills a struct, or says which value does not fit it, and where.
    pub fn to_struct<T: DeserializeOwned + Default>(&self) -> Result<T, String> {
        if self.is_empty() {
            return Ok(T::default());
        }
        parse(&self.text).map_err(|reason| format!("a value is not understood: {reason}"))
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options)
        .map_err(|cause| escape(cause.to_string().as_bytes()))
}

fn has_any_key(value: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|&key| value.get(key).is_some())
}

/// Whether a value is one that editors write for a setting which is not used.
fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        Value::Bool(true) | Value::Number(_) => false,
    }
}

/// The keys of a mapping that its struct has no field for.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct OtherKeys(BTreeMap<String, Value>);

/// Keys that people add for themselves, and that no judge reads.
const REMARK_KEYS: [&str; 7] =
    ["author", "comment", "description", "name", "note", "tags", "title"];

impl OtherKeys {
    /// Fails if a key is set that could bear on the score, which any key could but the `harmless`.
    pub fn require_only(&self, harmless: &[&str]) -> Result<(), String> {
        for (key, value) in &self.0 {
            let is_harmless = harmless.contains(&&**key) || REMARK_KEYS.contains(&&**key);
            if !is_harmless && !is_unset(value) {
                return Err(format!("the key `{}` is not understood", escape(key.as_bytes())));
            }
        }
        Ok(())
    }
}

/// A score or a limit, which is not negative and not absurdly large.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Number(pub f64);

impl TryFrom<f64> for Number {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if !(0.0..=MAX_NUMBER).contains(&number) {
            return Err(format!("found {number}, expected 0 to {MAX_NUMBER}"));
        }
        Ok(Self(number))
    }
}

/// Reads a value for which null is the same as a missing key.
pub(super) fn null_as_default<'de, D, T>(value: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(value)?.unwrap_or_default())
}
