//! The engines and programs that the arguments of `bench` ask for.

use std::ffi::OsString;
use std::path::Path;

use super::build_log::BuildLog;
use super::names::{Baseline, PACKED_ON_ONE_THREAD, SOLUTION, public_name};
use crate::cli::helper_process;
use crate::cli::run_args::RunArgs;
use crate::corpus::Shape;
use crate::engine::Engine;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::output::{Endpoint, Output};
use crate::pipeline::stream_thread_count;
use crate::programs::bench::contestant::{Contestant, ContestantRole, Work};
use crate::programs::bench::{Bench, FailedContestant};
use crate::programs::build::builder::Confinement;
use crate::programs::build::built::{BuildFailure, Built, EntryPoint};
use crate::programs::build::flags::CompilerFlags;
use crate::programs::build::program::{Program, ProgramKind};
use crate::programs::grade::choice::Choice;
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::Attempt;
use crate::programs::run::io::Io;
use crate::statement::{SolutionLanguage, solution};

/// A contestant that is still to be built.
struct Entrant {
    /// Its name in the report.
    name: String,
    program: Program,
    kind: EntrantKind,
    role: ContestantRole,
    threads: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntrantKind {
    Engine,
    PrintedSolution,
    UserProgram,
    /// One of the programs of `--entries`. Whatever is wrong with it does not stop the others.
    ClassEntry,
    Copy,
}

impl EntrantKind {
    fn is_entry(self) -> bool {
        matches!(self, Self::UserProgram | Self::ClassEntry)
    }

    fn work(self, mut built: Built) -> Work {
        // Flags such as `--files` say how the user's programs run, and not how fieldsweep's do.
        if !self.is_entry() {
            built.executable.io = Io::default();
        }
        // The engines and the copy always finish, however long a large input takes.
        built.executable.is_unlimited = matches!(self, Self::Engine | Self::Copy);
        match self {
            Self::Engine | Self::PrintedSolution | Self::UserProgram | Self::ClassEntry => {
                Work::Solve(Box::new(built))
            }
            Self::Copy => Work::Copy(Box::new(built)),
        }
    }
}

/// Everything that decides the contestants, except for the format.
pub(super) struct Lineup<'a> {
    pub programs: &'a [Program],
    pub baseline: Baseline,
    pub run_args: &'a RunArgs,
    pub confinement: Confinement,
    /// A folder for the format file and the printed solution.
    pub scratch: &'a Path,
}

impl Lineup<'_> {
    /// Replaces the contestants of `bench` by those for the format that its judge now has.
    pub fn enter(&self, bench: &mut Bench, log: &mut BuildLog) -> Result<(), Error> {
        bench.contestants.clear();
        for entrant in self.entrants(&bench.judge)? {
            let shape = Shape::of(bench.judge.format);
            let choice = self.run_args.build_and_choose(
                &entrant.program,
                &bench.judge,
                shape,
                self.confinement,
            );
            match choice {
                Ok(choice) => entrant.join(choice, bench, log)?,
                Err(error) if entrant.kind == EntrantKind::ClassEntry => {
                    entrant.join_as_not_run(&error, bench);
                    log.record_system_error(error);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// All that is to be timed, in the order of a table's rows.
    fn entrants(&self, judge: &Judge) -> Result<Vec<Entrant>, Error> {
        let format_file = self.scratch.join("format.toml");
        Output::save(Endpoint::Path(&format_file), judge.format.toml().as_bytes())?;

        let all_threads = stream_thread_count(judge.threads);
        let mut entrants = vec![self.engine(Engine::Naive, 1, &format_file)?];
        if all_threads > 1 {
            entrants.push(Entrant {
                name: PACKED_ON_ONE_THREAD.to_owned(),
                role: ContestantRole::Reference,
                ..self.engine(Engine::Packed, 1, &format_file)?
            });
        }
        entrants.push(self.engine(Engine::Packed, all_threads, &format_file)?);
        if self.baseline == Baseline::Solution {
            entrants.push(self.printed_solution(judge.format)?);
        }
        for (index, program) in self.programs.iter().enumerate() {
            let is_baseline = self.baseline == Baseline::Program(index);
            let role =
                if is_baseline { ContestantRole::Baseline } else { ContestantRole::Candidate };
            let is_from_class = program.student.is_some();
            let kind =
                if is_from_class { EntrantKind::ClassEntry } else { EntrantKind::UserProgram };
            let name = public_name(program, self.programs);
            entrants.push(Entrant { name, program: program.clone(), kind, role, threads: None });
        }
        entrants.push(Entrant {
            name: "copy".to_owned(),
            program: own_command(vec![helper_process::COPY.into()])?,
            kind: EntrantKind::Copy,
            role: ContestantRole::Reference,
            threads: Some(1),
        });
        Ok(entrants)
    }

    /// `fieldsweep solve` with one engine.
    fn engine(&self, engine: Engine, threads: usize, format_file: &Path) -> Result<Entrant, Error> {
        let flags = format!("solve --quiet --engine {engine} --threads {threads} --format");
        let mut arguments: Vec<OsString> = flags.split(' ').map(OsString::from).collect();
        arguments.push(format_file.into());

        Ok(Entrant {
            name: engine.to_string(),
            program: own_command(arguments)?,
            kind: EntrantKind::Engine,
            role: self.role_of_engine(engine),
            threads: Some(threads),
        })
    }

    /// The packed engine is the candidate where none of the user's programs is one.
    fn role_of_engine(&self, engine: Engine) -> ContestantRole {
        let has_candidate =
            (0..self.programs.len()).any(|index| self.baseline != Baseline::Program(index));
        if self.baseline == Baseline::Engine(engine) {
            ContestantRole::Baseline
        } else if engine == Engine::Packed && !has_candidate {
            ContestantRole::Candidate
        } else {
            ContestantRole::Reference
        }
    }

    fn printed_solution(&self, format: Format) -> Result<Entrant, Error> {
        let source = self.scratch.join("solution.c");
        let text = solution(format, SolutionLanguage::C)?;
        Output::save(Endpoint::Path(&source), text.as_bytes())?;

        // It stands for the usual solution as a judge builds it, whatever flags the user's get.
        let flags = CompilerFlags { typed: Vec::new(), ignores_environment: true };
        let kind = ProgramKind::Source { path: source, flags };
        Ok(Entrant {
            name: SOLUTION.to_owned(),
            program: Program { name: SOLUTION.to_owned(), kind, student: None },
            kind: EntrantKind::PrintedSolution,
            role: ContestantRole::Baseline,
            threads: Some(1),
        })
    }
}

impl Entrant {
    /// Adds a contestant to `bench` for each entry point that `choice` gives.
    fn join(&self, choice: Choice, bench: &mut Bench, log: &mut BuildLog) -> Result<(), Error> {
        let entry_points = match self.entry_points(choice) {
            Ok(entry_points) => entry_points,
            Err(refusal) if self.kind == EntrantKind::ClassEntry => {
                self.join_as_not_run(&refusal, bench);
                log.has_unrun_entry = true;
                return Ok(());
            }
            Err(refusal) => return Err(refusal),
        };

        for EntryPoint { name, compiled, .. } in entry_points {
            let work = match compiled {
                Ok(built) => {
                    log.record_build(&name, &built);
                    self.kind.work(built)
                }
                Err(failure) => exclude_unbuilt(&name, failure, bench),
            };
            bench.add(self.contestant(name, work));
        }
        Ok(())
    }

    fn join_as_not_run(&self, cause: &Error, bench: &mut Bench) {
        let reason = format!("not run: {}", cause.message());
        bench.add(self.contestant(self.name.clone(), Work::Excluded(reason)));
    }

    /// The entry points to time, each under its name in the report.
    fn entry_points(&self, choice: Choice) -> Result<Vec<EntryPoint>, Error> {
        let chosen = choice.require_any(&self.program.name)?;
        // A folder of several programs stands for all of them. But there is one baseline, and a
        // team has one place in a ranking.
        let takes_one =
            self.role == ContestantRole::Baseline || self.kind == EntrantKind::ClassEntry;
        let mut entries =
            if takes_one { vec![chosen.into_only(&self.program.name)?] } else { chosen.entries };
        if let [only] = &mut entries[..] {
            only.name.clone_from(&self.name);
        }
        Ok(entries)
    }

    fn contestant(&self, name: String, work: Work) -> Contestant {
        let mut contestant = Contestant::new(name, self.role, self.threads, work);
        contestant.is_entry = self.kind.is_entry();
        contestant
    }
}

/// Records that the program called `name` did not build, and returns the work that stands for it.
fn exclude_unbuilt(name: &str, failure: BuildFailure, bench: &mut Bench) -> Work {
    let reason = match &failure.excuse {
        Some(excuse) => format!("not run: {}", excuse.reason),
        None => "compile error".to_owned(),
    };
    let attempt = Attempt::compile_error(failure.report);
    bench.failures.push(FailedContestant { name: name.to_owned(), attempt, boundary_test: None });
    Work::Excluded(reason)
}

/// This command with `arguments`, as a program.
fn own_command(arguments: Vec<OsString>) -> Result<Program, Error> {
    let mut words = vec![helper_process::own_path()?];
    words.extend(arguments);
    Ok(Program::of_command(words))
}
