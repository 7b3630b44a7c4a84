//! The unit of work between the reader or generator and the engines.
//!
//! All that is in a batch has been checked, and its rows are canonical, so whoever takes one can
//! trust it.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use bytes::Bytes;

use crate::model::field::Size;
use crate::model::format::Description;

#[derive(Debug)]
pub(crate) struct Batch {
    pub format: &'static Description,
    pub runs: Vec<Run>,
}

#[derive(Clone, Debug)]
pub(crate) enum Run {
    /// Whole fields that lie in one text, numbered from `first`.
    Fields { first: u64, text: Bytes, slices: Vec<Slice>, marks: Option<Marks> },
    /// A field that crosses a boundary between chunks, or some rows of one that is too large to
    /// hold. Its text may be cut into parts anywhere.
    Band { extent: Extent, parts: Arc<[Bytes]> },
    /// A field, or some rows of one, that is given by the positions of its mines. Each is the
    /// offset that the mine would have in the field's rows. Unless the field is whole, they are sorted.
    Positions { extent: Extent, offsets: Arc<Vec<u64>> },
}

/// One bit for each byte of a text, which the reader makes anyway and the engine need not make again.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub mines: Bytes,
    pub line_feeds: Bytes,
    /// The bit at which the text starts.
    pub origin: usize,
}

impl Marks {
    /// Both bitmaps go on for this many bytes past the text, with any bits, so that vectors can be read.
    pub const OVERREAD: usize = 128;
}

/// Where the rows of a whole field start in their text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    pub start: u32,
    pub rows: u32,
    pub cols: u32,
}

/// Which cells of which field a run holds.
#[derive(Clone, Debug)]
pub(crate) struct Extent {
    pub number: u64,
    pub size: Size,
    /// The rows in the text: those to answer, and the rows within reach of them.
    pub held: Range<u64>,
    /// The rows to answer. Over all its bands, these cover a field once.
    pub own: Range<u64>,
    /// The columns to answer. They are all of them, unless `own` is one very wide row.
    pub cols: Range<usize>,
}

/// A field or band of a batch, for code that need not be fast on tiny fields.
pub(crate) struct Piece<'a> {
    pub extent: Extent,
    format: &'static Description,
    content: PieceText<'a>,
}

enum PieceText<'a> {
    Whole(&'a [u8]),
    Parts(&'a [Bytes]),
    Positions(&'a [u64]),
}

impl Batch {
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.runs
            .iter()
            .flat_map(move |run| (0..run.len()).map(move |index| run.piece(index, self.format)))
    }

    pub fn last_extent(&self) -> Option<Extent> {
        let run = self.runs.last()?;
        Some(run.piece(run.len().checked_sub(1)?, self.format).extent)
    }
}

impl Run {
    /// How many fields it touches.
    pub fn len(&self) -> usize {
        match self {
            Self::Fields { slices, .. } => slices.len(),
            Self::Band { .. } | Self::Positions { .. } => 1,
        }
    }

    /// The number of its first field.
    pub fn number_mut(&mut self) -> &mut u64 {
        match self {
            Self::Fields { first, .. } => first,
            Self::Band { extent, .. } | Self::Positions { extent, .. } => &mut extent.number,
        }
    }

    /// The part of the run whose numbers are `wanted`, if it has any.
    pub fn within(&self, wanted: &RangeInclusive<u64>) -> Option<Self> {
        let Self::Fields { first, text, slices, marks } = self else {
            return matches!(self, Self::Band { extent, .. } | Self::Positions { extent, .. } if wanted.contains(&extent.number)).then(|| self.clone());
        };
        let index = |number: u64| number.saturating_sub(*first).min(slices.len() as u64) as usize;
        let kept = index(*wanted.start())..index(wanted.end().saturating_add(1));
        (!kept.is_empty()).then(|| Self::Fields {
            first: first + kept.start as u64,
            text: text.clone(),
            slices: slices[kept].to_vec(),
            marks: marks.clone(),
        })
    }

    fn piece(&self, index: usize, format: &'static Description) -> Piece<'_> {
        let (extent, content) = match self {
            Self::Fields { first, text, slices, .. } => {
                let slice = slices[index];
                let len = slice.rows as usize * format.stride(slice.cols as usize);
                (
                    Extent::whole(first + index as u64, slice.size()),
                    PieceText::Whole(&text[slice.start as usize..][..len]),
                )
            }
            Self::Band { extent, parts } => (extent.clone(), PieceText::Parts(parts)),
            Self::Positions { extent, offsets } => (extent.clone(), PieceText::Positions(offsets)),
        };
        Piece { extent, format, content }
    }
}

impl Slice {
    /// For a field within a buffer, which is far smaller than 4 GiB.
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
    #[inline(always)]
    pub fn whole(number: u64, size: Size) -> Self {
        Self { number, size, held: 0..size.rows, own: 0..size.rows, cols: 0..size.cols }
    }

    /// The rows `own` of the same field, with `reach` rows on each side held too.
    pub fn band(&self, own: Range<u64>, reach: usize) -> Self {
        let held =
            own.start.saturating_sub(reach as u64)..self.size.rows.min(own.end + reach as u64);
        Self { held, own, ..self.clone() }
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

    pub fn own_cells(&self) -> u64 {
        (self.own.end - self.own.start) * self.cols.len() as u64
    }

    #[inline(always)]
    pub fn rows_in_text(&self) -> usize {
        (self.held.end - self.held.start) as usize
    }

    /// The rows to answer, counted from the first row in the text.
    #[inline(always)]
    pub fn own_in_text(&self) -> Range<usize> {
        (self.own.start - self.held.start) as usize..(self.own.end - self.held.start) as usize
    }
}

/// The stretches of `parts` that hold these bytes of their joined text.
pub(crate) fn stretches<'a>(
    parts: impl IntoIterator<Item = &'a [u8]>,
    mut bytes: Range<usize>,
) -> impl Iterator<Item = &'a [u8]> {
    let within = move |part: &'a [u8]| {
        let stretch =
            (bytes.end > 0).then(|| &part[bytes.start.min(part.len())..bytes.end.min(part.len())]);
        bytes = bytes.start.saturating_sub(part.len())..bytes.end.saturating_sub(part.len());
        stretch
    };
    parts.into_iter().map_while(within).filter(|stretch| !stretch.is_empty())
}

impl<'a> Piece<'a> {
    /// These bytes of the held rows. There are none where the piece holds positions.
    pub fn bytes(&self, bytes: Range<usize>) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let (whole, parts) = match self.content {
            PieceText::Whole(text) => (Some(text), &[][..]),
            PieceText::Parts(parts) => (None, parts),
            PieceText::Positions(_) => (None, &[][..]),
        };
        stretches(whole.into_iter().chain(parts.iter().map(|part| &part[..])), bytes)
    }

    /// The rows to answer, in stretches.
    pub fn own_rows(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let (stride, own) = (self.format.stride(self.extent.size.cols), self.extent.own_in_text());
        self.bytes(own.start * stride..own.end * stride)
    }

    /// The held rows in one slice.
    pub fn text(&self) -> Cow<'a, [u8]> {
        match self.content {
            PieceText::Whole(text) => Cow::Borrowed(text),
            PieceText::Parts([part]) => Cow::Borrowed(part),
            PieceText::Parts(parts) => Cow::Owned(parts.concat()),
            PieceText::Positions(_) => Cow::Borrowed(&[]),
        }
    }

    pub fn positions(&self) -> Option<&'a [u64]> {
        if let PieceText::Positions(offsets) = self.content { Some(offsets) } else { None }
    }
}
