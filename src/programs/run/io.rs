//! Where a program gets its input, and where it leaves its output.

use std::fmt;

use crate::model::named_files::NamedFiles;

/// How a program is told the paths of its input and its output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Paths {
    #[default]
    NotGiven,
    InputArgument,
    TwoArguments,
    /// The names of its files are lines of its standard input.
    Typed,
}

/// One way for a program to take its input and give its output. The default is the standard
/// streams.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Io {
    pub files: NamedFiles,
    pub paths: Paths,
}

/// As in `stdin to stdout`, `argument to stdout` or `input.txt to output.txt`.
impl fmt::Display for Io {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let input = self.files.input.as_deref().unwrap_or("stdin");
        let output = self.files.output.as_deref().unwrap_or("stdout");
        match self.paths {
            Paths::NotGiven => write!(f, "{input} to {output}"),
            Paths::InputArgument => write!(f, "argument to {output}"),
            Paths::TwoArguments => f.write_str("argument to argument"),
            Paths::Typed => write!(f, "typed name to {output}"),
        }
    }
}
