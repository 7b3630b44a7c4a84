//! What a set's own answers say of its format.
//!
//! Problems with different rules can have the same input, so a format that was only detected may be
//! the wrong one. If most of the set's answers contradict it, it probably is.

use super::entry::Entry;
use super::set::{Test, TestSet};
use crate::jobs::check::{Compare, check};
use crate::model::error::{Advice, Error, fault_of};
use crate::model::text::escape_path;
use crate::read::ReadOptions;

/// The most answers that are consulted. They are spread evenly over a larger set.
const MAX_CONSULTED: usize = 101;

/// Which wrong answers count against the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contradiction {
    /// Every answer that differs in more than whitespace. This is for a command that takes the set for
    /// a finished problem.
    AnyDifference,
    /// Only an answer that is laid out rightly and has other hints or counts, which is the mark of
    /// another rule. This is for a command that is also used on sets whose answers are not made yet.
    OtherHints,
}

impl TestSet {
    /// Fails if the format was only detected, and most answers contradict it.
    pub fn require_answers_to_agree(&self, kind: Contradiction) -> Result<(), Error> {
        if self.answers_contradict_format(kind)? {
            let message = "most of its answers contradict the format that its inputs show, \
                           so it may be another problem";
            let error = Error::usage(message).in_file(&*escape_path(&self.path));
            return Err(error.with_advice(Advice::NameFormatOrManifest));
        }
        Ok(())
    }

    pub fn answers_contradict_format(&self, kind: Contradiction) -> Result<bool, Error> {
        if self.overrides.format.is_some() || self.overrides.manifest.is_some() {
            return Ok(false);
        }
        let consulted = self.consulted_answers();
        let majority = consulted.len() / 2 + 1;
        let mut in_doubt: Vec<_> =
            consulted.into_iter().filter(|(test, _)| !self.is_as_recorded(test)).collect();
        // The smallest come first, and the rest are not read once the outcome is certain.
        in_doubt.sort_by_cached_key(|(_, answer)| answer.stored_len());
        let mut against = 0;
        for (read, (test, answer)) in in_doubt.iter().enumerate() {
            let unread = in_doubt.len() - read;
            if against >= majority || against + unread < majority {
                break;
            }
            if contradicts(&test.input, answer, kind)? {
                against += 1;
            }
        }
        Ok(against >= majority)
    }

    fn consulted_answers(&self) -> Vec<(&Test, &Entry)> {
        let answered: Vec<_> =
            self.tests.iter().filter_map(|test| Some((test, test.answers.first()?))).collect();
        let step = answered.len().div_ceil(MAX_CONSULTED).max(1);
        // An empty file only holds the place of an answer.
        let has_text =
            |(_, answer): &(&Test, &Entry)| answer.stored_len().is_some_and(|len| len > 0);
        answered.into_iter().step_by(step).filter(has_text).collect()
    }

    /// Whether a manifest lists the test at its present size. Otherwise the manifest may be that of
    /// another set, which once had this name.
    fn is_as_recorded(&self, test: &Test) -> bool {
        self.record_of(test)
            .is_some_and(|record| test.input.stored_len() == Some(record.input.bytes))
    }
}

fn contradicts(input: &Entry, answer: &Entry, kind: Contradiction) -> Result<bool, Error> {
    let options = ReadOptions { join: true, ..ReadOptions::default() };
    let verdict = input.with_input(|input| {
        answer.with_input(|answer| check(input, answer, &options, Compare::Lines))
    });
    // A file that cannot be read says nothing of the format. It is reported where it is used.
    let Ok(verdict) = fault_of(verdict)? else { return Ok(false) };
    Ok(match kind {
        Contradiction::AnyDifference => !verdict.is_accepted(),
        Contradiction::OtherHints => verdict.has_wrong_value(),
    })
}
