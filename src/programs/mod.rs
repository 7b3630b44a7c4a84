//! Building and running a user's programs: to judge them, to find their bugs, and to time them.

pub(crate) mod bench;
pub(crate) mod clues;
pub(crate) mod compile;
pub(crate) mod grade;
mod java;
pub(crate) mod judge;
pub(crate) mod program;
pub(crate) mod race;
pub(crate) mod runner;
pub(crate) mod skipping;
pub(crate) mod stress;
pub(crate) mod supervisor;
