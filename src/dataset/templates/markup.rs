//! Quoting a user's text as Markdown, and turning a statement's Markdown into what each judge reads.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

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

pub(super) fn html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, Parser::new(markdown));
    html
}

pub(super) fn plain_text(markdown: &str) -> String {
    let (mut text, mut in_block) = (String::new(), false);
    for event in Parser::new(markdown) {
        in_block = matches!(event, Event::Start(Tag::CodeBlock(_)))
            || (in_block && event != Event::End(TagEnd::CodeBlock));
        match event {
            Event::Text(lines) if in_block => {
                text.extend(lines.lines().map(|line| format!("    {line}\n")))
            }
            Event::Text(words) => text += &words,
            Event::Code(code) => text += &format!("\"{code}\""),
            Event::Start(Tag::Item) => text += "- ",
            Event::SoftBreak => text += " ",
            Event::End(TagEnd::Heading(_) | TagEnd::Paragraph) => text += "\n\n",
            Event::End(TagEnd::Item | TagEnd::List(_) | TagEnd::CodeBlock) => text += "\n",
            _ => {}
        }
    }
    text
}

/// For Markdown without code blocks.
pub(super) fn latex(markdown: &str) -> String {
    let convert = |event| match event {
        Event::Text(text) => latex_text(&text),
        Event::Code(code) => format!("\\texttt{{{}}}", latex_text(&code).replace('-', "-{}")),
        Event::Start(Tag::Heading { .. }) => r"\section*{".into(),
        Event::End(TagEnd::Heading(_)) => "}\n\n".into(),
        Event::Start(Tag::Emphasis) => r"\emph{".into(),
        Event::End(TagEnd::Emphasis) => "}".into(),
        Event::Start(Tag::List(_)) => "\\begin{itemize}\n".into(),
        Event::End(TagEnd::List(_)) => "\\end{itemize}\n\n".into(),
        Event::Start(Tag::Item) => r"\item ".into(),
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n".into(),
        Event::End(TagEnd::Paragraph) => "\n\n".into(),
        _ => String::new(),
    };
    Parser::new(markdown).map(convert).collect()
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
        assert_eq!(plain_text(&markdown_text(text)), format!("{text}\n\n"));
        assert!(!html(&markdown_text(text)).contains("<b>"));
        for code in ["*", "`", "a ``b", " x "] {
            assert_eq!(plain_text(&markdown_code(code)), format!("\"{code}\"\n\n"));
        }
        assert_eq!(plain_text(&markdown_block("```\n# x\n")), "    ```\n    # x\n\n");
    }

    #[test]
    fn the_judge_lists_a_name_without_its_escapes() {
        assert_eq!(problem_name("Mines"), r"\problemname{Mines}");
        assert_eq!(problem_name("R&D"), "\\problemname{R\\&D}\n%% plainproblemname: R&D");
    }
}
