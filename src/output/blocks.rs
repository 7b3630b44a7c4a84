//! Writing a regular file in aligned blocks, into space that is reserved ahead.
//!
//! Writes that start and end on round offsets let the page cache use large pages, and space that is
//! reserved ahead spares ext4 its accounting for each block. Together they halve the time.

use std::fs::File;
use std::io::{self, IoSlice, Write};
use std::sync::Arc;

use crate::os;

const BLOCK: usize = 64 << 10;
const RESERVE_STEP: u64 = 16 << 20;

pub(super) struct BlockWriter {
    file: Arc<File>,
    written: u64,
    /// Less than a block, waiting for the rest of it.
    pending: Vec<u8>,
    /// The end of the space reserved, if any is to be.
    reserved: Option<u64>,
}

impl BlockWriter {
    /// `is_new` says that the file is this writer's alone, and replaces nothing. Reserving turns off
    /// the flush with which ext4 guards a replaced file against a power cut.
    pub fn new(file: Arc<File>, is_new: bool) -> Self {
        let reserved = is_new.then_some(0);
        Self { file, written: 0, pending: Vec::new(), reserved }
    }

    /// Writes what is pending, and then `bytes`.
    fn write_through(&mut self, bytes: &[u8]) -> io::Result<()> {
        let end = self.written + (self.pending.len() + bytes.len()) as u64;
        // Reserving space for a small file costs more than it saves.
        if end > RESERVE_STEP / 8 && self.reserved.is_some_and(|reserved| reserved < end) {
            let gains = self.reserved != Some(0) || os::gains_from_reserving(&self.file);
            self.reserved = gains.then_some(end + RESERVE_STEP);
            if let Some(reserved) = self.reserved {
                os::reserve(&self.file, self.written..reserved);
            }
        }
        let mut slices = &mut [IoSlice::new(&self.pending), IoSlice::new(bytes)][..];
        while self.written < end {
            match self.file.write_vectored(slices) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(len) => {
                    self.written += len as u64;
                    IoSlice::advance_slices(&mut slices, len);
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        self.pending.clear();
        Ok(())
    }

    /// Also gives back the space reserved past the end.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        if self.reserved.is_some_and(|end| end > 0) {
            self.file.set_len(self.written)
        } else {
            Ok(())
        }
    }
}

impl Write for BlockWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = self.written + (self.pending.len() + bytes.len()) as u64;
        let (whole, rest) =
            bytes.split_at(bytes.len().saturating_sub((end % BLOCK as u64) as usize));
        if !whole.is_empty() {
            self.write_through(whole)?;
        }
        self.pending.extend_from_slice(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_through(&[])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_of_any_length_arrive_in_order_and_no_space_is_kept_past_the_end() {
        let file = tempfile::NamedTempFile::new().unwrap();
        // Space is reserved here on any file system, not only on those that gain from it.
        let mut writer = BlockWriter {
            reserved: Some(1),
            ..BlockWriter::new(file.reopen().unwrap().into(), true)
        };
        let mut expected = Vec::new();
        for (len, byte) in
            [0, 1, BLOCK - 1, BLOCK, 7, 3 << 20, BLOCK + 1, 0, 5].repeat(2).into_iter().zip(0..)
        {
            writer.write_all(&vec![byte; len]).unwrap();
            expected.resize(expected.len() + len, byte);
            if byte == 4 {
                writer.flush().unwrap();
            }
        }
        #[cfg(target_os = "linux")]
        let on_disk =
            || std::os::unix::fs::MetadataExt::blocks(&file.path().metadata().unwrap()) * 512;
        #[cfg(target_os = "linux")]
        assert!(on_disk() >= RESERVE_STEP, "nothing was reserved");
        writer.finish().unwrap();
        assert!(std::fs::read(file.path()).unwrap() == expected);
        #[cfg(target_os = "linux")]
        assert!(on_disk() < RESERVE_STEP);
    }
}
