//! Edits the Markdown of a story so that it can run no script, on any judge. What is escaped is
//! still shown, as text. No line is added or removed.

use pulldown_cmark::{Event, Tag};

use crate::statement::markdown::{Part, markdown_text, replace_parts};

/// The URL schemes that a link may have. Others, such as `javascript`, could run a script.
const SAFE_SCHEMES: [&str; 4] = ["http", "https", "ftp", "mailto"];
/// At the start of a line, each of these can begin a list or underline a heading.
const LINE_MARKERS: [char; 3] = ['-', '+', '='];

pub(super) fn as_safe_markdown(markdown: &str) -> String {
    let cleaned = without_control_characters(markdown);
    let without_blocks = escape_unsafe_parts(&cleaned);
    let with_prices =
        replace_parts(&without_blocks, |parts| escape_prices(&without_blocks, &parts[0]));
    // What was a price, or a line without a tag in a block of HTML, is now read as Markdown too.
    escape_unsafe_parts(&with_prices)
}

fn escape_unsafe_parts(markdown: &str) -> String {
    replace_parts(markdown, |parts| escape_if_unsafe(markdown, &parts[0]))
}

/// Makes each line end a line feed. Other control characters but tabs become spaces, and so do the
/// two characters that XML forbids.
fn without_control_characters(markdown: &str) -> String {
    let is_unwanted = |character: char| match character {
        '\n' | '\t' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    };
    markdown.replace("\r\n", "\n").replace('\r', "\n").replace(is_unwanted, " ")
}

/// A dollar sign before a digit ends no formula, as in Pandoc. So `$5-$10` keeps both its signs.
fn escape_prices(markdown: &str, part: &Part) -> Option<String> {
    let is_formula = matches!(part.event, Event::InlineMath(_));
    if !is_formula || !markdown[part.range.end..].starts_with(|next: char| next.is_ascii_digit()) {
        return None;
    }
    let between_signs = &markdown[part.range.start + 1..part.range.end - 1];
    Some(format!(r"\${between_signs}\$"))
}

fn escape_if_unsafe(markdown: &str, part: &Part) -> Option<String> {
    let is_line_without_tag = matches!(&part.event, Event::Html(line) if !line.contains('<'));
    if !is_unsafe(&part.event) || is_line_without_tag {
        return None;
    }
    let lines: Vec<String> = markdown[part.range.clone()].split('\n').map(escape_line).collect();
    Some(lines.join("\n"))
}

fn escape_line(line: &str) -> String {
    // An indented line could become code, which would show the escapes.
    let unindented = line.trim_start();
    let mut escaped = markdown_text(unindented);
    if unindented.starts_with(LINE_MARKERS) {
        escaped.insert(0, '\\');
    }
    escaped
}

/// Whether `event` is HTML, or starts a link that could run a script.
pub(super) fn is_unsafe(event: &Event) -> bool {
    match event {
        Event::Html(_) | Event::InlineHtml(_) => true,
        Event::Start(Tag::Link { dest_url, .. }) => !is_safe_url(dest_url),
        _ => false,
    }
}

fn is_safe_url(url: &str) -> bool {
    let Some((scheme, _)) = url.split_once(':') else { return true };
    // A colon after one of these is part of a relative URL.
    if scheme.contains(['/', '?', '#']) {
        return true;
    }
    SAFE_SCHEMES.iter().any(|safe| scheme.eq_ignore_ascii_case(safe))
}
