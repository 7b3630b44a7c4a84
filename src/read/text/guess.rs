//! Guessing the format of an input that does not name it.

use super::lines::LineJoiner;
use super::syntax::{self, NotNumbers, Symbol};
use crate::model::error::{Advice, Error};
use crate::model::field::MAX_LINE;
use crate::model::format::{DETECTOR, Format};

/// Once a line is this long, the guesser looks at its start without waiting for its end.
const MIN_PROBED_LINE_LEN: usize = 64 << 10;
/// The mine of both `uva` and `noip`.
const MINE: u8 = b'*';

/// This is also the guess for malformed input, whose fault the grammar then explains.
const DEFAULT_GUESS: Guess = Guess::sure(Format::Uva);
const NO_DETECTOR: Guess = Guess { format: Format::Detector, doubt: Some(Doubt::NoDetector) };
const ONLY_MINES: Guess = Guess { format: Format::Noip, doubt: Some(Doubt::OnlyMines) };

/// The format in which an input is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    pub format: Format,
    pub doubt: Option<Doubt>,
}

impl Guess {
    pub const fn sure(format: Format) -> Self {
        Self { format, doubt: None }
    }

    /// Whether the input must not be answered until the user names its format.
    pub fn needs_choice(self) -> bool {
        self.doubt == Some(Doubt::NoDetector)
    }
}

/// Why an input does not settle its own format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It has only mines and no terminator. It is `noip`, unless it is `uva` that was cut short.
    OnlyMines,
    /// Its cells are digits, and none is a detector. Several problems are written so.
    NoDetector,
}

impl Doubt {
    pub fn warning(self) -> Error {
        let message = match self {
            Self::OnlyMines => "the input has only mines and no `0 0`, so it was read as noip",
            Self::NoDetector => "the input was read as detector but has no `5`",
        };
        Error::input(message).with_advice(Advice::NameFormat)
    }

    /// Whether an input that raises this doubt could be in `format`.
    pub fn allows(self, format: Format) -> bool {
        match self {
            Self::OnlyMines => format == Format::Uva || format == Format::Noip,
            Self::NoDetector => format == Format::Detector,
        }
    }
}

/// The error that asks the user to choose a format for an input of zeros and ones. `others` names
/// the built-in formats that read it as well as `detector` does.
pub fn ambiguous_format_error(others: Vec<&'static str>) -> Error {
    let mut names = vec![Format::Detector.name()];
    names.extend(others);
    Error::usage("the input has no `5`, so its zeros and ones do not show which problem it is")
        .with_advice(Advice::ChooseFormat(names))
}

/// Chooses among [`Format::DETECTED`] by the first cell that is not a mine. Where that is a
/// digit, it goes on to look for a detector.
pub struct Guesser {
    lines: LineJoiner,
    evidence: Evidence,
    /// The number of the last line whose start was looked at before its end came.
    probed_line: u64,
}

impl Guesser {
    pub fn new() -> Self {
        Self { lines: LineJoiner::new(), evidence: Evidence::Titles { count: 0 }, probed_line: 0 }
    }

    /// Takes the next piece of text. An empty piece is the end, where there is always a guess.
    pub fn feed(&mut self, text: &[u8]) -> Option<Guess> {
        if text.is_empty() {
            return Some(self.finish());
        }
        if let Some(guess) = self.lines.feed(text, |line| self.evidence.add_line(line.text)) {
            return Some(guess);
        }
        if self.lines.partial.len() > MAX_LINE {
            return Some(DEFAULT_GUESS);
        }
        self.probe_long_line()
    }

    fn finish(&mut self) -> Guess {
        if let Some(line) = self.lines.last_line()
            && let Some(guess) = self.evidence.add_line(syntax::content(line))
        {
            return guess;
        }
        match self.evidence {
            Evidence::OnlyMines => ONLY_MINES,
            Evidence::Digits { .. } => NO_DETECTOR,
            Evidence::Titles { .. } | Evidence::FirstHeader { .. } => DEFAULT_GUESS,
        }
    }

    /// Looks once at the start of a long line, so that a very wide row need not be waited for.
    fn probe_long_line(&mut self) -> Option<Guess> {
        let partial = &self.lines.partial;
        let line_number = self.lines.counter.next_line_number;
        if partial.len() < MIN_PROBED_LINE_LEN || self.probed_line == line_number {
            return None;
        }
        self.probed_line = line_number;

        // The text may stop within a character, so it is cut at an ASCII one.
        let start = &partial[..partial.iter().rposition(u8::is_ascii)?];
        if !self.evidence.is_surely_row(start) {
            return None;
        }
        // The whole line is still to come, so its start must not change the evidence.
        let mut evidence = self.evidence;
        evidence.add_row(start)
    }
}

/// What the lines so far have shown. Each method that adds to it returns a guess once one is made.
#[derive(Clone, Copy)]
enum Evidence {
    /// No header has come yet.
    Titles { count: usize },
    /// The first header has come, and none of its rows.
    FirstHeader { rows: u64 },
    /// Every cell has been a mine.
    OnlyMines,
    /// The cells are digits, and none has been a detector. The rows are counted, since a `5` in a
    /// header is no detector.
    Digits { rows_left: u64 },
}

impl Evidence {
    fn add_line(&mut self, text: &[u8]) -> Option<Guess> {
        if syntax::is_blank(text) {
            return None;
        }
        match *self {
            Self::FirstHeader { .. } | Self::Digits { rows_left: 1.. } => self.add_row(text),
            Self::Titles { count } => match header_of(text) {
                Some((0, 0)) => Some(DEFAULT_GUESS),
                Some((rows, _)) => {
                    *self = Self::FirstHeader { rows };
                    None
                }
                None => self.add_title(text, count),
            },
            Self::OnlyMines => match header_of(text) {
                // Only `uva` has a terminator.
                Some((0, 0)) => Some(Guess::sure(Format::Uva)),
                Some(_) => None,
                None => self.add_row(text),
            },
            Self::Digits { rows_left: 0 } => match header_of(text) {
                None | Some((0, _)) => Some(NO_DETECTOR),
                Some((rows, _)) => {
                    *self = Self::Digits { rows_left: rows };
                    None
                }
            },
        }
    }

    fn add_title(&mut self, text: &[u8], titles_before: usize) -> Option<Guess> {
        let is_title = syntax::is_title(text, Format::Uva.description());
        if !is_title || titles_before == syntax::MAX_TITLES {
            return Some(DEFAULT_GUESS);
        }
        *self = Self::Titles { count: titles_before + 1 };
        None
    }

    fn add_row(&mut self, row: &[u8]) -> Option<Guess> {
        if let Self::Digits { rows_left } = *self {
            return self.add_digit_row(row, rows_left);
        }
        let Some((mines_before, cell)) = first_cell_after_mines(row) else {
            *self = Self::OnlyMines;
            return None;
        };
        if let Self::FirstHeader { rows } = *self
            && mines_before == 0
            && cell.is_cell(Format::Detector.description())
        {
            return self.add_digit_row(row, rows);
        }
        if cell.is_cell(Format::Noip.description()) {
            return Some(Guess::sure(Format::Noip));
        }
        Some(DEFAULT_GUESS)
    }

    /// `rows_left` includes this row.
    fn add_digit_row(&mut self, row: &[u8], rows_left: u64) -> Option<Guess> {
        *self = Self::Digits { rows_left: rows_left.saturating_sub(1) };
        if has_detector(row) { Some(Guess::sure(Format::Detector)) } else { None }
    }

    /// Whether the next line, which begins with `start`, can only be a row.
    fn is_surely_row(self, start: &[u8]) -> bool {
        // A header may be padded with any number of separators, so length alone makes no row. It
        // needs at least three other characters.
        if syntax::is_blank(start) || syntax::non_separators(start).nth(2).is_none() {
            return false;
        }
        match self {
            Self::Titles { .. } => false,
            Self::FirstHeader { .. } => true,
            Self::OnlyMines => matches!(
                syntax::read_numbers(start, 2),
                Err(NotNumbers::Foreign { .. } | NotNumbers::TooMany { .. })
            ),
            Self::Digits { rows_left } => rows_left > 0,
        }
    }
}

/// The rows and columns that a line gives, if it is a header in the detectable formats.
fn header_of(text: &[u8]) -> Option<(u64, u64)> {
    let numbers = syntax::read_numbers(text, 2).ok()?;
    Some((numbers.values[0], numbers.values[1]))
}

/// The first cell that is not a mine, after the number of mines before it.
fn first_cell_after_mines(row: &[u8]) -> Option<(usize, Symbol)> {
    // A fold has no early exit, so it is vectorised.
    let has_only_mines = row.iter().fold(true, |all, &byte| all & (byte == MINE));
    if has_only_mines {
        return None;
    }
    syntax::symbols(row).enumerate().find(|&(_, symbol)| symbol != Symbol::Ascii(MINE))
}

fn has_detector(row: &[u8]) -> bool {
    if row.is_ascii() {
        return memchr::memchr(DETECTOR, row).is_some();
    }
    syntax::symbols(row).any(|symbol| symbol == Symbol::Ascii(DETECTOR))
}
