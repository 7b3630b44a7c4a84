//! `fieldsweep validate`, which says whether a judge could give each input as it is.

use std::path::PathBuf;

use serde::Serialize;

use crate::cli::args::{ReadFormat, SizeArgs};
use crate::cli::console::{Console, GOOD};
use crate::cli::file_queue::{
    FileQueue, FileReport, JobContext, QueueRunner, QueuedTest, SummaryLabels,
};
use crate::cli::files;
use crate::cli::json::{ErrorJson, json_line};
use crate::cli::status::Status;
use crate::corpus::Test;
use crate::jobs::solve::Solver;
use crate::model::bounds::Bounds;
use crate::model::error::Error;
use crate::model::summary::Summary;
use crate::model::text::count;

/// Check that inputs are canonical and within the judge's limits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep validate tests
  fieldsweep validate 1.in --format detector --max-rows 15 --max-cols 15

The limits are those of the manifest, or else of the format. detector has no limit by default.")]
pub(in crate::cli) struct Args {
    /// Inputs, or folders of files named X.in [default: standard input]
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    limits: SizeArgs,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let given_bounds = self.limits.bounds();
        let mut overrides = self.format.load_overrides(console)?;
        overrides.bounds = given_bounds;
        let sets = files::open_inputs(&self.files, overrides, console)?;

        let queue = FileQueue::new(&sets);
        let job = |queued: &QueuedTest, context: &JobContext| {
            let validated = validate(queued.test, given_bounds, context);
            self.report(&queued.test.input.full_name(), validated)
        };
        let counts = QueueRunner::new(console, threads).run(&queue, &job)?;

        if queue.has_folder {
            counts.print_summary(console, SummaryLabels { passed: "valid", failed: "not valid" });
        }
        Ok(counts.status)
    }

    fn report(&self, path: &str, validated: Result<Summary, Error>) -> FileReport {
        match validated {
            Ok(summary) if self.json => {
                let line = ValidLine::new(path, summary);
                FileReport::new(Status::Success).with_stdout(json_line(&line))
            }
            Ok(summary) => FileReport::new(Status::Success).with_stdout(valid_text(path, summary)),
            Err(error) if self.json => {
                let line = InvalidLine { error: ErrorJson::new(&error), path, valid: false };
                FileReport::failed(&error).with_stdout(json_line(&line))
            }
            Err(error) => FileReport::failed(&error),
        }
    }
}

/// Validates the input of `test`. `given_bounds` are those of the flags. If a manifest describes
/// the test, its shape already includes them.
fn validate(test: &Test, given_bounds: Bounds, context: &JobContext) -> Result<Summary, Error> {
    let bounds = match test.shape {
        Some(shape) => {
            // The reader replaces a missing bound with the format's own, so a manifest that allows
            // any number of fields needs an explicit maximum.
            let max_fields = shape.max_fields.unwrap_or(u64::MAX);
            Bounds { fields: Some(max_fields), ..shape.bounds() }
        }
        None => given_bounds,
    };
    let solver = context.configure(Solver::new()).bounds(bounds);

    test.input.with_input_by_full_name(|input| {
        let summary = solver.validate(input)?;
        if let Some(shape) = test.shape {
            shape.require_fields_fit(summary.fields)?;
        }
        Ok(summary)
    })
}

fn valid_text(path: &str, summary: Summary) -> String {
    let format = summary.format;
    let fields = count(summary.fields, "field");
    let cells = count(summary.cells, "cell");
    let bytes = count(summary.bytes, "byte");
    format!("{path}: {GOOD}valid{GOOD:#} {format}, {fields}, {cells}, {bytes}")
}

/// What `--json` prints for a valid input.
#[derive(Serialize)]
struct ValidLine<'a> {
    bytes: u64,
    cells: u64,
    fields: u64,
    format: &'static str,
    path: &'a str,
    valid: bool,
}

impl<'a> ValidLine<'a> {
    fn new(path: &'a str, summary: Summary) -> Self {
        Self {
            bytes: summary.bytes,
            cells: summary.cells,
            fields: summary.fields,
            format: summary.format.name(),
            path,
            valid: true,
        }
    }
}

/// What `--json` prints for an input that is invalid or could not be read.
#[derive(Serialize)]
struct InvalidLine<'a> {
    error: ErrorJson<'a>,
    path: &'a str,
    valid: bool,
}
