//! What came of grading one program, as data.

use std::time::Duration;

use super::choice::CHOOSE_ENTRY;
use crate::corpus::score::{NoScore, Score};
use crate::model::error::Error;
use crate::programs::build::program::{Program, Student};
use crate::programs::judge::attempt::{Attempt, TestResult};
use crate::programs::judge::verdict::RunVerdict;
use crate::programs::run::excuse::Excuse;
use crate::programs::run::io::Io;
use crate::programs::stress::shrinking::Counterexample;

/// A program with its grade, and all else that the reports say of it.
pub(crate) struct Graded {
    pub name: String,
    /// Its fields are empty for a program that is not from a class.
    pub student: Student,
    /// The source that the program starts at, within its submission.
    pub entry: String,
    /// All those of its entry points that were built or tried.
    pub entry_points: Vec<String>,
    /// How it took its input and gave its output, if it was run.
    pub io: Option<Io>,
    /// What was left out or chosen, and why the program was not run if it was not.
    pub notes: Vec<String>,
    /// What the user can do so that it is run and scored. Its author is not told that.
    pub remedy: Option<&'static str>,
    pub compiler_warnings: Vec<u8>,
    pub grade: Grade,
    /// A small input that shows its first failure, if one was asked for.
    pub shrunk: Option<Counterexample>,
}

impl Graded {
    pub(super) fn new(program: &Program, grade: Grade, notes: Vec<String>) -> Self {
        Self {
            name: program.name.clone(),
            student: program.student.clone().unwrap_or_default(),
            entry: String::new(),
            entry_points: Vec::new(),
            io: None,
            notes,
            remedy: None,
            compiler_warnings: Vec::new(),
            grade,
            shrunk: None,
        }
    }

    pub(super) fn not_run(
        program: &Program,
        notes: Vec<String>,
        remedy: Option<&'static str>,
    ) -> Self {
        Self { remedy, ..Self::new(program, Grade::without_results(Obstacle::NotRun), notes) }
    }

    /// The record of a program whose entry points do not give one score.
    pub(super) fn for_review(program: &Program, notes: Vec<String>) -> Self {
        let grade = Grade::without_results(Obstacle::Review);
        Self { remedy: Some(CHOOSE_ENTRY), ..Self::new(program, grade, notes) }
    }

    /// The record of a program that this machine or the sandbox kept from working.
    pub(super) fn excused(program: &Program, excuse: Excuse) -> Self {
        Self::not_run(program, vec![excuse.reason], Some(excuse.remedy))
    }

    /// The record of a program that could not be graded because of `error`.
    pub fn of_system_failure(program: &Program, error: Error) -> Self {
        let notes = vec![error.message().to_owned()];
        Self::new(program, Grade::without_results(Obstacle::SystemFailure(error)), notes)
    }
}

/// How a program did on a dataset.
#[derive(Debug)]
pub(crate) struct Grade {
    /// One for each test, or none if there is an obstacle.
    pub results: Vec<TestResult>,
    pub obstacle: Option<Obstacle>,
    /// There is none for a program that is not judged, or where `no_score` gives a reason. That is
    /// no fault of its author's, so it must not count as zero.
    pub score: Option<Score>,
    /// Why the results do not add up to a score, if they do not.
    pub no_score: Option<NoScore>,
    /// The score if presentation errors were forgiven, where that is higher.
    pub score_if_lenient: Option<f64>,
}

/// Why a program has no results.
#[derive(Debug)]
pub(crate) enum Obstacle {
    CompileError(Attempt),
    /// It is not known what to run or how, or this machine cannot run it. The notes of its
    /// [`Graded`] say why.
    NotRun,
    /// Its entry points do not give one score. The notes say what each does.
    Review,
    /// The system failed, or lacks a compiler.
    SystemFailure(Error),
}

/// An attempt that was not accepted.
pub(crate) struct Failure<'a> {
    /// The index of its test. A compile error has none.
    pub test: Option<usize>,
    pub attempt: &'a Attempt,
}

impl Grade {
    pub(super) fn new(results: Vec<TestResult>, score: Result<Score, NoScore>) -> Self {
        let no_score = score.clone().err();
        Self { results, obstacle: None, score: score.ok(), no_score, score_if_lenient: None }
    }

    pub(super) fn without_results(obstacle: Obstacle) -> Self {
        Self {
            results: Vec::new(),
            obstacle: Some(obstacle),
            score: None,
            no_score: None,
            score_if_lenient: None,
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.obstacle.is_none() && self.results.iter().all(TestResult::is_accepted)
    }

    /// Whether it has a verdict of its own, and is neither `not run` nor left for review.
    pub fn is_judged(&self) -> bool {
        matches!(self.obstacle, None | Some(Obstacle::CompileError(_)))
    }

    pub fn has_system_failure(&self) -> bool {
        matches!(self.obstacle, Some(Obstacle::SystemFailure(_)))
    }

    pub fn first_failure(&self) -> Option<Failure<'_>> {
        if let Some(Obstacle::CompileError(attempt)) = &self.obstacle {
            return Some(Failure { test: None, attempt });
        }
        for (index, result) in self.results.iter().enumerate() {
            if let TestResult::Ran(attempt) = result
                && !attempt.outcome.is_accepted()
            {
                return Some(Failure { test: Some(index), attempt });
            }
        }
        None
    }

    /// The verdict of the first failure. A test that was skipped or is malformed gives the verdict
    /// only if no run failed.
    pub fn verdict(&self) -> RunVerdict {
        if let Some(failure) = self.first_failure() {
            return failure.attempt.outcome.verdict();
        }
        match self.results.iter().find(|result| !result.is_accepted()) {
            Some(result) => result.verdict(),
            None if matches!(self.obstacle, Some(Obstacle::Review)) => RunVerdict::Review,
            None if self.obstacle.is_some() => RunVerdict::NotRun,
            None => RunVerdict::Accepted,
        }
    }

    /// The number of tests with this verdict.
    pub fn count_of(&self, verdict: RunVerdict) -> usize {
        self.results.iter().filter(|result| result.verdict() == verdict).count()
    }

    pub fn passed(&self) -> usize {
        self.count_of(RunVerdict::Accepted)
    }

    pub fn skipped(&self) -> usize {
        self.count_of(RunVerdict::Skipped)
    }

    pub fn max_cpu_time(&self) -> Duration {
        self.attempts().map(|attempt| attempt.cpu_time).max().unwrap_or_default()
    }

    pub fn max_wall_time(&self) -> Duration {
        self.attempts().map(|attempt| attempt.wall_time).max().unwrap_or_default()
    }

    /// The greatest peak memory of any test, in bytes.
    pub fn max_memory(&self) -> u64 {
        self.attempts().map(|attempt| attempt.memory).max().unwrap_or_default()
    }

    pub(super) fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.results.iter().filter_map(TestResult::attempt)
    }
}
