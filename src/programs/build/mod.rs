//! Turning what a user names as a program into something that can be run.
//!
//! The `builder` gathers a `program`'s sources into a `project`, and finds its entry points. For
//! each of them, `commands` plans the build, and `compile` carries out the plan.

pub(crate) mod builder;
pub(crate) mod built;
mod commands;
pub(crate) mod compile;
pub(super) mod file_names;
pub(crate) mod flags;
mod java_names;
pub(crate) mod language;
mod other_files;
pub(crate) mod program;
pub(crate) mod project;
mod shell_words;
pub(super) mod source_file;
pub(super) mod submission;
mod tokens;
mod toolchain;
mod unpack;
mod user_command;
pub(super) mod versions;
