//! Running a job of the library as Python expects: without the GIL, until Ctrl-C, and with
//! Python's own warnings and exceptions.

use std::ffi::CString;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{io, mem, thread};

use fieldsweep::{Error, ErrorKind, Format, Progress, Solver, Warning};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(fieldsweep, InputError);
pyo3::import_exception!(fieldsweep, InputWarning);

const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A warning points past the module's Python half, at the caller's own code.
const WARNING_STACK_LEVEL: i32 = 2;

/// Converts an error to `InputError`, `OSError` or `ValueError`, with any help in its message.
pub fn to_exception(error: Error) -> PyErr {
    let message = match error.help() {
        Some(help) => format!("{error}\nhelp: {help}"),
        None => error.to_string(),
    };
    match error.kind() {
        ErrorKind::Input => {
            InputError::new_err((message, error.line(), error.column(), error.field()))
        }
        ErrorKind::Io => match error.io_error().and_then(io::Error::raw_os_error) {
            // Given an `errno`, Python picks the subclass, such as `FileNotFoundError`.
            Some(errno) if cfg!(unix) => PyOSError::new_err((errno, message)),
            _ => PyOSError::new_err(message),
        },
        _ => PyValueError::new_err(message),
    }
}

/// The state that one call from Python shares with the library's callbacks, which have no GIL.
#[derive(Clone, Default)]
pub struct Job {
    is_cancelled: Arc<AtomicBool>,
    /// The warnings that have not been passed on to Python yet.
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Job {
    /// A progress callback that stops the work once this job is cancelled.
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

    /// A callback that keeps each warning for [`Self::emit_warnings`].
    pub fn on_warning(&self) -> impl Fn(&Warning) + Send + Sync + use<> {
        let warnings = Arc::clone(&self.warnings);
        move |warning| {
            warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_string());
        }
    }

    /// A solver with this job's callbacks.
    pub fn solver(&self, format: Option<Format>) -> Solver {
        Solver::new().format(format).on_progress(self.on_progress()).on_warning(self.on_warning())
    }

    /// Runs `work` without the GIL, and then emits its warnings, even if it has failed.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| self.run_on_another_thread(work));
        self.emit_warnings(py)?;
        result
    }

    /// Only the main thread sees Ctrl-C, so it waits while another thread does the work.
    fn run_on_another_thread<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            thread::Builder::new().spawn_scoped(scope, move || {
                // After Ctrl-C, nobody is waiting for the result.
                let _ = sender.send(work());
            })?;
            self.wait_for_result(&receiver)
        })
    }

    /// Waits for the work to end. If a signal handler raises an exception first, this cancels the
    /// work and returns that exception.
    fn wait_for_result<T>(&self, receiver: &Receiver<Result<T, Error>>) -> PyResult<T> {
        loop {
            match receiver.recv_timeout(SIGNAL_POLL_INTERVAL) {
                Ok(result) => return result.map_err(to_exception),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the job stopped without a result"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(interruption) = Python::attach(|py| py.check_signals()) {
                self.is_cancelled.store(true, Ordering::Relaxed);
                return Err(interruption);
            }
        }
    }

    /// Passes the warnings so far on to Python. It fails if a filter there makes them errors.
    pub fn emit_warnings(&self, py: Python) -> PyResult<()> {
        for text in self.take_warnings() {
            let category = py.get_type::<InputWarning>();
            PyErr::warn(py, &category, &CString::new(text)?, WARNING_STACK_LEVEL)?;
        }
        Ok(())
    }

    fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        mem::take(&mut warnings)
    }
}
