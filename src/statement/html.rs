//! Converts a statement from Markdown to HTML. Formulas become MathML, so a page needs no script.

use math_core::MathDisplay;
use pulldown_cmark::{Event, Tag};

use super::lang::Lang;
use super::markdown::parse;
use super::maths::mathml;
use super::picture::{self, Picture, PictureLinks};

const STYLE_SHEET: &str = "\
    body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 1em/1.5 sans-serif } \
    pre { background: #f3f3f3; padding: 0.5em 1em; white-space: pre-wrap; \
    overflow-wrap: anywhere; break-inside: avoid } \
    table { border-collapse: collapse } \
    th, td { border: 1px solid #bbb; padding: 0.2em 0.6em } \
    img { max-width: 100% }";

/// Converts `markdown` to HTML that goes within the body of a page.
pub(super) fn fragment(markdown: &str, pictures: &[Picture], links: PictureLinks) -> String {
    let events = parse(markdown).map(|event| convert(event, pictures, links));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn convert<'a>(mut event: Event<'a>, pictures: &[Picture], links: PictureLinks) -> Event<'a> {
    if let Event::Start(Tag::Image { dest_url, .. }) = &mut event
        && let Some(picture) = picture::find(pictures, dest_url)
    {
        *dest_url = picture.url(links).into();
    }

    let converted = match &event {
        Event::InlineMath(formula) => mathml(formula, MathDisplay::Inline),
        Event::DisplayMath(formula) => mathml(formula, MathDisplay::Block),
        _ => return event,
    };
    // A story with an invalid formula has been refused already.
    converted.map_or(event, |element| Event::InlineHtml(element.into()))
}

/// Converts `markdown` to a whole page, which holds its pictures. `title` is plain text.
pub(super) fn page(markdown: &str, pictures: &[Picture], title: &str, lang: Lang) -> String {
    let title = quick_xml::escape::escape(title);
    let body = fragment(markdown, pictures, PictureLinks::Embedded);
    format!(
        "<!DOCTYPE html>\n\
         <html lang=\"{lang}\">\n\
         <head><meta charset=\"utf-8\"><title>{title}</title><style>{STYLE_SHEET}</style></head>\n\
         <body>\n\
         {body}\
         </body>\n\
         </html>\n"
    )
}
