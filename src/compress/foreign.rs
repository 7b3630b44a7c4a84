//! Recognising files that are not read as text, such as archives, by their first bytes.

use crate::model::error::Error;

/// The number of bytes at the start of a file that [`packed_kind`] needs.
pub(crate) const SIGNATURE_LEN: usize = 262;

/// A tar header has these bytes just before offset [`SIGNATURE_LEN`].
const TAR_SIGNATURE: &[u8] = b"\0ustar";
const GIT_LFS_SIGNATURE: &[u8] = b"version https://git-lfs";

/// The error for a file that starts with these bytes, if it is known not to hold a test's text.
pub(crate) fn foreign_file_error(start: &[u8]) -> Option<Error> {
    if let Some(kind) = packed_kind(start) {
        return Some(not_text(kind, "unpack it first (only gzip and zstd are read)"));
    }
    if start.starts_with(GIT_LFS_SIGNATURE) {
        return Some(not_text("a Git LFS pointer", "`git lfs pull` fetches the file itself"));
    }
    None
}

fn not_text(kind: &str, remedy: &str) -> Error {
    Error::input(format_args!("found {kind}, expected text"))
        .with_help(format_args!("this is {kind}; {remedy}"))
}

/// Names the kind of packed file that starts with these bytes, with its article.
pub(crate) fn packed_kind(start: &[u8]) -> Option<&'static str> {
    match start {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some("an xz file"),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] => Some("a bzip2 file"),
        // An empty bzip2 file has its end mark where the first block would be.
        [b'B', b'Z', b'h', _, 0x17, ..] => Some("a bzip2 file"),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some("a zip archive"),
        [b'7', b'z', 0xbc, 0xaf, ..] => Some("a 7z archive"),
        [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => Some("a RAR archive"),
        [4, 0x22, 0x4d, 0x18, ..] => Some("an LZ4 file"),
        _ if is_tar(start) => Some("a tar archive"),
        _ => None,
    }
}

/// Whether a file that starts with these bytes is a tar archive.
pub(crate) fn is_tar(start: &[u8]) -> bool {
    start.get(..SIGNATURE_LEN).is_some_and(|header| header.ends_with(TAR_SIGNATURE))
}
