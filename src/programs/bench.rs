//! Timing the engines against each other, and against a plain read.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::Engine;
use crate::error::Error;
use crate::format::Format;
use crate::io::checksum::Checksum;
use crate::io::pipeline::thread_count;
use crate::io::simd::SimdLevel;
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
    /// Of text. A plain read of a compressed file has less to do.
    pub bytes: u64,
    pub results: Vec<Timing>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    /// An engine, or `read`.
    pub name: String,
    pub threads: usize,
    pub runs: usize,
    pub median_seconds: f64,
    pub min_seconds: f64,
    pub max_seconds: f64,
    pub bytes_per_second: f64,
    /// Over the naive engine on one thread.
    pub speedup: f64,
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
    pub format: Option<Format>,
    pub threads: usize,
    pub observer: Observer,
}

fn scratch_failed(cause: io::Error) -> Error {
    Error::io("use a temporary file", cause)
}

impl Subject {
    /// What cannot be read twice is copied to an unnamed temporary file.
    pub fn new(name: String, mut file: File) -> Result<Self, Error> {
        if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            let mut copy = tempfile::tempfile().map_err(scratch_failed)?;
            io::copy(&mut file, &mut copy)
                .map_err(|cause| Error::io("copy it", cause).in_file(&*name))?;
            file = copy;
        }
        Ok(Self { name, file })
    }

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
        let format = self.format.unwrap_or(Format::Uva);
        let side = (bytes / format.puzzle().pitch() as u64).isqrt().clamp(1, 1_000_000);
        let base = Generator::new(format).threads(self.threads).size(bytes);
        let generators = [
            ("tiny fields", base.clone().rows(1..=8).cols(1..=8)),
            ("judge-sized fields", base.clone()),
            ("one huge field", base.fields(1).rows(side..=side).cols(side..=side)),
        ];
        let mut workloads = Vec::new();
        for (name, generator) in &generators {
            let file = tempfile::tempfile().map_err(scratch_failed)?;
            generator.write(&file)?;
            let (bench, subject) = (
                Self { format: Some(format), observer: self.observer.clone(), ..*self },
                Subject { name: (*name).to_owned(), file },
            );
            workloads.push(bench.measure(&subject, workloads.len(), generators.len())?);
        }
        self.report(workloads)
    }

    fn report(&self, workloads: Vec<Workload>) -> Result<Report, Error> {
        let cpu = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
            let line = info.lines().find(|line| line.starts_with("wrong name"))?;
            Some(line.split_once(':')?.1.trim().to_owned())
        });
        let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
        let machine = Machine {
            cpu,
            os,
            arch,
            threads: thread_count(self.threads),
            simd: SimdLevel::chosen()?.name,
        };
        Ok(Report { fieldsweep_version: env!("CARGO_PKG_VERSION"), machine, workloads })
    }

    /// Naive on one thread comes first.
    fn contenders(&self) -> Vec<Contender> {
        let mut thread_counts = vec![1, thread_count(self.threads)];
        thread_counts.dedup();
        let on_each =
            |engine| thread_counts.iter().map(move |&threads| Contender::Solve { engine, threads });
        on_each(Engine::Naive).chain(on_each(Engine::Packed)).chain([Contender::Read]).collect()
    }

    fn solver(&self, engine: Engine, threads: usize) -> Solver {
        Solver::new().format(self.format).engine(engine).threads(threads)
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
        for round in 0..MOST_RUNS {
            for (contender, times) in contenders.iter().zip(&mut times) {
                if round >= FEWEST_RUNS && times.iter().sum::<Duration>() >= TIME_EACH {
                    continue;
                }
                let start = Instant::now();
                match *contender {
                    Contender::Solve { engine, threads } => {
                        solve(self.solver(engine, threads), &mut io::sink())?;
                    }
                    Contender::Read => {
                        let mut file = subject.rewound()?;
                        while file.read(&mut block).map_err(|cause| Error::io("read", cause))? > 0 {
                        }
                    }
                }
                times.push(start.elapsed());
                step()?;
            }
        }
        times.iter_mut().for_each(|times| times.sort_unstable());
        let timing = |(contender, own): (&Contender, &Vec<Duration>)| {
            let (name, threads) = match *contender {
                Contender::Solve { engine, threads } => (engine.to_string(), threads),
                Contender::Read => ("read".to_owned(), 1),
            };
            Timing {
                name,
                threads,
                runs: own.len(),
                median_seconds: median(own),
                min_seconds: own[0].as_secs_f64(),
                max_seconds: own[own.len() - 1].as_secs_f64(),
                bytes_per_second: summary.bytes as f64 / median(own),
                speedup: median(&times[0]) / median(own),
            }
        };
        let results = contenders.iter().zip(&times).map(timing).collect();
        Ok(Workload {
            name: subject.name.clone(),
            format: summary.format.to_string(),
            fields: summary.fields,
            bytes: summary.bytes,
            results,
        })
    }
}

/// In seconds, and never zero, so that it can divide.
fn median(sorted: &[Duration]) -> f64 {
    ((sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2).as_secs_f64().max(1e-9)
}
