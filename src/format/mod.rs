//! The problems that fieldsweep knows, and their limits, as data.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::field::{Size, decimal_len};

/// A judge problem: how its fields are written, and what its answer is.
///
/// ```
/// use fieldsweep::Format;
///
/// assert_eq!("p2670".parse::<Format>()?, Format::Noip);
/// assert_eq!(Format::Noip.to_string(), "noip");
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// UVa 10189 and ZeroJudge e605: `*` and `.` cells, ended by `0 0`. Answers are labelled.
    Uva,
    /// NOIP 2015 and Luogu P2670, with one or more fields: `*` and `?` cells.
    Noip,
    /// ZeroJudge f149: `0`, `1` and `5` cells. The answer counts detected and undetected bombs.
    Detector,
}

pub(crate) const MINE: u8 = b'*';
pub(crate) const EMPTY: u8 = b'0';
pub(crate) const BOMB: u8 = b'1';
pub(crate) const DETECTOR: u8 = b'5';
pub(crate) const TERMINATOR: &[u8] = b"0 0\n";

/// What a format asks about a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Puzzle {
    /// Replace each `safe` cell by its count of neighbouring mines.
    Hints { safe: u8 },
    /// Count the bombs that a working detector touches.
    Detection,
}

#[derive(Debug)]
pub(crate) struct Traits {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub puzzle: Puzzle,
    /// Every cell, the safe one first and the mine or bomb second.
    pub cells: &'static [u8],
    /// Canonical input ends with `0 0`.
    pub terminated: bool,
    /// Each answer starts with `Field #k:`, and a blank line stands between answers.
    pub labelled: bool,
    /// The largest field that the judge allows, where that is confirmed.
    pub judge_limit: Option<Size>,
    /// The largest field of a dataset, unless the user says otherwise.
    pub dataset_limit: Size,
    /// The judge gives one field per file.
    pub single_case: bool,
}

const UVA: Traits = Traits {
    name: "uva",
    aliases: &["e605", "10189"],
    puzzle: Puzzle::Hints { safe: b'.' },
    cells: b".*",
    terminated: true,
    labelled: true,
    judge_limit: Some(Size::new(100, 100)),
    dataset_limit: Size::new(100, 100),
    single_case: false,
};

const NOIP: Traits = Traits {
    name: "noip",
    aliases: &["p2670"],
    puzzle: Puzzle::Hints { safe: b'?' },
    cells: b"?*",
    terminated: false,
    labelled: false,
    ..UVA
};

const F149: Traits = Traits {
    name: "detector",
    aliases: &["f149"],
    puzzle: Puzzle::Detection,
    cells: &[EMPTY, BOMB, DETECTOR],
    terminated: false,
    labelled: false,
    judge_limit: None,
    dataset_limit: Size::new(15, 15),
    single_case: true,
};

impl Format {
    pub(crate) const DETECTED: [Self; 3] = Self::ALL;
    pub(crate) const ALL: [Self; 3] = [Self::Uva, Self::Noip, Self::Detector];

    pub(crate) const fn traits(self) -> &'static Traits {
        match self {
            Self::Uva => &UVA,
            Self::Noip => &NOIP,
            Self::Detector => &F149,
        }
    }

    pub(crate) const fn puzzle(self) -> Puzzle {
        self.traits().puzzle
    }

    pub(crate) fn has_cell(self, byte: u8) -> bool {
        self.traits().cells.contains(&byte)
    }

    /// The first format that has this cell.
    pub(crate) fn with_cell(byte: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.has_cell(byte))
    }

    /// The bytes in a canonical field, with its header. It saturates.
    pub(crate) fn field_bytes(self, size: Size) -> u64 {
        let header = decimal_len(size.rows) + decimal_len(size.cols as u64) + 2;
        size.rows.saturating_mul(self.stride(size.cols) as u64).saturating_add(header as u64)
    }

    /// The bytes in a canonical row, with its line end.
    #[inline(always)]
    pub(crate) const fn stride(self, cols: usize) -> usize {
        self.puzzle().stride(cols)
    }
}

impl Puzzle {
    #[inline(always)]
    pub const fn stride(self, cols: usize) -> usize {
        match self {
            Self::Hints { .. } => cols + 1,
            Self::Detection => cols * 2,
        }
    }

    /// The bytes from one cell of a canonical row to the next.
    pub const fn pitch(self) -> usize {
        match self {
            Self::Hints { .. } => 1,
            Self::Detection => 2,
        }
    }

    /// How many rows above and below a cell bear on its answer.
    pub const fn reach(self) -> usize {
        match self {
            Self::Hints { .. } => 1,
            Self::Detection => 2,
        }
    }

    /// Appends `cells`, one byte each, as a canonical row.
    pub fn write_row(self, cells: &[u8], text: &mut Vec<u8>) {
        let start = text.len();
        match self {
            Self::Hints { .. } => text.extend_from_slice(cells),
            Self::Detection => {
                text.resize(start + 2 * cells.len(), 0);
                for (pair, &cell) in text[start..].as_chunks_mut().0.iter_mut().zip(cells) {
                    *pair = u16::from_le_bytes([cell, b' ']).to_le_bytes();
                }
            }
        }
        text.truncate(start + self.stride(cells.len()).saturating_sub(1));
        text.push(b'\n');
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.traits().name)
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a name or an alias (`e605`, `10189`, `p2670`, `f149`), in either case.
    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.to_ascii_lowercase();
        let named = |format: &Self| {
            let traits = format.traits();
            traits.name == name || traits.aliases.contains(&name.as_str())
        };
        let known = Self::ALL.into_iter().find(named);
        known.ok_or_else(|| Error::usage(format_args!("no format is called {name:?}")))
    }
}
