//! Whether a failure depends on the number of fields.

use super::{Cause, Experiments, MIN_FIELDS_FOR_COUNT};
use crate::bugs::boundaries::MAX_THREADS;
use crate::bugs::sequence::FieldSequence;
use crate::jobs::generate::Random;
use crate::programs::stress::reruns::Stop;

/// A count must decide the verdict with this many paddings, each of another length.
const PADDINGS: u64 = 5;
/// A cycle of verdicts must be seen this many times.
const CYCLES: usize = 3;

/// What has come of adding one random field after another to the failing input.
struct Growth {
    /// The input with all the fields that have been added so far.
    fields: FieldSequence,
    random: Random,
    /// Whether the program fails with each number of added fields, from 0.
    failures: Vec<bool>,
}

impl Growth {
    fn new(failing: &FieldSequence, seed: u64) -> Self {
        Self { fields: failing.clone(), random: Random::new(seed), failures: vec![true] }
    }
}

impl Experiments<'_, '_, '_> {
    /// Adds fields at the end, to see whether the failure comes and goes in a cycle.
    pub(super) fn remainder(&mut self) -> Result<Option<Cause>, Stop> {
        let count = self.field_count();
        if count < MIN_FIELDS_FOR_COUNT {
            return Ok(None);
        }

        // The lengths of the added fields could form a cycle by chance, so a second set of them
        // must show the same one.
        let mut first = Growth::new(&self.reruns.smallest, 1);
        let mut second = Growth::new(&self.reruns.smallest, 2);
        for period in 2..=MAX_THREADS as usize {
            if self.has_cycle(&mut first, period)?
                && self.has_cycle(&mut second, period)?
                && first.failures[..period] == second.failures[..period]
            {
                return Ok(Some(remainders_of(count, &first.failures[..period])));
            }
        }
        Ok(None)
    }

    /// Whether the verdicts vary, and repeat after every `period` added fields. It adds to `growth`
    /// only as far as it needs to.
    fn has_cycle(&mut self, growth: &mut Growth, period: usize) -> Result<bool, Stop> {
        for added in 1..=CYCLES * period {
            if added == growth.failures.len() {
                let index = growth.random.between(0, self.pool.small.len() - 1);
                growth.fields.push(&self.pool.small[index], 1);
                if !growth.fields.has_allowed_count() {
                    return Ok(false);
                }
                growth.failures.push(self.fails(&growth.fields)?);
            }
            if added >= period {
                let varies = growth.failures[..period].contains(&false);
                if !varies || growth.failures[added] != growth.failures[added - period] {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether it fails with this many fields and passes with one fewer, wherever their bytes lie.
    pub(super) fn count(&mut self) -> Result<Option<Cause>, Stop> {
        let count = self.field_count();
        if count < MIN_FIELDS_FOR_COUNT {
            return Ok(None);
        }
        for large_count in 0..PADDINGS {
            let with_count = self.last_field_after_padding(large_count, count);
            let with_one_fewer = self.last_field_after_padding(large_count, count - 1);
            if !(self.fails(&with_count)? && self.passes(&with_one_fewer)?) {
                return Ok(None);
            }
        }
        self.shrink_every_field()?;
        Ok(Some(Cause::Count(count)))
    }

    /// An input of `total_count` fields: `large_count` large ones, then the smallest ones, and then
    /// the last field of the failing input.
    fn last_field_after_padding(&self, large_count: u64, total_count: u64) -> FieldSequence {
        let count = self.field_count();
        let last = self.reruns.smallest.slice(count - 1..count);

        let mut padding = FieldSequence::new(last.shape);
        for field in self.pool.large.iter().rev().cycle().take(large_count as usize) {
            padding.push(field, 1);
        }
        padding.push(&self.pool.smallest[0], total_count - large_count - 1);
        padding.followed_by(&last)
    }

    /// Replaces each field by the smallest, or else each but the last, if that keeps the failure.
    fn shrink_every_field(&mut self) -> Result<(), Stop> {
        let count = self.field_count();
        let mut all_smallest = FieldSequence::new(self.reruns.smallest.shape);
        all_smallest.push(&self.pool.smallest[0], count);
        if !self.reruns.try_smaller(all_smallest)? {
            self.reruns.try_smaller(self.last_field_after_padding(0, count))?;
        }
        Ok(())
    }
}

/// `cycle` says whether the program fails with `count` fields, with one more, and so on.
fn remainders_of(count: u64, cycle: &[bool]) -> Cause {
    let divisor = cycle.len() as u64;
    let mut remainders = Vec::new();
    for (field_count, &fails) in (count..).zip(cycle) {
        if fails {
            remainders.push(field_count % divisor);
        }
    }
    remainders.sort_unstable();
    Cause::Remainder { divisor, remainders }
}
