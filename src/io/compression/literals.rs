//! A zstd frame without matches: every byte is a literal, in a Huffman code (RFC 8878, section 3.1).
//!
//! The zstd library can write such frames too, but it counts every byte and then codes one byte at
//! a time. Fields have few different bytes, so this counts a sample and looks up two bytes at once,
//! which is twice as fast. Any text that it does not suit is left to the library.

use twox_hash::XxHash64;

use super::huffman::{Bits, Code, Counts};
use crate::io::simd::{SimdLevel, vectorized};

/// The most text that a block may hold.
pub(super) const BLOCK: usize = 128 << 10;
const STREAMS: usize = 4;

const MAGIC: u32 = 0xfd2f_b528;
/// The frame is one segment, states its size in four bytes, and ends with a checksum.
const FRAME_FLAGS: u8 = 0b1010_0100;
const BLOCK_HEADER_LEN: usize = 3;
const COMPRESSED_BLOCK: usize = 2;
const LITERALS_HEADER_LEN: usize = 5;
/// The literals come with their own code, in four streams, and both their sizes have 18 bits.
const LITERALS_FLAGS: u64 = 0b1110;
const NO_SEQUENCES: u8 = 0;

/// Clears the high bit of each byte, which is clear in ASCII anyway. That bounds an index.
const ASCII_PAIR: u16 = 0x7f7f;
const PAIRS: usize = ASCII_PAIR as usize + 1;

/// What a worker keeps from one frame to the next: the bits for each two bytes.
pub(super) struct LiteralCoder {
    values: Vec<u32>,
    lengths: Vec<u8>,
}

impl Default for LiteralCoder {
    fn default() -> Self {
        Self { values: vec![0; PAIRS], lengths: vec![0; PAIRS] }
    }
}

impl LiteralCoder {
    /// Writes a frame at the start of `room`, and returns its length. There is none unless `text`
    /// is whole blocks of ASCII, each of which has two different bytes and shrinks.
    pub fn frame(&mut self, simd: SimdLevel, text: &[u8], room: &mut [u8]) -> Option<usize> {
        let (blocks @ [_, ..], []) = text.as_chunks::<BLOCK>() else { return None };
        let mut out = Cursor { room, len: 0 };
        out.put(&MAGIC.to_le_bytes())?;
        out.put(&[FRAME_FLAGS])?;
        out.put(&u32::try_from(text.len()).ok()?.to_le_bytes())?;
        for (number, block) in blocks.iter().enumerate() {
            let header_at = out.skip(BLOCK_HEADER_LEN);
            self.literals(simd, block, &mut out)?;
            out.put(&[NO_SEQUENCES])?;
            let len = Some(out.len - header_at - BLOCK_HEADER_LEN).filter(|&len| len < BLOCK)?;
            let header = usize::from(number + 1 == blocks.len()) | COMPRESSED_BLOCK << 1 | len << 3;
            out.put_at(header_at, &header.to_le_bytes()[..BLOCK_HEADER_LEN])?;
        }
        out.put(&(XxHash64::oneshot(0, text) as u32).to_le_bytes())?;
        Some(out.len)
    }

    fn literals(&mut self, simd: SimdLevel, block: &[u8; BLOCK], out: &mut Cursor) -> Option<()> {
        let counts = vectorized!(simd, simd => Counts::estimate(simd, block.as_chunks().0));
        let code = Code::new(&counts)?;
        self.learn(&code);
        let pairs =
            Pairs { values: self.values.first_chunk()?, lengths: self.lengths.first_chunk()? };

        let header_at = out.skip(LITERALS_HEADER_LEN);
        out.put(&code.description())?;
        // The lengths of all streams but the last stand before the first.
        let lengths_at = out.skip(2 * (STREAMS - 1));
        for (number, text) in block.chunks(BLOCK / STREAMS).enumerate() {
            let room = out.room.get_mut(out.len..)?;
            let len = vectorized!(simd, _simd => write_stream(text, pairs, room))?;
            out.skip(len);
            if number < STREAMS - 1 {
                out.put_at(lengths_at + 2 * number, &u16::try_from(len).ok()?.to_le_bytes())?;
            }
        }
        let len = (out.len - header_at - LITERALS_HEADER_LEN) as u64;
        let header = LITERALS_FLAGS | (BLOCK as u64) << 4 | len << 22;
        out.put_at(header_at, &header.to_le_bytes()[..LITERALS_HEADER_LEN])
    }

    /// The entries for bytes that are not in the code stay as they were. The text has no such byte.
    fn learn(&mut self, code: &Code) {
        let symbols = code.symbols();
        for &(second, second_bits) in &symbols {
            for &(first, first_bits) in &symbols {
                let (at, bits) = (index([first, second]), second_bits.after(first_bits));
                (self.values[at], self.lengths[at]) = (bits.value as u32, bits.len as u8);
            }
        }
    }
}

/// The coder's tables, with sizes that the compiler knows.
#[derive(Clone, Copy)]
struct Pairs<'a> {
    values: &'a [u32; PAIRS],
    lengths: &'a [u8; PAIRS],
}

impl Pairs<'_> {
    #[inline(always)]
    fn bits(self, pair: [u8; 2]) -> Bits {
        Bits { value: self.values[index(pair)].into(), len: self.lengths[index(pair)].into() }
    }
}

#[inline(always)]
fn index(pair: [u8; 2]) -> usize {
    usize::from(u16::from_le_bytes(pair) & ASCII_PAIR)
}

/// A decoder reads a stream from its end, so the last byte of text is written first. Returns the
/// stream's length. The length of `text` is a multiple of eight.
#[inline(always)]
fn write_stream(text: &[u8], pairs: Pairs, room: &mut [u8]) -> Option<usize> {
    let mut stream = BitWriter { out: Cursor { room, len: 0 }, held: Bits { value: 0, len: 0 } };
    for &[a, b, c, d] in text.as_chunks::<2>().0.as_chunks().0.iter().rev() {
        let (early, late) =
            (pairs.bits(b).after(pairs.bits(a)), pairs.bits(d).after(pairs.bits(c)));
        if early.len + late.len <= BitWriter::MOST {
            stream.put(late.after(early))?;
        } else {
            stream.put(late)?;
            stream.put(early)?;
        }
    }
    stream.finish()
}

/// Fills bytes from their lowest bit up.
struct BitWriter<'a> {
    out: Cursor<'a>,
    /// The bits of the last byte, which is not full.
    held: Bits,
}

impl BitWriter<'_> {
    /// This many bits fit in a word beside those that are held.
    const MOST: u32 = 56;

    #[inline(always)]
    fn put(&mut self, bits: Bits) -> Option<()> {
        let Bits { value, len } = self.held.after(bits);
        self.out.put_at(self.out.len, &value.to_le_bytes())?;
        self.out.skip(len as usize / 8);
        self.held = Bits { value: value >> (len & !7), len: len % 8 };
        Some(())
    }

    /// A set bit marks the end.
    #[inline(always)]
    fn finish(mut self) -> Option<usize> {
        self.put(Bits { value: 1, len: 1 })?;
        Some(self.out.len + usize::from(self.held.len > 0))
    }
}

/// A writer into a slice. Each write returns `None` if there is no room for it.
struct Cursor<'a> {
    room: &'a mut [u8],
    len: usize,
}

impl Cursor<'_> {
    fn put(&mut self, bytes: &[u8]) -> Option<()> {
        let at = self.skip(bytes.len());
        self.put_at(at, bytes)
    }

    #[inline(always)]
    fn put_at(&mut self, at: usize, bytes: &[u8]) -> Option<()> {
        self.room.get_mut(at..at + bytes.len())?.copy_from_slice(bytes);
        Some(())
    }

    /// Passes over `len` bytes, and returns where they start.
    #[inline(always)]
    fn skip(&mut self, len: usize) -> usize {
        self.len += len;
        self.len - len
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;

    /// The frame, which has to be the same at every level and give the text back to the library.
    fn checked_frame(coder: &mut LiteralCoder, text: &[u8]) -> Option<Vec<u8>> {
        let frames = Vec::from_iter(SimdLevel::available().into_iter().map(|simd| {
            let mut room = vec![0xff; 2 * text.len()];
            coder.frame(simd, text, &mut room).map(|len| room[..len].to_vec())
        }));
        assert!(frames.iter().all(|frame| *frame == frames[0]));
        let frame = frames[0].clone()?;
        assert!(zstd::decode_all(&frame[..]).unwrap() == text);
        Some(frame)
    }

    #[test]
    fn any_alphabet_and_skew_is_read_back_and_is_about_as_small_as_level_1() {
        let (mut coder, mut random) = (LiteralCoder::default(), SplitMix64::seed_from_u64(1));
        for symbols in [2, 3, 4, 13, 30, 127, 128] {
            let first = random.next_u32();
            let even: fn(u32) -> u32 = |draw| draw;
            for (rank_of, blocks) in [(even, 1), (u32::leading_zeros, 2)] {
                let byte = |_| (first % 128 + rank_of(random.next_u32()) % symbols * 37) % 128;
                let text = Vec::from_iter((0..blocks * BLOCK).map(byte).map(|byte| byte as u8));
                let frame = checked_frame(&mut coder, &text).unwrap();
                let level_1 = zstd::bulk::compress(&text, 1).unwrap();
                assert!(frame.len() * 100 <= level_1.len() * 103, "{symbols} symbols");
            }
        }
    }

    #[test]
    fn a_byte_that_the_sample_misses_is_coded_wherever_it_is() {
        let mut coder = LiteralCoder::default();
        for (byte, at) in (0..128).zip((64..BLOCK).step_by(1021)).chain([(b'#', BLOCK - 1)]) {
            let mut text = b"..*\n".repeat(BLOCK / 4);
            text[at] = byte;
            assert!(checked_frame(&mut coder, &text).is_some());
        }
    }

    #[test]
    fn a_run_of_the_longest_codes_does_not_overflow_a_word() {
        let mut random = SplitMix64::seed_from_u64(2);
        let mut text = Vec::from_iter((0..BLOCK).map(|_| random.next_u32().leading_zeros() as u8));
        text[1001..].iter_mut().zip(40..128).for_each(|(byte, rare)| *byte = rare);
        assert!(checked_frame(&mut LiteralCoder::default(), &text).is_some());
    }

    #[test]
    fn text_that_does_not_suit_is_left_to_the_library() {
        let (mut coder, good) = (LiteralCoder::default(), b"..*\n".repeat(BLOCK / 4));
        let mut not_ascii = good.clone();
        not_ascii[100] = b'.' | 0x80;
        // The sample sees two bytes alone, so the code makes all the other lines longer.
        let misleading = |at: usize| if (at / 64).is_multiple_of(31) { at % 2 } else { at % 128 };
        let grows = Vec::from_iter((0..BLOCK).map(|at| misleading(at) as u8));
        for text in [&[], &good[8..], &not_ascii, &vec![b'.'; BLOCK], &grows] {
            assert_eq!(checked_frame(&mut coder, text), None);
        }
        let len = checked_frame(&mut coder, &good).unwrap().len();
        for room in [0, 10, 20, 50, len / 2, len - 1] {
            assert_eq!(coder.frame(SimdLevel::available()[0], &good, &mut vec![0; room]), None);
        }
    }
}
