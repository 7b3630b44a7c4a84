//! Finds what a story has that no form of its statement could show.

use math_core::MathDisplay;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::sanitize::is_unsafe;
use crate::statement::markdown::{EXTENSIONS, Part, Refusal, parse, parts};
use crate::statement::maths::mathml;

pub(super) fn require_no_loss(markdown: &str) -> Result<(), Refusal> {
    let parts = parts(markdown);
    for part in &parts {
        match &part.event {
            Event::InlineMath(formula) => require_formula(part, formula, MathDisplay::Inline)?,
            Event::DisplayMath(formula) => require_formula(part, formula, MathDisplay::Block)?,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                require_one_word(part, language)?;
            }
            _ => {}
        }
    }
    require_no_stray_delimiter(markdown, &parts)?;
    require_no_unused_definition(markdown, &parts)?;
    require_no_extra_cells(markdown, &parts)?;
    require_no_html(markdown, EXTENSIONS)?;
    // A viewer that knows no formulas reads what is between the dollar signs as Markdown.
    require_no_html(markdown, EXTENSIONS.difference(Options::ENABLE_MATH))?;
    require_closed_code(markdown)
}

fn require_formula(part: &Part, formula: &str, display: MathDisplay) -> Result<(), Refusal> {
    match mathml(formula, display) {
        Ok(_) => Ok(()),
        Err(why) => Err(part.refusal(why.to_string())),
    }
}

/// Text with a formula's delimiter in it was meant as a formula, and is garbled as Markdown.
fn require_no_stray_delimiter(markdown: &str, parts: &[Part]) -> Result<(), Refusal> {
    let mut is_in_code = false;
    for part in parts {
        match part.event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Text(_) if !is_in_code => require_no_delimiter_in(part, markdown)?,
            _ => {}
        }
    }
    Ok(())
}

fn require_no_delimiter_in(text: &Part, markdown: &str) -> Result<(), Refusal> {
    // The range of a text leaves out a backslash that escapes its first character.
    let start = markdown[..text.range.start].trim_end_matches('\\').len();
    let source = markdown[start..text.range.end].replace(r"\\", " ").replace(r"\$", " ");
    if source.contains("$$") {
        return Err(text.refusal(
            "found a `$$` that starts no formula; within one, no line may be empty or start with \
             `+`, `-`, `*` or `=`, and its braces must match",
        ));
    }
    if source.contains(r"\(") || source.contains(r"\[ ") || source.ends_with(r"\[") {
        return Err(text.refusal(r"found `\(` or `\[`, expected a formula between `$` or `$$`"));
    }
    Ok(())
}

/// Markdown does not show what follows the fence that opens a block of code.
fn require_one_word(part: &Part, language: &str) -> Result<(), Refusal> {
    if language.contains(|character: char| !character.is_ascii_graphic()) {
        return Err(part.refusal("found text after the fence, expected at most a language's name"));
    }
    Ok(())
}

/// Markdown takes a line such as `[Note]: text` for the definition of a link, and does not show it.
fn require_no_unused_definition(markdown: &str, parts: &[Part]) -> Result<(), Refusal> {
    let parser = parse(markdown);
    let mut is_shown = vec![false; markdown.len()];
    for part in parts {
        match &part.event {
            Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) => {
                is_shown[part.range.clone()].fill(true);
                if let Some(definition) = parser.reference_definitions().get(id) {
                    is_shown[definition.span.clone()].fill(true);
                }
            }
            Event::Start(Tag::FootnoteDefinition(_)) => {
                // Only its label counts, since it may have a definition within it.
                let label_len = markdown[part.range.clone()].find(']').unwrap_or(0);
                is_shown[part.range.start..][..label_len].fill(true);
            }
            Event::Start(Tag::List(_) | Tag::Item | Tag::BlockQuote(_)) | Event::End(_) => {}
            _ => is_shown[part.range.clone()].fill(true),
        }
    }

    let mut brackets = markdown.match_indices('[').map(|(offset, _)| offset);
    let Some(offset) = brackets.find(|&offset| !is_shown[offset]) else { return Ok(()) };
    let message = "this line defines a link that is never used, so it would not be shown; \
                   remove it, or start it with `\\[` to show it";
    Err(Refusal { offset, message: message.to_owned() })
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
