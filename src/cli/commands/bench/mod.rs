//! `fieldsweep bench`

mod contestants;
mod inputs;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::cli::args::{self, ReadFormat};
use crate::cli::console::{BAD, Console, HEADING, Status};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::cli::reports::failure::{self, Audience};
use crate::cli::reports::{plot, timings};
use crate::cli::run_args::{self, FolderMeaning, RunArgs, RunDefaults};
use crate::corpus::Entry;
use crate::model::command_line::CommandLine;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::Progress;
use crate::output::Output;
use crate::programs::bench::Bench;
use crate::programs::bench::report::{Growth, Machine, Report};
use crate::programs::bench::workloads::{FieldShape, InputSource};
use crate::programs::run::folder::temporary_folder;

/// Time the naive and packed engines, and your own programs beside them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep bench --format detector --sizes 256MiB
  fieldsweep bench corpus --json

Compare your program with the usual C solution:
  fieldsweep bench --baseline solution --against mine.c --plot times.svg

Fail a build if a change makes a program slower:
  fieldsweep bench --baseline old.c --against old.c --against new.c \\
    --min-speedup 0.95")]
pub(in crate::cli) struct Args {
    /// Inputs to time, or folders of them [default: generated ones]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    /// Verify and time this source file, folder, zip, executable or command line too. It can be repeated
    #[arg(long, value_name = "PROGRAM")]
    against: Vec<OsString>,
    /// What speed-ups are over: naive, packed, solution (the printed C solution) or one of the PROGRAMs
    #[arg(long, value_name = "NAME", default_value = "naive")]
    baseline: OsString,
    /// The shapes to generate
    #[arg(long, value_name = "LIST", value_parser = args::one_of::<FieldShape>(), value_delimiter = ',', default_value = "judge", conflicts_with = "paths")]
    shapes: Vec<FieldShape>,
    /// The size of each generated input
    #[arg(long, visible_alias = "size", value_name = "BYTES", value_parser = args::bytes, value_delimiter = ',', default_value = "1MB,10MB,100MB", conflicts_with = "paths")]
    sizes: Vec<u64>,
    /// The timed runs of each program on each input [default: 5 to 60, as the noise needs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: Option<u16>,
    /// Fail unless every PROGRAM but the baseline, or else packed, has this speed-up in every table
    #[arg(long, value_name = "X", value_parser = speedup)]
    min_speedup: Option<f64>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Write the figures to FILE as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the tables to FILE as Markdown, with what it takes to repeat them
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Plot time against size in FILE, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

fn speedup(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&times: &f64| times > 0.0 && times.is_finite())
        .ok_or("expected a number above 0, such as 0.95")
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let meter = console.meter(Unit::Steps("steps"), false);
        let (folder, observer) = (temporary_folder()?, console.observer(&meter));
        let programs = run_args::programs(&self.against, &[], FolderMeaning::OneSubmission)?;
        let baseline = self.baseline_among(&programs)?;
        let inputs = self.inputs(folder.path(), console, &observer)?;
        // The outputs are opened first, so that a wrong path does not waste the runs.
        let create = |path: &Path| files::create(files::target(Some(path)), console.effort());
        let [csv, markdown, svg] = [&self.csv, &self.markdown, &self.plot]
            .map(|path| path.as_deref().map(create).transpose());
        let (csv, markdown, svg) = (csv?, markdown?, svg?);

        let judge = self.run.judge(Format::Uva, &RunDefaults::default(), console.threads)?;
        let mut bench = Bench {
            judge,
            contestants: Vec::new(),
            runs: self.runs.map(usize::from),
            failures: Vec::new(),
            observer,
        };
        let (mut workloads, mut builds, mut shortfalls) = (Vec::new(), Vec::new(), Vec::new());
        for (index, input) in inputs.iter().enumerate() {
            bench.judge.compare = input.compare;
            if index == 0 || input.format != bench.judge.format {
                bench.judge.format = input.format;
                self.enter(&mut bench, &programs, baseline, folder.path(), &mut builds)?;
            } else if input.shape != inputs[index - 1].shape {
                bench.start_shape();
            }
            let scratch = folder.path().join("generated");
            let entry = match &input.source {
                InputSource::Stored(entry) => entry.clone(),
                InputSource::Generated(generator) => {
                    // Replacing a file would make the disk busy during the runs.
                    _ = std::fs::remove_file(&scratch);
                    files::write_to(Output::path(&scratch)?, |output| generator.write(output))?;
                    Entry::on_disk(&input.name, &scratch)
                }
            };
            let workload = bench.time(
                input,
                &entry,
                Progress { done: index as u64, total: Some(inputs.len() as u64) },
            )?;
            shortfalls.extend(
                self.min_speedup.iter().flat_map(|&least| bench.shortfalls(&workload, least)),
            );
            workloads.push(workload);
        }
        drop(meter);

        let report = Report {
            fieldsweep_version: env!("CARGO_PKG_VERSION"),
            machine: Machine::describe(console.threads)?,
            command: CommandLine::for_report(
                ["fieldsweep".into()].into_iter().chain(std::env::args_os().skip(1)),
            )
            .to_string(),
            baseline: baseline.name(&programs),
            builds,
            growth: Growth::of(&workloads),
            workloads,
        };
        if self.json {
            console.say_json(&report)?
        } else {
            console.say(timings::tables(&report))?
        }
        for (name, attempt) in &bench.failures {
            console.inform(format_args!(
                "\n{HEADING}{name}{HEADING:#}\n{}",
                failure::attempt(attempt, Audience::User)
            ));
        }
        shortfalls
            .iter()
            .for_each(|line| console.inform(format_args!("{BAD}--min-speedup:{BAD:#} {line}")));
        let outputs = [
            csv.map(|output| output.with_bytes(&timings::csv(&report)?)),
            markdown.map(|output| output.with_bytes(timings::markdown(&report).as_bytes())),
            svg.map(|output| output.with_bytes(plot::svg(&report)?.as_bytes())),
        ];
        Output::finish_together(outputs.into_iter().flatten().collect::<Result<Vec<_>, _>>()?)?;
        Ok(Status::of_data(bench.failures.is_empty() && shortfalls.is_empty()))
    }
}
