//! `fieldsweep bench`

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use bytesize::ByteSize;

use crate::cli::args::{self, ReadFormat};
use crate::cli::console::{Console, HEADING, Status};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::cli::reports::{failure, plot, timings};
use crate::cli::run_args::{self, RunArgs, Usual};
use crate::dataset::test_set::Entry;
use crate::error::Error;
use crate::format::FormatSpec;
use crate::io::output::{Endpoint, Output};
use crate::io::pipeline::stream_thread_count;
use crate::programs::bench::{self, Bench, Report, Subject};
use crate::programs::judge::Attempt;
use crate::programs::program::Program;
use crate::programs::race::{Entrant, Race};
use crate::programs::runner::temporary_folder;
use crate::read::{Input, Reader};

const SIZES: [u64; 3] = [1_000_000, 10_000_000, 100_000_000];

/// Time the naive and packed engines, and your own programs beside them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep bench
  fieldsweep bench --format detector --size 256MiB
  fieldsweep bench big.in --json
  fieldsweep bench --against sol.c --against sol.py --plot times.svg")]
pub(in crate::cli) struct Args {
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
    /// Verify and time this source file, executable or command line too. It can be repeated
    #[arg(long, value_name = "PROGRAM")]
    against: Vec<OsString>,
    /// The sizes at which programs are timed [default: 1MB,10MB,100MB]
    #[arg(long, value_name = "BYTES", value_parser = args::bytes, value_delimiter = ',', conflicts_with_all = ["file", "size"])]
    sizes: Vec<u64>,
    /// Write the figures to FILE as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Plot time against size in FILE, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let meter = console.meter(Unit::Steps("steps"), false);
        let bench = Bench {
            format: self.format.get(console)?,
            threads: console.threads,
            observer: console.observer(&meter),
        };
        let source = self.file.as_deref().map(|path| files::source(Some(path)));
        // The outputs are opened first, so that a wrong path does not waste the runs.
        let [csv, svg] = [&self.csv, &self.plot]
            .map(|path| path.as_deref().map(|path| files::target(Some(path))));
        source.map(|source| files::LEDGER.read(source)).transpose()?;
        let open = |target: Option<Endpoint>| {
            target.map(|target| files::create(target, console.effort())).transpose()
        };
        let (mut csv, mut svg) = (open(csv)?, open(svg)?);

        let is_race = !self.against.is_empty()
            || !self.sizes.is_empty()
            || (self.plot.is_some() && source.is_none());
        let (report, failures) = match source {
            _ if is_race => self.race(&bench, source, console)?,
            Some(source) => (
                bench
                    .file(&Subject { name: source.name(), file: files::open_stored(source)?.0 })?,
                Vec::new(),
            ),
            None => (bench.generated(self.size.unwrap_or(bench::DEFAULT_SIZE))?, Vec::new()),
        };
        drop(meter);
        if self.json {
            console.say_json(&report)?
        } else {
            console.say(timings::tables(&report, is_race))?
        }
        for (name, attempt) in &failures {
            console.inform(format_args!(
                "\n{HEADING}{name}{HEADING:#}\n{}",
                failure::attempt(attempt, failure::Audience::User)
            ));
        }
        csv.iter_mut().try_for_each(|output| {
            output.write_all(&timings::csv(&report)).map_err(Error::write)
        })?;
        svg.iter_mut().try_for_each(|output| {
            output.write_all(plot::svg(&report)?.as_bytes()).map_err(Error::write)
        })?;
        Output::finish_together(csv.into_iter().chain(svg))
            .map(|()| Status::of_data(failures.is_empty()))
    }

    /// Times the engines and the user's programs as processes. Also returns those that failed.
    fn race(
        &self,
        bench: &Bench,
        source: Option<Endpoint>,
        console: &Console,
    ) -> Result<(Report, Vec<(String, Attempt)>), Error> {
        let folder = temporary_folder()?;
        let (input, description) = (folder.path().join("input"), folder.path().join("format.toml"));
        let mut format = bench.format.unwrap_or(FormatSpec::UVA);
        if let Some(source) = source {
            files::write_to(Endpoint::Path(&input), console.effort(), |output| {
                files::open(source)?.into_stream()?.copy_to(output)
            })?;
            format = Reader::open(
                Input::path(&input)?.named(source.name()),
                &console.options(bench.format),
            )?
            .format();
        }
        Output::save(Endpoint::Path(&description), format.toml().as_bytes())?;
        let judge = self.run.judge(format, Usual::default(), console.threads)?;

        let mut race = Race {
            judge: &judge,
            entrants: Vec::new(),
            failures: Vec::new(),
            observer: &bench.observer,
        };
        let mut programs = Vec::new();
        for (engine, threads) in [("naive", 1), ("packed", stream_thread_count(console.threads))] {
            let flags = [
                "solve",
                "--quiet",
                "--engine",
                engine,
                "--threads",
                &threads.to_string(),
                "--format",
            ]
            .map(OsString::from);
            let files = judge
                .runner
                .files
                .iter()
                .flat_map(|name| [format!("./{name}.in"), format!("-o./{name}.out")])
                .map(OsString::from);
            let words = [run_args::own_path()?]
                .into_iter()
                .chain(flags)
                .chain([description.clone().into()])
                .chain(files);
            programs.push((
                Program { name: engine.to_owned(), ..Program::command(words.collect()) },
                threads,
            ));
        }
        programs.extend(
            run_args::programs(&self.against, &[], &bench.observer)?
                .into_iter()
                .map(|program| (program, 1)),
        );
        for (program, threads) in programs {
            match self.run.compiler(&judge).build(&program)? {
                Ok(built) => race.entrants.push(Entrant {
                    name: program.name,
                    threads,
                    program: Some(built),
                    earlier_runs: Vec::new(),
                }),
                Err(report) => race.failures.push((program.name, Attempt::compile_error(report))),
            }
        }

        if let Some(source) = source {
            let workload =
                race.run(source.name(), &Entry::on_disk(&source.name(), &input), 0, 1)?;
            return Ok((bench.report(vec![workload])?, race.failures));
        }
        let mut sizes = if self.sizes.is_empty() {
            self.size.map_or(SIZES.into(), |size| vec![size])
        } else {
            self.sizes.clone()
        };
        sizes.sort_unstable();
        sizes.dedup();
        let mut workloads = Vec::new();
        for (index, &size) in sizes.iter().enumerate() {
            files::write_to(Endpoint::Path(&input), console.effort(), |output| {
                bench::judge_sized(format, size).write(output)
            })?;
            let name = ByteSize(size).display().si().to_string();
            workloads.push(race.run(
                name.clone(),
                &Entry::on_disk(&name, &input),
                index,
                sizes.len(),
            )?);
        }
        Ok((bench.report(workloads)?, race.failures))
    }
}
