//! Compressing on several threads.
//!
//! The text is cut at fixed offsets, and each piece becomes a zstd frame or a gzip member of its
//! own. So the bytes depend on neither the thread count nor the timing of writes.

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::JoinHandle;

use super::piece::{Contexts, Method, PIECE, Piece};
use super::writer::FrameWriter;
use super::{Compression, Effort};
use crate::error::Error;
use crate::io::buffer::{Buffer, Pool};
use crate::io::pipeline::{Ordered, Stages, Taken};
use crate::io::simd::SimdLevel;

/// This many pieces may wait for a thread, or one for each thread. With fewer, threads wait for pieces.
const QUEUE: usize = 6;

/// A writer that compresses into a file. It must be finished.
pub(crate) struct Compressor {
    method: Method,
    threads: usize,
    file: Arc<File>,
    pieces: Pool,
    piece: Buffer,
    contexts: Contexts,
    state: State,
}

enum State {
    /// Nothing has been compressed. An output of one piece never starts a thread.
    Empty,
    OnThisThread(FrameWriter),
    InPipeline {
        pieces: SyncSender<Queued>,
        thread: JoinHandle<Result<(), Error>>,
    },
}

/// A piece on its way to the pipeline.
enum Queued {
    Text(Buffer),
    Done(Piece),
}

impl Queued {
    fn compress(self, method: &Method, contexts: &mut Contexts) -> io::Result<Piece> {
        match self {
            Self::Text(text) => method.compress(text, contexts),
            Self::Done(piece) => Ok(piece),
        }
    }
}

impl Compressor {
    pub fn new(compression: Compression, effort: Effort, simd: SimdLevel, file: Arc<File>) -> Self {
        let Effort { level, threads } = effort.shared_by(1);
        let method = Method::new(compression, level, simd);
        let pieces = Pool::default();
        Self {
            piece: pieces.take(),
            pieces,
            method,
            threads,
            file,
            contexts: Contexts::default(),
            state: State::Empty,
        }
    }

    fn pass_piece(&mut self, is_last: bool) -> io::Result<()> {
        let piece = Queued::Text(std::mem::replace(&mut self.piece, self.pieces.take()));
        if let State::Empty = self.state {
            let writer = FrameWriter::new(Arc::clone(&self.file));
            self.state = if is_last || self.threads == 1 {
                State::OnThisThread(writer)
            } else {
                let (pieces, queue) = mpsc::sync_channel(QUEUE.max(self.threads));
                let (method, threads) = (self.method.clone(), self.threads - 1);
                let run = move || method.run_pipeline(queue, writer, threads);
                State::InPipeline { pieces, thread: std::thread::Builder::new().spawn(run)? }
            };
        }
        let mut compress = |piece: Queued| piece.compress(&self.method, &mut self.contexts);
        let is_sent = match &mut self.state {
            State::OnThisThread(writer) => return writer.write(compress(piece)?),
            State::InPipeline { pieces, .. } => match pieces.try_send(piece) {
                // This thread works instead of waiting, which spares the cost of waking it.
                Err(TrySendError::Full(piece)) => {
                    pieces.send(Queued::Done(compress(piece)?)).is_ok()
                }
                sent => sent.is_ok(),
            },
            State::Empty => false,
        };
        // If the pipeline has stopped, its thread has the reason.
        if is_sent { Ok(()) } else { self.stop().and(Err(io::ErrorKind::WriteZero.into())) }
    }

    fn stop(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.state, State::Empty) {
            State::Empty => Ok(()),
            State::OnThisThread(mut writer) => writer.finish(),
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
        queue: Receiver<Queued>,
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
            work: &|contexts, piece: Option<Queued>| {
                piece.map(|piece| piece.compress(self, contexts))
            },
            emit: &mut |piece| {
                let written = match piece {
                    Some(piece) => piece.and_then(|piece| writer.write(piece)),
                    None => writer.finish(),
                };
                written.map(ControlFlow::Continue).map_err(Error::write)
            },
        }
        .run_even(threads)
    }
}
