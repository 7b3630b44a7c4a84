//! The names that a second version of a file is given, by Canvas, by a browser or by hand.

use super::source_file::{SourceFile, reached_from};

/// The length of a UUID with its hyphens.
const UUID_LEN: usize = 36;

/// The original name of a file that was sent to Canvas again: `Main.java` for `Main-1.java`, or for
/// one with a UUID in place of that number. Any other `name` is returned as it is.
pub(crate) fn without_upload_suffix(name: &str) -> String {
    let Some((stem, extension)) = name.rsplit_once('.') else { return name.to_owned() };
    let stem = strip_uuid(stem).or(strip_number(stem)).unwrap_or(stem);
    format!("{stem}.{extension}")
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
    let (before, number) = stem.rsplit_once('-')?;
    if number.parse::<u64>().is_ok() { Some(before) } else { None }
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

/// Whether `path` is `original`, or a copy of it such as `Main (1).java` or `Main - Copy.java`.
pub(super) fn is_version_of(original: &str, path: &str) -> bool {
    let Some((stem, extension)) = original.rsplit_once('.') else { return false };
    let Some(after_stem) = path.strip_prefix(stem) else { return false };
    let Some(mark) = after_stem.strip_suffix(&format!(".{extension}")) else { return false };
    mark.is_empty() || mark.starts_with([' ', '(', '-'])
}

/// A module that `entry` uses, such as `board.py`, and a different `board-1.py` beside it that it
/// does not use. Canvas gives such a name to a file that is sent again, so either may be the real one.
pub(super) fn resent_module<'a>(
    entry: &SourceFile,
    sources: &'a [SourceFile],
) -> Option<[&'a SourceFile; 2]> {
    let start = sources.iter().position(|source| source.path == entry.path)?;
    let used = reached_from(start, sources);
    for module in used.iter().skip(1).map(|&index| &sources[index]) {
        for (index, other) in sources.iter().enumerate() {
            if without_upload_suffix(&other.name()) == module.name()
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
    fn a_module_is_resent_if_an_unused_file_differs_from_it_and_has_its_name_with_a_suffix() {
        for (path, text, expected) in [
            ("board-1.py", "new", true),
            ("board-1.py", "old", false),
            ("board-draft.py", "new", false),
            ("backup/board-1.py", "new", false),
            ("main-1.py", "new", false),
        ] {
            let files = [("main.py", "import board"), ("board.py", "old"), (path, text)];
            let sources = files.map(|(path, text)| SourceFile::of_text(path, text));
            assert_eq!(resent_module(&sources[0], &sources).is_some(), expected, "{path}: {text}");
        }
    }
}
