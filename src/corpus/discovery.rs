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

use super::documents;
use super::entry::Entry;
use super::files::ClassifiedFiles;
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
        let describes_all = |placed: &PlacedManifest| placed.prefix_in_set.is_empty();
        if !found.iter().any(describes_all)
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
            Storage::SingleFile => self.manifest_around(folder_of(top)),
            Storage::Folder => match self.manifest_around(top)? {
                // An archive may have been unpacked into a folder of its own within this one.
                Some(own) if own.prefix_in_manifest.is_empty() => {
                    Ok(Some(place_by_names(own.index, &[], files)))
                }
                other => Ok(other),
            },
            Storage::Archive => {
                let mut index = manifest_beside(top)?;
                if index.is_none() && top.is_symlink() {
                    index = manifest_beside(&top.canonicalize().unwrap_or_default())?;
                }
                Ok(index.map(|index| place_by_names(index, &[], files)))
            }
        }
    }

    /// For each input that is a link to a test of another set, the manifest of that set. An input
    /// that one of the set's `own` manifests lists is left to that.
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
            let Ok(real) = input.full_path().canonicalize() else { continue };
            if let Some(mut placed) = self.manifest_around(folder_of(&real))? {
                placed.prefix_in_set.clone_from(&input.path);
                let name = real.file_name().unwrap_or_default();
                placed.prefix_in_manifest.extend(name.as_encoded_bytes());
                found.push(placed);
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
        let manifest = match manifest_of_folder(above) {
            // Other programs use names such as `app.manifest.json` too.
            Err(_) if has_foreign_manifest(above) => None,
            manifest => manifest?,
        };
        if let Some(index) = manifest {
            let prefix_in_manifest =
                folder_prefix(real_folder.strip_prefix(above).unwrap_or(above));
            return Ok(Some(PlacedManifest {
                prefix_in_manifest,
                ..PlacedManifest::at_top(index)
            }));
        }
    }
    Ok(None)
}

/// Whether all that could be the manifest of `folder` is sound JSON with none of a manifest's main keys.
fn has_foreign_manifest(folder: &Path) -> bool {
    let beside = Manifest::path_for(folder).filter(|path| path.is_file());
    let json = beside.and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
    let Ok(serde_json::Value::Object(keys)) = serde_json::from_slice(&json) else { return false };
    let has_own_key = keys.contains_key("format_version") || keys.contains_key("tests");
    !keys.is_empty() && !has_own_key && !folder.join(NAME_AT_TOP).exists()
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

/// The manifests that lie among the files of a set.
fn manifests_within(files: &ClassifiedFiles) -> Result<Vec<PlacedManifest>, Error> {
    let paths: LazyCell<BTreeSet<&[u8]>, _> =
        LazyCell::new(|| files.entries().map(|file| &file.path[..]).collect());
    let has_folder = |folder: &[u8]| {
        paths
            .range::<[u8], _>((Included(folder), Unbounded))
            .next()
            .is_some_and(|first| first.starts_with(folder))
    };
    let mut at_top = Vec::new();
    let mut beside = Vec::new();
    for entry in &files.unused {
        if let Some(folder) = entry.path.strip_suffix(NAME_AT_TOP.as_bytes())
            && (folder.is_empty() || folder.ends_with(b"/"))
        {
            at_top.push(PlacedManifest { prefix_in_set: folder.to_vec(), ..read_entry(entry)? });
        } else if let Some(described) = entry.path.strip_suffix(SUFFIX_BESIDE.as_bytes()) {
            let prefix_in_set = [described, b"/"].concat();
            if has_folder(&prefix_in_set) {
                let prefix_in_manifest = document_folder(files, described);
                beside.push(PlacedManifest {
                    prefix_in_set,
                    prefix_in_manifest,
                    ..read_entry(entry)?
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

/// If the file at `path` is a document, the folder in which its manifest lists its tests.
fn document_folder(files: &ClassifiedFiles, path: &[u8]) -> Vec<u8> {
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
fn place_named(
    index: &Arc<IndexedManifest>,
    folder: &Path,
    files: &ClassifiedFiles,
) -> PlacedManifest {
    let real_folder = folder.canonicalize().unwrap_or_default();
    if let Some(described) = described_folder(&index.path)
        && let Ok(within) = real_folder.strip_prefix(described)
    {
        let prefix_in_manifest = folder_prefix(within);
        let placed = PlacedManifest { prefix_in_manifest, ..PlacedManifest::at_top(index.clone()) };
        if count_listed(&placed, files) > 0 {
            return placed;
        }
    }
    // For `/home/c/k`, the set may be the manifest's `k/`, `c/k/` or `home/c/k/`.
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

/// Chooses the prefixes under which the manifest lists the most tests. The set may have all its files
/// in one subfolder, may be the manifest's own folder, or may be any of `folders_of_manifest`. A tie
/// goes to the later of these.
fn place_by_names(
    index: Arc<IndexedManifest>,
    folders_of_manifest: &[Vec<u8>],
    files: &ClassifiedFiles,
) -> PlacedManifest {
    let at_top = PlacedManifest::at_top(index);
    let in_subfolder =
        PlacedManifest { prefix_in_set: files.common_folder().to_vec(), ..at_top.clone() };
    let mut candidates = vec![in_subfolder, at_top.clone()];
    for folder in folders_of_manifest {
        candidates.push(PlacedManifest { prefix_in_manifest: folder.clone(), ..at_top.clone() });
    }
    let best = candidates.into_iter().max_by_key(|placed| count_listed(placed, files));
    best.filter(|best| count_listed(best, files) > 0).unwrap_or(at_top)
}

fn count_listed(placed: &PlacedManifest, files: &ClassifiedFiles) -> usize {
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
