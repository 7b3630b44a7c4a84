//! What one boundary test is to be, and building its fields.

use super::aim::{AnswerAim, InputAim};
use super::padding::{Arrangement, Filler, Padder};
use super::pool::FieldPool;
use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;
use crate::jobs::generate::Random;
use crate::model::field::Size;

/// In an input of the smallest fields, empty and full ones take turns about this many times.
const TURNS: u64 = 1000;

#[derive(Clone, Debug)]
pub(super) enum Blueprint {
    /// An input of `len` bytes, or as near as the format allows, with some bytes at some offsets.
    Aimed { len: u64, in_input: Vec<InputAim>, in_answer: Vec<AnswerAim> },
    /// An input of exactly `len` bytes.
    InputOfLen { len: u64, filler: Filler },
    /// An input whose answer has exactly `len` bytes.
    AnswerOfLen { len: u64, filler: Filler, in_answer: Vec<AnswerAim> },
    /// This many of the smallest fields.
    SmallestFields(u64),
    /// This many of the largest fields.
    LargestFields(u64),
    /// An input of about `len` bytes, less its last few fields. All such tests of one length start
    /// from the same input.
    Shortened { len: u64, dropped_fields: u64 },
    /// One field of this size.
    OneField(Size),
}

impl Blueprint {
    /// Chooses the fields. It is `None` if the format cannot give such an input. The result may be
    /// past the bound on the number of fields.
    pub fn build(&self, pool: &FieldPool, seed: u64) -> Option<FieldSequence> {
        let closing_len = pool.shape.description().closing().len() as u64;
        let arrange = |filler: &Filler, len: u64, steps: &dyn Fn(&mut Padder) -> bool| {
            Arrangement { pool, filler, seed, len, later_fields: 0 }.build(steps)
        };

        match self {
            Self::Aimed { len, in_input, in_answer } => {
                let end = len.checked_sub(closing_len)?;
                arrange(&Filler::Mixed, end, &|padder| {
                    padder.aim_in_answer(in_answer);
                    padder.aim_in_input(in_input);
                    padder.pad_to(TestFile::Input, end);
                    true
                })
            }
            Self::InputOfLen { len, filler } => {
                let end = len.checked_sub(closing_len)?;
                arrange(filler, end, &|padder| padder.pad_to(TestFile::Input, end))
            }
            Self::AnswerOfLen { len, filler, in_answer } => arrange(filler, *len, &|padder| {
                padder.aim_in_answer(in_answer);
                padder.pad_to(TestFile::Answer, *len)
            }),
            Self::SmallestFields(count) => Some(smallest_fields(pool, seed, *count)),
            Self::LargestFields(count) => {
                let mut fields = FieldSequence::new(pool.shape);
                fields.push(&pool.largest, *count);
                Some(fields)
            }
            Self::Shortened { len, dropped_fields } => {
                let whole = Self::Aimed { len: *len, in_input: Vec::new(), in_answer: Vec::new() };
                let fields = whole.build(pool, pool.seed)?;
                let count = fields.field_count().checked_sub(*dropped_fields)?;
                Some(fields.slice(0..count))
            }
            Self::OneField(size) => Some(pool.one_field(seed, *size)),
        }
    }
}

fn smallest_fields(pool: &FieldPool, seed: u64, count: u64) -> FieldSequence {
    let mut random = Random::new(seed);
    let max_repeats = (2 * count / TURNS).max(2) as usize;

    let mut fields = FieldSequence::new(pool.shape);
    let mut missing = count;
    for field in pool.smallest.iter().cycle() {
        if missing == 0 {
            break;
        }
        let repeats = missing.min(random.between(1, max_repeats) as u64);
        fields.push(field, repeats);
        missing -= repeats;
    }
    fields
}
