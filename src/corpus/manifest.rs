//! `PATH.manifest.json`: what a dataset holds, and how to make it again.
//!
//! This is a stored format. Fields may be added; every version written must stay readable.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::jobs::check::Compare;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::Error;
use crate::model::format::FormatSpec;
use crate::model::text::escape_path;
use crate::output::checksum::Checksum;

pub(crate) const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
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
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ProblemRecord {
    /// The whole text of the format's file.
    pub format_file: String,
    pub bounds: Bounds,
    pub time_limit_seconds: f64,
    pub memory_bytes: u64,
    pub compare: Compare,
    pub subtasks: Vec<Subtask>,
}

#[derive(Debug, Serialize, Deserialize)]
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
    pub output: FileRecord,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    pub path: String,
    pub bytes: u64,
    pub sha256: String,
}

impl FileRecord {
    pub fn of(path: &str, bytes: &[u8]) -> Self {
        Self { path: path.to_owned(), bytes: bytes.len() as u64, sha256: Checksum::of(bytes) }
    }
}

impl Manifest {
    /// Where the manifest of the dataset at `path` is kept.
    pub fn path_for(path: &Path) -> Option<PathBuf> {
        let named =
            if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().ok()? };
        let mut name = named.file_name()?.to_owned();
        name.push(".manifest.json");
        Some(named.with_file_name(name))
    }

    /// The manifest of the dataset at `path`, if it has one.
    pub fn beside(path: &Path) -> Result<Option<Self>, Error> {
        let Some(path) = Self::path_for(path) else { return Ok(None) };
        let manifest = match path.metadata().and_then(|found| {
            if found.is_file() {
                std::fs::read(&path)
            } else {
                Err(std::io::Error::other("it is not a regular file"))
            }
        }) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", cause)),
            Ok(json) => Self::parse(&json).map(Some),
        };
        manifest.map_err(|error| error.in_file(&*escape_path(&path)))
    }

    pub fn stated_format(&self) -> Result<Option<FormatSpec>, Error> {
        let format = self
            .problem
            .as_ref()
            .map(|problem| FormatSpec::from_toml(&self.format, &problem.format_file));
        format.transpose().map_err(|error| error.in_file("the manifest's format"))
    }

    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let foreign = |cause| {
            Error::usage(format_args!(
                "this is not a fieldsweep manifest: {}",
                crate::model::text::escape(format!("{cause}").as_bytes())
            ))
        };
        match serde_json::from_slice::<Versioned>(json).map_err(foreign)?.format_version {
            FORMAT_VERSION => serde_json::from_slice(json).map_err(foreign),
            other => Err(Error::usage(format_args!(
                "found manifest version {other}, expected {FORMAT_VERSION}; a newer fieldsweep may read it"
            ))),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &FileRecord> {
        self.tests.iter().flat_map(|test| [&test.input, &test.output]).chain(&self.other_files)
    }
}
