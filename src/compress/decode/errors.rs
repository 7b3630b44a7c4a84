//! The ways in which decompressing fails, and their wording for the user.

use std::io;

use crate::compress::Compression;
use crate::model::error::Error;

/// Maximum size of a zstd window, as a power of two. This is 128 MiB.
pub(super) const MAX_WINDOW_LOG: u32 = 27;

/// A member or frame has ended, and what follows it does not start another.
#[derive(Debug, thiserror::Error)]
#[error("stray bytes follow a whole stream")]
pub(super) struct StrayBytes;

/// Converts an error code of the zstd library.
pub(super) fn zstd_failure(code: usize) -> io::Error {
    io::Error::other(zstd::zstd_safe::get_error_name(code))
}

impl Compression {
    /// Explains a failure of the decoder itself, as opposed to one of the file below it.
    pub fn explain(self, cause: &io::Error) -> Error {
        if cause.get_ref().is_some_and(|inner| inner.is::<StrayBytes>()) {
            let message = format!("stray bytes follow a whole {} stream", self.name());
            let help = "a line end or other text may have been added to the file; remove it";
            return Error::input(message).with_help(help);
        }
        if cause.to_string().contains("requires too much memory") {
            let max_mib = (1 << MAX_WINDOW_LOG) >> 20;
            let message = format!("the zstd stream's window is past the limit of {max_mib} MiB");
            return Error::input(message).with_help("pipe it through `zstd -dc --long=31`");
        }
        Error::input(format_args!("the {} stream is broken: {cause}", self.name()))
    }
}
