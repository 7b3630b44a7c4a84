//! What a user can say about an audit.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::{Audit, Rating, audit, audit_strictly};

use crate::corpus::{Entry, Opener, Overrides, Purpose, ScoredSet, TestSet};
use crate::dataset::plan::Dataset;
use crate::jobs::check::Compare;
use crate::model::bounds::Subtask;
use crate::model::error::{Error, Warning};
use crate::model::format::Format;
use crate::model::progress::{Observer, Progress};
use crate::output::Ledger;

/// Rates a dataset: its faults, and the built-in wrong solutions that it lets through.
///
/// Whatever is not set here comes from the dataset's manifest, or else from its tests.
///
/// ```
/// use fieldsweep::{Auditor, DatasetBuilder};
///
/// let weak = DatasetBuilder::new().tests(1).max_bytes(30).build()?;
/// let audit = Auditor::new().audit(&weak)?;
/// assert!(audit.is_sound() && audit.survivors().any(|name| name == "no-carry-at-64"));
/// assert_eq!(Auditor::new().audit_path("data/dataset")?.survivors().count(), 0);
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
    /// An auditor with nothing set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the format.
    pub fn format(mut self, format: impl Into<Option<Format>>) -> Self {
        self.overrides.format = format.into();
        self
    }

    /// Chooses how the judge compares output.
    pub fn compare(mut self, compare: Compare) -> Self {
        self.overrides.compare = Some(compare);
        self
    }

    /// The most rows in a field.
    pub fn max_rows(mut self, rows: u64) -> Self {
        self.overrides.bounds.rows = Some(rows);
        self
    }

    /// The most columns in a field.
    pub fn max_cols(mut self, cols: u64) -> Self {
        self.overrides.bounds.cols = Some(cols);
        self
    }

    /// The most fields in a file.
    pub fn max_fields(mut self, fields: u64) -> Self {
        self.overrides.bounds.fields = Some(fields);
        self
    }

    /// Adds a subtask, which holds every test within its bounds.
    pub fn subtask(mut self, subtask: Subtask) -> Self {
        self.overrides.subtasks.push(subtask);
        self
    }

    /// Checks the manifest, the inputs and the answers, and rates nothing.
    pub fn faults_only(self) -> Self {
        Self { rating: Rating::None, ..self }
    }

    /// Runs the wrong solutions on every field. Without this, a set of over 16 MiB is rated on a sample.
    pub fn exhaustive(self) -> Self {
        Self { rating: Rating::Exact, ..self }
    }

    /// Tries every field if a wrong solution survives the sample of a large set, so that each survivor
    /// is a real one.
    pub fn confirm_survivors(self) -> Self {
        Self { confirms_survivors: true, ..self }
    }

    /// Uses up to this many threads. 0 is one per core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Receives each warning.
    pub fn on_warning(mut self, callback: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        self.observer.on_warning = Some(Arc::new(callback));
        self
    }

    /// Receives progress, in tests. Breaking cancels the job.
    pub fn on_progress(
        mut self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.observer.on_progress = Some(Arc::new(callback));
        self
    }

    /// Receives progress in bytes of input, which moves within a large test too.
    pub(crate) fn byte_observer(self, byte_observer: Observer) -> Self {
        Self { byte_observer, ..self }
    }

    /// Audits a dataset in memory.
    ///
    /// # Errors
    ///
    /// Fails if a setting is invalid. A fault in the dataset is part of the report, and no error.
    pub fn audit(&self, dataset: &Dataset) -> Result<Audit, Error> {
        let files = dataset
            .files
            .iter()
            .map(|file| Entry::in_memory(&file.path, file.content.bytes().clone()))
            .collect();
        self.audit_set(TestSet::in_memory(files, dataset.manifest.clone(), self.overrides.clone())?)
    }

    /// Audits a folder, a zip or a tar archive.
    ///
    /// # Errors
    ///
    /// Fails if `path` cannot be read or holds no test, and wherever [`Self::audit`] does.
    pub fn audit_path(&self, path: impl AsRef<Path>) -> Result<Audit, Error> {
        let ledger = Ledger::default();
        let mut opener =
            Opener::new(self.overrides.clone(), Purpose::Audit, &ledger, &self.observer)?;
        self.audit_set(opener.open(path.as_ref(), None)?)
    }

    fn audit_set(&self, set: TestSet) -> Result<Audit, Error> {
        self.audit_scored_set(&ScoredSet::new(set, &self.observer)?)
    }

    /// Audits a set that has been opened already. The set has its own format, bounds and subtasks.
    pub(crate) fn audit_scored_set(&self, dataset: &ScoredSet) -> Result<Audit, Error> {
        let observers = [&self.observer, &self.byte_observer];
        if self.confirms_survivors && self.rating == Rating::Sample {
            audit_strictly(dataset, self.threads, observers)
        } else {
            audit(dataset, self.rating, self.threads, observers)
        }
    }
}
