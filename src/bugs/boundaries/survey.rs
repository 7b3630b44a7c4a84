//! Finds which kinds of boundary an input has, whoever made it.

use std::collections::BTreeSet;

use strum::IntoStaticStr;

use super::Boundaries;
use super::round::{DIVISIONS, MAX_THREADS, PAGE, round_counts, round_offsets};
use crate::bugs::offsets::{Cursor, FieldByte, FieldLengths, TestFile};
use crate::bugs::sequence::FieldSequence;
use crate::corpus::Shape;

/// An input is *long* from this many bytes.
const MIN_LONG_LEN: u64 = 64 << 10;
/// A smaller number of fields does not count as round.
const MIN_ROUND_COUNT: u64 = 100;
/// An answer counts as the longest if it has this share of the longest for its input's length.
const SHARE_OF_LONGEST_ANSWER: f64 = 0.9;

/// Something that an input may have. It converts to its name in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
pub(crate) enum BoundaryKind {
    #[strum(serialize = "split header")]
    Header,
    #[strum(serialize = "first cell")]
    FirstCell,
    #[strum(serialize = "last cell")]
    LastCell,
    #[strum(serialize = "row end")]
    RowEnd,
    #[strum(serialize = "field end")]
    FieldEnd,
    #[strum(serialize = "split terminator")]
    Terminator,
    #[strum(serialize = "split label")]
    Label,
    #[strum(serialize = "header at a division")]
    HeaderAtDivision,
    #[strum(serialize = "input of whole pages")]
    InputOfPages,
    #[strum(serialize = "answer of whole pages")]
    AnswerOfPages,
    #[strum(serialize = "round count")]
    RoundCount,
    #[strum(serialize = "uneven count")]
    UnevenCount,
    #[strum(serialize = "few large fields")]
    FewLargeFields,
    #[strum(serialize = "longest answer")]
    LongestAnswer,
}

pub(crate) type BoundaryKinds = BTreeSet<BoundaryKind>;

/// What a survey needs to know of the problem.
#[derive(Clone, Copy)]
pub(crate) struct Surveyor {
    shape: Shape,
    largest: FieldLengths,
    most_expanding: FieldLengths,
}

impl Boundaries {
    pub fn surveyor(&self) -> Surveyor {
        Surveyor {
            shape: self.pool.shape,
            largest: self.pool.largest.lengths,
            most_expanding: self.pool.most_expanding.lengths,
        }
    }

    /// The kinds that the joined tests have between them, and so that a dataset can have.
    pub fn reachable_kinds(&self) -> BoundaryKinds {
        let surveyor = self.surveyor();
        let mut kinds = BoundaryKinds::new();
        for test in self.joined_tests() {
            kinds.extend(surveyor.kinds_of(&test.fields));
        }
        kinds
    }
}

impl Surveyor {
    /// Starts on a canonical input that has `len` bytes and `field_count` fields.
    pub fn start(self, len: u64, field_count: u64) -> Survey {
        let mut divisions = Vec::new();
        if len >= PAGE {
            divisions.extend(DIVISIONS.iter().rev().map(|division| division.offset(len)));
        }
        let mut round = round_offsets(u64::MAX);
        round.reverse();
        Survey {
            surveyor: self,
            len,
            cursor: Cursor::at_start(self.shape.description(), field_count),
            in_input: round.clone(),
            in_answer: round,
            divisions,
            kinds: BoundaryKinds::new(),
        }
    }

    pub(super) fn kinds_of(self, fields: &FieldSequence) -> BoundaryKinds {
        let mut survey = self.start(fields.len(TestFile::Input), fields.field_count());
        for field in fields.fields() {
            survey.add_field(field.lengths);
        }
        survey.finish()
    }
}

/// The survey of one input, which is given its fields in order.
pub(crate) struct Survey {
    surveyor: Surveyor,
    len: u64,
    cursor: Cursor,
    // These three hold the offsets that are still ahead. The nearest is the last.
    in_input: Vec<u64>,
    in_answer: Vec<u64>,
    divisions: Vec<u64>,
    kinds: BoundaryKinds,
}

impl Survey {
    pub fn add_field(&mut self, lengths: FieldLengths) {
        let field = self.cursor.place(lengths);
        self.cursor = self.cursor.after(lengths, 1);
        let input_end = self.cursor.offset(TestFile::Input);
        let answer_end = self.cursor.offset(TestFile::Answer);

        while let Some(offset) = self.in_input.pop_if(|offset| *offset < input_end) {
            self.kinds.extend(field.byte_at(TestFile::Input, offset).and_then(kind_of_byte));
        }
        while let Some(offset) = self.in_answer.pop_if(|offset| *offset < answer_end) {
            if field.byte_at(TestFile::Answer, offset) == Some(FieldByte::Header) {
                self.kinds.insert(BoundaryKind::Label);
            }
        }
        while let Some(offset) = self.divisions.pop_if(|offset| *offset < input_end) {
            let byte = field.byte_at(TestFile::Input, offset);
            if matches!(byte, Some(FieldByte::HeaderStart | FieldByte::Header)) {
                self.kinds.insert(BoundaryKind::HeaderAtDivision);
            }
        }
    }

    pub fn finish(mut self) -> BoundaryKinds {
        let count = self.cursor.fields;
        let last_page = self.len.saturating_sub(1) / PAGE * PAGE;
        let is_long = self.len >= MIN_LONG_LEN;
        let has_large_fields = 2 * self.len >= count * self.surveyor.largest.input;
        let is_round_count = count >= MIN_ROUND_COUNT && round_counts(count).last() == Some(&count);

        let findings = [
            (BoundaryKind::Terminator, last_page > self.cursor.offset(TestFile::Input)),
            (BoundaryKind::InputOfPages, self.len.is_multiple_of(PAGE)),
            (
                BoundaryKind::AnswerOfPages,
                self.cursor.offset(TestFile::Answer).is_multiple_of(PAGE),
            ),
            (BoundaryKind::RoundCount, is_round_count),
            (
                BoundaryKind::UnevenCount,
                is_long && (2..=MAX_THREADS).all(|by| !count.is_multiple_of(by)),
            ),
            (BoundaryKind::FewLargeFields, is_long && has_large_fields),
            (BoundaryKind::LongestAnswer, self.has_longest_answer()),
        ];
        for (kind, is_found) in findings {
            if is_found {
                self.kinds.insert(kind);
            }
        }
        self.kinds
    }

    fn has_longest_answer(&self) -> bool {
        let field = self.surveyor.most_expanding;
        let start = Cursor::at_start(self.surveyor.shape.description(), 0);
        let longest = start.after(field, self.len / field.input).offset(TestFile::Answer);
        let answer_len = self.cursor.offset(TestFile::Answer);
        answer_len >= PAGE && answer_len as f64 >= SHARE_OF_LONGEST_ANSWER * longest as f64
    }
}

/// The kind of boundary that `byte` makes at a round offset of the input.
fn kind_of_byte(byte: FieldByte) -> Option<BoundaryKind> {
    match byte {
        FieldByte::Header => Some(BoundaryKind::Header),
        FieldByte::FirstCell => Some(BoundaryKind::FirstCell),
        FieldByte::LastCell => Some(BoundaryKind::LastCell),
        FieldByte::RowEnd => Some(BoundaryKind::RowEnd),
        FieldByte::FieldEnd => Some(BoundaryKind::FieldEnd),
        FieldByte::HeaderStart | FieldByte::Inside => None,
    }
}
