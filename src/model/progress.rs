//! How a running job reports to its caller.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::model::error::{Error, Warning};

/// How far a job has come, in bytes of input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The bytes dealt with so far. Compressed input counts as it is stored.
    pub done: u64,
    /// The bytes in all, where that is known. A [`Generator`](crate::Generator) estimates it.
    pub total: Option<u64>,
}

type OnWarning = dyn Fn(&Warning) + Send + Sync;
/// A callback for progress, which cancels the job by returning `Break`.
pub(crate) type OnProgress = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// The callbacks through which a job's caller hears of warnings and progress.
#[derive(Clone, Default)]
pub(crate) struct Observer {
    pub on_warning: Option<Arc<OnWarning>>,
    pub on_progress: Option<Arc<OnProgress>>,
}

impl Observer {
    pub fn warn(&self, warning: &Warning) {
        if let Some(callback) = &self.on_warning {
            callback(warning);
        }
    }

    /// The same observer, for a part of a job whose own progress would mislead.
    pub fn warnings_only(&self) -> Self {
        Self { on_progress: None, ..self.clone() }
    }

    /// Reports `progress`. Fails if the caller cancels the job.
    pub fn report_or_cancel(&self, progress: Progress) -> Result<(), Error> {
        match self.report(progress) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::cancelled()),
        }
    }

    /// Reports `progress`. Returns `Break` if the caller cancels the job.
    pub fn report(&self, progress: Progress) -> ControlFlow<()> {
        match &self.on_progress {
            Some(callback) => callback(progress),
            None => ControlFlow::Continue(()),
        }
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observer").finish_non_exhaustive()
    }
}

/// The progress of a job whose parts run side by side. Clones share one count.
#[derive(Clone)]
pub(crate) struct SharedProgress {
    done: Arc<AtomicU64>,
    total: Option<u64>,
    observer: Observer,
}

impl SharedProgress {
    pub fn new(total: Option<u64>, observer: &Observer) -> Self {
        Self { done: Arc::default(), total, observer: observer.clone() }
    }

    /// Counts `more` bytes as done, and reports the sum. Fails if the caller cancels the job.
    pub fn add(&self, more: u64) -> Result<(), Error> {
        let done_before = self.done.fetch_add(more, Relaxed);
        let done = done_before.saturating_add(more);
        // The total may be an estimate that proves too low.
        let total = self.total.map(|total| total.max(done));
        self.observer.report_or_cancel(Progress { done, total })
    }

    /// An observer for one part, which adds that part's progress to the whole, and drops its
    /// warnings.
    pub fn part(&self) -> Observer {
        let whole = self.clone();
        let part_done = AtomicU64::new(0);
        let on_progress = move |progress: Progress| {
            let already_added = part_done.fetch_max(progress.done, Relaxed);
            match whole.add(progress.done.saturating_sub(already_added)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        };
        Observer { on_progress: Some(Arc::new(on_progress)), on_warning: None }
    }
}
