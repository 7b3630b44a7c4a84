//! A manifest, arranged so that what it says of a file can be looked up by the file's path.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest::{Manifest, Origin, TestRecord};
use super::shape::Shape;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::Format;
use crate::model::text::escape_path;

#[derive(Debug)]
pub(super) struct IndexedManifest {
    pub manifest: Manifest,
    /// Where it was read from, for messages.
    pub path: PathBuf,
    /// The index in `manifest.tests` of each input, by its [`key`].
    records: HashMap<Vec<u8>, usize>,
    /// The format of each input of a recipe, by its key.
    formats: HashMap<Vec<u8>, Format>,
    /// The format of each of a recipe's folders, for a test that somebody has added there.
    folder_formats: HashMap<Vec<u8>, Format>,
    /// What the manifest allows in each of its formats.
    shapes: HashMap<Format, Shape>,
    /// The format of all of a dataset. A recipe has none, since each of its tests has its own.
    dataset_format: Option<Format>,
    unfinished: HashSet<Vec<u8>>,
    other_files: HashSet<Vec<u8>>,
}

/// A path without `.gz` or `.zst`, so that an input is still known after it has been compressed or
/// decompressed.
pub(super) fn key(path: &[u8]) -> &[u8] {
    path.strip_suffix(b".gz").or_else(|| path.strip_suffix(b".zst")).unwrap_or(path)
}

fn folder_part(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).unwrap_or(0)]
}

impl IndexedManifest {
    pub fn open(path: &Path) -> Result<Arc<Self>, Error> {
        Self::new(Manifest::open(path)?, path)
    }

    pub fn new(manifest: Manifest, path: &Path) -> Result<Arc<Self>, Error> {
        let unfinished = manifest.unfinished.iter().map(|path| key(path.as_bytes()).to_vec());
        let mut indexed = Self {
            unfinished: unfinished.collect(),
            other_files: manifest.other_files.iter().map(|file| file.path.clone().into()).collect(),
            manifest,
            path: path.to_owned(),
            records: HashMap::new(),
            formats: HashMap::new(),
            folder_formats: HashMap::new(),
            shapes: HashMap::new(),
            dataset_format: None,
        };
        indexed.index_tests().map_err(|error| {
            let message = format!("its description of the problem is damaged: {}", error.message());
            Error::usage(message).in_file(&*escape_path(path))
        })?;
        Ok(Arc::new(indexed))
    }

    fn index_tests(&mut self) -> Result<(), Error> {
        let manifest = &self.manifest;
        for (index, test) in manifest.tests.iter().enumerate() {
            self.records.insert(key(test.input.path.as_bytes()).to_vec(), index);
        }
        if let Some(problem) = &manifest.problem {
            let format = Format::from_toml(&manifest.format, &problem.format_file)?;
            self.shapes.insert(format, Shape::of(format).with(problem.bounds)?);
            self.dataset_format = Some(format);
        } else if !manifest.is_of_recipe() {
            // The first release recorded only the name of a built-in format.
            self.dataset_format = Some(manifest.format.parse()?);
        }

        let mut parsed = HashMap::new();
        for test in manifest.former_tests.iter().chain(&manifest.tests) {
            let Some(origin) = &test.generated else { continue };
            let text = (&origin.format, &origin.format_file);
            let format = match parsed.get(&text) {
                Some(&format) => format,
                None => Format::from_toml(&origin.format, &origin.format_file)?,
            };
            parsed.insert(text, format);
            let path = test.input.path.as_bytes();
            self.formats.insert(key(path).to_vec(), format);
            self.folder_formats.insert(folder_part(path).to_vec(), format);
            widen(self.shapes.entry(format).or_insert_with(|| Shape::of(format)), origin);
        }
        Ok(())
    }

    /// The index in `manifest.tests` of the test whose input has this path.
    pub fn position_of(&self, path: &[u8]) -> Option<usize> {
        self.records.get(key(path)).copied()
    }

    pub fn format_of(&self, path: &[u8]) -> Option<Format> {
        let of_recipe =
            self.formats.get(key(path)).or_else(|| self.folder_formats.get(folder_part(path)));
        of_recipe.copied().or(self.dataset_format)
    }

    /// The format that all of its tests have, if they have one.
    pub fn only_format(&self) -> Option<Format> {
        if self.dataset_format.is_some() || self.shapes.len() != 1 {
            return self.dataset_format;
        }
        self.shapes.keys().next().copied()
    }

    /// Whether any of its tests is in a format that detection would take for another.
    pub fn has_undetectable_format(&self) -> bool {
        let is_detected =
            |format: &Format| Format::DETECTED.contains(format) || *format == Format::p2670();
        !self.shapes.keys().all(is_detected)
    }

    /// Whether it lists this file without a test, and so without a format.
    pub fn is_other_file(&self, path: &[u8]) -> bool {
        self.other_files.contains(path)
    }

    /// What it allows in a test of this format, if it says.
    pub fn shape_of(&self, format: Format) -> Option<Shape> {
        self.shapes.get(&format).copied()
    }

    /// Whether a recipe was stopped before it had recorded this input.
    pub fn is_unfinished(&self, path: &[u8]) -> bool {
        self.unfinished.contains(key(path))
    }
}

/// Widens the judge's own shape to hold all that a recipe asks for.
fn widen(shape: &mut Shape, origin: &Origin) {
    let rows = shape.limit.rows.max(origin.max_rows).min(Size::MAX.rows);
    let cols = shape.limit.cols.max(origin.max_cols).min(Size::MAX.cols);
    shape.limit = Size::new(rows, cols);
    if !origin.is_one_field {
        shape.max_fields = None;
    }
}

/// A manifest, with where its files lie in a set that has been opened. A file's path in the set and its
/// path in the manifest differ only in their prefixes. If the manifest of `all/c` lists `k/1.in`:
///
/// | What is opened | The file's path in the set | `prefix_in_set` | `prefix_in_manifest` |
/// | --- | --- | --- | --- |
/// | `all/c` | `k/1.in` | | |
/// | `all/c/k` | `1.in` | | `k/` |
/// | `all` | `c/k/1.in` | `c/` | |
/// | A folder with `x.in`, a link to that file | `x.in` | `x.in` | `k/1.in` |
#[derive(Clone, Debug)]
pub(super) struct PlacedManifest {
    pub index: Arc<IndexedManifest>,
    pub prefix_in_set: Vec<u8>,
    pub prefix_in_manifest: Vec<u8>,
}

impl PlacedManifest {
    pub fn at_top(index: Arc<IndexedManifest>) -> Self {
        Self { index, prefix_in_set: Vec::new(), prefix_in_manifest: Vec::new() }
    }

    /// Whether it describes only one input, which is a link to a test of another set.
    pub fn is_for_one_link(&self) -> bool {
        self.prefix_in_set.last().is_some_and(|&last| last != b'/')
    }

    pub fn manifest(&self) -> &Manifest {
        &self.index.manifest
    }

    /// What the manifest calls a file of the set, if that lies in the manifest's folder.
    pub fn path_in_manifest(&self, path_in_set: &[u8]) -> Option<Vec<u8>> {
        let rest = path_in_set.strip_prefix(&self.prefix_in_set[..])?;
        Some([&self.prefix_in_manifest, rest].concat())
    }

    /// What the set calls a file of the manifest, if that lies in the set's folder.
    pub fn path_in_set(&self, path_in_manifest: &str) -> Option<Vec<u8>> {
        let rest = path_in_manifest.as_bytes().strip_prefix(&self.prefix_in_manifest[..])?;
        Some([&self.prefix_in_set, rest].concat())
    }

    /// The record of the test whose input is this file of the set.
    pub fn record_of(&self, path_in_set: &[u8]) -> Option<&TestRecord> {
        let position = self.index.position_of(&self.path_in_manifest(path_in_set)?)?;
        self.manifest().tests.get(position)
    }
}
