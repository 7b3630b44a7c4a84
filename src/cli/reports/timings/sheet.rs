//! The report of `bench` as a CSV file, with a row for each program and input.

use crate::cli::reports::{mebibytes, sheet, text_cell};
use crate::model::error::Error;
use crate::programs::bench::report::{Report, Standing, Timing, Workload};

const COLUMNS: [&str; 23] = [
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
    "gb_per_second",
    "user_seconds",
    "system_seconds",
    "tested_bytes",
    "rank",
    "note",
];

pub(in crate::cli) fn csv(report: &Report) -> Result<Vec<u8>, Error> {
    let mut rows = vec![COLUMNS.map(str::to_owned).to_vec()];
    for workload in &report.workloads {
        for timing in &workload.results {
            rows.push(row(report, workload, timing).into());
        }
    }
    for standing in &report.ranking {
        let is_own = |timing: &Timing| timing.index == standing.index;
        if !report.workloads.iter().any(|workload| workload.results.iter().any(is_own)) {
            rows.push(row_of_untimed(standing).into());
        }
    }
    sheet(&rows)
}

/// The row of a program that is in the ranking, and was timed on no input.
fn row_of_untimed(standing: &Standing) -> [String; COLUMNS.len()] {
    COLUMNS.map(|column| match column {
        "program" => text_cell(&standing.name),
        "note" => note_cell(Some(standing)),
        _ => String::new(),
    })
}

fn note_cell(standing: Option<&Standing>) -> String {
    text_cell(standing.and_then(|standing| standing.reason.as_deref()).unwrap_or_default())
}

fn row(report: &Report, workload: &Workload, timing: &Timing) -> [String; COLUMNS.len()] {
    let standing = report.ranking.iter().find(|standing| standing.index == timing.index);
    let rank = standing.and_then(|standing| standing.rank);
    [
        text_cell(&workload.name),
        workload.bytes.to_string(),
        text_cell(&timing.name),
        timing.threads.map(|threads| threads.to_string()).unwrap_or_default(),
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
        format!("{:.6}", timing.bytes_per_second / 1e9),
        seconds_cell(timing.user_seconds),
        seconds_cell(timing.system_seconds),
        report.screened_bytes(&timing.name).map(|bytes| bytes.to_string()).unwrap_or_default(),
        rank.map(|rank| rank.to_string()).unwrap_or_default(),
        note_cell(standing),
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
