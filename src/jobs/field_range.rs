//! Checking that an input has the fields that were asked for.

use crate::model::error::{Error, Setting};
use crate::model::text::count;
use crate::read::ReadOptions;

/// Fails if `options` ask for a range of fields that starts after the last field that was read.
pub(super) fn require_wanted_fields(options: &ReadOptions, fields_read: u64) -> Result<(), Error> {
    let Some(wanted) = &options.fields else { return Ok(()) };
    for range in &wanted.0 {
        let first = *range.start();
        if first > fields_read {
            let fields = count(fields_read, "field");
            let message = format!("there is no field {first}: the input has {fields}");
            return Err(Error::bad_setting(Setting::Fields, message));
        }
    }
    Ok(())
}
