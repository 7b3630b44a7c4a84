//! Luogu's `config.yml`, in which each key is the name of a test's input or answer.
//!
//! ```yaml
//! 1.in: {timeLimit: 1000, memoryLimit: 262144, score: 30, subtaskId: 1}
//! 2.in: {timeLimit: 1000, memoryLimit: 262144, score: 70, subtaskId: 2}
//! ```

use std::collections::BTreeMap;

use serde::Deserialize;

use super::builder::{ConfigBuilder, FULL_SCORE, Limits, SubtaskScoring, fill_in_scores};
use super::yaml::{self, Mapping};
use crate::jobs::check::Compare;

/// The keys of a [`Case`].
const CASE_KEYS: [&str; 4] = ["timeLimit", "memoryLimit", "score", "subtaskId"];

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Config {
    settings_by_file: BTreeMap<String, Mapping>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    #[serde(rename = "timeLimit", deserialize_with = "yaml::number")]
    milliseconds: Option<f64>,
    #[serde(rename = "memoryLimit", deserialize_with = "yaml::number")]
    kibibytes: Option<f64>,
    #[serde(deserialize_with = "yaml::points")]
    score: Option<u32>,
    #[serde(rename = "subtaskId", deserialize_with = "yaml::or_default")]
    subtask_id: Option<i64>,
}

/// A case, with the test of the set that it names.
struct MatchedCase {
    case: Case,
    test: Option<usize>,
}

impl Config {
    pub fn add_to(self, builder: &mut ConfigBuilder) {
        let mut cases = Vec::new();
        for (file_name, settings) in self.settings_by_file {
            // A key that sets nothing for a test may belong to some other program's config.
            if !settings.has_any_key(&CASE_KEYS) {
                continue;
            }
            let case: Case = settings.into_struct();
            let test = builder.find_test(&file_name);
            builder.add_limits(test, case.limits());
            cases.push(MatchedCase { case, test });
        }
        if !cases.is_empty() {
            builder.set_compare(Compare::Luogu);
        }
        if cases.iter().any(|matched| matched.case.affects_scoring()) {
            add_subtasks(cases, builder);
        }
    }
}

impl Case {
    fn limits(&self) -> Limits {
        let seconds = self.milliseconds.map(|milliseconds| milliseconds / 1000.0);
        let bytes = self.kibibytes.map(|kibibytes| kibibytes * 1024.0);
        Limits::from_stated(seconds, bytes)
    }

    fn affects_scoring(&self) -> bool {
        self.subtask_id.is_some() || self.score.is_some()
    }
}

/// Makes a subtask for each `subtaskId`, and one of the cases that have none.
///
/// No key says how a subtask adds up. If the scores of all cases total 100, each test earns its own
/// score. Otherwise a subtask with an id is all or nothing, and is worth its lowest score.
fn add_subtasks(mut cases: Vec<MatchedCase>, builder: &mut ConfigBuilder) {
    cases.sort_by_key(|matched| (matched.case.subtask_id, matched.test));
    let stated_scores: Vec<Option<u32>> = cases.iter().map(|matched| matched.case.score).collect();
    let all_scores = fill_in_scores(&stated_scores, FULL_SCORE);
    let is_summed = all_scores.iter().sum::<u32>() == FULL_SCORE;

    let mut remaining_scores = all_scores.into_iter();
    for group in cases.chunk_by(|a, b| a.case.subtask_id == b.case.subtask_id) {
        let tests: Vec<Option<usize>> = group.iter().map(|matched| matched.test).collect();
        let scores: Vec<u32> = remaining_scores.by_ref().take(group.len()).collect();
        let has_id = group[0].case.subtask_id.is_some();

        if has_id && !is_summed {
            let lowest_score = scores.iter().copied().min().unwrap_or(0);
            builder.add_subtask(lowest_score, &tests, SubtaskScoring::AllOrNothing);
        } else {
            let total = scores.iter().sum();
            builder.add_subtask(total, &tests, SubtaskScoring::PerTest(scores));
        }
    }
}
