//! Anyone's dataset on disk: a folder searched in depth, or a zip that is never extracted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use crate::error::Error;
use crate::format::Format;
use crate::io::checksum::Checksum;
use crate::read::{Input, ReadOptions, Reader};
use crate::text::{escape, escape_path};

const INPUT_EXTENSION: &str = ".in";
const ANSWER_EXTENSIONS: [&str; 2] = [".out", ".ans"];

/// A file in a folder or a zip.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// From the top of the dataset, with `/` between folders. It is not escaped.
    pub path: String,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    File(PathBuf),
    Zipped { archive: Arc<Archive>, index: usize },
    Memory(Arc<[u8]>),
}

type Zip = ZipArchive<BufReader<File>>;

/// A zip whose entries can be read several at once.
#[derive(Debug)]
struct Archive {
    path: PathBuf,
    /// Opening reads the whole directory, which is too slow to do for each entry.
    idle: Mutex<Vec<Zip>>,
}

impl Archive {
    fn with_open<T>(&self, job: impl FnOnce(&mut Zip) -> io::Result<T>) -> io::Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut zip = match spare {
            Some(zip) => zip,
            None => ZipArchive::new(BufReader::new(File::open(&self.path)?))?,
        };
        let result = job(&mut zip);
        idle().push(zip);
        result
    }
}

impl Entry {
    /// Every file under `top`, in no order. With `follow_links` false, it also lists symlinks,
    /// special files and empty folders.
    pub fn list(top: &Path, follow_links: bool) -> Result<Vec<Self>, Error> {
        let failed = |cause| Error::io("read", cause).in_file(&*escape_path(top));
        let is_input = top.to_string_lossy().ends_with(INPUT_EXTENSION);
        if top.metadata().map_err(failed)?.is_file() && !is_input {
            return Self::list_zip(top)
                .map_err(|cause| failed(cause).with_help("a dataset is a folder or a zip"));
        }
        let mut entries = Vec::new();
        for found in walkdir::WalkDir::new(top).follow_links(follow_links) {
            let found = match found {
                // A link that dangles, or leads back up, holds no test.
                Err(cause) if cause.depth() > 0 && cause.path().is_some_and(Path::is_symlink) => {
                    continue;
                }
                found => found.map_err(|cause| failed(cause.into()))?,
            };
            let is_empty = || found.path().read_dir().is_ok_and(|mut names| names.next().is_none());
            let is_leaf = || found.depth() > 0 && (!found.file_type().is_dir() || is_empty());
            if found.file_type().is_file() || (!follow_links && is_leaf()) {
                let names = found
                    .path()
                    .iter()
                    .rev()
                    .take(found.depth().max(1))
                    .map(|name| name.to_string_lossy());
                let path =
                    names.collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join("/");
                entries.push(Self { path, place: Place::File(found.into_path()) });
            }
        }
        Ok(entries)
    }

    fn list_zip(path: &Path) -> io::Result<Vec<Self>> {
        let archive = Arc::new(Archive { path: path.to_owned(), idle: Mutex::default() });
        archive.with_open(|zip| {
            let mut entries = Vec::new();
            for index in 0..zip.len() {
                let file = zip.by_index_raw(index)?;
                if !file.is_dir() {
                    let path = String::from_utf8_lossy(file.name_raw()).replace('\\', "/");
                    let place = Place::Zipped { archive: Arc::clone(&archive), index };
                    entries.push(Self { path, place });
                }
            }
            Ok(entries)
        })
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self { path: "<generated>".to_owned(), place: Place::Memory(bytes.into()) }
    }

    pub fn checksum(&self) -> Result<String, Error> {
        self.with_bytes(|bytes| {
            Checksum::of_reader(bytes)
                .map_err(|cause| Error::io("read", cause).in_file(&*self.name()))
        })
    }

    pub fn name(&self) -> String {
        escape(self.path.as_bytes())
    }

    /// False for what only a listing without `follow_links` holds.
    pub fn is_regular(&self) -> bool {
        match &self.place {
            Place::File(path) => path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()),
            Place::Zipped { .. } | Place::Memory(_) => true,
        }
    }

    /// Lends the stored bytes to `job`.
    pub fn with_bytes<T>(
        &self,
        job: impl FnOnce(&mut (dyn Read + Send)) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let failed = |cause| Error::io("read", cause).in_file(&*self.name());
        match &self.place {
            Place::File(path) => job(&mut File::open(path).map_err(failed)?),
            Place::Memory(bytes) => job(&mut &bytes[..]),
            Place::Zipped { archive, index } => {
                archive.with_open(|zip| Ok(job(&mut zip.by_index(*index)?))).map_err(failed)?
            }
        }
    }

    pub fn with_input<T>(&self, job: impl FnOnce(Input) -> Result<T, Error>) -> Result<T, Error> {
        match &self.place {
            Place::File(path) => job(Input::path(path)?.named(self.name())),
            Place::Memory(bytes) => job(Input::slice(bytes).named(self.name())),
            Place::Zipped { .. } => {
                self.with_bytes(|bytes| job(Input::stored_reader(bytes).named(self.name())))
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Test {
    /// The path of its input, without the extension, escaped.
    pub name: String,
    pub input: Entry,
    pub answers: Vec<Entry>,
}

pub(crate) struct TestSet {
    /// In natural order: 2 before 10.
    pub tests: Vec<Test>,
    pub answers_without_input: Vec<Entry>,
}

impl TestSet {
    pub fn open(top: &Path) -> Result<Self, Error> {
        let mut entries = Entry::list(top, true)?;
        // macOS adds these to zips and foreign disks.
        entries.retain(|entry| {
            !entry.path.split('/').any(|name| name == "__MACOSX" || name.starts_with("._"))
        });
        entries.sort_by(|a, b| natord::compare(&a.path, &b.path).then_with(|| a.path.cmp(&b.path)));

        let mut answers = BTreeMap::<&str, Vec<Entry>>::new();
        for entry in &entries {
            if let Some(stem) =
                ANSWER_EXTENSIONS.iter().find_map(|extension| entry.path.strip_suffix(extension))
            {
                answers.entry(stem).or_default().push(entry.clone());
            }
        }
        let test = |entry: &Entry| {
            let stem = entry.path.strip_suffix(INPUT_EXTENSION)?;
            Some(Test {
                name: escape(stem.as_bytes()),
                input: entry.clone(),
                answers: answers.remove(stem).unwrap_or_default(),
            })
        };
        let tests: Vec<Test> = entries.iter().filter_map(test).collect();
        if tests.is_empty() {
            return Err(Error::usage("found no test, expected files named X.in")
                .in_file(&*escape_path(top)));
        }
        Ok(Self { tests, answers_without_input: answers.into_values().flatten().collect() })
    }

    /// The format that most inputs show. One that has only mines shows none.
    pub fn detect_format(&self) -> Format {
        let options = ReadOptions::default();
        let shown = |test: &Test| {
            test.input.with_input(|input| Ok(Reader::open(input, &options)?.shown_format())).ok()?
        };
        let shown: Vec<Format> = self.tests.iter().filter_map(shown).collect();
        let votes = |format: &Format| shown.iter().filter(|shown| *shown == format).count();
        Format::ALL
            .into_iter()
            .rev()
            .filter(|format| votes(format) > 0)
            .max_by_key(votes)
            .unwrap_or(Format::Noip)
    }
}
