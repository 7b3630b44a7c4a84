//! A parallel map that keeps its items in order, and bounds how many are in flight.
//!
//! # The algorithm
//!
//! The input is cut into items, such as the chunks of a file. Several threads work on different
//! items at once, and the results are written in the order of the input. Each item passes through
//! five stages, which the caller supplies as [`Stages`]:
//!
//! | Stage | Runs on | When a file is solved, it |
//! | --- | --- | --- |
//! | `take` | One item at a time | Claims the next chunk |
//! | `load` | Many items at once | Reads the chunk, and finds the fields in it |
//! | `order` | One item at a time, in input order | Joins the chunk to the one before it |
//! | `work` | Many items at once | Works out the answers |
//! | `emit` | One item at a time, in input order | Writes the answers |
//!
//! Every thread is a worker, and runs the same loop. It asks the schedule for a task, performs it,
//! and reports the result. A task is one of three: `take` and then `load`, `order` and then `work`,
//! or `emit`. The schedule hands out the latest of these that has its next item ready and no worker
//! in its serial stage.
//!
//! A result that is not next in line waits in a queue for whichever worker gets to it, and its own
//! worker moves on to another task. No item is taken while too many are in flight, which bounds
//! the memory.
//!
//! # Departures made for speed
//!
//! - There is no reader or writer thread. A worker prefers the latest stage, so an item usually
//!   stays in one core's cache from `take` to `emit`.
//! - The calling thread is a worker, and starts the others only when the input proves long.
//! - No thread spins. A worker wakes a sleeping one only when work is waiting and a core is free.

pub(crate) mod buffer;
mod for_each;
mod parallelism;
mod queue;
mod schedule;
mod stages;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use for_each::{find_map_in_order, for_each_in_order};
pub(crate) use parallelism::{stream_thread_count, thread_count};
pub(crate) use schedule::Emitted;
pub(crate) use stages::{Ordered, Stages, Taken, Waiting};

/// Locks `mutex`, even if another worker has panicked in it. That panic reaches the caller anyway.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
