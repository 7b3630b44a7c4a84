//! The manifest: what a dataset or a recipe's folder holds, and how to make it again.
//!
//! This is a stored format. Fields may be added; every version written must stay readable.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use base64::prelude::BASE64_STANDARD;
use base64::{DecodeError, Engine};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::checksum::Checksum;
use crate::jobs::check::Compare;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::Error;
use crate::model::named_files::NamedFiles;
use crate::model::text::{escape, escape_path};
use crate::model::words::Words;

pub(crate) const FORMAT_VERSION: u32 = 1;
/// The name of a manifest that lies within its folder or archive.
pub(crate) const NAME_AT_TOP: &str = "fieldsweep.manifest.json";
/// What the name of a manifest adds to that of the folder or archive that it lies beside.
pub(crate) const SUFFIX_BESIDE: &str = ".manifest.json";
/// The file in which a recipe records its tests while it runs.
pub(crate) const JOURNAL_NAME: &str = "fieldsweep.journal";
/// What a recipe's manifest has in place of a judge's name.
pub(crate) const RECIPE_LAYOUT: &str = "recipe";
pub(super) const MAX_MANIFEST_BYTES: usize = 1 << 30;

/// The contents of a manifest file. Its paths start at the top of the set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format_version: u32,
    /// Running `command` with this version of fieldsweep makes the same bytes.
    pub fieldsweep_version: String,
    pub command: String,
    /// The name of the format. For a recipe, it is that of the first test.
    pub format: String,
    /// The judge whose layout the files have, or [`RECIPE_LAYOUT`].
    pub layout: String,
    /// A recipe's manifest has none, and neither have some stored manifests of datasets.
    #[serde(default)]
    pub problem: Option<ProblemRecord>,
    pub tests: Vec<TestRecord>,
    /// The files that belong to no test, such as a config or a statement.
    pub other_files: Vec<FileRecord>,
    /// A file that was written next to the dataset, such as the `init.yml` beside a zip for DMOJ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_beside: Option<FileRecord>,
    /// The inputs that a recipe asks for, and that no run has got to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<String>,
    /// The place of each of those among all the tests of the recipe, counted from 1. Some stored
    /// manifests lack these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished_numbers: Vec<usize>,
    /// If the last run was asked for one part of a recipe that is still unfinished, this is its
    /// `K/N`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// The tests that have left a recipe but not its folder. They keep their formats.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_tests: Vec<TestRecord>,
    /// The checksum of the JSON without this key. It is only written, and never read.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub manifest_sha256: Option<String>,
}

/// The problem that a dataset was made for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProblemRecord {
    /// The whole text of the format's file.
    pub format_file: String,
    pub bounds: Bounds,
    pub time_limit_seconds: f64,
    pub memory_bytes: u64,
    pub compare: Compare,
    pub subtasks: Vec<Subtask>,
    /// Some subtask needs another, and the layout's judge scores it without regard to that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignores_dependencies: bool,
    /// The files that a program reads and writes.
    #[serde(default, skip_serializing_if = "NamedFiles::is_empty")]
    pub files: NamedFiles,
    /// The limit on the size of an input, if the setter gave one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_bytes: Option<u64>,
    /// Some stored manifests lack this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub presentation: Option<PresentationRecord>,
}

/// All that the setter gave for the problem's statement and package, so that both can be made again
/// for another judge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PresentationRecord {
    /// The tag of the statement's language.
    pub lang: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
    #[serde(default, skip_serializing_if = "Words::is_empty")]
    pub words: Words,
    /// The input of each of the setter's own samples.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<String>,
    /// The names of the setter's solutions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub solutions: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub story: Option<StoryRecord>,
    /// The setter's own statement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pdf: Option<Base64Bytes>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoryRecord {
    pub markdown: String,
    /// Each picture, by the path that the Markdown gives it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pictures: BTreeMap<String, Base64Bytes>,
}

/// The bytes of a file, which are stored as Base64.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Base64Bytes(pub Bytes);

impl TryFrom<String> for Base64Bytes {
    type Error = DecodeError;

    fn try_from(text: String) -> Result<Self, DecodeError> {
        Ok(Self(BASE64_STANDARD.decode(text)?.into()))
    }
}

impl From<Base64Bytes> for String {
    fn from(bytes: Base64Bytes) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

/// What a manifest says of one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TestRecord {
    pub name: String,
    pub purpose: String,
    /// The numbers of the subtasks that the test is in, counted from 1.
    #[serde(default)]
    pub subtasks: Vec<usize>,
    /// What the test earns by itself, on a judge without subtasks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<u32>,
    pub input: FileRecord,
    /// The test's answer. A recipe may ask for no answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<FileRecord>,
    /// In place of `output`, what the answer is if a recipe asks for it not to be stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unstored_output: Option<TextRecord>,
    /// Only a test of a recipe has these keys.
    #[serde(flatten)]
    pub generated: Option<GenerationRecord>,
}

impl TestRecord {
    /// The input, and then any answer.
    pub fn files(&self) -> impl Iterator<Item = &FileRecord> {
        [&self.input].into_iter().chain(&self.output)
    }
}

/// How a test of a recipe was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GenerationRecord {
    /// The command that gives the same input.
    pub command: String,
    /// The name of the test's format.
    pub format: String,
    /// The whole text of that format's file.
    pub format_file: String,
    /// With `max_cols`, the largest size of a field that the command may generate.
    pub max_rows: u64,
    pub max_cols: usize,
    pub is_one_field: bool,
}

/// The length and checksum of a file, as it is stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    pub path: String,
    pub bytes: u64,
    pub sha256: String,
}

/// The length and checksum of a text that is not stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TextRecord {
    pub bytes: u64,
    pub sha256: String,
}

impl From<Checksum> for TextRecord {
    fn from(checksum: Checksum) -> Self {
        Self { bytes: checksum.len, sha256: checksum.hex() }
    }
}

/// The one key that every version of the manifest has. It is read before the others.
#[derive(Deserialize)]
struct Versioned {
    format_version: u32,
}

impl Manifest {
    /// The path of a manifest that lies beside the dataset at `path`.
    pub fn path_beside(path: &Path) -> Option<PathBuf> {
        // A path such as `.` or `..` does not end in the folder's name.
        let dataset =
            if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().ok()? };
        let mut name = dataset.file_name()?.to_owned();
        name.push(SUFFIX_BESIDE);
        Some(dataset.with_file_name(name))
    }

    /// Opens the manifest that lies beside the dataset at `path`, if there is one.
    pub fn open_beside(path: &Path) -> Result<Option<Self>, Error> {
        match Self::path_beside(path) {
            Some(beside) if beside.exists() => Self::open(&beside).map(Some),
            _ => Ok(None),
        }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let manifest = match read_regular_file(path) {
            Ok(json) => Self::parse(&json),
            Err(cause) => Err(Error::io("read", cause)),
        };
        manifest.map_err(|error| error.in_file(&*escape_path(path)))
    }

    /// Parses JSON, which may start with a byte order mark. It fails for an unknown version.
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        let (json, _encoding, _has_errors) = encoding_rs::UTF_8.decode(json);
        let Versioned { format_version } = serde_json::from_str(&json).map_err(not_a_manifest)?;
        if format_version != FORMAT_VERSION {
            return Err(Error::usage(format_args!(
                "found manifest version {format_version}, expected {FORMAT_VERSION}; \
                 a newer fieldsweep may read it"
            )));
        }
        serde_json::from_str(&json).map_err(not_a_manifest)
    }

    pub fn to_json(&self) -> Result<String, Error> {
        let json =
            serde_json::to_string_pretty(self).map_err(|cause| Error::write(cause.into()))?;
        Ok(json + "\n")
    }

    /// The JSON with its own checksum as the last key. From that, a later run can tell whether the
    /// file has been edited.
    pub fn into_json_with_checksum(mut self) -> Result<String, Error> {
        self.manifest_sha256 = None;
        let checksum = Checksum::of(self.to_json()?.as_bytes());
        self.manifest_sha256 = Some(checksum);
        self.to_json()
    }

    /// Whether the file at `path` is just as [`Self::into_json_with_checksum`] wrote it.
    pub fn is_unchanged(path: &Path) -> bool {
        let Ok(manifest) = Self::open(path) else { return false };
        let Ok(expected) = manifest.into_json_with_checksum() else { return false };
        fs::read_to_string(path).is_ok_and(|text| text == expected)
    }

    pub fn is_of_recipe(&self) -> bool {
        self.layout == RECIPE_LAYOUT
    }

    /// The paths of the inputs, with each unfinished one in its place among the others. One whose
    /// place is not recorded is left out.
    pub fn inputs_in_order(&self) -> Vec<&str> {
        let mut finished = self.tests.iter().map(|test| test.input.path.as_str());
        let mut inputs = Vec::new();
        for (path, number) in self.unfinished.iter().zip(&self.unfinished_numbers) {
            let finished_before = number.saturating_sub(inputs.len() + 1);
            inputs.extend(finished.by_ref().take(finished_before));
            inputs.push(path.as_str());
        }
        inputs.extend(finished);
        inputs
    }

    /// Every file that the set should hold.
    pub fn files(&self) -> impl Iterator<Item = &FileRecord> {
        self.tests.iter().flat_map(TestRecord::files).chain(&self.other_files)
    }
}

/// Refuses anything but a regular file, since reading a pipe could block for ever.
fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    fs::read(path)
}

fn not_a_manifest(cause: serde_json::Error) -> Error {
    let reason = escape(cause.to_string().as_bytes());
    let line = cause.line().max(1) as u64;
    Error::usage(format!("this is not a fieldsweep manifest: {reason}")).on_line(line)
}
