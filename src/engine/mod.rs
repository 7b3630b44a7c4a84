//! From a batch of fields to the text of their answers. Nothing here does I/O.

mod answer;
mod census;
mod expand;
mod frame;
mod headings;
mod naive;
mod packed;
mod tally;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::batch::Batch;
use crate::pipeline::buffer::Pool;
use crate::simd::SimdLevel;

pub(crate) use answer::{Answer, Joiner};
pub(crate) use census::Census;
pub(crate) use naive::{CellRole, cell_roles};
pub(crate) use packed::{Workspace, spacing};

/// How neighbours are counted. Every engine gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// One bit per cell, summed with the CPU's vector instructions.
    #[default]
    Packed,
    /// The textbook loop over eight bounds-checked neighbours.
    Naive,
}

impl Engine {
    /// Answers every field and band of `batch`, in a buffer from `pool`.
    pub(crate) fn answer(
        self,
        batch: &Batch,
        simd: SimdLevel,
        workspace: &mut Workspace,
        pool: &Pool,
    ) -> Answer {
        let format = batch.format;
        let mut answer = Answer::new(pool.take(), &format.answer);
        if format.answer.needs_expanding() {
            // An engine writes one byte for each cell, so wide glyphs and one-line answers take a
            // second pass.
            let mut rows = Answer::new(pool.take(), &format.answer_rows);
            self.append_answers(batch, simd, workspace, &mut rows);
            expand::expand(batch, rows.text, simd, &mut answer);
        } else {
            self.append_answers(batch, simd, workspace, &mut answer);
        }
        answer
    }

    fn append_answers(
        self,
        batch: &Batch,
        simd: SimdLevel,
        workspace: &mut Workspace,
        answer: &mut Answer,
    ) {
        match self {
            Self::Packed => packed::answer(batch, simd, workspace, answer),
            Self::Naive => naive::answer(batch, answer),
        }
    }
}
