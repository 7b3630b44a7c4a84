//! Makes a dataset that is ready to upload. All of it is verified before any of it is stored.
//!
//! The steps are:
//!
//! 1. `source` reads the tests that are kept from another dataset, if there is one.
//! 2. `defaults` turns the `settings` into a problem.
//! 3. `planner` divides the tests among the subtasks. For each subtask, `select` finds the
//!    candidates, `merge` joins the small ones, and `rank` puts the most useful first.
//! 4. `assemble` solves the tests, and has the judge's layout pack them.
//! 5. `store` writes the result.

mod archive;
mod assemble;
mod dataset;
mod defaults;
mod groups;
mod merge;
mod planner;
mod rank;
mod record;
mod select;
mod settings;
mod source;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::assemble::assemble;
use self::store::Destination;
use super::layouts::Container;
use crate::model::error::Error;
use crate::output::Ledger;
use crate::statement::{PictureLinks, Statement};

pub use dataset::Dataset;
pub(crate) use defaults::{DEFAULT_MAX_FIELDS, DEFAULT_MEMORY_BYTES, MAX_TESTS};
pub use settings::DatasetBuilder;

impl DatasetBuilder {
    /// Makes the dataset and returns it, without storing it. Its files are laid out as they would
    /// be in a folder.
    ///
    /// # Errors
    ///
    /// Fails if the settings contradict each other or the judge's limits, or allow too few tests to
    /// catch every wrong solution.
    pub fn build(&self) -> Result<Dataset, Error> {
        assemble(self, &Container::Folder, "", &Ledger::default())
    }

    /// Makes the dataset and writes it to `path`, with its manifest beside it. If this fails,
    /// nothing is written or replaced.
    ///
    /// The dataset is a folder, or a zip if `path` ends in `.zip`. It is a single file if `path`
    /// ends in `.zjson` and the layout is ZeroJudge's, or in `.xml` and the layout is HUSTOJ's.
    ///
    /// An earlier dataset at `path` is replaced only if `force` is true, and only if every file in
    /// it is as its manifest lists it.
    ///
    /// # Errors
    ///
    /// Fails for the same reasons as [`Self::build`], if `path` may not be replaced, or if writing
    /// fails.
    pub fn write(&self, path: impl AsRef<Path>, force: bool) -> Result<Dataset, Error> {
        self.write_with_command(path.as_ref(), force, "")
    }

    /// Does what [`Self::write`] does, and records `command` in the manifest as the command line
    /// that makes the same dataset.
    pub(crate) fn write_with_command(
        &self,
        path: &Path,
        force: bool,
        command: &str,
    ) -> Result<Dataset, Error> {
        let ledger = self.ledger.clone().unwrap_or_default();
        ledger.record_reads(&self.read_files)?;
        let destination = Destination::new(path, force, self.layout)?;
        if let Some(source) = &self.source {
            destination.require_apart_from(source)?;
        }
        destination.claim(&ledger)?;

        let dataset = assemble(self, &destination.container, command, &ledger)?;
        // Writing comes last, so that a signal during the slow steps leaves any old dataset intact.
        destination.write(&dataset, &ledger)?;
        Ok(dataset)
    }

    /// Returns the statement of the problem in Markdown, with a sample and its explanation.
    ///
    /// # Errors
    ///
    /// Fails if the limits or subtasks contradict each other or the format.
    pub fn statement(&self) -> Result<String, Error> {
        Ok(self.statement_document()?.markdown(PictureLinks::AsWritten))
    }

    /// Makes the statement without making any tests or reading the source.
    pub(crate) fn statement_document(&self) -> Result<Statement, Error> {
        self.ledger.clone().unwrap_or_default().record_reads(&self.read_files)?;
        let problem = self.problem(self.format_shape(), &[])?;
        self.statement_of(&problem)
    }
}
