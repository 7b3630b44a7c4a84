//! A `/dev/shm` of its own for one run.
//!
//! The C library keeps named semaphores there, and Python's `multiprocessing` needs them. The
//! system's own `/dev/shm` would let a program reach other processes and outlast its run.

use std::fs;
use std::io;
use std::path::Path;

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::process::{getegid, geteuid};
use rustix::thread::UnshareFlags;

use crate::programs::run::sandbox::Sandbox;

const SHARED_MEMORY: &str = "/dev/shm";

/// Mounts an empty `/dev/shm` for the calling process and its descendants, and lets `sandbox` write
/// there. Where the system forbids the namespace that this needs, the sandbox stays without one.
pub(in crate::programs::run::sandbox) fn add_private_shared_memory(sandbox: &mut Sandbox) {
    let mut paths = sandbox.readable.iter().chain(&sandbox.writable);
    let would_hide_own_files = paths.any(|path| is_in_shared_memory(path.as_ref()));
    if !would_hide_own_files && mount_in_new_namespace().is_ok() {
        sandbox.writable.push(SHARED_MEMORY.into());
    }
}

fn is_in_shared_memory(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| path.starts_with(SHARED_MEMORY))
}

fn mount_in_new_namespace() -> io::Result<()> {
    // Root needs no user namespace.
    if unshare(UnshareFlags::NEWNS).is_err() {
        let user = geteuid().as_raw();
        let group = getegid().as_raw();
        unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWNS)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    }

    // Without this, the new mount would show in the rest of the system too.
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount("tmpfs", SHARED_MEMORY, "tmpfs", flags, c"size=64m,nr_inodes=1024")?)
}

#[expect(deprecated, reason = "it is unsound only with the flag that unshares file descriptors")]
fn unshare(flags: UnshareFlags) -> io::Result<()> {
    Ok(rustix::thread::unshare(flags)?)
}
