//! The unit of work between the reader or generator and the engines.
//!
//! Everything in a batch has been checked, and its rows are canonical, so the code that takes one
//! need not check it again.
//!
//! A [`Batch`] is a list of [`Run`]s, which say how the cells are stored. A [`Piece`] is a view of
//! one field or band in any kind of run, and its [`Extent`] says which cells of which field it has.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use bytes::Bytes;

use crate::model::field::Size;
use crate::model::format::Description;
use crate::model::stretches::stretches;

/// Consecutive fields of one input. The first and the last may be only a part of a field.
#[derive(Debug)]
pub(crate) struct Batch {
    pub format: &'static Description,
    pub runs: Vec<Run>,
}

/// Some fields of a batch, or a part of one field, that are stored in one way.
#[derive(Clone, Debug)]
pub(crate) enum Run {
    /// Whole fields that lie in one text, with one slice for each. They are numbered from `first`.
    Fields { first: u64, text: Bytes, slices: Vec<Slice>, marks: Option<Marks> },
    /// A field that crosses a boundary between chunks, or some rows of one that is too large to
    /// hold. Its text may be cut into parts anywhere.
    Band { extent: Extent, parts: Arc<[Bytes]> },
    /// A field, or some rows of one, that is given by the positions of its mines. Each position is
    /// the offset that the mine would have in the field's rows. The offsets are sorted, unless the
    /// field is whole.
    Positions { extent: Extent, offsets: Arc<Vec<u64>> },
}

/// Bitmaps of the mines and the line feeds in a text, with one bit for each byte.
///
/// The reader makes them as it scans, and passes them on so that the engine need not make them
/// again.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub mines: Bytes,
    pub line_feeds: Bytes,
    /// The offset of the bit that stands for the text's first byte.
    pub origin: usize,
}

impl Marks {
    /// Both bitmaps go on for this many bytes past the text, so that whole vectors can be read at
    /// its end. Those bytes may hold anything.
    pub const OVERREAD: usize = 128;
}

/// The place and size of a whole field in the text of a [`Run::Fields`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    /// The offset of the field's first row.
    pub start: u32,
    pub rows: u32,
    pub cols: u32,
}

/// Which cells of which field a run holds.
#[derive(Clone, Debug)]
pub(crate) struct Extent {
    /// The number of the field in its input, from 1.
    pub number: u64,
    /// The size of the whole field.
    pub size: Size,
    /// The rows in the text: those to answer, and the rows within reach of them.
    pub held: Range<u64>,
    /// The rows to answer. Over all the bands of a field, these cover it once.
    pub own: Range<u64>,
    /// The columns to answer. They are all of the field's, unless `own` is one very wide row.
    pub cols: Range<usize>,
}

/// One field or band of a batch, however its run stores it.
pub(crate) struct Piece<'a> {
    pub extent: Extent,
    format: &'static Description,
    cells: PieceCells<'a>,
}

/// The cells of a piece, in the form that its kind of [`Run`] stores.
enum PieceCells<'a> {
    /// The text of a run, from this field's first row on. It may go on past the field.
    Whole(&'a [u8]),
    Parts(&'a [Bytes]),
    Positions(&'a [u64]),
}

/// An iterator over the pieces of a batch.
///
/// It is written out, and not made with `flat_map`, so that it is inlined into each loop. A loop
/// then pays only for the parts of a piece that it uses, which matters on tiny fields.
pub(crate) struct Pieces<'a> {
    format: &'static Description,
    /// The next piece is the one at `index` in the first of these runs.
    runs: &'a [Run],
    index: usize,
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Piece<'a>> {
        while self.index == self.runs.first()?.len() {
            self.runs = &self.runs[1..];
            self.index = 0;
        }
        let piece = self.runs[0].piece(self.index, self.format);
        self.index += 1;
        Some(piece)
    }
}

impl Batch {
    /// Each field or band, in order.
    pub fn pieces(&self) -> Pieces<'_> {
        Pieces { format: self.format, runs: &self.runs, index: 0 }
    }

    /// The extent of the last piece, unless the batch is empty.
    pub fn last_extent(&self) -> Option<Extent> {
        let run = self.runs.last()?;
        let last_index = run.len().checked_sub(1)?;
        Some(run.piece(last_index, self.format).extent)
    }
}

impl Run {
    /// The number of fields that the run holds, whole or in part.
    #[inline(always)]
    pub fn len(&self) -> usize {
        match self {
            Self::Fields { slices, .. } => slices.len(),
            Self::Band { .. } | Self::Positions { .. } => 1,
        }
    }

    /// The number of the run's first field, for a caller that renumbers it.
    pub fn number_mut(&mut self) -> &mut u64 {
        match self {
            Self::Fields { first, .. } => first,
            Self::Band { extent, .. } | Self::Positions { extent, .. } => &mut extent.number,
        }
    }

    /// The part of the run whose field numbers are `wanted`, if it has any.
    pub fn within(&self, wanted: &RangeInclusive<u64>) -> Option<Self> {
        match self {
            Self::Fields { first, text, slices, marks } => {
                let index_of =
                    |number: u64| number.saturating_sub(*first).min(slices.len() as u64) as usize;
                let start = index_of(*wanted.start());
                let end = index_of(wanted.end().saturating_add(1));
                if start >= end {
                    return None;
                }
                Some(Self::Fields {
                    first: first + start as u64,
                    text: text.clone(),
                    slices: slices[start..end].to_vec(),
                    marks: marks.clone(),
                })
            }
            Self::Band { extent, .. } | Self::Positions { extent, .. } => {
                if wanted.contains(&extent.number) { Some(self.clone()) } else { None }
            }
        }
    }

    /// `index` must be below [`Self::len`].
    #[inline(always)]
    fn piece(&self, index: usize, format: &'static Description) -> Piece<'_> {
        match self {
            Self::Fields { first, text, slices, .. } => {
                let slice = slices[index];
                let rows = &text[slice.start as usize..];
                let extent = Extent::whole(first + index as u64, slice.size());
                Piece { extent, format, cells: PieceCells::Whole(rows) }
            }
            Self::Band { extent, parts } => {
                Piece { extent: extent.clone(), format, cells: PieceCells::Parts(parts) }
            }
            Self::Positions { extent, offsets } => {
                Piece { extent: extent.clone(), format, cells: PieceCells::Positions(offsets) }
            }
        }
    }
}

impl Slice {
    /// The field must lie within one buffer. That is far smaller than 4 GiB, so its numbers fit.
    #[inline(always)]
    pub fn new(start: usize, size: Size) -> Self {
        Self { start: start as u32, rows: size.rows as u32, cols: size.cols as u32 }
    }

    #[inline(always)]
    pub fn size(self) -> Size {
        Size::new(self.rows.into(), self.cols as usize)
    }
}

impl Extent {
    /// All the cells of field `number`.
    #[inline(always)]
    pub fn whole(number: u64, size: Size) -> Self {
        Self { number, size, held: 0..size.rows, own: 0..size.rows, cols: 0..size.cols }
    }

    /// The rows `own` of the same field, with `reach` rows on each side held too.
    pub fn band(&self, own: Range<u64>, reach: usize) -> Self {
        let held_start = own.start.saturating_sub(reach as u64);
        let held_end = self.size.rows.min(own.end + reach as u64);
        Self { held: held_start..held_end, own, ..self.clone() }
    }

    /// Cuts the rows to answer into [bands](Self::band) of `rows` rows. The last may be shorter.
    pub fn bands(&self, rows: usize, reach: usize) -> impl Iterator<Item = Self> {
        self.own.clone().step_by(rows).map(move |start| {
            let end = self.own.end.min(start + rows as u64);
            self.band(start..end, reach)
        })
    }

    #[inline(always)]
    pub fn starts_field(&self) -> bool {
        self.own.start == 0 && self.cols.start == 0
    }

    #[inline(always)]
    pub fn ends_field(&self) -> bool {
        self.own.end == self.size.rows && self.cols.end == self.size.cols
    }

    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        self.starts_field() && self.ends_field()
    }

    /// The numbers of rows and columns to answer.
    #[inline(always)]
    pub fn own_size(&self) -> Size {
        Size::new(self.own.end - self.own.start, self.cols.len())
    }

    /// The number of cells to answer.
    #[inline(always)]
    pub fn own_cells(&self) -> u64 {
        self.own_size().cells()
    }

    /// The number of rows that are held.
    #[inline(always)]
    pub fn rows_in_text(&self) -> usize {
        (self.held.end - self.held.start) as usize
    }

    /// The rows to answer, counted from the first row in the text.
    #[inline(always)]
    pub fn own_in_text(&self) -> Range<usize> {
        let start = (self.own.start - self.held.start) as usize;
        let end = (self.own.end - self.held.start) as usize;
        start..end
    }
}

impl<'a> Piece<'a> {
    /// The rows to answer, in stretches. A piece of positions has none.
    pub fn own_rows(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        // At most one of these two is filled. Chaining them gives one type of iterator for all
        // cases.
        let mut whole: Option<&[u8]> = None;
        let mut parts: &[Bytes] = &[];
        match self.cells {
            PieceCells::Whole(text) => whole = Some(text),
            PieceCells::Parts(band_parts) => parts = band_parts,
            PieceCells::Positions(_) => {}
        }
        let all_parts = whole.into_iter().chain(parts.iter().map(|part| &part[..]));

        let stride = self.format.stride(self.extent.size.cols);
        let rows = self.extent.own_in_text();
        stretches(all_parts, rows.start * stride..rows.end * stride)
    }

    /// The number of mines, or of bombs, in the rows to answer. For a piece of positions, it is the
    /// number in the whole field.
    pub fn count_mines(&self) -> u64 {
        if let Some(offsets) = self.positions() {
            return offsets.len() as u64;
        }
        let mine = self.format.rows.mine;
        self.own_rows().map(|rows| memchr::memchr_iter(mine, rows).count() as u64).sum()
    }

    /// The length of the rows to answer, in bytes.
    #[inline(always)]
    pub fn own_len(&self) -> usize {
        self.extent.own_in_text().len() * self.format.stride(self.extent.size.cols)
    }

    /// The rows of a field from a [`Run::Fields`], and whatever text follows them. With that text,
    /// a caller can read whole vectors, however short the field is. It is `None` for other runs.
    #[inline(always)]
    pub fn text_from_first_row(&self) -> Option<&'a [u8]> {
        match self.cells {
            PieceCells::Whole(text) => Some(text),
            PieceCells::Parts(_) | PieceCells::Positions(_) => None,
        }
    }

    /// The held rows in one slice. They are copied only if they are in several parts.
    pub fn text(&self) -> Cow<'a, [u8]> {
        match self.cells {
            PieceCells::Whole(text) => Cow::Borrowed(&text[..self.own_len()]),
            PieceCells::Parts([part]) => Cow::Borrowed(part),
            PieceCells::Parts(parts) => Cow::Owned(parts.concat()),
            PieceCells::Positions(_) => Cow::Borrowed(&[]),
        }
    }

    /// The offsets of the mines, if the piece is from a [`Run::Positions`].
    #[inline(always)]
    pub fn positions(&self) -> Option<&'a [u64]> {
        match self.cells {
            PieceCells::Positions(offsets) => Some(offsets),
            PieceCells::Whole(_) | PieceCells::Parts(_) => None,
        }
    }
}
