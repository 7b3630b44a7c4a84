//! What a benchmark measured, as data.

use std::time::Duration;

use serde::Serialize;

use crate::model::error::Error;
use crate::model::summary::Summary;
use crate::pipeline::stream_thread_count;
use crate::programs::attempt::Attempt;
use crate::simd::SimdLevel;

/// The widest interquartile range of a steady time, as a share of its median.
const WIDEST_SPREAD: f64 = 0.25;

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub fieldsweep_version: &'static str,
    pub machine: Machine,
    pub workloads: Vec<Workload>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Machine {
    pub cpu: Option<String>,
    pub os: &'static str,
    pub arch: &'static str,
    pub threads: usize,
    pub simd: &'static str,
}

#[derive(Debug, Serialize)]
pub(crate) struct Workload {
    pub name: String,
    pub format: String,
    pub fields: u64,
    /// Of text, after decompression.
    pub bytes: u64,
    pub results: Vec<Timing>,
    /// The programs that were not timed at this size, nor at any larger one.
    pub dropped: Vec<Dropped>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Dropped {
    pub name: String,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    /// An engine, `read`, or a program.
    pub name: String,
    pub threads: usize,
    pub runs: usize,
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub bytes_per_second: f64,
    /// Over the naive engine on one thread.
    pub speedup: f64,
    /// False where the runs differ too much for the median to be trusted.
    pub is_steady: bool,
    /// These two are known only for what runs as a process.
    pub cpu_seconds: Option<f64>,
    pub memory_bytes: Option<u64>,
}

impl Report {
    pub fn new(threads: usize, workloads: Vec<Workload>) -> Result<Self, Error> {
        let cpu = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
            let line = info.lines().find(|line| line.starts_with("model name"))?;
            Some(line.split_once(':')?.1.trim().to_owned())
        });
        let (os, arch, simd) =
            (std::env::consts::OS, std::env::consts::ARCH, SimdLevel::chosen()?.name);
        let machine = Machine { cpu, os, arch, threads: stream_thread_count(threads), simd };
        Ok(Self { fieldsweep_version: env!("CARGO_PKG_VERSION"), machine, workloads })
    }
}

fn sorted_seconds(times: impl Iterator<Item = Duration>) -> Vec<f64> {
    let mut seconds: Vec<f64> = times.map(|time| time.as_secs_f64().max(1e-9)).collect();
    seconds.sort_by(f64::total_cmp);
    seconds
}

fn median(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

impl Timing {
    /// There must be at least one of `runs`.
    pub(super) fn new(
        name: &str,
        threads: usize,
        runs: &[Attempt],
        is_process: bool,
        bytes: u64,
    ) -> Self {
        let times = sorted_seconds(runs.iter().map(|run| run.wall_time));
        let (median_seconds, last, quarter) = (median(&times), times.len() - 1, times.len() / 4);
        Self {
            name: name.to_owned(),
            threads,
            runs: times.len(),
            median_seconds,
            min_seconds: times[0],
            max_seconds: times[last],
            bytes_per_second: bytes as f64 / median_seconds,
            speedup: 1.0,
            is_steady: (times[last - quarter] - times[quarter]) / median_seconds <= WIDEST_SPREAD,
            cpu_seconds: is_process
                .then(|| median(&sorted_seconds(runs.iter().map(|run| run.cpu_time)))),
            memory_bytes: runs.iter().map(|run| run.memory).max().filter(|_| is_process),
        }
    }
}

impl Workload {
    /// Speed-ups are over the first of `results`.
    pub(super) fn new(
        name: String,
        summary: Summary,
        mut results: Vec<Timing>,
        dropped: Vec<Dropped>,
    ) -> Self {
        let base = results.first().map_or(1.0, |timing| timing.median_seconds);
        results.iter_mut().for_each(|timing| timing.speedup = base / timing.median_seconds);
        let Summary { format_spec, fields, bytes, .. } = summary;
        Self { name, format: format_spec.to_string(), fields, bytes, results, dropped }
    }
}
