//! Giving freed memory back to the system.
//!
//! The allocator keeps it for a second, and seldom uses the same pages again. A command that runs
//! one job after another would then hold twice the memory of one.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Taking the memory again costs a few milliseconds, which has to be a small part of this.
const INTERVAL: Duration = Duration::from_millis(20);

pub(super) fn release() {
    mimalloc::collect(true);
}

/// The same for jobs that may be short and many, unless this thread has just done so.
pub(super) fn release_if_due() {
    thread_local!(static LAST: Cell<Instant> = Cell::new(Instant::now()));
    if LAST.get().elapsed() >= INTERVAL {
        release();
        LAST.set(Instant::now());
    }
}
