//! One source file, and the little that must be read from its text before it can be run.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::language::Language;
use super::submission::is_header;
use super::tokens::{literals, tokens};

pub(crate) const MAX_SOURCE_BYTES: u64 = 16 << 20;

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

    /// A source in the language that its `path` shows.
    #[cfg(test)]
    pub fn of_text(path: &str, text: &str) -> Self {
        Self::new(path.into(), Language::of(path).unwrap(), text.as_bytes())
    }

    /// Its path within its submission, with `/` between folders.
    pub fn name(&self) -> String {
        self.path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether it is in a language whose programs need no `main`.
    pub fn is_script(&self) -> bool {
        self.language.facts().main_tokens.is_none()
    }

    pub fn can_start_program(&self) -> bool {
        self.has_main || self.is_script()
    }

    /// Whether `other` is in a language that can be part of the same program.
    pub fn can_use(&self, other: &Self) -> bool {
        other.language == self.language
            || (self.language == Language::Cpp && other.language == Language::C)
    }

    /// Whether it calls C's `tmpfile`, which works only in the system's own `/tmp`.
    pub fn calls_tmpfile(&self) -> bool {
        matches!(self.language, Language::C | Language::Cpp)
            && self.words().windows(2).any(|pair| pair == ["tmpfile", "("])
    }

    /// Whether it has a loop, as any solver does and a mere stub does not.
    pub fn has_loop(&self) -> bool {
        self.loop_count() > 0
    }

    pub fn loop_count(&self) -> usize {
        let is_loop = |word: &&str| {
            let last_name = word.rsplit('.').next().unwrap_or_default();
            matches!(last_name, "for" | "forEach" | "loop" | "map" | "while")
        };
        self.words().into_iter().filter(is_loop).count()
    }

    /// Whether it has no `main`, but has a loop or a `return`, as real functions do.
    pub fn is_only_functions(&self) -> bool {
        !self.can_start_program() && (self.has_loop() || self.words().contains(&"return"))
    }

    /// The words of its code, outside comments and literals.
    pub fn words(&self) -> Vec<&str> {
        tokens(&self.text, self.language)
    }

    /// Its words, with each qualified name such as `grid.Cell` split into its parts.
    pub fn simple_names(&self) -> Vec<&str> {
        self.words().into_iter().flat_map(|qualified| qualified.split('.')).collect()
    }

    /// Its string literals, without their quotes.
    pub fn literals(&self) -> Vec<&str> {
        literals(&self.text, self.language)
    }

    /// The indices of those other `sources` that it imports or includes, or whose files it names.
    ///
    /// If several share a name, those in its own folder are preferred. It never refers to one with
    /// its own name, such as another team member's `Main.java`.
    pub fn references_among(&self, sources: &[Self]) -> Vec<usize> {
        let names = self.mentioned_names(sources);
        let own_stem = self.stem();
        let is_beside = |other: &Self| other.path.parent() == self.path.parent();
        let stems_beside: HashSet<String> =
            sources.iter().filter(|other| is_beside(other)).map(Self::stem).collect();

        let mut indices = Vec::new();
        for (index, other) in sources.iter().enumerate() {
            let stem = other.stem();
            let is_preferred = is_beside(other) || !stems_beside.contains(&stem);
            if self.can_use(other) && stem != own_stem && names.contains(&*stem) && is_preferred {
                indices.push(index);
            }
        }
        indices
    }

    /// The names, outside its comments, that may be the stems of other `sources`.
    fn mentioned_names(&self, sources: &[Self]) -> HashSet<&str> {
        let qualified_names = match self.language {
            // Java needs no import for a class of the same package.
            Language::Java => self.words(),
            Language::Python => {
                self.text.lines().flat_map(|line| modules_imported_by(line, sources)).collect()
            }
            Language::Rust => {
                let words = self.words();
                words.windows(2).filter(|pair| pair[0] == "mod").map(|pair| pair[1]).collect()
            }
            Language::C | Language::Cpp | Language::JavaScript | Language::Go => Vec::new(),
        };
        let mut names: HashSet<&str> =
            qualified_names.into_iter().flat_map(|name| name.split('.')).collect();

        for path in self.literals() {
            if Language::of(path).is_some() || is_header(path) || path.starts_with('.') {
                names.extend(Path::new(path).file_stem().and_then(OsStr::to_str));
            }
        }
        names
    }
}

/// `start`, and the indices of all the `sources` that it refers to, directly or through others.
pub(crate) fn reached_from(start: usize, sources: &[SourceFile]) -> Vec<usize> {
    reached_through(start, |index| sources[index].references_among(sources))
}

/// `start`, and each index that `links_of` leads to from there, in the order in which they are found.
pub(super) fn reached_through(start: usize, links_of: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let mut reached = vec![start];
    let mut next_to_read = 0;
    while let Some(&index) = reached.get(next_to_read) {
        for other in links_of(index) {
            if !reached.contains(&other) {
                reached.push(other);
            }
        }
        next_to_read += 1;
    }
    reached
}

/// The modules that a `line` of Python imports. What follows `from NAME import` may be modules too,
/// unless `NAME` is one of `sources`, and so no package.
fn modules_imported_by<'a>(line: &'a str, sources: &[SourceFile]) -> Vec<&'a str> {
    let is_source = |name: &str| {
        let last_part = name.rsplit('.').next().unwrap_or_default();
        sources.iter().any(|source| source.stem() == last_part)
    };
    match &tokens(line, Language::Python)[..] {
        ["import", modules @ ..] => modules.to_vec(),
        ["from", name, "import", ..] if is_source(name) => vec![name],
        ["from", package, "import", items @ ..] => [&[*package], items].concat(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the first of `files` refers to the last. Each is a path and a text.
    fn first_uses_last(files: &[(&str, &str)]) -> bool {
        let sources: Vec<SourceFile> =
            files.iter().map(|&(path, text)| SourceFile::of_text(path, text)).collect();
        sources[0].references_among(&sources).contains(&(files.len() - 1))
    }

    #[test]
    fn a_source_refers_to_what_it_imports() {
        for files in [
            &[("a.py", "from p import x, grid"), ("p/grid.py", "")][..],
            &[("a.js", "require('./grid')"), ("grid.js", "")],
            &[("Main.java", "class Main { Grid grid; }"), ("Grid.java", "")],
        ] {
            assert!(first_uses_last(files), "{files:?}");
        }
    }

    #[test]
    fn a_mention_or_a_file_of_the_same_name_elsewhere_is_no_reference() {
        for files in [
            &[("a.py", "from grid import solve"), ("grid.py", ""), ("solve.py", "")][..],
            &[("a.py", "# import bob"), ("bob.py", "")],
            &[("a.py", "'''We hand in official.py'''"), ("official.py", "")],
            &[("A.java", "// Main loop"), ("Main.java", "")],
            &[("bob/Main.java", "Grid grid;"), ("bob/Grid.java", ""), ("team/Grid.java", "")],
        ] {
            assert!(!first_uses_last(files), "{files:?}");
        }
    }
}
