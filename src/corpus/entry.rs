//! One file of a dataset, wherever it is kept.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use zip::ZipArchive;

use super::checksum::Checksum;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::{escape, escape_path};
use crate::output::Endpoint;
use crate::read::{FormatsOfSet, Input};

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// From the top of the dataset, with `/` between folders. It need not be UTF-8.
    pub path: Vec<u8>,
    pub(super) content: Content,
    /// The folder or archive that it was found in.
    pub(super) container: Option<Arc<Path>>,
    /// Whether it is a symbolic link on disk, or lies in a subfolder that is one.
    pub(super) is_link: bool,
    /// The format that the user or a manifest gives it.
    pub format: Option<Format>,
    /// The formats that the inputs of its set show, in case it shows none itself.
    pub(super) formats_of_set: Option<FormatsOfSet>,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    File(PathBuf),
    Stdin,
    Zipped {
        zip: Arc<Zip>,
        index: usize,
    },
    /// A stretch of an uncompressed tar archive.
    Stretch {
        file: Arc<File>,
        bytes: Range<u64>,
    },
    Memory(Bytes),
    /// A link within an archive, with the path that it holds.
    Link(Vec<u8>),
    /// A named pipe, a device or a socket. Opening one could wait for ever.
    NotAFile,
    /// A link on disk that leads to no file.
    BrokenLink(PathBuf),
    /// Anything else with a name but no bytes to read, and the reason.
    Unreadable(&'static str),
}

/// A zip of which several entries can be read at once.
#[derive(Debug)]
pub(super) struct Zip {
    path: PathBuf,
    /// Opening reads the whole directory, which is too slow to do for each entry.
    idle: Mutex<Vec<ZipArchive<BufReader<File>>>>,
}

impl Zip {
    pub fn new(path: PathBuf) -> Arc<Self> {
        Arc::new(Self { path, idle: Mutex::default() })
    }

    pub fn with_open<T>(
        &self,
        job: impl FnOnce(&mut ZipArchive<BufReader<File>>) -> io::Result<T>,
    ) -> io::Result<T> {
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
    pub(super) fn new(path: Vec<u8>, content: Content) -> Self {
        Self { path, content, container: None, is_link: false, format: None, formats_of_set: None }
    }

    pub fn in_memory(path: &str, bytes: impl Into<Bytes>) -> Self {
        Self::new(path.into(), Content::Memory(bytes.into()))
    }

    pub fn on_disk(path: &str, file: &Path) -> Self {
        Self::new(path.into(), Content::File(file.into()))
    }

    /// A file that the user names, where `-` is standard input.
    pub fn named_by_user(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
        if path.as_os_str() == "-" {
            return Self::new(name, Content::Stdin);
        }
        Self { is_link: path.is_symlink(), ..Self::new(name, Content::File(path.into())) }
    }

    /// A file that lies within this one.
    pub(super) fn embedded(&self, name: &str, bytes: impl Into<Bytes>) -> Self {
        let path = [&self.path[..], b"/", name.as_bytes()].concat();
        let container = self.container.clone().or_else(|| self.on_disk_path().map(Arc::from));
        Self { container, ..Self::new(path, Content::Memory(bytes.into())) }
    }

    /// The number of bytes as they are stored, where that is known without reading them.
    pub fn stored_len(&self) -> Option<u64> {
        match &self.content {
            Content::File(path) => {
                path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
            }
            Content::Zipped { zip, index } => {
                zip.with_open(|zip| Ok(zip.by_index_raw(*index)?.size())).ok()
            }
            Content::Stretch { bytes, .. } => Some(bytes.end - bytes.start),
            Content::Memory(bytes) => Some(bytes.len() as u64),
            _ => None,
        }
    }

    /// Where it is, unless it lies within another file.
    pub fn on_disk_path(&self) -> Option<&Path> {
        if let Content::File(path) | Content::BrokenLink(path) = &self.content {
            Some(path)
        } else {
            None
        }
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self.content, Content::Stdin)
    }

    /// Its path from the current folder. For a file in an archive, that goes through the archive.
    pub fn full_path(&self) -> PathBuf {
        match (self.on_disk_path(), &self.container) {
            (Some(path), _) => path.to_owned(),
            (None, Some(container)) => container.join(self.name()),
            (None, None) => self.name().into(),
        }
    }

    /// Its path within the folder or archive that it was found in, or else its own name.
    pub fn relative_path(&self) -> PathBuf {
        let Some(path) = self.on_disk_path() else { return self.name().into() };
        let within = self.container.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
        within.or(path.file_name().map(Path::new)).unwrap_or(path).to_owned()
    }

    /// [`Self::full_path`], escaped for messages.
    pub fn full_name(&self) -> String {
        if self.is_stdin() { Endpoint::Stdin.name() } else { escape_path(&self.full_path()) }
    }

    /// The path, escaped for messages.
    pub fn name(&self) -> String {
        escape(&self.path)
    }

    /// The SHA-256 of the bytes as they are stored, or `None` for what is no regular file.
    pub fn checksum(&self) -> Result<Option<String>, Error> {
        if let Content::Link(_)
        | Content::NotAFile
        | Content::BrokenLink(_)
        | Content::Unreadable(_) = self.content
        {
            return Ok(None);
        }
        self.with_input(|input| {
            Checksum::of_reader(input.into_reader()).map_err(|cause| self.failed(cause))
        })
        .map(Some)
    }

    /// The whole text, decompressed and decoded. More than `max_bytes` is an error.
    pub fn text(&self, max_bytes: usize) -> Result<Vec<u8>, Error> {
        self.with_input(|input| {
            let (mut stream, mut text, mut buffer) =
                (input.into_stream()?, Vec::new(), vec![0; 64 << 10]);
            while let len @ 1.. = stream.read(&mut buffer)? {
                if text.len() + len > max_bytes {
                    let most = max_bytes >> 20;
                    return Err(Error::usage(format_args!("it is over the limit of {most} MiB")));
                }
                text.extend_from_slice(&buffer[..len]);
            }
            Ok(text)
        })
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::io("read", cause).in_file(&*self.name())
    }

    /// Lends the stored bytes to `job`. Having none is a fault in the data.
    pub fn with_input<T>(&self, job: impl FnOnce(Input) -> Result<T, Error>) -> Result<T, Error> {
        self.with_input_named(&self.name(), job)
    }

    /// The same, with its full path in any message.
    pub fn with_input_by_full_name<T>(
        &self,
        job: impl FnOnce(Input) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.with_input_named(&self.full_name(), job)
    }

    /// The same, with `name` in any message.
    pub fn with_input_named<T>(
        &self,
        name: &str,
        job: impl FnOnce(Input) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let job = |input: Input| {
            let mut input = input.named(name).in_format(self.format);
            input.formats_of_set = self.formats_of_set.clone();
            job(input).map_err(|error| error.in_file(name))
        };
        let unreadable = |why: &str| Err(Error::input(why).in_file(name));
        match &self.content {
            Content::File(path) => job(Input::path(path)?),
            Content::Stdin => job(Input::file(Endpoint::Stdin.open_to_read()?, name.to_owned())?),
            Content::Memory(bytes) => job(Input::slice(bytes)),
            Content::Stretch { file, bytes } => {
                job(Input::stretch(Arc::clone(file), bytes.clone()))
            }
            Content::Zipped { zip, index } => {
                let lend = |bytes: &mut (dyn Read + Send)| job(Input::stored_reader(bytes));
                zip.with_open(|zip| Ok(lend(&mut zip.by_index(*index)?)))
                    .map_err(|cause| self.failed(cause))?
            }
            Content::Link(_) => unreadable("it is a link"),
            Content::NotAFile => unreadable("it is not a regular file"),
            Content::BrokenLink(_) => unreadable("it is a link that leads to no file"),
            Content::Unreadable(why) => unreadable(why),
        }
    }
}
