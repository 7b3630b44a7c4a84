//! Rating anyone's dataset: what is wrong with it, what it covers, and what it would let through.

mod coverage;
mod report;
mod settings;

use std::collections::HashMap;

use self::coverage::CoverageCounter;
use super::grid::Grid;
use super::known_tests;
use super::open::{OpenDataset, measure};
use super::shape::Shape;
use super::wrong::{NotApplicable, Simulation, WrongSolution};
use crate::corpus::{Entry, Test};
use crate::dataset::plan::DEFAULT_MAX_FIELDS;
use crate::jobs::check::{Compare, check};
use crate::jobs::validate::validate;
use crate::model::bounds::Subtask;
use crate::model::error::{Error, fault_of};
use crate::model::progress::{Observer, Progress};
use crate::pipeline::thread_count;
use crate::read::{Delivery, ReadOptions, Reader, Tuning};

pub(crate) use coverage::Coverage;
pub use report::Audit;
pub(crate) use report::{
    FaultKind, SolutionReport, SolutionStatus, SubtaskReport, TestFault, TestReport,
};
pub use settings::Auditor;

/// Wrong solutions hold a whole field, so a test with a larger one is checked but not rated.
const LARGEST_RATED: usize = 16 << 20;

/// The audit of one dataset.
struct Inspection<'a> {
    dataset: &'a OpenDataset,
    shape: Shape,
    compare: Compare,
    threads: usize,
}

pub(crate) fn audit(
    dataset: &OpenDataset,
    threads: usize,
    observer: &Observer,
) -> Result<Audit, Error> {
    let OpenDataset { set, shape, compare, scheme, .. } = dataset;
    super::designs::require_room(*shape)?;
    let inspection = Inspection { dataset, shape: *shape, compare: *compare, threads };
    let all = known_tests::applicability(*shape, *compare);
    let solutions: Vec<WrongSolution> =
        all.iter().filter(|(_, reason)| reason.is_none()).map(|(wrong, _)| *wrong).collect();
    let workers = rayon::ThreadPoolBuilder::new().num_threads(thread_count(threads)).build().ok();
    let (mut coverage, mut tests, mut first_with_sum) =
        (CoverageCounter::new(*shape), Vec::new(), HashMap::new());
    // For each wrong solution, whether each test catches it.
    let mut caught: HashMap<&str, Vec<bool>> =
        all.iter().map(|(wrong, _)| (wrong.name, vec![false; set.tests.len()])).collect();
    for (index, (test, worth)) in set.tests.iter().zip(&scheme.tests).enumerate() {
        observer.advance(Progress { done: index as u64, total: Some(set.tests.len() as u64) })?;
        // The same test in two different subtasks is no duplicate.
        let first = test
            .input
            .checksum()?
            .map(|sum| *first_with_sum.entry((sum, &worth.subtasks)).or_insert(index));
        let catches = inspection.rate(&test.input, &solutions, &mut coverage, workers.as_ref())?;
        for (wrong, &is_caught) in solutions.iter().zip(catches.iter().flatten()) {
            caught.entry(wrong.name).and_modify(|tests| tests[index] = is_caught);
        }
        tests.push(TestReport {
            name: test.name.clone(),
            faults: inspection.faults(test, &worth.subtasks)?,
            duplicate_of: first
                .filter(|&first| first != index)
                .map(|first| set.tests[first].name.clone()),
            rated: catches.is_some(),
            subtasks: worth.subtasks.clone(),
        });
    }
    // If the number of fields has no bound, wrong solutions that need more than the default number
    // do not count.
    let is_out_of_scope = |wrong: &WrongSolution, shape: Shape| {
        shape.max_fields.is_none() && wrong.needs_fields > DEFAULT_MAX_FIELDS
    };
    let report = |&(wrong, reason): &(WrongSolution, Option<NotApplicable>)| {
        let caught = &caught[wrong.name];
        let caught_by: Vec<String> = set
            .tests
            .iter()
            .zip(caught)
            .filter(|pair| *pair.1)
            .map(|(test, _)| test.name.clone())
            .collect();
        let reason = reason.or((caught_by.is_empty() && is_out_of_scope(&wrong, *shape))
            .then_some(NotApplicable::Limits));
        let status = match reason {
            Some(_) => SolutionStatus::NotApplicable,
            None if caught_by.is_empty() => SolutionStatus::Survived,
            None => SolutionStatus::Caught,
        };
        let (name, mistake, score) =
            (wrong.name, wrong.mistake, scheme.score(|test| !caught[test]));
        SolutionReport {
            name,
            mistake,
            would_be_caught_by: wrong.catch,
            status,
            not_applicable_because: reason,
            caught_by,
            score,
        }
    };
    let subtask_report = |(&subtask, number): (&Subtask, usize)| {
        let own = subtask.shape(*shape).unwrap_or(*shape);
        let survives = |wrong: &WrongSolution| {
            !is_out_of_scope(wrong, own)
                && !wrong.hides_beyond(own, *shape)
                && scheme.members(number).all(|test| !caught[wrong.name][test])
        };
        let survivors = known_tests::applicable(own, *compare)
            .into_iter()
            .filter(survives)
            .map(|wrong| wrong.name)
            .collect();
        SubtaskReport { subtask, tests: scheme.members(number).count(), survivors }
    };
    Ok(Audit {
        format: shape.format.to_string(),
        compare: *compare,
        max_rows: shape.limit.rows,
        max_cols: shape.limit.cols,
        max_fields: shape.max_fields,
        single_case: shape.is_single_case(),
        tests,
        answers_without_input: set.answers_without_input.clone(),
        unused_files: set.unused_files.clone(),
        coverage: coverage.finish(),
        solutions: all.iter().map(report).collect(),
        subtasks: scheme.subtasks.iter().zip(1..).map(subtask_report).collect(),
    })
}

impl Inspection<'_> {
    fn faults(&self, test: &Test, subtasks: &[usize]) -> Result<Vec<TestFault>, Error> {
        let mut faults = Vec::new();
        let mut note = |kind, message: String| faults.push(TestFault { kind, message });
        let within_limits = self.shape.read_options(self.threads);
        let any_size = ReadOptions { bounds: Default::default(), ..within_limits.clone() };
        let mut is_readable = true;
        match fault_of(test.input.with_input(|input| validate(input, &within_limits)))? {
            Ok(summary) if !self.shape.allows_fields(summary.fields as usize) => {
                note(
                    FaultKind::InvalidInput,
                    format!(
                        "{}: found {} fields, expected at most {}",
                        test.input.name(),
                        summary.fields,
                        self.shape.max_fields.unwrap_or_default()
                    ),
                );
            }
            Ok(_) => {}
            Err(first) => {
                note(FaultKind::InvalidInput, first.to_string());
                // The first fault may be only untidy text, so a lenient read looks for a worse one.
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
        if is_readable && !subtasks.is_empty() {
            let found = measure(&test.input, self.shape.format)?;
            let own = subtasks.iter().filter_map(|&number| {
                Some((number, self.dataset.scheme.subtasks.get(number.checked_sub(1)?)?))
            });
            for (number, subtask) in own.filter(|(_, subtask)| !subtask.bounds.contain(found)) {
                note(
                    FaultKind::InvalidInput,
                    format!(
                        "{}: it is past the bounds of subtask {number} ({subtask})",
                        test.input.name()
                    ),
                );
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
        coverage: &mut CoverageCounter,
        pool: Option<&rayon::ThreadPool>,
    ) -> Result<Option<Vec<bool>>, Error> {
        let format = self.shape.format;
        // The pool has the threads: the solutions are far slower than the reader.
        let options = ReadOptions {
            tuning: Tuning { hold: LARGEST_RATED, ..Tuning::default() },
            ..self.shape.read_options(1)
        };
        let (mut simulation, mut wider, mut all_whole) =
            (Simulation::new(solutions, self.shape), coverage.clone(), true);
        wider.begin_test();
        let read = input.with_input(|input| {
            Reader::open(input, &options)?.run_while(
                Delivery::Rows,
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
                    Ok(if all_whole {
                        std::ops::ControlFlow::Continue(())
                    } else {
                        std::ops::ControlFlow::Break(())
                    })
                },
            )
        });
        let fits =
            |fields: u64| all_whole && fields > 0 && self.shape.allows_fields(fields as usize);
        Ok(fault_of(read)?.is_ok_and(|summary| fits(summary.fields)).then(|| {
            *coverage = wider;
            simulation.finish()
        }))
    }
}
