//! Errors that point at one character of a line, with an excerpt of the text around it.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use super::lines::{Line, LineEnd};
use super::syntax::first_char;
use crate::model::error::{Error, Excerpt};
use crate::model::text::{BYTE_ORDER_MARK, escape};

/// The maximum number of terminal columns shown on each side of the caret.
const MAX_SIDE_WIDTH: usize = 32;

impl Line<'_> {
    /// An error that points at the byte offset `at` of this line.
    pub fn fault(self, at: usize, message: impl Display) -> Error {
        Error::input(message).on_line(self.number).with_excerpt(self.excerpt(at))
    }

    fn excerpt(self, at: usize) -> Excerpt {
        let (mut before, after) = self.text.split_at(at);
        if self.number == 1 {
            // Editors do not show a byte-order mark, so it takes no column.
            before = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before);
        }
        let count_before = characters(before).count();

        // The left side is filled outwards from the caret. It is given one character more than
        // can fit, so that it notices when some are left out.
        let too_far = count_before.saturating_sub(MAX_SIDE_WIDTH + 1);
        let nearest: Vec<&[u8]> = characters(before).skip(too_far).collect();
        let mut left = fill_side(nearest.into_iter().rev());
        left.reverse();
        let left = left.concat();
        let right = fill_side(characters(after)).concat();

        Excerpt { column: count_before as u64 + 1, caret: left.width(), text: left + &right }
    }

    /// Names what stands at the byte offset `at`, for a message.
    pub fn describe(self, at: usize) -> String {
        let name = match characters(&self.text[at..]).next() {
            Some(b" ") => "a space",
            Some(b"\t") => "a tab",
            Some(BYTE_ORDER_MARK) => "a byte-order mark",
            Some(character) => return format!("`{}`", escape(character)),
            None => match self.end {
                LineEnd::Lf => "a line feed",
                LineEnd::Cr => "a carriage return",
                LineEnd::None => "the end of the input",
            },
        };
        name.to_owned()
    }
}

/// The bytes of each character of `text`. A byte that is not UTF-8 is one character.
fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let is_ascii = text.first()?.is_ascii();
        let len = if is_ascii { 1 } else { first_char(text).map_or(1, char::len_utf8) };
        text.split_off(..len)
    })
}

/// Escapes `characters` until they fill one side of the excerpt, and marks any that are left out.
fn fill_side<'a>(characters: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let mut shown = Vec::new();
    let mut width = 0;
    for character in characters {
        if width >= MAX_SIDE_WIDTH {
            shown.push("[...]".to_owned());
            break;
        }
        let escaped = escape(character);
        width += escaped.width().max(1);
        shown.push(escaped);
    }
    shown
}
