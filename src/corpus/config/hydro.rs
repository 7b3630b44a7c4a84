//! Hydro's `config.yaml`.
//!
//! ```yaml
//! time: 1s
//! memory: 256m
//! subtasks:
//! - {id: 1, score: 30, type: min, cases: [{input: 1.in, output: 1.out}]}
//! - {id: 2, score: 70, type: min, if: [1], cases: [{input: 2.in, output: 2.out}]}
//! ```

use std::collections::BTreeMap;

use serde::Deserialize;

use super::hydro_limits::{Memory, Time, limits_or_default};
use super::numbered_names::{Place, hydro_place};
use super::package::{FULL_SCORE, Package, Scoring, require_points};
use super::yaml::{Document, Number, OtherKeys, null_as_default};
use crate::corpus::score::{Case, ScoredSubtask, shares};
use crate::corpus::test_text::TestText;
use crate::jobs::check::Compare;
use crate::model::text::{escape, is_bare_file_name};

/// A config is Hydro's if it has any of these keys.
pub(super) const TOP_LEVEL_KEYS: [&str; 9] =
    ["cases", "checker_type", "detail", "filename", "langs", "memory", "subtasks", "time", "type"];
/// The keys that [`Config`] need not have. Two are read apart from it, and the rest change no
/// score. `checker` is used only with another `checker_type`.
const OTHER_KNOWN_KEYS: [&str; 9] = [
    "checker",
    "checker_type",
    "detail",
    "filename",
    "judge_extra_files",
    "key",
    "langs",
    "score",
    "validator",
];

#[derive(Default, Deserialize)]
struct Config {
    #[serde(rename = "type")]
    problem_type: Option<String>,
    time: Option<Time>,
    memory: Option<Memory>,
    /// If there are any, they take the place of `subtasks`.
    #[serde(default, deserialize_with = "null_as_default")]
    cases: Vec<StatedCase>,
    #[serde(default, deserialize_with = "null_as_default")]
    subtasks: Vec<StatedSubtask>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

#[derive(Clone, Default, Deserialize)]
struct StatedSubtask {
    id: Option<u64>,
    score: Option<Number>,
    #[serde(rename = "type", default, deserialize_with = "null_as_default")]
    kind: SubtaskKind,
    /// The ids of the subtasks that must be passed for this one to count.
    #[serde(rename = "if", default, deserialize_with = "null_as_default")]
    required_ids: Vec<u64>,
    time: Option<Time>,
    memory: Option<Memory>,
    /// Hydro fails on a subtask without this key.
    cases: Vec<StatedCase>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SubtaskKind {
    #[default]
    Min,
    Max,
    Sum,
}

#[derive(Clone, Default, Deserialize)]
struct StatedCase {
    #[serde(default, deserialize_with = "null_as_default")]
    input: String,
    score: Option<Number>,
    time: Option<Time>,
    memory: Option<Memory>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

pub(super) fn read(document: &Document, package: &mut Package) -> Scoring {
    package.rules.compare = Compare::Hydro;
    package.rules.test_text = Some(TestText::Stored);
    set_checker_and_files(document, package)?;
    let config: Config = document.to_struct()?;

    let subtasks = config.subtasks_with_cases(package)?;
    let cases = subtasks.iter().flat_map(|subtask| &subtask.cases);
    package.record_missing_tests(cases.map(|case| case.input.as_str()));
    config.set_limits(&subtasks, package);

    config.require_understood(&subtasks)?;
    package.rules.require_one_limit_for_each_test()?;
    score_subtasks(subtasks, package)
}

/// These two are read by themselves, so that they hold even if another value is not understood.
fn set_checker_and_files(document: &Document, package: &mut Package) -> Result<(), String> {
    let rules = &mut package.rules;
    match document.text_of("checker_type").as_deref() {
        None | Some("default") => {}
        Some("strict") => rules.compare = Compare::HydroStrict,
        Some(other) => rules.unknown_checker = Some(escape(other.as_bytes())),
    }
    match document.text_of("filename") {
        Some(stem) if !is_bare_file_name(&stem) => {
            return Err(format!("its `filename` {stem:?} is not a plain name"));
        }
        stem => rules.file_stem = stem,
    }
    Ok(())
}

impl Config {
    /// The subtasks that Hydro runs. If the config lists no case at all, Hydro goes by file names.
    fn subtasks_with_cases(&self, package: &Package) -> Result<Vec<StatedSubtask>, String> {
        if !self.cases.is_empty() {
            let cases = self.cases.clone();
            let only = StatedSubtask { kind: SubtaskKind::Sum, cases, ..StatedSubtask::default() };
            return Ok(vec![only]);
        }
        if self.subtasks.iter().any(|subtask| !subtask.cases.is_empty()) {
            return Ok(self.subtasks.clone());
        }
        self.subtasks_by_file_names(package)
    }

    /// A test joins the subtask whose id its name gives. A stated subtask is dropped if it has no
    /// id, or the id 0.
    fn subtasks_by_file_names(&self, package: &Package) -> Result<Vec<StatedSubtask>, String> {
        let mut by_id = BTreeMap::new();
        for subtask in &self.subtasks {
            if let Some(id @ 1..) = subtask.id {
                by_id.insert(id, subtask.clone());
            }
        }
        let stated_ids: Vec<u64> = by_id.keys().copied().collect();

        for (input, place) in inputs_in_hydros_order(package) {
            let id = place.subtask.unwrap_or(1);
            let kind = if place.subtask.is_some() { SubtaskKind::Min } else { SubtaskKind::Sum };
            let new = StatedSubtask { id: Some(id), kind, ..StatedSubtask::default() };
            let subtask = by_id.entry(id).or_insert(new);
            if subtask.kind != kind && !stated_ids.contains(&id) {
                return Err("subtask 1 has tests named both like `1.in` and like `1-1.in`".into());
            }
            subtask.cases.push(StatedCase { input: input.to_owned(), ..StatedCase::default() });
        }

        if by_id.values().all(|subtask| subtask.cases.is_empty()) {
            return Err("it lists no tests, and Hydro would find none by their names".into());
        }
        Ok(by_id.into_values().collect())
    }

    /// Each limit of a case is the case's own, or its subtask's, or else the whole problem's.
    fn set_limits(&self, subtasks: &[StatedSubtask], package: &mut Package) {
        for subtask in subtasks {
            for case in &subtask.cases {
                let time = case.time.or(subtask.time).or(self.time);
                let memory = case.memory.or(subtask.memory).or(self.memory);
                let test = package.find_test(&case.input).ok();
                package.rules.add_limits(test, limits_or_default(time, memory));
            }
        }
    }

    fn require_understood(&self, subtasks: &[StatedSubtask]) -> Result<(), String> {
        if let Some(problem_type) = &self.problem_type
            && problem_type != "default"
        {
            return Err(format!("its `type` is {problem_type:?}"));
        }
        self.other_keys.require_only(&OTHER_KNOWN_KEYS)?;
        for subtask in subtasks {
            subtask.other_keys.require_only(&[])?;
            for case in &subtask.cases {
                case.other_keys.require_only(&["id", "output"])?;
            }
        }
        Ok(())
    }
}

/// The inputs that Hydro finds by their names, in the order of their cases' numbers.
fn inputs_in_hydros_order<'a>(package: &Package<'a>) -> Vec<(&'a str, Place)> {
    let mut inputs = Vec::new();
    for test in package.tests {
        if !test.answers.is_empty()
            && let Some(input) = package.path_from_config(&test.input)
            && let Some(place) = hydro_place(input)
        {
            inputs.push((input, place));
        }
    }
    inputs.sort_by_key(|(_, place)| place.case);
    inputs
}

fn score_subtasks(mut stated: Vec<StatedSubtask>, package: &Package) -> Scoring {
    let ids = sort_by_id(&mut stated)?;
    let scores: Vec<Option<Number>> = stated.iter().map(|subtask| subtask.score).collect();

    let mut subtasks = Vec::new();
    for (subtask, points) in stated.iter().zip(share_out(&scores, FULL_SCORE)) {
        let mut scored = subtask.scored(points, package)?;
        // Hydro ignores an id that no subtask has.
        let indices = subtask.required_ids.iter().filter_map(|id| ids.binary_search(id).ok());
        scored.requires = indices.map(|index| index + 1).collect();
        subtasks.push(scored);
    }
    require_chains_in_order(&subtasks)?;
    require_points(subtasks)
}

/// Puts the subtasks in Hydro's order, and returns their ids. The default id is the position.
fn sort_by_id(subtasks: &mut [StatedSubtask]) -> Result<Vec<u64>, String> {
    if subtasks.iter().all(|subtask| subtask.id.is_some()) {
        subtasks.sort_by_key(|subtask| subtask.id);
    }
    let mut ids = Vec::new();
    for (subtask, position) in subtasks.iter().zip(1..) {
        ids.push(subtask.id.unwrap_or(position));
    }
    if !ids.is_sorted_by(|earlier, later| earlier < later) {
        return Err("its subtasks do not each have an id of their own".into());
    }
    Ok(ids)
}

/// Hydro passes a failure down the subtasks in their order. Whether one passes up to an earlier
/// subtask through a later one depends on timing.
fn require_chains_in_order(subtasks: &[ScoredSubtask]) -> Result<(), String> {
    for (subtask, number) in subtasks.iter().zip(1..) {
        for &required in &subtask.requires {
            if required > number && !subtasks[required - 1].requires.is_empty() {
                return Err("a subtask depends on a later one, which depends on another".into());
            }
        }
    }
    Ok(())
}

impl StatedSubtask {
    /// This subtask without its dependencies, where its own score is `points`.
    fn scored(&self, points: f64, package: &Package) -> Result<ScoredSubtask, String> {
        let scores: Vec<Option<Number>> = self.cases.iter().map(|case| case.score).collect();
        let case_points = match self.kind {
            SubtaskKind::Sum => share_out(&scores, points),
            SubtaskKind::Min | SubtaskKind::Max => {
                scores.iter().map(|&score| if_set(score).unwrap_or(points)).collect()
            }
        };

        let mut cases = Vec::new();
        for (case, &points) in self.cases.iter().zip(&case_points) {
            cases.push(Case { test: package.find_test(&case.input)?, points });
        }
        Ok(match self.kind {
            SubtaskKind::Sum => ScoredSubtask::sum_of(cases),
            // Hydro stops at the subtask's own score, so a greater one may or may not be reached.
            SubtaskKind::Max if case_points.iter().any(|&of_case| of_case > points) => {
                return Err("a case of a `max` subtask is worth more than the subtask".into());
            }
            SubtaskKind::Max => ScoredSubtask::max_of(cases),
            SubtaskKind::Min => {
                let least = case_points.into_iter().fold(points, f64::min);
                ScoredSubtask::all_or_nothing(least, cases.iter().map(|case| case.test))
            }
        })
    }
}

/// To Hydro, a score of 0 is not set.
fn if_set(score: Option<Number>) -> Option<f64> {
    score.map(|score| score.0).filter(|&points| points > 0.0)
}

/// Gives each score that is not set a whole share of what the others leave of `total`.
fn share_out(scores: &[Option<Number>], total: f64) -> Vec<f64> {
    let set_scores: Vec<f64> = scores.iter().filter_map(|&score| if_set(score)).collect();
    let left = (total - set_scores.iter().sum::<f64>()).max(0.0);
    let mut shares = shares(left as u32, scores.len() - set_scores.len());

    let mut points = Vec::new();
    for &score in scores {
        points.push(match if_set(score) {
            Some(stated) => stated,
            None => shares.next().map_or(0.0, f64::from),
        });
    }
    points
}
