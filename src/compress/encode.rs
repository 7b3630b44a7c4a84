//! Compressing on several threads, into bytes that depend on neither the thread count nor the
//! timing of writes.
//!
//! The text is cut at fixed offsets, and each piece becomes a zstd frame or a gzip member of its
//! own. Only zstd at a given level is one stream, which can refer to text from far back.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use zstd::zstd_safe::CParameter;

use super::marks::Mark;
use super::piece::{self, PIECE_LEN};
use super::{Compression, Effort};
use crate::model::error::Error;
use crate::pipeline::buffer::{Buffer, Pool};
use crate::pipeline::{for_each_in_order, stream_thread_count};

/// This many pieces may wait for a thread. With fewer, threads wait for pieces.
const MAX_QUEUED_PIECES: usize = 6;
/// The zstd levels up to this one run without workers, since each worker would lose the matches in
/// the text before its own.
const MAX_FAST_LEVEL: i32 = 3;
/// In a stream of unknown length, the zstd levels above this one would take a gigabyte for each
/// thread. They get this level's window and tables, which are [`ORDINARY_TABLES`].
const MAX_ORDINARY_LEVEL: i32 = 19;
const ORDINARY_TABLES: [CParameter; 3] =
    [CParameter::WindowLog(23), CParameter::HashLog(22), CParameter::ChainLog(24)];
/// Lets each zstd worker see a whole window of the text before its own.
const FULL_OVERLAP: CParameter = CParameter::OverlapSizeLog(9);

/// Where the compressed bytes go.
type Destination = Box<dyn Write + Send + Sync>;

/// A writer that compresses into a file. The file is complete only after [`Self::finish`].
pub(crate) struct Compressor {
    kind: Compression,
    effort: Effort,
    /// The encoder takes the file over when it starts.
    file: Destination,
    pool: Pool,
    /// The piece that is being filled. A full one waits here for the next byte, since its mark says
    /// whether it is the last.
    piece: Buffer,
    pieces_sent: u32,
    /// The encoder starts when the first piece is sent, so an output of one piece starts no thread.
    /// It is dropped when a write fails.
    encoder: Option<Encoder>,
}

impl Compressor {
    pub fn new(kind: Compression, effort: Effort, file: Destination) -> Self {
        let pool = Pool::default();
        let piece = pool.take();
        Self { kind, effort, file, pool, piece, pieces_sent: 0, encoder: None }
    }

    /// Compresses the last piece, and waits until all has been written.
    pub fn finish(mut self) -> io::Result<()> {
        if self.pieces_sent == 0 && self.encoder.is_none() {
            let only_piece = piece::compress(self.kind, self.effort.level, &self.piece, None)?;
            return self.file.write_all(&only_piece);
        }

        self.send_piece(Mark { number: self.pieces_sent, is_last: true })?;
        match self.encoder {
            Some(encoder) => encoder.finish(),
            None => Ok(()),
        }
    }

    /// Sends the current piece to the encoder, and begins a new one.
    fn send_piece(&mut self, mark: Mark) -> io::Result<()> {
        self.pieces_sent = self.pieces_sent.wrapping_add(1);
        let text = std::mem::replace(&mut self.piece, self.pool.take());
        let mut encoder = match self.encoder.take() {
            Some(encoder) => encoder,
            None if mark.number == 0 => self.start_encoder()?,
            None => return Err(io::Error::other("an earlier write has failed")),
        };

        match &mut encoder {
            Encoder::Stream(stream) => stream.write_all(&text)?,
            Encoder::Pieces { queue, .. } => {
                if queue.send(MarkedPiece { text, mark }).is_err() {
                    // The thread has stopped, and joining it gives the reason.
                    encoder.finish()?;
                    return Err(io::ErrorKind::WriteZero.into());
                }
            }
        }
        self.encoder = Some(encoder);
        Ok(())
    }

    fn start_encoder(&mut self) -> io::Result<Encoder> {
        let file = std::mem::replace(&mut self.file, Box::new(io::sink()));
        let threads = stream_thread_count(self.effort.threads);
        match (self.kind, self.effort.level) {
            (Compression::Zstd, Some(level)) => Encoder::stream(file, level, threads),
            (kind, level) => Encoder::pieces(file, kind, level, threads),
        }
    }
}

impl Write for Compressor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.piece.len() == PIECE_LEN && !bytes.is_empty() {
            self.send_piece(Mark { number: self.pieces_sent, is_last: false })?;
        }

        let room = PIECE_LEN - self.piece.len();
        let len = bytes.len().min(room);
        self.piece.reserve(room);
        self.piece.push(&bytes[..len]);
        Ok(len)
    }

    /// Does nothing, since cutting a piece short would make the bytes depend on timing.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct MarkedPiece {
    text: Buffer,
    mark: Mark,
}

/// What compresses the pieces, and writes them to the file.
enum Encoder {
    /// A thread runs the pipeline on the pieces in `queue`, and compresses each on its own.
    Pieces { queue: SyncSender<MarkedPiece>, thread: JoinHandle<Result<(), Error>> },
    /// The zstd library makes one stream of all the pieces, on threads of its own.
    Stream(zstd::Encoder<'static, Destination>),
}

impl Encoder {
    fn pieces(
        mut file: Destination,
        kind: Compression,
        level: Option<i32>,
        threads: usize,
    ) -> io::Result<Self> {
        let (queue, pieces) = mpsc::sync_channel(MAX_QUEUED_PIECES);
        let compress =
            move |MarkedPiece { text, mark }| piece::compress(kind, level, &text, Some(mark));
        let write = move |compressed: io::Result<Vec<u8>>| {
            let bytes = compressed.map_err(Error::write)?;
            file.write_all(&bytes).map_err(Error::write)
        };
        let thread = thread::Builder::new()
            .spawn(move || for_each_in_order(pieces, threads, compress, write))?;
        Ok(Self::Pieces { queue, thread })
    }

    fn stream(file: Destination, level: i32, threads: usize) -> io::Result<Self> {
        let mut stream = zstd::Encoder::new(file, level)?;
        stream.include_checksum(true)?;

        // The library gives the same bytes with any number of workers, but other bytes with none.
        // So only the level decides whether there are workers, and the thread count does not.
        let workers = if level > MAX_FAST_LEVEL { threads as u32 } else { 0 };
        stream.multithread(workers)?;
        stream.set_parameter(FULL_OVERLAP)?;

        if level > MAX_ORDINARY_LEVEL {
            for parameter in ORDINARY_TABLES {
                stream.set_parameter(parameter)?;
            }
        }
        Ok(Self::Stream(stream))
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::Stream(stream) => {
                stream.finish()?;
                Ok(())
            }
            Self::Pieces { queue, thread } => {
                // Closing the queue ends the thread, once it has written the last piece.
                drop(queue);
                match thread.join() {
                    Ok(result) => result.map_err(Error::into_io),
                    Err(panic) => std::panic::resume_unwind(panic),
                }
            }
        }
    }
}
