//! `fieldsweep validate`

use std::path::PathBuf;

use super::args::{Limits, ReadFormat};
use super::console::{Console, GOOD, Status};
use super::files;
use super::meter::Unit;
use crate::error::Error;
use crate::io::output::Endpoint;
use crate::jobs::validate::validate;
use crate::progress::Summary;
use crate::read::ReadOptions;
use crate::text::count;

/// Check that inputs are canonical and within the judge's limits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep validate tests/*.in
  fieldsweep validate 1.in --format detector --max-rows 15 --max-cols 15

The judges allow 100 rows and 100 columns. detector has no limit by default.")]
pub(super) struct Args {
    /// Inputs [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let each =
            |source| self.validate(source, console).unwrap_or_else(|error| console.report(&error));
        Ok(files::for_each(&files::sources(&self.files), each))
    }

    fn validate(&self, source: Endpoint, console: &Console) -> Result<Status, Error> {
        files::refuse_overwriting(source, Endpoint::Stdout)?;
        let meter = console.meter(Unit::Bytes, files::is_terminal(source));
        let Limits { max_rows, max_cols } = self.limits;
        let options =
            ReadOptions { max_rows, max_cols, ..console.read_options(self.format.get(), &meter) };
        let Summary { format, fields, cells, bytes } = validate(files::open(source)?, &options)?;
        let (fields, cells, bytes) =
            (count(fields, "field"), count(cells, "cell"), count(bytes, "byte"));
        console.say(format_args!(
            "{}: {GOOD}valid{GOOD:#} {format}, {fields}, {cells}, {bytes}",
            source.name()
        ))?;
        Ok(Status::Success)
    }
}
