//! `fieldsweep bench`: its flags, and the steps from inputs and programs to a report.

mod build_log;
mod contestants;
mod inputs;
mod names;
mod outputs;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use self::build_log::BuildLog;
use self::contestants::Lineup;
use self::names::Baseline;
use self::outputs::ReportFiles;
use crate::cli::args::{self, ReadFormat};
use crate::cli::console::{BAD, Console, HEADING, wrap};
use crate::cli::meter::Unit;
use crate::cli::program_args::{FolderMeaning, list_programs};
use crate::cli::reports::class::summary;
use crate::cli::reports::failure::{self, Audience};
use crate::cli::reports::timings;
use crate::cli::run_args::{RunArgs, RunDefaults};
use crate::cli::status::Status;
use crate::model::command_line::CommandLine;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::{Observer, Progress};
use crate::model::text::escape_path;
use crate::programs::bench::input::{BenchInput, FieldShape};
use crate::programs::bench::ranking::rank;
use crate::programs::bench::report::{BoundaryRecord, Machine, Report, Workload};
use crate::programs::bench::screening::Screening;
use crate::programs::bench::shortfalls::shortfalls;
use crate::programs::bench::{Bench, FailedContestant};
use crate::programs::build::builder::Confinement;
use crate::programs::build::program::{Program, holds_sources};
use crate::programs::class::{ClassReader, Reading};
use crate::programs::run::folder::temporary_folder;

/// Time the naive and packed engines, and your own programs beside them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep bench --format detector --sizes 256MiB
  fieldsweep bench corpus --json

Compare your program with the usual C solution:
  fieldsweep bench --baseline solution --against mine.c --plot times.svg

Rank a folder of entries:
  fieldsweep bench --entries contest --markdown ranking.md --plot ranking.svg

Fail a build if a change makes a program slower:
  fieldsweep bench --baseline old.c --against old.c --against new.c \\
    --min-speedup 0.95")]
pub(in crate::cli) struct Args {
    /// Inputs to time, or folders or recipes of them [default: generated ones]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    /// Verify and time this source file, folder, zip, executable or command line too. It can be
    /// repeated
    #[arg(long, value_name = "PROGRAM")]
    against: Vec<OsString>,
    /// Verify, time and rank each submission in this folder or zip, which is read as a class
    #[arg(long, value_name = "CLASS")]
    entries: Option<PathBuf>,
    /// How the names in CLASS say who handed in what [default: as the names show]
    #[arg(long, value_name = "KIND", value_parser = args::one_of::<Reading>(), requires = "entries")]
    class: Option<Reading>,
    /// Time the programs without running the boundary tests on them first
    #[arg(long)]
    no_stress: bool,
    /// The random seed of the generated inputs and of the boundary tests
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// What speed-ups are over: naive, packed, solution (the printed C solution) or one of the
    /// PROGRAMs
    #[arg(long, value_name = "NAME", default_value = "naive")]
    baseline: OsString,
    /// The shapes to generate
    #[arg(long, value_name = "LIST", value_parser = args::one_of::<FieldShape>())]
    #[arg(value_delimiter = ',', default_value = "judge", conflicts_with = "paths")]
    shapes: Vec<FieldShape>,
    /// The size of each generated input
    #[arg(long, visible_alias = "size", value_name = "BYTES", value_parser = args::bytes)]
    #[arg(value_delimiter = ',', default_value = "1MB,10MB,100MB", conflicts_with = "paths")]
    sizes: Vec<u64>,
    /// The timed runs of each program on each input [default: 5 to 60, as the noise needs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: Option<u16>,
    /// Fail unless every PROGRAM but the baseline, or else packed, has this speed-up in every
    /// table
    #[arg(long, value_name = "X", value_parser = parse_speedup)]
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
    /// Draw a chart in FILE, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

fn parse_speedup(text: &str) -> Result<f64, &'static str> {
    match text.parse::<f64>() {
        Ok(speedup) if speedup > 0.0 && speedup.is_finite() => Ok(speedup),
        _ => Err("expected a number above 0, such as 0.95"),
    }
}

/// What came of timing all the inputs.
#[derive(Default)]
struct Findings {
    workloads: Vec<Workload>,
    builds: BuildLog,
    boundary_tests: Vec<BoundaryRecord>,
    /// A sentence for each time that `--min-speedup` was not reached.
    shortfalls: Vec<String>,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let meter = console.meter(Unit::Steps("steps"));
        let observer = console.observer(&meter);
        let folder = temporary_folder()?;
        let scratch = folder.path();

        let programs = self.programs(console, &observer)?;
        let baseline = Baseline::named(&self.baseline, &programs)?;
        let inputs = inputs::list(&self, scratch, threads, console, &observer)?;
        // The outputs are opened first, so that a wrong path does not waste the runs.
        let files = ReportFiles::create(&self, threads)?;

        let confinement = self.run.confinement(Confinement::Submissions, &programs, console);
        let lineup =
            Lineup { programs: &programs, baseline, run_args: &self.run, confinement, scratch };
        let mut bench = self.empty_bench(threads, observer)?;
        let findings = self.time_all(&inputs, &lineup, &mut bench, scratch)?;
        drop(meter);

        let report = Report {
            fieldsweep_version: env!("CARGO_PKG_VERSION"),
            machine: Machine::describe(threads)?,
            command: own_command_line(),
            baseline: baseline.name(&programs),
            builds: findings.builds.records,
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            seed: self.seed,
            boundary_tests: findings.boundary_tests,
            ranking: rank(&findings.workloads),
            workloads: findings.workloads,
        };
        // The failures come first, so that the report ends with the ranking.
        self.print_failures(&bench.failures, console);
        if !bench.failures.is_empty()
            && let Some(input) = inputs.iter().find(|input| input.is_past_judges_limits())
        {
            console.warn(format_args!(
                "the generated inputs have larger fields, or more of them, than the judge of {} \
                 gives; to keep to its limits, give files as PATH",
                input.format
            ));
        }
        if self.json {
            console.say_json(&report)?;
        } else {
            console.say(timings::terminal(&report))?;
        }
        for shortfall in &findings.shortfalls {
            console.inform(format_args!("{BAD}--min-speedup:{BAD:#} {shortfall}"));
        }
        files.write(&report)?;

        let is_sound = bench.failures.is_empty() && findings.shortfalls.is_empty();
        let mut status = Status::of_data(is_sound && !findings.builds.has_unrun_entry);
        for error in &findings.builds.system_errors {
            status = status.max(console.report_error(error));
        }
        Ok(status)
    }

    /// The programs of `--against`, and then those of `--entries`.
    fn programs(&self, console: &Console, observer: &Observer) -> Result<Vec<Program>, Error> {
        let mut programs =
            list_programs(&self.against, &[], FolderMeaning::OneSubmission)?.programs;
        let Some(path) = &self.entries else { return Ok(programs) };
        if !holds_sources(path) {
            let error = Error::usage("--entries: expected a folder or a zip of submissions");
            return Err(error.in_file(&*escape_path(path)));
        }

        let reader = ClassReader { reading: self.class, outputs: &self.outputs() };
        let list = list_programs(&[path.into()], &[], FolderMeaning::Class(reader, observer))?;
        for class in &list.classes {
            console.inform_unless_quiet(summary::of_class(class));
        }
        programs.extend(list.programs);
        Ok(programs)
    }

    /// The files that are asked for.
    fn outputs(&self) -> Vec<&Path> {
        [&self.csv, &self.markdown, &self.plot]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
            .collect()
    }

    fn print_failures(&self, failures: &[FailedContestant], console: &Console) {
        for FailedContestant { name, attempt, boundary_test } in failures {
            let mut paragraphs = vec![failure::attempt(attempt, Audience::User)];
            if let Some(test) = boundary_test {
                let advice = format!(
                    "That is the boundary test {test} (seed {}). \
                     `fieldsweep stress` shrinks such a failure, and names its cause.",
                    self.seed
                );
                paragraphs.push(wrap(&advice, 0));
            }
            console
                .inform(format_args!("{HEADING}{name}{HEADING:#}\n{}\n", paragraphs.join("\n\n")));
        }
    }

    /// A benchmark without contestants. Each input will set the judge's format and comparison.
    fn empty_bench(&self, threads: usize, observer: Observer) -> Result<Bench, Error> {
        let mut judge = self.run.judge(Format::Uva, &RunDefaults::default(), threads)?;
        // On generated sizes the limit stays fixed, so that a slow program is soon dropped.
        if !self.paths.is_empty() {
            judge.time_per_megabyte = self.run.time_per_megabyte(&RunDefaults::default());
        }
        let tests_and_entries = self.paths.iter().chain(&self.entries).map(PathBuf::as_path);
        for path in tests_and_entries.chain(self.outputs()) {
            judge.runner.hide(path);
        }
        Ok(Bench {
            judge,
            contestants: Vec::new(),
            runs: self.runs.map(usize::from),
            failures: Vec::new(),
            newly_dropped: Vec::new(),
            exclusions: HashMap::new(),
            observer,
        })
    }

    fn time_all(
        &self,
        inputs: &[BenchInput],
        lineup: &Lineup,
        bench: &mut Bench,
        scratch: &Path,
    ) -> Result<Findings, Error> {
        let mut findings = Findings::default();
        for (index, input) in inputs.iter().enumerate() {
            bench.judge.compare = input.compare;
            if index == 0 || input.format != bench.judge.format {
                // The engines and the printed solution are each made for one format.
                bench.judge.format = input.format;
                lineup.enter(bench, &mut findings.builds)?;
                if !self.no_stress && !lineup.programs.is_empty() {
                    let screening = Screening::for_inputs(inputs, &bench.judge, self.seed)?;
                    findings.boundary_tests.extend(bench.screen(&screening)?);
                }
            } else if input.shape != inputs[index - 1].shape {
                bench.start_shape();
            }

            let text = inputs::text_of(input, scratch)?;
            let inputs_done = Progress { done: index as u64, total: Some(inputs.len() as u64) };
            let workload = bench.time(input, &text, inputs_done)?;
            if let Some(min_speedup) = self.min_speedup {
                findings.shortfalls.extend(shortfalls(&bench.contestants, &workload, min_speedup));
            }
            findings.workloads.push(workload);
        }
        Ok(findings)
    }
}

/// The command line of this process, without the path by which the command was found.
fn own_command_line() -> String {
    let mut words = vec![OsString::from("fieldsweep")];
    words.extend(std::env::args_os().skip(1));
    CommandLine::for_report(words).to_string()
}
