//! Puts a dataset on disk, whole or not at all. The only files that it replaces are unchanged ones
//! of an earlier dataset.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use strum::VariantArray;

use super::dataset::Dataset;
use crate::compress::{Compression, Effort, names_other_packing};
use crate::corpus::manifest::Manifest;
use crate::corpus::{self, DMOJ_CONFIG_NAME, Entry, Links, documents};
use crate::dataset::layouts::{Container, DataFile, Layout};
use crate::model::error::{Advice, Error};
use crate::model::text::escape_path;
use crate::output::{
    ChosenFile, Endpoint, Ledger, Output, Overwrite, Staged, folder_of, in_the_way_error,
};

/// The place that a dataset is to be written to.
pub(super) struct Destination {
    /// The path as the user gave it, for messages.
    given: PathBuf,
    /// The same path without any slash at its end.
    path: PathBuf,
    pub container: Container,
    /// An earlier dataset may be replaced.
    force: bool,
}

impl Destination {
    /// Fails if `given` is not a name that a dataset in this layout can have.
    pub fn new(given: &Path, force: bool, layout: Layout) -> Result<Self, Error> {
        let name = match given.file_name() {
            Some(name) if given.as_os_str() != "-" => name,
            _ => return Err(refusal(given, "expected the name of a new folder or zip")),
        };
        let path = given.with_file_name(name);

        let container = if has_extension(&path, "zip") {
            zip_container(&path, name.to_string_lossy().into_owned())?
        } else if is_document_of(&path, layout) {
            Container::Document
        } else if names_other_kind_of_file(&path) {
            let error = refusal(given, "the name promises a kind of file that is not written");
            return Err(error.with_help(
                "a dataset is a folder or a .zip, or a .zjson for zerojudge, or a .xml for hustoj",
            ));
        } else {
            Container::Folder
        };
        Ok(Self { given: given.to_owned(), path, container, force })
    }

    /// Fails if writing here would change the tests at `source`, which are being read.
    pub fn require_apart_from(&self, source: &Path) -> Result<(), Error> {
        if let Ok(source) = real_path(source)
            && let Ok(target) = real_path(&self.path)
            && (target.starts_with(&source) || source.starts_with(&target))
        {
            let error = refusal(&self.given, "it would change the files that its tests come from");
            return Err(error.with_help("write somewhere else"));
        }
        Ok(())
    }

    /// Checks that the dataset may be written, and tells `ledger` of each file that it will write
    /// or remove. The ledger refuses if one of them is an input of the same command.
    pub fn claim(&self, ledger: &Ledger) -> Result<(), Error> {
        let replaced = self.check_replaceable()?;
        for file in replaced.iter().filter_map(Entry::on_disk_path) {
            if file != self.path {
                ledger.record_removal(file)?;
            }
        }
        if let Some(manifest) = Manifest::path_beside(&self.path) {
            ledger.record_write_beside_report(Endpoint::Path(&manifest))?;
        }
        ledger.record_write_beside_report(Endpoint::Path(&self.path))
    }

    /// Fails unless all that is in the way may be replaced. Returns the files that would be.
    fn check_replaceable(&self) -> Result<Vec<Entry>, Error> {
        let manifest = Manifest::open_beside(&self.path)?;
        if !self.path.exists() {
            let manifest_file = self.manifest_file();
            if !manifest_file.may_be_written() {
                return Err(in_the_way_error(&[manifest_file.path]));
            }
            return Ok(Vec::new());
        }

        let Some(entries) = self.existing_files()? else {
            return Err(refusal(&self.path, "it exists, and is not a dataset"));
        };
        self.require_unchanged(&entries, manifest.as_ref())?;
        // This check is the last, so that the advice to force is given only if it would work.
        if !self.force {
            return Err(refusal(&self.path, "it exists").with_advice(Advice::Force));
        }
        Ok(entries)
    }

    /// Lists what is at the path. Returns `None` if it is not the expected kind of container.
    fn existing_files(&self) -> Result<Option<Vec<Entry>>, Error> {
        match &self.container {
            Container::Folder if self.path.is_dir() => corpus::list(&self.path, Links::Keep),
            Container::Zip { .. } if self.path.is_file() => corpus::list(&self.path, Links::Keep),
            Container::Document if self.path.is_file() => {
                let Some(name) = documents::name_in_manifest(&self.path) else { return Ok(None) };
                Ok(Some(vec![Entry::on_disk(name, &self.path)]))
            }
            _ => Ok(None),
        }
    }

    /// Fails unless `manifest` lists each of `entries` with the checksum that it has now.
    fn require_unchanged(
        &self,
        entries: &[Entry],
        manifest: Option<&Manifest>,
    ) -> Result<(), Error> {
        let mut checksums: HashMap<&[u8], &str> = HashMap::new();
        if let Some(manifest) = manifest {
            for record in manifest.files() {
                checksums.insert(record.path.as_bytes(), &record.sha256);
            }
        }

        for entry in entries {
            let why = match checksums.get(&entry.path[..]) {
                Some(&listed) if entry.checksum()?.as_deref() == Some(listed) => continue,
                Some(_) => "has changed since its manifest was written",
                None if manifest.is_some() => "its manifest does not list",
                None => "fieldsweep did not write, since there is no manifest beside it",
            };
            let error = refusal(&self.path, &format!("it holds {}, which {why}", entry.name()));
            return Err(error.with_help("move that file away, or write somewhere else"));
        }
        Ok(())
    }

    fn manifest_file(&self) -> ChosenFile {
        let path = Manifest::path_beside(&self.path).unwrap_or_default();
        let is_own = || Manifest::is_unchanged(&path);
        ChosenFile::inspect(path.clone(), Overwrite::from_force(self.force), is_own)
    }

    /// Inspects the file called `name` next to the zip. `force` does not apply to it, because it
    /// may belong to another dataset in the same folder.
    fn file_beside(&self, name: &str) -> Result<ChosenFile, Error> {
        let path = self.path.with_file_name(name);
        let recorded = recorded_checksum_beside(&self.path)?;
        let found = checksum_of_file(&path)?;
        let is_own = || recorded.is_some() && recorded == found;

        let file = ChosenFile::inspect(path, Overwrite::OnlyOwn, is_own);
        if !file.may_be_written() {
            return Err(refusal(&file.path, "it exists, and this dataset did not write it"));
        }
        Ok(file)
    }

    /// Writes the dataset, its manifest and any file beside it under temporary names, and then
    /// puts them all in place.
    pub fn write(&self, dataset: &Dataset, ledger: &Ledger) -> Result<(), Error> {
        // The files on disk may have changed while the tests were being made.
        self.check_replaceable()?;

        let mut staged = Vec::new();
        let manifest = dataset.manifest.clone().into_json_with_checksum()?;
        staged.extend(stage_bytes(&self.manifest_file(), manifest.as_bytes())?);

        if let Some(DataFile { path, content }) = &dataset.file_beside {
            let file = self.file_beside(path)?;
            ledger.record_write_beside_report(Endpoint::Path(&file.path))?;
            staged.extend(stage_bytes(&file, content.bytes())?);
        }

        let failed = |cause| Error::io("write", cause).in_file(&*escape_path(&self.path));
        staged.push(self.stage_container(dataset).map_err(failed)?);
        Staged::commit(&staged)
    }

    fn stage_container(&self, dataset: &Dataset) -> io::Result<Staged> {
        if let Some(mut zip) = dataset.zip.as_ref() {
            let (file, staged) = Staged::file(&self.path)?;
            zip.rewind()?;
            io::copy(&mut zip, &mut &*file)?;
            return Ok(staged);
        }

        if self.container == Container::Document
            && let Some(document) = dataset.files.first()
        {
            let (file, staged) = Staged::file(&self.path)?;
            document.content.write_to(&*file)?;
            return Ok(staged);
        }

        let files = dataset.files.iter().map(|file| {
            let fill = |output: &mut File| file.content.write_to(output);
            (file.path.as_str(), fill)
        });
        Staged::folder(&self.path, files)
    }
}

fn refusal(path: &Path, why: &str) -> Error {
    Error::usage(why).in_file(&*escape_path(path))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Whether `path` names the single file that the judge of `layout` imports.
fn is_document_of(path: &Path, layout: Layout) -> bool {
    layout.judge().document_extension.is_some_and(|extension| has_extension(path, extension))
}

/// Whether `path` names an archive, a compressed file or some judge's document. A folder with such
/// a name would mislead.
fn names_other_kind_of_file(path: &Path) -> bool {
    names_other_packing(path)
        || Compression::of_name(path).is_some()
        || Layout::VARIANTS.iter().any(|&layout| is_document_of(path, layout))
}

/// Describes the zip at `path`, which is called `name`.
///
/// The config next to it gets the name that DMOJ needs only if that name is free, or holds what
/// this dataset wrote before. Otherwise the zip's name is put in front.
fn zip_container(path: &Path, name: String) -> Result<Container, Error> {
    let config = path.with_file_name(DMOJ_CONFIG_NAME);
    let recorded = recorded_checksum_beside(path)?;
    let is_free = config.symlink_metadata().is_err();
    let is_own =
        || recorded.is_some() && checksum_of_file(&config).is_ok_and(|found| found == recorded);

    let config_name = if is_free || is_own() {
        DMOJ_CONFIG_NAME.to_owned()
    } else {
        format!("{name}.{DMOJ_CONFIG_NAME}")
    };
    Ok(Container::Zip { name, config_name })
}

/// The checksum of the file that an earlier dataset at `path` wrote next to itself, if any.
fn recorded_checksum_beside(path: &Path) -> Result<Option<String>, Error> {
    let Some(manifest) = Manifest::open_beside(path)? else {
        return Ok(None);
    };
    Ok(manifest.file_beside.map(|record| record.sha256))
}

/// Returns `None` if `path` is not a regular file.
fn checksum_of_file(path: &Path) -> Result<Option<String>, Error> {
    if !path.is_file() {
        return Ok(None);
    }
    Entry::on_disk(&escape_path(path), path).checksum()
}

/// Resolves the links in `path`. Its last component need not exist.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Ok(real);
    }
    let folder = folder_of(path).canonicalize()?;
    Ok(folder.join(path.file_name().unwrap_or_default()))
}

/// Writes `bytes` for `file`. Returns what is still to be put in place, if anything is.
fn stage_bytes(file: &ChosenFile, bytes: &[u8]) -> Result<Option<Staged>, Error> {
    Output::chosen(file, Effort::default())?.with_bytes(bytes)?.complete()
}
