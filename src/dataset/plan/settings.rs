//! What a user can say about a dataset.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::corpus::Globs;
use crate::dataset::layouts::Layout;
use crate::model::bounds::Bounds;
use crate::model::bounds::Subtask;
use crate::model::error::Warning;
use crate::model::format::Format;
use crate::model::progress::{Observer, Progress};
use crate::output::Ledger;
use crate::statement::lang::Lang;

/// Makes designed tests and their answers, laid out for a judge.
///
/// Impossible settings are an error of kind [`Usage`](crate::ErrorKind::Usage) when it builds.
///
/// ```
/// use fieldsweep::{DatasetBuilder, Format, Layout};
///
/// let builder = DatasetBuilder::new().format(Format::Noip).layout(Layout::Luogu).max_rows(9).max_cols(9);
/// let dataset = builder.subtask("30:rows=1".parse()?).subtask("70".parse()?).max_bytes(5000).build()?;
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
    pub(super) memory: Option<u64>,
    pub(super) lang: Lang,
    pub(super) name: Option<String>,
    pub(super) story: Option<String>,
    pub(super) author: Option<String>,
    pub(super) license: Option<String>,
    pub(super) source: Option<PathBuf>,
    /// The manifest of `source`, where it is not its own.
    pub(super) source_manifest: Option<PathBuf>,
    pub(super) patterns: Option<Globs>,
    pub(super) threads: usize,
    pub(super) observer: Observer,
    /// The files of the command that this is part of. Without one, each job has its own.
    pub(super) ledger: Option<Ledger>,
}

impl DatasetBuilder {
    /// As many `uva` tests as the designs need, in the flat layout, from seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the opening paragraph of the statement with this Markdown. The rules are still stated after it.
    pub fn story(self, markdown: impl Into<String>) -> Self {
        Self { story: Some(markdown.into()), ..self }
    }

    /// Names the format. `None` is `uva`, or that of the [`source`](Self::source).
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Chooses the judge.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Chooses the seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes exactly this many tests, up to 10,000.
    pub fn tests(self, tests: usize) -> Self {
        Self { tests: Some(tests), ..self }
    }

    /// The size of the largest input, up to 1 GiB. The default is 512 KiB, or more for large fields.
    pub fn max_bytes(self, bytes: u64) -> Self {
        Self { max_bytes: Some(bytes), ..self }
    }

    /// The most rows in a field. The default is the format's limit.
    pub fn max_rows(mut self, rows: u64) -> Self {
        self.bounds.rows = Some(rows);
        self
    }

    /// The most columns in a field. The default is the format's limit.
    pub fn max_cols(mut self, cols: u64) -> Self {
        self.bounds.cols = Some(cols);
        self
    }

    /// The most fields in a file. The default is 1,000, or 1 where the format says so.
    pub fn max_fields(mut self, fields: u64) -> Self {
        self.bounds.fields = Some(fields);
        self
    }

    /// Adds a subtask after those added before.
    pub fn subtask(mut self, subtask: Subtask) -> Self {
        self.subtasks.push(subtask);
        self
    }

    /// The CPU time that a solution has for each test. The default is 2 seconds.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { time_limit: Some(time), ..self }
    }

    /// The bytes of memory that a solution has. The default is 256 MiB.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Chooses the language of the statement.
    pub fn lang(self, lang: Lang) -> Self {
        Self { lang, ..self }
    }

    /// The problem's name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The problem's author.
    pub fn author(self, author: impl Into<String>) -> Self {
        Self { author: Some(author.into()), ..self }
    }

    /// The problem's licence, for Kattis and DOMjudge.
    pub fn license(self, license: impl Into<String>) -> Self {
        Self { license: Some(license.into()), ..self }
    }

    /// Keeps the tests of the dataset at `path`, tidied and with right answers, and adds only the
    /// tests that catch what they miss.
    pub fn source(self, path: impl Into<PathBuf>) -> Self {
        Self { source: Some(path.into()), ..self }
    }

    /// Uses up to this many threads, the caller's included. 0 is one per core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Receives each warning.
    pub fn on_warning(mut self, callback: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        self.observer.on_warning = Some(Arc::new(callback));
        self
    }

    /// Receives progress, in subtasks and then in tests. Breaking cancels the job.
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

    /// Sets the maximum rows, columns and fields at once.
    pub(crate) fn bounds(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    /// Names the manifest of the [`source`](Self::source), in place of the one beside it.
    pub(crate) fn source_manifest(self, path: Option<PathBuf>) -> Self {
        Self { source_manifest: path, ..self }
    }

    /// Tells the inputs of the [`source`](Self::source) from its answers by these patterns.
    pub(crate) fn source_patterns(self, patterns: Option<Globs>) -> Self {
        Self { patterns, ..self }
    }

    /// Shares the ledger of the command that this is part of, so that no output replaces one of its inputs.
    pub(crate) fn ledger(self, ledger: Ledger) -> Self {
        Self { ledger: Some(ledger), ..self }
    }
}
