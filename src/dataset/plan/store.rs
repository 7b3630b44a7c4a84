//! Putting a dataset on disk, whole or not at all, and never over anything that it did not write.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use strum::VariantArray;
use zip::write::SimpleFileOptions;

use super::Dataset;
use crate::compress::{Compression, Effort, names_other_packing};
use crate::corpus::manifest::Manifest;
use crate::corpus::{self, Entry, Links};
use crate::dataset::layouts::{Container, DataFile, Layout};
use crate::model::error::{Advice, Error};
use crate::model::text::escape_path;
use crate::output::{
    ChosenFile, Endpoint, Ledger, Output, Overwrite, Staged, folder_of, in_the_way,
};

/// The name that DMOJ needs for the file next to its zip.
const CONFIG_NAME: &str = "init.yml";

/// A temporary file with the zip of `files`. The same files always give the same bytes.
pub(super) fn zip(files: &[DataFile]) -> io::Result<File> {
    let options = SimpleFileOptions::default()
        .compression_method(zip::CompressionMethod::Deflated)
        .compression_level(Some(4))
        .last_modified_time(zip::DateTime::DEFAULT)
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    let mut zip = zip::ZipWriter::new(io::BufWriter::new(tempfile::tempfile()?));
    for file in files {
        zip.start_file(&file.path, options)?;
        file.content.write_to(&mut zip)?;
    }
    Ok(zip.finish()?.into_inner()?)
}

/// A place that a dataset may be written to.
pub(super) struct Destination {
    path: PathBuf,
    pub container: Container,
    force: bool,
}

fn checksum(path: &Path) -> Result<Option<String>, Error> {
    if path.is_file() { Entry::on_disk(&escape_path(path), path).checksum() } else { Ok(None) }
}

impl Destination {
    /// `source` is a dataset that is being read, and so must be left alone.
    pub fn new(
        path: &Path,
        force: bool,
        layout: Layout,
        source: Option<&Path>,
        ledger: &Ledger,
    ) -> Result<Self, Error> {
        let refusal = |why: &str| Error::usage(why).in_file(&*escape_path(path));
        let Some(name) = path.file_name().filter(|_| path.as_os_str() != "-") else {
            return Err(refusal("expected the name of a new folder or zip"));
        };
        let (path, name) = (path.with_file_name(name), name.to_string_lossy().into_owned());
        let is = |wanted: &str| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
        };
        let container = if is("zip") {
            // The usual name is taken only if it is free, or holds what this dataset wrote before.
            let (config, old) = (
                path.with_file_name(CONFIG_NAME),
                Manifest::beside(&path)?.and_then(|old| old.file_beside),
            );
            let is_free = config.symlink_metadata().is_err()
                || old
                    .is_some_and(|old| checksum(&config).is_ok_and(|sum| sum == Some(old.sha256)));
            Container::Zip {
                config_name: if is_free {
                    CONFIG_NAME.to_owned()
                } else {
                    format!("{name}.{CONFIG_NAME}")
                },
                name,
            }
        } else if layout.judge().document.is_some_and(is) {
            Container::Document
        } else if names_other_packing(&path)
            || Compression::of_name(&path).is_some()
            || Layout::VARIANTS.iter().any(|other| other.judge().document.is_some_and(is))
        {
            let help =
                "a dataset is a folder or a .zip, or a .zjson for zerojudge, or a .xml for hustoj";
            return Err(
                refusal("the name promises a kind of file that is not written").with_help(help)
            );
        } else {
            Container::Folder
        };
        let real = |path: &Path| {
            path.canonicalize().or_else(|_| {
                Ok::<_, io::Error>(
                    folder_of(path).canonicalize()?.join(path.file_name().unwrap_or_default()),
                )
            })
        };
        if let Some((Ok(source), Ok(target))) = source.map(|source| (real(source), real(&path)))
            && (target.starts_with(&source) || source.starts_with(&target))
        {
            return Err(refusal("it would change the dataset that its tests come from")
                .with_help("write somewhere else"));
        }
        let destination = Self { path, container, force };
        let replaced = destination.check_replaceable()?;
        let manifest = Manifest::path_for(&destination.path);
        let mut within = replaced
            .iter()
            .filter_map(Entry::on_disk_path)
            .filter(|&file| file != destination.path);
        within.try_for_each(|file| ledger.remove(file))?;
        manifest
            .iter()
            .chain([&destination.path])
            .try_for_each(|path| ledger.write_beside_report(Endpoint::Path(path)))?;
        Ok(destination)
    }

    fn manifest_file(&self) -> ChosenFile {
        let path = Manifest::path_for(&self.path).unwrap_or_default();
        let is_own = || Manifest::is_unchanged(&path);
        ChosenFile::inspect(path.clone(), Overwrite::from_force(self.force), is_own)
    }

    /// The file that a judge wants next to the zip. `force` is for the dataset, and not for a file of
    /// another dataset that shares its folder.
    fn file_beside(&self, name: &str) -> Result<ChosenFile, Error> {
        let path = self.path.with_file_name(name);
        let recorded = Manifest::beside(&self.path)?.and_then(|old| old.file_beside);
        let found = checksum(&path)?;
        let is_own = || recorded.is_some_and(|recorded| Some(recorded.sha256) == found);
        let file = ChosenFile::inspect(path, Overwrite::OnlyOwn, is_own);
        if !file.may_be_written() {
            let error = Error::usage("it exists, and this dataset did not write it");
            return Err(error.in_file(&*escape_path(&file.path)));
        }
        Ok(file)
    }

    /// Returns the files that would be replaced.
    fn check_replaceable(&self) -> Result<Vec<Entry>, Error> {
        let refusal = |why: &str| Error::usage(why).in_file(&*escape_path(&self.path));
        let manifest = Manifest::beside(&self.path)?;
        if !self.path.exists() {
            let manifest = self.manifest_file();
            return if manifest.may_be_written() {
                Ok(Vec::new())
            } else {
                Err(in_the_way(&[manifest.path]))
            };
        }
        let entries = match &self.container {
            Container::Folder if self.path.is_dir() => corpus::list(&self.path, Links::Keep)?,
            Container::Zip { .. } if self.path.is_file() => corpus::list(&self.path, Links::Keep)?,
            Container::Document if self.path.is_file() => {
                let name = format!(
                    "problem.{}",
                    self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
                );
                Some(vec![Entry::on_disk(&name, &self.path)])
            }
            _ => None,
        };
        let records: HashMap<&[u8], &str> = manifest
            .iter()
            .flat_map(Manifest::files)
            .map(|record| (record.path.as_bytes(), &*record.sha256))
            .collect();
        let entries = entries.ok_or_else(|| refusal("it exists, and is not a dataset"))?;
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
        // Only now is it known that forcing would work.
        if self.force { Ok(entries) } else { Err(refusal("it exists").with_advice(Advice::Force)) }
    }

    pub fn write(&self, dataset: &Dataset, ledger: &Ledger) -> Result<(), Error> {
        // Making the tests took time.
        self.check_replaceable()?;
        let failed = |path: &Path, cause| Error::io("write", cause).in_file(&*escape_path(path));
        let stage = |path: &Path, fill: &dyn Fn(&File) -> io::Result<()>| {
            Staged::file(path)
                .and_then(|(file, staged)| fill(&file).map(|()| staged))
                .map_err(|cause| failed(path, cause))
        };
        let stage_chosen = |file: &ChosenFile, bytes: &[u8]| {
            Output::chosen(file, Effort::default())?.with_bytes(bytes)?.complete()
        };
        let json = dataset.manifest.clone().into_json_with_checksum()?;
        let mut all = Vec::from_iter(stage_chosen(&self.manifest_file(), json.as_bytes())?);
        if let Some(DataFile { path, content }) = &dataset.beside {
            let file = self.file_beside(path)?;
            ledger.write_beside_report(Endpoint::Path(&file.path))?;
            all.extend(stage_chosen(&file, content.bytes())?);
        }
        let files = dataset
            .files
            .iter()
            .map(|file| (&*file.path, |output: &mut File| file.content.write_to(output)));
        all.push(match (dataset.zipped.as_ref(), dataset.files.first()) {
            (Some(zip), _) => stage(&self.path, &|mut file| {
                let mut zip = zip;
                zip.rewind().and_then(|()| io::copy(&mut zip, &mut file)).map(drop)
            })?,
            (None, Some(document)) if self.container == Container::Document => {
                stage(&self.path, &|file| document.content.write_to(file))?
            }
            _ => Staged::folder(&self.path, files).map_err(|cause| failed(&self.path, cause))?,
        });
        Staged::commit(&all)
    }
}
