//! Rating anyone's dataset: what is wrong with it, what it covers, and what it would let through.

mod coverage;

use std::collections::HashMap;

use serde::Serialize;

use self::coverage::CoverageCounter;
use super::grid::Grid;
use super::shape::Shape;
use super::test_set::{Entry, Test, TestSet};
use super::wrong::{Simulation, WrongSolution};
use crate::error::{Error, ErrorKind};
use crate::io::pipeline::thread_count;
use crate::jobs::check::{Compare, check};
use crate::jobs::validate::validate;
use crate::progress::{Observer, Progress};
use crate::read::{ReadOptions, Reader, Tuning};

pub(crate) use super::wrong::NotApplicable;
pub(crate) use coverage::Coverage;

/// Wrong solutions hold a whole field, so a test with a larger one is checked but not rated.
const LARGEST_RATED: usize = 16 << 20;

#[derive(Debug, Serialize)]
pub(crate) struct Audit {
    pub format: String,
    pub compare: Compare,
    pub max_rows: u64,
    pub max_cols: usize,
    pub single_case: bool,
    pub tests: Vec<TestReport>,
    pub answers_without_input: Vec<String>,
    pub unused_files: Vec<String>,
    pub coverage: Coverage,
    #[serde(rename = "models")]
    pub solutions: Vec<SolutionReport>,
}

#[derive(Debug, Serialize)]
pub(crate) struct TestReport {
    pub name: String,
    pub faults: Vec<Fault>,
    pub duplicate_of: Option<String>,
    /// Whether it counts toward the coverage and the matrix: it can be read, and fits the shape.
    pub rated: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FaultKind {
    #[error("invalid input")]
    InvalidInput,
    #[error("wrong answer")]
    WrongAnswer,
    #[error("missing answer")]
    MissingAnswer,
}

#[derive(Debug, Serialize)]
pub(crate) struct SolutionReport {
    pub name: &'static str,
    pub mistake: &'static str,
    pub would_be_caught_by: &'static str,
    pub status: SolutionStatus,
    pub not_applicable_because: Option<NotApplicable>,
    /// The names of tests, in their order.
    pub caught_by: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SolutionStatus {
    Caught,
    Survived,
    NotApplicable,
}

impl Audit {
    pub fn is_sound(&self) -> bool {
        self.tests.iter().all(|test| test.faults.is_empty())
    }

    pub fn solutions_that(&self, status: SolutionStatus) -> impl Iterator<Item = &SolutionReport> {
        self.solutions.iter().filter(move |wrong| wrong.status == status)
    }
}

pub(crate) struct Auditor {
    pub shape: Shape,
    pub compare: Compare,
    pub threads: usize,
    pub observer: Observer,
}

/// Turns a fault in the data into a value. Trouble with the disk stays an error.
fn fault_of<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
    match result {
        Err(error) if error.kind() == ErrorKind::Io => Err(error),
        result => Ok(result),
    }
}

impl Auditor {
    pub fn audit(&self, test_set: &TestSet) -> Result<Audit, Error> {
        let Shape { format, limit, single_case } = self.shape;
        let solutions = WrongSolution::applicable(self.shape, self.compare);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(thread_count(self.threads)).build().ok();
        let (mut survey, mut tests, mut sums) =
            (CoverageCounter::new(self.shape), Vec::new(), HashMap::new());
        let mut caught_by = HashMap::<&str, Vec<String>>::new();
        for test in &test_set.tests {
            self.observer.advance(Progress {
                done: tests.len() as u64,
                total: Some(test_set.tests.len() as u64),
            })?;
            let sum = test.input.checksum()?;
            let duplicate_of = sum.as_ref().and_then(|sum| sums.get(sum).cloned());
            sum.map(|sum| sums.entry(sum).or_insert_with(|| test.name.clone()));
            let catches = self.rate(&test.input, &solutions, &mut survey, pool.as_ref())?;
            for (wrong, _) in
                solutions.iter().zip(catches.iter().flatten()).filter(|(_, caught)| **caught)
            {
                caught_by.entry(wrong.name).or_default().push(test.name.clone());
            }
            tests.push(TestReport {
                name: test.name.clone(),
                faults: self.faults(test)?,
                duplicate_of,
                rated: catches.is_some(),
            });
        }
        let report = |wrong: WrongSolution| {
            let not_applicable_because = wrong.why_not_applicable(self.shape, self.compare);
            let caught_by = caught_by.remove(wrong.name).unwrap_or_default();
            let status = match not_applicable_because {
                Some(_) => SolutionStatus::NotApplicable,
                None if caught_by.is_empty() => SolutionStatus::Survived,
                None => SolutionStatus::Caught,
            };
            SolutionReport {
                name: wrong.name,
                mistake: wrong.mistake,
                would_be_caught_by: wrong.catch,
                status,
                not_applicable_because,
                caught_by,
            }
        };
        Ok(Audit {
            format: format.to_string(),
            compare: self.compare,
            max_rows: limit.rows,
            max_cols: limit.cols,
            single_case,
            tests,
            answers_without_input: test_set.answers_without_input.clone(),
            unused_files: test_set.unused_files.clone(),
            coverage: survey.finish(),
            solutions: WrongSolution::all(format).into_iter().map(report).collect(),
        })
    }

    fn faults(&self, test: &Test) -> Result<Vec<Fault>, Error> {
        let mut faults = Vec::new();
        let mut note = |kind, message: String| faults.push(Fault { kind, message });
        let within_limits = self.shape.read_options(self.threads);
        let any_size = ReadOptions { max_rows: None, max_cols: None, ..within_limits.clone() };
        let mut is_readable = true;
        match fault_of(test.input.with_input(|input| validate(input, &within_limits)))? {
            Ok(summary) if self.shape.single_case && summary.fields > 1 => {
                note(
                    FaultKind::InvalidInput,
                    format!("{}: found {} fields, expected one", test.input.name(), summary.fields),
                );
            }
            Ok(_) => {}
            Err(first) => {
                note(FaultKind::InvalidInput, first.to_string());
                // Mere untidiness may hide a worse fault further on.
                let read = test.input.with_input(|input| Reader::open(input, &any_size)?.skim());
                if let Err(worse) = fault_of(read)? {
                    is_readable = false;
                    let place = |error: &Error| (error.line(), error.column());
                    if place(&worse) != place(&first) {
                        note(FaultKind::InvalidInput, worse.to_string());
                    }
                }
            }
        }
        if test.answers.is_empty() {
            note(FaultKind::MissingAnswer, format!("found neither {0}.out nor {0}.ans", test.name));
        }
        for answer in test.answers.iter().filter(|_| is_readable) {
            let verdict = test.input.with_input(|input| {
                answer.with_input(|output| check(input, output, &any_size, self.compare))
            });
            match fault_of(verdict)?.as_ref().map(|verdict| verdict.finding()) {
                Ok(None) => {}
                Ok(Some(finding)) => note(
                    FaultKind::WrongAnswer,
                    format!("{}:{}: {finding}", answer.name(), finding.line),
                ),
                Err(error) => note(FaultKind::WrongAnswer, error.to_string()),
            }
        }
        Ok(faults)
    }

    /// Which of `solutions` an input catches, unless it cannot be rated.
    fn rate(
        &self,
        input: &Entry,
        solutions: &[WrongSolution],
        survey: &mut CoverageCounter,
        pool: Option<&rayon::ThreadPool>,
    ) -> Result<Option<Vec<bool>>, Error> {
        let format = self.shape.format;
        // The pool has the threads: the solutions are far slower than the reader.
        let options = ReadOptions {
            tuning: Tuning { hold: LARGEST_RATED, ..Tuning::default() },
            ..self.shape.read_options(1)
        };
        let (mut simulation, mut wider, mut all_whole) =
            (Simulation::new(solutions, self.shape), survey.clone(), true);
        wider.begin_test();
        let read = input.with_input(|input| {
            Reader::open(input, &options)?.run(
                |(): &mut (), _| (),
                |batch, ()| {
                    all_whole &= batch
                        .pieces()
                        .all(|piece| piece.extent.starts_field() && piece.extent.ends_field());
                    let whole = batch.pieces().filter(|_| all_whole);
                    let fields: Vec<Grid> = whole
                        .map(|piece| Grid::parse(&piece.text(), piece.extent.size, format))
                        .collect();
                    fields.iter().for_each(|grid| wider.add(grid));
                    simulation.feed(&fields, pool);
                    Ok(())
                },
            )
        });
        let fits =
            |fields: u64| all_whole && (fields == 1 || (fields > 1 && !self.shape.single_case));
        Ok(fault_of(read)?.is_ok_and(|summary| fits(summary.fields)).then(|| {
            *survey = wider;
            simulation.finish()
        }))
    }
}
