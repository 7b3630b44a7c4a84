//! Finding the lines that are written just as the format writes a position.
//!
//! A vector pass finds the line feeds, and each line is then parsed eight bytes at a time. Which
//! lines are headers is left to the grammar, as is every line in any other form.

use fearless_simd::Simd;

use crate::model::format::PositionFormat;
use crate::read::options::ReadRules;
use crate::simd::{bits_of, load, low_bits};

/// A line is parsed within a window of this many bytes. That has room for three literals and two
/// numbers of seven bytes each, and for loading a word after them.
const WINDOW_LEN: usize = 48;
const WORD_LEN: usize = size_of::<u64>();
/// Multiplying a byte by this repeats it in every byte of a word.
const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// The least value of a number of each length that has no leading zero.
const MIN_VALUE_BY_LEN: [u32; WORD_LEN] = [0, 0, 10, 100, 1000, 10_000, 100_000, 1_000_000];

/// A line that ends with a line feed.
#[derive(Clone, Copy)]
pub struct PositionLine {
    /// The offset of the next line.
    pub end: u32,
    numbers: [u32; 2],
}

impl PositionLine {
    /// Stands for a line in any other form, in less room than an `Option`. No number of seven
    /// digits is this large.
    const NOT_PLAIN: [u32; 2] = [u32::MAX; 2];

    /// The two numbers in the order written, if the line is *plain*: written just as the format
    /// writes a position, with at most seven digits in each number.
    #[inline(always)]
    pub fn numbers(&self) -> Option<[u32; 2]> {
        if self.numbers[0] == Self::NOT_PLAIN[0] { None } else { Some(self.numbers) }
    }
}

/// Every line of `text` that ends with a line feed.
#[inline(always)]
pub(super) fn find<S: Simd>(
    simd: S,
    text: &[u8],
    format: &PositionFormat,
    rules: ReadRules,
) -> Vec<PositionLine> {
    let pattern = LinePattern::new(format, rules);
    let mut lines = Vec::with_capacity(memchr::memchr_iter(b'\n', text).count());
    let mut line_start = 0;
    for block_start in (0..text.len()).step_by(64) {
        let mut line_feeds = bits_of(load(simd, &text[block_start..]), b'\n');
        while line_feeds != 0 {
            let line_feed = block_start + line_feeds.trailing_zeros() as usize;
            line_feeds &= line_feeds - 1;

            // The last few lines have no whole window, and are left to the grammar.
            let numbers = match (pattern, text[line_start..].first_chunk()) {
                (Some(pattern), Some(window)) => pattern.parse(window, line_feed - line_start),
                _ => None,
            };
            let numbers = numbers.unwrap_or(PositionLine::NOT_PLAIN);
            lines.push(PositionLine { end: line_feed as u32 + 1, numbers });
            line_start = line_feed + 1;
        }
    }
    lines
}

/// The text around the two numbers of a position.
#[derive(Clone, Copy)]
struct LinePattern {
    before: Literal,
    between: Literal,
    after: Literal,
    /// Whether a line may end with CR LF.
    allows_cr: bool,
}

impl LinePattern {
    /// Returns `None` if some of the text is too long to be a [`Literal`].
    #[inline(always)]
    fn new(format: &PositionFormat, rules: ReadRules) -> Option<Self> {
        let [before, between, after] = &format.around;
        Some(Self {
            before: Literal::new(before)?,
            between: Literal::new(between)?,
            after: Literal::new(after)?,
            allows_cr: !rules.is_canonical(),
        })
    }

    /// The two numbers of the line of `len` bytes that `window` starts with, if it is plain.
    #[inline(always)]
    fn parse(self, window: &[u8; WINDOW_LEN], len: usize) -> Option<[u32; 2]> {
        let mut cursor = LineCursor { window, at: 0 };
        cursor.pass_literal(self.before)?;
        let first = cursor.pass_number()?;
        cursor.pass_literal(self.between)?;
        let second = cursor.pass_number()?;
        cursor.pass_literal(self.after)?;

        let at = cursor.at;
        let is_at_end = at == len || (self.allows_cr && at + 1 == len && window[at] == b'\r');
        if is_at_end { Some([first, second]) } else { None }
    }
}

/// Text of up to seven bytes, as a little-endian word.
#[derive(Clone, Copy)]
struct Literal {
    bytes: u64,
    /// The bits of the word that the text takes.
    mask: u64,
    len: usize,
}

impl Literal {
    fn new(text: &str) -> Option<Self> {
        if text.len() >= WORD_LEN {
            return None;
        }
        let bytes = text.bytes().rfold(0, |word, byte| word << 8 | u64::from(byte));
        Some(Self { bytes, mask: low_bits(8 * text.len()), len: text.len() })
    }
}

/// A place in a line that is being parsed.
///
/// Each step is taken modulo [`WORD_LEN`], which shows the compiler that
/// `at` stays in the window and needs no bounds check.
struct LineCursor<'a> {
    window: &'a [u8; WINDOW_LEN],
    at: usize,
}

impl LineCursor<'_> {
    #[inline(always)]
    fn next_word(&self) -> u64 {
        u64::from_le_bytes(self.window[self.at..].first_chunk().copied().unwrap_or_default())
    }

    #[inline(always)]
    fn pass_literal(&mut self, literal: Literal) -> Option<()> {
        // Most positions have no text before or after their numbers.
        if literal.len > 0 && self.next_word() & literal.mask != literal.bytes {
            return None;
        }
        self.at += literal.len % WORD_LEN;
        Some(())
    }

    /// Passes over a number. Returns `None` unless it has one to seven digits and no leading zero.
    #[inline(always)]
    fn pass_number(&mut self) -> Option<u32> {
        // Each digit becomes its value, and any other byte becomes 10 or more.
        let values = self.next_word() ^ (EVERY_BYTE * u64::from(b'0'));
        // The addition carries into the top bit of a byte that is 10 or more.
        let raised = values.wrapping_add(EVERY_BYTE * (0x80 - 10));
        let non_digits = (raised | values) & (EVERY_BYTE * 0x80);
        // Eight digits count as none.
        let len = non_digits.trailing_zeros() as usize / 8 % WORD_LEN;

        // The shift drops what follows the number, and puts zeros in front of it.
        let value = value_of_digits(values.wrapping_shl(64 - 8 * len as u32));
        if len == 0 || value < MIN_VALUE_BY_LEN[len] {
            return None;
        }
        self.at += len;
        Some(value)
    }
}

/// The value of eight digits, one in each byte, with the first in the lowest. Each multiplication
/// joins neighbours: digits into pairs, pairs into fours, and the two fours into one number.
#[inline(always)]
fn value_of_digits(digits: u64) -> u32 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}
