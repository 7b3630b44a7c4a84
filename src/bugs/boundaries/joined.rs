//! The boundary tests of a dataset, in which the aims of the whole series are joined into few
//! inputs.
//!
//! There is no room to put every kind of byte at every offset. So each input puts one kind at the
//! likeliest sizes of a buffer, and all the kinds take turns at the other offsets.

use super::aim::{HeadingByte, InputAim, InputByte};
use super::blueprint::Blueprint;
use super::padding::Filler;
use super::round::{DIVISIBLE_LEN, DIVISIONS, round_counts, round_offsets};
use super::series::answer_aims;
use super::{Boundaries, BoundaryTest};
use crate::bugs::designs::Design;

/// A dataset's boundary tests are held in memory, so they have at most this many bytes.
pub(crate) const MAX_JOINED_BYTES: u64 = 2 << 20;
/// Most buffers have at least this many bytes, and many have exactly this many.
const USUAL_BUFFER: u64 = 64 << 10;
/// The number of fields in the test that has few. No number from 2 to 8 divides it.
const FEW_FIELDS: u64 = 11;
/// The number of tests in a problem of one field for each input.
const ONE_FIELD_TESTS: usize = 5;

/// What sets one input with aimed bytes apart from the others.
struct Variant {
    /// The name of the byte that it has at the round offsets from [`USUAL_BUFFER`] up.
    at_buffers: &'static str,
    /// The name of the byte that it has where threads would divide it.
    at_divisions: &'static str,
    /// The number of the byte of a heading that its answer has at each round offset.
    heading_byte: u64,
    /// The number of bytes by which it is longer than a multiple of the highest offset's quarter.
    extra_len: u64,
}

const VARIANTS: [Variant; 4] = [
    Variant {
        at_buffers: "header-byte-2",
        at_divisions: "header-byte-1",
        heading_byte: 1,
        extra_len: 0,
    },
    Variant {
        at_buffers: "header-byte-5",
        at_divisions: "header-byte-2",
        heading_byte: 5,
        extra_len: 2,
    },
    Variant { at_buffers: "row-end", at_divisions: "field-end", heading_byte: 0, extra_len: 1 },
    Variant {
        at_buffers: "header-byte-6",
        at_divisions: "first-cell",
        heading_byte: 2,
        extra_len: DIVISIBLE_LEN,
    },
];

impl Boundaries {
    /// The tests for a dataset. The most useful comes first.
    pub fn joined(&self) -> impl Iterator<Item = Design> {
        self.joined_tests().into_iter().filter_map(|(test, purpose)| {
            Some(Design {
                fields: self.build(&test)?.grids(),
                name: format!("boundary-{}", test.name),
                purpose: purpose.to_owned(),
                generated: None,
            })
        })
    }

    /// Each test that may fit, with its purpose.
    pub(super) fn joined_tests(&self) -> Vec<(BoundaryTest, &'static str)> {
        let mut tests = Vec::new();
        if self.pool.shape.is_single_case() {
            for test in self.one_field_tests().into_iter().rev().take(ONE_FIELD_TESTS) {
                tests.push((test, "One field that has a chosen byte at the end of a buffer."));
            }
            return tests;
        }

        let len_for = |highest: u64| highest + highest / 4;
        let offsets = round_offsets(self.capacity()).into_iter();
        let fitting = offsets.filter(|&offset| len_for(offset) + DIVISIBLE_LEN <= self.capacity());
        let Some(highest) = fitting.filter(|offset| offset.is_power_of_two()).max() else {
            return tests;
        };

        for (number, variant) in VARIANTS.iter().enumerate() {
            let test = self.aimed_test(number, variant, len_for(highest) + variant.extra_len);
            tests.push((test, "Headers, rows and labels at the ends of buffers, and where threads divide the input."));
        }
        tests.push((self.answer_test(highest), "An answer that exactly fills a buffer."));
        tests.push((
            self.round_count_test(),
            "A round number of the smallest fields, which have a long answer.",
        ));
        tests.push((
            self.few_fields_test(FEW_FIELDS),
            "A long input of few fields, which threads cannot share evenly.",
        ));
        tests
    }

    fn aimed_test(&self, number: usize, variant: &Variant, len: u64) -> BoundaryTest {
        let bytes = InputByte::usual(&self.pool);
        // A format with a shorter header lacks some of the names.
        let named =
            |name: &str| bytes.iter().find(|byte| byte.name == name).unwrap_or(&bytes[number]);
        let mut in_turn = bytes.iter().rev().cycle().skip(number * bytes.len() / VARIANTS.len());

        let round = round_offsets(len - DIVISIBLE_LEN - 1);
        let mut offsets = round.clone();
        offsets.extend((USUAL_BUFFER..len).step_by(USUAL_BUFFER as usize));
        offsets.sort_unstable();
        offsets.dedup();

        let mut in_input = Vec::new();
        for offset in offsets {
            let is_likely_buffer = offset >= USUAL_BUFFER && round.contains(&offset);
            let byte =
                if is_likely_buffer { Some(named(variant.at_buffers)) } else { in_turn.next() };
            in_input.extend(byte.map(|byte| InputAim { offset, byte: byte.clone() }));
        }
        for division in DIVISIONS {
            let byte = named(variant.at_divisions).clone();
            in_input.push(InputAim { offset: division.offset(len), byte });
        }

        let in_answer = answer_aims(HeadingByte(variant.heading_byte), round);
        let name = format!("offsets-{}", number + 1);
        BoundaryTest::new(name, len, Blueprint::Aimed { len, in_input, in_answer })
    }

    fn answer_test(&self, highest: u64) -> BoundaryTest {
        let len = highest.min(USUAL_BUFFER);
        let in_answer = answer_aims(HeadingByte(3), round_offsets(len - 1));
        let blueprint = Blueprint::AnswerOfLen { len, filler: Filler::Mixed, in_answer };
        BoundaryTest::new("answer".to_owned(), len, blueprint)
    }

    fn round_count_test(&self) -> BoundaryTest {
        let fitting = self.capacity().min(USUAL_BUFFER) / self.pool.smallest[1].lengths.input;
        let max_count = fitting.min(self.pool.shape.max_fields.unwrap_or(u64::MAX));
        self.count_test(round_counts(max_count).pop().unwrap_or(1))
    }
}
