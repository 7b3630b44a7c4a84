//! The lines that show a file of another kind, in place of the input or joined to it.

use super::lines::Line;

/// Whether an input whose first line is `line` is refused, since it is not text.
pub(super) fn is_not_text(line: &[u8]) -> bool {
    is_archive(line) || line.starts_with(b"version https://git-lfs")
}

/// Whether a line after the terminator belongs to a file that is packed, or in another encoding.
pub(super) fn may_hide_fields(line: &[u8]) -> bool {
    let is_utf16_in_utf8 = line.contains(&0) && line.iter().any(u8::is_ascii_digit);
    is_archive(line) || is_gzip_or_zstd(line) || is_utf16_in_utf8 || is_header_in_utf16_file(line)
}

fn is_archive(line: &[u8]) -> bool {
    const SIGNATURES: [&[u8]; 6] = [
        b"Rar!\x1a\x07",
        b"\x04\x22\x4d\x18", // LZ4
        b"\xfd7zXZ\0",
        b"PK\x03\x04", // zip
        b"PK\x05\x06", // an empty zip
        b"7z\xbc\xaf",
    ];
    let is_bzip2 = matches!(
        line.strip_prefix(b"BZh"),
        Some([_, 0x17, ..] | [b'1'..=b'9', b'1', b'A', b'Y', ..])
    );
    let is_tar = line.get(256..262) == Some(b"\0ustar");
    is_bzip2 || is_tar || SIGNATURES.iter().any(|signature| line.starts_with(signature))
}

fn is_gzip_or_zstd(line: &[u8]) -> bool {
    let is_skippable_zstd_frame = matches!(line, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]);
    line.starts_with(b"\x1f\x8b")
        || line.starts_with(b"\x28\xb5\x2f\xfd")
        || is_skippable_zstd_frame
}

/// Whether the first 64 bytes of `line`, encoded as UTF-16, start with a header in ASCII. A file in
/// ASCII that is joined to one in UTF-16 is decoded to such a line.
fn is_header_in_utf16_file(line: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&line[..line.len().min(64)]);
    let little_endian: Vec<u8> = start.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = start.encode_utf16().flat_map(u16::to_be_bytes).collect();
    starts_with_header(&little_endian) || starts_with_header(&big_endian)
}

/// Whether `text` starts with two or three numbers and a line end.
fn starts_with_header(text: &[u8]) -> bool {
    let Some(len) = text.iter().position(|byte| b"\r\n".contains(byte)) else { return false };
    let line = Line::new(&text[..len], 1);
    !line.is_blank() && (line.numbers(2).is_ok() || line.numbers(3).is_ok())
}
