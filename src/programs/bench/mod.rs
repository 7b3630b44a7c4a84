//! The one timing loop. Its contestants are engines, in this process, or programs.

pub(crate) mod report;
pub(crate) mod workloads;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use self::report::{Dropped, Timing, Workload};
use super::attempt::{Attempt, Outcome};
use super::compile::Built;
use super::judge::Judge;
use crate::corpus::Entry;
use crate::engine::Engine;
use crate::jobs::check::Verdict;
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};
use crate::output::checksum::Checksum;
use crate::read::{ReadOptions, Reader};

/// Contestants take turns, so that a busy spell slows all alike. Each runs at least [`FEWEST_RUNS`]
/// times, and then until it has had [`TIME_EACH`].
const FEWEST_RUNS: usize = 3;
const MOST_RUNS: usize = 15;
const TIME_EACH: Duration = Duration::from_millis(800);

pub(crate) enum Method {
    /// It runs in this process, and its output is discarded.
    Engine(Engine),
    /// Only reading the text, through any decoder.
    Read,
    /// It runs as a process, from file to file, and every output is checked.
    Program(Built),
}

pub(crate) struct Contestant {
    name: String,
    threads: usize,
    /// It is `None` once the contestant has been dropped.
    method: Option<Method>,
    /// The input's bytes and the wall time, at each size so far.
    earlier: Vec<(u64, Duration)>,
}

impl Contestant {
    pub fn new(name: impl ToString, threads: usize, method: Method) -> Self {
        Self { name: name.to_string(), threads, method: Some(method), earlier: Vec::new() }
    }

    /// The seconds that `bytes` would take, on the line through the last two sizes. One size cannot
    /// tell start-up time from work, so it predicts nothing.
    fn expected_seconds(&self, bytes: u64) -> f64 {
        let [.., (small, quick), (large, slow)] = *self.earlier else { return 0.0 };
        let per_byte =
            slow.saturating_sub(quick).as_secs_f64() / large.saturating_sub(small).max(1) as f64;
        slow.as_secs_f64() + per_byte * bytes.saturating_sub(large) as f64
    }
}

pub(crate) struct Bench {
    pub judge: Judge,
    /// The first is the one that speed-ups are measured against.
    pub contestants: Vec<Contestant>,
    /// The programs that failed, other than by being slow.
    pub failures: Vec<(String, Attempt)>,
    pub observer: Observer,
}

impl Bench {
    /// Verifies each contestant on `input`, and then times them in turn. Inputs must come from the
    /// smallest to the largest. `before` counts the inputs that have been timed, and all of them.
    pub fn time(&mut self, input: &Entry, before: Progress) -> Result<Workload, Error> {
        let options =
            ReadOptions { observer: self.observer.warnings_only(), ..self.judge.options() };
        let summary = input.with_input(|input| Reader::open(input, &options)?.skim())?;
        let limits = self.judge.runner.limits;
        let limit = limits.cpu_time.unwrap_or(limits.wall_time).min(limits.wall_time);
        let (mut dropped, mut checksums) = (Vec::new(), Vec::new());
        let mut runs: Vec<Vec<Attempt>> = self.contestants.iter().map(|_| Vec::new()).collect();
        // Round 0 is the warm-up, which is not timed.
        for round in 0..=MOST_RUNS {
            let rounds = FEWEST_RUNS as u64 + 1;
            self.observer.advance(Progress {
                done: before.done * rounds + rounds.min(round as u64),
                total: before.total.map(|total| total * rounds),
            })?;
            for (contestant, runs) in self.contestants.iter_mut().zip(&mut runs) {
                let Some(method) = contestant.method.as_ref().filter(|_| !is_enough(runs)) else {
                    continue;
                };
                let expected = contestant.expected_seconds(summary.bytes);
                let reason = if matches!(method, Method::Program(_))
                    && expected > limit.as_secs_f64()
                {
                    format!("too slow: it would take about {expected:.0} s")
                } else {
                    let mut checksum =
                        (round == 0 && matches!(method, Method::Engine(_))).then(Checksum::default);
                    let attempt =
                        method.run(&self.judge, contestant.threads, input, checksum.as_mut())?;
                    checksums.extend(checksum.map(Checksum::hex));
                    if attempt.outcome.is_accepted() {
                        runs.extend((round > 0).then_some(attempt));
                        continue;
                    } else if attempt.outcome.is_too_slow() {
                        format!("too slow: {}", attempt.outcome)
                    } else {
                        let reason = format!("{} in run {}", attempt.outcome.name(), round + 1);
                        self.failures.push((contestant.name.clone(), attempt));
                        reason
                    }
                };
                dropped.push(Dropped { name: contestant.name.clone(), reason });
                contestant.method = None;
            }
            if checksums.iter().any(|checksum| *checksum != checksums[0]) {
                return Err(Error::engines_disagree().in_file(&*input.name()));
            }
        }
        let mut results = Vec::new();
        for (contestant, runs) in self.contestants.iter_mut().zip(runs) {
            let Some(method) = &contestant.method else { continue };
            let timing = Timing::new(
                &contestant.name,
                contestant.threads,
                &runs,
                matches!(method, Method::Program(_)),
                summary.bytes,
            );
            contestant
                .earlier
                .push((summary.bytes, Duration::from_secs_f64(timing.median_seconds)));
            results.push(timing);
        }
        Ok(Workload::new(input.name(), summary, results, dropped))
    }
}

fn is_enough(runs: &[Attempt]) -> bool {
    runs.len() >= FEWEST_RUNS && runs.iter().map(|run| run.wall_time).sum::<Duration>() >= TIME_EACH
}

impl Method {
    /// An engine's output goes into `checksum`, if there is one.
    fn run(
        &self,
        judge: &Judge,
        threads: usize,
        input: &Entry,
        checksum: Option<&mut Checksum>,
    ) -> Result<Attempt, Error> {
        let (start, mut discarded) = (Instant::now(), io::sink());
        let output: &mut (dyn Write + Send) =
            if let Some(checksum) = checksum { checksum } else { &mut discarded };
        match self {
            Self::Program(program) => return judge.attempt(program, input),
            Self::Read => input.with_input(|input| input.into_stream()?.copy_to(output))?,
            &Self::Engine(engine) => {
                let solver = Solver { options: ReadOptions { threads, ..judge.options() }, engine };
                input.with_input(|input| solver.solve(input, output))?;
            }
        }
        Ok(Attempt {
            wall_time: start.elapsed(),
            ..Attempt::of(Outcome::Checked(Verdict::ACCEPTED))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_up_time_is_not_taken_to_grow_with_the_input() {
        let mut contestant = Contestant::new("slow to start", 1, Method::Read);
        contestant.earlier.push((1000, Duration::from_millis(500)));
        assert_eq!(contestant.expected_seconds(1_000_000), 0.0);
        contestant.earlier.push((2000, Duration::from_millis(625)));
        assert_eq!(contestant.expected_seconds(10_000), 1.625);
    }
}
