//! Zips the files of a dataset.

use std::fs::File;
use std::io::{self, BufWriter};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::dataset::layouts::DataFile;

const DEFLATE_LEVEL: i64 = 4;

/// Writes the zip of `files` to a temporary file. The same files always give the same bytes, so
/// nothing in it depends on the time or on the machine.
pub(super) fn write_temporary_zip(files: &[DataFile]) -> io::Result<File> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(DEFLATE_LEVEL))
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);

    let mut zip = ZipWriter::new(BufWriter::new(tempfile::tempfile()?));
    for file in files {
        zip.start_file(&file.path, options)?;
        file.content.write_to(&mut zip)?;
    }
    Ok(zip.finish()?.into_inner()?)
}
