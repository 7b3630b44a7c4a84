//! Writing the compressed pieces in order.
//!
//! A frame for each piece cannot refer to the text before it, which costs little unless the text
//! repeats. Where it might, the default zstd holds a trial: a few pieces are also compressed as one
//! long frame. The smaller form is written, and a long frame goes on for as long as it pays.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use zstd::zstd_safe::CParameter;

use super::piece::{LONG_MATCH, PIECE, Piece};

/// The pieces in a trial. They span twice as much text as `zstd -1` looks back over.
const TRIAL_PIECES: usize = 4;
/// A trial is held at the start, and each time that the file has grown this many times as large.
const TRIAL_GROWTH: u64 = 8;
/// A piece that shrinks to less than this share is repetitive, and starts a trial at once.
const REPETITIVE: usize = 24;
/// The levels that a long frame is tried at, each with the log of its window. On periodic text, any
/// one level now and then settles on poor matches, and gives a frame several times as large.
const FIRST_TRY: Setting = Setting { level: 1, window_log: 21 };
const SECOND_TRY: Setting = Setting { level: 3, window_log: 20 };

#[derive(Clone, Copy)]
struct Setting {
    level: i32,
    window_log: u32,
}

type LongFrame = zstd::Encoder<'static, Vec<u8>>;

pub(super) struct FrameWriter {
    file: Arc<File>,
    written: u64,
    /// The size of the file at which the next trial is due.
    next_trial: u64,
    state: State,
}

enum State {
    /// Each piece is written as its own frame.
    Separate,
    Trial(Trial),
    Long {
        frame: LongFrame,
        /// The pieces in a row that gained nothing from it.
        pieces_without_gain: usize,
    },
}

struct Trial {
    /// The pieces' own frames.
    separate: Vec<u8>,
    long: Vec<LongFrame>,
    pieces: usize,
}

impl FrameWriter {
    pub fn new(file: Arc<File>) -> Self {
        Self { file, written: 0, next_trial: 0, state: State::Separate }
    }

    pub fn write(&mut self, Piece { frame: own, text }: Piece) -> io::Result<()> {
        let Some(text) = text else { return self.put(&own) };
        let is_repetitive = own.len() < text.len() / REPETITIVE;
        let is_due = is_repetitive || self.written >= self.next_trial;
        if matches!(self.state, State::Separate) && is_due && text.len() == PIECE {
            self.state = State::Trial(Trial::new(is_repetitive)?);
        }
        match &mut self.state {
            State::Separate => self.put(&own),
            State::Trial(trial) => {
                trial.add(&text, &own)?;
                if trial.pieces == TRIAL_PIECES { self.end_trial(is_repetitive) } else { Ok(()) }
            }
            State::Long { frame, pieces_without_gain } => {
                extend(frame, &text)?;
                let bytes = std::mem::take(frame.get_mut());
                let gains = is_repetitive || is_clearly_smaller(bytes.len(), own.len());
                *pieces_without_gain = if gains { 0 } else { *pieces_without_gain + 1 };
                let is_over = *pieces_without_gain == TRIAL_PIECES;
                self.put(&bytes)?;
                if is_over { self.finish() } else { Ok(()) }
            }
        }
    }

    /// Writes all that is held, and ends any long frame.
    pub fn finish(&mut self) -> io::Result<()> {
        self.end_trial(false)?;
        match std::mem::replace(&mut self.state, State::Separate) {
            State::Long { frame, .. } => self.put(&frame.finish()?),
            _ => Ok(()),
        }
    }

    /// Repetitive text keeps a long frame even without a gain, since it would only start new trials.
    fn end_trial(&mut self, is_repetitive: bool) -> io::Result<()> {
        let State::Trial(Trial { separate, long, .. }) = &mut self.state else { return Ok(()) };
        let best = long.drain(..).min_by_key(|frame| frame.get_ref().len()).filter(|frame| {
            is_repetitive || is_clearly_smaller(frame.get_ref().len(), separate.len())
        });
        let (bytes, state) = match best {
            Some(mut frame) => {
                (std::mem::take(frame.get_mut()), State::Long { frame, pieces_without_gain: 0 })
            }
            None => (std::mem::take(separate), State::Separate),
        };
        self.state = state;
        self.put(&bytes)?;
        self.next_trial = self.written.saturating_mul(TRIAL_GROWTH);
        Ok(())
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written += bytes.len() as u64;
        self.file.write_all(bytes)
    }
}

impl Trial {
    fn new(is_repetitive: bool) -> io::Result<Self> {
        let settings = [FIRST_TRY].into_iter().chain(is_repetitive.then_some(SECOND_TRY));
        let long = settings.map(Setting::start_frame).collect::<io::Result<_>>()?;
        Ok(Self { separate: Vec::new(), long, pieces: 0 })
    }

    fn add(&mut self, text: &[u8], own_frame: &[u8]) -> io::Result<()> {
        self.pieces += 1;
        self.separate.extend_from_slice(own_frame);
        self.long.iter_mut().try_for_each(|frame| extend(frame, text))
    }
}

impl Setting {
    fn start_frame(self) -> io::Result<LongFrame> {
        let mut frame = LongFrame::new(Vec::new(), self.level)?;
        frame.include_checksum(true)?;
        frame.set_parameter(CParameter::WindowLog(self.window_log))?;
        frame.set_parameter(CParameter::MinMatch(LONG_MATCH))?;
        Ok(frame)
    }
}

/// Flushing holds nothing back, so the frame's size can be compared.
fn extend(frame: &mut LongFrame, text: &[u8]) -> io::Result<()> {
    frame.write_all(text).and_then(|()| frame.flush())
}

/// A long frame is made and read on one thread, so it has to save a twentieth.
fn is_clearly_smaller(long: usize, separate: usize) -> bool {
    long < separate - separate / 20
}
