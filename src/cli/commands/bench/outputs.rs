//! The files that `bench` writes: a sheet, a page and a plot.

use std::path::Path;

use super::Args;
use crate::cli::files;
use crate::cli::reports::{plot, timings};
use crate::model::error::Error;
use crate::output::Output;
use crate::programs::bench::report::Report;

/// The files that the user asked for, open and still empty.
pub(super) struct ReportFiles {
    csv: Option<Output>,
    markdown: Option<Output>,
    plot: Option<Output>,
}

impl ReportFiles {
    pub fn create(args: &Args, threads: usize) -> Result<Self, Error> {
        Ok(Self {
            csv: create_if_named(args.csv.as_deref(), threads)?,
            markdown: create_if_named(args.markdown.as_deref(), threads)?,
            plot: create_if_named(args.plot.as_deref(), threads)?,
        })
    }

    /// Puts all the files in place, or none.
    pub fn write(self, report: &Report) -> Result<(), Error> {
        let mut outputs = Vec::new();
        if let Some(output) = self.csv {
            outputs.push(output.with_bytes(&timings::csv(report)?)?);
        }
        if let Some(output) = self.markdown {
            outputs.push(output.with_bytes(timings::markdown(report).as_bytes())?);
        }
        if let Some(output) = self.plot {
            outputs.push(output.with_bytes(plot::svg(report)?.as_bytes())?);
        }
        Output::finish_together(outputs)
    }
}

fn create_if_named(path: Option<&Path>, threads: usize) -> Result<Option<Output>, Error> {
    if path.is_none() {
        return Ok(None);
    }
    Ok(Some(files::create_beside_report(files::target(path), threads)?))
}
