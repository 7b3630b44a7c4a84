//! What a user means by a program: a source file, a submission, an executable or a command line.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::flags::CompilerFlags;
use super::language::{Language, extension};
use super::shell_words::{shell_syntax_in, split_words};
use super::submission::{Submission, is_header};
use super::toolchain::is_path;
use crate::model::error::Error;
use crate::model::text::escape;
use crate::output::folder_of;

/// A program that has not been built yet.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// Its name in reports, escaped.
    pub name: String,
    pub kind: ProgramKind,
    /// Who handed it in, if it is from a class.
    pub student: Option<Student>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Student {
    pub name: String,
    /// The id is empty unless Moodle or Canvas gives one.
    pub id: String,
    pub is_late: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum ProgramKind {
    /// One source file, which is built where it lies.
    Source { path: PathBuf, flags: CompilerFlags },
    /// Any number of files, which are copied before they are built.
    Submission(Submission),
    /// An executable and its arguments.
    Command(Vec<OsString>),
}

/// Whether `path` is a folder or a zip. `judge` takes such a path for a class, and other commands
/// take it for one submission.
pub(crate) fn holds_sources(path: &Path) -> bool {
    path.is_dir() || (path.is_file() && extension(path) == "zip")
}

impl Program {
    /// The program that runs `words`, and is named after them.
    pub fn of_command(words: Vec<OsString>) -> Self {
        let line = words.join(OsStr::new(" "));
        let name = escape(line.as_encoded_bytes());
        Self { name, kind: ProgramKind::Command(words), student: None }
    }

    /// The program that one argument stands for: a path if that exists, or else a command line.
    pub fn of_argument(argument: &OsStr) -> Result<Self, Error> {
        let name = escape(argument.as_encoded_bytes());
        let kind = ProgramKind::of_argument(argument).map_err(|error| error.in_file(&*name))?;
        Ok(Self { name, kind, student: None })
    }

    /// The files on disk that belong to it, and that no output may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.kind {
            ProgramKind::Source { path, flags } => {
                let mut files = with_includes(path);
                files.extend(files_among(&flags.typed));
                files
            }
            ProgramKind::Command(words) => files_among(words),
            ProgramKind::Submission(submission) => {
                let paths = submission.files.iter().filter_map(|file| file.content.on_disk_path());
                paths.map(Path::to_owned).collect()
            }
        }
    }
}

impl ProgramKind {
    fn of_argument(argument: &OsStr) -> Result<Self, Error> {
        let path = Path::new(argument);
        let metadata = match path.metadata() {
            Ok(metadata) => metadata,
            Err(cause) => return Self::of_command_line(argument, cause),
        };

        if metadata.is_dir() {
            Ok(Self::Submission(Submission::of_folder(path)))
        } else if !metadata.is_file() {
            Err(Error::usage("it is not a regular file"))
        } else if Language::of(path).is_some() {
            Ok(Self::Source { path: path.to_owned(), flags: CompilerFlags::default() })
        } else if holds_sources(path) {
            Ok(Self::Submission(Submission::of_zip(path)))
        } else {
            // A bare name would be looked for on the `PATH`.
            Ok(Self::Command(vec![Path::new(".").join(path).into()]))
        }
    }

    /// Reads an argument that is not the path of a file, for the reason `not_a_path`. It is a source
    /// with its compiler's flags, or else a command.
    fn of_command_line(argument: &OsStr, not_a_path: io::Error) -> Result<Self, Error> {
        let line = argument.to_str().unwrap_or_default();
        let words = split_words(line).unwrap_or_default();
        if let Some(syntax) = shell_syntax_in(line) {
            let syntax = escape(syntax.as_bytes());
            let error = Error::usage(format_args!("found `{syntax}`, but there is no shell"));
            return Err(error.with_help("put the command in a script, or run it with `sh -c`"));
        }

        let mut words: Vec<OsString> = words.into_iter().map(OsString::from).collect();
        let Some(first) = words.first().map(PathBuf::from) else {
            return Err(Error::io("open", not_a_path));
        };
        // A script with arguments is a command, which its first line says how to run.
        let is_source =
            Language::of(&first).is_some_and(|language| language.is_compiled() || words.len() == 1);
        if is_source {
            first.metadata().map_err(|cause| Error::io("open", cause))?;
            let flags = CompilerFlags { typed: words.split_off(1), ignores_environment: false };
            return Ok(Self::Source { path: first, flags });
        }

        // A bare name would be looked for only on the `PATH`.
        let in_current_folder = Path::new(".").join(&first);
        if !is_path(&first) && which::which(&in_current_folder).is_ok() {
            words[0] = in_current_folder.into();
        }
        Ok(Self::Command(words))
    }
}

fn files_among(words: &[OsString]) -> Vec<PathBuf> {
    words.iter().map(PathBuf::from).filter(|path| path.is_file()).collect()
}

/// The canonical paths of the headers that `source` includes from its own folder, or from below it.
/// Anything else that it includes may be a classmate's source, or an answer.
pub(crate) fn own_headers(source: &Path) -> Vec<PathBuf> {
    let Ok(folder) = folder_of(source).canonicalize() else { return Vec::new() };
    let included = with_includes(source).into_iter().skip(1);
    included.filter(|file| is_header(file) && file.starts_with(&folder)).collect()
}

/// `source`, followed by the files that it names in `#include "..."`, at any depth.
fn with_includes(source: &Path) -> Vec<PathBuf> {
    let mut files = vec![source.to_owned()];
    let mut next_to_read = 0;
    while let Some(path) = files.get(next_to_read) {
        for included in files_included_by(path) {
            if !files.contains(&included) {
                files.push(included);
            }
        }
        next_to_read += 1;
    }
    files
}

/// The canonical paths of the existing files that `source` quotes in lines that start with `#`.
fn files_included_by(source: &Path) -> Vec<PathBuf> {
    let bytes = std::fs::read(source).unwrap_or_default();
    let mut files = Vec::new();
    for line in String::from_utf8_lossy(&bytes).lines() {
        if line.trim_start().starts_with('#')
            && let Some(quoted) = line.split('"').nth(1)
            && let Ok(path) = source.with_file_name(quoted).canonicalize()
            && path.is_file()
        {
            files.push(path);
        }
    }
    files
}
