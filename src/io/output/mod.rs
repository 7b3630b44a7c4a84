//! Where results go. A file appears whole or not at all.

mod blocks;
mod pipe;
mod place;
mod staged;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use self::blocks::BlockWriter;
use self::pipe::PipeWriter;
use crate::error::Error;
use crate::io::cleanup;
use crate::io::os;

pub(crate) use place::{Endpoint, folder_of, follow_links};
pub(crate) use staged::{Staged, TEMPORARY_PREFIX};

enum Encoder {
    Stream(PipeWriter),
    Regular(BlockWriter),
    Gzip(flate2::write::GzEncoder<File>),
    Zstd(zstd::Encoder<'static, File>),
}

impl Encoder {
    fn plain(file: File, is_new: bool) -> io::Result<Self> {
        if file.metadata()?.is_file() {
            return Ok(Self::Regular(BlockWriter::new(file, is_new)));
        }
        Ok(Self::Stream(PipeWriter::new(file)))
    }

    fn for_name(path: &Path, file: File, is_new: bool) -> io::Result<Self> {
        Ok(match path.extension().and_then(|extension| extension.to_str()) {
            Some("gz") => {
                Self::Gzip(flate2::write::GzEncoder::new(file, flate2::Compression::new(2)))
            }
            Some("zst") => {
                let mut encoder = zstd::Encoder::new(file, 1)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
            _ => Self::plain(file, is_new)?,
        })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(writer) => writer,
            Self::Regular(writer) => writer,
            Self::Gzip(encoder) => encoder,
            Self::Zstd(encoder) => encoder,
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::Stream(_) => Ok(()),
            Self::Regular(writer) => writer.finish(),
            Self::Gzip(encoder) => encoder.finish().map(drop),
            Self::Zstd(encoder) => encoder.finish().map(drop),
        }
    }
}

/// A writer that must be finished, or else leaves its target as it was.
pub(crate) struct Output {
    name: String,
    encoder: Encoder,
    staged: Option<Staged>,
}

impl Output {
    pub fn create(place: Endpoint) -> Result<Self, Error> {
        let name = place.name();
        Self::open(place, name.clone()).map_err(|cause| Error::io("write", cause).in_file(&*name))
    }

    fn open(place: Endpoint, name: String) -> io::Result<Self> {
        let Endpoint::Path(path) = place else {
            let encoder = Encoder::plain(os::duplicate(io::stdout())?, false)?;
            return Ok(Self { name, encoder, staged: None });
        };
        let is_stream_alias = path.starts_with("/dev") || path.starts_with("/proc");
        let (file, staged) = match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => (File::options().write(true).open(path)?, None),
            // Replacing the file behind /dev/stdout would lose what else is written to it.
            Ok(_) if is_stream_alias && place.is_same_file(Endpoint::Stdout) => {
                (os::duplicate(io::stdout())?, None)
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ => Staged::create(path).map(|(file, staged)| (file, Some(staged)))?,
        };
        Ok(Self { name, encoder: Encoder::for_name(path, file, !path.exists())?, staged })
    }

    pub fn finish(self) -> Result<(), Error> {
        Self::finish_together([self])
    }

    /// Puts no file in place until all are complete.
    pub fn finish_together(outputs: impl IntoIterator<Item = Self>) -> Result<(), Error> {
        let failed = |name: &str, cause| Error::io("write", cause).in_file(name);
        let mut complete = Vec::new();
        for Self { name, encoder, staged } in outputs {
            encoder.finish().map_err(|cause| failed(&name, cause))?;
            complete.extend(staged.map(|staged| (name, staged)));
        }
        cleanup::uninterrupted(|| {
            complete.iter().try_for_each(|(name, staged)| {
                staged.put_in_place().map_err(|cause| failed(name, cause))
            })
        })
    }

    /// Wraps the failure so that [`Error::write`] finds this output's name in it.
    fn named(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), Error::io("write", cause).in_file(&*self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.encoder.writer().write(bytes).map_err(|cause| self.named(cause))
    }

    /// Nobody can see a staged file, and a flush would make its compressed bytes depend on timing.
    fn flush(&mut self) -> io::Result<()> {
        if self.staged.is_some() {
            Ok(())
        } else {
            self.encoder.writer().flush().map_err(|cause| self.named(cause))
        }
    }
}
