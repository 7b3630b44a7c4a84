//! Handing out an input one chunk at a time.

use bytes::Bytes;

use super::detect::{self, Choice, Detection};
use super::input::{Origin, Store};
use super::stream::{self, Stream};
use crate::error::Error;
use crate::io::buffer::Pool;
use crate::io::pipeline::{Taken, Waiting};
use crate::progress::{Observer, Progress};

/// The first cell is nearly always in the first few bytes, so detection starts with a short read.
const FIRST_LOOK: usize = 4 << 10;
const LONGEST_LOOK: usize = 256 << 10;

pub(super) enum Source<'a> {
    /// Plain text that each worker reads for itself.
    Stored(Store<'a>),
    Stream(Box<Stream<'a>>),
}

/// A worker's claim on the next chunk.
pub(super) enum Ticket<'s> {
    Stored { store: &'s Store<'s>, offset: u64, len: usize },
    Read(Delivery),
}

pub(super) struct Delivery {
    pub bytes: Bytes,
    /// How the input ends after these bytes, if it does.
    pub end: Option<Result<(), Error>>,
    pub progress: Progress,
}

impl<'a> Source<'a> {
    pub fn open(origin: Origin<'a>) -> Result<Self, Error> {
        if let Origin::Stored(store) = &origin {
            let mut start = [0; stream::MAGIC_LEN];
            let len = store.read_at(0, &mut start).map_err(read_failed)?;
            if !stream::is_encoded(&start[..len])
                && let Origin::Stored(store) = origin
            {
                return Ok(Self::Stored(store));
            }
        }
        Stream::open(origin).map(|stream| Self::Stream(Box::new(stream)))
    }

    /// Looks ahead for the format. The text looked at is handed out again.
    pub fn detect(&mut self, observer: &Observer) -> Result<Choice, Error> {
        let mut detection = Detection::new();
        let (mut buffer, mut held, mut offset) = (vec![0; FIRST_LOOK], Vec::new(), 0);
        let choice = loop {
            let len = match self {
                Self::Stored(store) => store.read_at(offset, &mut buffer).map_err(read_failed)?,
                Self::Stream(_) if held.len() > detect::STREAM_LIMIT => {
                    return Err(detect::unsettled());
                }
                Self::Stream(stream) => {
                    let wanted = buffer.len().min(detect::STREAM_LIMIT + 1 - held.len());
                    let len = stream.read(&mut buffer[..wanted])?;
                    held.extend_from_slice(&buffer[..len]);
                    len
                }
            };
            offset += len as u64;
            if len == 0 {
                break detection.finish();
            } else if let Some(choice) = detection.feed(Bytes::copy_from_slice(&buffer[..len])) {
                break choice;
            }
            observer.advance(Progress::default())?;
            buffer.resize((buffer.len() * 2).min(LONGEST_LOOK), 0);
        };
        if let Self::Stream(stream) = self {
            stream.unread(held);
        }
        Ok(choice)
    }
}

fn read_failed(cause: std::io::Error) -> Error {
    Error::io("read", cause)
}

/// A source that is being handed out.
pub(super) enum Supply<'s, 'a> {
    Stored { store: &'s Store<'s>, next: u64 },
    Stream(&'s mut Stream<'a>),
}

impl<'s, 'a> Supply<'s, 'a> {
    pub fn new(source: &'s mut Source<'a>) -> Self {
        match source {
            Source::Stored(store) => Self::Stored { store, next: 0 },
            Source::Stream(stream) => Self::Stream(stream),
        }
    }

    /// Claims up to `chunk` bytes. Once `terminated`, a stream ends where it would have to be
    /// waited for.
    pub fn take(
        &mut self,
        waiting: Waiting,
        terminated: bool,
        chunk: usize,
        pool: &Pool,
    ) -> Taken<Ticket<'s>> {
        match self {
            Self::Stored { store, next } => {
                let len = (store.len() - *next).min(chunk as u64);
                let ticket = Ticket::Stored { store, offset: *next, len: len as usize };
                *next += len;
                if *next == store.len() { Taken::Last(ticket) } else { Taken::Item(ticket) }
            }
            Self::Stream(stream) => {
                let mut buffer = pool.take();
                let len = stream.fill(
                    buffer.room(chunk),
                    if terminated { Waiting::Forbidden } else { waiting },
                );
                buffer.advance(len);
                let end = match stream.take_end() {
                    None if len == 0 && waiting == Waiting::Forbidden => return Taken::NotYet,
                    None if len == 0 => Some(Ok(())),
                    end => end,
                };
                let taken = if end.is_some() { Taken::Last } else { Taken::Item };
                taken(Ticket::Read(Delivery {
                    bytes: buffer.freeze(),
                    end,
                    progress: stream.progress(),
                }))
            }
        }
    }
}

impl Ticket<'_> {
    pub fn redeem(self, pool: &Pool) -> Delivery {
        match self {
            Self::Read(delivery) => delivery,
            Self::Stored { store, offset, len } => {
                let mut buffer = pool.take();
                let progress = Progress { done: offset + len as u64, total: Some(store.len()) };
                let end = match store.read_at(offset, buffer.room(len)) {
                    Ok(len) => {
                        buffer.advance(len);
                        (progress.done == store.len()).then_some(Ok(()))
                    }
                    Err(cause) => Some(Err(read_failed(cause))),
                };
                Delivery { bytes: buffer.freeze(), end, progress }
            }
        }
    }
}
