//! Finds what a statement has that the built-in PDF cannot show.

use pulldown_cmark::{Event, Tag};

use super::font::has_glyph;
use crate::model::text::{alternatives, escape};
use crate::statement::lang::Lang;
use crate::statement::markdown::{Refusal, parts};

/// Names each kind of thing that cannot be shown, once. The refusal's place is that of the first.
pub(in crate::statement) fn require_pdf_can_show(
    markdown: &str,
    lang: Lang,
) -> Result<(), Refusal> {
    let mut first_offset = None;
    let mut kinds = Vec::new();
    let mut characters = Vec::new();
    for part in parts(markdown) {
        if let Some(kind) = missing_kind(&part.event)
            && !kinds.contains(&kind)
        {
            kinds.push(kind);
        }
        for character in shown_text(&part.event).chars() {
            if !has_glyph(character, lang) && !characters.contains(&character) {
                characters.push(character);
            }
        }
        if !kinds.is_empty() || !characters.is_empty() {
            first_offset.get_or_insert(part.range.start);
        }
    }

    let Some(offset) = first_offset else { return Ok(()) };
    let mut names: Vec<String> = kinds.into_iter().map(str::to_owned).collect();
    if !characters.is_empty() {
        names.push(name_characters(&characters));
    }
    let message = format!("the built-in PDF cannot show {}", alternatives(&names));
    Err(Refusal { offset, message })
}

fn missing_kind(event: &Event) -> Option<&'static str> {
    match event {
        Event::InlineMath(_) | Event::DisplayMath(_) => Some("maths"),
        Event::Start(Tag::Table(_)) => Some("a table"),
        Event::Start(Tag::Image { .. }) => Some("a picture"),
        Event::Start(Tag::Strikethrough) => Some("text that is struck out"),
        Event::Start(Tag::FootnoteDefinition(_)) | Event::FootnoteReference(_) => {
            Some("a footnote")
        }
        _ => None,
    }
}

fn shown_text(event: &Event) -> String {
    match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        Event::Start(Tag::Link { dest_url, title, .. }) => format!("{dest_url}{title}"),
        _ => String::new(),
    }
}

fn name_characters(characters: &[char]) -> String {
    const MAX_NAMED: usize = 10;

    let named: String = characters.iter().take(MAX_NAMED).collect();
    format!("characters such as `{}`", escape(named.as_bytes()))
}
