//! Quoting a user's text as Markdown, and turning a statement's Markdown into what each judge reads.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::model::error::Error;

/// Text that Markdown shows as it is, on one line.
pub(crate) fn markdown_text(text: &str) -> String {
    let escape = |character: char| match character {
        _ if character.is_control() => " ".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '&' | '$' | '~' | '|' | '{'
        | '}' | '!' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

/// A run of backticks that is longer than any in `text`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|character| character != '`').map(|run| run.len() + 1).fold(least, usize::max),
    )
}

pub(crate) fn markdown_code(text: &str) -> String {
    // Markdown drops one space from each end, if both have one.
    let pad =
        if text.contains('`') || text.starts_with(' ') && text.ends_with(' ') { " " } else { "" };
    format!("{0}{pad}{text}{pad}{0}", fence(text, 1))
}

pub(crate) fn markdown_block(lines: &str) -> String {
    format!("{0}text\n{lines}{0}", fence(lines, 3))
}

/// A user's Markdown, made fit to stand within a longer text.
pub(super) fn embeddable(markdown: &str) -> Result<String, Error> {
    let text = markdown
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), " ");
    let text = text.trim_matches('\n').trim_end().to_owned();
    let followed = format!("{text}\n\n# next");
    match Parser::new(&followed).last() {
        _ if text.is_empty() => Err(Error::usage("the story is empty")),
        Some(Event::End(TagEnd::Heading(_))) => Ok(text),
        _ => Err(Error::usage("the story has a code block or an HTML block that is never closed")),
    }
}

/// What a statement says. Any HTML in it is only text, and a link can run no script.
pub(super) fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new(markdown).map(|mut event| {
        if let Event::Start(Tag::Link { dest_url, .. }) = &mut event
            && dest_url
                .split_once(':')
                .is_some_and(|(scheme, _)| !["http", "https", "mailto"].contains(&scheme))
        {
            *dest_url = "".into();
        }
        match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            other => other,
        }
    })
}

pub(super) fn html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events(markdown));
    html
}

pub(super) fn html_text(text: &str) -> String {
    quick_xml::escape::escape(text).into_owned()
}

pub(super) fn latex(markdown: &str) -> String {
    let mut in_block = false;
    let convert = |event| match event {
        Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
            in_block = !in_block;
            if in_block { "\\begin{flushleft}\\ttfamily\n" } else { "\\end{flushleft}\n\n" }.into()
        }
        Event::Text(lines) if in_block => lines
            .lines()
            .map(|line| format!("\\mbox{{{}}}\\par\n", latex_text(line).replace(' ', "~")))
            .collect(),
        Event::Text(text) => latex_text(&text),
        Event::Start(Tag::Strong) => r"\textbf{".into(),
        Event::Code(code) => format!("\\texttt{{{}}}", latex_text(&code).replace('-', "-{}")),
        Event::Start(Tag::Heading { .. }) => r"\section*{".into(),
        Event::End(TagEnd::Heading(_)) => "}\n\n".into(),
        Event::Start(Tag::Emphasis) => r"\emph{".into(),
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}".into(),
        Event::Start(Tag::List(_)) => "\\begin{itemize}\n".into(),
        Event::End(TagEnd::List(_)) => "\\end{itemize}\n\n".into(),
        Event::Start(Tag::Item) => r"\item ".into(),
        Event::End(TagEnd::Item) | Event::SoftBreak | Event::HardBreak => "\n".into(),
        Event::End(TagEnd::Paragraph) => "\n\n".into(),
        _ => String::new(),
    };
    events(markdown).map(convert).collect()
}

/// Kattis lists a problem under the source text of `\problemname`, escapes included, unless a
/// comment gives the plain name. Nothing that could be a command goes into that comment.
pub(super) fn problem_name(title: &str) -> String {
    let escaped = latex_text(title);
    let heading = format!("\\problemname{{{escaped}}}");
    if escaped == title || title.contains(|c: char| c.is_control() || matches!(c, '\\' | '^')) {
        heading
    } else {
        format!("{heading}\n%% plainproblemname: {title}")
    }
}

fn latex_text(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '≤' => r"$\le$".to_owned(),
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\"\nlicense: x\\input{/y}%^";

    #[test]
    fn names_stay_plain_text() {
        assert_eq!(
            latex_text(HOSTILE),
            r#"a" license: x\textbackslash{}input\{/y\}\%\textasciicircum{}"#
        );
        for name in [HOSTILE, "a\n&", "^^M&"] {
            assert_eq!(problem_name(name).lines().count(), 1);
        }
        let text = "<b>*x*</b> [a](b) `c` &amp;";
        let plain_text = |markdown: &str| -> String {
            let text = |event| {
                if let Event::Text(text) | Event::Code(text) = event {
                    Some(text.into_string())
                } else {
                    None
                }
            };
            Parser::new(markdown).filter_map(text).collect()
        };
        assert_eq!(plain_text(&markdown_text(text)), text);
        assert!(!html(&markdown_text(text)).contains("<b>"));
        for code in ["*", "`", "a ``b", " x "] {
            assert_eq!(plain_text(&markdown_code(code)), code);
        }
        assert_eq!(plain_text(&markdown_block("```\n# x\n")), "```\n# x\n");
        let story = html("<script>x</script>\n\n[a](javascript:x) <b>");
        assert!(
            !["<script>", "javascript", "<b>"].iter().any(|part| story.contains(part)),
            "{story}"
        );
    }

    #[test]
    fn the_judge_lists_a_name_without_its_escapes() {
        assert_eq!(problem_name("Mines"), r"\problemname{Mines}");
        assert_eq!(problem_name("R&D"), "\\problemname{R\\&D}\n%% plainproblemname: R&D");
    }
}
