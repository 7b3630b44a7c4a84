//! Writing a regular file in aligned blocks, into space that is reserved ahead.
//!
//! Writes that start and end on round offsets let the page cache use large pages, and space that is
//! reserved ahead spares ext4 its accounting for each block. Together they halve the time.

use std::fs::File;
use std::io::{self, IoSlice, Write};
use std::sync::Arc;

use crate::os;

const BLOCK_LEN: usize = 64 << 10;
/// Each reservation reaches this many bytes past the write that needs it.
const RESERVE_AHEAD: u64 = 16 << 20;
/// For a file of up to this many bytes, reserving space costs more than it saves.
const MAX_UNRESERVED_LEN: u64 = 2 << 20;

/// A writer that passes on only whole blocks, until it is flushed or finished.
pub(super) struct BlockWriter {
    file: Arc<File>,
    /// The number of bytes that have reached the file.
    written: u64,
    /// Less than a block, which waits for the rest of that block.
    pending: Vec<u8>,
    reservation: Reservation,
}

/// How much disk space has been reserved for the file.
#[derive(Clone, Copy)]
enum Reservation {
    /// None is to be reserved.
    Never,
    /// The file is still too small.
    NotYet,
    /// Space is reserved up to this offset.
    Until(u64),
}

impl BlockWriter {
    /// A writer that reserves no space.
    pub fn new(file: Arc<File>) -> Self {
        Self { file, written: 0, pending: Vec::new(), reservation: Reservation::Never }
    }

    /// A writer that reserves space ahead.
    ///
    /// The file must be this writer's alone, and must replace nothing. Reserving turns off the
    /// flush with which ext4 guards a replaced file against a power cut.
    pub fn reserving(file: Arc<File>) -> Self {
        Self { reservation: Reservation::NotYet, ..Self::new(file) }
    }

    /// Writes what is pending, and gives back the space that is reserved past the end.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        if let Reservation::Until(_) = self.reservation {
            self.file.set_len(self.written)?;
        }
        Ok(())
    }

    /// The offset at which `bytes` would end, if they followed all that this writer has been given.
    fn end_after(&self, bytes: &[u8]) -> u64 {
        self.written + (self.pending.len() + bytes.len()) as u64
    }

    /// Writes what is pending and then `bytes`, in one system call where possible.
    fn write_through(&mut self, bytes: &[u8]) -> io::Result<()> {
        let end = self.end_after(bytes);
        self.reserve_for(end);

        let mut slices = [IoSlice::new(&self.pending), IoSlice::new(bytes)];
        let mut unwritten = slices.as_mut_slice();
        while self.written < end {
            match self.file.write_vectored(unwritten) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(len) => {
                    self.written += len as u64;
                    IoSlice::advance_slices(&mut unwritten, len);
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        self.pending.clear();
        Ok(())
    }

    /// Reserves more space, if a write up to the offset `end` would gain from it.
    fn reserve_for(&mut self, end: u64) {
        if end <= MAX_UNRESERVED_LEN {
            return;
        }
        match self.reservation {
            Reservation::Never => {}
            Reservation::Until(reserved_end) if end <= reserved_end => {}
            Reservation::NotYet if !os::gains_from_reserving(&self.file) => {
                self.reservation = Reservation::Never;
            }
            Reservation::NotYet | Reservation::Until(_) => {
                let reserved_end = end + RESERVE_AHEAD;
                os::reserve(&self.file, self.written..reserved_end);
                self.reservation = Reservation::Until(reserved_end);
            }
        }
    }
}

impl Write for BlockWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let past_last_boundary = (self.end_after(bytes) % BLOCK_LEN as u64) as usize;
        let (aligned, rest) = bytes.split_at(bytes.len().saturating_sub(past_last_boundary));
        if !aligned.is_empty() {
            self.write_through(aligned)?;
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

    #[cfg(target_os = "linux")]
    fn bytes_on_disk(path: &std::path::Path) -> u64 {
        use std::os::unix::fs::MetadataExt;
        path.metadata().unwrap().blocks() * 512
    }

    #[test]
    fn writes_of_any_length_arrive_in_order_and_no_space_is_kept_past_the_end() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = BlockWriter::reserving(Arc::new(file.reopen().unwrap()));
        // This makes it reserve space on any file system, not only on those that gain from it.
        writer.reservation = Reservation::Until(1);

        let lens = [0, 1, BLOCK_LEN - 1, BLOCK_LEN, 7, 3 << 20, BLOCK_LEN + 1, 0, 5].repeat(2);
        let mut expected = Vec::new();
        for (index, len) in lens.into_iter().enumerate() {
            let bytes = vec![index as u8; len];
            writer.write_all(&bytes).unwrap();
            expected.extend(bytes);
            // One flush falls in the middle of a block.
            if index == 4 {
                writer.flush().unwrap();
            }
        }
        #[cfg(target_os = "linux")]
        assert!(bytes_on_disk(file.path()) >= RESERVE_AHEAD, "nothing was reserved");

        writer.finish().unwrap();
        assert!(std::fs::read(file.path()).unwrap() == expected);
        #[cfg(target_os = "linux")]
        assert!(bytes_on_disk(file.path()) < RESERVE_AHEAD);
    }
}
