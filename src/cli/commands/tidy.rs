//! `fieldsweep tidy`

use std::path::PathBuf;

use crate::cli::args::{FieldRange, Level, ReadFormat, Strict, format_named};
use crate::cli::console::{Console, Status};
use crate::cli::file_queue::FileQueue;
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::jobs::solve::Solver;
use crate::jobs::tidy::{Merger, Sample};
use crate::model::error::Error;
use crate::output::Output;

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
    /// Inputs, or folders or archives of them [default: standard input]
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
        let sample = self.sample.map(|fields| Sample { fields, seed: self.seed.unwrap_or(0) });
        let sets = files::open_inputs(&self.files, self.format.overrides(console)?, console)?;
        let inputs = FileQueue::new(&sets, console);
        let target = files::target(self.output.as_deref());
        files::LEDGER.write(target)?;
        let meter =
            console.meter(Unit::Bytes, inputs.reads_terminal() || files::is_terminal(target));
        let effort = self.level.effort(&[target], console)?;
        let solver = Solver::new()
            .strict(self.strict.is_on)
            .only_fields(self.range.fields)
            .threads(console.threads)
            .observer(console.observer(&meter));
        let to = self.to.as_deref().map(|name| format_named(name, console)).transpose()?;
        let add_inputs = |merger: &mut Merger| {
            for item in &inputs.items {
                if merger.has_all_wanted() {
                    break;
                }
                item.test.input.with_input_by_full_name(|input| merger.add(input))?;
            }
            Ok(())
        };
        let output = Output::create(target, effort)?;
        files::write_to(output, |output| solver.merge(to, sample, output, add_inputs))?;
        Ok(Status::Success)
    }
}
