//! What a user means by a program: a source file, an executable, a command line or a class's folder.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::model::error::{Error, Warning};
use crate::model::progress::Observer;
use crate::model::text::{escape, escape_path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Cpp,
    Python,
    Java,
    Rust,
}

impl Language {
    pub(super) fn of(path: &Path) -> Option<Self> {
        Some(match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "py" => Self::Python,
            "java" => Self::Java,
            "rs" => Self::Rust,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// Escaped, for messages.
    pub name: String,
    pub kind: Kind,
    /// The folder that it was handed in as.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Source(PathBuf, Language),
    /// The program and its arguments.
    Command(Vec<OsString>),
    /// A folder in a class that does not hold exactly one program, and what it does hold.
    Unclear(String),
}

impl Program {
    pub fn command(words: Vec<OsString>) -> Self {
        Self {
            name: escape(words.join(OsStr::new(" ")).as_encoded_bytes()),
            kind: Kind::Command(words),
            folder: None,
        }
    }

    /// The files that belong to it: its source and what that includes, the rest of its folder, and
    /// whatever the words of its command name.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = match &self.kind {
            Kind::Source(path, _) => with_includes(path),
            Kind::Command(words) => {
                words.iter().map(PathBuf::from).filter(|word| word.is_file()).collect()
            }
            Kind::Unclear(_) => Vec::new(),
        };
        let within = self
            .folder
            .iter()
            .flat_map(walkdir::WalkDir::new)
            .flatten()
            .map(walkdir::DirEntry::into_path);
        let within: Vec<PathBuf> = within.collect();
        // A folder without any source, such as one of earlier feedback pages, is no submission.
        if within.iter().any(|path| Language::of(path).is_some()) {
            files.extend(within);
        }
        files
    }

    /// The programs that one argument stands for. Only a folder stands for more than one.
    pub fn named(argument: &OsStr, observer: &Observer) -> Result<Vec<Self>, Error> {
        let (path, name) = (Path::new(argument), escape(argument.as_encoded_bytes()));
        let kind = match (path.metadata(), Language::of(path)) {
            (Ok(folder), _) if folder.is_dir() => {
                return class(path, observer).map_err(|error| error.in_file(&*name));
            }
            (Ok(file), _) if !file.is_file() => {
                return Err(Error::usage("it is not a regular file").in_file(&*name));
            }
            (Ok(_), Some(language)) => Kind::Source(path.to_owned(), language),
            // A bare name would be looked for on the PATH.
            (Ok(_), None) => Kind::Command(vec![Path::new(".").join(path).into()]),
            (Err(cause), language) => match argument.to_str().and_then(split_words) {
                Some(words) if words.len() > 1 || (words.len() == 1 && language.is_none()) => {
                    Kind::Command(words.into_iter().map(OsString::from).collect())
                }
                _ => return Err(Error::io("open", cause).in_file(&*name)),
            },
        };
        Ok(vec![Self { name, kind, folder: None }])
    }
}

/// `source`, and the files that it names in `#include "..."`, at any depth.
fn with_includes(source: &Path) -> Vec<PathBuf> {
    let (mut files, mut next) = (vec![source.to_owned()], 0);
    while let Some(path) = files.get(next).cloned() {
        let text = std::fs::read(&path).unwrap_or_default();
        for line in
            String::from_utf8_lossy(&text).lines().filter(|line| line.trim_start().starts_with('#'))
        {
            let included = line
                .split('"')
                .nth(1)
                .and_then(|name| path.with_file_name(name).canonicalize().ok());
            let is_new =
                included.as_ref().is_some_and(|file| file.is_file() && !files.contains(file));
            files.extend(included.filter(|_| is_new));
        }
        next += 1;
    }
    files
}

/// The words of a command line, as a shell reads them. On Windows a backslash is part of a path.
pub(super) fn split_words(line: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so it can stand in.
    let hidden = if cfg!(windows) { line.replace('\\', "\0") } else { line.to_owned() };
    Some(shlex::split(&hidden)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" || name == "__pycache__"
}

/// Each source file in `folder`, and each subfolder, in natural order.
fn class(folder: &Path, observer: &Observer) -> Result<Vec<Program>, Error> {
    let mut programs = Vec::new();
    for entry in folder.read_dir().map_err(|cause| Error::io("read", cause))? {
        let entry = entry.map_err(|cause| Error::io("read", cause))?;
        let (path, name) = (entry.path(), escape(entry.file_name().as_encoded_bytes()));
        match Language::of(&path) {
            _ if is_hidden(&entry.file_name()) => {}
            _ if path.is_dir() => {
                programs.push(Program { name, kind: only_source(&path), folder: Some(path) })
            }
            Some(language) if path.is_file() => {
                programs.push(Program { name, kind: Kind::Source(path, language), folder: None })
            }
            _ => observer.warn(&Warning(
                Error::usage("it is no source file, and is left out").in_file(&*escape_path(&path)),
            )),
        }
    }
    programs.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    if programs.is_empty() {
        Err(Error::usage("found no source file in C, C++, Python, Java or Rust"))
    } else {
        Ok(programs)
    }
}

fn only_source(folder: &Path) -> Kind {
    let files = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()));
    let sources: Vec<_> = files
        .flatten()
        .filter(|entry| entry.path().is_file())
        .filter_map(|entry| Some((Language::of(entry.path())?, entry.into_path())))
        .collect();
    let names: Vec<String> = sources
        .iter()
        .take(5)
        .map(|(_, path)| escape_path(path.strip_prefix(folder).unwrap_or(path)))
        .collect();
    match &sources[..] {
        [(language, path)] => Kind::Source(path.clone(), *language),
        [] => Kind::Unclear("found no source file, expected one".to_owned()),
        _ => Kind::Unclear(format!(
            "found {} source files ({}), expected one",
            sources.len(),
            names.join(", ")
        )),
    }
}
