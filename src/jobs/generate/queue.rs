//! Dividing the fields of a plan into work items for the workers.

use std::ops::Range;

use super::plan::{Amount, Plan};
use crate::jobs::size_table::SizeTable;
use crate::model::field::Size;

/// The rows above and below a band are generated twice, so thin bands waste work. A band of wide
/// rows therefore gets up to this many rows, even if that is more than a chunk.
const WIDE_BAND_ROWS: usize = 16;

/// The limits on the size of such a band, in bytes and in chunks. It always has at least one row.
const MAX_WIDE_BAND_BYTES: usize = 1 << 20;
const MAX_WIDE_BAND_CHUNKS: usize = 4;

/// What one worker makes at a time. Fields are named by their index, which counts from 0.
pub(super) enum WorkItem {
    /// Whole fields.
    Fields(Range<u64>),
    /// Some rows of a field that is larger than a chunk.
    Band { index: u64, rows: Range<u64> },
    /// The list of positions of a field that is larger than a chunk. If its answer is wanted, bands
    /// follow that make only the answer.
    List(u64),
}

/// A work item, with the bytes that it will make. The pipeline uses those to bound its memory.
pub(super) struct WeightedItem {
    pub item: WorkItem,
    pub bytes: usize,
}

/// Whether the fields are answered as they are generated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answers {
    Wanted,
    Unwanted,
}

/// Hands out work items in order. Walking the fields one by one is the only way to learn which of
/// them reaches a size in bytes.
pub(super) struct WorkQueue<'a> {
    plan: &'a Plan,
    chunk_len: usize,
    answers: Answers,
    small_field_bytes: SizeTable<u64>,
    /// The index of the first field that has not been handed out in full.
    next_field: u64,
    /// The cells and bytes of the fields that have been handed out in full.
    pub cells: u64,
    bytes: u64,
    /// The first row of the next band, if a large field has been begun.
    next_row: Option<u64>,
}

impl<'a> WorkQueue<'a> {
    pub fn new(plan: &'a Plan, chunk_len: usize, answers: Answers) -> Self {
        let small_field_bytes = SizeTable::new(|size| plan.format.field_bytes(size));
        Self {
            plan,
            chunk_len,
            answers,
            small_field_bytes,
            next_field: plan.fields_before,
            cells: 0,
            bytes: 0,
            next_row: None,
        }
    }

    /// The number of fields that have been handed out in full.
    pub fn fields(&self) -> u64 {
        self.next_field - self.plan.fields_before
    }

    pub fn is_finished(&self) -> bool {
        match self.plan.amount {
            Amount::Fields(count) => self.fields() >= count,
            Amount::Bytes(wanted) => {
                let dropped = self.plan.format.bytes_dropped_from_first_field() as u64;
                // Even a size of 0 gets one field.
                self.bytes.saturating_sub(dropped) >= wanted.max(1)
            }
        }
    }

    /// The next work item: enough whole fields to fill a chunk, or a part of one large field.
    pub fn next_item(&mut self) -> WeightedItem {
        let first = self.next_field;
        let mut item_bytes = 0;
        while item_bytes < self.chunk_len && !self.is_finished() {
            let size = self.plan.size(self.next_field);
            let field_bytes = match self.small_field_bytes.get(size) {
                Some(&bytes) => bytes,
                None => self.plan.format.field_bytes(size),
            };
            if field_bytes > self.chunk_len as u64 {
                if item_bytes == 0 {
                    return self.next_item_of_large_field(size);
                }
                break;
            }
            self.finish_field(size, field_bytes);
            item_bytes += field_bytes as usize;
        }
        WeightedItem { item: WorkItem::Fields(first..self.next_field), bytes: item_bytes }
    }

    fn next_item_of_large_field(&mut self, size: Size) -> WeightedItem {
        let starts_field = self.next_row.is_none();
        if starts_field && self.plan.format.positions.is_some() {
            self.next_list(size)
        } else {
            self.next_band(size)
        }
    }

    fn next_list(&mut self, size: Size) -> WeightedItem {
        let item = WorkItem::List(self.next_field);
        match self.answers {
            Answers::Wanted => self.next_row = Some(0),
            // With positions, the amount is always a number of fields, so no bytes need counting.
            Answers::Unwanted => self.finish_field(size, 0),
        }
        let bytes = self.plan.format.field_bytes(size).min(u32::MAX.into());
        WeightedItem { item, bytes: bytes as usize }
    }

    fn next_band(&mut self, size: Size) -> WeightedItem {
        let index = self.next_field;
        let stride = self.plan.format.stride(size.cols);
        let start = self.next_row.unwrap_or(0);
        let end = size.rows.min(start + self.rows_per_item(stride) as u64);
        if end < size.rows {
            self.next_row = Some(end);
        } else {
            self.next_row = None;
            self.finish_field(size, self.plan.format.field_bytes(size));
        }
        let bytes = (end - start) as usize * stride;
        WeightedItem { item: WorkItem::Band { index, rows: start..end }, bytes }
    }

    /// How many rows of a large field make one work item.
    fn rows_per_item(&self, stride: usize) -> usize {
        let rows_in_chunk = self.chunk_len / stride;
        let max_wide_bytes = MAX_WIDE_BAND_BYTES.min(MAX_WIDE_BAND_CHUNKS * self.chunk_len);
        let wide_rows = (max_wide_bytes / stride).clamp(1, WIDE_BAND_ROWS);
        rows_in_chunk.max(wide_rows)
    }

    /// Records that the current field has been handed out in full.
    fn finish_field(&mut self, size: Size, bytes: u64) {
        self.next_field += 1;
        self.cells = self.cells.saturating_add(size.cells());
        self.bytes = self.bytes.saturating_add(bytes);
    }
}
