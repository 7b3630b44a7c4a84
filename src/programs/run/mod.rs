//! Running a program or a compiler once, within limits.
//!
//! The `runner` prepares a folder for the run and makes a request, which `supervision` sends to a
//! `supervisor` process. The supervisor starts the program, measures it, and may confine it in the
//! `sandbox`.
//!
//! A program normally uses its standard streams, which are files or else `pipes`. `io` describes the
//! other ways: paths as its arguments, or *named files*, which it opens in a folder of its own.

pub(crate) mod excuse;
pub(crate) mod executable;
pub(crate) mod folder;
pub(crate) mod io;
pub(crate) mod pipes;
mod process;
pub(crate) mod protocol;
pub(crate) mod room;
pub(crate) mod runner;
pub(crate) mod sandbox;
pub(crate) mod supervision;
pub(crate) mod supervisor;
