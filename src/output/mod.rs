//! Where results go. A file appears whole or not at all.
//!
//! An [`Output`] writes through a [`Sink`] into a [`Staged`] file, which takes its name only when
//! it is complete. Standard output, pipes and devices cannot be staged, and are written directly.

mod blocks;
mod chosen;
pub(crate) mod cleanup;
mod comparer;
mod endpoint;
mod ledger;
mod pipe;
mod sink;
mod staged;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use self::chosen::Permission;
use self::comparer::Comparer;
use self::sink::Sink;
use crate::compress::{Compression, Effort};
use crate::model::error::Error;
use crate::os;

pub(crate) use chosen::{ChosenFile, Overwrite, in_the_way_error, require_inside};
pub(crate) use endpoint::{Endpoint, folder_of, make_folder, stays_inside};
pub(crate) use ledger::Ledger;
pub(crate) use staged::Staged;

const STDOUT_DESCRIPTOR: u32 = 1;
const STDERR_DESCRIPTOR: u32 = 2;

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
    /// The name for messages, which is already escaped.
    name: String,
    sink: Sink,
    /// The file that is still to be put in place, unless the output is written directly.
    staged: Option<Staged>,
    /// Set if the output is not written, but only compared with a file that must stay.
    comparer: Option<Comparer>,
}

impl Output {
    /// Starts the file for `path`. A name that ends in `.gz` or `.zst` is compressed.
    ///
    /// # Errors
    ///
    /// Fails if no file can be created there, or if a read-only file is there.
    pub fn path(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::create(Endpoint::Path(path.as_ref()), Effort::default())
    }

    /// Starts an output that the user named. A name that ends in `.gz` or `.zst` is compressed with
    /// `effort`.
    pub(crate) fn create(target: Endpoint, effort: Effort) -> Result<Self, Error> {
        let name = target.name();
        let compression = compression_of(target, effort)?;

        let failed = |cause| write_error(&name, None, cause);
        let (file, staged) = open(target).map_err(failed)?;
        let sink = Sink::to_file(file, staged.as_ref(), compression, effort).map_err(failed)?;
        Ok(Self { name, sink, staged, comparer: None })
    }

    /// Like [`Self::create`], under a name that fieldsweep chose. If a file is there that may not
    /// be replaced, the output fails at the first byte that differs from it.
    pub(crate) fn chosen(target: &ChosenFile, effort: Effort) -> Result<Self, Error> {
        let path = &target.path;
        let endpoint = Endpoint::Path(path);
        let name = endpoint.name();
        let compression = compression_of(endpoint, effort)?;

        let failed = |cause| write_error(&name, None, cause);
        let (file, staged) = match target.permission {
            Permission::Create => Staged::new_file(path).map_err(failed)?,
            Permission::Replace => Staged::file_in_place_of(path).map_err(failed)?,
            Permission::WriteInto => return Self::create(endpoint, effort),
            Permission::Denied => return Err(in_the_way_error(std::slice::from_ref(path))),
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

    /// Whether it will take the place of a file. Otherwise it is written straight to a stream.
    pub(crate) fn is_staged(&self) -> bool {
        self.staged.is_some()
    }

    /// The same output, with `bytes` written to it.
    pub(crate) fn with_bytes(mut self, bytes: &[u8]) -> Result<Self, Error> {
        self.write_all(bytes).map_err(Error::write)?;
        Ok(self)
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
        let mut files = Vec::new();
        for output in outputs {
            if let Some(staged) = output.complete()? {
                files.push(staged);
            }
        }
        Staged::commit(&files)
    }

    /// Writes the last bytes, and returns the file if it is still to be put in place.
    pub(crate) fn complete(self) -> Result<Option<Staged>, Error> {
        let Self { name, sink, staged, comparer } = self;
        let failed = |cause| write_error(&name, comparer.as_ref(), cause);
        sink.finish().map_err(failed)?;
        if let Some(comparer) = &comparer {
            comparer.require_end().map_err(failed)?;
        }
        Ok(staged)
    }

    /// Wraps a failure so that [`Error::write`] finds this output's name in it.
    fn add_name(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), write_error(&self.name, self.comparer.as_ref(), cause))
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.writer().write(bytes).map_err(|cause| self.add_name(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        // Nobody can see a staged file, so flushing it would only cost time.
        if self.staged.is_some() {
            return Ok(());
        }
        self.sink.writer().flush().map_err(|cause| self.add_name(cause))
    }
}

/// The compression that the name of `target` asks for, if any.
fn compression_of(target: Endpoint, effort: Effort) -> Result<Option<Compression>, Error> {
    let Endpoint::Path(path) = target else { return Ok(None) };
    Compression::for_output(path, effort.level).map_err(|error| error.in_file(&*target.name()))
}

/// The error for a failed write. If `comparer` has found a difference, that is the real cause.
fn write_error(name: &str, comparer: Option<&Comparer>, cause: io::Error) -> Error {
    match comparer.and_then(Comparer::refusal) {
        Some(refusal) => refusal,
        None => Error::io("write", cause).in_file(name),
    }
}

/// Opens the file to write to. It is staged, unless `target` has to be written directly.
fn open(target: Endpoint) -> io::Result<(Arc<File>, Option<Staged>)> {
    let Endpoint::Path(path) = target else {
        let stdout = os::duplicate(io::stdout())?;
        return Ok((Arc::new(stdout), None));
    };
    if let Some(file) = open_unless_replaceable(path)? {
        return Ok((Arc::new(file), None));
    }
    let (file, staged) = Staged::file(path)?;
    Ok((file, Some(staged)))
}

/// Opens a device, a pipe or an open descriptor. Returns `None` for a regular file or a free name.
fn open_unless_replaceable(path: &Path) -> io::Result<Option<File>> {
    if os::is_device_name(path) {
        return File::options().write(true).open(path).map(Some);
    }
    let metadata = match fs::metadata(path) {
        Ok(metadata) => metadata,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(cause),
    };
    if !metadata.is_file() {
        return File::options().write(true).open(path).map(Some);
    }

    // Replacing the file behind a descriptor would lose what else is written to it.
    let file = match endpoint::descriptor_named(path) {
        Some(STDOUT_DESCRIPTOR) => os::duplicate(io::stdout())?,
        Some(STDERR_DESCRIPTOR) => os::duplicate(io::stderr())?,
        Some(_) => File::options().append(true).open(path)?,
        None => return Ok(None),
    };
    Ok(Some(file))
}
