//! Holding the contestants of a benchmark to a minimum speed-up.

use super::contestant::{Contestant, ContestantRole};
use super::report::Workload;

/// A sentence for each candidate that does not reach `min_speedup` on `workload`. Where there is no
/// candidate, the baseline is held to it.
pub(crate) fn shortfalls(
    contestants: &[Contestant],
    workload: &Workload,
    min_speedup: f64,
) -> Vec<String> {
    let has_candidate =
        contestants.iter().any(|contestant| contestant.role == ContestantRole::Candidate);
    let held_role =
        if has_candidate { ContestantRole::Candidate } else { ContestantRole::Baseline };

    let mut sentences = Vec::new();
    for (index, contestant) in contestants.iter().enumerate() {
        if contestant.role == held_role
            && let Some(why) = why_short(index, workload, min_speedup)
        {
            sentences.push(format!(
                "{} does not reach {min_speedup} on {}: {why}",
                contestant.name, workload.name
            ));
        }
    }
    sentences
}

/// Why the contestant at `index` does not reach `min_speedup`, if it does not.
fn why_short(index: usize, workload: &Workload, min_speedup: f64) -> Option<String> {
    let Some(timing) = workload.results.iter().find(|timing| timing.index == index) else {
        return Some("it was dropped".to_owned());
    };
    match timing.speedup {
        Some(speedup) if speedup >= min_speedup => None,
        Some(speedup) => Some(format!("its speed-up is {speedup:.3}")),
        None => workload.no_speedup_because.clone(),
    }
}
