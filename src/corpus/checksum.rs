//! SHA-256 of bytes, files and output.

use std::io::{self, Read, Write};

use sha2::{Digest, Sha256};

/// A writer that only sums what it is given.
#[derive(Default)]
pub(crate) struct Checksum(Sha256);

impl Checksum {
    pub fn of(bytes: &[u8]) -> String {
        Self(Sha256::new_with_prefix(bytes)).hex()
    }

    pub fn of_reader(reader: impl Read) -> io::Result<String> {
        let mut checksum = Self::default();
        io::copy(&mut io::BufReader::with_capacity(128 << 10, reader), &mut checksum)
            .map(|_| checksum.hex())
    }

    pub fn hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
