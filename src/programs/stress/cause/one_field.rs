//! Whether a failure on a single field depends on an offset within it.
//!
//! No padding can move such a field. So fields of other widths are tried, which have the same kind
//! of byte at that offset. Each must fail, and must pass once it is cut to end before the offset.

use super::landmark::{Landmark, OffsetKind, Part};
use super::{Cause, Experiments};
use crate::bugs::boundaries::{OneFieldPair, Wanted, round_offsets};
use crate::bugs::offsets::{FieldByte, TestFile};
use crate::programs::stress::reruns::Stop;

impl Experiments<'_, '_, '_> {
    pub(super) fn offset_in_one_field(&mut self) -> Result<Option<Cause>, Stop> {
        let len = self.reruns.smallest.len(TestFile::Input);
        for offset in round_offsets(len) {
            for wanted in self.guesses_at(offset) {
                if self.depends_on(wanted, offset)? {
                    return Ok(Some(Cause::Offset(landmark(wanted, offset))));
                }
            }
        }
        Ok(None)
    }

    /// What the failure may need at `offset`: any byte of the field, or else the kind that is there.
    fn guesses_at(&self, offset: u64) -> Vec<Wanted> {
        let fields = &self.reruns.smallest;
        if fields.len(TestFile::Input) == offset {
            return vec![Wanted::EndOfInput];
        }
        let places = fields.places(0..1);
        let Some(byte) = places.first().and_then(|place| place.byte_at(TestFile::Input, offset))
        else {
            return Vec::new();
        };
        let mut guesses = vec![Wanted::Byte(FieldByte::Inside), Wanted::Byte(byte)];
        guesses.dedup();
        guesses
    }

    /// If the failure depends on `wanted` at `offset`, this also keeps the shortest input that has
    /// shown it.
    fn depends_on(&mut self, wanted: Wanted, offset: u64) -> Result<bool, Stop> {
        let pairs = self.pool.one_field_pairs(wanted, offset);
        if !can_tell_offset_from_size(&pairs, wanted) {
            return Ok(false);
        }
        for pair in &pairs {
            if !(self.fails(&pair.reaching)? && self.passes(&pair.short)?) {
                return Ok(false);
            }
        }

        let failing = pairs.into_iter().map(|pair| pair.reaching);
        let Some(shortest) = failing.min_by_key(|fields| fields.len(TestFile::Input)) else {
            return Ok(false);
        };
        if shortest.len(TestFile::Input) < self.reruns.smallest.len(TestFile::Input) {
            self.reruns.try_smaller(shortest)?;
        }
        self.reruns.try_smaller(self.reruns.smallest.cleared())?;
        Ok(true)
    }
}

/// Whether `pairs` can tell an offset from a limit on the rows or the columns of a field.
fn can_tell_offset_from_size(pairs: &[OneFieldPair], wanted: Wanted) -> bool {
    let [first, .., last] = pairs else { return false };
    let other_rows = first.short_size.rows != last.short_size.rows;
    let other_cols = first.short_size.cols != last.short_size.cols;
    // Every field that is large enough spans the offset, so there both sides must vary. Few sizes
    // have an edge at it, and those often share their height, so there a second width must do.
    if wanted == Wanted::Byte(FieldByte::Inside) { other_rows && other_cols } else { other_cols }
}

fn landmark(wanted: Wanted, offset: u64) -> Landmark {
    let part = match wanted {
        Wanted::Byte(byte) => Part::Field { number: 1, byte },
        Wanted::EndOfInput => Part::PastEnd(0),
    };
    Landmark { file: TestFile::Input, offset, part, kind: OffsetKind::MultipleOf(offset) }
}
