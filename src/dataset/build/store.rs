//! Putting a dataset on disk, whole or not at all, and never over anything that it did not write.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use super::manifest::Manifest;
use crate::dataset::test_set::Entry;
use crate::error::Error;
use crate::io::cleanup::{self, Litter, Made, Sweeper};
use crate::io::output::{Staged, TEMPORARY_PREFIX, folder_of, follow_links};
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
        destination.check_replaceable().map(|()| destination)
    }

    pub(super) fn is_zip(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    fn check_replaceable(&self) -> Result<(), Error> {
        let refusal = |why: &str| Error::usage(why).in_file(&*escape_path(&self.path));
        if self.path.exists() && !self.force {
            return Err(refusal("it exists; --force replaces it"));
        }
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
        for entry in Entry::list(&self.path, false)? {
            let record =
                manifest.iter().flat_map(Manifest::files).find(|record| record.path == entry.path);
            let why = match record.filter(|_| entry.is_regular()) {
                None => "its manifest does not list",
                Some(record) if record.sha256 != entry.checksum()? => {
                    "has changed since its manifest was written"
                }
                Some(_) => continue,
            };
            let error = refusal(&format!("it holds {}, which {why}", entry.name()));
            return Err(error.with_help("move that file away, or write somewhere else"));
        }
        Ok(())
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
        let stage = |path: &Path, bytes: &[u8]| {
            Staged::create(path)
                .and_then(|(mut file, staged)| file.write_all(bytes).map(|()| staged))
        };
        let write = || {
            let manifest = stage(&self.manifest, manifest)?;
            if let Some(zipped) = zipped {
                let zip = stage(&self.path, zipped)?;
                cleanup::uninterrupted(|| zip.put_in_place().and_then(|()| manifest.put_in_place()))
            } else {
                let folder = StagedFolder::create(&self.path, files)?;
                cleanup::uninterrupted(|| {
                    folder.put_in_place().and_then(|()| manifest.put_in_place())
                })
            }
        };
        write().map_err(|cause| Error::io("write", cause).in_file(&*escape_path(&self.path)))
    }
}

/// A new folder in a temporary one beside its target. The old folder ends up there, and goes with it.
struct StagedFolder {
    temporary: PathBuf,
    target: PathBuf,
    _sweeper: Sweeper,
}

impl StagedFolder {
    fn create(path: &Path, files: &[DataFile]) -> io::Result<Self> {
        let target = follow_links(path)?;
        let (temporary, _sweeper) = Sweeper::watch(|| {
            let value = tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .tempdir_in(folder_of(&target))?
                .keep();
            Ok(Made { litter: Litter::Folder(value.clone()), value })
        })?;
        let new = temporary.join("new");
        for file in files {
            let path = new.join(&file.path);
            // Otherwise a folder could be made again just after a signal has swept it away.
            cleanup::uninterrupted(|| {
                fs::create_dir_all(folder_of(&path)).and_then(|()| fs::File::create(&path))
            })?
            .write_all(&file.bytes)?;
        }
        if let Ok(old) = target.metadata() {
            fs::set_permissions(&new, old.permissions())?;
        }
        Ok(Self { temporary, target, _sweeper })
    }

    fn put_in_place(&self) -> io::Result<()> {
        let (new, old) = (self.temporary.join("new"), self.temporary.join("old"));
        if !self.target.exists() {
            return fs::rename(new, &self.target);
        }
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, &new, CWD, &self.target, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        fs::rename(&self.target, &old)?;
        fs::rename(new, &self.target).inspect_err(|_| drop(fs::rename(old, &self.target)))
    }
}
