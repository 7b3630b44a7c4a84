//! `fieldsweep statement`, which writes a problem's statement without its tests.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::args::ProblemArgs;
use crate::cli::console::Console;
use crate::cli::files;
use crate::cli::status::Status;
use crate::compress::Effort;
use crate::model::error::Error;
use crate::model::text::escape_path;
use crate::output::{ChosenFile, Endpoint, Output, Overwrite, Staged};
use crate::statement::{Picture, PictureLinks, Statement};

/// Write the problem's statement as Markdown, HTML, LaTeX or PDF, in English or Chinese
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep statement --problem problem.toml -o problem.html
  fieldsweep statement --format mine.toml --story story.md -o handout.pdf
  fieldsweep statement -f p2670 --lang zh-CN --subtask 30:rows=1 --subtask 70")]
pub(in crate::cli) struct Args {
    /// Write to FILE, which must end in .md, .html, .tex or .pdf [default: Markdown on standard
    /// output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let format = self.problem.load_format(console)?;
        let statement = self.problem.load(format, console)?.settings.statement_document()?;

        match files::target(self.output.as_deref()) {
            Endpoint::Path(path) => Document::render(&statement, path)?.write(path, threads)?,
            _ => console.print(statement.markdown(PictureLinks::AsWritten))?,
        }
        Ok(Status::Success)
    }
}

/// A statement as one kind of file.
struct Document<'a> {
    bytes: Vec<u8>,
    /// The pictures that it needs in its own folder.
    pictures_beside: &'a [Picture],
}

impl<'a> Document<'a> {
    /// Renders `statement` as the kind of document that the extension of `path` names.
    fn render(statement: &'a Statement, path: &Path) -> Result<Self, Error> {
        let whole = |bytes| Self { bytes, pictures_beside: &[] };
        let with_pictures =
            |text: String| Self { bytes: text.into_bytes(), pictures_beside: statement.pictures() };

        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("md" | "markdown") => Ok(with_pictures(statement.markdown(PictureLinks::BESIDE))),
            Some("tex") => Ok(with_pictures(statement.latex_document()?)),
            Some("html" | "htm") => Ok(whole(statement.html_page().into_bytes())),
            Some("pdf") => Ok(whole(statement.pdf()?)),
            _ => {
                let error = Error::usage("expected a name that ends in .md, .html, .tex or .pdf");
                Err(error.in_file(&*escape_path(path)))
            }
        }
    }

    /// Writes the document and its pictures, or none of them.
    fn write(&self, path: &Path, threads: usize) -> Result<(), Error> {
        let output = files::create_beside_report(Endpoint::Path(path), threads)?;
        let mut staged = Vec::new();
        for picture in self.pictures_beside {
            staged.extend(stage_picture(picture, path.with_file_name(&picture.name))?);
        }
        staged.extend(output.with_bytes(&self.bytes)?.complete()?);
        Staged::commit(&staged)
    }
}

/// Writes `picture` for `path`, unless it is there already. No other file is replaced.
fn stage_picture(picture: &Picture, path: PathBuf) -> Result<Option<Staged>, Error> {
    if path.is_file() && fs::read(&path).is_ok_and(|bytes| bytes == picture.bytes) {
        return Ok(None);
    }
    let file = ChosenFile::inspect(path, Overwrite::OnlyOwn, || false);
    if !file.may_be_written() {
        let error = Error::usage("the statement needs this name for another picture");
        let help = "remove the file, or write the statement into another folder";
        return Err(error.in_file(&*escape_path(&file.path)).with_help(help));
    }
    Output::chosen(&file, Effort::default())?.with_bytes(&picture.bytes)?.complete()
}
