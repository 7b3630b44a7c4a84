//! What is written above and below the rows of each whole field.

use super::headings::{Headings, Template};
use crate::model::format::{AnswerFormat, Blank};

/// Writes the headings and footers of consecutive fields straight into the output.
pub(super) struct AnswerFrame<'a> {
    /// It is `None` if nothing stands above the rows.
    headings: Option<Headings<'a>>,
    has_blank_after: bool,
}

impl<'a> AnswerFrame<'a> {
    /// The frame that `format` asks for, for fields that are numbered from `first`.
    pub fn new(format: &'a AnswerFormat, first: u64) -> Self {
        let headings =
            if format.has_heading() { Some(Headings::starting_at(first, format)) } else { None };
        Self { headings, has_blank_after: format.blank == Blank::After }
    }

    /// A frame that adds nothing to the rows.
    pub fn empty() -> Self {
        Self { headings: None, has_blank_after: false }
    }

    /// Writes the next heading at the start of `out`, and returns its length.
    #[inline(always)]
    pub fn write_heading(&mut self, out: &mut [u8]) -> usize {
        match &mut self.headings {
            Some(headings) => headings.write_next(out),
            None => 0,
        }
    }

    /// Writes a footer at `offset`, and returns its length.
    ///
    /// To save a branch, the line feed is stored even if there is no footer. The next answer then
    /// overwrites it.
    #[inline(always)]
    pub fn write_footer(&self, out: &mut [u8], offset: usize) -> usize {
        out[offset] = b'\n';
        self.footer_len()
    }

    /// A footer is one line feed, or nothing.
    #[inline(always)]
    pub fn footer_len(&self) -> usize {
        usize::from(self.has_blank_after)
    }

    /// The template for the next headings, if there are headings.
    #[inline(always)]
    pub fn heading_template(&self) -> Option<Template> {
        self.headings.as_ref().map(Headings::template)
    }

    /// Moves past `count` headings that have been written from the template.
    #[inline(always)]
    pub fn skip_headings(&mut self, count: usize) {
        if let Some(headings) = &mut self.headings {
            headings.skip(count);
        }
    }
}
