//! The command, end to end.

mod audit;
mod bench;
mod check;
#[cfg(unix)]
mod class;
mod damage;
mod dataset;
mod folders;
mod formats;
mod generate;
mod large;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod overwriting;
mod real_judges;
mod recipes;
mod release;
#[cfg(unix)]
mod right_programs;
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
