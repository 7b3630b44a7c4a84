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
/// The shortest match of level 1 on a long text. zstd would take shorter ones in a piece or a sample,
/// which cost more than they save here.
const SHORTEST_MATCH: u32 = 7;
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
                let zstd = contexts.zstd.take().map_or_else(|| self.zstd_context(), Ok)?;
                let zstd = contexts.zstd.insert(zstd);
                let room = out.room(zstd_safe::compress_bound(text.len()));
                let level = self.level.map_or_else(|| choose_level(&text, zstd, room), Ok)?;
                let len = compress_at(level, &text, zstd, room)?;
                if self.level.is_none() && len < text.len() / REPETITIVE {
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

    fn zstd_context(&self) -> io::Result<zstd::bulk::Compressor<'static>> {
        let mut zstd = zstd::bulk::Compressor::new(1)?;
        zstd.include_checksum(true)?;
        if self.level.is_none() {
            zstd.set_parameter(CParameter::MinMatch(SHORTEST_MATCH))?;
            // The negative levels would otherwise leave single bytes uncoded too.
            zstd.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        }
        Ok(zstd)
    }
}

fn compress_at(
    level: i32,
    text: &[u8],
    zstd: &mut zstd::bulk::Compressor,
    room: &mut [u8],
) -> io::Result<usize> {
    zstd.set_parameter(CParameter::CompressionLevel(level))?;
    zstd.set_parameter(CParameter::MaxBlockSize(if level < 0 { SHORT_BLOCK } else { 0 }))?;
    zstd.compress_to_buffer(text, room)
}

/// Level 1, or the level that looks for no matches where that is about as good.
fn choose_level(
    text: &[u8],
    zstd: &mut zstd::bulk::Compressor,
    room: &mut [u8],
) -> io::Result<i32> {
    if text.len() < PIECE {
        return Ok(1);
    }
    let stretches = text.chunks(PIECE / SAMPLES).map(|part| &part[..SAMPLE_LEN]);
    let (sample, no_matches) = (stretches.collect::<Vec<_>>().concat(), zstd_safe::min_c_level());
    if memchr::memchr_iter(b'\n', &sample).count() * SHORT_LINE > sample.len() {
        return Ok(1);
    }
    let (with, without) =
        (compress_at(1, &sample, zstd, room)?, compress_at(no_matches, &sample, zstd, room)?);
    Ok(if without * 100 <= with * 102 { no_matches } else { 1 })
}
