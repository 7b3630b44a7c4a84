//! Makes a dataset that is ready to upload. All of it is verified before any of it is stored.
//!
//! The steps are:
//!
//! 1. The `settings` come from flags, setters or a `problem_file`.
//! 2. `draft` reads what they name. `source` and `inherit` take the tests and the problem of
//!    another dataset, `defaults` fills in the rest, and `own_tests` reads the setter's inputs.
//! 3. `planner` divides the `budget` of tests among the subtasks. For each, `select` finds the
//!    candidates, `merge` joins the small ones, and `rank` puts the most useful first.
//! 4. `assemble` solves the tests, and has the judge's layout pack them.
//! 5. `store` writes the result.

mod archive;
mod assemble;
mod budget;
mod dataset;
mod defaults;
mod draft;
mod groups;
mod inherit;
mod merge;
mod own_tests;
mod planned;
mod planner;
mod problem_file;
mod provenance;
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
use self::draft::Draft;
use self::store::Destination;
use super::layouts::Container;
use crate::model::error::Error;
use crate::output::Ledger;
use crate::statement::{PictureLinks, Statement};

pub use dataset::Dataset;
pub(crate) use defaults::{DEFAULT_MAX_FIELDS, DEFAULT_MEMORY_BYTES, MAX_TESTS};
pub(crate) use problem_file::ProblemFile;
pub use settings::DatasetBuilder;

/// A dataset that has been made for a path, and is still to be written there.
pub(crate) struct PendingDataset {
    pub dataset: Dataset,
    destination: Destination,
    ledger: Ledger,
}

impl PendingDataset {
    /// Makes the dataset again for the same path, from other `settings`.
    #[cfg(feature = "cli")]
    pub fn remake(&mut self, settings: &DatasetBuilder) -> Result<(), Error> {
        let command = &self.dataset.manifest.command;
        self.dataset = assemble(settings, &self.destination.container, command, &self.ledger)?;
        Ok(())
    }

    pub fn write(self) -> Result<Dataset, Error> {
        self.destination.write(&self.dataset, &self.ledger)?;
        Ok(self.dataset)
    }
}

impl DatasetBuilder {
    /// Returns a builder with the settings of the problem file at `path`. Any setter that is called
    /// afterwards wins over the file.
    ///
    /// The file's solutions go into the layouts that hold solutions. They are not run, since only
    /// the command `fieldsweep dataset` checks their scores. A Kattis or DOMjudge package therefore
    /// leaves out, with a warning, a solution whose score does not tell its verdict. The keys
    /// `output` and `force` are for the command too.
    ///
    /// ```
    /// use fieldsweep::{DatasetBuilder, Layout};
    ///
    /// let problem = DatasetBuilder::from_problem("data/knights/problem.toml")?;
    /// assert!(problem.statement()?.starts_with("# Knight Watch"));
    ///
    /// let dataset = problem.layout(Layout::Hydro).build()?;
    /// assert!(dataset.files().any(|(path, _)| path == "additional_file/moves.png"));
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails on a mistake in the file, its format file or its story, or if a path in it is missing.
    /// The error has the line.
    pub fn from_problem(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(ProblemFile::read(path.as_ref())?.settings)
    }

    /// Makes the dataset and returns it, without storing it. Its files are laid out as they would
    /// be in a folder.
    ///
    /// # Errors
    ///
    /// Fails if the settings contradict each other or the judge's limits, or allow too few tests to
    /// catch every wrong solution.
    pub fn build(&self) -> Result<Dataset, Error> {
        assemble(self, &Container::Folder, "", &Ledger::default())
            .map_err(|error| self.with_line_of_setting(error))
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
        self.prepare(path.as_ref(), force, "")?.write()
    }

    /// Does all that [`Self::write`] does before it writes, so that a signal during these slow
    /// steps leaves any old dataset intact. The manifest gets `command` as the command line that
    /// makes the same dataset.
    pub(crate) fn prepare(
        &self,
        path: &Path,
        force: bool,
        command: &str,
    ) -> Result<PendingDataset, Error> {
        let ledger = self.ledger.clone().unwrap_or_default();
        let destination = Destination::new(path, force, self.layout)?;
        for source in self.source.iter().chain(&self.added_paths) {
            destination.require_apart_from(source)?;
        }
        destination.claim(&ledger)?;

        let dataset = assemble(self, &destination.container, command, &ledger)
            .map_err(|error| self.with_line_of_setting(error))?;
        Ok(PendingDataset { dataset, destination, ledger })
    }

    /// Returns the statement of the problem in Markdown, with a sample and its explanation.
    ///
    /// # Errors
    ///
    /// Fails if the limits or subtasks contradict each other or the format, or if the story or one
    /// of the setter's own tests is refused.
    pub fn statement(&self) -> Result<String, Error> {
        Ok(self.statement_document()?.markdown(PictureLinks::AsWritten))
    }

    /// Makes the statement without designing any tests.
    pub(crate) fn statement_document(&self) -> Result<Statement, Error> {
        let draft = Draft::new(self, &self.ledger.clone().unwrap_or_default());
        draft.and_then(|draft| draft.statement()).map_err(|error| self.with_line_of_setting(error))
    }
}
