//! Compressing one piece of text, as a zstd frame or a gzip member of its own.
//!
//! Looking for matches finds nothing in random fields. By default, zstd is therefore tried on a
//! sample of each piece, and where matches do not pay it only Huffman-codes the bytes, which is many
//! times as fast.

use std::io;

use zstd::zstd_safe::{self, CParameter, ParamSwitch};

use super::Compression;
use super::marks::{GzipExtra, Mark};

/// As long as the reader's chunks, so that reading the pieces again takes no more memory than text does.
pub(super) const PIECE: usize = 256 << 10;
/// The sample of a piece is this many stretches of this many bytes.
const SAMPLES: usize = 16;
const SAMPLE_LEN: usize = 256;
/// Runs of lines this short come again within a piece, though too seldom for a sample to show it.
const SHORT_LINE: usize = 10;

/// What level 1 does in a long text. In a piece it would also take shorter matches, which cost more
/// than they save here.
const LONG_MATCHES: [CParameter; 2] = [CParameter::CompressionLevel(1), CParameter::MinMatch(7)];

/// The lowest level looks for almost no matches, and would not code the bytes either unless told to.
fn huffman_only() -> [CParameter; 2] {
    [
        CParameter::CompressionLevel(zstd_safe::min_c_level()),
        CParameter::LiteralCompressionMode(ParamSwitch::Enable),
    ]
}

/// The only piece of a file needs no `mark`.
pub(super) fn compress(
    kind: Compression,
    level: Option<i32>,
    text: &[u8],
    mark: Option<Mark>,
) -> io::Result<Vec<u8>> {
    match kind {
        Compression::Gzip => {
            let mut member = gzip_member(text, level.unwrap_or(1))?;
            GzipExtra::insert(&mut member, mark);
            Ok(member)
        }
        Compression::Zstd => {
            let mut frames = mark.map(Mark::to_zstd_frame).unwrap_or_default();
            frames.extend(zstd_piece(text, level)?);
            Ok(frames)
        }
    }
}

fn gzip_member(text: &[u8], level: i32) -> io::Result<Vec<u8>> {
    let mut gzip =
        libdeflater::Compressor::new(libdeflater::CompressionLvl::new(level).unwrap_or_default());
    let mut member = vec![0; gzip.gzip_compress_bound(text.len())];
    let len = gzip.gzip_compress(text, &mut member).map_err(io::Error::other)?;
    member.truncate(len);
    Ok(member)
}

fn zstd_piece(text: &[u8], level: Option<i32>) -> io::Result<Vec<u8>> {
    if level.is_some() || text.len() < PIECE {
        zstd_frame(text, &[CParameter::CompressionLevel(level.unwrap_or(1))])
    } else if matches_pay(text)? {
        zstd_frame(text, &LONG_MATCHES)
    } else {
        zstd_frame(text, &huffman_only())
    }
}

fn zstd_frame(text: &[u8], parameters: &[CParameter]) -> io::Result<Vec<u8>> {
    let mut zstd = zstd::bulk::Compressor::default();
    zstd.include_checksum(true)?;
    parameters.iter().try_for_each(|&parameter| zstd.set_parameter(parameter))?;
    zstd.compress(text)
}

/// Whether a sample of a whole piece is more than 2% larger without matches than with them.
fn matches_pay(piece: &[u8]) -> io::Result<bool> {
    let stretches = piece.chunks(PIECE / SAMPLES).map(|part| &part[..SAMPLE_LEN]);
    let sample = stretches.collect::<Vec<_>>().concat();
    Ok(memchr::memchr_iter(b'\n', &sample).count() * SHORT_LINE > sample.len()
        || zstd_frame(&sample, &huffman_only())?.len() * 100
            > zstd_frame(&sample, &LONG_MATCHES)?.len() * 102)
}
