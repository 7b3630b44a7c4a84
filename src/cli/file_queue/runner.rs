//! Sharing the threads among the files of a queue.
//!
//! A large file or a stream gets all the threads to itself. Consecutive small files run in
//! parallel, on one thread each. Either way, the reports are printed in the order of the queue.

use std::sync::{Arc, mpsc};

use super::queue::{FileQueue, QueuedTest};
use super::report::{FileCounts, FileReport};
use crate::cli::console::Console;
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::cli::wording;
use crate::jobs::solve::Solver;
use crate::model::error::{Error, Warning};
use crate::model::progress::{Observer, OnProgress, Progress};
use crate::output::Endpoint;
use crate::pipeline::for_each_in_order;

/// A file below this size is small.
const SMALL_FILE_BYTES: u64 = 1 << 20;
/// The maximum number of small files in a bundle, which is what a thread takes at a time.
const MAX_BUNDLE_LEN: usize = 32;
/// Bundles grow by one file after this many of them.
const BUNDLES_PER_LEN: usize = 16;

/// The work that a command does on one test.
type FileJob<'a> = dyn Fn(&QueuedTest, &JobContext) -> FileReport + Sync + 'a;

/// What the job on one file is given: its share of the threads, and where it reports warnings and
/// progress.
pub(in crate::cli) struct JobContext {
    pub threads: usize,
    pub observer: Observer,
}

impl JobContext {
    /// Makes `solver` run on these threads and report to this observer.
    pub fn configure(&self, solver: Solver) -> Solver {
        solver.threads(self.threads).observer(self.observer.clone())
    }
}

/// Runs a job on every test of a queue.
pub(in crate::cli) struct QueueRunner<'a> {
    console: &'a Console,
    threads: usize,
    job_uses_terminal: bool,
}

impl<'a> QueueRunner<'a> {
    pub fn new(console: &'a Console, threads: usize) -> Self {
        Self { console, threads, job_uses_terminal: false }
    }

    /// Declares that the job reads or writes `endpoint` besides its input. If that is the terminal,
    /// no progress bar is shown.
    pub fn job_also_uses(mut self, endpoint: Endpoint) -> Self {
        self.job_uses_terminal |= files::is_terminal(endpoint);
        self
    }

    /// Warns of the files that belong to no test, runs `job` on every test, and prints the reports.
    /// A file that fails does not stop the rest.
    pub fn run(&self, queue: &FileQueue, job: &FileJob) -> Result<FileCounts, Error> {
        queue.warn_of_left_out_files(self.console);

        let uses_terminal = self.job_uses_terminal || queue.reads_terminal();
        let meter = self.console.meter_unless(uses_terminal, Unit::Bytes);
        let mut run = QueueRun {
            console: self.console,
            threads: self.threads,
            job,
            bar: meter.observer(),
            progress: Progress { done: 0, total: queue.total_len() },
            counts: FileCounts::new(queue.left_out.len()),
        };

        for group in queue.tests.chunk_by(|left, right| is_small(left) && is_small(right)) {
            match group {
                [only] => run.run_alone(only)?,
                small_files => run.run_in_parallel(small_files)?,
            }
        }
        Ok(run.counts)
    }
}

/// One pass through a queue, and how far it has come.
struct QueueRun<'a> {
    console: &'a Console,
    threads: usize,
    job: &'a FileJob<'a>,
    /// The observer that moves the progress bar.
    bar: Observer,
    /// The bytes of the inputs that are finished, and of all inputs.
    progress: Progress,
    counts: FileCounts,
}

impl QueueRun<'_> {
    /// Runs the job on one file with all the threads. Warnings are printed as they come.
    fn run_alone(&mut self, queued: &QueuedTest) -> Result<(), Error> {
        let observer = Observer {
            on_progress: Some(progress_of_next_file(self.progress, &self.bar)),
            ..self.console.warning_observer()
        };
        let report = (self.job)(queued, &JobContext { threads: self.threads, observer });
        self.finish_file(queued, &report)
    }

    /// Runs the job on several small files at a time.
    fn run_in_parallel(&mut self, small_files: &[QueuedTest]) -> Result<(), Error> {
        let job = self.job;
        for_each_in_order(
            bundles(small_files),
            self.threads,
            |bundle| bundle.iter().map(|queued| run_deferred(queued, job)).collect(),
            |reports| self.finish_bundle(reports),
        )
    }

    fn finish_bundle(&mut self, reports: Vec<DeferredReport>) -> Result<(), Error> {
        for DeferredReport { queued, warnings, report } in reports {
            for warning in warnings {
                self.console.warn(warning);
            }
            self.finish_file(queued, &report)?;
        }
        self.bar.report_or_cancel(self.progress)
    }

    /// Counts and prints the report on one file.
    fn finish_file(&mut self, queued: &QueuedTest, report: &FileReport) -> Result<(), Error> {
        self.counts.add(report);
        self.progress.done += queued.input_len.unwrap_or(0);
        report.print(self.console)
    }
}

/// The report on a file that ran in parallel with others. Its warnings are held back with it, so
/// that they too come out in the order of the files.
struct DeferredReport<'a> {
    queued: &'a QueuedTest<'a>,
    warnings: Vec<String>,
    report: FileReport,
}

/// Runs `job` on one thread, and collects its warnings.
fn run_deferred<'a>(queued: &'a QueuedTest<'a>, job: &FileJob) -> DeferredReport<'a> {
    let (sender, receiver) = mpsc::channel();
    let on_warning = move |warning: &Warning| {
        // The receiver outlives the job, so sending cannot fail.
        let _ = sender.send(wording::warning(warning));
    };
    let observer = Observer { on_warning: Some(Arc::new(on_warning)), on_progress: None };

    let report = job(queued, &JobContext { threads: 1, observer });
    DeferredReport { queued, warnings: receiver.try_iter().collect(), report }
}

fn is_small(queued: &QueuedTest) -> bool {
    queued.input_len.is_some_and(|len| len < SMALL_FILE_BYTES)
}

/// Cuts `files` into bundles. The first bundles have one file each, so that even a few files are
/// shared among the threads, and later ones are longer, so that many files need few hand-overs.
///
/// A `Vec` tells the pipeline how many bundles there are, so it starts no more threads than that.
fn bundles<'a, 'test>(files: &'a [QueuedTest<'test>]) -> Vec<&'a [QueuedTest<'test>]> {
    let mut bundles = Vec::new();
    let mut rest = files;
    while !rest.is_empty() {
        let len = (1 + bundles.len() / BUNDLES_PER_LEN).min(MAX_BUNDLE_LEN).min(rest.len());
        let (bundle, after) = rest.split_at(len);
        bundles.push(bundle);
        rest = after;
    }
    bundles
}

/// A callback that shows one file's progress on `bar`, on top of the progress `before` that file.
fn progress_of_next_file(before: Progress, bar: &Observer) -> Arc<OnProgress> {
    let bar = bar.clone();
    Arc::new(move |file: Progress| {
        // If the queue has a stream, its total is unknown, and the bar ends where this file does.
        let end_of_file = file.total.map(|len| before.done + len);
        bar.report(Progress { done: before.done + file.done, total: before.total.or(end_of_file) })
    })
}
