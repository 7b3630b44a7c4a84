//! Building and running a user's programs: to judge them, to find their bugs, and to time them.

pub(crate) mod attempt;
pub(crate) mod bench;
pub(crate) mod choice;
pub(crate) mod class;
pub(crate) mod compile;
pub(crate) mod grade;
mod java;
pub(crate) mod judge;
pub(crate) mod language;
pub(crate) mod likely_cause;
pub(crate) mod program;
mod project;
mod recipes;
mod submission;

pub(crate) mod run;
pub(crate) mod skipping;
pub(crate) mod stress;
