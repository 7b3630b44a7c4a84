//! A zstd frame or gzip member that has been taken out of its file, and is decompressed in one
//! call.

use std::io;
use std::ops::RangeInclusive;

use zstd::zstd_safe::{DCtx, DParameter};

use super::errors::{MAX_WINDOW_LOG, zstd_failure};
use crate::compress::Compression;
use crate::model::error::Error;
use crate::pipeline::buffer::Buffer;

/// A frame is taken out only if the length of its text is in this range. It is then long enough to
/// be worth another thread, and short enough to hold in memory.
pub(super) const FRAME_TEXT_LENS: RangeInclusive<u64> = 32 << 10..=1 << 20;
/// No frame with such a text needs this many bytes, unless it is padded with empty blocks.
pub(super) const MAX_FRAME_LEN: usize = 2 << 20;

/// One whole zstd frame or gzip member.
pub(crate) struct Frame {
    pub(super) kind: Compression,
    pub(super) bytes: Buffer,
    /// The length that the frame states for its text.
    pub text_len: usize,
}

/// What a worker keeps between the frames that it decompresses.
#[derive(Default)]
pub(crate) struct FrameDecoder {
    /// The context is made for the first zstd frame.
    zstd_context: Option<DCtx<'static>>,
}

impl FrameDecoder {
    /// Appends the frame's text to `text`. Nothing is appended unless its size and checksum are
    /// right.
    pub fn decode(&mut self, frame: &Frame, text: &mut Buffer) -> Result<(), Error> {
        let room = text.room(frame.text_len);
        let decoded = match frame.kind {
            Compression::Gzip => decode_gzip_member(&frame.bytes, room),
            Compression::Zstd => self.decode_zstd_frame(&frame.bytes, room),
        };
        let len = decoded.map_err(|cause| frame.kind.explain(&cause))?;
        text.advance(len);
        Ok(())
    }

    /// Returns the number of bytes written to `text`.
    fn decode_zstd_frame(&mut self, frame: &[u8], text: &mut [u8]) -> io::Result<usize> {
        let context = match &mut self.zstd_context {
            Some(context) => context,
            None => self.zstd_context.insert(new_zstd_context()?),
        };
        context.decompress(text, frame).map_err(zstd_failure)
    }
}

/// Returns the number of bytes written to `text`.
fn decode_gzip_member(member: &[u8], text: &mut [u8]) -> io::Result<usize> {
    let mut decompressor = libdeflater::Decompressor::new();
    let len = decompressor.gzip_decompress(member, text).map_err(io::Error::other)?;

    // libdeflate ignores any bytes after a member, so a stated length that is too great could hide
    // other members. A member ends with the checksum and the length of its text, and that trailer
    // must therefore first occur at the very end.
    let checksum = libdeflater::crc32(&text[..len]);
    let trailer = [checksum.to_le_bytes(), (len as u32).to_le_bytes()];
    let trailer = trailer.as_flattened();
    if memchr::memmem::find(member, trailer) != Some(member.len() - trailer.len()) {
        return Err(io::Error::other("a member is not of the length that it states"));
    }
    Ok(len)
}

/// A context that refuses a window past [`MAX_WINDOW_LOG`].
pub(super) fn new_zstd_context() -> io::Result<DCtx<'static>> {
    let mut context = DCtx::try_create().ok_or(io::ErrorKind::OutOfMemory)?;
    context.set_parameter(DParameter::WindowLogMax(MAX_WINDOW_LOG)).map_err(zstd_failure)?;
    Ok(context)
}
