//! Pointing at one character of a line.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use super::lines::{Line, LineEnd};
use super::syntax::first_char;
use crate::model::error::{Error, Excerpt};
use crate::model::text::escape;

/// The most terminal columns shown on each side of the caret.
const CONTEXT: usize = 32;
const BOM: &[u8] = "\u{feff}".as_bytes();

/// Each character of `text`. A byte that is not UTF-8 is one character.
fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let len =
            if text.first()?.is_ascii() { 1 } else { first_char(text).map_or(1, char::len_utf8) };
        text.split_off(..len)
    })
}

/// Escapes `characters` until they fill one side of the excerpt, then marks what is left out.
fn side<'a>(characters: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let (mut shown, mut width) = (Vec::new(), 0);
    for character in characters.map(escape) {
        if width >= CONTEXT {
            shown.push("[...]".to_owned());
            break;
        }
        width += character.width().max(1);
        shown.push(character);
    }
    shown
}

impl Line<'_> {
    /// An error that points at the byte `at` of this line.
    pub fn fault(self, at: usize, message: impl Display) -> Error {
        let (mut before, after) = self.text.split_at(at);
        if self.number == 1 {
            // Editors do not show it.
            before = before.strip_prefix(BOM).unwrap_or(before);
        }
        let count = characters(before).count();
        let near: Vec<_> = characters(before).skip(count.saturating_sub(CONTEXT + 1)).collect();
        let left: String = side(near.into_iter().rev()).into_iter().rev().collect();
        let excerpt = Excerpt {
            column: count as u64 + 1,
            caret: left.width(),
            text: left + &side(characters(after)).concat(),
        };
        Error::input(message).on_line(self.number).with_excerpt(excerpt)
    }

    /// Names what stands at the byte `at`.
    pub fn describe(self, at: usize) -> String {
        match (characters(&self.text[at..]).next(), self.end) {
            (Some(b" "), _) => "a space".to_owned(),
            (Some(b"\t"), _) => "a tab".to_owned(),
            (Some(BOM), _) => "a byte-order mark".to_owned(),
            (Some(character), _) => format!("`{}`", escape(character)),
            (None, LineEnd::Lf) => "a line feed".to_owned(),
            (None, LineEnd::Cr) => "a carriage return".to_owned(),
            (None, LineEnd::None) => "the end of the input".to_owned(),
        }
    }
}
