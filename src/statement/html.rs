//! Converts a statement from Markdown to HTML.

use super::lang::Lang;
use super::markdown::safe_events;

const STYLE_SHEET: &str = "\
    body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 1em/1.5 sans-serif } \
    pre { background: #f3f3f3; padding: 0.5em 1em; break-inside: avoid }";

/// Converts `markdown` to HTML that goes within the body of a page.
pub(super) fn fragment(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, safe_events(markdown));
    html
}

/// Converts `markdown` to a whole page. `title` is plain text.
pub(super) fn page(markdown: &str, title: &str, lang: Lang) -> String {
    let title = quick_xml::escape::escape(title);
    let body = fragment(markdown);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statement::markdown_text;

    #[test]
    fn a_quoted_name_makes_no_element() {
        let html = fragment(&markdown_text("<b>*x*</b> [a](b) `c` &amp;"));
        assert!(!html.contains("<b>"), "{html}");
    }

    #[test]
    fn a_story_can_run_no_script() {
        let html = fragment("<script>x</script>\n\n[a](javascript:x) <b>");
        for unwanted in ["<script>", "javascript", "<b>"] {
            assert!(!html.contains(unwanted), "{html}");
        }
    }
}
