//! The three formats that have a variant of their own in the public API.

use std::fmt;
use std::str::FromStr;

use super::spec::FormatSpec;
use crate::model::error::Error;

/// A judge problem that can be told by its cells. [`FormatSpec`] holds these and every other format.
///
/// ```
/// use fieldsweep::Format;
///
/// assert_eq!("p2670".parse::<Format>()?, Format::Noip);
/// assert_eq!(Format::Noip.to_string(), "noip");
/// # Ok::<(), fieldsweep::Error>(())
/// ```
// No variant may hold data, since programs cast this with `as`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// UVa 10189 and ZeroJudge e605: `*` and `.` cells, ended by `0 0`. Answers are labelled.
    Uva,
    /// NOIP 2015 and Luogu P2670, with one or more fields: `*` and `?` cells.
    Noip,
    /// ZeroJudge f149: `0`, `1` and `5` cells. The answer counts detected and undetected bombs.
    Detector,
    /// What a [`Summary`](crate::Summary) reports for any other format. It does not say which, so
    /// a job that is given it fails with [`ErrorKind::Usage`](crate::ErrorKind::Usage).
    Other,
}

impl Format {
    pub(crate) fn of(spec: FormatSpec) -> Self {
        match spec {
            FormatSpec::UVA => Self::Uva,
            FormatSpec::NOIP | FormatSpec::P2670 => Self::Noip,
            FormatSpec::DETECTOR => Self::Detector,
            _ => Self::Other,
        }
    }

    pub(crate) fn spec(self) -> FormatSpec {
        FormatSpec::DETECTED
            .into_iter()
            .find(|&spec| Self::of(spec) == self)
            .unwrap_or(FormatSpec::UNKNOWN)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.spec().checked().map_or("other", FormatSpec::name))
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads `uva`, `noip`, `detector` or an alias (`e605`, `10189`, `p2670`, `f149`), in either case.
    fn from_str(name: &str) -> Result<Self, Error> {
        name.parse().map(Self::of).ok().filter(|&format| format != Self::Other).ok_or_else(|| {
            Error::usage(format_args!("no format is called {name:?}"))
                .with_help("a `Format` is uva, noip or detector; any other is a `FormatSpec`")
        })
    }
}
