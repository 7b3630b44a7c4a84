//! Compressing on all threads.
//!
//! The text is cut at fixed offsets, and each piece becomes a zstd frame or a gzip member of its
//! own. So the bytes depend on neither the thread count nor the timing of writes.
//!
//! Looking for matches finds nothing in random fields. By default, zstd is therefore tried on a
//! sample of each piece, and where matches do not pay it only codes single bytes, which is two to
//! four times as fast.

use std::fs::File;
use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use zstd::zstd_safe::{self, CParameter, ParamSwitch};

use super::{Compression, names_other_packing};
use crate::error::Error;
use crate::io::buffer::{Buffer, Pool};
use crate::io::pipeline::{Ordered, Stages, Taken, thread_count};

const PIECE: usize = 512 << 10;
/// The sample of a piece is this many stretches of this many bytes.
const SAMPLES: usize = 4;
const SAMPLE_LEN: usize = 2 << 10;
/// Text that shrinks to less than this share would be spoiled by starting a frame for each piece.
/// It compresses so fast that one thread can carry a frame on from piece to piece.
const REPETITIVE: usize = 12;

/// How hard to compress.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    /// `None` is the fastest way that gives about the size of `zstd -1` or `gzip -1`.
    pub level: Option<i32>,
    /// 0 is one per core.
    pub threads: usize,
}

impl Compression {
    /// The compression that the name of an output asks for.
    pub fn for_output(path: &Path, effort: Effort) -> Result<Option<Self>, Error> {
        if names_other_packing(path) {
            let error = Error::usage("the name promises a kind of file that is not written");
            return Err(error.with_help("a name that ends in .gz or .zst is compressed"));
        }
        match (Self::of_name(path), effort.level) {
            (Some(kind), Some(level)) if !kind.levels().contains(&level) => {
                let (name, low, high) = (kind.name(), *kind.levels().start(), *kind.levels().end());
                Err(Error::usage(format_args!(
                    "found level {level}, expected {low} to {high} for {name}"
                )))
            }
            (kind, _) => Ok(kind),
        }
    }

    fn levels(self) -> RangeInclusive<i32> {
        match self {
            Self::Gzip => 1..=9,
            Self::Zstd => 1..=22,
        }
    }
}

/// A writer that compresses into a file. It must be finished.
pub(crate) struct Compressor {
    method: Method,
    threads: usize,
    file: Arc<File>,
    pieces: Pool,
    piece: Buffer,
    state: State,
}

enum State {
    /// Nothing has been compressed. An output of one piece never starts a thread.
    Empty,
    OnThisThread(Box<(Contexts, FrameWriter)>),
    InPipeline {
        pieces: SyncSender<Buffer>,
        thread: JoinHandle<Result<(), Error>>,
    },
}

#[derive(Clone)]
struct Method {
    compression: Compression,
    level: Option<i32>,
    /// The buffers for compressed bytes are kept apart from those for text, since most of each is never touched.
    pool: Pool,
}

/// What a worker keeps from one piece to the next.
#[derive(Default)]
struct Contexts {
    gzip: Option<libdeflater::Compressor>,
    zstd: Option<zstd::bulk::Compressor<'static>>,
}

enum Piece {
    Compressed(Buffer),
    /// Text for the frame that is carried on.
    Repetitive(Buffer),
}

impl Compressor {
    pub fn new(
        compression: Compression,
        Effort { level, threads }: Effort,
        file: Arc<File>,
    ) -> Self {
        let method = Method { compression, level, pool: Pool::default() };
        let pieces = Pool::default();
        Self { piece: pieces.take(), pieces, method, threads, file, state: State::Empty }
    }

    fn pass_piece(&mut self, is_last: bool) -> io::Result<()> {
        let piece = std::mem::replace(&mut self.piece, self.pieces.take());
        if let State::Empty = self.state {
            let writer = FrameWriter { file: Arc::clone(&self.file), open_frame: None };
            self.state = if is_last || thread_count(self.threads) == 1 {
                State::OnThisThread(Box::new((Contexts::default(), writer)))
            } else {
                let (pieces, queue) = mpsc::sync_channel(2);
                let (method, threads) = (self.method.clone(), self.threads);
                let run = move || method.run_pipeline(queue, writer, threads);
                State::InPipeline { pieces, thread: std::thread::Builder::new().spawn(run)? }
            };
        }
        match &mut self.state {
            State::OnThisThread(both) => both.1.write(self.method.compress(piece, &mut both.0)?),
            State::InPipeline { pieces, .. } if pieces.send(piece).is_ok() => Ok(()),
            // The pipeline has stopped, and its thread has the reason.
            _ => self.stop().and(Err(io::ErrorKind::WriteZero.into())),
        }
    }

    fn stop(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.state, State::Empty) {
            State::Empty => Ok(()),
            State::OnThisThread(mut both) => both.1.end_frame(),
            State::InPipeline { pieces, thread } => {
                drop(pieces);
                let outcome =
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                outcome.map_err(Error::into_io)
            }
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.piece.is_empty() || matches!(self.state, State::Empty) {
            self.pass_piece(true)?;
        }
        self.stop()
    }
}

impl Write for Compressor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(PIECE - self.piece.len());
        // With room for all at once, the buffer does not double on its way.
        self.piece.room(PIECE - self.piece.len());
        self.piece.push(&bytes[..len]);
        if self.piece.len() == PIECE {
            self.pass_piece(false)?;
        }
        Ok(len)
    }

    /// This does nothing, since cutting a piece short would make the bytes depend on timing.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Method {
    fn run_pipeline(
        &self,
        queue: Receiver<Buffer>,
        mut writer: FrameWriter,
        threads: usize,
    ) -> Result<(), Error> {
        Stages {
            // Waiting here cannot hang a job that has failed: the next piece, or the end, is near.
            take: &mut move |_| {
                queue.recv().map_or(Taken::Last(None), |piece| Taken::Item(Some(piece)))
            },
            load: &|_, piece| piece,
            order: &mut |_, piece| Ordered::whole(piece, PIECE),
            work: &|contexts, piece: Option<Buffer>| {
                piece.map(|piece| self.compress(piece, contexts))
            },
            emit: &mut |piece| {
                let written = match piece {
                    Some(piece) => piece.and_then(|piece| writer.write(piece)),
                    None => writer.end_frame(),
                };
                written.map(ControlFlow::Continue).map_err(Error::write)
            },
        }
        .run(threads)
    }

    fn compress(&self, text: Buffer, contexts: &mut Contexts) -> io::Result<Piece> {
        let mut out = self.pool.take();
        let len = match self.compression {
            Compression::Gzip => {
                let level =
                    libdeflater::CompressionLvl::new(self.level.unwrap_or(1)).unwrap_or_default();
                let gzip = contexts.gzip.get_or_insert_with(|| libdeflater::Compressor::new(level));
                let room = out.room(gzip.gzip_compress_bound(text.len()));
                gzip.gzip_compress(&text, room).map_err(io::Error::other)?
            }
            Compression::Zstd => {
                let zstd = contexts.zstd.take().map_or_else(zstd_context, Ok)?;
                let zstd = contexts.zstd.insert(zstd);
                let room = out.room(zstd_safe::compress_bound(text.len()));
                let level = self.level.map_or_else(|| choose_level(&text, zstd, room), Ok)?;
                let len = compress_at(level, &text, zstd, room)?;
                if self.level.is_none() && len < text.len() / REPETITIVE {
                    return Ok(Piece::Repetitive(text));
                }
                len
            }
        };
        out.advance(len);
        Ok(Piece::Compressed(out))
    }
}

fn zstd_context() -> io::Result<zstd::bulk::Compressor<'static>> {
    let mut zstd = zstd::bulk::Compressor::new(1)?;
    zstd.include_checksum(true)?;
    // The negative levels would otherwise leave single bytes uncoded too.
    zstd.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    Ok(zstd)
}

fn compress_at(
    level: i32,
    text: &[u8],
    zstd: &mut zstd::bulk::Compressor,
    room: &mut [u8],
) -> io::Result<usize> {
    zstd.set_parameter(CParameter::CompressionLevel(level))?;
    zstd.compress_to_buffer(text, room)
}

/// Level 1, or the level that looks for no matches where that is about as good.
fn choose_level(
    text: &[u8],
    zstd: &mut zstd::bulk::Compressor,
    room: &mut [u8],
) -> io::Result<i32> {
    if text.len() < PIECE {
        return Ok(1);
    }
    let stretches = text.chunks(PIECE / SAMPLES).map(|part| &part[..SAMPLE_LEN]);
    let (sample, no_matches) = (stretches.collect::<Vec<_>>().concat(), zstd_safe::min_c_level());
    let (with, without) =
        (compress_at(1, &sample, zstd, room)?, compress_at(no_matches, &sample, zstd, room)?);
    Ok(if without * 100 <= with * 102 { no_matches } else { 1 })
}

/// Writes the pieces in order.
struct FrameWriter {
    file: Arc<File>,
    open_frame: Option<zstd::Encoder<'static, Arc<File>>>,
}

impl FrameWriter {
    fn write(&mut self, piece: Piece) -> io::Result<()> {
        match piece {
            Piece::Compressed(bytes) => self.end_frame().and_then(|()| self.file.write_all(&bytes)),
            Piece::Repetitive(text) => {
                let start = || {
                    let mut frame = zstd::Encoder::new(Arc::clone(&self.file), 1)?;
                    frame.include_checksum(true).map(|()| frame)
                };
                let frame = self.open_frame.take().map_or_else(start, Ok)?;
                self.open_frame.insert(frame).write_all(&text)
            }
        }
    }

    fn end_frame(&mut self) -> io::Result<()> {
        self.open_frame.take().map_or(Ok(()), |frame| frame.finish().map(drop))
    }
}
