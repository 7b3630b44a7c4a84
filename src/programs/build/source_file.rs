//! One source file, and the little that must be read from its text before it can be run.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::language::Language;
use super::tokens::{literals, tokens};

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
    pub is_utf16: bool,
    /// Whether it defines the function at which a compiled program starts.
    pub has_main: bool,
}

impl SourceFile {
    pub fn new(path: PathBuf, language: Language, bytes: &[u8]) -> Self {
        // Comments may be in any encoding, so bytes that are not UTF-8 are replaced.
        let (text, encoding, _has_errors) = encoding_rs::UTF_8.decode(bytes);
        let text = text.into_owned();
        let is_utf16 = encoding != encoding_rs::UTF_8;
        let has_main = language.facts().main_tokens.is_some_and(|main| {
            tokens(&text, language).windows(main.len()).any(|window| window == main)
        });
        Self { path, language, text, is_utf16, has_main }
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

    /// Whether it calls C's `tmpfile`, which works only in the system's own `/tmp`.
    pub fn calls_tmpfile(&self) -> bool {
        matches!(self.language, Language::C | Language::Cpp)
            && tokens(&self.text, self.language).windows(2).any(|pair| pair == ["tmpfile", "("])
    }

    /// Its string literals, without their quotes.
    pub fn literals(&self) -> Vec<&str> {
        literals(&self.text, self.language)
    }

    /// The indices of those other `sources` that it imports or includes, or whose files it names. Of
    /// several with one name, any in its own folder are meant.
    pub fn references_among(&self, sources: &[Self]) -> Vec<usize> {
        let names = self.mentioned_names();
        let own_stem = self.stem();
        let is_beside = |other: &Self| other.path.parent() == self.path.parent();
        let stems_beside: HashSet<String> =
            sources.iter().filter(|other| is_beside(other)).map(Self::stem).collect();

        let mut indices = Vec::new();
        for (index, other) in sources.iter().enumerate() {
            let stem = other.stem();
            let is_meant = is_beside(other) || !stems_beside.contains(&stem);
            if self.can_use(other) && stem != own_stem && names.contains(&*stem) && is_meant {
                indices.push(index);
            }
        }
        indices
    }

    /// The words of its imports, and the stems of the sources that its literals name. Java needs no
    /// import, so there every word counts.
    fn mentioned_names(&self) -> HashSet<&str> {
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
        let mut names = HashSet::new();
        for line in self.text.lines() {
            let is_import = line.split(is_separator).any(|word| IMPORT_WORDS.contains(&word));
            if is_import || self.language == Language::Java {
                names.extend(line.split(is_separator));
            }
        }
        for word in self.literals().into_iter().flat_map(str::split_whitespace) {
            if Language::of(word).is_some() {
                names.extend(Path::new(word).file_stem().and_then(OsStr::to_str));
            }
        }
        names
    }
}
