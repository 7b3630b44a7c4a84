//! The engines and programs that the arguments of `bench` ask for.

use std::ffi::OsString;
use std::path::Path;

use super::Args;
use crate::cli::run_args;
use crate::engine::Engine;
use crate::model::error::Error;
use crate::model::text::escape;
use crate::output::{Endpoint, Output};
use crate::pipeline::stream_thread_count;
use crate::programs::bench::report::{Build, Role};
use crate::programs::bench::{Bench, Contestant, Method};
use crate::programs::build::program::Program;
use crate::programs::judge::attempt::Attempt;
use crate::statement::{SolutionLanguage, solution};

pub(super) const SOLUTION: &str = "solution";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Baseline {
    /// The naive engine counts on one thread, and the packed one on all.
    Engine(Engine),
    Solution,
    /// One of the user's programs, by its index.
    Program(usize),
}

impl Baseline {
    pub fn name(self, programs: &[Program]) -> String {
        match self {
            Self::Engine(engine) => engine.to_string(),
            Self::Solution => SOLUTION.to_owned(),
            Self::Program(index) => programs[index].name.clone(),
        }
    }
}

impl Args {
    pub(super) fn baseline_among(&self, programs: &[Program]) -> Result<Baseline, Error> {
        let name = escape(self.baseline.as_encoded_bytes());
        let own = programs.iter().position(|program| program.name == name).map(Baseline::Program);
        match &*name {
            "naive" => Ok(Baseline::Engine(Engine::Naive)),
            "packed" => Ok(Baseline::Engine(Engine::Packed)),
            SOLUTION => Ok(own.unwrap_or(Baseline::Solution)),
            _ => own.ok_or_else(|| Error::usage(format_args!("--baseline: found `{name}`, expected naive, packed, solution, or a PROGRAM just as --against has it"))),
        }
    }

    /// Replaces the contestants by those for the format that `bench` now has. Files are kept in `scratch`.
    pub(super) fn enter(
        &self,
        bench: &mut Bench,
        programs: &[Program],
        baseline: Baseline,
        scratch: &Path,
        builds: &mut Vec<Build>,
    ) -> Result<(), Error> {
        let (all_threads, format) = (stream_thread_count(bench.judge.threads), bench.judge.format);
        let has_candidate = (0..programs.len()).any(|index| baseline != Baseline::Program(index));
        let role = |this: Baseline| match this {
            _ if this == baseline => Role::Baseline,
            Baseline::Program(_) => Role::Candidate,
            Baseline::Engine(Engine::Packed) if !has_candidate => Role::Candidate,
            _ => Role::Reference,
        };
        bench.contestants.clear();
        let (mut processes, format_file) = (Vec::new(), scratch.join("format.toml"));
        Output::save(Endpoint::Path(&format_file), format.toml().as_bytes())?;
        for (engine, usual_threads) in [(Engine::Naive, 1), (Engine::Packed, all_threads)] {
            let command =
                format!("solve --quiet --engine {engine} --threads {usual_threads} --format");
            let mut words: Vec<OsString> = [run_args::own_path()?]
                .into_iter()
                .chain(command.split(' ').map(OsString::from))
                .collect();
            words.push(format_file.clone().into());
            processes.push((
                Program { name: engine.to_string(), ..Program::of_command(words) },
                usual_threads,
                role(Baseline::Engine(engine)),
            ));
        }
        if baseline == Baseline::Solution {
            let source = scratch.join("solution.c");
            Output::save(
                Endpoint::Path(&source),
                solution(format, SolutionLanguage::C)?.as_bytes(),
            )?;
            processes.push((
                Program { name: SOLUTION.to_owned(), ..Program::of_argument(source.as_os_str())? },
                1,
                Role::Baseline,
            ));
        }
        let built_in = processes.len();
        processes.extend(
            programs
                .iter()
                .enumerate()
                .map(|(index, program)| (program.clone(), 1, role(Baseline::Program(index)))),
        );
        for (index, (program, threads, role)) in processes.into_iter().enumerate() {
            let candidates = self.run.builder(&bench.judge).build(&program)?;
            let mut choice = crate::programs::grade::choice::choose_on_designed_tests(
                candidates,
                &bench.judge,
                &program.name,
            )?;
            // A folder of several right programs stands for all of them.
            choice.best.truncate(if choice.are_right && role != Role::Baseline {
                usize::MAX
            } else {
                1
            });
            let are_several = choice.best.len() > 1;
            for crate::programs::build::built::EntryPoint { name: entry, compiled } in choice.best {
                let name = if are_several { entry } else { program.name.clone() };
                let method = match compiled {
                    Ok(mut built) => {
                        built.executable.uses_standard_streams = index < built_in;
                        let build = built
                            .build_command
                            .clone()
                            .map(|command| Build { name: name.clone(), command });
                        builds.extend(build.filter(|build| !builds.contains(build)));
                        Method::Program(built.into())
                    }
                    Err(report) => {
                        bench.failures.push((name.clone(), Attempt::compile_error(report)));
                        Method::Unbuilt
                    }
                };
                let mut contestant = Contestant::new(name, threads, method);
                contestant.role = role;
                bench.contestants.push(contestant);
            }
        }
        let copy = Program::of_command(vec![run_args::own_path()?, run_args::COPY.into()]);
        for entry in self.run.builder(&bench.judge).build(&copy)?.entries {
            if let Ok(mut built) = entry.compiled {
                built.executable.uses_standard_streams = true;
                bench.contestants.push(Contestant::new("copy", 1, Method::Copy(built.into())));
            }
        }
        Ok(())
    }
}
