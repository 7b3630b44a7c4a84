//! The vocabulary that every other module shares. Nothing here reads input or starts a thread.

pub(crate) mod batch;
pub(crate) mod bounds;
#[cfg(feature = "datasets")]
pub(crate) mod command_line;
pub(crate) mod error;
pub(crate) mod field;
pub(crate) mod format;
pub(crate) mod names;
pub(crate) mod progress;
pub(crate) mod small_file;
pub(crate) mod summary;
pub(crate) mod text;
