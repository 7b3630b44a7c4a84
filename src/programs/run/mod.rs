//! Running a program or a compiler once, within limits.
//!
//! The `runner` prepares a folder for the run and sends a request to a `supervisor` process. The
//! supervisor starts the program, measures it, and may confine it in the `sandbox`.
//!
//! A program normally uses its standard streams. With *named files* (`--files`), it opens its
//! input or its output by name, in a folder of its own.

pub(crate) mod executable;
pub(crate) mod folder;
mod process;
pub(crate) mod protocol;
pub(crate) mod runner;
pub(crate) mod sandbox;
pub(crate) mod supervisor;
