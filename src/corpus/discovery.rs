//! Finding the manifests that describe a set of tests.
//!
//! The manifest of a folder lies at its top or beside it, and that of an archive at its top or
//! beside the archive. A set that is a part of such a folder, even one file, has that folder's
//! manifest. A set that holds such folders has the manifest of each.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Bound::{Included, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

use super::documents;
use super::entry::Entry;
use super::files::ClassifiedFiles;
use super::index::{IndexedManifest, PlacedManifest};
use super::manifest::{MAX_MANIFEST_BYTES, Manifest, NAME_AT_TOP, SUFFIX_BESIDE};
use super::placement::{folder_prefix, place_by_names, place_named};
use crate::model::error::Error;
use crate::output::folder_of;

/// What a set is stored as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Folder,
    /// A zip or tar archive, or a file that holds a whole problem.
    Archive,
    /// One input, which may also be a pipe.
    SingleFile,
    /// A recipe, whose tests are not stored at all.
    Recipe,
}

/// Finds the manifests of each set that a command opens.
pub(super) struct ManifestFinder {
    /// The manifest that the user names, which takes the place of every other.
    named: Option<Arc<IndexedManifest>>,
    /// A cache of [`nearest_manifest`], since the user may name thousands of files in one folder.
    nearest_by_folder: HashMap<PathBuf, Option<PlacedManifest>>,
}

impl ManifestFinder {
    pub fn new(named: Option<&Path>) -> Result<Self, Error> {
        let named = named.map(IndexedManifest::open).transpose()?;
        Ok(Self { named, nearest_by_folder: HashMap::new() })
    }

    /// The manifests of the set at `top`. No two have the same prefix in the set.
    pub fn find(
        &mut self,
        top: &Path,
        storage: Storage,
        files: &ClassifiedFiles,
    ) -> Result<Vec<PlacedManifest>, Error> {
        if let Some(named) = &self.named {
            let folder = if storage == Storage::SingleFile { folder_of(top) } else { top };
            return Ok(vec![place_named(named, folder, files)]);
        }
        if top.as_os_str() == "-" {
            return Ok(Vec::new());
        }

        let mut found = manifests_within(files)?;
        let is_whole_set_described = found.iter().any(|placed| placed.prefix_in_set.is_empty());
        if !is_whole_set_described
            && let Some(outer) = self.manifest_outside(top, storage, files)?
            && found.iter().all(|inner| inner.prefix_in_set != outer.prefix_in_set)
        {
            found.push(outer);
        }
        let of_links = self.manifests_of_links(files, &found)?;
        found.extend(of_links);
        Ok(found)
    }

    /// The manifest that lies beside the set, or that belongs to a folder around it.
    fn manifest_outside(
        &mut self,
        top: &Path,
        storage: Storage,
        files: &ClassifiedFiles,
    ) -> Result<Option<PlacedManifest>, Error> {
        match storage {
            Storage::Recipe => Ok(None),
            Storage::SingleFile => self.nearest_manifest_cached(folder_of(top)),
            Storage::Folder => match self.nearest_manifest_cached(top)? {
                // An archive may have been unpacked into a folder of its own within this one.
                Some(own) if own.prefix_in_manifest.is_empty() => {
                    Ok(Some(place_by_names(own.index, &[], files)))
                }
                other => Ok(other),
            },
            Storage::Archive => {
                let index = manifest_of_archive(top)?;
                Ok(index.map(|index| place_by_names(index, &[], files)))
            }
        }
    }

    /// For each input that is a link to a test of another set, the manifest of that set. This skips
    /// an input that one of the set's `own` manifests lists.
    fn manifests_of_links(
        &mut self,
        files: &ClassifiedFiles,
        own: &[PlacedManifest],
    ) -> Result<Vec<PlacedManifest>, Error> {
        let mut found = Vec::new();
        for input in files.tests.iter().map(|test| &test.input).filter(|input| input.is_link) {
            if own.iter().any(|placed| placed.record_of(&input.path).is_some()) {
                continue;
            }
            let Ok(target) = input.full_path().canonicalize() else { continue };
            let Some(mut placed) = self.nearest_manifest_cached(folder_of(&target))? else {
                continue;
            };

            // The two prefixes are whole paths, so this placement maps the link and nothing else.
            let target_name = target.file_name().unwrap_or_default();
            placed.prefix_in_set.clone_from(&input.path);
            placed.prefix_in_manifest.extend(target_name.as_encoded_bytes());
            found.push(placed);
        }
        Ok(found)
    }

    fn nearest_manifest_cached(&mut self, folder: &Path) -> Result<Option<PlacedManifest>, Error> {
        if let Some(known) = self.nearest_by_folder.get(folder) {
            return Ok(known.clone());
        }
        let found = nearest_manifest(folder)?;
        self.nearest_by_folder.insert(folder.to_owned(), found.clone());
        Ok(found)
    }
}

/// The manifest of `folder`, or else that of the nearest folder above it that has one.
fn nearest_manifest(folder: &Path) -> Result<Option<PlacedManifest>, Error> {
    // The name as it was typed comes first, since it may be a link with a manifest beside it.
    if let Some(own) = manifest_of_folder(folder)? {
        return Ok(Some(PlacedManifest::at_top(own)));
    }
    let Ok(real_folder) = folder.canonicalize() else { return Ok(None) };
    for above in real_folder.ancestors() {
        let manifest = match manifest_of_folder(above) {
            // Other programs use names such as `app.manifest.json` too.
            Err(_) if has_foreign_manifest(above) => None,
            manifest => manifest?,
        };
        if let Some(index) = manifest {
            let subfolder = real_folder.strip_prefix(above).unwrap_or(above);
            return Ok(Some(PlacedManifest::for_subfolder(index, folder_prefix(subfolder))));
        }
    }
    Ok(None)
}

/// Whether the only file that is named like a manifest of `folder` belongs to another program. Such
/// a file lies beside the folder, and is a JSON object with none of a manifest's main keys.
fn has_foreign_manifest(folder: &Path) -> bool {
    let Some(beside) = Manifest::path_beside(folder) else { return false };
    if !beside.is_file() || folder.join(NAME_AT_TOP).exists() {
        return false;
    }
    let Ok(json) = std::fs::read(beside) else { return false };
    let Ok(object) = serde_json::from_slice::<Map<String, Value>>(&json) else { return false };
    let has_manifest_key = object.contains_key("format_version") || object.contains_key("tests");
    !object.is_empty() && !has_manifest_key
}

/// The manifest at the top of `folder`, or else the one beside it.
fn manifest_of_folder(folder: &Path) -> Result<Option<Arc<IndexedManifest>>, Error> {
    match open_if_there(&folder.join(NAME_AT_TOP))? {
        Some(at_top) => Ok(Some(at_top)),
        None => manifest_beside(folder),
    }
}

/// The manifest beside an archive. If the archive is a link, it may also lie beside the target.
fn manifest_of_archive(archive: &Path) -> Result<Option<Arc<IndexedManifest>>, Error> {
    match manifest_beside(archive)? {
        None if archive.is_symlink() => {
            manifest_beside(&archive.canonicalize().unwrap_or_default())
        }
        found => Ok(found),
    }
}

fn manifest_beside(path: &Path) -> Result<Option<Arc<IndexedManifest>>, Error> {
    match Manifest::path_beside(path) {
        Some(beside) => open_if_there(&beside),
        None => Ok(None),
    }
}

/// Opens a manifest, if anything at all has that name. A broken link is an error.
fn open_if_there(path: &Path) -> Result<Option<Arc<IndexedManifest>>, Error> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    IndexedManifest::open(path).map(Some)
}

/// The manifests that lie among the files of a set.
fn manifests_within(files: &ClassifiedFiles) -> Result<Vec<PlacedManifest>, Error> {
    // Most sets have no manifest beside a subfolder, and so never need their paths sorted.
    let paths: LazyCell<BTreeSet<&[u8]>, _> =
        LazyCell::new(|| files.entries().map(|file| &file.path[..]).collect());
    let mut at_top = Vec::new();
    let mut beside = Vec::new();
    for entry in &files.unused {
        if let Some(folder) = entry.path.strip_suffix(NAME_AT_TOP.as_bytes())
            && (folder.is_empty() || folder.ends_with(b"/"))
        {
            at_top.push(PlacedManifest::within_set(read_manifest(entry)?, folder.to_vec()));
        } else if let Some(described) = entry.path.strip_suffix(SUFFIX_BESIDE.as_bytes()) {
            let prefix_in_set = [described, b"/"].concat();
            if any_starts_with(&paths, &prefix_in_set) {
                beside.push(PlacedManifest {
                    index: read_manifest(entry)?,
                    prefix_in_set,
                    prefix_in_manifest: document_folder(files, described),
                });
            }
        }
    }

    // The sort is stable, so a manifest at the top of a folder wins over one beside it.
    let mut found = [at_top, beside].concat();
    found.sort_by(|a, b| a.prefix_in_set.cmp(&b.prefix_in_set));
    found.dedup_by(|later, earlier| later.prefix_in_set == earlier.prefix_in_set);
    Ok(found)
}

fn any_starts_with(paths: &BTreeSet<&[u8]>, prefix: &[u8]) -> bool {
    let mut from_prefix = paths.range::<[u8], _>((Included(prefix), Unbounded));
    from_prefix.next().is_some_and(|first| first.starts_with(prefix))
}

/// If the file at `path` is a document, the folder in which its manifest lists its tests. Otherwise
/// the result is empty.
fn document_folder(files: &ClassifiedFiles, path: &[u8]) -> Vec<u8> {
    if let Some(document) = files.documents.iter().find(|document| document.path == path)
        && let Some(name) = documents::name_in_manifest(&document.full_path())
    {
        return folder_prefix(Path::new(name));
    }
    Vec::new()
}

fn read_manifest(entry: &Entry) -> Result<Arc<IndexedManifest>, Error> {
    let in_this_file = |error: Error| error.into_usage().in_file(&*entry.full_name());
    let json = entry.text(MAX_MANIFEST_BYTES).map_err(in_this_file)?;
    let manifest = Manifest::parse(&json).map_err(in_this_file)?;
    // The text may be large, and is not needed while the index is built.
    drop(json);
    IndexedManifest::new(manifest, &entry.full_path())
}
