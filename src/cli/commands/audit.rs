//! `fieldsweep audit`, which rates an existing dataset.

use crate::cli::args::{CompareArgs, DatasetArgs};
use crate::cli::console::Console;
use crate::cli::meter::Unit;
use crate::cli::reports::audit::report;
use crate::cli::status::Status;
use crate::corpus::Purpose;
use crate::dataset::audit::{Audit, Auditor};
use crate::model::error::Error;
use crate::model::text::escape_path;

/// Rate anyone's dataset: its faults, its coverage and the wrong solutions that it lets through
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep audit tests
  fieldsweep audit tests.zip --format p2670 --compare trailing --strict
  fieldsweep audit corpus --faults-only
  fieldsweep audit corpus --faults-only --part 3/8
  fieldsweep audit tests --json")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,
    #[command(flatten)]
    comparing: CompareArgs,
    /// Also fail if a wrong solution passes the tests. One that passes a sample of the fields is
    /// then run on all of them
    #[arg(long)]
    strict: bool,
    /// Only check the manifest, the inputs and the answers, without running the wrong solutions
    #[arg(long, conflicts_with_all = ["exhaustive", "strict"])]
    faults_only: bool,
    /// Run the wrong solutions on every field [default: on a sample, if the inputs exceed 16 MiB]
    #[arg(long)]
    exhaustive: bool,
    /// Print JSON in place of the report
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let audit = self.audit(console, threads)?;

        if self.json {
            console.say_json(&audit)?;
        } else {
            let mut name = escape_path(&self.dataset.path);
            if let Some(part) = self.dataset.part {
                name += &format!(", part {part}");
            }
            console.say(report(&name, &audit))?;
        }

        let is_too_weak = self.strict && audit.is_weak();
        Ok(Status::of_data(audit.is_sound() && !is_too_weak))
    }

    /// Opens and audits the dataset, with a progress bar.
    fn audit(&self, console: &Console, threads: usize) -> Result<Audit, Error> {
        let meter = console.meter(Unit::Bytes);
        let observer = console.observer(&meter);
        let compare = self.comparing.compare;
        let dataset = self.dataset.open(Purpose::Audit, compare, console, &observer)?;
        self.auditor().threads(threads).byte_observer(observer).audit_scored_set(&dataset)
    }

    /// An auditor that is as thorough as the flags ask.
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
}
