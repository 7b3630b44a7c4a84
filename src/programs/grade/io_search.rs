//! Finding out how a program takes its input, by running it in each way.

use std::fs::File;
use std::time::Duration;

use super::behaviour::Behaviour;
use super::doubt::Doubt;
use super::ending::Ending;
use super::evidence::Evidence;
use super::probe::{Nearness, Probe};
use crate::corpus::Entry;
use crate::model::error::Error;
use crate::model::named_files::NamedFiles;
use crate::output::folder_of;
use crate::programs::build::built::Built;
use crate::programs::judge::Judge;
use crate::programs::run::executable::Executable;
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::io::{Io, Paths};

/// The maximum number of a source's file names that are tried as its input.
const MAX_INPUT_NAMES: usize = 12;
/// The CPU time for a probe where no limit is stated. A run that needs more is in a loop.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
/// The files for a program that is told their names.
const TOLD_INPUT: &str = "input.txt";
const TOLD_OUTPUT: &str = "answer.txt";
/// The maximum output of a run without input. A menu may then be printed for ever.
const MAX_OUTPUT_WITHOUT_INPUT: u64 = 64 << 10;

/// What running one entry point has shown.
pub(super) enum Finding {
    /// It answers when it is set up like this.
    Answers(Box<Executable>),
    NoAnswer(Evidence),
}

/// Runs entry points on the probes of one problem.
pub(super) struct IoSearch<'a> {
    judge: Judge,
    probes: &'a [Probe],
}

impl<'a> IoSearch<'a> {
    pub fn new(judge: &Judge, probes: &'a [Probe]) -> Self {
        let mut judge = judge.clone();
        judge.runner.limits.cpu_time.get_or_insert(DEFAULT_TIME_LIMIT);
        Self { judge, probes }
    }

    /// Whether `program` answers just as it is set up to run.
    pub fn answers_as_set_up(&self, program: &Built) -> Result<bool, Error> {
        for probe in self.probes {
            let run = self.run(&program.executable, probe)?;
            if probe.nearness_of_file(&run.output) >= Nearness::Near {
                return Ok(true);
            }
            // A program that loops on one probe would only waste the same time on the next.
            if run.usage.exit.is_past_limit() {
                break;
            }
        }
        Ok(false)
    }

    /// Gives `program` its input in each way in turn, up to the first in which it answers.
    pub fn find(&self, program: &Built) -> Result<Finding, Error> {
        let names = &program.file_names.inside;
        let mut executable = program.executable.clone();
        executable.created_folders =
            names.iter().map(|name| folder_of(name.as_ref()).into()).collect();
        // Programs that read a file often end with "Press Enter to exit".
        executable.presses_enter = true;

        let mut evidence = Evidence::default();
        for io in ways_of_input(names) {
            executable.io = io;
            match self.try_way(program, &executable, &mut evidence)? {
                None => {}
                Some(Located::Clear(io)) => {
                    executable.io = io;
                    let Some(name) = self.second_input(&executable, names)? else {
                        return Ok(Finding::Answers(Box::new(executable)));
                    };
                    evidence.proved_doubt = Some(Doubt::TwoInputs(name));
                    break;
                }
                Some(Located::Unclear(doubt)) => {
                    evidence.proved_doubt = Some(doubt);
                    break;
                }
            }
        }
        Ok(Finding::NoAnswer(evidence))
    }

    /// Another of `names` under which `executable` answers too, if it reads a named file and its
    /// answer is not right. A complaint about that other file may be all that is wrong.
    fn second_input(
        &self,
        executable: &Executable,
        names: &[String],
    ) -> Result<Option<String>, Error> {
        let io = &executable.io;
        let Some(probe) = self.probes.first() else { return Ok(None) };
        let Some(input) = &io.files.input else { return Ok(None) };
        if probe.nearness_of_file(&self.run(executable, probe)?.output) == Nearness::Right {
            return Ok(None);
        }

        let mut other = executable.clone();
        other.io = Io::default();
        for name in names.iter().take(MAX_INPUT_NAMES).filter(|&name| name != input) {
            other.io.files.input = Some(name.clone());
            if locate_answer(&other.io, probe, &self.run(&other, probe)?).is_some() {
                return Ok(Some(name.clone()));
            }
        }
        Ok(None)
    }

    /// The way in which `program`, set up as `executable`, gives an answer, if it gives one
    /// anywhere. What else its runs do is recorded in `evidence`.
    fn try_way(
        &self,
        program: &Built,
        executable: &Executable,
        evidence: &mut Evidence,
    ) -> Result<Option<Located>, Error> {
        let io = &executable.io;
        for (index, probe) in self.probes.iter().enumerate() {
            let run = self.run(executable, probe)?;
            if let Some(answer) = locate_answer(io, probe, &run) {
                return Ok(Some(answer));
            }

            evidence.record_outputs(io, probe, &run);
            if index == 0 {
                evidence.endings.push(Ending::of(io, &run));
                if *io == Io::default() {
                    evidence.behaviour = self.behaviour_in(&run, program, executable, probe)?;
                }
            }
            // A program that loops on one probe would only waste the same time on the next.
            if run.usage.exit.is_past_limit() {
                break;
            }
        }
        Ok(None)
    }

    /// The behaviour of a program whose `run` had `probe` on its standard input.
    fn behaviour_in(
        &self,
        run: &FinishedRun,
        program: &Built,
        executable: &Executable,
        probe: &Probe,
    ) -> Result<Behaviour, Error> {
        if !run.usage.has_read_stdin {
            return Ok(Behaviour::without_reading(program, run));
        }

        let no_input = |_: &mut File| Ok(());
        let mut other_run =
            self.judge.runner.run_program(executable, no_input, MAX_OUTPUT_WITHOUT_INPUT)?;
        // A program that loops at the end of its input is stopped with its prompt still in a
        // buffer.
        if other_run.usage.exit.is_past_limit()
            && !other_run.printed_anything()
            && let Some(other_probe) = self.probes.last()
        {
            other_run = self.run(executable, other_probe)?;
        }
        Ok(Behaviour::after_reading(probe, run, &other_run))
    }

    fn run(&self, executable: &Executable, probe: &Probe) -> Result<FinishedRun, Error> {
        let input = Entry::in_memory("<probe>", probe.input.clone());
        self.judge.run(executable, &input, self.judge.max_output_bytes(&input)?)
    }
}

/// Standard input, one argument, each of `names`, two arguments, and then a name that is typed.
fn ways_of_input(names: &[String]) -> Vec<Io> {
    let way = |input: Option<&str>, output: Option<&str>, paths| {
        let files =
            NamedFiles { input: input.map(str::to_owned), output: output.map(str::to_owned) };
        Io { files, paths }
    };

    let mut ways = vec![Io::default(), way(None, None, Paths::InputArgument)];
    for name in names.iter().take(MAX_INPUT_NAMES) {
        ways.push(way(Some(name), None, Paths::NotGiven));
    }
    ways.push(way(Some(TOLD_INPUT), Some(TOLD_OUTPUT), Paths::TwoArguments));
    ways.push(way(Some(TOLD_INPUT), None, Paths::Typed));
    ways.push(way(Some(TOLD_INPUT), Some(TOLD_OUTPUT), Paths::Typed));
    ways
}

/// Where a run has left its answer.
enum Located {
    Clear(Io),
    Unclear(Doubt),
}

/// Where `run`, which was in the way `tried`, has left an answer, if it has left one.
///
/// If there is one both on standard output and in a file, the usual place is that of the input: a
/// file for a program that reads a named file, and otherwise standard output.
fn locate_answer(tried: &Io, probe: &Probe, run: &FinishedRun) -> Option<Located> {
    let in_expected_output = probe.nearness_of_file(&run.output);
    let file = if tried.files.output.is_none() { file_with_answer(probe, run) } else { None };

    let Some(name) = file else {
        return match in_expected_output {
            Nearness::Unrelated => None,
            Nearness::Near if tried.paths == Paths::Typed => {
                Some(Located::Unclear(Doubt::AsksForName))
            }
            Nearness::Near | Nearness::Right => Some(Located::Clear(tried.clone())),
        };
    };

    let in_file = probe.nearness_of_file(&run.work_path().join(&name));
    let takes_file = tried.files.input.is_some() || in_expected_output == Nearness::Unrelated;
    let is_other_better =
        if takes_file { in_expected_output > in_file } else { in_file > in_expected_output };
    if is_other_better {
        Some(Located::Unclear(Doubt::TwoAnswers(name)))
    } else if takes_file {
        let files = NamedFiles { output: Some(name), ..tried.files.clone() };
        Some(Located::Clear(Io { files, ..*tried }))
    } else {
        Some(Located::Clear(tried.clone()))
    }
}

/// The file that `run` has written which is nearest to the answer, if any is near.
fn file_with_answer(probe: &Probe, run: &FinishedRun) -> Option<String> {
    let mut best = None;
    let mut best_nearness = Nearness::Unrelated;
    for name in run.files_in_work_folder() {
        let path = run.work_path().join(&name);
        let found = probe.nearness_of_file(&path);
        // With digits for cells, an input may look like its own answer.
        if found > best_nearness && !probe.is_input_in(&path) {
            best_nearness = found;
            best = Some(name);
        }
    }
    best
}
