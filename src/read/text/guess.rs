//! Guessing the format of an input that does not name it.

use super::grammar::Grammar;
use super::lines::{LineJoiner, Lines, whole_lines_len};
use super::syntax::{self, NotNumbers, Symbol};
use crate::model::bounds::Bounds;
use crate::model::error::{Advice, Error, ErrorKind};
use crate::model::field::MAX_LINE;
use crate::model::format::{DETECTOR, Format};
use crate::read::options::{ReadOptions, Rules};

/// A line this long must be a row, so the format can be guessed before the line ends.
const SURELY_A_ROW: usize = 64 << 10;
const MINE: u8 = b'*';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    pub format: Format,
    pub doubt: Option<Doubt>,
}

/// Why an input does not settle its own format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It has only mines and no terminator. It is `noip`, unless it is `uva` that was cut short.
    OnlyMines,
    /// Its cells are digits, and none is a detector. Several problems are written so.
    NoDetector,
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

impl Doubt {
    pub fn warning(self) -> Error {
        Error::input(match self {
            Self::OnlyMines => "the input has only mines and no `0 0`, so it was read as noip",
            Self::NoDetector => "the input was read as detector but has no `5`",
        })
        .with_advice(Advice::NameFormat)
    }

    /// Whether an input that raises this doubt could be in `format`.
    pub fn allows(self, format: Format) -> bool {
        match self {
            Self::OnlyMines => format == Format::Uva || format == Format::Noip,
            Self::NoDetector => format == Format::Detector,
        }
    }
}

/// The error for an input of zeros and ones. `others` names the built-in formats that read it as
/// well as `detector` does.
pub fn choose_format(others: Vec<&'static str>) -> Error {
    let mut names = vec![Format::Detector.name()];
    names.extend(others);
    Error::usage("the input has no `5`, so its zeros and ones do not show which problem it is")
        .with_advice(Advice::ChooseFormat(names))
}

/// What the lines so far have shown.
#[derive(Clone, Copy)]
enum Seen {
    Titles(usize),
    FirstHeader {
        rows: u64,
    },
    OnlyMines,
    /// The cells are digits, and none has been a detector. The rows are counted, since a `5` in a
    /// header is no detector.
    Digits {
        rows_left: u64,
    },
}

/// Chooses among [`Format::DETECTED`] by the first cell that is not a mine. Where that is a
/// digit, it goes on to look for a detector.
pub struct Guesser {
    lines: LineJoiner,
    seen: Seen,
    probed_line: u64,
}

/// This is also the guess for malformed input, whose fault the grammar then explains.
const DEFAULT: Guess = Guess::sure(Format::Uva);
const NO_DETECTOR: Guess = Guess { format: Format::Detector, doubt: Some(Doubt::NoDetector) };
const ONLY_MINES: Guess = Guess { format: Format::Noip, doubt: Some(Doubt::OnlyMines) };

impl Guesser {
    pub fn new() -> Self {
        Self { lines: LineJoiner::new(), seen: Seen::Titles(0), probed_line: 0 }
    }

    /// Takes the next piece of text. An empty one is the end, where there is always a guess.
    pub fn feed(&mut self, text: &[u8]) -> Option<Guess> {
        if text.is_empty() {
            return Some(self.finish());
        }
        if let Ok(Some(guess)) = self.lines.feed(text, |line| Ok(self.seen.line(line.text))) {
            return Some(guess);
        }
        if self.lines.partial.len() > MAX_LINE {
            return Some(DEFAULT);
        }
        self.probe_long_line()
    }

    fn finish(&mut self) -> Guess {
        if let Some(last) = self.lines.last()
            && let Some(guess) = self.seen.line(syntax::content(last))
        {
            return guess;
        }
        match self.seen {
            Seen::OnlyMines => ONLY_MINES,
            Seen::Digits { .. } => NO_DETECTOR,
            Seen::Titles(_) | Seen::FirstHeader { .. } => DEFAULT,
        }
    }

    /// Looks once at the start of a long line, so that a very wide row need not be waited for.
    fn probe_long_line(&mut self) -> Option<Guess> {
        let partial = &self.lines.partial;
        let number = self.lines.counter.next;
        if partial.len() < SURELY_A_ROW || self.probed_line == number {
            return None;
        }
        self.probed_line = number;
        // A header may be padded with any number of separators, so a row needs at least three other
        // characters.
        let start = &partial[..partial.iter().rposition(u8::is_ascii)?];
        if syntax::is_blank(start) || syntax::marks(start).nth(2).is_none() {
            return None;
        }
        let may_be_header =
            matches!(syntax::numbers(start, 2, false), Ok(_) | Err(NotNumbers::TooFew { .. }));
        let is_row = match self.seen {
            Seen::Titles(_) => false,
            Seen::FirstHeader { .. } => true,
            Seen::OnlyMines => !may_be_header,
            Seen::Digits { rows_left } => rows_left > 0,
        };
        if !is_row {
            return None;
        }
        // The whole line is still to come, so it must not count yet.
        let mut trial = self.seen;
        trial.row(start)
    }
}

impl Seen {
    fn line(&mut self, text: &[u8]) -> Option<Guess> {
        if syntax::is_blank(text) {
            return None;
        }
        if matches!(self, Self::FirstHeader { .. } | Self::Digits { rows_left: 1.. }) {
            return self.row(text);
        }
        let header = syntax::numbers(text, 2, false).ok().map(|numbers| numbers.values);
        match (*self, header) {
            (Self::Digits { .. }, None | Some([0, ..])) => return Some(NO_DETECTOR),
            (Self::Digits { .. }, Some([rows, ..])) => *self = Self::Digits { rows_left: rows },
            (_, Some([0, 0, _])) => return Some(DEFAULT),
            (Self::Titles(_), Some([rows, ..])) => *self = Self::FirstHeader { rows },
            (Self::Titles(count), None) => {
                let is_title = syntax::is_title(text, Format::Uva.description());
                if !is_title || count == syntax::MAX_TITLES {
                    return Some(DEFAULT);
                }
                *self = Self::Titles(count + 1);
            }
            (_, Some(_)) => {}
            (_, None) => return self.row(text),
        }
        None
    }

    fn row(&mut self, row: &[u8]) -> Option<Guess> {
        if let Self::Digits { rows_left } = self {
            *rows_left = rows_left.saturating_sub(1);
            return has_detector(row).then_some(Guess::sure(Format::Detector));
        }
        let Some((mines_before, cell)) = first_cell_after_mines(row) else {
            *self = Self::OnlyMines;
            return None;
        };
        if let Self::FirstHeader { rows } = *self
            && mines_before == 0
            && cell.is_cell(Format::Detector.description())
        {
            *self = Self::Digits { rows_left: rows };
            return self.row(row);
        }
        if cell.is_cell(Format::Noip.description()) {
            return Some(Guess::sure(Format::Noip));
        }
        Some(DEFAULT)
    }
}

/// The first cell that is not a mine, with the number of mines before it.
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

/// How much of an input a text is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Text {
    Start,
    Whole,
}

/// Whether `text` reads in `format` without a fault or a warning.
pub fn reads_well(text: &[u8], format: Format, options: &ReadOptions, part: Text) -> bool {
    // A bound that the caller has set holds in any format.
    let lenient = ReadOptions {
        bounds: Bounds { fields: options.bounds.fields, ..Bounds::default() },
        ..ReadOptions::default()
    };
    let mut grammar = Grammar::new(Rules::new(format.description(), &lenient));
    let text = if part == Text::Whole { text } else { &text[..whole_lines_len(text)] };
    Lines::new(text, 1).all(|line| grammar.line(line).is_ok())
        && grammar.end_bare_field().is_ok()
        && grammar.fields > 0
        && (part == Text::Start || grammar.finish().is_ok())
        && grammar.warnings.is_empty()
}

/// Adds to `remark` the other built-in formats that read the whole input. Its `start` rules most
/// of them out quickly.
pub fn suggest_formats(
    remark: &mut Error,
    start: &[u8],
    tried: Format,
    options: &ReadOptions,
    reads_whole: impl Fn(Format) -> bool,
) {
    let is_far = |line| line > memchr::memchr_iter(b'\n', start).count() as u64 + 1;
    let explains = |advice: &Advice| {
        matches!(advice, Advice::CellOfFormat(_) | Advice::RaiseLimits | Advice::Tidy)
    };
    if remark.kind() != ErrorKind::Input
        || remark.line().is_some_and(is_far)
        || remark.advice().iter().any(explains)
    {
        return;
    }
    remark.suggest_formats(other_formats_that_fit(start, tried, options, reads_whole));
}

/// The names of the built-in formats, other than `tried`, that read both the `start` of an input
/// and the whole of it.
pub fn other_formats_that_fit(
    start: &[u8],
    tried: Format,
    options: &ReadOptions,
    reads_whole: impl Fn(Format) -> bool,
) -> Vec<&'static str> {
    let fits = |&format: &Format| {
        format != tried && reads_well(start, format, options, Text::Start) && reads_whole(format)
    };
    Format::built_in().filter(fits).map(Format::name).collect()
}
