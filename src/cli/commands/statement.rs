//! `fieldsweep statement`, which writes a problem's statement without its tests.

use std::path::{Path, PathBuf};

use crate::cli::args::ProblemArgs;
use crate::cli::console::Console;
use crate::cli::files;
use crate::cli::status::Status;
use crate::model::error::Error;
use crate::model::text::escape_path;
use crate::output::Endpoint;
use crate::statement::Statement;

/// Write the problem's statement as Markdown, HTML or PDF, in English or Chinese
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep statement --format mine.toml --story story.md -o handout.pdf
  fieldsweep statement -f p2670 --lang zh-CN --subtask 30:rows=1 --subtask 70")]
pub(in crate::cli) struct Args {
    /// Write to FILE, which must end in .md, .html or .pdf [default: Markdown on standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let problem_files = self.problem.load_files(console)?;
        let statement = self.problem.builder(&problem_files).statement_document()?;

        let target = files::target(self.output.as_deref());
        if let Endpoint::Path(path) = target {
            let bytes = render_for_file(&statement, path)?;
            let output = files::create_beside_report(target, threads)?;
            output.with_bytes(&bytes)?.finish()?;
        } else {
            console.print(statement.markdown())?;
        }
        Ok(Status::Success)
    }
}

/// Renders `statement` as the kind of document that the extension of `path` names.
fn render_for_file(statement: &Statement, path: &Path) -> Result<Vec<u8>, Error> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("md" | "markdown") => Ok(statement.markdown().into_bytes()),
        Some("html" | "htm") => Ok(statement.html_page().into_bytes()),
        Some("pdf") => Ok(statement.pdf()),
        _ => {
            let error = Error::usage("expected a name that ends in .md, .html or .pdf");
            Err(error.in_file(&*escape_path(path)))
        }
    }
}
