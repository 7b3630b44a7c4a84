//! The bytes of a dataset's files. A large test is not held in memory, but is generated again each
//! time that its bytes are needed.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;
use crate::corpus::checksum::Checksum;
use crate::corpus::manifest::FileRecord;
use crate::engine::Engine;
use crate::jobs::generate::Generator;
use crate::jobs::solve::Solver;
use crate::jobs::validate::validate;
use crate::model::error::Error;
use crate::model::progress::Observer;
use crate::read::{Input, ReadOptions};

/// The length of the start of a generated answer that the naive engine confirms, in bytes.
const CONFIRMED_LEN: usize = 1 << 20;

/// The bytes of one file. A clone shares them.
#[derive(Clone, Debug)]
pub(crate) enum FileContent {
    InMemory(Bytes),
    Generated(Arc<GeneratedFile>),
}

/// A file that is known by what makes it.
#[derive(Debug)]
pub(crate) struct GeneratedFile {
    maker: TestMaker,
    file: TestFile,
    len: u64,
    checksum: String,
    /// All the bytes, once a caller has asked for them in memory.
    cached: OnceLock<Bytes>,
}

/// What can make both files of a test, any number of times.
#[derive(Clone, Debug)]
enum TestMaker {
    Generator(Generator),
    Sequence { fields: FieldSequence, solver: Solver },
}

impl TestMaker {
    fn write(&self, file: TestFile, mut writer: impl Write + Send) -> Result<(), Error> {
        match (self, file) {
            (Self::Generator(generator), TestFile::Input) => {
                generator.write(writer)?;
            }
            (Self::Generator(generator), TestFile::Answer) => {
                generator.write_with_answer(io::sink(), writer)?;
            }
            (Self::Sequence { fields, .. }, TestFile::Input) => {
                fields.write(&mut writer).map_err(Error::write)?;
            }
            (Self::Sequence { fields, solver }, TestFile::Answer) => {
                solver.solve(Input::stored_reader(fields.reader()), writer)?;
            }
        }
        Ok(())
    }
}

impl FileContent {
    pub fn len(&self) -> u64 {
        match self {
            Self::InMemory(bytes) => bytes.len() as u64,
            Self::Generated(file) => file.len,
        }
    }

    /// The manifest's entry for this content at `path`.
    pub fn record(&self, path: &str) -> FileRecord {
        let sha256 = match self {
            Self::InMemory(bytes) => Checksum::of(bytes),
            Self::Generated(file) => file.checksum.clone(),
        };
        FileRecord { path: path.to_owned(), bytes: self.len(), sha256 }
    }

    pub fn write_to(&self, mut writer: impl Write + Send) -> io::Result<()> {
        match self {
            Self::InMemory(bytes) => writer.write_all(bytes),
            Self::Generated(file) => file.write_to(writer).map_err(Error::into_io),
        }
    }

    /// Returns all the bytes. Those of a generated file then stay in memory.
    pub fn bytes(&self) -> &Bytes {
        match self {
            Self::InMemory(bytes) => bytes,
            Self::Generated(file) => file.cached.get_or_init(|| file.generate_in_memory()),
        }
    }
}

impl GeneratedFile {
    fn write_to(&self, writer: impl Write + Send) -> Result<(), Error> {
        self.maker.write(self.file, writer)
    }

    fn generate_in_memory(&self) -> Bytes {
        let mut bytes = Vec::new();
        // The same job has succeeded once, and writing to memory cannot fail.
        _ = self.write_to(&mut bytes);
        bytes.into()
    }
}

/// The two files of a test.
pub(crate) struct TestContent {
    pub input: FileContent,
    pub answer: FileContent,
}

impl TestContent {
    /// Validates the input `text` and solves it. Fails unless both engines give the same answer.
    pub fn from_input(text: Bytes, options: &ReadOptions) -> Result<Self, Error> {
        let solver = Solver { options: options.clone(), ..Solver::new() };
        let naive_checksum = validate_and_solve_naively(|| Input::slice(&text), &solver)?;

        let mut answer = Vec::new();
        solver.solve(Input::slice(&text), &mut answer)?;
        if naive_checksum != Checksum::of(&answer) {
            return Err(Error::engines_disagree());
        }

        Ok(Self {
            input: FileContent::InMemory(text),
            answer: FileContent::InMemory(answer.into()),
        })
    }

    /// Runs `generator` once, for the lengths and checksums of its files. Fails unless the naive
    /// engine agrees with the start of the answer.
    pub fn from_generator(generator: &Generator) -> Result<Self, Error> {
        let mut input = Digest::default();
        let mut answer = Digest::default();
        generator.write_with_answer(&mut input, &mut answer)?;

        // Only the first run reports progress and warnings.
        let quiet = Generator { observer: Observer::default(), ..generator.clone() };
        if naive_answer_start(&quiet) != answer.start {
            return Err(Error::engines_disagree());
        }
        Ok(Self::generated(&TestMaker::Generator(quiet), input, answer))
    }

    /// Validates `fields` and solves them, for the lengths and checksums of their files. Fails
    /// unless both engines give the same answer.
    pub fn from_sequence(fields: &FieldSequence, options: &ReadOptions) -> Result<Self, Error> {
        let solver = Solver { options: options.clone(), ..Solver::new() };
        let open = || Input::stored_reader(fields.reader());
        let naive_checksum = validate_and_solve_naively(open, &solver)?;

        let maker = TestMaker::Sequence { fields: fields.clone(), solver };
        let mut input = Digest::default();
        let mut answer = Digest::default();
        maker.write(TestFile::Input, &mut input)?;
        maker.write(TestFile::Answer, &mut answer)?;
        if naive_checksum != answer.checksum.clone().hex() {
            return Err(Error::engines_disagree());
        }
        Ok(Self::generated(&maker, input, answer))
    }

    fn generated(maker: &TestMaker, input: Digest, answer: Digest) -> Self {
        Self {
            input: input.into_content(maker, TestFile::Input),
            answer: answer.into_content(maker, TestFile::Answer),
        }
    }
}

/// Validates the input that `open` gives, and returns the checksum of the naive engine's answer.
fn validate_and_solve_naively<'a>(
    open: impl Fn() -> Input<'a>,
    solver: &Solver,
) -> Result<String, Error> {
    validate(open(), &solver.options)?;
    let mut checksum = Checksum::default();
    solver.clone().engine(Engine::Naive).solve(open(), &mut checksum)?;
    Ok(checksum.hex())
}

/// Returns up to [`CONFIRMED_LEN`] bytes of the answer that the naive engine gives.
fn naive_answer_start(generator: &Generator) -> Vec<u8> {
    let naive = Generator { engine: Engine::Naive, ..generator.clone() };
    let mut answer = Digest { stops_after_start: true, ..Digest::default() };
    // The writer ends the job with an error on purpose. Any earlier error leaves the start short,
    // which the caller's comparison then finds.
    _ = naive.write_with_answer(io::sink(), &mut answer);
    answer.start
}

/// A writer that keeps only the length, the checksum and the first [`CONFIRMED_LEN`] bytes.
#[derive(Default)]
struct Digest {
    len: u64,
    checksum: Checksum,
    start: Vec<u8>,
    /// Writing fails once `start` is full, which ends the job early.
    stops_after_start: bool,
}

impl Digest {
    fn into_content(self, maker: &TestMaker, file: TestFile) -> FileContent {
        FileContent::Generated(Arc::new(GeneratedFile {
            maker: maker.clone(),
            file,
            len: self.len,
            checksum: self.checksum.hex(),
            cached: OnceLock::new(),
        }))
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = CONFIRMED_LEN - self.start.len();
        if self.stops_after_start && room == 0 {
            return Err(io::ErrorKind::WriteZero.into());
        }
        self.start.extend_from_slice(&bytes[..bytes.len().min(room)]);
        self.len += bytes.len() as u64;
        self.checksum.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
