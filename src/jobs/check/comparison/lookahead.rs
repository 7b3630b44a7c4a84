//! Looking ahead in the output for its next label.

use crate::jobs::check::actual::ActualOutput;
use crate::jobs::check::diagnose::label_number;
use crate::model::error::Error;
use crate::model::format::AnswerFormat;

/// Maximum number of bytes that are searched.
const MAX_LOOKAHEAD: usize = 4 << 20;

/// The first label after the current line of the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NextLabel {
    Numbered(u64),
    /// The output ends without another label.
    None,
    TooFarAhead,
}

/// Remembers its last search. If every label is misprinted, each would otherwise cost a long one.
#[derive(Default)]
pub(super) struct LabelLookahead {
    last_search: Option<Search>,
}

#[derive(Clone, Copy)]
struct Search {
    found: NextLabel,
    /// A search from up to this offset in the output would find the same.
    valid_until: u64,
}

impl LabelLookahead {
    /// Finds the next label in `actual`, and passes over nothing.
    pub fn next_label(
        &mut self,
        actual: &mut ActualOutput,
        format: &AnswerFormat,
    ) -> Result<NextLabel, Error> {
        if let Some(last) = self.last_search
            && actual.offset() <= last.valid_until
        {
            return Ok(last.found);
        }
        let search = search(actual, format)?;
        self.last_search = Some(search);
        Ok(search.found)
    }
}

fn search(actual: &mut ActualOutput, format: &AnswerFormat) -> Result<Search, Error> {
    let start = actual.offset();
    let mut wanted = 1;
    loop {
        let unread = actual.peek(wanted)?;
        let has_ended = unread.len() < wanted;
        let mut lines = unread.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
        if !has_ended {
            // The last line may be cut short.
            lines.next_back();
        }

        let mut line_start = start;
        for line in lines {
            if let Some(number) = label_number(line.trim_ascii(), format) {
                return Ok(Search { found: NextLabel::Numbered(number), valid_until: line_start });
            }
            line_start += line.len() as u64;
        }

        if has_ended {
            return Ok(Search { found: NextLabel::None, valid_until: u64::MAX });
        }
        if unread.len() >= MAX_LOOKAHEAD {
            let valid_until = start + MAX_LOOKAHEAD as u64 / 2;
            return Ok(Search { found: NextLabel::TooFarAhead, valid_until });
        }
        wanted = 2 * unread.len();
    }
}
