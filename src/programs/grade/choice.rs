//! Choosing which entry points of a program are judged, by running them.
//!
//! An entry point *answers* if it gets the hints of a small probe right, or nearly. A generator, a
//! unit test and a module that is only imported do not.

use super::io_search::{Finding, IoSearch};
use super::probe::Probe;
use super::signs::Signs;
use super::source_graph::SourceGraph;
use crate::corpus::Shape;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::first_few;
use crate::programs::build::built::{Built, Candidates, EntryPoint};
use crate::programs::build::source_file::SourceFile;
use crate::programs::judge::Judge;
use crate::programs::run::io::Io;

pub(super) const CHOOSE_ENTRY: &str = "choose an entry point with `--entry`";
const NAME_ENTRY: &str = "if another file is the program, name it with `--entry`";
const CHECK_INPUT: &str = "run it by hand or with `--files`; `--files -,-` grades it as it is";
const IGNORES_INPUT: &str = "it ends without being seen to read its input, so it may hold only \
    functions, or an input of its own";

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

/// The entry points of one program, divided by what they do on the probes.
#[derive(Default)]
struct Examined {
    /// Each of these has been set up in the way in which it is to be judged.
    answering: Vec<EntryPoint>,
    others: Vec<NonAnswering>,
}

/// Chooses the entry points that answer, with any broken solver beside them. If none answers, all
/// are chosen. But none is, if one that would be chosen without answering is in doubt.
pub(crate) fn choose(
    candidates: Candidates,
    judge: &Judge,
    shape: Shape,
    rule: &IoRule,
) -> Result<Choice, Error> {
    let Candidates { entries, sources, mut notes, other_language_source } = candidates;
    // A command has no sources. It may have effects that a probe must not set off.
    if sources.is_empty() || entries.is_empty() {
        return Ok(Choice { entries, notes, remedy: None });
    }
    if let Some(source) = other_language_source {
        notes.push(format!("{source} is in a language that cannot be run"));
        return Ok(Choice::of_none(notes, NAME_ENTRY));
    }

    let probes = Probe::all(shape)?;
    let mut examined = Examined::of(entries, &IoSearch::new(judge, &probes), rule)?;
    notes.extend(examined.pass_over_companions(&sources, shape.format));

    let doubts = examined.doubts(&sources);
    if !doubts.is_empty() && matches!(rule, IoRule::Detected) {
        notes.extend(doubts);
        let remedy = if examined.answering.is_empty() { CHECK_INPUT } else { CHOOSE_ENTRY };
        return Ok(Choice::of_none(notes, remedy));
    }

    let mut entries = examined.answering;
    entries.extend(examined.others.into_iter().map(|other| other.entry));
    Ok(Choice { entries, notes, remedy: None })
}

impl Examined {
    fn of(entries: Vec<EntryPoint>, search: &IoSearch, rule: &IoRule) -> Result<Self, Error> {
        let mut examined = Self::default();
        for mut entry in entries {
            let signs = match &mut entry.compiled {
                Ok(program) => set_up(program, search, rule)?,
                Err(_) => Some(Signs::default()),
            };
            match signs {
                None => examined.answering.push(entry),
                Some(signs) => examined.others.push(NonAnswering { entry, signs }),
            }
        }
        Ok(examined)
    }

    /// If any entry point answers, drops the generators, tests and modules beside it, and returns a
    /// note that names them.
    fn pass_over_companions(&mut self, sources: &[SourceFile], format: Format) -> Option<String> {
        if self.answering.is_empty() || self.others.is_empty() {
            return None;
        }
        let graph = SourceGraph::new(sources, self.answering.iter().map(|entry| entry.source));

        let mut passed_over = Vec::new();
        for other in std::mem::take(&mut self.others) {
            if other.is_broken_solver(&graph, format) {
                self.others.push(other);
            } else {
                passed_over.push(describe(&other.entry));
            }
        }
        if passed_over.is_empty() {
            return None;
        }
        Some(format!("passed over, for giving no answer: {}", first_few(&passed_over)))
    }

    /// A sentence for each reason why the entry points that do not answer may work, if they are
    /// used as their author meant.
    fn doubts(&self, sources: &[SourceFile]) -> Vec<String> {
        let mut doubts: Vec<String> = self.others.iter().filter_map(NonAnswering::doubt).collect();

        let ignores_input = self.answering.is_empty()
            && self.others.iter().all(|other| other.signs.ignores_input());
        if doubts.is_empty() && ignores_input && sources.iter().any(SourceFile::has_loop) {
            doubts.push(IGNORES_INPUT.to_owned());
        }
        doubts
    }
}

/// Runs `program` on the probes, and sets it up for the tests. If it does not answer, returns what
/// its runs have shown.
fn set_up(program: &mut Built, search: &IoSearch, rule: &IoRule) -> Result<Option<Signs>, Error> {
    let is_fixed = matches!(rule, IoRule::Fixed(_));
    if is_fixed && search.answers_as_set_up(program)? {
        return Ok(None);
    }
    match search.find(program)? {
        Finding::NoAnswer(signs) => return Ok(Some(signs)),
        // The report on its failure can then name the option that it needs.
        Finding::Answers(executable) if is_fixed => program.other_io = Some(executable.io),
        Finding::Answers(executable) => program.executable = *executable,
    }
    Ok(None)
}

impl NonAnswering {
    /// Whether it is meant to solve the problem, though another entry point answers.
    fn is_broken_solver(&self, graph: &SourceGraph, format: Format) -> bool {
        let source = self.entry.source;
        if graph.is_part_of_answering(source) {
            return false;
        }
        if self.signs.reads_like_a_solver() {
            return true;
        }

        let builds = self.entry.compiled.is_ok();
        let label = format.description().answer.label.first().map_or("", |start| start.trim());
        if !label.contains(char::is_alphabetic) {
            return !builds;
        }
        // A unit test uses the code of the solver, and so its labels, but it builds.
        if builds {
            graph.own_code_prints_labels(source, label)
        } else {
            graph.any_code_prints_labels(source, label)
        }
    }

    /// A sentence on why it may work if it is used as its author meant, if anything shows that.
    fn doubt(&self) -> Option<String> {
        let program = self.entry.compiled.as_ref().ok()?;
        Some(format!("{} {}", self.entry.name, self.signs.doubt(&program.file_names)?))
    }
}

impl Choice {
    /// The choice for a program that cannot be run.
    fn of_none(notes: Vec<String>, remedy: &'static str) -> Self {
        Self { entries: Vec::new(), notes, remedy: Some(remedy) }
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
