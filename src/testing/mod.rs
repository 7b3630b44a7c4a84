//! Comparing the fast reader and engines with a slow, plain reference.
//!
//! The property tests and the fuzzer share [`cross_check`]. The fuzzer compiles this module with
//! `--cfg fuzzing` and without `cfg(test)`, so only the modules that are marked
//! `#[cfg(test)]` may use proptest.

mod compare;
pub(crate) mod formats;
#[cfg(test)]
mod inputs;
#[cfg(test)]
mod irregular;
#[cfg(test)]
mod properties;
mod reference;
#[cfg(test)]
mod regressions;
#[cfg(test)]
mod rewriting;
#[cfg(test)]
mod routes;
mod setup;
#[cfg(test)]
mod wrong_fields;

use crate::jobs::fields::OwnedField;
use crate::model::format::Format;

pub use compare::cross_check;

/// The rows of a field, written with the cells of `format`.
pub(crate) fn rows_of(field: &OwnedField, format: Format) -> Vec<Vec<u8>> {
    let cells = format.description().rows;
    let cell_of = |&code: &u8| match code {
        0 => cells.safe,
        1 => cells.mine,
        _ => cells.detector,
    };
    field.cells().chunks(field.cols()).map(|row| row.iter().map(cell_of).collect()).collect()
}
