//! The `fieldsweep` command: arguments, printing and exit codes. It is not part of the library's
//! API.

mod answer_files;
mod args;
mod commands;
mod console;
mod file_queue;
mod files;
mod help;
mod helper_process;
mod json;
mod meter;
mod part_names;
mod program_args;
mod reports;
mod run_args;
mod signals;
mod status;
mod wording;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::commands::{
    audit, bench, check, completions, dataset, formats, generate, judge, solution, solve, split,
    statement, stats, stress, tidy, validate,
};
use self::console::Console;
use self::status::Status;
use crate::model::error::Error;

/// The thread count that asks for one thread per core.
const ONE_THREAD_PER_CORE: usize = 0;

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
  fieldsweep bench --against sol.c
  fieldsweep dataset -o tests.zip --layout luogu
  fieldsweep judge tests.zip sol.c

Exit codes: 0 success, 1 the data is at fault, 2 wrong usage or failed I/O."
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

// The help text of each command is the doc comment of its `Args`. A doc comment on a variant
// would replace it.
#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    #[command(visible_aliases = ["merge", "convert"])]
    Tidy(tidy::Args),
    Gen(generate::Args),
    Validate(validate::Args),
    Check(check::Args),
    Bench(bench::Args),
    Dataset(dataset::Args),
    Audit(audit::Args),
    Judge(judge::Args),
    Stress(stress::Args),
    Split(split::Args),
    Stats(stats::Args),
    Solution(solution::Args),
    Statement(statement::Args),
    Formats(formats::Args),
    Completions(completions::Args),
    /// Write the manual pages into a folder
    #[command(hide = true)]
    Man {
        folder: PathBuf,
    },
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    if let Some(code) = helper_process::run_if_asked() {
        return code;
    }

    // Installing the handler needs a thread and two descriptors. If it fails, signals keep their
    // default action.
    let _ = signals::install();

    let status = match parse_arguments() {
        Ok(cli) => cli.run(),
        Err(error) => help::print_help_or_usage_error(&error),
    };
    status.into()
}

/// Parses the process's arguments. clap returns `--help` and `--version` as errors too.
fn parse_arguments() -> Result<Cli, clap::Error> {
    let parser = help::with_commands_in_groups(Cli::command());
    Cli::from_arg_matches(&parser.try_get_matches()?)
}

impl Cli {
    /// Runs the chosen command, and prints any error that ends it.
    fn run(self) -> Status {
        let threads = self.threads.unwrap_or(ONE_THREAD_PER_CORE);
        let console = Console { quiet: self.quiet };
        match self.command.run(&console, threads) {
            Ok(status) => status,
            Err(error) => console.report_error(&error),
        }
    }
}

impl Command {
    fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        match self {
            Self::Solve(args) => args.run(console, threads),
            Self::Tidy(args) => args.run(console, threads),
            Self::Gen(args) => args.run(console, threads),
            Self::Validate(args) => args.run(console, threads),
            Self::Check(args) => args.run(console, threads),
            Self::Bench(args) => args.run(console, threads),
            Self::Dataset(args) => args.run(console, threads),
            Self::Audit(args) => args.run(console, threads),
            Self::Judge(args) => args.run(console, threads),
            Self::Stress(args) => args.run(console, threads),
            Self::Split(args) => args.run(console, threads),
            Self::Stats(args) => args.run(console, threads),
            Self::Solution(args) => args.run(console),
            Self::Statement(args) => args.run(console, threads),
            Self::Formats(args) => args.run(console),
            Self::Completions(args) => args.run(Cli::command(), console),
            Self::Man { folder } => write_manual_pages(&folder),
        }
    }
}

fn write_manual_pages(folder: &Path) -> Result<Status, Error> {
    clap_mangen::generate_to(Cli::command(), folder).map_err(Error::write)?;
    Ok(Status::Success)
}
