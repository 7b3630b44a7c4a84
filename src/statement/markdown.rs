//! Quotes a user's text as Markdown, and parses Markdown without trusting it.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::model::error::Error;

/// The characters that have a meaning in some judge's dialect of Markdown.
const SPECIAL_CHARACTERS: &str = r"\`*_[]<>#&$~|{}!";

/// The URL schemes that a link may have. Others, such as `javascript`, could run a script.
const SAFE_SCHEMES: [&str; 3] = ["http", "https", "mailto"];

/// Escapes `text` so that Markdown shows it as it is, on one line.
pub(crate) fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_control() {
            escaped.push(' ');
        } else if SPECIAL_CHARACTERS.contains(character) {
            escaped.extend(['\\', character]);
        } else {
            escaped.push(character);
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

/// Prepares a user's story to stand within a longer text. Its line ends become line feeds, other
/// control characters but tabs become spaces, and empty lines around it are dropped.
///
/// Fails if the story is empty, or would swallow the text that follows it.
pub(super) fn embeddable_story(markdown: &str) -> Result<String, Error> {
    let is_unwanted = |character: char| character.is_control() && !"\n\t".contains(character);
    let cleaned = markdown.replace("\r\n", "\n").replace('\r', "\n").replace(is_unwanted, " ");
    let story = cleaned.trim_matches('\n').trim_end();

    if story.is_empty() {
        return Err(Error::usage("the story is empty"));
    }
    if leaves_block_open(story) {
        return Err(Error::usage(
            "the story has a code block or an HTML block that is never closed",
        ));
    }
    Ok(story.to_owned())
}

/// Whether a heading after `markdown` would become part of its last block.
fn leaves_block_open(markdown: &str) -> bool {
    let with_heading = format!("{markdown}\n\n# next");
    let last_event = Parser::new(&with_heading).last();
    !matches!(last_event, Some(Event::End(TagEnd::Heading(_))))
}

/// Parses `markdown` so that it can run no script: HTML becomes text, and a link with an unknown
/// scheme loses its target.
pub(super) fn safe_events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new(markdown).map(make_safe)
}

fn make_safe(mut event: Event) -> Event {
    if let Event::Start(Tag::Link { dest_url, .. }) = &mut event
        && !is_safe_url(dest_url)
    {
        *dest_url = "".into();
    }
    match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        other => other,
    }
}

fn is_safe_url(url: &str) -> bool {
    match url.split_once(':') {
        Some((scheme, _)) => SAFE_SCHEMES.contains(&scheme),
        None => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text that a reader of `markdown` sees.
    fn shown_text(markdown: &str) -> String {
        let mut shown = String::new();
        for event in Parser::new(markdown) {
            if let Event::Text(text) | Event::Code(text) = event {
                shown += &text;
            }
        }
        shown
    }

    #[test]
    fn quoted_text_is_shown_as_it_is() {
        let text = "<b>*x*</b> [a](b) `c` &amp;";
        assert_eq!(shown_text(&markdown_text(text)), text);

        for code in ["*", "`", "a ``b", " x "] {
            assert_eq!(shown_text(&markdown_code(code)), code);
        }

        let lines = "```\n# x\n";
        assert_eq!(shown_text(&markdown_block(lines)), lines);
    }
}
