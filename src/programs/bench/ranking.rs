//! Ranking the entries by the geometric mean of their speed-ups.
//!
//! Every speed-up has the same baseline, so the geometric mean of the times gives the same order.
//! That is what is compared here, which also works where the baseline was dropped.

use std::collections::BTreeMap;

use super::contestant::ContestantRole;
use super::report::{Standing, Timing, Workload};
use super::statistics::{Interval, Times, geometric_mean};

/// The times of one contestant that was timed on every input.
pub(crate) struct Overall<'a> {
    /// Its timing on the first input, which says who it is.
    pub first: &'a Timing,
    /// The geometric mean of its medians.
    seconds: f64,
    /// For each round that it ran on every input, the geometric mean of those times.
    rounds: Times,
    /// The geometric mean of the inputs' lengths.
    bytes: f64,
}

impl<'a> Overall<'a> {
    /// Every contestant that was timed on all of `workloads`, with the fastest first.
    pub fn of_all(workloads: &'a [Workload]) -> Vec<Self> {
        let timed_first = workloads.first().map_or(&[][..], |workload| &workload.results);
        let mut all: Vec<Self> =
            timed_first.iter().filter_map(|first| Self::of(first, workloads)).collect();
        all.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        all
    }

    fn of(first: &'a Timing, workloads: &[Workload]) -> Option<Self> {
        let mut timings = Vec::new();
        for workload in workloads {
            timings.push(workload.results.iter().find(|timing| timing.index == first.index)?);
        }
        let round_count = timings.iter().map(|timing| timing.timed_runs.len()).min()?;
        let mean_of_round = |round: usize| {
            geometric_mean(timings.iter().map(|timing| timing.timed_runs[round].wall_seconds))
        };
        Some(Self {
            first,
            seconds: geometric_mean(timings.iter().map(|timing| timing.median_seconds)),
            rounds: Times::new((0..round_count).map(mean_of_round)),
            bytes: geometric_mean(workloads.iter().map(|workload| workload.bytes as f64)),
        })
    }

    pub fn bytes_per_second(&self) -> f64 {
        self.bytes / self.seconds
    }

    /// From its speed in its slowest round to that in its fastest, in bytes per second.
    pub fn speed_range(&self) -> Interval {
        let seconds = self.rounds.range().including(self.seconds);
        Interval { low: self.bytes / seconds.high, high: self.bytes / seconds.low }
    }

    pub fn speedup_over(&self, other: &Self) -> f64 {
        other.seconds / self.seconds
    }

    fn interval_over(&self, other: &Self) -> Option<Interval> {
        let interval = self.rounds.speedup_interval(&other.rounds)?;
        Some(interval.including(self.speedup_over(other)))
    }

    /// A single run shows no noise, and is then taken at its word.
    fn can_be_told_from(&self, other: &Self) -> bool {
        self.interval_over(other).is_none_or(|interval| !interval.contains(1.0))
    }

    pub fn is_baseline(&self) -> bool {
        self.first.role == ContestantRole::Baseline
    }
}

/// The entries of `workloads`, from the fastest, and then those that were not timed on every input.
/// It is empty if there are fewer than two.
pub(crate) fn rank(workloads: &[Workload]) -> Vec<Standing> {
    let all = Overall::of_all(workloads);
    let baseline = all.iter().find(|overall| overall.is_baseline());
    let entries: Vec<&Overall> = all.iter().filter(|overall| overall.first.is_entry).collect();

    let mut standings = Vec::new();
    for (entry, rank) in entries.iter().zip(ranks_of(&entries, 1)) {
        let other_baseline = if entry.is_baseline() { None } else { baseline };
        standings.push(Standing {
            rank: Some(rank),
            name: entry.first.name.clone(),
            speedup: baseline.map(|baseline| entry.speedup_over(baseline)),
            speedup_interval: other_baseline.and_then(|baseline| entry.interval_over(baseline)),
            bytes_per_second: Some(entry.bytes_per_second()),
            reason: None,
            index: entry.first.index,
        });
    }

    standings.extend(unranked(workloads));
    if standings.len() < 2 { Vec::new() } else { standings }
}

/// The rank of each of `entries`, which are sorted by time and start at `first_rank`.
fn ranks_of(entries: &[&Overall], first_rank: usize) -> Vec<usize> {
    let Some(index) = start_of_lower_rank(entries) else { return vec![first_rank; entries.len()] };
    let mut ranks = ranks_of(&entries[..index], first_rank);
    ranks.extend(ranks_of(&entries[index..], first_rank + index));
    ranks
}

/// Where to divide `entries`. It is `None` if no two of them can be told apart.
fn start_of_lower_rank(entries: &[&Overall]) -> Option<usize> {
    let later = 1..entries.len();
    let clear_gap =
        later.clone().find(|&index| entries[index].can_be_told_from(entries[index - 1]));
    if clear_gap.is_some() {
        return clear_gap;
    }

    // A noisy entry may be too close to call against two others that differ from each other.
    let differs_from_a_faster_one = |index: usize| {
        entries[..index].iter().any(|faster| entries[index].can_be_told_from(faster))
    };
    if !later.clone().any(differs_from_a_faster_one) {
        return None;
    }
    let gap_before = |index: usize| entries[index - 1].speedup_over(entries[index]);
    later.max_by(|&one, &other| gap_before(one).total_cmp(&gap_before(other)))
}

/// Each entry that was dropped, with the first reason for that.
fn unranked(workloads: &[Workload]) -> Vec<Standing> {
    let mut by_index = BTreeMap::new();
    for dropped in workloads.iter().flat_map(|workload| &workload.dropped) {
        if dropped.is_entry {
            by_index.entry(dropped.index).or_insert_with(|| Standing {
                rank: None,
                name: dropped.name.clone(),
                speedup: None,
                speedup_interval: None,
                bytes_per_second: None,
                reason: Some(dropped.reason.clone()),
                index: dropped.index,
            });
        }
    }
    by_index.into_values().collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::jobs::check::Verdict;
    use crate::programs::bench::contestant::{Contestant, Work};
    use crate::programs::bench::report::Dropped;
    use crate::programs::judge::attempt::{Attempt, RunOutcome};

    /// A contestant's name, and its usual milliseconds on each input. At 0 it is dropped. The one
    /// called `naive` is the baseline, and the others are entries.
    type Row = (&'static str, [u64; 2]);

    /// Nine runs, which lie within 4% of `milliseconds`.
    fn runs(milliseconds: u64) -> Vec<Attempt> {
        let run = |percent| Attempt {
            wall_time: Duration::from_micros(milliseconds * 10 * percent),
            ..Attempt::of(RunOutcome::Checked(Verdict::ACCEPTED))
        };
        (96..=104).map(run).collect()
    }

    fn workload(rows: &[Row], input: usize) -> Workload {
        let mut workload = Workload {
            name: String::new(),
            format: String::new(),
            fields: 1,
            bytes: 1_000_000,
            results: Vec::new(),
            dropped: Vec::new(),
            shape: String::new(),
            input: String::new(),
            no_speedup_because: None,
        };
        for (index, &(name, times)) in rows.iter().enumerate() {
            let is_entry = name != "naive";
            let role = if is_entry { ContestantRole::Candidate } else { ContestantRole::Baseline };
            let mut contestant =
                Contestant::new(name.to_owned(), role, None, Work::Excluded(String::new()));
            contestant.is_entry = is_entry;
            match times[input] {
                0 => workload.dropped.push(Dropped::new(&contestant, index, format!("at {input}"))),
                time => workload.results.push(Timing::new(&contestant, index, &runs(time), &[], 1)),
            }
        }
        workload
    }

    fn standings(rows: &[Row]) -> Vec<Standing> {
        rank(&[workload(rows, 0), workload(rows, 1)])
    }

    fn ranks(rows: &[Row]) -> Vec<String> {
        let describe = |standing: Standing| match standing.rank {
            Some(rank) => format!("{rank} {}", standing.name),
            None => format!("{} {}", standing.name, standing.reason.unwrap()),
        };
        standings(rows).into_iter().map(describe).collect()
    }

    #[test]
    fn the_order_follows_the_geometric_mean_and_not_the_sum() {
        let rows = [("naive", [400, 4000]), ("even", [100, 1000]), ("uneven", [10, 2500])];
        assert_eq!(ranks(&rows), ["1 uneven", "2 even"]);
        let speedups: Vec<f64> =
            standings(&rows).iter().map(|entry| entry.speedup.unwrap()).collect();
        assert!(
            (speedups[0] - 8.0).abs() < 1e-9 && (speedups[1] - 4.0).abs() < 1e-9,
            "{speedups:?}"
        );
    }

    #[test]
    fn entries_that_cannot_be_told_apart_share_a_rank() {
        let rows = [("d", [300, 300]), ("b", [200, 200]), ("c", [202, 202]), ("a", [100, 100])];
        assert_eq!(ranks(&rows), ["1 a", "2 b", "2 c", "4 d"]);
    }

    #[test]
    fn small_steps_do_not_join_entries_that_can_be_told_apart() {
        assert_eq!(ranks(&[("b", [102, 102]), ("c", [106, 106])]), ["1 b", "1 c"]);

        let rows = [("a", [100, 100]), ("b", [102, 102]), ("c", [106, 106]), ("d", [108, 108])];
        assert_eq!(ranks(&rows), ["1 a", "1 b", "3 c", "3 d"]);
    }

    #[test]
    fn an_entry_that_was_dropped_comes_last_however_fast_it_was() {
        let rows = [("late", [1, 0]), ("never", [0, 0]), ("slow", [900, 900])];
        assert_eq!(ranks(&rows), ["1 slow", "late at 1", "never at 0"]);
    }

    #[test]
    fn without_the_baseline_there_are_ranks_and_no_speedups() {
        let rows = [("naive", [5, 0]), ("b", [20, 20]), ("a", [10, 10])];
        assert_eq!(ranks(&rows), ["1 a", "2 b"]);
        assert!(standings(&rows).iter().all(|standing| standing.speedup.is_none()));
    }

    #[test]
    fn one_entry_has_no_ranking() {
        assert!(standings(&[("naive", [5, 5]), ("only", [1, 1])]).is_empty());
    }
}
