//! Reading a small file whole, such as a file of settings.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::Error;

/// Reads a small file that a person wrote, in UTF-8 or UTF-16.
///
/// `kind` is what an error says the file should be, such as "a recipe".
pub(crate) fn read_small_file(path: &Path, kind: &str, max_bytes: u64) -> Result<String, Error> {
    let bytes = read_small_bytes(path, kind, max_bytes)?;
    // This switches to UTF-16 if the file starts with its byte order mark.
    let (text, _encoding, has_invalid_bytes) = encoding_rs::UTF_8.decode(&bytes);
    if has_invalid_bytes {
        let valid_start = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = valid_start.split('\n').count() as u64;
        return Err(Error::usage("found another encoding, expected UTF-8").on_line(line));
    }
    Ok(text.into_owned())
}

/// Reads all the bytes of a file, unless it has more than `max_bytes`.
pub(crate) fn read_small_bytes(path: &Path, kind: &str, max_bytes: u64) -> Result<Vec<u8>, Error> {
    let file = File::open(path).map_err(|cause| Error::io("open", cause))?;
    let mut bytes = Vec::new();
    // One byte more than the maximum is enough to show that the file is too large.
    file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(|cause| Error::io("read", cause))?;
    if bytes.len() as u64 > max_bytes {
        let max_kib = max_bytes >> 10;
        return Err(Error::usage(format_args!("found more than {max_kib} KiB, expected {kind}")));
    }
    Ok(bytes)
}
