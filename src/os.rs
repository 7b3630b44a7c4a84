//! The calls on files that differ between operating systems.

use std::fs::File;
use std::io;
use std::path::Path;

/// The length of a regular file. It is `None` for a pipe, a terminal or a device.
pub(crate) fn regular_len(file: &File) -> io::Result<Option<u64>> {
    // On Windows a pipe either has no metadata, or passes for a file of the bytes that have arrived.
    #[cfg(windows)]
    if !winapi_util::file::typ(file)?.is_disk() {
        return Ok(None);
    }
    file.metadata().map(|found| found.is_file().then_some(found.len()))
}

/// Whether `path` names a device or a pipe by its spelling, as `NUL` does on Windows. Such a path
/// has no metadata to say so.
pub(crate) fn is_device_name(path: &Path) -> bool {
    let is_device =
        |full: std::path::PathBuf| full.as_os_str().as_encoded_bytes().starts_with(br"\\.\");
    cfg!(windows) && std::path::absolute(path).is_ok_and(is_device)
}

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

/// Says that `file` will be read from start to end, so that the system reads further ahead.
pub(crate) fn expect_sequential_reads(file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::Sequential);
    #[cfg(not(target_os = "linux"))]
    let _ = file;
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

/// A file in `folder` that has no name until [`link`] gives it one, where the system has such files.
pub(crate) fn create_unnamed(folder: &Path) -> Option<File> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{Mode, OFlags};
        static CAN_LINK: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
        CAN_LINK.get_or_init(|| Path::new("/proc/self/fd").exists()).then_some(())?;
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok().map(File::from)
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = folder;
        None
    }
}

/// Names a file from [`create_unnamed`]. It fails if `path` exists.
pub(crate) fn link(file: &File, path: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        // Older kernels allow the first way only to root.
        Ok(linkat(file, "", CWD, path, AtFlags::EMPTY_PATH).or_else(|_| {
            let open = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
            linkat(CWD, open, CWD, path, AtFlags::SYMLINK_FOLLOW)
        })?)
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = (file, path);
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Swaps two paths in one step, and says whether the system could.
pub(crate) fn exchange(a: &Path, b: &Path) -> bool {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = (a, b);
        false
    }
}
