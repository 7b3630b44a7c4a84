//! What a benchmark measured, as data. `bench --json` prints these types as they are.

use serde::Serialize;

use super::contestant::{Contestant, ContestantRole};
use super::statistics::{Interval, Times};
use crate::model::error::Error;
use crate::pipeline::stream_thread_count;
use crate::programs::judge::attempt::Attempt;
use crate::simd::SimdLevel;

/// The maximum interquartile range of a steady time, as a share of its median.
const MAX_STEADY_SPREAD: f64 = 0.25;

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub fieldsweep_version: &'static str,
    pub machine: Machine,
    pub workloads: Vec<Workload>,
    /// The command line that repeats the benchmark.
    pub command: String,
    /// The name of the contestant that every speed-up is measured against.
    pub baseline: String,
    pub builds: Vec<BuildRecord>,
    /// When the benchmark ended, in RFC 3339 and UTC.
    pub date: String,
    /// The seed of the generated inputs and of the boundary tests.
    pub seed: u64,
    /// How far each of the user's programs came in the boundary tests, if it failed none.
    pub boundary_tests: Vec<BoundaryRecord>,
    /// The user's programs, from the fastest. It is empty unless there are two or more.
    pub ranking: Vec<Standing>,
}

impl Report {
    /// The length up to which the program called `name` has passed boundary tests in every format.
    pub fn screened_bytes(&self, name: &str) -> Option<u64> {
        let records = self.boundary_tests.iter().filter(|record| record.name == name);
        records.map(|record| record.max_bytes).min()
    }

    /// Whether the times of the contestant at `index` can be trusted on every input.
    pub fn is_steady(&self, index: usize) -> bool {
        let mut timings = self.workloads.iter().flat_map(|workload| &workload.results);
        timings.all(|timing| timing.index != index || timing.is_steady)
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Machine {
    pub cpu: Option<String>,
    pub os: &'static str,
    pub arch: &'static str,
    pub threads: usize,
    pub simd: &'static str,
}

impl Machine {
    /// Describes this machine. `wanted_threads` is the user's limit, where 0 is none.
    pub fn describe(wanted_threads: usize) -> Result<Self, Error> {
        Ok(Self {
            cpu: cpu_model(),
            os: std::env::consts::OS,
            arch: std::env::consts::ARCH,
            threads: stream_thread_count(wanted_threads),
            simd: SimdLevel::chosen()?.name,
        })
    }
}

/// The name of the CPU, where Linux gives one.
fn cpu_model() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = info.lines().find(|line| line.starts_with("model name"))?;
    let (_key, model) = line.split_once(':')?;
    Some(model.trim().to_owned())
}

/// How a contestant was built.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct BuildRecord {
    pub name: String,
    pub command: String,
    /// The version of the compiler or the interpreter, as it states that.
    pub compiler: Option<String>,
    /// False for a script, whose command only checks its syntax.
    #[serde(skip)]
    pub is_compiled: bool,
}

/// The boundary tests that a program passed before it was timed.
#[derive(Debug, Serialize)]
pub(crate) struct BoundaryRecord {
    pub name: String,
    pub passed: u64,
    /// The length of the longest of them.
    pub max_bytes: u64,
    /// False if the time or the memory limit left some of the tests out.
    pub is_complete: bool,
}

/// One entry's place in the ranking. Its figures are geometric means over all the inputs.
#[derive(Debug, Serialize)]
pub(crate) struct Standing {
    /// It is 1 for the fastest. Entries that share a rank make the next one skip, as in 1, 2, 2, 4.
    pub rank: Option<usize>,
    pub name: String,
    pub speedup: Option<f64>,
    pub speedup_interval: Option<Interval>,
    pub bytes_per_second: Option<f64>,
    /// Why it has no rank.
    pub reason: Option<String>,
    /// The contestant's index among all of them.
    #[serde(skip)]
    pub index: usize,
}

/// One input, and the times on it.
#[derive(Debug, Serialize)]
pub(crate) struct Workload {
    pub name: String,
    pub format: String,
    pub fields: u64,
    /// The length of the input's text, after decompression.
    pub bytes: u64,
    /// The fastest comes first.
    pub results: Vec<Timing>,
    /// The contestants that were first left out here. One that was too slow is left out of the
    /// larger sizes of this shape too, and any other of all later inputs.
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
    #[serde(skip)]
    pub is_entry: bool,
    /// The contestant's index among all of them.
    #[serde(skip)]
    pub index: usize,
}

impl Dropped {
    pub(super) fn new(contestant: &Contestant, index: usize, reason: String) -> Self {
        Self { name: contestant.name.clone(), reason, is_entry: contestant.is_entry, index }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct TimedRun {
    pub wall_seconds: f64,
    pub user_seconds: f64,
    pub system_seconds: f64,
    pub memory_bytes: u64,
}

impl TimedRun {
    fn of(run: &Attempt) -> Self {
        Self {
            wall_seconds: run.wall_time.as_secs_f64(),
            user_seconds: run.cpu_time.saturating_sub(run.system_time).as_secs_f64(),
            system_seconds: run.system_time.as_secs_f64(),
            memory_bytes: run.memory,
        }
    }
}

/// The runs of one contestant on one input. Times are wall times, unless their name says CPU.
#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    /// The name of an engine or a program, or `copy`.
    pub name: String,
    /// It is `None` for a user's program.
    pub threads: Option<usize>,
    pub runs: usize,
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub bytes_per_second: f64,
    /// The baseline's median over this one, if the baseline was timed.
    pub speedup: Option<f64>,
    /// False where the runs differ too much for the median to be trusted.
    pub is_steady: bool,
    /// The median CPU time.
    pub cpu_seconds: f64,
    /// The medians of its two parts.
    pub user_seconds: f64,
    pub system_seconds: f64,
    /// The greatest peak memory of any run.
    pub memory_bytes: u64,
    /// The 99% interval of the speed-up. The baseline itself has none.
    pub speedup_interval: Option<Interval>,
    /// Whether that interval leaves out 1.
    pub differs_from_baseline: Option<bool>,
    /// Every run, in the order in which they were made.
    pub timed_runs: Vec<TimedRun>,
    #[serde(skip)]
    pub role: ContestantRole,
    #[serde(skip)]
    pub is_entry: bool,
    /// The contestant's index among all of them.
    #[serde(skip)]
    pub index: usize,
}

impl Timing {
    /// Sums up `runs`, of which there must be at least one. `baseline_runs` is empty if the
    /// baseline was dropped.
    pub(super) fn new(
        contestant: &Contestant,
        index: usize,
        runs: &[Attempt],
        baseline_runs: &[Attempt],
        bytes: u64,
    ) -> Self {
        let times = wall_times(runs);
        let range = times.range();
        let cpu_times = Times::new(runs.iter().map(|run| run.cpu_time.as_secs_f64()));
        let timed_runs: Vec<TimedRun> = runs.iter().map(TimedRun::of).collect();

        let mut speedup = None;
        let mut speedup_interval = None;
        if !baseline_runs.is_empty() {
            let baseline = wall_times(baseline_runs);
            speedup = Some(times.speedup(&baseline));
            if contestant.role != ContestantRole::Baseline {
                speedup_interval = times.speedup_interval(&baseline);
            }
        }

        Self {
            name: contestant.name.clone(),
            threads: contestant.threads,
            runs: runs.len(),
            median_seconds: times.median(),
            min_seconds: range.low,
            max_seconds: range.high,
            bytes_per_second: bytes as f64 / times.median(),
            speedup,
            is_steady: times.spread() <= MAX_STEADY_SPREAD,
            cpu_seconds: cpu_times.median(),
            user_seconds: Times::new(timed_runs.iter().map(|run| run.user_seconds)).median(),
            system_seconds: Times::new(timed_runs.iter().map(|run| run.system_seconds)).median(),
            memory_bytes: runs.iter().map(|run| run.memory).max().unwrap_or_default(),
            speedup_interval,
            differs_from_baseline: speedup_interval.map(|interval| !interval.contains(1.0)),
            timed_runs,
            role: contestant.role,
            is_entry: contestant.is_entry,
            index,
        }
    }
}

pub(super) fn wall_times(runs: &[Attempt]) -> Times {
    Times::new(runs.iter().map(|run| run.wall_time.as_secs_f64()))
}
