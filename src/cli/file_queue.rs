//! Working through many files: small ones side by side, with one bar and a summary.

use std::io::{self, IsTerminal};
use std::iter::from_fn;
use std::sync::{Arc, mpsc};

use super::console::{Console, Status, error_with_prefix};
use super::meter::Unit;
use super::wording;
use crate::corpus::{Test, TestSet, left_out_note};
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::progress::{Observer, OnProgress, Progress};
use crate::model::text::count;
use crate::pipeline::for_each_in_order;

/// A file below this size gets one thread, and is worked on beside others.
const SMALL: u64 = 1 << 20;
/// The most small files that a thread takes at a time.
const BUNDLE: usize = 32;

/// One test in a [`FileQueue`].
pub(super) struct Item<'a> {
    /// Its place in the queue, from 0.
    pub index: usize,
    /// Its place in its set, from 0.
    pub index_in_set: usize,
    pub test: &'a Test,
    /// The length of its input. It is `None` for a stream.
    len: Option<u64>,
}

/// The tests of some sets, in the order in which they are reported.
pub(super) struct FileQueue<'a> {
    pub items: Vec<Item<'a>>,
    /// Whether any of the sets is a folder or an archive.
    pub has_folder: bool,
    /// How many of the sets' files belong to no test.
    left_out: usize,
}

/// What the queue gives the job on one file: its share of the threads, and where it reports.
pub(super) struct JobContext {
    pub threads: usize,
    pub observer: Observer,
}

impl JobContext {
    /// A copy of `solver` that runs on these threads and reports to this observer.
    pub fn attach(&self, solver: &Solver) -> Solver {
        solver.clone().threads(self.threads).observer(self.observer.clone())
    }
}

/// The outcome of the job on one file.
pub(super) struct FileReport {
    pub status: Status,
    /// For standard output and for standard error.
    pub result: Option<String>,
    pub remark: Option<String>,
    pub is_skipped: bool,
}

impl FileReport {
    pub fn saying(status: Status, result: impl Into<Option<String>>) -> Self {
        Self { status, result: result.into(), remark: None, is_skipped: false }
    }

    pub fn failed(error: &Error, result: Option<String>) -> Self {
        let remark = Some(error_with_prefix(error));
        Self { remark, ..Self::saying(Status::of_error(error), result) }
    }

    pub fn skipped() -> Self {
        Self { is_skipped: true, ..Self::saying(Status::Success, None) }
    }
}

/// The report on a file that was worked on beside others. Its warnings wait, so that they come in
/// the files' order.
struct Held {
    report: FileReport,
    warnings: Vec<String>,
    len: u64,
}

impl Held {
    fn of(item: &Item, job: impl Fn(&Item, &JobContext) -> FileReport) -> Self {
        let (sink, warnings) = mpsc::channel();
        let on_warning = move |warning: &_| _ = sink.send(wording::warning(warning));
        let observer = Observer { on_warning: Some(Arc::new(on_warning)), on_progress: None };
        let report = job(item, &JobContext { observer, threads: 1 });
        Self { report, warnings: warnings.try_iter().collect(), len: item.len.unwrap_or(0) }
    }
}

fn is_small(item: &&Item) -> bool {
    item.len.is_some_and(|len| len < SMALL)
}

/// The tests of a set with their indices. A folder's own come before those of its subfolders.
fn by_folder(set: &TestSet) -> Vec<(usize, &Test)> {
    let mut tests: Vec<_> = set.tests.iter().enumerate().collect();
    // The tests are in natural order, which this stable sort keeps within each folder.
    tests.sort_by(|(_, a), (_, b)| alphanumeric_sort::compare_str(a.folder(), b.folder()));
    tests
}

impl<'a> FileQueue<'a> {
    /// It warns of the files that belong to no test.
    pub fn new(sets: &'a [TestSet], console: &Console) -> Self {
        let mut items = Vec::new();
        for (index_in_set, test) in sets.iter().flat_map(by_folder) {
            items.push(Item {
                index: items.len(),
                index_in_set,
                test,
                len: test.input.stored_len(),
            });
        }
        let left_out: Vec<String> = sets.iter().flat_map(TestSet::left_out).collect();
        if let Some(note) = left_out_note(&left_out) {
            console.warn(note);
        }
        let has_folder = sets.iter().any(|set| !set.is_single_file());
        Self { items, has_folder, left_out: left_out.len() }
    }

    pub fn reads_terminal(&self) -> bool {
        self.items.iter().any(|item| item.test.input.is_stdin()) && io::stdin().is_terminal()
    }

    /// Runs `job` on every item, and prints the reports in order. A bad file does not stop the rest.
    /// `shows_data` says that results go to the terminal, where a bar would be.
    pub fn run(
        &self,
        console: &Console,
        shows_data: bool,
        job: impl Fn(&Item, &JobContext) -> FileReport + Sync,
    ) -> Result<FileCounts, Error> {
        let meter = console.meter(Unit::Bytes, shows_data || self.reads_terminal());
        let total = self.items.iter().map(|item| item.len).sum();
        let (bar, mut progress) = (meter.observer(), Progress { done: 0, total });
        let mut tally = FileCounts {
            files: self.items.len(),
            failed: 0,
            skipped: 0,
            left_out: self.left_out,
            status: Status::Success,
        };
        let mut items = self.items.iter().peekable();
        while let Some(item) = items.next() {
            if !is_small(&item) || !items.peek().is_some_and(is_small) {
                let on_progress = Some(progress_after(progress, &bar));
                let observer = Observer { on_progress, ..console.observer(&meter) };
                tally.print(
                    job(item, &JobContext { observer, threads: console.threads }),
                    console,
                )?;
                progress.done += item.len.unwrap_or(0);
                continue;
            }
            // The first bundles have one file each, so that even a few small files are shared among
            // the threads.
            let mut small = [item].into_iter().chain(from_fn(|| items.next_if(is_small)));
            // The range bounds the iterator's size hint, so that no more threads start than there
            // are files.
            let bundles = (0..self.items.len()).map_while(|number| {
                let bundle: Vec<_> = small.by_ref().take(BUNDLE.min(1 + number / 16)).collect();
                (!bundle.is_empty()).then_some(bundle)
            });
            let work = |bundle: Vec<&Item>| -> Vec<_> {
                bundle.iter().map(|item| Held::of(item, &job)).collect()
            };
            for_each_in_order(bundles, console.threads, work, |reports| {
                for Held { report, warnings, len } in reports {
                    warnings.iter().for_each(|warning| console.warn(warning));
                    tally.print(report, console)?;
                    progress.done += len;
                }
                bar.advance(progress)
            })?;
        }
        Ok(tally)
    }
}

/// Shows one file's progress on `bar` as a part of the whole, of which `before` has been done.
fn progress_after(before: Progress, bar: &Observer) -> Arc<OnProgress> {
    let bar = bar.clone();
    Arc::new(move |own: Progress| {
        let total = before.total.or(own.total.map(|own| before.done + own));
        bar.show(Progress { done: before.done + own.done, total })
    })
}

pub(super) struct FileCounts {
    files: usize,
    failed: usize,
    skipped: usize,
    left_out: usize,
    pub status: Status,
}

impl FileCounts {
    fn print(&mut self, report: FileReport, console: &Console) -> Result<(), Error> {
        self.status = self.status.max(report.status);
        self.failed += usize::from(report.status != Status::Success);
        self.skipped += usize::from(report.is_skipped);
        report.remark.iter().for_each(|remark| console.inform(remark));
        report.result.map_or(Ok(()), |result| console.say(result))
    }

    /// Says how many files were `good`, how many were `bad`, and how many were skipped.
    pub fn summarise(&self, console: &Console, [good, bad]: [&str; 2]) {
        let Self { files, failed, skipped, left_out, .. } = *self;
        let mut skips = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
        if left_out > 0 {
            skips += &format!("; {left_out} more left out");
        }
        let (passed, files) = (files - failed - skipped, count(files, "file"));
        if !console.quiet {
            console.inform(format_args!("{files}: {passed} {good}, {failed} {bad}{skips}"));
        }
    }
}
