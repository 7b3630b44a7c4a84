//! The marks that fieldsweep puts on the pieces of a compressed file.
//!
//! gzip and zstd have no end mark, so a file that is cut between two members looks whole. Each piece
//! of a file with several therefore has its number, and says whether it is the last. In gzip that is
//! part of the member's extra field, and in zstd it is a skippable frame before the piece. Other
//! programs ignore both. This is a stored format, and files without marks stay readable.

use std::io;

/// The length of a gzip header without options, the offset of its flags, and one flag (RFC 1952).
const GZIP_HEADER: usize = 10;
const GZIP_FLAGS: usize = 3;
const HAS_EXTRA_FIELD: u8 = 4;
/// Each part of an extra field starts with two letters and its length.
const LENGTH_PART: [u8; 4] = [b'F', b'S', 4, 0];
const MARK_PART: [u8; 4] = [b'F', b'P', MARK_LEN as u8, 0];
/// The magic number of a skippable frame, the length of its content, and two letters.
const MARK_FRAME: [u8; 10] = [0x5c, 0x2a, 0x4d, 0x18, 2 + MARK_LEN as u8, 0, 0, 0, b'F', b'P'];
const MARK_LEN: usize = 5;

/// The bytes at the start of a gzip member that hold its length and its mark.
pub(super) const MARKED_GZIP_HEADER: usize =
    GZIP_HEADER + 2 + LENGTH_PART.len() + 4 + MARK_PART.len() + MARK_LEN;
pub(super) const MARK_FRAME_LEN: usize = MARK_FRAME.len() + MARK_LEN;

/// The place of a piece in its file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    /// From 0. It wraps around after a petabyte.
    pub number: u32,
    pub is_last: bool,
}

impl Mark {
    fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.number.to_le_bytes());
        bytes.push(u8::from(self.is_last));
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (number, rest) = bytes.split_first_chunk()?;
        Some(Self { number: u32::from_le_bytes(*number), is_last: *rest.first()? != 0 })
    }

    pub fn to_zstd_frame(self) -> Vec<u8> {
        let mut frame = MARK_FRAME.to_vec();
        self.write(&mut frame);
        frame
    }

    /// The mark that `bytes` start with, if they do.
    pub fn from_zstd_frame(bytes: &[u8]) -> Option<Self> {
        Self::read(bytes.strip_prefix(&MARK_FRAME)?)
    }
}

/// What fieldsweep records in the extra field of a gzip member.
#[derive(Clone, Copy, Debug)]
pub(super) struct GzipExtra {
    /// The length of the whole member, so that a reader can find the next without decompressing.
    pub member_len: usize,
    pub mark: Option<Mark>,
}

impl GzipExtra {
    /// Adds the extra field to a member that has none.
    pub fn insert(member: &mut Vec<u8>, mark: Option<Mark>) {
        let mut mark_part = Vec::new();
        if let Some(mark) = mark {
            mark_part.extend(MARK_PART);
            mark.write(&mut mark_part);
        }
        let parts_len = LENGTH_PART.len() + 4 + mark_part.len();
        let member_len = member.len() + 2 + parts_len;

        let mut field = (parts_len as u16).to_le_bytes().to_vec();
        field.extend(LENGTH_PART);
        field.extend((member_len as u32).to_le_bytes());
        field.extend(mark_part);
        member.splice(GZIP_HEADER..GZIP_HEADER, field);
        member[GZIP_FLAGS] |= HAS_EXTRA_FIELD;
    }

    /// Reads the start of a member. It is `None` for a member that another program wrote.
    pub fn read(start: &[u8]) -> Option<Self> {
        if *start.get(GZIP_FLAGS)? != HAS_EXTRA_FIELD {
            return None;
        }
        let (parts_len, rest) = start.get(GZIP_HEADER..)?.split_first_chunk()?;
        let parts = rest.get(..usize::from(u16::from_le_bytes(*parts_len)))?;
        let (member_len, rest) = parts.strip_prefix(&LENGTH_PART)?.split_first_chunk()?;
        Some(Self {
            member_len: u32::from_le_bytes(*member_len) as usize,
            mark: rest.strip_prefix(&MARK_PART).and_then(Mark::read),
        })
    }
}

/// Checks that no marked piece is missing. Whole files may follow each other, marked or not.
#[derive(Default)]
pub(super) struct PieceOrder {
    /// The number of the piece that must come next, if one must.
    due: Option<u32>,
}

impl PieceOrder {
    /// Takes note of the next member or frame, which has this mark.
    pub fn advance(&mut self, mark: Option<Mark>) -> io::Result<()> {
        let Some(mark) = mark else { return self.require_whole() };
        if mark.number != self.due.unwrap_or(0) {
            return Err(io::Error::other("a piece of it is missing"));
        }
        self.due = if mark.is_last { None } else { Some(mark.number.wrapping_add(1)) };
        Ok(())
    }

    /// Fails if the last piece said that more follows.
    pub fn require_whole(&self) -> io::Result<()> {
        match self.due {
            Some(_) => Err(cut_short()),
            None => Ok(()),
        }
    }
}

pub(super) fn cut_short() -> io::Error {
    io::Error::other("it stops before its last piece, so it has been cut short")
}
