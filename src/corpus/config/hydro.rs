//! Hydro's `config.yaml`.
//!
//! ```yaml
//! time: 1s
//! memory: 256m
//! subtasks:
//! - {id: 1, score: 30, type: min, cases: [{input: 1.in, output: 1.out}]}
//! - {id: 2, score: 70, type: min, if: [1], cases: [{input: 2.in, output: 2.out}]}
//! ```

use serde::Deserialize;

use super::builder::{ConfigBuilder, FULL_SCORE, Limits, SubtaskScoring, fill_in_scores};
use super::yaml::{self, NumberOrText};
use crate::corpus::score::Dependency;
use crate::jobs::check::Compare;

/// A config with any of these keys is Hydro's, and not Luogu's.
pub(super) const TOP_LEVEL_KEYS: [&str; 5] = ["subtasks", "cases", "time", "memory", "type"];
const DEFAULT_SECONDS: f64 = 1.0;

/// A suffix that a time or a memory limit may have.
struct Unit {
    name: &'static str,
    /// The seconds or bytes in one of this unit.
    size: f64,
}

const KIB: f64 = 1024.0;
const TIME_UNITS: [Unit; 2] = [Unit { name: "ms", size: 1e-3 }, Unit { name: "s", size: 1.0 }];
const MEMORY_UNITS: [Unit; 3] = [
    Unit { name: "m", size: KIB * KIB },
    Unit { name: "k", size: KIB },
    Unit { name: "g", size: KIB * KIB * KIB },
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Config {
    #[serde(deserialize_with = "yaml::or_default")]
    checker_type: CheckerType,
    #[serde(deserialize_with = "yaml::structs")]
    subtasks: Vec<Subtask>,
    /// The top level has the keys of a subtask too. Its limits are the defaults of every subtask,
    /// and its `cases` are the only subtask of a config without `subtasks`.
    #[serde(flatten)]
    top_level: Subtask,
}

#[derive(Default, Deserialize)]
#[serde(from = "String")]
enum CheckerType {
    #[default]
    Default,
    Strict,
}

impl From<String> for CheckerType {
    fn from(name: String) -> Self {
        if name == "strict" { Self::Strict } else { Self::Default }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subtask {
    /// The default is the subtask's position, counted from 1.
    #[serde(deserialize_with = "yaml::or_default")]
    id: Option<i64>,
    #[serde(deserialize_with = "yaml::points")]
    score: Option<u32>,
    #[serde(rename = "type", deserialize_with = "yaml::or_default")]
    kind: SubtaskKind,
    /// The ids of the subtasks that must be passed for this one to count.
    #[serde(rename = "if", deserialize_with = "yaml::integers")]
    required_ids: Vec<i64>,
    #[serde(deserialize_with = "yaml::structs")]
    cases: Vec<Case>,
    #[serde(flatten)]
    limits: StatedLimits,
}

/// How Hydro combines the scores of a subtask's cases.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
enum SubtaskKind {
    #[default]
    Min,
    Max,
    Sum,
}

impl From<String> for SubtaskKind {
    fn from(name: String) -> Self {
        match name.as_str() {
            "min" => Self::Min,
            "max" => Self::Max,
            _ => Self::Sum,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    #[serde(deserialize_with = "yaml::or_default")]
    input: String,
    #[serde(deserialize_with = "yaml::points")]
    score: Option<u32>,
    #[serde(flatten)]
    limits: StatedLimits,
}

/// The limits of a case, of a subtask or of the whole problem.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StatedLimits {
    #[serde(deserialize_with = "yaml::or_default")]
    time: Option<NumberOrText>,
    #[serde(deserialize_with = "yaml::or_default")]
    memory: Option<NumberOrText>,
}

impl Config {
    pub fn add_to(&self, builder: &mut ConfigBuilder) {
        builder.set_compare(match self.checker_type {
            CheckerType::Strict => Compare::Exact,
            CheckerType::Default => Compare::Hydro,
        });
        if self.subtasks.is_empty() {
            self.add_top_level_cases(builder);
        } else {
            self.add_subtasks(builder);
        }
    }

    fn add_top_level_cases(&self, builder: &mut ConfigBuilder) {
        let subtask = &self.top_level;
        let tests = self.add_cases(subtask, builder);
        if tests.is_empty() {
            return;
        }
        let scoring = SubtaskScoring::PerTest(subtask.case_points(FULL_SCORE));
        let number = builder.add_subtask(FULL_SCORE, &tests, scoring);
        subtask.add_dependencies(number, std::slice::from_ref(subtask), builder);
    }

    fn add_subtasks(&self, builder: &mut ConfigBuilder) {
        let stated_scores = self.subtasks.iter().map(|subtask| subtask.score);
        let all_points = divide_points(stated_scores, FULL_SCORE);

        for (subtask, points) in self.subtasks.iter().zip(all_points) {
            let tests = self.add_cases(subtask, builder);
            if subtask.kind == SubtaskKind::Max {
                builder.warn("a subtask of type `max` is scored as one of type `sum`");
            }
            let scoring = match subtask.kind {
                SubtaskKind::Min => SubtaskScoring::AllOrNothing,
                SubtaskKind::Max | SubtaskKind::Sum => {
                    SubtaskScoring::PerTest(subtask.case_points(points))
                }
            };
            let number = builder.add_subtask(points, &tests, scoring);
            subtask.add_dependencies(number, &self.subtasks, builder);
        }
    }

    /// Records the limits of each case of `subtask`, and returns the test that each case names.
    fn add_cases(&self, subtask: &Subtask, builder: &mut ConfigBuilder) -> Vec<Option<usize>> {
        let defaults = &self.top_level.limits;
        if subtask.cases.is_empty() {
            builder.add_limits(None, resolve_limits(&[&subtask.limits, defaults]));
        }
        let mut tests = Vec::new();
        for case in &subtask.cases {
            let test = builder.find_test(&case.input);
            builder.add_limits(test, resolve_limits(&[&case.limits, &subtask.limits, defaults]));
            tests.push(test);
        }
        tests
    }
}

impl Subtask {
    /// The points of each case, in a subtask that is worth `total`.
    fn case_points(&self, total: u32) -> Vec<u32> {
        divide_points(self.cases.iter().map(|case| case.score), total)
    }

    /// Makes this subtask, which has `number`, depend on those of `subtasks` that its `if` lists.
    fn add_dependencies(&self, number: usize, subtasks: &[Self], builder: &mut ConfigBuilder) {
        for (other, other_number) in subtasks.iter().zip(1..) {
            let id = other.id.unwrap_or(other_number as i64);
            if self.required_ids.contains(&id) {
                builder.add_dependency(Dependency { subtask: number, requires: other_number });
            }
        }
    }
}

/// Shares out `total` among the scores that are not set. To Hydro, a score of 0 is not set.
fn divide_points(stated_scores: impl Iterator<Item = Option<u32>>, total: u32) -> Vec<u32> {
    let scores: Vec<Option<u32>> =
        stated_scores.map(|score| score.filter(|&points| points > 0)).collect();
    fill_in_scores(&scores, total)
}

/// Takes each limit from the first of `levels` that states it. The innermost level comes first.
fn resolve_limits(levels: &[&StatedLimits]) -> Limits {
    let seconds = levels.iter().find_map(|level| amount(level.time.as_ref()?, &TIME_UNITS));
    let bytes = levels.iter().find_map(|level| amount(level.memory.as_ref()?, &MEMORY_UNITS));
    Limits::from_stated(Some(seconds.unwrap_or(DEFAULT_SECONDS)), bytes)
}

/// Converts a value such as `500ms` or `256MiB` to seconds or bytes. A number without a suffix is
/// in the first of `units`.
fn amount(stated: &NumberOrText, units: &[Unit]) -> Option<f64> {
    let NumberOrText::Text(text) = stated else {
        return Some(stated.to_number()? * units.first()?.size);
    };
    let text = text.to_ascii_lowercase();
    let suffix_start = text.find(char::is_alphabetic).unwrap_or(text.len());
    let (digits, suffix) = text.split_at(suffix_start);

    // `m`, `mb` and `mib` are the same unit. An empty suffix matches the first unit.
    let suffix = suffix.trim_end_matches(['i', 'b']);
    let unit = units.iter().find(|unit| unit.name.starts_with(suffix))?;
    let number: f64 = digits.trim().parse().ok()?;
    Some(number * unit.size)
}
