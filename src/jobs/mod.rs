//! The jobs that stream through an input or make one.

pub(crate) mod check;
mod field_range;
pub(crate) mod fields;
pub(crate) mod generate;
mod header_writer;
pub(crate) mod hints;
mod leading_blank;
mod methods;
mod rewrite;
mod sample;
mod short_text;
mod size_table;
pub(crate) mod solve;
pub(crate) mod split;
pub(crate) mod stats;
mod text_writer;
pub(crate) mod tidy;
pub(crate) mod validate;
