//! The calls on files that differ between operating systems.

use std::fs::File;
use std::io;

/// Reads at `offset`, safely beside other threads that do the same.
pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

/// Whether a read would return at once, where the system can tell.
pub(crate) fn is_readable(file: &File) -> Option<bool> {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let mut polled = [PollFd::new(file, PollFlags::IN)];
        let ready = poll(&mut polled, Some(&Timespec::default())).ok()?;
        // macOS cannot poll terminals.
        (!polled[0].revents().contains(PollFlags::NVAL)).then_some(ready > 0)
    }
    #[cfg(not(unix))]
    {
        let _ = file;
        None
    }
}

/// Asks that a pipe hold at least `bytes`. The request fails harmlessly on anything else.
pub(crate) fn widen_pipe(file: &File, bytes: usize) {
    #[cfg(target_os = "linux")]
    if rustix::pipe::fcntl_getpipe_size(file).is_ok_and(|capacity| capacity < bytes) {
        let _ = rustix::pipe::fcntl_setpipe_size(file, bytes);
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (file, bytes);
}

/// Whether `file` is on ext4. Elsewhere reserving may cost time, or turn compression off.
pub(crate) fn gains_from_reserving(file: &File) -> bool {
    #[cfg(target_os = "linux")]
    return rustix::fs::fstatfs(file).is_ok_and(|system| system.f_type == 0xef53);
    #[cfg(not(target_os = "linux"))]
    {
        let _ = file;
        false
    }
}

/// Asks for disk space without changing the file's length. If there is none, the write will say so.
pub(crate) fn reserve(file: &File, bytes: std::ops::Range<u64>) {
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fallocate(
        file,
        rustix::fs::FallocateFlags::KEEP_SIZE,
        bytes.start,
        bytes.end - bytes.start,
    );
    #[cfg(not(target_os = "linux"))]
    let _ = (file, bytes);
}

/// Standard input or output as a file of its own, without the standard library's buffering.
#[cfg(unix)]
pub(crate) fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Standard input or output as a file of its own, without the standard library's buffering.
#[cfg(windows)]
pub(crate) fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
