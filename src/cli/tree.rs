//! Working through the files that arguments name, where a folder stands for each `X.in` in it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::console::{Console, Status};
use super::files;
use super::meter::Unit;
use super::wording;
use crate::error::Error;
use crate::io::compression::uncompressed_name;
use crate::io::output::Endpoint;
use crate::io::pipeline::for_each_in_order;
use crate::progress::{Observer, Progress};
use crate::read::ReadOptions;
use crate::text::{count, escape_path};

/// A file below this size gets one thread, and is worked on beside others.
const SMALL: u64 = 1 << 20;
/// The most small files that a thread takes at a time.
const BUNDLE: usize = 32;

pub(super) struct Item {
    path: PathBuf,
    /// Its path within the folder that was named, or else its own name.
    pub relative: PathBuf,
    /// It is `None` for anything but a regular file.
    pub len: Option<u64>,
}

impl Item {
    pub fn source(&self) -> Endpoint<'_> {
        files::source(Some(&self.path))
    }

    fn is_small(&self) -> bool {
        self.len.is_some_and(|len| len < SMALL)
    }
}

pub(super) struct Tree {
    pub items: Vec<Item>,
    pub has_folder: bool,
}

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

fn is_input(path: &Path) -> bool {
    uncompressed_name(path)
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
        && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

impl Tree {
    /// Without `paths` it is standard input.
    pub fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let (mut items, mut has_folder, stdin) = (Vec::new(), false, [PathBuf::from("-")]);
        let item = |path: &Path, relative: &Path| {
            let len = path
                .metadata()
                .ok()
                .filter(|found| found.is_file() && path != stdin[0])
                .map(|found| found.len());
            Item { path: path.to_owned(), relative: relative.to_owned(), len }
        };
        for top in if paths.is_empty() { &stdin } else { paths } {
            if !top.is_dir() || *top == stdin[0] {
                items.push(item(top, top.file_name().unwrap_or_default().as_ref()));
                continue;
            }
            let mut found = Vec::new();
            for entry in walkdir::WalkDir::new(top).follow_links(true) {
                let path = match entry {
                    Ok(entry) if entry.file_type().is_dir() => continue,
                    Ok(entry) => entry.into_path(),
                    // A broken link with an input's name is reported when it is opened.
                    Err(cause) if cause.path().is_some_and(Path::is_symlink) => {
                        cause.path().unwrap_or(top).to_owned()
                    }
                    Err(cause) => {
                        return Err(Error::io("read", cause.into()).in_file(&*escape_path(top)));
                    }
                };
                found.extend(
                    is_input(&path).then(|| item(&path, path.strip_prefix(top).unwrap_or(&path))),
                );
            }
            if found.is_empty() {
                return Err(Error::usage(
                    "found no input in the folder, expected files named X.in",
                )
                .in_file(&*escape_path(top)));
            }
            found
                .sort_unstable_by(|a, b| alphanumeric_sort::compare_path(&a.relative, &b.relative));
            items.extend(found);
            has_folder = true;
        }
        Ok(Self { items, has_folder })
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
        let meter = console.meter(
            Unit::Bytes,
            shows_data || self.items.iter().any(|item| files::is_terminal(item.source())),
        );
        let (bar, total) =
            (meter.observer(), self.items.iter().map(|item| item.len).sum::<Option<u64>>());
        let (mut tally, mut done) =
            (Tally { files: self.items.len(), failed: 0, status: Status::Success }, 0);
        let mut print = |report: Report| {
            (tally.status, tally.failed) = (
                tally.status.max(report.status),
                tally.failed + usize::from(report.status != Status::Success),
            );
            report.remark.iter().for_each(|remark| console.inform(remark));
            report.result.map_or(Ok(()), |result| console.say(result))
        };
        let numbered: Vec<(usize, &Item)> = self.items.iter().enumerate().collect();
        for group in numbered.chunk_by(|a, b| a.1.is_small() && b.1.is_small()) {
            if let [(index, item)] = *group {
                let bar = bar.clone();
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
                print(job(index, item, ReadOptions { observer, ..options.clone() }))?;
                done += item.len.unwrap_or(0);
                continue;
            }
            let alone = |&(index, item): &(usize, &Item)| {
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
                let report =
                    job(index, item, ReadOptions { observer, threads: 1, ..options.clone() });
                (
                    std::mem::take(&mut *warnings.lock().unwrap_or_else(PoisonError::into_inner)),
                    report,
                )
            };
            let bundles: Vec<_> = group.chunks((group.len() / 64).clamp(1, BUNDLE)).collect();
            for_each_in_order(
                &bundles,
                console.threads,
                |bundle| bundle.iter().map(alone).collect::<Vec<_>>(),
                |bundle, reports| {
                    for (warnings, report) in reports {
                        warnings.iter().for_each(|warning| console.warn(warning));
                        print(report)?;
                    }
                    done += bundle.iter().filter_map(|(_, item)| item.len).sum::<u64>();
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
