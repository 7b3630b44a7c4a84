//! Telling whether a folder that was looked into could be one student's project, and not a class.

use super::listing::{Listing, Upload};
use crate::programs::build::language::Language;
use crate::programs::build::source_file::{MAX_SOURCE_BYTES, SourceFile};

/// A file or folder with one of these names, before any extension, is part of a project.
const PROJECT_STEMS: [&str; 14] = [
    "__init__",
    "build",
    "cargo",
    "cmakelists",
    "go",
    "include",
    "lib",
    "main",
    "makefile",
    "package",
    "pom",
    "src",
    "test",
    "tests",
];

/// Whether something in `listing` is named like part of a project, or a source there is only part
/// of a program.
pub(super) fn could_be_one_project(listing: &Listing) -> bool {
    let mut names = listing.within.iter().skip(1).chain(listing.uploads.keys());
    if names.any(|name| is_named_like_part_of_project(name)) {
        return true;
    }

    let sources = loose_sources(listing);
    sources.iter().any(|source| {
        let is_used = |user: &SourceFile| user.path != source.path && user.refers_to(source);
        !source.can_start_program() || sources.iter().any(is_used)
    })
}

fn is_named_like_part_of_project(name: &str) -> bool {
    let stem = name.split_once('.').map_or(name, |(stem, _extension)| stem);
    PROJECT_STEMS.contains(&stem.to_lowercase().as_str())
}

/// The sources that are in no folder or zip of `listing`.
fn loose_sources(listing: &Listing) -> Vec<SourceFile> {
    let mut sources = Vec::new();
    for (name, upload) in &listing.uploads {
        if let Upload::File(content) = upload
            && let Some(language) = Language::of(name)
            && let Ok(bytes) = content.text(MAX_SOURCE_BYTES as usize)
        {
            sources.push(SourceFile::new(name.into(), language, &bytes));
        }
    }
    sources
}
