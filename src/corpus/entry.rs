//! One file of a set, whether it is on disk, in an archive or in memory, or is generated.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

use super::checksum::Checksum;
use super::generated::GeneratedInput;
use super::shared_zip::SharedZip;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::summary::Summary;
use crate::model::text::{escape, escape_path};
use crate::output::Endpoint;
use crate::read::{FormatsOfSet, Input, ReadOptions, Reader};

const READ_BUFFER_BYTES: usize = 64 << 10;

/// A file of a set. It is opened only when it is read.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The path from the top of the set, with `/` between folders. It need not be UTF-8.
    pub path: Vec<u8>,
    pub(super) kind: EntryKind,
    /// The folder or archive that the entry was found in.
    pub(super) container: Option<Arc<Path>>,
    /// Whether the entry is a symbolic link on disk, or lies in a subfolder that is one.
    pub(super) is_link: bool,
    /// The format that the user or a manifest gives the entry.
    pub format: Option<Format>,
    /// The formats detected in the inputs of its set. They decide if the entry's own text does not.
    pub(super) formats_of_set: Option<FormatsOfSet>,
}

/// Where the bytes of an entry are, or why it has none.
#[derive(Clone, Debug)]
pub(super) enum EntryKind {
    OnDisk(PathBuf),
    Stdin,
    InZip {
        zip: Arc<SharedZip>,
        index: usize,
    },
    /// A range of an uncompressed tar archive.
    InTar {
        archive: Arc<File>,
        bytes: Range<u64>,
    },
    InMemory(Bytes),
    Generated(Arc<GeneratedInput>),
    /// A link within an archive.
    ArchiveLink {
        target: Vec<u8>,
    },
    /// A named pipe, a device, a socket or an empty folder. Opening a pipe could block for ever.
    NotAFile,
    /// A link on disk that leads to no file.
    BrokenLink(PathBuf),
    /// Anything else that has a name but no bytes to read.
    Unreadable {
        reason: &'static str,
    },
}

impl Entry {
    pub(super) fn new(path: Vec<u8>, kind: EntryKind) -> Self {
        Self { path, kind, container: None, is_link: false, format: None, formats_of_set: None }
    }

    pub fn in_memory(path: &str, bytes: impl Into<Bytes>) -> Self {
        Self::new(path.into(), EntryKind::InMemory(bytes.into()))
    }

    /// The entry for `file`, which has `path` within its set.
    pub fn on_disk(path: &str, file: &Path) -> Self {
        Self::new(path.into(), EntryKind::OnDisk(file.into()))
    }

    /// An input that `recipe` describes.
    pub(super) fn generated(path: &str, recipe: &Path, input: GeneratedInput) -> Self {
        let kind = EntryKind::Generated(Arc::new(input));
        Self { container: Some(recipe.into()), ..Self::new(path.into(), kind) }
    }

    /// A file that the user names, where `-` is standard input.
    pub fn named_by_user(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
        if path.as_os_str() == "-" {
            return Self::new(name, EntryKind::Stdin);
        }
        Self { is_link: path.is_symlink(), ..Self::new(name, EntryKind::OnDisk(path.into())) }
    }

    /// A file that lies within this one, as if this one were a folder.
    pub(super) fn embedded(&self, name: &str, bytes: impl Into<Bytes>) -> Self {
        let path = [&self.path[..], b"/", name.as_bytes()].concat();
        let container = self.container.clone().or_else(|| self.on_disk_path().map(Arc::from));
        Self { container, ..Self::new(path, EntryKind::InMemory(bytes.into())) }
    }

    /// The number of bytes as they are stored, if that is known without reading them.
    pub fn stored_len(&self) -> Option<u64> {
        match &self.kind {
            EntryKind::OnDisk(path) => {
                let metadata = path.metadata().ok()?;
                if metadata.is_file() { Some(metadata.len()) } else { None }
            }
            EntryKind::InZip { zip, index } => {
                zip.with_reader(|reader| Ok(reader.by_index_raw(*index)?.size())).ok()
            }
            EntryKind::InTar { bytes, .. } => Some(bytes.end - bytes.start),
            EntryKind::InMemory(bytes) => Some(bytes.len() as u64),
            _ => None,
        }
    }

    /// About how many bytes reading the entry reports as its progress.
    pub fn estimated_len(&self) -> u64 {
        match self.as_generated() {
            Some(generated) => generated.stated().estimated_bytes(),
            None => self.stored_len().unwrap_or(0),
        }
    }

    pub fn as_generated(&self) -> Option<&GeneratedInput> {
        match &self.kind {
            EntryKind::Generated(generated) => Some(generated),
            _ => None,
        }
    }

    /// The entry's path on disk. A file in an archive or in memory has none.
    pub fn on_disk_path(&self) -> Option<&Path> {
        match &self.kind {
            EntryKind::OnDisk(path) | EntryKind::BrokenLink(path) => Some(path),
            _ => None,
        }
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self.kind, EntryKind::Stdin)
    }

    /// The path from the current folder. An archive counts as a folder, as in `tests.zip/1.in`.
    pub fn full_path(&self) -> PathBuf {
        if let Some(path) = self.on_disk_path() {
            return path.to_owned();
        }
        match &self.container {
            Some(container) => container.join(self.name()),
            None => self.name().into(),
        }
    }

    /// The path within the folder or archive that the entry was found in, or else its file name.
    /// Unlike [`Self::name`], it is not escaped if the file is on disk.
    pub fn relative_path(&self) -> PathBuf {
        let Some(path) = self.on_disk_path() else { return self.name().into() };
        if let Some(folder) = &self.container
            && let Ok(within) = path.strip_prefix(folder)
        {
            return within.to_owned();
        }
        path.file_name().map_or(path, Path::new).to_owned()
    }

    /// [`Self::full_path`], escaped for messages.
    pub fn full_name(&self) -> String {
        if self.is_stdin() { Endpoint::Stdin.name() } else { escape_path(&self.full_path()) }
    }

    /// The path within the set, escaped for messages.
    pub fn name(&self) -> String {
        escape(&self.path)
    }

    /// The SHA-256 of the bytes as they are stored. It is `None` for anything but a regular file.
    pub fn checksum(&self) -> Result<Option<String>, Error> {
        if !self.has_bytes() {
            return Ok(None);
        }
        let checksum = self.with_input(|input| {
            Checksum::of_reader(input.into_reader()).map_err(|cause| self.read_error(cause))
        })?;
        Ok(Some(checksum))
    }

    fn has_bytes(&self) -> bool {
        !matches!(
            self.kind,
            EntryKind::ArchiveLink { .. }
                | EntryKind::NotAFile
                | EntryKind::BrokenLink(_)
                | EntryKind::Unreadable { .. }
        )
    }

    /// The whole text, decompressed and decoded. More than `max_bytes` is an error.
    pub fn text(&self, max_bytes: usize) -> Result<Vec<u8>, Error> {
        self.with_input(|input| read_text(input, max_bytes))
    }

    /// Opens the entry and runs `job` on it. Errors name the entry by its path within the set.
    /// An entry without bytes, such as a broken link, gives an input error and not an I/O error.
    pub fn with_input<T>(&self, job: impl FnOnce(Input) -> Result<T, Error>) -> Result<T, Error> {
        self.with_input_named(&self.name(), job)
    }

    /// Reads the whole entry as an input, and fails at its first fault.
    pub fn check_all(&self, options: &ReadOptions) -> Result<Summary, Error> {
        self.with_input(|input| Reader::open(input, options)?.check_all())
    }

    /// Like [`Self::with_input`], but errors name the entry by its full path.
    pub fn with_input_by_full_name<T>(
        &self,
        job: impl FnOnce(Input) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.with_input_named(&self.full_name(), job)
    }

    /// Like [`Self::with_input`], but errors call the entry `name`.
    pub fn with_input_named<T>(
        &self,
        name: &str,
        job: impl FnOnce(Input) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let run = |input: Input| {
            let mut input = input.named(name).in_format(self.format);
            input.formats_of_set = self.formats_of_set.clone();
            job(input).map_err(|error| error.in_file(name))
        };
        let unreadable = |reason: &str| Err(Error::input(reason).in_file(name));

        match &self.kind {
            EntryKind::OnDisk(path) => run(Input::path(path)?),
            EntryKind::Stdin => run(Input::file(Endpoint::Stdin.open_to_read()?, name.to_owned())?),
            EntryKind::InMemory(bytes) => run(Input::slice(bytes)),
            EntryKind::Generated(generated) => generated.generator()?.with_input(run),
            EntryKind::InTar { archive, bytes } => {
                run(Input::file_range(Arc::clone(archive), bytes.clone()))
            }
            EntryKind::InZip { zip, index } => {
                // The outer result is that of opening the file, and the inner one is the job's.
                let opened = zip.with_reader(|reader| {
                    let mut file = reader.by_index(*index)?;
                    let bytes: &mut (dyn Read + Send) = &mut file;
                    Ok(run(Input::stored_reader(bytes)))
                });
                opened.map_err(|cause| self.read_error(cause))?
            }
            EntryKind::ArchiveLink { .. } => unreadable("it is a link"),
            EntryKind::NotAFile => unreadable("it is not a regular file"),
            EntryKind::BrokenLink(_) => unreadable("it is a link that leads to no file"),
            EntryKind::Unreadable { reason } => unreadable(reason),
        }
    }

    fn read_error(&self, cause: io::Error) -> Error {
        Error::io("read", cause).in_file(&*self.name())
    }
}

fn read_text(input: Input, max_bytes: usize) -> Result<Vec<u8>, Error> {
    let mut stream = input.into_decoded_text()?;
    let mut text = Vec::new();
    let mut buffer = vec![0; READ_BUFFER_BYTES];
    loop {
        let len = stream.read(&mut buffer)?;
        if len == 0 {
            return Ok(text);
        }
        if text.len() + len > max_bytes {
            let max_mib = max_bytes >> 20;
            return Err(Error::usage(format_args!("it is over the limit of {max_mib} MiB")));
        }
        text.extend_from_slice(&buffer[..len]);
    }
}
