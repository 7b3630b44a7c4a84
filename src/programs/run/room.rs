//! Whether the temporary files of a run fit on the disk.
//!
//! A program that cannot write its output looks like a wrong one, so that must not come to a
//! verdict.

use std::io;

use bytesize::ByteSize;

use crate::model::error::Error;
use crate::model::text::escape_path;

/// A disk with less free space than this may have refused a write.
const MIN_FREE_BYTES: u64 = 1 << 20;

/// Fails unless an input and an output of these lengths can both be stored.
pub(crate) fn require_room_for(input_bytes: u64, output_bytes: u64) -> Result<(), Error> {
    let size = |bytes: u64| ByteSize(bytes).display().si();

    let longest = input_bytes.max(output_bytes);
    if let Some(limit) = max_file_len().filter(|&limit| limit < longest) {
        let reason =
            format!("it needs a file of {}, and `ulimit -f` allows {}", size(longest), size(limit));
        return Err(no_room(reason));
    }

    let needed = input_bytes.saturating_add(output_bytes);
    if let Some(free) = free_bytes().filter(|&free| free < needed) {
        return Err(no_room(format!("it needs {}, and {} are free", size(needed), size(free))));
    }
    Ok(())
}

/// Fails if the disk is full now, as it may be once several runs have shared it.
pub(crate) fn require_disk_not_full() -> Result<(), Error> {
    if free_bytes().is_some_and(|free| free < MIN_FREE_BYTES) {
        return Err(no_room("the disk is full".to_owned()));
    }
    Ok(())
}

fn no_room(reason: String) -> Error {
    let action = format!("store the test in {}", escape_path(&std::env::temp_dir()));
    Error::io(&action, io::Error::other(reason))
        .with_help("`judge --pipe` needs no disk, and TMPDIR chooses another")
}

#[cfg(unix)]
fn max_file_len() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Fsize).current
}

/// The space that this user has left for temporary files, if the file system says.
#[cfg(unix)]
fn free_bytes() -> Option<u64> {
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
fn free_bytes() -> Option<u64> {
    None
}
