//! `fieldsweep validate`

use std::path::PathBuf;

use serde_json::json;

use crate::cli::args::{ReadFormat, SizeArgs};
use crate::cli::console::{Console, GOOD, Status};
use crate::cli::file_queue::{FileQueue, FileReport, Item, JobContext};
use crate::cli::files;
use crate::cli::wording;
use crate::corpus::{Overrides, Test};
use crate::model::bounds::Bounds;
use crate::model::error::Error;

use crate::jobs::solve::Solver;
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
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let overrides =
            Overrides { bounds: self.limits.bounds(), ..self.format.overrides(console)? };
        let sets = files::open_inputs(&self.files, overrides, console)?;
        let inputs = FileQueue::new(&sets, console);
        let job = |item: &Item, context: &JobContext| {
            self.report(item.test, context.attach(&Solver::new()))
        };
        let tally = inputs.run(console, false, job)?;
        if inputs.has_folder {
            tally.summarise(console, ["valid", "not valid"]);
        }
        Ok(tally.status)
    }

    fn validate(&self, test: &Test, solver: Solver) -> Result<Summary, Error> {
        // The reader takes a missing bound on fields from the format, so having none must be spelled out.
        let bounds = match test.shape {
            Some(shape) => Bounds { fields: shape.max_fields.or(Some(u64::MAX)), ..shape.bounds() },
            None => self.limits.bounds(),
        };
        test.input.with_input_by_full_name(|input| {
            let summary = solver.bounds(bounds).validate(input)?;
            if let Some(shape) = test.shape {
                shape.require_fields_fit(summary.fields)?;
            }
            Ok(summary)
        })
    }

    fn report(&self, test: &Test, solver: Solver) -> FileReport {
        let path = test.input.full_name();
        let read = self.validate(test, solver);
        let Summary { format, fields, cells, bytes, .. } = match read {
            Ok(summary) => summary,
            Err(error) => {
                let line = json!({ "path": path, "valid": false, "error": wording::json(&error) });
                return FileReport::failed(&error, self.json.then(|| line.to_string()));
            }
        };
        let line = if self.json {
            let line = json!({
                "path": path, "valid": true, "format": format.name(),
                "fields": fields, "cells": cells, "bytes": bytes,
            });
            line.to_string()
        } else {
            let (fields, cells) = (count(fields, "field"), count(cells, "cell"));
            let bytes = count(bytes, "byte");
            format!("{path}: {GOOD}valid{GOOD:#} {format}, {fields}, {cells}, {bytes}")
        };
        FileReport::saying(Status::Success, line)
    }
}
