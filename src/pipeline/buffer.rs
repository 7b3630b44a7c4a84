//! A pool of byte buffers, so that no batch has to allocate or clear one.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use bytes::Bytes;

/// Larger buffers are only needed for very wide rows, so they are freed and not reused.
const LARGEST_KEPT: usize = 2 << 20;

/// Spare buffers. There are never more than were once in use together.
#[derive(Clone, Default)]
pub(crate) struct Pool(Arc<Mutex<Vec<Spare>>>);

struct Spare {
    bytes: Vec<u8>,
    last_filler: ThreadId,
}

/// A growing run of bytes that returns its memory to its [`Pool`] when dropped.
pub(crate) struct Buffer {
    /// Initialised throughout, so that kernels can store whole vectors past `len`.
    bytes: Vec<u8>,
    len: usize,
    filler: ThreadId,
    home: Pool,
}

impl Pool {
    /// An empty buffer, if possible one that is still in this core's cache.
    pub fn take(&self) -> Buffer {
        let filler = thread::current().id();
        let mut spares = self.spares();
        let spare = match spares.iter().rposition(|spare| spare.last_filler == filler) {
            Some(own) => Some(spares.remove(own)),
            None => spares.pop(),
        };
        drop(spares);
        let bytes = spare.map(|spare| spare.bytes).unwrap_or_default();
        Buffer { bytes, len: 0, filler, home: self.clone() }
    }

    fn spares(&self) -> MutexGuard<'_, Vec<Spare>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Buffer {
    /// `len` bytes past the end, holding anything. [`Buffer::advance`] keeps what is written there.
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
    fn grow(&mut self, len: usize) {
        let mut larger = vec![0; len.max(self.len * 2) + len / 16];
        larger[..self.len].copy_from_slice(self);
        self.bytes = larger;
    }

    #[inline(always)]
    pub fn advance(&mut self, len: usize) {
        self.len += len;
    }

    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    pub fn insert(&mut self, at: usize, bytes: &[u8]) {
        self.push(bytes);
        self[at..].rotate_right(bytes.len());
    }

    /// Shares the bytes. The memory goes back to the pool with the last slice of them.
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
        if (1..=LARGEST_KEPT).contains(&bytes.len()) {
            self.home.spares().push(Spare { bytes, last_filler: self.filler });
        }
    }
}
