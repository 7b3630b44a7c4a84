//! The command, end to end.

mod audit;
mod bench;
mod check;
mod dataset;
mod generate;
#[cfg(unix)]
mod manual;
mod release;
#[cfg(unix)]
mod safety;
mod solve;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod trial;
mod validate;
