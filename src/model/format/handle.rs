//! The public handle to a format, whether it is built in or read from TOML.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::built_in::{self, BuiltIn};
use super::description::Description;
use super::file;
use crate::model::error::Error;
use crate::model::small_file::read_small_file;
use crate::model::text::{escape, escape_path};

/// The size limit of a format file. It keeps a wrong path from filling the memory.
const MAX_FILE_BYTES: u64 = 64 << 10;

/// A problem's rules: how its input is written, what it asks, and how its answer is written.
///
/// The three formats that can be detected from their cells are variants. Any other one is
/// [parsed](str::parse) from its built-in name, or [read from TOML](Self::from_toml).
///
/// ```
/// use fieldsweep::Format;
///
/// assert_eq!("e605".parse::<Format>()?, Format::Uva);
/// assert_eq!(Format::Noip.to_string(), "noip");
/// assert!("a867".parse::<Format>()?.toml().contains("size = [15, 30]"));
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// UVa 10189 and ZeroJudge e605: `*` and `.` cells, ended by `0 0`. Answers are labelled.
    Uva,
    /// NOIP 2015, with any number of fields in a file: `*` and `?` cells.
    Noip,
    /// ZeroJudge f149: `0`, `1` and `5` cells. The answer counts detected and undetected bombs.
    Detector,
    /// Any other format. [`toml`](Self::toml) gives the text that describes it.
    Described(DescribedFormat),
}

/// What [`Format::Described`] holds: a reference to a format file that has been parsed.
///
/// Each distinct format file stays in memory until the process ends, so that a [`Format`] is
/// `Copy`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DescribedFormat(&'static Description);

impl Format {
    /// The formats that can be told apart by their cells.
    pub(crate) const DETECTED: [Self; 3] = [Self::Uva, Self::Noip, Self::Detector];

    /// Every format that [parses](str::parse) from its name.
    pub fn built_in() -> impl Iterator<Item = Self> {
        built_in::all().map(Self::from_built_in)
    }

    /// Luogu P2670, which is `noip` with one field in a file.
    pub(crate) fn p2670() -> Self {
        Self::from_built_in(&built_in::P2670)
    }

    fn from_built_in(known: &'static BuiltIn) -> Self {
        match known.name {
            "uva" => Self::Uva,
            "noip" => Self::Noip,
            "detector" => Self::Detector,
            _ => Self::Described(DescribedFormat(known.description())),
        }
    }

    /// Reads the text of a format file. `name` is what the format displays as.
    ///
    /// ```
    /// use fieldsweep::{Format, Solver};
    ///
    /// let format = Format::from_toml("cross", "neighbours = 4\n[input]\nmine = 'x'")?;
    /// let mut answer = Vec::new();
    /// Solver::new().format(format).solve_slice(b"2 2\nx.\n..\n", &mut answer)?;
    /// assert_eq!(answer, b"x1\n10\n");
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails on text that is not TOML, or on a key that is unknown, invalid or in conflict with
    /// another. The error gives the line.
    pub fn from_toml(name: &str, toml: &str) -> Result<Self, Error> {
        if let Some(known) = find_built_in(name, toml) {
            return Ok(Self::from_built_in(known));
        }
        let description = file::parse(&escape(name.as_bytes()), toml)?;
        Ok(Self::Described(DescribedFormat(intern(description))))
    }

    /// Reads a format file, which may be UTF-16. The format is named after the file.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, and wherever [`Self::from_toml`] does.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        read_small_file(path, "a format file", MAX_FILE_BYTES)
            .and_then(|toml| Self::from_toml(&name, &toml))
            .map_err(|error| error.in_file(&*escape_path(path)))
    }

    /// The text of the format's file.
    pub fn toml(self) -> &'static str {
        &self.description().toml
    }

    pub(crate) fn description(self) -> &'static Description {
        match self {
            Self::Uva => built_in::UVA.description(),
            Self::Noip => built_in::NOIP.description(),
            Self::Detector => built_in::DETECTOR.description(),
            Self::Described(DescribedFormat(description)) => description,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        &self.description().name
    }

    pub(crate) fn is_built_in(self) -> bool {
        find_built_in(self.name(), self.toml()).is_some()
    }

    /// The other names of a built-in format. A format from a user's file has none.
    pub(crate) fn aliases(self) -> &'static [&'static str] {
        find_built_in(self.name(), self.toml()).map_or(&[], |known| known.aliases)
    }

    /// The name of each built-in format, without the cost of parsing it.
    pub(crate) fn built_in_names() -> impl Iterator<Item = &'static str> {
        built_in::all().map(|known| known.name)
    }
}

/// The built-in format that has exactly this name and this text.
fn find_built_in(name: &str, toml: &str) -> Option<&'static BuiltIn> {
    built_in::all().find(|known| known.name == name && known.toml == toml)
}

/// Keeps `description` until the process ends. Equal descriptions are kept only once.
fn intern(description: Description) -> &'static Description {
    static INTERNED: LazyLock<Mutex<HashSet<&'static Description>>> = LazyLock::new(Mutex::default);
    let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(earlier) = interned.get(&description) {
        return earlier;
    }
    let kept = Box::leak(Box::new(description));
    interned.insert(kept);
    kept
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for DescribedFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(&self.0.name).field(&self.0.toml).finish()
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a built-in name or an alias (`e605`, `10189`, `f149`), in either letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        if let Some(known) = built_in::all().find(|known| known.is_called(name)) {
            return Ok(Self::from_built_in(known));
        }
        let names = Self::built_in_names().collect::<Vec<_>>().join(", ");
        let help =
            format!("the built-in formats are {names}; the name of a format file ends in .toml");
        Err(Error::usage(format_args!("no format is called {name:?}")).with_help(help))
    }
}
