//! `fieldsweep tidy`

use std::path::PathBuf;

use crate::cli::args::{FieldRange, Level, ReadFormat, Strict, format_named};
use crate::cli::console::{Console, Status};
use crate::cli::files;
use crate::cli::listing::{Archives, Listing};
use crate::cli::meter::Unit;
use crate::jobs::tidy::{Sample, tidy};
use crate::model::error::Error;
use crate::read::ReadOptions;

/// Rewrite inputs as one canonical input, in their format or another
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep tidy pasted.txt -o 1.in
  fieldsweep tidy export.csv --format detector
  fieldsweep tidy big.in --sample 100 -o small.in
  fieldsweep merge a.in b.in -o both.in
  fieldsweep convert 1.in --to codequest-2019-13")]
pub(in crate::cli) struct Args {
    /// The inputs [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format to write [default: that of the first input]
    #[arg(long, value_name = "FORMAT")]
    to: Option<std::ffi::OsString>,
    #[command(flatten)]
    range: FieldRange,
    /// Keep only N fields, drawn evenly, in their order
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// The random seed of the sample [default: 0]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
    #[command(flatten)]
    level: Level,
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
        let format = self.format.get(console)?;
        let sample = self.sample.map(|fields| Sample { fields, seed: self.seed.unwrap_or(0) });
        let (inputs, target) = (
            Listing::of(&self.files, Archives::Leave, console)?,
            files::target(self.output.as_deref()),
        );
        files::LEDGER.write(target)?;
        let meter =
            console.meter(Unit::Bytes, inputs.reads_terminal() || files::is_terminal(target));
        let effort = self.level.effort(&[target], console)?;
        let options = ReadOptions {
            strictness: self.strict.get(),
            fields: self.range.fields,
            ..console.read_options(format, &meter)
        };
        let to = self.to.as_deref().map(|name| format_named(name, console)).transpose()?;
        files::write_to(target, effort, |output| {
            tidy(inputs.items.iter().map(|item| item.input.open()), &options, to, sample, output)
        })?;
        Ok(Status::Success)
    }
}
