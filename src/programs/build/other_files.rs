//! Finding the files of a submission that are not run, and that may hold its real program.

use std::path::Path;

use super::language::{Language, extension, is_closed_archive, is_in_other_language};
use super::project::Project;
use crate::programs::run::folder::read_start;

/// The extensions of documents, pictures and compiled programs.
const HOLDER_EXTENSIONS: [&str; 14] = [
    "", "class", "doc", "docx", "exe", "gz", "html", "jar", "jpg", "odt", "pdf", "png", "rtf",
    "txt",
];
/// The stems of files that hold no program, whatever their extensions.
const PLAIN_STEMS: [&str; 5] = ["cmakelists", "licence", "license", "makefile", "readme"];
/// This many bytes are enough to hold a script's `#!` line.
const MAX_FIRST_LINE_BYTES: u64 = 64;

/// Whether the file of `project` at `path` is a source that cannot be run, or an archive of some.
pub(super) fn holds_unrunnable_source(path: &str, project: &Project) -> bool {
    let stem = stem_of(path);
    let mut sources = project.sources.iter();
    match extension(path).as_str() {
        // These do not count if a source was made from them, or they from a source.
        "ipynb" | "ts" => !sources.any(|source| source.stem() == stem),
        "txt" => {
            Language::of(&stem).is_some() && !sources.any(|source| source.path.ends_with(&stem))
        }
        "" => is_python_script(&project.folder.join(path)),
        _ => is_in_other_language(path) || is_closed_archive(path),
    }
}

/// Whether the file at `path` could hold a program in some other form, as a PDF or a `.jar` could.
pub(super) fn may_hold_program(path: &str) -> bool {
    HOLDER_EXTENSIONS.contains(&extension(path).as_str())
        && !PLAIN_STEMS.contains(&stem_of(path).to_lowercase().as_str())
}

fn is_python_script(file: &Path) -> bool {
    let start = read_start(file, MAX_FIRST_LINE_BYTES);
    start.starts_with(b"#!") && String::from_utf8_lossy(&start).contains("python")
}

fn stem_of(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_that_cannot_be_run_counts_unless_one_that_can_has_its_name() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("draft.py"), "").unwrap();
        std::fs::write(folder.path().join("mines"), "#!/usr/bin/env python3").unwrap();
        std::fs::write(folder.path().join("gradlew"), "#!/bin/sh").unwrap();
        let project = Project::read(folder.path(), &["draft.py"]).unwrap();

        for path in ["A.kt", "final.ipynb", "final.py.txt", "final.rar", "a.tar.gz", "mines"] {
            assert!(holds_unrunnable_source(path, &project), "{path}");
        }
        for path in ["draft.ipynb", "draft.py.txt", "in.txt", "in.gz", "junit.jar", "gradlew"] {
            assert!(!holds_unrunnable_source(path, &project), "{path}");
        }
    }
}
