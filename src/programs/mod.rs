//! Trying a user's program: on a dataset, or on generated input until it fails.

pub(crate) mod bench;
mod judge;
mod runner;
mod shrink;
mod stress;
pub(crate) mod supervisor;

pub(crate) use judge::{Attempt, Judge};
pub(crate) use runner::{Executable, Runner};
pub(crate) use stress::{Counterexample, DEFAULT_RUNS, Repeatability, Stress};
