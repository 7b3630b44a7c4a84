//! The main job: read, answer, write.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::engine::{Engine, Joiner, Workspace};
use crate::model::batch::Batch;
use crate::model::bounds::Bounds;
use crate::model::error::{Error, Warning};
use crate::model::field::FieldList;
use crate::model::format::{Blank, Format};
use crate::model::progress::{Observer, Progress};
use crate::model::summary::Summary;
use crate::pipeline::buffer::Pool;
use crate::read::{Delivery, Input, ReadOptions, Reader, Strictness};

/// Short answers are gathered up to this size. Longer ones are written as they are.
const WRITE_BUFFER: usize = 32 << 10;

/// Answers every field of an input, in order, in bounded memory.
///
/// Input may have any line ends, separators and blank lines, and may be UTF-16, gzip or zstd. On
/// malformed input the answers to all fields before the fault are written, and then it is returned.
///
/// ```
/// use fieldsweep::{Format, Solver};
///
/// let mut answer = Vec::new();
/// let summary = Solver::new().solve_slice(b"2 3\n*..\n..*\n0 0\n", &mut answer)?;
/// assert_eq!(answer, b"Field #1:\n*21\n12*\n");
/// assert_eq!((summary.format, summary.fields, summary.cells), (Format::Uva, 1, 6));
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Solver {
    pub(crate) options: ReadOptions,
    pub(crate) engine: Engine,
}

impl Solver {
    /// A solver that detects the format, and uses the packed engine on every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the format. `None` detects it from the first cell that is not a mine.
    pub fn format(mut self, format: impl Into<Option<Format>>) -> Self {
        self.options.format = format.into();
        self
    }

    /// Chooses the engine.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = engine;
        self
    }

    /// Uses up to this many threads, the caller's included. 0 is one per core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads;
        self
    }

    /// Makes every warning an error.
    pub fn strict(mut self, strict: bool) -> Self {
        self.options.strictness = if strict { Strictness::Strict } else { Strictness::Lenient };
        self
    }

    /// Receives each warning, in input order, on any thread.
    ///
    /// ```
    /// let (sender, warnings) = std::sync::mpsc::channel();
    /// let solver = fieldsweep::Solver::new().on_warning(move |warning| {
    ///     let _ = sender.send(warning.to_string());
    /// });
    /// solver.solve_slice(b"1 1\n.\n", std::io::sink())?;
    /// assert!(warnings.recv().unwrap().contains("without `0 0`"));
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    pub fn on_warning(mut self, callback: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        self.options.observer.on_warning = Some(Arc::new(callback));
        self
    }

    /// Receives progress after each batch, on any thread. Breaking cancels the job.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use fieldsweep::{ErrorKind, Solver};
    ///
    /// let solver = Solver::new().on_progress(|_| ControlFlow::Break(()));
    /// let error = solver.solve_slice(b"1 1\n.\n0 0\n", std::io::sink()).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Cancelled);
    /// ```
    pub fn on_progress(
        mut self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.options.observer.on_progress = Some(Arc::new(callback));
        self
    }

    /// Sets both callbacks at once.
    pub(crate) fn observer(mut self, observer: Observer) -> Self {
        self.options.observer = observer;
        self
    }

    /// Keeps only the fields with these numbers, and reads no further. `None` keeps every field.
    pub(crate) fn only_fields(mut self, fields: Option<FieldList>) -> Self {
        self.options.fields = fields;
        self
    }

    /// Numbers the fields as if this many came before the input.
    pub(crate) fn fields_before(mut self, count: u64) -> Self {
        self.options.fields_before = count;
        self
    }

    /// Refuses input that is outside these bounds, in place of the format's own limits.
    pub(crate) fn bounds(mut self, bounds: Bounds) -> Self {
        self.options.bounds = bounds;
        self
    }

    /// Solves text in memory.
    ///
    /// # Errors
    ///
    /// Fails at the first fault in the input, which the error locates, or if writing fails.
    pub fn solve_slice(&self, input: &[u8], output: impl Write + Send) -> Result<Summary, Error> {
        self.solve(Input::slice(input), output)
    }

    /// Solves any [`Input`].
    ///
    /// All threads read a file at once, and errors name it.
    ///
    /// ```
    /// use fieldsweep::{Input, Solver};
    ///
    /// let mut answer = Vec::new();
    /// Solver::new().solve(Input::path("data/samples/uva.in")?, &mut answer)?;
    /// assert_eq!(answer, std::fs::read("data/samples/uva.ans").unwrap());
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// From a stream, each field is answered, and `output` flushed, as soon as it is complete. A read
    /// that fills its buffer is taken as a sign that more has arrived, and lets the reader run ahead
    /// of the other threads. After a shorter one, nothing is read until all is answered.
    ///
    /// ```
    /// use fieldsweep::{Input, Solver};
    ///
    /// let mut answer = Vec::new();
    /// Solver::new().solve(Input::reader(&b"1 3\n5 1 0\n"[..]), &mut answer)?;
    /// assert_eq!(answer, b"1 0\n");
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails at the first fault in the input, which the error locates, or if reading or writing fails.
    pub fn solve(&self, input: Input, mut output: impl Write + Send) -> Result<Summary, Error> {
        self.write_answers(Reader::open(input, &self.options)?, &mut output)
    }

    fn write_answers(
        &self,
        reader: Reader,
        output: &mut (dyn Write + Send),
    ) -> Result<Summary, Error> {
        let mut output = TextWriter { is_eager: reader.can_stall(), ..TextWriter::new(output) };
        // Tiles keep the answer to a very wide row in the cache. The naive engine takes whole rows.
        let delivery = if self.engine == Engine::Packed { Delivery::Tiles } else { Delivery::Rows };
        let (range, mut fields, mut cells) = (self.options.fields.as_ref(), 0, 0);
        // The first answer of a range needs no blank line above it.
        let is_between = reader.format().description().answer.blank == Blank::Between;
        let mut drops_blank = is_between
            && range.is_some_and(|range| range.first() > 1)
            && self.options.fields_before == 0;
        let outcome = self.answer(reader, delivery, &mut |batch, text| {
            for piece in batch.pieces().take_while(|_| range.is_some()) {
                (fields, cells) = (
                    fields + u64::from(piece.extent.ends_field()),
                    cells + piece.extent.own_cells(),
                );
            }
            output
                .write_all(
                    &text[usize::from(!text.is_empty() && std::mem::take(&mut drops_blank))..],
                )
                .map_err(Error::write)
        });
        let kept = |read: Summary| {
            super::require_fields(&self.options, read.fields)
                .map(|()| range.map_or(read, |_| Summary { fields, cells, ..read }))
        };
        output.finish(outcome.and_then(kept))
    }

    /// Hands each batch, with the text of its answer, to `emit` in input order.
    pub(crate) fn answer(
        &self,
        reader: Reader,
        delivery: Delivery,
        emit: &mut Emit,
    ) -> Result<Summary, Error> {
        let (simd, pool, mut joiner) = (reader.simd(), Pool::default(), Joiner::default());
        reader.run(
            delivery,
            |space: &mut Workspace, batch| self.engine.answer(batch, simd, space, &pool),
            |batch, answer| emit(batch, &joiner.join(answer)),
        )
    }
}

type Emit<'a> = dyn FnMut(&Batch, &[u8]) -> Result<(), Error> + Send + 'a;

/// Buffers what is written about an input, except while that input may be waited for.
pub(crate) struct TextWriter<'a> {
    output: BufWriter<&'a mut (dyn Write + Send)>,
    /// Whether to flush after each write.
    pub is_eager: bool,
}

impl<'a> TextWriter<'a> {
    pub fn new(output: &'a mut (dyn Write + Send)) -> Self {
        Self { output: BufWriter::with_capacity(WRITE_BUFFER, output), is_eager: false }
    }

    /// Writes what is buffered, also after a fault in the input.
    pub fn finish(mut self, outcome: Result<Summary, Error>) -> Result<Summary, Error> {
        let flushed = self.output.flush().map_err(Error::write);
        drop(self.output.into_parts());
        outcome.and_then(|summary| flushed.map(|()| summary))
    }
}

impl Write for TextWriter<'_> {
    fn write(&mut self, text: &[u8]) -> std::io::Result<usize> {
        self.output.write_all(text)?;
        if self.is_eager { self.output.flush().map(|()| text.len()) } else { Ok(text.len()) }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.output.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    /// A peer that sends `input` at once, and then nothing until it has been answered.
    struct Peer<'a> {
        input: &'a [u8],
        answered: &'a AtomicUsize,
    }

    impl Read for Peer<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            assert!(!self.input.is_empty() || self.answered.load(SeqCst) > 0, "deadlock");
            self.input.read(buffer)
        }
    }

    impl Write for Peer<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.answered.fetch_add(bytes.len(), SeqCst);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_reader_is_answered_even_when_its_text_just_fills_a_buffer() {
        for len in (10..=18).flat_map(|power| [(1 << power) - 1, 1 << power]) {
            let (input, answered) = ("\n".repeat(len - 6) + "1 1\n?\n", AtomicUsize::new(0));
            let peer = || Peer { input: input.as_bytes(), answered: &answered };
            Solver::new().threads(1).solve(Input::reader(peer()), peer()).unwrap();
            assert_eq!(answered.into_inner(), 2);
        }
    }
}
