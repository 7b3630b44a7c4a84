//! `fieldsweep statement`

use std::path::PathBuf;

use super::dataset::ProblemArgs;
use crate::cli::console::{Console, Status};
use crate::cli::files;
use crate::model::error::Error;
use crate::model::text::escape_path;

/// Write the problem's statement as Markdown, HTML or PDF, in English or Chinese
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep statement --format mine.toml --story story.md -o handout.pdf
  fieldsweep statement -f p2670 --lang zh-CN --subtask 30:rows=1 --subtask 70")]
pub(in crate::cli) struct Args {
    /// Write to a file named .md, .html or .pdf [default: Markdown on standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let format = self.problem.format(console)?;
        let statement = self.problem.builder()?.format(format).statement_alone()?;
        let Some(path) = self.output.filter(|path| path.as_os_str() != "-") else {
            return console.print(statement.markdown()).map(|()| Status::Success);
        };
        let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("md" | "markdown") => statement.markdown().into_bytes(),
            Some("html" | "htm") => statement.html_page().into_bytes(),
            Some("pdf") => statement.pdf(),
            _ => {
                return Err(Error::usage("expected a name that ends in .md, .html or .pdf")
                    .in_file(&*escape_path(&path)));
            }
        };
        files::create(files::target(Some(&path)), console.effort())?
            .with_bytes(&bytes)?
            .finish()
            .map(|()| Status::Success)
    }
}
