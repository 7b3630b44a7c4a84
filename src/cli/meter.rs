//! The progress bar.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::model::progress::{Observer, Progress};

/// Shorter work shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// The bar on the screen, which is hidden while a message is printed.
static CURRENT: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn set_current(bar: Option<ProgressBar>) {
    *CURRENT.lock().unwrap_or_else(PoisonError::into_inner) = bar;
}

/// Runs `print` with the bar off the screen.
pub(super) fn suspended<T>(print: impl FnOnce() -> T) -> T {
    let bar = CURRENT.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Bytes,
    /// By their plural name.
    Steps(&'static str),
}

impl Unit {
    fn style(self, has_total: bool) -> ProgressStyle {
        let template = match (self, has_total) {
            (Self::Bytes, true) => {
                "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left".to_owned()
            }
            (Self::Bytes, false) => {
                "{spinner} {bytes}, {bytes_per_sec}, {elapsed} so far".to_owned()
            }
            (Self::Steps(name), true) => {
                format!("{{wide_bar}} {{pos}} of {{len}} {name}, {{rate}}, {{eta}} left")
            }
            (Self::Steps(name), false) => {
                format!("{{spinner}} {{pos}} {name}, {{rate}}, {{elapsed}} so far")
            }
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{:.1}/s", state.per_sec());
        };
        ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .with_key("rate", rate)
    }
}

/// Shows a bar on a terminal once the work has taken long enough, and clears it when dropped.
pub(super) struct ProgressMeter(Option<Running>);

struct Running {
    observer: Observer,
    bar: ProgressBar,
    stop: mpsc::Sender<()>,
    ticker: JoinHandle<()>,
}

impl ProgressMeter {
    pub fn start(unit: Unit, wanted: bool) -> Self {
        if !wanted || !std::io::stderr().is_terminal() {
            return Self(None);
        }
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden())
            .with_style(unit.style(false));
        let (stop, stopped) = mpsc::channel();
        let (ticked, moved) = (bar.clone(), bar.clone());
        let ticker = std::thread::Builder::new().spawn(move || {
            if stopped.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                ticked.set_draw_target(ProgressDrawTarget::stderr());
                ticked.tick();
                while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    ticked.tick();
                }
            }
        });
        let on_progress = move |Progress { done, total }| {
            if total != moved.length() {
                moved.set_style(unit.style(total.is_some()));
                total.map_or_else(|| moved.unset_length(), |total| moved.set_length(total));
            }
            moved.set_position(done);
            ControlFlow::Continue(())
        };
        let observer = Observer { on_progress: Some(Arc::new(on_progress)), on_warning: None };
        set_current(Some(bar.clone()));
        Self(ticker.ok().map(|ticker| Running { observer, bar, stop, ticker }))
    }

    pub fn observer(&self) -> Observer {
        self.0.as_ref().map(|running| running.observer.clone()).unwrap_or_default()
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        if let Some(Running { bar, stop, ticker, .. }) = self.0.take() {
            drop(stop);
            let _ = ticker.join();
            bar.finish_and_clear();
            set_current(None);
        }
    }
}
