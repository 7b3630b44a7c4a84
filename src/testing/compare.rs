//! The assertions that hold for any bytes in any format.

use super::reference::{self, Place, Reading};
use super::setup::{Setup, Solved};
use super::{formats, rows_of};
use crate::engine::Engine;
use crate::jobs::check::Compare;
use crate::model::error::ErrorKind;
use crate::model::format::Format;
use crate::read::{Fields, Input, Tuning, is_encoded};
use crate::simd::SimdLevel;

/// Panics unless every way of reading `input` agrees with the reference, and with the others.
///
/// `format_number` picks two formats, built in or made up, of which the second is irregular.
/// `chunk_len` is the chunk size. The bits of `variety` pick the engine, the SIMD level, the
/// threads, and whether the format is named.
pub fn cross_check(input: &[u8], format_number: u16, chunk_len: usize, variety: u8) {
    let choices = Choices::new(variety);
    let is_detectable = usize::from(format_number) < Format::DETECTED.len();
    let is_named = !(is_detectable && choices.leaves_format_unnamed);
    let format = if is_named { Some(formats::numbered(format_number)) } else { None };
    cross_check_in(format, input, chunk_len, variety);
    cross_check_in(Some(formats::numbered_irregular(format_number)), input, chunk_len, variety);
}

/// As [`cross_check`], in one format, or with `None` in the one that is detected.
pub(super) fn cross_check_in(format: Option<Format>, input: &[u8], chunk_len: usize, variety: u8) {
    let choices = Choices::new(variety);
    let chunked = Setup {
        engine: choices.engine,
        simd: choices.simd,
        tuning: Tuning { chunk_len: chunk_len.max(1), ..Tuning::default() },
        threads: choices.threads,
        bytes_per_read: None,
    };

    let expected = reference::read(input, format);
    // The reference decodes nothing, so it cannot see whether an encoded field is too large.
    let may_be_too_large = expected.is_too_large || (may_omit_cells(format) && is_encoded(input));
    if !may_be_too_large || gives_positions(format) {
        assert_borrowed_fields_agree(Setup::plain(), input, format);
        assert_borrowed_fields_agree(chunked, input, format);
    }
    if may_be_too_large {
        return;
    }

    let solved = Setup::plain().solve(input, format);
    let case = Case { input, format, chunk_len, chunked, solved, expected };
    if is_encoded(input) {
        case.assert_decoding_agrees();
        return;
    }
    case.assert_setups_agree();
    if case.expected.needs_choice {
        case.assert_nothing_is_answered();
        return;
    }
    case.assert_reference_agrees();
    if case.solved.fault.is_none() {
        case.assert_check_knows_answer(chunk_len * 257 + usize::from(variety));
    }
    case.assert_bands_agree();
    case.assert_validation_agrees();
    case.assert_owned_fields_agree();
}

/// Whether a few bytes of input can stand for millions of cells.
fn may_omit_cells(format: Option<Format>) -> bool {
    gives_positions(format) || format.is_some_and(|format| format.description().has_space_cell())
}

fn gives_positions(format: Option<Format>) -> bool {
    format.is_some_and(|format| format.description().positions.is_some())
}

/// What the bits of `variety` choose. Each choice takes two bits, from the lowest on.
struct Choices {
    leaves_format_unnamed: bool,
    engine: Engine,
    simd: SimdLevel,
    threads: usize,
}

impl Choices {
    fn new(variety: u8) -> Self {
        let choice = |index: u8| usize::from(variety >> (2 * index) & 3);
        let levels = SimdLevel::available();
        Self {
            leaves_format_unnamed: choice(0) == 3,
            engine: if choice(1) == 0 { Engine::Naive } else { Engine::Packed },
            simd: levels[choice(2) % levels.len()],
            threads: if choice(3) == 3 { 3 } else { 1 },
        }
    }
}

/// One input, with what the plain setup and the reference make of it.
struct Case<'a> {
    input: &'a [u8],
    format: Option<Format>,
    /// The chunk size that was asked for. The other sizes to try are derived from it.
    chunk_len: usize,
    /// The setup under test.
    chunked: Setup,
    /// The result of the plain setup.
    solved: Solved,
    expected: Reading,
}

impl Case<'_> {
    fn solve(&self, setup: Setup) -> Solved {
        setup.solve(self.input, self.format)
    }

    /// What a decoder yields before it fails depends on how much is asked of it, so two failures
    /// need not be the same.
    fn assert_decoding_agrees(&self) {
        let other = self.solve(self.chunked);
        let both_fail = other.fault.is_some() && self.solved.fault.is_some();
        assert!(other == self.solved || both_fail, "{:?}", self.chunked);
    }

    fn assert_setups_agree(&self) {
        let in_one_chunk = Setup { tuning: Tuning::default(), ..self.chunked };
        let streamed = Setup { bytes_per_read: Some(self.chunk_len % 7 + 1), ..self.chunked };
        for setup in [self.chunked, in_one_chunk, streamed] {
            assert_eq!(self.solve(setup), self.solved, "{setup:?}");
        }
    }

    /// For an input whose format the user has to choose.
    fn assert_nothing_is_answered(&self) {
        let place = self.expected.fault.unwrap_or(Place::WHOLE_INPUT);
        assert_eq!(self.solved.answer, "");
        assert_eq!(self.solved.fault_place(), Some(place));
        assert!(Fields::new(self.input, None).next().unwrap().is_err());
    }

    fn assert_reference_agrees(&self) {
        let Self { solved, expected, .. } = self;
        assert_eq!(solved.answer, expected.answer());
        assert_eq!(solved.fault_place(), expected.fault, "{solved:?}");
        assert_eq!(solved.warnings.len(), expected.warnings, "{solved:?}");
    }

    /// `check` must accept the answer, and refuse it with one byte changed or with its end cut off.
    /// `damage_seed` picks that byte.
    fn assert_check_knows_answer(&self, damage_seed: usize) {
        let accepts = |output: &[u8], compare| {
            self.chunked.accepts(self.input, self.expected.format, output, compare)
        };
        let answer = &self.solved.answer;
        assert!(accepts(answer.as_bytes(), Compare::Exact));
        assert!(accepts(answer.replace('\n', " \r\n").as_bytes(), Compare::Trailing));
        if answer.is_empty() {
            return;
        }

        let at = damage_seed % answer.len();
        let mut damaged = answer.as_bytes().to_vec();
        damaged[at] ^= 1;
        assert!(!accepts(&damaged, Compare::Exact));
        assert!(!accepts(&damaged[..at], Compare::Exact));
    }

    /// Answering in bands may only add the answer to the first rows of a faulty field.
    fn assert_bands_agree(&self) {
        let max_held_len = self.chunk_len % 16;
        let banded = self.solve(self.chunked.holding(max_held_len));
        let plain_banded = self.solve(Setup::plain().holding(max_held_len));
        assert_eq!(banded, plain_banded, "{:?} in bands", self.chunked);

        assert!(banded.answer.starts_with(&self.solved.answer));
        assert_eq!(banded.fault, self.solved.fault);
        if banded.fault.is_none() {
            assert_eq!(banded, self.solved);
        }
    }

    fn assert_validation_agrees(&self) {
        let Self { input, chunked, expected, .. } = self;
        let validity = Setup::plain().validate(input, expected.format);
        assert_eq!(chunked.validate(input, expected.format), validity, "{chunked:?}");

        let canonical = expected.canonical();
        // The terminator of a one-line format is written without a line feed, but may have one.
        let may_add_line_feed = !canonical.ends_with('\n');
        let is_canonical = *input == canonical.as_bytes()
            || (may_add_line_feed && input.strip_suffix(b"\n") == Some(canonical.as_bytes()));
        let should_be_valid = expected.is_valid() && is_canonical;
        assert_eq!(validity.is_ok(), should_be_valid, "{validity:?}");
    }

    fn assert_owned_fields_agree(&self) {
        let setup = self.chunked.holding(self.chunked.tuning.chunk_len % 16);
        assert_eq!(setup.fields(self.input, self.format), self.expected.fields, "{setup:?}");
    }
}

/// Asserts that [`Fields`] yields the same fields and the same error as `Solver::fields`. If the
/// input has no rows to borrow, it must instead yield one error that points to that method.
pub(super) fn assert_borrowed_fields_agree(setup: Setup, input: &[u8], format: Option<Format>) {
    let mut borrowed = Fields::with_options(input, setup.options(format));
    if gives_positions(format) || is_encoded(input) {
        let refusal = borrowed.next().unwrap().unwrap_err();
        let kind = if gives_positions(format) { ErrorKind::Usage } else { ErrorKind::Input };
        assert_eq!(refusal.kind(), kind);
        assert!(refusal.help().unwrap().contains("Solver::fields"));
        assert!(borrowed.next().is_none());
        return;
    }

    let owned = match setup.solver(format).fields(Input::slice(input)) {
        Ok(fields) => fields.collect(),
        Err(error) => vec![Err(error)],
    };
    for expected in owned {
        match (borrowed.next(), expected) {
            (Some(Ok(field)), Ok(expected)) => {
                assert_eq!(field.number(), expected.number(), "{setup:?}");
                assert_eq!((field.rows(), field.cols()), (expected.rows(), expected.cols()));
                let rows: Vec<_> = field.cells().collect();
                assert_eq!(rows, rows_of(&expected, borrowed.format()), "{setup:?}");
            }
            (Some(Err(error)), Err(expected)) => {
                assert_eq!(format!("{error:#}"), format!("{expected:#}"), "{setup:?}");
            }
            (found, expected) => panic!("found {found:?}, expected {expected:?} with {setup:?}"),
        }
    }
    assert!(borrowed.next().is_none(), "{setup:?}");
}
