//! Working through many files: small ones side by side, with one bar and a summary.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::console::{Console, Status};
use super::listing::{Item, Listing};
use super::meter::Unit;
use super::wording;
use crate::error::Error;
use crate::io::pipeline::for_each_in_order;
use crate::progress::{Observer, Progress};
use crate::read::ReadOptions;
use crate::text::count;

/// A file below this size gets one thread, and is worked on beside others.
const SMALL: u64 = 1 << 20;
/// The most small files that a thread takes at a time.
const BUNDLE: usize = 32;

/// What came of one file.
pub(super) struct Report {
    pub status: Status,
    /// For standard output and for standard error.
    pub result: Option<String>,
    pub remark: Option<String>,
}

impl Report {
    pub fn saying(status: Status, result: impl Into<Option<String>>) -> Self {
        Self { status, result: result.into(), remark: None }
    }

    pub fn failed(error: &Error, result: Option<String>) -> Self {
        Self {
            status: Status::of_error(error),
            result,
            remark: Some(wording::error_with_prefix(error)),
        }
    }
}

impl Listing {
    /// The indices of each run of small files, and of each other file by itself.
    fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        let is_small = |&index: &usize| self.file_len(index).is_some_and(|len| len < SMALL);
        let mut rest = 0..self.len();
        std::iter::from_fn(move || {
            let (start, len) = (rest.start, rest.clone().take_while(is_small).count().max(1));
            rest.nth(len - 1).map(|last| start..last + 1)
        })
    }

    /// Runs `job` on every item, with its index, and prints the reports in order. A bad file does not
    /// stop the rest. `shows_data` says that results go to the terminal, where a bar would be.
    pub fn run(
        &self,
        console: &Console,
        options: &ReadOptions,
        shows_data: bool,
        job: impl Fn(usize, &Item, ReadOptions) -> Report + Sync,
    ) -> Result<Tally, Error> {
        let meter = console.meter(Unit::Bytes, shows_data || self.reads_terminal());
        let (bar, total) = (
            meter.observer(),
            (0..self.len()).map(|index| self.file_len(index)).sum::<Option<u64>>(),
        );
        let (mut tally, mut done) =
            (Tally { files: self.len(), failed: 0, status: Status::Success }, 0);
        let mut print = |report: Report| {
            (tally.status, tally.failed) = (
                tally.status.max(report.status),
                tally.failed + usize::from(report.status != Status::Success),
            );
            report.remark.iter().for_each(|remark| console.inform(remark));
            report.result.map_or(Ok(()), |result| console.say(result))
        };
        for group in self.groups() {
            if group.len() == 1 {
                let (bar, item) = (bar.clone(), self.item(group.start));
                let on_progress = move |progress: Progress| {
                    let whole = Progress {
                        done: done + progress.done,
                        total: total.or(progress.total.map(|own| done + own)),
                    };
                    bar.on_progress
                        .as_ref()
                        .map_or(std::ops::ControlFlow::Continue(()), |show| show(whole))
                };
                let observer = Observer {
                    on_progress: Some(Arc::new(on_progress)),
                    ..console.observer(&meter)
                };
                print(job(group.start, &item, ReadOptions { observer, ..options.clone() }))?;
                done += item.len.unwrap_or(0);
                continue;
            }
            let alone = |index| {
                // Warnings wait, so that they come in the files' order.
                let warnings = Arc::new(Mutex::new(Vec::new()));
                let sink = Arc::clone(&warnings);
                let on_warning = move |warning: &_| {
                    sink.lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push(wording::warning(warning))
                };
                let observer =
                    Observer { on_warning: Some(Arc::new(on_warning)), on_progress: None };
                let report = job(
                    index,
                    &self.item(index),
                    ReadOptions { observer, threads: 1, ..options.clone() },
                );
                (
                    std::mem::take(&mut *warnings.lock().unwrap_or_else(PoisonError::into_inner)),
                    report,
                )
            };
            let (step, end) = ((group.len() / 64).clamp(1, BUNDLE), group.end);
            let bundles: Vec<_> =
                group.step_by(step).map(|start| start..end.min(start + step)).collect();
            for_each_in_order(
                &bundles,
                console.threads,
                |bundle| bundle.clone().map(alone).collect::<Vec<_>>(),
                |bundle, reports| {
                    for (warnings, report) in reports {
                        warnings.iter().for_each(|warning| console.warn(warning));
                        print(report)?;
                    }
                    done += bundle.clone().filter_map(|index| self.file_len(index)).sum::<u64>();
                    bar.advance(Progress { done, total })
                },
            )?;
        }
        Ok(tally)
    }
}

pub(super) struct Tally {
    files: usize,
    failed: usize,
    pub status: Status,
}

impl Tally {
    /// Says how many files were `good`, how many were not, and how many were `skipped`.
    pub fn summarise(&self, console: &Console, [good, bad]: [&str; 2], skipped: usize) {
        let skips = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
        if !console.quiet {
            console.inform(format_args!(
                "{}: {} {good}, {} {bad}{skips}",
                count(self.files, "file"),
                self.files - self.failed - skipped,
                self.failed
            ));
        }
    }
}
