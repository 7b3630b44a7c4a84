//! Whether a failure depends on the number of fields.

use std::sync::Arc;

use super::{Cause, Experiments, MIN_FIELDS_FOR_COUNT};
use crate::bugs::boundaries::MAX_THREADS;
use crate::bugs::sequence::FieldSequence;
use crate::programs::stress::reruns::Stop;

/// A count must decide the verdict with the offsets moved in this many ways.
const MOVES: u64 = 5;
/// A cycle of verdicts must be seen this many times.
const CYCLES: usize = 3;

impl Experiments<'_, '_, '_> {
    /// Adds fields at the end, to see whether the failure comes and goes in a cycle.
    pub(super) fn remainder(&mut self) -> Result<Option<Cause>, Stop> {
        let count = self.field_count();
        if count < MIN_FIELDS_FOR_COUNT {
            return Ok(None);
        }

        // Whether the program fails with each number of added fields, from 0.
        let mut failures = vec![true];
        for divisor in 2..=MAX_THREADS as usize {
            if !self.has_cycle(&mut failures, divisor)? {
                continue;
            }
            let failing = (0..divisor).filter(|&added| failures[added]);
            let divisor = divisor as u64;
            let mut remainders: Vec<u64> =
                failing.map(|added| (count + added as u64) % divisor).collect();
            remainders.sort_unstable();
            return Ok(Some(Cause::Remainder { divisor, remainders }));
        }
        Ok(None)
    }

    /// Whether the verdicts vary, and repeat after every `period` added fields. It adds to
    /// `failures` only as far as it needs to.
    fn has_cycle(&mut self, failures: &mut Vec<bool>, period: usize) -> Result<bool, Stop> {
        for added in 1..=CYCLES * period {
            if added == failures.len() {
                let longer = self.with_more_fields(added);
                if !longer.has_allowed_count() {
                    return Ok(false);
                }
                failures.push(self.fails(&longer)?);
            }
            if added >= period {
                let varies = failures[..period].contains(&false);
                if !varies || failures[added] != failures[added - period] {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn with_more_fields(&self, added: usize) -> FieldSequence {
        let mut longer = self.reruns.smallest.clone();
        // Fields of one length would move every offset in a cycle too.
        for field in self.pool.large.iter().rev().cycle().take(added) {
            longer.push(field, 1);
        }
        longer
    }

    /// Makes the earlier fields as small as can be, and then moves every offset.
    pub(super) fn count(&mut self) -> Result<Option<Cause>, Stop> {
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
}
