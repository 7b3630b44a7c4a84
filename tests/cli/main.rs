//! The command, end to end.

mod audit;
mod bench;
mod check;
#[cfg(unix)]
mod class;
mod dataset;
mod formats;
mod generate;
#[cfg(unix)]
mod manual;
mod release;
#[cfg(unix)]
mod safety;
mod sets;
mod solve;
mod subtasks;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod trial;
mod validate;
#[cfg(unix)]
mod whole_input;
#[cfg(windows)]
mod windows;
