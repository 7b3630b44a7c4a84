//! The command, end to end. `support` explains how a test runs it and checks the result.

mod audit;
mod bench;
mod check;
#[cfg(unix)]
mod class;
mod compression;
#[cfg(unix)]
mod configs;
#[cfg(unix)]
mod contest;
mod damage;
mod dataset;
#[cfg(unix)]
mod dataset_boundaries;
#[cfg(unix)]
mod entry_points;
#[cfg(unix)]
mod evidence;
#[cfg(unix)]
mod exit_codes;
#[cfg(unix)]
mod fast_solvers;
mod folders;
mod formats;
mod generate;
mod json;
mod large;
mod library;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod misbehaving;
mod moving;
#[cfg(unix)]
mod opening;
#[cfg(unix)]
mod overwriting;
mod own_tests;
mod parts;
mod problem_files;
mod real_judges;
mod recipes;
#[cfg(unix)]
mod replacing;
#[cfg(unix)]
mod right_programs;
#[cfg(unix)]
mod rules;
#[cfg(unix)]
mod safety;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(unix)]
mod scores;
mod sets;
#[cfg(unix)]
mod solutions;
mod solve;
mod stories;
#[cfg(unix)]
mod submissions;
mod subtasks;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod toolchains;
#[cfg(unix)]
mod unstored;
mod validate;
#[cfg(unix)]
mod whole_input;
#[cfg(windows)]
mod windows;
mod wrong_fields;
