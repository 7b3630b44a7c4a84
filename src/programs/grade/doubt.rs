//! Why a program that gives no clear answer may still work when it is used as its author meant.

use std::fmt;

use crate::model::text::first_few;

/// Each variant displays as the rest of a sentence that starts with the program's name.
#[derive(Clone)]
pub(super) enum Doubt {
    OverwritesInput(String),
    PathOutside(String),
    AsksForName,
    /// It answers both in this file and on standard output, and the answer that would be judged is
    /// the worse one.
    TwoAnswers(String),
    /// It prints this line whether it has any input or not.
    Prompts(String),
    LeavesInputUnread {
        /// The names of files that its sources hold.
        names: Vec<String>,
        message: Option<String>,
    },
}

impl Doubt {
    /// Whether a program that does not even try to solve the problem may well raise this doubt.
    pub fn fits_a_stub(&self) -> bool {
        match self {
            Self::Prompts(_) => true,
            Self::LeavesInputUnread { names, .. } => names.is_empty(),
            _ => false,
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OverwritesInput(name) => write!(f, "overwrites {name} with an input of its own"),
            Self::PathOutside(path) => write!(f, "names {path}, which is outside its folder"),
            Self::AsksForName => {
                f.write_str("asks for the name of its input, and does not print just the answer")
            }
            Self::TwoAnswers(name) => {
                write!(f, "gives different answers on standard output and in {name}")
            }
            Self::Prompts(line) => {
                write!(f, "gives no answer, and prints `{line}` whatever its input")
            }
            Self::LeavesInputUnread { names, message } => {
                f.write_str("is not seen to read its standard input, and gives no answer")?;
                if !names.is_empty() {
                    write!(f, " with its input in {}", first_few(names))?;
                }
                if let Some(line) = message {
                    write!(f, ", but says `{line}`")?;
                }
                Ok(())
            }
        }
    }
}
