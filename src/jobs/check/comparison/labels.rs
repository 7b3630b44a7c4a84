//! Finding the place in the output again by its labels, after a line was missing or extra.
//!
//! A label that is out of turn may be only misprinted, or may show that fields are missing or
//! repeated. The label after it tells which.

use super::{Comparison, Phase};
use crate::jobs::check::diagnose::{self, label_number};
use crate::jobs::check::fault::Fault;
use crate::jobs::check::verdict::Location;
use crate::model::error::Error;
use crate::model::format::AnswerFormat;

/// Maximum number of bytes that are searched for the label after the current one.
const MAX_LOOKAHEAD: usize = 4 << 20;

/// What comes after the current line of the output.
#[derive(PartialEq, Eq)]
enum NextLabel {
    Numbered(u64),
    /// The output ends without another label.
    None,
    TooFarAhead,
}

/// Whether the format has labels that cannot be taken for rows.
pub(super) fn has_distinct_labels(format: &AnswerFormat) -> bool {
    let mut label = Vec::new();
    format.write_label(1, &mut label);
    !diagnose::looks_like_hints(label.trim_ascii(), format)
}

impl Comparison<'_> {
    /// Passes over the output up to the `label` of field `number`, and goes on comparing there. If
    /// a later label comes first, the field is missing, and the search goes on with the next field.
    pub(super) fn search_for_label(&mut self, number: u64, label: &[u8]) -> Result<(), Error> {
        let Phase::Searching { lost_at } = self.phase else { return Ok(()) };
        self.forget_line_of_field();
        while self.read_line(label.len())? {
            if self.line_matches(label) {
                self.actual.put_line_back();
                self.phase = Phase::Comparing;
                return Ok(());
            }
            if let Some(later) = self.later_field_at_current_line(number)? {
                let fault = Fault::SkippedField { next: later };
                self.go_past(self.finding(Location::in_field(number), fault, None));
                self.actual.put_line_back();
                return Ok(());
            }
        }
        self.phase = Phase::Stopped { line: lost_at };
        Ok(())
    }

    /// Whether the current line, which is not the label of field `number` but stands in its place,
    /// is the label of another field and no misprint. Calls must come in the order of the fields.
    pub(super) fn is_label_of_other_field(&mut self, number: u64) -> Result<bool, Error> {
        let follows_right_label =
            self.previous.is_some() && self.last_wrong_label != Some(number - 1);
        self.last_wrong_label = Some(number);
        if self.later_field_at_current_line(number)?.is_some() {
            self.forget_line_of_field();
            return Ok(true);
        }
        // Where every number is one too low, the next label has this field's number as well.
        Ok(follows_right_label && self.next_label()? == NextLabel::Numbered(number))
    }

    /// The number in the current line, if that is the label of a field after field `number`, and
    /// the labels go on from there.
    fn later_field_at_current_line(&mut self, number: u64) -> Result<Option<u64>, Error> {
        let found = label_number(self.actual.line.trimmed(), &self.format.answer);
        let Some(found) = found.filter(|&found| found > number) else { return Ok(None) };
        let goes_on = match self.next_label()? {
            NextLabel::Numbered(next) => next > found,
            NextLabel::None => true,
            NextLabel::TooFarAhead => found == number + 1,
        };
        Ok(if goes_on { Some(found) } else { None })
    }

    /// Looks ahead, without passing over anything.
    fn next_label(&mut self) -> Result<NextLabel, Error> {
        let format = &self.format.answer;
        let mut wanted = 1;
        while wanted <= MAX_LOOKAHEAD {
            let unread = self.actual.peek(wanted)?;
            let has_ended = unread.len() < wanted;
            let mut lines = unread.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
            if !has_ended {
                // The last line may be cut short.
                lines.next_back();
            }
            if let Some(next) = lines.find_map(|line| label_number(line.trim_ascii(), format)) {
                return Ok(NextLabel::Numbered(next));
            }
            if has_ended {
                return Ok(NextLabel::None);
            }
            wanted = 2 * unread.len();
        }
        Ok(NextLabel::TooFarAhead)
    }
}
