//! Choosing which entry points of a program are judged, by running them.
//!
//! An entry point *answers* if it gets the hints of a small probe right, or nearly. A generator, a
//! unit test and a module that is only imported do not.

use super::io_search::{Finding, IoSearch, Signs};
use super::probe::Probe;
use super::rivals::Programs;
use crate::corpus::Shape;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::first_few;
use crate::programs::build::built::{Candidates, EntryPoint};
use crate::programs::build::source_file::SourceFile;
use crate::programs::judge::Judge;
use crate::programs::run::io::Io;

pub(super) const CHOOSE_ENTRY: &str = "choose one with `--entry`";
const CHECK_INPUT: &str =
    "see how it takes its input; `--files` names its files, and `--files -,-` grades it as it is";

/// How it is decided where a program gets its input, and leaves its output.
#[derive(Clone)]
pub(crate) enum IoRule {
    /// Every program is held to this way.
    Fixed(Io),
    /// Each program is run in the way in which it answers.
    Detected,
}

impl IoRule {
    /// The way that a program is set up with when it is built.
    pub fn initial(&self) -> Io {
        match self {
            Self::Fixed(io) => io.clone(),
            Self::Detected => Io::default(),
        }
    }
}

pub(crate) struct Choice {
    /// The entry points to judge. There is none if the program cannot be run, and the notes then
    /// say why.
    pub entries: Vec<EntryPoint>,
    /// The notes on the submission, and on this choice.
    pub notes: Vec<String>,
    /// What the user can do about a program that cannot be run.
    pub remedy: Option<&'static str>,
}

/// An entry point that does not answer, and what its runs have shown.
struct Silent {
    entry: EntryPoint,
    signs: Signs,
}

/// Chooses the entry points that answer, with any broken solver beside them. If none answers, all
/// are chosen, unless one may never have seen its input.
pub(crate) fn choose(
    candidates: Candidates,
    judge: &Judge,
    shape: Shape,
    rule: &IoRule,
) -> Result<Choice, Error> {
    let Candidates { entries, sources, notes, other_language_source } = candidates;
    let mut choice = Choice { entries: Vec::new(), notes, remedy: None };
    if let Some(source) = other_language_source
        && !entries.is_empty()
    {
        choice.notes.push(format!("{source} is in a language that cannot be run"));
        choice.remedy = Some("if another file is the program, name it with `--entry`");
        return Ok(choice);
    }

    let probes = Probe::all(shape)?;
    let search = IoSearch::new(judge, &probes);
    let mut silent = Vec::new();
    for mut entry in entries {
        match examine(&mut entry, &search, rule)? {
            None => choice.entries.push(entry),
            Some(signs) => silent.push(Silent { entry, signs }),
        }
    }

    if choice.entries.is_empty() {
        choice.take_all_unless_in_doubt(silent, rule);
    } else if !silent.is_empty() {
        choice.add_broken_solvers(silent, &sources, shape.format);
    }
    Ok(choice)
}

/// Runs `entry` on the probes, and sets it up in the way in which it is to be judged. Returns what
/// the runs have shown, unless it answers in that way.
fn examine(
    entry: &mut EntryPoint,
    search: &IoSearch,
    rule: &IoRule,
) -> Result<Option<Signs>, Error> {
    let Ok(program) = &mut entry.compiled else { return Ok(Some(Signs::default())) };
    // A command is its own only entry point, and may have effects that a probe must not set off.
    let is_command = program.language.is_none();
    let is_fixed = matches!(rule, IoRule::Fixed(_));
    if is_command || (is_fixed && search.answers_as_set_up(program)?) {
        return Ok(None);
    }

    match search.find(program)? {
        Finding::NoAnswer(signs) => Ok(Some(signs)),
        Finding::Answers(executable) if is_fixed => {
            // The report on its failure can then name the option that it needs.
            program.other_io = Some(executable.io);
            Ok(Some(Signs::default()))
        }
        Finding::Answers(executable) => {
            program.executable = *executable;
            Ok(None)
        }
    }
}

impl Silent {
    /// A sentence on why it may work if it is used as its author meant, if anything shows that.
    fn doubt(&self) -> Option<String> {
        let program = self.entry.compiled.as_ref().ok()?;
        Some(format!("{} {}", self.entry.name, self.signs.doubt_about(program)?))
    }

    /// Whether it seems meant to solve the problem. It does if it would print the format's label.
    /// In a format without one, it does if it never runs to a proper end.
    fn is_broken_solver(&self, programs: &Programs, format: Format) -> bool {
        if self.signs.makes_input || !programs.stands_alone(self.entry.source) {
            return false;
        }
        let label = format.description().answer.label.concat();
        match label.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty()) {
            Some(word) => programs.holds_literal(self.entry.source, word),
            None => !self.signs.ends_properly,
        }
    }
}

impl Choice {
    fn take_all_unless_in_doubt(&mut self, silent: Vec<Silent>, rule: &IoRule) {
        let doubts: Vec<String> = silent.iter().filter_map(Silent::doubt).collect();
        if doubts.is_empty() || matches!(rule, IoRule::Fixed(_)) {
            self.entries = silent.into_iter().map(|silent| silent.entry).collect();
        } else {
            self.notes.extend(doubts);
            self.remedy = Some(CHECK_INPUT);
        }
    }

    fn add_broken_solvers(&mut self, silent: Vec<Silent>, sources: &[SourceFile], format: Format) {
        let answering: Vec<usize> = self.entries.iter().map(|entry| entry.source).collect();
        let programs = Programs::new(sources, &answering);

        let mut passed_over = Vec::new();
        for other in silent {
            if other.is_broken_solver(&programs, format) {
                self.notes.extend(other.doubt());
                self.entries.push(other.entry);
            } else {
                passed_over.push(describe(&other.entry));
            }
        }
        if !passed_over.is_empty() {
            let names = first_few(&passed_over);
            self.notes.push(format!("passed over, for giving no answer: {names}"));
        }
    }

    /// The entry points, for a command that cannot go on without one. Errors name the `program`.
    pub fn require_any(self, program: &str) -> Result<Self, Error> {
        if !self.entries.is_empty() {
            return Ok(self);
        }
        let error = Error::usage(self.notes.join("; ")).in_file(program);
        Err(match self.remedy {
            Some(remedy) => error.with_help(remedy),
            None => error,
        })
    }

    /// The only entry point, for a command that cannot take several. Errors name the `program`.
    pub fn into_only(mut self, program: &str) -> Result<EntryPoint, Error> {
        if self.entries.len() == 1 {
            return Ok(self.entries.remove(0));
        }
        let names: Vec<String> = self.entries.iter().map(describe).collect();
        let error = Error::usage(format_args!("it could start at any of {}", first_few(&names)));
        Err(error.in_file(program).with_help(CHOOSE_ENTRY))
    }
}

fn describe(entry: &EntryPoint) -> String {
    match entry.compiled {
        Ok(_) => entry.name.clone(),
        Err(_) => format!("{} (does not compile)", entry.name),
    }
}
