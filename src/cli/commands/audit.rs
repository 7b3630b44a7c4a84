//! `fieldsweep audit`

use crate::cli::args::{Comparing, DatasetArgs};
use crate::cli::console::{Console, Status};
use crate::cli::meter::Unit;
use crate::cli::reports::audit::report;
use crate::corpus::Purpose;
use crate::dataset::audit::Auditor;
use crate::model::error::Error;
use crate::model::text::escape_path;

/// Rate anyone's dataset: its faults, its coverage and the wrong solutions that it lets through
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep audit tests
  fieldsweep audit tests.zip --format p2670 --compare trailing --strict
  fieldsweep audit corpus --faults-only
  fieldsweep audit tests --json")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,
    #[command(flatten)]
    comparing: Comparing,
    /// Fail if a wrong solution survives, too. Survivors of a sample are tried on every field
    #[arg(long)]
    strict: bool,
    /// Check the manifest, the inputs and the answers, and rate nothing
    #[arg(long, conflicts_with_all = ["exhaustive", "strict"])]
    faults_only: bool,
    /// Run the wrong solutions on every field [default: on a sample, past 16 MiB of input]
    #[arg(long)]
    exhaustive: bool,
    /// Print JSON in place of the report
    #[arg(long)]
    json: bool,
}

impl Args {
    fn auditor(&self) -> Auditor {
        if self.faults_only {
            Auditor::new().faults_only()
        } else if self.exhaustive {
            Auditor::new().exhaustive()
        } else if self.strict {
            Auditor::new().confirm_survivors()
        } else {
            Auditor::new()
        }
    }

    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let meter = console.meter(Unit::Bytes, false);
        let observer = console.observer(&meter);
        let dataset =
            self.dataset.open(Purpose::Audit, self.comparing.compare, console, &observer)?;
        let auditor = self.auditor().threads(console.threads).byte_observer(observer);
        let audit = auditor.audit_scored_set(&dataset)?;
        drop(meter);
        if self.json {
            console.say_json(&audit)?
        } else {
            console.say(report(&escape_path(&self.dataset.path), &audit))?
        }
        Ok(Status::of_data(audit.is_sound() && !(self.strict && audit.is_weak())))
    }
}
