//! The files in `/etc` that a confined program may read.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use walkdir::{DirEntry, WalkDir};

/// What the dynamic linker, the C library and the languages' tools read, as patterns for the names
/// at the top of `/etc`.
const NEEDED_NAMES: [&str; 12] = [
    "clang*",
    "crypto-policies",
    "group",
    "java*",
    "ld-musl-*",
    "ld.so.*",
    "locale.alias",
    "localtime",
    "nsswitch.conf",
    "passwd",
    "python*",
    "timezone",
];
/// Node does not start if this file exists and cannot be read. The first is Debian's.
const OPENSSL_SETTINGS: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

pub(in crate::programs::run::sandbox) fn toolchain_settings() -> &'static [PathBuf] {
    static FILES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let mut files = needed_public_files(Path::new("/etc"));
        files.extend(OPENSSL_SETTINGS.map(PathBuf::from));
        files
    });
    &FILES
}

/// The needed files in `etc` that every user may read. They are listed one by one, since a program
/// of root's could read any private file in a folder that it is granted.
fn needed_public_files(etc: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(etc).min_depth(1).into_iter();
    let public = walk.filter_entry(|entry| is_needed(entry) && is_public(entry)).flatten();
    public.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}

fn is_needed(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    entry.depth() > 1 || NEEDED_NAMES.iter().any(|pattern| fast_glob::glob_match(pattern, name))
}

fn is_public(entry: &DirEntry) -> bool {
    const READABLE_BY_OTHERS: u32 = 0o004;
    entry.metadata().is_ok_and(|metadata| metadata.permissions().mode() & READABLE_BY_OTHERS != 0)
}

#[cfg(test)]
mod tests {
    use std::fs::{self, Permissions};

    use super::*;

    #[test]
    fn only_files_that_are_both_needed_and_public_are_listed() {
        let etc = tempfile::tempdir().unwrap();
        let set_mode = |name: &str, mode| {
            fs::set_permissions(etc.path().join(name), Permissions::from_mode(mode)).unwrap();
        };
        fs::create_dir_all(etc.path().join("java/private")).unwrap();
        set_mode("java", 0o755);
        set_mode("java/private", 0o700);
        for (name, mode) in [
            ("hosts", 0o644),
            ("java/password", 0o600),
            ("java/private/key", 0o644),
            ("java/settings", 0o644),
        ] {
            fs::write(etc.path().join(name), "").unwrap();
            set_mode(name, mode);
        }

        assert_eq!(needed_public_files(etc.path()), [etc.path().join("java/settings")]);
    }
}
