//! One module for each command, with its flags and what it prints.
//!
//! The doc comments of each `Args` and of its fields are the text of `--help`.

pub(super) mod audit;
pub(super) mod bench;
pub(super) mod check;
pub(super) mod completions;
pub(super) mod dataset;
pub(super) mod formats;
pub(super) mod generate;
pub(super) mod judge;
pub(super) mod solution;
pub(super) mod solve;
pub(super) mod split;
pub(super) mod statement;
pub(super) mod stats;
pub(super) mod stress;
pub(super) mod tidy;
pub(super) mod validate;
