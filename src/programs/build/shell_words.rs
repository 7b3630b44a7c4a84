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

/// The first of the `words` of `line` that only a shell could carry out: a pipe, a redirection, a
/// list of commands, a home folder, or the setting of a variable. A quoted word is only text.
pub(super) fn shell_syntax_in<'a>(line: &str, words: &'a [String]) -> Option<&'a str> {
    let is_unquoted = |word: &str| line.split_whitespace().any(|typed| typed == word);
    let is_operator =
        |word: &str| word.contains(['|', '<', '>']) || matches!(word, "&&" | "&" | ";");
    let is_home = |word: &str| word == "~" || word.starts_with("~/");

    let first = words.first()?;
    if sets_variable(first) {
        return Some(first);
    }
    let mut all = words.iter().map(String::as_str);
    all.find(|word| is_unquoted(word) && (is_operator(word) || is_home(word)))
}

fn sets_variable(word: &str) -> bool {
    let Some((name, _value)) = word.split_once('=') else { return false };
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The words of an environment variable. A value that cannot be split is one word.
pub(super) fn words_of_variable(name: &str) -> Vec<OsString> {
    let value = std::env::var(name).unwrap_or_default();
    match split_words(&value) {
        Some(words) => words.into_iter().map(OsString::from).collect(),
        None => vec![value.into()],
    }
}
