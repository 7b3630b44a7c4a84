//! What the name of a file says: whether it is an input or an answer, and of which test.

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// An earlier word wins, since `X.out` beside `X.ans` is usually what some program printed.
const ANSWER_WORDS: [&str; 10] =
    ["ans", "answer", "answers", "expected", "a", "out", "output", "outputs", "sol", "ok"];
const COMPRESSED_EXTENSIONS: [&str; 6] = [".gz", ".gzip", ".zst", ".zstd", ".xz", ".bz2"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileRole {
    Input,
    /// Of a test's possible answers, those with the lowest `rank` are taken.
    Answer {
        rank: usize,
    },
}

impl FileRole {
    /// The role that a word such as `in` or `ANS` stands for.
    fn of_word(word: &[u8]) -> Option<Self> {
        let is_word = |known: &&str| word.eq_ignore_ascii_case(known.as_bytes());
        if INPUT_WORDS.iter().any(is_word) {
            return Some(Self::Input);
        }
        let rank = ANSWER_WORDS.iter().position(is_word)?;
        Some(Self::Answer { rank })
    }
}

/// What a naming rule makes of a path.
pub(super) struct ParsedName {
    pub role: FileRole,
    /// What is left of the path without its role. The files of one test have the same key.
    pub key: Vec<u8>,
}

/// Parses names such as `X.in` and `X.ans`, which have the key `X`.
pub(super) fn by_extension(path: &[u8]) -> Option<ParsedName> {
    let path = without_neutral_extensions(path);
    let dot = memchr::memrchr(b'.', path)?;
    let role = FileRole::of_word(&path[dot + 1..])?;
    Some(ParsedName { role, key: path[..dot].to_vec() })
}

/// Parses names such as `input1.txt` and `output1.txt`, or `in/1` and `out/1`. The last word that
/// stands for a role gives the role, and the other words and numbers make the key.
pub(super) fn by_words(path: &[u8]) -> Option<ParsedName> {
    let mut role = None;
    let mut key = Vec::new();
    let words =
        without_neutral_extensions(path).chunk_by(|&a, &b| ByteClass::of(a) == ByteClass::of(b));
    for word in words {
        if ByteClass::of(word[0]) == ByteClass::Separator {
            continue;
        }
        // `a` means an answer only as an extension.
        if let Some(role_of_word) = FileRole::of_word(word)
            && !word.eq_ignore_ascii_case(b"a")
        {
            role = Some(role_of_word);
        } else {
            key.extend(word.to_ascii_lowercase());
            key.push(b'/');
        }
    }
    Some(ParsedName { role: role?, key })
}

/// A word of a path is a run of bytes of one class.
#[derive(PartialEq, Eq)]
enum ByteClass {
    Letter,
    Separator,
    /// A digit, or any other byte.
    Other,
}

impl ByteClass {
    fn of(byte: u8) -> Self {
        if byte.is_ascii_alphabetic() {
            Self::Letter
        } else if byte.is_ascii_punctuation() || byte == b' ' {
            Self::Separator
        } else {
            Self::Other
        }
    }
}

/// Like [`by_extension`], but takes a file without a known extension for an input. This parses
/// Polygon's `01` and `01.a`.
pub(super) fn by_extension_or_as_input(path: &[u8]) -> ParsedName {
    by_extension(path).unwrap_or_else(|| ParsedName {
        role: FileRole::Input,
        key: without_neutral_extensions(path).to_vec(),
    })
}

/// The path without the extensions that only say what kind of file it is: `a/1` for `a/1.in.gz`.
pub(in crate::corpus) fn stem(path: &[u8]) -> Vec<u8> {
    by_extension_or_as_input(path).key
}

pub(in crate::corpus) fn has_answer_extension(path: &[u8]) -> bool {
    by_extension(path).is_some_and(|parsed| parsed.role != FileRole::Input)
}

/// The last extension before any such as `.gz`, with its dot. It is empty if there is none.
pub(super) fn extension(path: &[u8]) -> &[u8] {
    let path = strip_extension(path, &COMPRESSED_EXTENSIONS);
    let file_name = path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    match memchr::memrchr(b'.', file_name) {
        Some(dot) => &file_name[dot..],
        None => &[],
    }
}

/// Strips extensions such as `.gz` and `.txt`, which say nothing of a file's role.
fn without_neutral_extensions(path: &[u8]) -> &[u8] {
    let uncompressed = strip_extension(path, &COMPRESSED_EXTENSIONS);
    strip_extension(uncompressed, &[".txt"])
}

/// Strips the first of `extensions` that `path` ends with, in any letter case.
fn strip_extension<'a>(path: &'a [u8], extensions: &[&str]) -> &'a [u8] {
    for extension in extensions {
        let Some(stem_len) = path.len().checked_sub(extension.len()) else { continue };
        if path[stem_len..].eq_ignore_ascii_case(extension.as_bytes()) {
            return &path[..stem_len];
        }
    }
    path
}
