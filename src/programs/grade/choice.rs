//! Choosing which entry points of a program are judged, by running them.
//!
//! An entry point *answers* if it gets the hints of a small probe right, or nearly. A generator, a
//! unit test and a module that is only imported do not.

use super::io_search::{Finding, IoSearch};
use super::probe::Probe;
use crate::corpus::Shape;
use crate::model::error::Error;
use crate::model::text::first_few;
use crate::programs::build::built::{Candidates, EntryPoint};
use crate::programs::judge::Judge;

/// Who decides how a program takes its input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IoRule {
    /// The user, the problem or the habit of judges. The program is run as it is set up.
    Stated,
    /// The program itself.
    Found,
}

pub(crate) struct Choice {
    /// The entry points that answer, or all of them if none does. There is none if the program
    /// cannot be run, and the notes then say why.
    pub entries: Vec<EntryPoint>,
    /// The notes on the submission, and on this choice.
    pub notes: Vec<String>,
    /// What the user can do about a program that cannot be run.
    pub remedy: Option<&'static str>,
}

/// Chooses among `candidates`, for a problem with this `shape`.
pub(crate) fn choose(
    candidates: Candidates,
    judge: &Judge,
    shape: Shape,
    rule: IoRule,
) -> Result<Choice, Error> {
    let Candidates { entries, mut notes, other_language_source } = candidates;
    let probes = Probe::all(shape)?;
    let search = IoSearch::new(judge, &probes);

    let mut answering = Vec::new();
    let mut others = Vec::new();
    let mut doubts = Vec::new();
    for mut entry in entries {
        match examine(&mut entry, &search, rule)? {
            Finding::Answers(_) => answering.push(entry),
            Finding::NoAnswer => others.push(entry),
            Finding::Doubt(doubt) => {
                doubts.push(format!("{} {doubt}", entry.name));
                others.push(entry);
            }
        }
    }

    if !answering.is_empty() {
        if !others.is_empty() {
            let names: Vec<String> = others.iter().map(describe).collect();
            notes.push(format!("passed over, since they give no answer: {}", first_few(&names)));
        }
        return Ok(Choice { entries: answering, notes, remedy: None });
    }
    if let Some(source) = other_language_source {
        notes.push(format!("{source} is in a language that cannot be run"));
        return Ok(Choice { entries: Vec::new(), notes, remedy: None });
    }
    if !doubts.is_empty() {
        notes.extend(doubts);
        let remedy = "have it read standard input, or give `--files -,-` to grade it as it is";
        return Ok(Choice { entries: Vec::new(), notes, remedy: Some(remedy) });
    }
    Ok(Choice { entries: others, notes, remedy: None })
}

/// Runs `entry` on the probes, and records in it the way in which it answers.
fn examine(entry: &mut EntryPoint, search: &IoSearch, rule: IoRule) -> Result<Finding, Error> {
    let Ok(program) = &mut entry.compiled else { return Ok(Finding::NoAnswer) };
    // A command is its own only entry point, and may have effects that a probe must not set off.
    let is_command = program.language.is_none();
    if is_command || (rule == IoRule::Stated && search.answers_as_set_up(program)?) {
        return Ok(Finding::Answers(program.executable.io.clone()));
    }

    let finding = search.find(program)?;
    if rule == IoRule::Stated {
        // The report on its failure can then name the option that it needs.
        if let Finding::Answers(io) = finding {
            program.other_io = Some(io);
        }
        program.executable.created_folders.clear();
        return Ok(Finding::NoAnswer);
    }
    if let Finding::Answers(io) = &finding {
        program.executable.io = io.clone();
    }
    Ok(finding)
}

fn describe(entry: &EntryPoint) -> String {
    match entry.compiled {
        Ok(_) => entry.name.clone(),
        Err(_) => format!("{} (does not compile)", entry.name),
    }
}

impl Choice {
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
    pub fn into_only(self, program: &str) -> Result<EntryPoint, Error> {
        let mut entries = self.entries;
        if entries.len() == 1 {
            return Ok(entries.remove(0));
        }
        let names: Vec<String> = entries.iter().map(describe).collect();
        let error = Error::usage(format_args!("it could start at any of {}", first_few(&names)));
        Err(error.in_file(program).with_help("choose one with `--entry`"))
    }
}
