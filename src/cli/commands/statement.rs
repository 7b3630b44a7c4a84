//! `fieldsweep statement`

use super::dataset::ProblemArgs;
use crate::cli::console::{Console, Status};
use crate::model::error::Error;

/// Print the problem's statement in Markdown, in English or Chinese
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep statement --format mine.toml
  fieldsweep statement -f p2670 --lang zh-CN --subtask 30:rows=1 --subtask 70")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        console.print(self.problem.builder(console)?.statement()?).map(|()| Status::Success)
    }
}
