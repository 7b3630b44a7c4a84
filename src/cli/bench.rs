//! `fieldsweep bench`

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;

use super::args::{self, ReadFormat};
use super::console::{Console, HEADING, Status};
use super::files;
use super::meter::Unit;
use crate::error::Error;
use crate::programs::bench::{self, Bench, Machine, Report, Subject, Timing, Workload};
use crate::text::count;

/// The columns of the longest bar.
const BAR: usize = 20;

/// Time the naive and packed engines beside a plain read
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep bench
  fieldsweep bench --format detector --size 256MiB
  fieldsweep bench big.in --json")]
pub(super) struct Args {
    /// The input to time [default: tiny fields, judge-sized fields and one huge field]
    file: Option<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    /// The size of each generated workload [default: 32MiB]
    #[arg(long, value_name = "BYTES", value_parser = args::bytes, conflicts_with = "file")]
    size: Option<u64>,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let meter = console.meter(Unit::Steps("runs"), false);
        let bench = Bench {
            format: self.format.get(),
            threads: console.threads,
            observer: console.observer(&meter),
        };
        let report = match self.file.as_deref().map(|path| files::source(Some(path))) {
            Some(source) => bench.file(&Subject::new(source.name(), files::open_file(source)?)?)?,
            None => bench.generated(self.size.unwrap_or(bench::DEFAULT_SIZE))?,
        };
        drop(meter);
        if self.json {
            console.say_json(&report)?
        } else {
            console.say(tables(&report))?
        }
        Ok(Status::Success)
    }
}

fn tables(report: &Report) -> String {
    let Machine { cpu, os, arch, threads, simd } = &report.machine;
    let cpu = cpu.as_ref().map_or(String::new(), |cpu| format!("{cpu}, "));
    let machine = format!("{cpu}{arch} {os}, {}, {simd}", count(*threads, "thread"));
    let tables: Vec<String> = report.workloads.iter().map(table).collect();
    format!(
        "{machine}\nThe engines' outputs are identical. A plain read is the limit on one thread.\n\n{}",
        tables.join("\n\n")
    )
}

fn table(workload: &Workload) -> String {
    let Workload { name, format, fields, bytes, results } = workload;
    let fastest = results.iter().map(|timing| timing.speedup).fold(0.0, f64::max);
    let row = |timing: &Timing| {
        let Timing { name, threads, median_seconds, speedup, .. } = timing;
        let median = format!("{:.1?}", Duration::from_secs_f64(*median_seconds));
        let spread = (timing.max_seconds - timing.min_seconds) / median_seconds * 50.0;
        let rate = format!("{}/s", ByteSize(timing.bytes_per_second as u64).display().si());
        format!(
            "\n  {name:<6} {threads:>7} {median:>9} {:>7} {rate:>11} {speedup:>8.1}x  {}",
            format!("±{spread:.0}%"),
            bar(speedup / fastest)
        )
    };
    let heading = format!(
        "{HEADING}{name}{HEADING:#}: {format}, {}, {}",
        count(*fields, "field"),
        ByteSize(*bytes).display().si()
    );
    heading
        + "\n  engine threads    median  spread        rate  speed-up"
        + &results.iter().map(row).collect::<String>()
}

fn bar(share: f64) -> String {
    let eighths = ((share * (BAR * 8) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
