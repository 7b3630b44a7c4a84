//! The `fieldsweep` command: arguments, printing and exit codes. Not part of the library's API.

mod args;
mod audit;
mod bench;
mod check;
mod completions;
mod console;
mod dataset;
mod files;
mod generate;
mod judge;
mod meter;
mod signals;
mod solve;
mod stress;
mod tidy;
mod validate;
mod wording;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::console::{Console, Status};
use crate::error::Error;

/// The hidden argument that makes this process the supervisor of one run of a program.
const SUPERVISE: &str = "--supervise-one-run";

/// Solve Minesweeper-style judge problems at the speed of a file copy, and make judge data for them
#[derive(Parser)]
#[command(
    name = "fieldsweep",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  fieldsweep solve input.txt
  fieldsweep gen --size 1GB -o big.in --answer big.ans
  fieldsweep dataset -o tests.zip --layout zerojudge
  fieldsweep stress -- ./my-solution

Exit codes: 0 success, 1 the data is at fault, 2 usage or I/O trouble."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Use up to N threads [default: one per core]
    #[arg(long, short = 'j', global = true, value_name = "N", display_order = 100)]
    threads: Option<usize>,
    /// Print no warnings or progress
    #[arg(long, short, global = true, display_order = 100)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Tidy(tidy::Args),
    Gen(generate::Args),
    Validate(validate::Args),
    Check(check::Args),
    Bench(bench::Args),
    Dataset(dataset::Args),
    Audit(audit::Args),
    Judge(judge::Args),
    Stress(stress::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, console: &Console) -> Result<Status, Error> {
        match self {
            Self::Solve(args) => args.run(console),
            Self::Tidy(args) => args.run(console),
            Self::Gen(args) => args.run(console),
            Self::Validate(args) => args.run(console),
            Self::Check(args) => args.run(console),
            Self::Bench(args) => args.run(console),
            Self::Dataset(args) => args.run(console),
            Self::Audit(args) => args.run(console),
            Self::Judge(args) => args.run(console),
            Self::Stress(args) => args.run(console),
            Self::Completions(args) => args.run(Cli::command(), console),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == SUPERVISE) {
        return crate::programs::supervisor::serve()
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    // Without a handler, which takes a thread and two descriptors, signals only act as they always do.
    let _ = signals::install();
    let status = match Cli::try_parse() {
        Ok(Cli { command, threads, quiet }) => {
            let console = Console { quiet, threads: threads.unwrap_or_default() };
            command.run(&console).unwrap_or_else(|error| console.report(&error))
        }
        Err(error) => console::report_usage(&error),
    };
    ExitCode::from(status as u8)
}
