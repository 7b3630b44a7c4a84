//! Compressing one piece of text, as a zstd frame or a gzip member of its own.
//!
//! Looking for matches finds nothing in random fields. By default, zstd is therefore tried on a
//! sample of each piece, and where matches do not pay it only codes single bytes, which is two to
//! four times as fast.

use std::io;

use zstd::zstd_safe::{self, CParameter, ParamSwitch};

use super::Compression;
use crate::io::buffer::{Buffer, Pool};

/// As long as the reader's chunks, so that reading the frames again takes no more memory than text does.
pub(super) const PIECE: usize = 256 << 10;
/// Without matches, short blocks lose nothing, and stay in the nearest cache.
const SHORT_BLOCK: u32 = 32 << 10;
const LONG_MATCH: u32 = 7;
/// The sample of a piece is this many stretches of this many bytes.
const SAMPLES: usize = 4;
const SAMPLE_LEN: usize = 1 << 10;
/// Runs of lines this short come again within a piece, though too seldom for a sample to show it.
const SHORT_LINE: usize = 10;
/// Text that shrinks to less than this share would be spoiled by starting a frame for each piece.
/// It compresses so fast that one thread can carry a frame on from piece to piece.
const REPETITIVE: usize = 12;

#[derive(Clone)]
pub(super) struct Method {
    compression: Compression,
    level: Option<i32>,
    /// The buffers for compressed bytes. Most of each is never touched, so text does not use them.
    pool: Pool,
}

/// What a worker keeps from one piece to the next.
#[derive(Default)]
pub(super) struct Contexts {
    gzip: Option<libdeflater::Compressor>,
    zstd: Option<zstd::bulk::Compressor<'static>>,
}

pub(super) enum Piece {
    Compressed(Buffer),
    /// Text for the frame that is carried on.
    Carried(Buffer),
}

impl Method {
    pub fn new(compression: Compression, level: Option<i32>) -> Self {
        Self { compression, level, pool: Pool::default() }
    }

    pub fn compress(&self, text: Buffer, contexts: &mut Contexts) -> io::Result<Piece> {
        let mut out = self.pool.take();
        let len = match self.compression {
            Compression::Gzip => {
                let level =
                    libdeflater::CompressionLvl::new(self.level.unwrap_or(1)).unwrap_or_default();
                let gzip = contexts.gzip.get_or_insert_with(|| libdeflater::Compressor::new(level));
                let room = out.room(gzip.gzip_compress_bound(text.len()));
                gzip.gzip_compress(&text, room).map_err(io::Error::other)?
            }
            Compression::Zstd => {
                let zstd = contexts.zstd.take().map_or_else(zstd_context, Ok)?;
                let zstd = contexts.zstd.insert(zstd);
                let room = out.room(zstd_safe::compress_bound(text.len()));
                let search = match self.level {
                    Some(level) => Search::Level(level),
                    None if text.len() < PIECE => Search::Level(1),
                    None => choose_search(&text, zstd, room)?,
                };
                let len = compress_with(search, &text, zstd, room)?;
                if !matches!(search, Search::Level(_)) && len < text.len() / REPETITIVE {
                    return Ok(Piece::Carried(text));
                }
                len
            }
        };
        out.advance(len);
        Ok(Piece::Compressed(out))
    }

    /// Whether the short piece that ends a longer text is best given to the frame that is carried on.
    pub fn carries_last_piece(&self) -> bool {
        self.compression == Compression::Zstd && self.level.is_none()
    }
}

/// How zstd looks for matches.
#[derive(Clone, Copy)]
enum Search {
    Level(i32),
    /// As level 1 does in a long text. In a piece or a sample it would take shorter matches, which
    /// cost more than they save here.
    LongMatches,
    NoMatches,
}

fn zstd_context() -> io::Result<zstd::bulk::Compressor<'static>> {
    let mut zstd = zstd::bulk::Compressor::new(1)?;
    zstd.include_checksum(true)?;
    // The negative levels would otherwise leave single bytes uncoded too.
    zstd.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    Ok(zstd)
}

fn compress_with(
    search: Search,
    text: &[u8],
    zstd: &mut zstd::bulk::Compressor,
    room: &mut [u8],
) -> io::Result<usize> {
    // Zero leaves a parameter to the level.
    let (level, shortest_match, longest_block) = match search {
        Search::Level(level) => (level, 0, 0),
        Search::LongMatches => (1, LONG_MATCH, 0),
        Search::NoMatches => (zstd_safe::min_c_level(), LONG_MATCH, SHORT_BLOCK),
    };
    zstd.set_parameter(CParameter::CompressionLevel(level))?;
    zstd.set_parameter(CParameter::MinMatch(shortest_match))?;
    zstd.set_parameter(CParameter::MaxBlockSize(longest_block))?;
    zstd.compress_to_buffer(text, room)
}

/// Looks for no matches in a whole piece where that is about as good.
fn choose_search(
    piece: &[u8],
    zstd: &mut zstd::bulk::Compressor,
    room: &mut [u8],
) -> io::Result<Search> {
    let stretches = piece.chunks(PIECE / SAMPLES).map(|part| &part[..SAMPLE_LEN]);
    let sample = stretches.collect::<Vec<_>>().concat();
    if memchr::memchr_iter(b'\n', &sample).count() * SHORT_LINE > sample.len() {
        return Ok(Search::LongMatches);
    }
    let with = compress_with(Search::LongMatches, &sample, zstd, room)?;
    let without = compress_with(Search::NoMatches, &sample, zstd, room)?;
    Ok(if without * 100 <= with * 102 { Search::NoMatches } else { Search::LongMatches })
}
