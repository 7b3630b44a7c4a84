//! What a user means by a program: a source file, a submission, an executable or a command line.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::language::{Language, extension, split_words};
use super::submission::Submission;
use crate::model::error::Error;
use crate::model::text::escape;

#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// Escaped, for messages.
    pub name: String,
    pub kind: Kind,
    /// Who handed it in, if it is from a class.
    pub student: Option<Student>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Student {
    pub name: String,
    /// It is empty unless a learning system gives one.
    pub id: String,
    pub is_late: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// It is built where it lies.
    Source(PathBuf),
    /// It is copied, and built from the copy.
    Submission(Submission),
    /// The program and its arguments.
    Command(Vec<OsString>),
}

/// Whether `path` is a folder or a zip, which `judge` takes for a class and other commands for one submission.
pub(crate) fn holds_sources(path: &Path) -> bool {
    path.is_dir() || (path.is_file() && extension(path) == "zip")
}

impl Program {
    pub fn command(words: Vec<OsString>) -> Self {
        Self {
            name: escape(words.join(OsStr::new(" ")).as_encoded_bytes()),
            kind: Kind::Command(words),
            student: None,
        }
    }

    /// The files that belong to it: its source and what that includes, the rest of its submission, and
    /// whatever the words of its command name.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.kind {
            Kind::Source(path) => with_includes(path),
            Kind::Command(words) => {
                words.iter().map(PathBuf::from).filter(|word| word.is_file()).collect()
            }
            // A folder of earlier feedback pages is nobody's work.
            Kind::Submission(Submission { files, .. })
                if files.iter().all(|file| extension(&file.path) == "md") =>
            {
                Vec::new()
            }
            Kind::Submission(Submission { files, .. }) => files
                .iter()
                .filter_map(|file| file.content.on_disk_path())
                .map(Path::to_owned)
                .collect(),
        }
    }

    /// The program that one argument stands for.
    pub fn named(argument: &OsStr) -> Result<Self, Error> {
        let (path, name) = (Path::new(argument), escape(argument.as_encoded_bytes()));
        let kind = match (path.metadata(), Language::of(path)) {
            (Ok(folder), _) if folder.is_dir() => Kind::Submission(Submission::of_folder(path)),
            (Ok(file), _) if !file.is_file() => {
                return Err(Error::usage("it is not a regular file").in_file(&*name));
            }
            (Ok(_), Some(_)) => Kind::Source(path.to_owned()),
            (Ok(_), None) if holds_sources(path) => Kind::Submission(Submission::of_zip(path)),
            // A bare name would be looked for on the PATH.
            (Ok(_), None) => Kind::Command(vec![Path::new(".").join(path).into()]),
            (Err(cause), language) => match argument.to_str().and_then(split_words) {
                Some(words) if words.len() > 1 || (words.len() == 1 && language.is_none()) => {
                    Kind::Command(words.into_iter().map(OsString::from).collect())
                }
                _ => return Err(Error::io("open", cause).in_file(&*name)),
            },
        };
        Ok(Self { name, kind, student: None })
    }
}

/// `source`, and the files that it names in `#include "..."`, at any depth.
pub(in crate::programs) fn with_includes(source: &Path) -> Vec<PathBuf> {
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
