//! The `fieldsweep` command: arguments, printing and exit codes. Not part of the library's API.

mod args;
mod commands;
mod console;
mod file_queue;
mod files;
mod meter;
mod reports;
mod run_args;
mod signals;

mod targets;
mod wording;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::commands::*;
use self::console::{Console, HEADING, Status, wrap};
use crate::model::error::Error;

/// The commands by what they are used for, as `--help` lists them.
const GROUPS: [(&str, &[&str]); 4] = [
    (
        "Work with inputs of any size",
        &["solve", "gen", "tidy", "split", "stats", "validate", "check"],
    ),
    ("Benchmark and test programs", &["bench", "judge", "stress", "solution"]),
    ("Make judge datasets", &["dataset", "audit", "statement"]),
    ("Other commands", &["formats", "completions"]),
];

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
            Self::Split(args) => args.run(console),
            Self::Stats(args) => args.run(console),
            Self::Solution(args) => args.run(console),
            Self::Statement(args) => args.run(console),
            Self::Formats(args) => args.run(console),
            Self::Man { folder } => clap_mangen::generate_to(Cli::command(), folder)
                .map(|()| Status::Success)
                .map_err(Error::write),
            Self::Completions(args) => args.run(Cli::command(), console),
        }
    }
}

/// The parser, with a help text that lists the commands in groups.
fn command() -> clap::Command {
    let command = Cli::command();
    let about = |name: &str| {
        command
            .find_subcommand(name)
            .and_then(clap::Command::get_about)
            .map(ToString::to_string)
            .unwrap_or_default()
    };
    let line = |name: &&str| {
        wrap(&about(name), 15).replacen(&" ".repeat(15), &format!("  {name:13}"), 1) + "\n"
    };
    let groups = GROUPS
        .map(|(title, names)| {
            format!(
                "{HEADING}{title}:{HEADING:#}\n{}\n",
                names.iter().map(line).collect::<String>()
            )
        })
        .concat();
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{HEADING}Options:{HEADING:#}\n{{options}}{{after-help}}"))
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    if let Some(code) = run_args::run_hidden_mode() {
        return code;
    }
    // Installing the handler needs a thread and two descriptors. If it fails, signals keep their
    // default action.
    let _ = signals::install();
    let status =
        match command().try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches)) {
            Ok(Cli { command, threads, quiet }) => {
                let console = Console { quiet, threads: threads.unwrap_or_default() };
                command.run(&console).unwrap_or_else(|error| console.report(&error))
            }
            Err(error) => console::report_usage(&error),
        };
    ExitCode::from(status as u8)
}
