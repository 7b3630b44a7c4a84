//! Listing what lies at the top of a class's folder or zip, or of a folder within it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::label::Label;
use crate::corpus::{self, Entry, Links};
use crate::model::error::Error;
use crate::model::text::escape;
use crate::programs::build::language::{Language, extension, is_archive, is_in_other_language};
use crate::programs::build::source_file::{MAX_SOURCE_BYTES, SourceFile};
use crate::programs::build::submission::{Submission, SubmittedFile};

/// One file or folder in a listing.
#[derive(Clone)]
pub(super) enum Upload {
    File(Entry),
    Folder {
        contents: Submission,
        /// Where it is on disk, unless it is in a zip.
        path: Option<PathBuf>,
    },
}

impl Upload {
    /// Whether this upload, called `name`, is a submission, even if it cannot be run.
    pub fn is_work(&self, name: &str) -> bool {
        matches!(self, Self::Folder { .. })
            || Language::of(name).is_some()
            || is_in_other_language(name)
            || is_archive(name)
    }

    /// Whether it could be a grade sheet, or a folder of feedback pages.
    fn may_be_report(&self, name: &str) -> bool {
        match self {
            Self::File(_) => extension(name) == "csv",
            Self::Folder { contents, .. } => {
                contents.files.iter().all(|file| extension(&file.path) == "md")
            }
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Listing {
    /// The folders that were looked into to get here, the outermost first.
    pub within: Vec<String>,
    /// By their escaped names. Those that are hidden or made by tools are left out.
    pub uploads: BTreeMap<String, Upload>,
    /// The escaped names of whatever is neither a file nor a folder, such as a broken link.
    pub special_files: Vec<String>,
}

impl Listing {
    /// Lists the folder or zip at `path`. A folder's `outputs` are what this command writes, and
    /// are left out.
    pub fn read(path: &Path, outputs: &[&Path]) -> Result<Self, Error> {
        if path.is_dir() {
            return Self::of_folder(path, outputs);
        }
        Self::of_zip(corpus::list(path, Links::Keep)?.unwrap_or_default())
    }

    /// A zip of one folder stands for that folder.
    pub fn of_zip(entries: Vec<Entry>) -> Result<Self, Error> {
        let files =
            entries.into_iter().map(|content| SubmittedFile { path: content.name(), content });
        let top = Self::of_files(files.collect());
        if top.uploads.len() > 1 {
            return Ok(top);
        }
        Ok(top.inside_only_folder(&[])?.unwrap_or(top))
    }

    /// Groups `files` by the first component of their paths.
    pub fn of_files(files: Vec<SubmittedFile>) -> Self {
        let mut listing = Self::default();
        let mut folders: BTreeMap<String, Submission> = BTreeMap::new();
        for SubmittedFile { path, content } in files {
            match path.split_once('/') {
                Some((folder, inner_path)) => {
                    let file = SubmittedFile { path: inner_path.to_owned(), content };
                    folders.entry(folder.to_owned()).or_default().files.push(file);
                }
                None => listing.add(path, Upload::File(content)),
            }
        }
        for (name, contents) in folders {
            listing.add(name, Upload::Folder { contents, path: None });
        }
        listing
    }

    fn of_folder(folder: &Path, outputs: &[&Path]) -> Result<Self, Error> {
        let read_failed = |cause| Error::io("read", cause);
        let mut listing = Self::default();
        for found in folder.read_dir().map_err(read_failed)? {
            let found = found.map_err(read_failed)?;
            let path = found.path();
            let name = escape(found.file_name().as_encoded_bytes());

            let upload = if path.is_dir() {
                Upload::Folder { contents: Submission::of_folder(&path), path: Some(path.clone()) }
            } else if path.is_file() {
                Upload::File(Entry::on_disk(&name, &path))
            } else {
                listing.special_files.push(name);
                continue;
            };
            let is_this_path = |output| same_file::is_same_file(output, &path).unwrap_or(false);
            let is_earlier_output = upload.may_be_report(&name) && outputs.iter().any(is_this_path);
            if !is_earlier_output {
                listing.add(name, upload);
            }
        }
        Ok(listing)
    }

    fn add(&mut self, name: String, upload: Upload) {
        let is_litter = name.starts_with('.')
            || name == "__pycache__"
            || corpus::is_from_macos(name.as_bytes());
        if !is_litter {
            self.uploads.insert(name, upload);
        }
    }

    /// The listing of the one folder in this one, if no other work lies beside it. A folder with
    /// one of Moodle's names is a student's, and is not looked into.
    pub fn inside_only_folder(&self, outputs: &[&Path]) -> Result<Option<Self>, Error> {
        let work: Vec<_> =
            self.uploads.iter().filter(|(name, upload)| upload.is_work(name)).collect();
        let [(name, Upload::Folder { contents, path })] = work[..] else { return Ok(None) };
        if self.uploads.keys().any(|name| Label::moodle(name).is_some()) {
            return Ok(None);
        }

        let mut inside = match path {
            Some(path) => Self::of_folder(path, outputs)?,
            None => Self::of_files(contents.files.clone()),
        };
        inside.within.clone_from(&self.within);
        inside.within.push(name.clone());
        Ok(Some(inside))
    }

    /// The names of the files, without the folders.
    pub fn file_names(&self) -> Vec<&str> {
        let files = self.uploads.iter().filter(|(_, upload)| matches!(upload, Upload::File(_)));
        files.map(|(name, _)| name.as_str()).collect()
    }
}

/// The file called `name`, if it is a source and can be read.
pub(super) fn read_source(name: &str, content: &Entry) -> Option<SourceFile> {
    let language = Language::of(name)?;
    let bytes = content.text(MAX_SOURCE_BYTES as usize).ok()?;
    Some(SourceFile::new(name.into(), language, &bytes))
}
