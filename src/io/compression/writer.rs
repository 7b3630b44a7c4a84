//! Writing the compressed pieces in order.
//!
//! A frame for each piece cannot refer to the text before it, which costs little unless the text
//! repeats. Where it might, the default zstd holds a trial: a few pieces are also compressed as one
//! long frame. The smaller form is written, and a long frame goes on for as long as it pays.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use super::long_frame::LongFrames;
use super::piece::{PIECE, Piece, Search};
use super::repeats::RepeatFinder;

/// The pieces in a trial. They span twice as much text as `zstd -1` looks back over.
const TRIAL_PIECES: usize = 4;
/// After a trial, the next is not due until the file has grown this many times as large.
const TRIAL_GROWTH: u64 = 8;
/// A piece that shrinks to less than this share is repetitive, and starts a trial at once.
const REPETITIVE: usize = 24;
/// A long frame is made and read on one thread, so it has to save one part in this many.
const LONG_SAVES: usize = 20;
/// The same for a thorough search, against a fast one.
const THOROUGH_SAVES: usize = 5;
/// A long frame can settle on poor matches. It ends where separate frames save one part in this many.
const SEPARATE_SAVES: usize = 8;

pub(super) struct FrameWriter {
    output: CountedFile,
    /// The size of the file at which the next trial is due.
    next_trial: u64,
    repeats: RepeatFinder,
    state: State,
    /// The pieces' own frames, during a trial.
    separate: Vec<u8>,
    long: LongFrames,
}

#[derive(Clone, Copy)]
enum State {
    /// Each piece is written as its own frame.
    Separate,
    /// The first `frames` of the long frames take part.
    Trial { frames: usize, pieces: usize },
    /// `idle` is the number of pieces in a row that gained nothing.
    Long { frame: usize, idle: usize },
}

/// The text that is likely to follow a trial.
#[derive(Clone, Copy)]
enum Next {
    Varied,
    /// It keeps a long frame even without a gain, since it would only start new trials.
    Repetitive,
    /// The speed of a search no longer matters.
    Nothing,
}

impl FrameWriter {
    pub fn new(file: Arc<File>) -> Self {
        Self {
            output: CountedFile { file, len: 0 },
            next_trial: 0,
            repeats: RepeatFinder::default(),
            state: State::Separate,
            separate: Vec::new(),
            long: LongFrames::default(),
        }
    }

    pub fn write(&mut self, Piece { frame: own, text, search }: Piece) -> io::Result<()> {
        let Some(text) = text else { return self.output.put(&own) };
        let is_repetitive = own.len() < text.len() / REPETITIVE;
        let could_start = matches!(self.state, State::Separate) && text.len() == PIECE;
        let is_due = self.output.len >= self.next_trial;
        // Beside coding single bytes a trial is slow, so there it needs a sign of a repeat.
        let mut may_repeat = || search == Search::Matches || self.repeats.finds_repeat(&text);
        if could_start && (is_repetitive || (is_due && may_repeat())) {
            let frames = if is_repetitive { 2 } else { 1 };
            self.long.start(frames)?;
            self.separate.clear();
            self.state = State::Trial { frames, pieces: 0 };
        }
        match &mut self.state {
            State::Separate => self.output.put(&own),
            State::Trial { frames, pieces } => {
                self.separate.extend_from_slice(&own);
                self.long.0[..*frames].iter_mut().try_for_each(|long| long.extend(&text))?;
                *pieces += 1;
                let next = if is_repetitive { Next::Repetitive } else { Next::Varied };
                if *pieces == TRIAL_PIECES { self.end_trial(next) } else { Ok(()) }
            }
            State::Long { frame, idle } => {
                let long = &mut self.long.0[*frame];
                if !long.extend_if(&text, |added| !saves(SEPARATE_SAVES, &own, added))? {
                    self.finish()?;
                    return self.output.put(&own);
                }
                let gains = is_repetitive || saves(LONG_SAVES, &long.bytes, &own);
                *idle = if gains { 0 } else { *idle + 1 };
                self.output.drain(&mut long.bytes)?;
                if *idle == TRIAL_PIECES { self.finish() } else { Ok(()) }
            }
        }
    }

    /// Writes all that is held, and ends any long frame.
    pub fn finish(&mut self) -> io::Result<()> {
        self.end_trial(Next::Nothing)?;
        if let State::Long { frame, .. } = std::mem::replace(&mut self.state, State::Separate) {
            self.long.0[frame].end();
            self.output.drain(&mut self.long.0[frame].bytes)?;
        }
        Ok(())
    }

    fn end_trial(&mut self, next: Next) -> io::Result<()> {
        let State::Trial { frames, .. } = self.state else { return Ok(()) };
        let frame = match (&self.long.0[..frames], next) {
            ([fast, thorough], Next::Nothing) if thorough.bytes.len() < fast.bytes.len() => 1,
            ([fast, thorough], _) if saves(THOROUGH_SAVES, &thorough.bytes, &fast.bytes) => 1,
            _ => 0,
        };
        let (long, separate) = (&mut self.long.0[frame].bytes, &mut self.separate);
        let is_kept = match next {
            Next::Repetitive => !saves(SEPARATE_SAVES, separate, long),
            Next::Varied | Next::Nothing => saves(LONG_SAVES, long, separate),
        };
        self.state = if is_kept { State::Long { frame, idle: 0 } } else { State::Separate };
        self.output.drain(if is_kept { long } else { separate })?;
        self.next_trial = self.output.len.saturating_mul(TRIAL_GROWTH);
        Ok(())
    }
}

/// Whether `new` is shorter than `old` by more than one part in `parts`.
fn saves(parts: usize, new: &[u8], old: &[u8]) -> bool {
    new.len() < old.len() - old.len() / parts
}

struct CountedFile {
    file: Arc<File>,
    len: u64,
}

impl CountedFile {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.len += bytes.len() as u64;
        self.file.write_all(bytes)
    }

    fn drain(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.put(bytes).map(|()| bytes.clear())
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    use zstd::zstd_safe;

    use super::super::{Compression, Compressor, Effort};
    use super::*;
    use crate::io::simd::SimdLevel;

    /// Rows of random cells, which no frame has seen before.
    fn rows(random: &mut SplitMix64, len: usize) -> Vec<u8> {
        let cell =
            |at| if at % 50 == 49 { b'\n' } else { b"*0112234"[random.next_u32() as usize % 8] };
        (0..len).map(cell).collect()
    }

    /// The whole pieces in each frame that `text` is written as.
    fn pieces_per_frame(text: &[u8]) -> Vec<usize> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (simd, effort) = (SimdLevel::chosen().unwrap(), Effort { level: None, threads: 2 });
        let mut output =
            Compressor::new(Compression::Zstd, effort, simd, file.reopen().unwrap().into());
        output.write_all(text).and_then(|()| output.finish()).unwrap();
        let (stored, mut frames) = (std::fs::read(file.path()).unwrap(), Vec::new());
        let mut rest = &stored[..];
        while !rest.is_empty() {
            let len = zstd_safe::find_frame_compressed_size(rest).unwrap();
            frames.push(zstd::decode_all(rest.split_off(..len).unwrap()).unwrap());
        }
        assert!(frames.concat() == text);
        frames.iter().map(|frame| frame.len() / PIECE).collect()
    }

    #[test]
    fn text_that_ends_anywhere_in_a_trial_is_written_whole() {
        let mut random = SplitMix64::seed_from_u64(1);
        let block = rows(&mut random, 10_000);
        for pieces in 1..=TRIAL_PIECES + 1 {
            for tail in [0, 7] {
                let len = pieces * PIECE + tail;
                let separate = [vec![1; pieces], vec![0; tail.min(1)]].concat();
                assert_eq!(pieces_per_frame(&rows(&mut random, len)), separate);
                assert_eq!(pieces_per_frame(&block.repeat(200)[..len]), [pieces]);
            }
        }
    }

    #[test]
    fn a_long_frame_starts_with_repetitive_text_and_ends_soon_after_it() {
        let mut random = SplitMix64::seed_from_u64(2);
        let text =
            [rows(&mut random, 5 * PIECE), b"....\n".repeat(PIECE), rows(&mut random, 6 * PIECE)];
        assert_eq!(pieces_per_frame(&text.concat()), [1, 1, 1, 1, 1, 5 + TRIAL_PIECES, 1, 1]);
    }

    #[test]
    fn a_repeat_is_found_at_any_distance_and_wherever_it_starts() {
        let mut random = SplitMix64::seed_from_u64(3);
        for (period, separate_pieces) in [(10_000, 3), (100_003, 3), (PIECE + 7000, 4)] {
            let block = rows(&mut random, period).repeat(10 * PIECE / period);
            let frames = pieces_per_frame(&[rows(&mut random, 3 * PIECE), block].concat());
            assert_eq!(frames.len(), separate_pieces + 1, "{period}: {frames:?}");
        }
    }
}
