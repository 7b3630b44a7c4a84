//! Finding an expected line in the actual output, and noting the whitespace that differs on the
//! way.

use super::Comparison;
use crate::jobs::check::line::{SplitLine, words};
use crate::jobs::check::verdict::Location;
use crate::jobs::check::whitespace::{Compare, WhitespaceFault};
use crate::model::error::Error;
use crate::read::LineEnd;

impl Comparison<'_> {
    /// Moves to the line of the output that stands for `expected`, and notes any whitespace that is
    /// out of place on the way. The line's text is not compared.
    ///
    /// Returns false if the output ends first. A blank line that is missing is only noted.
    pub(super) fn seek_line(&mut self, expected: &[u8], location: Location) -> Result<bool, Error> {
        if self.compare.skips_empty_lines() && expected.is_empty() {
            return Ok(true);
        }
        let expects_blank = SplitLine::new(expected).text.is_empty();

        while self.read_significant_line(expected.len(), location)? {
            let is_blank = self.actual.line.is_blank();
            if is_blank != expects_blank {
                self.note(WhitespaceFault::LineOfSpaces, location, None);
            }
            if !is_blank {
                self.note_more_text();
            }

            if is_blank == expects_blank {
                self.note_outer_spaces(location, expected);
                self.note_line_end(location, expected);
                return Ok(true);
            }
            if expects_blank {
                self.note(WhitespaceFault::MissingBlank, location, None);
                self.actual.put_line_back();
                return Ok(true);
            }
            self.note(WhitespaceFault::ExtraBlank, location, None);
            self.note_line_end(location, b"");
        }

        if expects_blank {
            self.note(WhitespaceFault::MissingBlankAtEnd, Location::NO_FIELD, None);
            self.note(WhitespaceFault::LineOfSpaces, location, None);
        }
        Ok(expects_blank)
    }

    /// As [`Comparison::seek_line`], for a row in which a space may be a cell. Only the spaces
    /// after its last cell count as whitespace.
    pub(super) fn seek_row_with_space_cells(
        &mut self,
        expected: &[u8],
        location: Location,
    ) -> Result<bool, Error> {
        // Where the row is all spaces, an empty line is taken for that row, unless extra blank
        // lines are forgiven.
        let is_all_spaces = expected.trim_ascii().is_empty();
        let passes_empty_lines =
            !is_all_spaces || self.compare.forgives(WhitespaceFault::ExtraBlank);

        while self.read_line(expected.len())? {
            let line = &self.actual.line;
            if line.text.is_empty() && passes_empty_lines {
                self.note(WhitespaceFault::ExtraBlank, location, None);
                continue;
            }
            if line.has_cells(expected) && line.text.len() > expected.len() {
                self.note(WhitespaceFault::TrailingSpace, location, Some(expected));
            }
            self.note_more_text();
            self.note_line_end(location, expected);
            return Ok(true);
        }
        Ok(false)
    }

    /// Reads the next line of the output, as the judge cuts lines. Returns false at the end.
    pub(super) fn read_line(&mut self, expected_len: usize) -> Result<bool, Error> {
        let has_line = self.actual.read_line(expected_len)?;
        if self.actual.line.ends_with_lone_cr() && self.compare.takes_cr_for_space() {
            self.actual.join_rest_of_line()?;
        }
        Ok(has_line)
    }

    /// As [`Comparison::read_line`], but it passes over the lines that the judge does not see.
    fn read_significant_line(
        &mut self,
        expected_len: usize,
        location: Location,
    ) -> Result<bool, Error> {
        while self.read_line(expected_len)? {
            let line = &self.actual.line;
            if self.compare.skips_empty_lines() && line.text.is_empty() {
                self.note_line_end(location, b"");
                continue;
            }
            // To CMS, spaces that end with a lone CR are whitespace at the start of the next line.
            let is_indent =
                self.compare == Compare::Cms && line.ends_with_lone_cr() && line.is_blank();
            if !is_indent {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the current line has the text of `expected`, apart from whitespace.
    pub(super) fn line_matches(&self, expected: &[u8]) -> bool {
        let line = &self.actual.line;
        let expected = SplitLine::new(expected).text;
        if expected.is_empty() {
            // Seeking a blank line has already noted all that can be wrong with it.
            return true;
        }
        if line.is_overlong {
            return false;
        }
        if line.trimmed() == expected {
            return true;
        }
        self.compare.forgives(WhitespaceFault::InnerSpace) && words(&line.text).eq(words(expected))
    }

    /// Notes any difference in the spaces before and after the text of the current line.
    fn note_outer_spaces(&mut self, location: Location, expected: &[u8]) {
        let wanted = SplitLine::new(expected);
        let found = SplitLine::new(&self.actual.line.text);
        let leading_differ = found.leading != wanted.leading;
        let trailing_differ = found.trailing != wanted.trailing;
        let trailing_fault = if found.trailing.len() < wanted.trailing.len() {
            WhitespaceFault::MissingTrailingSpace
        } else {
            WhitespaceFault::TrailingSpace
        };

        if leading_differ {
            self.note(WhitespaceFault::LeadingSpace, location, Some(expected));
        }
        if trailing_differ {
            self.note(trailing_fault, location, Some(expected));
        }
    }

    /// Notes the end of the current line, unless it is a single LF.
    fn note_line_end(&mut self, location: Location, expected: &[u8]) {
        let line = &self.actual.line;
        if line.is_overlong {
            return;
        }
        let fault = match line.end {
            LineEnd::Lf => return,
            LineEnd::None => WhitespaceFault::NoFinalLineFeed,
            LineEnd::Cr if line.has_line_feed => WhitespaceFault::CrLf,
            LineEnd::Cr => WhitespaceFault::LoneCr,
        };
        self.note(fault, location, Some(expected));
        if self.actual.line.has_two_crs {
            self.note(WhitespaceFault::TwoCrs, location, Some(expected));
        }
    }
}
