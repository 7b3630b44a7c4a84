//! Converts a statement from Markdown to LaTeX, for a Kattis package or as a document of its own.
//!
//! Kattis compiles it with LuaLaTeX, and converts it to HTML with plasTeX. So only those commands
//! are written that both of them know.

mod check;
mod table;
mod text;
mod writer;

use self::text::{escape, needs_more_fonts};
use super::picture::Picture;

pub(super) use check::require_latex_can_show;

/// The preamble of a document, which loads what Kattis's own class does.
const PREAMBLE: &str = include_str!("preamble.tex");
/// Commands that find fonts for other scripts than Latin. They need no preamble.
const FONT_SETUP: &str = include_str!("fonts.tex");

/// The statement of a Kattis package. `title` is plain text.
pub(super) fn for_kattis(title: &str, markdown: &str, pictures: &[Picture]) -> String {
    let text = format!("{}\n\n{}", problem_name(title), writer::convert(markdown, pictures));
    if needs_more_fonts(&text) {
        return format!("\\ifplastex\\else\n{FONT_SETUP}\\fi\n{text}");
    }
    text
}

/// A whole document. `title` is plain text.
pub(super) fn document(title: &str, markdown: &str, pictures: &[Picture]) -> String {
    let heading = format!("\\begin{{center}}\\LARGE {}\\end{{center}}", escape(title));
    let text = format!("{heading}\n\n{}", writer::convert(markdown, pictures));
    let font_setup = if needs_more_fonts(&text) { FONT_SETUP } else { "" };
    format!("{PREAMBLE}\\begin{{document}}\n{font_setup}{text}\\end{{document}}\n")
}

/// Returns the `\problemname` command for `title`.
///
/// Kattis lists a problem under the source text of that command, escapes included, unless a comment
/// gives the plain name. A title that could hold a command or end the line gets no such comment.
fn problem_name(title: &str) -> String {
    let escaped = escape(title);
    let command = format!("\\problemname{{{escaped}}}");
    let is_unsafe_in_comment = title.contains(char::is_control) || title.contains(['\\', '^']);
    if escaped == title || is_unsafe_in_comment {
        return command;
    }
    format!("{command}\n%% plainproblemname: {title}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE_NAME: &str = "a\"\nlicense: x\\input{/y}%^";

    #[test]
    fn names_stay_plain_text() {
        let expected =
            r"a\textquotedbl{} license: x\textbackslash{}input\{/y\}\%\textasciicircum{}";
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
