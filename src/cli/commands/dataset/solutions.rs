//! Judges the solutions of a problem file on a new dataset, and holds each to its stated score.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use crate::cli::console::Console;
use crate::cli::meter::Unit;
use crate::cli::reports::class::summary::subtask_lines;
use crate::cli::reports::failure::{self, Audience};
use crate::cli::run_args::{RunArgs, RunDefaults};
use crate::cli::status::Status;
use crate::corpus::score::Rule;
use crate::corpus::{Overrides, ScoredSet};
use crate::dataset::layouts::{FailureKind, Observed, OwnSolution};
use crate::dataset::plan::Dataset;
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};
use crate::model::text::escape;
use crate::pipeline::thread_count;
use crate::programs::build::builder::Confinement;
use crate::programs::build::language::Language;
use crate::programs::build::program::Program;
use crate::programs::grade::Grader;
use crate::programs::grade::choice::IoRule;
use crate::programs::grade::record::{Failure, Grade, Graded};
use crate::programs::grade::skipping::Skipping;
use crate::programs::judge::verdict::RunVerdict;
use crate::programs::run::io::Io;

/// The solutions of one problem file.
pub(super) struct Solutions<'a> {
    pub all: &'a [OwnSolution],
    /// The path of the problem file, escaped.
    pub problem_file: Option<&'a str>,
    pub console: &'a Console,
    pub threads: usize,
}

/// What came of judging all the solutions.
pub(super) struct Outcome {
    /// It is a success only if each has its stated score.
    pub status: Status,
    /// A line for the report on each solution that got its stated score.
    pub lines: Vec<String>,
    /// What each solution did, in order.
    pub runs: Vec<Observed>,
}

impl Solutions<'_> {
    /// What the solutions are taken to do until they have been run.
    pub fn provisional_runs(&self) -> Vec<Observed> {
        let run = Observed { earns_points: false, first_failure: Some(FailureKind::WrongAnswer) };
        vec![run; self.all.len()]
    }

    /// Fails if a solution is not a source file that can be run. This is quick, so it comes before
    /// any test is made.
    pub fn require_known_languages(&self) -> Result<(), Error> {
        for solution in self.all {
            if Language::of(&solution.file_name).is_none() {
                let why = "is not a source in C, C++, Go, Java, JavaScript, Python or Rust";
                return Err(self.placed(solution, Error::usage(why)));
            }
        }
        Ok(())
    }

    /// Judges every solution, and reports each that does not have its stated score.
    pub fn judge(&self, dataset: &Dataset) -> Result<Outcome, Error> {
        let mut outcome = Outcome { status: Status::Success, lines: Vec::new(), runs: Vec::new() };
        if self.all.is_empty() {
            return Ok(outcome);
        }

        let tests = ScoredSet::new(dataset.open(Overrides::default())?, &Observer::default())?;
        for solution in self.all {
            let graded = self.grade(solution, &tests)?;
            outcome.runs.push(observed(&graded.grade));
            match self.checked_score(solution, &graded) {
                Ok(score) => {
                    outcome.lines.push(format!("{} scores {score}, as stated.", solution.name));
                }
                Err(error) => {
                    outcome.status = outcome.status.max(self.console.report_error(&error));
                    self.console.inform(explanation(&graded, &tests));
                }
            }
        }
        Ok(outcome)
    }

    /// Runs `solution` as `judge` would. It is built alone in a folder, since a package has only
    /// that one file of it.
    fn grade(&self, solution: &OwnSolution, tests: &ScoredSet) -> Result<Graded, Error> {
        let folder = tempfile::tempdir().map_err(Error::write)?;
        let program = copy_into(folder.path(), solution)?;

        let run = RunArgs::default();
        // Runs go side by side, so each output is checked on one thread.
        let checking_threads = 1;
        let defaults = RunDefaults::of_test(&tests.overall, None);
        let judge = run.judge(tests.overall.shape.format, &defaults, checking_threads)?;
        let io_rule = run.io_rule(tests.files.clone(), IoRule::Fixed(Io::default()));
        let initial_io = io_rule.initial();
        let grader = Grader {
            dataset: tests,
            overall_judge: &judge,
            judge_of_test: &|_| judge.clone(),
            untidy_tests: &HashSet::new(),
            builder: run.builder(&judge, Confinement::None, &initial_io),
            io_rule: &io_rule,
            skipping: Skipping::Loops,
            runs_per_test: 1,
            // More runs than cores would slow each other, and change the score.
            tests_at_once: thread_count(self.threads).min(thread_count(0)),
            shrinks_first_failure: false,
        };

        let meter = self.console.meter(Unit::Steps("tests"));
        let observer = meter.observer();
        let mut progress = Progress { done: 0, total: Some(tests.set.tests.len() as u64) };
        grader.grade(&program, |_test, _result| {
            progress.done += 1;
            observer.report_or_cancel(progress)
        })
    }

    /// Returns the score that `solution` got, if that is the stated one.
    fn checked_score(&self, solution: &OwnSolution, graded: &Graded) -> Result<f64, Error> {
        let grade = &graded.grade;
        let error = match &grade.score {
            None => Error::usage("could not be judged"),
            // A compile error is a mistake even where the stated score is 0.
            Some(_) if grade.obstacle.is_some() => Error::input("does not compile"),
            Some(score) if solution.score.allows(score.out_of_100) => return Ok(score.out_of_100),
            Some(score) => {
                Error::input(format!("scores {}, expected {}", score.out_of_100, solution.score))
            }
        };
        Err(self.placed(solution, error))
    }

    /// Puts the name of `solution` before the message of `error`, and gives it the solution's line.
    fn placed(&self, solution: &OwnSolution, error: Error) -> Error {
        let message = format!("{} {}", solution.name, error.message());
        error.reworded(message).in_file(self.problem_file).on_line(solution.line)
    }
}

fn observed(grade: &Grade) -> Observed {
    let first_failure = match grade.verdict() {
        RunVerdict::Accepted => None,
        RunVerdict::TimeLimitExceeded => Some(FailureKind::TimeLimit),
        RunVerdict::RuntimeError | RunVerdict::MemoryLimitExceeded => {
            Some(FailureKind::RuntimeError)
        }
        _ => Some(FailureKind::WrongAnswer),
    };
    let earns_points = grade.score.as_ref().is_some_and(|score| score.out_of_100 > 0.0);
    Observed { earns_points, first_failure }
}

fn copy_into(folder: &Path, solution: &OwnSolution) -> Result<Program, Error> {
    let path = folder.join(&solution.file_name);
    fs::write(&path, &solution.source).map_err(Error::write)?;
    Ok(Program { name: solution.name.clone(), ..Program::of_argument(path.as_os_str())? })
}

/// Why a solution got its score: its points in each subtask, and its first failure.
fn explanation(graded: &Graded, tests: &ScoredSet) -> String {
    let grade = &graded.grade;
    let mut lines = graded.notes.clone();
    if grade.obstacle.is_none() {
        lines.extend(subtask_lines(grade, tests));
    }

    if let Some(Failure { test, attempt }) = grade.first_failure() {
        if let Some(record) = test.and_then(|index| tests.set.record_of(&tests.set.tests[index])) {
            lines.push(format!("First failure: the test {}", escape(record.name.as_bytes())));
        }
        // A student is not told of the flags of `judge`, and `dataset` has none of them either.
        lines.push(failure::attempt(attempt, Audience::Student));
    } else if grade.is_accepted() {
        let seconds = grade.max_cpu_time().as_secs_f64();
        lines.push(format!("It passes every test. The slowest took {seconds:.3} s of CPU time."));
    }

    let has_shared_points = tests.scheme.subtasks.iter().any(|subtask| subtask.rule == Rule::Sum);
    if grade.obstacle.is_none() && (has_shared_points || !tests.scheme.has_points()) {
        lines.push(
            r#"Each test counts by itself here, so a score may be a range: "30..60"."#.into(),
        );
    }
    lines.join("\n")
}
