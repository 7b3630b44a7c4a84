//! Converts a statement from Markdown to the LaTeX of a Kattis package.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::markdown::safe_events;

pub(super) fn from_markdown(markdown: &str) -> String {
    let mut latex = String::new();
    let mut in_code_block = false;
    for event in safe_events(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                in_code_block = true;
                latex += "\\begin{flushleft}\\ttfamily\n";
            }
            Event::End(TagEnd::CodeBlock) => {
                in_code_block = false;
                latex += "\\end{flushleft}\n\n";
            }
            Event::Text(lines) if in_code_block => latex.extend(lines.lines().map(code_line)),
            Event::Text(text) => latex += &escape(&text),
            Event::Code(code) => latex += &inline_code(&code),
            other => latex += markup_for(&other),
        }
    }
    latex
}

/// Sets one line of a code block, with all its spaces and without a line break.
fn code_line(line: &str) -> String {
    let text = escape(line).replace(' ', "~");
    format!("\\mbox{{{text}}}\\par\n")
}

fn inline_code(code: &str) -> String {
    // The empty group keeps two hyphens from becoming a dash.
    let text = escape(code).replace('-', "-{}");
    format!("\\texttt{{{text}}}")
}

/// The LaTeX for an event that has no text of its own.
fn markup_for(event: &Event) -> &'static str {
    match event {
        Event::Start(Tag::Heading { .. }) => r"\section*{",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::Start(Tag::Strong) => r"\textbf{",
        Event::Start(Tag::Emphasis) => r"\emph{",
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
        Event::Start(Tag::List(_)) => "\\begin{itemize}\n",
        Event::End(TagEnd::List(_)) => "\\end{itemize}\n\n",
        Event::Start(Tag::Item) => r"\item ",
        Event::End(TagEnd::Item) | Event::SoftBreak | Event::HardBreak => "\n",
        Event::End(TagEnd::Paragraph) => "\n\n",
        _ => "",
    }
}

/// Returns the `\problemname` command for `title`.
///
/// Kattis lists a problem under the source text of that command, escapes included, unless a comment
/// gives the plain name. A title that could hold a command or end the line gets no such comment.
pub(super) fn problem_name(title: &str) -> String {
    let escaped = escape(title);
    let command = format!("\\problemname{{{escaped}}}");
    let is_unsafe_in_comment = title.contains(char::is_control) || title.contains(['\\', '^']);
    if escaped == title || is_unsafe_in_comment {
        return command;
    }
    format!("{command}\n%% plainproblemname: {title}")
}

/// Escapes `text` so that LaTeX shows it as it is, on one line.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '≤' => escaped += r"$\le$",
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE_NAME: &str = "a\"\nlicense: x\\input{/y}%^";

    #[test]
    fn names_stay_plain_text() {
        let expected = r#"a" license: x\textbackslash{}input\{/y\}\%\textasciicircum{}"#;
        assert_eq!(escape(HOSTILE_NAME), expected);

        for name in [HOSTILE_NAME, "a\n&", "^^M&"] {
            assert_eq!(problem_name(name).lines().count(), 1);
        }
    }

    #[test]
    fn the_judge_lists_a_name_without_its_escapes() {
        assert_eq!(problem_name("Mines"), r"\problemname{Mines}");
        assert_eq!(problem_name("R&D"), "\\problemname{R\\&D}\n%% plainproblemname: R&D");
    }
}
