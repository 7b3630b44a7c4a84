//! The colours and the line width of everything that the command prints.

use anstyle::{AnsiColor, Style};

/// The maximum width of a report, in columns.
pub(in crate::cli) const WIDTH: usize = 80;

/// The style of a success, such as "accepted".
pub(in crate::cli) const GOOD: Style = AnsiColor::Green.on_default().bold();
/// The style of an error or a failed verdict.
pub(in crate::cli) const BAD: Style = AnsiColor::Red.on_default().bold();
/// The style of a warning, or of anything else that needs attention and is not a failure.
pub(in crate::cli) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(in crate::cli) const HEADING: Style = Style::new().bold();

/// Breaks `text` into lines of at most [`WIDTH`] columns, without splitting a word. The first line
/// is indented by `indent` spaces, and the rest by two more.
pub(in crate::cli) fn wrap(text: &str, indent: usize) -> String {
    let first_indent = " ".repeat(indent);
    let later_indent = " ".repeat(indent + 2);
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(&first_indent)
        .subsequent_indent(&later_indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(text, options)
}

/// Returns `text` without its colours.
pub(in crate::cli) fn without_colours(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
