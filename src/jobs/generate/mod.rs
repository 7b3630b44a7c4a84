//! Generating input, and its answer in the same pass.
//!
//! 1. [`settings`] checks a [`Generator`] and turns it into a [`plan`], from which the size and
//!    pattern of any field can be looked up by its index.
//! 2. [`queue`] divides the fields into work items of about one chunk each.
//! 3. [`make`] turns each item into text on any thread, and [`paint`] draws its cells.
//! 4. [`mod@write`] runs those stages, and writes their results in order.
//!
//! [`count`] finds the number of fields in advance, where that is needed. `pull` makes the same
//! text for a caller that reads it.
//!
//! The bytes for a seed are a stored format: people keep seeds in place of files. Golden hashes in
//! the tests pin them.

#[cfg(feature = "datasets")]
mod command;
mod count;
mod make;
mod paint;
mod pattern;
mod plan;
#[cfg(feature = "datasets")]
mod pull;
mod queue;
mod random;
mod settings;
#[cfg(test)]
mod tests;
mod write;

use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use crate::engine::Engine;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::Format;
use crate::model::progress::{Observer, Progress};
use crate::model::summary::Summary;
use crate::simd::SimdLevel;

pub use pattern::Pattern;
pub(crate) use plan::Amount;
pub(crate) use random::Random;

const DEFAULT_CHUNK_LEN: usize = 256 << 10;
const DEFAULT_DENSITY: f64 = 0.2;

/// Writes canonical input of any size, in parallel and in bounded memory.
///
/// The same settings give the same bytes on every machine, thread count and later release.
/// The settings are checked when writing starts. Impossible ones are an error of kind
/// [`Usage`](crate::ErrorKind::Usage).
///
/// ```
/// use fieldsweep::{Format, Generator, Pattern};
///
/// let generator = Generator::new(Format::Noip)
///     .fields(1)
///     .rows(3..=3)
///     .cols(3..=3)
///     .pattern(Pattern::Border);
///
/// let mut input = Vec::new();
/// let mut answer = Vec::new();
/// generator.write_with_answer(&mut input, &mut answer)?;
/// assert_eq!(input, b"3 3\n***\n*?*\n***\n");
/// assert_eq!(answer, b"***\n*8*\n***\n");
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    pub(crate) format: Format,
    /// If `amount`, `rows` or `cols` is `None`, a default that suits the format is used.
    pub(crate) amount: Option<Amount>,
    pub(crate) rows: Option<RangeInclusive<u64>>,
    pub(crate) cols: Option<RangeInclusive<u64>>,
    pub(crate) density: RangeInclusive<f64>,
    pub(crate) detectors: Option<f64>,
    pub(crate) pattern: Pattern,
    pub(crate) seed: u64,
    /// The number of fields that are left out at the start, if only a part is made.
    pub(crate) fields_before: u64,
    pub(crate) threads: usize,
    pub(crate) observer: Observer,
    /// `None` chooses the best level that the CPU and the environment allow.
    pub(crate) simd: Option<SimdLevel>,
    /// About how many bytes one work item makes. It has no effect on the output.
    pub(crate) chunk_len: usize,
    /// The engine that answers the fields.
    pub(crate) engine: Engine,
}

impl Generator {
    /// Creates a generator of ten random fields of 1 to 100 rows and columns, at density 0.2, from
    /// seed 0.
    ///
    /// If the format allows only one field, or only some sizes, the defaults are narrowed to fit.
    /// A setting that contradicts the format is an error.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            amount: None,
            rows: None,
            cols: None,
            density: DEFAULT_DENSITY..=DEFAULT_DENSITY,
            detectors: None,
            pattern: Pattern::default(),
            seed: 0,
            fields_before: 0,
            threads: 0,
            observer: Observer::default(),
            simd: None,
            chunk_len: DEFAULT_CHUNK_LEN,
            engine: Engine::Packed,
        }
    }

    /// Sets the number of fields. This replaces any earlier [`size`](Self::size).
    pub fn fields(self, count: u64) -> Self {
        Self { amount: Some(Amount::Fields(count)), ..self }
    }

    /// Writes whole fields until the input has at least this many bytes. This replaces any earlier
    /// number of [`fields`](Self::fields).
    pub fn size(self, bytes: u64) -> Self {
        Self { amount: Some(Amount::Bytes(bytes)), ..self }
    }

    /// Draws each field's height uniformly from this range, which must lie within 1 to 10^12.
    pub fn rows(self, rows: RangeInclusive<u64>) -> Self {
        Self { rows: Some(rows), ..self }
    }

    /// Draws each field's width uniformly from this range, which must lie within 1 to 10,000,000.
    pub fn cols(self, cols: RangeInclusive<u64>) -> Self {
        Self { cols: Some(cols), ..self }
    }

    /// Sets the share of cells that are mines or bombs. It is rounded to the nearest 1/65536.
    pub fn density(self, density: f64) -> Self {
        self.density_range(density..=density)
    }

    /// Draws each field's density uniformly from this range.
    pub fn density_range(self, density: RangeInclusive<f64>) -> Self {
        Self { density, ..self }
    }

    /// Sets the share of cells that are detectors, for [`Format::Detector`] only.
    ///
    /// The default is 0.05, or the share of cells that are not bombs if that is less.
    pub fn detectors(self, share: f64) -> Self {
        Self { detectors: Some(share), ..self }
    }

    /// Chooses where the mines go. The default is [`Pattern::Random`].
    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { pattern, ..self }
    }

    /// Sets the seed of all random choices. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Uses up to this many threads, including the caller's. The default, 0, means one per core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `callback` with the progress after each batch, on any thread. It can cancel the job by
    /// returning [`ControlFlow::Break`].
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
    /// let generator = Generator::new(Format::Uva).size(1 << 20).seed(7);
    /// let summary = generator.write(std::io::sink())?;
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

    /// Checks the settings as writing would, and returns the maximum size of a field.
    pub(crate) fn checked_max_size(&self) -> Result<Size, Error> {
        let plan = self.plan()?;
        Ok(Size::new(*plan.rows.end(), *plan.cols.end() as usize))
    }

    /// The approximate length of the input. It is 0 if the settings are impossible.
    pub(crate) fn estimated_bytes(&self) -> u64 {
        self.plan().map_or(0, |plan| plan.estimated_bytes())
    }
}
