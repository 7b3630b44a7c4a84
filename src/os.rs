//! The calls on files that differ between operating systems.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

/// The length of a regular file. It is `None` for a pipe, a terminal or a device.
pub(crate) fn regular_len(file: &File) -> io::Result<Option<u64>> {
    // On Windows a pipe either has no metadata, or passes for a file of the bytes that have
    // arrived.
    #[cfg(windows)]
    if !winapi_util::file::typ(file)?.is_disk() {
        return Ok(None);
    }
    let metadata = file.metadata()?;
    Ok(if metadata.is_file() { Some(metadata.len()) } else { None })
}

/// Whether `path` names a device or a pipe by its spelling, as `NUL` does on Windows. Such a path
/// has no metadata to say so.
pub(crate) fn is_device_name(path: &Path) -> bool {
    if !cfg!(windows) {
        return false;
    }
    let Ok(absolute) = std::path::absolute(path) else { return false };
    absolute.as_os_str().as_encoded_bytes().starts_with(br"\\.\")
}

/// Reads at `offset`. Several threads may do so on one file at once.
pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

/// Whether a read would return at once. Returns `None` where the system cannot tell.
pub(crate) fn is_readable(file: &File) -> Option<bool> {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let mut polled = [PollFd::new(file, PollFlags::IN)];
        let no_wait = Timespec::default();
        let ready_count = poll(&mut polled, Some(&no_wait)).ok()?;
        // macOS cannot poll terminals.
        if polled[0].revents().contains(PollFlags::NVAL) {
            return None;
        }
        Some(ready_count > 0)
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

/// Whether [`reserve`] speeds up writing to `file`, which it does on ext4. On other file systems it
/// may cost time, or turn their compression off.
pub(crate) fn gains_from_reserving(file: &File) -> bool {
    #[cfg(target_os = "linux")]
    {
        // This is not a `const`, since its type differs between targets.
        let ext4_magic_number = 0xef53;
        rustix::fs::fstatfs(file).is_ok_and(|system| system.f_type == ext4_magic_number)
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = file;
        false
    }
}

/// Asks for disk space without changing the file's length. A failure is ignored, since a full disk
/// will also fail the write.
pub(crate) fn reserve(file: &File, bytes: Range<u64>) {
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

/// Creates a file in `folder` that has no name until [`link`] gives it one. Returns `None` where
/// the system cannot.
pub(crate) fn create_unnamed(folder: &Path) -> Option<File> {
    #[cfg(target_os = "linux")]
    {
        use std::sync::LazyLock;

        use rustix::fs::{Mode, OFlags};

        // Without `/proc`, `link` might be unable to name the file.
        static HAS_PROC: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/self/fd").exists());
        if !*HAS_PROC {
            return None;
        }
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let descriptor = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?;
        Some(File::from(descriptor))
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
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        if linkat(file, "", CWD, path, AtFlags::EMPTY_PATH).is_ok() {
            return Ok(());
        }
        // Older kernels let only root link a descriptor directly.
        let descriptor_path = format!("/proc/self/fd/{}", file.as_raw_fd());
        linkat(CWD, descriptor_path, CWD, path, AtFlags::SYMLINK_FOLLOW).map_err(io::Error::from)
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = (file, path);
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Swaps what two paths name, in one step. Returns false if the system could not.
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
