//! Text that can only be read in order: pipes, compressed files and UTF-16.

use std::fs::File;
use std::io::{self, Cursor, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::input::{BoxedReader, Input, Origin};
use crate::compress::{Compression, Decoder, Frame};
use crate::model::error::Error;
use crate::model::progress::Progress;
use crate::os;
use crate::pipeline::Waiting;

/// The bytes that tell one encoding from another.
pub(super) const MAGIC_LEN: usize = 4;
const COPY_BUFFER: usize = 256 << 10;

fn utf16_of(start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let (encoding, _) = encoding_rs::Encoding::for_bom(start)?;
    (encoding != encoding_rs::UTF_8).then_some(encoding)
}

/// Whether input that starts with these bytes has to be decoded.
pub(crate) fn is_encoded(start: &[u8]) -> bool {
    Compression::of_content(start).is_some() || utf16_of(start).is_some()
}

/// Facts about the reads of the raw bytes, before any decoding.
#[derive(Default)]
struct RawReads {
    bytes: AtomicU64,
    /// The last one filled its buffer, so more has probably arrived.
    filled_buffer: AtomicBool,
    /// One failed, so the error came from the system and not from a decoder.
    failed: AtomicBool,
}

struct Watched<'a>(BoxedReader<'a>, Arc<RawReads>);

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(reader, reads) = self;
        loop {
            match reader.read(buffer) {
                Ok(count) => {
                    reads.bytes.fetch_add(count as u64, Relaxed);
                    reads.filled_buffer.store(count == buffer.len(), Relaxed);
                    return Ok(count);
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => {
                    reads.failed.store(true, Relaxed);
                    return Err(cause);
                }
            }
        }
    }
}

pub(crate) struct Stream<'a> {
    pub compression: Option<Compression>,
    pub is_utf16: bool,
    /// Whether the next text may be long in coming.
    pub can_stall: bool,
    /// The text comes from `decoder` if there is one, and otherwise from `reader`.
    decoder: Option<Decoder<BoxedReader<'a>>>,
    reader: BoxedReader<'a>,
    raw_reads: Arc<RawReads>,
    stored_len: Option<u64>,
    device: Option<Arc<File>>,
    /// Text that was read to look at, and is still to be handed out.
    ahead: Bytes,
    /// How the reader ended. An error is handed out once.
    end: Option<Result<(), Error>>,
    /// The bytes of text decompressed so far, and how many of them a checksum has covered.
    decompressed: u64,
    verified: u64,
    /// Why reading failed, kept for [`Stream::verify`].
    failure: Option<io::Error>,
}

impl<'a> Input<'a> {
    /// The decoded text, for a caller that does not read it as fields.
    pub(crate) fn into_stream(self) -> Result<Stream<'a>, Error> {
        let (name, may_be_packed) = (self.name.clone(), self.may_be_packed);
        let (stored_len, device, can_stall) = match &self.origin {
            Origin::Stored(store) => (Some(store.len()), None, false),
            Origin::Device(file) => (None, Some(Arc::clone(file)), true),
            Origin::Reader { can_stall, .. } => (None, None, *can_stall),
        };
        let raw_reads = Arc::<RawReads>::default();
        let mut stream = Stream {
            compression: None,
            is_utf16: false,
            can_stall,
            decoder: None,
            reader: Box::new(Watched(self.into_reader(), Arc::clone(&raw_reads))),
            raw_reads,
            stored_len,
            device,
            ahead: Bytes::new(),
            end: None,
            decompressed: 0,
            verified: 0,
            failure: None,
        };
        stream
            .add_decoders(may_be_packed)
            .and_then(|()| {
                stream.refuse_empty_compressed_file(name.as_deref().filter(|_| may_be_packed))
            })
            .map(|()| stream)
            .map_err(|error| error.in_file(name.as_deref()))
    }
}

impl<'a> Stream<'a> {
    pub(super) fn is_terminal(&self) -> bool {
        self.device.as_deref().is_some_and(File::is_terminal)
    }

    fn add_decoders(&mut self, may_be_packed: bool) -> Result<(), Error> {
        self.read_start()?;
        self.compression = Compression::of_content(&self.ahead).filter(|_| may_be_packed);
        if let Some(compression) = self.compression {
            let decoder = Decoder::new(compression, self.take_reader());
            self.decoder = Some(decoder.map_err(|cause| Error::io("decompress", cause))?);
            self.read_start()?;
        }
        if let Some(utf16) = utf16_of(&self.ahead) {
            let mut builder = DecodeReaderBytesBuilder::new();
            self.reader =
                Box::new(builder.encoding(Some(utf16)).strip_bom(true).build(self.take_reader()));
            self.is_utf16 = true;
        }
        Ok(())
    }

    /// Compressing nothing still writes a header, so an empty file with such a name has been cut short.
    fn refuse_empty_compressed_file(&self, name: Option<&str>) -> Result<(), Error> {
        match name.and_then(|name| Compression::of_name(name.as_ref())) {
            Some(kind) if self.raw_reads.bytes.load(Relaxed) == 0 => {
                Err(kind.explain(&io::Error::other("the file is empty")))
            }
            _ => Ok(()),
        }
    }

    /// All that is still to be read, for a decoder to be put on top.
    fn take_reader(&mut self) -> BoxedReader<'a> {
        let reader = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        let reader = self.decoder.take().map_or(reader, |decoder| Box::new(decoder));
        self.end = None;
        Box::new(Cursor::new(std::mem::take(&mut self.ahead)).chain(reader))
    }

    /// Reads ahead by at least [`MAGIC_LEN`] bytes, unless the input is shorter.
    fn read_start(&mut self) -> Result<(), Error> {
        let (mut start, mut len) = (vec![0; 4096], 0);
        while len < MAGIC_LEN && self.end.is_none() {
            len += self.read_once(&mut start[len..], true);
        }
        self.ahead = Bytes::from(start).slice(..len);
        self.end.take_if(|end| end.is_err()).unwrap_or(Ok(()))
    }

    /// Returns 0 at the end, after a failure, and at the end of a gzip member or zstd frame unless
    /// `may_cross` allows going on to the next.
    fn read_once(&mut self, buffer: &mut [u8], may_cross: bool) -> usize {
        let mut read = || {
            let Some(decoder) = &mut self.decoder else {
                return self.reader.read(buffer).map(|len| (len > 0).then_some(len));
            };
            loop {
                let len = decoder.read_member(buffer)?;
                self.decompressed += len as u64;
                if len == 0 {
                    self.verified = self.decompressed;
                }
                if len > 0 || !may_cross {
                    return Ok(Some(len));
                } else if !decoder.next_member()? {
                    return Ok(None);
                }
            }
        };
        match read() {
            Ok(Some(len)) => return len,
            Ok(None) => self.end = Some(Ok(())),
            Err(cause) => self.fail(cause),
        }
        0
    }

    fn fail(&mut self, cause: io::Error) {
        self.failure = Some(io::Error::new(cause.kind(), cause.to_string()));
        self.end = Some(Err(self.explain(cause)));
    }

    fn explain(&self, cause: io::Error) -> Error {
        match self.compression {
            Some(compression) if !self.raw_reads.failed.load(Relaxed) => {
                compression.explain(&cause)
            }
            _ => Error::io("read", cause),
        }
    }

    /// For a job that stops after `used` bytes of text: reads on to the end of the gzip member or
    /// zstd frame that they end in, and fails unless its checksum holds.
    pub fn verify(&mut self, used: u64) -> Result<(), Error> {
        // Below a UTF-16 decoder the members cannot be seen, so that text is read to its end.
        let (used, mut discarded) = (if self.is_utf16 { u64::MAX } else { used }, Vec::new());
        while self.compression.is_some() && self.verified < used {
            if let Some(cause) = self.failure.take() {
                return Err(self.explain(cause));
            } else if self.end.is_some() {
                break;
            }
            discarded.resize(COPY_BUFFER, 0);
            self.read_once(&mut discarded, false);
        }
        Ok(())
    }

    /// Whether to read again. Where the system cannot tell if a read would block, the first read of
    /// a chunk may guess. A later one may not, since blocking would delay the text already read.
    fn should_read(&self, waiting: Waiting, is_first: bool) -> bool {
        let guess = || is_first && self.raw_reads.filled_buffer.load(Relaxed);
        let has_arrived = || self.device.as_deref().and_then(os::is_readable).unwrap_or_else(guess);
        self.end.is_none()
            && (!self.can_stall || (is_first && waiting == Waiting::Allowed) || has_arrived())
    }

    /// The next zstd frame, if it can be decompressed by any thread.
    pub(super) fn take_frame(&mut self, waiting: Waiting) -> Option<Frame> {
        (self.decoder.is_some() && self.ahead.is_empty() && self.should_read(waiting, true))
            .then_some(())?;
        let frame =
            self.decoder.as_mut()?.take_frame().map_err(|cause| self.fail(cause)).ok()??;
        // The worker that decompresses the frame verifies it.
        self.decompressed += frame.text_len as u64;
        self.verified = self.decompressed;
        Some(frame)
    }

    /// Fills `buffer` with what has arrived, up to the end of a member or frame. If allowed, it waits
    /// for the first byte.
    pub(super) fn fill(&mut self, buffer: &mut [u8], waiting: Waiting) -> usize {
        let mut len = self.ahead.len().min(buffer.len());
        buffer[..len].copy_from_slice(&self.ahead.split_to(len));
        while len < buffer.len() && self.should_read(waiting, len == 0) {
            match self.read_once(&mut buffer[len..], len == 0) {
                0 => break,
                more => len += more,
            }
        }
        len
    }

    /// How the stream ended, once all its text has been handed out.
    pub(super) fn take_end(&mut self) -> Option<Result<(), Error>> {
        let end = self.end.as_mut().filter(|_| self.ahead.is_empty())?;
        Some(std::mem::replace(end, Ok(())))
    }

    /// Waits for more text. Returns 0 at the end.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        match self.fill(buffer, Waiting::Allowed) {
            0 => self.take_end().unwrap_or(Ok(())).map(|()| 0),
            len => Ok(len),
        }
    }

    pub fn copy_to(&mut self, mut output: impl Write) -> Result<(), Error> {
        let mut buffer = vec![0; COPY_BUFFER];
        while let len @ 1.. = self.read(&mut buffer)? {
            output.write_all(&buffer[..len]).map_err(Error::write)?;
        }
        Ok(())
    }

    /// Hands `text` out again, before anything else.
    pub(super) fn unread(&mut self, mut text: Vec<u8>) {
        text.extend_from_slice(&self.ahead);
        self.ahead = text.into();
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { done: self.raw_reads.bytes.load(Relaxed), total: self.stored_len }
    }
}
