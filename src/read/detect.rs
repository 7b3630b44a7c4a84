//! Telling the format from the first cell that is not a mine.

use bytes::Bytes;

use super::lines::LineFeed;
use super::syntax::{self, Symbol};
use crate::error::Error;
use crate::field::MAX_LINE;
use crate::format::{Format, MINE, Puzzle};

/// A line that is this long is a row, so its start can be judged before its end has come.
const SURELY_A_ROW: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    pub format: Format,
    pub doubt: Option<Doubt>,
}

/// Why a detected format may be the wrong one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    OnlyMines,
    /// Holds until a detector is seen.
    NoDetector,
}

impl Choice {
    pub const fn sure(format: Format) -> Self {
        Self { format, doubt: None }
    }
}

impl Doubt {
    pub fn warning(self) -> Error {
        Error::input(match self {
            Self::OnlyMines => {
                "the input has only mines and no `0 0`, so it was read as noip; `--format` names the format"
            }
            Self::NoDetector => {
                "the input was read as detector but has no `5`; `--format` names the format"
            }
        })
    }
}

pub(super) fn detect(
    source: &mut super::source::Source,
    observer: &crate::progress::Observer,
) -> Result<Choice, Error> {
    let mut detection = Detection::new();
    let choice = source.look_ahead(|text| {
        observer.advance(Default::default())?;
        Ok(if text.is_empty() {
            Some(std::mem::replace(&mut detection, Detection::new()).finish())
        } else {
            detection.feed(Bytes::copy_from_slice(text))
        })
    })?;
    let most = super::source::LOOKAHEAD >> 20;
    choice.ok_or_else(|| {
        Error::usage(format_args!("the first {most} MiB do not show the format"))
            .with_advice(crate::error::Advice::NameFormat)
    })
}

#[derive(Clone, Copy)]
enum Seen {
    Titles(usize),
    Header,
    OnlyMines,
}

pub(super) struct Detection {
    lines: LineFeed,
    seen: Seen,
    probed_line: u64,
}

/// Also the choice for malformed input, whose fault the reader then explains.
const DEFAULT: Choice = Choice::sure(Format::Uva);

impl Detection {
    pub fn new() -> Self {
        Self { lines: LineFeed::new(), seen: Seen::Titles(0), probed_line: 0 }
    }

    pub fn feed(&mut self, mut text: Bytes) -> Option<Choice> {
        while let Some(line) = self.lines.next(&mut text) {
            if let Some(choice) = self.line(line.line().text) {
                return Some(choice);
            }
        }
        let (partial, number) = (self.lines.partial(), self.lines.counter.next);
        if partial.len() > MAX_LINE {
            return Some(DEFAULT);
        }
        if partial.len() < SURELY_A_ROW
            || self.probed_line == number
            || matches!(self.seen, Seen::Titles(_))
        {
            return None;
        }
        self.probed_line = number;
        // Only a third mark shows that a line with a great many separators is no header or fence.
        let start = &partial[..partial.iter().rposition(u8::is_ascii)?];
        let is_row = !syntax::is_blank(start) && syntax::marks(start).nth(2).is_some();
        let is_header_so_far =
            matches!(syntax::header(start), Ok(_) | Err(syntax::NotHeader::TooFew));
        (is_row && (matches!(self.seen, Seen::Header) || !is_header_so_far))
            .then(|| self.by_first_cell(start))?
    }

    pub fn finish(mut self) -> Choice {
        let last = self.lines.finish();
        last.and_then(|last| self.line(syntax::content(last.line()))).unwrap_or(match self.seen {
            Seen::OnlyMines => Choice { format: Format::Noip, doubt: Some(Doubt::OnlyMines) },
            _ => DEFAULT,
        })
    }

    fn line(&mut self, text: &[u8]) -> Option<Choice> {
        if syntax::is_blank(text) {
            return None;
        }
        self.seen = match (self.seen, syntax::header(text)) {
            (Seen::Titles(_) | Seen::OnlyMines, Ok(numbers)) if syntax::is_terminator(numbers) => {
                return Some(DEFAULT);
            }
            (Seen::Titles(_), Ok(_)) => Seen::Header,
            (Seen::Titles(count), _) if count < syntax::MAX_TITLES && syntax::is_title(text) => {
                Seen::Titles(count + 1)
            }
            (Seen::Titles(_), _) => return Some(DEFAULT),
            (Seen::OnlyMines, Ok(_)) => Seen::OnlyMines,
            _ => match self.by_first_cell(text) {
                None => Seen::OnlyMines,
                choice => return choice,
            },
        };
        None
    }

    /// `None` for a row of mines.
    fn by_first_cell(&self, row: &[u8]) -> Option<Choice> {
        if row.iter().fold(true, |all, &byte| all & (byte == MINE)) {
            return None;
        }
        let (mines, token) = syntax::marks(row)
            .enumerate()
            .find(|(_, token)| token.symbol != Symbol::Ascii(MINE))?;
        let Symbol::Ascii(cell) = token.symbol else { return Some(DEFAULT) };
        Some(match Format::with_cell(cell) {
            Some(format) if format.puzzle() != Puzzle::Detection => Choice::sure(format),
            Some(format) if mines == 0 && matches!(self.seen, Seen::Header) => {
                Choice { format, doubt: Some(Doubt::NoDetector) }
            }
            _ => DEFAULT,
        })
    }
}
