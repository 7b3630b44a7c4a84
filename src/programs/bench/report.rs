//! What a benchmark measured, as data.

use serde::Serialize;

use super::statistics::{Times, growth_exponent};
use crate::model::error::Error;
use crate::pipeline::stream_thread_count;
use crate::programs::judge::attempt::Attempt;
use crate::simd::SimdLevel;

/// The widest interquartile range of a steady time, as a share of its median.
const WIDEST_SPREAD: f64 = 0.25;

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub fieldsweep_version: &'static str,
    pub machine: Machine,
    pub workloads: Vec<Workload>,
    /// The command line that repeats the run.
    pub command: String,
    pub baseline: String,
    pub builds: Vec<Build>,
    pub growth: Vec<Growth>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Machine {
    pub cpu: Option<String>,
    pub os: &'static str,
    pub arch: &'static str,
    pub threads: usize,
    pub simd: &'static str,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Build {
    pub name: String,
    pub command: String,
}

/// A program's time on one shape follows the size to this power.
#[derive(Debug, Serialize)]
pub(crate) struct Growth {
    pub shape: String,
    pub name: String,
    pub exponent: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Workload {
    pub name: String,
    pub format: String,
    pub fields: u64,
    /// Of text, after decompression.
    pub bytes: u64,
    pub results: Vec<Timing>,
    /// The programs that were not timed at this size, nor at any larger one of this shape.
    pub dropped: Vec<Dropped>,
    /// A generated shape, or the folder of a file.
    pub shape: String,
    /// The `gen` command that gives the input, or else its path.
    pub input: String,
    /// Why the baseline has no time here, so that there is no speed-up.
    pub no_speedup_because: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Dropped {
    pub name: String,
    pub reason: String,
}

/// Why a contestant is in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Baseline,
    /// `--min-speedup` applies to it.
    Candidate,
    Reference,
}

#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    /// An engine, `copy`, or a program.
    pub name: String,
    pub threads: usize,
    pub runs: usize,
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub bytes_per_second: f64,
    /// Over the baseline, if that was timed.
    pub speedup: Option<f64>,
    /// False where the runs differ too much for the median to be trusted.
    pub is_steady: bool,
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
    /// The baseline itself has none.
    pub speedup_interval: Option<[f64; 2]>,
    /// Whether that interval leaves out 1.
    pub differs_from_baseline: Option<bool>,
    #[serde(skip)]
    pub role: Role,
    /// Its place among the contestants.
    #[serde(skip)]
    pub index: usize,
}

impl Machine {
    pub fn describe(threads: usize) -> Result<Self, Error> {
        let cpu = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
            let line = info.lines().find(|line| line.starts_with("model name"))?;
            Some(line.split_once(':')?.1.trim().to_owned())
        });
        let (os, arch, simd) =
            (std::env::consts::OS, std::env::consts::ARCH, SimdLevel::chosen()?.name);
        Ok(Self { cpu, os, arch, threads: stream_thread_count(threads), simd })
    }
}

/// The timings of one contestant on one shape, each with the bytes of its input, from the smallest.
pub(crate) type Series<'a> = Vec<(u64, &'a Timing)>;

/// Each shape, with the series of each contestant that was timed on it.
pub(crate) fn by_shape(workloads: &[Workload]) -> Vec<(&str, Vec<Series<'_>>)> {
    let shapes = workloads.chunk_by(|a, b| a.shape == b.shape).map(|same| {
        let mut all: Series = same
            .iter()
            .flat_map(|workload| workload.results.iter().map(|timing| (workload.bytes, timing)))
            .collect();
        all.sort_by_key(|&(bytes, timing)| (timing.index, bytes));
        (&*same[0].shape, all.chunk_by(|a, b| a.1.index == b.1.index).map(<[_]>::to_vec).collect())
    });
    shapes.collect()
}

impl Growth {
    /// Of every contestant, on each shape that has three sizes or more.
    pub fn of(workloads: &[Workload]) -> Vec<Self> {
        let shapes = by_shape(workloads)
            .into_iter()
            .filter(|(_, all)| all.iter().any(|series| series.len() >= 3));
        let of_shape = |(shape, all): (&str, Vec<Series>)| {
            let growth = |series: &Series| {
                let points: Vec<_> =
                    series.iter().map(|(bytes, timing)| (*bytes, timing.median_seconds)).collect();
                Some(Self {
                    shape: shape.to_owned(),
                    name: series[0].1.name.clone(),
                    exponent: growth_exponent(&points)?,
                })
            };
            all.iter().filter_map(growth).collect::<Vec<_>>()
        };
        shapes.flat_map(of_shape).collect()
    }
}

impl Timing {
    /// There must be at least one of `runs`, and `baseline` must have one or none.
    pub(super) fn new(
        contestant: &super::Contestant,
        index: usize,
        runs: &[Attempt],
        baseline: &[Attempt],
        bytes: u64,
    ) -> Self {
        let wall =
            |runs: &[Attempt]| Times::new(runs.iter().map(|run| run.wall_time.as_secs_f64()));
        let (times, baseline) = (wall(runs), (!baseline.is_empty()).then(|| wall(baseline)));
        let (median_seconds, [min_seconds, max_seconds]) = (times.median(), times.range_without(0));

        let speedup_interval = baseline
            .as_ref()
            .filter(|_| contestant.role != Role::Baseline)
            .and_then(|baseline| times.speedup_interval(baseline));
        Self {
            name: contestant.name.clone(),
            threads: contestant.threads,
            runs: runs.len(),
            median_seconds,
            min_seconds,
            max_seconds,
            bytes_per_second: bytes as f64 / median_seconds,
            speedup: baseline.map(|baseline| baseline.median() / median_seconds),
            is_steady: times.spread() <= WIDEST_SPREAD,
            cpu_seconds: Times::new(runs.iter().map(|run| run.cpu_time.as_secs_f64())).median(),
            memory_bytes: runs.iter().map(|run| run.memory).max().unwrap_or_default(),
            speedup_interval,
            differs_from_baseline: speedup_interval.map(|[low, high]| !(low..=high).contains(&1.0)),
            role: contestant.role,
            index,
        }
    }
}
