//! Naming the offset that a failure depends on, once experiments have shown which fields are at it.

use std::ops::Range;

use crate::bugs::boundaries::{DIVISIONS, Division, PAGE};
use crate::bugs::offsets::{FieldByte, PlacedField, TestFile};
use crate::bugs::sequence::FieldSequence;

/// A program may read this many bytes past the end of its input, with one wide vector.
const MAX_OVERREAD: u64 = 64;
/// The least power of ten that the size of a buffer is likely to be a multiple of.
const MIN_DECIMAL_UNIT: u64 = 1000;
/// Any long row spans some multiple of a page. That means something only if it is a power of two or
/// ten, or a multiple of this.
const MIN_UNIT_WITHIN_ROW: u64 = 50_000;

/// An offset in the input or the answer, and what lies there.
#[derive(Clone, Debug)]
pub(crate) struct Landmark {
    pub file: TestFile,
    pub offset: u64,
    pub part: Part,
    pub kind: OffsetKind,
}

/// What is special about an offset.
#[derive(Clone, Copy, Debug)]
pub(crate) enum OffsetKind {
    /// The offset is only where the last suspect field starts.
    Ordinary,
    /// It is a multiple of this power of two or ten.
    MultipleOf(u64),
    Division(Division),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// A byte of the field with this number.
    Field { number: u64, byte: FieldByte },
    /// The byte of the terminator with this index.
    Terminator(u64),
    /// The file ends this many bytes before the offset.
    PastEnd(u64),
}

/// How likely a landmark is to be the one that matters. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit {
    stands_out: bool,
    edge: Edge,
    unit: u64,
}

/// What begins or ends at an offset. The less likely that is to be chance, the later it comes here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    None,
    OfRow,
    OfField,
}

impl Landmark {
    pub(super) fn stands_out(&self) -> bool {
        self.merit().stands_out
    }

    /// Whether something begins or ends at an offset that stands out.
    pub(super) fn is_exact(&self) -> bool {
        let merit = self.merit();
        merit.stands_out && merit.edge != Edge::None
    }

    /// Where no offset stands out, the start of a field is named rather than a multiple that merely
    /// falls within a row.
    pub(super) fn merit(&self) -> Merit {
        let edge = self.edge();
        match self.kind {
            OffsetKind::Ordinary => Merit { stands_out: false, edge, unit: 0 },
            OffsetKind::MultipleOf(unit) => {
                Merit { stands_out: is_round(self.offset, unit) || edge != Edge::None, edge, unit }
            }
            OffsetKind::Division(_) if edge == Edge::None => {
                Merit { stands_out: false, edge, unit: 0 }
            }
            // A division at any edge comes before every multiple.
            OffsetKind::Division(_) => {
                Merit { stands_out: true, edge: Edge::OfField, unit: u64::MAX }
            }
        }
    }

    fn edge(&self) -> Edge {
        let Part::Field { byte, .. } = self.part else { return Edge::OfField };
        match byte {
            FieldByte::HeaderStart | FieldByte::Header | FieldByte::FieldEnd => Edge::OfField,
            FieldByte::FirstCell | FieldByte::LastCell | FieldByte::RowEnd => Edge::OfRow,
            FieldByte::Inside => Edge::None,
        }
    }
}

/// The offset in `file` that stands out most, among the fields whose indices are `suspects`. It is
/// `None` only if there is no such field.
pub(super) fn find_landmark(
    fields: &FieldSequence,
    file: TestFile,
    suspects: Range<u64>,
) -> Option<Landmark> {
    let len = fields.len(file);
    let are_last = suspects.end == fields.field_count();
    let places = fields.places(suspects);
    let last_range = places.last()?.range(file);
    let end = if are_last { len + MAX_OVERREAD } else { last_range.end };
    let range = places.first()?.range(file).start..end;

    let mut offsets = vec![(last_range.start, OffsetKind::Ordinary)];
    for Multiple { offset, unit } in multiples_within(&range) {
        offsets.push((offset, OffsetKind::MultipleOf(unit)));
    }
    // A program that divides its whole input fails only while the fields after the suspects stay.
    if !are_last {
        let divisions =
            DIVISIONS.map(|division| (division.offset(len), OffsetKind::Division(division)));
        offsets.extend(divisions.into_iter().filter(|(offset, _)| range.contains(offset)));
    }

    let landmark = |(offset, kind)| {
        let part = part_at(&places, file, offset, len);
        Landmark { file, offset, part, kind }
    };
    offsets.into_iter().map(landmark).max_by_key(Landmark::merit)
}

/// The last offset in `range` that is round enough to mean something wherever it falls.
pub(super) fn find_round_offset(range: &Range<u64>) -> Option<u64> {
    let multiples = multiples_within(range).into_iter();
    let round = multiples.filter(|multiple| is_round(multiple.offset, multiple.unit));
    round.map(|multiple| multiple.offset).max()
}

/// Whether `offset`, which is a multiple of `unit`, means something even within a row.
fn is_round(offset: u64, unit: u64) -> bool {
    unit == offset || unit >= MIN_UNIT_WITHIN_ROW
}

/// An offset that is a multiple of a power of two or ten.
struct Multiple {
    offset: u64,
    unit: u64,
}

/// The last multiples in `range` of each likely power of two and ten.
fn multiples_within(range: &Range<u64>) -> Vec<Multiple> {
    let mut multiples = Vec::new();
    for (base, mut unit) in [(2, PAGE), (10, MIN_DECIMAL_UNIT)] {
        while unit < range.end {
            let last = (range.end - 1) / unit * unit;
            for offset in [last, last - unit] {
                if offset > 0 && range.contains(&offset) {
                    multiples.push(Multiple { offset, unit });
                }
            }
            unit *= base;
        }
    }
    multiples
}

/// What lies at `offset`, which is within `places` or after them all, in a `file` of `len` bytes.
fn part_at(places: &[PlacedField], file: TestFile, offset: u64, len: u64) -> Part {
    let mut end_of_fields = 0;
    for place in places {
        if let Some(byte) = place.byte_at(file, offset) {
            return Part::Field { number: place.number, byte };
        }
        end_of_fields = place.range(file).end;
    }
    if offset < len {
        Part::Terminator(offset - end_of_fields)
    } else {
        Part::PastEnd(offset - len)
    }
}
