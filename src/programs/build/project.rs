//! Telling, among the sources of a submission, where a program may start and what else it needs.

use std::path::{Path, PathBuf};

use super::java::tokens;
use super::language::Language;

/// Of more entry points than this, only the likeliest are tried.
const MOST_ENTRY_POINTS: usize = 12;

#[derive(Debug)]
pub(super) struct Source {
    /// Within the project's folder.
    pub path: PathBuf,
    pub language: Language,
    pub text: String,
}

pub(super) struct Project {
    pub folder: PathBuf,
    pub sources: Vec<Source>,
    /// Every folder that holds a file, to look for headers in.
    pub folders: Vec<PathBuf>,
}

impl Source {
    pub fn read(folder: &Path, path: &Path) -> std::io::Result<Option<Self>> {
        let Some(language) = Language::of(path) else { return Ok(None) };
        // Comments may be in any encoding.
        let text = encoding_rs::UTF_8.decode(&std::fs::read(folder.join(path))?).0.into_owned();
        Ok(Some(Self { path: path.to_owned(), language, text }))
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn has_main(&self) -> bool {
        let main = self.language.row().main;
        // Rust's lifetimes would be taken for the starts of literals.
        let text = if self.language == Language::Rust {
            self.text.replace('\'', " ")
        } else {
            self.text.clone()
        };
        !main.is_empty() && tokens(&text).windows(main.len()).any(|words| words == main)
    }

    pub fn is_test(&self) -> bool {
        self.language.row().test_marks.iter().any(|mark| self.text.contains(mark))
    }

    /// Whether a line that imports or includes something has the word `name`.
    pub fn imports(&self, name: &str) -> bool {
        let lines = self
            .text
            .lines()
            .filter(|line| ["import", "require", "include"].iter().any(|word| line.contains(word)));
        lines
            .flat_map(|line| {
                line.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
            })
            .any(|word| word == name)
    }
}

impl Project {
    pub fn read(folder: &Path, paths: &[impl AsRef<Path>]) -> std::io::Result<Self> {
        let sources = paths
            .iter()
            .filter_map(|path| Source::read(folder, path.as_ref()).transpose())
            .collect::<Result<_, _>>()?;
        let mut folders: Vec<PathBuf> =
            paths.iter().filter_map(|path| Some(folder.join(path).parent()?.to_owned())).collect();
        folders.sort();
        folders.dedup();
        Ok(Self { folder: folder.to_owned(), sources, folders })
    }

    /// The sources at which a program may start, the likeliest first. A unit test is one only if nothing else is.
    pub fn entry_points(&self) -> Vec<&Source> {
        let starts = |source: &&Source| match source.language.row().main {
            _ if self.sources.len() == 1 => true,
            [] if source.stem() == "__init__" => false,
            [] => {
                let is_script =
                    ["__main__", "require.main"].iter().any(|mark| source.text.contains(mark));
                is_script || !self.others(source).any(|other| other.imports(&source.stem()))
            }
            _ => source.has_main(),
        };
        let (tests, programs): (Vec<&Source>, Vec<&Source>) =
            self.sources.iter().filter(starts).partition(|source| source.is_test());
        let mut found = if programs.is_empty() { tests } else { programs };
        found.sort_by_cached_key(|source| {
            let has = |words: &[&str]| {
                words.iter().any(|word| source.path.to_string_lossy().to_lowercase().contains(word))
            };
            (
                has(&["test", "gen", "old", "backup"]),
                !has(&["main", "mine", "sol"]),
                source.path.components().count(),
            )
        });
        found.truncate(MOST_ENTRY_POINTS);
        found
    }

    /// The other sources in the language of `entry`, but for unit tests.
    pub fn others<'a>(&'a self, entry: &'a Source) -> impl Iterator<Item = &'a Source> {
        let is_linked = |other: &Source| {
            other.language == entry.language
                || (entry.language, other.language) == (Language::Cpp, Language::C)
        };
        self.sources
            .iter()
            .filter(move |other| other.path != entry.path && is_linked(other) && !other.is_test())
    }
}
