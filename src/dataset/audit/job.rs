//! The steps of one audit, from an opened set of tests to the report.

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::catches::CatchTable;
use super::coverage::{Coverage, CoverageCounter};
use super::duplicates::find_duplicates;
use super::inspect::{Inspection, Inspector};
use super::report::{Audit, Rating, TestReport};
use crate::bugs::boundaries::{Boundaries, Surveyor};
use crate::corpus::{Contradiction, ScoredSet, TestRules, TestSet};
use crate::model::error::{Error, catch_data_error};
use crate::model::progress::{Observer, Progress, SharedProgress};
use crate::pipeline::{for_each_in_order, thread_count};
use crate::read::Input;

/// A set with at most this many bytes of input is always rated on every field.
const MAX_SMALL_SET_BYTES: u64 = 16 << 20;
const READ_BUFFER_BYTES: usize = 64 << 10;

pub(super) struct AuditJob<'a> {
    pub dataset: &'a ScoredSet,
    pub threads: usize,
    /// Receives progress in tests.
    pub test_observer: &'a Observer,
    /// Receives progress in bytes of input.
    pub byte_observer: &'a Observer,
}

/// What the tests that have been inspected add up to.
struct Findings {
    tests: Vec<TestReport>,
    coverage: CoverageCounter,
    catches: CatchTable,
}

impl AuditJob<'_> {
    /// Audits on a sample. If a wrong solution survives that, audits again on every field.
    pub fn run_confirming_survivors(&self) -> Result<Audit, Error> {
        let on_sample = self.run(Rating::Sample)?;
        if on_sample.is_sampled() && on_sample.is_weak() {
            return self.run(Rating::Exact);
        }
        Ok(on_sample)
    }

    pub fn run(&self, mut rating: Rating) -> Result<Audit, Error> {
        let set = &self.dataset.set;
        let TestRules { shape, compare, .. } = self.dataset.overall;
        if rating == Rating::Sample && !is_large(set)? {
            rating = Rating::Exact;
        }

        let catches = match rating {
            Rating::None => CatchTable::default(),
            Rating::Sample | Rating::Exact => CatchTable::new(self.dataset)?,
        };
        let manifest = set.verify(self.threads, self.byte_observer)?;
        let is_rated = rating != Rating::None;
        let boundaries = if is_rated { Boundaries::for_default_dataset(shape, 0) } else { None };
        let surveyor = boundaries.as_ref().map(Boundaries::surveyor);
        let reachable = boundaries.as_ref().map(Boundaries::reachable_kinds).unwrap_or_default();
        let Findings { tests, coverage, catches } =
            self.inspect_tests(rating, catches, surveyor)?;

        let has_faults = tests.iter().any(|test| !test.faults.is_empty());
        let format_is_contradicted =
            has_faults && set.answers_contradict_format(Contradiction::AnyDifference)?;
        Ok(Audit {
            format: shape.format.to_string(),
            format_is_contradicted,
            compare,
            max_rows: shape.max_size.rows,
            max_cols: shape.max_size.cols,
            single_case: shape.is_single_case(),
            tests,
            answers_without_input: set.answers_without_input.clone(),
            unused_files: set.unused_files.clone(),
            coverage: if is_rated { coverage.finish(&reachable) } else { Coverage::default() },
            solutions: catches.solution_reports(self.dataset),
            max_fields: shape.max_fields,
            subtasks: if is_rated { catches.subtask_reports(self.dataset) } else { Vec::new() },
            rating,
            manifest,
        })
    }

    /// Inspects all the tests, and fills in `catches`.
    fn inspect_tests(
        &self,
        rating: Rating,
        catches: CatchTable,
        surveyor: Option<Surveyor>,
    ) -> Result<Findings, Error> {
        let dataset = self.dataset;
        let tests = &dataset.set.tests;
        let originals = find_duplicates(dataset, self.threads)?;

        // Tests are inspected side by side. Any threads that are left over work within a test.
        let threads_per_test = (thread_count(self.threads) / tests.len().max(1)).max(1);
        let inspector = Inspector {
            dataset,
            solutions: catches.applicable_solutions(),
            rating,
            surveyor,
            threads: threads_per_test,
            pool: thread_pool(threads_per_test),
        };

        let total_bytes = tests.iter().map(|test| test.input.stored_len()).sum();
        let progress = SharedProgress::new(total_bytes, self.byte_observer);
        let coverage = CoverageCounter::new(dataset.overall.shape);
        let mut findings = Findings { tests: Vec::new(), coverage, catches };

        let inspect = |index| inspector.inspect(index, progress.part());
        for_each_in_order(0..tests.len(), self.threads, inspect, |inspection| {
            let index = findings.tests.len();
            findings.add(dataset, inspection?, originals[index]);
            let total = Some(tests.len() as u64);
            self.test_observer.report_or_cancel(Progress { done: index as u64, total })
        })?;
        Ok(findings)
    }
}

impl Findings {
    /// Records the next test. `original` is the index of an earlier test with the same input.
    fn add(&mut self, dataset: &ScoredSet, inspection: Inspection, original: Option<usize>) {
        let index = self.tests.len();
        if let Some(rating) = &inspection.rating {
            self.coverage.merge(&rating.coverage);
            self.catches.record(index, &rating.catches);
        }

        let tests = &dataset.set.tests;
        self.tests.push(TestReport {
            name: tests[index].name.clone(),
            faults: inspection.faults,
            duplicate_of: original.map(|original| tests[original].name.clone()),
            rated: inspection.rating.is_some(),
            subtasks: dataset.scheme.subtasks_of_test(index),
        });
    }
}

/// Returns no pool for a single thread, or if the system refuses to start more. The work is then
/// done on the calling thread.
fn thread_pool(threads: usize) -> Option<ThreadPool> {
    if threads <= 1 {
        return None;
    }
    ThreadPoolBuilder::new().num_threads(threads).build().ok()
}

/// Whether the inputs hold more than [`MAX_SMALL_SET_BYTES`] of text. They may be compressed, so
/// they are read, but only up to that size.
fn is_large(set: &TestSet) -> Result<bool, Error> {
    let mut bytes = 0;
    let mut buffer = vec![0; READ_BUFFER_BYTES];
    for test in &set.tests {
        let counted = test.input.with_input(|input| count_bytes(input, &mut buffer, &mut bytes));
        // A fault in an input is reported later, with its test.
        _ = catch_data_error(counted)?;
        if bytes > MAX_SMALL_SET_BYTES {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Adds the length of `input` to `total`, and stops once that is past [`MAX_SMALL_SET_BYTES`].
fn count_bytes(input: Input, buffer: &mut [u8], total: &mut u64) -> Result<(), Error> {
    let mut text = input.into_decoded_text()?;
    while *total <= MAX_SMALL_SET_BYTES {
        let len = text.read(buffer)?;
        if len == 0 {
            break;
        }
        *total += len as u64;
    }
    Ok(())
}
