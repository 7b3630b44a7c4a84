//! Chooses the columns of a table, so that it fits the width of a page.

use pulldown_cmark::{Alignment, Event, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use crate::statement::markdown::{Part, plain_text};

/// About this many characters fit on a line.
const LINE_LEN: usize = 80;
/// The padding of a cell is about as wide as this many characters.
const PADDING_LEN: usize = 3;
/// A column's share of a wide table grows with its longest text, up to this many characters.
const MAX_COUNTED_LEN: usize = 40;
/// A picture is taken to be as wide as this many characters.
const PICTURE_LEN: usize = 30;

/// The argument of `longtable` for the table that `parts` start with, such as `|l|r|`.
pub(super) fn column_types(alignments: &[Alignment], parts: &[Part]) -> String {
    let lens = longest_cells(alignments.len(), parts);
    let padding = PADDING_LEN * lens.len();
    let types: Vec<String> = if lens.iter().sum::<usize>() + padding <= LINE_LEN {
        alignments.iter().map(|&alignment| aligned_column(alignment).to_owned()).collect()
    } else {
        wrapping_columns(&lens, LINE_LEN.saturating_sub(padding))
    };
    format!("|{}|", types.join("|"))
}

fn aligned_column(alignment: Alignment) -> &'static str {
    match alignment {
        Alignment::None | Alignment::Left => "l",
        Alignment::Center => "c",
        Alignment::Right => "r",
    }
}

/// Columns that wrap their text, and that together are as wide as `room` characters.
fn wrapping_columns(lens: &[usize], room: usize) -> Vec<String> {
    let weights: Vec<usize> = lens.iter().map(|&len| len.clamp(1, MAX_COUNTED_LEN)).collect();
    let total: usize = weights.iter().sum();
    let share_of_line = |weight: usize| (weight * room) as f64 / (total * LINE_LEN) as f64;
    weights.iter().map(|&weight| format!(r"p{{{:.3}\textwidth}}", share_of_line(weight))).collect()
}

/// The width of the longest text in each column, in characters.
fn longest_cells(column_count: usize, parts: &[Part]) -> Vec<usize> {
    let mut lens = vec![0; column_count];
    let mut column = 0;
    for (index, part) in parts.iter().enumerate() {
        let len = match part.event {
            Event::Start(Tag::TableCell) => plain_text(&parts[index..]).width(),
            Event::Start(Tag::Image { .. }) => PICTURE_LEN,
            Event::End(TagEnd::TableCell) => {
                column = (column + 1) % column_count;
                continue;
            }
            Event::End(TagEnd::Table) => break,
            _ => continue,
        };
        lens[column] = lens[column].max(len);
    }
    lens
}
