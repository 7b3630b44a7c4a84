//! Running a job of the library as Python expects: without the GIL, until Ctrl-C, and with
//! Python's own warnings and exceptions.

use std::ffi::CString;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use fieldsweep::{Error, ErrorKind, Format, Progress, Solver, Warning};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(fieldsweep, InputError);
pyo3::import_exception!(fieldsweep, InputWarning);

const SIGNAL_POLL: Duration = Duration::from_millis(50);

pub fn exception(error: Error) -> PyErr {
    let message = error.help().map_or(error.to_string(), |help| format!("{error}\nhelp: {help}"));
    match (error.kind(), error.io_error().and_then(std::io::Error::raw_os_error)) {
        (ErrorKind::Input, _) => {
            InputError::new_err((message, error.line(), error.column(), error.field()))
        }
        // Given a number, Python picks the subclass, such as `FileNotFoundError`.
        (ErrorKind::Io, Some(number)) if cfg!(unix) => PyOSError::new_err((number, message)),
        (ErrorKind::Io, _) => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

#[derive(Clone, Default)]
pub struct Job {
    is_cancelled: Arc<AtomicBool>,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Job {
    pub fn on_progress(&self) -> impl Fn(Progress) -> ControlFlow<()> + Send + Sync + use<> {
        let is_cancelled = Arc::clone(&self.is_cancelled);
        move |_| {
            if is_cancelled.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    }

    pub fn on_warning(&self) -> impl Fn(&Warning) + Send + Sync + use<> {
        let warnings = Arc::clone(&self.warnings);
        move |warning| {
            warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_string())
        }
    }

    pub fn solver(&self, format: Option<Format>) -> Solver {
        Solver::new().format(format).on_progress(self.on_progress()).on_warning(self.on_warning())
    }

    /// Only the main thread sees Ctrl-C, so it waits while another does the work.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let outcome = py.detach(|| {
            std::thread::scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                std::thread::Builder::new().spawn_scoped(scope, move || _ = sender.send(work()))?;
                loop {
                    match receiver.recv_timeout(SIGNAL_POLL) {
                        Ok(outcome) => return outcome.map_err(exception),
                        Err(RecvTimeoutError::Disconnected) => {
                            return Err(PyRuntimeError::new_err(
                                "the job stopped without a result",
                            ));
                        }
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(|py| py.check_signals())
                                .inspect_err(|_| self.is_cancelled.store(true, Ordering::Relaxed))?
                        }
                    }
                }
            })
        });
        self.warn(py).and(outcome)
    }

    pub fn warn(&self, py: Python) -> PyResult<()> {
        let warnings =
            std::mem::take(&mut *self.warnings.lock().unwrap_or_else(PoisonError::into_inner));
        // Level 2 is past the module's Python half, in the caller's own code.
        warnings.into_iter().try_for_each(|text| {
            PyErr::warn(py, &py.get_type::<InputWarning>(), &CString::new(text)?, 2)
        })
    }
}
