//! What a set's own answers say of its format.
//!
//! Problems with different rules can have the same input, so a format that was only detected may be
//! the wrong one. If most of the set's answers contradict it, it probably is.

use std::collections::BTreeMap;

use super::entry::Entry;
use super::set::{Test, TestSet};
use crate::jobs::check::{Compare, check};
use crate::model::error::{Advice, Error, catch_data_error};
use crate::model::text::escape_path;
use crate::read::ReadOptions;

/// The maximum number of answers that are checked in one folder. A larger folder is sampled evenly.
const MAX_ANSWERS_CHECKED: usize = 101;

/// Which wrong answers count against the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contradiction {
    /// Every answer that differs in more than whitespace. This is for a command that takes the set
    /// for a finished problem.
    AnyDifference,
    /// Only an answer whose first fault is a wrong hint or count, or that starts with another
    /// label or with none. An answer that is cut short, or is a placeholder, does not count. This
    /// is for a command that is also used on sets whose answers are not made yet.
    OtherProblem,
}

struct AnsweredTest<'a> {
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

    /// Whether the format was only detected, and most answers in some folder contradict it.
    pub fn answers_contradict_format(&self, kind: Contradiction) -> Result<bool, Error> {
        if self.overrides.format.is_some() || self.overrides.manifest.is_some() {
            return Ok(false);
        }
        for group in voting_groups(self.answers_with_text()) {
            let step = group.len().div_ceil(MAX_ANSWERS_CHECKED).max(1);
            let checked = group.into_iter().step_by(step).collect();
            if self.majority_contradicts(checked, kind)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn majority_contradicts(
        &self,
        mut answers: Vec<AnsweredTest>,
        kind: Contradiction,
    ) -> Result<bool, Error> {
        let majority = answers.len() / 2 + 1;
        // A test that matches its manifest counts for the format without being read. A test that
        // differs must be read, since its manifest may be left over from an earlier set.
        answers.retain(|answered| !self.is_as_recorded(answered.test));

        // The smallest answers come first, and the rest are not read once the outcome is certain.
        answers.sort_by_cached_key(|answered| answered.answer.stored_len());
        let mut votes_against = 0;
        for (read_count, answered) in answers.iter().enumerate() {
            let unread = answers.len() - read_count;
            if votes_against >= majority || votes_against + unread < majority {
                break;
            }
            if contradicts(&answered.test.input, answered.answer, kind)? {
                votes_against += 1;
            }
        }
        Ok(votes_against >= majority)
    }

    /// Each test with its first answer. An empty answer is only a placeholder, so it is left out.
    fn answers_with_text(&self) -> Vec<AnsweredTest<'_>> {
        let mut answered = Vec::new();
        for test in &self.tests {
            if let Some(answer) = test.answers.first()
                && answer.stored_len().is_some_and(|len| len > 0)
            {
                answered.push(AnsweredTest { test, answer });
            }
        }
        answered
    }
}

/// Groups the answers by folder, since each folder may hold another problem.
///
/// One answer is too few for a vote. So answers that are alone in their folders form one group, and
/// if there is only one of those, it joins the first other group.
fn voting_groups(answers: Vec<AnsweredTest>) -> Vec<Vec<AnsweredTest>> {
    let mut folders: BTreeMap<&str, Vec<AnsweredTest>> = BTreeMap::new();
    for answered in answers {
        folders.entry(answered.test.folder()).or_default().push(answered);
    }

    let (mut groups, single_answer_folders): (Vec<_>, Vec<_>) =
        folders.into_values().partition(|folder| folder.len() > 1);
    let alone: Vec<AnsweredTest> = single_answer_folders.into_iter().flatten().collect();
    match groups.first_mut() {
        Some(first) if alone.len() < 2 => first.extend(alone),
        _ => groups.push(alone),
    }
    groups
}

/// Solves `input` in its format, and tells whether `answer` differs in the way that `kind` counts.
fn contradicts(input: &Entry, answer: &Entry, kind: Contradiction) -> Result<bool, Error> {
    let options = ReadOptions { join: true, ..ReadOptions::default() };
    let verdict = input.with_input(|input| {
        answer.with_input(|answer| check(input, answer, &options, Compare::Lines))
    });
    // A file that cannot be read says nothing of the format. It is reported where it is used.
    let Ok(verdict) = catch_data_error(verdict)? else { return Ok(false) };

    Ok(match kind {
        Contradiction::AnyDifference => !verdict.is_accepted(),
        Contradiction::OtherProblem if verdict.lacks_first_label() => !is_placeholder(answer),
        Contradiction::OtherProblem => verdict.has_wrong_value(),
    })
}

/// Whether `answer` is only a short note. It has no digit, so it has no hints to compare.
fn is_placeholder(answer: &Entry) -> bool {
    const MAX_PLACEHOLDER_BYTES: usize = 100;
    let Ok(text) = answer.text(MAX_PLACEHOLDER_BYTES) else { return false };
    !text.iter().any(u8::is_ascii_digit)
}
