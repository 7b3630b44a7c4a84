//! DMOJ's `init.yml`.
//!
//! ```yaml
//! archive: tests.zip
//! test_cases:
//! - {points: 30, in: 1.in, out: 1.out}
//! - {points: 70, batched: [{in: 2.in, out: 2.out}, {in: 3.in, out: 3.out}]}
//! ```

use std::collections::{BTreeMap, HashSet};
use std::slice;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::numbered_names::dmoj_place;
use super::package::{Package, Scoring, require_points};
use super::yaml::{Document, Number, OtherKeys, null_as_default};
use crate::corpus::score::{Case, ScoredSubtask};
use crate::corpus::test_text::TestText;
use crate::jobs::check::Compare;
use crate::model::text::escape;

const DEFAULT_POINTS: f64 = 1.0;
/// These change no score. Any of them may be set for the whole problem, a batch or a test.
const HARMLESS_KEYS: [&str; 6] = [
    "hints",
    "out",
    "output_limit_length",
    "output_prefix_length",
    "unbuffered",
    "wall_time_factor",
];

#[derive(Default, Deserialize)]
struct Config {
    /// The zip that holds the tests, unless they lie beside the config.
    archive: Option<String>,
    #[serde(rename = "checker")]
    _checker: Option<IgnoredAny>,
    /// The points of an item that states none.
    points: Option<Number>,
    /// These run first.
    #[serde(default, deserialize_with = "null_as_default")]
    pretest_test_cases: Vec<Item>,
    test_cases: Option<TestCases>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of tests and batches, or `case_points`")]
enum TestCases {
    Listed(Vec<Item>),
    ByName(ByName),
}

/// The settings for tests that are found by their names.
#[derive(Deserialize)]
struct ByName {
    /// The points of each batch or plain test, in order.
    #[serde(default, deserialize_with = "null_as_default")]
    case_points: Vec<Number>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

/// Either a plain test, or a batch of tests that is all or nothing.
#[derive(Clone, Default, Deserialize)]
struct Item {
    #[serde(rename = "in", default, deserialize_with = "null_as_default")]
    input: String,
    points: Option<Number>,
    batched: Option<Vec<Item>>,
    /// The earlier batches that must be passed. They are counted from 1, without the plain tests.
    #[serde(default, deserialize_with = "null_as_default")]
    dependencies: Vec<usize>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

impl Item {
    /// The tests of a batch, or else the plain test itself.
    fn tests(&self) -> &[Self] {
        self.batched.as_deref().unwrap_or(slice::from_ref(self))
    }
}

pub(super) fn read(document: &Document, package: &mut Package) -> Scoring {
    package.rules.compare = Compare::Dmoj;
    package.rules.test_text = Some(TestText::LineFeeds);
    // This is read by itself, so that it holds even if another value is not understood.
    match document.text_of("checker").as_deref() {
        None | Some("standard") => {}
        Some("identical") => package.rules.compare = Compare::Exact,
        Some(other) => package.rules.unknown_checker = Some(escape(other.as_bytes())),
    }
    let config: Config = document.to_struct()?;

    let items = config.items(package)?;
    let tests = items.iter().flat_map(Item::tests);
    package.record_missing_tests(tests.map(|test| test.input.as_str()));

    config.other_keys.require_only(&HARMLESS_KEYS)?;
    let has_pretest_batch = config.pretest_test_cases.iter().any(|item| item.batched.is_some());
    if has_pretest_batch && items.iter().any(|item| !item.dependencies.is_empty()) {
        // DMOJ numbers the batches in one way to check the config, and in another to follow it.
        return Err("it has both a batch of pretests and `dependencies`".into());
    }
    require_points(config.score_items(&items, package)?)
}

impl Config {
    /// All the plain tests and batches, in the order in which they run.
    fn items(&self, package: &Package) -> Result<Vec<Item>, String> {
        let mut items = self.pretest_test_cases.clone();
        // A plain pretest is worth nothing, whatever it states. A batch keeps its points.
        for item in items.iter_mut().filter(|item| item.batched.is_none()) {
            item.points = Some(Number(0.0));
        }

        match &self.test_cases {
            Some(TestCases::Listed(listed)) => items.extend_from_slice(listed),
            _ if self.archive.is_none() => {
                return Err("it has neither a list of `test_cases` nor an `archive`".into());
            }
            Some(TestCases::ByName(settings)) => {
                settings.other_keys.require_only(&[])?;
                let mut found = items_by_file_names(package)?;
                give_points(&mut found, &settings.case_points)?;
                items.extend(found);
            }
            None => items.extend(items_by_file_names(package)?),
        }
        Ok(items)
    }

    /// Makes a subtask of each batch, of each plain test of 0 points, and of each run of other
    /// plain tests.
    ///
    /// DMOJ stops at a failed test of 0 points. Such a subtask is called a gate here, and every
    /// later one depends on it.
    fn score_items(&self, items: &[Item], package: &Package) -> Scoring {
        let mut subtasks = Vec::new();
        // Both hold the numbers of subtasks.
        let mut batches = Vec::new();
        let mut last_gate = None;

        let is_summed = |item: &Item| item.batched.is_none() && self.points_of(item) > 0.0;
        for group in items.chunk_by(|first, second| is_summed(first) && is_summed(second)) {
            let number = subtasks.len() + 1;
            let mut subtask = if group[0].batched.is_some() {
                let batch = self.batch(&group[0], &batches, package)?;
                batches.push(number);
                batch
            } else {
                ScoredSubtask::sum_of(cases_of(group, self.default_points(), package)?)
            };

            subtask.requires.extend(last_gate);
            if subtask.points == 0.0 {
                last_gate = Some(number);
            }
            subtasks.push(subtask);
        }
        Ok(subtasks)
    }

    /// The subtask of `batch`. `earlier_batches` has the subtask number of each batch before it.
    fn batch(
        &self,
        batch: &Item,
        earlier_batches: &[usize],
        package: &Package,
    ) -> Result<ScoredSubtask, String> {
        batch.other_keys.require_only(&HARMLESS_KEYS)?;
        let cases = cases_of(batch.tests(), self.points_of(batch), package)?;
        let Some(&Case { points, .. }) = cases.first() else {
            return Err("it has a batch without tests".into());
        };
        if cases.iter().any(|case| case.points != points) {
            return Err("the tests of one batch have different points".into());
        }
        if points == 0.0 && !batch.dependencies.is_empty() {
            // It stops later tests if it fails, but not if it is skipped.
            return Err("a batch of 0 points has `dependencies`".into());
        }

        let mut subtask = ScoredSubtask::all_or_nothing(points, cases.iter().map(|case| case.test));
        for &dependency in &batch.dependencies {
            if !(1..=earlier_batches.len()).contains(&dependency) {
                return Err(format!(
                    "a batch depends on batch {dependency}, which is not before it"
                ));
            }
            subtask.requires.push(earlier_batches[dependency - 1]);
        }
        Ok(subtask)
    }

    fn default_points(&self) -> f64 {
        self.points.map_or(DEFAULT_POINTS, |points| points.0)
    }

    fn points_of(&self, item: &Item) -> f64 {
        item.points.map_or(self.default_points(), |points| points.0)
    }
}

/// The cases of some plain `tests`, each of which has `default_points` unless it states its own.
fn cases_of(tests: &[Item], default_points: f64, package: &Package) -> Result<Vec<Case>, String> {
    let mut cases = Vec::new();
    for test in tests {
        test.other_keys.require_only(&HARMLESS_KEYS)?;
        let points = test.points.map_or(default_points, |points| points.0);
        cases.push(Case { test: package.find_test(&test.input)?, points });
    }
    Ok(cases)
}

/// The batches and plain tests that DMOJ makes of the files of an archive, in their order.
fn items_by_file_names(package: &Package) -> Result<Vec<Item>, String> {
    let mut items: BTreeMap<u64, Item> = BTreeMap::new();
    let mut places = HashSet::new();
    for test in package.tests {
        let Some(input) = package.path_from_config(&test.input) else { continue };
        let Some(place) = dmoj_place(input, "in") else { continue };
        let mut answers = test.answers.iter().filter_map(|file| package.path_from_config(file));
        if !answers.any(|answer| dmoj_place(answer, "out") == Some(place)) {
            return Err(format!("DMOJ would find no answer for {input:?} by its name"));
        }

        let plain = Item { input: input.to_owned(), ..Item::default() };
        let number = place.subtask.unwrap_or(place.case);
        let is_taken = match items.get(&number) {
            Some(item) => {
                item.batched.is_none() || place.subtask.is_none() || places.contains(&place)
            }
            None => false,
        };
        if is_taken {
            return Err(format!("DMOJ would give {input:?} the number of another test"));
        }
        places.insert(place);

        if place.subtask.is_some() {
            items.entry(number).or_default().batched.get_or_insert_default().push(plain);
        } else {
            items.insert(number, plain);
        }
    }
    Ok(items.into_values().collect())
}

fn give_points(items: &mut [Item], case_points: &[Number]) -> Result<(), String> {
    if !case_points.is_empty() && case_points.len() < items.len() {
        return Err("`case_points` has too few numbers".into());
    }
    for (item, &points) in items.iter_mut().zip(case_points) {
        item.points = Some(points);
    }
    Ok(())
}
