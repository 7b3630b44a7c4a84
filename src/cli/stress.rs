//! `fieldsweep stress`

use std::path::PathBuf;

use super::args::{ShapeArgs, Trial, WriteFormat};
use super::console::{Console, GOOD, ODD, Status, WIDTH};
use super::meter::Unit;
use super::{files, judge};
use crate::error::Error;
use crate::io::output::Output;
use crate::programs::{Counterexample, DEFAULT_RUNS, Repeatability, Stress};
use crate::text::count;

/// The most lines of an input that are shown.
const SHOWN_LINES: usize = 40;

/// Find a small input on which a program fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep stress -- ./my-solution
  fieldsweep stress -f noip --single-case --save bug.in -- python3 sol.py")]
pub(super) struct Args {
    #[command(flatten)]
    format: WriteFormat,
    /// The random seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Try up to N inputs: the designed tests, then random ones
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    #[command(flatten)]
    shape: ShapeArgs,
    /// Write the failing input to FILE
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    trial: Trial,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let shape = self.shape.get(self.format.format);
        let meter = console.meter(Unit::Steps("runs"), false);
        let stress = Stress { shape, seed: self.seed, runs: self.runs, observer: meter.observer() };
        let found = stress.run(&self.trial.judge(shape.format, console.threads))?;
        drop(meter);
        let Some(found) = found else {
            console.say(format_args!(
                "{GOOD}accepted{GOOD:#} on all {} (seed {})",
                count(self.runs, "run"),
                self.seed
            ))?;
            return Ok(Status::Success);
        };
        console.say(self.report(&found))?;
        if let Some(target) = self.save.as_deref().map(|path| files::target(Some(path))) {
            Output::save(target, &found.input)?;
            console.say(format_args!("\nThe input is saved in {}.", target.name()))?;
        }
        Ok(Status::DataFault)
    }

    fn report(&self, found: &Counterexample) -> String {
        let Counterexample { run, design, .. } = found;
        let (size, runs) = (
            format!("{} in {}", count(found.cells, "cell"), count(found.fields, "field")),
            count(found.shrink_runs, "run"),
        );
        let shrinking = match found.repeatability {
            Repeatability::Flaky => format!(
                "{ODD}The failure does not repeat{ODD:#} every time, so its input is not shrunk.\n\
                 Look for uninitialised memory, or a run time close to the limit."
            ),
            Repeatability::Repeats if found.is_minimal => {
                format!("Shrunk to {size}, after {runs} more:")
            }
            Repeatability::Repeats => {
                format!("Stopped at {size}, after {runs} more; a smaller input may fail too:")
            }
        };
        let text = String::from_utf8_lossy(&found.input);
        let cut = |line: &str| {
            if line.len() + 2 > WIDTH {
                format!("  {}[...]\n", &line[..WIDTH - 7])
            } else {
                format!("  {line}\n")
            }
        };
        let mut input: String = text.lines().take(SHOWN_LINES).map(cut).collect();
        if let Some(hidden @ 1..) = text.lines().count().checked_sub(SHOWN_LINES) {
            input += &format!("  [{} more; --save writes all of it]\n", count(hidden, "line"));
        }
        let (seed, before) = (self.seed, count(found.cells_before, "cell"));
        format!(
            "Run {run} failed (seed {seed}, test {design}, {before}).\n{shrinking}\n\n{input}\n{}",
            judge::report(&found.attempt)
        )
    }
}
