//! Giving each test of a set what the user and the manifests say of it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::config;
use super::discovery::Storage;
use super::entry::Entry;
use super::files::{ClassifiedFiles, TestFiles};
use super::index::PlacedManifest;
use super::manifest::{JOURNAL_NAME, NAME_AT_TOP};
use super::set::{Overrides, Test, TestSet};
use super::shape::Shape;
use crate::model::error::{Advice, Error};
use crate::model::format::Format;
use crate::model::text::escape_path;
use crate::read::{FormatsOfSet, shown_format};

/// The files at a path, before anything is known of what they mean.
pub(super) struct Found {
    pub path: PathBuf,
    pub storage: Storage,
    pub files: ClassifiedFiles,
}

pub(super) fn describe(
    found: Found,
    manifests: Vec<PlacedManifest>,
    overrides: Overrides,
) -> Result<TestSet, Error> {
    let Found { path, storage, files } = found;
    let mut config = None;
    if storage != Storage::SingleFile && manifests.iter().all(PlacedManifest::is_for_one_link) {
        config = config::find(&files.unused, &path);
    }
    let tests = describe_tests(files.tests, &manifests, &overrides)?;

    let described = files_that_describe(&manifests, config.as_ref());
    let manifest_paths: HashSet<&PathBuf> =
        manifests.iter().map(|placed| &placed.index.path).collect();
    let is_stray = |entry: &&Entry| {
        let name = entry.path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let is_own_file = name == JOURNAL_NAME.as_bytes() || name == NAME_AT_TOP.as_bytes();
        !is_own_file
            && !described.contains(&entry.path)
            && !manifest_paths.contains(&entry.full_path())
    };
    let unused_files = files.unused.iter().filter(is_stray).map(Entry::name).collect();
    Ok(TestSet {
        tests,
        answers_without_input: files.answers_without_input.iter().map(Entry::name).collect(),
        unused_files,
        path,
        storage,
        overrides,
        manifests,
        config,
        other_entries: [files.answers_without_input, files.unused, files.documents].concat(),
    })
}

fn describe_tests(
    files: Vec<TestFiles>,
    manifests: &[PlacedManifest],
    overrides: &Overrides,
) -> Result<Vec<Test>, Error> {
    let by_prefix: HashMap<&[u8], usize> =
        manifests.iter().map(|placed| &placed.prefix_in_set[..]).zip(0..).collect();
    let mut tests = Vec::new();
    for TestFiles { name, mut input, answers, passed_over } in files {
        input.format = overrides.format;
        let manifest = innermost_manifest(&input.path, &by_prefix);
        let mut shape = None;
        if let Some(position) = manifest {
            let placed = &manifests[position];
            let stated_format = stated_format(&input, placed, overrides)?;
            input.format = overrides.format.or(stated_format);
            if let Some(stated) = stated_format.and_then(|format| placed.index.shape_of(format)) {
                shape = Some(overridden(stated, overrides)?);
            }
        }
        tests.push(Test { name, input, answers, passed_over, shape, manifest });
    }
    if tests.len() > 1 && tests.iter().any(|test| test.input.format.is_none()) {
        let formats = formats_shown_by(tests.iter().map(|test| test.input.clone()).collect());
        for test in &mut tests {
            test.input.formats_of_set = Some(Arc::clone(&formats));
        }
    }
    Ok(tests)
}

/// The index of the manifest that is for the file at `path` itself, or else for the deepest folder
/// that holds it.
fn innermost_manifest(path: &[u8], by_prefix: &HashMap<&[u8], usize>) -> Option<usize> {
    let folders = memchr::memrchr_iter(b'/', path).map(|slash| &path[..=slash]);
    let mut prefixes = [path].into_iter().chain(folders).chain([&[][..]]);
    prefixes.find_map(|prefix| by_prefix.get(prefix).copied())
}

/// The format that a manifest gives an input. It is `None` where the input is left to detection.
fn stated_format(
    input: &Entry,
    placed: &PlacedManifest,
    overrides: &Overrides,
) -> Result<Option<Format>, Error> {
    let path = placed.path_in_manifest(&input.path).unwrap_or_default();
    let mut format = placed.index.format_of(&path);
    let is_named = overrides.manifest.is_some();
    if is_named {
        format = format.or(placed.index.only_format());
    }
    if format.is_some() || overrides.format.is_some() {
        return Ok(format);
    }
    // The input may be a copy of one of the recipe's tests, whose format detection would miss.
    let may_be_copy = placed.index.has_undetectable_format() && !placed.index.is_other_file(&path);
    if (is_named || may_be_copy) && !placed.index.is_unfinished(&path) {
        let manifest = escape_path(&placed.index.path);
        let message = format!("{manifest} does not list it, and it could be in several formats");
        return Err(Error::usage(message)
            .in_file(&*input.full_name())
            .with_advice(Advice::NameFormat));
    }
    Ok(None)
}

fn overridden(stated: Shape, overrides: &Overrides) -> Result<Shape, Error> {
    let shape = match overrides.format {
        Some(format) if format != stated.format => {
            // The bounds of one format may make no sense in another.
            Shape::of(format).with(stated.bounds()).unwrap_or(Shape::of(format))
        }
        _ => stated,
    };
    shape.with(overrides.bounds)
}

fn formats_shown_by(inputs: Vec<Entry>) -> FormatsOfSet {
    Arc::new(LazyLock::new(Box::new(move || {
        // An input that cannot be read is reported when it is worked on.
        let shown: Vec<Format> =
            inputs.iter().filter_map(|input| input.with_input(shown_format).ok()?).collect();
        let votes = |format: &Format| shown.iter().filter(|&shown| shown == format).count();
        let mut formats = Format::DETECTED.to_vec();
        formats.retain(|format| votes(format) > 0);
        formats.sort_by_key(|format| std::cmp::Reverse(votes(format)));
        formats
    })))
}

/// The paths of the files that are part of the set without being in a test: the config, and all else
/// that a manifest lists.
pub(super) fn files_that_describe(
    manifests: &[PlacedManifest],
    config: Option<&Entry>,
) -> HashSet<Vec<u8>> {
    let mut paths = HashSet::new();
    for placed in manifests.iter().filter(|placed| !placed.is_for_one_link()) {
        let others = placed.manifest().other_files.iter();
        paths.extend(others.filter_map(|file| placed.path_in_set(&file.path)));
    }
    paths.extend(config.map(|config| config.path.clone()));
    paths
}
