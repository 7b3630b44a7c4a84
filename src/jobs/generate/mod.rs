//! Generating input, and its answer in the same pass.

#[cfg(feature = "datasets")]
mod command;
mod make;
mod paint;
mod pattern;
mod plan;
mod random;
mod settings;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use self::make::{Made, Producer};
use self::plan::{JobQueue, Plan};
use crate::engine::{Engine, Joiner};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Format, Framing};
use crate::model::progress::{Observer, Progress};
use crate::model::summary::Summary;
use crate::pipeline::buffer::Pool;
use crate::pipeline::{Emitted, Ordered, Stages, Taken};
use crate::simd::SimdLevel;

pub use pattern::Pattern;
pub(crate) use plan::Amount;
pub(crate) use random::Random;

const CHUNK: usize = 256 << 10;

/// Writes canonical input of any size, in parallel and in bounded memory.
///
/// The same settings give the same bytes on every machine, thread count and later release.
/// Impossible settings are an error of kind [`Usage`](crate::ErrorKind::Usage) when it writes.
///
/// ```
/// use fieldsweep::{Format, Generator, Pattern};
///
/// let generator = Generator::new(Format::Noip).fields(1).rows(3..=3).cols(3..=3).pattern(Pattern::Border);
/// let (mut input, mut answer) = (Vec::new(), Vec::new());
/// generator.write_with_answer(&mut input, &mut answer)?;
/// assert_eq!(input, b"3 3\n***\n*?*\n***\n");
/// assert_eq!(answer, b"***\n*8*\n***\n");
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    pub(crate) format: Format,
    /// Where these three are not given, they follow the format.
    pub(crate) amount: Option<Amount>,
    pub(crate) rows: Option<RangeInclusive<u64>>,
    pub(crate) cols: Option<RangeInclusive<u64>>,
    pub(crate) density: RangeInclusive<f64>,
    pub(crate) detectors: Option<f64>,
    pub(crate) pattern: Pattern,
    pub(crate) seed: u64,
    pub(crate) threads: usize,
    pub(crate) observer: Observer,
    pub(crate) simd: Option<SimdLevel>,
    pub(crate) chunk: usize,
    pub(crate) engine: Engine,
}

impl Generator {
    /// Ten random fields of 1 to 100 rows and columns, at density 0.2, from seed 0.
    ///
    /// If the format allows only one field, or only some sizes, the defaults are narrowed to fit.
    /// A setting that contradicts the format is an error.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            amount: None,
            rows: None,
            cols: None,
            density: 0.2..=0.2,
            detectors: None,
            pattern: Pattern::default(),
            seed: 0,
            threads: 0,
            observer: Observer::default(),
            simd: None,
            chunk: CHUNK,
            engine: Engine::Packed,
        }
    }

    /// Writes this many fields, in place of any [`size`](Self::size).
    pub fn fields(self, count: u64) -> Self {
        Self { amount: Some(Amount::Fields(count)), ..self }
    }

    /// Ends with the first field that reaches this many bytes, in place of any count of
    /// [`fields`](Self::fields).
    pub fn size(self, bytes: u64) -> Self {
        Self { amount: Some(Amount::Bytes(bytes)), ..self }
    }

    /// Draws each field's height evenly from this range, within 1 to 10^12.
    pub fn rows(self, rows: RangeInclusive<u64>) -> Self {
        Self { rows: Some(rows), ..self }
    }

    /// Draws each field's width evenly from this range, within 1 to 10,000,000.
    pub fn cols(self, cols: RangeInclusive<u64>) -> Self {
        Self { cols: Some(cols), ..self }
    }

    /// The share of cells that are mines or bombs, to the nearest 1/65536.
    pub fn density(self, density: f64) -> Self {
        self.density_range(density..=density)
    }

    /// Draws each field's density evenly from this range.
    pub fn density_range(self, density: RangeInclusive<f64>) -> Self {
        Self { density, ..self }
    }

    /// The share of cells that are detectors, for [`Format::Detector`] only. Without this it is
    /// 0.05, or what the density leaves if that is less.
    pub fn detectors(self, share: f64) -> Self {
        Self { detectors: Some(share), ..self }
    }

    /// Chooses the pattern.
    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { pattern, ..self }
    }

    /// Chooses the seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Uses up to this many threads, the caller's included. 0 is one per core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Receives progress after each batch, on any thread. Breaking cancels the job.
    pub fn on_progress(
        mut self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.observer.on_progress = Some(Arc::new(callback));
        self
    }

    /// Sets both callbacks at once.
    pub(crate) fn observer(self, observer: Observer) -> Self {
        Self { observer, ..self }
    }

    /// Writes the input.
    ///
    /// ```
    /// use fieldsweep::{Format, Generator};
    ///
    /// let summary = Generator::new(Format::Uva).size(1 << 20).seed(7).write(std::io::sink())?;
    /// assert!(summary.bytes >= 1 << 20);
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the settings contradict each other or the format, or if writing fails.
    pub fn write(&self, mut input: impl Write + Send) -> Result<Summary, Error> {
        self.run(&mut input, None)
    }

    /// Writes the input and its expected output.
    ///
    /// # Errors
    ///
    /// Fails if the settings contradict each other or the format, or if writing fails.
    pub fn write_with_answer(
        &self,
        mut input: impl Write + Send,
        mut answer: impl Write + Send,
    ) -> Result<Summary, Error> {
        self.run(&mut input, Some(&mut answer))
    }

    /// Fails as writing would for impossible settings, and else returns the largest size of a field.
    pub(crate) fn check(&self) -> Result<Size, Error> {
        self.plan().map(|plan| Size::new(*plan.rows.end(), *plan.cols.end() as usize))
    }

    pub(crate) fn estimated_bytes(&self) -> u64 {
        self.plan().map_or(0, |plan| plan.estimated_bytes())
    }

    /// Whether the last cell of the first field is a mine. Only its row is generated.
    pub(crate) fn ends_first_field_with_mine(&self) -> Result<bool, Error> {
        let (plan, simd) = (self.plan()?, self.simd.map_or_else(SimdLevel::chosen, Ok)?);
        let producer =
            Producer { plan: &plan, simd, engine: None, chunk: self.chunk, pool: Pool::default() };
        let field = plan.field(0);
        let row = producer.rows(&field, field.size.rows - 1..field.size.rows, &mut Vec::new());
        Ok(row.ends_with(&[plan.format.rows.mine, b'\n']))
    }

    fn run(
        &self,
        input: &mut (dyn Write + Send),
        mut answer: Option<&mut (dyn Write + Send)>,
    ) -> Result<Summary, Error> {
        let mut plan = self.plan()?;
        let (format, total) = (plan.format, plan.estimated_bytes());
        if format.framing == Framing::Count || format.positions.is_some() {
            plan.amount = Amount::Fields(self.count_fields(&plan)?);
        }
        let (mut joiner, mut bytes, is_answered) = (Joiner::default(), 0, answer.is_some());
        let mut skips = format.first_field_skips();
        let mut write = |text: &[u8]| {
            let text = text.get(1..).filter(|_| std::mem::take(&mut skips) > 0).unwrap_or(text);
            bytes += text.len() as u64;
            input.write_all(text).map_err(Error::write).map(|()| bytes)
        };
        if let Amount::Fields(count) = plan.amount {
            write(&format.opening(count))?;
        }
        let queue = self.produce(&plan, is_answered, &mut |made| {
            write(&made.header)?;
            let done = write(&made.text)?;
            if let Some((output, made)) = answer.as_mut().zip(made.answer) {
                output.write_all(&joiner.join(made)).map_err(Error::write)?;
            }
            self.observer
                .advance(Progress { done, total: Some(total.max(done)) })
                .map(ControlFlow::Continue)
        })?;
        write(&format.closing())?;
        input.flush().and_then(|()| answer.map_or(Ok(()), Write::flush)).map_err(Error::write)?;
        Ok(Summary {
            fields: queue.fields,
            cells: queue.cells,
            bytes,
            ..Summary::empty(self.format)
        })
    }

    /// How many fields there will be. To reach a size in bytes, that takes a dry run.
    fn count_fields(&self, plan: &Plan) -> Result<u64, Error> {
        let mut left = match plan.amount {
            Amount::Fields(count) => return Ok(count),
            Amount::Bytes(bytes) => bytes.max(1),
        };
        if plan.format.positions.is_none() {
            let mut queue = JobQueue::new(plan, self.chunk, false);
            while !queue.is_finished() {
                queue.next_job();
                self.observer.advance(Progress::default())?;
            }
            return Ok(queue.fields);
        }
        // The length of a list of positions is known only once it has been made.
        let (endless, mut fields) = (Plan { amount: Amount::Fields(u64::MAX), ..plan.clone() }, 0);
        self.produce(&endless, false, &mut |made| {
            let reached = made.field_ends.iter().position(|&end| end as u64 >= left);
            fields += reached.map_or(made.field_ends.len(), |last| last + 1) as u64;
            left = left.saturating_sub(made.text.len() as u64);
            self.observer.advance(Progress::default())?;
            Ok(if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(fields)
    }

    /// Makes the fields of `plan` in parallel, and hands them to `emit` in order.
    fn produce<'a>(
        &self,
        plan: &'a Plan,
        is_answered: bool,
        emit: &mut (dyn FnMut(Made) -> Emitted + Send),
    ) -> Result<JobQueue<'a>, Error> {
        let simd = self.simd.map_or_else(SimdLevel::chosen, Ok)?;
        // A job's text and its answer together take about the memory of one chunk.
        let chunk = if is_answered { self.chunk.div_ceil(2) } else { self.chunk };
        let producer = Producer {
            plan,
            simd,
            engine: is_answered.then_some(self.engine),
            chunk,
            pool: Pool::default(),
        };
        let mut queue = JobQueue::new(plan, chunk, is_answered);
        Stages {
            take: &mut |_| {
                let job = queue.next_job();
                if queue.is_finished() { Taken::Last(job) } else { Taken::Item(job) }
            },
            load: &|_, job| job,
            order: &mut |_, (job, bytes)| Ordered::whole(job, bytes),
            work: &|scratch, job| producer.make(job, scratch),
            emit: &mut |made| emit(made?),
        }
        .run(self.threads)?;
        Ok(queue)
    }
}
