//! The settings of a dataset, and the builder methods that set them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

use crate::corpus::Globs;
#[cfg(feature = "cli")]
use crate::dataset::layouts::Observed;
use crate::dataset::layouts::{Layout, OwnSolution};
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::{Error, Setting, Warning};
use crate::model::format::Format;
use crate::model::named_files::NamedFiles;
use crate::model::progress::{Observer, Progress};
use crate::model::small_file::read_small_bytes;
use crate::model::text::escape_path;
use crate::model::words::Words;
use crate::output::Ledger;
use crate::statement::Story;
use crate::statement::lang::Lang;

/// Maximum size of the setter's own PDF. A manifest holds it too.
const MAX_PDF_BYTES: u64 = 16 << 20;

/// Makes a dataset for a judge: tests that are designed to catch wrong solutions, their answers,
/// and the other files that the judge needs.
///
/// Change any settings, and then call [`build`](Self::build) or [`write`](Self::write). The
/// settings are not checked until then. Impossible ones are an error of kind
/// [`Usage`](crate::ErrorKind::Usage).
///
/// ```
/// use fieldsweep::{DatasetBuilder, Format, Layout};
///
/// let dataset = DatasetBuilder::new()
///     .format(Format::Noip)
///     .layout(Layout::Luogu)
///     .max_rows(9)
///     .max_cols(9)
///     .max_bytes(5000)
///     .subtask("30:rows=1".parse()?)
///     .subtask("70".parse()?)
///     .build()?;
///
/// assert!(dataset.survivors().is_empty());
/// assert!(dataset.files().any(|(path, _)| path == "config.yml"));
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DatasetBuilder {
    pub(super) format: Option<Format>,
    pub(super) layout: Layout,
    pub(super) seed: u64,
    pub(super) tests: Option<usize>,
    pub(super) max_bytes: Option<u64>,
    pub(super) bounds: Bounds,
    pub(super) subtasks: Vec<Subtask>,
    pub(super) time_limit: Option<Duration>,
    pub(super) memory_limit: Option<u64>,
    pub(super) lang: Option<Lang>,
    pub(super) name: Option<String>,
    pub(super) story: Option<StorySetting>,
    pub(super) words: Words,
    /// The setter's own statement, for a judge that needs a PDF. One from a problem file or a
    /// source is put here only once it is known to be up to date.
    pub(super) pdf: Option<Bytes>,
    pub(super) named_files: Option<NamedFiles>,
    pub(super) author: Option<String>,
    pub(super) license: Option<String>,
    pub(super) samples: Vec<SampleSetting>,
    /// The files and folders of the setter's own tests.
    pub(super) added_paths: Vec<PathBuf>,
    pub(crate) solutions: Vec<OwnSolution>,
    pub(super) source: Option<PathBuf>,
    /// The manifest to read for `source`, in place of the one beside it.
    pub(super) source_manifest: Option<PathBuf>,
    /// The patterns that tell the inputs of `source` from its answers.
    pub(super) patterns: Option<Globs>,
    /// The files that settings were read from, which no output may replace.
    pub(super) input_paths: Vec<PathBuf>,
    /// The problem file that the settings started from.
    pub(super) problem_file: Option<Arc<LoadedFile>>,
    pub(super) boundary_room: BoundaryRoom,
    pub(super) threads: usize,
    pub(super) observer: Observer,
    /// The ledger of the command that this is part of. Without one, each call has its own.
    pub(super) ledger: Option<Ledger>,
}

impl DatasetBuilder {
    /// Returns a builder with the default settings: the format `uva`, the flat layout and seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the opening paragraph of the statement with this Markdown. The rules of the problem
    /// still follow it. The paths of its pictures start at the current folder.
    pub fn story(self, markdown: impl Into<String>) -> Self {
        Self { story: Some(StorySetting::Markdown(markdown.into())), ..self }
    }

    /// Reads the story at `path`, and its pictures.
    pub(crate) fn story_file(mut self, path: &Path) -> Result<Self, Error> {
        let story = Story::read(path)?;
        self.input_paths.extend_from_slice(story.files());
        Ok(Self { story: Some(StorySetting::Checked(story)), ..self })
    }

    /// Reads the PDF at `path`, for a judge that needs the statement in that form.
    pub(crate) fn pdf_file(mut self, path: &Path) -> Result<Self, Error> {
        let in_this_file = |error: Error| error.in_file(&*escape_path(path));
        let pdf = read_small_bytes(path, "a statement", MAX_PDF_BYTES).map_err(in_this_file)?;
        if !pdf.starts_with(b"%PDF-") {
            return Err(in_this_file(Error::usage("found another kind of file, expected a PDF")));
        }
        self.input_paths.push(path.to_owned());
        Ok(Self { pdf: Some(pdf.into()), ..self })
    }

    /// Sets the files that a program reads and writes, in place of the standard streams.
    pub(crate) fn files(self, files: NamedFiles) -> Self {
        Self { named_files: Some(files), ..self }
    }

    /// Sets the format of the tests. The default, or `None`, is the format of the
    /// [`source`](Self::source) if there is one, and otherwise `uva`.
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Sets the judge that the dataset is for. The default is [`Layout::Flat`].
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Sets the seed for the random parts of the tests. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the exact number of tests, from 1 to 10,000. The default depends on the layout and on
    /// the number of subtasks.
    pub fn tests(self, tests: usize) -> Self {
        Self { tests: Some(tests), ..self }
    }

    /// Sets the size of the largest input in bytes, up to 1 GiB. The default is 512 KiB, or more if
    /// the largest field needs more.
    pub fn max_bytes(self, bytes: u64) -> Self {
        Self { max_bytes: Some(bytes), ..self }
    }

    /// Sets the maximum number of rows in a field. The default is the format's limit.
    pub fn max_rows(mut self, rows: u64) -> Self {
        self.bounds.rows = Some(rows);
        self
    }

    /// Sets the maximum number of columns in a field. The default is the format's limit.
    pub fn max_cols(mut self, cols: u64) -> Self {
        self.bounds.cols = Some(cols);
        self
    }

    /// Sets the maximum number of fields in an input. The default is 1,000, or 1 if the format
    /// allows only one.
    pub fn max_fields(mut self, fields: u64) -> Self {
        self.bounds.fields = Some(fields);
        self
    }

    /// Adds a subtask. Subtasks are numbered in the order in which they are added.
    pub fn subtask(mut self, subtask: Subtask) -> Self {
        self.subtasks.push(subtask);
        self
    }

    /// Replaces all the subtasks, such as those of a problem file.
    pub fn subtasks(self, subtasks: impl IntoIterator<Item = Subtask>) -> Self {
        Self { subtasks: subtasks.into_iter().collect(), ..self }
    }

    /// Sets the files with the inputs that the statement shows, in place of the designed sample.
    /// Each is a test too, as with [`add_tests`](Self::add_tests).
    pub fn samples(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let samples = paths.into_iter().map(|path| SampleSetting::File(path.into())).collect();
        Self { samples, ..self }
    }

    /// Adds the input at `path`, or each one in that folder, to the designed tests. An input is
    /// tidied, gets its answer, and joins each subtask that it fits. It must fit the bounds.
    pub fn add_tests(mut self, path: impl Into<PathBuf>) -> Self {
        self.added_paths.push(path.into());
        self
    }

    /// Sets the CPU time that a solution has for each test. The default is 2 seconds, or more for
    /// very large inputs, and is lowered if the judge allows less.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { time_limit: Some(time), ..self }
    }

    /// Sets the memory that a solution has, in bytes. The default is 256 MiB.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Sets the language of the statement. The default is that of the
    /// [`source`](Self::source), or else English.
    pub fn lang(self, lang: Lang) -> Self {
        Self { lang: Some(lang), ..self }
    }

    /// Sets the problem's name, which is the title of its statement.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the problem's author.
    pub fn author(self, author: impl Into<String>) -> Self {
        Self { author: Some(author.into()), ..self }
    }

    /// Sets the problem's licence, such as `cc0`. Only Kattis and DOMjudge packages record it.
    pub fn license(self, license: impl Into<String>) -> Self {
        Self { license: Some(license.into()), ..self }
    }

    /// Starts from the existing dataset at `path`, which is not changed.
    ///
    /// The new dataset keeps its tests, with tidied inputs and correct answers. Tests are added to
    /// catch the wrong solutions that those miss. Any setting that is not made here, such as the
    /// name or the story, is taken from its manifest.
    pub fn source(self, path: impl Into<PathBuf>) -> Self {
        Self { source: Some(path.into()), ..self }
    }

    /// Sets the maximum number of threads, including the caller's. The default, 0, is one per core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets a function that is called with each warning.
    pub fn on_warning(mut self, callback: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        self.observer.on_warning = Some(Arc::new(callback));
        self
    }

    /// Sets a function that is called with the progress, which is counted first in subtasks and
    /// then in tests. It can return [`ControlFlow::Break`] to cancel the job.
    pub fn on_progress(
        mut self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.observer.on_progress = Some(Arc::new(callback));
        self
    }

    /// Says what came of running each solution, in order.
    #[cfg(feature = "cli")]
    pub(crate) fn observed_runs(mut self, runs: &[Observed]) -> Self {
        for (solution, &run) in self.solutions.iter_mut().zip(runs) {
            solution.observed = Some(run);
        }
        self
    }

    /// Sets both callbacks at once.
    pub(crate) fn observer(self, observer: Observer) -> Self {
        Self { observer, ..self }
    }

    /// Sets those of the maximum rows, columns and fields that `bounds` give.
    pub(crate) fn bounds(self, bounds: Bounds) -> Self {
        Self { bounds: bounds.or(self.bounds), ..self }
    }

    /// Names the manifest of the [`source`](Self::source), in place of the one beside it.
    pub(crate) fn source_manifest(self, path: &Path) -> Self {
        Self { source_manifest: Some(path.to_owned()), ..self }
    }

    /// Tells the inputs of the [`source`](Self::source) from its answers by these patterns.
    pub(crate) fn source_patterns(self, patterns: Globs) -> Self {
        Self { patterns: Some(patterns), ..self }
    }

    /// Shares the ledger of the command that this is part of, so that no output replaces one of
    /// its inputs.
    pub(crate) fn ledger(self, ledger: Ledger) -> Self {
        Self { ledger: Some(ledger), ..self }
    }
}

/// Where the input of a sample is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum SampleSetting {
    File(PathBuf),
    /// It comes from the source.
    Text(Bytes),
}

/// What is remembered of the problem file that some settings were read from.
#[derive(Debug)]
pub(super) struct LoadedFile {
    /// Its path, escaped.
    pub name: String,
    /// The settings as it gives them. A flag or a setter may have replaced any of them since.
    pub settings: DatasetBuilder,
    pub lines: Vec<SettingLine>,
}

#[derive(Debug)]
pub(super) struct SettingLine {
    pub setting: Setting,
    pub line: u64,
}

/// The story of a problem.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum StorySetting {
    /// Text from a caller, which is checked when it is used.
    Markdown(String),
    Checked(Story),
}

impl StorySetting {
    pub fn checked(&self) -> Result<Story, Error> {
        match self {
            Self::Markdown(markdown) => Story::of_markdown(markdown),
            Self::Checked(story) => Ok(story.clone()),
        }
    }
}

/// How long a dataset's boundary tests may be. They give way if the dataset would otherwise pass
/// the judge's limit on size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum BoundaryRoom {
    /// They may be as long as any other test.
    #[default]
    Full,
    /// They have at most [`Self::REDUCED_BYTES`].
    Reduced,
    None,
}

impl BoundaryRoom {
    /// This leaves room to aim at 1 MiB.
    pub const REDUCED_BYTES: u64 = 2 << 20;

    pub fn max_bytes(self) -> u64 {
        match self {
            Self::Full => u64::MAX,
            Self::Reduced => Self::REDUCED_BYTES,
            Self::None => 0,
        }
    }

    /// The most room that is too little for a test of `len` bytes.
    pub fn less_than(len: u64) -> Option<Self> {
        [Self::Reduced, Self::None].into_iter().find(|room| room.max_bytes() < len)
    }
}
