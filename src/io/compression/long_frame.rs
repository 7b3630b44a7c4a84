//! A zstd frame that goes on from piece to piece, so that it can refer to the text before.

use std::io;

use zstd::zstd_safe::zstd_sys::ZSTD_EndDirective;
use zstd::zstd_safe::{self, CCtx, CParameter, InBuffer, OutBuffer};

use super::zstd_failure;

/// Level 1, with a longer window. The library loses its match each time that it refills the window,
/// which adds a fifth to the size of some periodic text.
const FAST: &[CParameter] = &[CParameter::CompressionLevel(1), CParameter::WindowLog(21)];
/// On periodic text, level 1 now and then settles on poor matches, and its frame is several times
/// too large. This search is about half as fast, and seldom fails on the same text.
const THOROUGH: &[CParameter] =
    &[CParameter::CompressionLevel(5), CParameter::WindowLog(20), CParameter::HashLog(16)];

/// One frame after another can be made with it, in the same memory.
pub(super) struct LongFrame {
    context: CCtx<'static>,
    /// The bytes that the caller has not cleared yet.
    pub bytes: Vec<u8>,
}

impl LongFrame {
    pub fn fast() -> io::Result<Self> {
        Self::new(FAST)
    }

    pub fn thorough() -> io::Result<Self> {
        Self::new(THOROUGH)
    }

    fn new(parameters: &[CParameter]) -> io::Result<Self> {
        let mut context = CCtx::try_create().ok_or(io::ErrorKind::OutOfMemory)?;
        for &parameter in parameters.iter().chain(&[CParameter::ChecksumFlag(true)]) {
            context.set_parameter(parameter).map_err(zstd_failure)?;
        }
        Ok(Self { context, bytes: Vec::new() })
    }

    /// Forgets the frame so far.
    pub fn restart(&mut self) -> io::Result<()> {
        self.bytes.clear();
        self.context.reset(zstd_safe::ResetDirective::SessionOnly).map(drop).map_err(zstd_failure)
    }

    /// Nothing of `text` is held back, so the bytes show what it costs.
    pub fn extend(&mut self, text: &[u8]) -> io::Result<()> {
        self.compress(text, ZSTD_EndDirective::ZSTD_e_flush)
    }

    pub fn end(&mut self) -> io::Result<()> {
        self.compress(&[], ZSTD_EndDirective::ZSTD_e_end)
    }

    fn compress(&mut self, text: &[u8], directive: ZSTD_EndDirective) -> io::Result<()> {
        let mut input = InBuffer::around(text);
        loop {
            let len = self.bytes.len();
            self.bytes.reserve(zstd_safe::compress_bound(text.len()));
            let mut output = OutBuffer::around_pos(&mut self.bytes, len);
            let unwritten = self.context.compress_stream2(&mut output, &mut input, directive);
            if unwritten.map_err(zstd_failure)? == 0 {
                return Ok(());
            }
        }
    }
}
