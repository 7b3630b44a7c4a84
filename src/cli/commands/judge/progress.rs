//! The progress bar of `judge`, while programs run.

use crate::cli::console::Console;
use crate::cli::meter::{ProgressMeter, Unit};
use crate::corpus::Test;
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress, SharedProgress};

/// A set with a larger test than this is counted in bytes, so that the bar moves within a test.
const MAX_BYTES_OF_A_STEP: u64 = 64 << 20;

/// A bar that advances in *steps*, which are the tests of one program, or the programs of a class.
pub(super) struct GradingProgress {
    steps: Vec<Step>,
    counts_bytes: bool,
    _meter: ProgressMeter,
}

struct Step {
    /// What it adds to the bar: its bytes, or else 1.
    len: u64,
    observer: Observer,
}

impl GradingProgress {
    pub fn of_programs(count: usize, console: &Console) -> Self {
        Self::new(Unit::Steps("programs"), vec![1; count], console)
    }

    pub fn of_tests(tests: &[Test], console: &Console) -> Self {
        let lens: Vec<u64> = tests.iter().map(|test| test.input.estimated_len()).collect();
        if lens.iter().any(|&len| len > MAX_BYTES_OF_A_STEP) {
            return Self::new(Unit::Bytes, lens, console);
        }
        Self::new(Unit::Steps("tests"), vec![1; tests.len()], console)
    }

    fn new(unit: Unit, lens: Vec<u64>, console: &Console) -> Self {
        let meter = console.meter(unit);
        let total = Some(lens.iter().copied().fold(0, u64::saturating_add));
        let bar = meter.observer();
        // The bar never cancels a job.
        let _ = bar.report(Progress { done: 0, total });

        let whole = SharedProgress::new(total, &bar);
        let steps = lens.into_iter().map(|len| Step { len, observer: whole.part() }).collect();
        Self { steps, counts_bytes: matches!(unit, Unit::Bytes), _meter: meter }
    }

    /// The observer of the bytes that have been checked of the test with this `index`.
    pub fn observer_of_test(&self, index: usize) -> Observer {
        if self.counts_bytes { self.steps[index].observer.clone() } else { Observer::default() }
    }

    /// Counts all of the step with this `index` as done.
    pub fn finish_step(&self, index: usize) -> Result<(), Error> {
        let Some(step) = self.steps.get(index) else { return Ok(()) };
        step.observer.report_or_cancel(Progress { done: step.len, total: None })
    }
}
