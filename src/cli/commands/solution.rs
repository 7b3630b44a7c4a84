//! `fieldsweep solution`

use crate::cli::args::{WriteFormat, one_of};
use crate::cli::console::{Console, Status};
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
        console.print(solution(self.format.get(console)?, self.lang)?).map(|()| Status::Success)
    }
}
