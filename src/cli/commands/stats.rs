//! `fieldsweep stats`

use std::path::PathBuf;

use serde::Serialize;

use crate::cli::args::ReadFormat;
use crate::cli::console::{Console, HEADING, Status};
use crate::cli::file_queue::{FileQueue, FileReport, Item, JobContext};
use crate::cli::files;
use crate::cli::reports::{bar, table};
use crate::cli::wording::{self, json_line};
use crate::corpus::Entry;
use crate::model::error::Error;

use crate::jobs::solve::Solver;
use crate::jobs::stats::Stats;
use crate::model::summary::Summary;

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
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let sets = files::open_inputs(&self.paths, self.format.overrides(console)?, console)?;
        let inputs = FileQueue::new(&sets, console);
        let job = |item: &Item, context: &JobContext| {
            self.count(&item.test.input, &context.attach(&Solver::new()))
        };
        let tally = inputs.run(console, false, job)?;
        if inputs.has_folder {
            tally.summarise(console, ["read", "failed"]);
        }
        Ok(tally.status)
    }

    fn count(&self, source: &Entry, solver: &Solver) -> FileReport {
        let path = source.full_name();
        match source.with_input_by_full_name(|input| solver.stats(input)) {
            Ok(stats) if self.json => {
                FileReport::saying(Status::Success, json_line(&StatsLine::new(&path, &stats)))
            }
            Ok(stats) => FileReport::saying(Status::Success, report(&path, &stats)),
            Err(error) => {
                let line = serde_json::json!({ "path": path, "error": wording::json(&error) });
                FileReport::failed(&error, self.json.then(|| line.to_string()))
            }
        }
    }
}

/// What `--json` prints for one input.
#[derive(Serialize)]
struct StatsLine<'a> {
    path: &'a str,
    format: &'static str,
    fields: u64,
    cells: u64,
    bytes: u64,
    mines: u64,
    density: f64,
    rows: MinMax,
    cols: MinMax,
    hints: Option<Vec<u64>>,
}

#[derive(Serialize)]
struct MinMax {
    min: u64,
    max: u64,
}

impl<'a> StatsLine<'a> {
    fn new(path: &'a str, stats: &Stats) -> Self {
        Self {
            path,
            format: stats.summary.format.name(),
            fields: stats.summary.fields,
            cells: stats.summary.cells,
            bytes: stats.summary.bytes,
            mines: stats.mines,
            density: stats.density(),
            rows: MinMax { min: *stats.rows.start(), max: *stats.rows.end() },
            cols: MinMax { min: *stats.cols.start(), max: *stats.cols.end() },
            hints: stats.all_hints(),
        }
    }
}

fn report(name: &str, stats: &Stats) -> String {
    let Stats { summary: Summary { format, fields, cells, bytes, .. }, mines, rows, cols, .. } =
        stats;
    let mut text = format!(
        "{HEADING}{name}{HEADING:#}\n  format:  {format}\n  fields:  {fields}\n  \
         cells:   {cells}\n  bytes:   {bytes}\n  mines:   {mines}\n  \
         density: {:.4}\n  rows:    {}..{}\n  cols:    {}..{}",
        stats.density(),
        rows.start(),
        rows.end(),
        cols.start(),
        cols.end(),
    );
    if let Some(hints) = stats.all_hints() {
        let most = hints.iter().copied().fold(1, u64::max) as f64;
        let row = |(&times, hint): (&u64, u8)| {
            vec![format!("    {hint}"), times.to_string(), bar(times as f64 / most)]
        };
        text += &format!(
            "\n  hints:\n{}",
            table(&hints.iter().zip(0..).map(row).collect::<Vec<_>>(), &[0, 2])
        );
    }
    text
}
