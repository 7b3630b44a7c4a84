//! Running a program once, within limits.
//!
//! The `runner` prepares a run and hands it to a `supervisor` process, which measures the program
//! and may confine it in the `sandbox`.

pub(crate) mod runner;
pub(crate) mod sandbox;
pub(crate) mod supervisor;
