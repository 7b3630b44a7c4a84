//! Timing a user's programs beside the engines, all as processes under the one runner.

use std::time::Duration;

use super::bench::{Dropped, Timing, Workload, is_enough};
use super::compile::Built;
use super::judge::{Attempt, Judge};

use crate::dataset::test_set::Entry;
use crate::error::Error;
use crate::progress::{Observer, Progress};
use crate::read::Reader;

pub(crate) struct Entrant {
    pub name: String,
    pub threads: usize,
    /// `None` once it has dropped out.
    pub program: Option<Built>,
    /// The input's bytes and the wall time, at each size so far.
    pub earlier_runs: Vec<(u64, Duration)>,
}

pub(crate) struct Race<'a> {
    pub judge: &'a Judge,
    /// The first is the one that speed-ups are measured against.
    pub entrants: Vec<Entrant>,
    /// The entrants that failed, other than by being slow.
    pub failures: Vec<(String, Attempt)>,
    pub observer: &'a Observer,
}

/// The runs of one entrant on one input.
#[derive(Default)]
struct Runs {
    wall_times: Vec<Duration>,
    cpu_times: Vec<Duration>,
    memory: u64,
}

impl Race<'_> {
    /// Verifies each entrant's output for `input`, and then times them in turn. Inputs must come
    /// from the smallest to the largest. This is input `index` of `total`.
    pub fn run(
        &mut self,
        name: String,
        input: &Entry,
        index: usize,
        total: usize,
    ) -> Result<Workload, Error> {
        let summary =
            input.with_input(|input| Reader::open(input, &self.judge.options())?.skim())?;
        let limits = self.judge.runner.limits;
        let limit = limits.cpu_time.unwrap_or(limits.wall_time).min(limits.wall_time);
        let (mut dropped, mut runs, count) = (Vec::new(), Vec::new(), self.entrants.len());
        for (place, entrant) in self.entrants.iter_mut().enumerate() {
            self.observer.advance(Progress {
                done: (index * count + place) as u64,
                total: Some((total * count) as u64),
            })?;
            runs.push(Runs::default());
            let Some(program) = &entrant.program else { continue };
            let expected = extrapolate(&entrant.earlier_runs, summary.bytes);
            let reason = if expected > limit.as_secs_f64() {
                format!("too slow: it would take about {expected:.0} s")
            } else {
                let attempt = self.judge.attempt(program, input)?;
                if attempt.outcome.is_accepted() {
                    entrant.earlier_runs.push((summary.bytes, attempt.wall_time));
                    continue;
                }
                let reason = if attempt.outcome.is_too_slow() {
                    format!("too slow: {}", attempt.outcome)
                } else {
                    attempt.outcome.name().to_owned()
                };
                self.failures.extend(
                    (!attempt.outcome.is_too_slow()).then(|| (entrant.name.clone(), attempt)),
                );
                reason
            };
            dropped.push(Dropped { name: entrant.name.clone(), reason });
            entrant.program = None;
        }
        while self
            .entrants
            .iter()
            .zip(&runs)
            .any(|(entrant, runs)| entrant.program.is_some() && !is_enough(&runs.wall_times))
        {
            for (entrant, runs) in self
                .entrants
                .iter_mut()
                .zip(&mut runs)
                .filter(|(_, runs)| !is_enough(&runs.wall_times))
            {
                let Some(program) = &entrant.program else { continue };
                let attempt = self.judge.attempt(program, input)?;
                runs.wall_times.push(attempt.wall_time);
                runs.cpu_times.push(attempt.cpu_time);
                runs.memory = runs.memory.max(attempt.memory);
                if !attempt.outcome.is_accepted() {
                    let reason =
                        format!("it passed at first, and then got {}", attempt.outcome.name());
                    dropped.push(Dropped { name: entrant.name.clone(), reason });
                    entrant.program = None;
                    self.failures.extend(
                        (!attempt.outcome.is_too_slow()).then(|| (entrant.name.clone(), attempt)),
                    );
                }
            }
        }
        let timing = |(entrant, runs): (&Entrant, Runs)| Timing {
            cpu_seconds: Some(Timing::new(String::new(), 0, runs.cpu_times, 0).median_seconds),
            memory_bytes: Some(runs.memory),
            ..Timing::new(entrant.name.clone(), entrant.threads, runs.wall_times, summary.bytes)
        };
        let results = self
            .entrants
            .iter()
            .zip(runs)
            .filter(|(entrant, _)| entrant.program.is_some())
            .map(timing)
            .collect();
        Ok(Workload::new(name, summary, results, dropped))
    }
}

/// The seconds that `bytes` would take, on the line through the last two runs. One run cannot tell
/// start-up time from work, so it predicts nothing.
fn extrapolate(runs: &[(u64, Duration)], bytes: u64) -> f64 {
    let [.., (small, quick), (large, slow)] = *runs else { return 0.0 };
    let per_byte =
        slow.saturating_sub(quick).as_secs_f64() / large.saturating_sub(small).max(1) as f64;
    slow.as_secs_f64() + per_byte * bytes.saturating_sub(large) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_up_time_is_not_taken_to_grow_with_the_input() {
        let runs = [(1000, Duration::from_millis(500)), (2000, Duration::from_millis(625))];
        assert_eq!(extrapolate(&runs[..1], 1_000_000), 0.0);
        assert_eq!(extrapolate(&runs, 10_000), 1.625);
    }
}
