//! The boundary tests of a dataset, in which the aims of the whole suite are joined into few
//! inputs.
//!
//! There is no room to put every kind of byte at every offset. So each input puts one kind at the
//! likeliest sizes of a buffer, and all the kinds take turns at the other offsets.

use super::aim::{ByteKind, InputAim, InputByte, LabelByte};
use super::blueprint::Blueprint;
use super::padding::Filler;
use super::round::{DIVISIBLE_LEN, DIVISIONS, round_counts, round_offsets};
use super::suite::{MAX_ROUND_COUNT, answer_aims};
use super::{Boundaries, BoundaryTest};
use crate::bugs::designs::Design;
use crate::bugs::sequence::FieldSequence;

/// Most buffers have at least this many bytes, and many have exactly this many.
const USUAL_BUFFER: u64 = 64 << 10;
/// Its multiples are aimed at below this offset. Each aim takes several fields, and a dataset has a
/// bound on those.
const END_OF_MULTIPLES: u64 = 2 << 20;
/// Few buffers are larger than this. So that a large dataset does not grow to several times its
/// size, only one input aims at higher offsets.
const LARGE_BUFFER: u64 = 16 << 20;
/// An input goes on past its highest offset by a quarter, but by no more than this.
const MAX_OVERHANG: u64 = 256 << 10;
/// The number of fields in the test that has few. No number from 2 to 8 divides it.
const FEW_FIELDS: u64 = 11;
/// The number of tests in a problem of one field for each input.
const ONE_FIELD_TESTS: usize = 5;

/// What sets one input with aimed bytes apart from the others.
struct Variant {
    /// The byte that it has at the round offsets from [`USUAL_BUFFER`] up.
    at_buffers: ByteKind,
    /// The byte that it has where threads would divide it.
    at_divisions: ByteKind,
    /// The byte that its answer has at each round offset.
    in_answer: LabelByte,
    /// The number of bytes that it has past its last whole page. One or two put the terminator
    /// across the end of that page.
    extra_len: u64,
    /// The highest offset that it aims at, however long an input may be.
    max_offset: u64,
}

/// In a header such as `12 13`, bytes 1 and 4 are the second digits, and byte 5 is the line feed.
const VARIANTS: [Variant; 4] = [
    Variant {
        at_buffers: ByteKind::Header(1),
        at_divisions: ByteKind::Header(0),
        in_answer: LabelByte::FromEnd(0),
        extra_len: 0,
        max_offset: u64::MAX,
    },
    Variant {
        at_buffers: ByteKind::Header(4),
        at_divisions: ByteKind::Header(1),
        in_answer: LabelByte::FromEnd(2),
        extra_len: 2,
        max_offset: LARGE_BUFFER,
    },
    Variant {
        at_buffers: ByteKind::RowEnd,
        at_divisions: ByteKind::FieldEnd,
        in_answer: LabelByte::Before,
        extra_len: 1,
        max_offset: LARGE_BUFFER,
    },
    Variant {
        at_buffers: ByteKind::Header(5),
        at_divisions: ByteKind::FirstCell,
        in_answer: LabelByte::FromStart(0),
        extra_len: DIVISIBLE_LEN,
        max_offset: LARGE_BUFFER,
    },
];

/// A test of a dataset, with its fields.
pub(super) struct JoinedTest {
    name: String,
    purpose: &'static str,
    pub fields: FieldSequence,
}

impl Boundaries {
    /// The tests for a dataset. The most useful comes first.
    pub fn joined(&self) -> impl Iterator<Item = Design> {
        self.joined_tests().into_iter().map(|test| {
            Design::of_boundary_test(format!("boundary-{}", test.name), test.purpose, test.fields)
        })
    }

    pub(super) fn joined_tests(&self) -> Vec<JoinedTest> {
        if self.pool.shape.is_single_case() {
            let purpose = "One field that has a chosen byte at the end of a buffer.";
            let longest = self.one_field_tests().into_iter().rev().take(ONE_FIELD_TESTS);
            return longest.filter_map(|test| self.build_joined(test, purpose)).collect();
        }

        let offsets = self.fitting_powers_of_two();
        let Some(&highest) = offsets.first() else { return Vec::new() };

        let mut tests = Vec::new();
        for number in 0..VARIANTS.len() {
            tests.extend(self.longest_aimed_test(number, &offsets));
        }
        let others = [
            (self.answer_test(highest), "An answer that exactly fills a buffer."),
            (
                self.round_count_test(),
                "A round number of the smallest fields, which have a long answer.",
            ),
            (
                self.few_fields_test(FEW_FIELDS),
                "A long input of few fields, which threads cannot share evenly.",
            ),
        ];
        tests.extend(
            others.into_iter().filter_map(|(test, purpose)| self.build_joined(test, purpose)),
        );
        tests
    }

    /// It is `None` if the format cannot give `test` within the limits.
    fn build_joined(&self, test: BoundaryTest, purpose: &'static str) -> Option<JoinedTest> {
        Some(JoinedTest { fields: self.build(&test)?, name: test.name, purpose })
    }

    /// The powers of two that an input has room to aim at, with the highest first.
    fn fitting_powers_of_two(&self) -> Vec<u64> {
        let mut offsets = round_offsets(self.capacity());
        offsets.retain(|offset| offset.is_power_of_two());
        offsets.retain(|&offset| len_for(offset) + DIVISIBLE_LEN <= self.capacity());
        offsets.reverse();
        offsets
    }

    /// The variant with this `number`, up to the first of `offsets` that it can reach. The highest
    /// may take more fields than the limits allow.
    fn longest_aimed_test(&self, number: usize, offsets: &[u64]) -> Option<JoinedTest> {
        let purpose = "Headers, rows and labels where buffers end and threads divide.";
        let variant = &VARIANTS[number];
        let mut allowed = offsets.iter().filter(|&&offset| offset <= variant.max_offset);
        allowed.find_map(|&offset| {
            let len = len_for(offset) + variant.extra_len;
            self.build_joined(self.aimed_test(number, variant, len), purpose)
        })
    }

    fn aimed_test(&self, number: usize, variant: &Variant, len: u64) -> BoundaryTest {
        let bytes = InputByte::usual(&self.pool);
        let at_buffers = InputByte::of(&self.pool, variant.at_buffers);
        let mut in_turn = bytes.iter().rev().cycle().skip(number * bytes.len() / VARIANTS.len());

        let round = round_offsets(len - DIVISIBLE_LEN - 1);
        let mut offsets = round.clone();
        offsets.extend((USUAL_BUFFER..len.min(END_OF_MULTIPLES)).step_by(USUAL_BUFFER as usize));
        offsets.sort_unstable();
        offsets.dedup();

        let mut in_input = Vec::new();
        for offset in offsets {
            let is_likely_buffer = offset >= USUAL_BUFFER && round.contains(&offset);
            let byte = if is_likely_buffer { Some(&at_buffers) } else { in_turn.next() };
            in_input.extend(byte.map(|byte| InputAim { offset, byte: byte.clone() }));
        }
        for division in DIVISIONS {
            let byte = InputByte::of(&self.pool, variant.at_divisions);
            in_input.push(InputAim { offset: division.offset(len), byte });
        }

        let in_answer = answer_aims(variant.in_answer, round);
        let name = format!("offsets-{}", number + 1);
        BoundaryTest::new(name, len, Blueprint::Aimed { len, in_input, in_answer })
    }

    fn answer_test(&self, highest: u64) -> BoundaryTest {
        let len = highest.min(USUAL_BUFFER);
        let in_answer = answer_aims(LabelByte::FromEnd(1), round_offsets(len - 1));
        let blueprint = Blueprint::AnswerOfLen { len, filler: Filler::Mixed, in_answer };
        BoundaryTest::new("answer".to_owned(), len, blueprint)
    }

    fn round_count_test(&self) -> BoundaryTest {
        let fitting = self.capacity() / self.pool.smallest[1].lengths.input;
        let max_count = fitting.min(self.pool.shape.max_fields.unwrap_or(u64::MAX));
        self.count_test(round_counts(max_count.min(MAX_ROUND_COUNT)).pop().unwrap_or(1))
    }
}

/// The length of an input whose highest aim is at `offset`.
fn len_for(offset: u64) -> u64 {
    offset + (offset / 4).min(MAX_OVERHANG)
}
