//! Telling what kind of mistake a wrong line of output is.

use super::fault::{BombCounts, Fault};
use super::line::{ActualLine, words};
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, Description, Puzzle};
use crate::model::text::escape;

/// Maximum number of bytes of a line that a message quotes.
const MAX_QUOTED_LEN: usize = 40;

/// Maximum length of a character in UTF-8.
const MAX_CHARACTER_LEN: usize = 4;

/// Escapes `text` for a message, and shortens it if it is long.
pub(super) fn quote(text: &[u8]) -> String {
    if text.len() <= MAX_QUOTED_LEN {
        return escape(text);
    }
    // The cut moves back over the continuation bytes of UTF-8, so that it splits no character.
    let mut len = MAX_QUOTED_LEN;
    while text[len] & 0xc0 == 0x80 && MAX_QUOTED_LEN - len < MAX_CHARACTER_LEN - 1 {
        len -= 1;
    }
    escape(&text[..len]) + "[...]"
}

/// The number of the field that `text` labels, if it is just such a label without outer spaces.
pub(super) fn label_number(text: &[u8], format: &AnswerFormat) -> Option<u64> {
    let rest = text.strip_prefix(format.label.first()?.trim_start().as_bytes())?;
    let digit_count = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number = str::from_utf8(&rest[..digit_count]).ok()?.parse().ok()?;

    let mut label = Vec::new();
    format.write_label(number, &mut label);
    if label.trim_ascii() == text { Some(number) } else { None }
}

/// Whether `text` starts with the first word of the format's label, in any letter case. Where the
/// label starts with its number, `text` must be a whole label, and unlike a row.
pub(super) fn looks_like_label(text: &[u8], format: &AnswerFormat) -> bool {
    let Some(label_start) = format.label.first() else { return false };
    let Some(first_word) = words(label_start.as_bytes()).next() else {
        return !looks_like_hints(text, format) && label_number(text, format).is_some();
    };
    text.get(..first_word.len()).is_some_and(|start| start.eq_ignore_ascii_case(first_word))
}

/// Whether every byte of `text` could stand in a row of hints.
pub(super) fn looks_like_hints(text: &[u8], format: &AnswerFormat) -> bool {
    let zero = format.glyph(&format.zero);
    let mine = match &format.mine {
        Some(mine) => format.glyph(mine),
        None => &[],
    };
    text.iter().all(|byte| {
        let is_gap = format.spaced && *byte == b' ';
        byte.is_ascii_digit() || mine.contains(byte) || zero.contains(byte) || is_gap
    })
}

/// Reads a line of two plain numbers with one space between them.
pub(super) fn parse_counts(text: &[u8]) -> Option<BombCounts> {
    let text = std::str::from_utf8(text).ok()?;
    let (detected, undetected) = text.split_once(' ')?;
    Some(BombCounts {
        detected: parse_plain_number(detected)?,
        undetected: parse_plain_number(undetected)?,
    })
}

/// Refuses forms such as `+1` and `01`, since a message about their value would hide the mistake.
fn parse_plain_number(word: &str) -> Option<i128> {
    let number: i128 = word.parse().ok()?;
    if number.to_string() == word { Some(number) } else { None }
}

/// The part of `line` to compare with a row. It is trimmed, unless a space can be a cell.
pub(super) fn row_text<'a>(line: &'a ActualLine, format: &AnswerFormat) -> &'a [u8] {
    if format.has_space_cell() { &line.text } else { line.trimmed() }
}

/// What is wrong with a row that has one byte for each cell.
pub(super) struct WrongRow {
    pub fault: Fault,
    /// The offset of the first wrong byte.
    pub offset: usize,
}

/// Diagnoses a `line` that differs from `expected`, which is a row with one byte for each cell.
pub(super) fn wrong_row(line: &ActualLine, expected: &[u8], format: &AnswerFormat) -> WrongRow {
    let got = row_text(line, format);
    let offset = common_prefix_len(expected, got);
    if line.is_overlong {
        return WrongRow { fault: Fault::EndlessLine, offset };
    }

    let mut fault = row_fault(expected, got, offset, format);
    // A picture cannot show a control byte, so it is named. The fault of a cell already does that.
    if let Some(&byte) = got.get(offset)
        && byte.is_ascii_control()
        && !matches!(fault, Fault::Cell { .. })
    {
        fault = with_byte(fault, byte);
    }
    WrongRow { fault, offset }
}

/// The most specific description of two rows that first differ at `offset`.
fn row_fault(expected: &[u8], got: &[u8], offset: usize, format: &AnswerFormat) -> Fault {
    let pitch = format.pitch();
    let characters = count_characters(got);
    let has_right_length = characters == expected.len();

    let is_zero_a_space = format.zero == b' ';
    if !has_right_length && !is_zero_a_space && are_equal_without_spaces(expected, got) {
        return if format.spaced { Fault::NeedsSingleSpaces } else { Fault::NeedsNoSpaces };
    }

    if has_right_length
        && offset.is_multiple_of(pitch)
        && let Some(&hint) = expected.get(offset)
        && let Some(character) = first_character(&got[offset..])
    {
        return Fault::Cell { expected: describe_cell(&[hint]), got: describe_cell(character) };
    }

    let expected_cells = expected.len().div_ceil(pitch);
    let got_cells = if format.spaced { words(got).count() } else { characters };
    if got_cells < expected_cells {
        return Fault::ShortRow { expected: expected_cells, got: got_cells };
    }
    if got_cells > expected_cells {
        return Fault::LongRow { expected: expected_cells, got: got_cells };
    }

    let cell_start = offset - offset % pitch;
    Fault::Row { expected: quote(&expected[cell_start..]), got: quote(&got[cell_start..]) }
}

/// What is wrong with a line whose glyphs are wide, or whose rows are joined.
pub(super) struct WrongExpandedLine {
    pub fault: Fault,
    /// The index of the first wrong cell in the line.
    pub cell: usize,
}

/// Diagnoses a `line` that differs from `expected`, whose glyphs are wide or whose rows are joined.
pub(super) fn wrong_expanded_line(
    line: &ActualLine,
    expected: &[u8],
    format: &AnswerFormat,
) -> WrongExpandedLine {
    let got = row_text(line, format);
    let same_len = common_prefix_len(expected, got);

    // Cells differ in length, so they are walked up to the one that differs, or else the last.
    let mut cell = 0;
    let mut cell_start = 0;
    loop {
        let next_start = cell_start + first_cell_len(&expected[cell_start..], format);
        if next_start > same_len || next_start >= expected.len() {
            break;
        }
        cell += 1;
        cell_start = next_start;
    }

    let fault = if line.is_overlong {
        Fault::EndlessLine
    } else {
        Fault::Row { expected: quote(&expected[cell_start..]), got: quote(&got[cell_start..]) }
    };
    WrongExpandedLine { fault, cell }
}

/// The length of the first cell of `hints`, with the space after it if the format has one.
fn first_cell_len(hints: &[u8], format: &AnswerFormat) -> usize {
    let wide_glyph = [&format.wide_mine, &format.wide_zero]
        .into_iter()
        .find(|glyph| !glyph.is_empty() && hints.starts_with(glyph.as_bytes()));
    let glyph_len = wide_glyph.map_or(1, String::len);
    if format.spaced { glyph_len + 1 } else { glyph_len }
}

/// Diagnoses a line of `text` after all the `fields` of the input, of which the last has
/// `last_size`.
pub(super) fn extra_line(text: &[u8], fields: u64, last_size: Size, format: &Description) -> Fault {
    let answer = &format.answer;
    let is_row = format.puzzle == Puzzle::Hints && looks_like_hints(text, answer);
    let is_counts = format.puzzle == Puzzle::Detector && parse_counts(text).is_some();

    // A row cannot start another field if fields start with a label. Otherwise its width decides.
    let has_last_width = text.len().div_ceil(answer.pitch()) == last_size.cols;
    let continues_last = fields > 0 && (has_last_width || !answer.label.is_empty());
    if is_row && continues_last {
        return Fault::ExtraRow { expected: last_size.rows };
    }
    if is_row || is_counts || looks_like_label(text, answer) {
        return Fault::ExtraField { expected: fields };
    }
    match text.iter().find(|byte| byte.is_ascii_control()) {
        Some(&byte) => with_byte(Fault::ExtraText, byte),
        None => Fault::ExtraText,
    }
}

fn with_byte(fault: Fault, byte: u8) -> Fault {
    Fault::WithByte { fault: Box::new(fault), byte: escape(&[byte]) }
}

fn describe_cell(text: &[u8]) -> String {
    if text == b" " { "a space".to_owned() } else { escape(text) }
}

fn common_prefix_len(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn are_equal_without_spaces(a: &[u8], b: &[u8]) -> bool {
    words(a).flatten().eq(words(b).flatten())
}

/// Counts the characters of UTF-8 `text`. Each invalid byte counts as one.
fn count_characters(text: &[u8]) -> usize {
    text.utf8_chunks().map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum()
}

/// The bytes of the first character of `text`, or its first byte if that starts no valid one.
fn first_character(text: &[u8]) -> Option<&[u8]> {
    let start = &text[..text.len().min(MAX_CHARACTER_LEN)];
    let character = String::from_utf8_lossy(start).chars().next()?;
    let len = if character == char::REPLACEMENT_CHARACTER { 1 } else { character.len_utf8() };
    Some(&text[..len])
}
