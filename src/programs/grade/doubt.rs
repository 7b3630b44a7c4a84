//! Why a program that gives no clear answer may still work when it is used as its author meant.

use std::fmt;

use crate::model::text::first_few;

/// Each variant displays as the rest of a sentence that starts with the program's name.
#[derive(Clone)]
pub(super) enum Doubt {
    OverwritesInput(String),
    PathOutside(String),
    AsksForName,
    /// Of this file and standard output, only the one that does not go with its input is right.
    TwoAnswers(String),
    /// Its source holds these names of files, or it printed this request.
    WantsOtherInput {
        names: Vec<String>,
        request: Option<String>,
    },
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
            Self::WantsOtherInput { names, request } => {
                f.write_str("gives no answer")?;
                if !names.is_empty() {
                    write!(f, ", even with its input in {}", first_few(names))?;
                }
                if let Some(line) = request {
                    write!(f, ", and says `{line}`")?;
                }
                Ok(())
            }
        }
    }
}
