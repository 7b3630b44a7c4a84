//! gzip and zstd, in both directions, and the recognition of other packed files.

mod decode;
mod encode;
mod foreign;
mod marks;
mod piece;

use std::path::{Path, PathBuf};

use crate::model::error::Error;

pub(crate) use decode::{Decoder, Frame, FrameDecoder};
pub(crate) use encode::Compressor;
pub(crate) use foreign::{SIGNATURE_LEN, foreign_file_error, is_tar, packed_kind};

/// The extensions of archives, and of compressions other than gzip and zstd.
const OTHER_PACKED_EXTENSIONS: [&str; 17] = [
    "xz", "bz2", "lzma", "lz", "lz4", "lzo", "br", "z", "zip", "7z", "rar", "tar", "tgz", "txz",
    "tbz", "tbz2", "tzst",
];

/// A compression that fieldsweep reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

/// How hard to compress.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    /// `None` chooses the fastest way that gives about the size of `zstd -1` or `gzip -1`.
    pub level: Option<i32>,
    /// The number of threads, where 0 means one per core.
    pub threads: usize,
}

impl Compression {
    /// The compression that the name of an output asks for, if any.
    ///
    /// Fails if the name promises another kind of packed file, or the compression has no such
    /// `level`.
    pub fn for_output(path: &Path, level: Option<i32>) -> Result<Option<Self>, Error> {
        if names_other_packing(path) {
            let error = Error::usage("the name promises a kind of file that is not written");
            return Err(error.with_help("a name that ends in .gz or .zst is compressed"));
        }
        let Some(kind) = Self::of_name(path) else { return Ok(None) };

        let max_level = kind.max_level();
        if let Some(level) = level
            && !(1..=max_level).contains(&level)
        {
            let name = kind.name();
            let message = format!("found level {level}, expected 1 to {max_level} for {name}");
            return Err(Error::usage(message));
        }
        Ok(Some(kind))
    }

    /// Recognises a compression by the first four bytes of a file.
    pub fn of_content(start: &[u8]) -> Option<Self> {
        let is_skippable_zstd_frame = matches!(start, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]);
        if start.starts_with(Self::Gzip.magic_number()) {
            Some(Self::Gzip)
        } else if start.starts_with(Self::Zstd.magic_number()) || is_skippable_zstd_frame {
            Some(Self::Zstd)
        } else {
            None
        }
    }

    /// Recognises a compression by the extension of a name, in either letter case.
    pub fn of_name(path: &Path) -> Option<Self> {
        match lowercase_extension(path).as_str() {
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

    fn max_level(self) -> i32 {
        match self {
            Self::Gzip => 9,
            Self::Zstd => 22,
        }
    }

    /// The bytes that a gzip member or an ordinary zstd frame starts with.
    fn magic_number(self) -> &'static [u8] {
        match self {
            Self::Gzip => &[0x1f, 0x8b],
            Self::Zstd => &[0x28, 0xb5, 0x2f, 0xfd],
        }
    }
}

fn lowercase_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The name without any extension of gzip or zstd: `x.in` for both `x.in` and `x.in.gz`.
pub(crate) fn uncompressed_name(path: &Path) -> PathBuf {
    match Compression::of_name(path) {
        Some(_) => path.with_extension(""),
        None => path.to_owned(),
    }
}

/// Whether a name promises an archive, or a compression other than gzip and zstd.
pub(crate) fn names_other_packing(path: &Path) -> bool {
    let extension = lowercase_extension(&uncompressed_name(path));
    OTHER_PACKED_EXTENSIONS.contains(&extension.as_str())
}
