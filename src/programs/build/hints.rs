//! Guessing from a program's text how it expects to get its input and give its output.

use super::language::{Language, extension};
use super::project::{Project, SourceFile};
use crate::programs::run::runner::NamedFiles;

/// A quoted name with one of these extensions is taken for an input or an output.
const DATA_EXTENSIONS: [&str; 5] = ["in", "inp", "out", "txt", "dat"];

/// Input and output conventions guessed from the source. They serve only to explain a failure.
#[derive(Debug, Default)]
pub(crate) struct SourceHints {
    /// It is `None` for a command, whose source is not known.
    pub language: Option<Language>,
    /// The first quoted names that look like those of an input and of an output.
    pub mentioned_files: NamedFiles,
    /// Whether the program seems to read a command-line argument.
    pub takes_argument: bool,
}

impl SourceHints {
    /// The hints in the program that starts at `entry`.
    pub(super) fn of(project: &Project, entry: &SourceFile) -> Self {
        let mut mentioned_files = NamedFiles::default();
        add_mentioned_files(&entry.text, &mut mentioned_files);
        for helper in project.helpers(entry) {
            add_mentioned_files(&helper.text, &mut mentioned_files);
        }
        Self {
            language: Some(entry.language),
            mentioned_files,
            takes_argument: entry.takes_argument(),
        }
    }
}

/// Fills any empty place in `files` with the first name in `text` that suits it.
fn add_mentioned_files(text: &str, files: &mut NamedFiles) {
    for name in text.split(['"', '\'']).filter(|part| is_data_file_name(part)) {
        let is_output = name.to_lowercase().contains("out");
        let place = if is_output { &mut files.output } else { &mut files.input };
        place.get_or_insert_with(|| name.to_owned());
    }
}

fn is_data_file_name(text: &str) -> bool {
    DATA_EXTENSIONS.contains(&extension(text).as_str())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter))
}
