//! Running one job on each of many input files, with one progress bar and a summary.

mod queue;
mod report;
mod runner;

pub(super) use self::queue::{FileQueue, QueuedTest};
pub(super) use self::report::{FileReport, SummaryLabels};
pub(super) use self::runner::{JobContext, QueueRunner};
