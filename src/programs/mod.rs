//! Trying a user's program: on a dataset, or on generated input until it fails.

pub(crate) mod bench;
mod judge;
mod process;
mod shrink;
mod stress;

pub(crate) use judge::{Attempt, Judge};
pub(crate) use process::Program;
pub(crate) use stress::{Counterexample, DEFAULT_RUNS, Repeatability, Stress};
