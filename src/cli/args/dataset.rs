//! The arguments that name an existing dataset, and say how to read it.

use std::path::PathBuf;

use super::format::ReadFormat;
use super::limits::{ShapeArgs, SubtaskArgs};
use super::values;
use crate::cli::console::Console;
use crate::cli::files::LEDGER;
use crate::corpus::{Globs, Opener, Overrides, Purpose, ScoredSet};
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::model::part::Part;
use crate::model::progress::Observer;

/// The flags `--inputs` and `--answers`, which are given together or not at all.
#[derive(clap::Args)]
pub(in crate::cli) struct GlobArgs {
    /// A pattern that matches the tests' inputs, such as 'q*.txt', if their names are unusual
    #[arg(long, value_name = "GLOB", requires = "answers")]
    pub inputs: Option<String>,
    /// A pattern that matches the tests' answers, such as 'a*.txt'
    #[arg(long, value_name = "GLOB", requires = "inputs")]
    pub answers: Option<String>,
}

impl GlobArgs {
    /// Parses the two patterns, if they are given.
    pub fn parse(&self) -> Result<Option<Globs>, Error> {
        match (&self.inputs, &self.answers) {
            (Some(inputs), Some(answers)) => Ok(Some(Globs::new(inputs, answers)?)),
            _ => Ok(None),
        }
    }
}

/// A dataset to read, and the flags that override its manifest.
#[derive(clap::Args)]
pub(in crate::cli) struct DatasetArgs {
    /// A folder, zip or tar archive of tests. `judge` also takes a recipe
    #[arg(value_name = "DATASET")]
    pub path: PathBuf,
    /// Take only every Nth test, from the Kth. The files of the others may be missing
    #[arg(long, value_name = "K/N", value_parser = values::part)]
    pub part: Option<Part>,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    subtasks: SubtaskArgs,
    #[command(flatten)]
    patterns: GlobArgs,
}

impl DatasetArgs {
    /// Opens the dataset, and enters its files in the ledger. `compare` is the value of
    /// `--compare`, which overrides the manifest as these flags do.
    pub fn open(
        &self,
        purpose: Purpose,
        compare: Option<Compare>,
        console: &Console,
        observer: &Observer,
    ) -> Result<ScoredSet, Error> {
        let patterns = self.patterns.parse()?;
        let format_overrides = self.format.load_overrides(console)?;
        let overrides = Overrides {
            bounds: self.shape.bounds(),
            compare,
            subtasks: self.subtasks.subtasks.clone(),
            patterns,
            ..format_overrides
        };

        let mut opener = Opener::new(overrides, purpose, &LEDGER, observer)?;
        opener.open_scored(&self.path, self.part.unwrap_or(Part::WHOLE))
    }
}
