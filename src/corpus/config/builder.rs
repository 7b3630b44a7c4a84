//! What a config says of a set's tests, in terms that are the same for every judge.

use std::collections::HashMap;
use std::time::Duration;

use crate::corpus::score::{Dependency, Scheme, shares};
use crate::corpus::set::Test;
use crate::jobs::check::Compare;
use crate::model::bounds::{Bounds, Subtask};

/// What a whole problem is worth on Hydro and on Luogu.
pub(super) const FULL_SCORE: u32 = 100;
/// A config's memory limit is ignored if it is below this many bytes.
const MIN_MEMORY_LIMIT: u64 = 1 << 20;

/// The time and memory that a program may use on one test.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::corpus) struct Limits {
    pub time: Option<Duration>,
    /// In bytes.
    pub memory: Option<u64>,
}

impl Limits {
    /// Converts the numbers of a config, and drops a limit that no program could meet.
    pub(super) fn from_stated(seconds: Option<f64>, bytes: Option<f64>) -> Self {
        let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let memory = bytes.map(|bytes| bytes as u64);
        Self {
            time: time.filter(|time| !time.is_zero()),
            memory: memory.filter(|&bytes| bytes >= MIN_MEMORY_LIMIT),
        }
    }

    fn raise_to(&mut self, other: Self) {
        self.time = self.time.max(other.time);
        self.memory = self.memory.max(other.memory);
    }
}

/// A judge's config, matched with the tests of its set.
#[derive(Default)]
pub(in crate::corpus) struct JudgeConfig {
    pub scheme: Scheme,
    pub compare: Compare,
    /// The quoted names of the tests that the config lists and the set lacks.
    pub missing_tests: Vec<String>,
    /// A message for each part of the config that is not followed.
    pub(super) warnings: Vec<String>,
    /// The limits that the config states for each test, in the order of the set.
    test_limits: Vec<Limits>,
    /// The greatest limits anywhere in the config. They apply to a test that has none of its own.
    max_limits: Limits,
}

impl JudgeConfig {
    /// The limits of the test with this index.
    pub fn limits_of(&self, test: usize) -> Limits {
        let own = self.test_limits[test];
        Limits {
            time: own.time.or(self.max_limits.time),
            memory: own.memory.or(self.max_limits.memory),
        }
    }
}

/// How the tests of a subtask earn its points.
pub(super) enum SubtaskScoring {
    AllOrNothing,
    /// Each test earns its own points. The list has one number for each test of the subtask.
    PerTest(Vec<u32>),
}

/// Collects a [`JudgeConfig`] while one judge's structs are read.
///
/// Its methods take a test as an index into the set, or as `None` for a test that the set lacks.
pub(super) struct ConfigBuilder<'a> {
    config: JudgeConfig,
    /// The index of the first test that has each file. A config may leave out the folders at the
    /// start of a path, so `a/b/1.in` is also entered as `b/1.in` and as `1.in`.
    tests_by_file: HashMap<&'a [u8], usize>,
}

impl<'a> ConfigBuilder<'a> {
    pub fn new(tests: &'a [Test]) -> Self {
        let mut tests_by_file = HashMap::new();
        for (index, test) in tests.iter().enumerate() {
            for file in test.files() {
                tests_by_file.entry(&file.path[..]).or_insert(index);
                for slash in memchr::memchr_iter(b'/', &file.path) {
                    tests_by_file.entry(&file.path[slash + 1..]).or_insert(index);
                }
            }
        }
        let config = JudgeConfig {
            scheme: Scheme::without_subtasks(tests.len()),
            test_limits: vec![Limits::default(); tests.len()],
            ..JudgeConfig::default()
        };
        Self { config, tests_by_file }
    }

    /// The index of the test whose input or answer is called `file_name`. If the set has no such
    /// test, this records a warning.
    pub fn find_test(&mut self, file_name: &str) -> Option<usize> {
        let found = self.tests_by_file.get(file_name.as_bytes()).copied();
        if file_name.is_empty() {
            // DMOJ allows a test that is made by a generator, and so has no file.
            self.warn("it has a test without an input file, which is not run");
        } else if found.is_none() {
            self.warn(format!("it names the test {file_name:?}, which is not there"));
            self.config.missing_tests.push(format!("{file_name:?}"));
        }
        found
    }

    pub fn set_compare(&mut self, compare: Compare) {
        self.config.compare = compare;
    }

    /// Records limits that the config states. With or without a `test`, they count towards the
    /// greatest limits of the package. A test that is listed twice keeps the greater of its limits.
    pub fn add_limits(&mut self, test: Option<usize>, limits: Limits) {
        self.config.max_limits.raise_to(limits);
        if let Some(test) = test {
            self.config.test_limits[test].raise_to(limits);
        }
    }

    /// Adds a subtask, and returns its number, counted from 1.
    pub fn add_subtask(
        &mut self,
        points: u32,
        tests: &[Option<usize>],
        scoring: SubtaskScoring,
    ) -> usize {
        let scheme = &mut self.config.scheme;
        scheme.subtasks.push(Subtask { points, bounds: Bounds::default() });
        let number = scheme.subtasks.len();

        for (position, &test) in tests.iter().enumerate() {
            let Some(test) = test else { continue };
            let worth = &mut scheme.tests[test];
            worth.subtasks.push(number);
            worth.points = match &scoring {
                SubtaskScoring::AllOrNothing => None,
                SubtaskScoring::PerTest(test_points) => Some(test_points[position]),
            };
        }
        number
    }

    pub fn add_dependency(&mut self, dependency: Dependency) {
        self.config.scheme.dependencies.push(dependency);
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.config.warnings.push(message.into());
    }

    pub fn finish(mut self) -> JudgeConfig {
        self.config.warnings.dedup();
        self.config
    }
}

/// Gives each missing score an equal share of what the stated scores leave of `total`.
pub(super) fn fill_in_scores(scores: &[Option<u32>], total: u32) -> Vec<u32> {
    let stated_sum = scores.iter().flatten().copied().fold(0, u32::saturating_add);
    let missing_count = scores.iter().filter(|score| score.is_none()).count();
    let mut shares = shares(total.saturating_sub(stated_sum), missing_count);

    let mut filled = Vec::new();
    for score in scores {
        filled.push(match score {
            Some(stated) => *stated,
            None => shares.next().unwrap_or(0),
        });
    }
    filled
}
