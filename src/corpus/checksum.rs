//! SHA-256 of bytes, files and output, in lower-case hexadecimal.

use std::io::{self, BufReader, Read, Write};

use sha2::{Digest, Sha256};

const READ_BUFFER_BYTES: usize = 128 << 10;

/// A writer that hashes and counts what it is given, and stores none of it.
#[derive(Clone, Default)]
pub(crate) struct Checksum {
    hash: Sha256,
    pub len: u64,
}

impl Checksum {
    pub fn of(bytes: &[u8]) -> String {
        Self { hash: Sha256::new_with_prefix(bytes), len: bytes.len() as u64 }.hex()
    }

    pub fn of_reader(reader: impl Read) -> io::Result<String> {
        let mut reader = BufReader::with_capacity(READ_BUFFER_BYTES, reader);
        let mut checksum = Self::default();
        io::copy(&mut reader, &mut checksum)?;
        Ok(checksum.hex())
    }

    /// The checksum of all that has been written.
    pub fn hex(self) -> String {
        self.hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hash.update(bytes);
        self.len += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
