//! Text that can only be read in order: pipes, compressed files and UTF-16.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::input::Origin;
use crate::error::Error;
use crate::io::pipeline::Waiting;
use crate::progress::Progress;

/// The bytes that tell one encoding from another.
pub(super) const MAGIC_LEN: usize = 4;
/// A zstd window of 128 MiB.
const MAX_WINDOW_LOG: u32 = 27;
const COMPRESSED_BUFFER: usize = 64 << 10;

type Reader<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second is a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
        }
    }

    fn decoder(self, reader: Reader<'_>) -> io::Result<Reader<'_>> {
        let reader = BufReader::with_capacity(COMPRESSED_BUFFER, reader);
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(reader)),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(reader)?;
                decoder.window_log_max(MAX_WINDOW_LOG)?;
                Box::new(decoder)
            }
        })
    }
}

fn utf16_of(start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let (encoding, _) = encoding_rs::Encoding::for_bom(start)?;
    (encoding != encoding_rs::UTF_8).then_some(encoding)
}

/// Whether input that starts so has to be decoded.
pub(crate) fn is_encoded(start: &[u8]) -> bool {
    Compression::of(start).is_some() || utf16_of(start).is_some()
}

/// What was undone to get at the text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Encoding {
    pub compression: Option<Compression>,
    pub utf16: bool,
}

/// Watches the bytes below the decoders.
#[derive(Default)]
struct Gauge {
    consumed: AtomicU64,
    /// The last read filled its buffer, so more has probably arrived.
    brimming: AtomicBool,
    /// An error came from the system, not from a decoder.
    failed: AtomicBool,
}

struct Tap<'a> {
    reader: Reader<'a>,
    gauge: Arc<Gauge>,
}

impl Read for Tap<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.reader.read(buffer) {
                Ok(count) => {
                    self.gauge.consumed.fetch_add(count as u64, Relaxed);
                    self.gauge.brimming.store(count == buffer.len(), Relaxed);
                    return Ok(count);
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => {
                    self.gauge.failed.store(true, Relaxed);
                    return Err(cause);
                }
            }
        }
    }
}

pub(crate) struct Stream<'a> {
    pub encoding: Encoding,
    reader: Reader<'a>,
    gauge: Arc<Gauge>,
    /// The stored length.
    total: Option<u64>,
    /// Whether the next text may be long in coming.
    pub(super) can_stall: bool,
    device: Option<Arc<File>>,
    /// Text that was read to look at, and is still to be handed out.
    ahead: VecDeque<Bytes>,
    /// How the reader ended. An error is handed out once.
    end: Option<Result<(), Error>>,
}

impl<'a> Stream<'a> {
    pub(super) fn open(origin: Origin<'a>) -> Result<Self, Error> {
        let (mut total, mut device) = (None, None);
        let can_stall = matches!(origin, Origin::Device(_) | Origin::Reader(_));
        let may_be_compressed = !matches!(origin, Origin::Printed(_));
        let reader: Reader<'a> = match origin {
            Origin::Stored(store) => {
                total = Some(store.len());
                Box::new(store.into_reader())
            }
            Origin::Device(file) => Box::new(Arc::clone(device.insert(Arc::new(file)))),
            Origin::Reader(reader) | Origin::StoredReader(reader) | Origin::Printed(reader) => {
                reader
            }
        };
        let gauge = Arc::<Gauge>::default();
        let reader = Box::new(Tap { reader, gauge: Arc::clone(&gauge) });
        let mut stream = Self {
            encoding: Encoding::default(),
            reader,
            gauge,
            total,
            can_stall,
            device,
            ahead: VecDeque::new(),
            end: None,
        };

        let mut start = stream.read_start()?;
        if let Some(compression) = Compression::of(&start).filter(|_| may_be_compressed) {
            stream.encoding.compression = Some(compression);
            stream.reader = compression
                .decoder(Box::new(Cursor::new(start).chain(stream.reader)))
                .map_err(|cause| Error::io("decompress", cause))?;
            stream.end = None;
            start = stream.read_start()?;
        }
        if let Some(utf16) = utf16_of(&start) {
            stream.encoding.utf16 = true;
            let units = Cursor::new(start).chain(stream.reader);
            let mut builder = DecodeReaderBytesBuilder::new();
            stream.reader = Box::new(builder.encoding(Some(utf16)).strip_bom(true).build(units));
            stream.end = None;
        } else if !start.is_empty() {
            stream.ahead.push_back(start.into());
        }
        Ok(stream)
    }

    /// At least [`MAGIC_LEN`] bytes, unless the input is shorter.
    fn read_start(&mut self) -> Result<Vec<u8>, Error> {
        let mut start = vec![0; 4096];
        let mut len = 0;
        while len < MAGIC_LEN && self.end.is_none() {
            len += self.read_once(&mut start[len..]);
        }
        start.truncate(len);
        self.end.take_if(|end| end.is_err()).unwrap_or(Ok(())).map(|()| start)
    }

    fn read_once(&mut self, buffer: &mut [u8]) -> usize {
        let result = self.reader.read(buffer);
        match (result, self.encoding.compression) {
            (Ok(0), _) => self.end = Some(Ok(())),
            (Ok(count), _) => return count,
            (Err(cause), Some(compression)) if !self.gauge.failed.load(Relaxed) => {
                let name = compression.name();
                let error = Error::input(format_args!("the {name} stream is broken: {cause}"));
                self.end = Some(Err(error));
            }
            (Err(cause), _) => self.end = Some(Err(Error::io("read", cause))),
        }
        0
    }

    /// A guess may start a fill, but not prolong one: if it is wrong, no text is then held back.
    fn is_ready(&self, may_guess: bool) -> bool {
        let polled = || self.device.as_deref().and_then(crate::io::os::is_readable);
        !self.can_stall
            || polled().unwrap_or_else(|| may_guess && self.gauge.brimming.load(Relaxed))
    }

    /// Fills `buffer` with what has arrived. If allowed, it waits for the first byte.
    pub fn fill(&mut self, buffer: &mut [u8], waiting: Waiting) -> usize {
        let mut len = 0;
        while len < buffer.len() {
            if let Some(front) = self.ahead.front_mut() {
                let count = front.len().min(buffer.len() - len);
                buffer[len..][..count].copy_from_slice(&front.split_to(count));
                len += count;
                if front.is_empty() {
                    self.ahead.pop_front();
                }
            } else if self.end.is_none()
                && ((len == 0 && waiting == Waiting::Allowed) || self.is_ready(len == 0))
            {
                len += self.read_once(&mut buffer[len..]);
            } else {
                break;
            }
        }
        len
    }

    /// How the stream ended, once all its text has been handed out.
    pub fn take_end(&mut self) -> Option<Result<(), Error>> {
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

    /// Hands `text` out again, before anything else.
    pub(super) fn unread(&mut self, text: Vec<u8>) {
        if !text.is_empty() {
            self.ahead.push_front(text.into());
        }
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { done: self.gauge.consumed.load(Relaxed), total: self.total }
    }
}
