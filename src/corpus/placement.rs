//! Working out which folder of a manifest a set is, when the manifest's location does not say.
//!
//! An archive may keep its files in a subfolder, and the user may name a manifest that has been
//! moved. Each possible [`PlacedManifest`] is tried, and the one that lists the most tests is
//! taken.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::ClassifiedFiles;
use super::index::{IndexedManifest, PlacedManifest};
use super::manifest::{NAME_AT_TOP, SUFFIX_BESIDE};
use crate::output::folder_of;

/// Places a manifest that the user names for the set in `folder`. If the manifest still lies where
/// it was written, that settles which of its folders the set is. Otherwise only the tests' names
/// can.
pub(super) fn place_named(
    index: &Arc<IndexedManifest>,
    folder: &Path,
    files: &ClassifiedFiles,
) -> PlacedManifest {
    let real_folder = folder.canonicalize().unwrap_or_default();
    if let Some(described) = described_folder(&index.path)
        && let Ok(subfolder) = real_folder.strip_prefix(described)
    {
        let placed = PlacedManifest::for_subfolder(Arc::clone(index), folder_prefix(subfolder));
        if count_listed(&placed, files) > 0 {
            return placed;
        }
    }
    place_by_names(Arc::clone(index), &trailing_folders(&real_folder), files)
}

/// The folder that the manifest at `path` describes, if the manifest still lies in it or beside it.
fn described_folder(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let folder = if name == NAME_AT_TOP {
        folder_of(path).to_owned()
    } else {
        path.with_file_name(name.strip_suffix(SUFFIX_BESIDE)?)
    };
    folder.canonicalize().ok()
}

/// What a manifest might call the absolute `folder`. For `/home/c/k`, that is `k/`, `c/k/` and
/// `home/c/k/`, in this order.
fn trailing_folders(folder: &Path) -> Vec<Vec<u8>> {
    let names_below_root: Vec<&OsStr> = folder.iter().skip(1).collect();
    let mut prefixes = Vec::new();
    for first in (0..names_below_root.len()).rev() {
        let trailing: PathBuf = names_below_root[first..].iter().collect();
        prefixes.push(folder_prefix(&trailing));
    }
    prefixes
}

/// Chooses the placement under which the manifest lists the most tests.
///
/// The manifest may describe the one subfolder that holds all of the set's files, or the set
/// itself, or a larger folder in which the set is one of `subfolders`. A tie goes to the later of
/// these.
pub(super) fn place_by_names(
    index: Arc<IndexedManifest>,
    subfolders: &[Vec<u8>],
    files: &ClassifiedFiles,
) -> PlacedManifest {
    let mut candidates = vec![
        PlacedManifest::within_set(Arc::clone(&index), files.common_folder().to_vec()),
        PlacedManifest::at_top(Arc::clone(&index)),
    ];
    for subfolder in subfolders {
        candidates.push(PlacedManifest::for_subfolder(Arc::clone(&index), subfolder.clone()));
    }
    match candidates.into_iter().max_by_key(|placed| count_listed(placed, files)) {
        Some(best) if count_listed(&best, files) > 0 => best,
        _ => PlacedManifest::at_top(index),
    }
}

/// How many of the tests among `files` the manifest lists.
fn count_listed(placed: &PlacedManifest, files: &ClassifiedFiles) -> usize {
    files.tests.iter().filter(|test| placed.record_of(&test.input.path).is_some()).count()
}

/// A relative folder as the start of a path in a set: each of its names, followed by `/`.
pub(super) fn folder_prefix(folder: &Path) -> Vec<u8> {
    let mut prefix = Vec::new();
    for name in folder {
        prefix.extend(name.as_encoded_bytes());
        prefix.push(b'/');
    }
    prefix
}
