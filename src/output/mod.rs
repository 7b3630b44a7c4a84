//! Where results go. A file appears whole or not at all.

mod blocks;
mod chosen;
pub(crate) mod cleanup;
mod endpoint;
mod ledger;
mod pipe;
mod staged;

use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::Arc;

use self::blocks::BlockWriter;
use self::chosen::{Comparer, Permission};
use self::pipe::PipeWriter;
use crate::compress::{Compression, Compressor, Effort};
use crate::model::error::Error;
use crate::os;

pub(crate) use chosen::{ChosenFile, Overwrite, in_the_way, require_inside};
pub(crate) use endpoint::{Endpoint, folder_of, make_folder};
pub(crate) use ledger::Ledger;
pub(crate) use staged::Staged;

enum Sink {
    Stream(PipeWriter),
    Regular(BlockWriter),
    Compressed(Box<Compressor>),
    Compared(Comparer),
}

impl Sink {
    fn to_file(
        file: Arc<File>,
        staged: Option<&Staged>,
        compression: Option<Compression>,
        effort: Effort,
    ) -> io::Result<Self> {
        Ok(match (compression, staged) {
            (Some(kind), _) => {
                Self::Compressed(Box::new(Compressor::new(kind, effort, Box::new(file))))
            }
            (None, Some(staged)) => Self::Regular(BlockWriter::new(file, !staged.replaces)),
            (None, None) if os::regular_len(&file)?.is_some() => {
                Self::Regular(BlockWriter::new(file, false))
            }
            (None, None) => Self::Stream(PipeWriter::new(file)),
        })
    }

    fn to_comparer(comparer: Comparer, compression: Option<Compression>, effort: Effort) -> Self {
        match compression {
            Some(kind) => {
                Self::Compressed(Box::new(Compressor::new(kind, effort, Box::new(comparer))))
            }
            None => Self::Compared(comparer),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(writer) => writer,
            Self::Regular(writer) => writer,
            Self::Compressed(writer) => writer,
            Self::Compared(writer) => writer,
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::Stream(_) | Self::Compared(_) => Ok(()),
            Self::Regular(writer) => writer.finish(),
            Self::Compressed(writer) => writer.finish(),
        }
    }
}

/// A file that appears whole or not at all. Dropping it unfinished leaves any old file as it was.
///
/// ```
/// use fieldsweep::{Format, Generator, Input, Output, Solver};
///
/// let folder = tempfile::tempdir().unwrap();
/// let mut output = Output::path(folder.path().join("1.in.zst"))?;
/// Generator::new(Format::Uva).write(&mut output)?;
/// output.finish()?;
/// assert_eq!(Solver::new().validate(Input::path(folder.path().join("1.in.zst"))?)?.fields, 10);
/// # Ok::<(), fieldsweep::Error>(())
/// ```
pub struct Output {
    name: String,
    sink: Sink,
    staged: Option<Staged>,
    /// It is there if the output is not written, but only compared with a file that must stay.
    comparer: Option<Comparer>,
}

impl Output {
    /// Starts the file for `path`. A name that ends in `.gz` or `.zst` is compressed.
    ///
    /// # Errors
    ///
    /// Fails if no file can be created there, or if a read-only file is there.
    pub fn path(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::create(Endpoint::Path(path.as_ref()), Effort::default())
    }

    /// The output is compressed if its name says so, with `effort`.
    pub(crate) fn create(target: Endpoint, effort: Effort) -> Result<Self, Error> {
        let name = target.name();
        let compression = match target {
            Endpoint::Path(path) => Compression::for_output(path, effort.level),
            _ => Ok(None),
        };
        let compression = compression.map_err(|error| error.in_file(&*name))?;

        let failed = |cause| write_failed(&name, None, cause);
        let (file, staged) = open(target).map_err(failed)?;
        let sink = Sink::to_file(file, staged.as_ref(), compression, effort).map_err(failed)?;
        Ok(Self { name, sink, staged, comparer: None })
    }

    /// As [`Self::create`], under a name that fieldsweep chose. If a file is there that may not be
    /// replaced, the output fails at the first byte that differs from it.
    pub(crate) fn chosen(target: &ChosenFile, effort: Effort) -> Result<Self, Error> {
        let path = &target.path;
        let name = Endpoint::Path(path).name();
        let compression =
            Compression::for_output(path, effort.level).map_err(|error| error.in_file(&*name))?;
        let failed = |cause| write_failed(&name, None, cause);
        let (file, staged) = match target.permission {
            Permission::Create => Staged::new_file(path).map_err(failed)?,
            Permission::Replace => Staged::file_in_place_of(path).map_err(failed)?,
            Permission::WriteInto => return Self::create(Endpoint::Path(path), effort),
            Permission::Denied => return Err(in_the_way(std::slice::from_ref(path))),
            Permission::Compare => {
                let comparer = Comparer::open(path).map_err(failed)?;
                let sink = Sink::to_comparer(comparer.clone(), compression, effort);
                return Ok(Self { name, sink, staged: None, comparer: Some(comparer) });
            }
        };
        let sink = Sink::to_file(file, Some(&staged), compression, effort).map_err(failed)?;
        Ok(Self { name, sink, staged: Some(staged), comparer: None })
    }

    /// Writes a whole small file.
    pub(crate) fn save(target: Endpoint, bytes: &[u8]) -> Result<(), Error> {
        Self::create(target, Effort::default())?.with_bytes(bytes)?.finish()
    }

    /// The same output, with `bytes` written to it.
    pub(crate) fn with_bytes(mut self, bytes: &[u8]) -> Result<Self, Error> {
        self.write_all(bytes).map(|()| self).map_err(Error::write)
    }

    /// Puts the file in place.
    ///
    /// # Errors
    ///
    /// Fails if the rest cannot be written, or the file cannot be given its name.
    pub fn finish(self) -> Result<(), Error> {
        Self::finish_together([self])
    }

    /// Puts all the files in place, or none.
    pub(crate) fn finish_together(outputs: impl IntoIterator<Item = Self>) -> Result<(), Error> {
        let complete = outputs.into_iter().filter_map(|output| output.complete().transpose());
        Staged::commit(&complete.collect::<Result<Vec<_>, _>>()?)
    }

    /// Writes the last bytes, and returns the file if it is still to be put in place.
    pub(crate) fn complete(self) -> Result<Option<Staged>, Error> {
        let Self { name, sink, staged, comparer } = self;
        let failed = |cause| write_failed(&name, comparer.as_ref(), cause);
        sink.finish().map_err(failed)?;
        if let Some(comparer) = &comparer {
            comparer.require_end().map_err(failed)?;
        }
        Ok(staged)
    }

    /// Wraps the failure so that [`Error::write`] finds this output's name in it.
    fn named(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), write_failed(&self.name, self.comparer.as_ref(), cause))
    }
}

fn write_failed(name: &str, comparer: Option<&Comparer>, cause: io::Error) -> Error {
    match comparer.and_then(Comparer::refusal) {
        Some(refusal) => refusal,
        None => Error::io("write", cause).in_file(name),
    }
}

fn open(target: Endpoint) -> io::Result<(Arc<File>, Option<Staged>)> {
    let Endpoint::Path(path) = target else {
        return Ok((os::duplicate(io::stdout())?.into(), None));
    };
    let file = match fs::metadata(path) {
        _ if os::is_device_name(path) => File::options().write(true).open(path)?,
        Ok(metadata) if !metadata.is_file() => File::options().write(true).open(path)?,
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
        // Replacing the file behind a descriptor would lose what else is written to it.
        found => match found.ok().and_then(|_| endpoint::descriptor_named(path)) {
            Some(1) => os::duplicate(io::stdout())?,
            Some(2) => os::duplicate(io::stderr())?,
            Some(_) => File::options().append(true).open(path)?,
            None => return Staged::file(path).map(|(file, staged)| (file, Some(staged))),
        },
    };
    Ok((file.into(), None))
}

impl std::fmt::Debug for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Output").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.writer().write(bytes).map_err(|cause| self.named(cause))
    }

    /// Nobody can see a staged file, so flushing it would only cost time.
    fn flush(&mut self) -> io::Result<()> {
        if self.staged.is_some() {
            Ok(())
        } else {
            self.sink.writer().flush().map_err(|cause| self.named(cause))
        }
    }
}
