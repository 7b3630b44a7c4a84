//! `fieldsweep stats`, which counts what inputs hold.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::Serialize;

use crate::cli::args::ReadFormat;
use crate::cli::console::{Console, HEADING};
use crate::cli::file_queue::{
    FileQueue, FileReport, JobContext, QueueRunner, QueuedTest, SummaryLabels,
};
use crate::cli::files;
use crate::cli::json::{ErrorJson, json_line};
use crate::cli::reports::{bar, table};
use crate::cli::status::Status;
use crate::corpus::Entry;
use crate::jobs::solve::Solver;
use crate::jobs::stats::Stats;
use crate::model::error::Error;

/// Count the fields, cells, mines and hints of inputs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep stats big.in.zst
  fieldsweep stats tests --json")]
pub(in crate::cli) struct Args {
    /// Inputs, or folders of files named X.in [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let overrides = self.format.load_overrides(console)?;
        let sets = files::open_inputs(&self.paths, overrides, console)?;

        let queue = FileQueue::new(&sets);
        let job = |queued: &QueuedTest, context: &JobContext| {
            self.count_file(&queued.test.input, context)
        };
        let counts = QueueRunner::new(console, threads).run(&queue, &job)?;

        if queue.has_folder {
            counts.print_summary(console, SummaryLabels { passed: "read", failed: "failed" });
        }
        Ok(counts.status)
    }

    fn count_file(&self, source: &Entry, context: &JobContext) -> FileReport {
        let path = &source.full_name();
        let solver = context.configure(Solver::new());
        match source.with_input_by_full_name(|input| solver.stats(input)) {
            Ok(stats) if self.json => {
                let line = StatsLine::new(path, &stats);
                FileReport::new(Status::Success).with_stdout(json_line(&line))
            }
            Ok(stats) => FileReport::new(Status::Success).with_stdout(stats_text(path, &stats)),
            Err(error) if self.json => {
                let line = ErrorLine { error: ErrorJson::new(&error), path };
                FileReport::failed(&error).with_stdout(json_line(&line))
            }
            Err(error) => FileReport::failed(&error),
        }
    }
}

fn stats_text(path: &str, stats: &Stats) -> String {
    let mut lines = vec![
        format!("{HEADING}{path}{HEADING:#}"),
        format!("  format:  {}", stats.summary.format),
        format!("  fields:  {}", stats.summary.fields),
        format!("  cells:   {}", stats.summary.cells),
        format!("  bytes:   {}", stats.summary.bytes),
        format!("  mines:   {}", stats.mines),
        format!("  density: {:.4}", stats.density()),
        format!("  rows:    {}..{}", stats.rows.start(), stats.rows.end()),
        format!("  cols:    {}..{}", stats.cols.start(), stats.cols.end()),
    ];
    if let Some(cells_by_hint) = stats.hint_counts() {
        lines.push("  hints:".to_owned());
        lines.push(hint_histogram(&cells_by_hint));
    }
    lines.join("\n")
}

/// A row for each hint, with the number of cells that have it and a bar of that length.
fn hint_histogram(cells_by_hint: &[u64]) -> String {
    // The divisor is at least 1, since an input that is full of mines has no hints.
    let max_cells = cells_by_hint.iter().copied().max().unwrap_or(0).max(1);

    let mut rows = Vec::new();
    for (hint, &cells) in cells_by_hint.iter().enumerate() {
        let share = cells as f64 / max_cells as f64;
        rows.push(vec![format!("    {hint}"), cells.to_string(), bar(share)]);
    }
    let left_aligned_columns = [0, 2];
    table(&rows, &left_aligned_columns)
}

/// What `--json` prints for an input that was read.
#[derive(Serialize)]
struct StatsLine<'a> {
    bytes: u64,
    cells: u64,
    cols: MinMax,
    density: f64,
    fields: u64,
    format: &'static str,
    /// The number of cells with each hint, from 0. It is `None` for a format without hints.
    hints: Option<Vec<u64>>,
    mines: u64,
    path: &'a str,
    rows: MinMax,
}

impl<'a> StatsLine<'a> {
    fn new(path: &'a str, stats: &Stats) -> Self {
        Self {
            bytes: stats.summary.bytes,
            cells: stats.summary.cells,
            cols: MinMax::of(&stats.cols),
            density: stats.density(),
            fields: stats.summary.fields,
            format: stats.summary.format.name(),
            hints: stats.hint_counts(),
            mines: stats.mines,
            path,
            rows: MinMax::of(&stats.rows),
        }
    }
}

#[derive(Serialize)]
struct MinMax {
    max: u64,
    min: u64,
}

impl MinMax {
    fn of(range: &RangeInclusive<u64>) -> Self {
        Self { max: *range.end(), min: *range.start() }
    }
}

/// What `--json` prints for an input that could not be read.
#[derive(Serialize)]
struct ErrorLine<'a> {
    error: ErrorJson<'a>,
    path: &'a str,
}
