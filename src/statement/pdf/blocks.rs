//! Breaks Markdown into blocks of lines that fit the width of a page. Lengths are in points.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::font::{Font, Letter};
use crate::statement::markdown::parse;

/// The page is A4.
pub(super) const PAGE_WIDTH: f32 = 595.0;
pub(super) const PAGE_HEIGHT: f32 = 842.0;
pub(super) const MARGIN: f32 = 60.0;
const TEXT_WIDTH: f32 = PAGE_WIDTH - 2.0 * MARGIN;
/// The height that a code block is shrunk to. It leaves room for a heading on the same page.
const MAX_CODE_HEIGHT: f32 = PAGE_HEIGHT - 3.0 * MARGIN;
/// The indentation of a code block, and of each level of a list.
const INDENT: f32 = 14.0;
/// Deeper lists are indented no further, so that their text stays on the page.
const MAX_INDENT_LEVELS: usize = 10;

const TITLE_FONT_SIZE: f32 = 20.0;
const HEADING_FONT_SIZE: f32 = 14.0;
const BODY_FONT_SIZE: f32 = 11.0;
const MIN_CODE_FONT_SIZE: f32 = 4.0;
const MAX_CODE_FONT_SIZE: f32 = 10.0;

/// The distance from one line to the next, in ems.
const LEADING: f32 = 1.35;
/// The extra space above a block that is not a heading, in ems.
const BLOCK_GAP: f32 = 0.6;
/// The width that is added to the longest line of code so that it is not wrapped, in ems.
const CODE_SLACK: f32 = 2.0;

/// Chinese punctuation that must not start a line.
const CLOSING_PUNCTUATION: &str = "，。；：、）";

/// A heading, a paragraph, a list item or a piece of code. It is split across pages only if it is
/// longer than one.
pub(super) struct Block {
    pub lines: Vec<Vec<Letter>>,
    pub font_size: f32,
    pub indent: f32,
    pub gap_above: f32,
    /// A heading stays on the same page as the block below it.
    pub is_heading: bool,
}

impl Block {
    fn text(letters: &[Letter], font_size: f32, indent: f32) -> Self {
        let lines = wrap(letters, (TEXT_WIDTH - indent) / font_size);
        Self { lines, font_size, indent, gap_above: BLOCK_GAP * font_size, is_heading: false }
    }

    fn heading(letters: &[Letter], level: HeadingLevel) -> Self {
        let font_size = if level == HeadingLevel::H1 { TITLE_FONT_SIZE } else { HEADING_FONT_SIZE };
        Self { is_heading: true, gap_above: font_size, ..Self::text(letters, font_size, 0.0) }
    }

    /// Sets code in a smaller font if that keeps its lines whole and on one page.
    fn code(letters: &[Letter]) -> Self {
        let lines: Vec<&[Letter]> =
            letters.split_inclusive(|letter| letter.character == '\n').collect();
        let max_width = lines.iter().map(|line| width(line)).fold(1.0, f32::max);

        let size_by_width = (TEXT_WIDTH - INDENT) / (max_width + CODE_SLACK);
        let size_by_height = MAX_CODE_HEIGHT / LEADING / lines.len() as f32;
        let fitting_size = size_by_width.min(size_by_height);
        Self::text(letters, fitting_size.clamp(MIN_CODE_FONT_SIZE, MAX_CODE_FONT_SIZE), INDENT)
    }

    pub fn line_height(&self) -> f32 {
        self.font_size * LEADING
    }

    pub fn height(&self) -> f32 {
        self.gap_above + self.lines.len() as f32 * self.font_size * LEADING
    }
}

/// The width of `letters`, in ems.
fn width(letters: &[Letter]) -> f32 {
    letters.iter().map(|letter| letter.width()).sum()
}

/// Breaks `letters` into lines of up to `max_width` ems, and drops control characters.
fn wrap(mut letters: &[Letter], max_width: f32) -> Vec<Vec<Letter>> {
    let mut lines = Vec::new();
    while !letters.is_empty() {
        let max_len = max_line_len(letters, max_width);
        // A word that is longer than a line is broken anywhere.
        let len = (1..=max_len).rfind(|&len| may_break_after(letters, len)).unwrap_or(max_len);

        let (line, rest) = letters.split_at(len);
        lines.push(line.iter().copied().filter(|letter| !letter.character.is_control()).collect());
        letters = rest;
    }
    lines
}

/// How many of `letters` fit on a line that ends at the first line feed. It is at least one.
fn max_line_len(letters: &[Letter], max_width: f32) -> usize {
    let mut len = 0;
    let mut line_width = 0.0;
    for letter in letters {
        // No letter is wider than one em.
        if line_width + 1.0 >= max_width {
            break;
        }
        len += 1;
        line_width += letter.width();
        if letter.character == '\n' {
            break;
        }
    }
    len.max(1)
}

/// Whether a line may hold just the first `len` letters: it ends in white space or in a Chinese
/// character, or nothing follows it.
fn may_break_after(letters: &[Letter], len: usize) -> bool {
    let Some(next) = letters.get(len) else {
        return true;
    };
    let last = letters[len - 1];
    last.character.is_whitespace()
        || (last.font == Font::Chinese && !CLOSING_PUNCTUATION.contains(next.character))
}

pub(super) fn from_markdown(markdown: &str) -> Vec<Block> {
    let mut builder = BlockBuilder {
        blocks: Vec::new(),
        letters: Vec::new(),
        font: Font::Helvetica,
        lists: Vec::new(),
        link_target: String::new(),
    };
    for event in parse(markdown) {
        builder.handle(event);
    }
    builder.blocks
}

/// Collects blocks from the events of the Markdown parser.
struct BlockBuilder {
    blocks: Vec<Block>,
    /// The text of the block that is still open.
    letters: Vec<Letter>,
    /// The font of the text that comes next.
    font: Font,
    /// For each list that is open, the number of its next item, or `None` if it has bullets.
    lists: Vec<Option<u64>>,
    /// What is to follow the text of the link that is open.
    link_target: String,
}

impl BlockBuilder {
    fn handle(&mut self, event: Event) {
        match event {
            Event::Text(text) => self.add_text(&text, self.font),
            Event::Code(code) => self.add_text(&code, Font::Courier),
            Event::SoftBreak => self.add_text(" ", self.font),
            Event::HardBreak => self.add_text("\n", self.font),
            Event::Start(Tag::Item) => self.start_item(),
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                self.link_target = link_target(link_type, &dest_url, &title);
            }
            Event::End(TagEnd::Link) => {
                let target = std::mem::take(&mut self.link_target);
                self.add_text(&target, self.font);
            }

            Event::Start(Tag::Emphasis) => self.font = Font::Italic,
            Event::Start(Tag::Strong | Tag::Heading { .. }) => self.font = Font::Bold,
            Event::Start(Tag::CodeBlock(_)) => self.font = Font::Courier,
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => self.font = Font::Helvetica,

            Event::Start(Tag::List(first_number)) => {
                self.end_paragraph();
                self.lists.push(first_number);
            }
            Event::End(TagEnd::List(_)) => {
                self.end_paragraph();
                self.lists.pop();
            }
            Event::End(TagEnd::Item | TagEnd::Paragraph) => self.end_paragraph(),
            Event::End(TagEnd::Heading(level)) => {
                self.end_block(Block::heading(&self.letters, level));
                self.font = Font::Helvetica;
            }
            Event::End(TagEnd::CodeBlock) => {
                self.end_block(Block::code(&self.letters));
                self.font = Font::Helvetica;
            }
            _ => {}
        }
    }

    fn start_item(&mut self) {
        let mut marker = "•  ".to_owned();
        if let Some(Some(number)) = self.lists.last_mut() {
            marker = format!("{number}.  ");
            *number += 1;
        }
        self.add_text(&marker, self.font);
    }

    fn add_text(&mut self, text: &str, font: Font) {
        let text = text.replace('\t', "    ");
        self.letters.extend(text.chars().map(|character| Letter::new(character, font)));
    }

    fn end_paragraph(&mut self) {
        if !self.letters.is_empty() {
            let indent = self.lists.len().min(MAX_INDENT_LEVELS) as f32 * INDENT;
            self.end_block(Block::text(&self.letters, BODY_FONT_SIZE, indent));
        }
    }

    /// Adds the `block` that was made of the open text.
    fn end_block(&mut self, block: Block) {
        self.blocks.push(block);
        self.letters.clear();
    }
}

/// A link cannot be followed, so its URL and any title are printed after its text.
fn link_target(link_type: LinkType, url: &str, title: &str) -> String {
    match link_type {
        LinkType::Autolink | LinkType::Email => String::new(),
        _ if title.is_empty() => format!(" ({url})"),
        _ => format!(" ({title}: {url})"),
    }
}
