//! Finds what a story has that no form of its statement could show.

use math_core::MathDisplay;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::escape::is_unsafe;
use crate::statement::markdown::{EXTENSIONS, Part, Refusal, parts};
use crate::statement::maths::mathml;

pub(super) fn require_all_to_be_shown(markdown: &str) -> Result<(), Refusal> {
    let parts = parts(markdown);
    for part in &parts {
        match &part.event {
            Event::InlineMath(formula) => require_formula(part, formula, MathDisplay::Inline)?,
            Event::DisplayMath(formula) => require_formula(part, formula, MathDisplay::Block)?,
            _ => {}
        }
    }
    require_no_extra_cells(markdown, &parts)?;
    require_no_html(markdown, EXTENSIONS)?;
    // A viewer that knows no formulas reads what is between the dollar signs as Markdown.
    require_no_html(markdown, EXTENSIONS.difference(Options::ENABLE_MATH))?;
    require_closed_code(markdown)
}

fn require_formula(part: &Part, formula: &str, display: MathDisplay) -> Result<(), Refusal> {
    match mathml(formula, display) {
        Ok(_) => Ok(()),
        Err(why) => Err(part.refusal(format!(r"{why}; a dollar sign in text is `\$`"))),
    }
}

/// Markdown drops the cells of a row that its table's heading has no column for.
fn require_no_extra_cells(markdown: &str, parts: &[Part]) -> Result<(), Refusal> {
    for (last_cell, row) in parts.iter().zip(parts.iter().skip(1)) {
        if row.event != Event::End(TagEnd::TableRow) {
            continue;
        }
        let rest_of_row = markdown.get(last_cell.range.end..row.range.end).unwrap_or_default();
        if rest_of_row.contains(|character: char| character != '|' && !character.is_whitespace()) {
            return Err(row.refusal(
                "this row has more cells than its table has columns; a bar within a cell is `\\|`",
            ));
        }
    }
    Ok(())
}

/// Escaping leaves HTML only within a formula, or where it has changed how the text around it is
/// read.
fn require_no_html(markdown: &str, extensions: Options) -> Result<(), Refusal> {
    for (event, range) in Parser::new_ext(markdown, extensions).into_offset_iter() {
        if is_unsafe(&event) {
            let message = "a judge could read this as HTML or as a link to a script; \
                           put a space after the `<` or the `]`";
            return Err(Part { event, range }.refusal(message));
        }
    }
    Ok(())
}

/// A block of code that is never closed would swallow the rest of the statement.
fn require_closed_code(markdown: &str) -> Result<(), Refusal> {
    let with_heading = format!("{markdown}\n\n# next");
    for part in parts(&with_heading) {
        let is_code = matches!(part.event, Event::Start(Tag::CodeBlock(_)));
        if is_code && part.range.end == with_heading.len() {
            return Err(part.refusal("this block of code is never closed"));
        }
    }
    Ok(())
}
