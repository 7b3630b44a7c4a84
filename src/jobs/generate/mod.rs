//! Generating input, and its answer in the same pass.

mod make;
mod paint;
mod pattern;
mod plan;
mod random;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use self::make::{Made, Producer};
use self::plan::{Amount, JobQueue, Plan};
use self::random::{Chance, Key};
use crate::engine::Joiner;
use crate::error::{Error, Setting};
use crate::field::Size;
use crate::format::{Format, Puzzle, TERMINATOR};
use crate::io::buffer::Pool;
use crate::io::pipeline::{Ordered, Stages, Taken};
use crate::io::simd::SimdLevel;
use crate::progress::{Observer, Progress, Summary};

pub use pattern::Pattern;
pub(crate) use random::Random;

const DEFAULT_DETECTORS: f64 = 0.05;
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
    format: Format,
    amount: Amount,
    rows: RangeInclusive<u64>,
    cols: RangeInclusive<u64>,
    density: RangeInclusive<f64>,
    detectors: Option<f64>,
    pattern: Pattern,
    seed: u64,
    threads: usize,
    pub(crate) observer: Observer,
    simd: Option<SimdLevel>,
    chunk: usize,
}

impl Generator {
    /// Ten random fields of 1 to 100 rows and columns, at density 0.2, from seed 0.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            amount: Amount::Fields(10),
            rows: 1..=100,
            cols: 1..=100,
            density: 0.2..=0.2,
            detectors: None,
            pattern: Pattern::default(),
            seed: 0,
            threads: 0,
            observer: Observer::default(),
            simd: None,
            chunk: CHUNK,
        }
    }

    /// Writes this many fields, in place of any [`size`](Self::size).
    pub fn fields(self, count: u64) -> Self {
        Self { amount: Amount::Fields(count), ..self }
    }

    /// Ends with the first field that reaches this many bytes, in place of any count of
    /// [`fields`](Self::fields).
    pub fn size(self, bytes: u64) -> Self {
        Self { amount: Amount::Bytes(bytes), ..self }
    }

    /// Draws each field's height evenly from this range, within 1 to 10^12.
    pub fn rows(self, rows: RangeInclusive<u64>) -> Self {
        Self { rows, ..self }
    }

    /// Draws each field's width evenly from this range, within 1 to 10,000,000.
    pub fn cols(self, cols: RangeInclusive<u64>) -> Self {
        Self { cols, ..self }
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

    /// Writes the input.
    ///
    /// ```
    /// use fieldsweep::{Format, Generator};
    ///
    /// let summary = Generator::new(Format::Uva).size(1 << 20).seed(7).write(std::io::sink())?;
    /// assert!(summary.bytes >= 1 << 20);
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    pub fn write(&self, mut input: impl Write + Send) -> Result<Summary, Error> {
        self.run(&mut input, None)
    }

    /// Writes the input and its expected output.
    pub fn write_with_answer(
        &self,
        mut input: impl Write + Send,
        mut answer: impl Write + Send,
    ) -> Result<Summary, Error> {
        self.run(&mut input, Some(&mut answer))
    }

    /// Fails as writing would for impossible settings.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.plan().map(drop)
    }

    fn plan(&self) -> Result<Plan, Error> {
        let side = |setting, range: &RangeInclusive<u64>, most: u64| {
            let (low, high) = (range.start(), range.end());
            match range {
                _ if range.is_empty() => Err(Error::bad_setting(
                    setting,
                    format_args!("the range {low}..{high} is empty"),
                )),
                _ if *low == 0 || *high > most => {
                    Err(Error::bad_setting(setting, format_args!("expected 1 to {most}")))
                }
                _ => Ok(range.clone()),
            }
        };
        let chance = |setting, share: f64| {
            Chance::new(share).ok_or_else(|| {
                Error::bad_setting(setting, format_args!("found {share}, expected 0 to 1"))
            })
        };
        let (low, high) = (*self.density.start(), *self.density.end());
        let density = chance(Setting::Density, low)?..=chance(Setting::Density, high)?;
        if low > high {
            return Err(Error::bad_setting(
                Setting::Density,
                format_args!("the range {low}..{high} is empty"),
            ));
        }
        let uses_density =
            matches!(self.pattern, Pattern::Random | Pattern::Clusters | Pattern::Mixed);
        let room = if uses_density { density.end().complement() } else { Chance::ALWAYS };
        let detectors = match self.detectors {
            Some(_) if self.format.puzzle() != Puzzle::Detection => {
                return Err(Error::bad_setting(
                    Setting::Detectors,
                    format_args!("{} has no detectors", self.format),
                ));
            }
            share => chance(Setting::Detectors, share.unwrap_or(DEFAULT_DETECTORS))?,
        };
        // Rounding both shares up may overshoot by one step.
        if self.detectors.is_some() && detectors.0 > room.0 + 1 {
            return Err(Error::bad_setting(
                Setting::Detectors,
                "with the density, they add up to more than 1",
            ));
        }
        Ok(Plan {
            format: self.format,
            amount: self.amount,
            rows: side(Setting::Rows, &self.rows, Size::MAX.rows)?,
            cols: side(Setting::Cols, &self.cols, Size::MAX.cols as u64)?,
            density,
            detectors: detectors.min(room),
            pattern: self.pattern,
            key: Key::from_seed(self.seed),
        })
    }

    fn run(
        &self,
        input: &mut (dyn Write + Send),
        mut answer: Option<&mut (dyn Write + Send)>,
    ) -> Result<Summary, Error> {
        let plan = self.plan()?;
        let simd = self.simd.map_or_else(SimdLevel::chosen, Ok)?;
        let producer =
            Producer { plan: &plan, simd, answered: answer.is_some(), pool: Pool::default() };
        let (mut queue, mut joiner, mut bytes) =
            (JobQueue::new(&plan, self.chunk), Joiner::default(), 0);
        let mut write = |text: &[u8]| {
            bytes += text.len() as u64;
            input.write_all(text).map_err(Error::write).map(|()| bytes)
        };
        Stages {
            take: &mut |_| {
                let job = queue.next_job();
                if queue.is_finished() { Taken::Last(job) } else { Taken::Item(job) }
            },
            load: &|_, job| job,
            order: &mut |_, (job, bytes)| Ordered::whole(job, bytes),
            work: &|scratch, job| producer.make(job, scratch),
            emit: &mut |made: Made| {
                made.header.map(|header| write(header.bytes())).transpose()?;
                let done = write(&made.text)?;
                if let Some((output, made)) = answer.as_mut().zip(made.answer) {
                    output.write_all(&joiner.join(made)).map_err(Error::write)?;
                }
                self.observer
                    .advance(Progress { done, total: Some(plan.estimated_bytes().max(done)) })?;
                Ok(ControlFlow::Continue(()))
            },
        }
        .run(self.threads)?;
        if self.format.traits().terminated {
            write(TERMINATOR)?;
        }
        input.flush().and_then(|()| answer.map_or(Ok(()), Write::flush)).map_err(Error::write)?;
        Ok(Summary { format: self.format, fields: queue.fields, cells: queue.cells, bytes })
    }
}
