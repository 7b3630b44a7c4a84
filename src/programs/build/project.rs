//! The sources of one submission, and those at which a program may start.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::java_names::JavaNames;
use super::language::Language;
use super::source_file::SourceFile;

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

        // The order must not depend on how the submission was packed.
        sources.sort_by(|first, second| first.path.cmp(&second.path));
        header_folders.sort();
        header_folders.dedup();
        Ok(Self { folder: folder.to_owned(), sources, header_folders })
    }

    pub fn full_path(&self, source: &SourceFile) -> PathBuf {
        self.folder.join(&source.path)
    }

    /// The other sources that `entry` could use.
    pub fn others<'a>(&'a self, entry: &'a SourceFile) -> impl Iterator<Item = &'a SourceFile> {
        self.sources.iter().filter(move |other| other.path != entry.path && entry.can_use(other))
    }
}

/// The indices of the `sources` at which a program may start: each that has a `main`, each script
/// that is not empty, or else a lone source, whatever it holds.
///
/// If the user's `patterns` match any of them in this `submission`, only those are kept.
pub(super) fn entry_points(
    sources: &[SourceFile],
    submission: &str,
    patterns: &[String],
) -> Vec<usize> {
    let mut all = Vec::new();
    let mut chosen = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let can_start = source.can_start_program() && !source.text.trim().is_empty();
        if can_start || sources.len() == 1 {
            all.push(index);
            if matches_entry(patterns, submission, &source.name()) {
                chosen.push(index);
            }
        }
    }
    if chosen.is_empty() { all } else { chosen }
}

/// The names of the Java `sources` that have no `main`, and whose classes no other source names.
/// Such a source is never compiled, though it may be somebody's solver.
pub(crate) fn unused_java_sources(sources: &[SourceFile]) -> Vec<String> {
    let java: Vec<&SourceFile> =
        sources.iter().filter(|source| source.language == Language::Java).collect();
    let mut users_of_name: HashMap<&str, HashSet<&Path>> = HashMap::new();
    for source in &java {
        for name in source.simple_names() {
            users_of_name.entry(name).or_default().insert(&source.path);
        }
    }

    // A source names its own classes, so it is one of their users.
    let has_other_user = |class: &&str| users_of_name.get(class).is_some_and(|all| all.len() > 1);
    let mut unused = Vec::new();
    for source in &java {
        if !source.has_main && !JavaNames::of(&source.text).classes.iter().any(has_other_user) {
            unused.push(source.name());
        }
    }
    unused
}

/// Whether any of `patterns` matches the end of the path `SUBMISSION/ENTRY`.
pub(crate) fn matches_entry(patterns: &[String], submission: &str, entry: &str) -> bool {
    let path = format!("{submission}/{entry}");
    patterns.iter().any(|pattern| fast_glob::glob_match(format!("**/{pattern}"), &path))
}

#[cfg(test)]
mod tests {
    use super::*;

    const C_MAIN: &str = "int main(void) {}";
    const C_HELPER: &str = "int solve(void) {}";

    /// Each of `files` is a path and a text.
    fn sources_of(files: &[(&str, &str)]) -> Vec<SourceFile> {
        files.iter().map(|&(path, text)| SourceFile::of_text(path, text)).collect()
    }

    /// The entry points of ann's submission.
    fn entries_of(files: &[(&str, &str)], patterns: &[&str]) -> Vec<String> {
        let sources = sources_of(files);
        let patterns: Vec<String> = patterns.iter().map(|&pattern| pattern.to_owned()).collect();
        entry_points(&sources, "ann", &patterns)
            .into_iter()
            .map(|index| sources[index].name())
            .collect()
    }

    #[test]
    fn a_lone_source_is_the_entry_point_whatever_it_holds() {
        for path in ["a.c", "A.java", "__init__.py"] {
            assert_eq!(entries_of(&[(path, "")], &[]), [path]);
        }
    }

    #[test]
    fn a_compiled_program_starts_at_a_main_outside_comments_and_literals() {
        for (program, main, helper, no_main) in [
            ("a.c", C_MAIN, "b.c", "/* int main() */ char *s = \"main(\";"),
            ("a.cpp", "int n = 1'000;\nint main () {}", "b.cpp", "// int main() {}"),
            ("A.java", "class A { static void main(String[] a) {} }", "B.java", "class B {}"),
            ("a.rs", "struct A<'a>(&'a u8, &'a u8); fn main() {}", "b.rs", "fn main_loop() {}"),
            ("a.go", "package main\nfunc main() {}", "b.go", "package main"),
        ] {
            assert_eq!(entries_of(&[(helper, no_main), (program, main)], &[]), [program]);
        }
        assert!(entries_of(&[("a.c", C_HELPER), ("b.c", C_HELPER)], &[]).is_empty());
    }

    #[test]
    fn every_script_is_an_entry_point_whatever_it_imports_or_is_called() {
        let files = [
            ("main.py", "import grid\ndef test_small(): pass"),
            ("grid.py", "# An important part of main."),
            ("old/test_gen.js", "describe()"),
            ("p/__init__.py", "\n"),
        ];
        assert_eq!(entries_of(&files, &[]), ["main.py", "grid.py", "old/test_gen.js"]);
    }

    #[test]
    fn a_java_source_is_unused_if_it_has_no_main_and_no_code_names_it() {
        let sources = sources_of(&[
            ("Ann.java", "void main() { Grid grid; Helper.count(); } // Official"),
            ("Util.java", "class Helper {}"),
            ("Grid.java", "class Grid {}"),
            ("Official.java", "class Official {}"),
            ("grid.c", C_HELPER),
        ]);
        assert_eq!(unused_java_sources(&sources), ["Official.java"]);
    }

    #[test]
    fn patterns_choose_among_the_entry_points_if_they_match_any() {
        let files = ["draft.c", "src/final.c", "src/semifinal.c"].map(|path| (path, C_MAIN));
        for (patterns, expected) in [
            (&["final.c"][..], &["src/final.c"][..]),
            (&["*final*"], &["src/final.c", "src/semifinal.c"]),
            (&["bob/src/final.c", "ann/draft.c"], &["draft.c"]),
            (&["official.*"], &["draft.c", "src/final.c", "src/semifinal.c"]),
        ] {
            assert_eq!(entries_of(&files, patterns), expected, "{patterns:?}");
        }
    }
}
