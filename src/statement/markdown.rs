//! Quotes a user's text as Markdown, parses Markdown, and replaces parts of it.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, TextMergeWithOffset};

/// The characters that have a meaning in some judge's dialect of Markdown, apart from those of
/// HTML.
const SPECIAL_CHARACTERS: &str = r"\`*_[]#$~|{}!";

/// What a story may have beyond CommonMark.
pub(super) const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES);

/// Escapes `text` so that Markdown shows it as it is, on one line.
pub(crate) fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            // Older dialects ignore a backslash before these, but all of them know the entities.
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            _ if character.is_control() => escaped.push(' '),
            _ if SPECIAL_CHARACTERS.contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Quotes `text` as inline code.
pub(crate) fn markdown_code(text: &str) -> String {
    // Markdown drops one space from each end if both ends have one. Padding therefore protects the
    // text's own spaces, and keeps its backticks apart from the fence.
    let has_outer_spaces = text.starts_with(' ') && text.ends_with(' ');
    let padding = if has_outer_spaces || text.contains('`') { " " } else { "" };
    let fence = fence(text, 1);
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Quotes `lines`, which end with a line feed, as a block of code.
pub(crate) fn markdown_block(lines: &str) -> String {
    let fence = fence(lines, 3);
    format!("{fence}text\n{lines}{fence}")
}

/// Returns a run of at least `min_len` backticks that is longer than any run in `text`.
fn fence(text: &str, min_len: usize) -> String {
    let runs = text.split(|character| character != '`');
    let longest_run = runs.map(str::len).max().unwrap_or(0);
    "`".repeat(min_len.max(longest_run + 1))
}

pub(super) fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, EXTENSIONS)
}

/// One event of the parser, and the bytes of the Markdown that it comes from. The range of a start
/// or an end is that of the whole element.
pub(super) struct Part<'a> {
    pub event: Event<'a>,
    pub range: Range<usize>,
}

/// Parses `markdown`. Text that follows other text is one part with it.
pub(super) fn parts(markdown: &str) -> Vec<Part<'_>> {
    TextMergeWithOffset::new(parse(markdown).into_offset_iter())
        .map(|(event, range)| Part { event, range })
        .collect()
}

/// The text that a reader sees of the element that starts with the first of `parts`.
pub(super) fn plain_text(parts: &[Part]) -> String {
    let Some((start, rest)) = parts.split_first() else { return String::new() };
    let mut text = String::new();
    for part in rest.iter().take_while(|part| part.range.start < start.range.end) {
        match &part.event {
            Event::Text(more) | Event::Code(more) | Event::InlineMath(more) => text += more,
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            _ => {}
        }
    }
    text
}

/// Returns `markdown` with some of its parts replaced, and all else as it is written.
///
/// `replace` is given each part with all that follow it, and returns the new Markdown for that part
/// if it is to be replaced. The parts within a replaced one are skipped.
pub(super) fn replace_parts(markdown: &str, replace: impl Fn(&[Part]) -> Option<String>) -> String {
    let parts = parts(markdown);
    let mut edited = String::new();
    let mut copied_len = 0;
    for (index, part) in parts.iter().enumerate() {
        if part.range.start >= copied_len
            && let Some(replacement) = replace(&parts[index..])
        {
            edited += &markdown[copied_len..part.range.start];
            edited += &replacement;
            copied_len = part.range.end;
        }
    }
    edited + &markdown[copied_len..]
}

/// Something in a text of Markdown that cannot be kept.
pub(super) struct Refusal {
    /// Where it starts in the Markdown, in bytes.
    pub offset: usize,
    pub message: String,
}

impl Part<'_> {
    pub fn refusal(&self, message: impl Into<String>) -> Refusal {
        Refusal { offset: self.range.start, message: message.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text that a reader of `markdown` sees.
    fn shown_text(markdown: &str) -> String {
        plain_text(&parts(markdown))
    }

    #[test]
    fn quoted_text_is_shown_as_it_is() {
        let text = "<b>*x*</b> [a](b) `c` &amp; $d$ ~~e~~";
        assert_eq!(shown_text(&markdown_text(text)), text);

        for code in ["*", "`", "a ``b", " x "] {
            assert_eq!(shown_text(&markdown_code(code)), code);
        }

        let lines = "```\n# x\n";
        assert_eq!(shown_text(&markdown_block(lines)), lines);
    }
}
