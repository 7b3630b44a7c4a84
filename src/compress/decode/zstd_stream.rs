//! Reading a zstd file, one frame after another.

use std::io::{self, BufRead, Read};

use zstd::zstd_safe::{self, DCtx, InBuffer, OutBuffer};

use super::errors::zstd_failure;
use super::frame::{FRAME_TEXT_LENS, Frame, MAX_FRAME_LEN, new_zstd_context};
use super::lookahead::Lookahead;
use crate::compress::Compression;
use crate::compress::marks::{self, MARK_FRAME_LEN, Mark, PieceOrder};

/// No frame header is longer than this.
const MAX_FRAME_HEADER_LEN: usize = 20;

/// A zstd file that is being read.
pub(crate) struct ZstdStream<R> {
    input: Lookahead<R>,
    context: DCtx<'static>,
    is_in_frame: bool,
    /// The mark of the next frame, once it has been read.
    next_mark: Option<Mark>,
    order: PieceOrder,
}

impl<R: Read> ZstdStream<R> {
    pub(super) fn new(input: Lookahead<R>) -> io::Result<Self> {
        Ok(Self {
            input,
            context: new_zstd_context()?,
            is_in_frame: false,
            next_mark: None,
            order: PieceOrder::default(),
        })
    }

    /// Starts the next frame. Returns false if there is none.
    pub(super) fn next_frame(&mut self) -> io::Result<bool> {
        self.read_mark()?;
        let mark = self.next_mark.take();
        let has_more = self.input.fill_to(1)?;
        if !has_more {
            if mark.is_some() {
                return Err(marks::cut_short());
            }
            self.order.require_whole()?;
            return Ok(false);
        }

        self.order.advance(mark)?;
        self.input.require_magic_number(Compression::Zstd)?;
        self.is_in_frame = true;
        Ok(true)
    }

    /// Reads from the current frame. Returns 0 if that has ended.
    pub(super) fn read_frame(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_in_frame {
            return Ok(0);
        }
        loop {
            let len = self.decompress_buffered(buffer)?;
            if len > 0 || !self.is_in_frame || buffer.is_empty() {
                return Ok(len);
            }
            if !self.input.fill_to(1)? {
                return Err(io::Error::other("incomplete frame"));
            }
        }
    }

    /// Takes out the next frame, if it states a size that suits a [`Frame`].
    pub(super) fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        if self.is_in_frame {
            return Ok(None);
        }
        self.read_mark()?;
        if !self.input.fill_to(MAX_FRAME_HEADER_LEN)? {
            return Ok(None);
        }

        let Ok(Some(text_len)) = zstd_safe::get_frame_content_size(self.input.buffered()) else {
            return Ok(None);
        };
        if !FRAME_TEXT_LENS.contains(&text_len) {
            return Ok(None);
        }
        let Some(frame_len) = self.buffer_whole_frame()? else { return Ok(None) };

        self.order.advance(self.next_mark.take())?;
        Ok(Some(self.input.take_frame(Compression::Zstd, frame_len, text_len)))
    }

    /// Reads the mark of the next frame, if it has one.
    fn read_mark(&mut self) -> io::Result<()> {
        if self.next_mark.is_some() || !self.input.fill_to(MARK_FRAME_LEN)? {
            return Ok(());
        }
        if let Some(mark) = Mark::from_zstd_frame(self.input.buffered()) {
            self.input.consume(MARK_FRAME_LEN);
            self.next_mark = Some(mark);
        }
        Ok(())
    }

    /// Decompresses as much of the buffered input as fits in `text`, and returns the bytes written.
    fn decompress_buffered(&mut self, text: &mut [u8]) -> io::Result<usize> {
        let mut input = InBuffer::around(self.input.buffered());
        let mut output = OutBuffer::around(text);
        let bytes_wanted =
            self.context.decompress_stream(&mut output, &mut input).map_err(zstd_failure)?;
        let consumed = input.pos();
        self.input.consume(consumed);

        // The library asks for no more bytes only at the end of a frame.
        self.is_in_frame = bytes_wanted != 0;
        Ok(output.pos())
    }

    /// Reads until the next frame is buffered whole, and returns its length.
    ///
    /// Returns `None` for a frame that is too long, broken or cut short. It is then read as a
    /// stream, which reports any fault.
    fn buffer_whole_frame(&mut self) -> io::Result<Option<usize>> {
        loop {
            if let Ok(len) = zstd_safe::find_frame_compressed_size(self.input.buffered()) {
                return Ok(Some(len));
            }
            let buffered_len = self.input.buffered().len();
            if buffered_len > MAX_FRAME_LEN || !self.input.fill_to(buffered_len + 1)? {
                return Ok(None);
            }
        }
    }
}
