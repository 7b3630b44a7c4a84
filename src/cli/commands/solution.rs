//! `fieldsweep solution`, which prints the source code of a solution.

use crate::cli::args::{WriteFormat, one_of};
use crate::cli::console::Console;
use crate::cli::status::Status;
use crate::model::error::Error;
use crate::statement::{SolutionLanguage, solution};

/// Print a plain, right solution in C, C++, Python or Java
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep solution --lang c >sol.c
  fieldsweep solution --format mine.toml --lang java >Main.java")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    format: WriteFormat,
    /// The programming language
    #[arg(long, value_parser = one_of::<SolutionLanguage>())]
    lang: SolutionLanguage,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let format = self.format.load_or_default(console)?;
        let source_code = solution(format, self.lang)?;
        console.print(source_code)?;
        Ok(Status::Success)
    }
}
