//! The nouns that a setter chooses for a statement.

use serde::{Deserialize, Serialize};

use super::error::{Error, Setting};

/// What a statement calls the things of its puzzle, in plain text. `None` leaves the usual noun.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Words {
    /// In the bomb detector puzzle, this is the noun for a bomb.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mine: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mines: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detectors: Option<String>,
}

/// The two forms of one noun.
struct Noun<'a> {
    /// The key of the singular. That of the plural has an `s` after it.
    key: &'static str,
    singular: Option<&'a str>,
    plural: Option<&'a str>,
}

impl Words {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn nouns(&self) -> [Noun<'_>; 3] {
        [
            Noun { key: "mine", singular: self.mine.as_deref(), plural: self.mines.as_deref() },
            Noun { key: "field", singular: self.field.as_deref(), plural: self.fields.as_deref() },
            Noun {
                key: "detector",
                singular: self.detector.as_deref(),
                plural: self.detectors.as_deref(),
            },
        ]
    }

    /// Fails if a word is blank, or if a noun has a plural and no singular.
    pub fn require_whole_nouns(&self) -> Result<(), Error> {
        for Noun { key, singular, plural } in self.nouns() {
            if singular.iter().chain(&plural).any(|word| word.trim().is_empty()) {
                let message = format!("found a blank `{key}` or `{key}s`, expected a noun");
                return Err(Error::bad_setting(Setting::Words, message));
            }
            if singular.is_none() && plural.is_some() {
                let message = format!("found `{key}s`, expected `{key}` too");
                return Err(Error::bad_setting(Setting::Words, message));
            }
        }
        Ok(())
    }

    /// Fails if a noun has a singular and no plural, which cannot be guessed from it.
    pub fn require_plurals(&self) -> Result<(), Error> {
        for Noun { key, singular, plural } in self.nouns() {
            if singular.is_some() && plural.is_none() {
                let message = format!("found `{key}`, expected its plural `{key}s` too");
                return Err(Error::bad_setting(Setting::Words, message));
            }
        }
        Ok(())
    }
}
