//! Guessing the format of an input that does not name it.

use super::grammar::{Grammar, Rules};
use super::lines::{LineJoiner, Lines};
use super::syntax::{self, NotNumbers, Symbol};
use crate::error::{Advice, Error};
use crate::field::MAX_LINE;
use crate::format::{FormatSpec, Framing};

/// A line that is this long is a row, so its start can be judged before its end has come.
const SURELY_A_ROW: usize = 64 << 10;
const MINE: u8 = b'*';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::read) struct Guess {
    pub format: FormatSpec,
    pub doubt: Option<Doubt>,
}

/// Why a guess may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::read) enum Doubt {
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
pub(in crate::read) struct Guesser {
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
            return guess.or(Some(if matches!(self.seen, Seen::OnlyMines) {
                only_mines
            } else {
                DEFAULT
            }));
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
        // Only a third mark shows that a line with a great many separators is no header or fence.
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
        let (mines, token) = syntax::marks(row)
            .enumerate()
            .find(|(_, token)| token.symbol != Symbol::Ascii(MINE))?;
        let has_it = |format: &FormatSpec| matches!(token.symbol, Symbol::Ascii(cell) if format.description().rows.has(cell));
        Some(match FormatSpec::DETECTED.into_iter().find(has_it) {
            Some(format) if !format.description().has_digit_cells() => Guess::sure(format),
            Some(format) if mines == 0 && matches!(self, Self::Header) => {
                Guess { format, doubt: Some(Doubt::NoDetector) }
            }
            _ => DEFAULT,
        })
    }
}

/// The other built-in formats in which `start` reads without a fault or a warning. Unless it is
/// the whole input, it must end with a whole line, and `fields` must say how many the input has.
pub(in crate::read) fn formats_that_fit(
    start: &[u8],
    is_whole: bool,
    fields: u64,
    tried: FormatSpec,
) -> Vec<&'static str> {
    let fits = |format: &FormatSpec| {
        let (format, mut has_cells) = (format.description(), false);
        let mut grammar = Grammar::new(Rules::lenient(format));
        let read = Lines::new(start, 1)
            .try_for_each(|line| grammar.line(line).map(|event| has_cells |= event.is_some()));
        let may_end_well = match format.framing {
            _ if is_whole => grammar.finish().is_ok(),
            Framing::One => fields <= 1,
            Framing::Zeros => false,
            Framing::EndOfFile | Framing::Count => true,
        };
        read.is_ok() && has_cells && may_end_well && grammar.warnings.is_empty()
    };
    FormatSpec::built_in()
        .filter(|&format| format != tried)
        .filter(fits)
        .map(FormatSpec::name)
        .collect()
}
