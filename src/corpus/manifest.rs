//! The manifest: what a dataset or a recipe's folder holds, and how to make it again.
//!
//! This is a stored format. Fields may be added; every version written must stay readable.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::checksum::Checksum;
use crate::jobs::check::Compare;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::Error;
use crate::model::text::{escape, escape_path};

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format_version: u32,
    /// The release that, with `command`, makes the same bytes.
    pub fieldsweep_version: String,
    pub command: String,
    pub format: String,
    pub layout: String,
    /// How the set was meant. The first release did not write this.
    #[serde(default)]
    pub problem: Option<ProblemRecord>,
    pub tests: Vec<TestRecord>,
    pub other_files: Vec<FileRecord>,
    /// A file that was written next to the dataset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_beside: Option<FileRecord>,
    /// The inputs that a recipe asks for, and that an interrupted run did not get to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<String>,
    /// The tests that have left a recipe but not its folder. They keep their formats.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_tests: Vec<TestRecord>,
    /// The checksum of the JSON without this key. It is only written, and never read.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub manifest_sha256: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProblemRecord {
    /// The whole text of the format's file.
    pub format_file: String,
    pub bounds: Bounds,
    pub time_limit_seconds: f64,
    pub memory_bytes: u64,
    pub compare: Compare,
    pub subtasks: Vec<Subtask>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TestRecord {
    pub name: String,
    pub purpose: String,
    /// Numbered from 1.
    #[serde(default)]
    pub subtasks: Vec<usize>,
    /// What it earns by itself, on a judge without subtasks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<u32>,
    pub input: FileRecord,
    /// A recipe may ask for no answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<FileRecord>,
    #[serde(flatten)]
    pub generated: Option<Origin>,
}

/// How a test of a recipe was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The command that gives the same input.
    pub command: String,
    /// The name of its format, and the whole text of that format's file.
    pub format: String,
    pub format_file: String,
    pub max_rows: u64,
    pub max_cols: usize,
    pub is_one_field: bool,
}

impl TestRecord {
    pub fn files(&self) -> impl Iterator<Item = &FileRecord> {
        [&self.input].into_iter().chain(&self.output)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    pub path: String,
    pub bytes: u64,
    pub sha256: String,
}

impl Manifest {
    /// Where the manifest of the dataset at `path` is kept.
    pub fn path_for(path: &Path) -> Option<PathBuf> {
        let named =
            if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().ok()? };
        let mut name = named.file_name()?.to_owned();
        name.push(SUFFIX_BESIDE);
        Some(named.with_file_name(name))
    }

    /// The manifest of the dataset at `path`, if it has one.
    pub fn beside(path: &Path) -> Result<Option<Self>, Error> {
        Self::path_for(path).filter(|path| path.exists()).map(|path| Self::open(&path)).transpose()
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let read = |found: std::fs::Metadata| match found.is_file() {
            true => std::fs::read(path),
            false => Err(std::io::Error::other("it is not a regular file")),
        };
        let json = path.metadata().and_then(read).map_err(|cause| Error::io("read", cause));
        json.and_then(|json| Self::parse(&json)).map_err(|error| error.in_file(&*escape_path(path)))
    }

    pub fn to_json(&self) -> Result<String, Error> {
        serde_json::to_string_pretty(self)
            .map(|json| json + "\n")
            .map_err(|cause| Error::write(cause.into()))
    }

    /// The JSON with its own checksum as a last key, by which a later run knows that nobody has edited it.
    pub fn into_json_with_checksum(mut self) -> Result<String, Error> {
        self.manifest_sha256 = None;
        self.manifest_sha256 = Some(Checksum::of(self.to_json()?.as_bytes()));
        self.to_json()
    }

    /// Whether the file at `path` is just as [`Self::into_json_with_checksum`] wrote it.
    pub fn is_unchanged(path: &Path) -> bool {
        let written = Self::open(path).and_then(Self::into_json_with_checksum);
        written.is_ok_and(|written| std::fs::read_to_string(path).is_ok_and(|text| text == written))
    }

    pub fn is_of_recipe(&self) -> bool {
        self.layout == RECIPE_LAYOUT
    }

    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let foreign = |cause: serde_json::Error| {
            let message = format!(
                "this is not a fieldsweep manifest: {}",
                escape(cause.to_string().as_bytes())
            );
            Error::usage(message).on_line(cause.line().max(1) as u64)
        };
        let json = encoding_rs::UTF_8.decode(json).0;
        match serde_json::from_str::<Versioned>(&json).map_err(foreign)?.format_version {
            FORMAT_VERSION => serde_json::from_str(&json).map_err(foreign),
            other => Err(Error::usage(format_args!(
                "found manifest version {other}, expected {FORMAT_VERSION}; a newer fieldsweep may read it"
            ))),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &FileRecord> {
        self.tests.iter().flat_map(TestRecord::files).chain(&self.other_files)
    }
}
