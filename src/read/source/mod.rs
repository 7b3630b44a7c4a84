//! From files, pipes and decoders to chunks of text.

mod input;
mod store;
mod stream;

use std::io::{self, Read};

use bytes::Bytes;

use self::input::RawBytes;
use self::store::Store;
use crate::compress::{Frame, FrameDecoder};
use crate::model::error::Error;
use crate::model::progress::Progress;
use crate::pipeline::buffer::Pool;
use crate::pipeline::{Taken, Waiting};

pub(crate) use input::FormatsOfSet;
pub use input::Input;
pub(crate) use stream::{DecodedText, is_encoded};

/// The format nearly always shows in the first few bytes, so the first look ahead is short. Each
/// later one is twice as long, up to the maximum.
const MIN_LOOK_LEN: usize = 4 << 10;
const MAX_LOOK_LEN: usize = 256 << 10;
/// How many bytes of a stream can be looked at and then handed out again.
pub(super) const MAX_LOOKAHEAD: usize = 16 << 20;

/// The decoded text of an input, which is handed out in chunks.
pub(super) enum TextSource<'a> {
    /// Plain text, of which each worker reads its own chunks.
    Stored {
        unclaimed: Store<'a>,
        total_len: u64,
    },
    Stream(Box<DecodedText<'a>>),
}

/// A stretch of the input. Its `Text` is first a [`Claim`], and then what a worker has read and
/// scanned.
pub(super) struct Chunk<Text> {
    pub text: Text,
    /// How the input ends after this chunk, if it does.
    pub end: Option<Result<(), Error>>,
    pub progress: Progress,
}

/// A chunk's text, which a worker may still have to read or decompress.
pub(super) enum Claim<'a> {
    Stored(Store<'a>),
    Compressed(Frame),
    Read(Bytes),
}

/// What happens when a stream has no text ready.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WhenIdle {
    /// The reader waits for more.
    Wait,
    /// The input is taken to end there.
    Stop,
}

impl WhenIdle {
    pub fn new(may_stop: bool) -> Self {
        if may_stop { Self::Stop } else { Self::Wait }
    }
}

impl<'a> TextSource<'a> {
    pub fn open(input: Input<'a>) -> Result<Self, Error> {
        if let RawBytes::Stored(store) = &input.bytes {
            let mut start = [0; stream::MAGIC_LEN];
            let len = store.clone().read(&mut start).map_err(read_failed)?;
            // An empty file is opened as a stream, which refuses it if it is named as gzip or zstd.
            if len > 0 && !is_encoded(&start[..len]) {
                return Ok(Self::Stored { unclaimed: store.clone(), total_len: store.len() });
            }
        }
        Ok(Self::Stream(Box::new(input.into_decoded_text()?)))
    }

    pub fn stream(&self) -> Option<&DecodedText<'a>> {
        match self {
            Self::Stream(stream) => Some(stream),
            Self::Stored { .. } => None,
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.stream().is_some_and(DecodedText::is_terminal)
    }

    /// Whether the input may pause.
    pub fn can_stall(&self) -> bool {
        self.stream().is_some_and(|stream| stream.can_stall)
    }

    /// Shows `look` the text piece by piece, and then an empty piece at the end, until it returns
    /// a result. The text that it has seen will still be handed out in chunks.
    ///
    /// At most [`MAX_LOOKAHEAD`] bytes of a stream are held for that. Past them, the source starts
    /// afresh from `reopened`, which is the same input. Without that, there is no result.
    pub fn look_ahead<T>(
        &mut self,
        reopened: Option<Input<'a>>,
        look: impl FnMut(&[u8]) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let stream = match self {
            Self::Stream(stream) => stream,
            Self::Stored { unclaimed, .. } => {
                let mut store = unclaimed.clone();
                let read = |buffer: &mut [u8]| store.read(buffer).map(Some).map_err(read_failed);
                return look_at_pieces(read, look);
            }
        };

        let mut held = Vec::new();
        let read = |buffer: &mut [u8]| {
            if held.len() <= MAX_LOOKAHEAD {
                read_and_hold(stream, buffer, &mut held).map(Some)
            } else if reopened.is_some() {
                stream.read(buffer).map(Some)
            } else {
                Ok(None)
            }
        };
        let result = look_at_pieces(read, look)?;

        match reopened {
            Some(input) if held.len() > MAX_LOOKAHEAD => *self = Self::open(input)?,
            _ => stream.unread(held),
        }
        Ok(result)
    }

    /// See [`DecodedText::verify`].
    pub fn verify(&mut self, used_len: u64) -> Result<(), Error> {
        match self {
            Self::Stream(stream) => stream.verify(used_len),
            Self::Stored { .. } => Ok(()),
        }
    }

    /// Claims the next chunk, of about `len` bytes.
    pub fn claim(
        &mut self,
        len: usize,
        waiting: Waiting,
        when_idle: WhenIdle,
        pool: &Pool,
    ) -> Taken<Chunk<Claim<'a>>> {
        let chunk = match self {
            Self::Stored { unclaimed, total_len } => claim_stored(unclaimed, *total_len, len),
            Self::Stream(stream) => match claim_streamed(stream, len, waiting, when_idle, pool) {
                Some(chunk) => chunk,
                None => return Taken::NotYet,
            },
        };
        if chunk.end.is_some() { Taken::Last(chunk) } else { Taken::Item(chunk) }
    }
}

/// Shows `look` each piece that `read` gives, until it returns a result or has seen an empty piece.
/// `read` returns the length of the piece, or `None` to give up.
fn look_at_pieces<T>(
    mut read: impl FnMut(&mut [u8]) -> Result<Option<usize>, Error>,
    mut look: impl FnMut(&[u8]) -> Result<Option<T>, Error>,
) -> Result<Option<T>, Error> {
    let mut buffer = vec![0; MIN_LOOK_LEN];
    while let Some(len) = read(&mut buffer)? {
        let result = look(&buffer[..len])?;
        if result.is_some() || len == 0 {
            return Ok(result);
        }
        buffer.resize((buffer.len() * 2).min(MAX_LOOK_LEN), 0);
    }
    Ok(None)
}

/// Reads into `buffer`, and appends the same text to `held`. It stops one byte past
/// [`MAX_LOOKAHEAD`], which shows that the stream is longer than that.
fn read_and_hold(
    stream: &mut DecodedText,
    buffer: &mut [u8],
    held: &mut Vec<u8>,
) -> Result<usize, Error> {
    let wanted = buffer.len().min(MAX_LOOKAHEAD + 1 - held.len());
    let len = stream.read(&mut buffer[..wanted])?;
    held.extend_from_slice(&buffer[..len]);
    Ok(len)
}

fn claim_stored<'a>(unclaimed: &mut Store<'a>, total_len: u64, len: usize) -> Chunk<Claim<'a>> {
    let text = Claim::Stored(unclaimed.split_off_front(len));
    let end = if unclaimed.len() == 0 { Some(Ok(())) } else { None };
    let progress = Progress { done: total_len - unclaimed.len(), total: Some(total_len) };
    Chunk { text, end, progress }
}

/// Returns `None` if no text has arrived and waiting is forbidden.
fn claim_streamed<'a>(
    stream: &mut DecodedText,
    len: usize,
    waiting: Waiting,
    when_idle: WhenIdle,
    pool: &Pool,
) -> Option<Chunk<Claim<'a>>> {
    if let Some(frame) = stream.take_frame(waiting) {
        let progress = stream.progress();
        return Some(Chunk { text: Claim::Compressed(frame), end: None, progress });
    }

    // A read blocks a pipe's writer while it lasts, so reads from a pipe are shorter.
    let max_len = if stream.can_stall { len.div_ceil(2) } else { len };
    let waiting_for_text = match when_idle {
        WhenIdle::Wait => waiting,
        WhenIdle::Stop => Waiting::Forbidden,
    };
    let mut text = pool.take();
    let len = stream.fill(text.room(max_len), waiting_for_text);
    text.advance(len);

    let mut end = stream.take_end();
    let is_idle = len == 0 && end.is_none();
    if is_idle {
        if waiting == Waiting::Forbidden {
            return None;
        }
        // The pipeline allowed waiting, so it was `WhenIdle::Stop` that prevented it.
        end = Some(Ok(()));
    }
    Some(Chunk { text: Claim::Read(text.freeze()), end, progress: stream.progress() })
}

impl Claim<'_> {
    /// Reads or decompresses the text.
    pub fn fetch(self, decoder: &mut FrameDecoder, pool: &Pool) -> Result<Bytes, Error> {
        match self {
            Self::Read(text) => Ok(text),
            Self::Stored(mut store) => {
                let mut text = pool.take();
                let room = text.room(store.len() as usize);
                let len = store.read(room).map_err(read_failed)?;
                text.advance(len);
                Ok(text.freeze())
            }
            Self::Compressed(frame) => {
                let mut text = pool.take();
                decoder.decode(&frame, &mut text)?;
                Ok(text.freeze())
            }
        }
    }
}

fn read_failed(cause: io::Error) -> Error {
    Error::io("read", cause)
}
