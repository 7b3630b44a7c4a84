//! The subtasks, points and limits that a downloaded Hydro, Luogu or DMOJ package states for
//! itself.
//!
//! This file finds a package's config and decides which judge it is for. Each judge has a file with
//! the structs of its YAML, which it turns into a [`JudgeConfig`].

mod builder;
mod dmoj;
mod hydro;
mod luogu;
#[cfg(test)]
mod tests;
mod yaml;

use std::path::{Path, PathBuf};

use self::builder::ConfigBuilder;
pub(super) use self::builder::{JudgeConfig, Limits};
use self::yaml::Mapping;
use super::entry::Entry;
use super::set::{Test, TestSet};
use crate::model::error::{Error, Warning};
use crate::output::folder_of;

/// The name that DMOJ needs its config to have.
pub(crate) const DMOJ_CONFIG_NAME: &str = "init.yml";
const SUPPORTED_CONFIGS: [&str; 3] = ["config.yaml", "config.yml", DMOJ_CONFIG_NAME];
/// The configs of Kattis, DOMjudge, CMS, UOJ, Polygon or HUSTOJ, and ZeroJudge. They are not read.
const UNSUPPORTED_CONFIGS: [&str; 6] =
    ["problem.yaml", "domjudge-problem.ini", "task.yaml", "problem.conf", "problem.xml", ".zjson"];

/// The zip that the `init.yml` in `folder` names, if both files exist.
pub(super) fn dmoj_archive_in(folder: &Path) -> Result<Option<PathBuf>, Error> {
    let init = folder.join(DMOJ_CONFIG_NAME);
    if !init.is_file() {
        return Ok(None);
    }
    let config: dmoj::Config =
        Mapping::read(&Entry::on_disk(DMOJ_CONFIG_NAME, &init))?.into_struct();
    let Some(name) = Path::new(&config.archive).file_name() else { return Ok(None) };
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
    first_named(unused_files, &SUPPORTED_CONFIGS).cloned()
}

/// The first of `files` that has one of `names`, in any folder. A name that starts with a dot
/// stands for any file with that extension.
fn first_named<'a>(files: &'a [Entry], names: &[&str]) -> Option<&'a Entry> {
    files.iter().find(|entry| {
        let path = entry.name();
        let file_name = path.rsplit('/').next().unwrap_or_default();
        names.iter().any(|&name| {
            if name.starts_with('.') { file_name.ends_with(name) } else { file_name == name }
        })
    })
}

/// Reads the config of `set`, if it has one.
pub(super) fn read(set: &TestSet) -> Result<Option<JudgeConfig>, Error> {
    match &set.config {
        Some(entry) => read_entry(entry, &set.tests).map(Some),
        None => Ok(None),
    }
}

fn read_entry(entry: &Entry, tests: &[Test]) -> Result<JudgeConfig, Error> {
    let document = Mapping::read(entry)?;
    let mut builder = ConfigBuilder::new(tests);
    // Both Hydro and Luogu use the name `config.yml`, so only the keys tell them apart.
    if entry.path.ends_with(DMOJ_CONFIG_NAME.as_bytes()) {
        document.into_struct::<dmoj::Config>().add_to(&mut builder);
    } else if document.has_any_key(&hydro::TOP_LEVEL_KEYS) {
        document.into_struct::<hydro::Config>().add_to(&mut builder);
    } else {
        document.into_struct::<luogu::Config>().add_to(&mut builder);
    }
    Ok(builder.finish())
}

/// A warning for each part of a set's `config` that is not followed, or one warning if the set has
/// the config of an unsupported judge.
pub(super) fn warnings(set: &TestSet, config: Option<&JudgeConfig>) -> Vec<Warning> {
    if let Some(config) = config
        && let Some(entry) = &set.config
    {
        let to_warning = |message| Warning(Error::usage(message).in_file(&*entry.name()));
        return config.warnings.iter().map(to_warning).collect();
    }
    if let Some(entry) = first_named(&set.other_entries, &UNSUPPORTED_CONFIGS)
        && !set.has_manifest()
    {
        let error = Error::usage("this judge's config was not read")
            .with_help("give its subtasks and limits as options");
        return vec![Warning(error.in_file(&*entry.name()))];
    }
    Vec::new()
}
