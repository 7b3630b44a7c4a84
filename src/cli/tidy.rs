//! `fieldsweep tidy`

use std::path::PathBuf;

use super::args::{ReadFormat, Strict};
use super::console::{Console, Status};
use super::files;
use super::meter::Unit;
use crate::error::Error;
use crate::jobs::tidy::tidy;
use crate::read::ReadOptions;

/// Rewrite any accepted input as canonical text
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep tidy pasted.txt -o 1.in
  fieldsweep tidy export.csv --format detector")]
pub(super) struct Args {
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Write to FILE, compressed if it ends in .gz or .zst
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    strict: Strict,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let (source, target) =
            (files::source(self.file.as_deref()), files::target(self.output.as_deref()));
        let meter =
            console.meter(Unit::Bytes, files::is_terminal(source) || files::is_terminal(target));
        let options = ReadOptions {
            strictness: self.strict.get(),
            ..console.read_options(self.format.get(), &meter)
        };
        files::convert(source, target, console.effort(), |input, output| {
            tidy(input, &options, output)
        })?;
        Ok(Status::Success)
    }
}
