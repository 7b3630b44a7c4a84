//! The subtasks, points and limits that a downloaded Hydro, Luogu or DMOJ package states for itself.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value as Yaml;

use super::entry::Entry;
use super::score::{Scheme, TestWorth, shares};
use super::set::{Test, TestSet};
use crate::jobs::check::Compare;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::{Error, Warning};
use crate::model::text::escape;
use crate::output::folder_of;

const DMOJ_CONFIG: &str = "init.yml";
const READ: [&str; 3] = ["config.yaml", "config.yml", DMOJ_CONFIG];
/// Those of Kattis, DOMjudge, CMS, UOJ, and of Polygon or HUSTOJ.
const NOT_READ: [&str; 6] =
    ["problem.yaml", "domjudge-problem.ini", "task.yaml", "problem.conf", "problem.xml", ".zjson"];
const MAX_CONFIG_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Limits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
}

#[derive(Default)]
pub(super) struct JudgeConfig {
    pub scheme: Scheme,
    pub compare: Compare,
    /// The tests that it names, and that are not there.
    pub missing_tests: Vec<String>,
    /// What it states for each test, in order.
    limits: Vec<Limits>,
    /// The greatest limits that it states. They hold for a test that has none of its own.
    greatest: Limits,
    remarks: Vec<String>,
}

impl JudgeConfig {
    pub fn limits_of(&self, test: usize) -> Limits {
        let own = self.limits[test];
        Limits {
            time: own.time.or(self.greatest.time),
            memory: own.memory.or(self.greatest.memory),
        }
    }
}

/// The config of a package, while it is read.
struct Reading<'a> {
    config: JudgeConfig,
    tests: &'a [Test],
}

/// The YAML crate's own limits refuse deep nesting, and aliases that multiply a small text.
fn parse(entry: &Entry) -> Result<Yaml, Error> {
    let bytes = entry.text(MAX_CONFIG_BYTES).map_err(Error::into_usage)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
    serde_saphyr::from_str_with_options(&text, options).map_err(|cause| {
        let reason = escape(cause.to_string().as_bytes());
        Error::usage(format_args!("this YAML cannot be read: {reason}"))
            .in_file(&*entry.full_name())
    })
}

/// The zip that the `init.yml` of a DMOJ problem's folder names.
pub(super) fn archive_of(folder: &Path) -> Result<Option<PathBuf>, Error> {
    let init = folder.join(DMOJ_CONFIG);
    if !init.is_file() {
        return Ok(None);
    }
    let config = parse(&Entry::on_disk(DMOJ_CONFIG, &init))?;
    let name = config["archive"].as_str().and_then(|archive| Path::new(archive).file_name());
    Ok(name.map(|name| folder.join(name)).filter(|archive| archive.is_file()))
}

fn first_named<'a>(files: &'a [Entry], names: &[&str]) -> Option<&'a Entry> {
    files.iter().find(|entry| {
        let path = entry.name();
        let own = path.rsplit('/').next().unwrap_or_default();
        names.iter().any(|name| own == *name || (name.starts_with('.') && own.ends_with(name)))
    })
}

/// The config of the set at `top`. It is among the `files` that are in no test, or beside a zip that
/// it names.
pub(super) fn find(files: &[Entry], top: &Path) -> Option<Entry> {
    let folder = folder_of(top);
    // An `init.yml` that cannot be read may belong to any other set in that folder.
    if let Ok(Some(archive)) = archive_of(folder)
        && archive.file_name() == top.file_name()
    {
        return Some(Entry::on_disk(DMOJ_CONFIG, &folder.join(DMOJ_CONFIG)));
    }
    first_named(files, &READ).cloned()
}

pub(super) fn read(set: &TestSet) -> Result<Option<JudgeConfig>, Error> {
    let Some(entry) = &set.config else { return Ok(None) };
    let yaml = parse(entry)?;
    let config = JudgeConfig {
        scheme: Scheme { tests: vec![TestWorth::default(); set.tests.len()], ..Scheme::default() },
        limits: vec![Limits::default(); set.tests.len()],
        ..JudgeConfig::default()
    };
    let mut reading = Reading { config, tests: &set.tests };
    let hydro_keys = ["subtasks", "cases", "time", "memory", "type"];
    if entry.path.ends_with(DMOJ_CONFIG.as_bytes()) {
        reading.dmoj(&yaml);
    } else if hydro_keys.iter().any(|&key| yaml.get(key).is_some()) {
        reading.hydro(&yaml);
    } else {
        reading.luogu(&yaml);
    }
    reading.config.remarks.dedup();
    Ok(Some(reading.config))
}

/// A warning for each part of a set's `config` that is not followed, or for a config of a kind that
/// is not read.
pub(super) fn warnings(set: &TestSet, config: Option<&JudgeConfig>) -> Vec<Warning> {
    if let (Some(config), Some(entry)) = (config, &set.config) {
        let warning = |remark| Warning(Error::usage(remark).in_file(&*entry.name()));
        return config.remarks.iter().map(warning).collect();
    }
    match first_named(&set.other_entries, &NOT_READ) {
        Some(entry) if !set.has_manifest() => {
            let error = Error::usage("this judge's config was not read")
                .with_help("give its subtasks and limits as options");
            vec![Warning(error.in_file(&*entry.name()))]
        }
        _ => Vec::new(),
    }
}

fn list(value: &Yaml) -> &[Yaml] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Yaml) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Yaml) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.parse().ok())
        .filter(|number| (0.0..1e12).contains(number))
}

fn points(value: &Yaml) -> Option<u32> {
    number(value).map(|points| points.round().min(10_000.0) as u32)
}

/// A number with one of `units` after it, each with its worth. A bare one has the first.
fn amount(value: &Yaml, units: &[(&str, f64)]) -> Option<f64> {
    let Some(text) = value.as_str().map(str::to_ascii_lowercase) else {
        return Some(number(value)? * units[0].1);
    };
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let worth =
        units.iter().find(|(name, _)| name.starts_with(unit.trim_end_matches(['i', 'b'])))?.1;
    Some(digits.trim().parse::<f64>().ok()? * worth)
}

/// Fills in the scores that are not given, with shares of what the others leave of `total`.
fn filled(scores: &[Option<u32>], total: u32) -> Vec<u32> {
    let left = total.saturating_sub(
        scores.iter().flatten().fold(0, |sum: u32, &score| sum.saturating_add(score)),
    );
    let mut shares = shares(left, scores.iter().filter(|score| score.is_none()).count());
    scores.iter().map(|score| score.or_else(|| shares.next()).unwrap_or(0)).collect()
}

impl Reading<'_> {
    /// The index of the test that has a file of this name.
    fn test(&mut self, name: &str) -> Option<usize> {
        let is_it = |entry: &Entry| {
            entry
                .path
                .strip_suffix(name.as_bytes())
                .is_some_and(|folder| folder.is_empty() || folder.ends_with(b"/"))
        };
        let found =
            self.tests.iter().position(|test| is_it(&test.input) || test.answers.iter().any(is_it));
        // DMOJ allows a test that is made by a generator, and so has no file.
        if name.is_empty() {
            self.config
                .remarks
                .push("it has a test without an input file, which is not run".into());
        } else if found.is_none() {
            self.config.remarks.push(format!("it names the test {name:?}, which is not there"));
            self.config.missing_tests.push(format!("{name:?}"));
        }
        found
    }

    /// Records the limits of a `test`, or with `None` those of the package as a whole.
    fn limit(&mut self, test: Option<usize>, seconds: Option<f64>, bytes: Option<f64>) {
        let time = seconds
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
            .filter(|time| !time.is_zero());
        let memory = bytes.map(|bytes| bytes as u64).filter(|&bytes| bytes >= 1 << 20);
        let raise = |limits: &mut Limits| {
            limits.time = limits.time.max(time);
            limits.memory = limits.memory.max(memory);
        };
        raise(&mut self.config.greatest);
        if let Some(test) = test {
            raise(&mut self.config.limits[test]);
        }
    }

    /// Adds a subtask of `tests`, which is all or nothing unless they have `shares`. Returns its number.
    fn subtask(&mut self, points: u32, tests: &[Option<usize>], shares: Option<Vec<u32>>) -> usize {
        let scheme = &mut self.config.scheme;
        scheme.subtasks.push(Subtask { points, bounds: Bounds::default() });
        for (index, test) in
            tests.iter().enumerate().filter_map(|(index, test)| Some((index, (*test)?)))
        {
            scheme.tests[test].subtasks.push(scheme.subtasks.len());
            scheme.tests[test].points = shares.as_ref().map(|shares| shares[index]);
        }
        scheme.subtasks.len()
    }

    fn hydro(&mut self, yaml: &Yaml) {
        self.config.compare =
            if yaml["checker_type"] == "strict" { Compare::Exact } else { Compare::Hydro };
        let has_subtasks = !list(&yaml["subtasks"]).is_empty();
        let subtasks =
            if has_subtasks { list(&yaml["subtasks"]) } else { std::slice::from_ref(yaml) };
        // To Hydro, a score of 0 is not set.
        let scores = |all: &[Yaml], total| {
            filled(
                &Vec::from_iter(
                    all.iter().map(|each| points(&each["score"]).filter(|&score| score > 0)),
                ),
                total,
            )
        };
        let id = |index: usize| subtasks[index]["id"].as_i64().unwrap_or(index as i64 + 1);
        for (subtask, score) in
            subtasks.iter().zip(if has_subtasks { scores(subtasks, 100) } else { vec![100] })
        {
            let cases = list(&subtask["cases"]);
            let tests: Vec<_> = cases.iter().map(|case| self.test(text(&case["input"]))).collect();
            if cases.is_empty() {
                self.hydro_limit(None, &[subtask, yaml]);
            }
            for (case, &test) in cases.iter().zip(&tests) {
                self.hydro_limit(test, &[case, subtask, yaml]);
            }
            let kind = if has_subtasks { subtask["type"].as_str().unwrap_or("min") } else { "sum" };
            self.config.remarks.extend(
                (kind == "max")
                    .then(|| "a subtask of type `max` is scored as one of type `sum`".to_owned()),
            );
            if has_subtasks || !cases.is_empty() {
                let number =
                    self.subtask(score, &tests, (kind != "min").then(|| scores(cases, score)));
                let needed = (0..subtasks.len()).filter(|&other| {
                    list(&subtask["if"]).iter().any(|needed| needed.as_i64() == Some(id(other)))
                });
                self.config.scheme.dependencies.extend(needed.map(|other| [number, other + 1]));
            }
        }
    }

    /// The first of `levels` that states a limit gives it.
    fn hydro_limit(&mut self, test: Option<usize>, levels: &[&Yaml]) {
        const KIB: f64 = 1024.0;
        let stated = |key: &str, units| levels.iter().find_map(|level| amount(&level[key], units));
        let seconds = stated("time", &[("ms", 1e-3), ("s", 1.0)]).unwrap_or(1.0);
        let bytes = stated("memory", &[("m", KIB * KIB), ("k", KIB), ("g", KIB * KIB * KIB)]);
        self.limit(test, Some(seconds), bytes);
    }

    /// No key says how a subtask adds up. Where the scores of all tests total 100 they are summed, and
    /// otherwise each subtask is all or nothing.
    fn luogu(&mut self, yaml: &Yaml) {
        let mut cases = Vec::new();
        for (name, case) in yaml.as_object().into_iter().flatten() {
            // A key that sets nothing for a test may belong to some other program's config.
            let keys = ["timeLimit", "memoryLimit", "score", "subtaskId"];
            if keys.iter().all(|&key| case.get(key).is_none()) {
                continue;
            }
            self.config.compare = Compare::Luogu;
            let test = self.test(name);
            let seconds = number(&case["timeLimit"]).map(|time| time / 1e3);
            let bytes = number(&case["memoryLimit"]).map(|memory| memory * 1024.0);
            self.limit(test, seconds, bytes);
            cases.push((case["subtaskId"].as_i64(), test, points(&case["score"])));
        }
        cases.sort_by_key(|&(id, test, _)| (id, test));
        let scores = filled(&Vec::from_iter(cases.iter().map(|&(.., score)| score)), 100);
        let (is_summed, mut scores) = (scores.iter().sum::<u32>() == 100, &scores[..]);
        for group in cases
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|_| cases.iter().any(|&(id, _, score)| id.is_some() || score.is_some()))
        {
            let (own, tests) = (
                scores.split_off(..group.len()).unwrap_or_default(),
                Vec::from_iter(group.iter().map(|&(_, test, _)| test)),
            );
            match is_summed || group[0].0.is_none() {
                true => self.subtask(own.iter().sum(), &tests, Some(own.to_vec())),
                false => self.subtask(own.iter().copied().min().unwrap_or(0), &tests, None),
            };
        }
    }

    fn dmoj(&mut self, yaml: &Yaml) {
        self.config.compare =
            if yaml["checker"] == "identical" { Compare::Exact } else { Compare::Dmoj };
        let worth = |case: &Yaml| points(&case["points"]).or(points(&yaml["points"])).unwrap_or(1);
        let is_batch = |case: &Yaml| case.get("batched").is_some();
        let (mut batches, mut gates) = (Vec::new(), Vec::new());
        // Plain tests that follow each other make one subtask, in which each has its own points.
        for group in list(&yaml["test_cases"])
            .chunk_by(|a, b| [a, b].iter().all(|case| !is_batch(case) && worth(case) > 0))
        {
            let (first, total) = (&group[0], group.iter().map(worth).sum());
            let cases = if is_batch(first) { list(&first["batched"]) } else { group };
            let tests: Vec<_> = cases.iter().map(|case| self.test(text(&case["in"]))).collect();
            let number = self.subtask(
                total,
                &tests,
                (!is_batch(first)).then(|| group.iter().map(worth).collect()),
            );
            let needed = list(&first["dependencies"]).iter().filter_map(|batch| {
                batches.get(usize::try_from(batch.as_i64()?).ok()?.checked_sub(1)?)
            });
            self.config
                .scheme
                .dependencies
                .extend(needed.chain(&gates).map(|&earlier| [number, earlier]));
            batches.extend(is_batch(first).then_some(number));
            // Failing a test of 0 points stops all that follows.
            gates.extend((total == 0).then_some(number));
        }
        self.config.remarks.extend(
            self.config
                .scheme
                .subtasks
                .is_empty()
                .then(|| "it lists no `test_cases`, so every test counts alike".to_owned()),
        );
    }
}
