//! Texts that are made once, kept in a table, and then written many times.

/// A text of up to 15 bytes. Writing it is one copy of a fixed length, which needs neither a call
/// nor a branch on its length.
#[derive(Clone, Copy)]
pub(super) struct ShortText([u8; Self::SIZE]);

impl ShortText {
    /// The number of bytes that writing it overwrites. The last of them holds its length.
    pub const SIZE: usize = 16;

    /// Returns `None` if `text` is too long.
    pub fn new(text: &[u8]) -> Option<Self> {
        if text.len() >= Self::SIZE {
            return None;
        }
        let mut bytes = [0; Self::SIZE];
        bytes[..text.len()].copy_from_slice(text);
        bytes[Self::SIZE - 1] = text.len() as u8;
        Some(Self(bytes))
    }

    /// Writes the text at the start of `room`, and returns its length.
    #[inline(always)]
    pub fn write(&self, room: &mut [u8]) -> usize {
        room[..Self::SIZE].copy_from_slice(&self.0);
        self.len()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        // The remainder changes nothing, but lets the compiler drop the caller's bounds checks.
        usize::from(self.0[Self::SIZE - 1]) % Self::SIZE
    }
}
