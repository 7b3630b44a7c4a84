//! Choosing which entry points of a program are judged, by running them.
//!
//! An entry point *answers* if it gets the hints of a small probe right, or nearly. A generator, a
//! unit test and a module that is only imported do not.

use super::evidence::Evidence;
use super::io_search::{Finding, IoSearch};
use super::probe::Probe;
use super::role::{Role, RoleFacts, may_be_solver_without_main};
use crate::corpus::Shape;
use crate::model::error::Error;
use crate::model::text::first_few;
use crate::programs::build::built::{Candidates, EntryPoint};
use crate::programs::build::source_file::{SourceFile, reached_from};
use crate::programs::judge::Judge;
use crate::programs::run::io::Io;

pub(super) const CHOOSE_ENTRY: &str = "choose an entry point with `--entry`";
const NAME_ENTRY: &str = "look at that file, and if another is the program, name it with `--entry`";
const LOOK_AT_FILE: &str = "look at that file; `--files -,-` grades the sources as they are";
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

/// What is to be done with one program. Where it is not judged, the notes say why.
pub(crate) enum Choice {
    Judge(Chosen),
    /// It cannot be run. The remedy is what the user can do about that.
    NotRun {
        notes: Vec<String>,
        remedy: Option<&'static str>,
    },
    /// One entry point answers, but another source may be the real solver and cannot be judged.
    Review {
        notes: Vec<String>,
    },
}

/// The entry points to judge, of which there is at least one.
pub(crate) struct Chosen {
    pub entries: Vec<EntryPoint>,
    /// The notes on the submission, and on this choice.
    pub notes: Vec<String>,
}

/// An entry point that does not answer, and what its runs have shown.
struct UnansweredEntry {
    entry: EntryPoint,
    evidence: Evidence,
}

/// The entry points of one program, divided by what they do on the probes.
#[derive(Default)]
struct Examined {
    /// Each of these has been set up in the way in which it is to be judged.
    answering: Vec<EntryPoint>,
    others: Vec<UnansweredEntry>,
}

/// Chooses the entry points that answer, and those that their [`Role`] does not let be passed over.
///
/// Nothing is chosen if the real solver may be a file that cannot be run, or if an entry point may
/// have failed only because of how it was run.
pub(crate) fn choose(
    candidates: Candidates,
    judge: &Judge,
    shape: Shape,
    rule: &IoRule,
) -> Result<Choice, Error> {
    let Candidates { entries, sources, mut notes, unrunnable_source, other_file, is_entry_chosen } =
        candidates;
    if entries.is_empty() {
        return Ok(Choice::NotRun { notes, remedy: None });
    }
    // A command has no sources. It may have effects that a probe must not set off.
    if sources.is_empty() {
        return Ok(Choice::Judge(Chosen { entries, notes }));
    }
    if !is_entry_chosen && let Some(file) = unrunnable_source {
        notes.push(format!("{file} is in a language or a form that cannot be run"));
        return Ok(Choice::NotRun { notes, remedy: Some(NAME_ENTRY) });
    }

    let probes = Probe::all(shape)?;
    let mut examined = Examined::of(entries, &IoSearch::new(judge, &probes), rule)?;
    notes.extend(examined.pass_over(&sources));
    if !is_entry_chosen && let Some(solver) = examined.solver_without_main(&sources) {
        notes.push(format!("{} has no `main`, but may be the real solver", solver.name()));
        return Ok(examined.for_review(notes));
    }
    Ok(match rule {
        IoRule::Fixed(_) => examined.for_judging(notes),
        IoRule::Detected => examined.for_judging_unless_in_doubt(&sources, other_file, notes),
    })
}

impl Examined {
    fn of(entries: Vec<EntryPoint>, search: &IoSearch, rule: &IoRule) -> Result<Self, Error> {
        let mut examined = Self::default();
        for entry in entries {
            examined.add(entry, search, rule)?;
        }
        Ok(examined)
    }

    /// Runs `entry` on the probes, and sets it up for the tests.
    fn add(
        &mut self,
        mut entry: EntryPoint,
        search: &IoSearch,
        rule: &IoRule,
    ) -> Result<(), Error> {
        let Ok(program) = &mut entry.compiled else {
            self.others.push(UnansweredEntry { entry, evidence: Evidence::default() });
            return Ok(());
        };
        let is_fixed = matches!(rule, IoRule::Fixed(_));
        if is_fixed && search.answers_as_set_up(program)? {
            self.answering.push(entry);
            return Ok(());
        }

        match search.find(program)? {
            Finding::NoAnswer(evidence) => self.others.push(UnansweredEntry { entry, evidence }),
            Finding::Answers(executable) => {
                if is_fixed {
                    // The report on its failure can then name the option that it needs.
                    program.other_io = Some(executable.io);
                } else {
                    program.executable = *executable;
                }
                self.answering.push(entry);
            }
        }
        Ok(())
    }

    /// The indices of the `sources` that the entry points which answer are made of.
    fn used_for_answers(&self, sources: &[SourceFile]) -> Vec<usize> {
        self.answering.iter().flat_map(|entry| reached_from(entry.source, sources)).collect()
    }

    /// A source that may be a solver, has no `main`, and takes no part in an answer that is given.
    fn solver_without_main<'a>(&self, sources: &'a [SourceFile]) -> Option<&'a SourceFile> {
        if self.answering.is_empty() {
            return None;
        }
        let used = self.used_for_answers(sources);
        for (index, source) in sources.iter().enumerate() {
            let is_left_out = !source.can_start_program() && !used.contains(&index);
            if is_left_out && may_be_solver_without_main(source, sources) {
                return Some(source);
            }
        }
        None
    }

    /// Drops the entry points whose roles let them be passed over. Returns a note that names them.
    /// None is dropped if nothing would be left.
    fn pass_over(&mut self, sources: &[SourceFile]) -> Option<String> {
        let used = self.used_for_answers(sources);
        let has_answer = !self.answering.is_empty();
        let is_passed_over = |other: &UnansweredEntry| {
            let index = other.entry.source;
            let is_used_for_answer = used.contains(&index);
            let facts = RoleFacts { index, sources, evidence: &other.evidence, is_used_for_answer };
            match facts.role() {
                Role::Companion => true,
                Role::LikelyCompanion => has_answer,
                Role::PossibleSolver => false,
            }
        };
        if !has_answer && self.others.iter().all(is_passed_over) {
            return None;
        }

        let passed_over: Vec<_> =
            self.others.extract_if(.., |other| is_passed_over(other)).collect();
        if passed_over.is_empty() {
            return None;
        }
        let names: Vec<String> = passed_over.iter().map(UnansweredEntry::describe).collect();
        Some(format!("passed over, for giving no answer: {}", first_few(&names)))
    }

    /// A sentence for each entry point that may work if it is used as its author meant.
    fn doubts(&self, sources: &[SourceFile]) -> Vec<String> {
        let has_loop = sources.iter().any(SourceFile::has_loop);
        let mut sentences = Vec::new();
        for UnansweredEntry { entry, evidence } in &self.others {
            if let Ok(program) = &entry.compiled
                && let Some(doubt) = evidence.doubt(&program.file_names, has_loop)
            {
                sentences.push(format!("{} {doubt}", entry.name));
            }
        }
        sentences
    }

    fn for_review(&self, mut notes: Vec<String>) -> Choice {
        notes.push(format!("an answer comes from {}", names_of(&self.answering)));
        Choice::Review { notes }
    }

    fn for_judging(self, notes: Vec<String>) -> Choice {
        let mut entries = self.answering;
        entries.extend(self.others.into_iter().map(|other| other.entry));
        Choice::Judge(Chosen { entries, notes })
    }

    /// Judges the entry points, unless one may have lacked its input, or all are templates beside an
    /// `other_file` that may hold the program.
    fn for_judging_unless_in_doubt(
        self,
        sources: &[SourceFile],
        other_file: Option<String>,
        mut notes: Vec<String>,
    ) -> Choice {
        let has_answer = !self.answering.is_empty();
        let doubts = self.doubts(sources);
        if !doubts.is_empty() {
            notes.extend(doubts);
            if has_answer {
                return self.for_review(notes);
            }
            return Choice::NotRun { notes, remedy: Some(CHECK_INPUT) };
        }

        let needs_no_input = self.others.iter().all(|other| other.evidence.needs_no_input());
        if !has_answer
            && needs_no_input
            && let Some(file) = other_file
        {
            notes.push(format!("no source reads any input, and {file} may hold the program"));
            return Choice::NotRun { notes, remedy: Some(LOOK_AT_FILE) };
        }
        self.for_judging(notes)
    }
}

impl UnansweredEntry {
    fn describe(&self) -> String {
        format!("{} ({})", self.entry.name, self.evidence.summary())
    }
}

impl Choice {
    /// The entry points, for a command that cannot go on without one. Errors name the `program`.
    pub fn require_any(self, program: &str) -> Result<Chosen, Error> {
        let refusal = |notes: Vec<String>| Error::usage(notes.join("; ")).in_file(program);
        match self {
            Self::Judge(chosen) => Ok(chosen),
            Self::NotRun { notes, remedy: None } => Err(refusal(notes)),
            Self::NotRun { notes, remedy: Some(remedy) } => Err(refusal(notes).with_help(remedy)),
            Self::Review { notes } => Err(refusal(notes).with_help(CHOOSE_ENTRY)),
        }
    }
}

impl Chosen {
    /// The only entry point, for a command that cannot take several. Errors name the `program`.
    pub fn into_only(mut self, program: &str) -> Result<EntryPoint, Error> {
        if self.entries.len() == 1 {
            return Ok(self.entries.remove(0));
        }
        let names = names_of(&self.entries);
        let error = Error::usage(format_args!("it could start at any of {names}"));
        Err(error.in_file(program).with_help(CHOOSE_ENTRY))
    }
}

fn names_of(entries: &[EntryPoint]) -> String {
    let names: Vec<String> = entries.iter().map(|entry| entry.name.clone()).collect();
    first_few(&names)
}
