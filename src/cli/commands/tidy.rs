//! `fieldsweep tidy`, which cleans, merges, converts and samples inputs.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::value_parser;

use crate::cli::args::{FieldRange, Level, ReadFormat, Strict, load_format};
use crate::cli::console::Console;
use crate::cli::file_queue::FileQueue;
use crate::cli::files::{self, LEDGER};
use crate::cli::meter::Unit;
use crate::cli::status::Status;
use crate::jobs::solve::Solver;
use crate::jobs::tidy::{Merger, Sampling};
use crate::model::error::Error;
use crate::output::Output;

const DEFAULT_SAMPLE_SEED: u64 = 0;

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
    to: Option<OsString>,
    #[command(flatten)]
    range: FieldRange,
    /// Keep only N fields, chosen at random, in their original order
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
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
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let overrides = self.format.load_overrides(console)?;
        let sets = files::open_inputs(&self.files, overrides, console)?;
        let queue = FileQueue::new(&sets);
        queue.warn_of_left_out_files(console);

        let target = files::target(self.output.as_deref());
        LEDGER.record_write(target)?;
        self.level.warn_if_unused(&[target], console)?;
        let output_format = match &self.to {
            Some(name) => Some(load_format(name, console)?),
            None => None,
        };

        let uses_terminal = queue.reads_terminal() || files::is_terminal(target);
        let meter = console.meter_unless(uses_terminal, Unit::Bytes);
        let solver = self.solver().threads(threads).observer(console.observer(&meter));
        let output = Output::create(target, self.level.effort(threads))?;
        files::write_to(output, |output| {
            solver.merge(output_format, self.sample(), output, |merger| add_inputs(&queue, merger))
        })?;
        Ok(Status::Success)
    }

    fn solver(&self) -> Solver {
        Solver::new().strict(self.strict.is_on).only_fields(self.range.fields.clone())
    }

    fn sample(&self) -> Option<Sampling> {
        let fields = self.sample?;
        Some(Sampling { fields, seed: self.seed.unwrap_or(DEFAULT_SAMPLE_SEED) })
    }
}

/// Gives `merger` the inputs in order, until it has every field that `--fields` asks for.
fn add_inputs(queue: &FileQueue, merger: &mut Merger) -> Result<(), Error> {
    for queued in &queue.tests {
        if merger.has_all_wanted() {
            break;
        }
        queued.test.input.with_input_by_full_name(|input| merger.add(input))?;
    }
    Ok(())
}
