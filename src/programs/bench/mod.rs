//! The timing loop of a benchmark.
//!
//! A *contestant* is anything that is timed: an engine, a user's program or a plain copy. Each is a
//! process that runs from file to file. A *shape* is a group of inputs that differ only in size,
//! and a [`Workload`] is the record of the times on one input.
//!
//! An *entry* is one of the user's programs. Entries go through `screening` before they are timed,
//! and `ranking` afterwards.

pub(crate) mod contestant;
pub(crate) mod input;
pub(crate) mod ranking;
pub(crate) mod report;
pub(crate) mod screening;
pub(crate) mod series;
pub(crate) mod shortfalls;
pub(crate) mod statistics;

use std::collections::HashMap;
use std::time::Duration;

use self::contestant::{Contestant, ContestantRole};
use self::input::BenchInput;
use self::report::{Dropped, Timing, Workload, wall_times};
use self::statistics::MIN_RUNS_FOR_INTERVAL;
use super::judge::Judge;
use super::judge::attempt::Attempt;
use crate::corpus::Entry;
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};
use crate::read::ReadOptions;

/// Unless the user gives a number of runs, a contestant has at most this many on each input.
const MAX_RUNS: usize = 60;
/// It stops earlier once its runs have taken this long together.
const TIME_BUDGET: Duration = Duration::from_secs(3);
/// It also stops once it has this many runs, if the error of their median is small.
const RUNS_IF_STEADY: usize = 15;
/// A small error is below about this share of the median.
const SMALL_ERROR: f64 = 0.015;
/// The round that warms the caches, and is not timed.
const WARM_UP_ROUND: usize = 0;

pub(crate) struct Bench {
    pub judge: Judge,
    pub contestants: Vec<Contestant>,
    /// The number of timed runs of each contestant on each input, if the user gives one.
    pub runs: Option<usize>,
    pub failures: Vec<FailedContestant>,
    /// The contestants that have been left out, and that no workload has named yet.
    pub newly_dropped: Vec<Dropped>,
    /// Why each contestant that failed a run is excluded, by its index.
    pub exclusions: HashMap<usize, String>,
    pub observer: Observer,
}

/// A contestant that failed, other than by being slow.
pub(crate) struct FailedContestant {
    pub name: String,
    pub attempt: Attempt,
    /// The name of the boundary test that it failed, if it was one.
    pub boundary_test: Option<String>,
}

/// What has been measured on one input so far.
struct Measurements<'a> {
    input: &'a Entry,
    /// The length of the input's text.
    bytes: u64,
    /// The timed runs of each contestant, by its index. One that is dropped has none.
    runs: Vec<Vec<Attempt>>,
}

impl Bench {
    /// Adds a contestant. If it has failed in an earlier format, it stays excluded.
    pub fn add(&mut self, mut contestant: Contestant) {
        let index = self.contestants.len();
        if let Some(reason) = self.exclusions.get(&index) {
            contestant.exclude(reason.clone());
        } else if let Some(reason) = contestant.why_excluded() {
            self.newly_dropped.push(Dropped::new(&contestant, index, reason.to_owned()));
        }
        self.contestants.push(contestant);
    }

    /// Forgets who was too slow, since the next inputs have another shape.
    pub fn start_shape(&mut self) {
        for contestant in &mut self.contestants {
            contestant.start_shape();
        }
    }

    /// Times every contestant on `input`, which `about` describes. `inputs_done` counts the inputs
    /// before this one, out of all of them.
    pub fn time(
        &mut self,
        about: &BenchInput,
        input: &Entry,
        inputs_done: Progress,
    ) -> Result<Workload, Error> {
        let options =
            ReadOptions { observer: self.observer.warnings_only(), ..self.judge.read_options() };
        let summary = input.check_all(&options)?;

        let mut measured = Measurements {
            input,
            bytes: summary.bytes,
            runs: self.contestants.iter().map(|_| Vec::new()).collect(),
        };
        self.run_rounds(&mut measured, inputs_done)?;

        let results = self.timings(&measured);
        for timing in &results {
            let wall_time = Duration::from_secs_f64(timing.median_seconds);
            self.contestants[timing.index].record_time(summary.bytes, wall_time);
        }

        Ok(Workload {
            name: about.name.clone(),
            format: summary.format.to_string(),
            fields: summary.fields,
            bytes: summary.bytes,
            results,
            dropped: std::mem::take(&mut self.newly_dropped),
            shape: about.shape.clone(),
            input: about.origin.clone(),
            no_speedup_because: self.why_no_speedup(summary.bytes),
        })
    }

    /// The contestants take turns, so that a busy spell of the machine slows all alike.
    fn run_rounds(
        &mut self,
        measured: &mut Measurements,
        inputs_done: Progress,
    ) -> Result<(), Error> {
        let timed_rounds = self.runs.unwrap_or(MAX_RUNS);
        let rounds_per_input = timed_rounds as u64 + 1;

        for round in WARM_UP_ROUND..=timed_rounds {
            self.observer.report_or_cancel(Progress {
                done: inputs_done.done * rounds_per_input + round as u64,
                total: inputs_done.total.map(|inputs| inputs * rounds_per_input),
            })?;
            // Each round starts with another contestant, so that none always runs first.
            for turn in 0..self.contestants.len() {
                let index = (round + turn) % self.contestants.len();
                if self.needs_run(index, measured) {
                    self.take_turn(index, round, measured)?;
                }
            }
        }
        Ok(())
    }

    fn needs_run(&self, index: usize, measured: &Measurements) -> bool {
        if self.contestants[index].why_dropped_at(measured.bytes).is_some() {
            return false;
        }
        self.runs.is_some() || !are_enough(&measured.runs[index])
    }

    /// Runs the contestant at `index` once, and drops it if it fails or is too slow.
    fn take_turn(
        &mut self,
        index: usize,
        round: usize,
        measured: &mut Measurements,
    ) -> Result<(), Error> {
        let contestant = &self.contestants[index];
        let bytes = measured.bytes;
        if let Some(seconds) = contestant.expected_overrun(&self.judge, bytes) {
            let reason = format!("too slow: it would take about {seconds:.0} s");
            self.drop_as_too_slow(index, reason, measured);
            return Ok(());
        }

        let attempt = contestant.run(&self.judge, measured.input, bytes)?;
        if attempt.outcome.is_accepted() {
            if round != WARM_UP_ROUND {
                measured.runs[index].push(attempt);
            }
        } else if attempt.outcome.is_too_slow() {
            let reason = format!("too slow: {}", attempt.outcome);
            self.drop_as_too_slow(index, reason, measured);
        } else {
            let reason = format!("{} in run {}", attempt.outcome.verdict(), round + 1);
            let name = contestant.name.clone();
            self.exclude(index, reason, FailedContestant { name, attempt, boundary_test: None });
            measured.runs[index].clear();
        }
        Ok(())
    }

    /// Discards a contestant's runs on this input, and leaves it out of the larger ones.
    fn drop_as_too_slow(&mut self, index: usize, reason: String, measured: &mut Measurements) {
        let contestant = &mut self.contestants[index];
        measured.runs[index].clear();
        self.newly_dropped.push(Dropped::new(contestant, index, reason.clone()));
        contestant.drop_from(measured.bytes, reason);
    }

    /// Leaves a contestant that has failed out of all later inputs.
    fn exclude(&mut self, index: usize, mut reason: String, failure: FailedContestant) {
        let contestant = &mut self.contestants[index];
        let source_built = contestant.solver().filter(|built| built.language.is_some());
        if let Some(excuse) =
            source_built.and_then(|built| built.excuse_for_failure(&failure.attempt.stderr))
        {
            reason = format!("not run: {}", excuse.reason);
        }
        self.newly_dropped.push(Dropped::new(contestant, index, reason.clone()));
        contestant.exclude(reason.clone());
        self.exclusions.insert(index, reason);
        self.failures.push(failure);
    }

    fn baseline_index(&self) -> usize {
        let is_baseline = |contestant: &Contestant| contestant.role == ContestantRole::Baseline;
        self.contestants.iter().position(is_baseline).unwrap_or(0)
    }

    /// A timing for each contestant that was not dropped, with the fastest first.
    fn timings(&self, measured: &Measurements) -> Vec<Timing> {
        let baseline_runs = &measured.runs[self.baseline_index()];
        let mut timings = Vec::new();
        for (index, contestant) in self.contestants.iter().enumerate() {
            let runs = &measured.runs[index];
            if !runs.is_empty() {
                timings.push(Timing::new(contestant, index, runs, baseline_runs, measured.bytes));
            }
        }
        timings.sort_by(|first, second| first.median_seconds.total_cmp(&second.median_seconds));
        timings
    }

    fn why_no_speedup(&self, bytes: u64) -> Option<String> {
        let baseline = &self.contestants[self.baseline_index()];
        let why = baseline.why_dropped_at(bytes)?;
        Some(format!("the baseline, {}, was dropped ({why})", baseline.name))
    }
}

/// Whether a contestant needs no more `runs`, where the user has given no number.
fn are_enough(runs: &[Attempt]) -> bool {
    if runs.len() < MIN_RUNS_FOR_INTERVAL {
        return false;
    }
    let total_time: Duration = runs.iter().map(|run| run.wall_time).sum();
    if total_time >= TIME_BUDGET {
        return true;
    }

    let times = wall_times(runs);
    let error_of_median = times.spread() / (runs.len() as f64).sqrt();
    runs.len() >= RUNS_IF_STEADY && error_of_median < SMALL_ERROR
}
