//! Reading a gzip file, one member after another.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

use super::frame::{FRAME_TEXT_LENS, Frame, MAX_FRAME_LEN};
use super::lookahead::Lookahead;
use crate::compress::Compression;
use crate::compress::marks::{GzipExtra, MARKED_GZIP_HEADER_LEN, PieceOrder};

/// A gzip file that is being read.
///
/// The input moves between `between_members` and `member`, since the decoder of a member must own
/// it. After the last member it is in neither.
pub(crate) struct GzipStream<R> {
    between_members: Option<Lookahead<R>>,
    member: Option<Box<GzDecoder<Lookahead<R>>>>,
    /// A byte of text that was read to learn whether the member has ended.
    peeked: Option<u8>,
    order: PieceOrder,
}

impl<R: Read> GzipStream<R> {
    pub(super) fn new(input: Lookahead<R>) -> Self {
        Self {
            between_members: Some(input),
            member: None,
            peeked: None,
            order: PieceOrder::default(),
        }
    }

    /// Starts the next member. Returns false if there is none.
    pub(super) fn next_member(&mut self) -> io::Result<bool> {
        let Some(mut input) = self.between_members.take() else { return Ok(false) };
        let has_more = skip_zeros(&mut input)?;
        if !has_more {
            self.order.require_whole()?;
            return Ok(false);
        }

        input.fill_to(MARKED_GZIP_HEADER_LEN)?;
        let mark = GzipExtra::read(input.buffered()).and_then(|extra| extra.mark);
        self.order.advance(mark)?;
        input.require_magic_number(Compression::Gzip)?;
        self.member = Some(Box::new(GzDecoder::new(input)));
        Ok(true)
    }

    /// Reads from the current member. Returns 0 if that has ended.
    pub(super) fn read_member(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(member) = &mut self.member else { return Ok(0) };
        if buffer.is_empty() {
            return Ok(0);
        }
        if let Some(byte) = self.peeked.take() {
            buffer[0] = byte;
            return Ok(1);
        }

        let len = member.read(buffer)?;
        if len == 0 {
            self.between_members = self.member.take().map(|member| member.into_inner());
        }
        Ok(len)
    }

    /// Takes out the next member, if fieldsweep wrote it and its size suits a [`Frame`].
    pub(super) fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        self.peek()?;
        let Some(input) = &mut self.between_members else { return Ok(None) };

        input.fill_to(MARKED_GZIP_HEADER_LEN)?;
        let Some(GzipExtra { member_len, mark }) = GzipExtra::read(input.buffered()) else {
            return Ok(None);
        };
        if !(MARKED_GZIP_HEADER_LEN..=MAX_FRAME_LEN).contains(&member_len) {
            return Ok(None);
        }
        if !input.fill_to(member_len)? {
            return Ok(None);
        }

        // A member ends with the length of its text.
        let Some(last_bytes) = input.buffered()[..member_len].last_chunk() else { return Ok(None) };
        let text_len = u64::from(u32::from_le_bytes(*last_bytes));
        if !FRAME_TEXT_LENS.contains(&text_len) {
            return Ok(None);
        }
        self.order.advance(mark)?;
        Ok(Some(input.take_frame(Compression::Gzip, member_len, text_len)))
    }

    /// Reads one byte ahead. A member whose text has all been read is found to end only then.
    fn peek(&mut self) -> io::Result<()> {
        let mut byte = [0];
        self.peeked = match self.read_member(&mut byte)? {
            0 => None,
            _ => Some(byte[0]),
        };
        Ok(())
    }
}

/// Skips the zeros with which tape and block devices pad a gzip file. Returns whether anything
/// follows them.
fn skip_zeros(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = reader.fill_buf()?;
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(!bytes.is_empty());
        }
        reader.consume(zeros);
    }
}
