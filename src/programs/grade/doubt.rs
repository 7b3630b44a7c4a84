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
    /// Its source holds these names of files, or it printed this request.
    WantsOtherInput {
        names: Vec<String>,
        request: Option<String>,
    },
    IgnoresInput,
    /// It fails before it reads its standard input, with this message.
    FailsAtOnce(Option<String>),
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
                    write!(f, ", and given only standard input, it says `{line}`")?;
                }
                Ok(())
            }
            Self::IgnoresInput => f.write_str(
                "is not seen to read its input, so it may be only functions, or hold an input of \
                 its own",
            ),
            Self::FailsAtOnce(message) => {
                f.write_str("fails before it is seen to read its input")?;
                if let Some(message) = message {
                    write!(f, ", and says `{message}`")?;
                }
                Ok(())
            }
        }
    }
}
