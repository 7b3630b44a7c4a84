//! Whether the temporary files of a run fit on the disk.
//!
//! A program that cannot write its output looks like a wrong one, so that must not come to a
//! verdict.

use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use bytesize::ByteSize;

use crate::model::error::Error;
use crate::model::text::escape_path;

/// A disk with less free space than this may have refused a write.
const MIN_FREE_BYTES: u64 = 1 << 20;

/// The disk that all the runs of this process share.
pub(crate) static TEMPORARY_DISK: Disk = Disk::new(free_temporary_bytes);

/// A disk, and how much of it the runs that are under way may need.
pub(crate) struct Disk {
    /// Measures the free space, if the system can.
    free_bytes: fn() -> Option<u64>,
    reserved_bytes: Mutex<u64>,
    released: Condvar,
}

/// Space that is set aside for one run, until this is dropped.
pub(crate) struct Reservation<'a> {
    disk: &'a Disk,
    bytes: u64,
}

impl Disk {
    const fn new(free_bytes: fn() -> Option<u64>) -> Self {
        Self { free_bytes, reserved_bytes: Mutex::new(0), released: Condvar::new() }
    }

    /// Sets aside room for an input and an output of these lengths. If they do not fit beside the
    /// files of other runs, it waits for those runs. It fails if they do not fit at all.
    pub fn reserve(&self, input_bytes: u64, output_bytes: u64) -> Result<Reservation<'_>, Error> {
        require_allowed_file_len(input_bytes.max(output_bytes))?;

        let bytes = input_bytes.saturating_add(output_bytes);
        let mut reserved = self.lock_reserved();
        loop {
            let free = (self.free_bytes)().unwrap_or(u64::MAX);
            if bytes <= free.saturating_sub(*reserved) {
                *reserved += bytes;
                return Ok(Reservation { disk: self, bytes });
            }
            if *reserved == 0 {
                return Err(no_room(format!("it needs {}, and {} are free", si(bytes), si(free))));
            }
            reserved = self.released.wait(reserved).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Fails if the disk is full now, as it may be if something else has written to it.
    pub fn require_not_full(&self) -> Result<(), Error> {
        if (self.free_bytes)().is_some_and(|free| free < MIN_FREE_BYTES) {
            return Err(no_room("the disk is full".to_owned()));
        }
        Ok(())
    }

    fn lock_reserved(&self) -> MutexGuard<'_, u64> {
        self.reserved_bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.disk.lock_reserved() -= self.bytes;
        self.disk.released.notify_all();
    }
}

fn require_allowed_file_len(len: u64) -> Result<(), Error> {
    match max_file_len() {
        Some(limit) if limit < len => Err(no_room(format!(
            "it needs a file of {}, and `ulimit -f` allows {}",
            si(len),
            si(limit)
        ))),
        _ => Ok(()),
    }
}

/// A size in decimal units, such as `1.5 GB`.
fn si(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

fn no_room(reason: String) -> Error {
    let action = format!("store the test in {}", escape_path(&std::env::temp_dir()));
    Error::io(&action, io::Error::other(reason))
        .with_help("TMPDIR chooses the disk for temporary files, and `judge --pipe` needs no disk")
}

#[cfg(unix)]
fn max_file_len() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Fsize).current
}

/// The space that this user has left for temporary files, if the file system says.
#[cfg(unix)]
fn free_temporary_bytes() -> Option<u64> {
    let disk = rustix::fs::statvfs(std::env::temp_dir()).ok()?;
    if disk.f_blocks == 0 {
        return None;
    }
    let blocks = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    Some(blocks.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
fn max_file_len() -> Option<u64> {
    None
}

#[cfg(not(unix))]
fn free_temporary_bytes() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn a_test_that_cannot_fit_is_refused() {
        let disk = Disk::new(|| Some(100));

        let error = disk.reserve(60, 41).err().unwrap();

        assert!(error.message().ends_with("it needs 101 B, and 100 B are free"), "{error}");
        assert!(disk.reserve(60, 40).is_ok());
        assert!(disk.require_not_full().is_err());
        assert!(Disk::new(|| None).require_not_full().is_ok());
    }

    #[test]
    fn tests_that_do_not_fit_together_take_turns() {
        let disk = Disk::new(|| Some(100));
        let running = AtomicU32::new(0);
        let run_tests = || {
            for _ in 0..200 {
                let _room = disk.reserve(30, 30).unwrap();
                assert_eq!(running.fetch_add(1, SeqCst), 0);
                thread::yield_now();
                running.fetch_sub(1, SeqCst);
            }
        };

        thread::scope(|scope| {
            scope.spawn(run_tests);
            scope.spawn(run_tests);
        });
    }
}
