//! The jobs that stream through an input or make one.

pub(crate) mod check;
pub(crate) mod fields;
pub(crate) mod generate;
pub(crate) mod hints;
mod leading_blank;
mod methods;
mod rewrite;
mod sample;
pub(crate) mod solve;
pub(crate) mod split;
pub(crate) mod stats;
pub(crate) mod tidy;
pub(crate) mod validate;

use crate::model::error::{Error, Setting};
use crate::model::text::count;
use crate::read::ReadOptions;

/// Refuses a range of fields that starts after the last of the `fields` that were read.
fn require_fields(options: &ReadOptions, fields: u64) -> Result<(), Error> {
    match options.fields.iter().flat_map(|list| &list.0).find(|range| *range.start() > fields) {
        Some(wanted) => {
            let message = format!(
                "there is no field {}: the input has {}",
                wanted.start(),
                count(fields, "field")
            );
            Err(Error::bad_setting(Setting::Fields, message))
        }
        _ => Ok(()),
    }
}
