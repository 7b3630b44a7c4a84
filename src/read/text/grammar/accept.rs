//! Moving the grammar past headers, rows, positions and fields that have been checked.
//!
//! The fast routes call these for the text that they have checked. The grammar calls them too, once
//! it has checked a line itself.

use super::{Completed, Expect, Grammar, HeaderPlace};
use crate::model::field::Size;
use crate::model::format::{Header, PartialHeader};
use crate::read::text::diagnose::Preceding;
use crate::read::text::mines::MineList;

impl Grammar {
    /// Whether scanned text may come next: among rows, or where a header starts. After a title it
    /// may not, since the grammar gives the warning about titles when it reads the first header.
    pub fn can_accept_scan(&self) -> bool {
        self.title_warning.is_none()
            && matches!(
                self.expect,
                Expect::Header(PartialHeader { read: 0, .. }) | Expect::Rows { .. }
            )
    }

    /// The number and width of the rows that the open field still lacks.
    pub fn rows_due(&self) -> Size {
        match self.expect {
            Expect::Rows { size, seen } => Size::new(size.rows - seen, size.cols),
            _ => Size::default(),
        }
    }

    /// The rows that may come before the next header. Where rows follow each other without headers,
    /// every line is a row of one width.
    pub fn max_lead(&self) -> Size {
        match self.rules.format.header.fixed_size_of_rows() {
            Some(size) => Size::new(u64::MAX, size.cols),
            None => self.rows_due(),
        }
    }

    /// Accepts a header, or its first lines. A whole header begins a field.
    pub fn accept_header(&mut self, partial: PartialHeader, place: HeaderPlace) {
        let format = self.rules.format;
        self.header_place = place;
        let has_more_lines = !format.header.next_line(partial).is_empty();
        if has_more_lines {
            self.expect = Expect::Header(partial);
            return;
        }

        let header = partial.header;
        self.fields_begun += 1;
        if format.positions.is_some() {
            self.mines = MineList::new(header.size, header.mines);
            self.expect = Expect::Positions(header);
        } else {
            self.expect = Expect::Rows { size: header.size, seen: 0 };
        }
    }

    /// Accepts `count` more rows of the open field, and ends it if they are its last.
    pub fn accept_rows(&mut self, count: u64) {
        let Expect::Rows { size, seen } = self.expect else { return };
        if seen + count == size.rows {
            self.end_field(size);
        } else {
            self.expect = Expect::Rows { size, seen: seen + count };
        }
    }

    /// Accepts `pairs` as positions for as long as the open field lacks mines and they are valid.
    /// Returns how many it accepted.
    #[inline]
    pub fn accept_positions(&mut self, pairs: impl Iterator<Item = [u32; 2]>) -> usize {
        let Some(format) = &self.rules.format.positions else { return 0 };
        let Expect::Positions(header) = self.expect else { return 0 };
        let mines_due = header.mines as usize - self.mines.offsets.len();
        let cell_of = |[first, second]: [u32; 2]| format.cell([first.into(), second.into()]);
        self.mines.extend(pairs.take(mines_due).map(cell_of))
    }

    /// Ends the open field if [`Grammar::mines`] holds all its mines.
    pub fn end_field_if_all_mines(&mut self) -> Option<Completed> {
        let Expect::Positions(Header { size, mines }) = self.expect else { return None };
        if self.mines.offsets.len() as u64 != mines {
            return None;
        }
        self.end_field(size);
        Some(Completed::Positions(size))
    }

    /// Accepts `count` whole fields, which have this many `cells` in all.
    pub fn accept_fields(&mut self, count: u64, cells: u64, last_size: Size) {
        self.fields_begun += count;
        self.total_cells = self.total_cells.saturating_add(cells);
        self.expect_header_after(last_size);
    }

    fn end_field(&mut self, size: Size) {
        self.total_cells = self.total_cells.saturating_add(size.cells());
        self.expect_header_after(size);
    }

    fn expect_header_after(&mut self, last_size: Size) {
        self.preceding = Preceding::Field(last_size);
        // The place may keep a whole chunk alive, so it is dropped now.
        self.header_place = HeaderPlace::default();
        self.expect = Expect::Header(self.rules.format.header.start());
    }
}
