//! The ways in which only the whitespace of an output can be wrong, and which judge forgives which.

use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::error::Error;
use crate::model::names::parse_name;

/// How an output is compared with the right answer.
///
/// The rules differ only in the whitespace that they forgive. A rule that is named after a judge
/// follows that judge's default comparison.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Compare {
    /// Forgives nothing: every byte must match.
    #[default]
    Exact,
    /// Forgives a byte-order mark, UTF-16, CR, spaces at line ends, and blank lines or a missing LF
    /// at the end.
    Trailing,
    /// Forgives all that `Trailing` does, and also leading spaces and blank lines anywhere.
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
    /// HUSTOJ's rule.
    Hustoj,
    /// UOJ's `lcmp` checker.
    Uoj,
    /// Hydro's `strict` checker, which forgives only CR at line ends and a missing last LF.
    #[strum(serialize = "hydro-strict")]
    #[serde(rename = "hydro-strict")]
    HydroStrict,
}

/// A way in which an output differs from the answer only in its whitespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum WhitespaceFault {
    #[error("the output starts with a byte-order mark")]
    Bom,
    #[error("the output is UTF-16")]
    Utf16,
    #[error("the line ends with a carriage return")]
    CrLf,
    #[error("the line ends with a carriage return, and no line feed")]
    LoneCr,
    #[error("the line ends with two carriage returns")]
    TwoCrs,
    /// This matters only to a judge that passes over empty lines, but not over lines of spaces.
    #[error("an empty line and a line of spaces are mixed up")]
    LineOfSpaces,
    /// Unless it is forgiven, this is a wrong answer, and not a presentation error.
    #[error("the line ends with a control character")]
    ControlByte,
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
    /// Unless it is forgiven, this is a wrong answer, and not a presentation error.
    #[error("the spaces within the line differ")]
    InnerSpace,
}

const VERTICAL_TAB: u8 = 0x0b;
const FORM_FEED: u8 = 0x0c;

impl Compare {
    /// Whether this rule accepts `fault` anywhere in the output.
    pub(crate) fn forgives(self, fault: WhitespaceFault) -> bool {
        use Compare::{Cms, Dmoj, Exact, Hydro, Lines, Qduoj, Trailing, Uoj, Zerojudge};

        if self == Self::HydroStrict {
            return matches!(
                fault,
                WhitespaceFault::CrLf
                    | WhitespaceFault::TwoCrs
                    | WhitespaceFault::NoFinalLineFeed
                    | WhitespaceFault::LineOfSpaces
            );
        }
        match fault {
            WhitespaceFault::Bom | WhitespaceFault::Utf16 => matches!(self, Trailing | Lines),
            WhitespaceFault::LoneCr => matches!(self, Trailing | Lines | Dmoj | Zerojudge),
            WhitespaceFault::CrLf
            | WhitespaceFault::TrailingSpace
            | WhitespaceFault::MissingTrailingSpace => !matches!(self, Exact | Qduoj),
            WhitespaceFault::TwoCrs => !matches!(self, Exact | Qduoj | Uoj),
            WhitespaceFault::NoFinalLineFeed
            | WhitespaceFault::BlankAtEnd
            | WhitespaceFault::MissingBlankAtEnd => self != Exact,
            WhitespaceFault::SpacesAtEnd => !matches!(self, Exact | Hydro | Zerojudge),
            WhitespaceFault::LineOfSpaces => self != Zerojudge,
            WhitespaceFault::ControlByte => self == Zerojudge,
            WhitespaceFault::LeadingSpace => matches!(self, Lines | Dmoj | Zerojudge | Cms | Uoj),
            WhitespaceFault::ExtraBlank | WhitespaceFault::MissingBlank => {
                matches!(self, Lines | Dmoj | Zerojudge)
            }
            WhitespaceFault::InnerSpace => matches!(self, Dmoj | Cms | Uoj),
        }
    }

    /// Whether this rule accepts `fault` if nothing but whitespace follows it.
    pub(crate) fn forgives_at_end(self, fault: WhitespaceFault) -> bool {
        if self == Self::HydroStrict && fault == WhitespaceFault::LoneCr {
            return true;
        }
        let trims_end_of_output = matches!(self, Self::Qduoj | Self::Hustoj | Self::Uoj);
        let is_at_end_of_line = matches!(
            fault,
            WhitespaceFault::CrLf
                | WhitespaceFault::TwoCrs
                | WhitespaceFault::LoneCr
                | WhitespaceFault::TrailingSpace
                | WhitespaceFault::MissingTrailingSpace
        );
        self.forgives(fault) || (trims_end_of_output && is_at_end_of_line)
    }

    /// Whether this rule passes over empty lines in both the answer and the output, but not over
    /// lines of spaces. ZeroJudge does that.
    pub(super) fn skips_empty_lines(self) -> bool {
        !self.forgives(WhitespaceFault::LineOfSpaces)
    }

    /// Whether a CR ends a line only together with an LF, and otherwise counts as a space.
    pub(super) fn takes_cr_for_space(self) -> bool {
        matches!(self, Self::Cms | Self::Hydro)
    }

    /// Turns into spaces all the other bytes of `line` that this judge takes for whitespace.
    pub(super) fn replace_other_spaces(self, line: &mut [u8]) {
        match self {
            Self::Zerojudge => {
                replace_with_spaces(line.iter_mut().take_while(|byte| is_java_space(**byte)));
                replace_with_spaces(line.iter_mut().rev().take_while(|byte| is_java_space(**byte)));
            }
            Self::Cms | Self::Dmoj | Self::Uoj => {
                replace_with_spaces(line.iter_mut().filter(|byte| is_c_space(**byte)));
            }
            Self::Qduoj | Self::Hustoj => {
                replace_with_spaces(line.iter_mut().rev().take_while(|byte| is_c_space(**byte)));
            }
            Self::Exact
            | Self::Trailing
            | Self::Lines
            | Self::Hydro
            | Self::HydroStrict
            | Self::Luogu => {}
        }
    }
}

/// Whether Java's `trim` takes `byte` off the ends of a line.
fn is_java_space(byte: u8) -> bool {
    byte <= b' '
}

/// Whether C's `isspace` is true for `byte`, which comes from within a line.
fn is_c_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | VERTICAL_TAB | FORM_FEED)
}

fn replace_with_spaces<'a>(bytes: impl Iterator<Item = &'a mut u8>) {
    for byte in bytes {
        *byte = b' ';
    }
}

impl FromStr for Compare {
    type Err = Error;

    /// Reads the name of a variant.
    fn from_str(name: &str) -> Result<Self, Error> {
        parse_name("comparison", name)
    }
}
