//! `fieldsweep validate`

use std::path::PathBuf;

use serde_json::json;

use crate::cli::args::{ReadFormat, SizeArgs};
use crate::cli::console::{Console, GOOD, Status};
use crate::cli::file_queue::FileReport;
use crate::cli::listing::{Archives, Item, ListedFile, Listing};
use crate::cli::wording;
use crate::model::error::Error;

use crate::jobs::validate::validate;
use crate::model::summary::Summary;
use crate::model::text::count;
use crate::read::ReadOptions;

/// Check that inputs are canonical and within the judge's limits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep validate tests
  fieldsweep validate 1.in --format detector --max-rows 15 --max-cols 15

The limits are those of the format. detector has no limit by default.")]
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
        let options = console.options(self.format.get(console)?);
        let inputs = Listing::of(&self.files, Archives::Read, console)?;
        let options = ReadOptions { bounds: self.limits.bounds(), ..options };
        let job = |item: &Item, options| self.validate(&item.input, &options);
        let tally = inputs.run(console, &options, false, job)?;
        if inputs.has_folder {
            tally.summarise(console, ["valid", "not valid"]);
        }
        Ok(tally.status)
    }

    fn validate(&self, source: &ListedFile, options: &ReadOptions) -> FileReport {
        let path = source.name();
        let read = source.with_input(|input| validate(input, options));
        let Summary { format_spec: format, fields, cells, bytes, .. } = match read {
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
