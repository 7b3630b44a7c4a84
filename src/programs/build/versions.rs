//! Recognising a second version of a file, by the name that Canvas, a browser or a person gave it.

use super::source_file::{SourceFile, reached_from};

/// The length of a UUID with its hyphens.
const UUID_LEN: usize = 36;

/// The original name of a file that was sent to Canvas again: `Main.java` for `Main-1.java`, or for
/// one with a UUID in place of that number. Any other `name` is returned as it is.
pub(crate) fn without_upload_suffix(name: &str) -> String {
    let Some((stem, extension)) = name.rsplit_once('.') else { return name.to_owned() };
    let stem = strip_upload_suffix(stem).unwrap_or(stem);
    format!("{stem}.{extension}")
}

fn strip_upload_suffix(stem: &str) -> Option<&str> {
    strip_uuid(stem).or(strip_number(stem))
}

/// `stem` without the hyphen and the UUID at its end, if it has them.
fn strip_uuid(stem: &str) -> Option<&str> {
    let uuid_start = stem.len().checked_sub(UUID_LEN)?;
    let (before, uuid) = stem.split_at_checked(uuid_start)?;
    let is_uuid = uuid.matches('-').count() == 4
        && uuid.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
    if is_uuid { before.strip_suffix('-') } else { None }
}

/// `stem` without the hyphen and the number at its end, if it has them.
fn strip_number(stem: &str) -> Option<&str> {
    let before_digits = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if before_digits == stem { None } else { before_digits.strip_suffix('-') }
}

/// The original name of a file that a browser saved twice: `Main.java` for `Main (1).java`.
pub(super) fn without_copy_number(path: &str) -> Option<String> {
    let (before_extension, extension) = path.rsplit_once(").")?;
    let (stem, number) = before_extension.rsplit_once('(')?;
    if number.parse::<u8>().is_err() {
        return None;
    }
    Some(format!("{}.{extension}", stem.trim_end()))
}

/// Whether `path` is `original` with a number from a browser or from Canvas.
fn is_numbered_version_of(original: &str, path: &str) -> bool {
    if without_copy_number(path).is_some_and(|name| name == original) {
        return true;
    }
    let Some((mut stem, extension)) = path.rsplit_once('.') else { return false };
    let original_stem = original.strip_suffix(&format!(".{extension}"));
    // A file that is downloaded from Canvas and sent again gains a second suffix.
    while let Some(earlier) = strip_upload_suffix(stem) {
        if Some(earlier) == original_stem {
            return true;
        }
        stem = earlier;
    }
    false
}

/// Whether `path` is `original`, a numbered version of it, or one such as `board - Copy.py`.
pub(super) fn is_version_of(original: &str, path: &str) -> bool {
    let Some((stem, extension)) = original.rsplit_once('.') else { return false };
    let is_copy = path.starts_with(&format!("{stem} ")) && path.ends_with(&format!(".{extension}"));
    path == original || is_copy || is_numbered_version_of(original, path)
}

/// A module that `entry` uses, such as `board.py`, and a different `board-1.py` or `board (1).py`
/// that it does not use. The numbered one came later, so either may be the real one.
pub(super) fn two_versions_of_module<'a>(
    entry: &SourceFile,
    sources: &'a [SourceFile],
) -> Option<[&'a SourceFile; 2]> {
    let start = sources.iter().position(|source| source.path == entry.path)?;
    let used = reached_from(start, sources);
    for module in used.iter().skip(1).map(|&index| &sources[index]) {
        for (index, other) in sources.iter().enumerate() {
            if is_numbered_version_of(&module.name(), &other.name())
                && other.text != module.text
                && !used.contains(&index)
            {
                return Some([module, other]);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_has_the_originals_name_with_a_number_or_a_remark() {
        for path in ["board.py", "board(1).py", "board-2.py", "board-1-1.py", "board - Copy.py"] {
            assert!(is_version_of("board.py", path), "{path}");
        }
        for path in ["board-test.py", "boards.py", "board-.py", "board (1).txt"] {
            assert!(!is_version_of("board.py", path), "{path}");
        }
    }

    #[test]
    fn a_module_has_two_versions_if_an_unused_file_differs_from_it_and_has_its_name_with_a_number()
    {
        for (path, text, expected) in [
            ("board-1.py", "new", true),
            ("board (1).py", "new", true),
            ("board - Copy.py", "new", false),
            ("board-1.py", "old", false),
            ("board-draft.py", "new", false),
            ("backup/board-1.py", "new", false),
            ("main-1.py", "new", false),
        ] {
            let files = [("main.py", "import board"), ("board.py", "old"), (path, text)];
            let sources = files.map(|(path, text)| SourceFile::of_text(path, text));
            assert_eq!(
                two_versions_of_module(&sources[0], &sources).is_some(),
                expected,
                "{path}: {text}"
            );
        }
    }
}
