//! The one timing loop. Every contestant is a process that runs from file to file.

pub(crate) mod report;
pub(crate) mod statistics;
pub(crate) mod workloads;

use std::time::Duration;

use self::report::{Dropped, Role, Timing, Workload};
use self::statistics::{RUNS_FOR_INTERVAL, Times};
use self::workloads::BenchInput;
use super::build::built::Built;
use super::judge::Judge;
use super::judge::attempt::Attempt;
use crate::corpus::Entry;
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};
use crate::read::{ReadOptions, Reader};

/// Unless the user gives a number of runs, each contestant has enough for an interval. It has more until it has
/// had [`TIME_EACH`], or [`USUAL_RUNS`] that agree well.
const USUAL_RUNS: usize = 15;
const MOST_RUNS: usize = 60;
const TIME_EACH: Duration = Duration::from_secs(3);
/// Runs agree well when the error of their median is about this share of it.
const SMALL_ERROR: f64 = 0.015;

pub(crate) enum Method {
    /// It copies its input, so its output is not checked.
    Copy(Box<Built>),
    /// It runs as a process, from file to file, and every output is checked.
    Program(Box<Built>),
    /// A program that could not be built.
    Unbuilt,
}

pub(crate) struct Contestant {
    pub name: String,
    threads: usize,
    method: Method,
    pub role: Role,
    /// For the current shape: the bytes from which it is not run, and why.
    dropped: Option<(u64, String)>,
    /// The input's bytes and the wall time, at each size of that shape so far.
    earlier: Vec<(u64, Duration)>,
}

impl Contestant {
    pub fn new(name: impl ToString, threads: usize, method: Method) -> Self {
        Self {
            name: name.to_string(),
            threads,
            method,
            role: Role::Reference,
            dropped: None,
            earlier: Vec::new(),
        }
    }

    fn why_dropped_at(&self, bytes: u64) -> Option<&str> {
        match (&self.method, &self.dropped) {
            (Method::Unbuilt, _) => Some("compile error"),
            (_, Some((from, reason))) if bytes >= *from => Some(reason),
            _ => None,
        }
    }

    /// The seconds that `bytes` would take, on the line through the last two sizes. One size cannot
    /// tell start-up time from work, so it predicts nothing.
    fn expected_seconds(&self, bytes: u64) -> f64 {
        let [.., (small, quick), (large, slow)] = *self.earlier else { return 0.0 };
        if large < 2 * small {
            return 0.0;
        }
        let per_byte =
            slow.saturating_sub(quick).as_secs_f64() / large.saturating_sub(small).max(1) as f64;
        slow.as_secs_f64() + per_byte * bytes.saturating_sub(large) as f64
    }
}

pub(crate) struct Bench {
    pub judge: Judge,
    pub contestants: Vec<Contestant>,
    /// The timed runs of each contestant on each input, if the user gives a number.
    pub runs: Option<usize>,
    /// The programs that failed, other than by being slow.
    pub failures: Vec<(String, Attempt)>,
    pub observer: Observer,
}

impl Bench {
    /// Forgets who was too slow, since the next inputs have another shape.
    pub fn start_shape(&mut self) {
        self.contestants
            .iter_mut()
            .for_each(|contestant| (contestant.dropped, contestant.earlier) = Default::default());
    }

    /// Verifies each contestant on `input`, which is also its warm-up. Then they take turns, so that a busy
    /// spell slows all alike. `before` counts the inputs that have been timed, and all of them.
    pub fn time(
        &mut self,
        about: &BenchInput,
        input: &Entry,
        before: Progress,
    ) -> Result<Workload, Error> {
        let options =
            ReadOptions { observer: self.observer.warnings_only(), ..self.judge.read_options() };
        let summary = input.with_input(|input| Reader::open(input, &options)?.skim())?;
        let bytes = summary.bytes;
        let limit = |program: &Built| {
            let limits = self.judge.runner.limits_for(&program.executable);
            limits.cpu_time.unwrap_or(limits.wall_time).min(limits.wall_time).as_secs_f64()
        };
        let mut dropped = Vec::new();
        let mut runs: Vec<Vec<Attempt>> = self.contestants.iter().map(|_| Vec::new()).collect();
        // Round 0 is the warm-up, which is not timed.
        let last_round = self.runs.unwrap_or(MOST_RUNS);
        for round in 0..=last_round {
            let rounds = last_round as u64 + 1;
            self.observer.advance(Progress {
                done: before.done * rounds + round as u64,
                total: before.total.map(|total| total * rounds),
            })?;
            // Each round starts with another contestant, so that none always follows the same slow one.
            for index in (0..runs.len())
                .map(|turn| (turn + round) % self.contestants.len())
                .collect::<Vec<_>>()
            {
                let (contestant, runs) = (&mut self.contestants[index], &mut runs[index]);
                if contestant.why_dropped_at(bytes).is_some()
                    || (self.runs.is_none() && is_enough(runs))
                {
                    continue;
                }
                let (method, expected) = (&contestant.method, contestant.expected_seconds(bytes));
                let (from, reason) = if matches!(method, Method::Program(program) if expected > limit(program))
                {
                    (bytes, format!("too slow: it would take about {expected:.0} s"))
                } else {
                    let attempt = match method {
                        Method::Program(program) => self.judge.attempt(program, input)?,
                        Method::Copy(program) => self.judge.attempt_copy(program, input, bytes)?,
                        Method::Unbuilt => Attempt::compile_error(Vec::new()),
                    };
                    if attempt.outcome.is_accepted() {
                        runs.extend((round > 0).then_some(attempt));
                        continue;
                    } else if attempt.outcome.is_too_slow() {
                        (bytes, format!("too slow: {}", attempt.outcome))
                    } else {
                        let reason = format!("{} in run {}", attempt.outcome.verdict(), round + 1);
                        self.failures.push((contestant.name.clone(), attempt));
                        (0, reason)
                    }
                };
                dropped.push(Dropped { name: contestant.name.clone(), reason: reason.clone() });
                // Files of one folder are often of about one size.
                (contestant.dropped, *runs) = (Some((from - from / 10, reason)), Vec::new());
            }
        }
        let baseline = self
            .contestants
            .iter()
            .position(|contestant| contestant.role == Role::Baseline)
            .unwrap_or(0);
        let no_speedup_because = self.contestants[baseline].why_dropped_at(bytes).map(|why| {
            format!("the baseline, {}, was dropped ({why})", self.contestants[baseline].name)
        });
        let mut results = Vec::new();
        for (index, contestant) in
            self.contestants.iter_mut().enumerate().filter(|(index, _)| !runs[*index].is_empty())
        {
            let timing = Timing::new(contestant, index, &runs[index], &runs[baseline], bytes);
            contestant.earlier.push((bytes, Duration::from_secs_f64(timing.median_seconds)));
            results.push(timing);
        }
        let BenchInput { name, shape, origin, .. } = about.clone();
        Ok(Workload {
            name,
            format: summary.format.to_string(),
            fields: summary.fields,
            bytes,
            results,
            dropped,
            shape,
            input: origin,
            no_speedup_because,
        })
    }

    /// A sentence for each candidate whose speed-up on `workload` is not at least `least`. Where there is no
    /// candidate, the baseline is held to it.
    pub fn shortfalls(&self, workload: &Workload, least: f64) -> Vec<String> {
        let role = if self.contestants.iter().any(|contestant| contestant.role == Role::Candidate) {
            Role::Candidate
        } else {
            Role::Baseline
        };
        let shortfall = |(index, contestant): (usize, &Contestant)| {
            let why = match workload
                .results
                .iter()
                .find(|timing| timing.index == index)
                .map(|timing| timing.speedup)
            {
                Some(Some(speedup)) if speedup >= least => return None,
                Some(Some(speedup)) => format!("its speed-up is {speedup:.3}"),
                Some(None) => workload.no_speedup_because.clone()?,
                None => "it was dropped".to_owned(),
            };
            Some(format!("{} does not reach {least} on {}: {why}", contestant.name, workload.name))
        };
        self.contestants
            .iter()
            .enumerate()
            .filter(|(_, contestant)| contestant.role == role)
            .filter_map(shortfall)
            .collect()
    }
}

fn is_enough(runs: &[Attempt]) -> bool {
    let times = || runs.iter().map(|run| run.wall_time);
    let agree_well = || {
        Times::new(times().map(|time| time.as_secs_f64())).spread() / (runs.len() as f64).sqrt()
            < SMALL_ERROR
    };
    runs.len() >= RUNS_FOR_INTERVAL
        && (times().sum::<Duration>() >= TIME_EACH || (runs.len() >= USUAL_RUNS && agree_well()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_up_time_is_not_taken_to_grow_with_the_input() {
        let mut contestant = Contestant::new("slow to start", 1, Method::Unbuilt);
        contestant.earlier.push((1000, Duration::from_millis(500)));
        assert_eq!(contestant.expected_seconds(1_000_000), 0.0);
        contestant.earlier.push((2000, Duration::from_millis(625)));
        assert_eq!(contestant.expected_seconds(10_000), 1.625);
    }
}
