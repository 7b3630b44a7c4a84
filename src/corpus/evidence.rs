//! What a set's own answers say of its format.
//!
//! Problems with different rules can have the same input, so a format that was only detected may be
//! the wrong one. If most of the set's answers contradict it, it probably is.

use std::collections::BTreeMap;

use super::entry::Entry;
use super::set::{Test, TestSet};
use crate::jobs::check::{Compare, check};
use crate::model::error::{Advice, Error, fault_of};
use crate::model::text::escape_path;
use crate::read::ReadOptions;

/// The most answers that are consulted in one folder. They are spread evenly over a larger one.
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

struct Answered<'a> {
    test: &'a Test,
    answer: &'a Entry,
}

impl TestSet {
    /// Fails if the format was only detected, and most answers contradict it.
    pub fn require_answers_to_agree(&self, kind: Contradiction) -> Result<(), Error> {
        if self.answers_contradict_format(kind)? {
            let message = "most answers in it, or in one of its folders, contradict the format \
                           that it seems to have, so it may be another problem";
            let error = Error::usage(message).in_file(&*escape_path(&self.path));
            return Err(error.with_advice(Advice::NameFormatOrManifest));
        }
        Ok(())
    }

    pub fn answers_contradict_format(&self, kind: Contradiction) -> Result<bool, Error> {
        if self.overrides.format.is_some() || self.overrides.manifest.is_some() {
            return Ok(false);
        }
        for folder in by_folder(self.answers_with_text()) {
            let step = folder.len().div_ceil(MAX_CONSULTED).max(1);
            let consulted = folder.into_iter().step_by(step).collect();
            if self.most_contradict(consulted, kind)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn most_contradict(
        &self,
        mut answers: Vec<Answered>,
        kind: Contradiction,
    ) -> Result<bool, Error> {
        let majority = answers.len() / 2 + 1;
        // A manifest vouches for a test that is as it recorded it. If the test has changed, the
        // manifest may be that of another set, which once had this name.
        answers.retain(|answered| !self.is_as_recorded(answered.test));
        // The smallest come first, and the rest are not read once the outcome is certain.
        answers.sort_by_cached_key(|answered| answered.answer.stored_len());
        let mut against = 0;
        for (read, answered) in answers.iter().enumerate() {
            let unread = answers.len() - read;
            if against >= majority || against + unread < majority {
                break;
            }
            if contradicts(&answered.test.input, answered.answer, kind)? {
                against += 1;
            }
        }
        Ok(against >= majority)
    }

    /// An empty file only holds the place of an answer, so it is left out.
    fn answers_with_text(&self) -> Vec<Answered<'_>> {
        let mut answered = Vec::new();
        for test in &self.tests {
            if let Some(answer) = test.answers.first()
                && answer.stored_len().is_some_and(|len| len > 0)
            {
                answered.push(Answered { test, answer });
            }
        }
        answered
    }
}

/// Each folder may hold another problem, so each has its own vote. One answer is too few for that, so
/// those that are alone in their folders vote together, or with another folder.
fn by_folder(answers: Vec<Answered>) -> Vec<Vec<Answered>> {
    let mut folders: BTreeMap<&str, Vec<Answered>> = BTreeMap::new();
    for answered in answers {
        folders.entry(answered.test.folder()).or_default().push(answered);
    }
    let (mut groups, alone): (Vec<_>, Vec<_>) =
        folders.into_values().partition(|folder| folder.len() > 1);
    let alone: Vec<Answered> = alone.into_iter().flatten().collect();
    match groups.first_mut() {
        Some(first) if alone.len() < 2 => first.extend(alone),
        _ => groups.push(alone),
    }
    groups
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
