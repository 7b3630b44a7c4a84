//! A worker's part: from a job to its text and answer.

use bytes::Bytes;
use fearless_simd::Simd;

use super::paint::paint;
use super::plan::{Job, Plan};
use crate::engine::{Answer, Engine, Planes};
use crate::field::Header;
use crate::io::batch::{Batch, Extent, Run, Slice};
use crate::io::buffer::Pool;
use crate::io::simd::{SimdLevel, vectorized};

/// A larger canvas only serves very wide rows, and each worker would hoard one.
const LARGEST_KEPT: usize = 1 << 20;

pub(super) struct Producer<'a> {
    pub plan: &'a Plan,
    pub simd: SimdLevel,
    pub answered: bool,
    pub pool: Pool,
}

#[derive(Default)]
pub(super) struct Scratch {
    canvas: Vec<u8>,
    planes: Planes,
}

pub(super) struct Made {
    /// To write before `text`, for the first band of a field.
    pub header: Option<Header>,
    pub text: Bytes,
    pub answer: Option<Answer>,
}

impl Producer<'_> {
    pub fn make(&self, job: Job, scratch: &mut Scratch) -> Made {
        let (mut made, run) =
            vectorized!(self.simd, simd => self.paint(simd, job, &mut scratch.canvas));
        if scratch.canvas.len() > LARGEST_KEPT {
            scratch.canvas = Vec::new();
        }
        if self.answered {
            let batch = Batch { format: self.plan.format, runs: vec![run] };
            made.answer =
                Some(Engine::Packed.answer(&batch, self.simd, &mut scratch.planes, &self.pool));
        }
        made
    }

    #[inline(always)]
    fn paint<S: Simd>(&self, simd: S, job: Job, canvas: &mut Vec<u8>) -> (Made, Run) {
        let (format, mut text) = (self.plan.format, self.pool.take());
        match job {
            Job::Fields(indices) => {
                let (first, mut slices) = (indices.start + 1, Vec::new());
                for index in indices {
                    let field = self.plan.field(index);
                    text.push(field.size.header().bytes());
                    slices.extend(self.answered.then(|| Slice::new(text.len(), field.size)));
                    paint(simd, format, &field, 0..field.size.rows, canvas, &mut text);
                }
                let text = text.freeze();
                (
                    Made { header: None, text: text.clone(), answer: None },
                    Run::Fields { first, text, slices },
                )
            }
            Job::Band { index, rows } => {
                let field = self.plan.field(index);
                let reach = if self.answered { format.puzzle().reach() as u64 } else { 0 };
                let held = rows.start.saturating_sub(reach)..field.size.rows.min(rows.end + reach);
                let extent =
                    Extent { number: index + 1, size: field.size, held: held.clone(), own: rows };
                let (stride, own) = (format.stride(field.size.cols), extent.own_in_text());
                // With room for all at once, the buffer does not double on its way.
                text.room(extent.rows_in_text() * stride);
                paint(simd, format, &field, held, canvas, &mut text);
                let text = text.freeze();
                let header = extent.starts_field().then(|| field.size.header());
                let made = Made {
                    header,
                    text: text.slice(own.start * stride..own.end * stride),
                    answer: None,
                };
                (made, Run::Band { extent, parts: vec![text] })
            }
        }
    }
}
