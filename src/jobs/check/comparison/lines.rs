//! Finding an expected line in the actual output, and noting the whitespace that differs on the way.

use super::*;

impl Comparison<'_> {
    /// Moves to the line that stands for `expected`, and notes any whitespace out of place on the
    /// way. It returns false if the output ends first. A blank line that is missing is only noted.
    pub(super) fn seek(&mut self, expected: &[u8], location: Location) -> Result<bool, Error> {
        let [before, text, after] = split_spaces(expected);
        // ZeroJudge passes over empty lines on both sides, but not over lines of spaces.
        let skips_empty = !self.compare.forgives(Whitespace::LineOfSpaces);
        if skips_empty && expected.is_empty() {
            return Ok(true);
        }
        loop {
            if !self.advance(expected.len())? {
                if text.is_empty() {
                    self.note(Whitespace::MissingBlankAtEnd, Location::default(), None);
                    self.note(Whitespace::LineOfSpaces, location, None);
                }
                return Ok(text.is_empty());
            }
            let line = &self.actual.line;
            let (is_blank, is_lone_cr) =
                (line.is_blank(), line.end == LineEnd::Cr && !line.has_line_feed);
            if skips_empty && line.text.is_empty() {
                self.note_line_end(location, b"");
                continue;
            } else if is_blank && is_lone_cr && self.compare == Compare::Cms {
                // To CMS, this is whitespace at the start of the next line.
                continue;
            } else if is_blank != text.is_empty() {
                self.note(Whitespace::LineOfSpaces, location, None);
            }
            if !is_blank {
                self.whitespace = self.whitespace.take().or(self.unless_last.take());
            }
            if is_blank == text.is_empty() {
                break;
            } else if is_blank {
                self.note(Whitespace::ExtraBlank, location, None);
                self.note_line_end(location, b"");
            } else {
                self.note(Whitespace::MissingBlank, location, None);
                self.actual.is_line_unread = true;
                return Ok(true);
            }
        }
        let [found_before, _, found_after] = split_spaces(&self.actual.line.text);
        let trailing = if found_after.len() < after.len() {
            Whitespace::MissingTrailingSpace
        } else {
            Whitespace::TrailingSpace
        };
        let faults = [
            (found_before != before).then_some(Whitespace::LeadingSpace),
            (found_after != after).then_some(trailing),
        ];
        faults.into_iter().flatten().for_each(|fault| self.note(fault, location, Some(expected)));
        self.note_line_end(location, expected);
        Ok(true)
    }

    /// As [`Comparison::seek`], for a row in which a space may be a cell. Only spaces after its last cell are
    /// whitespace.
    pub(super) fn seek_cells(
        &mut self,
        expected: &[u8],
        location: Location,
    ) -> Result<bool, Error> {
        let passes_empty =
            !expected.trim_ascii().is_empty() || self.compare.forgives(Whitespace::ExtraBlank);
        while self.advance(expected.len())? {
            let line = &self.actual.line;
            if line.text.is_empty() && passes_empty {
                self.note(Whitespace::ExtraBlank, location, None);
                continue;
            } else if line.has_cells(expected) && line.text.len() > expected.len() {
                self.note(Whitespace::TrailingSpace, location, Some(expected));
            }
            self.whitespace = self.whitespace.take().or(self.unless_last.take());
            self.note_line_end(location, expected);
            return Ok(true);
        }
        Ok(false)
    }

    /// Reads the next line of the output, as this comparison cuts lines.
    pub(super) fn advance(&mut self, expected_len: usize) -> Result<bool, Error> {
        let has_line = self.actual.advance(expected_len)?;
        if let ActualLine { end: LineEnd::Cr, has_line_feed: false, .. } = self.actual.line
            && self.compare.takes_cr_for_space()
        {
            self.actual.join_rest_of_line()?;
        }
        Ok(has_line)
    }

    pub(super) fn note_line_end(&mut self, location: Location, expected: &[u8]) {
        let fault = match self.actual.line {
            ActualLine { end: LineEnd::Lf, .. } | ActualLine { is_overlong: true, .. } => return,
            ActualLine { end: LineEnd::None, .. } => Whitespace::NoFinalLineFeed,
            ActualLine { has_line_feed: true, .. } => Whitespace::CrLf,
            _ => Whitespace::LoneCr,
        };
        self.note(fault, location, Some(expected));
        if self.actual.line.has_two_crs {
            self.note(Whitespace::TwoCrs, location, Some(expected));
        }
    }

    /// Whether the current line is `expected`, but for whitespace.
    pub(super) fn reads(&self, expected: &[u8]) -> bool {
        let (line, expected) = (&self.actual.line, split_spaces(expected)[1]);
        let same_words = || {
            self.compare.forgives(Whitespace::InnerSpace) && words(&line.text).eq(words(expected))
        };
        expected.is_empty() || (!line.is_overlong && (line.trimmed() == expected || same_words()))
    }
}
