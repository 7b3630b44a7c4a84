//! Grading the programs of `judge`, and printing each result as soon as it is known.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use super::progress::GradingProgress;
use crate::cli::console::Console;
use crate::cli::reports::class::table::{ClassTable, TestTable};
use crate::model::error::Error;
use crate::pipeline::{for_each_in_order, thread_count};
use crate::programs::build::program::{Program, ProgramKind};
use crate::programs::grade::Grader;
use crate::programs::grade::record::{Grade, Graded};
use crate::programs::judge::attempt::TestResult;

pub(super) struct Grading<'a> {
    pub grader: Grader<'a>,
    /// The value of `--threads`. Zero means one per core.
    pub threads: usize,
    pub console: &'a Console,
    pub progress: &'a GradingProgress,
    /// Whether the rows of a table are printed. Errors are printed either way.
    pub prints_rows: bool,
}

impl Grading<'_> {
    /// Grades one program, and prints a row for each test.
    pub fn one_program(&self, program: &Program) -> Result<Graded, Error> {
        let tests = &self.grader.dataset.set.tests;
        let table = TestTable::new(tests);
        let mut done = 0;

        let mut grader = self.grader;
        // A source's runs have folders of their own, and so cannot disturb each other.
        if matches!(program.kind, ProgramKind::Source { .. }) {
            grader.tests_at_once = self.runs_at_once();
        }
        grader.grade(program, |test, result| {
            match result {
                TestResult::Ran(attempt) if self.prints_rows => {
                    self.console.say(table.row(test, attempt))?;
                }
                TestResult::Malformed(error) => {
                    self.console.report_error(error);
                }
                _ => {}
            }
            self.progress.finish_step(done)?;
            done += 1;
            Ok(())
        })
    }

    /// Grades several programs side by side, and prints a row for each. One program's failure never
    /// stops the others.
    pub fn class(&self, programs: &[Program]) -> Result<Vec<Graded>, Error> {
        let table = ClassTable::new(programs, self.grader.dataset);
        if self.prints_rows {
            self.console.say(table.heading())?;
        }

        let current_folder = Mutex::new(());
        let mut reported = ReportedErrors::default();
        let mut all = Vec::new();
        let work = |program| (program, self.grade_in_class(program, &current_folder));
        for_each_in_order(programs, self.runs_at_once(), work, |(program, result)| {
            let graded = result.unwrap_or_else(|error| {
                reported.report_system_failure(&error, self.console);
                Graded::of_system_failure(program, error)
            });
            reported.report_malformed_tests(&graded.grade, self.console);
            if self.prints_rows {
                self.console.say(table.row(&graded))?;
            }
            self.progress.finish_step(all.len())?;
            all.push(graded);
            Ok(())
        })?;
        Ok(all)
    }

    /// Commands run in the current folder, where they could disturb each other. So they take turns
    /// by holding the lock `current_folder`.
    fn grade_in_class(
        &self,
        program: &Program,
        current_folder: &Mutex<()>,
    ) -> Result<Graded, Error> {
        let _turn = match program.kind {
            ProgramKind::Command(_) => {
                Some(current_folder.lock().unwrap_or_else(PoisonError::into_inner))
            }
            ProgramKind::Source { .. } | ProgramKind::Submission(_) => None,
        };
        self.grader.grade(program, |_test, _result| Ok(()))
    }

    /// More runs than cores would slow each other past the limit on wall time, and change scores.
    fn runs_at_once(&self) -> usize {
        let cores = thread_count(0);
        thread_count(self.threads).min(cores)
    }
}

/// The errors that have been printed. Many programs of a class meet the same one, such as a missing
/// compiler, and it is printed only once.
#[derive(Default)]
struct ReportedErrors {
    messages: HashSet<String>,
    /// The indices of the tests.
    malformed_tests: HashSet<usize>,
}

impl ReportedErrors {
    fn report_system_failure(&mut self, error: &Error, console: &Console) {
        if self.messages.insert(error.to_string()) {
            console.report_error(error);
        }
    }

    fn report_malformed_tests(&mut self, grade: &Grade, console: &Console) {
        for (index, result) in grade.results.iter().enumerate() {
            if let TestResult::Malformed(error) = result
                && self.malformed_tests.insert(index)
            {
                console.report_error(error);
            }
        }
    }
}
