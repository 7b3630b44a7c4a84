//! Guessing the format of an input that does not name it.

use super::grammar::Grammar;
use super::lines::{LineJoiner, Lines, whole_lines_len};
use super::syntax::{self, NotNumbers, Symbol};
use crate::model::bounds::Bounds;
use crate::model::error::{Advice, Error, ErrorKind};
use crate::model::field::MAX_LINE;
use crate::model::format::FormatSpec;
use crate::read::options::{ReadOptions, Rules};

/// A line this long must be a row, so the format can be guessed before the line ends.
const SURELY_A_ROW: usize = 64 << 10;
const MINE: u8 = b'*';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    pub format: FormatSpec,
    pub doubt: Option<Doubt>,
}

/// Why a guess may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    OnlyMines,
    /// This holds until a detector is seen.
    NoDetector,
}

impl Guess {
    pub const fn sure(format: FormatSpec) -> Self {
        Self { format, doubt: None }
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
}

#[derive(Clone, Copy)]
enum Seen {
    Titles(usize),
    Header,
    OnlyMines,
}

/// Chooses among [`FormatSpec::DETECTED`] by the first cell that is not a mine.
pub struct Guesser {
    lines: LineJoiner,
    seen: Seen,
    probed_line: u64,
}

/// This is also the guess for malformed input, whose fault the grammar then explains.
const DEFAULT: Guess = Guess::sure(FormatSpec::UVA);

impl Guesser {
    pub fn new() -> Self {
        Self { lines: LineJoiner::new(), seen: Seen::Titles(0), probed_line: 0 }
    }

    /// Takes the next piece of text. An empty one is the end, where there is always a guess.
    pub fn feed(&mut self, text: &[u8]) -> Option<Guess> {
        if text.is_empty() {
            let guess = self.lines.last().and_then(|last| self.seen.line(syntax::content(last)));
            let only_mines = Guess { format: FormatSpec::NOIP, doubt: Some(Doubt::OnlyMines) };
            let last_resort =
                if matches!(self.seen, Seen::OnlyMines) { only_mines } else { DEFAULT };
            return guess.or(Some(last_resort));
        } else if let Ok(Some(guess)) = self.lines.feed(text, |line| Ok(self.seen.line(line.text)))
        {
            return Some(guess);
        }
        let (partial, number) = (&self.lines.partial, self.lines.counter.next);
        if partial.len() > MAX_LINE {
            return Some(DEFAULT);
        } else if partial.len() < SURELY_A_ROW
            || self.probed_line == number
            || matches!(self.seen, Seen::Titles(_))
        {
            return None;
        }
        self.probed_line = number;
        // A header may be padded with any number of separators, so a row needs at least three other
        // characters.
        let start = &partial[..partial.iter().rposition(u8::is_ascii)?];
        let is_row = !syntax::is_blank(start) && syntax::marks(start).nth(2).is_some();
        let may_be_header =
            matches!(syntax::numbers(start, 2, false), Ok(_) | Err(NotNumbers::TooFew { .. }));
        (is_row && (matches!(self.seen, Seen::Header) || !may_be_header))
            .then(|| self.seen.by_first_cell(start))?
    }
}

impl Seen {
    fn line(&mut self, text: &[u8]) -> Option<Guess> {
        if syntax::is_blank(text) {
            return None;
        }
        *self = match (*self, syntax::numbers(text, 2, false)) {
            (Self::Titles(_) | Self::OnlyMines, Ok(numbers)) if numbers.values == [0; 3] => {
                return Some(DEFAULT);
            }
            (Self::Titles(_), Ok(_)) => Self::Header,
            (Self::Titles(count), _)
                if count < syntax::MAX_TITLES
                    && syntax::is_title(text, FormatSpec::UVA.description()) =>
            {
                Self::Titles(count + 1)
            }
            (Self::Titles(_), _) => return Some(DEFAULT),
            (Self::OnlyMines, Ok(_)) => Self::OnlyMines,
            _ => match self.by_first_cell(text) {
                None => Self::OnlyMines,
                guess => return guess,
            },
        };
        None
    }

    /// `None` for a row of mines.
    fn by_first_cell(self, row: &[u8]) -> Option<Guess> {
        if row.iter().fold(true, |all, &byte| all & (byte == MINE)) {
            return None;
        }
        let mut symbols = syntax::symbols(row).enumerate();
        let (mines, first) = symbols.find(|&(_, symbol)| symbol != Symbol::Ascii(MINE))?;
        let has_it = |format: &FormatSpec| first.is_cell(format.description());
        Some(match FormatSpec::DETECTED.into_iter().find(has_it) {
            Some(format) if !format.description().has_digit_cells() => Guess::sure(format),
            Some(format) if mines == 0 && matches!(self, Self::Header) => {
                Guess { format, doubt: Some(Doubt::NoDetector) }
            }
            _ => DEFAULT,
        })
    }
}

/// How much of an input a text is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Text {
    Start,
    Whole,
}

/// Whether `text` reads in `format` without a fault or a warning.
pub fn reads_well(text: &[u8], format: FormatSpec, options: &ReadOptions, part: Text) -> bool {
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
    tried: FormatSpec,
    options: &ReadOptions,
    reads_whole: impl Fn(FormatSpec) -> bool,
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
    let fits = |&format: &FormatSpec| {
        format != tried && reads_well(start, format, options, Text::Start) && reads_whole(format)
    };
    remark.suggest_formats(FormatSpec::built_in().filter(fits).map(FormatSpec::name).collect());
}
