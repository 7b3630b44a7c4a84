//! The files that one student handed in, and copying them into a folder to build in.
//!
//! They are other people's files, so no path of theirs leads out of that folder, and no link is followed out of
//! the submission.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path};

use super::language::{Language, extension};
use crate::corpus::{self, Entry, Links};
use crate::model::text::escape_path;
use crate::output::{cleanup, folder_of};

/// The most that one submission may unpack to, and how many zips may lie within each other in it.
const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 10_000;
const MOST_NESTED: usize = 3;
/// No source is larger than this, and any other file is only copied up to the second size.
const LARGEST_SOURCE: u64 = 16 << 20;
const LARGEST_OTHER: u64 = 1 << 20;
/// Folders and files that tools make.
const LITTER: [&str; 11] = [
    "__pycache__",
    "node_modules",
    "venv",
    "site-packages",
    "CMakeFiles",
    "target",
    "nbproject",
    "Thumbs.db",
    "desktop.ini",
    "module-info.java",
    "package-info.java",
];

#[derive(Clone, Debug)]
pub(crate) struct SubmittedFile {
    /// Within the submission, escaped, with `/` between folders.
    pub path: String,
    pub content: Entry,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Submission {
    pub files: Vec<SubmittedFile>,
    /// A sentence for each thing that was left out, and that may matter.
    pub notes: Vec<String>,
}

pub(in crate::programs) fn is_litter(name: &str) -> bool {
    (name.starts_with('.') && name != "..")
        || name.starts_with("cmake-build-")
        || name.ends_with('~')
        || corpus::is_from_macos(name.as_bytes())
        || LITTER.contains(&name)
}

pub(in crate::programs) fn is_header(path: impl AsRef<Path>) -> bool {
    ["h", "hh", "hpp", "hxx"].contains(&&*extension(path))
}

/// A browser saves a second `Main.java` as `Main (1).java`.
fn without_copy_number(path: &str) -> Option<String> {
    let (stem, extension) = path.rsplit_once(").")?;
    let (stem, number) = stem.rsplit_once('(')?;
    number.parse::<u8>().ok().map(|_| format!("{}.{extension}", stem.trim_end()))
}

impl Submission {
    pub fn of_folder(folder: &Path) -> Self {
        let (mut this, real) = (Self::default(), folder.canonicalize().unwrap_or_default());
        let walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        for found in walk.filter_entry(|found| !is_litter(&found.file_name().to_string_lossy())) {
            let Ok(found) = found.map_err(|cause| {
                this.notes
                    .push(format!("a folder cannot be read: {}", io::Error::from(cause).kind()))
            }) else {
                continue;
            };
            let names: Vec<String> = found
                .path()
                .strip_prefix(folder)
                .iter()
                .flat_map(|path| path.iter())
                .map(|name| escape_path(name.as_ref()))
                .collect();
            let path = names.join("/");
            if found.path_is_symlink()
                && !found.path().canonicalize().is_ok_and(|target| target.starts_with(&real))
            {
                this.notes.push(format!(
                    "{path} is a link that leads out of the submission, and is left out"
                ));
            } else if found.path().is_file() {
                this.files
                    .push(SubmittedFile { content: Entry::on_disk(&path, found.path()), path });
            }
        }
        this
    }

    pub fn of_zip(zip: &Path) -> Self {
        let path = "submission.zip".to_owned();
        Self {
            files: vec![SubmittedFile { content: Entry::on_disk(&path, zip), path }],
            notes: Vec::new(),
        }
    }

    /// Copies it into `folder`, with the contents of each zip in that zip's place. The error says why it cannot
    /// be run.
    pub(in crate::programs) fn unpack(&self, folder: &Path) -> Result<Unpacked, String> {
        let mut unpacked =
            Unpacked { paths: Vec::new(), notes: self.notes.clone(), files: 0, bytes: 0 };
        unpacked.add(&self.files, folder, 0).map(|()| unpacked)
    }
}

pub(in crate::programs) struct Unpacked {
    /// Of the files that were copied, within the folder.
    pub paths: Vec<String>,
    pub notes: Vec<String>,
    files: usize,
    bytes: u64,
}

impl Unpacked {
    fn add(
        &mut self,
        files: &[SubmittedFile],
        folder: &Path,
        nesting: usize,
    ) -> Result<(), String> {
        let files: Vec<&SubmittedFile> =
            files.iter().filter(|file| !file.path.split('/').any(is_litter)).collect();
        self.files += files.len();
        if self.files > MOST_FILES {
            return Err(format!("it has more than {MOST_FILES} files"));
        }
        for SubmittedFile { path, content } in files.iter().copied() {
            let restored = without_copy_number(path).filter(|name| {
                !self.paths.contains(name) && files.iter().all(|other| other.path != *name)
            });
            let (path, len) = (restored.as_ref().unwrap_or(path), content.stored_len());
            let (is_zip, is_source) =
                (extension(path) == "zip", Language::of(path).is_some() || is_header(path));
            let most = if is_zip {
                MOST_BYTES
            } else if is_source {
                LARGEST_SOURCE
            } else {
                LARGEST_OTHER
            };
            let is_copied = len.is_some_and(|len| len <= most);
            self.bytes = self.bytes.saturating_add(
                len.filter(|_| is_copied || content.on_disk_path().is_none()).unwrap_or(0),
            );
            if self.bytes > MOST_BYTES {
                return Err(format!("it unpacks to more than {} MiB", MOST_BYTES >> 20));
            } else if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
            {
                self.notes
                    .push(format!("{path} would lie outside the submission, and is left out"));
            } else if len.is_none() {
                self.notes.push(format!("{path} is a link or cannot be read, and is left out"));
            } else if !is_copied && (is_source || is_zip) {
                return Err(format!("{path} has more than {} MiB", most >> 20));
            } else if is_copied {
                match copy(content, len.unwrap_or(0), &folder.join(path)) {
                    Err(why) if is_source || is_zip => {
                        return Err(format!("{path} cannot be unpacked: {why}"));
                    }
                    Err(_) => {}
                    Ok(()) if is_zip => self.add_zip(path, folder, nesting + 1)?,
                    Ok(()) => self.paths.push(path.clone()),
                }
            }
        }
        Ok(())
    }

    /// The contents of `a/b.zip` go into `a/b`.
    fn add_zip(&mut self, path: &str, folder: &Path, nesting: usize) -> Result<(), String> {
        if nesting > MOST_NESTED {
            return Err(format!("it has zips more than {MOST_NESTED} deep within each other"));
        }
        let (zip, mut start) = (folder.join(path), [0; 2]);
        if File::open(&zip).and_then(|mut file| file.read_exact(&mut start)).is_err()
            || start != *b"PK"
        {
            return Err(format!("{path} is no zip"));
        }
        let entries = corpus::list(&zip, Links::Keep)
            .map_err(|error| format!("{path} cannot be unpacked: {}", error.message()))?;
        let within = |content: Entry| SubmittedFile {
            path: format!("{}/{}", &path[..path.len() - ".zip".len()], content.name()),
            content,
        };
        self.add(&entries.into_iter().flatten().map(within).collect::<Vec<_>>(), folder, nesting)
    }
}

/// Copies no more than the `len` bytes that `content` claims to have. The file must be new.
fn copy(content: &Entry, len: u64, target: &Path) -> Result<(), String> {
    let create = || fs::create_dir_all(folder_of(target)).and_then(|()| File::create_new(target));
    let mut file = cleanup::uninterrupted(create).map_err(|cause| cause.to_string())?;
    match content
        .with_input(|input| Ok(io::copy(&mut input.into_reader().take(len + 1), &mut file)))
    {
        Ok(Ok(copied)) if copied <= len => Ok(()),
        Ok(Ok(_)) => Err("it is longer than the zip says".to_owned()),
        Ok(Err(cause)) => Err(cause.to_string()),
        Err(error) => Err(error.message().to_owned()),
    }
}
