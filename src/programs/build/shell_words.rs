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

/// The first word of `line` that only a shell could carry out: a pipe, a redirection, a list of
/// commands, a home folder, or the setting of a variable. What is quoted is only text.
pub(super) fn shell_syntax_in(line: &str) -> Option<&str> {
    let masked = mask_quoted(line);
    let mut start = 0;
    for word in masked.split(' ') {
        // Within a word these may be meant as text, as in `-DSIZE=1<<20`.
        let is_operator =
            word.contains('|') || word.starts_with(['<', '>', '&']) || word.ends_with(';');
        let is_first = line[..start].trim().is_empty();
        if is_operator || word.starts_with('~') || (is_first && sets_variable(word)) {
            return Some(&line[start..start + word.len()]);
        }
        start += word.len() + 1;
    }
    None
}

/// `line`, with a dot for each byte that is quoted or escaped.
fn mask_quoted(line: &str) -> String {
    let mut masked = String::new();
    let mut open_quote = None;
    let mut is_escaped = false;
    for character in line.chars() {
        let is_text = is_escaped || open_quote.is_some();
        if is_escaped {
            is_escaped = false;
        } else if character == '\\' && open_quote != Some('\'') && !cfg!(windows) {
            is_escaped = true;
        } else if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(character, '\'' | '"') {
            open_quote = Some(character);
        }

        if is_text {
            masked.extend(std::iter::repeat_n('.', character.len_utf8()));
        } else {
            masked.push(character);
        }
    }
    masked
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unquoted_operators_need_a_shell() {
        for (line, expected) in [
            ("cat | ./a", Some("|")),
            (r#"cat "-"|./a"#, Some(r#""-"|./a"#)),
            ("./a; ./a", Some("./a;")),
            ("./a && ./b", Some("&&")),
            ("./a  <in", Some("<in")),
            ("~root/a", Some("~root/a")),
            ("'王' ~/a", Some("~/a")),
            ("A='1 2' ./a", Some("A='1 2'")),
            ("'A=1' x", None),
            ("./a A=1 '|' '~'", None),
            ("sh -c 'cat | ./a'", None),
            ("a.c -DSIZE=1<<20", None),
            ("", None),
        ] {
            assert_eq!(shell_syntax_in(line), expected, "{line}");
        }
    }
}
