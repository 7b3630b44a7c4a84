//! The reports of `judge`: tables, a summary, a grade sheet and JSON.

mod cells;
pub(in crate::cli) mod json;
pub(in crate::cli) mod sheet;
pub(in crate::cli) mod summary;
pub(in crate::cli) mod table;
