//! Telling what kind of mistake a wrong line of output is.

use super::actual::{ActualLine, words};
use super::verdict::Fault;
use crate::model::batch::Extent;
use crate::model::format::{Description, Puzzle};
use crate::model::text::escape;

/// The most of a line that a sentence quotes.
const QUOTED: usize = 40;

pub(super) fn quote(text: &[u8]) -> String {
    escape(&text[..text.len().min(QUOTED)]) + if text.len() > QUOTED { "[...]" } else { "" }
}

/// Whether a line starts as the format's label does, in any letter case.
pub(super) fn is_label(text: &[u8], format: &Description) -> bool {
    let start = format.answer.label.first().and_then(|start| words(start.as_bytes()).next());
    start.is_some_and(|start| {
        text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start))
    })
}

pub(super) fn is_hint_row(text: &[u8], format: &Description) -> bool {
    let answer = &format.answer;
    text.iter().all(|&byte| {
        byte.is_ascii_digit()
            || answer
                .mine
                .iter()
                .chain([&answer.zero])
                .any(|glyph| answer.glyph(glyph).contains(&byte))
            || (answer.spaced && byte == b' ')
    })
}

pub(super) fn two_numbers(text: &[u8]) -> Option<[String; 2]> {
    let (first, second) = std::str::from_utf8(text).ok()?.split_once(' ')?;
    let number = |word: &str| {
        word.parse::<i128>().ok().map(|number| number.to_string()).filter(|plain| plain == word)
    };
    Some([number(first)?, number(second)?])
}

/// The part of `line` to hold against `expected`: all of it only where a space can be a hint.
pub(super) fn aligned<'a>(line: &'a ActualLine, format: &Description) -> &'a [u8] {
    if format.answer.has_space_cell() { &line.text } else { line.trimmed() }
}

/// What is wrong with a row, and the offset of its first wrong byte.
pub(super) fn wrong_row(
    line: &ActualLine,
    expected: &[u8],
    format: &Description,
) -> (Fault, usize) {
    let (got, pitch) = (aligned(line, format), format.answer.pitch());
    let at = expected.iter().zip(got).take_while(|(expected, got)| expected == got).count();
    let characters = got
        .utf8_chunks()
        .map(|chunk| chunk.valid().chars().count() + chunk.invalid().len())
        .sum::<usize>();
    let (wanted, cells) =
        (expected.len().div_ceil(pitch), if pitch == 1 { characters } else { words(got).count() });
    let other = String::from_utf8_lossy(&got[at..got.len().min(at + 4)]).chars().next();
    let without_spaces = |text| words(text).flatten();
    let fault = match (expected.get(at), other) {
        _ if line.is_overlong => Fault::EndlessLine,
        _ if format.answer.zero != b' '
            && characters != expected.len()
            && without_spaces(got).eq(without_spaces(expected)) =>
        {
            Fault::Spacing(if pitch == 1 { "no space" } else { "one space" })
        }
        (Some(&hint), Some(other)) if characters == expected.len() && at % pitch == 0 => {
            let len = if other == char::REPLACEMENT_CHARACTER { 1 } else { other.len_utf8() };
            let name = |text: &[u8]| if text == b" " { "a space".to_owned() } else { escape(text) };
            Fault::Cell { expected: name(&[hint]), got: name(&got[at..][..len]) }
        }
        _ if cells < wanted => Fault::ShortRow { expected: wanted, got: cells },
        _ if cells > wanted => Fault::LongRow { expected: wanted, got: cells },
        _ => Fault::Row {
            expected: quote(&expected[at - at % pitch..]),
            got: quote(&got[at - at % pitch..]),
        },
    };
    // A byte that the picture cannot show is named, since it may be the whole cause.
    let hidden = got[at..].first().filter(|byte| {
        byte.is_ascii_control() && !matches!(fault, Fault::Cell { .. } | Fault::EndlessLine)
    });
    (
        if let Some(&byte) = hidden {
            Fault::WithByte(Box::new(fault), escape(&[byte]))
        } else {
            fault
        },
        at,
    )
}

/// What is wrong with a line whose glyphs are wide or whose rows are joined, and the index of its first wrong cell.
pub(super) fn wrong_cells(
    line: &ActualLine,
    expected: &[u8],
    format: &Description,
) -> (Fault, usize) {
    let (got, answer) = (aligned(line, format), &format.answer);
    let same = expected.iter().zip(got).take_while(|(expected, got)| expected == got).count();
    let (mut start, mut cell) = (0, 0);
    loop {
        let is_next =
            |glyph: &&String| !glyph.is_empty() && expected[start..].starts_with(glyph.as_bytes());
        let len =
            [&answer.wide_mine, &answer.wide_zero].into_iter().find(is_next).map_or(1, String::len);
        let next = start + len + usize::from(answer.spaced);
        if next > same || next >= expected.len() {
            break;
        }
        (start, cell) = (next, cell + 1);
    }
    (
        if line.is_overlong {
            Fault::EndlessLine
        } else {
            Fault::Row { expected: quote(&expected[start..]), got: quote(&got[start..]) }
        },
        cell,
    )
}

/// What a line after the `last` field is, and the field that it belongs to.
pub(super) fn extra_line(text: &[u8], last: &Extent, format: &Description) -> (Option<u64>, Fault) {
    let is_row = format.puzzle == Puzzle::Hints && is_hint_row(text, format);
    let has_width = text.len().div_ceil(format.answer.pitch()) == last.size.cols;
    if is_row && last.number > 0 && (has_width || !format.answer.label.is_empty()) {
        (Some(last.number), Fault::ExtraRow(last.size.rows))
    } else if is_row
        || is_label(text, format)
        || (format.puzzle == Puzzle::Detector && two_numbers(text).is_some())
    {
        (None, Fault::ExtraField(last.number))
    } else if let Some(&byte) = text.iter().find(|byte| byte.is_ascii_control()) {
        (None, Fault::WithByte(Box::new(Fault::ExtraText), escape(&[byte])))
    } else {
        (None, Fault::ExtraText)
    }
}
