//! The inputs that test whether a failure depends on where some fields lie.

use std::ops::Range;

use super::landmark::{Landmark, find_landmark, find_round_offset};
use crate::bugs::boundaries::{FieldPool, Filler};
use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;

/// Padding cannot reach every offset, so a move tries up to this many in a row.
const MAX_TRIES: u64 = 64;

/// The end of the suspects that padding keeps in its place. Both cannot stay in an answer, since
/// other padding gives the suspects other numbers, and so labels of another length.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Anchor {
    Start,
    End,
}

/// The guess that a failure depends on where some suspect fields lie in one file.
pub(super) struct Trial {
    pub file: TestFile,
    anchor: Anchor,
    /// Where the first suspect starts in that file.
    pub offset: u64,
    suspect_count: u64,
    /// The length of the suspects in that file.
    suspects_len: u64,
    /// The suspects, and all the fields after them.
    pub kept: FieldSequence,
}

impl Trial {
    /// A guess about those of `fields` whose indices are `suspects`.
    fn new(fields: &FieldSequence, suspects: &Range<u64>, file: TestFile, anchor: Anchor) -> Self {
        let offset = fields.cursor_at(suspects.start).offset(file);
        Self {
            file,
            anchor,
            offset,
            suspect_count: suspects.end - suspects.start,
            suspects_len: fields.cursor_at(suspects.end).offset(file) - offset,
            kept: fields.slice(suspects.start..fields.field_count()),
        }
    }

    pub fn in_input(fields: &FieldSequence, suspects: &Range<u64>) -> Self {
        Self::new(fields, suspects, TestFile::Input, Anchor::Start)
    }

    /// Every guess about the `suspects`.
    pub fn all(fields: &FieldSequence, suspects: &Range<u64>) -> [Self; 3] {
        [
            Self::in_input(fields, suspects),
            Self::new(fields, suspects, TestFile::Answer, Anchor::End),
            Self::new(fields, suspects, TestFile::Answer, Anchor::Start),
        ]
    }

    /// The input in which padding moves the suspects to `offset`, if the format can do that.
    pub fn padded(&self, pool: &FieldPool, filler: &Filler, offset: u64) -> Option<FieldSequence> {
        let mut fields = self.starting_at(pool, filler, offset)?;
        if self.anchor == Anchor::End {
            let after_suspects = self.first_suspect_in(&fields) + self.suspect_count;
            let new_len = fields.cursor_at(after_suspects).offset(self.file) - offset;
            let start = (offset + self.suspects_len).checked_sub(new_len)?;
            fields = self.starting_at(pool, filler, start)?;
        }
        if fields.has_allowed_count() { Some(fields) } else { None }
    }

    fn starting_at(&self, pool: &FieldPool, filler: &Filler, offset: u64) -> Option<FieldSequence> {
        let padding = pool.padding(filler, self.file, offset, self.kept.field_count())?;
        Some(padding.followed_by(&self.kept))
    }

    /// An offset that is early enough for the suspects to be clear of where they were.
    pub fn earlier_offset(&self) -> u64 {
        self.offset.saturating_sub(self.suspects_len + self.offset / 8)
    }

    /// A few inputs in which the suspects start at the earlier offset, or just after it. In any one
    /// of them, some other byte may happen to take the place that makes the program fail.
    pub fn moved_back(&self, pool: &FieldPool, filler: &Filler) -> Vec<FieldSequence> {
        const INPUTS: usize = 4;
        // Some padding stays, in case the failure needs only to have a field before it.
        let first = self.earlier_offset().max(1);
        let offsets = first..self.offset.min(first + MAX_TRIES);
        offsets.filter_map(|offset| self.padded(pool, filler, offset)).take(INPUTS).collect()
    }

    /// A few inputs in which the suspects start later: by a few bytes, and by so much that they are
    /// clear of where they were.
    pub fn moved_on(&self, pool: &FieldPool, filler: &Filler) -> Vec<FieldSequence> {
        /// Two odd distances put other kinds of byte at the same offset.
        const NEAR: [u64; 2] = [3, 17];
        /// The far move adds one of this many parts of the offset, to pass any slack in a buffer.
        const PARTS_OF_OFFSET: u64 = 64;

        let far = self.suspects_len + self.offset / PARTS_OF_OFFSET;
        let first_from = |distance: u64| {
            let mut offsets = self.offset + distance..self.offset + distance + MAX_TRIES;
            offsets.find_map(|offset| self.padded(pool, filler, offset))
        };
        NEAR.into_iter().chain([far]).filter_map(first_from).collect()
    }

    /// The index of the first suspect in `fields`, which end with the kept ones.
    pub fn first_suspect_in(&self, fields: &FieldSequence) -> u64 {
        fields.field_count() - self.kept.field_count()
    }

    pub fn landmark_in(&self, fields: &FieldSequence) -> Option<Landmark> {
        let first = self.first_suspect_in(fields);
        find_landmark(fields, self.file, first..first + self.suspect_count)
    }

    /// The likeliest size of a buffer, among the offsets from the suspects to the end of `fields`.
    pub fn round_offset_in(&self, fields: &FieldSequence) -> Option<u64> {
        let start = fields.cursor_at(self.first_suspect_in(fields)).offset(self.file);
        find_round_offset(&(start..fields.len(self.file) + 1))
    }
}
