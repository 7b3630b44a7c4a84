//! Deciding which subtasks a set has, and which tests are in each.
//!
//! Subtasks that the user gives come first, then those of a judge's config, and then those of the
//! set's manifest.

use super::config::JudgeConfig;
use super::entry::Entry;
use super::index::PlacedManifest;
use super::score::{Case, NoScore, Scheme, ScoredSubtask};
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
    let counted_tests = tests_but_samples(&set.tests);
    if let Some(config) = config
        && set.overrides.subtasks.is_empty()
    {
        let stated = config.scoring.clone().unwrap_or_default();
        let subtasks = with_measured_bounds(stated, set, formats)?;
        return Ok(Scheme { subtasks, counted_tests, no_score: doubt_about(config, set) });
    }

    let subtasks = if set.overrides.subtasks.is_empty() {
        subtasks_of_manifest(set, &counted_tests)
    } else {
        subtasks_by_bounds(set, formats, &counted_tests)?
    };
    let is_empty = |subtask: &ScoredSubtask| subtask.cases.is_empty() && subtask.points > 0.0;
    let no_score = subtasks.iter().position(is_empty).map(|index| NoScore::EmptySubtask(index + 1));
    Ok(Scheme { subtasks, counted_tests, no_score })
}

/// Why a score by `config` might not be the one that its own judge gives.
fn doubt_about(config: &JudgeConfig, set: &TestSet) -> Option<NoScore> {
    if let Err(reason) = &config.scoring {
        let reason = format!("the scoring of {} is not followed: {reason}", config.file_name);
        return Some(NoScore::UnknownScoring(reason));
    }
    if set.overrides.compare.is_some() {
        return None;
    }
    config.rules.unknown_checker.clone().map(NoScore::UnknownChecker)
}

/// The indices of the tests that are not samples of a Kattis package, or of all if all are.
fn tests_but_samples(tests: &[Test]) -> Vec<usize> {
    let has_only_samples = tests.iter().all(Test::is_kattis_sample);
    (0..tests.len()).filter(|&index| has_only_samples || !tests[index].is_kattis_sample()).collect()
}

fn all_or_nothing(subtask: Subtask, tests: impl IntoIterator<Item = usize>) -> ScoredSubtask {
    let scored = ScoredSubtask::all_or_nothing(subtask.points.into(), tests);
    ScoredSubtask { bounds: subtask.bounds, requires: subtask.needs.numbers(), ..scored }
}

/// The user's subtasks, each with those of the `counted_tests` that are within its bounds. An
/// invalid input is in none.
fn subtasks_by_bounds(
    set: &TestSet,
    formats: &[Format],
    counted_tests: &[usize],
) -> Result<Vec<ScoredSubtask>, Error> {
    let mut measured_tests = Vec::new();
    for &test in counted_tests {
        if let Ok(measured) = catch_data_error(measure(&set.tests[test].input, formats[test]))? {
            measured_tests.push((test, measured));
        }
    }

    let mut subtasks = Vec::new();
    for (&subtask, number) in set.overrides.subtasks.iter().zip(1..) {
        subtask.require_earlier_dependencies(number)?;
        let within =
            measured_tests.iter().filter(|(_, measured)| subtask.bounds.contains(*measured));
        subtasks.push(all_or_nothing(subtask, within.map(|&(test, _)| test)));
    }
    Ok(subtasks)
}

/// The subtasks of a dataset apply only if the set is the whole of that one dataset.
fn subtasks_of_manifest(set: &TestSet, counted_tests: &[usize]) -> Vec<ScoredSubtask> {
    let Some(placed) = set.only_manifest() else { return Vec::new() };
    let Some(problem) = &placed.manifest().problem else { return Vec::new() };
    if !is_whole_dataset(set, placed) {
        return Vec::new();
    }

    let mut subtasks = Vec::new();
    for (&subtask, number) in problem.subtasks.iter().zip(1..) {
        let mut members = Vec::new();
        // A test has points of its own if its judge scores each test by itself.
        let mut cases = Vec::new();
        for &test in counted_tests {
            let Some(record) = placed.record_of(&set.tests[test].input.path) else { continue };
            if record.subtasks.contains(&number) {
                members.push(test);
                cases.extend(record.points.map(|points| Case { test, points: points.into() }));
            }
        }

        if !cases.is_empty() && cases.len() == members.len() {
            subtasks.push(ScoredSubtask { bounds: subtask.bounds, ..ScoredSubtask::sum_of(cases) });
        } else {
            subtasks.push(all_or_nothing(subtask, members));
        }
    }
    if problem.ignores_dependencies {
        for subtask in &mut subtasks {
            subtask.requires.clear();
        }
    }
    subtasks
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
    mut subtasks: Vec<ScoredSubtask>,
    set: &TestSet,
    formats: &[Format],
) -> Result<Vec<ScoredSubtask>, Error> {
    if subtasks.len() < 2 {
        return Ok(subtasks);
    }
    let mut measured = Vec::new();
    for (test, &format) in set.tests.iter().zip(formats) {
        measured.push(catch_data_error(measure(&test.input, format))?.unwrap_or_default());
    }
    for subtask in &mut subtasks {
        subtask.bounds.rows = subtask.tests().filter_map(|test| measured[test].rows).max();
        subtask.bounds.cols = subtask.tests().filter_map(|test| measured[test].cols).max();
    }

    // A bound is kept only if it sets its subtask apart from one with larger fields.
    let max_rows = subtasks.iter().filter_map(|subtask| subtask.bounds.rows).max();
    let max_cols = subtasks.iter().filter_map(|subtask| subtask.bounds.cols).max();
    for ScoredSubtask { bounds, .. } in &mut subtasks {
        bounds.rows = bounds.rows.filter(|&rows| rows > 0 && Some(rows) < max_rows);
        bounds.cols = bounds.cols.filter(|&cols| cols > 0 && Some(cols) < max_cols);
    }
    Ok(subtasks)
}

/// Reads an input, and returns the tightest bounds that it is within.
pub(crate) fn measure(input: &Entry, format: Format) -> Result<Bounds, Error> {
    input.with_input(|input| stats::tightest_bounds(input, &ReadOptions::for_format(format)))
}
