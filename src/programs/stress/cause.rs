//! Finding the offset or the count that a failure depends on, by experiment.
//!
//! The *suspect* fields, at which the program goes wrong, are kept. The fields before them are
//! replaced by padding that keeps one measure and changes the others: their number, their length in
//! the input, or their length in the answer. The failure depends on a measure if it stays whenever
//! that is kept, and goes when it is changed.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::landmark::Landmark;
use super::reruns::{Reruns, Stop};
use super::trial::Trial;
use crate::bugs::boundaries::{FieldPool, Filler, MAX_THREADS};
use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;

/// An input is *long* if it or its answer has this many bytes, which is half the smallest buffer.
const MIN_LONG_LEN: u64 = 2048;
/// The suspects are the field that goes wrong and the one before it, whose end may be at fault.
const SUSPECTS: u64 = 2;
/// With fewer fields than this, an input is small enough to speak for itself.
const MIN_FIELDS_FOR_COUNT: u64 = 8;
/// A count must decide the verdict with the offsets moved in this many ways.
const MOVES: u64 = 5;
/// The large fields of the padding take at most this many bytes.
const MAX_PADDING_FIELD_BYTES: u64 = 16 << 10;

/// What a failure depends on.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// It fails with this many fields, and passes with one fewer.
    Count(u64),
    /// It fails whenever the number of fields leaves `remainder` when it is divided by `divisor`.
    Remainder {
        divisor: u64,
        remainder: u64,
    },
    Offset(Landmark),
}

/// Whether `fields` are long enough to reach the end of a buffer.
pub(crate) fn is_long(fields: &FieldSequence) -> bool {
    fields.len(TestFile::Input).max(fields.len(TestFile::Answer)) >= MIN_LONG_LEN
}

/// Looks for the cause of the smallest failure. If there is one, that input is made as plain as the
/// cause allows.
pub(super) fn find_cause(reruns: &mut Reruns) -> Result<Option<Cause>, Stop> {
    let shape = reruns.smallest.shape;
    if shape.is_single_case() {
        return Ok(None);
    }
    let Some(pool) = FieldPool::new(shape, 0, MAX_PADDING_FIELD_BYTES) else { return Ok(None) };
    let mut experiments = Experiments { reruns, pool };

    if let Some(cause) = experiments.remainder()? {
        return Ok(Some(cause));
    }
    if let Some(cause) = experiments.count()? {
        return Ok(Some(cause));
    }
    experiments.offset()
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

    /// Adds fields at the end, to see whether the failure comes and goes in a cycle.
    fn remainder(&mut self) -> Result<Option<Cause>, Stop> {
        let count = self.field_count();
        if count < MIN_FIELDS_FOR_COUNT {
            return Ok(None);
        }
        let original = self.reruns.smallest.clone();
        // Fields of one length would move every offset in a cycle too.
        let assorted = self.pool.large.clone();
        let with_more = |added: u64| {
            let mut longer = original.clone();
            for field in assorted.iter().rev().cycle().take(added as usize) {
                longer.push(field, 1);
            }
            longer
        };

        for divisor in 2..=MAX_THREADS {
            let is_cycle = self.passes(&with_more(divisor - 1))?
                && self.fails(&with_more(divisor))?
                && self.passes(&with_more(2 * divisor - 1))?
                && self.fails(&with_more(2 * divisor))?
                && self.passes(&with_more(3 * divisor - 1))?
                && self.fails(&with_more(3 * divisor))?;
            if is_cycle {
                return Ok(Some(Cause::Remainder { divisor, remainder: count % divisor }));
            }
        }
        Ok(None)
    }

    /// Makes the earlier fields as small as can be, and then moves every offset.
    fn count(&mut self) -> Result<Option<Cause>, Stop> {
        let count = self.field_count();
        if count < MIN_FIELDS_FOR_COUNT {
            return Ok(None);
        }
        let last = self.reruns.smallest.slice(count - 1..count);
        let assorted = self.pool.large.clone();
        let smallest = Arc::clone(&self.pool.smallest[0]);
        // The first few fields are larger ones, which moves every offset.
        let padded = |larger_count: u64, total_count: u64| {
            let mut padding = FieldSequence::new(last.shape);
            for field in assorted.iter().rev().cycle().take(larger_count as usize) {
                padding.push(field, 1);
            }
            padding.push(&smallest, total_count - larger_count - 1);
            padding.followed_by(&last)
        };

        for larger_count in 0..MOVES {
            if !(self.fails(&padded(larger_count, count))?
                && self.passes(&padded(larger_count, count - 1))?)
            {
                return Ok(None);
            }
        }
        let plain = padded(0, count);
        let mut plainest = FieldSequence::new(plain.shape);
        plainest.push(&self.pool.smallest[0], count);
        if !self.reruns.try_smaller(plainest)? {
            self.reruns.try_smaller(plain)?;
        }
        Ok(Some(Cause::Count(count)))
    }

    /// Tries the last fields as the suspects, and then those where the output goes wrong.
    fn offset(&mut self) -> Result<Option<Cause>, Stop> {
        if !is_long(&self.reruns.smallest) {
            return Ok(None);
        }
        let count = self.field_count();
        let mut ends = vec![count];
        ends.extend(self.reruns.wrong_field().filter(|&field| field < count));

        for end in ends {
            // At least one field must come before the suspects, for padding to take its place.
            let max_suspects = SUSPECTS.min(end.saturating_sub(1));
            for suspect_count in 1..=max_suspects {
                if let Some(landmark) = self.offset_of(end - suspect_count..end)? {
                    return Ok(Some(Cause::Offset(landmark)));
                }
                // A trial that has shrunk the input has also renumbered its fields.
                if self.field_count() != count {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }

    /// An input and its answer grow together, so a failure past some length may seem to depend on
    /// both. The file that has the likelier offset among the `suspects` is therefore tried first.
    fn offset_of(&mut self, suspects: Range<u64>) -> Result<Option<Landmark>, Stop> {
        let original = self.reruns.smallest.clone();
        let are_last = suspects.end == original.field_count();
        let mut trials = Trial::all(&original, &suspects);
        trials.sort_by_key(|trial| Reverse(trial.landmark_in(&original).map(|mark| mark.merit())));

        for trial in trials {
            let Some(filler) = self.plainest_failing_filler(&trial)? else { continue };
            if let Some(plain) = trial.padded(&self.pool, &filler, trial.offset) {
                self.reruns.try_smaller(plain)?;
            }
            let landmark = trial.landmark_in(&self.reruns.smallest);
            if are_last && !landmark.is_some_and(|landmark| landmark.is_exact()) {
                self.slide_back(&trial, &filler)?;
            }
            self.clear_cells(&trial)?;

            // Padding keeps the offsets of the later fields too. So where there are any, only an
            // offset that stands out shows that the suspects are the ones at fault.
            let landmark = trial.landmark_in(&self.reruns.smallest);
            return Ok(landmark.filter(|landmark| are_last || landmark.stands_out()));
        }
        Ok(None)
    }

    /// If the failure depends on the offset of `trial`, returns the filler to pad it with.
    fn plainest_failing_filler(&mut self, trial: &Trial) -> Result<Option<Filler>, Stop> {
        let large = Filler::Only(Arc::clone(&self.pool.largest));
        // The smallest fields could be more than the problem allows.
        let is_bounded = self.reruns.smallest.shape.max_fields.is_some();
        let small = if is_bounded {
            Filler::Mixed
        } else {
            Filler::Only(Arc::clone(&self.pool.smallest[0]))
        };

        let Some(with_large) = trial.padded(&self.pool, &large, trial.offset) else {
            return Ok(None);
        };
        let Some(with_small) = trial.padded(&self.pool, &small, trial.offset) else {
            return Ok(None);
        };
        if !(self.fails(&with_large)?
            && self.fails(&with_small)?
            && self.passes_if_moved(trial, &large)?)
        {
            return Ok(None);
        }

        let is_large_longer = with_large.len(TestFile::Input) > with_small.len(TestFile::Input);
        Ok(Some(if is_large_longer { small } else { large }))
    }

    fn passes_if_moved(&mut self, trial: &Trial, filler: &Filler) -> Result<bool, Stop> {
        for moved in trial.moved_back(&self.pool, filler) {
            if self.passes(&moved)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves the suspects back for as long as they fail, by a binary search. That leaves one of
    /// their edges at the offset that matters.
    fn slide_back(&mut self, trial: &Trial, filler: &Filler) -> Result<(), Stop> {
        let mut failing = trial.offset;
        let mut passing = trial.earlier_offset();
        while passing + 1 < failing {
            let offset = passing.midpoint(failing);
            let has_failed = match trial.padded(&self.pool, filler, offset) {
                Some(fields) => self.reruns.try_smaller(fields)?,
                None => false,
            };
            if has_failed {
                failing = offset;
            } else {
                passing = offset;
            }
        }
        Ok(())
    }

    /// Clears all the cells, or else those of the padding, if that keeps the failure and moves no
    /// offset.
    fn clear_cells(&mut self, trial: &Trial) -> Result<(), Stop> {
        let current = self.reruns.smallest.clone();
        let padding = current.slice(0..trial.first_suspect_in(&current));
        for cleared in [current.cleared(), padding.cleared().followed_by(&trial.kept)] {
            let has_same_len = |file| cleared.len(file) == current.len(file);
            let keeps_offsets = has_same_len(TestFile::Input) && has_same_len(TestFile::Answer);
            if keeps_offsets && self.reruns.try_smaller(cleared)? {
                break;
            }
        }
        Ok(())
    }
}
