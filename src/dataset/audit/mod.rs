//! Rating anyone's dataset: what is wrong with it, what it covers, and what it would let through.

mod coverage;
mod inspect;
mod report;
mod sample;
mod settings;

use std::collections::HashMap;

use self::coverage::CoverageCounter;
use self::inspect::Inspector;
use crate::bugs::known_tests;
use crate::bugs::wrong::{NotApplicable, WrongSolution};
use crate::corpus::{Contradiction, ScoredSet, Shape, Test, TestRules, TestSet};
use crate::dataset::plan::DEFAULT_MAX_FIELDS;
use crate::model::bounds::Subtask;
use crate::model::error::{Error, fault_of};
use crate::model::progress::{Observer, Progress, SharedProgress};
use crate::pipeline::{for_each_in_order, thread_count};

pub(crate) use coverage::Coverage;
pub use report::Audit;
pub(crate) use report::{Rating, SolutionReport, SolutionStatus, SubtaskReport, TestReport};
pub use settings::Auditor;

/// A set with more bytes of input than this is rated on a sample, unless the user says otherwise.
const LARGEST_EXACT: u64 = 16 << 20;

/// Whether the inputs hold more than [`LARGEST_EXACT`] bytes of text. It reads no more than that.
fn is_large(set: &TestSet) -> Result<bool, Error> {
    let (mut bytes, mut buffer) = (0, vec![0; 64 << 10]);
    for test in &set.tests {
        let read = test.input.with_input(|input| {
            let mut text = input.into_stream()?;
            while bytes <= LARGEST_EXACT
                && let len @ 1.. = text.read(&mut buffer)?
            {
                bytes += len as u64;
            }
            Ok(())
        });
        // A fault in an input is reported later, with its test.
        _ = fault_of(read)?;
        if bytes > LARGEST_EXACT {
            return Ok(true);
        }
    }
    Ok(false)
}

/// For each test, an earlier one with the same input. The same test in two subtasks is no duplicate.
fn duplicates(dataset: &ScoredSet, threads: usize) -> Result<Vec<Option<usize>>, Error> {
    let tests = &dataset.set.tests;
    let mut of_len: HashMap<Option<u64>, usize> = HashMap::new();
    tests.iter().for_each(|test| *of_len.entry(test.input.stored_len()).or_default() += 1);
    let sum = |test: &Test| {
        if of_len[&test.input.stored_len()] > 1 { test.input.checksum() } else { Ok(None) }
    };
    let (mut first_with_sum, mut found) = (HashMap::new(), Vec::new());
    for_each_in_order(tests, threads, sum, |sum| {
        let (index, subtasks) = (found.len(), &dataset.scheme.tests[found.len()].subtasks);
        let first = sum?.map(|sum| *first_with_sum.entry((sum, subtasks)).or_insert(index));
        found.push(first.filter(|&first| first != index));
        Ok(())
    })?;
    Ok(found)
}

/// As [`audit`] on a sample, but if a wrong solution survives that, every field is tried.
fn audit_strictly(
    dataset: &ScoredSet,
    threads: usize,
    observers: [&Observer; 2],
) -> Result<Audit, Error> {
    let on_sample = audit(dataset, Rating::Sample, threads, observers)?;
    if on_sample.is_sampled() && on_sample.is_weak() {
        return audit(dataset, Rating::Exact, threads, observers);
    }
    Ok(on_sample)
}

/// `steps` is told of each test, and `bytes` of the bytes of input within them.
fn audit(
    dataset: &ScoredSet,
    wanted: Rating,
    threads: usize,
    [steps, bytes]: [&Observer; 2],
) -> Result<Audit, Error> {
    let ScoredSet { set, overall: TestRules { shape, compare, .. }, scheme, .. } = dataset;
    let rating = if wanted == Rating::Sample && !is_large(set)? { Rating::Exact } else { wanted };
    let all = if rating == Rating::None {
        Vec::new()
    } else {
        crate::bugs::designs::require_room(*shape)?;
        known_tests::applicability(*shape, *compare)
    };
    let solutions: Vec<WrongSolution> =
        all.iter().filter(|(_, reason)| reason.is_none()).map(|(wrong, _)| *wrong).collect();
    let manifest = set.verify(threads, bytes)?;
    let mut duplicates = duplicates(dataset, threads)?.into_iter();

    // Tests are inspected side by side. Threads that are left over work within a test.
    let each = (thread_count(threads) / set.tests.len().max(1)).max(1);
    let pool = (each > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(each).build().ok())
        .flatten();
    let inspector = Inspector { dataset, solutions: &solutions, rating, threads: each, pool };
    let progress =
        SharedProgress::new(set.tests.iter().map(|test| test.input.stored_len()).sum(), bytes);
    let (mut coverage, mut tests) = (CoverageCounter::new(*shape), Vec::new());
    // For each wrong solution, whether each test catches it.
    let mut caught: HashMap<&str, Vec<bool>> =
        all.iter().map(|(wrong, _)| (wrong.name, vec![false; set.tests.len()])).collect();
    let inspect = |index: usize| inspector.inspect(index, progress.part());
    for_each_in_order(0..set.tests.len(), threads, inspect, |inspected| {
        let (index, (faults, rated)) = (tests.len(), inspected?);
        if let Some(rated) = &rated {
            coverage.merge(&rated.coverage);
            for (wrong, &is_caught) in solutions.iter().zip(&rated.catches) {
                caught.entry(wrong.name).and_modify(|tests| tests[index] = is_caught);
            }
        }
        tests.push(TestReport {
            name: set.tests[index].name.clone(),
            faults,
            duplicate_of: duplicates.next().flatten().map(|first| set.tests[first].name.clone()),
            rated: rated.is_some(),
            subtasks: scheme.tests[index].subtasks.clone(),
        });
        steps.advance(Progress { done: index as u64, total: Some(set.tests.len() as u64) })
    })?;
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
    let has_faults = tests.iter().any(|test: &TestReport| !test.faults.is_empty());
    let format_is_contradicted =
        has_faults && set.answers_contradict_format(Contradiction::AnyDifference)?;
    Ok(Audit {
        format_is_contradicted,
        format: shape.format.to_string(),
        compare: *compare,
        max_rows: shape.limit.rows,
        max_cols: shape.limit.cols,
        max_fields: shape.max_fields,
        single_case: shape.is_single_case(),
        tests,
        answers_without_input: set.answers_without_input.clone(),
        unused_files: set.unused_files.clone(),
        coverage: if rating == Rating::None { Coverage::default() } else { coverage.finish() },
        rating,
        manifest,
        solutions: all.iter().map(report).collect(),
        subtasks: scheme
            .subtasks
            .iter()
            .zip(1..)
            .filter(|_| rating != Rating::None)
            .map(subtask_report)
            .collect(),
    })
}
