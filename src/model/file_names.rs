//! Names for a user's files within a package.

use std::collections::HashSet;

/// Maximum length of a name without its number and extension, in characters.
const MAX_STEM_LEN: usize = 64;
/// The stem of a file whose own name has no ASCII letter or digit.
const DEFAULT_STEM: &str = "file";

/// Returns `STEM.EXTENSION` with only ASCII letters, digits, `_` and `-` in the stem, and adds it
/// to `taken_names`. A name that is taken already, in either letter case, gets a number.
pub(crate) fn unique_plain_name(
    stem: &str,
    extension: &str,
    taken_names: &mut HashSet<String>,
) -> String {
    let is_unsafe = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    let start: String = stem.chars().take(MAX_STEM_LEN).collect();
    let replaced = start.replace(is_unsafe, "-");
    let stem = match replaced.trim_matches('-') {
        "" => DEFAULT_STEM,
        trimmed => trimmed,
    };

    let mut name = format!("{stem}.{extension}");
    let mut number = 1;
    while !taken_names.insert(name.to_ascii_lowercase()) {
        number += 1;
        name = format!("{stem}-{number}.{extension}");
    }
    name
}
