//! A pool of byte buffers, so that no batch has to allocate or clear one.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use bytes::Bytes;

use super::lock;

/// Maximum size of a buffer that is reused. Only very wide rows need larger ones, which are freed.
const MAX_SPARE_BYTES: usize = 2 << 20;

/// This is enough for a field of eight by eight with spaces between its cells.
const MAX_SHORT_COPY_LEN: usize = 128;

/// Spare buffers, which clones of the pool share. It never holds more than were once in use
/// together.
#[derive(Clone, Default)]
pub(crate) struct Pool(Arc<Mutex<Vec<Spare>>>);

struct Spare {
    bytes: Vec<u8>,
    /// The thread that last filled the buffer, in whose cache it may still be.
    filled_by: ThreadId,
}

/// A growing run of bytes that returns its memory to its [`Pool`] when dropped.
pub(crate) struct Buffer {
    /// The whole vector is initialised, so that kernels can store SIMD vectors past `len`.
    bytes: Vec<u8>,
    /// The number of bytes in use.
    len: usize,
    filled_by: ThreadId,
    pool: Pool,
}

impl Pool {
    /// An empty buffer, if possible one that is still in this core's cache.
    pub fn take(&self) -> Buffer {
        let this_thread = thread::current().id();
        let bytes = match self.take_spare(this_thread) {
            Some(spare) => spare.bytes,
            None => Vec::new(),
        };
        Buffer { bytes, len: 0, filled_by: this_thread, pool: self.clone() }
    }

    /// The newest spare buffer that `thread` filled, or else the newest of all.
    fn take_spare(&self, thread: ThreadId) -> Option<Spare> {
        let mut spares = lock(&self.0);
        match spares.iter().rposition(|spare| spare.filled_by == thread) {
            Some(index) => Some(spares.remove(index)),
            None => spares.pop(),
        }
    }
}

impl Buffer {
    /// The `len` bytes after the end, for the caller to write into. They may hold anything at
    /// first, and become a part of the buffer only through [`Self::advance`].
    #[inline(always)]
    pub fn room(&mut self, len: usize) -> &mut [u8] {
        let end = self.len + len;
        if end > self.bytes.len() {
            self.grow(end);
        }
        &mut self.bytes[self.len..end]
    }

    /// Makes room for `len` more bytes at once, so that the buffer is not copied as it fills.
    pub fn reserve(&mut self, len: usize) {
        self.room(len);
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        // The margin lets the next user ask for a little more without another allocation.
        let margin = needed / 16;
        let mut larger = vec![0; needed.max(self.len * 2) + margin];
        larger[..self.len].copy_from_slice(self);
        self.bytes = larger;
    }

    /// Keeps the first `len` bytes that were written into [`Self::room`].
    #[inline(always)]
    pub fn advance(&mut self, len: usize) {
        self.len += len;
    }

    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    /// Appends the first `len` bytes of `text`. If the text goes on past a short length, one copy
    /// of a fixed length is made, which needs neither a call nor a branch on `len`.
    #[inline(always)]
    pub fn push_start_of(&mut self, text: &[u8], len: usize) {
        if len <= MAX_SHORT_COPY_LEN && text.len() >= MAX_SHORT_COPY_LEN {
            self.room(MAX_SHORT_COPY_LEN).copy_from_slice(&text[..MAX_SHORT_COPY_LEN]);
            self.advance(len);
        } else {
            self.push_long(&text[..len]);
        }
    }

    /// It is not inlined, or the compiler would merge the caller's two copies into one call.
    #[inline(never)]
    fn push_long(&mut self, bytes: &[u8]) {
        self.push(bytes);
    }

    pub fn insert(&mut self, offset: usize, bytes: &[u8]) {
        self.push(bytes);
        self[offset..].rotate_right(bytes.len());
    }

    /// Makes the bytes shareable. The memory returns to the pool when their last slice is dropped.
    pub fn freeze(self) -> Bytes {
        Bytes::from_owner(self)
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let bytes = std::mem::take(&mut self.bytes);
        if !bytes.is_empty() && bytes.len() <= MAX_SPARE_BYTES {
            lock(&self.pool.0).push(Spare { bytes, filled_by: self.filled_by });
        }
    }
}
