//! The marks that fieldsweep puts on the pieces of a compressed file.
//!
//! gzip and zstd have no end mark, so a file that is cut between two members looks whole. Each
//! piece of a file with several therefore has its number, and says whether it is the last. In gzip
//! that is part of the member's extra field, and in zstd it is a skippable frame before the piece.
//! Other programs ignore both. This is a stored format, and files without marks stay readable.

use std::io;

/// A mark is the piece's number in four bytes, and a byte that is 1 on the last piece.
const MARK_LEN: usize = 5;

/// The length of a gzip header without its optional fields (RFC 1952). The extra field follows it.
const GZIP_HEADER_LEN: usize = 10;
const GZIP_FLAGS_OFFSET: usize = 3;
const EXTRA_FIELD_FLAG: u8 = 4;

/// The extra field starts with the length of its subfields, in this many bytes.
const EXTRA_FIELD_HEADER_LEN: usize = 2;
/// Each subfield starts with two letters and the length of its content. `FS` holds the length of
/// the member, and `FP` holds the mark.
const LENGTH_SUBFIELD_HEADER: [u8; 4] = [b'F', b'S', size_of::<u32>() as u8, 0];
const MARK_SUBFIELD_HEADER: [u8; 4] = [b'F', b'P', MARK_LEN as u8, 0];
const LENGTH_SUBFIELD_LEN: usize = LENGTH_SUBFIELD_HEADER.len() + size_of::<u32>();
const MARK_SUBFIELD_LEN: usize = MARK_SUBFIELD_HEADER.len() + MARK_LEN;

/// The number of bytes at the start of a gzip member that include its length and its mark.
pub(super) const MARKED_GZIP_HEADER_LEN: usize =
    GZIP_HEADER_LEN + EXTRA_FIELD_HEADER_LEN + LENGTH_SUBFIELD_LEN + MARK_SUBFIELD_LEN;

/// What precedes the mark in its skippable zstd frame: the frame's magic number in four bytes, the
/// length of its content in four more, and two letters, which count as content.
const MARK_FRAME_PREFIX: [u8; 10] =
    [0x5c, 0x2a, 0x4d, 0x18, 2 + MARK_LEN as u8, 0, 0, 0, b'F', b'P'];
pub(super) const MARK_FRAME_LEN: usize = MARK_FRAME_PREFIX.len() + MARK_LEN;

/// The place of a piece in its file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    /// Pieces are numbered from 0. The number wraps around after a petabyte.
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
        let last_flag = *rest.first()?;
        Some(Self { number: u32::from_le_bytes(*number), is_last: last_flag != 0 })
    }

    /// The skippable frame that holds this mark.
    pub fn to_zstd_frame(self) -> Vec<u8> {
        let mut frame = MARK_FRAME_PREFIX.to_vec();
        self.write(&mut frame);
        frame
    }

    /// Reads the skippable frame that `bytes` start with, if it is one that holds a mark.
    pub fn from_zstd_frame(bytes: &[u8]) -> Option<Self> {
        Self::read(bytes.strip_prefix(&MARK_FRAME_PREFIX)?)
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
        let mark_subfield_len = if mark.is_some() { MARK_SUBFIELD_LEN } else { 0 };
        let subfields_len = LENGTH_SUBFIELD_LEN + mark_subfield_len;
        let member_len = member.len() + EXTRA_FIELD_HEADER_LEN + subfields_len;

        let mut extra_field = (subfields_len as u16).to_le_bytes().to_vec();
        extra_field.extend(LENGTH_SUBFIELD_HEADER);
        extra_field.extend((member_len as u32).to_le_bytes());
        if let Some(mark) = mark {
            extra_field.extend(MARK_SUBFIELD_HEADER);
            mark.write(&mut extra_field);
        }

        member.splice(GZIP_HEADER_LEN..GZIP_HEADER_LEN, extra_field);
        member[GZIP_FLAGS_OFFSET] |= EXTRA_FIELD_FLAG;
    }

    /// Reads the start of a member. Returns `None` for a member that another program wrote.
    pub fn read(start: &[u8]) -> Option<Self> {
        if *start.get(GZIP_FLAGS_OFFSET)? != EXTRA_FIELD_FLAG {
            return None;
        }
        let (subfields_len, rest) = start.get(GZIP_HEADER_LEN..)?.split_first_chunk()?;
        let subfields_len = usize::from(u16::from_le_bytes(*subfields_len));
        let subfields = rest.get(..subfields_len)?;

        let (member_len, rest) =
            subfields.strip_prefix(&LENGTH_SUBFIELD_HEADER)?.split_first_chunk()?;
        let member_len = u32::from_le_bytes(*member_len) as usize;
        let mark = rest.strip_prefix(&MARK_SUBFIELD_HEADER).and_then(Mark::read);
        Some(Self { member_len, mark })
    }
}

/// Checks that no marked piece is missing. Whole files may follow each other, marked or not.
#[derive(Default)]
pub(super) struct PieceOrder {
    /// The number of the piece that must come next. It is `None` between whole files.
    expected_number: Option<u32>,
}

impl PieceOrder {
    /// Records the `mark` of the next member or frame. Fails if a piece is missing before it.
    pub fn advance(&mut self, mark: Option<Mark>) -> io::Result<()> {
        let Some(mark) = mark else { return self.require_whole() };
        if mark.number != self.expected_number.unwrap_or(0) {
            return Err(io::Error::other("a piece of it is missing"));
        }
        self.expected_number = if mark.is_last { None } else { Some(mark.number.wrapping_add(1)) };
        Ok(())
    }

    /// Fails if the latest piece was not marked as its file's last.
    pub fn require_whole(&self) -> io::Result<()> {
        match self.expected_number {
            Some(_) => Err(cut_short()),
            None => Ok(()),
        }
    }
}

/// The error for a marked file whose last piece is missing.
pub(super) fn cut_short() -> io::Error {
    io::Error::other("it stops before its last piece, so it has been cut short")
}
