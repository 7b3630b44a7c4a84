//! A zstd frame that goes on from piece to piece, so that it can refer to the text before.

use std::hash::Hasher;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use twox_hash::XxHash64;
use zstd::zstd_safe::zstd_sys::ZSTD_EndDirective::ZSTD_e_flush;
use zstd::zstd_safe::{self, CCtx, CParameter, InBuffer, OutBuffer};

use super::zstd_failure;

/// Level 1, with a longer window. The library loses its match each time that it refills the window,
/// which adds a fifth to the size of some periodic text.
const FAST: &[CParameter] = &[CParameter::CompressionLevel(1), CParameter::WindowLog(21)];
/// On periodic text, level 1 now and then settles on poor matches, and its frame is several times
/// too large. This search is about half as fast, and seldom fails on the same text.
const THOROUGH: &[CParameter] =
    &[CParameter::CompressionLevel(5), CParameter::WindowLog(20), CParameter::HashLog(16)];

/// Where a frame's header has its flags, and the flag for a checksum (RFC 8878, section 3.1.1).
const FLAGS_AT: usize = 4;
const HAS_CHECKSUM: u8 = 0b100;
const EMPTY_LAST_BLOCK: [u8; 3] = [1, 0, 0];

/// One frame after another can be made with it, in the same memory.
pub(super) struct LongFrame {
    context: CCtx<'static>,
    checksum: XxHash64,
    /// The bytes that the caller has not cleared yet.
    pub bytes: Vec<u8>,
}

/// The frames of outputs that have ended. If each of a folder's many outputs made its own, the
/// allocator would hold about a MiB more for each thread, and four threads would pass 32 MiB.
static SPARES: Mutex<Vec<Vec<LongFrame>>> = Mutex::new(Vec::new());

fn spares() -> MutexGuard<'static, Vec<Vec<LongFrame>>> {
    SPARES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The long frames of one output: the fast one, and then the thorough one.
#[derive(Default)]
pub(super) struct LongFrames(pub Vec<LongFrame>);

impl LongFrames {
    /// Starts the first `count` afresh. Each is made when it is first needed.
    pub fn start(&mut self, count: usize) -> io::Result<()> {
        if self.0.is_empty() {
            self.0 = spares().pop().unwrap_or_default();
        }
        for parameters in [FAST, THOROUGH].iter().take(count).skip(self.0.len()) {
            self.0.push(LongFrame::new(parameters)?);
        }
        self.0.iter_mut().try_for_each(LongFrame::restart)
    }
}

impl Drop for LongFrames {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            spares().push(std::mem::take(&mut self.0));
        }
    }
}

impl LongFrame {
    fn new(parameters: &[CParameter]) -> io::Result<Self> {
        let mut context = CCtx::try_create().ok_or(io::ErrorKind::OutOfMemory)?;
        for &parameter in parameters {
            context.set_parameter(parameter).map_err(zstd_failure)?;
        }
        Ok(Self { context, checksum: XxHash64::default(), bytes: Vec::new() })
    }

    /// Forgets the frame so far.
    fn restart(&mut self) -> io::Result<()> {
        self.bytes.clear();
        self.checksum = XxHash64::default();
        self.context.reset(zstd_safe::ResetDirective::SessionOnly).map(drop).map_err(zstd_failure)
    }

    /// Nothing of `text` is held back, so the bytes show what it costs.
    pub fn extend(&mut self, text: &[u8]) -> io::Result<()> {
        self.extend_if(text, |_| true).map(drop)
    }

    /// The same, if `accepts` takes the bytes that `text` adds. If not, the frame is as it was, and
    /// can only be ended.
    pub fn extend_if(
        &mut self,
        text: &[u8],
        accepts: impl FnOnce(&[u8]) -> bool,
    ) -> io::Result<bool> {
        let start = self.bytes.len();
        self.compress(text)?;
        if !accepts(&self.bytes[start..]) {
            self.bytes.truncate(start);
            return Ok(false);
        }
        if let (0, Some(flags)) = (self.checksum.total_len(), self.bytes.get_mut(FLAGS_AT)) {
            *flags |= HAS_CHECKSUM;
        }
        self.checksum.write(text);
        Ok(true)
    }

    /// The library cannot take text back, so the ending and its checksum are made here.
    pub fn end(&mut self) {
        self.bytes.extend(EMPTY_LAST_BLOCK);
        self.bytes.extend((self.checksum.finish() as u32).to_le_bytes());
    }

    fn compress(&mut self, text: &[u8]) -> io::Result<()> {
        let mut input = InBuffer::around(text);
        loop {
            let len = self.bytes.len();
            self.bytes.reserve(zstd_safe::compress_bound(text.len()));
            let mut output = OutBuffer::around_pos(&mut self.bytes, len);
            let unwritten = self.context.compress_stream2(&mut output, &mut input, ZSTD_e_flush);
            if unwritten.map_err(zstd_failure)? == 0 {
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_holds_the_accepted_text_and_has_its_checksum() {
        for parameters in [FAST, THOROUGH] {
            let mut frame = LongFrame::new(parameters).unwrap();
            for accepted in [b"*..\n".repeat(1000), b".*\n".repeat(100_000)] {
                frame.restart().unwrap();
                accepted.chunks(3000).for_each(|text| frame.extend(text).unwrap());
                assert!(!frame.extend_if(b"refused", |added| added.is_empty()).unwrap());
                frame.end();
                assert!(zstd::decode_all(&frame.bytes[..]).unwrap() == accepted);

                *frame.bytes.last_mut().unwrap() ^= 1;
                let error = zstd::decode_all(&frame.bytes[..]).unwrap_err();
                assert!(error.to_string().contains("checksum"), "{error}");
            }
        }
    }
}
