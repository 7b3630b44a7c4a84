//! `PATH.manifest.json`: what a dataset holds, and how to make it again.
//!
//! This is a stored format. Fields may be added; every version written must stay readable.

use serde::{Deserialize, Serialize};

use crate::error::Error;

pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format_version: u32,
    /// The release that, with `command`, makes the same bytes.
    pub fieldsweep_version: String,
    pub command: String,
    pub format: String,
    pub layout: String,
    pub tests: Vec<TestRecord>,
    pub other_files: Vec<FileRecord>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TestRecord {
    pub name: String,
    pub purpose: String,
    pub input: FileRecord,
    pub output: FileRecord,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FileRecord {
    pub path: String,
    pub bytes: u64,
    pub sha256: String,
}

impl Manifest {
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let foreign = |cause| {
            Error::usage(format_args!(
                "this is not a fieldsweep manifest: {}",
                crate::text::escape(format!("{cause}").as_bytes())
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
