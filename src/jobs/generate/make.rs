//! The parallel stage of generating: from a job to its text and answer.

use std::ops::Range;

use bytes::Bytes;

use super::paint::paint;
use super::plan::{FieldPlan, Job, Plan};
use crate::engine::{Answer, Engine, Workspace};
use crate::model::batch::{Batch, Extent, Run, Slice};
use crate::model::error::{Error, Setting};
use crate::model::field::MAX_POSITIONS;
use crate::model::format::{Header, PositionFormat};
use crate::pipeline::buffer::{Buffer, Pool};
use crate::simd::{SimdLevel, vectorized};

/// A larger canvas is only needed for very wide rows, so workers do not keep one.
const LARGEST_KEPT: usize = 1 << 20;

pub(super) struct Producer<'a> {
    pub plan: &'a Plan,
    pub simd: SimdLevel,
    /// The engine that answers the fields, if they are answered.
    pub engine: Option<Engine>,
    pub chunk: usize,
    pub pool: Pool,
}

#[derive(Default)]
pub(super) struct Scratch {
    canvas: Vec<u8>,
    engine: Workspace,
}

#[derive(Default)]
pub(super) struct Made {
    /// This goes before `text`, for the first band of a field.
    pub header: Vec<u8>,
    pub text: Bytes,
    /// Where each field ends in `text`, if it holds positions.
    pub field_ends: Vec<usize>,
    pub answer: Option<Answer>,
}

/// The text of a batch, in a format that has each field on one line.
fn on_one_line(batch: &Batch) -> Vec<u8> {
    let mut text = Vec::new();
    for piece in batch.pieces() {
        if piece.extent.starts_field() {
            batch.format.header.write(Header { size: piece.extent.size, mines: 0 }, &mut text);
        }
        // Generated rows are in one stretch.
        piece
            .own_rows()
            .for_each(|rows| batch.format.write_rows(rows, piece.extent.ends_field(), &mut text));
    }
    text
}

impl Producer<'_> {
    pub fn make(&self, job: Job, scratch: &mut Scratch) -> Result<Made, Error> {
        let (format, canvas) = (self.plan.format, &mut scratch.canvas);
        let (listed, (mut made, run)) = match job {
            Job::Fields(indices) => (indices.clone(), self.fields(indices, canvas)),
            Job::Band { index, rows } => (0..0, self.band(index, rows, canvas)),
            Job::List(index) => (index..index + 1, Default::default()),
        };
        if let Some(positions) = &format.positions {
            made = self.lists(listed, positions, canvas)?;
        }
        if canvas.len() > LARGEST_KEPT {
            *canvas = Vec::new();
        }
        let batch = Batch { format, runs: run.into_iter().collect() };
        if format.header.is_on_field_line {
            made = Made { text: on_one_line(&batch).into(), ..Made::default() };
        }
        if let Some(engine) = self.engine {
            made.answer = Some(engine.answer(&batch, self.simd, &mut scratch.engine, &self.pool));
        }
        Ok(made)
    }

    fn fields(&self, indices: Range<u64>, canvas: &mut Vec<u8>) -> (Made, Option<Run>) {
        let (format, first) = (self.plan.format, indices.start + 1);
        if format.positions.is_some() && self.engine.is_none() {
            return Default::default();
        }
        let (mut text, mut header) = (self.pool.take(), Vec::new());

        let has_slices = self.engine.is_some() || format.header.is_on_field_line;
        let count = if has_slices { (indices.end - indices.start) as usize } else { 0 };
        let mut slices = Vec::with_capacity(count.next_power_of_two());
        vectorized!(self.simd, simd => for index in indices {
            let field = self.plan.field(index);
            header.clear();
            format.header.write(Header { size: field.size, mines: 0 }, &mut header);
            text.push(&header);
            slices.extend(has_slices.then(|| Slice::new(text.len(), field.size)));
            paint(simd, format.rows, &field, 0..field.size.rows, canvas, &mut text);
        });
        let text = text.freeze();
        (
            Made { text: text.clone(), ..Made::default() },
            Some(Run::Fields { first, text, slices, marks: None }),
        )
    }

    pub fn rows(&self, field: &FieldPlan, rows: Range<u64>, canvas: &mut Vec<u8>) -> Buffer {
        let (format, mut text) = (self.plan.format, self.pool.take());
        text.reserve((rows.end - rows.start) as usize * format.stride(field.size.cols));
        vectorized!(self.simd, simd => paint(simd, format.rows, field, rows, canvas, &mut text));
        text
    }

    fn band(&self, index: u64, rows: Range<u64>, canvas: &mut Vec<u8>) -> (Made, Option<Run>) {
        let (format, field) = (self.plan.format, self.plan.field(index));
        let reach = if self.engine.is_some() { format.reach() } else { 0 };
        let extent = Extent::whole(index + 1, field.size).band(rows, reach);
        let text = self.rows(&field, extent.held.clone(), canvas).freeze();
        let (stride, own) = (format.stride(field.size.cols), extent.own_in_text());
        let mut made =
            Made { text: text.slice(own.start * stride..own.end * stride), ..Made::default() };
        if extent.starts_field() {
            format.header.write(Header { size: field.size, mines: 0 }, &mut made.header);
        }
        (made, Some(Run::Band { extent, parts: [text].into() }))
    }

    /// Fields as positions. They are found in the same rows that any other format would get.
    fn lists(
        &self,
        indices: Range<u64>,
        positions: &PositionFormat,
        canvas: &mut Vec<u8>,
    ) -> Result<Made, Error> {
        let (format, mut text, mut field_ends, mut offsets) =
            (self.plan.format, Vec::new(), Vec::new(), Vec::new());
        for index in indices {
            let field = self.plan.field(index);
            let (size, stride) = (field.size, format.stride(field.size.cols));
            let band = (self.chunk / stride).max(1);
            offsets.clear();
            for row in (0..size.rows).step_by(band) {
                let rows = self.rows(&field, row..size.rows.min(row + band as u64), canvas);
                offsets.extend(
                    memchr::memchr_iter(format.rows.mine, &rows)
                        .map(|at| row * stride as u64 + at as u64),
                );
                if offsets.len() as u64 > MAX_POSITIONS {
                    let message = format!(
                        "field {} would have more than {MAX_POSITIONS} positions",
                        index + 1
                    );
                    return Err(Error::bad_setting(Setting::Density, message));
                }
            }
            format.header.write(Header { size, mines: offsets.len() as u64 }, &mut text);
            positions.write_all(&offsets, size.cols, &mut text);
            field_ends.push(text.len());
        }
        Ok(Made { text: text.into(), field_ends, ..Made::default() })
    }
}
