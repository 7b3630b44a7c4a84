//! Timing the engines against each other, and against a plain read.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::Engine;
use crate::error::Error;
use crate::format::{FormatSpec, Framing};
use crate::io::checksum::Checksum;
use crate::io::pipeline::stream_thread_count;
use crate::io::simd::SimdLevel;
use crate::io::summary::Summary;
use crate::jobs::generate::Generator;
use crate::jobs::solve::Solver;
use crate::progress::{Observer, Progress};
use crate::read::{Input, ReadOptions};

pub(crate) const DEFAULT_SIZE: u64 = 32 << 20;
const READ_BLOCK: usize = 256 << 10;
/// Contenders run in turn, so that a busy spell slows all alike. Each runs at least
/// [`FEWEST_RUNS`] times, and then until it has had [`TIME_EACH`].
const FEWEST_RUNS: usize = 3;
const MOST_RUNS: usize = 15;
const WIDEST_SPREAD: f64 = 0.25;
const TIME_EACH: Duration = Duration::from_millis(800);

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    pub fieldsweep_version: &'static str,
    pub machine: Machine,
    pub workloads: Vec<Workload>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Machine {
    pub cpu: Option<String>,
    pub os: &'static str,
    pub arch: &'static str,
    pub threads: usize,
    pub simd: &'static str,
}

#[derive(Debug, Serialize)]
pub(crate) struct Workload {
    pub name: String,
    pub format: String,
    pub fields: u64,
    /// Of text, after decompression.
    pub bytes: u64,
    pub results: Vec<Timing>,
    /// The programs that were not timed at this size, nor at any larger one.
    pub dropped: Vec<Dropped>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Dropped {
    pub name: String,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    /// An engine, `read`, or a program.
    pub name: String,
    pub threads: usize,
    pub runs: usize,
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub bytes_per_second: f64,
    /// Over the naive engine on one thread.
    pub speedup: f64,
    /// False where the runs differ too much for the median to be trusted.
    pub is_steady: bool,
    /// These two are known only for what runs as a process.
    pub cpu_seconds: Option<f64>,
    pub memory_bytes: Option<u64>,
}

impl Timing {
    /// There must be at least one of `times`.
    pub(super) fn new(name: String, threads: usize, mut times: Vec<Duration>, bytes: u64) -> Self {
        times.sort_unstable();
        let seconds = |index: usize| times[index].as_secs_f64().max(1e-9);
        let median = (seconds((times.len() - 1) / 2) + seconds(times.len() / 2)) / 2.0;
        // Of many runs, the fastest and the slowest quarter are left out of this.
        let middle = seconds(times.len() - 1 - times.len() / 4) - seconds(times.len() / 4);
        Self {
            name,
            threads,
            runs: times.len(),
            median_seconds: median,
            min_seconds: seconds(0),
            max_seconds: seconds(times.len() - 1),
            bytes_per_second: bytes as f64 / median,
            speedup: 1.0,
            is_steady: middle / median <= WIDEST_SPREAD,
            cpu_seconds: None,
            memory_bytes: None,
        }
    }
}

impl Workload {
    /// Speed-ups are over the first of `results`.
    pub(super) fn new(
        name: String,
        summary: Summary,
        mut results: Vec<Timing>,
        dropped: Vec<Dropped>,
    ) -> Self {
        let base = results.first().map_or(1.0, |timing| timing.median_seconds);
        results.iter_mut().for_each(|timing| timing.speedup = base / timing.median_seconds);
        Self {
            name,
            format: summary.format_spec.to_string(),
            fields: summary.fields,
            bytes: summary.bytes,
            results,
            dropped,
        }
    }
}

/// Whether a contender has been run often enough.
pub(super) fn is_enough(times: &[Duration]) -> bool {
    times.len() >= MOST_RUNS
        || (times.len() >= FEWEST_RUNS && times.iter().sum::<Duration>() >= TIME_EACH)
}

/// Fields within the judge's limits, to about `bytes` in all. A format of one field gets one of that size.
pub(crate) fn judge_sized(format: FormatSpec, bytes: u64) -> Generator {
    let (description, generator) = (format.description(), Generator::from_spec(format));
    match description.header.fixed_size {
        None if description.framing == Framing::One => one_field(format, bytes),
        Some(_) if description.framing == Framing::One => generator,
        _ => generator.size(bytes),
    }
}

fn one_field(format: FormatSpec, bytes: u64) -> Generator {
    let most = if format.description().positions.is_some() { 6000 } else { 1_000_000 };
    let side = (bytes / format.description().rows.pitch() as u64).isqrt().clamp(1, most);
    Generator::from_spec(format).fields(1).rows(side..=side).cols(side..=side)
}

/// A file that can be read many times.
pub(crate) struct Subject {
    pub name: String,
    pub file: File,
}

#[derive(Clone, Copy)]
enum Contender {
    Solve { engine: Engine, threads: usize },
    Read,
}

pub(crate) struct Bench {
    pub format: Option<FormatSpec>,
    pub threads: usize,
    pub observer: Observer,
}

fn scratch_failed(cause: io::Error) -> Error {
    Error::io("use a temporary file", cause)
}

impl Subject {
    fn rewound(&self) -> Result<File, Error> {
        let file = self.file.try_clone().and_then(|mut file| file.rewind().map(|()| file));
        file.map_err(|cause| Error::io("read", cause).in_file(&*self.name))
    }
}

impl Bench {
    pub fn file(&self, subject: &Subject) -> Result<Report, Error> {
        self.report(vec![self.measure(subject, 0, 1)?])
    }

    /// Tiny fields, judge-sized fields and one huge field, of about `bytes` each.
    pub fn generated(&self, bytes: u64) -> Result<Report, Error> {
        let format = self.format.unwrap_or(FormatSpec::UVA);
        let mut generators = vec![
            ("tiny fields", Generator::from_spec(format).size(bytes).rows(1..=8).cols(1..=8)),
            ("judge-sized fields", judge_sized(format, bytes)),
            ("one huge field", one_field(format, bytes)),
        ];
        // Not every format can hold every workload.
        let is_one_huge = format.description().framing == Framing::One
            && format.description().header.fixed_size.is_none();
        generators.retain(|(name, generator)| {
            generator.check().is_ok() && !(is_one_huge && name.starts_with("judge"))
        });
        let mut workloads = Vec::new();
        for (name, generator) in &generators {
            let file = tempfile::tempfile().map_err(scratch_failed)?;
            generator.clone().threads(self.threads).write(&file)?;
            let (bench, subject) = (
                Self { format: Some(format), observer: self.observer.clone(), ..*self },
                Subject { name: (*name).to_owned(), file },
            );
            workloads.push(bench.measure(&subject, workloads.len(), generators.len())?);
        }
        self.report(workloads)
    }

    pub fn report(&self, workloads: Vec<Workload>) -> Result<Report, Error> {
        let cpu = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
            let line = info.lines().find(|line| line.starts_with("model name"))?;
            Some(line.split_once(':')?.1.trim().to_owned())
        });
        let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
        let machine = Machine {
            cpu,
            os,
            arch,
            threads: stream_thread_count(self.threads),
            simd: SimdLevel::chosen()?.name,
        };
        Ok(Report { fieldsweep_version: env!("CARGO_PKG_VERSION"), machine, workloads })
    }

    /// Naive on one thread comes first.
    fn contenders(&self) -> Vec<Contender> {
        let mut thread_counts = vec![1, stream_thread_count(self.threads)];
        thread_counts.dedup();
        let on_each =
            |engine| thread_counts.iter().map(move |&threads| Contender::Solve { engine, threads });
        on_each(Engine::Naive).chain(on_each(Engine::Packed)).chain([Contender::Read]).collect()
    }

    fn solver(&self, engine: Engine, threads: usize) -> Solver {
        Solver::new().format_spec(self.format).engine(engine).threads(threads)
    }

    /// This is workload `index` of `total`.
    fn measure(&self, subject: &Subject, index: usize, total: usize) -> Result<Workload, Error> {
        let contenders = self.contenders();
        let steps = contenders.len() * (FEWEST_RUNS + 1);
        let mut done = 0;
        let mut step = || {
            done = steps.min(done + 1);
            self.observer.advance(Progress {
                done: (index * steps + done) as u64,
                total: Some((total * steps) as u64),
            })
        };
        let solve = |solver: Solver, output: &mut (dyn Write + Send)| {
            solver.solve(Input::file(subject.rewound()?, subject.name.clone())?, output)
        };

        // Only this first run reports warnings.
        let (mut expected, mut first) =
            (Checksum::default(), self.solver(Engine::Naive, self.threads));
        first.options = ReadOptions {
            observer: Observer { on_progress: None, ..self.observer.clone() },
            ..first.options
        };
        let summary = solve(first, &mut expected)?;
        let expected = expected.hex();
        for contender in &contenders {
            if let &Contender::Solve { engine, threads } = contender {
                let mut actual = Checksum::default();
                solve(self.solver(engine, threads), &mut actual)?;
                if actual.hex() != expected {
                    return Err(Error::engines_disagree().in_file(&*subject.name));
                }
            }
            step()?;
        }

        let mut times = vec![Vec::<Duration>::new(); contenders.len()];
        let mut block = vec![0; READ_BLOCK];
        for _ in 0..MOST_RUNS {
            for (contender, times) in contenders.iter().zip(&mut times) {
                if is_enough(times) {
                    continue;
                }
                let start = Instant::now();
                match *contender {
                    Contender::Solve { engine, threads } => {
                        solve(self.solver(engine, threads), &mut io::sink())?;
                    }
                    Contender::Read => {
                        // A compressed file is read through its decoder, since its text is what is counted.
                        let mut text =
                            Input::file(subject.rewound()?, subject.name.clone())?.into_stream()?;
                        while text.read(&mut block)? > 0 {}
                    }
                }
                times.push(start.elapsed());
                step()?;
            }
        }
        let timing = |(contender, times): (&Contender, Vec<Duration>)| match *contender {
            Contender::Solve { engine, threads } => {
                Timing::new(engine.to_string(), threads, times, summary.bytes)
            }
            Contender::Read => Timing::new("read".to_owned(), 1, times, summary.bytes),
        };
        Ok(Workload::new(
            subject.name.clone(),
            summary,
            contenders.iter().zip(times).map(timing).collect(),
            Vec::new(),
        ))
    }
}
