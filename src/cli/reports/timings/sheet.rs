//! The report of `bench` as a CSV file, with a row for each program and input.

use crate::cli::reports::{mebibytes, sheet, text_cell};
use crate::model::error::Error;
use crate::programs::bench::report::{Report, Timing, Workload};

const COLUMNS: [&str; 17] = [
    "workload",
    "bytes",
    "program",
    "threads",
    "runs",
    "wall_seconds",
    "cpu_seconds",
    "memory_mib",
    "speedup",
    "steady",
    "input",
    "baseline",
    "shape",
    "min_seconds",
    "max_seconds",
    "speedup_low",
    "speedup_high",
];

pub(in crate::cli) fn csv(report: &Report) -> Result<Vec<u8>, Error> {
    let mut rows = vec![COLUMNS.map(str::to_owned).to_vec()];
    for workload in &report.workloads {
        for timing in &workload.results {
            rows.push(row(report, workload, timing).into());
        }
    }
    sheet(&rows)
}

fn row(report: &Report, workload: &Workload, timing: &Timing) -> [String; COLUMNS.len()] {
    [
        text_cell(&workload.name),
        workload.bytes.to_string(),
        text_cell(&timing.name),
        timing.threads.to_string(),
        timing.runs.to_string(),
        seconds_cell(timing.median_seconds),
        seconds_cell(timing.cpu_seconds),
        mebibytes(timing.memory_bytes),
        ratio_cell(timing.speedup),
        timing.is_steady.to_string(),
        text_cell(&workload.input),
        text_cell(&report.baseline),
        text_cell(&workload.shape),
        seconds_cell(timing.min_seconds),
        seconds_cell(timing.max_seconds),
        ratio_cell(timing.speedup_interval.map(|interval| interval.low)),
        ratio_cell(timing.speedup_interval.map(|interval| interval.high)),
    ]
}

fn seconds_cell(seconds: f64) -> String {
    format!("{seconds:.6}")
}

fn ratio_cell(ratio: Option<f64>) -> String {
    match ratio {
        Some(ratio) => format!("{ratio:.4}"),
        None => String::new(),
    }
}
