//! Finding out how a program takes its input, by running it in each way.

use std::path::Path;
use std::time::Duration;

use super::doubt::Doubt;
use super::probe::{Nearness, Probe};
use crate::corpus::Entry;
use crate::jobs::validate::validate;
use crate::model::error::Error;
use crate::model::text::escape;
use crate::output::folder_of;
use crate::programs::build::built::Built;
use crate::programs::judge::Judge;
use crate::programs::run::executable::Executable;
use crate::programs::run::folder::{FinishedRun, read_start};
use crate::programs::run::io::{Io, NamedFiles, Paths};
use crate::programs::run::protocol::Exit;
use crate::read::Input;

/// The maximum number of a source's file names that are tried as its input.
const MAX_INPUT_NAMES: usize = 12;
/// The maximum number of the files that a run leaves which are searched for its answer.
const MAX_OUTPUT_FILES: usize = 16;
/// An output is read this far past the length of the answer, to allow for prompts and traces.
const ROOM_FOR_PROMPTS: u64 = 256 << 10;
/// The CPU time for a probe where no limit is stated. A run that needs more is in a loop.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
/// The files for a program that is told their names.
const TOLD_INPUT: &str = "input.txt";
const TOLD_OUTPUT: &str = "answer.txt";
/// A program that gives no answer and prints one of these words may have found no input.
const COMPLAINT_WORDS: [&str; 4] = ["file", "filename", "open", "usage"];
const MAX_COMPLAINT_BYTES: usize = 200;

/// What running one entry point has shown.
pub(super) enum Finding {
    /// It answers when it is set up like this.
    Answers(Box<Executable>),
    NoAnswer(Signs),
}

/// Runs entry points on the probes of one problem.
pub(super) struct IoSearch<'a> {
    judge: Judge,
    probes: &'a [Probe],
}

/// What the runs of one program have shown, beside its answers.
#[derive(Default)]
pub(super) struct Signs {
    /// Whether any run printed or wrote a valid input, as a generator does.
    pub makes_input: bool,
    /// What it was seen to do, if that keeps it from being judged in any way.
    seen: Option<Doubt>,
    /// The line in which it complained when it had only the standard streams.
    complaint: Option<String>,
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
            if nearness(probe, &run.output) >= Nearness::Near {
                return Ok(true);
            }
            if exceeded_a_limit(&run) {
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

        let mut signs = Signs::default();
        for io in ways_of_input(names) {
            executable.io = io;
            match self.try_way(&executable, &mut signs)? {
                None => {}
                Some(Answer::Clear(io)) => {
                    return Ok(Finding::Answers(Box::new(Executable { io, ..executable })));
                }
                Some(Answer::Unclear(doubt)) => {
                    signs.seen = Some(doubt);
                    break;
                }
            }
        }
        Ok(Finding::NoAnswer(signs))
    }

    /// The way in which `executable` gives an answer, if it gives one anywhere.
    fn try_way(&self, executable: &Executable, signs: &mut Signs) -> Result<Option<Answer>, Error> {
        for probe in self.probes {
            let run = self.run(executable, probe)?;
            if let Some(answer) = answer_of(&executable.io, probe, &run) {
                return Ok(Some(answer));
            }

            self.record_signs(&executable.io, probe, &run, signs);
            if exceeded_a_limit(&run) {
                break;
            }
        }
        Ok(None)
    }

    fn record_signs(&self, io: &Io, probe: &Probe, run: &FinishedRun, signs: &mut Signs) {
        signs.makes_input |= self.is_another_input(&run.output, probe);
        for name in run.files_in_work_folder().into_iter().take(MAX_OUTPUT_FILES) {
            if self.is_another_input(&run.work_path().join(&name), probe) {
                signs.makes_input = true;
                if io.files.input.as_ref() == Some(&name) {
                    signs.seen = Some(Doubt::OverwritesInput(name));
                }
            }
        }
        if *io == Io::default() && signs.complaint.is_none() {
            signs.complaint = complaint_in(run);
        }
    }

    fn run(&self, executable: &Executable, probe: &Probe) -> Result<FinishedRun, Error> {
        let input = Entry::in_memory("<probe>", probe.input.clone());
        self.judge.run(executable, &input, self.judge.max_output_bytes(&input)?)
    }

    /// Whether the file at `path` is a valid input, and not that of `probe`.
    fn is_another_input(&self, path: &Path, probe: &Probe) -> bool {
        let read = || validate(Input::path(path)?.printed(), &self.judge.read_options());
        !holds_input(path, probe) && read().is_ok_and(|summary| summary.fields > 0)
    }
}

fn holds_input(path: &Path, probe: &Probe) -> bool {
    read_start(path, probe.input.len() as u64 + 1) == probe.input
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

/// The way in which a run has given an answer.
enum Answer {
    Clear(Io),
    Unclear(Doubt),
}

/// Where `run`, which was in the way `tried`, has left an answer, if it has left one.
///
/// If there is one both on standard output and in a file, the usual place is that of the input: a
/// file for a program that reads a named file, and otherwise standard output.
fn answer_of(tried: &Io, probe: &Probe, run: &FinishedRun) -> Option<Answer> {
    let in_expected_output = nearness(probe, &run.output);
    let file = if tried.files.output.is_none() { file_with_answer(probe, run) } else { None };

    let Some(name) = file else {
        return match in_expected_output {
            Nearness::Unrelated => None,
            Nearness::Near if tried.paths == Paths::Typed => {
                Some(Answer::Unclear(Doubt::AsksForName))
            }
            Nearness::Near | Nearness::Right => Some(Answer::Clear(tried.clone())),
        };
    };

    let in_file = nearness(probe, &run.work_path().join(&name));
    let takes_file = tried.files.input.is_some() || in_expected_output == Nearness::Unrelated;
    let is_other_better =
        if takes_file { in_expected_output > in_file } else { in_file > in_expected_output };
    if is_other_better {
        Some(Answer::Unclear(Doubt::TwoAnswers(name)))
    } else if takes_file {
        let files = NamedFiles { output: Some(name), ..tried.files.clone() };
        Some(Answer::Clear(Io { files, ..*tried }))
    } else {
        Some(Answer::Clear(tried.clone()))
    }
}

/// The file that `run` has written which is nearest to the answer, if any is near.
fn file_with_answer(probe: &Probe, run: &FinishedRun) -> Option<String> {
    let mut best = None;
    let mut best_nearness = Nearness::Unrelated;
    for name in run.files_in_work_folder().into_iter().take(MAX_OUTPUT_FILES) {
        let path = run.work_path().join(&name);
        let found = nearness(probe, &path);
        // With digits for cells, an input may look like its own answer.
        if found > best_nearness && !holds_input(&path, probe) {
            best_nearness = found;
            best = Some(name);
        }
    }
    best
}

fn nearness(probe: &Probe, output: &Path) -> Nearness {
    probe.nearness(&read_start(output, probe.answer.len() as u64 + ROOM_FOR_PROMPTS))
}

/// A program that loops on one probe would only waste the same time on the next.
fn exceeded_a_limit(run: &FinishedRun) -> bool {
    !matches!(run.usage.exit, Exit::Success | Exit::Failure(_) | Exit::Killed(_))
}

/// The first line in which `run` speaks of a file or of its usage.
fn complaint_in(run: &FinishedRun) -> Option<String> {
    let printed = [run.stderr(), run.output_start(ROOM_FOR_PROMPTS)].join(&b'\n');
    let printed = String::from_utf8_lossy(&printed);
    let is_complaint = |line: &&str| {
        let line = line.to_lowercase();
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '/');
        words.any(|word| COMPLAINT_WORDS.contains(&word))
    };
    // An interpreter indents a trace, and the lines that it quotes from a source.
    let mut messages = printed.lines().filter(|line| !line.starts_with([' ', '\t']));
    let line = messages.find(is_complaint)?.as_bytes();
    Some(escape(&line[..line.len().min(MAX_COMPLAINT_BYTES)]))
}

impl Signs {
    /// Why `program`, which answered in no way, may work if it is used as its author meant.
    pub fn doubt_about(&self, program: &Built) -> Option<Doubt> {
        let names = &program.file_names;
        if self.seen.is_some() {
            return self.seen.clone();
        }
        if let Some(path) = names.outside.first() {
            return Some(Doubt::PathOutside(path.clone()));
        }
        if names.inside.is_empty() && self.complaint.is_none() {
            return None;
        }
        Some(Doubt::UsesFiles { names: names.inside.clone(), complaint: self.complaint.clone() })
    }
}
