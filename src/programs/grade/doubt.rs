//! Why a program that gives no clear answer may still work when it is used as its author meant.

use std::fmt;

use super::ending::Ending;

/// Each variant displays as the rest of a sentence that starts with the program's name.
#[derive(Clone)]
pub(super) enum Doubt {
    OverwritesInput(String),
    PathOutside(String),
    AsksForName,
    /// It may add an extension to a name that is typed. No run can show that.
    BuildsName,
    /// It also answers an input in this file, so it may have reported that file as missing.
    TwoInputs(String),
    /// It answers both in this file and on standard output, and the answer that would be judged is
    /// the worse one.
    TwoAnswers(String),
    /// It prints this line whatever its input.
    Prompts(String),
    LeavesInputUnread(Ending),
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OverwritesInput(name) => write!(f, "overwrites {name} with an input of its own"),
            Self::PathOutside(path) => {
                write!(f, "or a source beside it names {path}, which is outside its folder")
            }
            Self::AsksForName => {
                f.write_str("asks for the name of its input, and does not print just the answer")
            }
            Self::BuildsName => f.write_str(
                "gives no answer, and may read the name of its input without its extension",
            ),
            Self::TwoInputs(name) => write!(f, "reads several files of input, such as {name}"),
            Self::TwoAnswers(name) => {
                write!(f, "gives different answers on standard output and in {name}")
            }
            Self::Prompts(line) => {
                write!(f, "gives no answer, and prints `{line}` whatever its input")
            }
            Self::LeavesInputUnread(ending) => {
                write!(f, "gives no answer, and does not seem to read standard input ({ending})")
            }
        }
    }
}
