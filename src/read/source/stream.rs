//! Text that can only be read in order: pipes, compressed files and UTF-16.
//!
//! A compressed file is a series of gzip members or zstd frames, each with its own checksum. In
//! this file, a *member* is either of them.

use std::fs::File;
use std::io::{self, Cursor, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use bytes::Bytes;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::input::{BoxedReader, Input, RawBytes};
use crate::compress::{Compression, Decoder, Frame};
use crate::model::error::Error;
use crate::model::progress::Progress;
use crate::os;
use crate::pipeline::Waiting;

/// How many bytes at the start of an input tell one encoding from another.
pub(super) const MAGIC_LEN: usize = 4;
const FIRST_READ_LEN: usize = 4 << 10;
const COPY_BUFFER_LEN: usize = 256 << 10;

/// Whether input that starts with these bytes has to be decoded.
pub(crate) fn is_encoded(start: &[u8]) -> bool {
    Compression::of_content(start).is_some() || utf16_of(start).is_some()
}

/// The kind of UTF-16 whose byte-order mark the input starts with.
fn utf16_of(start: &[u8]) -> Option<&'static Encoding> {
    let (encoding, _) = Encoding::for_bom(start)?;
    if encoding == encoding_rs::UTF_8 { None } else { Some(encoding) }
}

/// What has happened to the reads of the raw bytes. The raw reader is buried within the decoders,
/// so it reports through these atomics.
#[derive(Default)]
struct RawReads {
    bytes: AtomicU64,
    /// Whether the last read filled its buffer, so that more has probably arrived.
    filled_buffer: AtomicBool,
    /// Whether a read failed, so that an error came from the system and not from a decoder.
    failed: AtomicBool,
}

/// A reader that records [`RawReads`], and retries a read that was interrupted.
struct WatchedReader<'a> {
    reader: BoxedReader<'a>,
    reads: Arc<RawReads>,
}

impl Read for WatchedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.reader.read(buffer) {
                Ok(count) => {
                    self.reads.bytes.fetch_add(count as u64, Relaxed);
                    self.reads.filled_buffer.store(count == buffer.len(), Relaxed);
                    return Ok(count);
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => {
                    self.reads.failed.store(true, Relaxed);
                    return Err(cause);
                }
            }
        }
    }
}

/// What a read does at the end of a compressed member.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AtMemberEnd {
    /// It returns no bytes.
    Stop,
    /// It goes on to the next member.
    Continue,
}

/// The text of an [`Input`], decompressed and in UTF-8.
pub(crate) struct DecodedText<'a> {
    pub compression: Option<Compression>,
    pub is_utf16: bool,
    /// Whether a read may have to wait for a writer.
    pub can_stall: bool,

    /// The text comes from `decoder` if there is one, and otherwise from `reader`. A compressed
    /// UTF-16 file has its decoder inside `reader`.
    decoder: Option<Decoder<BoxedReader<'a>>>,
    reader: BoxedReader<'a>,
    /// Text that has been read to look at, and is still to be handed out.
    read_ahead: Bytes,
    /// How the reader ended. An error is handed out once, and then becomes `Ok`.
    end: Option<Result<(), Error>>,

    raw_reads: Arc<RawReads>,
    stored_len: Option<u64>,
    /// The pipe or terminal, if the input is one.
    device: Option<Arc<File>>,

    /// The number of bytes of text that have been decompressed.
    decompressed_len: u64,
    /// How many of those bytes a checksum has covered.
    verified_len: u64,
    /// A copy of the error that reading ended with, for [`DecodedText::verify`].
    failure: Option<io::Error>,
}

impl<'a> Input<'a> {
    /// The decoded text, for a caller that does not read it as fields.
    pub(crate) fn into_decoded_text(self) -> Result<DecodedText<'a>, Error> {
        let name = self.name.clone();
        DecodedText::open(self).map_err(|error| error.in_file(name.as_deref()))
    }
}

impl<'a> DecodedText<'a> {
    /// Looks at the first bytes of `input`, and adds the decoders that they call for.
    fn open(input: Input<'a>) -> Result<Self, Error> {
        let may_be_compressed = input.may_be_compressed;
        let named_compression =
            input.name.as_ref().and_then(|name| Compression::of_name(name.as_ref()));
        let mut stream = Self::without_decoders(input);
        stream.read_start()?;

        if may_be_compressed {
            // Compressing nothing still writes a header, so such a file has been cut short.
            if stream.read_ahead.is_empty()
                && let Some(compression) = named_compression
            {
                return Err(compression.explain(&io::Error::other("the file is empty")));
            }
            if let Some(compression) = Compression::of_content(&stream.read_ahead) {
                stream.add_decompression(compression)?;
            }
        }
        if let Some(utf16) = utf16_of(&stream.read_ahead) {
            stream.add_utf16_decoder(utf16);
        }
        Ok(stream)
    }

    fn without_decoders(input: Input<'a>) -> Self {
        let stored_len = input.stored_len();
        let (device, can_stall) = match &input.bytes {
            RawBytes::Stored(_) => (None, false),
            RawBytes::Device(file) => (Some(Arc::clone(file)), true),
            RawBytes::Reader { can_stall, .. } => (None, *can_stall),
        };
        let raw_reads = Arc::<RawReads>::default();
        let reader = WatchedReader { reader: input.into_reader(), reads: Arc::clone(&raw_reads) };
        Self {
            compression: None,
            is_utf16: false,
            can_stall,
            decoder: None,
            reader: Box::new(reader),
            read_ahead: Bytes::new(),
            end: None,
            raw_reads,
            stored_len,
            device,
            decompressed_len: 0,
            verified_len: 0,
            failure: None,
        }
    }

    fn add_decompression(&mut self, compression: Compression) -> Result<(), Error> {
        self.compression = Some(compression);
        let decoder = Decoder::new(compression, self.take_reader());
        self.decoder = Some(decoder.map_err(|cause| Error::io("decompress", cause))?);
        self.read_start()
    }

    fn add_utf16_decoder(&mut self, encoding: &'static Encoding) {
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(Some(encoding)).strip_bom(true);
        self.reader = Box::new(builder.build(self.take_reader()));
        self.is_utf16 = true;
    }

    /// Takes all that is still to be read, so that a decoder can be put on top of it.
    fn take_reader(&mut self) -> BoxedReader<'a> {
        let read_ahead = std::mem::take(&mut self.read_ahead);
        let rest: BoxedReader<'a> = match self.decoder.take() {
            Some(decoder) => Box::new(decoder),
            None => std::mem::replace(&mut self.reader, Box::new(io::empty())),
        };
        self.end = None;
        Box::new(Cursor::new(read_ahead).chain(rest))
    }

    /// Reads ahead by at least [`MAGIC_LEN`] bytes, unless the text is shorter.
    fn read_start(&mut self) -> Result<(), Error> {
        let mut start = vec![0; FIRST_READ_LEN];
        let mut len = 0;
        while len < MAGIC_LEN && self.end.is_none() {
            len += self.read_once(&mut start[len..], AtMemberEnd::Continue);
        }
        self.read_ahead = Bytes::from(start).slice(..len);
        match self.end.take_if(|end| end.is_err()) {
            Some(failure) => failure,
            None => Ok(()),
        }
    }

    /// Reads some text, and returns its length. At the end of the text and after a failure, it
    /// records that in `self.end` and returns 0.
    fn read_once(&mut self, buffer: &mut [u8], at_member_end: AtMemberEnd) -> usize {
        match self.try_read(buffer, at_member_end) {
            Ok(Some(len)) => return len,
            Ok(None) => self.end = Some(Ok(())),
            Err(cause) => self.record_failure(cause),
        }
        0
    }

    /// Returns `None` at the end of the text, and `Some(0)` if it stops at the end of a member.
    fn try_read(
        &mut self,
        buffer: &mut [u8],
        at_member_end: AtMemberEnd,
    ) -> io::Result<Option<usize>> {
        let Some(decoder) = &mut self.decoder else {
            let len = self.reader.read(buffer)?;
            return Ok(if len == 0 { None } else { Some(len) });
        };
        loop {
            let len = decoder.read_member(buffer)?;
            if len > 0 {
                self.decompressed_len += len as u64;
                return Ok(Some(len));
            }
            // The decoder has reached the member's checksum, and found it right.
            self.verified_len = self.decompressed_len;
            if at_member_end == AtMemberEnd::Stop {
                return Ok(Some(0));
            }
            if !decoder.next_member()? {
                return Ok(None);
            }
        }
    }

    fn record_failure(&mut self, cause: io::Error) {
        self.failure = Some(io::Error::new(cause.kind(), cause.to_string()));
        self.end = Some(Err(self.explain(cause)));
    }

    /// Blames the compressed data for a failure, unless reading the raw bytes failed.
    fn explain(&self, cause: io::Error) -> Error {
        match self.compression {
            Some(compression) if !self.raw_reads.failed.load(Relaxed) => {
                compression.explain(&cause)
            }
            _ => Error::io("read", cause),
        }
    }

    /// For a job that stops after `used_len` bytes of text: reads on to the end of the member that
    /// they end in, and fails unless its checksum holds.
    pub fn verify(&mut self, used_len: u64) -> Result<(), Error> {
        if self.compression.is_none() {
            return Ok(());
        }
        // Below a UTF-16 decoder the members cannot be seen, so that text is read to its end.
        let len_to_verify = if self.is_utf16 { u64::MAX } else { used_len };
        let mut discarded = Vec::new();
        while self.verified_len < len_to_verify {
            if let Some(cause) = self.failure.take() {
                return Err(self.explain(cause));
            }
            if self.end.is_some() {
                break;
            }
            // The buffer is only allocated if there is something to read.
            discarded.resize(COPY_BUFFER_LEN, 0);
            self.read_once(&mut discarded, AtMemberEnd::Stop);
        }
        Ok(())
    }

    /// Whether more bytes can be read without blocking, if the system can tell.
    fn has_bytes_ready(&self) -> Option<bool> {
        os::is_readable(self.device.as_deref()?)
    }

    /// Whether to make the first read of a chunk. If the system cannot tell whether it would block,
    /// this guesses.
    fn should_start_chunk(&self, waiting: Waiting) -> bool {
        if self.end.is_some() {
            return false;
        }
        if !self.can_stall || waiting == Waiting::Allowed {
            return true;
        }
        self.has_bytes_ready().unwrap_or_else(|| self.raw_reads.filled_buffer.load(Relaxed))
    }

    /// Whether to read more into a chunk. This never guesses, since blocking would delay the text
    /// that has already been read.
    fn should_extend_chunk(&self) -> bool {
        self.end.is_none() && (!self.can_stall || self.has_bytes_ready() == Some(true))
    }

    /// The next member, if it can be taken out whole for any thread to decompress.
    pub(super) fn take_frame(&mut self, waiting: Waiting) -> Option<Frame> {
        if self.decoder.is_none()
            || !self.read_ahead.is_empty()
            || !self.should_start_chunk(waiting)
        {
            return None;
        }
        let frame = match self.decoder.as_mut()?.take_frame() {
            Ok(frame) => frame?,
            Err(cause) => {
                self.record_failure(cause);
                return None;
            }
        };
        // The worker that decompresses the frame verifies it.
        self.decompressed_len += frame.text_len as u64;
        self.verified_len = self.decompressed_len;
        Some(frame)
    }

    /// Fills `buffer` with what has arrived, up to the end of a member, and returns its length. If
    /// `waiting` allows, it waits for the first byte.
    pub(super) fn fill(&mut self, buffer: &mut [u8], waiting: Waiting) -> usize {
        let mut len = self.read_ahead.len().min(buffer.len());
        buffer[..len].copy_from_slice(&self.read_ahead.split_to(len));

        while len < buffer.len() {
            let added = if len == 0 && self.should_start_chunk(waiting) {
                self.read_once(buffer, AtMemberEnd::Continue)
            } else if len > 0 && self.should_extend_chunk() {
                self.read_once(&mut buffer[len..], AtMemberEnd::Stop)
            } else {
                0
            };
            if added == 0 {
                break;
            }
            len += added;
        }
        len
    }

    /// How the stream ended, once all its text has been handed out.
    pub(super) fn take_end(&mut self) -> Option<Result<(), Error>> {
        if !self.read_ahead.is_empty() {
            return None;
        }
        let end = self.end.as_mut()?;
        Some(std::mem::replace(end, Ok(())))
    }

    /// Waits for more text, and returns its length. Returns 0 at the end.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let len = self.fill(buffer, Waiting::Allowed);
        if len == 0
            && let Some(Err(error)) = self.take_end()
        {
            return Err(error);
        }
        Ok(len)
    }

    /// Writes the rest of the text to `output`.
    pub fn copy_to(&mut self, mut output: impl Write) -> Result<(), Error> {
        let mut buffer = vec![0; COPY_BUFFER_LEN];
        loop {
            let len = self.read(&mut buffer)?;
            if len == 0 {
                return Ok(());
            }
            output.write_all(&buffer[..len]).map_err(Error::write)?;
        }
    }

    /// Hands `text` out again, before anything else.
    pub(super) fn unread(&mut self, mut text: Vec<u8>) {
        text.extend_from_slice(&self.read_ahead);
        self.read_ahead = text.into();
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.device.as_deref().is_some_and(File::is_terminal)
    }

    /// Progress through the raw bytes, since only their total can be known.
    pub(super) fn progress(&self) -> Progress {
        Progress { done: self.raw_reads.bytes.load(Relaxed), total: self.stored_len }
    }
}
