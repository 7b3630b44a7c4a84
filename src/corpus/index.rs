//! A manifest, arranged so that what it says of a file can be looked up by the file's path.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest::{GenerationRecord, Manifest, TestRecord};
use super::shape::Shape;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::Format;
use crate::model::text::escape_path;

/// A manifest with hash maps of its files. Every path here is one that the manifest uses.
#[derive(Debug)]
pub(super) struct IndexedManifest {
    pub manifest: Manifest,
    /// The file that the manifest was read from.
    pub path: PathBuf,
    /// The index in `manifest.tests` of each input, by its [`lookup_key`].
    positions: HashMap<Vec<u8>, usize>,
    /// The format of each input of a recipe, by its lookup key.
    input_formats: HashMap<Vec<u8>, Format>,
    /// The format of each of a recipe's folders, for a test that somebody has added there.
    folder_formats: HashMap<Vec<u8>, Format>,
    /// What the manifest allows in each of its formats.
    shapes: HashMap<Format, Shape>,
    /// The format of all of a dataset. A recipe has none, since each of its tests has its own.
    dataset_format: Option<Format>,
    /// The lookup keys of `manifest.unfinished`.
    unfinished: HashSet<Vec<u8>>,
    /// The paths of `manifest.other_files`.
    other_files: HashSet<Vec<u8>>,
}

/// A path without `.gz` or `.zst`, so that an input is still found after it has been compressed or
/// decompressed.
pub(super) fn lookup_key(path: &[u8]) -> &[u8] {
    path.strip_suffix(b".gz").or_else(|| path.strip_suffix(b".zst")).unwrap_or(path)
}

/// The folder of a path, without a `/` at its end. It is empty for a file at the top.
fn folder_part(path: &[u8]) -> &[u8] {
    let last_slash = memchr::memrchr(b'/', path);
    &path[..last_slash.unwrap_or(0)]
}

impl IndexedManifest {
    pub fn open(path: &Path) -> Result<Arc<Self>, Error> {
        Self::new(Manifest::open(path)?, path)
    }

    /// Indexes a manifest that was read from `path`. It fails if a format or its bounds are
    /// invalid.
    pub fn new(manifest: Manifest, path: &Path) -> Result<Arc<Self>, Error> {
        let key_of = |path: &str| lookup_key(path.as_bytes()).to_vec();
        let input_keys = manifest.tests.iter().map(|test| key_of(&test.input.path));
        let mut indexed = Self {
            path: path.to_owned(),
            positions: input_keys.zip(0..).collect(),
            input_formats: HashMap::new(),
            folder_formats: HashMap::new(),
            shapes: HashMap::new(),
            dataset_format: None,
            unfinished: manifest.unfinished.iter().map(|path| key_of(path)).collect(),
            other_files: manifest.other_files.iter().map(|file| file.path.clone().into()).collect(),
            manifest,
        };

        let damaged = |error: Error| {
            let message = format!("its description of the problem is damaged: {}", error.message());
            Error::usage(message).in_file(&*escape_path(path))
        };
        indexed.index_dataset_format().map_err(damaged)?;
        indexed.index_recipe_formats().map_err(damaged)?;
        Ok(Arc::new(indexed))
    }

    fn index_dataset_format(&mut self) -> Result<(), Error> {
        let manifest = &self.manifest;
        if let Some(problem) = &manifest.problem {
            let format = Format::from_toml(&manifest.format, &problem.format_file)?;
            self.shapes.insert(format, Shape::of(format).with_bounds(problem.bounds)?);
            self.dataset_format = Some(format);
            for (subtask, number) in problem.subtasks.iter().zip(1..) {
                subtask.require_earlier_dependencies(number)?;
            }
        } else if !manifest.is_of_recipe() {
            // A dataset's manifest without `problem` has only the name of a built-in format.
            self.dataset_format = Some(manifest.format.parse()?);
        }
        Ok(())
    }

    fn index_recipe_formats(&mut self) -> Result<(), Error> {
        // Every test repeats the text of its format, which is too slow to parse each time.
        let mut parsed_formats = HashMap::new();
        for test in self.manifest.former_tests.iter().chain(&self.manifest.tests) {
            let Some(generated) = &test.generated else { continue };
            let name_and_text = (&generated.format, &generated.format_file);
            let format = match parsed_formats.get(&name_and_text) {
                Some(&format) => format,
                None => Format::from_toml(&generated.format, &generated.format_file)?,
            };
            parsed_formats.insert(name_and_text, format);

            let path = test.input.path.as_bytes();
            self.input_formats.insert(lookup_key(path).to_vec(), format);
            self.folder_formats.insert(folder_part(path).to_vec(), format);
            let shape = self.shapes.entry(format).or_insert_with(|| Shape::of(format));
            widen_to_allow(shape, generated);
        }
        Ok(())
    }

    /// The index in `manifest.tests` of the test whose input has this path.
    fn position_of(&self, path: &[u8]) -> Option<usize> {
        self.positions.get(lookup_key(path)).copied()
    }

    /// The format of the input at `path`, or else of its folder, or else of the whole dataset.
    pub fn format_of(&self, path: &[u8]) -> Option<Format> {
        let of_input = self.input_formats.get(lookup_key(path));
        let of_recipe = of_input.or_else(|| self.folder_formats.get(folder_part(path)));
        of_recipe.copied().or(self.dataset_format)
    }

    /// The format that all of the tests have, if they have the same one.
    pub fn only_format(&self) -> Option<Format> {
        if self.dataset_format.is_some() {
            return self.dataset_format;
        }
        if self.shapes.len() == 1 { self.shapes.keys().next().copied() } else { None }
    }

    /// Whether any test is in a format that detection would take for another.
    pub fn has_undetectable_format(&self) -> bool {
        // `p2670` is detected as `noip`, which gives the same answers.
        let is_detected =
            |format: &Format| Format::DETECTED.contains(format) || *format == Format::p2670();
        !self.shapes.keys().all(is_detected)
    }

    /// Whether the manifest lists this file outside any test, and so without a format.
    pub fn is_other_file(&self, path: &[u8]) -> bool {
        self.other_files.contains(path)
    }

    /// What the manifest allows in a test of this format, if it says.
    pub fn shape_of(&self, format: Format) -> Option<Shape> {
        self.shapes.get(&format).copied()
    }

    /// Whether a recipe was stopped before it had recorded this input.
    pub fn is_unfinished(&self, path: &[u8]) -> bool {
        self.unfinished.contains(lookup_key(path))
    }
}

/// Raises the limits of `shape` far enough to allow a test that a recipe has generated.
pub(super) fn widen_to_allow(shape: &mut Shape, generated: &GenerationRecord) {
    let rows = shape.max_size.rows.max(generated.max_rows).min(Size::MAX.rows);
    let cols = shape.max_size.cols.max(generated.max_cols).min(Size::MAX.cols);
    shape.max_size = Size::new(rows, cols);
    if !generated.is_one_field {
        shape.max_fields = None;
    }
}

/// A manifest, with where its files lie in a set that has been opened.
///
/// A file's path in the set and its path in the manifest differ only in their prefixes. If the
/// manifest of `all/c` lists `k/1.in`:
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
    /// Places a manifest that describes exactly the folder of the set.
    pub fn at_top(index: Arc<IndexedManifest>) -> Self {
        Self { index, prefix_in_set: Vec::new(), prefix_in_manifest: Vec::new() }
    }

    /// Places a manifest that describes a subfolder of the set.
    pub fn within_set(index: Arc<IndexedManifest>, prefix_in_set: Vec<u8>) -> Self {
        Self { index, prefix_in_set, prefix_in_manifest: Vec::new() }
    }

    /// Places a manifest for a set that is a subfolder of what the manifest describes.
    pub fn for_subfolder(index: Arc<IndexedManifest>, prefix_in_manifest: Vec<u8>) -> Self {
        Self { index, prefix_in_set: Vec::new(), prefix_in_manifest }
    }

    /// Whether this describes only one input, which is a link to a test of another set.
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

    /// The index among the manifest's tests of the one whose input is this file of the set.
    pub fn position_of(&self, path_in_set: &[u8]) -> Option<usize> {
        self.index.position_of(&self.path_in_manifest(path_in_set)?)
    }

    /// The record of the test whose input is this file of the set.
    pub fn record_of(&self, path_in_set: &[u8]) -> Option<&TestRecord> {
        self.manifest().tests.get(self.position_of(path_in_set)?)
    }
}
