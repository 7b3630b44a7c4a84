//! Turning what a user names as a program into something that can be run.

mod commands;
pub(crate) mod compile;
mod java;
pub(crate) mod language;
pub(crate) mod program;
mod project;
pub(in crate::programs) mod submission;
