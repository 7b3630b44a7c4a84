//! Listing what lies at the top of a class's folder or zip.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::labels::Label;
use crate::corpus::{self, Entry, Links};
use crate::model::error::Error;
use crate::model::text::escape;
use crate::programs::build::submission::{Submission, SubmittedFile};

/// The files and folders at the top of a class, by their escaped names.
pub(super) type Uploads = BTreeMap<String, Upload>;

/// One file or folder at the top of a class.
#[derive(Default)]
pub(super) struct Upload {
    /// A folder's files by their paths within it, or else the one file, with an empty path.
    pub contents: Submission,
}

impl Upload {
    pub fn is_file(&self) -> bool {
        matches!(&self.contents.files[..], [only] if only.path.is_empty())
    }

    fn is_folder(&self) -> bool {
        self.contents.files.iter().all(|file| !file.path.is_empty())
    }
}

pub(super) struct Listing {
    pub uploads: Uploads,
    /// Whatever is neither a file nor a folder, such as a broken link.
    pub special_files: Vec<PathBuf>,
}

/// Lists the folder or zip at `path`, without the names that are hidden or made by tools.
pub(super) fn list(path: &Path) -> Result<Listing, Error> {
    let mut listing = if path.is_dir() { list_folder(path)? } else { list_zip(path)? };
    listing.uploads.retain(|name, _| {
        !name.starts_with('.') && name != "__pycache__" && !corpus::is_from_macos(name.as_bytes())
    });
    Ok(listing)
}

fn list_folder(folder: &Path) -> Result<Listing, Error> {
    let read_failed = |cause| Error::io("read", cause);
    let mut uploads = Uploads::new();
    let mut special_files = Vec::new();
    for found in folder.read_dir().map_err(read_failed)? {
        let found = found.map_err(read_failed)?;
        let path = found.path();
        let name = escape(found.file_name().as_encoded_bytes());

        if path.is_dir() {
            uploads.insert(name, Upload { contents: Submission::of_folder(&path) });
        } else if path.is_file() {
            let file = SubmittedFile { path: String::new(), content: Entry::on_disk(&name, &path) };
            let contents = Submission { files: vec![file], notes: Vec::new() };
            uploads.insert(name, Upload { contents });
        } else {
            special_files.push(path);
        }
    }
    Ok(Listing { uploads, special_files })
}

fn list_zip(zip: &Path) -> Result<Listing, Error> {
    let mut entries = corpus::list(zip, Links::Keep)?.unwrap_or_default();
    entries.retain(|entry| !corpus::is_from_macos(&entry.path));

    let mut uploads = group_entries(&entries, "");
    if let Some(folder) = folder_around_class(&uploads) {
        uploads = group_entries(&entries, &format!("{folder}/"));
    }
    Ok(Listing { uploads, special_files: Vec::new() })
}

/// The name of the class's own folder, which a zip of that folder has at its top. A lone folder
/// with one of Moodle's names is a student's.
fn folder_around_class(uploads: &Uploads) -> Option<&str> {
    let (name, upload) = uploads.first_key_value()?;
    let is_around_class = uploads.len() == 1 && upload.is_folder() && Label::moodle(name).is_none();
    if is_around_class { Some(name) } else { None }
}

/// Groups `entries` by the first component of their paths after `prefix`.
pub(super) fn group_entries(entries: &[Entry], prefix: &str) -> Uploads {
    let mut uploads = Uploads::new();
    for entry in entries {
        let full_path = entry.name();
        let path = full_path.strip_prefix(prefix).unwrap_or(&full_path);
        let (name, inner_path) = path.split_once('/').unwrap_or((path, ""));

        let file = SubmittedFile { path: inner_path.to_owned(), content: entry.clone() };
        uploads.entry(name.to_owned()).or_default().contents.files.push(file);
    }
    uploads
}
