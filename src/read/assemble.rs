//! Gathering the rows of a field that crosses chunks, and cutting a large one into bands.

use bytes::{Bytes, BytesMut};

use crate::field::Size;
use crate::format::Format;
use crate::io::batch::{Extent, Run};

/// How the input is cut up. Tests make these tiny, to put a seam on every byte.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The bytes that a worker reads at a time.
    pub chunk: usize,
    /// A field up to this many bytes is answered whole or not at all.
    pub hold: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { chunk: 256 << 10, hold: 1 << 20 }
    }
}

/// Whole rows, in slices of the buffers that they were read into.
struct Rope {
    parts: Vec<Bytes>,
    /// A slice keeps its whole buffer alive, so short ones are copied here instead.
    copied: BytesMut,
    shortest_shared: usize,
}

impl Rope {
    fn push(&mut self, rows: Bytes) {
        if rows.len() < self.shortest_shared {
            self.copied.extend_from_slice(&rows);
        } else {
            self.seal();
            self.parts.push(rows);
        }
    }

    fn seal(&mut self) {
        if !self.copied.is_empty() {
            self.parts.push(std::mem::take(&mut self.copied).freeze());
        }
    }

    /// Hands out every part, and keeps the last `keep` bytes too.
    fn cut(&mut self, keep: usize) -> Vec<Bytes> {
        self.seal();
        let parts = std::mem::take(&mut self.parts);
        let mut skip = parts.iter().map(Bytes::len).sum::<usize>() - keep;
        for part in &parts {
            if skip < part.len() {
                self.push(part.slice(skip..));
            }
            skip = skip.saturating_sub(part.len());
        }
        parts
    }
}

pub(super) struct Assembler {
    format: Format,
    hold: usize,
    /// The open field. `held` is the rows in the rope, and `own` those not yet in any band.
    open: Option<Extent>,
    rope: Rope,
    runs: Vec<Run>,
}

impl Assembler {
    pub fn new(format: Format, tuning: Tuning) -> Self {
        let rope =
            Rope { parts: Vec::new(), copied: BytesMut::new(), shortest_shared: tuning.chunk / 16 };
        Self { format, hold: tuning.hold, open: None, rope, runs: Vec::new() }
    }

    pub fn begin(&mut self, number: u64, size: Size) {
        self.open = Some(Extent { number, size, held: 0..0, own: 0..0 });
    }

    /// Adds `count` canonical rows to the open field.
    pub fn rows(&mut self, text: Bytes, count: u64) {
        let Some(open) = &mut self.open else { return };
        self.rope.push(text);
        open.held.end += count;
        open.own.end += count;
        if let Some(extent) = self.open.take_if(|open| open.ends_field()) {
            self.runs.push(Run::Band { extent, parts: self.rope.cut(0) });
        }
    }

    pub fn push(&mut self, run: Run) {
        self.runs.push(run);
    }

    /// All that can be answered now. That depends only on the rows read so far, not on where the
    /// seams fell, so the output before an error is always the same.
    pub fn take(&mut self) -> Vec<Run> {
        if let Some(open) = &mut self.open {
            let stride = self.format.stride(open.size.cols);
            let reach = self.format.puzzle().reach() as u64;
            let settled = open.held.end.saturating_sub(reach);
            if open.held.end * stride as u64 > self.hold as u64 && settled > open.own.start {
                let extent = Extent { own: open.own.start..settled, ..open.clone() };
                open.own.start = settled;
                open.held.start = settled.saturating_sub(reach);
                self.runs
                    .push(Run::Band { extent, parts: self.rope.cut(open.rows_in_text() * stride) });
            }
        }
        std::mem::take(&mut self.runs)
    }
}
