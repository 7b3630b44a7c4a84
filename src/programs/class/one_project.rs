//! Telling whether files that would be taken for several students' could be one student's project.

use std::collections::HashSet;

use super::listing::{Listing, Upload, read_source};
use crate::model::error::Error;
use crate::programs::build::source_file::SourceFile;

/// A file or folder whose name starts with one of these words is part of a project.
const PROJECT_WORDS: [&str; 20] = [
    "build",
    "cargo",
    "cmakelists",
    "draft",
    "final",
    "gen",
    "generator",
    "go",
    "include",
    "init",
    "lib",
    "main",
    "makefile",
    "official",
    "package",
    "pom",
    "solver",
    "src",
    "test",
    "tests",
];

/// Whether something in `listing` is named like part of a project, or a source there is only part
/// of a program.
pub(super) fn could_be_one_project(listing: &Listing) -> bool {
    let mut names = listing.within.iter().skip(1).chain(listing.uploads.keys());
    names.any(|name| is_named_like_part_of_project(name)) || has_part_of_program(listing)
}

/// Whether a loose source of `listing` has no `main`, or uses another one.
pub(super) fn has_part_of_program(listing: &Listing) -> bool {
    let sources = loose_sources(listing);
    let is_part = |source: &SourceFile| {
        !source.can_start_program() || !source.references_among(&sources).is_empty()
    };
    sources.iter().any(is_part)
}

/// Whether the files of `listing` are named as if they had different jobs in one project. Names such
/// as `final_ann.py` and `final_bob.py` are not, since they start with the same word.
pub(super) fn has_names_of_different_parts(listing: &Listing) -> bool {
    let names = || listing.uploads.keys();
    let first_words: HashSet<String> = names().map(|name| first_word(name)).collect();
    first_words.len() > 1 && names().any(|name| is_named_like_part_of_project(name))
}

/// Fails if a loose source of `listing` has no `main`, and may belong to a program beside it. That
/// program would not build without it, and would get 0.
pub(super) fn require_no_loose_part(listing: &Listing) -> Result<(), Error> {
    let sources = loose_sources(listing);
    for (index, part) in sources.iter().enumerate() {
        if part.can_start_program() {
            continue;
        }
        let has_functions = part.is_only_functions();
        let may_use_part = |other: &SourceFile| {
            let is_fitting_program = other.has_main && other.can_use(part);
            is_fitting_program
                && (has_functions || other.references_among(&sources).contains(&index))
        };
        if sources.iter().any(may_use_part) {
            let error = Error::usage(format_args!(
                "{} has no `main`, so it may belong with another file here, or be one student's work",
                part.path.display()
            ));
            return Err(error.with_help(
                "put each student's files into a folder of their own, or give `--class files`",
            ));
        }
    }
    Ok(())
}

fn is_named_like_part_of_project(name: &str) -> bool {
    PROJECT_WORDS.contains(&first_word(name).as_str())
}

/// The first word of a file's `name`, in lower case.
fn first_word(name: &str) -> String {
    let mut words = name.split(['.', '_', '-']).filter(|word| !word.is_empty());
    words.next().unwrap_or_default().to_lowercase()
}

/// The sources that are in no folder or zip of `listing`.
fn loose_sources(listing: &Listing) -> Vec<SourceFile> {
    let mut sources = Vec::new();
    for (name, upload) in &listing.uploads {
        if let Upload::File(content) = upload {
            sources.extend(read_source(name, content));
        }
    }
    sources
}
