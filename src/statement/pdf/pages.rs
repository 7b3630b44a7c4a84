//! Places blocks of lines on pages. Lengths are in points, and `y` is measured from the bottom.

use pdf_writer::{Content, Str};

use super::blocks::{Block, MARGIN, PAGE_HEIGHT};
use super::font::Letter;

const TOP: f32 = PAGE_HEIGHT - MARGIN;

/// Returns the drawing instructions of each page.
pub(super) fn paginate(blocks: &[Block]) -> Vec<Content> {
    let mut writer = PageWriter { full_pages: Vec::new(), page: Content::new(), y: TOP };
    for group in blocks.chunk_by(|above, _| above.is_heading) {
        writer.write_together(group);
    }

    let mut pages = writer.full_pages;
    pages.push(writer.page);
    pages
}

struct PageWriter {
    full_pages: Vec<Content>,
    page: Content,
    /// The baseline of the last line on `page`, or [`TOP`] if it has none.
    y: f32,
}

impl PageWriter {
    /// Writes a block and the headings above it, on a new page unless all of them fit on this one.
    fn write_together(&mut self, blocks: &[Block]) {
        // Only the first line asks for the height of the whole group.
        let mut reserved_height: f32 = blocks.iter().map(Block::height).sum();
        for block in blocks {
            for (index, line) in block.lines.iter().enumerate() {
                self.make_room(reserved_height.max(block.line_height()));
                reserved_height = 0.0;

                let has_gap = index == 0 && !self.is_page_empty();
                let gap = if has_gap { block.gap_above } else { 0.0 };
                self.y -= block.line_height() + gap;
                self.draw_line(line, block);
            }
        }
    }

    fn is_page_empty(&self) -> bool {
        self.y >= TOP
    }

    /// Starts a new page if this one has text, and less than `height` is left below it.
    fn make_room(&mut self, height: f32) {
        if !self.is_page_empty() && self.y - height < MARGIN {
            let full_page = std::mem::replace(&mut self.page, Content::new());
            self.full_pages.push(full_page);
            self.y = TOP;
        }
    }

    fn draw_line(&mut self, line: &[Letter], block: &Block) {
        self.page.begin_text();
        self.page.next_line(MARGIN + block.indent, self.y);
        for run in line.chunk_by(|left, right| left.font == right.font) {
            let bytes: Vec<u8> = run.iter().flat_map(|letter| letter.encoded()).collect();
            self.page.set_font(run[0].font.name(), block.font_size);
            self.page.show(Str(&bytes));
        }
        self.page.end_text();
    }
}
