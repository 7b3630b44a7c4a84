//! The parallel stage of generating: from a work item to its text and its answer.
//!
//! Fields are always painted as rows, so that a seed lays the same mines in every format. The
//! engine answers those rows. If the format has lists of positions, or a whole field on one line,
//! those rows are then rewritten, as `tidy` would do it.

use std::ops::Range;

use bytes::Bytes;

use super::paint::{FIELDS_PER_DRAW, FirstWords, FirstWordsOfFields, paint};
use super::plan::{FieldPlan, Plan};
use super::queue::WorkItem;
use crate::engine::{Answer, Engine, Workspace};
use crate::jobs::header_writer::HeaderWriter;
use crate::jobs::rewrite::{BatchRewriter, RewriteScratch, RewrittenBatch, find_mines};
use crate::model::batch::{Batch, Extent, Run, Slice};
use crate::model::error::{Error, Setting};
use crate::model::field::MAX_POSITIONS;
use crate::model::format::Header;
use crate::pipeline::buffer::{Buffer, Pool};
use crate::simd::{SimdLevel, vectorized};

/// Maximum size of the canvas that a worker keeps between work items. Only very wide rows need
/// more.
const MAX_KEPT_CANVAS_LEN: usize = 1 << 20;

/// Makes the text and the answer of each work item. All the workers share one.
pub(super) struct Producer<'a> {
    plan: &'a Plan,
    simd: SimdLevel,
    /// The engine that answers the fields, if they are answered.
    engine: Option<Engine>,
    /// About how many bytes are painted at once.
    chunk_len: usize,
    pool: Pool,
    form: InputForm,
}

/// How the text of the input comes from the rows that are painted.
enum InputForm {
    /// It is those rows, each field below its header.
    Rows(HeaderWriter),
    /// The rows of each field are joined into one line.
    OneLine(BatchRewriter),
    /// The mines of each field are listed by position.
    Lists(BatchRewriter),
}

/// The memory that a worker reuses from one work item to the next.
#[derive(Default)]
pub(super) struct Scratch {
    canvas: Vec<u8>,
    engine: Workspace,
    rewrite: RewriteScratch,
}

/// The result of one work item.
#[derive(Default)]
pub(super) struct Generated {
    /// The header of a field, if `text` is its first band. It is written before `text`.
    pub header: Vec<u8>,
    pub text: Bytes,
    /// Where each field ends in `text`, if that has been rewritten.
    pub field_ends: Vec<u32>,
    pub answer: Option<Answer>,
}

impl From<RewrittenBatch> for Generated {
    fn from(rewritten: RewrittenBatch) -> Self {
        // The settings allow only sizes that the format holds, and no band is rewritten as a list.
        debug_assert!(rewritten.is_complete());
        Self { text: rewritten.text.freeze(), field_ends: rewritten.field_ends, ..Self::default() }
    }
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

impl<'a> Producer<'a> {
    pub fn new(plan: &'a Plan, simd: SimdLevel, engine: Option<Engine>, chunk_len: usize) -> Self {
        let format = plan.format;
        let form = if format.positions.is_some() {
            InputForm::Lists(BatchRewriter::new(format, simd))
        } else if format.header.is_on_field_line {
            InputForm::OneLine(BatchRewriter::new(format, simd))
        } else {
            InputForm::Rows(HeaderWriter::new(&format.header))
        };
        Self { plan, simd, engine, chunk_len, pool: Pool::default(), form }
    }

    pub fn make(&self, item: WorkItem, scratch: &mut Scratch) -> Result<Generated, Error> {
        let format = self.plan.format;
        let canvas = &mut scratch.canvas;
        let painted = match &item {
            WorkItem::Fields(indices) => self.paint_fields(indices.clone(), canvas),
            WorkItem::Band { index, rows } => self.paint_band(*index, rows.clone(), canvas),
            WorkItem::List(_) => Painted::default(),
        };
        let batch = Batch { format, runs: painted.run.into_iter().collect() };

        let mut generated = match (&self.form, item) {
            (_, WorkItem::List(index)) => self.list_large_field(index, scratch)?,
            // This band is painted only for its answer. An earlier work item has listed its field.
            (InputForm::Lists(_), WorkItem::Band { .. }) => Generated::default(),
            (InputForm::Lists(rewriter) | InputForm::OneLine(rewriter), _) => {
                rewriter.rewrite(&batch, &mut scratch.rewrite).into()
            }
            (InputForm::Rows(_), _) => painted.input,
        };
        if scratch.canvas.len() > MAX_KEPT_CANVAS_LEN {
            scratch.canvas = Vec::new();
        }
        if let Some(engine) = self.engine {
            let answer = engine.answer(&batch, self.simd, &mut scratch.engine, &self.pool);
            generated.answer = Some(answer);
        }
        Ok(generated)
    }

    /// Paints whole fields. Unless they are to be rewritten, each stands below its header.
    fn paint_fields(&self, indices: Range<u64>, canvas: &mut Vec<u8>) -> Painted {
        let format = self.plan.format;
        let first_number = indices.start + 1;
        let mut text = self.pool.take();

        // A `Slice` takes more memory than a tiny field's text, so they are made only if needed.
        let needs_slices = self.engine.is_some() || !matches!(self.form, InputForm::Rows(_));
        let slice_count = if needs_slices { (indices.end - indices.start) as usize } else { 0 };
        let mut slices = Vec::with_capacity(slice_count.next_power_of_two());

        // The whole loop is vectorized, so that the instruction set is not chosen for each field.
        vectorized!(self.simd, simd => {
            for first in indices.clone().step_by(FIELDS_PER_DRAW) {
                let count = (indices.end - first).min(FIELDS_PER_DRAW as u64) as usize;
                // In the last draw, any unused places repeat the first field.
                let mut fields = [self.plan.field(first); FIELDS_PER_DRAW];
                for (field, index) in fields[1..count].iter_mut().zip(first + 1..) {
                    *field = self.plan.field(index);
                }
                let words = FirstWordsOfFields::draw(format.rows, &fields);

                for (index, field) in fields[..count].iter().enumerate() {
                    if let InputForm::Rows(headers) = &self.form {
                        headers.push(field.size, &mut text);
                    }
                    if needs_slices {
                        slices.push(Slice::new(text.len(), field.size));
                    }
                    let rows = 0..field.size.rows;
                    paint(simd, format.rows, field, rows, words.of(index), canvas, &mut text);
                }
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
        vectorized!(self.simd, simd => {
            paint(simd, format.rows, field, rows, FirstWords::default(), canvas, &mut text);
        });
        text
    }

    /// Writes a field that is larger than a chunk as a list of positions.
    fn list_large_field(&self, index: u64, scratch: &mut Scratch) -> Result<Generated, Error> {
        let field = self.plan.field(index);
        let offsets = self.mines_of(index + 1, &field, &mut scratch.canvas)?;

        let mut text = self.pool.take();
        scratch.rewrite.lists.push(self.plan.format, field.size, &offsets, &mut text);
        let field_ends = vec![text.len() as u32];
        Ok(Generated { text: text.freeze(), field_ends, ..Generated::default() })
    }

    /// The offsets of the mines in the rows of `field`, which is painted about a chunk at a time.
    /// It fails if there are more than a list may hold.
    fn mines_of(
        &self,
        number: u64,
        field: &FieldPlan,
        canvas: &mut Vec<u8>,
    ) -> Result<Vec<u64>, Error> {
        let format = self.plan.format;
        let stride = format.stride(field.size.cols);
        let band_rows = format.rows_per_band(field.size.cols, self.chunk_len);
        let mut offsets = Vec::new();
        for band in Extent::whole(number, field.size).bands(band_rows, 0) {
            let start = band.own.start * stride as u64;
            let text = self.paint_rows(field, band.own, canvas);
            find_mines(self.simd, &text, text.len(), format.rows.mine, start, &mut offsets);
            if offsets.len() as u64 > MAX_POSITIONS {
                let message =
                    format!("field {number} would have more than {MAX_POSITIONS} positions");
                return Err(Error::bad_setting(Setting::Density, message));
            }
        }
        Ok(offsets)
    }
}
