//! The main job: read, answer, write.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::field_range::require_wanted_fields;
use super::leading_blank::LeadingBlank;
use super::text_writer::TextWriter;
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

/// Answers every field of an input, in order, in bounded memory.
///
/// The input may have any line ends, separators and blank lines, and may be UTF-16, gzip or zstd.
/// If it is malformed, the answers to all the fields before the fault are written, and then the
/// fault is returned as an error.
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
    /// Creates a solver that detects the format, and uses the packed engine on every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the format of the input. With `None`, the default, it is detected from the first cell
    /// that is not a mine.
    pub fn format(mut self, format: impl Into<Option<Format>>) -> Self {
        self.options.format = format.into();
        self
    }

    /// Chooses the engine. The default is [`Engine::Packed`].
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = engine;
        self
    }

    /// Uses up to this many threads, including the caller's. The default, 0, means one per core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads;
        self
    }

    /// If `strict` is true, every warning becomes an error.
    pub fn strict(mut self, strict: bool) -> Self {
        self.options.strictness = if strict { Strictness::Strict } else { Strictness::Lenient };
        self
    }

    /// Calls `callback` with each warning, in input order, on any thread.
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

    /// Calls `callback` with the progress after each batch, on any thread. It can cancel the job by
    /// returning [`ControlFlow::Break`].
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

    /// Keeps only the fields with these numbers, and stops reading after the last of them. `None`
    /// keeps every field.
    pub(crate) fn only_fields(mut self, fields: Option<FieldList>) -> Self {
        self.options.fields = fields;
        self
    }

    /// Numbers the fields as if this many came before the input.
    pub(crate) fn fields_before(mut self, count: u64) -> Self {
        self.options.fields_before = count;
        self
    }

    /// Refuses input that is outside these bounds. They replace the format's own limits.
    pub(crate) fn bounds(mut self, bounds: Bounds) -> Self {
        self.options.bounds = bounds;
        self
    }

    /// Solves text that is in memory, and writes the answers to `output`.
    ///
    /// # Errors
    ///
    /// Fails at the first fault in the input, or if writing fails. The error says where a fault is.
    pub fn solve_slice(&self, input: &[u8], output: impl Write + Send) -> Result<Summary, Error> {
        self.solve(Input::slice(input), output)
    }

    /// Solves any [`Input`], and writes the answers to `output`.
    ///
    /// A file is read by all threads at once, and any error names the file.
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
    /// A stream is answered as it arrives: as soon as a field is complete, its answer is written
    /// and `output` is flushed. If a read fills its whole buffer, the solver assumes that more
    /// input is ready, and reads ahead while other threads answer. After a shorter read, it answers
    /// all that it has before it reads again.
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
    /// Fails at the first fault in the input, or if reading or writing fails. The error says where
    /// a fault is.
    pub fn solve(&self, input: Input, mut output: impl Write + Send) -> Result<Summary, Error> {
        let reader = Reader::open(input, &self.options)?;
        self.solve_opened(reader, &mut output)
    }

    /// The part of solving that does not depend on the writer's type, and so is compiled only once.
    fn solve_opened(
        &self,
        reader: Reader,
        output: &mut (dyn Write + Send),
    ) -> Result<Summary, Error> {
        let mut output = TextWriter::new(output);
        output.adapt_to(&reader);
        let result = self.write_answers(reader, &mut output);
        output.finish(result)
    }

    fn write_answers(&self, reader: Reader, output: &mut TextWriter) -> Result<Summary, Error> {
        // Tiles keep the answer to a very wide row in the cache. The naive engine takes whole rows.
        let delivery = match self.engine {
            Engine::Packed => Delivery::Tiles,
            Engine::Naive => Delivery::Rows,
        };
        let simd = reader.simd();
        let pool = Pool::default();
        let mut joiner = Joiner::default();
        let mut leading_blank = self.leading_blank(reader.format());
        let keeps_every_field = self.options.fields.is_none();
        let mut kept = KeptFields::default();

        let read = reader.run(
            delivery,
            |workspace: &mut Workspace, batch| self.engine.answer(batch, simd, workspace, &pool),
            |batch, answer| {
                if !keeps_every_field {
                    kept.add(batch);
                }
                let text = joiner.join(answer);
                output.write_all(leading_blank.strip(&text)).map_err(Error::write)
            },
        )?;

        if keeps_every_field {
            return Ok(read);
        }
        require_wanted_fields(&self.options, read.fields)?;
        Ok(Summary { fields: kept.fields, cells: kept.cells, ..read })
    }

    /// Where blank lines stand between answers, an engine writes one above every field but the
    /// first. If the output starts with a later field, that line is dropped, unless the output
    /// continues another.
    fn leading_blank(&self, format: Format) -> LeadingBlank {
        let has_blanks_between = format.description().answer.blank == Blank::Between;
        let skips_first_field = self.options.fields.as_ref().is_some_and(|kept| kept.first() > 1);
        let starts_output = self.options.fields_before == 0;
        LeadingBlank { is_pending: has_blanks_between && skips_first_field && starts_output }
    }
}

/// Counts what is answered when only some fields are kept. The reader's own summary also counts the
/// fields that it has passed over.
#[derive(Default)]
struct KeptFields {
    fields: u64,
    cells: u64,
}

impl KeptFields {
    fn add(&mut self, batch: &Batch) {
        for piece in batch.pieces() {
            if piece.extent.ends_field() {
                self.fields += 1;
            }
            self.cells += piece.extent.own_cells();
        }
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
        /// The number of bytes of answer that it has received.
        answered: &'a AtomicUsize,
    }

    impl Read for Peer<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let would_wait_for_ever = self.input.is_empty() && self.answered.load(SeqCst) == 0;
            assert!(!would_wait_for_ever, "deadlock");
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
        const FIELD: &str = "1 1\n?\n";
        let lens_near_buffer_sizes = (10..=18).flat_map(|power| [(1 << power) - 1, 1 << power]);
        for len in lens_near_buffer_sizes {
            let input = "\n".repeat(len - FIELD.len()) + FIELD;
            let answered = AtomicUsize::new(0);
            let peer = || Peer { input: input.as_bytes(), answered: &answered };
            Solver::new().threads(1).solve(Input::reader(peer()), peer()).unwrap();
            assert_eq!(answered.into_inner(), "0\n".len());
        }
    }
}
