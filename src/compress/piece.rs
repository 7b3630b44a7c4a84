//! Compressing one piece of text, as a zstd frame or a gzip member of its own.
//!
//! Looking for matches finds nothing in random fields. By default, zstd is therefore tried on a
//! sample of each piece. Where matches do not pay, it only Huffman-codes the bytes, which is many
//! times as fast.

use std::io;

use libdeflater::CompressionLvl;
use zstd::zstd_safe::{self, CParameter, ParamSwitch};

use super::Compression;
use super::marks::{GzipExtra, Mark};

/// The length of the text in a piece. It equals that of the reader's chunks, so that reading a
/// compressed file takes no more memory than reading text does.
pub(super) const PIECE_LEN: usize = 256 << 10;
const DEFAULT_LEVEL: i32 = 1;

/// The sample of a piece is this many stretches, evenly spread over it.
const SAMPLE_STRETCHES: usize = 16;
const STRETCH_LEN: usize = 256;
/// Where lines are shorter than this on average, runs of them repeat within a piece, though too
/// seldom for a sample to show it.
const SHORT_LINE_LEN: usize = 10;
/// Matches pay if the sample is larger without them by more than this percentage.
const MIN_GAIN_PERCENT: usize = 2;

/// The settings that level 1 uses on a long text. On one piece it would also take shorter matches,
/// which cost more than they save here.
const LONG_MATCHES: [CParameter; 2] = [CParameter::CompressionLevel(1), CParameter::MinMatch(7)];

/// The lowest level looks for almost no matches. It would not code the bytes either, unless told
/// to.
fn huffman_only() -> [CParameter; 2] {
    [
        CParameter::CompressionLevel(zstd_safe::min_c_level()),
        CParameter::LiteralCompressionMode(ParamSwitch::Enable),
    ]
}

/// Returns the bytes that stand for `text` in the file. The only piece of a file needs no `mark`.
pub(super) fn compress(
    kind: Compression,
    level: Option<i32>,
    text: &[u8],
    mark: Option<Mark>,
) -> io::Result<Vec<u8>> {
    match kind {
        Compression::Gzip => {
            let mut member = gzip_member(text, level.unwrap_or(DEFAULT_LEVEL))?;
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
    let level = CompressionLvl::new(level).unwrap_or_default();
    let mut compressor = libdeflater::Compressor::new(level);
    let mut member = vec![0; compressor.gzip_compress_bound(text.len())];
    let len = compressor.gzip_compress(text, &mut member).map_err(io::Error::other)?;
    member.truncate(len);
    Ok(member)
}

/// Only a full piece with no given `level` is sampled to choose its settings.
fn zstd_piece(text: &[u8], level: Option<i32>) -> io::Result<Vec<u8>> {
    if level.is_some() || text.len() < PIECE_LEN {
        zstd_frame(text, &[CParameter::CompressionLevel(level.unwrap_or(DEFAULT_LEVEL))])
    } else if matches_pay(text)? {
        zstd_frame(text, &LONG_MATCHES)
    } else {
        zstd_frame(text, &huffman_only())
    }
}

fn zstd_frame(text: &[u8], parameters: &[CParameter]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::default();
    compressor.include_checksum(true)?;
    for &parameter in parameters {
        compressor.set_parameter(parameter)?;
    }
    compressor.compress(text)
}

/// Whether looking for matches would make a full piece smaller, judging by a sample.
fn matches_pay(piece: &[u8]) -> io::Result<bool> {
    let mut sample = Vec::with_capacity(SAMPLE_STRETCHES * STRETCH_LEN);
    for part in piece.chunks(PIECE_LEN / SAMPLE_STRETCHES) {
        sample.extend_from_slice(&part[..STRETCH_LEN]);
    }

    let lines = memchr::memchr_iter(b'\n', &sample).count();
    if lines * SHORT_LINE_LEN > sample.len() {
        return Ok(true);
    }

    let len_without_matches = zstd_frame(&sample, &huffman_only())?.len();
    let len_with_matches = zstd_frame(&sample, &LONG_MATCHES)?.len();
    Ok(len_without_matches * 100 > len_with_matches * (100 + MIN_GAIN_PERCENT))
}
