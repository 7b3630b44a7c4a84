//! Which fields a seed stands for.
//!
//! Each field has a random stream of its own, so it can be looked up by its index without making
//! the fields before it. Stored seeds depend on every draw in this file.

use std::ops::RangeInclusive;

use super::pattern::Pattern;
use super::random::{Chance, Key};
use crate::model::field::Size;
use crate::model::format::Description;

/// How much to generate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    /// This many fields.
    Fields(u64),
    /// Whole fields, up to and including the first that reaches this many bytes.
    Bytes(u64),
}

/// A generator's settings, once they have been checked and their defaults filled in.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub format: &'static Description,
    /// The index of the first field that is made. The amount counts from there.
    pub fields_before: u64,
    pub amount: Amount,
    pub rows: RangeInclusive<u64>,
    pub cols: RangeInclusive<u64>,
    /// Whether each field has as many columns as rows.
    pub is_square: bool,
    pub density: RangeInclusive<Chance>,
    pub detectors: Chance,
    pub pattern: Pattern,
    /// The stream whose children are the streams of the fields.
    pub key: Key,
}

/// All that decides the cells of one field.
#[derive(Clone, Copy)]
pub(super) struct FieldPlan {
    pub size: Size,
    /// It is never [`Pattern::Mixed`].
    pub pattern: Pattern,
    pub density: Chance,
    pub detectors: Chance,
    /// The stream that gives each cell its random number.
    pub cells: Key,
    /// The stream that decides which squares of [`Pattern::Clusters`] hold mines.
    pub clusters: Key,
}

/// The index, in a field's random stream, of the number that decides each of its properties.
enum Draw {
    Rows = 0,
    Cols = 1,
    Density = 2,
    Pattern = 3,
    Cells = 4,
    Clusters = 5,
}

impl Plan {
    /// The size of the field at `index`, which counts from 0.
    #[inline(always)]
    pub fn size(&self, index: u64) -> Size {
        let key = self.key.child(index);
        let rows = key.between(Draw::Rows as u64, *self.rows.start(), *self.rows.end());
        let cols = if self.is_square {
            rows
        } else {
            key.between(Draw::Cols as u64, *self.cols.start(), *self.cols.end())
        };
        Size::new(rows, cols as usize)
    }

    /// The field at `index`, which counts from 0.
    #[inline(always)]
    pub fn field(&self, index: u64) -> FieldPlan {
        let key = self.key.child(index);
        FieldPlan {
            size: self.size(index),
            pattern: self.draw_pattern(key),
            density: self.draw_density(key),
            detectors: self.detectors,
            cells: key.child(Draw::Cells as u64),
            clusters: key.child(Draw::Clusters as u64),
        }
    }

    #[inline(always)]
    fn draw_pattern(&self, field_key: Key) -> Pattern {
        if self.pattern != Pattern::Mixed {
            return self.pattern;
        }
        let last = Pattern::MIXED.len() as u64 - 1;
        let choice = field_key.between(Draw::Pattern as u64, 0, last);
        Pattern::MIXED[choice as usize]
    }

    #[inline(always)]
    fn draw_density(&self, field_key: Key) -> Chance {
        let low = u64::from(self.density.start().0);
        let high = u64::from(self.density.end().0);
        Chance(field_key.between(Draw::Density as u64, low, high) as u32)
    }

    /// The approximate length of the input, as if every field had the middle size.
    pub fn estimated_bytes(&self) -> u64 {
        let middle = |range: &RangeInclusive<u64>| range.start().midpoint(*range.end() + 1);
        let typical_size = Size::new(middle(&self.rows), middle(&self.cols) as usize);
        let typical_bytes = self.format.field_bytes(typical_size);
        match self.amount {
            Amount::Fields(count) => count.saturating_mul(typical_bytes),
            Amount::Bytes(bytes) => bytes.max(typical_bytes),
        }
    }
}
