//! Guessing, from the text of a submission's sources, where a program may start and what else it
//! needs.

use std::io;
use std::path::{Path, PathBuf};

use super::language::Language;
pub(super) use super::source_file::SourceFile;

/// Of more entry points than this, only the likeliest are tried.
const MAX_ENTRY_POINTS: usize = 12;
/// A path with one of these words in it is unlikely to be the solver.
const UNLIKELY_WORDS: [&str; 4] = ["test", "gen", "old", "backup"];
/// A path with one of these words in it is likely to be the solver.
const LIKELY_WORDS: [&str; 3] = ["main", "mine", "sol"];
/// A line with one of these words in it may import or include another file.
const IMPORT_WORDS: [&str; 3] = ["import", "require", "include"];
/// A script with one of these texts in it checks whether it is being run, and not imported.
const MAIN_GUARDS: [&str; 2] = ["__main__", "require.main"];

impl SourceFile {
    /// Whether a line that imports or includes something has the word `name`.
    pub fn imports(&self, name: &str) -> bool {
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
        self.text
            .lines()
            .filter(|line| contains_any(line, &IMPORT_WORDS))
            .any(|line| line.split(is_separator).any(|word| word == name))
    }

    /// Whether it seems to read a command-line argument.
    pub fn takes_argument(&self) -> bool {
        contains_any(&self.text, self.language.facts().argument_marks)
    }

    fn is_unit_test(&self) -> bool {
        contains_any(&self.text, self.language.facts().test_marks)
    }

    fn rank(&self) -> Rank {
        let path = self.path.to_string_lossy().to_lowercase();
        Rank {
            has_unlikely_word: contains_any(&path, &UNLIKELY_WORDS),
            lacks_likely_word: !contains_any(&path, &LIKELY_WORDS),
            depth: self.path.components().count(),
        }
    }
}

/// Orders entry points by their paths. The least is the likeliest to be the solver.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_unlikely_word: bool,
    lacks_likely_word: bool,
    depth: usize,
}

fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// The sources of one submission, which may hold several programs.
pub(super) struct Project {
    pub folder: PathBuf,
    pub sources: Vec<SourceFile>,
    /// Every folder that holds a file of any kind, to look for headers in.
    pub header_folders: Vec<PathBuf>,
}

impl Project {
    /// Reads those of the `paths` within `folder` that are sources.
    pub fn read(folder: &Path, paths: &[impl AsRef<Path>]) -> io::Result<Self> {
        let mut sources = Vec::new();
        let mut header_folders = Vec::new();
        for path in paths {
            let full_path = folder.join(path);
            if let Some(language) = Language::of(path) {
                let bytes = std::fs::read(&full_path)?;
                sources.push(SourceFile::new(path.as_ref().to_owned(), language, &bytes));
            }
            if let Some(parent) = full_path.parent() {
                header_folders.push(parent.to_owned());
            }
        }

        header_folders.sort();
        header_folders.dedup();
        Ok(Self { folder: folder.to_owned(), sources, header_folders })
    }

    pub fn full_path(&self, source: &SourceFile) -> PathBuf {
        self.folder.join(&source.path)
    }

    /// The sources at which a program may start, the likeliest first. A unit test is among them
    /// only if nothing else is.
    pub fn entry_points(&self) -> Vec<&SourceFile> {
        let mut entries: Vec<&SourceFile> =
            self.sources.iter().filter(|source| self.can_start_at(source)).collect();
        if !entries.iter().all(|entry| entry.is_unit_test()) {
            entries.retain(|entry| !entry.is_unit_test());
        }

        entries.sort_by_cached_key(|entry| entry.rank());
        entries.truncate(MAX_ENTRY_POINTS);
        entries
    }

    fn can_start_at(&self, source: &SourceFile) -> bool {
        if self.sources.len() == 1 {
            return true;
        }
        if source.language.facts().main_tokens.is_some() {
            return source.has_main;
        }

        let stem = source.stem();
        if stem == "__init__" {
            return false;
        }
        contains_any(&source.text, &MAIN_GUARDS)
            || !self.others(source).any(|other| other.imports(&stem))
    }

    /// The other sources that `entry` could use, without the unit tests.
    pub fn others<'a>(&'a self, entry: &'a SourceFile) -> impl Iterator<Item = &'a SourceFile> {
        self.sources.iter().filter(move |other| {
            other.path != entry.path && entry.can_use(other) && !other.is_unit_test()
        })
    }

    /// Those of the [`Project::others`] that are not programs themselves.
    pub fn helpers<'a>(&'a self, entry: &'a SourceFile) -> impl Iterator<Item = &'a SourceFile> {
        self.others(entry).filter(|other| !other.has_main)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const C_MAIN: &str = "int main(void) {}";
    const C_HELPER: &str = "int solve(void) {}";
    const C_UNIT_TEST: &str = "#include <check.h>\nint main(void) {}";

    /// Each of `files` is a path and a text.
    #[track_caller]
    fn assert_entry_points(files: &[(&str, &str)], expected: &[&str]) {
        let mut sources = Vec::new();
        for &(path, text) in files {
            let language = Language::of(path).unwrap();
            sources.push(SourceFile::new(path.into(), language, text.as_bytes()));
        }
        let project = Project { folder: PathBuf::new(), sources, header_folders: Vec::new() };

        let entries = project.entry_points();
        let paths: Vec<&str> = entries.iter().map(|entry| entry.path.to_str().unwrap()).collect();
        assert_eq!(paths, expected, "{files:?}");
    }

    #[test]
    fn a_lone_source_is_the_entry_point_whatever_it_holds() {
        for path in ["a.c", "A.java", "__init__.py"] {
            assert_entry_points(&[(path, "")], &[path]);
        }
    }

    #[test]
    fn a_compiled_program_starts_at_a_main_outside_comments_and_literals() {
        for (program, main, helper, no_main) in [
            ("a.c", C_MAIN, "b.c", "/* int main() */ char *s = \"main(\";"),
            ("a.cpp", "int main () {}", "b.cpp", "// int main() {}"),
            ("A.java", "class A { static void main(String[] a) {} }", "B.java", "class B {}"),
            ("a.rs", "struct A<'a>(&'a u8, &'a u8); fn main() {}", "b.rs", "fn main_loop() {}"),
            ("a.go", "package main\nfunc main() {}", "b.go", "package main"),
        ] {
            assert_entry_points(&[(helper, no_main), (program, main)], &[program]);
        }
        assert_entry_points(&[("a.c", C_HELPER), ("b.c", C_HELPER)], &[]);
    }

    #[test]
    fn a_script_is_an_entry_point_unless_it_is_only_imported() {
        let guarded = "if __name__ == '__main__': pass";
        for (files, expected) in [
            ([("a.py", "import b"), ("b.py", "")], &["a.py"][..]),
            ([("a.py", "import b"), ("b.py", guarded)], &["a.py", "b.py"]),
            ([("a.py", "import bb"), ("b.py", "")], &["a.py", "b.py"]),
            ([("p/__init__.py", ""), ("p/a.py", "")], &["p/a.py"]),
            ([("a.js", ""), ("b.js", "require('./a.js')")], &["b.js"]),
        ] {
            assert_entry_points(&files, expected);
        }
    }

    #[test]
    fn a_unit_test_is_an_entry_point_only_if_nothing_else_is() {
        for (files, expected) in [
            ([("a.c", C_UNIT_TEST), ("b.c", C_MAIN)], "b.c"),
            ([("a.c", C_UNIT_TEST), ("b.c", C_HELPER)], "a.c"),
            ([("a.py", "import unittest, b"), ("b.py", "")], "b.py"),
        ] {
            assert_entry_points(&files, &[expected]);
        }
    }

    #[test]
    fn the_likeliest_names_come_first_and_only_so_many_are_kept() {
        let files = ["gen.c", "old/main.c", "x/a.c", "b.c", "x/Mines.c"].map(|path| (path, C_MAIN));
        assert_entry_points(&files, &["x/Mines.c", "b.c", "x/a.c", "old/main.c", "gen.c"]);

        let names: Vec<String> = (0..20).map(|number| format!("{number}.c")).collect();
        let paths: Vec<&str> = names.iter().map(String::as_str).collect();
        let files: Vec<_> = paths.iter().map(|&path| (path, C_MAIN)).collect();
        assert_entry_points(&files, &paths[..MAX_ENTRY_POINTS]);
    }
}
