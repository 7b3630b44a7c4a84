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
pub(crate) type OnProgress = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// The caller's callbacks.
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

    /// Fails if the caller cancels.
    pub fn advance(&self, progress: Progress) -> Result<(), Error> {
        if self.show(progress).is_break() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Passes on `progress`, and returns what the caller says to it.
    pub fn show(&self, progress: Progress) -> ControlFlow<()> {
        self.on_progress.as_ref().map_or(ControlFlow::Continue(()), |callback| callback(progress))
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observer").finish_non_exhaustive()
    }
}

/// The progress of a job whose parts run side by side.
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

    /// Fails if the caller cancels.
    pub fn add(&self, more: u64) -> Result<(), Error> {
        let done = self.done.fetch_add(more, Relaxed).saturating_add(more);
        self.observer.advance(Progress { done, total: self.total.map(|total| total.max(done)) })
    }

    /// An observer for one part, which adds that part's progress to the whole.
    pub fn part(&self) -> Observer {
        let (whole, own) = (self.clone(), AtomicU64::new(0));
        let on_progress = move |progress: Progress| {
            let more = progress.done.saturating_sub(own.fetch_max(progress.done, Relaxed));
            if whole.add(more).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        Observer { on_progress: Some(Arc::new(on_progress)), on_warning: None }
    }
}
