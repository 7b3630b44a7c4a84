//! Building and running a user's programs: to judge them, to find their bugs, and to time them.
//!
//! One program goes through these types, in order:
//!
//! 1. A `Program` is what the user named, or what `class` found for one student.
//! 2. `build` turns each of its *entry points*, the sources at which it could start, into a
//!    `Built`. That holds an `Executable`, which is a command line and how to run it.
//! 3. `run` runs the executable once, and gives a `FinishedRun`.
//! 4. `judge` checks that run's output, and gives an `Attempt`, with a verdict and clues.
//! 5. `grade`, `stress` and `bench` each make many attempts, and sum them up. Before that,
//!    `grade::choice` runs each entry point on small probes, to find which are solvers and how they
//!    take their input.

pub(crate) mod bench;
pub(crate) mod build;
pub(crate) mod class;
pub(crate) mod grade;
pub(crate) mod judge;
pub(crate) mod run;
pub(crate) mod stress;
