//! The files that a program reads and writes in place of the standard streams.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::text::is_bare_file_name;

/// What stands for the standard stream in `IN,OUT`.
const STANDARD_STREAM: &str = "-";

/// The files that a program reads and writes, by their paths from its own folder. `None` is the
/// standard stream.
///
/// It is stored and displayed as `IN,OUT`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// Why a text does not name two files.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadFileNames {
    #[error(
        "expected a name without a folder or an extension, such as `mine`, \
         or two with a comma between them, such as `input.txt,output.txt`"
    )]
    NotPlain,
    #[error("expected two different names")]
    Same,
}

impl NamedFiles {
    /// `STEM.in` and `STEM.out`.
    pub fn of_stem(stem: &str) -> Self {
        Self { input: Some(format!("{stem}.in")), output: Some(format!("{stem}.out")) }
    }

    /// Reads `IN,OUT`, or `NAME` for `NAME.in,NAME.out`.
    pub fn parse(text: &str) -> Result<Self, BadFileNames> {
        let files = match text.split_once(',') {
            Some((input, output)) => Self {
                input: unless_standard(input.trim()),
                output: unless_standard(output.trim()),
            },
            None if text == STANDARD_STREAM => Self::default(),
            None if is_mistyped_stem(text) => return Err(BadFileNames::NotPlain),
            None => Self::of_stem(text),
        };

        let has_plain_names = files.names().all(is_bare_file_name);
        if text.is_empty() || text.contains(char::is_control) || !has_plain_names {
            return Err(BadFileNames::NotPlain);
        }
        if files.input.is_some() && files.input == files.output {
            return Err(BadFileNames::Same);
        }
        Ok(files)
    }

    /// The `STEM` of files that are called `STEM.in` and `STEM.out`.
    pub fn stem(&self) -> Option<&str> {
        let stem = self.input.as_deref()?.strip_suffix(".in")?;
        if *self == Self::of_stem(stem) { Some(stem) } else { None }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.input.iter().chain(&self.output).map(String::as_str)
    }

    /// Whether both are the standard streams.
    pub fn is_empty(&self) -> bool {
        self.input.is_none() && self.output.is_none()
    }
}

/// Whether `stem` is a whole name, or two names without an ASCII comma between them.
fn is_mistyped_stem(stem: &str) -> bool {
    let has_extension = [".in", ".out", ".txt"].iter().any(|extension| stem.ends_with(extension));
    has_extension || stem.contains(char::is_whitespace) || stem.contains('，')
}

fn unless_standard(name: &str) -> Option<String> {
    if name == STANDARD_STREAM { None } else { Some(name.to_owned()) }
}

impl fmt::Display for NamedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let input = self.input.as_deref().unwrap_or(STANDARD_STREAM);
        let output = self.output.as_deref().unwrap_or(STANDARD_STREAM);
        write!(f, "{input},{output}")
    }
}

impl TryFrom<String> for NamedFiles {
    type Error = BadFileNames;

    fn try_from(text: String) -> Result<Self, BadFileNames> {
        Self::parse(&text)
    }
}

impl From<NamedFiles> for String {
    fn from(files: NamedFiles) -> Self {
        files.to_string()
    }
}
