//! Working out the likely causes of one failed run.

use super::attempt::{Clue, RunOutcome};
use super::likeness::trimmed_lines;
use crate::jobs::check::{Compare, Verdict};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::programs::build::built::Built;
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::protocol::Exit;

/// This many bytes of an endless output are shown, and of any output are searched for a prompt.
const OUTPUT_START_LEN: usize = 400;
const PROMPT_WORDS: [&str; 5] = ["enter", "input", "please", "输入", "輸入"];

/// What is left of a program's output once it has ended.
pub(super) struct Printed<'a> {
    /// The first bytes of it.
    pub start: &'a [u8],
    /// The verdict on it, however the program ended.
    pub verdict: Verdict,
    /// Whether [`Compare::Trailing`] is known to accept it.
    pub has_only_trailing_faults: &'a dyn Fn() -> Result<bool, Error>,
}

/// All that is known of a run that was not accepted.
pub(super) struct FailedRun<'a> {
    pub format: Format,
    pub program: &'a Built,
    pub run: &'a FinishedRun,
    pub outcome: &'a RunOutcome,
    pub output_start: &'a [u8],
    pub is_output_right: bool,
    /// See [`Printed::has_only_trailing_faults`].
    pub has_only_trailing_faults: &'a dyn Fn() -> Result<bool, Error>,
}

impl FailedRun<'_> {
    pub fn clues(&self) -> Result<Vec<Clue>, Error> {
        let output_start = self.output_start.get(..OUTPUT_START_LEN).unwrap_or(self.output_start);

        let mut clues = Vec::new();
        clues.extend(self.clue_in_output(output_start)?);
        if let Some(clue) = self.clue_in_io(output_start) {
            clues.push(clue);
        } else if self.outcome.is_too_slow() {
            clues.extend(self.clue_in_language());
        }
        Ok(clues)
    }

    fn clue_in_output(&self, output_start: &[u8]) -> Result<Option<Clue>, Error> {
        match self.outcome {
            RunOutcome::Crashed(_) | RunOutcome::TimedOut(_) | RunOutcome::OutOfCpuTime(_) => {
                if output_start.is_empty() || !self.is_output_right {
                    return Ok(None);
                }
                let has_exit_code = matches!(self.run.usage.exit, Exit::Failure(_));
                Ok(Some(Clue::OutputIsRight { has_exit_code }))
            }
            RunOutcome::TooMuchOutput(_) => Ok(Some(Clue::OutputStart(output_start.to_vec()))),
            RunOutcome::Checked(verdict) if verdict.is_presentation_error() => {
                let is_trailing = (self.has_only_trailing_faults)()?;
                let forgiving = if is_trailing { Compare::Trailing } else { Compare::Lines };
                Ok(Some(Clue::OnlyWhitespace(forgiving)))
            }
            RunOutcome::Checked(verdict) if verdict.ends_after_first_field() => {
                Ok(Some(Clue::StopsAfterOneField(self.format)))
            }
            RunOutcome::Checked(_) if self.has_prompt(output_start) => Ok(Some(Clue::Prompts)),
            _ => Ok(None),
        }
    }

    /// Whether the output has a word of a prompt, other than one in the format's own label.
    fn has_prompt(&self, output_start: &[u8]) -> bool {
        let output = String::from_utf8_lossy(output_start).to_lowercase();
        let label = self.format.description().answer.label.concat().to_lowercase();
        PROMPT_WORDS.iter().any(|word| output.contains(word) && !label.contains(word))
    }

    /// Names a slow language, unless the user has changed its time limit already.
    fn clue_in_language(&self) -> Option<Clue> {
        let language = self.program.language?;
        let has_time_factor = self.program.executable.allowance.time_factor != 1.0;
        if !language.is_slow() || has_time_factor {
            return None;
        }
        Some(Clue::SlowLanguage(language))
    }

    /// Whether the program looks for its input, or leaves its output, in the wrong place.
    fn clue_in_io(&self, output_start: &[u8]) -> Option<Clue> {
        if let Some(io) = &self.program.other_io {
            return Some(Clue::OtherIo(io.clone()));
        }
        let name = self.program.executable.io.files.output.as_ref()?;
        if output_start.is_empty() && self.run.printed_anything() {
            return Some(Clue::NeedsFile(name.clone()));
        }
        None
    }
}

/// Whether `output` has more words than the `right` answer, apart from the labels of `format`, and
/// each line of that answer ends a line of `output`, in order.
pub(super) fn is_among_prompts(right: &[u8], output: &[u8], format: Format) -> bool {
    if count_letters(output, format) <= count_letters(right, format) {
        return false;
    }
    // Each search goes on from the line after the last match.
    let mut printed = trimmed_lines(output);
    trimmed_lines(right).all(|line| printed.any(|found| found.ends_with(line)))
}

/// The letters of `text` outside its labels. Any byte outside ASCII counts as a letter.
fn count_letters(text: &[u8], format: Format) -> usize {
    let mut text = String::from_utf8_lossy(text).into_owned();
    for part in format.description().answer.label.iter() {
        text = text.replace(&**part, "");
    }
    text.bytes().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extra_field_is_no_prompt() {
        let right = b"Field #1:\n0\n";
        assert!(is_among_prompts(right, b"Size? Field #1:\n0\n", Format::Uva));
        assert!(!is_among_prompts(right, b"Field #1:\n0\n\nField #2:\n", Format::Uva));
        assert!(!is_among_prompts(right, b"Field #1:\n*100\n\nField #2:\n*1\n", Format::Uva));
    }
}
