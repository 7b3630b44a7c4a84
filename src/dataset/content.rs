//! The bytes of a dataset's file. Those of a large test are generated each time that they are needed.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use crate::corpus::checksum::Checksum;
use crate::corpus::manifest::FileRecord;
use crate::engine::Engine;
use crate::jobs::generate::Generator;
use crate::model::error::Error;

/// How much of a generated answer the naive engine confirms.
const CONFIRMED: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Held(Bytes),
    Generated(Arc<Generated>),
}

#[derive(Debug)]
pub(crate) struct Generated {
    generator: Generator,
    is_answer: bool,
    len: u64,
    checksum: String,
    /// All the bytes, once a caller has asked for them in memory.
    held: OnceLock<Bytes>,
}

/// A writer that keeps only the length, the checksum and the first bytes.
#[derive(Default)]
struct Digest {
    len: u64,
    checksum: Checksum,
    start: Vec<u8>,
    /// It fails once it has the first bytes, which ends the job.
    wants_only_start: bool,
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.wants_only_start && self.start.len() == CONFIRMED {
            return Err(io::ErrorKind::WriteZero.into());
        }
        self.start.extend_from_slice(&bytes[..bytes.len().min(CONFIRMED - self.start.len())]);
        self.len += bytes.len() as u64;
        self.checksum.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Content {
    /// The input and the answer that `generator` gives. The naive engine confirms the start of the answer.
    pub fn generated(generator: &Generator) -> Result<[Self; 2], Error> {
        let (mut input, mut answer) = (Digest::default(), Digest::default());
        generator.write_with_answer(&mut input, &mut answer)?;
        let mut naive = Digest { wants_only_start: true, ..Digest::default() };
        let quiet = Generator { observer: Default::default(), ..generator.clone() };
        // This job is meant to fail. If it fails too early, the two starts differ.
        _ = Generator { engine: Engine::Naive, ..quiet.clone() }
            .write_with_answer(io::sink(), &mut naive);
        if naive.start != answer.start {
            return Err(Error::engines_disagree());
        }
        Ok([(input, false), (answer, true)].map(|(Digest { len, checksum, .. }, is_answer)| {
            Self::Generated(Arc::new(Generated {
                generator: quiet.clone(),
                is_answer,
                len,
                checksum: checksum.hex(),
                held: OnceLock::new(),
            }))
        }))
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Held(bytes) => bytes.len() as u64,
            Self::Generated(generated) => generated.len,
        }
    }

    pub fn record(&self, path: &str) -> FileRecord {
        let sha256 = match self {
            Self::Held(bytes) => Checksum::of(bytes),
            Self::Generated(generated) => generated.checksum.clone(),
        };
        FileRecord { path: path.to_owned(), bytes: self.len(), sha256 }
    }

    pub fn write_to(&self, mut output: impl Write + Send) -> io::Result<()> {
        let written = match self {
            Self::Held(bytes) => return output.write_all(bytes),
            Self::Generated(file) if file.is_answer => {
                file.generator.write_with_answer(io::sink(), output)
            }
            Self::Generated(file) => file.generator.write(output),
        };
        written.map(drop).map_err(Error::into_io)
    }

    /// All the bytes, which are then kept in memory.
    pub fn bytes(&self) -> &Bytes {
        match self {
            Self::Held(bytes) => bytes,
            Self::Generated(generated) => generated.held.get_or_init(|| {
                let mut bytes = Vec::new();
                // The same job has succeeded once, and writing to memory cannot fail.
                _ = self.write_to(&mut bytes);
                bytes.into()
            }),
        }
    }
}
