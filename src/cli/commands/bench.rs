//! `fieldsweep bench`

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use crate::cli::args::{self, ReadFormat};
use crate::cli::console::{Console, HEADING, Status};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::cli::reports::failure::{self, Audience};
use crate::cli::reports::{plot, timings};
use crate::cli::run_args::{self, RunArgs, Usual};
use crate::corpus::Entry;
use crate::dataset::{Shape, designs};
use crate::engine::Engine;
use crate::jobs::generate::Generator;
use crate::model::error::Error;
use crate::model::format::{FormatSpec, Framing};
use crate::model::progress::Progress;
use crate::output::{Endpoint, Output};
use crate::pipeline::stream_thread_count;
use crate::programs::attempt::Attempt;
use crate::programs::bench::report::Report;
use crate::programs::bench::workloads::FieldShape;
use crate::programs::bench::{Bench, Contestant, Method};
use crate::programs::program::Program;
use crate::programs::runner::temporary_folder;
use crate::read::Reader;

/// The usual sizes for programs, and for the engines alone.
const SIZES: [u64; 3] = [1_000_000, 10_000_000, 100_000_000];
const ENGINE_SIZE: u64 = 32 << 20;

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
        let (folder, mut format) = (temporary_folder()?, self.format.get(console)?);
        let scratch = folder.path().join("input");
        let given = self
            .file
            .as_deref()
            .map(|path| stored(files::source(Some(path)), &scratch))
            .transpose()?;
        if let Some(input) = &given {
            format =
                Some(input.with_input(|input| {
                    Ok(Reader::open(input, &console.options(format))?.format())
                })?);
        }
        let format = format.unwrap_or(FormatSpec::UVA);
        // The outputs are opened first, so that a wrong path does not waste the runs.
        let create = |path: &Path| files::create(files::target(Some(path)), console.effort());
        let (csv, svg) = (
            self.csv.as_deref().map(create).transpose()?,
            self.plot.as_deref().map(create).transpose()?,
        );

        let judge = self.run.judge(format, Usual::default(), console.threads)?;
        let mut bench = Bench {
            judge,
            contestants: Vec::new(),
            failures: Vec::new(),
            observer: console.observer(&meter),
        };
        let as_processes = !self.against.is_empty()
            || !self.sizes.is_empty()
            || (self.plot.is_some() && given.is_none());
        if as_processes {
            self.enter_programs(&mut bench, &folder.path().join("format.toml"))?;
        } else {
            enter_engines(&mut bench);
        }
        let mut workloads = Vec::new();
        if let Some(input) = &given {
            workloads.push(bench.time(input, Progress { done: 0, total: Some(1) })?);
        } else {
            designs::require_room(Shape::of(format))?;
            let inputs = self.generated(format, as_processes);
            for (name, generator) in &inputs {
                files::write_to(Endpoint::Path(&scratch), console.effort(), |output| {
                    generator.write(output)
                })?;
                let before =
                    Progress { done: workloads.len() as u64, total: Some(inputs.len() as u64) };
                workloads.push(bench.time(&Entry::on_disk(name, &scratch), before)?);
            }
        }
        drop(meter);

        let report = Report::new(console.threads, workloads)?;
        if self.json {
            console.say_json(&report)?
        } else {
            console.say(timings::tables(&report, as_processes))?
        }
        for (name, attempt) in &bench.failures {
            console.inform(format_args!(
                "\n{HEADING}{name}{HEADING:#}\n{}",
                failure::attempt(attempt, Audience::User)
            ));
        }
        let csv = csv.map(|output| output.with_bytes(&timings::csv(&report))).transpose()?;
        let svg =
            svg.map(|output| output.with_bytes(plot::svg(&report)?.as_bytes())).transpose()?;
        Output::finish_together(csv.into_iter().chain(svg))?;
        Ok(Status::of_data(bench.failures.is_empty()))
    }

    /// Each input's name and generator.
    fn generated(&self, format: FormatSpec, as_processes: bool) -> Vec<(String, Generator)> {
        if as_processes {
            let sizes = self.sizes.iter().copied().chain(self.size).collect::<BTreeSet<u64>>();
            let input = |size| {
                Some((
                    ByteSize(size).display().si().to_string(),
                    FieldShape::Judge.generator(format, size)?,
                ))
            };
            return if sizes.is_empty() { SIZES.into() } else { sizes }
                .into_iter()
                .filter_map(input)
                .collect();
        }
        let description = format.description();
        let is_one_huge =
            description.framing == Framing::One && description.header.fixed_size.is_none();
        let shapes = [FieldShape::Tiny, FieldShape::Judge, FieldShape::Huge].into_iter();
        let input = |shape: FieldShape| {
            Some((
                shape.title().to_owned(),
                shape.generator(format, self.size.unwrap_or(ENGINE_SIZE))?,
            ))
        };
        shapes
            .filter(|&shape| !(is_one_huge && shape == FieldShape::Judge))
            .filter_map(input)
            .collect()
    }

    /// Enters both engines as processes, which read their format from `format_file`, and the user's programs.
    fn enter_programs(&self, bench: &mut Bench, format_file: &Path) -> Result<(), Error> {
        Output::save(Endpoint::Path(format_file), bench.judge.format.toml().as_bytes())?;
        let mut programs = Vec::new();
        for (engine, threads) in
            [(Engine::Naive, 1), (Engine::Packed, stream_thread_count(bench.judge.threads))]
        {
            let mut words = vec![run_args::own_path()?];
            words.extend(
                format!("solve --quiet --engine {engine} --threads {threads} --format")
                    .split(' ')
                    .map(OsString::from),
            );
            words.push(format_file.into());
            words.extend(bench.judge.runner.files.iter().flat_map(|name| {
                [format!("./{name}.in").into(), format!("-o./{name}.out").into()]
            }));
            programs
                .push((Program { name: engine.to_string(), ..Program::command(words) }, threads));
        }
        programs.extend(
            run_args::programs(&self.against, &[], &bench.observer)?
                .into_iter()
                .map(|program| (program, 1)),
        );
        for (program, threads) in programs {
            match self.run.compiler(&bench.judge).build(&program)? {
                Ok(built) => bench.contestants.push(Contestant::new(
                    program.name,
                    threads,
                    Method::Program(built),
                )),
                Err(report) => bench.failures.push((program.name, Attempt::compile_error(report))),
            }
        }
        Ok(())
    }
}

/// Enters both engines in this process, on one thread and on all, and a plain read.
fn enter_engines(bench: &mut Bench) {
    for engine in [Engine::Naive, Engine::Packed] {
        let threads = BTreeSet::from([1, stream_thread_count(bench.judge.threads)]);
        bench.contestants.extend(
            threads
                .into_iter()
                .map(|threads| Contestant::new(engine, threads, Method::Engine(engine))),
        );
    }
    bench.contestants.push(Contestant::new("read", 1, Method::Read));
}

/// An input that can be read many times. Anything but a regular file is copied to `scratch`.
fn stored(source: Endpoint, scratch: &Path) -> Result<Entry, Error> {
    let input = files::open(source)?;
    if let Endpoint::Path(path) = source
        && path.is_file()
    {
        return Ok(Entry::on_disk(&source.name(), path));
    }
    let mut copy = Output::path(scratch)?;
    input.into_stream()?.copy_to(&mut copy)?;
    copy.finish().map(|()| Entry::on_disk(&source.name(), scratch))
}
