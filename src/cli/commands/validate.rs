//! `fieldsweep validate`

use std::path::PathBuf;

use serde_json::json;

use crate::cli::args::{Limits, ReadFormat};
use crate::cli::console::{Console, GOOD, Status};
use crate::cli::files;
use crate::cli::listing::Listing;
use crate::cli::many::Report;
use crate::cli::wording;
use crate::error::Error;
use crate::io::output::Endpoint;
use crate::io::summary::Summary;
use crate::jobs::validate::validate;
use crate::read::ReadOptions;
use crate::text::count;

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
    limits: Limits,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let Limits { single_case, max_rows, max_cols } = self.limits;
        let (inputs, options) = (
            Listing::of(&self.files)?,
            ReadOptions { single_case, max_rows, max_cols, ..console.options(self.format.get()?) },
        );
        let tally = inputs.run(console, &options, false, |_, item, options| {
            let (source, path) = (item.source(), item.source().name());
            match files::refuse_overwriting(source, Endpoint::Stdout).and_then(|()| validate(files::open(source)?, &options)) {
                Ok(Summary { format_spec: format, fields, cells, bytes, .. }) if self.json => {
                    let line = json!({ "path": path, "valid": true, "format": format.name(), "fields": fields, "cells": cells, "bytes": bytes });
                    Report::saying(Status::Success, line.to_string())
                }
                Ok(Summary { format_spec: format, fields, cells, bytes, .. }) => {
                    let (fields, cells, bytes) = (count(fields, "field"), count(cells, "cell"), count(bytes, "byte"));
                    Report::saying(Status::Success, format!("{path}: {GOOD}valid{GOOD:#} {format}, {fields}, {cells}, {bytes}"))
                }
                Err(error) => Report::failed(&error, self.json.then(|| json!({ "path": path, "valid": false, "error": wording::json(&error) }).to_string())),
            }
        })?;
        if inputs.has_folder {
            tally.summarise(console, ["valid", "not valid"], 0);
        }
        Ok(tally.status)
    }
}
