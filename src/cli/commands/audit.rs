//! `fieldsweep audit`

use crate::cli::args::{Comparing, DatasetArgs};
use crate::cli::console::{Console, Status};
use crate::cli::meter::Unit;
use crate::cli::reports::audit::report;
use crate::dataset::audit::audit;
use crate::model::error::Error;
use crate::model::text::escape_path;

/// Rate anyone's dataset: its faults, its coverage and the wrong solutions that it lets through
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep audit tests
  fieldsweep audit p2670.zip --single-case --compare trailing --strict
  fieldsweep audit tests --json")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,
    #[command(flatten)]
    comparing: Comparing,
    /// Fail if a wrong solution survives, too
    #[arg(long)]
    strict: bool,
    /// Print JSON in place of the report
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let meter = console.meter(Unit::Steps("tests"), false);
        let observer = console.observer(&meter);
        let dataset = self.dataset.open(self.comparing.compare, console, &observer)?;
        let audit = audit(&dataset, console.threads, &observer)?;
        drop(meter);
        if self.json {
            console.say_json(&audit)?
        } else {
            console.say(report(&escape_path(&self.dataset.path), &audit))?
        }
        let is_weak = audit.survivors().next().is_some()
            || audit.subtasks.iter().any(|subtask| !subtask.survivors.is_empty());
        Ok(Status::of_data(audit.is_sound() && !(self.strict && is_weak)))
    }
}
