//! An input as a list of fields that repeat. Its text may be far too long to hold, and is made as it
//! is read.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Write};
use std::ops::Range;
use std::sync::Arc;

use super::grid::{Cell, Grid, write_field};
use super::offsets::{Cursor, FieldLengths, PlacedField, TestFile};
use crate::corpus::Shape;

/// Text is gathered until it has this many bytes, and is then written.
const WRITE_LEN: usize = 128 << 10;

/// A field that many places in many inputs can share.
#[derive(Debug)]
pub(crate) struct SharedField {
    pub grid: Grid,
    pub lengths: FieldLengths,
    /// Its text in the input.
    pub text: Vec<u8>,
}

impl SharedField {
    pub fn new(grid: Grid, shape: Shape) -> Arc<Self> {
        let mut text = Vec::new();
        write_field(shape.description(), &grid, &mut text);
        Arc::new(Self { lengths: FieldLengths::of(&grid, shape), grid, text })
    }
}

/// One field, `count` times in a row.
#[derive(Clone, Debug)]
struct Repeat {
    field: Arc<SharedField>,
    count: u64,
}

/// The fields of one input. They are indexed from 0.
#[derive(Clone, Debug)]
pub(crate) struct FieldSequence {
    pub shape: Shape,
    repeats: Vec<Repeat>,
}

impl FieldSequence {
    pub fn new(shape: Shape) -> Self {
        Self { shape, repeats: Vec::new() }
    }

    /// The sequence of `grids`. Equal ones share their memory.
    pub fn of_grids(shape: Shape, grids: &[Grid]) -> Self {
        let mut shared = HashMap::new();
        let mut sequence = Self::new(shape);
        for grid in grids {
            let field = shared.entry(grid).or_insert_with(|| SharedField::new(grid.clone(), shape));
            sequence.push(field, 1);
        }
        sequence
    }

    /// Adds `field` at the end, `count` times.
    pub fn push(&mut self, field: &Arc<SharedField>, count: u64) {
        if let Some(last) = self.repeats.last_mut()
            && Arc::ptr_eq(&last.field, field)
        {
            last.count += count;
        } else if count > 0 {
            self.repeats.push(Repeat { field: Arc::clone(field), count });
        }
    }

    pub fn followed_by(mut self, later: &Self) -> Self {
        self.repeats.extend_from_slice(&later.repeats);
        self
    }

    /// The fields whose indices are in `range`.
    pub fn slice(&self, range: Range<u64>) -> Self {
        let mut slice = Self::new(self.shape);
        let mut start = 0;
        for Repeat { field, count } in &self.repeats {
            let end = start + count;
            let shared = end.min(range.end).saturating_sub(start.max(range.start));
            slice.push(field, shared);
            start = end;
        }
        slice
    }

    /// The same fields, with every cell safe.
    pub fn cleared(&self) -> Self {
        let mut by_size = HashMap::new();
        let mut cleared = Self::new(self.shape);
        for Repeat { field, count } in &self.repeats {
            let size = field.lengths.size;
            let empty = || SharedField::new(Grid::filled(size, Cell::Safe), self.shape);
            cleared.push(by_size.entry(size).or_insert_with(empty), *count);
        }
        cleared
    }

    pub fn field_count(&self) -> u64 {
        self.repeats.iter().map(|repeat| repeat.count).sum()
    }

    /// Whether the shape allows this many fields in one input.
    pub fn has_allowed_count(&self) -> bool {
        let count = self.field_count();
        count > 0 && self.shape.allows_fields(count as usize)
    }

    pub fn cells(&self) -> u64 {
        self.repeats.iter().map(|repeat| repeat.count * repeat.field.lengths.size.cells()).sum()
    }

    /// The number of bytes in the input, or in its answer.
    pub fn len(&self, file: TestFile) -> u64 {
        let end = self.cursor_at(u64::MAX).offset(file);
        match file {
            TestFile::Input => end + self.shape.description().closing().len() as u64,
            TestFile::Answer => end,
        }
    }

    /// The place of the field at `index`, or past the last field if there is no such field.
    pub fn cursor_at(&self, index: u64) -> Cursor {
        let mut cursor = Cursor::at_start(self.shape.description(), self.field_count());
        for Repeat { field, count } in &self.repeats {
            cursor = cursor.after(field.lengths, (*count).min(index - cursor.fields));
        }
        cursor
    }

    /// The offsets of the fields whose indices are in `range`.
    pub fn places(&self, range: Range<u64>) -> Vec<PlacedField> {
        let mut cursor = self.cursor_at(range.start);
        let mut places = Vec::new();
        for field in self.slice(range).fields() {
            places.push(cursor.place(field.lengths));
            cursor = cursor.after(field.lengths, 1);
        }
        places
    }

    pub fn fields(&self) -> impl Iterator<Item = &SharedField> {
        self.repeats
            .iter()
            .flat_map(|repeat| std::iter::repeat_n(&*repeat.field, repeat.count as usize))
    }

    /// A copy of every field.
    pub fn grids(&self) -> Vec<Grid> {
        self.fields().map(|field| field.grid.clone()).collect()
    }

    /// A reader of the canonical input.
    pub fn reader(&self) -> impl Read + Send {
        let format = self.shape.description();
        let mut texts = self.fields().map(|field| &field.text[..]);
        let first = texts.next().map(|text| &text[format.bytes_dropped_from_first_field()..]);
        let fields = JoinedTexts { current: first.unwrap_or_default(), later: texts };

        let opening = io::Cursor::new(format.opening(self.field_count()));
        opening.chain(fields).chain(io::Cursor::new(format.closing()))
    }

    /// Writes the canonical input.
    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        io::copy(&mut BufReader::with_capacity(WRITE_LEN, self.reader()), output)?;
        Ok(())
    }

    /// The canonical input, in memory.
    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        // Writing to memory cannot fail.
        _ = self.write(&mut text);
        text
    }
}

/// Reads several texts as one.
struct JoinedTexts<'a, Later> {
    /// What is left of the text that is being read.
    current: &'a [u8],
    later: Later,
}

impl<'a, Later: Iterator<Item = &'a [u8]>> Read for JoinedTexts<'a, Later> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = self.current.read(buffer)?;
        while filled < buffer.len() {
            let Some(next) = self.later.next() else { break };
            self.current = next;
            filled += self.current.read(&mut buffer[filled..])?;
        }
        Ok(filled)
    }
}
