//! Adapts the Markdown of a statement to the place where it will be shown.

use pulldown_cmark::{Event, Tag};

use super::markdown::{Part, markdown_text, plain_text, replace_parts};
use super::picture::{self, Picture, PictureLinks};

/// Points each picture of `markdown` to where `links` says that it is.
pub(super) fn with_links(markdown: &str, pictures: &[Picture], links: PictureLinks) -> String {
    replace_parts(markdown, |parts| relinked_picture(parts, pictures, links))
}

/// The Markdown for the picture that `parts` start with, if they do and its link must change.
fn relinked_picture(parts: &[Part], pictures: &[Picture], links: PictureLinks) -> Option<String> {
    let Event::Start(Tag::Image { dest_url, title, .. }) = &parts[0].event else { return None };
    let url = picture::find(pictures, dest_url)?.url(links);
    if url == **dest_url {
        return None;
    }

    let description = markdown_text(&plain_text(parts));
    if title.is_empty() {
        return Some(format!("![{description}]({url})"));
    }
    let title = markdown_text(title).replace('"', "&quot;");
    Some(format!("![{description}]({url} \"{title}\")"))
}

/// Writes each `$x$` as `\(x\)`, since DMOJ shows single dollar signs as they are.
pub(super) fn with_dmoj_formulas(markdown: &str) -> String {
    replace_parts(markdown, |parts| match &parts[0].event {
        Event::InlineMath(formula) => Some(format!(r"\({formula}\)")),
        _ => None,
    })
}
