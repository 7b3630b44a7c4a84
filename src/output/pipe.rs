//! Writing to a pipe, terminal or device.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use crate::os;

/// A pipe that holds this many writes saves most of the switches between the two processes. In a
/// larger one, the bytes leave the CPU cache before they are read.
const WRITES_HELD: usize = 3;
/// The largest capacity of a pipe that Linux allows by default.
const MAX_CAPACITY: usize = 1 << 20;

/// An unbuffered writer, which enlarges its pipe to suit the length of the writes.
pub(super) struct PipeWriter {
    file: Arc<File>,
    /// The largest capacity asked for so far.
    requested_capacity: usize,
}

impl PipeWriter {
    pub fn new(file: Arc<File>) -> Self {
        Self { file, requested_capacity: 0 }
    }
}

impl Write for PipeWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let wanted = bytes.len().saturating_mul(WRITES_HELD).min(MAX_CAPACITY).next_power_of_two();
        if wanted > self.requested_capacity {
            self.requested_capacity = wanted;
            os::widen_pipe(&self.file, wanted);
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::fd::OwnedFd;

    use super::*;

    #[test]
    fn a_pipe_is_widened_for_long_writes_and_never_narrowed() {
        let (reader, writer) = io::pipe().unwrap();
        let capacity = || rustix::pipe::fcntl_getpipe_size(&reader).unwrap();
        let at_first = capacity();
        let mut writer = PipeWriter::new(Arc::new(File::from(OwnedFd::from(writer))));

        writer.write_all(b"short").unwrap();
        assert_eq!(capacity(), at_first);
        writer.write_all(&[0; 40_000]).unwrap();
        assert_eq!(capacity(), at_first.max(128 << 10));
    }
}
