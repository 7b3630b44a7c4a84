//! How many threads a job uses, and how many items it may have in flight.

use std::num::NonZeroUsize;

/// Maximum number of items between `take` and `emit`, whatever the thread count. It bounds memory.
pub(super) const MAX_IN_FLIGHT: usize = 20;
/// This many items may be in flight besides the workers' own shares.
const SPARE_ITEMS: usize = 2;

/// How a job uses threads and memory.
#[derive(Clone, Copy)]
pub(super) struct Parallelism {
    /// The number of workers, where 0 means one per core.
    pub threads: usize,
    /// The number of workers that can run at once, where 0 asks the system.
    pub cores: usize,
    /// The calling thread emits this many parts before it starts any other thread.
    pub solo_parts: u64,
    /// The number of items in flight for each worker that can run.
    pub items_per_worker: usize,
    /// Maximum number of items in flight, for all workers together.
    pub max_items: usize,
}

impl Parallelism {
    /// The settings for the chunks of one text. `max_items` chunks and their answers fit in 32 MiB.
    pub const STREAM: Self =
        Self { threads: 0, cores: 0, solo_parts: 2, items_per_worker: 2, max_items: 16 };

    /// The settings for items that each take long, such as whole files. Their times vary, so more
    /// of them may be in flight, to keep the threads busy behind a slow one.
    pub fn long_items(threads: usize) -> Self {
        Self {
            threads,
            cores: threads,
            solo_parts: 0,
            items_per_worker: MAX_IN_FLIGHT,
            max_items: MAX_IN_FLIGHT,
        }
    }

    /// The number of workers, including the calling thread.
    pub fn workers(self) -> usize {
        thread_count(self.threads).min(self.max_items)
    }

    /// The number of items that may be in flight when `running_workers` can run at once.
    pub fn window(self, running_workers: usize) -> usize {
        (self.items_per_worker * running_workers + SPARE_ITEMS).min(self.max_items)
    }
}

/// The number of threads that a job uses when asked for `wanted`, where 0 means one per core.
pub(crate) fn thread_count(wanted: usize) -> usize {
    let threads = match wanted {
        0 => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
        _ => wanted,
    };
    threads.min(MAX_IN_FLIGHT)
}

/// Like [`thread_count`], for a job on the chunks of one text, which has a lower maximum.
pub(crate) fn stream_thread_count(wanted: usize) -> usize {
    Parallelism { threads: wanted, ..Parallelism::STREAM }.workers()
}
