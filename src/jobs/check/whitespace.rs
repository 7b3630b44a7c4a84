//! The ways in which only the whitespace of an output can be wrong, and who forgives which.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// How an output is compared with the right answer. The rules differ only in the whitespace that
/// they forgive. Those named after a judge follow its default comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Compare {
    /// Byte for byte.
    #[default]
    Exact,
    /// Forgives a byte-order mark, UTF-16, CR, spaces at line ends, and blank lines or a missing LF at the end.
    Trailing,
    /// Also forgives blank lines anywhere, and leading spaces.
    Lines,
    /// Hydro's rule.
    Hydro,
    /// DMOJ's `standard` checker.
    Dmoj,
    /// ZeroJudge's Tolerant mode.
    Zerojudge,
    /// Luogu's rule.
    Luogu,
    /// CMS's white diff.
    Cms,
    /// QDUOJ's rule, which forgives whitespace only at the very end.
    Qduoj,
}

/// A difference in whitespace only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Whitespace {
    #[error("the output starts with a byte-order mark")]
    Bom,
    #[error("the output is UTF-16")]
    Utf16,
    #[error("the line ends with a carriage return")]
    CrLf,
    #[error("the line ends with a carriage return, and no line feed")]
    LoneCr,
    #[error("the line ends with spaces")]
    TrailingSpace,
    #[error("the spaces at the end of the line are missing")]
    MissingTrailingSpace,
    #[error("the last line has no line feed")]
    NoFinalLineFeed,
    #[error("there is a blank line after the last field")]
    BlankAtEnd,
    #[error("there is a line of spaces after the last field")]
    SpacesAtEnd,
    #[error("the blank line after the last field is missing")]
    MissingBlankAtEnd,
    #[error("the line starts with spaces")]
    LeadingSpace,
    #[error("there is an extra blank line before it")]
    ExtraBlank,
    #[error("the blank line before it is missing")]
    MissingBlank,
    /// Unless it is forgiven, this is a wrong answer.
    #[error("the spaces within the line differ")]
    InnerSpace,
}

impl Compare {
    pub(crate) const ALL: [Self; 9] = [
        Self::Exact,
        Self::Trailing,
        Self::Lines,
        Self::Hydro,
        Self::Dmoj,
        Self::Zerojudge,
        Self::Luogu,
        Self::Cms,
        Self::Qduoj,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["exact", "trailing", "lines", "hydro", "dmoj", "zerojudge", "luogu", "cms", "qduoj"]
            [self as usize]
    }

    pub(crate) fn forgives(self, fault: Whitespace) -> bool {
        use Compare::*;
        use Whitespace::*;
        match fault {
            Bom | Utf16 => matches!(self, Trailing | Lines),
            LoneCr => matches!(self, Trailing | Lines | Dmoj | Zerojudge),
            CrLf | TrailingSpace | MissingTrailingSpace => !matches!(self, Exact | Qduoj),
            NoFinalLineFeed | BlankAtEnd | MissingBlankAtEnd => self != Exact,
            SpacesAtEnd => !matches!(self, Exact | Hydro),
            LeadingSpace => matches!(self, Lines | Dmoj | Zerojudge | Cms),
            ExtraBlank | MissingBlank => matches!(self, Lines | Dmoj | Zerojudge),
            InnerSpace => matches!(self, Dmoj | Cms),
        }
    }

    /// Whether it forgives `fault` where nothing but whitespace follows.
    pub(crate) fn forgives_at_end(self, fault: Whitespace) -> bool {
        use Whitespace::*;
        self.forgives(fault)
            || (self == Self::Qduoj
                && matches!(fault, CrLf | LoneCr | TrailingSpace | MissingTrailingSpace))
    }
}

impl fmt::Display for Compare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Compare {
    type Err = Error;

    /// Reads the name of a variant, in lower case.
    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|compare| compare.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::usage(format_args!("no comparison is called {name:?}, expected one of {names}"))
        })
    }
}
