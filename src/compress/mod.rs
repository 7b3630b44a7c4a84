//! gzip and zstd, in both directions, and the names of other packed files.

mod decode;
mod encode;
mod marks;
mod piece;

use std::io;
use std::path::{Path, PathBuf};

use crate::model::error::Error;

pub(crate) use decode::{Decoder, Frame, FrameDecoder};

pub(crate) use encode::Compressor;

/// The bytes at the start of a file that [`packed_kind`] needs.
pub(crate) const SIGNATURE_LEN: usize = 262;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

/// How hard to compress.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    /// `None` is the fastest way that gives about the size of `zstd -1` or `gzip -1`.
    pub level: Option<i32>,
    /// 0 is one per core.
    pub threads: usize,
}

impl Compression {
    /// The compression that the name of an output asks for.
    pub fn for_output(path: &Path, level: Option<i32>) -> Result<Option<Self>, Error> {
        if names_other_packing(path) {
            let error = Error::usage("the name promises a kind of file that is not written");
            return Err(error.with_help("a name that ends in .gz or .zst is compressed"));
        }
        let Some(kind) = Self::of_name(path) else { return Ok(None) };
        let highest = if kind == Self::Gzip { 9 } else { 22 };
        match level.filter(|level| !(1..=highest).contains(level)) {
            Some(level) => Err(Error::usage(format_args!(
                "found level {level}, expected 1 to {highest} for {}",
                kind.name()
            ))),
            None => Ok(Some(kind)),
        }
    }

    /// Goes by the first four bytes.
    pub fn of_content(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second is a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Goes by the extension, in any letter case.
    pub fn of_name(path: &Path) -> Option<Self> {
        match &*extension(path) {
            "gz" | "gzip" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// `x.in` for both `x.in` and `x.in.gz`.
pub(crate) fn uncompressed_name(path: &Path) -> PathBuf {
    Compression::of_name(path).map_or_else(|| path.to_owned(), |_| path.with_extension(""))
}

/// Whether a name promises an archive, or a compression other than gzip and zstd.
pub(crate) fn names_other_packing(path: &Path) -> bool {
    const OTHERS: [&str; 17] = [
        "xz", "bz2", "lzma", "lz", "lz4", "lzo", "br", "z", "zip", "7z", "rar", "tar", "tgz",
        "txz", "tbz", "tbz2", "tzst",
    ];
    OTHERS.contains(&&*extension(&uncompressed_name(path)))
}

fn zstd_failure(code: usize) -> io::Error {
    io::Error::other(zstd::zstd_safe::get_error_name(code))
}

/// The error for a file that starts with these bytes, if it is known not to hold a test's text.
pub(crate) fn foreign_file(start: &[u8]) -> Option<Error> {
    let (kind, help) = match packed_kind(start) {
        Some(kind) => (kind, "unpack it first (only gzip and zstd are read)"),
        None if start.starts_with(b"version https://git-lfs") => {
            ("a Git LFS pointer", "`git lfs pull` fetches the file itself")
        }
        None => return None,
    };
    Some(
        Error::input(format_args!("found {kind}, expected text"))
            .with_help(format_args!("this is {kind}; {help}")),
    )
}

/// Names the kind of packed file that starts with these bytes, with its article.
pub(crate) fn packed_kind(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => "an xz file",
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] | [b'B', b'Z', b'h', _, 0x17, ..] => {
            "a bzip2 file"
        }
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => "a zip archive",
        [b'7', b'z', 0xbc, 0xaf, ..] => "a 7z archive",
        [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => "a RAR archive",
        [4, 0x22, 0x4d, 0x18, ..] => "an LZ4 file",
        _ if is_tar(start) => "a tar archive",
        _ => return None,
    })
}

pub(crate) fn is_tar(start: &[u8]) -> bool {
    start.get(256..SIGNATURE_LEN) == Some(b"\0ustar")
}
