//! Luogu's `config.yml`, in which each key is the name of a test's input or answer.
//!
//! ```yaml
//! 1.in: {timeLimit: 1000, memoryLimit: 262144, score: 30, subtaskId: 1}
//! 2.in: {timeLimit: 1000, memoryLimit: 262144, score: 70, subtaskId: 2}
//! ```

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::package::{FULL_SCORE, Limits, Package, Scoring};
use super::yaml::{Document, Number, OtherKeys};
use crate::corpus::score::{Case, ScoredSubtask};
use crate::corpus::test_text::TestText;
use crate::jobs::check::Compare;

/// A config is Luogu's if it sets any of these for a test.
pub(super) const TEST_KEYS: [&str; 5] =
    ["timeLimit", "memoryLimit", "score", "subtaskId", "isPretest"];
/// Scores with decimals need not add up exactly.
const TOTAL_TOLERANCE: f64 = 1e-6;

#[derive(Deserialize)]
struct TestSettings {
    #[serde(rename = "timeLimit")]
    milliseconds: Option<Number>,
    #[serde(rename = "memoryLimit")]
    kibibytes: Option<Number>,
    score: Option<Number>,
    #[serde(rename = "subtaskId")]
    subtask_id: Option<i64>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

impl TestSettings {
    fn limits(&self) -> Limits {
        let seconds = self.milliseconds.map(|milliseconds| milliseconds.0 / 1000.0);
        let bytes = self.kibibytes.map(|kibibytes| kibibytes.0 * 1024.0);
        Limits::from_stated(seconds, bytes)
    }

    fn affects_scoring(&self) -> bool {
        self.subtask_id.is_some() || self.score.is_some()
    }
}

/// The cases of each `subtaskId`. Those without one are under `None`.
type CasesById = BTreeMap<Option<i64>, Vec<Case>>;

pub(super) fn read(document: &Document, package: &mut Package) -> Scoring {
    package.rules.compare = Compare::Luogu;
    package.rules.test_text = Some(TestText::Stored);
    let settings_by_file: BTreeMap<String, TestSettings> = document.to_struct()?;
    package.record_missing_tests(settings_by_file.keys().map(String::as_str));

    for (file_name, settings) in &settings_by_file {
        let test = package.find_test(file_name).ok();
        package.rules.add_limits(test, settings.limits());
    }
    for settings in settings_by_file.values() {
        settings.other_keys.require_only(&TEST_KEYS)?;
    }
    if !settings_by_file.values().any(TestSettings::affects_scoring) {
        return Ok(Vec::new());
    }
    reading_worth_100(&cases_by_id(&settings_by_file, package)?)
}

/// Luogu's manual does not say what a test without a score is worth, so every test needs one.
fn cases_by_id(
    settings_by_file: &BTreeMap<String, TestSettings>,
    package: &Package,
) -> Result<CasesById, String> {
    let mut cases = CasesById::new();
    let mut scored_tests = BTreeSet::new();
    for (file_name, settings) in settings_by_file {
        let test = package.find_test(file_name)?;
        let Some(Number(points)) = settings.score else { continue };
        if !scored_tests.insert(test) {
            return Err(format!("it gives the test {} two scores", package.tests[test].name));
        }
        cases.entry(settings.subtask_id).or_default().push(Case { test, points });
    }

    for (index, test) in package.tests.iter().enumerate() {
        if !scored_tests.contains(&index) {
            return Err(format!("it gives the test {} no score", test.name));
        }
    }
    Ok(cases)
}

/// No key says how a subtask adds up, since that is chosen on the site. This takes the reading
/// under which a right program earns 100: the sum of each subtask's scores, or the least of them.
fn reading_worth_100(cases_by_id: &CasesById) -> Scoring {
    let mut summed = Vec::new();
    let mut least = Vec::new();
    for (id, cases) in cases_by_id {
        let sum = ScoredSubtask::sum_of(cases.clone());
        if id.is_some() {
            let points = cases.iter().map(|case| case.points).fold(f64::INFINITY, f64::min);
            least.push(ScoredSubtask::all_or_nothing(points, sum.tests()));
        } else {
            least.push(sum.clone());
        }
        summed.push(sum);
    }

    for subtasks in [summed, least] {
        let total: f64 = subtasks.iter().map(|subtask| subtask.points).sum();
        if (total - FULL_SCORE).abs() < TOTAL_TOLERANCE {
            return Ok(subtasks);
        }
    }
    Err("it does not say how a subtask adds up, and neither sums nor least scores total 100".into())
}
