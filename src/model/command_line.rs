//! Writing a command line that a POSIX shell reads back as the same words.

use std::ffi::OsStr;
use std::fmt::{self, Display};

use super::text::escape;

/// A command line under construction. It displays as one line, with each word quoted if it needs to
/// be.
#[derive(Default)]
pub(crate) struct CommandLine {
    words: Vec<String>,
}

impl CommandLine {
    /// Starts a call of `fieldsweep SUBCOMMAND`.
    pub fn fieldsweep(subcommand: &str) -> Self {
        Self { words: vec!["fieldsweep".to_owned(), subcommand.to_owned()] }
    }

    /// A command line to show in a report. Control characters in its words are escaped.
    pub fn for_report(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let escaped = words.into_iter().map(|word| escape(word.as_ref().as_encoded_bytes()));
        Self { words: escaped.collect() }
    }

    /// Adds a word that is no flag, and does not start like one.
    pub fn argument(&mut self, word: String) {
        self.words.push(word);
    }

    /// Adds `flag` and its value.
    pub fn flag(&mut self, flag: &str, value: impl Display) {
        let value = value.to_string();
        if value.starts_with('-') {
            // As a word of its own, this value would be taken for another flag.
            self.words.push(format!("{flag}={value}"));
        } else {
            self.words.push(flag.to_owned());
            self.words.push(value);
        }
    }

    /// Adds `flag` and its value, if there is one.
    pub fn optional_flag(&mut self, flag: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.flag(flag, value);
        }
    }
}

impl Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted: Vec<String> = self.words.iter().map(|word| quote(word)).collect();
        f.pad(&quoted.join(" "))
    }
}

fn quote(word: &str) -> String {
    // shlex would also quote `=` and `,`, which are common in flags such as `-std=c++17`. Only
    // zsh gives `=` a meaning, and only at the start of a word.
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-_=+,./:".contains(&byte);
    if !word.is_empty() && !word.starts_with('=') && word.bytes().all(is_safe) {
        return word.to_owned();
    }
    // Quoting fails only on a NUL, which no argument or path can hold.
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_the_same_words() {
        for value in ["plain", "30:rows=1,cols=2", "two words", "it's", "$HOME `x`", "", "a\nb"] {
            let mut command = CommandLine::fieldsweep("dataset");
            command.flag("--name", value);
            let words = shlex::split(&command.to_string()).unwrap();
            assert_eq!(words, ["fieldsweep", "dataset", "--name", value]);
        }
    }

    #[test]
    fn only_what_a_shell_would_change_is_quoted() {
        let command = CommandLine::for_report(["g++", "-std=c++17", "my file.cpp", "=ls", "a\x1b"]);
        assert_eq!(command.to_string(), r#"g++ -std=c++17 'my file.cpp' '=ls' "a\\x1b""#);
    }

    #[test]
    fn a_value_that_looks_like_a_flag_is_joined_to_its_own_flag() {
        let mut command = CommandLine::fieldsweep("dataset");
        command.flag("--name", "-x");
        assert_eq!(command.to_string(), "fieldsweep dataset --name=-x");
    }
}
