//! DMOJ's `init.yml`.
//!
//! ```yaml
//! archive: tests.zip
//! test_cases:
//! - {points: 30, in: 1.in, out: 1.out}
//! - {points: 70, batched: [{in: 2.in, out: 2.out}, {in: 3.in, out: 3.out}]}
//! ```

use serde::{Deserialize, Deserializer};

use super::builder::{ConfigBuilder, SubtaskScoring};
use super::yaml;
use crate::corpus::score::Dependency;
use crate::jobs::check::Compare;

const DEFAULT_POINTS: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Config {
    /// The name of the zip that holds the tests. It is empty if they lie beside the config.
    #[serde(deserialize_with = "yaml::or_default")]
    pub archive: String,
    #[serde(deserialize_with = "yaml::or_default")]
    checker: Checker,
    /// The points of a case that states none.
    #[serde(deserialize_with = "yaml::points")]
    points: Option<u32>,
    #[serde(deserialize_with = "yaml::structs")]
    test_cases: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(from = "String")]
enum Checker {
    #[default]
    Standard,
    Identical,
}

impl From<String> for Checker {
    fn from(name: String) -> Self {
        if name == "identical" { Self::Identical } else { Self::Standard }
    }
}

/// An item of `test_cases`: either a plain test, or a batch of tests that is all or nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    #[serde(rename = "in", deserialize_with = "yaml::or_default")]
    input: String,
    #[serde(deserialize_with = "yaml::points")]
    points: Option<u32>,
    /// This is `None` for a plain test.
    #[serde(deserialize_with = "batch")]
    batched: Option<Vec<BatchedTest>>,
    /// The earlier batches that must be passed. They are counted from 1, without the plain tests.
    #[serde(deserialize_with = "yaml::integers")]
    dependencies: Vec<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BatchedTest {
    #[serde(rename = "in", deserialize_with = "yaml::or_default")]
    input: String,
}

/// Reads `batched`. The key alone makes a case a batch, even if its value is null.
fn batch<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Vec<BatchedTest>>, D::Error> {
    yaml::structs(value).map(Some)
}

impl Config {
    pub fn add_to(&self, builder: &mut ConfigBuilder) {
        builder.set_compare(match self.checker {
            Checker::Identical => Compare::Exact,
            Checker::Standard => Compare::Dmoj,
        });
        if self.test_cases.is_empty() {
            builder.warn("it lists no `test_cases`, so every test counts alike");
        }

        // These are the subtask numbers of the batches so far, and of the cases worth 0 points.
        // DMOJ stops at a failed case of 0 points, so every later subtask depends on such a gate.
        let mut batches = Vec::new();
        let mut gates = Vec::new();
        for group in self.test_cases.chunk_by(|a, b| self.can_merge(a) && self.can_merge(b)) {
            let first = &group[0];
            let number = match &first.batched {
                Some(tests) => add_batch(tests, self.points_of(first), builder),
                None => self.add_plain_tests(group, builder),
            };

            for requires in first.required_subtasks(&batches).chain(gates.iter().copied()) {
                builder.add_dependency(Dependency { subtask: number, requires });
            }
            if first.batched.is_some() {
                batches.push(number);
            }
            if self.points_of(first) == 0 {
                gates.push(number);
            }
        }
    }

    fn points_of(&self, case: &Case) -> u32 {
        case.points.or(self.points).unwrap_or(DEFAULT_POINTS)
    }

    /// Whether `case` can share a subtask with its neighbours. A batch or a gate stands alone.
    fn can_merge(&self, case: &Case) -> bool {
        case.batched.is_none() && self.points_of(case) > 0
    }

    /// Adds consecutive plain tests as one subtask, in which each earns its own points. Returns the
    /// subtask's number.
    fn add_plain_tests(&self, cases: &[Case], builder: &mut ConfigBuilder) -> usize {
        let tests: Vec<_> = cases.iter().map(|case| builder.find_test(&case.input)).collect();
        let points: Vec<u32> = cases.iter().map(|case| self.points_of(case)).collect();
        let total = points.iter().sum();
        builder.add_subtask(total, &tests, SubtaskScoring::PerTest(points))
    }
}

/// Adds a batch as a subtask, and returns the subtask's number.
fn add_batch(batch: &[BatchedTest], points: u32, builder: &mut ConfigBuilder) -> usize {
    let tests: Vec<_> = batch.iter().map(|test| builder.find_test(&test.input)).collect();
    builder.add_subtask(points, &tests, SubtaskScoring::AllOrNothing)
}

impl Case {
    /// Converts `dependencies` to subtask numbers, given those of the `earlier_batches`. A
    /// dependency on anything but an earlier batch is ignored.
    fn required_subtasks(&self, earlier_batches: &[usize]) -> impl Iterator<Item = usize> {
        self.dependencies.iter().filter_map(|&batch_number| {
            let index = usize::try_from(batch_number).ok()?.checked_sub(1)?;
            earlier_batches.get(index).copied()
        })
    }
}
