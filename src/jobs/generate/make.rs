//! The parallel stage of generating: from a work item to its text and its answer.
//!
//! Fields are always painted as rows, so that a seed lays the same mines in every format. The
//! engine answers those rows. If the format has lists of positions, or a whole field on one line,
//! its text is then derived from rows.

use std::ops::Range;

use bytes::Bytes;

use super::paint::paint;
use super::plan::{FieldPlan, Plan};
use super::queue::WorkItem;
use crate::engine::{Answer, Engine, Workspace};
use crate::model::batch::{Batch, Extent, Run, Slice};
use crate::model::error::{Error, Setting};
use crate::model::field::MAX_POSITIONS;
use crate::model::format::{Header, PositionFormat};
use crate::pipeline::buffer::{Buffer, Pool};
use crate::simd::{SimdLevel, vectorized};

/// Maximum size of the canvas that a worker keeps between work items. Only very wide rows need
/// more.
const MAX_KEPT_CANVAS_LEN: usize = 1 << 20;

/// Makes the text and the answer of each work item. All the workers share one.
pub(super) struct Producer<'a> {
    pub plan: &'a Plan,
    pub simd: SimdLevel,
    /// The engine that answers the fields, if they are answered.
    pub engine: Option<Engine>,
    /// About how many bytes are painted at once.
    pub chunk_len: usize,
    pub pool: Pool,
}

/// The memory that a worker reuses from one work item to the next.
#[derive(Default)]
pub(super) struct Scratch {
    canvas: Vec<u8>,
    engine: Workspace,
}

/// The result of one work item.
#[derive(Default)]
pub(super) struct Generated {
    /// The header of a field, if `text` is its first band. It is written before `text`.
    pub header: Vec<u8>,
    pub text: Bytes,
    /// Where each field ends in `text`, if that holds lists of positions.
    pub field_ends: Vec<usize>,
    pub answer: Option<Answer>,
}

/// The rows of one work item, both as text to write and as a run to answer. The two share their
/// memory.
#[derive(Default)]
struct Painted {
    /// The rows as the input has them, if its format has plain rows.
    input: Generated,
    /// The rows as an engine takes them.
    run: Option<Run>,
}

impl Producer<'_> {
    pub fn make(&self, item: WorkItem, scratch: &mut Scratch) -> Result<Generated, Error> {
        let format = self.plan.format;
        let canvas = &mut scratch.canvas;
        let painted = match &item {
            WorkItem::Fields(indices) => self.paint_fields(indices.clone(), canvas),
            WorkItem::Band { index, rows } => self.paint_band(*index, rows.clone(), canvas),
            WorkItem::List(_) => Painted::default(),
        };
        let mut generated = painted.input;
        let batch = Batch { format, runs: painted.run.into_iter().collect() };

        if let Some(positions) = &format.positions {
            generated = self.write_lists(listed_fields(item), positions, canvas)?;
        }
        if canvas.len() > MAX_KEPT_CANVAS_LEN {
            *canvas = Vec::new();
        }
        if format.header.is_on_field_line {
            generated = Generated { text: one_line_text(&batch).into(), ..Generated::default() };
        }
        if let Some(engine) = self.engine {
            let answer = engine.answer(&batch, self.simd, &mut scratch.engine, &self.pool);
            generated.answer = Some(answer);
        }
        Ok(generated)
    }

    /// Paints whole fields, each below its header.
    fn paint_fields(&self, indices: Range<u64>, canvas: &mut Vec<u8>) -> Painted {
        let format = self.plan.format;
        if format.positions.is_some() && self.engine.is_none() {
            // Neither the input nor an answer needs these rows.
            return Painted::default();
        }
        let first_number = indices.start + 1;
        let mut text = self.pool.take();
        let mut header = Vec::new();

        // A `Slice` takes more memory than a tiny field's text, so they are made only if needed.
        let needs_slices = self.engine.is_some() || format.header.is_on_field_line;
        let slice_count = if needs_slices { (indices.end - indices.start) as usize } else { 0 };
        let mut slices = Vec::with_capacity(slice_count.next_power_of_two());

        // The whole loop is vectorized, so that the instruction set is not chosen for each field.
        vectorized!(self.simd, simd => {
            for index in indices {
                let field = self.plan.field(index);
                header.clear();
                format.header.write(Header { size: field.size, mines: 0 }, &mut header);
                text.push(&header);
                if needs_slices {
                    slices.push(Slice::new(text.len(), field.size));
                }
                paint(simd, format.rows, &field, 0..field.size.rows, canvas, &mut text);
            }
        });

        let text = text.freeze();
        Painted {
            input: Generated { text: text.clone(), ..Generated::default() },
            run: Some(Run::Fields { first: first_number, text, slices, marks: None }),
        }
    }

    /// Paints some rows of one field. If they are answered, it also paints the rows within reach.
    fn paint_band(&self, index: u64, rows: Range<u64>, canvas: &mut Vec<u8>) -> Painted {
        let format = self.plan.format;
        let field = self.plan.field(index);
        let reach = if self.engine.is_some() { format.reach() } else { 0 };
        let extent = Extent::whole(index + 1, field.size).band(rows, reach);
        let held_text = self.paint_rows(&field, extent.held.clone(), canvas).freeze();

        let stride = format.stride(field.size.cols);
        let own_rows = extent.own_in_text();
        let own_text = held_text.slice(own_rows.start * stride..own_rows.end * stride);
        let mut input = Generated { text: own_text, ..Generated::default() };
        if extent.starts_field() {
            format.header.write(Header { size: field.size, mines: 0 }, &mut input.header);
        }
        Painted { input, run: Some(Run::Band { extent, parts: [held_text].into() }) }
    }

    /// The canonical text of some rows of `field`.
    pub fn paint_rows(&self, field: &FieldPlan, rows: Range<u64>, canvas: &mut Vec<u8>) -> Buffer {
        let format = self.plan.format;
        let mut text = self.pool.take();
        text.reserve((rows.end - rows.start) as usize * format.stride(field.size.cols));
        vectorized!(self.simd, simd => paint(simd, format.rows, field, rows, canvas, &mut text));
        text
    }

    /// Writes fields as lists of the positions of their mines.
    fn write_lists(
        &self,
        indices: Range<u64>,
        positions: &PositionFormat,
        canvas: &mut Vec<u8>,
    ) -> Result<Generated, Error> {
        let mut text = Vec::new();
        let mut field_ends = Vec::new();
        let mut offsets = Vec::new();
        for index in indices {
            let field = self.plan.field(index);
            self.find_mines(&field, index + 1, canvas, &mut offsets)?;

            let header = Header { size: field.size, mines: offsets.len() as u64 };
            self.plan.format.header.write(header, &mut text);
            positions.write_all(&offsets, field.size.cols, &mut text);
            field_ends.push(text.len());
        }
        Ok(Generated { text: text.into(), field_ends, ..Generated::default() })
    }

    /// Replaces `offsets` by those of the mines in the rows of `field`. It paints about a chunk of
    /// rows at a time. The field's `number` is for the error if there are too many mines.
    fn find_mines(
        &self,
        field: &FieldPlan,
        number: u64,
        canvas: &mut Vec<u8>,
        offsets: &mut Vec<u64>,
    ) -> Result<(), Error> {
        let format = self.plan.format;
        let stride = format.stride(field.size.cols);
        let rows_per_band = (self.chunk_len / stride).max(1);
        offsets.clear();
        for first_row in (0..field.size.rows).step_by(rows_per_band) {
            let end_row = field.size.rows.min(first_row + rows_per_band as u64);
            let band = self.paint_rows(field, first_row..end_row, canvas);
            let band_offset = first_row * stride as u64;
            let mines = memchr::memchr_iter(format.rows.mine, &band);
            offsets.extend(mines.map(|offset| band_offset + offset as u64));

            if offsets.len() as u64 > MAX_POSITIONS {
                let message =
                    format!("field {number} would have more than {MAX_POSITIONS} positions");
                return Err(Error::bad_setting(Setting::Density, message));
            }
        }
        Ok(())
    }
}

/// The indices of the fields whose positions `item` lists, in a format that has positions.
fn listed_fields(item: WorkItem) -> Range<u64> {
    match item {
        WorkItem::Fields(indices) => indices,
        WorkItem::List(index) => index..index + 1,
        // A band is painted only for its answer. An earlier work item has listed its field.
        WorkItem::Band { .. } => 0..0,
    }
}

/// The text of a batch, in a format that has each field on one line.
fn one_line_text(batch: &Batch) -> Vec<u8> {
    let format = batch.format;
    let mut text = Vec::new();
    for piece in batch.pieces() {
        let extent = &piece.extent;
        if extent.starts_field() {
            format.header.write(Header { size: extent.size, mines: 0 }, &mut text);
        }
        // Generated rows lie in one stretch, so the line is ended only once.
        for rows in piece.own_rows() {
            format.write_rows(rows, extent.ends_field(), &mut text);
        }
    }
    text
}
