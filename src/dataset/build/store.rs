//! Putting a dataset on disk, whole or not at all, and never over anything that it did not write.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use super::manifest::Manifest;
use crate::dataset::test_set::{self, Links};
use crate::error::Error;
use crate::io::compression::{Compression, names_other_packing};
use crate::io::output::Staged;
use crate::text::escape_path;

pub(super) struct DataFile {
    /// Made of plain names only, with `/` between folders.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// The same files always give the same bytes.
pub(super) fn zip(files: &[DataFile]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(zip::CompressionMethod::Deflated)
        .compression_level(Some(4))
        .last_modified_time(zip::DateTime::DEFAULT)
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        zip.start_file(&file.path, options)?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// A place that a dataset may be written to.
pub(crate) struct Destination {
    pub path: PathBuf,
    pub manifest: PathBuf,
    force: bool,
}

impl Destination {
    pub fn new(path: &Path, force: bool) -> Result<Self, Error> {
        let Some(name) = path.file_name().filter(|_| path.as_os_str() != "-") else {
            return Err(Error::usage("-o: expected the name of a new folder or zip"));
        };
        let mut manifest = name.to_owned();
        manifest.push(".manifest.json");
        let destination = Self {
            path: path.with_file_name(name),
            manifest: path.with_file_name(manifest),
            force,
        };
        if !destination.is_zip()
            && (names_other_packing(path) || Compression::of_name(path).is_some())
        {
            let error = Error::usage("the name promises a kind of file that is not written");
            return Err(error
                .in_file(&*escape_path(path))
                .with_help("a dataset is a folder or a .zip"));
        }
        destination.check_replaceable().map(|()| destination)
    }

    pub(super) fn is_zip(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    fn check_replaceable(&self) -> Result<(), Error> {
        let refusal = |why: &str| Error::usage(why).in_file(&*escape_path(&self.path));
        let manifest = match fs::read(&self.manifest) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", cause)),
            Ok(json) => Manifest::parse(&json).map(Some),
        };
        let manifest = manifest.map_err(|error| error.in_file(&*escape_path(&self.manifest)))?;
        if !self.path.exists() {
            return Ok(());
        } else if !(if self.is_zip() { self.path.is_file() } else { self.path.is_dir() }) {
            return Err(refusal("it exists, and is not a dataset"));
        }
        let records: HashMap<&[u8], &str> = manifest
            .iter()
            .flat_map(Manifest::files)
            .map(|record| (record.path.as_bytes(), &*record.sha256))
            .collect();
        let entries = test_set::list(&self.path, Links::Keep)?
            .ok_or_else(|| refusal("it exists, and is not a dataset"))?;
        for entry in &entries {
            let why = match records.get(&entry.path[..]) {
                None if manifest.is_none() => {
                    "fieldsweep did not write, since there is no manifest beside it"
                }
                None => "its manifest does not list",
                Some(&sum) if entry.checksum()?.as_deref() != Some(sum) => {
                    "has changed since its manifest was written"
                }
                Some(_) => continue,
            };
            let error = refusal(&format!("it holds {}, which {why}", entry.name()));
            return Err(error.with_help("move that file away, or write somewhere else"));
        }
        // Only now is it known that --force would work.
        if self.force { Ok(()) } else { Err(refusal("it exists; --force replaces it")) }
    }

    /// `zipped` is the zip of `files`, where that is what is to be written.
    pub(super) fn write(
        &self,
        files: &[DataFile],
        zipped: Option<&[u8]>,
        manifest: &[u8],
    ) -> Result<(), Error> {
        // Making the tests took time.
        self.check_replaceable()?;
        let stage = |path: &Path, bytes: Option<&[u8]>| {
            let staged = match bytes {
                Some(bytes) => Staged::file(path)
                    .and_then(|(mut file, staged)| file.write_all(bytes).map(|()| staged)),
                None => Staged::folder(path, files.iter().map(|file| (&*file.path, &*file.bytes))),
            };
            staged.map_err(|cause| Error::io("write", cause).in_file(&*escape_path(path)))
        };
        Staged::commit(&[stage(&self.manifest, Some(manifest))?, stage(&self.path, zipped)?])
    }
}
