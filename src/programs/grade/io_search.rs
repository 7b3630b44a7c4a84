//! Finding out how a program takes its input, by running it in each way.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::probe::{Nearness, Probe};
use crate::corpus::Entry;
use crate::jobs::validate::validate;
use crate::model::error::Error;
use crate::model::text::{escape, first_few};
use crate::output::folder_of;
use crate::programs::build::built::Built;
use crate::programs::judge::Judge;
use crate::programs::run::executable::Executable;
use crate::programs::run::folder::{FinishedRun, read_start};
use crate::programs::run::io::{Io, NamedFiles, PathArguments};
use crate::programs::run::protocol::Exit;
use crate::read::Input;

/// The maximum number of a source's file names that are tried as its input.
const MAX_INPUT_NAMES: usize = 12;
/// The maximum number of the files that a run leaves which are searched for its answer.
const MAX_OUTPUT_FILES: usize = 16;
/// An output is read this far past the length of the answer, to allow for prompts and traces.
const OUTPUT_SLACK: u64 = 256 << 10;
/// The CPU time for a probe where no limit is stated. A run that needs more is in a loop.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
/// The file that a program with two arguments is told to write.
const SECOND_ARGUMENT: &str = "answer.txt";
/// A program that prints one of these, in lower case, did not get its input where it looked.
const COMPLAINTS: [&str; 5] = ["usage", "no such file", "filenotfound", "nosuchfile", "not found"];

/// What running one entry point has shown.
pub(super) enum Finding {
    /// It answers the probes in this way.
    Answers(Io),
    /// It does not, and this shows that it may want its input somewhere else.
    Doubt(String),
    /// It does not, and nothing shows that it would with its input somewhere else.
    NoAnswer,
}

/// Runs entry points on the probes of one problem.
pub(super) struct IoSearch<'a> {
    judge: Judge,
    probes: &'a [Probe],
}

/// What the runs of one program have shown, beside its answers.
#[derive(Default)]
struct Signs {
    /// The input that it replaced with one of its own.
    overwritten: Option<String>,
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
            if has_passed_a_limit(&run) {
                break;
            }
        }
        Ok(false)
    }

    /// Gives `program` its input in each way in turn, up to the first in which it answers.
    ///
    /// From now on, its own folder has the subfolders of the files that it names.
    pub fn find(&self, program: &mut Built) -> Result<Finding, Error> {
        let names = &program.file_names;
        let folders = names.inside.iter().map(|name| folder_of(name.as_ref()).to_owned());
        program.executable.created_folders = folders.collect::<Vec<PathBuf>>();

        let mut signs = Signs::default();
        for io in ways_of_input(&names.inside) {
            let executable = Executable { io, ..program.executable.clone() };
            if let Some(io) = self.try_way(&executable, &mut signs)? {
                return Ok(Finding::Answers(io));
            }
        }
        Ok(signs.doubt_about(program).map_or(Finding::NoAnswer, Finding::Doubt))
    }

    /// The way of `executable` with the place of its answer, if it gives one anywhere.
    fn try_way(&self, executable: &Executable, signs: &mut Signs) -> Result<Option<Io>, Error> {
        for probe in self.probes {
            let run = self.run(executable, probe)?;
            if let Some(io) = with_place_of_answer(&executable.io, probe, &run) {
                return Ok(Some(io));
            }

            if executable.io == Io::default() {
                signs.complaint = complaint_in(&run);
            }
            if let Some(name) = &executable.io.files.input
                && self.is_another_input(&run.work_path().join(name), probe)
            {
                signs.overwritten = Some(name.clone());
            }
            if has_passed_a_limit(&run) {
                break;
            }
        }
        Ok(None)
    }

    fn run(&self, executable: &Executable, probe: &Probe) -> Result<FinishedRun, Error> {
        let input = Entry::in_memory("<probe>", probe.input.clone());
        self.judge.run(executable, &input, self.judge.max_output_bytes(&input)?)
    }

    /// Whether the file at `path` is a valid input, and no longer that of `probe`.
    fn is_another_input(&self, path: &Path, probe: &Probe) -> bool {
        let is_changed = fs::metadata(path).is_ok_and(|file| file.is_file())
            && read_start(path, probe.input.len() as u64) != probe.input;
        let read = || validate(Input::path(path)?, &self.judge.read_options());
        is_changed && read().is_ok_and(|summary| summary.fields > 0)
    }
}

/// Standard input, one argument, each of `names`, and then two arguments.
fn ways_of_input(names: &[String]) -> Vec<Io> {
    let mut ways = vec![Io::default(), Io { arguments: PathArguments::Input, ..Io::default() }];
    for name in names.iter().take(MAX_INPUT_NAMES) {
        let files = NamedFiles { input: Some(name.clone()), output: None };
        ways.push(Io { files, ..Io::default() });
    }
    let files = NamedFiles { input: None, output: Some(SECOND_ARGUMENT.to_owned()) };
    ways.push(Io { files, arguments: PathArguments::InputAndOutput });
    ways
}

/// `tried`, with its output moved to whichever file of `run` is nearest to the answer. It is `None`
/// if none is near.
fn with_place_of_answer(tried: &Io, probe: &Probe, run: &FinishedRun) -> Option<Io> {
    let mut best = tried.clone();
    let mut best_nearness = nearness(probe, &run.output);

    if tried.files.output.is_none() {
        for name in run.files_in_work_folder().into_iter().take(MAX_OUTPUT_FILES) {
            let path = run.work_path().join(&name);
            // With digits for cells, an input may look like its own answer.
            let is_input = read_start(&path, OUTPUT_SLACK) == probe.input;
            let found = nearness(probe, &path);
            if found > best_nearness && !is_input {
                best_nearness = found;
                best.files.output = Some(name);
            }
        }
    }
    if best_nearness >= Nearness::Near { Some(best) } else { None }
}

fn nearness(probe: &Probe, output: &Path) -> Nearness {
    probe.nearness(&read_start(output, probe.answer.len() as u64 + OUTPUT_SLACK))
}

/// A program that loops on one probe would only waste the same time on the next.
fn has_passed_a_limit(run: &FinishedRun) -> bool {
    !matches!(run.usage.exit, Exit::Success | Exit::Failure(_) | Exit::Killed(_))
}

/// The line in which `run` says that it lacks a file or an argument.
fn complaint_in(run: &FinishedRun) -> Option<String> {
    const MAX_COMPLAINT_BYTES: usize = 160;

    let printed = [run.stderr(), run.output_start(OUTPUT_SLACK)].join(&b'\n');
    let printed = String::from_utf8_lossy(&printed);
    // An interpreter indents the lines that it quotes from a source.
    let mut messages = printed.lines().filter(|line| !line.starts_with(' '));
    let line = messages.find(|line| {
        let line = line.to_lowercase();
        line.len() <= MAX_COMPLAINT_BYTES && COMPLAINTS.iter().any(|words| line.contains(words))
    })?;
    Some(escape(line.as_bytes()))
}

impl Signs {
    /// Why `program`, which answered in no way, may not have had its input where it wants it.
    fn doubt_about(self, program: &Built) -> Option<String> {
        let names = &program.file_names;
        if let Some(name) = self.overwritten {
            Some(format!("overwrites {name} with an input of its own"))
        } else if let Some(path) = names.outside.first() {
            Some(format!("names {path}, which is outside its folder"))
        } else if !names.inside.is_empty() {
            let names = first_few(&names.inside);
            Some(format!("gives no answer with its input on standard input or in {names}"))
        } else {
            self.complaint.map(|line| format!("gives no answer, and says `{line}`"))
        }
    }
}
