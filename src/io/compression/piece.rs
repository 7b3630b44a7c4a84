//! Compressing one piece of text, as a zstd frame or a gzip member of its own.
//!
//! Looking for matches finds nothing in random fields. By default, zstd is therefore tried on a
//! sample of each piece, and where matches do not pay it only codes single bytes, which is many
//! times as fast.

use std::io;

use zstd::zstd_safe::{self, CParameter};

use super::Compression;
use super::huffman::{Code, Counts};
use super::literals::{BLOCK, LiteralCoder};
use crate::io::buffer::{Buffer, Pool};
use crate::io::simd::SimdLevel;

/// As long as the reader's chunks, so that reading the frames again takes no more memory than text does.
pub(super) const PIECE: usize = 2 * BLOCK;
const LONG_MATCH: u32 = 7;
/// The sample of a piece is this many stretches of this many bytes.
const SAMPLES: usize = 16;
const SAMPLE_LEN: usize = 256;
/// About what the headers and the code's description add to a frame of the sample.
const SAMPLE_OVERHEAD: usize = 40;
/// Runs of lines this short come again within a piece, though too seldom for a sample to show it.
const SHORT_LINE: usize = 10;

#[derive(Clone)]
pub(super) struct Method {
    compression: Compression,
    level: Option<i32>,
    simd: SimdLevel,
    /// The buffers for compressed bytes. Most of each is never touched, so text does not use them.
    pool: Pool,
}

/// What a worker keeps from one piece to the next.
#[derive(Default)]
pub(super) struct Contexts {
    gzip: Option<libdeflater::Compressor>,
    zstd: Option<zstd::bulk::Compressor<'static>>,
    literals: Option<LiteralCoder>,
}

pub(super) struct Piece {
    pub frame: Buffer,
    /// Kept where the writer may put it in a longer frame instead.
    pub text: Option<Buffer>,
    pub search: Search,
}

/// Whether matches were looked for within a piece.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    Matches,
    NoMatches,
}

impl Method {
    pub fn new(compression: Compression, level: Option<i32>, simd: SimdLevel) -> Self {
        Self { compression, level, simd, pool: Pool::default() }
    }

    pub fn compress(&self, text: Buffer, contexts: &mut Contexts) -> io::Result<Piece> {
        let mut frame = self.pool.take();
        let (len, search) = match self.compression {
            Compression::Gzip => {
                let level =
                    libdeflater::CompressionLvl::new(self.level.unwrap_or(1)).unwrap_or_default();
                let gzip = contexts.gzip.get_or_insert_with(|| libdeflater::Compressor::new(level));
                let room = frame.room(gzip.gzip_compress_bound(text.len()));
                (gzip.gzip_compress(&text, room).map_err(io::Error::other)?, Search::Matches)
            }
            Compression::Zstd => {
                self.zstd_frame(&text, contexts, frame.room(zstd_safe::compress_bound(text.len())))?
            }
        };
        frame.advance(len);
        let is_default_zstd = self.compression == Compression::Zstd && self.level.is_none();
        Ok(Piece { frame, text: is_default_zstd.then_some(text), search })
    }

    /// Returns the frame's length, and how it was made.
    fn zstd_frame(
        &self,
        text: &[u8],
        contexts: &mut Contexts,
        room: &mut [u8],
    ) -> io::Result<(usize, Search)> {
        let zstd = contexts.zstd.take().map_or_else(zstd_context, Ok)?;
        let zstd = contexts.zstd.insert(zstd);
        let setting = match self.level {
            None if text.len() == PIECE => Setting::LongMatches,
            level => Setting::Level(level.unwrap_or(1)),
        };
        if matches!(setting, Setting::LongMatches)
            && !matches_pay(text, zstd, room)?
            && let Some(len) =
                contexts.literals.get_or_insert_default().frame(self.simd, text, room)
        {
            return Ok((len, Search::NoMatches));
        }
        Ok((compress_with(setting, text, zstd, room)?, Search::Matches))
    }
}

/// How zstd looks for matches.
#[derive(Clone, Copy)]
enum Setting {
    Level(i32),
    /// As level 1 does in a long text. In a piece or a sample it would take shorter matches, which
    /// cost more than they save here.
    LongMatches,
}

fn zstd_context() -> io::Result<zstd::bulk::Compressor<'static>> {
    let mut zstd = zstd::bulk::Compressor::new(1)?;
    zstd.include_checksum(true)?;
    Ok(zstd)
}

fn compress_with(
    setting: Setting,
    text: &[u8],
    zstd: &mut zstd::bulk::Compressor,
    room: &mut [u8],
) -> io::Result<usize> {
    // Zero leaves a parameter to the level.
    let (level, shortest_match) = match setting {
        Setting::Level(level) => (level, 0),
        Setting::LongMatches => (1, LONG_MATCH),
    };
    zstd.set_parameter(CParameter::CompressionLevel(level))?;
    zstd.set_parameter(CParameter::MinMatch(shortest_match))?;
    zstd.compress_to_buffer(text, room)
}

/// Whether a sample of a whole piece is over a fiftieth larger without matches than with them.
fn matches_pay(
    piece: &[u8],
    zstd: &mut zstd::bulk::Compressor,
    room: &mut [u8],
) -> io::Result<bool> {
    let stretches = piece.chunks(PIECE / SAMPLES).map(|part| &part[..SAMPLE_LEN]);
    let sample = stretches.collect::<Vec<_>>().concat();
    if memchr::memchr_iter(b'\n', &sample).count() * SHORT_LINE > sample.len() {
        return Ok(true);
    }
    let counts = Counts::of(&sample);
    let Some(code) = Code::new(&counts) else { return Ok(true) };
    let with = compress_with(Setting::LongMatches, &sample, zstd, room)?;
    Ok((code.coded_len(&counts) + SAMPLE_OVERHEAD) * 100 > with * 102)
}
