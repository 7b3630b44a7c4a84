//! The whole suite of boundary tests, which `stress` and `bench` run.
//!
//! One input aims one kind of byte at every round offset at once, so a *tier* of about twenty inputs
//! covers all kinds. The highest tier would be enough, but the lower ones find most bugs sooner,
//! and are all that a slow program has time for.

use std::sync::Arc;

use super::aim::{AnswerAim, InputAim, InputByte, LabelByte};
use super::blueprint::Blueprint;
use super::one_field::{ALL_WANTED, sizes_for};
use super::padding::Filler;
use super::round::{DIVISIBLE_LEN, DIVISIONS, MAX_THREADS, PAGE, round_counts, round_offsets};
use super::{Boundaries, BoundaryTest};
use crate::bugs::offsets::{Cursor, TestFile};
use crate::bugs::sequence::SharedField;

/// The highest offset of each tier. There is also a tier for the highest offset that fits at all.
const TIER_OFFSETS: [u64; 4] = [1 << 17, 1 << 20, 1 << 24, 1 << 28];
/// An input of up to this many bytes is cheap to run. That includes the tier for 1 MiB.
pub(super) const MAX_CHEAP_WEIGHT: u64 = 1_200_000;
/// An input of a tier goes on past its highest offset by an eighth, but by no more than this.
const MAX_TIER_OVERHANG: u64 = 64 << 10;
/// The highest round number of fields.
pub(super) const MAX_ROUND_COUNT: u64 = 1 << 20;
/// The numbers of fields in the inputs that have few. None is even, and few divide another.
const FEW_FIELDS: [u64; 6] = [3, 5, 7, 13, 29, 107];
/// A program that reads a word at a time may pass the end of a page by this many bytes.
const BYTES_AROUND_PAGE: u64 = 8;
/// The length of the inputs that leave each remainder. Many programs start their threads only past 1 MiB.
const REMAINDER_LEN: u64 = 1_100_000;
/// An answer may be this many times as long as the longest input, and takes about as long to print.
const ANSWER_BYTES_PER_INPUT_BYTE: u64 = 4;

impl Boundaries {
    /// The tests that every program gets, smallest first.
    pub fn suite(&self) -> Vec<BoundaryTest> {
        self.sorted_tests().filter(|test| !test.is_further_variant).collect()
    }

    /// The costly variants that [`Self::suite`] leaves out, smallest first. They take longer than
    /// the whole suite, and so are for fast programs.
    pub fn further_variants(&self) -> Vec<BoundaryTest> {
        self.sorted_tests().filter(|test| test.is_further_variant).collect()
    }

    fn sorted_tests(&self) -> impl Iterator<Item = BoundaryTest> {
        let mut tests = self.one_field_tests();
        if !self.pool.shape.is_single_case() {
            for offset in self.tier_offsets() {
                tests.extend(self.tier(offset));
            }
            for offset in round_offsets(self.max_bytes) {
                tests.push(self.longest_answer_test(offset).variant_if_costly());
                tests.extend(self.tests_that_end_near(offset));
            }
            tests.extend(self.label_tests());
            tests.extend(self.longest_input_tests());
            tests.extend(self.count_tests());
            tests.extend(self.remainder_tests());
            tests.extend(self.few_fields_tests());
        }
        tests.retain(|test| test.weight <= self.capacity());
        tests.sort_by_key(|test| test.weight);
        tests.into_iter()
    }

    fn closing_len(&self) -> u64 {
        self.pool.shape.description().closing().len() as u64
    }

    fn tier_offsets(&self) -> Vec<u64> {
        let mut offsets = round_offsets(self.capacity());
        offsets.retain(|&offset| tier_len(offset) <= self.capacity());
        let highest = offsets.last().copied();
        offsets.retain(|offset| TIER_OFFSETS.contains(offset) || Some(*offset) == highest);
        offsets
    }

    /// An input for each kind of byte, which has it at each round offset up to `highest`, and where
    /// threads would divide the input. Each also has one byte of a label at those offsets.
    fn tier(&self, highest: u64) -> Vec<BoundaryTest> {
        let len = tier_len(highest);
        let mut bytes = InputByte::usual(&self.pool);
        let usual_count = bytes.len();
        bytes.extend(InputByte::of_large_field(&self.pool));

        let mut tests = Vec::new();
        for (byte, label_byte) in bytes.into_iter().zip(LabelByte::all().into_iter().cycle()) {
            let aim = |offset| InputAim { offset, byte: byte.clone() };
            let in_input = offsets_within(len).into_iter().map(aim).collect();
            let in_answer = answer_aims(label_byte, round_offsets(highest));
            let name = format!("{}-at-{highest}", byte.name);
            let test = BoundaryTest::new(name, len, Blueprint::Aimed { len, in_input, in_answer });
            tests.push(if tests.len() < usual_count { test } else { test.variant_if_costly() });
        }
        tests
    }

    /// An input for each byte of a label. At low offsets a tier may have no room for those, since
    /// the same offsets of the input and of the answer lie close together.
    fn label_tests(&self) -> Vec<BoundaryTest> {
        let Some(&highest) = self.tier_offsets().first() else { return Vec::new() };
        if !self.pool.shape.description().answer.has_heading() {
            return Vec::new();
        }
        let len = tier_len(highest);

        let mut tests = Vec::new();
        for (byte, number) in LabelByte::all().into_iter().zip(1..) {
            let in_answer = answer_aims(byte, offsets_within(len));
            let blueprint = Blueprint::AnswerOfLen { len, filler: Filler::Mixed, in_answer };
            tests.push(BoundaryTest::new(format!("label-{number}"), len, blueprint));
        }
        tests
    }

    /// Inputs that end at or near `offset`, which also puts each byte of the terminator there, and
    /// inputs whose answers do.
    fn tests_that_end_near(&self, offset: u64) -> Vec<BoundaryTest> {
        let input_lens = if offset == PAGE {
            offset - BYTES_AROUND_PAGE..=offset + BYTES_AROUND_PAGE
        } else {
            offset - 1..=offset + self.closing_len().max(1)
        };
        let len_that_splits_terminator = offset + self.closing_len() / 2;

        let mut tests = Vec::new();
        for len in input_lens {
            let test = self.input_len_test(len);
            tests.push(if len == len_that_splits_terminator {
                test
            } else {
                test.variant_if_costly()
            });
        }
        for len in offset - 1..=offset + 1 {
            let blueprint =
                Blueprint::AnswerOfLen { len, filler: Filler::Mixed, in_answer: Vec::new() };
            tests.push(
                BoundaryTest::new(format!("answer-of-{len}"), len, blueprint).variant_if_costly(),
            );
        }
        tests
    }

    fn input_len_test(&self, len: u64) -> BoundaryTest {
        let blueprint = Blueprint::InputOfLen { len, filler: Filler::Mixed };
        BoundaryTest::new(format!("input-of-{len}"), len, blueprint)
    }

    /// Two inputs that are as long as is allowed, for arrays of a fixed size. One has the most cells,
    /// and the other the most fields.
    fn longest_input_tests(&self) -> Vec<BoundaryTest> {
        let len = self.capacity() / PAGE * PAGE;
        let test = |name: &str, field: &Arc<SharedField>| {
            let filler = Filler::Only(Arc::clone(field));
            BoundaryTest::new(
                format!("{name}-in-{len}"),
                len,
                Blueprint::InputOfLen { len, filler },
            )
        };
        vec![
            test("most-cells", &self.pool.largest),
            test("most-fields", &self.pool.smallest[0]).variant_if_costly(),
        ]
    }

    /// The shortest input whose answer has `len` bytes.
    fn longest_answer_test(&self, len: u64) -> BoundaryTest {
        let field = &self.pool.most_expanding;
        let second = Cursor::at_start(self.pool.shape.description(), 0).after(field.lengths, 1);
        let answer_len = second.place(field.lengths).range(TestFile::Answer).count() as u64;
        let input_len = len / answer_len * field.lengths.input;

        let weight = input_len.max(len / ANSWER_BYTES_PER_INPUT_BYTE);
        let filler = Filler::Only(field.clone());
        let blueprint = Blueprint::AnswerOfLen { len, filler, in_answer: Vec::new() };
        BoundaryTest::new(format!("long-answer-of-{len}"), weight, blueprint)
    }

    /// Inputs whose number of fields is at or beside a power of two or ten.
    fn count_tests(&self) -> Vec<BoundaryTest> {
        let mut counts: Vec<u64> = round_counts(MAX_ROUND_COUNT)
            .into_iter()
            .flat_map(|round| round - 1..=round + 1)
            .collect();
        counts.sort_unstable();
        counts.dedup();
        counts.retain(|&count| self.pool.shape.allows_fields(count as usize));

        let test = |count: u64| {
            let is_below_round = round_counts(count + 1).last() == Some(&(count + 1));
            let test = self.count_test(count);
            if is_below_round { test.variant_if_costly() } else { test }
        };
        counts.into_iter().map(test).collect()
    }

    /// The test with the highest round count, whose labels are the longest, if it fits the limits.
    pub fn highest_count_test(&self) -> Option<BoundaryTest> {
        self.count_tests().into_iter().rfind(|test| test.weight <= self.capacity())
    }

    pub(super) fn count_test(&self, count: u64) -> BoundaryTest {
        let weight = count * self.pool.smallest[1].lengths.input;
        BoundaryTest::new(format!("{count}-fields"), weight, Blueprint::SmallestFields(count))
    }

    /// Large inputs that differ only in their last few fields.
    fn remainder_tests(&self) -> Vec<BoundaryTest> {
        let len = REMAINDER_LEN.min(self.capacity());
        if len < PAGE {
            return Vec::new();
        }

        let test = |dropped_fields| {
            let blueprint = Blueprint::Shortened { len, dropped_fields };
            BoundaryTest::new(format!("remainder-{}", dropped_fields + 1), len, blueprint)
        };
        (0..MAX_THREADS).map(test).collect()
    }

    fn few_fields_tests(&self) -> Vec<BoundaryTest> {
        let allowed =
            FEW_FIELDS.into_iter().filter(|&count| self.pool.shape.allows_fields(count as usize));
        allowed.map(|count| self.few_fields_test(count)).collect()
    }

    pub(super) fn few_fields_test(&self, count: u64) -> BoundaryTest {
        let weight = count * self.pool.largest.lengths.input;
        BoundaryTest::new(format!("{count}-large-fields"), weight, Blueprint::LargestFields(count))
    }

    /// For each round offset that one field can reach, fields that have each kind of byte there.
    pub(super) fn one_field_tests(&self) -> Vec<BoundaryTest> {
        let shape = self.pool.shape;
        let mut tests = Vec::new();
        for offset in round_offsets(self.max_bytes) {
            for (wanted, name) in ALL_WANTED {
                if let Some(size) = sizes_for(shape, self.max_bytes, wanted, offset).next() {
                    let name = format!("one-field-{name}-at-{offset}");
                    let weight = shape.max_field_bytes(size);
                    tests.push(BoundaryTest::new(name, weight, Blueprint::OneField(size)));
                }
            }
        }
        tests
    }
}

/// The length of the inputs in the tier for this `highest` offset.
fn tier_len(highest: u64) -> u64 {
    let overhang = (highest / 8).clamp(PAGE / 2, MAX_TIER_OVERHANG);
    (highest + overhang).next_multiple_of(DIVISIBLE_LEN)
}

/// The round offsets in a file of `len` bytes, and those at which threads would divide it.
fn offsets_within(len: u64) -> Vec<u64> {
    let mut offsets = round_offsets(len - 1);
    offsets.extend(DIVISIONS.map(|division| division.offset(len)));
    offsets
}

pub(super) fn answer_aims(byte: LabelByte, offsets: Vec<u64>) -> Vec<AnswerAim> {
    offsets.into_iter().map(|offset| AnswerAim { offset, byte }).collect()
}
