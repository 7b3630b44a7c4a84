//! One source file, and the little that must be read from its text before it can be run.

use std::path::PathBuf;

use super::language::Language;
use super::tokens::tokens;

pub(crate) const MAX_SOURCE_BYTES: u64 = 16 << 20;
/// A line with one of these words may bring in another file.
const IMPORT_WORDS: [&str; 4] = ["import", "require", "include", "mod"];

/// A file in a known language.
#[derive(Debug)]
pub(crate) struct SourceFile {
    /// Its path within its submission.
    pub path: PathBuf,
    pub language: Language,
    pub text: String,
    /// Whether it defines the function at which a compiled program starts.
    pub has_main: bool,
}

impl SourceFile {
    pub fn new(path: PathBuf, language: Language, bytes: &[u8]) -> Self {
        // Comments may be in any encoding, so bytes that are not UTF-8 are replaced.
        let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
        let has_main = language.facts().main_tokens.is_some_and(|main| {
            tokens(&text, language).windows(main.len()).any(|window| window == main)
        });
        Self { path, language, text, has_main }
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether it has a `main`, or is a script, which needs none.
    pub fn can_start_program(&self) -> bool {
        self.has_main || self.language.facts().main_tokens.is_none()
    }

    /// Whether `other` is in a language that can be part of the same program.
    pub fn can_use(&self, other: &Self) -> bool {
        other.language == self.language
            || (self.language == Language::Cpp && other.language == Language::C)
    }

    /// Whether it names `other` where it imports or includes something. Java needs no import, so
    /// there any mention counts.
    pub fn refers_to(&self, other: &Self) -> bool {
        let name = other.stem();
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
        let mentions_other = |line: &str| {
            let words: Vec<&str> = line.split(is_separator).collect();
            let is_import = words.iter().any(|word| IMPORT_WORDS.contains(word));
            words.contains(&name.as_str()) && (is_import || self.language == Language::Java)
        };
        self.can_use(other) && self.text.lines().any(mentions_other)
    }
}
