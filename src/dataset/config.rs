//! The subtasks, points and limits that a downloaded Hydro, Luogu or DMOJ package states for itself.

use std::path::Path;
use std::time::Duration;

use yaml_rust2::{Yaml, YamlLoader};

use super::score::{Scheme, TestWorth, shares};
use crate::corpus::{Entry, Test, TestSet};
use crate::jobs::check::Compare;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::{Error, Warning};
use crate::model::progress::Observer;

const READ: [&str; 3] = ["config.yaml", "config.yml", "init.yml"];
/// Those of Kattis, DOMjudge, CMS, UOJ, and of Polygon or HUSTOJ.
const NOT_READ: [&str; 6] =
    ["problem.yaml", "domjudge-problem.ini", "task.yaml", "problem.conf", "problem.xml", ".zjson"];
const LARGEST: usize = 1 << 20;

#[derive(Default)]
pub(super) struct JudgeConfig {
    pub path: String,
    pub scheme: Scheme,
    pub compare: Option<Compare>,
    /// The greatest that any test has.
    pub time_limit: Option<Duration>,
    pub memory: Option<u64>,
}

/// The config of a package, while it is read.
struct Reading<'a> {
    config: JudgeConfig,
    tests: &'a [Test],
    remarks: Vec<String>,
}

fn parse(entry: &Entry) -> Result<Yaml, Error> {
    let text = entry.text()?;
    if text.len() > LARGEST {
        return Err(Error::usage("it is over 1 MiB"));
    }
    let documents = YamlLoader::load_from_str(&encoding_rs::UTF_8.decode(&text).0);
    let documents = documents.map_err(|cause| {
        Error::usage(format_args!("this is not YAML: {}", cause.info()))
            .on_line(cause.marker().line() as u64)
    })?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The zip that the `init.yml` of a DMOJ problem's folder names.
pub(super) fn archive_of(folder: &Path) -> Option<std::path::PathBuf> {
    let init = Some(folder.join("init.yml")).filter(|path| path.is_file())?;
    let config = parse(&Entry::on_disk("init.yml", &init)).ok()?;
    Some(folder.join(Path::new(config["archive"].as_str()?).file_name()?))
        .filter(|path| path.is_file())
}

/// The config of the tests at `top`. One that is not read, or not in full, draws a warning.
pub(super) fn read(set: &TestSet, top: &Path, observer: &Observer) -> Option<JudgeConfig> {
    let named = |names: &'static [&str]| {
        let is =
            move |entry: &Entry, name: &str| {
                entry.name().rsplit('/').next().is_some_and(|own| {
                    own == name || (name.starts_with('.') && own.ends_with(name))
                })
            };
        set.other_entries.iter().find(move |entry| names.iter().any(|name| is(entry, name)))
    };
    let folder = crate::output::folder_of(top);
    let is_named_beside = archive_of(folder).is_some_and(|zip| zip.file_name() == top.file_name());
    let beside = is_named_beside.then(|| Entry::on_disk("init.yml", &folder.join("init.yml")));
    let Some(entry) = beside.as_ref().or_else(|| named(&READ)) else {
        let unread = |entry: &Entry| {
            Error::usage("this judge's config was not read")
                .with_help("give its subtasks and limits as options")
                .in_file(&*entry.name())
        };
        named(&NOT_READ).inspect(|entry| observer.warn(&Warning(unread(entry))));
        return None;
    };
    let scheme = Scheme { tests: vec![TestWorth::default(); set.tests.len()], ..Scheme::default() };
    let mut reading = Reading {
        config: JudgeConfig { path: entry.name(), scheme, ..JudgeConfig::default() },
        tests: &set.tests,
        remarks: Vec::new(),
    };
    match parse(entry) {
        Err(error) => {
            observer.warn(&Warning(error.with_help("it was not read").in_file(&*entry.name())));
            return None;
        }
        Ok(yaml) if entry.path.ends_with(b"init.yml") => reading.dmoj(&yaml),
        Ok(yaml)
            if ["subtasks", "cases", "time", "memory", "type"]
                .iter()
                .any(|&key| !yaml[key].is_badvalue()) =>
        {
            reading.hydro(&yaml)
        }
        Ok(yaml) => reading.luogu(&yaml),
    }
    reading.remarks.dedup();
    reading
        .remarks
        .iter()
        .for_each(|remark| observer.warn(&Warning(Error::usage(remark).in_file(&*entry.name()))));
    Some(reading.config)
}

fn list(value: &Yaml) -> &[Yaml] {
    value.as_vec().map_or(&[], Vec::as_slice)
}

fn number(value: &Yaml) -> Option<f64> {
    value
        .as_f64()
        .or(value.as_i64().map(|whole| whole as f64))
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
    fn test(&mut self, name: &Yaml) -> Option<usize> {
        let name = name.as_str().unwrap_or_default();
        let is_it = |entry: &Entry| {
            entry
                .path
                .strip_suffix(name.as_bytes())
                .is_some_and(|folder| folder.is_empty() || folder.ends_with(b"/"))
        };
        let found =
            self.tests.iter().position(|test| is_it(&test.input) || test.answers.iter().any(is_it));
        self.remarks.extend(
            found.is_none().then(|| format!("it names the test {name:?}, which is not there")),
        );
        found
    }

    fn limit(&mut self, seconds: Option<f64>, bytes: Option<f64>) {
        let time = seconds
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
            .filter(|time| !time.is_zero());
        let (memory, config) =
            (bytes.map(|bytes| bytes as u64).filter(|&bytes| bytes >= 1 << 20), &mut self.config);
        if time.zip(config.time_limit).is_some_and(|(a, b)| a != b)
            || memory.zip(config.memory).is_some_and(|(a, b)| a != b)
        {
            self.remarks.push(
                "its tests have different limits, and the greatest is used for all".to_owned(),
            );
        }
        (config.time_limit, config.memory) =
            (config.time_limit.max(time), config.memory.max(memory));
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
        self.config.compare = Some(if yaml["checker_type"].as_str() == Some("strict") {
            Compare::Exact
        } else {
            Compare::Hydro
        });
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
            for case in if cases.is_empty() { std::slice::from_ref(subtask) } else { cases } {
                let stated = |key: &str, units| {
                    [case, subtask, yaml].iter().find_map(|level| amount(&level[key], units))
                };
                let memory = stated(
                    "memory",
                    &[("m", 1024.0 * 1024.0), ("k", 1024.0), ("g", 1024.0 * 1024.0 * 1024.0)],
                );
                self.limit(stated("time", &[("ms", 1e-3), ("s", 1.0)]).or(Some(1.0)), memory);
            }
            let tests: Vec<_> = cases.iter().map(|case| self.test(&case["input"])).collect();
            let kind = if has_subtasks { subtask["type"].as_str().unwrap_or("min") } else { "sum" };
            self.remarks.extend(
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

    /// No key says how a subtask adds up. Where the scores of all tests total 100 they are summed, and
    /// otherwise each subtask is all or nothing.
    fn luogu(&mut self, yaml: &Yaml) {
        self.config.compare = Some(Compare::Luogu);
        let mut cases = Vec::new();
        for (name, case) in yaml.as_hash().into_iter().flatten() {
            self.limit(
                number(&case["timeLimit"]).map(|time| time / 1e3),
                number(&case["memoryLimit"]).map(|memory| memory * 1024.0),
            );
            cases.push((case["subtaskId"].as_i64(), self.test(name), points(&case["score"])));
        }
        cases.sort_by_key(|&(id, ..)| id);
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
        self.config.compare = Some(if yaml["checker"].as_str() == Some("identical") {
            Compare::Exact
        } else {
            Compare::Dmoj
        });
        let worth = |case: &Yaml| points(&case["points"]).or(points(&yaml["points"])).unwrap_or(1);
        let is_batch = |case: &Yaml| !case["batched"].is_badvalue();
        let (mut batches, mut gates) = (Vec::new(), Vec::new());
        // Plain tests that follow each other make one subtask, in which each has its own points.
        for group in list(&yaml["test_cases"])
            .chunk_by(|a, b| [a, b].iter().all(|case| !is_batch(case) && worth(case) > 0))
        {
            let (first, total) = (&group[0], group.iter().map(worth).sum());
            let cases = if is_batch(first) { list(&first["batched"]) } else { group };
            let tests: Vec<_> = cases.iter().map(|case| self.test(&case["in"])).collect();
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
        self.remarks.extend(
            self.config
                .scheme
                .subtasks
                .is_empty()
                .then(|| "it lists no `test_cases`, so every test counts alike".to_owned()),
        );
    }
}
