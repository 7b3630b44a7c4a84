//! The ways in which only the whitespace of an output can be wrong, and who forgives which.

use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::error::Error;
use crate::model::names::parse_name;

/// How an output is compared with the right answer. The rules differ only in the whitespace that
/// they forgive. Those named after a judge follow its default comparison.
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
    /// HUSTOJ's rule.
    Hustoj,
    /// UOJ's `lcmp` checker.
    Uoj,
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
    #[error("the line ends with two carriage returns")]
    TwoCrs,
    #[error("an empty line and a line of spaces are mixed up")]
    LineOfSpaces,
    /// Unless it is forgiven, this is a wrong answer.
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
    /// Unless it is forgiven, this is a wrong answer.
    #[error("the spaces within the line differ")]
    InnerSpace,
}

impl Compare {
    pub(crate) fn forgives(self, fault: Whitespace) -> bool {
        use Compare::*;
        use Whitespace::*;
        match fault {
            Bom | Utf16 => matches!(self, Trailing | Lines),
            LoneCr => matches!(self, Trailing | Lines | Dmoj | Zerojudge),
            CrLf | TrailingSpace | MissingTrailingSpace => !matches!(self, Exact | Qduoj),
            TwoCrs => !matches!(self, Exact | Qduoj | Uoj),
            NoFinalLineFeed | BlankAtEnd | MissingBlankAtEnd => self != Exact,
            SpacesAtEnd => !matches!(self, Exact | Hydro | Zerojudge),
            LineOfSpaces => self != Zerojudge,
            ControlByte => self == Zerojudge,
            LeadingSpace => matches!(self, Lines | Dmoj | Zerojudge | Cms | Uoj),
            ExtraBlank | MissingBlank => matches!(self, Lines | Dmoj | Zerojudge),
            InnerSpace => matches!(self, Dmoj | Cms | Uoj),
        }
    }

    /// Whether a CR ends a line only together with an LF, and is otherwise a space.
    pub(super) fn takes_cr_for_space(self) -> bool {
        matches!(self, Self::Cms | Self::Hydro)
    }

    /// Replaces by spaces the other bytes of `line` that this judge takes for whitespace.
    pub(super) fn replace_other_spaces(self, line: &mut [u8]) {
        let is_c_space = |byte: &&mut u8| matches!(**byte, b' ' | b'\t' | 0x0b | 0x0c);
        let replace = |byte: &mut u8| *byte = b' ';
        match self {
            // Java's `trim` takes every byte up to 32 off both ends.
            Self::Zerojudge => {
                line.iter_mut().take_while(|byte| **byte <= b' ').for_each(replace);
                line.iter_mut().rev().take_while(|byte| **byte <= b' ').for_each(replace);
            }
            Self::Cms | Self::Dmoj | Self::Uoj => {
                line.iter_mut().filter(is_c_space).for_each(replace)
            }
            Self::Qduoj | Self::Hustoj => {
                line.iter_mut().rev().take_while(is_c_space).for_each(replace)
            }
            Self::Exact | Self::Trailing | Self::Lines | Self::Hydro | Self::Luogu => {}
        }
    }

    /// Whether it forgives `fault` where nothing but whitespace follows.
    pub(crate) fn forgives_at_end(self, fault: Whitespace) -> bool {
        use Whitespace::*;
        self.forgives(fault)
            || (matches!(self, Self::Qduoj | Self::Hustoj | Self::Uoj)
                && matches!(fault, CrLf | TwoCrs | LoneCr | TrailingSpace | MissingTrailingSpace))
    }
}

impl FromStr for Compare {
    type Err = Error;

    /// Reads the name of a variant.
    fn from_str(name: &str) -> Result<Self, Error> {
        parse_name("comparison", name)
    }
}
