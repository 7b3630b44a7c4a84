//! Recognising what a faulty line may really be, and the advice that several faults share.

use crate::compress::{Compression, packed_kind};
use crate::model::error::Advice;
use crate::model::field::Size;
use crate::model::format::{Description, Format, HeaderNumber};
use crate::read::text::syntax::{self, Symbol, symbols};

/// A header that was decoded as UTF-16 lies within this many bytes at the start of its line.
const MAX_MISREAD_HEADER_LEN: usize = 64;

pub(super) fn advice(text: impl Into<String>) -> Advice {
    Advice::Text(text.into())
}

pub fn looks_like_answer() -> Advice {
    advice("this looks like an answer; give the problem's input")
}

pub fn pasted_below() -> Advice {
    advice("if an answer or a note is pasted below the input, remove it")
}

/// The advice for a line that has a zero byte, which is the sign of a wide encoding.
pub(super) fn wide_encoding() -> Advice {
    advice("this may be UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8")
}

/// The names of a header's numbers, as in `ROWS COLS`.
pub(super) fn placeholders(numbers: &[HeaderNumber]) -> String {
    let names: Vec<&str> = numbers.iter().map(|number| number.quantity.name()).collect();
    names.join(" ").to_uppercase()
}

/// Whether a line belongs to a file that was joined to the input, and that is packed or has another
/// encoding. Such a file may hold fields that the reader cannot see.
pub fn is_from_other_file(text: &[u8]) -> bool {
    let is_packed = Compression::of_content(text).is_some() || packed_kind(text).is_some();
    let is_utf16_in_utf8 = text.contains(&0) && text.iter().any(u8::is_ascii_digit);
    is_packed || is_utf16_in_utf8 || is_header_decoded_as_utf16(text)
}

/// Whether `text` is what a header in ASCII, with the rows below it, becomes in a UTF-16 file.
fn is_header_decoded_as_utf16(text: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&text[..text.len().min(MAX_MISREAD_HEADER_LEN)]);
    let little_endian: Vec<u8> = start.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = start.encode_utf16().flat_map(u16::to_be_bytes).collect();
    starts_with_header_line(&little_endian) || starts_with_header_line(&big_endian)
}

/// Whether `text` starts with a whole line of two or three numbers.
fn starts_with_header_line(text: &[u8]) -> bool {
    let Some(end) = memchr::memchr2(b'\n', b'\r', text) else { return false };
    (2..=3).any(|wanted| syntax::read_numbers(&text[..end], wanted).is_ok())
}

/// Whether a line starts as the label of an answer does, in this format or in `uva`.
pub fn is_label(text: &[u8], format: &Description) -> bool {
    starts_with_label(text, format) || starts_with_label(text, Format::Uva.description())
}

fn starts_with_label(text: &[u8], format: &Description) -> bool {
    let Some(before_number) = format.answer.label.first() else { return false };
    let label: Vec<Symbol> = symbols(before_number.as_bytes()).collect();
    !label.is_empty() && symbols(text).take(label.len()).eq(label)
}

/// Whether a line could be a row of an answer.
pub(super) fn is_hint_row(text: &[u8], format: &Description) -> bool {
    let is_hint = |byte| {
        matches!(byte, b'*' | b'0'..=b'8')
            || format.answer.mine == Some(byte)
            || format.answer.zero == byte
    };
    symbols(text).all(|symbol| matches!(symbol, Symbol::Ascii(byte) if is_hint(byte)))
}

/// The width of a line as a row of `format`, if it is one.
pub(super) fn row_width(text: &[u8], format: &Description) -> Option<usize> {
    let mut cells = Vec::new();
    syntax::read_row(text, format.rows, Size::MAX.cols, &mut cells).ok()?;
    Some(cells.len())
}

/// The first detectable format in which a line is a row.
pub(super) fn format_of_row(text: &[u8]) -> Option<Format> {
    Format::DETECTED.into_iter().find(|format| row_width(text, format.description()).is_some())
}
