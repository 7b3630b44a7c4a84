//! What a config says of a package's tests, in terms that are the same for every judge.

use std::collections::HashMap;
use std::time::Duration;

use crate::corpus::entry::Entry;
use crate::corpus::score::ScoredSubtask;
use crate::corpus::set::Test;
use crate::corpus::test_text::TestText;
use crate::jobs::check::Compare;

/// What a whole problem is worth on Hydro and on Luogu.
pub(super) const FULL_SCORE: f64 = 100.0;
/// A config's memory limit is ignored if it is below this many bytes.
const MIN_MEMORY_LIMIT: u64 = 1 << 20;

/// The subtasks of a package, or the reason why its way of adding up is not known. Without any
/// subtask, every test counts alike.
pub(in crate::corpus) type Scoring = Result<Vec<ScoredSubtask>, String>;

/// Fails if even a right program would earn nothing.
pub(super) fn require_points(subtasks: Vec<ScoredSubtask>) -> Scoring {
    if subtasks.iter().all(|subtask| subtask.points == 0.0) {
        return Err("no test is worth any points".to_owned());
    }
    Ok(subtasks)
}

/// The time and memory that a program may use on one test.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// How a judge runs a program on a package's tests.
#[derive(Default)]
pub(in crate::corpus) struct RunRules {
    pub compare: Compare,
    /// The name of the package's checker, if `compare` only stands in for it.
    pub unknown_checker: Option<String>,
    /// The `NAME` of a problem whose programs read `NAME.in` and write `NAME.out`.
    pub file_stem: Option<String>,
    /// It is `None` if the judge is not known.
    pub test_text: Option<TestText>,
    /// The quoted names of the tests that the config lists and the set lacks.
    pub missing_tests: Vec<String>,
    /// The limits that the config states for some tests, by their indices.
    test_limits: HashMap<usize, Limits>,
    /// The greatest limits anywhere in the config. They apply to a test that has none of its own.
    max_limits: Limits,
    has_test_with_two_limits: bool,
}

impl RunRules {
    /// The limits of the test with this index.
    pub fn limits_of(&self, test: usize) -> Limits {
        let own = self.test_limits.get(&test).copied().unwrap_or_default();
        Limits {
            time: own.time.or(self.max_limits.time),
            memory: own.memory.or(self.max_limits.memory),
        }
    }

    /// Records limits that the config states. With or without a `test`, they count towards the
    /// greatest limits of the package. A test that is listed twice keeps the greater of its limits.
    pub(super) fn add_limits(&mut self, test: Option<usize>, limits: Limits) {
        self.max_limits.raise_to(limits);
        if let Some(test) = test {
            let recorded = self.test_limits.entry(test).or_insert(limits);
            self.has_test_with_two_limits |= *recorded != limits;
            recorded.raise_to(limits);
        }
    }

    /// Each test is run once, so it cannot be held to a limit in one subtask and not in another.
    pub(super) fn require_one_limit_for_each_test(&self) -> Result<(), String> {
        if self.has_test_with_two_limits {
            return Err("it lists a test twice, with different limits".to_owned());
        }
        Ok(())
    }
}

/// A package whose config is being read.
pub(super) struct Package<'a> {
    pub tests: &'a [Test],
    pub rules: RunRules,
    /// The config's folder within the set. It is empty, or ends in `/`.
    folder: &'a [u8],
    /// The tests that have each file. A package may have been unpacked into more folders than its
    /// config names, so `a/b/1.in` is also entered as `b/1.in` and as `1.in`.
    tests_by_file: HashMap<&'a [u8], Vec<usize>>,
}

impl<'a> Package<'a> {
    pub fn new(config: &'a Entry, tests: &'a [Test]) -> Self {
        let mut tests_by_file: HashMap<&[u8], Vec<usize>> = HashMap::new();
        for (index, test) in tests.iter().enumerate() {
            for file in test.files() {
                tests_by_file.entry(&file.path).or_default().push(index);
                for slash in memchr::memchr_iter(b'/', &file.path) {
                    tests_by_file.entry(&file.path[slash + 1..]).or_default().push(index);
                }
            }
        }
        let folder_len = memchr::memrchr(b'/', &config.path).map_or(0, |slash| slash + 1);
        let folder = &config.path[..folder_len];
        Self { tests, rules: RunRules::default(), folder, tests_by_file }
    }

    /// The path of `file` from the config's folder, if it lies in or below that folder.
    pub fn path_from_config(&self, file: &'a Entry) -> Option<&'a str> {
        str::from_utf8(file.path.strip_prefix(self.folder)?).ok()
    }

    /// The index of the test whose input or answer the config calls `name`.
    pub fn find_test(&self, name: &str) -> Result<usize, String> {
        if name.is_empty() {
            // DMOJ allows a test that is made by a generator.
            return Err("it has a test without an input file".to_owned());
        }
        let Some(found) = self.tests_by_file.get(name.as_bytes()) else {
            return Err(format!("it names the test {name:?}, which is not there"));
        };

        let is_beside_config = |&index: &usize| {
            self.tests[index].files().any(|file| self.path_from_config(file) == Some(name))
        };
        match found[..] {
            [only] => Ok(only),
            _ => {
                found.iter().copied().find(is_beside_config).ok_or_else(|| {
                    format!("it names the test {name:?}, which is in several folders")
                })
            }
        }
    }

    /// Records which of the `names` that the config lists belong to no test of the set.
    pub fn record_missing_tests<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        for name in names {
            if !name.is_empty() && !self.tests_by_file.contains_key(name.as_bytes()) {
                self.rules.missing_tests.push(format!("{name:?}"));
            }
        }
    }
}
