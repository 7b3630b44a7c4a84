//! From a batch of fields to the text of their answers. Nothing here does I/O.

mod census;
mod label;
mod naive;
mod packed;
mod tally;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::batch::Batch;
use crate::pipeline::buffer::Pool;
use crate::simd::SimdLevel;

pub(crate) use census::Census;
pub(crate) use naive::{Role, roles};
pub(crate) use packed::Workspace;
pub(crate) use tally::{Answer, Joiner};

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
    pub(crate) fn answer(
        self,
        batch: &Batch,
        simd: SimdLevel,
        space: &mut Workspace,
        pool: &Pool,
    ) -> Answer {
        let mut answer = Answer::new(pool.take(), &batch.format.answer);
        let mut fill = |answer: &mut Answer| match self {
            Self::Packed => packed::answer(batch, simd, space, answer),
            Self::Naive => naive::answer(batch, answer),
        };
        if batch.format.answer.needs_expanding() {
            let mut rows = Answer::new(pool.take(), &batch.format.answer_rows);
            fill(&mut rows);
            answer.push_expanded(batch, rows.text());
        } else {
            fill(&mut answer);
        }
        answer
    }
}
