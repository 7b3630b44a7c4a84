//! Finding the offset or the count that a failure depends on, by experiment.
//!
//! Each experiment runs the program on inputs that keep one measure of the failing input and change
//! the others. The failure depends on a measure if it stays whenever that is kept, and goes when it
//! is changed.

mod count;
pub(crate) mod landmark;
mod length;
mod offset;
mod one_field;
mod trial;

use std::sync::Arc;

use self::landmark::Landmark;
use super::reruns::{Reruns, Stop};
use crate::bugs::boundaries::{FieldPool, Filler};
use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;

/// An input is *long* if it or its answer has this many bytes, which is half the smallest buffer.
const MIN_LONG_LEN: u64 = 2048;
/// With fewer fields than this, an input is small enough to speak for itself.
const MIN_FIELDS_FOR_COUNT: u64 = 8;
/// The large fields of the padding take at most this many bytes.
const MAX_PADDING_FIELD_BYTES: u64 = 16 << 10;

/// What a failure depends on.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// It fails with this many fields, and passes with one fewer.
    Count(u64),
    /// An input of about this length fails if its number of fields leaves one of `remainders` when
    /// it is divided by `divisor`.
    Remainder {
        divisor: u64,
        remainders: Vec<u64>,
    },
    Offset(Landmark),
    /// The last field fails at this offset, and wherever it lies later.
    OffsetOrLater(Landmark),
    /// It starts to fail when `file` has about `len` bytes, whatever the fields are.
    Length {
        file: TestFile,
        len: u64,
        /// An offset just before that, at which a buffer may end.
        round_offset: Option<u64>,
    },
}

/// Whether `fields` are long enough to reach the end of a buffer.
pub(crate) fn is_long(fields: &FieldSequence) -> bool {
    fields.len(TestFile::Input).max(fields.len(TestFile::Answer)) >= MIN_LONG_LEN
}

/// Looks for the cause of the smallest failure. If there is one, that input is made as plain as the
/// cause allows.
pub(super) fn find_cause(reruns: &mut Reruns) -> Result<Option<Cause>, Stop> {
    let shape = reruns.smallest.shape;
    let Some(pool) = FieldPool::new(shape, 0, MAX_PADDING_FIELD_BYTES) else { return Ok(None) };
    let mut experiments = Experiments { reruns, pool };
    if experiments.field_count() == 1 {
        return experiments.offset_in_one_field();
    }

    // The cheap and exact ones come first.
    let in_order = [
        Experiments::remainder,
        Experiments::count,
        Experiments::offset_at_failure,
        Experiments::length,
        Experiments::offset_in_earlier_field,
    ];
    for experiment in in_order {
        if let Some(cause) = experiment(&mut experiments)? {
            return Ok(Some(cause));
        }
    }
    Ok(None)
}

struct Experiments<'a, 'reruns, 'callback> {
    reruns: &'a mut Reruns<'reruns, 'callback>,
    pool: FieldPool,
}

impl Experiments<'_, '_, '_> {
    fn field_count(&self) -> u64 {
        self.reruns.smallest.field_count()
    }

    /// Whether `fields` are a valid input on which the program fails.
    fn fails(&mut self, fields: &FieldSequence) -> Result<bool, Stop> {
        Ok(fields.has_allowed_count() && self.reruns.fails(fields)?)
    }

    /// Whether `fields` are a valid input on which the program passes.
    fn passes(&mut self, fields: &FieldSequence) -> Result<bool, Stop> {
        Ok(fields.has_allowed_count() && !self.reruns.fails(fields)?)
    }

    fn large_filler(&self) -> Filler {
        Filler::Only(Arc::clone(&self.pool.largest))
    }

    /// The smallest fields, unless they could be more than the problem allows.
    fn small_filler(&self) -> Filler {
        if self.reruns.smallest.shape.max_fields.is_some() {
            return Filler::Mixed;
        }
        Filler::Only(Arc::clone(&self.pool.smallest[0]))
    }
}
