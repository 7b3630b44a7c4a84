//! Deciding which subtasks a set has, and which tests are in each.
//!
//! Subtasks that the user gives come first, then those of a judge's config, and then those of the
//! set's manifest.

use super::config::JudgeConfig;
use super::entry::Entry;
use super::index::PlacedManifest;
use super::score::{Scheme, TestWorth};
use super::set::{Test, TestSet};
use crate::jobs::stats;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::{Error, catch_data_error};
use crate::model::format::Format;
use crate::read::ReadOptions;

/// How the tests of `set` are scored. `formats` has the format of each test, in order.
pub(super) fn scheme_of(
    set: &TestSet,
    formats: &[Format],
    config: Option<&JudgeConfig>,
) -> Result<Scheme, Error> {
    let mut scheme = if !set.overrides.subtasks.is_empty() {
        scheme_by_bounds(set, formats, &set.overrides.subtasks)?
    } else if let Some(config) = config {
        // A config says itself what its samples are worth.
        return with_measured_bounds(config.scheme.clone(), set, formats);
    } else {
        scheme_of_manifest(set)
    };
    exclude_samples(&mut scheme, &set.tests);
    Ok(scheme)
}

/// Makes the samples of a Kattis package worth nothing, unless the set has no other tests.
fn exclude_samples(scheme: &mut Scheme, tests: &[Test]) {
    let is_sample = |test: &Test| format!("/{}", test.name).contains("/data/sample/");
    if tests.iter().all(is_sample) {
        return;
    }
    for (test, worth) in tests.iter().zip(&mut scheme.tests) {
        if is_sample(test) {
            *worth = TestWorth { is_sample: true, ..TestWorth::default() };
        }
    }
}

/// Puts each test in every one of `subtasks` whose bounds it is within. An invalid input is in
/// none.
fn scheme_by_bounds(
    set: &TestSet,
    formats: &[Format],
    subtasks: &[Subtask],
) -> Result<Scheme, Error> {
    let mut scheme = Scheme { subtasks: subtasks.to_vec(), ..Scheme::default() };
    for (test, &format) in set.tests.iter().zip(formats) {
        let mut worth = TestWorth::default();
        if let Ok(measured) = catch_data_error(measure(&test.input, format))? {
            for (subtask, number) in subtasks.iter().zip(1..) {
                if subtask.bounds.contains(measured) {
                    worth.subtasks.push(number);
                }
            }
        }
        scheme.tests.push(worth);
    }
    Ok(scheme)
}

/// The subtasks of a dataset apply only if the set is the whole of that one dataset. Otherwise
/// every test counts alike.
fn scheme_of_manifest(set: &TestSet) -> Scheme {
    let mut scheme = Scheme::without_subtasks(set.tests.len());
    let Some(placed) = set.only_manifest() else { return scheme };
    let Some(problem) = &placed.manifest().problem else { return scheme };
    if !is_whole_dataset(set, placed) {
        return scheme;
    }

    scheme.subtasks.clone_from(&problem.subtasks);
    for (test, worth) in set.tests.iter().zip(&mut scheme.tests) {
        if let Some(record) = placed.record_of(&test.input.path) {
            worth.subtasks.clone_from(&record.subtasks);
            worth.points = record.points;
        }
    }
    scheme
}

/// Whether `set` is all that the manifest describes, and not a subfolder of it or other tests.
fn is_whole_dataset(set: &TestSet, placed: &PlacedManifest) -> bool {
    let records = &placed.manifest().tests;
    !set.is_single_file()
        && records.iter().all(|record| placed.path_in_set(&record.input.path).is_some())
        && !set.has_borrowed_manifest()
}

/// A config gives no bounds, so this bounds each subtask by the greatest height and width of its
/// own tests.
fn with_measured_bounds(
    mut scheme: Scheme,
    set: &TestSet,
    formats: &[Format],
) -> Result<Scheme, Error> {
    if scheme.subtasks.len() < 2 {
        return Ok(scheme);
    }
    for (index, test) in set.tests.iter().enumerate() {
        let Ok(measured) = catch_data_error(measure(&test.input, formats[index]))? else {
            continue;
        };
        for number in &scheme.tests[index].subtasks {
            let bounds = &mut scheme.subtasks[number - 1].bounds;
            bounds.rows = bounds.rows.max(measured.rows);
            bounds.cols = bounds.cols.max(measured.cols);
        }
    }

    // A bound is kept only if it sets its subtask apart from one with larger fields.
    let max_rows = scheme.subtasks.iter().filter_map(|subtask| subtask.bounds.rows).max();
    let max_cols = scheme.subtasks.iter().filter_map(|subtask| subtask.bounds.cols).max();
    for Subtask { bounds, .. } in &mut scheme.subtasks {
        bounds.rows = bounds.rows.filter(|&rows| rows > 0 && Some(rows) < max_rows);
        bounds.cols = bounds.cols.filter(|&cols| cols > 0 && Some(cols) < max_cols);
    }
    Ok(scheme)
}

/// Reads an input, and returns the tightest bounds that it is within.
pub(crate) fn measure(input: &Entry, format: Format) -> Result<Bounds, Error> {
    input.with_input(|input| stats::tightest_bounds(input, &ReadOptions::for_format(format)))
}
