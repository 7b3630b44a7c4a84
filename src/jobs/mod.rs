//! The jobs that stream through an input or make one.

#[cfg(feature = "cli")]
pub(crate) mod check;
pub(crate) mod generate;
pub(crate) mod solve;
pub(crate) mod tidy;
pub(crate) mod validate;
