//! Giving each test of a set what the user and the manifests say of it.

use std::cmp::Reverse;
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
pub(super) struct FoundFiles {
    pub path: PathBuf,
    pub storage: Storage,
    pub files: ClassifiedFiles,
}

/// Makes a set of the files that were `found`.
pub(super) fn describe(
    found: FoundFiles,
    manifests: Vec<PlacedManifest>,
    overrides: Overrides,
) -> Result<TestSet, Error> {
    let FoundFiles { path, storage, files } = found;
    let has_own_manifest = manifests.iter().any(|placed| !placed.is_for_one_link());
    let config = if storage == Storage::SingleFile || has_own_manifest {
        None
    } else {
        config::find(&files.unused, &path)
    };

    let mut tests = describe_tests(files.tests, &manifests, &overrides)?;
    share_detected_formats(&mut tests);
    let unused_files = unused_file_names(&files.unused, &manifests, config.as_ref());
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

/// The names of the `unused` files that are not manifests, journals or files that describe the set.
fn unused_file_names(
    unused: &[Entry],
    manifests: &[PlacedManifest],
    config: Option<&Entry>,
) -> Vec<String> {
    let describing_files = files_that_describe(manifests, config);
    let manifest_paths: HashSet<&PathBuf> =
        manifests.iter().map(|placed| &placed.index.path).collect();

    let mut names = Vec::new();
    for entry in unused {
        let file_name = entry.path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let is_known = file_name == JOURNAL_NAME.as_bytes()
            || file_name == NAME_AT_TOP.as_bytes()
            || describing_files.contains(&entry.path)
            || manifest_paths.contains(&entry.full_path());
        if !is_known {
            names.push(entry.name());
        }
    }
    names
}

/// Gives each test its manifest, and the format and shape that this manifest and the user state.
fn describe_tests(
    files: Vec<TestFiles>,
    manifests: &[PlacedManifest],
    overrides: &Overrides,
) -> Result<Vec<Test>, Error> {
    let prefixes = manifests.iter().map(|placed| &placed.prefix_in_set[..]);
    let manifests_by_prefix: HashMap<&[u8], usize> = prefixes.zip(0..).collect();

    let mut tests = Vec::new();
    for TestFiles { name, mut input, answers, passed_over } in files {
        let manifest = innermost_manifest(&input.path, &manifests_by_prefix);
        let mut shape = None;
        input.format = overrides.format;
        if let Some(placed) = manifest.map(|index| &manifests[index])
            && let Some(format) = stated_format(&input, placed, overrides)?
        {
            input.format = Some(overrides.format.unwrap_or(format));
            if let Some(stated_shape) = placed.index.shape_of(format) {
                shape = Some(apply_overrides(stated_shape, overrides)?);
            }
        }
        tests.push(Test { name, input, answers, passed_over, shape, manifest });
    }
    Ok(tests)
}

/// The index of the manifest that is for the file at `path` itself, or else for the deepest folder
/// that holds it.
fn innermost_manifest(path: &[u8], by_prefix: &HashMap<&[u8], usize>) -> Option<usize> {
    if let Some(&for_this_file) = by_prefix.get(path) {
        return Some(for_this_file);
    }
    for slash in memchr::memrchr_iter(b'/', path) {
        if let Some(&for_folder) = by_prefix.get(&path[..=slash]) {
            return Some(for_folder);
        }
    }
    let top_folder: &[u8] = b"";
    by_prefix.get(top_folder).copied()
}

/// The format that a manifest gives an input. It is `None` if the input is left to detection.
/// This fails for an unlisted input whose format could easily be detected wrongly.
fn stated_format(
    input: &Entry,
    placed: &PlacedManifest,
    overrides: &Overrides,
) -> Result<Option<Format>, Error> {
    let path = placed.path_in_manifest(&input.path).unwrap_or_default();
    let mut format = placed.index.format_of(&path);
    let is_named_by_user = overrides.manifest.is_some();
    if is_named_by_user {
        format = format.or(placed.index.only_format());
    }
    if format.is_some() || overrides.format.is_some() {
        return Ok(format);
    }

    // The input may be a copy of one of the recipe's tests, whose format detection would miss.
    let may_be_copy = placed.index.has_undetectable_format() && !placed.index.is_other_file(&path);
    if (is_named_by_user || may_be_copy) && !placed.index.is_unfinished(&path) {
        let manifest = escape_path(&placed.index.path);
        let message = format!("{manifest} does not list it, and it could be in several formats");
        return Err(Error::usage(message)
            .in_file(&*input.full_name())
            .with_advice(Advice::NameFormat));
    }
    Ok(None)
}

/// The shape that a manifest states, with the user's format and bounds in place of its own.
pub(super) fn apply_overrides(stated: Shape, overrides: &Overrides) -> Result<Shape, Error> {
    let shape = match overrides.format {
        Some(format) if format != stated.format => {
            // The bounds of one format may make no sense in another.
            Shape::of(format).with_bounds(stated.bounds()).unwrap_or(Shape::of(format))
        }
        _ => stated,
    };
    shape.with_bounds(overrides.bounds)
}

/// If any test's format is left to detection, lets each input consult the formats of the others.
/// Those are detected only when an input is first found to be ambiguous.
fn share_detected_formats(tests: &mut [Test]) {
    if tests.len() < 2 || tests.iter().all(|test| test.input.format.is_some()) {
        return;
    }
    let inputs: Vec<Entry> = tests.iter().map(|test| test.input.clone()).collect();
    let formats: FormatsOfSet = Arc::new(LazyLock::new(Box::new(move || detect_formats(&inputs))));
    for test in tests {
        test.input.formats_of_set = Some(Arc::clone(&formats));
    }
}

/// The formats that any of `inputs` clearly has, with the commonest first.
fn detect_formats(inputs: &[Entry]) -> Vec<Format> {
    let mut detected = Vec::new();
    for input in inputs {
        // An input that cannot be read is reported when it is worked on.
        if let Ok(Some(format)) = input.with_input(shown_format) {
            detected.push(format);
        }
    }
    let votes = |format: &Format| detected.iter().filter(|&other| other == format).count();
    let mut formats = Format::DETECTED.to_vec();
    formats.retain(|format| votes(format) > 0);
    formats.sort_by_key(|format| Reverse(votes(format)));
    formats
}

/// The paths of the files that are part of the set without being in a test: the config, and all
/// else that a manifest lists.
pub(super) fn files_that_describe(
    manifests: &[PlacedManifest],
    config: Option<&Entry>,
) -> HashSet<Vec<u8>> {
    let mut paths = HashSet::new();
    for placed in manifests.iter().filter(|placed| !placed.is_for_one_link()) {
        let others = placed.manifest().other_files.iter();
        paths.extend(others.filter_map(|file| placed.path_in_set(&file.path)));
    }
    if let Some(config) = config {
        paths.insert(config.path.clone());
    }
    paths
}
