//! Finds what a statement has that LaTeX cannot show.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::table::column_types;
use crate::statement::markdown::{Part, Refusal, parts};
use crate::statement::picture;

/// The commands that are valid in a story's formula, and that LaTeX lacks even with the AMS
/// packages. They are separated by white space.
const MISSING_COMMANDS: &str = include_str!("missing_commands.txt");
/// The environments that LaTeX allows only in place of a formula, and not within one.
const OUTER_ENVIRONMENTS: [&str; 4] = ["align", "equation", "gather", "multline"];
/// Maximum number of lists and quotations within each other.
const MAX_DEPTH: usize = 4;
/// About this many symbols of a formula fit across a page.
const MAX_SYMBOLS_IN_LINE: usize = 80;

pub(in crate::statement) fn require_latex_can_show(markdown: &str) -> Result<(), Refusal> {
    let mut depth = 0;
    let parts = parts(markdown);
    for (index, part) in parts.iter().enumerate() {
        match &part.event {
            Event::InlineMath(formula) | Event::DisplayMath(formula) => {
                require_known_commands(part, formula)?;
                require_short_lines(part, formula)?;
            }
            Event::Start(Tag::Table(alignments))
                if column_types(alignments, &parts[index..]).is_none() =>
            {
                return Err(part.refusal("this table is too wide for a page of LaTeX; split it"));
            }
            Event::Start(Tag::Image { dest_url, .. }) if picture::is_url(dest_url) => {
                let message = "LaTeX cannot show a picture by its URL; save it beside the story";
                return Err(part.refusal(message));
            }
            Event::Start(Tag::List(_) | Tag::BlockQuote(_)) => depth += 1,
            Event::End(TagEnd::List(_) | TagEnd::BlockQuote(_)) => depth -= 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            let message = format!("LaTeX cannot nest lists and quotations over {MAX_DEPTH} deep");
            return Err(part.refusal(message));
        }
    }
    Ok(())
}

fn require_known_commands(part: &Part, formula: &str) -> Result<(), Refusal> {
    // TeX would read `^^5c` as a backslash, even within `\text`.
    if formula.contains("^^") {
        return Err(part.refusal("LaTeX would read `^^` in a formula as the code of a character"));
    }

    for after_backslash in formula.replace(r"\\", " ").split('\\').skip(1) {
        let mut words = after_backslash.split(|character: char| !character.is_ascii_alphabetic());
        let command = words.next().unwrap_or_default();
        if MISSING_COMMANDS.split_whitespace().any(|missing| missing == command) {
            return Err(part.refusal(format!(r"LaTeX has no command `\{command}`")));
        }
        if command == "begin"
            && let Some(environment) = words.find(|word| !word.is_empty())
            && OUTER_ENVIRONMENTS.contains(&environment)
        {
            let message = format!("LaTeX allows no `{environment}` in a formula; use `aligned`");
            return Err(part.refusal(message));
        }
    }
    Ok(())
}

/// LaTeX would let a long formula run off the page.
fn require_short_lines(part: &Part, formula: &str) -> Result<(), Refusal> {
    if formula.split(r"\\").any(|line| symbol_count(line) > MAX_SYMBOLS_IN_LINE) {
        let message = "this formula is too wide for a page of LaTeX; split it, or use `aligned`";
        return Err(part.refusal(message));
    }
    Ok(())
}

/// Estimates how many symbols a line of a formula shows. A command counts as one.
fn symbol_count(line: &str) -> usize {
    let mut count = 0;
    let mut is_in_command = false;
    for character in line.chars() {
        if is_in_command && character.is_ascii_alphabetic() {
            continue;
        }
        is_in_command = character == '\\';
        if !character.is_whitespace() && !"{}^_&".contains(character) {
            count += 1;
        }
    }
    count
}
