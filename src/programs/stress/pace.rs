//! Predicting the time and the memory of a run, from the runs that have passed.
//!
//! A boundary test may be far larger than the inputs that the user's limits were meant for. A right
//! program may then pass those limits, and so may one that hangs. The prediction tells them apart.

use std::time::Duration;

use crate::programs::judge::attempt::Attempt;

/// A run is at fault for passing a limit only if it has also used this many times the time or the
/// memory that was predicted.
const TOLERANCE: u32 = 10;
/// Start-up takes most of a much smaller run, so only the runs on at least this share of the
/// largest test so far are used.
const MIN_SHARE_OF_LARGEST: f64 = 0.25;

/// What one run that passed has used, or what a run is expected to use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cost {
    pub wall_time: Duration,
    /// The peak resident set, in bytes.
    pub memory: u64,
}

impl Cost {
    pub fn tolerated_time(self) -> Duration {
        self.wall_time.saturating_mul(TOLERANCE)
    }

    pub fn tolerated_memory(self) -> u64 {
        self.memory.saturating_mul(TOLERANCE.into())
    }
}

struct PassedRun {
    /// The bytes of the input and of the answer together.
    bytes: u64,
    cost: Cost,
    cpu_time: Duration,
}

#[derive(Default)]
pub(super) struct Pace {
    passed: Vec<PassedRun>,
}

impl Pace {
    pub fn record(&mut self, bytes: u64, attempt: &Attempt) {
        let cost = Cost { wall_time: attempt.wall_time, memory: attempt.memory };
        self.passed.push(PassedRun { bytes, cost, cpu_time: attempt.cpu_time });
    }

    /// The greatest cost that any large run so far predicts for `bytes`, if costs grow in
    /// proportion. It is `None` before the first run.
    pub fn predict(&self, bytes: u64) -> Option<Cost> {
        let largest = self.passed.iter().map(|run| run.bytes).max()?;
        let mut greatest = Cost::default();
        for run in &self.passed {
            if (run.bytes as f64) < MIN_SHARE_OF_LARGEST * largest as f64 {
                continue;
            }
            let growth = (bytes as f64 / run.bytes.max(1) as f64).max(1.0);
            greatest.wall_time = greatest.wall_time.max(run.cost.wall_time.mul_f64(growth));
            greatest.memory = greatest.memory.max((run.cost.memory as f64 * growth) as u64);
        }
        Some(greatest)
    }

    /// The time that the runs have worked for. Other work on the machine lengthens a run's wall
    /// time, and threads add to its CPU time, so the lesser of the two counts.
    pub fn working_time(&self) -> Duration {
        self.passed.iter().map(|run| run.cost.wall_time.min(run.cpu_time)).sum()
    }

    pub fn slowest_pass(&self) -> Duration {
        self.passed.iter().map(|run| run.cost.wall_time).max().unwrap_or_default()
    }
}
