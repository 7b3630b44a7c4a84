//! Reading a file of settings.

use std::io::Read;
use std::path::Path;

use super::error::Error;

/// Reads a small file that a person wrote, in UTF-8 or UTF-16. `kind` says what it should be, such as "a recipe".
pub(crate) fn read_small_file(path: &Path, kind: &str, most: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(|cause| Error::io("open", cause))?;
    file.take(most + 1).read_to_end(&mut bytes).map_err(|cause| Error::io("read", cause))?;
    let (text, _, has_faults) = encoding_rs::UTF_8.decode(&bytes);
    if bytes.len() as u64 > most {
        return Err(Error::usage(format_args!(
            "found more than {} KiB, expected {kind}",
            most >> 10
        )));
    } else if has_faults {
        let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        return Err(Error::usage("found another encoding, expected UTF-8").on_line(line as u64));
    }
    Ok(text.into_owned())
}
