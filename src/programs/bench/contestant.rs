//! One row of a benchmark: a program, and what earlier inputs have shown of its speed.

use std::time::Duration;

use crate::corpus::Entry;
use crate::model::error::Error;
use crate::programs::build::built::Built;
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::Attempt;

/// What a contestant does with an input.
pub(crate) enum Work {
    /// It solves the input, and every output is checked.
    Solve(Box<Built>),
    /// It copies the input, which gives the floor for the other times.
    Copy(Box<Built>),
    /// It is never run, for this reason. It could not be built, or it has been found wrong.
    Excluded(String),
}

/// Why a contestant is in a benchmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ContestantRole {
    /// Every speed-up is measured against it.
    Baseline,
    /// `--min-speedup` applies to it.
    Candidate,
    /// It is shown only for comparison.
    Reference,
}

pub(crate) struct Contestant {
    pub name: String,
    pub role: ContestantRole,
    /// Whether it is one of the user's programs, which are ranked.
    pub is_entry: bool,
    /// The number of threads that it is told to use, for the report. That of a user's program is
    /// not known.
    pub threads: Option<usize>,
    work: Work,
    /// Set once it has been too slow on the current shape.
    cutoff: Option<Cutoff>,
    /// Its time on each input of the current shape so far.
    earlier_times: Vec<EarlierTime>,
}

/// The size from which a contestant is no longer run.
struct Cutoff {
    bytes: u64,
    reason: String,
}

#[derive(Clone, Copy)]
struct EarlierTime {
    bytes: u64,
    wall_time: Duration,
}

impl Contestant {
    pub fn new(name: String, role: ContestantRole, threads: Option<usize>, work: Work) -> Self {
        Self { name, role, is_entry: false, threads, work, cutoff: None, earlier_times: Vec::new() }
    }

    /// The program that it runs, unless it only copies or is excluded.
    pub(super) fn solver(&self) -> Option<&Built> {
        match &self.work {
            Work::Solve(program) => Some(program),
            Work::Copy(_) | Work::Excluded(_) => None,
        }
    }

    /// Leaves it out of every later input, whatever its shape and size.
    pub(super) fn exclude(&mut self, reason: String) {
        self.work = Work::Excluded(reason);
    }

    pub(super) fn why_excluded(&self) -> Option<&str> {
        match &self.work {
            Work::Excluded(reason) => Some(reason),
            Work::Solve(_) | Work::Copy(_) => None,
        }
    }

    /// Runs it once on an `input` of this many `bytes`.
    pub(super) fn run(&self, judge: &Judge, input: &Entry, bytes: u64) -> Result<Attempt, Error> {
        match &self.work {
            Work::Solve(program) => judge.attempt(program, input),
            Work::Copy(program) => judge.attempt_copy(program, input, bytes),
            Work::Excluded(_) => Ok(Attempt::compile_error(Vec::new())),
        }
    }

    /// Forgets what the inputs so far have shown, since the next ones have another shape.
    pub(super) fn start_shape(&mut self) {
        self.cutoff = None;
        self.earlier_times.clear();
    }

    pub(super) fn record_time(&mut self, bytes: u64, wall_time: Duration) {
        self.earlier_times.push(EarlierTime { bytes, wall_time });
    }

    /// Leaves it out of this shape's inputs of `bytes` or more. Files of one folder are often of
    /// about one size, so those up to a tenth smaller are left out too.
    pub(super) fn drop_from(&mut self, bytes: u64, reason: String) {
        self.cutoff = Some(Cutoff { bytes: bytes - bytes / 10, reason });
    }

    /// Why it is not run on an input of `bytes`, if it is not.
    pub(super) fn why_dropped_at(&self, bytes: u64) -> Option<&str> {
        if let Some(reason) = self.why_excluded() {
            return Some(reason);
        }
        match &self.cutoff {
            Some(cutoff) if bytes >= cutoff.bytes => Some(&cutoff.reason),
            _ => None,
        }
    }

    /// The seconds that it is expected to take for `bytes`, if that is past its time limit.
    pub(super) fn expected_overrun(&self, judge: &Judge, bytes: u64) -> Option<f64> {
        let program = self.solver()?;
        let limits = judge.runner_for(bytes).limits_for(&program.executable);
        let time_limit = match limits.cpu_time {
            Some(cpu_time) => cpu_time.min(limits.wall_time),
            None => limits.wall_time,
        };

        let expected = self.expected_seconds(bytes)?;
        if expected > time_limit.as_secs_f64() { Some(expected) } else { None }
    }

    /// The seconds that `bytes` would take, on the line through the last two sizes.
    ///
    /// One size cannot tell start-up time from work, and nor can two that are close together, so
    /// those predict nothing.
    fn expected_seconds(&self, bytes: u64) -> Option<f64> {
        let [.., small, large] = *self.earlier_times else { return None };
        if large.bytes < 2 * small.bytes {
            return None;
        }

        let added_seconds = large.wall_time.saturating_sub(small.wall_time).as_secs_f64();
        let added_bytes = (large.bytes - small.bytes).max(1);
        let seconds_per_byte = added_seconds / added_bytes as f64;
        let further_bytes = bytes.saturating_sub(large.bytes);
        Some(large.wall_time.as_secs_f64() + seconds_per_byte * further_bytes as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_up_time_is_not_taken_to_grow_with_the_input() {
        let name = "slow to start".to_owned();
        let mut contestant =
            Contestant::new(name, ContestantRole::Candidate, None, Work::Excluded(String::new()));

        contestant.record_time(1000, Duration::from_millis(500));
        assert_eq!(contestant.expected_seconds(1_000_000), None);

        contestant.record_time(2000, Duration::from_millis(625));
        assert_eq!(contestant.expected_seconds(10_000), Some(1.625));
    }
}
