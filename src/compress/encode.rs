//! Compressing on several threads, into bytes that depend on neither the thread count nor the timing
//! of writes.
//!
//! The text is cut at fixed offsets, and each piece becomes a zstd frame or a gzip member of its own.
//! Only zstd at a given level is one stream, which can refer to text from far back.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;

use zstd::zstd_safe::CParameter;

use super::marks::Mark;
use super::piece::{self, PIECE};
use super::{Compression, Effort};
use crate::model::error::Error;
use crate::pipeline::buffer::{Buffer, Pool};
use crate::pipeline::{for_each_in_order, stream_thread_count};

/// This many pieces may wait for a thread. With fewer, threads wait for pieces.
const QUEUE: usize = 6;
const LAST_FAST_LEVEL: i32 = 3;
/// In a stream of unknown length, the levels above this would take a gigabyte for each thread, so
/// they get this level's window and tables.
const LAST_ORDINARY_LEVEL: i32 = 19;
const ORDINARY_TABLES: [CParameter; 3] =
    [CParameter::WindowLog(23), CParameter::HashLog(22), CParameter::ChainLog(24)];

/// Where the compressed bytes go.
type Destination = Box<dyn Write + Send + Sync>;

/// A writer that compresses into a file. It must be finished.
pub(crate) struct Compressor {
    kind: Compression,
    effort: Effort,
    /// The encoder takes this over when it starts.
    file: Destination,
    pool: Pool,
    /// A full piece waits here for the next byte, since its mark says whether it is the last.
    piece: Buffer,
    pieces_passed: u32,
    /// Where whole pieces go. An output of only one piece never starts a thread.
    encoder: Option<Encoder>,
}

enum Encoder {
    Pieces { queue: SyncSender<(Buffer, Mark)>, thread: JoinHandle<Result<(), Error>> },
    Stream(zstd::Encoder<'static, Destination>),
}

impl Compressor {
    pub fn new(kind: Compression, effort: Effort, file: Destination) -> Self {
        let pool = Pool::default();
        Self { kind, effort, file, piece: pool.take(), pieces_passed: 0, pool, encoder: None }
    }

    fn start(&mut self) -> io::Result<Encoder> {
        let kind = self.kind;
        let level = self.effort.level;
        let mut file = std::mem::replace(&mut self.file, Box::new(io::sink()));
        let threads = stream_thread_count(self.effort.threads);
        if let (Compression::Zstd, Some(level)) = (kind, level) {
            let mut stream = zstd::Encoder::new(file, level)?;
            stream.include_checksum(true)?;
            // The library gives the same bytes with any number of workers, but not with none. The
            // fast levels go without, since each of their workers would lose the matches before it.
            stream.multithread(if level > LAST_FAST_LEVEL { threads as u32 } else { 0 })?;
            // Each worker sees a whole window of the text before its own.
            stream.set_parameter(CParameter::OverlapSizeLog(9))?;
            for parameter in ORDINARY_TABLES.into_iter().filter(|_| level > LAST_ORDINARY_LEVEL) {
                stream.set_parameter(parameter)?;
            }
            return Ok(Encoder::Stream(stream));
        }
        let (queue, pieces) = mpsc::sync_channel(QUEUE);
        let compress =
            move |(text, mark): (Buffer, Mark)| piece::compress(kind, level, &text, Some(mark));
        let write = move |bytes: io::Result<Vec<u8>>| {
            bytes.and_then(|bytes| file.write_all(&bytes)).map_err(Error::write)
        };
        let thread = std::thread::Builder::new()
            .spawn(move || for_each_in_order(pieces, threads, compress, write))?;
        Ok(Encoder::Pieces { queue, thread })
    }

    fn pass_piece(&mut self, is_last: bool) -> io::Result<()> {
        let mark = Mark { number: self.pieces_passed, is_last };
        self.pieces_passed = self.pieces_passed.wrapping_add(1);
        let piece = std::mem::replace(&mut self.piece, self.pool.take());
        let mut encoder = match self.encoder.take() {
            Some(encoder) => encoder,
            None if mark.number == 0 => self.start()?,
            None => return Err(io::Error::other("an earlier write has failed")),
        };
        let is_taken = match &mut encoder {
            Encoder::Stream(stream) => stream.write_all(&piece).map(|()| true)?,
            Encoder::Pieces { queue, .. } => queue.send((piece, mark)).is_ok(),
        };
        if !is_taken {
            // The thread has stopped, and has the reason.
            return encoder.finish().and(Err(io::ErrorKind::WriteZero.into()));
        }
        self.encoder = Some(encoder);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.pieces_passed == 0 && self.encoder.is_none() {
            let only_piece = piece::compress(self.kind, self.effort.level, &self.piece, None)?;
            return self.file.write_all(&only_piece);
        }
        self.pass_piece(true)?;
        self.encoder.map_or(Ok(()), Encoder::finish)
    }
}

impl Encoder {
    fn finish(self) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.finish().map(drop),
            Self::Pieces { queue, thread } => {
                drop(queue);
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                    .map_err(Error::into_io)
            }
        }
    }
}

impl Write for Compressor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.piece.len() == PIECE && !bytes.is_empty() {
            self.pass_piece(false)?;
        }
        let len = bytes.len().min(PIECE - self.piece.len());
        self.piece.reserve(PIECE - self.piece.len());
        self.piece.push(&bytes[..len]);
        Ok(len)
    }

    /// This does nothing, since cutting a piece short would make the bytes depend on timing.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
