//! The settings of an audit, and the methods that start one.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::job::AuditJob;
use super::report::{Audit, Rating};
use crate::corpus::{Opener, Overrides, Purpose, ScoredSet, TestSet};
use crate::dataset::plan::Dataset;
use crate::jobs::check::Compare;
use crate::model::bounds::Subtask;
use crate::model::error::{Error, Warning};
use crate::model::format::Format;
use crate::model::progress::{Observer, Progress};
use crate::output::Ledger;

/// Checks a dataset for faults, and finds the built-in wrong solutions that pass all its tests.
///
/// Change any settings, and then call [`audit`](Self::audit) or [`audit_path`](Self::audit_path). A
/// format, limit or subtask that is not set here is taken from the dataset's manifest, or else is
/// inferred from its tests.
///
/// ```
/// use fieldsweep::{Auditor, DatasetBuilder};
///
/// let weak = DatasetBuilder::new().tests(1).max_bytes(30).build()?;
/// let audit = Auditor::new().audit(&weak)?;
/// assert!(audit.is_sound());
/// assert!(audit.survivors().any(|name| name == "no-carry-at-64"));
///
/// let audit = Auditor::new().audit_path("data/dataset")?;
/// assert_eq!(audit.survivors().count(), 0);
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Auditor {
    overrides: Overrides,
    rating: Rating,
    confirms_survivors: bool,
    threads: usize,
    /// Receives warnings, and progress in tests.
    observer: Observer,
    /// Receives progress in bytes of input.
    byte_observer: Observer,
}

impl Auditor {
    /// Returns an auditor with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the format of the tests. With `None`, the default, it is taken from the manifest or
    /// detected.
    pub fn format(mut self, format: impl Into<Option<Format>>) -> Self {
        self.overrides.format = format.into();
        self
    }

    /// Sets how the judge compares output, which decides what counts as a wrong answer.
    pub fn compare(mut self, compare: Compare) -> Self {
        self.overrides.compare = Some(compare);
        self
    }

    /// Sets the maximum number of rows in a field.
    pub fn max_rows(mut self, rows: u64) -> Self {
        self.overrides.bounds.rows = Some(rows);
        self
    }

    /// Sets the maximum number of columns in a field.
    pub fn max_cols(mut self, cols: u64) -> Self {
        self.overrides.bounds.cols = Some(cols);
        self
    }

    /// Sets the maximum number of fields in an input.
    pub fn max_fields(mut self, fields: u64) -> Self {
        self.overrides.bounds.fields = Some(fields);
        self
    }

    /// Adds a subtask. Every test that is within its bounds belongs to it.
    pub fn subtask(mut self, subtask: Subtask) -> Self {
        self.overrides.subtasks.push(subtask);
        self
    }

    /// Checks only the manifest, the inputs and the answers. No wrong solution is run, so none is
    /// reported as a survivor.
    pub fn faults_only(self) -> Self {
        Self { rating: Rating::None, ..self }
    }

    /// Runs the wrong solutions on every field. By default, they are run on only a sample of the
    /// fields if the inputs hold over 16 MiB.
    pub fn exhaustive(self) -> Self {
        Self { rating: Rating::Exact, ..self }
    }

    /// Repeats the audit on every field if a wrong solution survives the sample of a large dataset.
    /// Every survivor in the report then really passes all the tests.
    pub fn confirm_survivors(self) -> Self {
        Self { confirms_survivors: true, ..self }
    }

    /// Sets the maximum number of threads. The default, 0, is one per core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets a function that is called with each warning.
    pub fn on_warning(mut self, callback: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        self.observer.on_warning = Some(Arc::new(callback));
        self
    }

    /// Sets a function that is called with the progress, which is counted in tests. It can return
    /// [`ControlFlow::Break`] to cancel the job.
    pub fn on_progress(
        mut self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.observer.on_progress = Some(Arc::new(callback));
        self
    }

    /// Sets the observer of progress in bytes of input, which also advances within a large test.
    pub(crate) fn byte_observer(self, byte_observer: Observer) -> Self {
        Self { byte_observer, ..self }
    }

    /// Audits a dataset from a [`DatasetBuilder`](crate::DatasetBuilder), without writing it.
    ///
    /// # Errors
    ///
    /// Fails if a setting is invalid. A fault in the dataset is not an error, but part of the
    /// report.
    pub fn audit(&self, dataset: &Dataset) -> Result<Audit, Error> {
        self.audit_set(dataset.open(self.overrides.clone())?)
    }

    /// Audits the dataset in a folder, a zip or a tar archive.
    ///
    /// # Errors
    ///
    /// Fails if `path` cannot be read or holds no test, or if a setting is invalid.
    pub fn audit_path(&self, path: impl AsRef<Path>) -> Result<Audit, Error> {
        let ledger = Ledger::default();
        let mut opener =
            Opener::new(self.overrides.clone(), Purpose::Audit, &ledger, &self.observer)?;
        self.audit_set(opener.open(path.as_ref(), None)?)
    }

    fn audit_set(&self, set: TestSet) -> Result<Audit, Error> {
        self.audit_scored_set(&ScoredSet::new(set, &self.observer)?)
    }

    /// Audits a set that is open already. The set's own format, bounds and subtasks are used, and
    /// not those of this auditor.
    pub(crate) fn audit_scored_set(&self, dataset: &ScoredSet) -> Result<Audit, Error> {
        let job = AuditJob {
            dataset,
            threads: self.threads,
            test_observer: &self.observer,
            byte_observer: &self.byte_observer,
        };
        if self.confirms_survivors && self.rating == Rating::Sample {
            return job.run_confirming_survivors();
        }
        job.run(self.rating)
    }
}
