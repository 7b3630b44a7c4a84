//! Holding the fast reader and engines to a slow, plain one. Tests and the fuzzer share this.

pub(crate) mod formats;
#[cfg(test)]
mod properties;
mod reference;
#[cfg(test)]
mod routes;
#[cfg(test)]
mod samples;

use std::io::Read;
use std::sync::{Arc, Mutex};

use self::reference::Place;
use crate::engine::Engine;
use crate::jobs::check::{Compare, check};
use crate::jobs::fields::OwnedField;
use crate::jobs::solve::Solver;
use crate::model::error::{Error, ErrorKind};
use crate::model::format::Format;
use crate::read::{Fields, Input, ReadOptions, Reader, Strictness, Tuning};
use crate::simd::SimdLevel;

/// One way to run the solver. None of it may change the outcome, but for `tuning.hold`.
#[derive(Clone, Copy, Debug)]
struct Way {
    engine: Engine,
    simd: SimdLevel,
    tuning: Tuning,
    threads: usize,
    /// Read as a stream that gives this many bytes at a time.
    trickle: Option<usize>,
}

#[derive(Debug, PartialEq, Eq)]
struct Outcome {
    answer: String,
    /// The whole message too, which must not depend on the way.
    fault: Option<(Place, String)>,
    warnings: Vec<String>,
}

struct Trickle<'a> {
    rest: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let len = buffer.len().min(self.step);
        self.rest.read(&mut buffer[..len])
    }
}

fn place(error: &Error) -> Place {
    let asks_for_format = error.help().is_some_and(|help| help.starts_with("name the format;"));
    assert!(error.kind() == ErrorKind::Input || asks_for_format, "{error}");
    Place { line: error.line(), column: error.column(), field: error.field() }
}

/// All but the suggestion of other formats. That rests on the text after the fault, for which a
/// stream is not waited.
fn whole_message(error: &Error) -> String {
    let suggestions = ["help: this looks like the format", "help: name the format"];
    let is_kept = |line: &&str| !suggestions.iter().any(|start| line.starts_with(start));
    format!("{error:#}").lines().filter(is_kept).collect::<Vec<_>>().join("\n")
}

impl Way {
    /// The plainest way: the whole input is one chunk.
    fn plain() -> Self {
        Self {
            engine: Engine::Naive,
            simd: SimdLevel::available()[0],
            tuning: Tuning::default(),
            threads: 1,
            trickle: None,
        }
    }

    fn options(self, format: Option<Format>) -> ReadOptions {
        ReadOptions {
            format,
            threads: self.threads,
            simd: Some(self.simd),
            tuning: self.tuning,
            ..ReadOptions::default()
        }
    }

    fn solve(self, input: &[u8], format: Option<Format>) -> Outcome {
        let (mut answer, warnings) = (Vec::new(), Arc::new(Mutex::new(Vec::new())));
        let sink = Arc::clone(&warnings);
        let solver = Solver { options: self.options(format), engine: self.engine }
            .on_warning(move |warning| sink.lock().unwrap().push(warning.to_string()));
        let result = match self.trickle {
            Some(step) => solver.solve(Input::reader(Trickle { rest: input, step }), &mut answer),
            None => solver.solve_slice(input, &mut answer),
        };
        let fault = result.err().map(|error| (place(&error), whole_message(&error)));
        let warnings = warnings.lock().unwrap().clone();
        Outcome { answer: String::from_utf8(answer).unwrap(), fault, warnings }
    }

    /// `check` must accept the answer, and refuse it with the byte at `place` changed or cut off.
    fn check_answers(self, input: &[u8], format: Format, answer: &str, place: usize) {
        let accepts = |output: &[u8], compare| {
            let verdict = check(
                Input::slice(input),
                Input::slice(output),
                &self.options(Some(format)),
                compare,
            );
            verdict.unwrap().finding().is_none()
        };
        let mut output = answer.as_bytes().to_vec();
        assert!(
            accepts(&output, Compare::Exact)
                && accepts(answer.replace('\n', " \r\n").as_bytes(), Compare::Trailing)
        );
        if let Some(place) = place.checked_rem(output.len()) {
            output[place] ^= 1;
            assert!(
                !accepts(&output, Compare::Exact) && !accepts(&output[..place], Compare::Exact)
            );
        }
    }

    /// The rows of each field before the first fault.
    fn fields(self, input: &[u8], format: Option<Format>) -> Vec<Vec<Vec<u8>>> {
        let mut options = self.options(format);
        options.tuning.hold = self.tuning.chunk % 16;
        let fields = Solver { options, engine: self.engine }.fields(Input::slice(input)).unwrap();
        let format = fields.format();
        fields.map_while(Result::ok).map(|field| rows_of(&field, format)).collect()
    }

    /// Asserts that [`Fields`] yields what [`Solver::fields`] does, or else refuses the input.
    fn assert_borrowed_fields_agree(self, input: &[u8], format: Option<Format>) {
        let mut borrowed = Fields::with_options(input, self.options(format));
        let is_by_position = format.is_some_and(|format| format.description().positions.is_some());
        if is_by_position || crate::read::is_encoded(input) {
            let refusal = borrowed.next().unwrap().unwrap_err();
            assert_eq!(refusal.kind() == ErrorKind::Usage, is_by_position);
            assert!(refusal.help().unwrap().contains("Solver::fields"));
            assert!(borrowed.next().is_none());
            return;
        }
        let solver = Solver { options: self.options(format), engine: self.engine };
        let owned: Vec<_> = match solver.fields(Input::slice(input)) {
            Ok(fields) => fields.collect(),
            Err(error) => vec![Err(error)],
        };
        for expected in owned {
            match (borrowed.next(), expected) {
                (Some(Ok(field)), Ok(expected)) => {
                    assert_eq!(field.number(), expected.number(), "{self:?}");
                    let rows: Vec<_> = field.cells().collect();
                    assert_eq!(rows, rows_of(&expected, borrowed.format()), "{self:?}");
                }
                (Some(Err(error)), Err(expected)) => {
                    assert_eq!(format!("{error:#}"), format!("{expected:#}"), "{self:?}");
                }
                (found, expected) => panic!("found {found:?}, expected {expected:?} with {self:?}"),
            }
        }
        assert!(borrowed.next().is_none(), "{self:?}");
    }

    fn validate(self, input: &[u8], format: Format) -> Result<(), String> {
        let options =
            ReadOptions { strictness: Strictness::Canonical, ..self.options(Some(format)) };
        Reader::open(Input::slice(input), &options)
            .and_then(Reader::skim)
            .map(drop)
            .map_err(|error| whole_message(&error))
    }
}

/// Panics unless every way of reading `input` agrees with the reference, and with the others.
///
/// `format` numbers a format, built in or made up. `chunk` and `variety` pick the ways: chunk size,
/// SIMD level, engine, threads, and whether the format is named.
pub fn cross_check(input: &[u8], format: u16, chunk: usize, variety: u8) {
    let levels = SimdLevel::available();
    let format = (format > 2 || variety % 4 != 3).then(|| formats::numbered(format));
    let expected = reference::read(input, format);
    let is_painted = format.is_some_and(|format| format.description().positions.is_some());
    if expected.is_too_large || (is_painted && crate::read::is_encoded(input)) {
        return;
    }
    let plain = Way::plain();
    let chunked = Way {
        engine: if variety >> 2 & 3 == 0 { Engine::Naive } else { Engine::Packed },
        simd: levels[usize::from(variety >> 4 & 3) % levels.len()],
        tuning: Tuning { chunk: chunk.max(1), ..Tuning::default() },
        threads: if variety >> 6 == 3 { 3 } else { 1 },
        trickle: None,
    };
    plain.assert_borrowed_fields_agree(input, format);
    chunked.assert_borrowed_fields_agree(input, format);
    let outcome = plain.solve(input, format);
    if crate::read::is_encoded(input) {
        // What a decoder yields before it fails depends on how much is asked of it.
        let other = chunked.solve(input, format);
        assert!(
            other == outcome || (other.fault.is_some() && outcome.fault.is_some()),
            "{chunked:?}"
        );
        return;
    }
    assert_eq!(chunked.solve(input, format), outcome, "{chunked:?}");
    assert_eq!(
        Way { tuning: plain.tuning, ..chunked }.solve(input, format),
        outcome,
        "{chunked:?} in one chunk"
    );

    let trickled = Way { trickle: Some(chunk % 7 + 1), ..chunked };
    assert_eq!(trickled.solve(input, format), outcome, "{trickled:?}");

    if expected.needs_choice {
        let whole_input = Place { line: None, column: None, field: None };
        assert_eq!(outcome.answer, "");
        assert_eq!(outcome.fault.unwrap().0, expected.fault.unwrap_or(whole_input));
        assert!(Fields::new(input, None).all(|field| field.is_err()));
        return;
    }
    assert_eq!(outcome.answer, expected.answer());
    assert_eq!(outcome.fault.as_ref().map(|fault| fault.0), expected.fault, "{outcome:?}");
    assert_eq!(outcome.warnings.len(), expected.warnings, "{outcome:?}");
    if outcome.fault.is_none() {
        chunked.check_answers(
            input,
            expected.format,
            &outcome.answer,
            chunk * 257 + usize::from(variety),
        );
    }

    let in_bands = |way: Way| {
        Way { tuning: Tuning { hold: chunk % 16, ..way.tuning }, ..way }.solve(input, format)
    };
    let banded = in_bands(chunked);
    assert_eq!(banded, in_bands(plain), "{chunked:?} in bands");
    assert!(
        banded.answer.starts_with(&outcome.answer) && (banded.fault.is_some() || banded == outcome)
    );
    assert_eq!(banded.fault, outcome.fault);

    let validity = plain.validate(input, expected.format);
    assert_eq!(chunked.validate(input, expected.format), validity, "{chunked:?}");
    assert_eq!(
        validity.is_ok(),
        expected.is_valid() && input == expected.canonical(),
        "{validity:?}"
    );

    assert_eq!(chunked.fields(input, format), expected.fields, "{chunked:?}");
}

/// The rows of a field, with the cells of `format`.
pub(crate) fn rows_of(field: &OwnedField, format: Format) -> Vec<Vec<u8>> {
    let rows = format.description().rows;
    let cell = |&code: &u8| {
        [rows.safe, rows.mine].get(usize::from(code)).copied().unwrap_or(rows.detector)
    };
    field.cells().chunks(field.cols()).map(|row| row.iter().map(cell).collect()).collect()
}
