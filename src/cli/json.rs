//! What the commands that print one line of JSON for each file have in common.
//!
//! The keys of each line are in alphabetical order. A struct's fields are printed as they are
//! declared, so they must be declared in that order.

use serde::Serialize;

use super::wording;
use crate::model::error::Error;

/// An error, as the value of the key `error`.
#[derive(Serialize)]
pub(super) struct ErrorJson<'a> {
    column: Option<u64>,
    field: Option<u64>,
    help: Option<String>,
    line: Option<u64>,
    message: &'a str,
}

impl<'a> ErrorJson<'a> {
    pub fn new(error: &'a Error) -> Self {
        let help = wording::help_sentences(error).join("; ");
        Self {
            column: error.column(),
            field: error.field(),
            help: if help.is_empty() { None } else { Some(help) },
            line: error.line(),
            message: error.message(),
        }
    }
}

/// Returns `value` as one line of JSON.
pub(super) fn json_line(value: &impl Serialize) -> String {
    // Serialising fails only for a map whose keys are not text, which no report has.
    serde_json::to_string(value).unwrap_or_default()
}
