//! A handle to any format: built in, or read from TOML.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use super::description::Description;
use super::file;
use crate::model::error::Error;
use crate::model::small_file::read_small_file;
use crate::model::text::{escape, escape_path};

/// Any format: one that is [built in](Self::built_in), or one [described in TOML](Self::from_toml).
///
/// It is a small handle. Each distinct description stays in memory until the process ends.
///
/// ```
/// use fieldsweep::FormatSpec;
///
/// assert_eq!("e605".parse::<FormatSpec>()?, FormatSpec::UVA);
/// assert!("a867".parse::<FormatSpec>()?.toml().contains("size = [15, 30]"));
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FormatSpec(Provenance);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Provenance {
    /// By its index in [`BUILT_IN`]. It is parsed when it is first used.
    BuiltIn(usize),
    File(&'static Description),
    Unknown,
}

struct BuiltIn {
    name: &'static str,
    aliases: &'static [&'static str],
    toml: &'static str,
}

macro_rules! built_in {
    ($($name:literal $aliases:expr),*) => {
        [$(BuiltIn { name: $name, aliases: &$aliases, toml: include_str!(concat!("builtin/", $name, ".toml")) }),*]
    };
}

/// The constants of [`FormatSpec`] point at the first four.
#[rustfmt::skip]
const BUILT_IN: [BuiltIn; 17] = built_in![
    "uva" ["e605", "10189"], "noip" [], "detector" ["f149"], "p2670" [],
    "a867" [], "abc075b" [], "beecrowd-2552" [], "boj-4108" [], "codequest-2019-13" [], "d625" [],
    "jungol-5608" [], "lanqiao-549" [], "tcss360" [], "yandex-27472i" [],
    "grid" [], "exercism" [], "codeeval-79" []
];

/// A format file is a few lines. This keeps a wrong path from filling the memory.
const LARGEST_FILE: u64 = 64 << 10;

fn built_in_description(index: usize) -> &'static Description {
    static PARSED: [OnceLock<Description>; BUILT_IN.len()] =
        [const { OnceLock::new() }; BUILT_IN.len()];
    let BuiltIn { name, toml, .. } = BUILT_IN[index];
    PARSED[index]
        .get_or_init(|| file::parse(name, toml).expect("a test parses every built-in format"))
}

impl FormatSpec {
    /// UVa 10189 and ZeroJudge e605.
    pub const UVA: Self = Self::built_in_at(0);
    /// NOIP 2015, with any number of fields in a file.
    pub const NOIP: Self = Self::built_in_at(1);
    /// ZeroJudge f149.
    pub const DETECTOR: Self = Self::built_in_at(2);
    /// Luogu P2670, which is `noip` with one field in a file.
    pub const P2670: Self = Self::built_in_at(3);

    /// The formats that can be told apart by their cells.
    pub(crate) const DETECTED: [Self; 3] = [Self::UVA, Self::NOIP, Self::DETECTOR];

    /// What `Format::Other` stands for. A builder cannot fail, so its job refuses this, with
    /// [`checked`](Self::checked).
    pub(crate) const UNKNOWN: Self = Self(Provenance::Unknown);

    pub(crate) fn checked(self) -> Result<Self, Error> {
        let error = || {
            Error::usage("`Format::Other` does not say which format is meant")
                .with_help("give the format as a `FormatSpec`")
        };
        (self != Self::UNKNOWN).then_some(self).ok_or_else(error)
    }

    /// Every format that [parses](str::parse) from its name.
    pub fn built_in() -> impl Iterator<Item = Self> {
        (0..BUILT_IN.len()).map(Self::built_in_at)
    }

    const fn built_in_at(index: usize) -> Self {
        Self(Provenance::BuiltIn(index))
    }

    /// Reads the text of a format file. `name` is what the format displays as.
    ///
    /// ```
    /// use fieldsweep::{FormatSpec, Solver};
    ///
    /// let format = FormatSpec::from_toml("cross", "neighbours = 4\n[input]\nmine = 'x'")?;
    /// let mut answer = Vec::new();
    /// Solver::new().format_spec(format).solve_slice(b"2 2\nx.\n..\n", &mut answer)?;
    /// assert_eq!(answer, b"x1\n10\n");
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails on text that is not TOML, or on a key that is unknown, invalid or at odds with another.
    /// The error gives the line.
    pub fn from_toml(name: &str, toml: &str) -> Result<Self, Error> {
        static INTERNED: LazyLock<Mutex<HashSet<&'static Description>>> =
            LazyLock::new(Mutex::default);
        if let Some(index) =
            BUILT_IN.iter().position(|known| (known.name, known.toml) == (name, toml))
        {
            return Ok(Self::built_in_at(index));
        }
        let description = file::parse(&escape(name.as_bytes()), toml)?;
        let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
        let kept =
            interned.get(&description).copied().unwrap_or_else(|| Box::leak(Box::new(description)));
        interned.insert(kept);
        Ok(Self(Provenance::File(kept)))
    }

    /// Reads a format file, which may be UTF-16. The format is named after the file.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, and wherever [`Self::from_toml`] does.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let read = || {
            let toml = read_small_file(path, "a format file", LARGEST_FILE)?;
            Self::from_toml(&path.file_stem().unwrap_or_default().to_string_lossy(), &toml)
        };
        read().map_err(|error| error.in_file(&*escape_path(path)))
    }

    /// The text of the format's file.
    pub fn toml(self) -> &'static str {
        &self.description().toml
    }

    pub(crate) fn description(self) -> &'static Description {
        match self.0 {
            Provenance::BuiltIn(index) => built_in_description(index),
            Provenance::File(description) => description,
            Provenance::Unknown => Self::UVA.description(),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        &self.description().name
    }

    /// The other names of a built-in format. It is `None` for any other format.
    pub(crate) fn aliases(self) -> Option<&'static [&'static str]> {
        match self.0 {
            Provenance::BuiltIn(index) => Some(BUILT_IN[index].aliases),
            Provenance::File(_) | Provenance::Unknown => None,
        }
    }

    /// The name of each built-in format, without the cost of parsing it.
    pub(crate) fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|known| known.name)
    }
}

impl fmt::Display for FormatSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for FormatSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.name()).field(&self.toml()).finish()
    }
}

impl FromStr for FormatSpec {
    type Err = Error;

    /// Reads a built-in name or an alias (`e605`, `10189`, `f149`), in either case.
    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.to_ascii_lowercase();
        let is_named =
            |known: &BuiltIn| known.name == name || known.aliases.contains(&name.as_str());
        BUILT_IN.iter().position(is_named).map(Self::built_in_at).ok_or_else(|| {
            let names = Self::built_in_names().collect::<Vec<_>>().join(", ");
            Error::usage(format_args!("no format is called {name:?}")).with_help(format_args!(
                "the built-in formats are {names}; the name of a format file ends in .toml"
            ))
        })
    }
}
