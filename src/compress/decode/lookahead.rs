//! A buffered reader of compressed bytes, which can look a whole frame ahead.

use std::io::{self, BufRead, Read};

use super::errors::StrayBytes;
use super::frame::Frame;
use crate::compress::Compression;
use crate::pipeline::buffer::Pool;

/// Each read asks for at least this many bytes.
const MIN_READ_LEN: usize = 64 << 10;
const MAX_MAGIC_NUMBER_LEN: usize = 4;

pub(super) struct Lookahead<R> {
    reader: R,
    /// The bytes that have been read but not yet consumed are `buffer[start..]`.
    buffer: Vec<u8>,
    start: usize,
    /// The buffers for the frames that are taken out.
    frame_pool: Pool,
}

impl<R: Read> Lookahead<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::new(), start: 0, frame_pool: Pool::default() }
    }

    /// The bytes that have been read but not yet consumed.
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Reads until at least `len` bytes are buffered. Returns false if the input ends first.
    pub fn fill_to(&mut self, len: usize) -> io::Result<bool> {
        while self.buffered().len() < len {
            let missing = len - self.buffered().len();
            if self.read_more(missing.max(MIN_READ_LEN))? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Drops the consumed bytes, and appends up to `max_len` new ones. Returns their number.
    fn read_more(&mut self, max_len: usize) -> io::Result<usize> {
        self.buffer.drain(..self.start);
        self.start = 0;

        let old_len = self.buffer.len();
        self.buffer.resize(old_len + max_len, 0);
        let result = self.reader.read(&mut self.buffer[old_len..]);
        match result {
            Ok(count) => self.buffer.truncate(old_len + count),
            Err(_) => self.buffer.truncate(old_len),
        }
        result
    }

    /// Fails unless a member or frame of this `kind` starts here. One that is cut off within its
    /// magic number passes, for its decoder to report.
    pub fn require_magic_number(&mut self, kind: Compression) -> io::Result<()> {
        self.fill_to(MAX_MAGIC_NUMBER_LEN)?;
        let start = self.buffered();
        let is_cut_off = kind.magic_number().starts_with(start);
        if Compression::of_content(start) != Some(kind) && !is_cut_off {
            return Err(io::Error::other(StrayBytes));
        }
        Ok(())
    }

    /// Takes out the next `len` bytes as a frame. They must be buffered.
    pub fn take_frame(&mut self, kind: Compression, len: usize, text_len: u64) -> Frame {
        let mut bytes = self.frame_pool.take();
        bytes.push(&self.buffered()[..len]);
        self.consume(len);
        Frame { kind, bytes, text_len: text_len as usize }
    }
}

impl<R: Read> Read for Lookahead<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R: Read> BufRead for Lookahead<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.fill_to(1)?;
        Ok(self.buffered())
    }

    fn consume(&mut self, len: usize) {
        self.start += len;
    }
}
