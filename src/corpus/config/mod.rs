//! The subtasks, points and limits that a downloaded Hydro, Luogu or DMOJ package states for
//! itself.
//!
//! A package is scored as its own judge scores it, or not at all. This file finds a package's
//! config and decides which judge it is for. Each judge has a file with the structs of its YAML.

mod dmoj;
mod hydro;
mod hydro_limits;
mod luogu;
mod metadata;
mod numbered_names;
mod package;
#[cfg(test)]
mod tests;
mod yaml;

use std::path::{Path, PathBuf};

pub(super) use self::package::{Limits, RunRules};
use self::package::{Package, Scoring};
use self::yaml::Document;
use super::entry::Entry;
use super::set::{Test, TestSet};
use crate::model::error::Error;
use crate::output::folder_of;

/// The name that DMOJ needs its config to have.
pub(crate) const DMOJ_CONFIG_NAME: &str = "init.yml";
/// Hydro reads either of these names, and Luogu only the second.
const HYDRO_CONFIG_NAME: &str = "config.yaml";
const LUOGU_CONFIG_NAME: &str = "config.yml";
const SUPPORTED_CONFIGS: [&str; 3] = [HYDRO_CONFIG_NAME, LUOGU_CONFIG_NAME, DMOJ_CONFIG_NAME];
/// The configs of other judges, which are not read. A name that starts with a dot stands for any
/// file with that extension.
const UNSUPPORTED_CONFIGS: [&str; 14] = [
    "problem.yaml",         // Kattis
    "testdata.yaml",        // Kattis
    "test_group.yaml",      // Kattis
    "domjudge-problem.ini", // DOMjudge
    "task.yaml",            // CMS
    "problem.conf",         // UOJ
    "problem.xml",          // Polygon or HUSTOJ
    ".zjson",               // ZeroJudge
    "config.ini",           // Vijos
    "data.yml",             // SYZOJ
    "problem.json",         // QDUOJ
    "subtasks.json",        // TPS
    "conf.json",            // tuack
    ".cdf",                 // Lemon
];
const OTHER_JUDGE: &str = "only the configs of Hydro, Luogu and DMOJ are read";

/// What a package says of itself.
pub(super) struct JudgeConfig {
    /// The escaped name of the file that says it.
    pub file_name: String,
    pub scoring: Scoring,
    pub rules: RunRules,
}

/// The zip that the `init.yml` in `folder` names, if both files exist.
pub(super) fn dmoj_archive_in(folder: &Path) -> Result<Option<PathBuf>, Error> {
    let init = folder.join(DMOJ_CONFIG_NAME);
    if !init.is_file() {
        return Ok(None);
    }
    let document = Document::read(&Entry::on_disk(DMOJ_CONFIG_NAME, &init))?;
    let stated = document.text_of("archive").unwrap_or_default();
    let Some(name) = Path::new(&stated).file_name() else { return Ok(None) };
    let archive = folder.join(name);
    if archive.is_file() { Ok(Some(archive)) } else { Ok(None) }
}

/// Finds the config of the set at `top`. It is either an `init.yml` beside the set that names the
/// set as its archive, or one of `unused_files`, which are the set's files that are in no test.
pub(super) fn find(unused_files: &[Entry], top: &Path) -> Option<Entry> {
    let folder = folder_of(top);
    // An `init.yml` that cannot be read is no error here, since it may belong to another set.
    if let Ok(Some(archive)) = dmoj_archive_in(folder)
        && archive.file_name() == top.file_name()
    {
        return Some(Entry::on_disk(DMOJ_CONFIG_NAME, &folder.join(DMOJ_CONFIG_NAME)));
    }
    unused_files.iter().find(|file| has_name(file, &SUPPORTED_CONFIGS)).cloned()
}

/// Whether `file` has one of `names`, in any folder and in any letter case.
fn has_name(file: &Entry, names: &[&str]) -> bool {
    let path = file.name().to_lowercase();
    let file_name = path.rsplit('/').next().unwrap_or_default();
    names.iter().any(|&name| {
        if name.starts_with('.') { file_name.ends_with(name) } else { file_name == name }
    })
}

/// Reads the config of `set`, if it has one that may be Hydro's, Luogu's or DMOJ's.
pub(super) fn read(set: &TestSet) -> Result<Option<JudgeConfig>, Error> {
    let Some(entry) = set.config.clone().or_else(|| implied_by_hydro_export(set)) else {
        return Ok(None);
    };
    let mut config = read_entry(&entry, &set.tests)?;

    let mut configs = set.other_entries.iter().filter(|file| has_name(file, &SUPPORTED_CONFIGS));
    if let Some(second) = configs.find(|other| other.path != entry.path) {
        config.scoring = Err(format!("the set has a second config, {}", second.name()));
    }
    Ok(Some(config))
}

/// An empty config, if `set` is a problem from Hydro that has none. Such a problem has all its
/// tests in `testdata`, beside its `problem.yaml`.
fn implied_by_hydro_export(set: &TestSet) -> Option<Entry> {
    let metadata = set.other_entries.iter().find(|file| has_name(file, &["problem.yaml"]))?;
    let folder = match metadata.name().rsplit_once('/') {
        Some((problem, _file_name)) => format!("{problem}/testdata/"),
        None => "testdata/".to_owned(),
    };
    if set.has_manifest() || !set.tests.iter().all(|test| test.name.starts_with(&folder)) {
        return None;
    }
    Some(Entry::in_memory(&format!("{folder}{HYDRO_CONFIG_NAME}"), ""))
}

fn read_entry(entry: &Entry, tests: &[Test]) -> Result<JudgeConfig, Error> {
    let document = Document::read(entry)?;
    let mut package = Package::new(entry, tests);

    let scoring = if has_name(entry, &[DMOJ_CONFIG_NAME]) {
        dmoj::read(&document, &mut package)
    } else if document.has_any_key(&hydro::TOP_LEVEL_KEYS) || document.is_empty() {
        hydro::read(&document, &mut package)
    } else if document.has_any_inner_key(&luogu::TEST_KEYS) {
        luogu::read(&document, &mut package)
    } else {
        Err(OTHER_JUDGE.to_owned())
    };

    Ok(JudgeConfig { file_name: entry.name(), scoring, rules: package.rules })
}

/// What stands for the config of a set that is another judge's package, if `set` is one.
pub(super) fn of_other_judge(set: &TestSet) -> Option<JudgeConfig> {
    if set.has_manifest() {
        return None;
    }
    let unread = |file: &Entry, reason: &str| JudgeConfig {
        file_name: file.name(),
        scoring: Err(reason.to_owned()),
        rules: RunRules::default(),
    };

    if let Some(file) = set.other_entries.iter().find(|file| has_name(file, &UNSUPPORTED_CONFIGS)) {
        return Some(unread(file, OTHER_JUDGE));
    }
    let test = set.tests.iter().find(|test| numbered_names::has_hustoj_points(&test.name))?;
    Some(unread(&test.input, "the points that HUSTOJ reads from a test's name are not read"))
}
