//! Whether a failure depends on where some fields lie in the input, or in the answer.
//!
//! The *suspect* fields, at which the program goes wrong, are kept. The fields before them are
//! replaced by padding, which either keeps their offset or moves it.

use std::cmp::Reverse;
use std::ops::Range;

use super::trial::Trial;
use super::{Cause, Experiments, is_long};
use crate::bugs::boundaries::Filler;
use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;
use crate::programs::stress::reruns::Stop;

/// The suspects are the field that goes wrong and the one before it, whose end may be at fault.
const SUSPECTS: u64 = 2;

impl Experiments<'_, '_, '_> {
    /// Tries the last fields as the suspects, and then those where the output goes wrong.
    pub(super) fn offset_at_failure(&mut self) -> Result<Option<Cause>, Stop> {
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
                if let Some(cause) = self.find_offset(end - suspect_count..end)? {
                    return Ok(Some(cause));
                }
                // A trial that has shrunk the input has also renumbered its fields.
                if self.field_count() != count {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }

    /// A crash does not show which field is at fault, and a program that divides its input needs
    /// the fields after that one too. So this takes the first field that padding cannot replace.
    pub(super) fn offset_in_earlier_field(&mut self) -> Result<Option<Cause>, Stop> {
        if !is_long(&self.reruns.smallest) {
            return Ok(None);
        }
        let count = self.field_count();
        let mut replaceable = 0;
        let mut too_many = count;
        while replaceable + 1 < too_many {
            let replaced = replaceable.midpoint(too_many);
            if self.fails_with_padding_for_first(replaced)? {
                replaceable = replaced;
            } else {
                too_many = replaced;
            }
        }

        // The last field has been a suspect already.
        if replaceable == 0 || too_many == count {
            return Ok(None);
        }
        self.find_offset(replaceable..too_many)
    }

    fn fails_with_padding_for_first(&mut self, replaced: u64) -> Result<bool, Stop> {
        let trial = Trial::in_input(&self.reruns.smallest, &(replaced..replaced + 1));
        match trial.padded(&self.pool, &self.large_filler(), trial.offset) {
            Some(fields) => self.fails(&fields),
            None => Ok(false),
        }
    }

    /// Looks for an offset among the `suspects` that the failure depends on. If there is one, this
    /// also simplifies the smallest input around it.
    ///
    /// An input and its answer grow together, so a failure past some length may seem to depend on
    /// both. The file that has the likelier offset is therefore tried first.
    fn find_offset(&mut self, suspects: Range<u64>) -> Result<Option<Cause>, Stop> {
        let original = self.reruns.smallest.clone();
        let are_last = suspects.end == original.field_count();
        let mut trials = Trial::all(&original, &suspects);
        trials.sort_by_key(|trial| Reverse(trial.landmark_in(&original).map(|mark| mark.merit())));

        for trial in trials {
            let Some(filler) = self.plainest_failing_filler(&trial)? else { continue };
            if !self.fails_wherever_moved_on(&trial)? {
                return self.exact_offset(&trial, &filler, are_last);
            }
            // With fields after the suspects, a later offset may merely make the input long enough.
            if are_last {
                return self.threshold(&trial, &filler);
            }
        }
        Ok(None)
    }

    /// Simplifies the input around the suspects of `trial`, and names what lies at their offset.
    fn exact_offset(
        &mut self,
        trial: &Trial,
        filler: &Filler,
        are_last: bool,
    ) -> Result<Option<Cause>, Stop> {
        self.pad_plainly(trial, filler)?;
        let landmark = trial.landmark_in(&self.reruns.smallest);
        if are_last && !landmark.is_some_and(|landmark| landmark.is_exact()) {
            self.slide_back(trial, filler)?;
        }
        self.clear_cells(trial)?;

        // Padding keeps the offsets of the later fields too. So where there are any, only an offset
        // that stands out shows that the suspects are the ones at fault.
        let landmark = trial.landmark_in(&self.reruns.smallest);
        Ok(landmark.filter(|landmark| are_last || landmark.stands_out()).map(Cause::Offset))
    }

    /// Names the least offset at which the suspects fail. If any other fields fail there too, it
    /// names the length of the file instead.
    fn threshold(&mut self, trial: &Trial, filler: &Filler) -> Result<Option<Cause>, Stop> {
        self.pad_plainly(trial, filler)?;
        self.slide_back(trial, filler)?;
        self.clear_cells(trial)?;

        let file = trial.file;
        let len = self.reruns.smallest.len(file);
        if self.depends_on_length(file)? {
            let round_offset = trial.round_offset_in(&self.reruns.smallest);
            return Ok(Some(Cause::Length { file, len, round_offset }));
        }
        Ok(trial.landmark_in(&self.reruns.smallest).map(Cause::OffsetOrLater))
    }

    /// Replaces the fields before the suspects with `filler`, if that keeps the failure.
    fn pad_plainly(&mut self, trial: &Trial, filler: &Filler) -> Result<(), Stop> {
        if let Some(plain) = trial.padded(&self.pool, filler, trial.offset) {
            self.reruns.try_smaller(plain)?;
        }
        Ok(())
    }

    /// If the failure depends on the offset of `trial`, returns the filler to pad it with.
    fn plainest_failing_filler(&mut self, trial: &Trial) -> Result<Option<Filler>, Stop> {
        let large = self.large_filler();
        let small = self.small_filler();
        let Some(with_large) = trial.padded(&self.pool, &large, trial.offset) else {
            return Ok(None);
        };
        let Some(with_small) = trial.padded(&self.pool, &small, trial.offset) else {
            return Ok(None);
        };
        if !(self.fails(&with_large)? && self.fails(&with_small)?) {
            return Ok(None);
        }
        // With only one filler, moving the suspects could merely shorten the other file enough.
        if !(self.passes_if_moved_back(trial, &large)?
            && self.passes_if_moved_back(trial, &small)?)
        {
            return Ok(None);
        }

        let is_large_longer = with_large.len(TestFile::Input) > with_small.len(TestFile::Input);
        Ok(Some(if is_large_longer { small } else { large }))
    }

    fn passes_if_moved_back(&mut self, trial: &Trial, filler: &Filler) -> Result<bool, Stop> {
        self.passes_any(&trial.moved_back(&self.pool, filler))
    }

    /// It is false if the suspects cannot be moved on at all.
    fn fails_wherever_moved_on(&mut self, trial: &Trial) -> Result<bool, Stop> {
        let mut inputs = trial.moved_on(&self.pool, &self.large_filler());
        inputs.extend(trial.moved_on(&self.pool, &self.small_filler()));
        Ok(!inputs.is_empty() && !self.passes_any(&inputs)?)
    }

    fn passes_any(&mut self, inputs: &[FieldSequence]) -> Result<bool, Stop> {
        for fields in inputs {
            if self.passes(fields)? {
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
