//! The files that one student handed in.

use std::io;
use std::path::Path;

use walkdir::WalkDir;

use super::language::extension;
use crate::corpus::{Entry, is_from_macos};
use crate::model::text::escape_path;

/// The names of folders and files that tools make.
const LITTER: [&str; 13] = [
    "__pycache__",
    "node_modules",
    "venv",
    "site-packages",
    "CMakeFiles",
    "target",
    "nbproject",
    "htmlcov",
    "_build",
    "Thumbs.db",
    "desktop.ini",
    "module-info.java",
    "package-info.java",
];
/// Javadoc writes this page into the top folder of its output.
const JAVADOC_PAGE: &str = "/help-doc.html";
const HEADER_EXTENSIONS: [&str; 4] = ["h", "hh", "hpp", "hxx"];

#[derive(Clone, Debug)]
pub(crate) struct SubmittedFile {
    /// Its path within the submission, escaped, with `/` between folders.
    pub path: String,
    pub content: Entry,
}

impl SubmittedFile {
    /// The file at `location`, which has `path` within its submission.
    pub fn on_disk(path: String, location: &Path) -> Self {
        Self { content: Entry::on_disk(&path, location), path }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Submission {
    pub files: Vec<SubmittedFile>,
    /// A sentence for each thing that was left out, and that may matter.
    pub notes: Vec<String>,
}

impl Submission {
    /// Lists the files in `folder` at any depth. Litter is left out, and so is any link that leads
    /// out of the folder.
    pub fn of_folder(folder: &Path) -> Self {
        let real_folder = folder.canonicalize().unwrap_or_default();
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();

        let mut files = Vec::new();
        let mut notes = Vec::new();
        for found in walk.filter_entry(|found| !is_litter(&found.file_name().to_string_lossy())) {
            let found = match found {
                Ok(found) => found,
                Err(cause) => {
                    let kind = io::Error::from(cause).kind();
                    notes.push(format!("a folder cannot be read: {kind}"));
                    continue;
                }
            };

            let path = path_within(folder, found.path());
            if found.path_is_symlink() && !leads_into(found.path(), &real_folder) {
                notes.push(format!(
                    "{path} is a link that leads out of the submission, and is left out"
                ));
            } else if found.path().is_file() {
                files.push(SubmittedFile::on_disk(path, found.path()));
            }
        }
        Self { files, notes }
    }

    /// A submission whose only file is `zip`, which is opened when the submission is unpacked.
    pub fn of_zip(zip: &Path) -> Self {
        let file = SubmittedFile::on_disk("submission.zip".to_owned(), zip);
        Self { files: vec![file], notes: Vec::new() }
    }
}

/// The path from `folder` to `file`, escaped, with `/` between folders.
fn path_within(folder: &Path, file: &Path) -> String {
    let Ok(relative) = file.strip_prefix(folder) else { return String::new() };
    let names: Vec<String> = relative.iter().map(|name| escape_path(name.as_ref())).collect();
    names.join("/")
}

fn leads_into(link: &Path, real_folder: &Path) -> bool {
    link.canonicalize().is_ok_and(|target| target.starts_with(real_folder))
}

/// Whether a file or folder with this name was made by a tool, and is no part of anybody's work.
pub(crate) fn is_litter(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && name != "..";
    is_hidden
        || name.starts_with("cmake-build-")
        || name.starts_with("tempCodeRunnerFile.")
        || name.ends_with('~')
        || is_from_macos(name.as_bytes())
        || LITTER.contains(&name)
}

/// Those of `files` that are neither litter nor the scripts of Javadoc's pages.
pub(super) fn without_litter(files: &[SubmittedFile]) -> Vec<&SubmittedFile> {
    let javadoc_folders: Vec<&str> =
        files.iter().filter_map(|file| file.path.strip_suffix(JAVADOC_PAGE)).collect();
    let is_javadoc_script = |path: &str| {
        let is_within = |folder: &&str| Path::new(path).starts_with(folder);
        path.ends_with(".js") && javadoc_folders.iter().any(is_within)
    };
    let is_kept = |file: &&SubmittedFile| {
        !file.path.split('/').any(is_litter) && !is_javadoc_script(&file.path)
    };
    files.iter().filter(is_kept).collect()
}

/// Whether `path` is named like a header of C or C++.
pub(crate) fn is_header(path: impl AsRef<Path>) -> bool {
    HEADER_EXTENSIONS.contains(&extension(path).as_str())
}
