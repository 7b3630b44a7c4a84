//! How many bytes a designed test takes, and how many it may take.

use crate::bugs::grid::Grid;
use crate::corpus::Shape;
use crate::model::error::Error;

/// The default limit on the length of a test is never below this.
const MIN_DESIGN_BYTES: u64 = 512 << 10;

/// The default limit is never above this. A larger limit from the user applies only to the tests
/// `bulk` and `fields-at-bound`.
const MAX_DESIGN_BYTES: u64 = 16 << 20;

/// The largest fixed size that can be designed for. A cell takes at least one byte.
const MAX_DESIGN_CELLS: u64 = MAX_DESIGN_BYTES;

/// An upper bound on the length of the input that holds `fields`.
pub(crate) fn input_bytes<'a>(shape: Shape, fields: impl IntoIterator<Item = &'a Grid>) -> u64 {
    let mut count = 0;
    let mut bytes = 0;
    for grid in fields {
        count += 1;
        bytes += shape.max_field_bytes(grid.size());
    }
    bytes + shape.max_framing_bytes(count)
}

/// The default limit on the length of a test. It leaves room for three of the largest fields, but
/// is between 512 KiB and 16 MiB.
pub(crate) fn default_max_bytes(shape: Shape) -> u64 {
    let three_fields = shape.max_field_bytes(shape.max_size).saturating_mul(3);
    three_fields.clamp(MIN_DESIGN_BYTES, MAX_DESIGN_BYTES)
}

/// Refuses a format whose fixed size of field is too large to design tests for.
pub(crate) fn require_room(shape: Shape) -> Result<(), Error> {
    match shape.description().header.fixed_size {
        Some(size) if size.cells() > MAX_DESIGN_CELLS => Err(Error::usage(format_args!(
            "every {} field is {size}, and tests can be designed only for fields of up to \
             {MAX_DESIGN_CELLS} cells",
            shape.format
        ))),
        _ => Ok(()),
    }
}
