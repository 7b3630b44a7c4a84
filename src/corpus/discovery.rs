//! Finding the manifests that describe a set of tests.
//!
//! The manifest of a folder lies at its top or beside it, and that of an archive at its top or
//! beside the archive. A set that is a part of such a folder, even one file, has that folder's
//! manifest. A set that holds such folders has the manifest of each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::documents;
use super::entry::Entry;
use super::files::SortedFiles;
use super::index::{IndexedManifest, PlacedManifest};
use super::manifest::{MAX_MANIFEST_BYTES, Manifest, NAME_AT_TOP, SUFFIX_BESIDE};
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
}

pub(super) struct ManifestFinder {
    /// The manifest that the user names, which takes the place of every other.
    named: Option<Arc<IndexedManifest>>,
    /// What has been found for each folder, since thousands of files in it may be named one by one.
    around_folders: HashMap<PathBuf, Option<PlacedManifest>>,
}

impl ManifestFinder {
    pub fn new(named: Option<&Path>) -> Result<Self, Error> {
        let named = named.map(IndexedManifest::open).transpose()?;
        Ok(Self { named, around_folders: HashMap::new() })
    }

    /// The manifests of the set at `top`. Where several describe a file, the first of them holds.
    pub fn find(
        &mut self,
        top: &Path,
        storage: Storage,
        files: &SortedFiles,
    ) -> Result<Vec<PlacedManifest>, Error> {
        let folder = if storage == Storage::SingleFile { folder_of(top) } else { top };
        if let Some(named) = &self.named {
            return Ok(vec![place_named(named, folder, files)]);
        }
        let mut found = manifests_within(files)?;
        let is_all_described = found.iter().any(|placed| placed.within_set.is_empty());
        if is_all_described || top.as_os_str() == "-" {
            return Ok(found);
        }
        let outer = match storage {
            Storage::Archive => {
                manifest_beside(top)?.map(|index| place_by_names(index, &[], files))
            }
            Storage::Folder | Storage::SingleFile => self.manifest_around(folder)?,
        };
        if let Some(mut outer) = outer {
            if storage == Storage::Folder && outer.within_manifest.is_empty() {
                // An archive may have been unpacked into a folder of its own within this one.
                outer = place_by_names(outer.index, &[], files);
            }
            if found.iter().all(|inner| inner.within_set != outer.within_set) {
                found.push(outer);
            }
        }
        Ok(found)
    }

    fn manifest_around(&mut self, folder: &Path) -> Result<Option<PlacedManifest>, Error> {
        if let Some(known) = self.around_folders.get(folder) {
            return Ok(known.clone());
        }
        let found = nearest_manifest(folder)?;
        self.around_folders.insert(folder.to_owned(), found.clone());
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
        if let Some(index) = manifest_of_folder(above)? {
            let within_manifest = folder_prefix(real_folder.strip_prefix(above).unwrap_or(above));
            return Ok(Some(PlacedManifest { within_manifest, ..PlacedManifest::at_top(index) }));
        }
    }
    Ok(None)
}

fn manifest_of_folder(folder: &Path) -> Result<Option<Arc<IndexedManifest>>, Error> {
    match open_if_there(&folder.join(NAME_AT_TOP))? {
        Some(at_top) => Ok(Some(at_top)),
        None => manifest_beside(folder),
    }
}

fn manifest_beside(path: &Path) -> Result<Option<Arc<IndexedManifest>>, Error> {
    match Manifest::path_for(path) {
        Some(beside) => open_if_there(&beside),
        None => Ok(None),
    }
}

fn open_if_there(path: &Path) -> Result<Option<Arc<IndexedManifest>>, Error> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    IndexedManifest::open(path).map(Some)
}

/// The manifests that lie among the files of a set, those of the deepest folders first.
fn manifests_within(files: &SortedFiles) -> Result<Vec<PlacedManifest>, Error> {
    let mut at_top = Vec::new();
    let mut beside = Vec::new();
    for entry in &files.unused {
        if let Some(folder) = entry.path.strip_suffix(NAME_AT_TOP.as_bytes())
            && (folder.is_empty() || folder.ends_with(b"/"))
        {
            at_top.push(PlacedManifest { within_set: folder.to_vec(), ..read_entry(entry)? });
        } else if let Some(described) = entry.path.strip_suffix(SUFFIX_BESIDE.as_bytes()) {
            let within_set = [described, b"/"].concat();
            if files.entries().any(|file| file.path.starts_with(&within_set)) {
                let within_manifest = document_folder(files, described);
                beside.push(PlacedManifest { within_set, within_manifest, ..read_entry(entry)? });
            }
        }
    }
    // The sort is stable, so a manifest at the top of a folder wins over one beside it.
    let mut found = [at_top, beside].concat();
    found.sort_by(|a, b| b.within_set.cmp(&a.within_set));
    found.dedup_by(|later, earlier| later.within_set == earlier.within_set);
    Ok(found)
}

/// If the file at `path` is a document, the folder in which its manifest lists its tests.
fn document_folder(files: &SortedFiles, path: &[u8]) -> Vec<u8> {
    let document = files.documents.iter().find(|document| document.path == path);
    let name = document.and_then(|document| documents::name_in_manifest(&document.full_path()));
    name.map(|name| folder_prefix(name.as_ref())).unwrap_or_default()
}

fn read_entry(entry: &Entry) -> Result<PlacedManifest, Error> {
    let manifest = entry.text(MAX_MANIFEST_BYTES).and_then(|json| Manifest::parse(&json));
    let manifest = manifest.map_err(|error| error.into_usage().in_file(&*entry.full_name()))?;
    IndexedManifest::new(manifest, &entry.full_path()).map(PlacedManifest::at_top)
}

/// Places the manifest that the user names. If it lies where it was written, that settles which of
/// its folders the set is. Otherwise only the names of the tests can.
fn place_named(index: &Arc<IndexedManifest>, folder: &Path, files: &SortedFiles) -> PlacedManifest {
    let real_folder = folder.canonicalize().unwrap_or_default();
    if let Some(described) = described_folder(&index.path)
        && let Ok(within) = real_folder.strip_prefix(described)
    {
        let within_manifest = folder_prefix(within);
        let placed = PlacedManifest { within_manifest, ..PlacedManifest::at_top(index.clone()) };
        if count_listed(&placed, files) > 0 {
            return placed;
        }
    }
    let names: Vec<_> = real_folder.iter().skip(1).collect();
    let endings: Vec<Vec<u8>> = (0..names.len())
        .rev()
        .map(|first| folder_prefix(&names[first..].iter().collect::<PathBuf>()))
        .collect();
    place_by_names(index.clone(), &endings, files)
}

/// The folder that the manifest at `path` describes, if it still lies there.
fn described_folder(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let folder = if name == NAME_AT_TOP {
        folder_of(path).to_owned()
    } else {
        path.with_file_name(name.strip_suffix(SUFFIX_BESIDE)?)
    };
    folder.canonicalize().ok()
}

/// The placing under which the manifest lists the most tests. The set may be the manifest's folder,
/// may have all its files in one subfolder, or may be any of `folders_of_manifest`. Of several that
/// list as many, the last wins.
fn place_by_names(
    index: Arc<IndexedManifest>,
    folders_of_manifest: &[Vec<u8>],
    files: &SortedFiles,
) -> PlacedManifest {
    let at_top = PlacedManifest::at_top(index);
    let in_subfolder =
        PlacedManifest { within_set: files.common_folder().to_vec(), ..at_top.clone() };
    let mut candidates = vec![in_subfolder, at_top.clone()];
    for folder in folders_of_manifest {
        candidates.push(PlacedManifest { within_manifest: folder.clone(), ..at_top.clone() });
    }
    let best = candidates.into_iter().max_by_key(|placed| count_listed(placed, files));
    best.filter(|best| count_listed(best, files) > 0).unwrap_or(at_top)
}

fn count_listed(placed: &PlacedManifest, files: &SortedFiles) -> usize {
    files.tests.iter().filter(|test| placed.record_of(&test.input.path).is_some()).count()
}

/// A relative folder as the start of a path in a set: each of its names, followed by `/`.
fn folder_prefix(folder: &Path) -> Vec<u8> {
    let mut prefix = Vec::new();
    for name in folder {
        prefix.extend(name.as_encoded_bytes());
        prefix.push(b'/');
    }
    prefix
}
