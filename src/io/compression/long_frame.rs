//! A zstd frame that goes on from piece to piece, so that it can refer to the text before.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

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

/// The frames of outputs that have ended. If each of a folder's many outputs made its own, the
/// allocator would hold several times the memory that is in use.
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
        for &parameter in parameters.iter().chain(&[CParameter::ChecksumFlag(true)]) {
            context.set_parameter(parameter).map_err(zstd_failure)?;
        }
        Ok(Self { context, bytes: Vec::new() })
    }

    /// Forgets the frame so far.
    fn restart(&mut self) -> io::Result<()> {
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
