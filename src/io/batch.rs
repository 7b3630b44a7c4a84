//! The unit of work between the reader or generator and the engines.
//!
//! All text in a batch is canonical and has been checked, so whoever takes one can trust it.

use std::borrow::Cow;
use std::ops::Range;

use bytes::Bytes;

use crate::field::Size;
use crate::format::Format;

#[derive(Debug)]
pub(crate) struct Batch {
    pub format: Format,
    pub runs: Vec<Run>,
}

#[derive(Debug)]
pub(crate) enum Run {
    /// Whole fields that lie in one text, numbered from `first`.
    Fields { first: u64, text: Bytes, slices: Vec<Slice> },
    /// A field that crosses a seam between buffers, or some rows of one too large to hold.
    Band { extent: Extent, parts: Vec<Bytes> },
}

/// Where the rows of a whole field start in their text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    pub start: u32,
    pub rows: u32,
    pub cols: u32,
}

/// Which rows of which field a piece of text holds.
#[derive(Clone, Debug)]
pub(crate) struct Extent {
    pub number: u64,
    pub size: Size,
    /// The rows in the text: those to answer, and the rows within reach of them.
    pub held: Range<u64>,
    /// The rows to answer. Over all its bands, these cover a field once.
    pub own: Range<u64>,
}

/// A field or band of a batch, for code that need not be fast on tiny fields.
pub(crate) struct Piece<'a> {
    pub extent: Extent,
    text: Text<'a>,
}

enum Text<'a> {
    Whole(&'a [u8]),
    Parts(&'a [Bytes]),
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

    /// The bytes of text to answer.
    pub fn weight(&self) -> usize {
        let weight = |run: &Run| match run {
            Run::Fields { text, .. } => text.len(),
            Run::Band { extent, .. } => {
                extent.own_in_text().len() * self.format.stride(extent.size.cols)
            }
        };
        self.runs.iter().map(weight).sum()
    }
}

impl Run {
    fn len(&self) -> usize {
        match self {
            Self::Fields { slices, .. } => slices.len(),
            Self::Band { .. } => 1,
        }
    }

    fn piece(&self, index: usize, format: Format) -> Piece<'_> {
        match self {
            Self::Fields { first, text, slices } => {
                let slice = slices[index];
                let len = slice.rows as usize * format.stride(slice.cols as usize);
                let extent = Extent::whole(first + index as u64, slice.size());
                Piece { extent, text: Text::Whole(&text[slice.start as usize..][..len]) }
            }
            Self::Band { extent, parts } => {
                Piece { extent: extent.clone(), text: Text::Parts(parts) }
            }
        }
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
        Self { number, size, held: 0..size.rows, own: 0..size.rows }
    }

    pub fn starts_field(&self) -> bool {
        self.own.start == 0
    }

    pub fn ends_field(&self) -> bool {
        self.own.end == self.size.rows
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

impl<'a> Piece<'a> {
    /// The held rows, in slices that each hold whole rows.
    pub fn parts(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let (whole, parts) = match self.text {
            Text::Whole(text) => (Some(text), &[][..]),
            Text::Parts(parts) => (None, parts),
        };
        whole.into_iter().chain(parts.iter().map(|part| &part[..]))
    }

    /// The held rows in one slice.
    pub fn text(&self) -> Cow<'a, [u8]> {
        match self.text {
            Text::Whole(text) => Cow::Borrowed(text),
            Text::Parts([part]) => Cow::Borrowed(part),
            Text::Parts(parts) => Cow::Owned(parts.concat()),
        }
    }
}
