//! The different ways to run the library on one input, and what each run gives.

use std::io::{self, Read};
use std::sync::mpsc;

use super::reference::{Grid, Place};
use super::rows_of;
use crate::engine::Engine;
use crate::jobs::check::{Compare, check};
use crate::jobs::solve::Solver;
use crate::model::error::{Error, ErrorKind};
use crate::model::format::Format;
use crate::read::{Input, ReadOptions, Tuning};
use crate::simd::SimdLevel;

/// One way to run a job. None of this may change the result, except that `tuning.max_held_len`
/// decides how much of a faulty field is answered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setup {
    pub engine: Engine,
    pub simd: SimdLevel,
    pub tuning: Tuning,
    pub threads: usize,
    /// If this is set, the solver reads a stream that gives this many bytes at a time.
    pub bytes_per_read: Option<usize>,
}

/// All that solving an input gives.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Solved {
    pub answer: String,
    pub fault: Option<Fault>,
    pub warnings: Vec<String>,
}

impl Solved {
    pub fn fault_place(&self) -> Option<Place> {
        self.fault.as_ref().map(|fault| fault.place)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Fault {
    place: Place,
    message: String,
}

impl Fault {
    /// Panics unless `error` is a fault in the input, or asks the user to choose its format.
    fn new(error: &Error) -> Self {
        let asks_for_format = error.help().is_some_and(|help| help.starts_with("name the format;"));
        assert!(error.kind() == ErrorKind::Input || asks_for_format, "{error}");
        let place = Place { line: error.line(), column: error.column(), field: error.field() };
        Self { place, message: message_without_suggestions(error) }
    }
}

/// The whole message, except for any suggestion of other formats. That depends on the text after
/// the fault, and the reader does not wait for a stream to give that.
fn message_without_suggestions(error: &Error) -> String {
    let is_suggestion = |line: &str| {
        line.starts_with("help: this looks like the format")
            || line.starts_with("help: name the format")
    };
    let message = format!("{error:#}");
    let kept: Vec<&str> = message.lines().filter(|line| !is_suggestion(line)).collect();
    kept.join("\n")
}

/// A stream that gives only a few bytes for each read.
struct SlowReader<'a> {
    rest: &'a [u8],
    bytes_per_read: usize,
}

impl Read for SlowReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.bytes_per_read);
        self.rest.read(&mut buffer[..len])
    }
}

impl Setup {
    /// The plainest setup: the naive engine on one thread, with a small input in one chunk.
    pub fn plain() -> Self {
        Self {
            engine: Engine::Naive,
            simd: SimdLevel::available()[0],
            tuning: Tuning::default(),
            threads: 1,
            bytes_per_read: None,
        }
    }

    /// The same setup, in which even small fields are handed on in bands.
    pub fn holding(self, max_held_len: usize) -> Self {
        Self { tuning: Tuning { max_held_len, ..self.tuning }, ..self }
    }

    pub fn options(self, format: Option<Format>) -> ReadOptions {
        ReadOptions {
            format,
            threads: self.threads,
            simd: Some(self.simd),
            tuning: self.tuning,
            ..ReadOptions::default()
        }
    }

    pub fn solver(self, format: Option<Format>) -> Solver {
        Solver { options: self.options(format), engine: self.engine }
    }

    pub fn solve(self, input: &[u8], format: Option<Format>) -> Solved {
        let (warning_log, warnings) = mpsc::channel();
        let solver = self
            .solver(format)
            .on_warning(move |warning| warning_log.send(warning.to_string()).unwrap());

        let mut answer = Vec::new();
        let result = match self.bytes_per_read {
            Some(bytes_per_read) => {
                let stream = SlowReader { rest: input, bytes_per_read };
                solver.solve(Input::reader(stream), &mut answer)
            }
            None => solver.solve_slice(input, &mut answer),
        };
        Solved {
            answer: String::from_utf8(answer).unwrap(),
            fault: result.err().map(|error| Fault::new(&error)),
            warnings: warnings.try_iter().collect(),
        }
    }

    /// Whether `check` accepts `output` as the answer to a valid `input`.
    pub fn accepts(self, input: &[u8], format: Format, output: &[u8], compare: Compare) -> bool {
        let options = self.options(Some(format));
        let verdict = check(Input::slice(input), Input::slice(output), &options, compare).unwrap();
        verdict.finding().is_none()
    }

    /// The fields that [`Solver::fields`] yields before the first fault.
    pub fn fields(self, input: &[u8], format: Option<Format>) -> Vec<Grid> {
        let fields = self.solver(format).fields(Input::slice(input)).unwrap();
        let format = fields.format();
        fields.map_while(Result::ok).map(|field| rows_of(&field, format)).collect()
    }

    /// Returns the error's message unless `input` is canonical, and within the judge's limits.
    pub fn validate(self, input: &[u8], format: Format) -> Result<(), String> {
        match self.solver(Some(format)).validate(Input::slice(input)) {
            Ok(_) => Ok(()),
            Err(error) => Err(message_without_suggestions(&error)),
        }
    }
}
