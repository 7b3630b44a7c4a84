//! Decompressing.
//!
//! A gzip file is a series of members, and a zstd file is a series of frames. One that states a
//! modest size can be taken out whole, as a [`Frame`], for any thread to decompress. Everything
//! else is decompressed as one stream.

mod errors;
mod frame;
mod gzip_stream;
mod lookahead;
mod zstd_stream;

use std::io::{self, Read};

use self::gzip_stream::GzipStream;
use self::lookahead::Lookahead;
use self::zstd_stream::ZstdStream;
use super::Compression;

pub(crate) use frame::{Frame, FrameDecoder};

/// A reader of the text in a gzip or zstd file.
pub(crate) enum Decoder<R> {
    Gzip(GzipStream<R>),
    Zstd(ZstdStream<R>),
}

impl<R: Read> Decoder<R> {
    pub fn new(compression: Compression, reader: R) -> io::Result<Self> {
        let input = Lookahead::new(reader);
        match compression {
            Compression::Gzip => Ok(Self::Gzip(GzipStream::new(input))),
            Compression::Zstd => Ok(Self::Zstd(ZstdStream::new(input)?)),
        }
    }

    /// Reads from the current gzip member or zstd frame. Returns 0 once that has ended and its
    /// checksum has been verified.
    pub fn read_member(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(gzip) => gzip.read_member(buffer),
            Self::Zstd(zstd) => zstd.read_frame(buffer),
        }
    }

    /// Moves on from a member or frame that has ended. Returns false if that was the last.
    pub fn next_member(&mut self) -> io::Result<bool> {
        match self {
            Self::Gzip(gzip) => gzip.next_member(),
            Self::Zstd(zstd) => zstd.next_frame(),
        }
    }

    /// Takes out the next frame or member, if one starts here that another thread can decompress.
    pub fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        match self {
            Self::Gzip(gzip) => gzip.take_frame(),
            Self::Zstd(zstd) => zstd.take_frame(),
        }
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.read_member(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            if !self.next_member()? {
                return Ok(0);
            }
        }
    }
}
