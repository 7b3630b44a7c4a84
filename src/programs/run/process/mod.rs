//! Limiting, measuring and stopping a program's processes, in the way that this system allows.
//!
//! Only a supervisor process may call these functions, since they act on all of its descendants.

#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

use std::time::Duration;

#[cfg(not(unix))]
pub(super) use self::portable::{
    create_process_group, limit_file_size, measure, prepare, stop, stop_leftovers,
};
#[cfg(unix)]
pub(super) use self::unix::{
    create_process_group, limit_file_size, measure, prepare, stop, stop_leftovers,
};

/// The maximum number of threads in all the processes of a confined program.
pub(super) const MAX_THREADS: u64 = 512;

/// What one or more processes have used so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Resources {
    pub cpu_time: Duration,
    /// The resident set, in bytes.
    pub memory: u64,
    pub threads: u64,
}

impl Resources {
    /// The greater value of each resource.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu_time: self.cpu_time.max(other.cpu_time),
            memory: self.memory.max(other.memory),
            threads: self.threads.max(other.threads),
        }
    }
}
