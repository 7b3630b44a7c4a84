//! From files, pipes and decoders to chunks of text.

mod input;
mod stream;

use std::io::Read;

use bytes::Bytes;

use self::input::{Origin, Store};
use crate::compress::{Frame, FrameDecoder};
use crate::model::error::Error;
use crate::model::progress::Progress;
use crate::pipeline::buffer::Pool;
use crate::pipeline::{Taken, Waiting};

pub(crate) use input::FormatsOfSet;
pub use input::Input;
pub(crate) use stream::{Stream, is_encoded};

/// The format nearly always shows in the first few bytes, so the first read is short.
const FIRST_LOOK: usize = 4 << 10;
const LONGEST_LOOK: usize = 256 << 10;
/// How much of a stream can be looked at and then handed out again.
pub(super) const LOOKAHEAD: usize = 16 << 20;

pub(super) enum Source<'a> {
    /// Plain text, of which each worker reads its own chunks. `rest` is what is still unclaimed.
    Stored {
        rest: Store<'a>,
        len: u64,
    },
    Stream(Box<Stream<'a>>),
}

/// A stretch of the input. Its `Content` is first a [`Claim`], and then what a worker has found
/// in the text.
pub(super) struct Chunk<Content> {
    pub content: Content,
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

impl<'a> Source<'a> {
    pub fn open(input: Input<'a>) -> Result<Self, Error> {
        if let Origin::Stored(store) = &input.origin {
            let mut start = [0; stream::MAGIC_LEN];
            let len = store.clone().read(&mut start).map_err(read_failed)?;
            if len > 0 && !is_encoded(&start[..len]) {
                return Ok(Self::Stored { rest: store.clone(), len: store.len() });
            }
        }
        input.into_stream().map(|stream| Self::Stream(Box::new(stream)))
    }

    pub fn stream(&self) -> Option<&Stream<'a>> {
        if let Self::Stream(stream) = self { Some(stream) } else { None }
    }

    pub fn is_terminal(&self) -> bool {
        self.stream().is_some_and(Stream::is_terminal)
    }

    /// Whether the input may pause.
    pub fn can_stall(&self) -> bool {
        self.stream().is_some_and(|stream| stream.can_stall)
    }

    /// Shows `look` the text piece by piece, and then an empty piece at the end, until it has a
    /// result. The text is handed out again. A stream that is too long to hold starts afresh from
    /// `again`, and without that gives no result.
    pub fn look_ahead<T>(
        &mut self,
        again: Option<Input<'a>>,
        mut look: impl FnMut(&[u8]) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let mut store =
            if let Self::Stored { rest, .. } = self { rest.clone() } else { Store::Slice(b"") };
        let (mut buffer, mut held) = (vec![0; FIRST_LOOK], Vec::new());
        let result = loop {
            let len = match self {
                Self::Stored { .. } => store.read(&mut buffer).map_err(read_failed)?,
                Self::Stream(_) if held.len() > LOOKAHEAD && again.is_none() => break None,
                Self::Stream(stream) if held.len() > LOOKAHEAD => stream.read(&mut buffer)?,
                Self::Stream(stream) => {
                    let wanted = buffer.len().min(LOOKAHEAD + 1 - held.len());
                    let len = stream.read(&mut buffer[..wanted])?;
                    held.extend_from_slice(&buffer[..len]);
                    len
                }
            };
            match look(&buffer[..len])? {
                None if len > 0 => buffer.resize((buffer.len() * 2).min(LONGEST_LOOK), 0),
                result => break result,
            }
        };
        if let Some(input) = again.filter(|_| held.len() > LOOKAHEAD) {
            *self = Self::open(input)?;
        } else if let Self::Stream(stream) = self {
            stream.unread(held);
        }
        Ok(result)
    }

    /// See [`Stream::verify`].
    pub fn verify(&mut self, used: u64) -> Result<(), Error> {
        if let Self::Stream(stream) = self { stream.verify(used) } else { Ok(()) }
    }

    /// Claims the next chunk, of about `len` bytes. With `stop_if_idle`, a stream ends where it
    /// would have to be waited for.
    pub fn claim(
        &mut self,
        len: usize,
        waiting: Waiting,
        stop_if_idle: bool,
        pool: &Pool,
    ) -> Taken<Chunk<Claim<'a>>> {
        // A read blocks a pipe's writer while it lasts, so reads from a pipe are shorter.
        let len = if self.can_stall() { len.div_ceil(2) } else { len };
        let (content, end, progress) = match self {
            Self::Stored { rest, len: total } => {
                let claim = Claim::Stored(rest.split_off_front(len));
                let progress = Progress { done: *total - rest.len(), total: Some(*total) };
                (claim, (rest.len() == 0).then_some(Ok(())), progress)
            }
            Self::Stream(stream) => match stream.take_frame(waiting) {
                Some(frame) => (Claim::Compressed(frame), None, stream.progress()),
                None => {
                    let mut text = pool.take();
                    let patience = if stop_if_idle { Waiting::Forbidden } else { waiting };
                    let len = stream.fill(text.room(len), patience);
                    text.advance(len);
                    let end = match stream.take_end() {
                        None if len == 0 && waiting == Waiting::Forbidden => return Taken::NotYet,
                        None if len == 0 => Some(Ok(())),
                        end => end,
                    };
                    (Claim::Read(text.freeze()), end, stream.progress())
                }
            },
        };
        let taken = if end.is_some() { Taken::Last } else { Taken::Item };
        taken(Chunk { content, end, progress })
    }
}

fn read_failed(cause: std::io::Error) -> Error {
    Error::io("read", cause)
}

impl Claim<'_> {
    /// Reads or decompresses the text.
    pub fn fetch(self, decoder: &mut FrameDecoder, pool: &Pool) -> Result<Bytes, Error> {
        match self {
            Self::Read(text) => Ok(text),
            Self::Stored(mut store) => {
                let mut text = pool.take();
                let len = store.read(text.room(store.len() as usize)).map_err(read_failed)?;
                text.advance(len);
                Ok(text.freeze())
            }
            Self::Compressed(frame) => {
                let mut text = pool.take();
                decoder.decode(&frame, &mut text).map(|()| text.freeze())
            }
        }
    }
}
