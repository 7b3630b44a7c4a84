//! Gathering the rows of a field that crosses chunks, and cutting a large one into bands.

use bytes::Bytes;

use crate::model::batch::{Extent, Run};
use crate::model::field::Size;
use crate::model::format::Description;
use crate::read::options::Tuning;
use crate::read::text::grammar::Grammar;

/// A text that is kept as slices of the buffers that it was read into, to avoid copying it.
#[derive(Default)]
pub(super) struct Rope {
    parts: Vec<Bytes>,
    /// A slice keeps its whole buffer alive, so short ones are copied here instead.
    copied: Vec<u8>,
    shortest_shared: usize,
    parts_len: usize,
}

impl Rope {
    pub fn new(tuning: Tuning) -> Self {
        Self { shortest_shared: (tuning.chunk / 16).max(1), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.parts_len + self.copied.len()
    }

    pub fn push(&mut self, text: Bytes) {
        if text.len() < self.shortest_shared {
            return self.copied.extend_from_slice(&text);
        }
        self.parts_len = self.len() + text.len();
        self.parts = self.take_parts();
        self.parts.push(text);
    }

    fn take_parts(&mut self) -> Vec<Bytes> {
        if !self.copied.is_empty() {
            self.parts.push(std::mem::take(&mut self.copied).into());
        }
        std::mem::take(&mut self.parts)
    }

    pub fn take(&mut self) -> Vec<Bytes> {
        self.parts_len = 0;
        self.take_parts()
    }

    /// Hands out every part, but also keeps the last `len` bytes.
    fn take_but_keep(&mut self, len: usize) -> Vec<Bytes> {
        let mut skip = self.len() - len;
        let parts = self.take();
        for part in &parts {
            self.push(part.slice(skip.min(part.len())..));
            skip = skip.saturating_sub(part.len());
        }
        parts
    }
}

pub struct Assembler {
    format: &'static Description,
    hold: usize,
    /// The field being read. `held` is the rows in the rope, and `own` those not yet in any band.
    open: Option<Extent>,
    rope: Rope,
    pub(super) runs: Vec<Run>,
}

impl Assembler {
    pub(super) fn new(format: &'static Description, tuning: Tuning) -> Self {
        Self { format, hold: tuning.hold, open: None, rope: Rope::new(tuning), runs: Vec::new() }
    }

    /// Adds the text of `count` canonical rows to field `number`.
    pub fn rows(
        &mut self,
        number: u64,
        size: Size,
        text: impl IntoIterator<Item = Bytes>,
        count: u64,
    ) {
        text.into_iter().for_each(|part| self.rope.push(part));
        let open = self.open.get_or_insert_with(|| Extent::whole(number, size).band(0..0, 0));
        (open.held.end, open.own.end) = (open.held.end + count, open.own.end + count);
        if let Some(extent) = self.open.take_if(|open| open.ends_field()) {
            self.runs.push(Run::Band { extent, parts: self.rope.take().into() });
        }
    }

    /// Takes the cells that the grammar has just read, if it has found any for a field of `size`.
    pub(super) fn take_cells(&mut self, size: Option<Size>, grammar: &mut Grammar) {
        let Some(size) = size else { return };
        if self.format.positions.is_some() {
            let offsets = std::mem::take(&mut grammar.mines).offsets.into();
            self.runs.push(Run::Positions { extent: Extent::whole(grammar.fields, size), offsets });
        } else {
            let rows = grammar
                .row
                .chunks(size.cols)
                .map(|row| self.format.rows.write(row, &mut self.rope.copied))
                .count();
            self.rows(grammar.fields, size, [], rows as u64);
        }
    }

    /// All that can be answered now. That depends only on the rows read so far, and not on where
    /// the chunks were cut, so the output before an error is always the same.
    pub fn take(&mut self) -> Vec<Run> {
        if let Some(open) = &mut self.open {
            let (stride, reach) = (self.format.stride(open.size.cols), self.format.reach() as u64);
            let settled = open.held.end.saturating_sub(reach);
            if open.held.end * stride as u64 > self.hold as u64 && settled > open.own.start {
                let extent = Extent { own: open.own.start..settled, ..open.clone() };
                (open.own.start, open.held.start) = (settled, settled.saturating_sub(reach));
                let parts = self.rope.take_but_keep(open.rows_in_text() * stride).into();
                self.runs.push(Run::Band { extent, parts });
            }
        }
        std::mem::take(&mut self.runs)
    }
}
