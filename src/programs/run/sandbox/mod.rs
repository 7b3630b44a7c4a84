//! Confining a program with Landlock and seccomp, which need no root.
//!
//! Both bind only the thread that asks for them, and the processes that it starts. So the
//! supervisor starts the program from a thread of its own, and stays free itself.
//!
//! This file decides which paths a run may touch, and `system` enforces that.

#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    path = "linux/mod.rs"
)]
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "unsupported.rs"
)]
mod system;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use self::system::why_unavailable;

/// The paths that every program may read, beside the settings that toolchains need.
const SYSTEM_PATHS: [&str; 11] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/proc",
    "/sys",
    "/dev/random",
    "/dev/urandom",
];
/// People keep their own files in these parts of the system.
const LOCAL_DATA: [&str; 3] = ["/usr/local/share", "/usr/local/src", "/usr/src"];
const WRITABLE_DEVICES: [&str; 2] = ["/dev/null", "/dev/zero"];
/// The only variables of the user's environment that a confined program gets.
pub(super) const KEPT_VARIABLES: [&str; 6] =
    ["PATH", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "JAVA_HOME"];

/// Why a thread could not be confined.
type SandboxError = Box<dyn std::error::Error + Send + Sync>;

/// What runs in a sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Occupant {
    Program,
    /// A compiler runs none of the user's code, so it may also make links and change permissions.
    Compiler,
}

/// What one run may touch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sandbox {
    occupant: Occupant,
    readable: Vec<OsString>,
    writable: Vec<OsString>,
}

impl Sandbox {
    /// A sandbox whose occupant may read `own_files`, and write `writable`.
    ///
    /// It may also read the system and `toolchain`, except for any part that is one of `secrets`,
    /// the current folder, the user's home, the folder for temporary files, or [`LOCAL_DATA`].
    pub fn new(
        occupant: Occupant,
        secrets: &[PathBuf],
        toolchain: &[PathBuf],
        own_files: &[PathBuf],
        writable: &[PathBuf],
    ) -> Self {
        let mut secrets = secrets.to_vec();
        secrets.extend(LOCAL_DATA.map(PathBuf::from));
        secrets.extend(std::env::current_dir());
        secrets.extend(std::env::home_dir());
        secrets.push(std::env::temp_dir());
        let secrets = real_paths(&secrets);

        let mut shared = SYSTEM_PATHS.map(PathBuf::from).to_vec();
        shared.extend_from_slice(system::toolchain_settings());
        shared.extend_from_slice(toolchain);

        let mut readable: Vec<OsString> = own_files.iter().map(OsString::from).collect();
        for path in real_paths(&shared) {
            add_without_secrets(&path, &secrets, &mut readable);
        }

        let mut writable: Vec<OsString> = writable.iter().map(OsString::from).collect();
        writable.extend(WRITABLE_DEVICES.map(OsString::from));
        Self { occupant, readable, writable }
    }

    /// Lets a program use shared memory that no other process sees, if the system allows that. The
    /// calling process must have only one thread.
    pub fn add_private_shared_memory(&mut self) {
        if self.occupant == Occupant::Program {
            system::add_private_shared_memory(self);
        }
    }

    /// Confines the calling thread for good. Its processes may join `group`, and no other.
    pub fn enter(&self, group: u32) -> Result<(), SandboxError> {
        system::enter(self, group)
    }
}

/// The canonical forms of those `paths` that exist.
fn real_paths(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// Adds `path` to `readable`. Landlock cannot leave out part of a folder, so a folder that holds
/// one of `secrets` is replaced by everything else in it.
fn add_without_secrets(path: &Path, secrets: &[PathBuf], readable: &mut Vec<OsString>) {
    if secrets.iter().any(|secret| secret == path) {
        return;
    }
    let holds_secret = secrets.iter().any(|secret| secret.starts_with(path));
    if !holds_secret {
        readable.push(path.into());
        return;
    }

    let Ok(entries) = path.read_dir() else { return };
    for entry in entries.flatten() {
        let inner = entry.path();
        if !inner.is_symlink() {
            add_without_secrets(&inner, secrets, readable);
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_system_is_readable_without_the_parts_where_people_keep_files() {
        let sandbox = Sandbox::new(Occupant::Program, &[], &[], &[], &[]);
        let can_read =
            |file: &str| sandbox.readable.iter().any(|path| Path::new(file).starts_with(path));

        assert!(can_read("/usr/bin/env"));
        let has_local_share = Path::new("/usr/local/share").exists();
        assert!(!has_local_share || !can_read("/usr/local/share/course/grades.csv"));
    }
}
