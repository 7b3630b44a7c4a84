//! Chooses the columns of a table, so that it fits the width of a page. Widths are in characters.

use pulldown_cmark::{Alignment, Event, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::text::MAX_WORD_LEN;
use crate::statement::markdown::{Part, plain_text};

/// About this many characters fit on a line.
const LINE_WIDTH: usize = 80;
/// A table that cannot wrap may reach this far into the margin.
const PAGE_WIDTH: usize = 96;
/// The padding of a cell.
const PADDING: usize = 3;
/// A column's share of the spare room grows with its longest text, up to this width.
const MAX_COUNTED_WIDTH: usize = 40;
const PICTURE_WIDTH: usize = 20;

/// How wide a column, or one of its cells, must be.
#[derive(Clone, Copy, Default)]
struct Width {
    /// The width of its longest word.
    wrapped: usize,
    /// The width of its longest text.
    unwrapped: usize,
}

impl Width {
    fn of_text(text: &str) -> Self {
        // A line may end at a space, and anywhere in Chinese.
        let words = text.split(|character: char| character == ' ' || character >= '\u{3040}');
        let longest_word = words.map(UnicodeWidthStr::width).max().unwrap_or(0);
        Self { wrapped: longest_word.clamp(2, MAX_WORD_LEN), unwrapped: text.width() }
    }

    /// How much it would like of any spare room.
    fn demand(self) -> usize {
        self.unwrapped.min(MAX_COUNTED_WIDTH).saturating_sub(self.wrapped)
    }
}

/// The argument of `longtable` for the table that `parts` start with, such as `|l|r|`. There is
/// none if the table is too wide for a page.
pub(super) fn column_types(alignments: &[Alignment], parts: &[Part]) -> Option<String> {
    let widths = column_widths(alignments.len(), parts);
    let wrapped: usize = widths.iter().map(|width| width.wrapped + PADDING).sum();
    let unwrapped: usize = widths.iter().map(|width| width.unwrapped + PADDING).sum();

    let types: Vec<String> = if unwrapped > LINE_WIDTH && wrapped <= LINE_WIDTH {
        wrapping_columns(&widths, LINE_WIDTH - wrapped)
    } else if unwrapped <= PAGE_WIDTH {
        alignments.iter().map(|&alignment| aligned_column(alignment).to_owned()).collect()
    } else {
        return None;
    };
    Some(format!("|{}|", types.join("|")))
}

fn aligned_column(alignment: Alignment) -> &'static str {
    match alignment {
        Alignment::None | Alignment::Left => "l",
        Alignment::Center => "c",
        Alignment::Right => "r",
    }
}

/// Columns that wrap their text. Each has room for its longest word, and a share of `spare`.
fn wrapping_columns(widths: &[Width], spare: usize) -> Vec<String> {
    let total_demand: usize = widths.iter().map(|width| width.demand()).sum();
    let mut types = Vec::new();
    for width in widths {
        let characters = width.wrapped + spare * width.demand() / total_demand.max(1);
        types.push(format!(r"p{{{:.3}\textwidth}}", characters as f64 / LINE_WIDTH as f64));
    }
    types
}

fn column_widths(column_count: usize, parts: &[Part]) -> Vec<Width> {
    let mut widths = vec![Width::default(); column_count];
    let mut column = 0;
    for (index, part) in parts.iter().enumerate() {
        let needed = match part.event {
            Event::Start(Tag::TableCell) => Width::of_text(&plain_text(&parts[index..])),
            Event::Start(Tag::Image { .. }) => {
                Width { wrapped: PICTURE_WIDTH, unwrapped: 2 * PICTURE_WIDTH }
            }
            Event::End(TagEnd::TableCell) => {
                column = (column + 1) % column_count;
                continue;
            }
            Event::End(TagEnd::Table) => break,
            _ => continue,
        };
        let width = &mut widths[column];
        width.wrapped = width.wrapped.max(needed.wrapped);
        width.unwrapped = width.unwrapped.max(needed.unwrapped);
    }
    widths
}
