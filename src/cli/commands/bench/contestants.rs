//! The engines and programs that the arguments of `bench` ask for.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::cli::helper_process;
use crate::cli::run_args::RunArgs;
use crate::corpus::Shape;
use crate::engine::Engine;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::escape;
use crate::output::{Endpoint, Output};
use crate::pipeline::stream_thread_count;
use crate::programs::bench::contestant::{Contestant, ContestantRole, Work};
use crate::programs::bench::report::BuildRecord;
use crate::programs::bench::{Bench, FailedContestant};
use crate::programs::build::builder::Confinement;
use crate::programs::build::built::{Built, EntryPoint};
use crate::programs::build::program::Program;
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::Attempt;
use crate::programs::run::io::Io;
use crate::statement::{SolutionLanguage, solution};

/// The name of the C program that `fieldsweep solution` prints.
const SOLUTION: &str = "solution";

/// The contestant that every speed-up is measured against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Baseline {
    Engine(Engine),
    Solution,
    /// One of the user's programs, by its index.
    Program(usize),
}

impl Baseline {
    /// Reads the value of `--baseline`. One of the user's `programs` may be called `solution`, but
    /// the names of the engines are reserved.
    pub fn named(name: &OsStr, programs: &[Program]) -> Result<Self, Error> {
        let name = escape(name.as_encoded_bytes());
        let index = programs.iter().position(|program| program.name == name);
        match (name.as_str(), index) {
            ("naive", _) => Ok(Self::Engine(Engine::Naive)),
            ("packed", _) => Ok(Self::Engine(Engine::Packed)),
            (_, Some(index)) => Ok(Self::Program(index)),
            (SOLUTION, None) => Ok(Self::Solution),
            (_, None) => Err(Error::usage(format_args!(
                "--baseline: found `{name}`, \
                 expected naive, packed, solution, or a PROGRAM just as --against has it"
            ))),
        }
    }

    pub fn name(self, programs: &[Program]) -> String {
        match self {
            Self::Engine(engine) => engine.to_string(),
            Self::Solution => SOLUTION.to_owned(),
            Self::Program(index) => programs[index].name.clone(),
        }
    }
}

/// A contestant that is still to be built.
struct Entrant {
    program: Program,
    kind: EntrantKind,
    role: ContestantRole,
    threads: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntrantKind {
    Engine,
    PrintedSolution,
    UserProgram,
    Copy,
}

impl EntrantKind {
    fn work(self, mut built: Built) -> Work {
        // Flags such as `--files` say how the user's programs run, and not how fieldsweep's do.
        if self != Self::UserProgram {
            built.executable.io = Io::default();
        }
        // The engines and the copy always finish, however long a large input takes.
        built.executable.is_unlimited = matches!(self, Self::Engine | Self::Copy);
        match self {
            Self::Engine | Self::PrintedSolution | Self::UserProgram => {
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
    /// Replaces the contestants of `bench` by those for the format that its judge now has. Each new
    /// build command is added to `builds`.
    pub fn enter(&self, bench: &mut Bench, builds: &mut Vec<BuildRecord>) -> Result<(), Error> {
        bench.contestants.clear();
        for entrant in self.entrants(&bench.judge)? {
            for EntryPoint { name, compiled, .. } in self.build(&entrant, &bench.judge)? {
                let work = match compiled {
                    Ok(built) => {
                        record_build(&name, &built, builds);
                        entrant.kind.work(built)
                    }
                    Err(failure) => {
                        let attempt = Attempt::compile_error(failure.report);
                        bench.failures.push(FailedContestant { name: name.clone(), attempt });
                        Work::Unbuilt
                    }
                };
                bench.contestants.push(Contestant::new(name, entrant.role, entrant.threads, work));
            }
        }
        Ok(())
    }

    /// All that is to be timed, in the order of a table's rows.
    fn entrants(&self, judge: &Judge) -> Result<Vec<Entrant>, Error> {
        let format_file = self.scratch.join("format.toml");
        Output::save(Endpoint::Path(&format_file), judge.format.toml().as_bytes())?;

        let all_threads = stream_thread_count(judge.threads);
        let mut entrants = vec![
            self.engine(Engine::Naive, 1, &format_file)?,
            self.engine(Engine::Packed, all_threads, &format_file)?,
        ];
        if self.baseline == Baseline::Solution {
            entrants.push(self.printed_solution(judge.format)?);
        }
        for (index, program) in self.programs.iter().enumerate() {
            let is_baseline = self.baseline == Baseline::Program(index);
            let role =
                if is_baseline { ContestantRole::Baseline } else { ContestantRole::Candidate };
            let kind = EntrantKind::UserProgram;
            entrants.push(Entrant { program: program.clone(), kind, role, threads: 1 });
        }
        entrants.push(Entrant {
            program: own_command("copy".to_owned(), vec![helper_process::COPY.into()])?,
            kind: EntrantKind::Copy,
            role: ContestantRole::Reference,
            threads: 1,
        });
        Ok(entrants)
    }

    /// `fieldsweep solve` with one engine.
    fn engine(&self, engine: Engine, threads: usize, format_file: &Path) -> Result<Entrant, Error> {
        let flags = format!("solve --quiet --engine {engine} --threads {threads} --format");
        let mut arguments: Vec<OsString> = flags.split(' ').map(OsString::from).collect();
        arguments.push(format_file.into());

        Ok(Entrant {
            program: own_command(engine.to_string(), arguments)?,
            kind: EntrantKind::Engine,
            role: self.role_of_engine(engine),
            threads,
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

        let mut program = Program::of_argument(source.as_os_str())?;
        program.name = SOLUTION.to_owned();
        let kind = EntrantKind::PrintedSolution;
        Ok(Entrant { program, kind, role: ContestantRole::Baseline, threads: 1 })
    }

    /// Builds `entrant`, and returns the entry points to time, each under its name in the report.
    fn build(&self, entrant: &Entrant, judge: &Judge) -> Result<Vec<EntryPoint>, Error> {
        let program = &entrant.program;
        let shape = Shape::of(judge.format);
        let chosen = self
            .run_args
            .build_and_choose(program, judge, shape, self.confinement)?
            .require_any(&program.name)?;

        // A folder of several programs stands for all of them, but there is one baseline.
        let mut entries = match entrant.role {
            ContestantRole::Baseline => vec![chosen.into_only(&program.name)?],
            ContestantRole::Candidate | ContestantRole::Reference => chosen.entries,
        };
        if let [only] = &mut entries[..] {
            only.name.clone_from(&program.name);
        }
        Ok(entries)
    }
}

/// This command with `arguments`, as a program called `name`.
fn own_command(name: String, arguments: Vec<OsString>) -> Result<Program, Error> {
    let mut words = vec![helper_process::own_path()?];
    words.extend(arguments);
    Ok(Program { name, ..Program::of_command(words) })
}

/// Adds the command that made `built` to `builds`, unless it is there from an earlier format.
fn record_build(name: &str, built: &Built, builds: &mut Vec<BuildRecord>) {
    let Some(command) = &built.build_command else { return };
    let record = BuildRecord { name: name.to_owned(), command: command.clone() };
    if !builds.contains(&record) {
        builds.push(record);
    }
}
