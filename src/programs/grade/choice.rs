//! Choosing which entry points of a program are judged, by running them.
//!
//! An entry point *answers* if it gets the hints of a small probe right, or nearly. A generator, a
//! unit test and a module that is only imported do not.

use super::broken_solver::SourceGraph;
use super::io_search::{Finding, IoSearch, Signs};
use super::probe::Probe;
use crate::corpus::Shape;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::first_few;
use crate::programs::build::built::{Candidates, EntryPoint};
use crate::programs::build::source_file::SourceFile;
use crate::programs::judge::Judge;
use crate::programs::run::io::Io;

pub(super) const CHOOSE_ENTRY: &str = "choose an entry point with `--entry`";
const CHECK_INPUT: &str = "run it by hand or with `--files`; `--files -,-` grades it as it is";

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
struct NonAnswering {
    entry: EntryPoint,
    signs: Signs,
}

/// What running one entry point has shown.
enum Examined {
    /// It answers, and has been set up in the way in which it does.
    Answers(EntryPoint),
    DoesNot(NonAnswering),
}

/// Chooses the entry points that answer, with any broken solver beside them. If none answers, all
/// are chosen. But none is, if one that would be chosen without answering is in doubt.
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
    let mut others = Vec::new();
    for entry in entries {
        match examine(entry, &search, rule)? {
            Examined::Answers(entry) => choice.entries.push(entry),
            Examined::DoesNot(other) => others.push(other),
        }
    }

    let remedy = if choice.entries.is_empty() { CHECK_INPUT } else { CHOOSE_ENTRY };
    if !choice.entries.is_empty() && !others.is_empty() {
        others = choice.keep_broken_solvers(others, &sources, shape.format);
    }

    let doubts: Vec<String> = others.iter().filter_map(NonAnswering::doubt).collect();
    if doubts.is_empty() || matches!(rule, IoRule::Fixed(_)) {
        choice.entries.extend(others.into_iter().map(|other| other.entry));
    } else {
        choice.entries.clear();
        choice.notes.extend(doubts);
        choice.remedy = Some(remedy);
    }
    Ok(choice)
}

/// Runs `entry` on the probes.
fn examine(mut entry: EntryPoint, search: &IoSearch, rule: &IoRule) -> Result<Examined, Error> {
    let does_not = |entry, signs| Ok(Examined::DoesNot(NonAnswering { entry, signs }));
    let Ok(program) = &mut entry.compiled else { return does_not(entry, Signs::default()) };

    // A command is its own only entry point, and may have effects that a probe must not set off.
    let is_command = program.language.is_none();
    let is_fixed = matches!(rule, IoRule::Fixed(_));
    if is_command || (is_fixed && search.answers_as_set_up(program)?) {
        return Ok(Examined::Answers(entry));
    }

    match search.find(program)? {
        Finding::NoAnswer(signs) => does_not(entry, signs),
        Finding::Answers(executable) if is_fixed => {
            // The report on its failure can then name the option that it needs.
            program.other_io = Some(executable.io);
            does_not(entry, Signs::default())
        }
        Finding::Answers(executable) => {
            program.executable = *executable;
            Ok(Examined::Answers(entry))
        }
    }
}

impl NonAnswering {
    /// Whether it is meant to solve the problem. It is if it stands alone, is no generator, and
    /// would print the labels of `format`. Without labels, the only sign is that it does not build.
    fn is_broken_solver(&self, graph: &SourceGraph, format: Format) -> bool {
        if self.signs.makes_input || !graph.stands_alone(self.entry.source) {
            return false;
        }
        let label_start =
            format.description().answer.label.first().map_or("", |start| start.trim());
        if label_start.contains(char::is_alphabetic) {
            graph.prints_labels(self.entry.source, label_start)
        } else {
            self.entry.compiled.is_err()
        }
    }

    /// A sentence on why it may work if it is used as its author meant, if anything shows that.
    fn doubt(&self) -> Option<String> {
        let program = self.entry.compiled.as_ref().ok()?;
        Some(format!("{} {}", self.entry.name, self.signs.doubt_about(program)?))
    }
}

impl Choice {
    /// Returns the broken solvers among `others`, and notes that the rest are passed over.
    fn keep_broken_solvers(
        &mut self,
        others: Vec<NonAnswering>,
        sources: &[SourceFile],
        format: Format,
    ) -> Vec<NonAnswering> {
        let answering: Vec<usize> = self.entries.iter().map(|entry| entry.source).collect();
        let graph = SourceGraph::new(sources, &answering);

        let mut broken = Vec::new();
        let mut passed_over = Vec::new();
        for other in others {
            if other.is_broken_solver(&graph, format) {
                broken.push(other);
            } else {
                passed_over.push(describe(&other.entry));
            }
        }
        if !passed_over.is_empty() {
            let names = first_few(&passed_over);
            self.notes.push(format!("passed over, for giving no answer: {names}"));
        }
        broken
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
