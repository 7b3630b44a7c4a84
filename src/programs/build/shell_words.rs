//! Splitting a command line into words, without running a shell.

use std::ffi::OsString;

/// The words of a command line as a shell reads them, or `None` if a quote is left open.
///
/// On Windows a backslash is part of a path, and escapes nothing.
pub(super) fn split_words(line: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so a NUL can stand in for a backslash.
    let line = if cfg!(windows) { line.replace('\\', "\0") } else { line.to_owned() };
    let words = shlex::split(&line)?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// The words of an environment variable. A value that cannot be split is one word.
pub(super) fn words_of_variable(name: &str) -> Vec<OsString> {
    let value = std::env::var(name).unwrap_or_default();
    match split_words(&value) {
        Some(words) => words.into_iter().map(OsString::from).collect(),
        None => vec![value.into()],
    }
}
