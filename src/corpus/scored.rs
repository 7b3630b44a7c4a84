//! A set of tests as one problem: the format, limits and comparison of each test, and its scoring.

use std::collections::HashSet;
use std::time::Duration;

use super::config::{self, JudgeConfig, Limits, RunRules};
use super::entry::Entry;
use super::score::{NoScore, Scheme};
use super::set::{Test, TestSet};
use super::shape::Shape;
use super::subtasks::scheme_of;
use super::test_text::TestText;
use crate::jobs::check::Compare;
use crate::model::error::{Error, ErrorKind, Warning, catch_data_error};
use crate::model::format::Format;
use crate::model::named_files::NamedFiles;
use crate::model::progress::Observer;
use crate::model::text::{count, escape_path, first_few};
use crate::read::{ReadOptions, Reader, Strictness};

/// What a test may hold, and how a program is judged on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TestRules {
    pub shape: Shape,
    pub compare: Compare,
    pub time_limit: Option<Duration>,
    /// The memory limit, in bytes.
    pub memory_limit: Option<u64>,
}

/// A set with all that is needed to score a program on it.
pub(crate) struct ScoredSet {
    /// Every input in the set has a format.
    pub set: TestSet,
    /// One for each test, in order.
    pub rules: Vec<TestRules>,
    /// The rules of the problem as a whole: the shape and comparison of its first test, and the
    /// greatest limits of any.
    pub overall: TestRules,
    pub scheme: Scheme,
    /// The files that the problem's programs read and write, if it names any.
    pub files: Option<NamedFiles>,
    /// What a package's own judge gives a program of an input.
    pub test_text: Option<TestText>,
    /// The tests that a judge's config lists and the set lacks.
    missing_tests: Vec<String>,
}

impl ScoredSet {
    /// Reads the set's config, settles the format of each test, and divides the tests into
    /// subtasks.
    pub fn new(mut set: TestSet, observer: &Observer) -> Result<Self, Error> {
        let config = read_config(&set, observer)?;
        let formats = settle_formats(&set)?;
        for (test, &format) in set.tests.iter_mut().zip(&formats) {
            test.input.format = Some(format);
        }

        let mut rules = Vec::new();
        for (index, &format) in formats.iter().enumerate() {
            rules.push(rules_of(&set, index, format, config.as_ref())?);
        }
        let overall = overall_rules(&set, &rules)?;

        let config = config.or_else(|| config::of_other_judge(&set));
        let scheme = scheme_of(&set, &formats, config.as_ref())?;
        if let Some(config) = &config {
            warn_of_what_is_not_followed(config, &set, observer);
        }

        let RunRules { file_stem, test_text, missing_tests, .. } =
            config.map(|config| config.rules).unwrap_or_default();
        let files =
            file_stem.as_deref().map(NamedFiles::of_stem).or_else(|| files_in_manifest(&set));
        Ok(Self { set, rules, overall, scheme, files, test_text, missing_tests })
    }

    /// Reads every stored input before any program runs. A malformed one leaves all programs
    /// without a score. Returns the indices of those that can be read, but are not in canonical
    /// form.
    pub fn survey_inputs(&mut self, threads: usize) -> Result<HashSet<usize>, Error> {
        let mut untidy_tests = HashSet::new();
        for (index, test) in self.set.tests.iter().enumerate() {
            // A generator writes only canonical text.
            if test.input.as_generated().is_some() {
                continue;
            }
            let format = self.rules[index].shape.format;
            let lenient = ReadOptions { threads, ..ReadOptions::for_format(format) };
            let canonical = ReadOptions { strictness: Strictness::Canonical, ..lenient.clone() };
            if can_read(&test.input, &canonical)? {
                continue;
            }
            if !can_read(&test.input, &lenient)? {
                self.scheme.no_score = Some(NoScore::MalformedTest(test.input.name()));
                break;
            }
            untidy_tests.insert(index);
        }
        Ok(untidy_tests)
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

fn can_read(input: &Entry, options: &ReadOptions) -> Result<bool, Error> {
    Ok(catch_data_error(input.check_all(options))?.is_ok())
}

/// How the output for each test is compared, in order.
pub(crate) fn comparisons(set: &TestSet) -> Result<Vec<Compare>, Error> {
    // If the user has chosen a comparison, the config is not needed, and may be unreadable.
    let config = if set.overrides.compare.is_some() { None } else { config::read(set)? };
    Ok(set.tests.iter().map(|test| comparison_of(set, test, config.as_ref())).collect())
}

/// Reads the set's config. One that is not YAML is an error, unless the user gives the subtasks in
/// its place.
fn read_config(set: &TestSet, observer: &Observer) -> Result<Option<JudgeConfig>, Error> {
    match config::read(set) {
        Ok(config) => Ok(config),
        Err(error) if set.overrides.subtasks.is_empty() => {
            Err(error.with_help("mend it, or give its subtasks and limits as options"))
        }
        Err(error) => {
            observer.warn(&Warning(error.with_help("it is ignored")));
            Ok(None)
        }
    }
}

fn warn_of_what_is_not_followed(config: &JudgeConfig, set: &TestSet, observer: &Observer) {
    let warn = |error: Error| observer.warn(&Warning(error.in_file(&*config.file_name)));

    if let Err(reason) = &config.scoring {
        let error = Error::usage(format_args!("its scoring is not followed, since {reason}"));
        if set.overrides.subtasks.is_empty() {
            warn(error.with_help("give its subtasks and limits as options"));
        } else {
            warn(error);
        }
    }
    if let Some(checker) = &config.rules.unknown_checker
        && set.overrides.compare.is_none()
    {
        let error = Error::usage(NoScore::UnknownChecker(checker.clone()));
        warn(error.with_help("name the comparison that stands for it"));
    }
}

/// The rules of the test with this `index`, which is in `format`.
fn rules_of(
    set: &TestSet,
    index: usize,
    format: Format,
    config: Option<&JudgeConfig>,
) -> Result<TestRules, Error> {
    let test = &set.tests[index];
    let shape = match test.shape {
        Some(shape) => shape,
        None => Shape::of(format).with_bounds(set.overrides.bounds)?,
    };
    let limits = match config {
        Some(config) => config.rules.limits_of(index),
        None => limits_in_manifest(set, test),
    };
    let compare = comparison_of(set, test, config);
    Ok(TestRules { shape, compare, time_limit: limits.time, memory_limit: limits.memory })
}

fn limits_in_manifest(set: &TestSet, test: &Test) -> Limits {
    let Some(problem) = set.problem_of(test) else { return Limits::default() };
    Limits {
        time: Duration::try_from_secs_f64(problem.time_limit_seconds).ok(),
        memory: Some(problem.memory_bytes),
    }
}

/// The files that the problem of the first test names, if it has a manifest that names any.
fn files_in_manifest(set: &TestSet) -> Option<NamedFiles> {
    let files = &set.problem()?.files;
    if files.is_empty() { None } else { Some(files.clone()) }
}

/// A package's own config takes precedence over the manifests of the sets that its tests link to.
fn comparison_of(set: &TestSet, test: &Test, config: Option<&JudgeConfig>) -> Compare {
    let of_config = config.map(|config| config.rules.compare);
    let of_manifest = set.problem_of(test).map(|problem| problem.compare);
    set.overrides.compare.or(of_config).or(of_manifest).unwrap_or_default()
}

fn overall_rules(set: &TestSet, rules: &[TestRules]) -> Result<TestRules, Error> {
    let first = rules.get(first_test(set)).ok_or_else(|| Error::usage("there is no test"))?;
    Ok(TestRules {
        shape: first.shape,
        compare: first.compare,
        time_limit: rules.iter().filter_map(|rules| rules.time_limit).max(),
        memory_limit: rules.iter().filter_map(|rules| rules.memory_limit).max(),
    })
}

/// The index of the test that comes first in its manifest. It is 0 if no manifest lists any.
fn first_test(set: &TestSet) -> usize {
    let position_in_manifest = |test: &Test| set.manifest_of(test)?.position_of(&test.input.path);
    let listed = (0..set.tests.len())
        .filter_map(|index| Some((position_in_manifest(&set.tests[index])?, index)));
    listed.min().map_or(0, |(_position, index)| index)
}

/// The format of each test.
///
/// A set without a manifest is one problem, in the format that most of its inputs are detected to
/// have. A recipe's corpus may mix formats, so a test that was added to one is detected by itself.
fn settle_formats(set: &TestSet) -> Result<Vec<Format>, Error> {
    if !set.has_manifest() && !set.is_recipe() && set.overrides.format.is_none() {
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
    if let Some(test) = tests.first()
        && let Some(formats_of_set) = &test.input.formats_of_set
        && let Some(&commonest) = formats_of_set.first()
    {
        return Ok(commonest);
    }
    // Either there is only one test, or no input settles the format. Every input is still tried,
    // because one whose cells are only zeros and ones is ambiguous, and must be an error. All
    // other such inputs are detected as the same format, so the first stands for the set.
    let mut first_format = None;
    for test in tests {
        let format = detected_format(&test.input)?;
        first_format.get_or_insert(format);
    }
    Ok(first_format.unwrap_or(Format::Uva))
}

/// Detects the format of an input, and fails if the user has to choose it. An invalid input gets
/// the default format, so that its fault is reported later with its test.
fn detected_format(input: &Entry) -> Result<Format, Error> {
    let options = ReadOptions::default();
    match input.with_input(|input| Ok(Reader::open(input, &options)?.format())) {
        Err(error) if error.kind() == ErrorKind::Input => Ok(Format::Uva),
        detected => detected,
    }
}
