//! From a batch of fields to the text of their answers. Nothing here does I/O.

mod census;
mod label;
mod naive;
mod packed;
mod tally;

use std::fmt;

use crate::io::batch::Batch;
use crate::io::buffer::Pool;
use crate::io::simd::SimdLevel;

pub(crate) use census::Census;
pub(crate) use naive::{Role, roles};
pub(crate) use packed::Workspace;
pub(crate) use tally::{Answer, Joiner};

/// How neighbours are counted. Every engine gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
        match self {
            Self::Packed => packed::answer(batch, simd, space, &mut answer),
            Self::Naive => naive::answer(batch, &mut answer),
        }
        answer
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Packed => "packed",
            Self::Naive => "naive",
        })
    }
}
