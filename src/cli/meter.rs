//! The progress bar.

use std::fmt;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::model::progress::{Observer, Progress};

/// Work that ends within this time shows no bar.
const DELAY_BEFORE_SHOWING: Duration = Duration::from_millis(500);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// The bar that is running, which must leave the screen while a message is printed.
static CURRENT_BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn current_bar() -> MutexGuard<'static, Option<ProgressBar>> {
    CURRENT_BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `print` with the bar off the screen.
pub(super) fn suspended<T>(print: impl FnOnce() -> T) -> T {
    // The bar is cloned so that the lock is not held while printing.
    let bar = current_bar().clone();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// What a progress bar counts.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Bytes,
    /// Things with this plural name, such as "tests".
    Steps(&'static str),
}

impl Unit {
    /// A bar and the time that is left, if the total is known, and otherwise a spinner.
    fn style(self, total: Option<u64>) -> ProgressStyle {
        let template = match (self, total) {
            (Self::Bytes, Some(_)) => {
                "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left".to_owned()
            }
            (Self::Bytes, None) => {
                "{spinner} {bytes}, {bytes_per_sec}, {elapsed} so far".to_owned()
            }
            (Self::Steps(name), Some(_)) => {
                format!("{{wide_bar}} {{pos}} of {{len}} {name}, {{rate}}, {{eta}} left")
            }
            (Self::Steps(name), None) => {
                format!("{{spinner}} {{pos}} {name}, {{rate}}, {{elapsed}} so far")
            }
        };
        ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .with_key("rate", write_rate)
    }
}

/// Fills in `{rate}` in a template.
fn write_rate(state: &ProgressState, out: &mut dyn fmt::Write) {
    let _ = write!(out, "{:.1}/s", state.per_sec());
}

/// Shows a bar on a terminal once the work has taken long enough, and clears it when dropped.
pub(super) struct ProgressMeter {
    running: Option<RunningBar>,
}

struct RunningBar {
    bar: ProgressBar,
    unit: Unit,
    /// Nothing is ever sent. Dropping this sender stops the drawing thread.
    stop: mpsc::Sender<()>,
    drawing_thread: JoinHandle<()>,
}

impl ProgressMeter {
    /// A meter that shows nothing.
    pub fn hidden() -> Self {
        Self { running: None }
    }

    /// Starts a meter. It is hidden if standard error is not a terminal, or if no thread can be
    /// started to draw it.
    pub fn start(unit: Unit) -> Self {
        if !io::stderr().is_terminal() {
            return Self::hidden();
        }
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden())
            .with_style(unit.style(None));

        let (stop, stop_receiver) = mpsc::channel();
        let bar_to_draw = bar.clone();
        let draw = move || draw_until_stopped(&bar_to_draw, &stop_receiver);
        let Ok(drawing_thread) = thread::Builder::new().spawn(draw) else {
            return Self::hidden();
        };

        *current_bar() = Some(bar.clone());
        Self { running: Some(RunningBar { bar, unit, stop, drawing_thread }) }
    }

    /// An observer that moves the bar, and ignores warnings.
    pub fn observer(&self) -> Observer {
        let Some(running) = &self.running else {
            return Observer::default();
        };
        let bar = running.bar.clone();
        let unit = running.unit;
        let on_progress = move |progress| {
            move_bar(&bar, unit, progress);
            ControlFlow::Continue(())
        };
        Observer { on_progress: Some(Arc::new(on_progress)), on_warning: None }
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        let Some(running) = self.running.take() else {
            return;
        };
        drop(running.stop);
        let _ = running.drawing_thread.join();
        running.bar.finish_and_clear();
        *current_bar() = None;
    }
}

/// Reveals `bar` after a delay, and then redraws it at intervals, so that its clock runs even while
/// the job makes no progress.
fn draw_until_stopped(bar: &ProgressBar, stop: &mpsc::Receiver<()>) {
    let is_stopped_within = |time| stop.recv_timeout(time) != Err(RecvTimeoutError::Timeout);
    if is_stopped_within(DELAY_BEFORE_SHOWING) {
        return;
    }
    bar.set_draw_target(ProgressDrawTarget::stderr());
    bar.tick();
    while !is_stopped_within(REDRAW_INTERVAL) {
        bar.tick();
    }
}

/// Shows `progress` on `bar`. A job may learn or revise its total as it goes.
fn move_bar(bar: &ProgressBar, unit: Unit, progress: Progress) {
    if progress.total != bar.length() {
        bar.set_style(unit.style(progress.total));
        match progress.total {
            Some(total) => bar.set_length(total),
            None => bar.unset_length(),
        }
    }
    bar.set_position(progress.done);
}
