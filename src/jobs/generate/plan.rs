//! Which fields a seed stands for, and how they are divided among workers.

use std::ops::{Range, RangeInclusive};

use super::pattern::Pattern;
use super::random::{Chance, Key};
use crate::model::field::Size;
use crate::model::format::Description;

/// The rows in a band of wide rows, if they fit [`LARGEST_BAND`]. The rows above and below a band
/// are generated twice, so thin bands waste work.
const BAND_ROWS: usize = 16;
const LARGEST_BAND: usize = 1 << 20;

/// How much to generate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    Fields(u64),
    /// Up to the first field that reaches this many bytes.
    Bytes(u64),
}

/// A generator's settings, once they have been checked.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub format: &'static Description,
    pub amount: Amount,
    pub rows: RangeInclusive<u64>,
    pub cols: RangeInclusive<u64>,
    pub is_square: bool,
    pub density: RangeInclusive<Chance>,
    pub detectors: Chance,
    pub pattern: Pattern,
    pub key: Key,
}

/// All that decides the cells of one field.
pub(super) struct FieldPlan {
    pub size: Size,
    pub pattern: Pattern,
    pub density: Chance,
    pub detectors: Chance,
    pub cells: Key,
    pub tiles: Key,
}

/// The indices, in a field's random stream, of the numbers that decide it.
enum Draw {
    Rows,
    Cols,
    Density,
    Pattern,
    Cells,
    Tiles,
}

impl Plan {
    #[inline(always)]
    fn size(&self, index: u64) -> Size {
        let key = self.key.child(index);
        let side = |draw: Draw, range: &RangeInclusive<u64>| {
            key.between(draw as u64, *range.start(), *range.end())
        };
        let rows = side(Draw::Rows, &self.rows);
        Size::new(rows, if self.is_square { rows } else { side(Draw::Cols, &self.cols) } as usize)
    }

    /// `index` counts from 0.
    #[inline(always)]
    pub fn field(&self, index: u64) -> FieldPlan {
        let key = self.key.child(index);
        let (low, high) = (self.density.start().0, self.density.end().0);
        let pattern = match self.pattern {
            Pattern::Mixed => {
                Pattern::MIXED
                    [key.between(Draw::Pattern as u64, 0, Pattern::MIXED.len() as u64 - 1) as usize]
            }
            pattern => pattern,
        };
        FieldPlan {
            size: self.size(index),
            pattern,
            density: Chance(key.between(Draw::Density as u64, low.into(), high.into()) as u32),
            detectors: self.detectors,
            cells: key.child(Draw::Cells as u64),
            tiles: key.child(Draw::Tiles as u64),
        }
    }

    pub fn estimated_bytes(&self) -> u64 {
        let middle = |range: &RangeInclusive<u64>| range.start().midpoint(*range.end() + 1);
        let typical =
            self.format.field_bytes(Size::new(middle(&self.rows), middle(&self.cols) as usize));
        match self.amount {
            Amount::Fields(count) => count.saturating_mul(typical),
            Amount::Bytes(bytes) => bytes.max(typical),
        }
    }
}

pub(super) enum Job {
    /// Whole fields, by index.
    Fields(Range<u64>),
    Band {
        index: u64,
        rows: Range<u64>,
    },
    /// The positions of a field too large to paint at once. Its answer follows in bands.
    List(u64),
}

/// Walks the fields in order, which is the only way to know where a byte count is reached.
pub(super) struct JobQueue<'a> {
    plan: &'a Plan,
    chunk: usize,
    is_answered: bool,
    /// The fields handed out in full, and their cells and bytes.
    pub fields: u64,
    pub cells: u64,
    bytes: u64,
    /// The rows handed out of a field that is cut into bands.
    rows: Option<u64>,
}

impl<'a> JobQueue<'a> {
    pub fn new(plan: &'a Plan, chunk: usize, is_answered: bool) -> Self {
        Self { plan, chunk, is_answered, fields: 0, cells: 0, bytes: 0, rows: None }
    }

    pub fn is_finished(&self) -> bool {
        match self.plan.amount {
            Amount::Fields(count) => self.fields >= count,
            Amount::Bytes(bytes) => {
                self.bytes.saturating_sub(self.plan.format.first_field_skips() as u64)
                    >= bytes.max(1)
            }
        }
    }

    /// The next job, and the bytes that it will make.
    pub fn next_job(&mut self) -> (Job, usize) {
        let (first, mut taken) = (self.fields, 0);
        while taken < self.chunk && !self.is_finished() {
            let size = self.plan.size(self.fields);
            let bytes = self.plan.format.field_bytes(size);
            if bytes > self.chunk as u64 {
                if taken == 0 {
                    return self.next_band(size);
                }
                break;
            }
            self.count(size, bytes);
            taken += bytes as usize;
        }
        (Job::Fields(first..self.fields), taken)
    }

    fn next_band(&mut self, size: Size) -> (Job, usize) {
        let stride = self.plan.format.stride(size.cols);
        let index = self.fields;
        if self.rows.is_none() && self.plan.format.positions.is_some() {
            if self.is_answered {
                self.rows = Some(0)
            } else {
                self.count(size, 0)
            }
            return (
                Job::List(index),
                self.plan.format.field_bytes(size).min(u32::MAX.into()) as usize,
            );
        }
        let (start, wide) = (
            self.rows.unwrap_or(0),
            (LARGEST_BAND.min(4 * self.chunk) / stride).clamp(1, BAND_ROWS),
        );
        let rows = start..size.rows.min(start + wide.max(self.chunk / stride) as u64);
        let bytes = (rows.end - rows.start) as usize * stride;
        self.rows = Some(rows.end).filter(|&end| end < size.rows);
        if self.rows.is_none() {
            self.count(size, self.plan.format.field_bytes(size));
        }
        (Job::Band { index, rows }, bytes)
    }

    fn count(&mut self, size: Size, bytes: u64) {
        self.fields += 1;
        self.cells = self.cells.saturating_add(size.cells());
        self.bytes = self.bytes.saturating_add(bytes);
    }
}
