//! A set of tests as one problem: the rules of each test, and how the tests add up to a score.

use std::time::Duration;

use super::config::{self, JudgeConfig, Limits};
use super::entry::Entry;
use super::manifest::ProblemRecord;
use super::score::{Scheme, TestWorth};
use super::set::{Test, TestSet};
use super::shape::Shape;
use crate::jobs::check::Compare;
use crate::jobs::stats;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::{Error, ErrorKind, Warning, fault_of};
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::model::text::{count, escape_path, first_few};
use crate::read::{ReadOptions, Reader};

/// What a test may hold, and how a program is judged on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TestRules {
    pub shape: Shape,
    pub compare: Compare,
    pub time_limit: Option<Duration>,
    pub memory: Option<u64>,
}

pub(crate) struct ScoredSet {
    /// Every input in it has a format.
    pub set: TestSet,
    /// One for each test, in order.
    pub rules: Vec<TestRules>,
    /// The rules of the problem as a whole: the shape and comparison of its first test, and the
    /// greatest limits of any.
    pub overall: TestRules,
    pub scheme: Scheme,
    /// The tests that a judge's config names, and that are not there.
    missing_tests: Vec<String>,
}

impl ScoredSet {
    pub fn new(mut set: TestSet, observer: &Observer) -> Result<Self, Error> {
        let config = read_config(&set, observer)?;
        let formats = settle_formats(&set)?;
        for (test, format) in set.tests.iter_mut().zip(&formats) {
            test.input.format = Some(*format);
        }
        let mut rules = Vec::new();
        for (index, (test, &format)) in set.tests.iter().zip(&formats).enumerate() {
            let limits = limits_of(set.problem_of(test), config.as_ref(), index);
            let shape = match test.shape {
                Some(shape) => shape,
                None => Shape::of(format).with(set.overrides.bounds)?,
            };
            let compare = comparison_of(&set, test, config.as_ref());
            rules.push(TestRules {
                shape,
                compare,
                time_limit: limits.time,
                memory: limits.memory,
            });
        }
        let first = rules.get(first_test(&set)).ok_or_else(|| Error::usage("there is no test"))?;
        let overall = TestRules {
            time_limit: rules.iter().filter_map(|rules| rules.time_limit).max(),
            memory: rules.iter().filter_map(|rules| rules.memory).max(),
            ..*first
        };
        let scheme = scheme_of(&set, &rules, config.as_ref())?;
        let missing_tests = config.map(|config| config.missing_tests).unwrap_or_default();
        Ok(Self { set, rules, overall, scheme, missing_tests })
    }

    /// Fails if the set lacks a test that its judge would run, since no score could be right.
    pub fn require_configured_tests(&self) -> Result<(), Error> {
        if self.missing_tests.is_empty() {
            return Ok(());
        }
        let tests = count(self.missing_tests.len(), "test");
        let names = first_few(&self.missing_tests);
        let error = Error::input(format!("it lacks {tests} that its config names: {names}"));
        let help = "restore what is missing, or take it out of the config";
        Err(error.in_file(&*escape_path(&self.set.path)).with_help(help))
    }
}

/// How the output for each test is compared, in order.
pub(crate) fn comparisons(set: &TestSet) -> Result<Vec<Compare>, Error> {
    let config = match set.overrides.compare {
        Some(_) => None,
        None => config::read(set)?,
    };
    Ok(set.tests.iter().map(|test| comparison_of(set, test, config.as_ref())).collect())
}

/// A package's own config takes precedence over the sets that its tests are linked from.
fn comparison_of(set: &TestSet, test: &Test, config: Option<&JudgeConfig>) -> Compare {
    let of_manifest = set.problem_of(test).map(|problem| problem.compare);
    let of_config = config.map(|config| config.compare);
    set.overrides.compare.or(of_config).or(of_manifest).unwrap_or_default()
}

fn limits_of(problem: Option<&ProblemRecord>, config: Option<&JudgeConfig>, test: usize) -> Limits {
    match (config, problem) {
        (Some(config), _) => config.limits_of(test),
        (None, Some(problem)) => Limits {
            time: Duration::try_from_secs_f64(problem.time_limit_seconds).ok(),
            memory: Some(problem.memory_bytes),
        },
        (None, None) => Limits::default(),
    }
}

/// A config that cannot be read is an error, unless the user gives the subtasks in its place.
fn read_config(set: &TestSet, observer: &Observer) -> Result<Option<JudgeConfig>, Error> {
    let config = match config::read(set) {
        Ok(config) => config,
        Err(error) if set.overrides.subtasks.is_empty() => {
            return Err(error.with_help("mend it, or give its subtasks and limits as options"));
        }
        Err(error) => {
            observer.warn(&Warning(error.with_help("it is ignored")));
            return Ok(None);
        }
    };
    for warning in config::warnings(set, config.as_ref()) {
        observer.warn(&warning);
    }
    Ok(config)
}

/// The index of the test that comes first in its manifest, or else 0.
fn first_test(set: &TestSet) -> usize {
    let position = |test: &Test| {
        let placed = set.manifest_of(test)?;
        placed.index.position_of(&placed.path_in_manifest(&test.input.path)?)
    };
    let listed =
        set.tests.iter().enumerate().filter_map(|(index, test)| Some((position(test)?, index)));
    listed.min().map_or(0, |(_, index)| index)
}

/// The format of each test. A set without a manifest is one problem, in the format that most of its
/// inputs show. A recipe may have any number, so a test that was added to one keeps its own.
fn settle_formats(set: &TestSet) -> Result<Vec<Format>, Error> {
    if !set.has_manifest() && set.overrides.format.is_none() {
        return Ok(vec![commonest_format(&set.tests)?; set.tests.len()]);
    }
    let mut formats = Vec::new();
    for test in &set.tests {
        formats.push(match test.input.format {
            Some(stated) => stated,
            None => detected_format(&test.input)?,
        });
    }
    Ok(formats)
}

fn commonest_format(tests: &[Test]) -> Result<Format, Error> {
    let shown = tests.first().and_then(|test| test.input.formats_of_set.as_deref());
    if let Some(&commonest) = shown.and_then(|formats| formats.first()) {
        return Ok(commonest);
    }
    // There is only one test, or none shows a format. This fails if any has zeros and ones, and
    // otherwise they all give the same.
    let detected: Vec<Format> =
        tests.iter().map(|test| detected_format(&test.input)).collect::<Result<_, _>>()?;
    Ok(detected.first().copied().unwrap_or(Format::Uva))
}

/// It fails only where the user has to choose. Any fault in the input is reported with its test.
fn detected_format(input: &Entry) -> Result<Format, Error> {
    let options = ReadOptions::default();
    match input.with_input(|input| Ok(Reader::open(input, &options)?.format())) {
        Err(error) if error.kind() == ErrorKind::Input => Ok(Format::Uva),
        detected => detected,
    }
}

fn scheme_of(
    set: &TestSet,
    rules: &[TestRules],
    config: Option<&JudgeConfig>,
) -> Result<Scheme, Error> {
    let mut scheme = match config {
        _ if !set.overrides.subtasks.is_empty() => {
            scheme_by_bounds(set, rules, &set.overrides.subtasks)?
        }
        Some(config) => return with_measured_bounds(config.scheme.clone(), set, rules),
        None => scheme_of_manifest(set),
    };
    let is_sample = |test: &Test| format!("/{}", test.name).contains("/data/sample/");
    if !set.tests.iter().all(is_sample) {
        for (test, worth) in set.tests.iter().zip(&mut scheme.tests) {
            if is_sample(test) {
                *worth = TestWorth { is_sample: true, ..TestWorth::default() };
            }
        }
    }
    Ok(scheme)
}

/// Each of `subtasks` holds every test that is within its bounds.
fn scheme_by_bounds(
    set: &TestSet,
    rules: &[TestRules],
    subtasks: &[Subtask],
) -> Result<Scheme, Error> {
    let mut scheme = Scheme { subtasks: subtasks.to_vec(), ..Scheme::default() };
    for (test, rules) in set.tests.iter().zip(rules) {
        let mut worth = TestWorth::default();
        if let Ok(measured) = fault_of(measure(&test.input, rules.shape.format))? {
            let fits = |&number: &usize| subtasks[number - 1].bounds.contain(measured);
            worth.subtasks = (1..=subtasks.len()).filter(fits).collect();
        }
        scheme.tests.push(worth);
    }
    Ok(scheme)
}

/// The subtasks of a dataset hold only where the set is the whole of that one dataset. Otherwise
/// every test counts alike.
fn scheme_of_manifest(set: &TestSet) -> Scheme {
    let mut scheme =
        Scheme { tests: vec![TestWorth::default(); set.tests.len()], ..Scheme::default() };
    let Some(placed) = set.only_manifest() else { return scheme };
    let Some(problem) = &placed.manifest().problem else { return scheme };
    let listed = &placed.manifest().tests;
    let is_whole = !set.is_single_file()
        && listed.iter().all(|test| placed.path_in_set(&test.input.path).is_some())
        && !set.has_borrowed_manifest();
    if !is_whole {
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

/// A config gives no bounds, so each subtask gets the greatest height and width of its own tests,
/// where those of another subtask are greater.
fn with_measured_bounds(
    mut scheme: Scheme,
    set: &TestSet,
    rules: &[TestRules],
) -> Result<Scheme, Error> {
    if scheme.subtasks.len() < 2 {
        return Ok(scheme);
    }
    for (index, test) in set.tests.iter().enumerate() {
        let Ok(measured) = fault_of(measure(&test.input, rules[index].shape.format))? else {
            continue;
        };
        for number in &scheme.tests[index].subtasks {
            let bounds = &mut scheme.subtasks[number - 1].bounds;
            bounds.rows = bounds.rows.max(measured.rows);
            bounds.cols = bounds.cols.max(measured.cols);
        }
    }
    let most_rows = scheme.subtasks.iter().filter_map(|subtask| subtask.bounds.rows).max();
    let most_cols = scheme.subtasks.iter().filter_map(|subtask| subtask.bounds.cols).max();
    for Subtask { bounds, .. } in &mut scheme.subtasks {
        bounds.rows = bounds.rows.filter(|&rows| rows > 0 && Some(rows) < most_rows);
        bounds.cols = bounds.cols.filter(|&cols| cols > 0 && Some(cols) < most_cols);
    }
    Ok(scheme)
}

/// The tightest bounds that an input keeps to.
pub(crate) fn measure(input: &Entry, format: Format) -> Result<Bounds, Error> {
    input.with_input(|input| stats::measure(input, &ReadOptions::of(format)))
}
